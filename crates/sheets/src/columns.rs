//! Finding the header, and what each of its headings means.

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::grid::{Grid, TITLE_ROWS};
use rollbook_campaign::{Campaign, Key};
use rollbook_engine::program::Input;

const NAME_HEADINGS: [&str; 6] = ["name", "character_name", "npc_name", "character", "names", "who"];

pub enum Column<'a> {
    Name,
    Npc,
    /// A field, or a memory of one character, by the name that `set` takes.
    Field(SmolStr, &'a Input),
    Unknown,
}

impl Column<'_> {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name => Some("name"),
            Self::Npc => Some("npc"),
            Self::Field(name, _) => Some(name),
            Self::Unknown => None,
        }
    }
}

/// `Social Defense` as `social_defense`, and `Knowledge (Old Kaers)` as `knowledge.old_kaers`.
fn tidied(heading: &str) -> String {
    let heading = heading.nfkc().collect::<String>().to_lowercase().replace('&', " and ");
    let words = |text: &str| {
        let words = text.split(|letter: char| letter.is_whitespace() || "_-".contains(letter));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    };
    let heading = heading.trim_matches(['#', '*', ':', '?', '"', ' ']);
    match heading
        .split_once('(')
        .filter(|_| !heading.contains('.'))
        .map(|(own, rest)| (own, rest.trim_end_matches(')')))
    {
        Some((family, subject)) => format!("{}.{}", words(family), words(subject)),
        None => heading.splitn(2, ['.', ':']).map(words).collect::<Vec<_>>().join("."),
    }
}

pub fn column<'a>(heading: &str, campaign: &Campaign<'a>) -> Column<'a> {
    let name = tidied(heading);
    match campaign.known_place(0, &name) {
        Some((Key::Field(_, name) | Key::Memory(name, _), input)) => Column::Field(name, input),
        _ if NAME_HEADINGS.contains(&name.as_str()) => Column::Name,
        _ if name == "npc" => Column::Npc,
        _ => Column::Unknown,
    }
}

/// The place among the rows of the one that has a heading for names and the most others that are known, with how many.
pub fn header(grid: &Grid, campaign: &Campaign) -> Option<(usize, usize)> {
    let headers = grid.rows.iter().take(TITLE_ROWS + 1).enumerate().filter_map(|(place, row)| {
        let columns: Vec<_> = row.cells.iter().map(|cell| column(&cell.1, campaign)).collect();
        let known = columns.iter().filter_map(Column::name).count();
        columns.iter().any(|column| matches!(column, Column::Name)).then_some((place, known))
    });
    headers.rev().max_by_key(|header| header.1)
}
