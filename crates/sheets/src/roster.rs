//! Characters as a table, a row each.

use std::collections::{BTreeMap, HashMap};

use indexmap::{IndexMap, IndexSet};

use super::cell;
use super::columns::{Column, column, header};
use super::grid::{Grid, Row, letters};
use crate::odds::spreadsheet_text;
use rollbook_campaign::{Campaign, Character, EntryKind, Key, Logged};
use rollbook_engine::program::{self, Input};
use rollbook_engine::wording::{counted, listed, nearest, quoted, some_of};
use rollbook_engine::{Error, ErrorKind, Result, refuse};

/// How many names or columns a report lists of each sort.
const LISTED: usize = 20;
const SUMS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];

/// An import under way.
struct Roster<'c, 'a> {
    campaign: &'c mut Campaign<'a>,
    /// Those who were there before have a number up to this.
    last_before: u32,
    last: u32,
    /// Everyone who has been read, with their row.
    read: IndexMap<u32, (Character, u64)>,
    columns: IndexSet<String>,
    unknown: IndexSet<String>,
    skipped: Vec<String>,
    /// Remarks on numbers that bear on no roll as they stand.
    idle: Vec<String>,
}

/// A table's headings, each with its meaning, by column.
struct Header<'g, 'a> {
    grid: &'g Grid,
    row: &'g Row,
    columns: BTreeMap<usize, (&'g str, Column<'a>)>,
    npc: bool,
}

pub fn enrol(file: &str, grids: &[Grid], npc: bool, campaign: &mut Campaign) -> Result<Logged> {
    let mut tables: Vec<_> = grids.iter().filter_map(|grid| Some((grid, header(grid, campaign)?))).collect();
    // A tab with names and no fields is a list of something else, unless there is no better one.
    if tables.iter().any(|(_, (_, known))| *known > 1) {
        tables.retain(|(_, (_, known))| *known > 1);
    }
    if tables.is_empty() {
        refuse!(
            BadInput,
            "{} has no column headed `name`; it needs a row of headings, and under it a row for each character",
            quoted(file)
        );
    }
    let last = campaign.ledger.last_character()?;
    let (read, columns, unknown, skipped, idle) = Default::default();
    let mut roster = Roster { campaign, last_before: last, last, read, columns, unknown, skipped, idle };
    for &(grid, (place, _)) in &tables {
        let source = grid.tab.as_ref().map_or(quoted(file), |tab| format!("{}, tab {}", quoted(file), quoted(tab)));
        roster.table(grid, place, npc).map_err(|fault| {
            Error::new(fault.kind(), format!("{source}, {fault}")).with_hint("nothing was imported")
        })?;
    }
    if roster.read.is_empty() {
        refuse!(BadInput, "{} has headings, but no character under them", quoted(file));
    }
    let tabs = |read: bool| {
        let tabs = grids.iter().filter(|grid| tables.iter().any(|table| std::ptr::eq(table.0, *grid)) == read);
        tabs.filter(|grid| !grid.rows.is_empty()).filter_map(|grid| grid.tab.as_deref().map(quoted)).collect()
    };
    let title = format!("Imported {} from {}", counted(roster.read.len(), "character"), quoted(file));
    let title = if grids[0].tab.is_some() { title } else { format!("{title} ({})", grids[0].read_as) };
    let lines = roster.report(title, tabs(true), tabs(false));
    roster.campaign.record_lines(EntryKind::Import, lines, roster.read.keys().copied().collect())
}

impl<'a> Roster<'_, 'a> {
    fn table(&mut self, grid: &Grid, place: usize, npc: bool) -> Result<()> {
        let (row, mut seen) = (&grid.rows[place], HashMap::new());
        let columns = row.cells.iter().map(|(at, text)| (*at, (text.as_str(), column(text, self.campaign)))).collect();
        let is_npc_tab = grid.tab.as_ref().is_some_and(|tab| tab.to_lowercase().contains("npc"));
        let header = Header { grid, row, columns, npc: npc || is_npc_tab };
        for (at, (heading, column)) in &header.columns {
            let Some(name) = column.name() else {
                let near = (self.unknown.len() < LISTED).then(|| nearest(heading, self.campaign.places())).flatten();
                let near = near.map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
                self.unknown.insert(quoted(heading) + &near);
                continue;
            };
            if let Some(first) = seen.insert(name, *at) {
                let (number, first, second) = (row.number, letters(first), letters(*at));
                refuse!(BadInput, "row {number}: columns {first} and {second} are both `{name}`; keep one");
            }
            self.columns.insert(name.to_owned());
        }
        // Tables that were pasted together repeat their headings.
        grid.rows[place + 1..].iter().filter(|own| own.cells != row.cells).try_for_each(|row| self.row(row, &header))
    }

    fn row(&mut self, row: &Row, header: &Header<'_, 'a>) -> Result<()> {
        let (mut name, mut npc, mut fields) = (None, None, Vec::new());
        let at = |column: usize| {
            move |fault: Error| {
                let heading = header.columns.get(&column).map_or(String::new(), |own| format!(" ({})", quoted(own.0)));
                fault.within(&format!("row {}, column {}{heading}", row.number, letters(column)))
            }
        };
        for (column, text) in &row.cells {
            let value = |input| cell::value(text, input, header.grid.decimal_point).map_err(at(*column));
            match header.columns.get(column).map(|own| &own.1) {
                Some(Column::Name) => name = Some((*column, cell::text(text).map_err(at(*column))?)),
                Some(Column::Npc) => {
                    npc = value(&Input::new("npc".into(), 0, program::Kind::Flag))?.map(|flag| flag.holds());
                }
                Some(Column::Field(field, input)) => fields.extend(value(input)?.map(|own| (*column, field, own))),
                Some(Column::Unknown) => {}
                None if row.width > header.row.width && *column >= header.row.width => {
                    let message = "the row is longer than the headings; put quotes round a cell that holds a separator";
                    return Err(at(*column)(Error::new(ErrorKind::BadInput, message)));
                }
                None => _ = self.unknown.insert(format!("{} (no heading)", letters(*column))),
            }
        }
        let Some((column, name)) = name else {
            return match fields.first() {
                Some(field) => Err(at(field.0)(Error::new(ErrorKind::BadInput, "the row has a value but no name"))),
                None => Ok(()),
            };
        };
        let is_rule = fields.is_empty() && name.chars().all(|letter| letter.is_ascii_punctuation());
        if npc.is_none() && (is_rule || SUMS.contains(&name.to_lowercase().trim_end_matches(':'))) {
            self.skipped.push(format!("{} ({})", row.number, quoted(name)));
            return Ok(());
        }
        let character = self.character(name, npc, header.npc).map_err(at(column))?;
        for (column, field, value) in &fields {
            self.campaign.write_in(character.id, field, value.clone()).map_err(at(*column))?;
        }
        for (_, field, _) in fields {
            self.idle.extend(self.campaign.what_it_lacks(&Key::Field(character.id, field.clone()))?);
        }
        self.read.insert(character.id, (character, row.number));
        Ok(())
    }

    /// The character of this name, who is made if there is none.
    fn character(&mut self, name: &str, npc: Option<bool>, usual: bool) -> Result<Character> {
        let Some(known) = self.campaign.character_named(name)? else {
            self.last += 1;
            return self.campaign.enrol(self.last, name, npc.unwrap_or(usual));
        };
        if let Some((_, row)) = self.read.get(&known.id) {
            refuse!(BadInput, "{} is in row {row} too; give each character a name of their own", quoted(name));
        }
        if usual && npc.is_none() && !known.npc {
            refuse!(BadInput, "{} is one of the party, and this is a list of NPCs; rename one of them", quoted(name));
        }
        self.campaign.enrol(known.id, &known.name, npc.unwrap_or(known.npc))
    }

    fn report(&self, title: String, tabs_read: Vec<String>, other_tabs: Vec<String>) -> Vec<String> {
        let names = |test: &dyn Fn(&Character) -> bool| {
            self.read.values().filter(|one| test(&one.0)).map(|one| one.0.name.clone()).collect::<Vec<_>>()
        };
        let is_new = |one: &Character| one.id > self.last_before;
        let lists = [
            ("New in the party", names(&|one| is_new(one) && !one.npc)),
            ("New NPCs", names(&|one| is_new(one) && one.npc)),
            ("Already here, and updated from the cells that are filled", names(&|one| !is_new(one))),
            ("Rows that are no character, and left out", self.skipped.clone()),
            ("Tabs read", tabs_read),
            ("Tabs left out", other_tabs),
            ("Columns not known, and left out", self.unknown.iter().cloned().collect()),
        ];
        let mut lines = vec![title, format!("Columns read: {}", listed(&self.columns, "and"))];
        let filled = lists.into_iter().filter(|list| !list.1.is_empty());
        lines.extend(filled.map(|(label, items)| format!("{label}: {}", some_of(&items, LISTED, "and"))));
        lines.extend(self.idle.iter().take(LISTED).cloned());
        lines
    }
}

/// Every sheet, with a column for each field that anyone has been given. It holds lasting values, and no defaults.
pub fn export(campaign: &Campaign, separator: u8) -> Result<Vec<u8>> {
    let characters = campaign.characters()?;
    let sheets = characters.iter().map(|one| campaign.written_in(one.id)).collect::<Result<Vec<_>>>()?;
    let mut fields: IndexSet<_> = sheets.iter().flat_map(IndexMap::keys).collect();
    fields
        .sort_by_cached_key(|&name| (name.split('.').next().map(|own| campaign.sheet.fields.get_index_of(own)), name));
    let failed =
        |cause: &dyn std::error::Error| Error::new(ErrorKind::System, format!("no CSV could be made: {cause}"));
    // Without a byte-order mark, Excel reads UTF-8 as a local encoding.
    let mut out = csv::WriterBuilder::new().delimiter(separator).from_writer("\u{feff}".as_bytes().to_vec());
    let headings = ["name", "npc"].into_iter().chain(fields.iter().map(|name| name.as_str()));
    out.write_record(headings).map_err(|cause| failed(&cause))?;
    for (one, sheet) in characters.iter().zip(&sheets) {
        let cells = fields.iter().map(|&name| sheet.get(name).map_or(String::new(), cell::of_value));
        let who = [spreadsheet_text(&one.name), if one.npc { "yes" } else { "no" }.to_owned()];
        out.write_record(who.into_iter().chain(cells)).map_err(|cause| failed(&cause))?;
    }
    out.into_inner().map_err(|cause| failed(&cause))
}
