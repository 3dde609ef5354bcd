//! Finding characters by what was typed or clicked.

use std::collections::HashSet;

use rollbook_engine::wording::{nearest, quoted, some_of};
use rollbook_engine::{Error, ErrorKind, Result, refuse};
use unicode_normalization::UnicodeNormalization;

use crate::stored::{Character, Key};
use crate::{Campaign, Family, Who};

pub const PARTY: &str = "party";

/// A letter that takes no room and changes no other.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{2800}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// A name as it is matched: in lower case, without accents, and with plain apostrophes and single spaces.
pub fn matched(name: &str) -> String {
    let mut base = ' ';
    let is_kept = |&letter: &char| {
        let is_mark = ('\u{300}'..='\u{36f}').contains(&letter);
        base = if is_mark { base } else { letter };
        // In Cyrillic a mark makes another letter, as in й. Only ё is often written without its own.
        let is_accent = is_mark && (!('\u{400}'..='\u{52f}').contains(&base) || base == 'е');
        !is_accent && !is_invisible(letter)
    };
    let plain: String = name.to_lowercase().nfkd().filter(is_kept).collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ", ",").replace('’', "'")
}

impl Who {
    /// Every player character.
    pub fn party() -> Self {
        PARTY.into()
    }

    pub(crate) fn is_party(&self) -> bool {
        matches!(self, Self::Typed(typed) if typed.trim().eq_ignore_ascii_case(PARTY))
    }
}

impl Campaign<'_> {
    /// Everyone, in the order of their adding.
    pub fn characters(&self) -> Result<Vec<Character>> {
        let mut all: Vec<Character> = self.family(Family::Characters)?.into_iter().map(|row| row.1).collect();
        all.sort_by_key(|one| one.id);
        Ok(all)
    }

    pub fn character_by_id(&self, id: u32) -> Result<Option<Character>> {
        self.get(&Key::Character(id))
    }

    pub(crate) fn name_of(&self, id: u32) -> Result<String> {
        Ok(self.peek::<Character>(&Key::Character(id))?.map_or_else(|| "someone".to_owned(), |one| one.name))
    }

    /// Whether someone has this very name, but for letter case and accents.
    pub fn is_name(&self, name: &str) -> Result<bool> {
        Ok(self.peek::<u32>(&Key::Name(matched(name)))?.is_some())
    }

    pub fn character_named(&self, name: &str) -> Result<Option<Character>> {
        self.peek(&Key::Name(matched(name)))?.map_or(Ok(None), |id| self.character_by_id(id))
    }

    /// The character of this number or name, or the only one whose name, or a word of it, begins so.
    pub fn one(&self, who: &Who) -> Result<Character> {
        match who {
            Who::Id { character } => self
                .character_by_id(*character)?
                .ok_or_else(|| Error::new(ErrorKind::UnknownName, "that character is not in the campaign any more")),
            Who::Typed(typed) => self.character_named(typed)?.map_or_else(|| self.beginning_with(typed), Ok),
        }
    }

    fn beginning_with(&self, typed: &str) -> Result<Character> {
        let (wanted, all) = (matched(typed), self.characters()?);
        let starting = |test: &dyn Fn(&str) -> bool| -> Vec<&Character> {
            all.iter().filter(|one| !wanted.is_empty() && test(&matched(&one.name))).collect()
        };
        let mut found = starting(&|name| name.starts_with(&wanted));
        if found.is_empty() {
            found = starting(&|name| name.split(' ').any(|word| word.starts_with(&wanted)));
        }
        match found[..] {
            [only] => {
                self.depend_on(&Key::Character(only.id));
                Ok(only.clone())
            }
            [] => {
                let error = Error::new(ErrorKind::UnknownName, format!("nobody is called {}", quoted(typed)));
                Err(match nearest(typed, all.iter().map(|one| one.name.as_str())) {
                    Some(near) => error.with_hint(format!("did you mean {}?", quoted(near))),
                    None => error.with_typed_hint("`show` lists the characters, and `add` makes one"),
                })
            }
            _ => {
                let names: Vec<_> = found.iter().map(|one| one.name.clone()).collect();
                refuse!(UnknownName, "{} could be {}; type more of the name", quoted(typed), some_of(&names, 10, "or"))
            }
        }
    }

    /// One character, a group or the party, or several of those with commas. It is never empty.
    pub fn group(&self, who: &Who) -> Result<Vec<Character>> {
        self.groups(std::slice::from_ref(who))
    }

    pub(crate) fn groups(&self, each: &[Who]) -> Result<Vec<Character>> {
        let all = each.iter().map(|who| self.members(who)).collect::<Result<Vec<_>>>()?.concat();
        let mut seen = HashSet::new();
        match all.iter().find(|one| !seen.insert(one.id)) {
            Some(twice) => refuse!(BadInput, "{} is named twice", twice.name),
            None => Ok(all),
        }
    }

    /// The pieces of a list with commas. A name may hold one comma of its own.
    pub fn parted<'t>(&self, mut list: &'t str) -> Result<Vec<&'t str>> {
        let mut pieces = Vec::new();
        loop {
            let mut ends = list.match_indices(',').map(|comma| comma.0).chain([list.len()]);
            let end = match (ends.next().unwrap_or_default(), ends.next()) {
                (_, Some(second)) if self.is_name(&list[..second])? => second,
                (first, _) => first,
            };
            pieces.push(list[..end].trim());
            let Some(rest) = list.get(end + 1..) else { return Ok(pieces) };
            list = rest;
        }
    }

    fn members(&self, who: &Who) -> Result<Vec<Character>> {
        match who {
            _ if who.is_party() => {
                let party: Vec<_> = self.characters()?.into_iter().filter(|one| !one.npc).collect();
                if party.is_empty() {
                    refuse!(BadInput, "the party has nobody in it yet"; "`add` makes a character");
                }
                party.iter().for_each(|one| self.depend_on(&Key::Character(one.id)));
                Ok(party)
            }
            Who::Typed(names) if !self.is_name(names)? => match self.named_group(names)? {
                Some((_, members)) => Ok(members),
                None if names.contains(',') => {
                    let each = self.parted(names)?.into_iter().map(|name| self.members(&name.into()));
                    Ok(each.collect::<Result<Vec<_>>>()?.concat())
                }
                None => Ok(vec![self.one(who)?]),
            },
            _ => Ok(vec![self.one(who)?]),
        }
    }
}
