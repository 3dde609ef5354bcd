use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::entry::{Kind, Logged};
use super::journal::{Campaign, decoded};
use super::key::Key;
use super::memory::Audience;
use super::reader::field_name;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::named::Named;
use crate::base::wording::{is_plain, nearest, quoted, some_of};
use crate::book::signed_number;
use crate::program::Input;
use crate::value::Value;

const NAME_LETTERS: usize = 100;
/// A name of more words than this needs its quotes.
const NAME_WORDS: usize = 4;
/// Words that commands give a meaning of their own.
const RESERVED: [&str; 3] = ["party", "campaign", "vs"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub id: u32,
    pub name: String,
    pub npc: bool,
}

/// A name as it is matched: in lower case, without accents, and with plain apostrophes and single spaces.
pub fn matched(name: &str) -> String {
    let plain: String = name.to_lowercase().nfkd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ", ",").replace('’', "'")
}

/// A name as it would be typed in a command.
pub fn typed(name: &str) -> String {
    if name.chars().all(char::is_alphanumeric) {
        name.to_owned()
    } else {
        shlex::try_quote(name).map_or_else(|_| name.to_owned(), String::from)
    }
}

impl<'a> Campaign<'a> {
    /// Everyone, in the order of their adding.
    pub fn characters(&self) -> Result<Vec<Character>> {
        let mut all: Vec<Character> =
            self.ledger.scan(r#"{"character":"#)?.into_iter().map(|row| decoded(row.1)).collect::<Result<_>>()?;
        all.sort_by_key(|one| one.id);
        Ok(all)
    }

    pub fn character_by_id(&self, id: u32) -> Result<Option<Character>> {
        self.get(&Key::Character(id))
    }

    pub(super) fn name_of(&self, id: u32) -> Result<String> {
        Ok(self.peek::<Character>(&Key::Character(id))?.map_or_else(|| "someone".to_owned(), |one| one.name))
    }

    /// The character of this very name, but for letter case and accents.
    pub fn character_named(&self, name: &str) -> Result<Option<Character>> {
        self.peek(&Key::Name(matched(name)))?.map_or(Ok(None), |id| self.character_by_id(id))
    }

    /// The character of this name, or the only one whose name, or a word of it, begins so.
    pub fn character(&self, typed: &str) -> Result<Character> {
        if let Some(one) = self.character_named(typed)? {
            return Ok(one);
        }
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
                let near = nearest(typed, all.iter().map(|one| one.name.as_str()))
                    .map(|near| format!("did you mean {}?", quoted(near)));
                let error = Error::new(ErrorKind::UnknownName, format!("nobody is called {}", quoted(typed)));
                Err(error
                    .with_hint(near.unwrap_or_else(|| "`show` lists the characters, and `add` makes one".to_owned())))
            }
            _ => {
                let names: Vec<_> = found.iter().map(|one| one.name.clone()).collect();
                refuse!(UnknownName, "{} could be {}; type more of the name", quoted(typed), some_of(&names, 10, "or"))
            }
        }
    }

    /// A check's words, with a name that was typed without its quotes made one word: `old grum trading vs ana`.
    pub fn with_whole_names(&self, mut words: &[String]) -> Result<Vec<String>> {
        let mut whole: Vec<String> = Vec::new();
        while !words.is_empty() {
            let takes_name = whole.last().is_none_or(|last| last.eq_ignore_ascii_case("vs"));
            let mut length = if takes_name { words.len().min(NAME_WORDS) } else { 1 };
            while length > 1 && self.peek::<u32>(&Key::Name(matched(&words[..length].join(" "))))?.is_none() {
                length -= 1;
            }
            whole.push(words[..length].join(" "));
            words = &words[length..];
        }
        Ok(whole)
    }

    /// `ana`, `ana,bo` or `party`.
    pub fn group(&self, typed: &str) -> Result<Vec<Character>> {
        if typed.trim().eq_ignore_ascii_case("party") {
            let party: Vec<_> = self.characters()?.into_iter().filter(|one| !one.npc).collect();
            party.iter().for_each(|one| self.depend_on(&Key::Character(one.id)));
            return if party.is_empty() {
                refuse!(BadInput, "the party has nobody in it yet; `add` makes a character")
            } else {
                Ok(party)
            };
        }
        if let Some(one) = self.character_named(typed)? {
            return Ok(vec![one]);
        }
        let group = typed.split(',').map(|name| self.character(name)).collect::<Result<Vec<_>>>()?;
        match group.iter().enumerate().find(|(place, one)| group[..*place].contains(one)) {
            Some((_, twice)) => refuse!(BadInput, "{} is named twice", twice.name),
            None => Ok(group),
        }
    }

    pub fn add(&mut self, name: &str, npc: bool, fields: &Named<Value>) -> Result<Logged> {
        let id = self.ledger.last_character()? + 1;
        let character = self.enrol(id, name, npc)?;
        let mut lines = vec![format!("{} joins{}", character.name, if npc { " as an NPC" } else { " the party" })];
        self.fill(id, fields)?;
        let in_full = |typed| match self.place(id, typed) {
            Ok((Key::Field(_, name) | Key::Memory(name, _), _)) => name,
            _ => field_name(typed),
        };
        let given: Vec<_> = fields.iter().map(|(name, value)| format!("{}={value}", in_full(name))).collect();
        lines.extend((!given.is_empty()).then(|| given.join("  ")));
        self.note(Kind::Add, lines, vec![id])
    }

    /// Takes a name for a character.
    pub fn enrol(&mut self, id: u32, name: &str, npc: bool) -> Result<Character> {
        let (name, key) = (name.trim().nfc().collect::<String>(), matched(name));
        match self.character_named(&name)? {
            _ if key.is_empty() || name.chars().count() > NAME_LETTERS => {
                refuse!(BadInput, "a name has 1 to {NAME_LETTERS} letters")
            }
            _ if !name.chars().all(is_plain) => {
                refuse!(BadInput, "the name {} holds a control character; take it out", quoted(&name))
            }
            _ if RESERVED.contains(&key.as_str()) || signed_number(&key).is_some() || key.contains('/') => {
                refuse!(
                    BadInput,
                    "{} cannot be a name, since commands read a number, a `/`, `party`, `campaign` and `vs` in their own way",
                    quoted(&name)
                )
            }
            Some(other) if other.id != id => refuse!(
                BadInput,
                "there is already someone called {}; choose another name, or use `set`",
                quoted(&other.name)
            ),
            _ => {}
        }
        let character = Character { id, name, npc };
        self.put(Key::Name(key), id)?;
        self.put(Key::Character(id), &character)?;
        Ok(character)
    }

    /// `name=value` sets a field, or a memory of this character alone; `name+=value` adds to it, and `name=` clears it.
    pub fn set(&mut self, who: &str, fields: &Named<Value>) -> Result<Logged> {
        if who.eq_ignore_ascii_case("campaign") {
            let lines = self.settle(fields)?;
            return self.note(Kind::Set, lines, vec![]);
        }
        let (group, mut lines) = (self.group(who)?, Vec::new());
        for one in &group {
            lines.extend(self.fill(one.id, fields)?);
        }
        self.note(Kind::Set, lines, group.iter().map(|one| one.id).collect())
    }

    pub(super) fn fill(&mut self, id: u32, fields: &Named<Value>) -> Result<Vec<String>> {
        use crate::syntax::tree::Change;
        let (mut lines, mut seen) = (Vec::new(), Vec::new());
        for (typed, value) in fields.iter() {
            let name = typed.trim_end_matches(['+', '-']);
            if name.eq_ignore_ascii_case("npc") {
                lines.push(self.cast(id, value)?);
                continue;
            }
            let (key, input) = self.place(id, name)?;
            if seen.contains(&key) {
                refuse!(BadInput, "{} is given twice; give it once", quoted(name));
            }
            let is_empty = value.as_str().is_some_and(|text| text.trim().is_empty());
            lines.push(match &typed[name.len()..] {
                "" => self.overrule(
                    &key,
                    if is_empty { Value::Null } else { input.accept(value)? },
                    None,
                    Audience::Everyone,
                )?,
                sign => {
                    let amount = value.as_str().and_then(Value::parse_number).unwrap_or_else(|| value.clone());
                    let edit =
                        super::fact::Edit::lasting(if sign == "+" { Change::Add } else { Change::Subtract }, amount);
                    self.edit(&key, &edit, None, Audience::Everyone)?;
                    self.state_of(&key)?
                }
            });
            seen.push(key);
        }
        Ok(lines)
    }

    fn cast(&mut self, id: u32, npc: &Value) -> Result<String> {
        let npc = Input::new("npc".into(), 0, crate::program::Kind::Flag).accept(npc)?.holds();
        let name = self.name_of(id)?;
        self.enrol(id, &name, npc)?;
        Ok(format!("{name} is {}", if npc { "an NPC" } else { "one of the party" }))
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<Logged> {
        let before = self.character(old)?;
        self.put(Key::Name(matched(&before.name)), ())?;
        let after = self.enrol(before.id, new, before.npc)?;
        self.note(Kind::Rename, vec![format!("{} is now called {}", before.name, after.name)], vec![before.id])
    }

    pub fn remove(&mut self, name: &str) -> Result<Logged> {
        let Character { id, name, .. } = self.character(name)?;
        let facts = self.ledger.about(id)?.into_iter().map(|row| row.0);
        let cases = self.paused()?.into_iter().filter_map(|entry| entry.check).map(|check| check.case);
        let waiting = cases.filter(|case| case.characters().contains(&id)).map(|case| Key::Paused(case.actors[0].id));
        for key in facts.chain(waiting).chain([Key::Name(matched(&name)), Key::Character(id)]) {
            self.put(key, ())?;
        }
        self.note(Kind::Remove, vec![format!("{name} leaves, with all that was remembered of them")], vec![id])
    }
}
