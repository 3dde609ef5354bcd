//! The declarations that a rule is made from, each as a house rule would start from it.

use serde::Serialize;
use smol_str::SmolStr;

use crate::compile::Entry;
use crate::syntax::tree::Item;
use crate::{Book, Result, Rule};

#[derive(Clone, Debug, Serialize)]
pub struct Piece {
    /// Such as `table-steps`.
    pub id: String,
    /// Such as "table".
    pub noun: &'static str,
    pub name: SmolStr,
    /// As its book writes it.
    pub text: String,
    /// The least that stands for it in a house rule.
    pub start: String,
    /// How many of the book's rules are made from it.
    pub rules: usize,
    /// Whether no other skill uses it.
    pub is_own: bool,
    /// The texts of the rulings and outside figures that it holds.
    pub marks: Vec<SmolStr>,
    /// The file that last wrote or amended it.
    #[serde(skip)]
    pub file: String,
}

/// A setting needs only its default, and an example would hold the rule to its old answers.
fn start(entry: &Entry, text: &str, rule: &Rule) -> String {
    let name = &entry.declaration.name.text;
    let default = rule.inputs.iter().find(|input| input.name == *name).and_then(|input| input.default_text.as_ref());
    match (&entry.declaration.item, default) {
        (Item::Setting(_), Some(default)) => format!("setting {name} = {default}\n"),
        _ => text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("example ")).collect(),
    }
}

/// The rule itself comes first, then what only its skill uses, and then what ever more rules share.
pub fn pieces(book: &Book, rule: &Rule) -> Result<Vec<Piece>> {
    let rules = book.rules().collect::<Result<Vec<_>>>()?;
    let piece = |&index: &usize| {
        let (entry, users) = (&book.contents.entries[index], rules.iter().filter(|own| own.uses.contains(&index)));
        let (name, noun) = (entry.declaration.name.text.clone(), entry.noun());
        let text = Vec::from_iter(entry.texts().map(|text| book.with_comments(text))).join("\n");
        let last = entry.texts().next_back().unwrap_or(&entry.declaration);
        Piece {
            id: format!("{noun}-{name}"),
            start: start(entry, &text, rule),
            rules: users.clone().count(),
            is_own: users.clone().all(|own| own.skill == rule.skill),
            marks: rule.marks.iter().filter(|mark| mark.holder == index).map(|mark| mark.text.clone()).collect(),
            file: book.contents.sources.file(last.span).name.clone(),
            noun,
            name,
            text,
        }
    };
    let mut pieces: Vec<_> = rule.uses.iter().map(piece).collect();
    pieces[1..].sort_by_key(|piece| (!piece.is_own, piece.rules));
    Ok(pieces)
}

impl Piece {
    /// The smallest that holds a number of this skill's own, or else the rule itself.
    pub fn smallest(pieces: &[Self]) -> &Self {
        let has_number = |piece: &&Self| {
            let code = piece.start.lines().filter(|line| !line.trim_start().starts_with('#'));
            code.flat_map(str::chars).any(|letter| letter.is_ascii_digit())
        };
        pieces
            .iter()
            .filter(|piece| piece.is_own)
            .filter(has_number)
            .min_by_key(|piece| piece.start.len())
            .unwrap_or(&pieces[0])
    }
}
