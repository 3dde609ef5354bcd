//! One character's numbers, as a book prints them: "DEX 12, STR: 10. Skills: Stealth +4".

use indexmap::IndexMap;
use rollbook_campaign::Campaign;
use rollbook_engine::program::Input;
use rollbook_engine::wording::is_plain;
use rollbook_engine::{Inputs, Kind, Result, Value, limits, refuse};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use crate::cell;
use crate::headings::{Column, Headings};

/// A label of more words than this is no field's.
const LABEL_WORDS: usize = 4;

#[derive(Debug, Default)]
pub struct StatBlock {
    /// Its first line, if that gives no field, or what stands after "Name".
    pub name: Option<String>,
    pub fields: Inputs,
    /// The pieces that are no field of the sheet, or that give one a second time.
    pub unread: Vec<String>,
}

fn is_figure(word: &str) -> bool {
    word.trim_start_matches(['+', '-', '−', '–', '(', '[']).starts_with(|first: char| first.is_ascii_digit())
}

/// A line's pieces. A comma between digits is part of a number.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    line.split([';', '|', '•', '·']).flat_map(|piece| piece.split(", ")).flat_map(|piece| piece.split(". "))
}

impl StatBlock {
    pub fn read(text: &str, campaign: &Campaign) -> Result<Self> {
        if text.len() > limits::STAT_BLOCK_BYTES {
            refuse!(
                Limit,
                "a stat block has at most {} bytes; paste one character at a time",
                limits::STAT_BLOCK_BYTES
            );
        }
        let (headings, mut block) = (Headings::new(campaign, &IndexMap::new())?, Self::default());
        let text: String = text
            .nfkc()
            .filter(|&letter| letter.is_whitespace() || is_plain(letter) && !"*\u{feff}\u{200b}".contains(letter))
            .collect();
        let mut lines: Vec<_> =
            text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
        under_their_headings(&mut lines);
        for (place, line) in lines.iter().enumerate() {
            match line.split_once([':', '=', '\t']).map(|(label, rest)| (headings.column(label), rest.trim())) {
                Some((Column::Name(_), name)) if block.name.is_none() => block.name = Some(name.to_owned()),
                Some((Column::Field(field, input), list)) if matches!(input.kind, Kind::List { .. }) => {
                    if !block.give(field, input, list) {
                        block.unread.push(line.clone());
                    }
                }
                _ => pieces(line).for_each(|piece| block.read_piece(piece, &headings)),
            }
            if place == 0 && block.name.is_none() && block.fields.is_empty() && !line.contains(':') {
                (block.name, block.unread) = (Some(line.trim_start_matches(['#', ' ']).to_owned()), vec![]);
            }
        }
        Ok(block)
    }

    /// Labels, each with the figures that follow it. A piece with no figure may be a label and a word.
    fn read_piece(&mut self, piece: &str, headings: &Headings) {
        let spaced = piece.replace([':', '='], ": ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        for run in words.chunk_by(|word, next| is_figure(next) || !is_figure(word)) {
            let at = run.iter().position(|word| is_figure(word));
            let at =
                at.or_else(|| run.iter().position(|word| word.ends_with(':')).map(|at| at + 1)).unwrap_or(run.len());
            let (label, values) = run.split_at(at);
            // "Skills: Stealth 4" has a heading before its label.
            let start = label[..label.len().saturating_sub(1)]
                .iter()
                .rposition(|word| word.ends_with(':'))
                .map_or(0, |at| at + 1);
            let field = (label.len() - start <= LABEL_WORDS).then(|| headings.column(&label[start..].join(" ")));
            let is_numbered = values.first().is_some_and(|first| is_figure(first));
            let value = if is_numbered {
                values[0].trim_matches(['(', ')', '[', ']', ':', '.', ',']).to_owned()
            } else {
                values.join(" ")
            };
            let is_read =
                matches!(&field, Some(Column::Field(field, input)) if self.give(field.clone(), input, &value));
            let has_more = start > 1 || is_numbered && values.len() > 1;
            self.unread.extend((!is_read || has_more).then(|| run.join(" ")));
        }
    }

    fn give(&mut self, field: SmolStr, input: &Input, text: &str) -> bool {
        let value: Option<Value> =
            cell::value(text, input, true).ok().flatten().filter(|_| self.fields.get(&field).is_none());
        value.map(|value| self.fields.push(&field, value)).is_some()
    }
}

/// A line of labels over a line with as many figures becomes one line of pairs.
fn under_their_headings(lines: &mut Vec<String>) {
    for place in (1..lines.len()).rev() {
        let Some([upper, lower]) = lines.get(place - 1..=place) else { continue };
        let cells = |line: &str| -> Vec<String> {
            let parted = if line.contains(['\t', '|']) {
                line.split(['\t', '|']).collect()
            } else {
                Vec::from_iter(line.split(' '))
            };
            parted.into_iter().map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
        };
        let (labels, figures) = (cells(upper), cells(lower));
        if labels.len() > 1
            && labels.len() == figures.len()
            && figures.iter().all(|own| is_figure(own))
            && !labels.iter().any(|own| is_figure(own))
        {
            let pairs: Vec<_> =
                labels.iter().zip(&figures).map(|(label, figure)| format!("{label} {figure}")).collect();
            lines.splice(place - 1..=place, [pairs.join("; ")]);
        }
    }
}
