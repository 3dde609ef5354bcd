//! What an import read, and what it left out.

use indexmap::{IndexMap, IndexSet};
use rollbook_campaign::{Campaign, Character};
use rollbook_engine::wording::{counted, listed, named_value, quoted, some_of};
use rollbook_engine::{Error, Result};
use serde::Serialize;

use crate::grid::Grid;
use crate::headings::tidied;
use crate::layout::Header;

/// How many names or columns a report lists of each sort.
pub const LISTED: usize = 20;
const PREVIEWED: usize = 100;

#[derive(Default)]
pub struct Report {
    /// Those who were there before have a number up to this.
    pub last_before: u32,
    pub characters: IndexMap<u32, Character>,
    pub columns: IndexMap<String, PreviewedColumn>,
    pub unknown: IndexSet<String>,
    pub skipped: Vec<String>,
    pub hidden: Vec<String>,
    /// Cells that had something in brackets after their number.
    pub asides: IndexSet<String>,
    /// Remarks on numbers that bear on no roll as they stand.
    pub idle: Vec<String>,
    pub tabs_read: Vec<String>,
    pub other_tabs: Vec<String>,
}

/// What an import would make.
#[derive(Debug, Serialize)]
pub struct ImportPreview {
    pub columns: Vec<PreviewedColumn>,
    /// The fields that a column can be pointed at, besides `name` and `npc`.
    pub fields: Vec<String>,
    pub count: usize,
    /// The first of them.
    pub characters: Vec<PreviewedCharacter>,
    /// What would be left out.
    pub remarks: Vec<String>,
    /// Why it cannot be imported as it is.
    pub refusal: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct PreviewedColumn {
    pub heading: String,
    /// None if it is left out.
    pub field: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct PreviewedCharacter {
    pub name: String,
    pub npc: bool,
    pub is_new: bool,
    /// Such as "charisma 16, trading 4".
    pub sheet: String,
}

fn labelled<const N: usize>(lists: [(&str, Vec<String>); N]) -> impl Iterator<Item = String> {
    let filled = lists.into_iter().filter(|list| !list.1.is_empty());
    filled.map(|(label, items)| format!("{label}: {}", some_of(&items, LISTED, "and")))
}

impl Report {
    pub fn note_columns(&mut self, header: &Header) {
        for (heading, column) in header.columns.values() {
            let column = PreviewedColumn { heading: heading.clone(), field: column.name().map(str::to_owned) };
            self.columns.insert(heading.clone(), column);
        }
    }

    fn remarks(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("Rows that are no character, and left out", self.skipped.clone()),
            ("Hidden rows, left out", self.hidden.clone()),
            ("Read without what is in brackets", self.asides.iter().cloned().collect()),
            ("Tabs read", self.tabs_read.clone()),
            ("Tabs left out", self.other_tabs.clone()),
            ("Columns not known, and left out", self.unknown.iter().cloned().collect()),
        ];
        labelled(lists).chain(self.idle.iter().take(LISTED).cloned())
    }

    /// `first` is the file's first grid.
    pub fn lines(&self, file: &str, first: &Grid) -> Vec<String> {
        let names = |test: &dyn Fn(&Character) -> bool| {
            self.characters.values().filter(|one| test(one)).map(|one| one.name.clone()).collect::<Vec<_>>()
        };
        let is_new = |one: &Character| one.id > self.last_before;
        let people = [
            ("New in the party", names(&|one| is_new(one) && !one.npc)),
            ("New NPCs", names(&|one| is_new(one) && one.npc)),
            ("Already here, and updated from the cells that are filled", names(&|one| !is_new(one))),
        ];
        let read = |PreviewedColumn { heading, field }: &PreviewedColumn| {
            let field = field.as_ref()?;
            Some(if tidied(heading) == *field || field == "name" {
                field.clone()
            } else {
                format!("{field} (from {})", quoted(heading))
            })
        };
        let read_as = if first.tab.is_some() { String::new() } else { format!(" ({})", first.read_as) };
        let title = format!("Imported {} from {}{read_as}", counted(self.characters.len(), "character"), quoted(file));
        let columns = listed(self.columns.values().filter_map(read).collect::<IndexSet<_>>(), "and");
        [title, format!("Columns read: {columns}")].into_iter().chain(labelled(people)).chain(self.remarks()).collect()
    }

    pub fn preview(self, campaign: &Campaign, refusal: Option<Error>) -> Result<ImportPreview> {
        let previewed = |one: &Character| {
            let sheet: Vec<_> =
                campaign.written_in(one.id)?.iter().map(|(name, value)| named_value(name, value)).collect();
            Ok(PreviewedCharacter {
                name: one.name.clone(),
                npc: one.npc,
                is_new: one.id > self.last_before,
                sheet: sheet.join(", "),
            })
        };
        Ok(ImportPreview {
            fields: campaign.sheet.fields.keys().map(ToString::to_string).collect(),
            count: self.characters.len(),
            characters: self.characters.values().take(PREVIEWED).map(previewed).collect::<Result<_>>()?,
            remarks: self.remarks().collect(),
            refusal: refusal.map(|refusal| refusal.cause().to_owned()),
            columns: self.columns.into_values().collect(),
        })
    }
}
