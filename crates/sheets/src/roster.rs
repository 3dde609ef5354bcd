//! Making a character of each row.

use std::collections::HashMap;

use rollbook_campaign::{Campaign, Character, Key};
use rollbook_engine::program::{Input, Kind};
use rollbook_engine::wording::{as_typed, nearest, quoted};
use rollbook_engine::{Error, ErrorKind, Result, refuse};

use crate::grid::{Grid, Row, is_number};
use crate::headings::{Column, Headings};
use crate::layout::{Header, Layout};
use crate::report::{LISTED, Report};
use crate::{cell, sides};

const SUMS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];
const FOOTER_WORDS: [&str; 10] =
    ["printed", "exported", "generated", "updated", "created", "rows", "records", "characters", "copyright", "version"];

/// An import under way.
pub struct Roster<'r, 'a> {
    campaign: &'r mut Campaign<'a>,
    headings: &'r Headings<'a>,
    report: &'r mut Report,
    last: u32,
    /// Where each character was read.
    rows: HashMap<u32, String>,
}

/// What holds for the rows under one header.
struct Section<'g, 'a> {
    grid: &'g Grid,
    header: Header<'a>,
    /// Whether they are NPCs, if a title, a heading or the game master has said.
    npc: Option<bool>,
    /// Whether a column of sides names the party too. Any other word there is then an NPC's, and an empty cell is what
    /// is left of a merged one.
    names_party: bool,
    side_above: Option<bool>,
}

/// Whether a row of this text alone is a remark under the table, and no name.
fn is_footer(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words: Vec<_> =
        lower.split_whitespace().map(|word| word.trim_matches(|own: char| !own.is_alphanumeric())).collect();
    let has_digits = text.chars().filter(char::is_ascii_digit).count() >= 4;
    words.len() >= 7
        || text.contains([':', '©'])
        || text.starts_with(['*', '†', '('])
        || words.len() >= 3 && (text.ends_with('.') || has_digits || ["page", "end"].contains(&words[0]))
        || words.len() >= 2 && words.iter().any(|word| FOOTER_WORDS.contains(word))
}

impl Section<'_, '_> {
    fn at(&self, row: &Row, column: usize) -> impl Fn(Error) -> Error {
        move |fault| {
            let heading =
                self.header.columns.get(&column).map_or(String::new(), |own| format!(" ({})", quoted(&own.0)));
            let (row, column) = (self.grid.row_in_words(row.number), self.grid.column_in_words(column));
            fault.within(&format!("{row}, {column}{heading}"))
        }
    }

    /// Whether a row itself says that its character is an NPC.
    fn side_of(&mut self, row: &Row) -> Result<Option<bool>> {
        let mut columns = self.header.columns.iter();
        let Some((&at, (_, column))) = columns.find(|(_, own)| matches!(own.1, Column::Flag(_) | Column::Side)) else {
            return Ok(None);
        };
        let side = match (column, row.cell(at), row.cell(at).and_then(sides::named_by)) {
            (_, _, Some(named)) => Some(named),
            (&Column::Flag(npc), Some(text), _) => {
                let flag =
                    cell::value(text, &Input::new("npc".into(), 0, Kind::Flag), true).map_err(self.at(row, at))?;
                flag.map(|flag| flag.holds() == npc)
            }
            (Column::Flag(false), None, _) => Some(true),
            (_, Some(_), _) => self.names_party.then_some(true),
            (_, None, _) => self.side_above.filter(|_| self.names_party),
        };
        self.side_above = side;
        Ok(side)
    }
}

impl<'r, 'a> Roster<'r, 'a> {
    pub fn new(campaign: &'r mut Campaign<'a>, headings: &'r Headings<'a>, report: &'r mut Report) -> Result<Self> {
        report.last_before = campaign.ledger.last_character()?;
        Ok(Self { last: report.last_before, campaign, headings, report, rows: HashMap::new() })
    }

    pub fn table(&mut self, Layout { grid, header }: &Layout<'_, 'a>, file: &str, npc: bool) -> Result<()> {
        let titles = grid.rows[..header.places.start].iter().map(|row| row.cells[0].1.as_str());
        let has_sides = header.columns.values().any(|own| own.1.name() == Some("npc"));
        let mut others = titles.chain(file.rsplit_once('.').map(|name| name.0)).filter(|_| !has_sides);
        let is_of_party = grid.tab.as_deref().and_then(sides::named_by) == Some(false);
        let npc =
            npc || grid.tab.as_deref().is_some_and(sides::is_of_npcs) || !is_of_party && others.any(sides::is_of_npcs);
        let (mut section, mut place) = (self.section(grid, header.clone(), npc.then_some(true))?, header.places.end);
        self.report.hidden.extend(grid.hidden.iter().map(u64::to_string));
        while let Some(row) = grid.rows.get(place) {
            // Tables that were pasted together have headings of their own.
            let is_headed = row.cell(section.header.names()).is_some_and(|text| self.headings.heads_names(text))
                && row.cells.iter().all(|cell| !is_number(&cell.1));
            let header = is_headed.then(|| Header::at(grid, place, self.headings)).flatten();
            match (header.filter(|own| own.fields() > 0 || section.header.fields() == 0), &row.cells[..]) {
                (_, [(_, only)]) if let Some(side) = sides::of_section(only) => {
                    (section.npc, section.side_above) = (Some(side), None);
                    self.report.skipped.push(format!("{} ({})", row.number, quoted(only)));
                }
                (Some(mut header), _) => {
                    header.find_sides(grid, self.headings);
                    place = header.places.end - 1;
                    section = self.section(grid, header, section.npc)?;
                }
                (_, [(_, only)]) if is_footer(only) && section.header.columns.len() > 1 => {
                    self.report.skipped.push(format!("{} ({})", row.number, quoted(only)))
                }
                _ => self.row(row, &mut section)?,
            }
            place += 1;
        }
        Ok(())
    }

    fn section<'g>(&mut self, grid: &'g Grid, header: Header<'a>, npc: Option<bool>) -> Result<Section<'g, 'a>> {
        let (mut seen, place) = (HashMap::new(), grid.row_in_words(grid.rows[header.places.start].number));
        let cells = |at: usize| grid.rows[header.places.end..].iter().filter_map(move |row| row.cell(at));
        self.report.note_columns(&header);
        for (&at, (heading, column)) in &header.columns {
            if let Some(first) = column.name().and_then(|name| seen.insert(name, at)) {
                let ([first, second], name) =
                    ([first, at].map(|at| grid.column_in_words(at)), column.name().unwrap_or_default());
                refuse!(BadInput, "{place}: {first} and {second} are both `{name}`; keep one");
            }
            if !matches!(column, Column::Unknown) {
                continue;
            }
            let near = (self.report.unknown.len() < LISTED).then(|| nearest(heading, self.headings.names())).flatten();
            if header.fields() == 0 && cells(at).any(is_number) && heading.contains(char::is_alphabetic) {
                let mend = as_typed(&format!("{heading}={}", near.unwrap_or("FIELD")));
                refuse!(
                    BadInput,
                    "{place}: no heading is a field of the sheet, so everyone would arrive empty";
                    "say what {} is, as in `--column {mend}`, or give no field to leave it out",
                    quoted(heading)
                );
            }
            self.report
                .unknown
                .insert(quoted(heading) + &near.map_or(String::new(), |near| format!(" (did you mean `{near}`?)")));
        }
        let mut of_sides = header.columns.iter().filter(|(_, own)| own.1.name() == Some("npc"));
        let names_party = of_sides.any(|(&at, _)| cells(at).any(|text| sides::named_by(text) == Some(false)));
        let headed = header.columns.values().find_map(|own| if let Column::Name(side) = own.1 { side } else { None });
        Ok(Section { grid, header, npc: headed.or(npc), names_party, side_above: None })
    }

    fn row(&mut self, row: &Row, section: &mut Section<'_, 'a>) -> Result<()> {
        let (npc, mut name, mut fields) = (section.side_of(row)?, None, Vec::new());
        let width = section.grid.rows[section.header.places.start].width;
        for (column, text) in &row.cells {
            let at = section.at(row, *column);
            match section.header.columns.get(column).map(|own| &own.1) {
                Some(Column::Name(_)) => name = Some((*column, cell::text(text).map_err(at)?)),
                Some(Column::Field(field, input)) => {
                    let (number, aside) = cell::without_aside(text, input);
                    self.report.asides.extend(aside.map(|_| quoted(text)));
                    let value = cell::value(number, input, section.grid.decimal_point).map_err(at)?;
                    fields.extend(value.map(|value| (*column, field, value)));
                }
                Some(_) => {}
                None if row.width > width && *column >= width => {
                    let message = "the row is longer than the headings; put quotes round a cell that holds a separator";
                    return Err(at(Error::new(ErrorKind::BadInput, message)));
                }
                None => {
                    _ = self.report.unknown.insert(format!("{} (no heading)", section.grid.column_in_words(*column)))
                }
            }
        }
        let Some((column, name)) = name else {
            let nameless = Error::new(ErrorKind::BadInput, "the row has a value but no name");
            return fields.first().map_or(Ok(()), |field| Err(section.at(row, field.0)(nameless)));
        };
        let is_rule = fields.is_empty() && name.chars().all(|letter| letter.is_ascii_punctuation());
        let is_sum = SUMS.contains(&name.to_lowercase().trim_end_matches(':'));
        let says_side =
            section.header.columns.iter().any(|(at, own)| own.1.name() == Some("npc") && row.cell(*at).is_some());
        if !says_side && (is_rule || is_sum) {
            self.report.skipped.push(format!("{} ({})", row.number, quoted(name)));
            return Ok(());
        }
        let character = self.character(name, npc, section.npc == Some(true)).map_err(section.at(row, column))?;
        for (column, field, value) in &fields {
            self.campaign.write_in(character.id, field, value.clone()).map_err(section.at(row, *column))?;
        }
        for (_, field, _) in fields {
            self.report.idle.extend(self.campaign.what_it_lacks(&Key::Field(character.id, field.clone()))?);
        }
        self.rows.insert(character.id, section.grid.row_in_words(row.number));
        self.report.characters.insert(character.id, character);
        Ok(())
    }

    /// The character of this name, who is made if there is none.
    fn character(&mut self, name: &str, npc: Option<bool>, usual: bool) -> Result<Character> {
        let Some(known) = self.campaign.character_named(name)? else {
            self.last += 1;
            return self.campaign.enrol(self.last, name, npc.unwrap_or(usual));
        };
        if let Some(row) = self.rows.get(&known.id) {
            refuse!(BadInput, "{} is in {row} too; give each character a name of their own", quoted(name));
        }
        if usual && npc.is_none() && !known.npc {
            refuse!(BadInput, "{} is one of the party, and this is a list of NPCs; rename one of them", quoted(name));
        }
        self.campaign.enrol(known.id, &known.name, npc.unwrap_or(known.npc))
    }
}
