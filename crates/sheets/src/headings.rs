//! What the heading of a column means.

use indexmap::IndexMap;
use rollbook_campaign::{Campaign, Key};
use rollbook_engine::Result;
use rollbook_engine::program::{Input, Sheet};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use crate::sides;

const NAMES: [&str; 6] = ["name", "character_name", "character", "characters", "names", "who"];
/// Headings of a column that may say who is an NPC, and that begin no field's name by chance.
pub const SIDES: [&str; 9] = ["type", "kind", "side", "role", "category", "status", "group", "team", "character_type"];
/// Words beside a field's name that add nothing to it.
const IDLE_WORDS: [&str; 10] =
    ["rank", "ranks", "value", "score", "skill", "base", "rating", "val", "attribute", "points"];

#[derive(Clone)]
pub enum Column<'a> {
    /// With whether its heading says that they are NPCs or the party.
    Name(Option<bool>),
    /// A flag that holds for NPCs or, with false, for the party.
    Flag(bool),
    /// Words such as PC and NPC.
    Side,
    /// A field, or a memory of one character, by the name that `set` takes.
    Field(SmolStr, &'a Input),
    LeftOut,
    Unknown,
}

impl Column<'_> {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(_) => Some("name"),
            Self::Flag(_) | Self::Side => Some("npc"),
            Self::Field(name, _) => Some(name),
            Self::LeftOut | Self::Unknown => None,
        }
    }
}

fn joined(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || "_-/".contains(letter));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// `Social Defense` as `social_defense`, and `Knowledge (Old Kaers)` as `knowledge.old_kaers`.
pub fn tidied(heading: &str) -> String {
    let heading = heading.nfkc().collect::<String>().to_lowercase().replace('&', " and ");
    let heading = heading.trim_matches(['#', '*', ':', '?', '"', ' ', '.']);
    match heading.split_once('(').filter(|_| !heading.contains('.')) {
        Some((family, subject)) => format!("{}.{}", joined(family), joined(subject.trim_end_matches(')'))),
        None => heading.splitn(2, ['.', ':']).map(joined).collect::<Vec<_>>().join("."),
    }
}

/// A name with its spaces left out, and its British spellings made American.
fn squashed(name: &str) -> String {
    name.replace('_', "").replace("ence", "ense").replace("our", "or")
}

/// Reads headings by one book's fields.
pub struct Headings<'a> {
    sheet: &'a Sheet,
    /// Each field and each memory of one character, by every name that it has.
    places: IndexMap<&'a str, (SmolStr, &'a Input)>,
    given: IndexMap<String, Column<'a>>,
}

impl<'a> Headings<'a> {
    /// `given` holds headings, each with the field that the game master says it is.
    pub fn new(campaign: &Campaign<'a>, given: &IndexMap<String, String>) -> Result<Self> {
        let of_place = |(key, input)| match key {
            Key::Field(_, name) | Key::Memory(name, _) => Some((name, input)),
            _ => None,
        };
        let names = campaign.places().chain(campaign.sheet.field_names.keys().map(SmolStr::as_str));
        let places = names.filter_map(|name| Some((name, of_place(campaign.known_place(0, name)?)?))).collect();
        let column = |(heading, field): (&String, &String)| {
            let column = match tidied(field).as_str() {
                "" => Column::LeftOut,
                "name" => Column::Name(None),
                "npc" => Column::Flag(true),
                field => of_place(campaign.place(0, field)?).map_or(Column::Unknown, |own| Column::Field(own.0, own.1)),
            };
            Ok((tidied(heading), column))
        };
        Ok(Self { sheet: campaign.sheet, places, given: given.iter().map(column).collect::<Result<_>>()? })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.keys().copied()
    }

    pub fn given(&self, heading: &str) -> Option<Column<'a>> {
        self.given.get(&tidied(heading)).cloned()
    }

    /// Whether it can head the names. One such as `NPC` or `Monster` does so only for want of a plainer one.
    pub fn heads_names(&self, heading: &str) -> bool {
        match self.given(heading) {
            None => NAMES.contains(&tidied(heading).as_str()) || sides::named_by(heading).is_some(),
            given => matches!(given, Some(Column::Name(_))),
        }
    }

    pub fn column(&self, heading: &str) -> Column<'a> {
        let (name, side) = (tidied(heading), sides::named_by(heading));
        if let Some(column) = self.given(heading).or_else(|| self.exactly(&name)) {
            return column;
        }
        match (name.strip_prefix("is_").unwrap_or(&name), side) {
            ("npc", _) => Column::Flag(true),
            ("pc", _) => Column::Flag(false),
            (name, None) if NAMES.contains(&name) => Column::Name(None),
            (name, Some(_)) if name.contains("name") && !name.starts_with("player") => Column::Name(side),
            (name, None) if !SIDES.contains(&name) => self.field(name).unwrap_or(Column::Unknown),
            _ => Column::Unknown,
        }
    }

    fn exactly(&self, name: &str) -> Option<Column<'a>> {
        let (family, subject) = name.split_at(name.find('.').unwrap_or(name.len()));
        let (field, input) = self.places.get(family)?;
        let takes_subject = || self.sheet.fields.get(field).is_some_and(|own| own.per_subject);
        let fits = subject.is_empty() || takes_subject() && rollbook_campaign::subject(&subject[1..]).is_ok();
        fits.then(|| Column::Field(format!("{field}{subject}").into(), input))
    }

    /// A field by the beginnings of its words, as in `Soc Def`, or spelt or spaced in another way.
    fn field(&self, name: &str) -> Option<Column<'a>> {
        let all: Vec<_> = name.split(['_', '.']).filter(|word| !word.is_empty()).collect();
        let telling: Vec<_> = all.iter().copied().filter(|word| !IDLE_WORDS.contains(word)).collect();
        let plain = [all, telling].into_iter().find_map(|words| self.spelt(&words));
        plain.map(|name| self.exactly(name)).unwrap_or_else(|| {
            let (family, subject) = name.split_once('.')?;
            let family = self
                .spelt(&family.split('_').collect::<Vec<_>>())
                .or_else(|| self.spelt(&[family.strip_suffix('s')?]))?;
            self.exactly(&format!("{family}.{subject}"))
        })
    }

    fn spelt(&self, words: &[&str]) -> Option<&'a str> {
        let whole = squashed(&words.concat());
        let begins = |name: &str| {
            let mut own = name.split('_');
            whole.len() >= 3
                && words.iter().all(|word| own.next().is_some_and(|own| squashed(own).starts_with(&squashed(word))))
        };
        if let Some(name) = self.places.keys().find(|name| squashed(name) == whole) {
            return Some(name);
        }
        let begun: Vec<_> = self.places.iter().filter(|(name, _)| begins(name)).collect();
        // `Char` is charisma, and not its step.
        let (first, (field, _)) = begun.iter().min_by_key(|(_, (field, _))| field.len())?;
        let is_of_first = |other: &SmolStr| other == field || other.starts_with(&format!("{field}_"));
        begun.iter().all(|(_, (other, _))| is_of_first(other)).then_some(**first)
    }
}
