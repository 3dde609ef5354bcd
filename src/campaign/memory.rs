//! Changing facts, and putting them into words.

use super::clock::{Clock, Span};
use super::entry::{Kind, Logged};
use super::fact::{Declared, Edit, Fact};
use super::journal::Campaign;
use super::key::{Key, Part};
use super::reader::Reader;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{folded, listed, quoted, suggestion};
use crate::program::{self, Memory, Pure};
use crate::syntax::tree::Change;
use crate::value::Value;

/// Who an edit is made known to.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    GameMaster,
    /// It is already so, and players now learn of it.
    Players,
}

impl<'a> Campaign<'a> {
    /// `None` for a fact that the campaign's present book does not declare.
    pub(super) fn declared(&self, key: &Key) -> Result<Option<Declared<'a>>> {
        match key {
            Key::Field(id, name) => Reader::new(self).declared_field(*id, name),
            Key::Memory(name, _) => Ok(self.sheet.memories.get(name).map(declared_memory)),
            _ => Ok(None),
        }
    }

    pub(super) fn edit(&mut self, key: &Key, edit: &Edit, by: Option<u32>, audience: Audience) -> Result<()> {
        let Some(declared) = self.declared(key)? else {
            refuse!(UnknownName, "{} is not on the sheet of {}", self.label(key)?, self.book.title())
        };
        let mut fact: Fact = self.get(key)?.unwrap_or_default();
        let mut known = fact.known.take().map_or_else(|| fact.clone(), |known| *known);
        if audience != Audience::Players {
            let refused =
                |cause: Error| Error::new(cause.kind(), format!("{}: {cause}", self.label(key).unwrap_or_default()));
            fact.apply(edit, &declared).map_err(refused)?;
            fact.by = by;
        }
        // What players know may be too far out of date for the edit to fit it. Then they learn nothing new.
        let mut learnt = known.clone();
        if audience != Audience::GameMaster && learnt.apply(edit, &declared).is_ok() {
            known = learnt;
        }
        fact.known = Some(Box::new(known));
        fact.settle();
        self.put(key.clone(), Some(fact).filter(|fact| !fact.is_empty()))
    }

    /// Brings a fact up to the clock, and says what ended or fell due.
    pub(super) fn catch_up(&mut self, key: &Key, mut fact: Fact, now: Clock) -> Result<Option<String>> {
        let (Some(declared), before) = (self.declared(key)?, fact.clone()) else { return Ok(None) };
        let reached = fact.catch_up(now, &declared)?;
        if fact != before {
            self.put(key.clone(), Some(&fact).filter(|fact| !fact.is_empty()))?;
        }
        let (label, value) = (self.label(key)?, self.with_names(fact.current(&declared, None)?)?);
        Ok(match reached.last() {
            None => None,
            Some(edit) if edit.delayed => Some(format!("Now due: {}", stated(&label, &value))),
            Some(_) if value.is_nothing() => Some(format!("Ended: {label}")),
            Some(_) => Some(format!("Ended: {label} is back to {}", told(&value))),
        })
    }

    /// "Grum's attitude toward Ana", "Ana's silver".
    pub(super) fn label(&self, key: &Key) -> Result<String> {
        match key {
            Key::Field(id, name) => {
                let words: Vec<_> = name.rsplitn(2, '.').map(|part| part.replace(['_', '-'], " ")).collect();
                Ok(format!("{}'s {}", self.name_of(*id)?, words.join(" ")))
            }
            Key::Memory(name, parts) => {
                let Some(memory) = self.sheet.memories.get(name) else { return Ok(name.to_string()) };
                let (mut frame, mut label) = (vec![Value::Null; self.sheet.slots], String::new());
                for ((_, slot), part) in memory.keys.iter().zip(parts) {
                    frame[*slot] = self.part_in_words(part)?.as_str().into();
                }
                memory.label.write(&mut frame, &mut Pure::default(), &mut label)?;
                Ok(label)
            }
            _ => Ok(String::new()),
        }
    }

    /// A value to be shown, with names in place of characters' numbers.
    pub(super) fn with_names(&self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::Character(id) => self.name_of(id)?.as_str().into(),
            Value::List(entries) => {
                entries.iter().map(|entry| self.with_names(entry.clone())).collect::<Result<Vec<_>>>()?.into()
            }
            other => other,
        })
    }

    pub(super) fn part_in_words(&self, part: &Part) -> Result<String> {
        Ok(match part {
            Part::Character(id) => self.name_of(*id)?,
            Part::Word(word) => word.replace('-', " "),
            Part::Both(parts) => {
                parts.iter().map(|part| self.part_in_words(part)).collect::<Result<Vec<_>>>()?.join(", on ")
            }
        })
    }

    pub(super) fn part_as_typed(&self, part: &Part) -> Result<String> {
        Ok(match part {
            Part::Character(id) => self.name_of(*id)?,
            Part::Word(word) => word.to_string(),
            Part::Both(parts) => {
                parts.iter().map(|part| self.part_as_typed(part)).collect::<Result<Vec<_>>>()?.join(":")
            }
        })
    }

    /// A fact's value with what the clock will do to it: "Ana's hunts today: 2 (ends at midnight)".
    pub(super) fn in_words(&self, key: &Key, fact: &Fact, declared: &Declared) -> Result<String> {
        let text = stated(&self.label(key)?, &self.with_names(fact.current(declared, None)?)?);
        Ok(self.timing(fact, declared)?.map_or_else(|| text.clone(), |timing| format!("{text} ({timing})")))
    }

    pub(super) fn timing(&self, fact: &Fact, declared: &Declared) -> Result<Option<String>> {
        let soonest = fact.timed.iter().filter_map(|edit| Some((edit, edit.end?))).min_by_key(|(_, end)| end.order());
        let Some((edit, end)) = soonest else { return Ok(None) };
        let mut later = fact.clone();
        later.timed.retain(|other| other.end != Some(end));
        if edit.delayed {
            later.apply(&Edit { end: None, delayed: false, ..edit.clone() }, declared)?;
        }
        let (when, then) = (self.clock()?.when(end), self.with_names(later.current(declared, None)?)?);
        Ok(Some(match when.strip_prefix("when ") {
            _ if !then.is_nothing() => format!("{} {when}", told(&then)),
            Some(event) => format!("until {event}"),
            None => format!("ends {when}"),
        }))
    }

    pub(super) fn find_memory(&self, typed: &str) -> Result<(&'a smol_str::SmolStr, &'a Memory)> {
        self.sheet.memories.get_key_value(folded(typed, "_").as_str()).ok_or_else(|| {
            let known = || self.sheet.memories.keys().map(|name| name.as_str());
            let hint = Some(suggestion(typed, known())).filter(|hint| !hint.is_empty());
            let error = Error::new(
                ErrorKind::UnknownName,
                format!("{} remembers nothing called {}", self.book.title(), quoted(typed)),
            );
            error.with_hint(hint.unwrap_or_else(|| format!("choose from {}", listed(known(), "or"))))
        })
    }

    /// The game master's word on a memory. `words` are its keys and then its value, which a flag may leave out.
    pub fn remember(&mut self, memory: &str, words: &[String], span: Option<Span>, secret: bool) -> Result<Logged> {
        let (name, declaration) = self.find_memory(memory)?;
        let (keys, value) = match words.split_at_checked(declaration.keys.len()) {
            Some((keys, [name])) if declaration.input.kind == program::Kind::Character => {
                (keys, Value::Character(self.character(name)?.id))
            }
            Some((keys, [value])) => (keys, declaration.input.accept(&value.as_str().into())?),
            Some((keys, [])) if declaration.input.kind == program::Kind::Flag => (keys, true.into()),
            _ => return Err(usage("remember", name, declaration, " VALUE")),
        };
        let key = self.memory_key(name, declaration, keys)?;
        let line = self.overrule(&key, value, span, if secret { Audience::GameMaster } else { Audience::Everyone })?;
        self.note(Kind::Remember, vec![line], key.characters())
    }

    pub fn forget(&mut self, memory: &str, keys: &[String]) -> Result<Logged> {
        let (name, declaration) = self.find_memory(memory)?;
        if keys.len() != declaration.keys.len() {
            return Err(usage("forget", name, declaration, ""));
        }
        let key = &self.memory_key(name, declaration, keys)?;
        if self.get::<Fact>(key)?.is_none() {
            refuse!(
                BadInput,
                "there is nothing to forget of {}; `show` lists what is remembered",
                quoted(&self.label(key)?)
            );
        }
        self.edit(key, &Edit::lasting(Change::Forget, Value::Null), None, Audience::Everyone)?;
        self.note(Kind::Remember, vec![format!("Forgotten: {}", self.label(key)?)], key.characters())
    }

    /// Sets a fact, for the given time or else for as long as its book says, and gives it in words.
    pub(super) fn overrule(
        &mut self,
        key: &Key,
        value: Value,
        span: Option<Span>,
        audience: Audience,
    ) -> Result<String> {
        let usual = if let Key::Memory(name, _) = key {
            self.sheet.memories.get(name).and_then(|memory| memory.lasting)
        } else {
            None
        };
        let now = self.clock()?;
        let end = span
            .map(|span| span.end(now))
            .or_else(|| usual.map(|(lasting, amount)| now.end_of(lasting, amount)))
            .transpose()?;
        end.iter().for_each(|_| self.depend_on(&Key::Clock));
        self.edit(key, &Edit { end, ..Edit::lasting(Change::Set, value) }, None, audience)?;
        self.state_of(key)
    }

    pub(super) fn state_of(&self, key: &Key) -> Result<String> {
        let fact: Fact = self.peek(key)?.unwrap_or_default();
        self.declared(key)?.map_or_else(|| self.label(key), |declared| self.in_words(key, &fact, &declared))
    }

    /// A key is a character where it names one, and otherwise a word. `grum:lie` is a task with both.
    fn memory_key(&self, name: &str, memory: &Memory, typed: &[String]) -> Result<Key> {
        let part = |role: &str, typed: &str| -> Result<Part> {
            let word = |typed: &str| super::case::subject(typed).map(Part::Word);
            match (role, typed.split_once(':')) {
                ("subject" | "rule" | "skill", _) => word(typed),
                ("task", Some((target, subject))) => {
                    Ok(Part::Both(vec![Part::Character(self.character(target)?.id), word(subject)?]))
                }
                ("task", None) => {
                    self.character_named(typed)?.map_or_else(|| word(typed), |one| Ok(Part::Character(one.id)))
                }
                _ => self.character(typed).map(|one| Part::Character(one.id)),
            }
        };
        Ok(Key::Memory(
            name.into(),
            memory.keys.iter().zip(typed).map(|((role, _), typed)| part(role, typed)).collect::<Result<_>>()?,
        ))
    }
}

pub fn declared_memory(memory: &Memory) -> Declared<'_> {
    let default = memory.input.default.as_ref().and_then(|default| default.constant()).cloned().unwrap_or_default();
    Declared { input: &memory.input, default, is_memory: true }
}

fn usage(command: &str, name: &str, memory: &Memory, value: &str) -> Error {
    let keys: String = memory.keys.iter().map(|(role, _)| format!(" {}", role.to_uppercase())).collect();
    let takes =
        if value.is_empty() { String::new() } else { format!(", where the value is {}", memory.input.kind.in_words()) };
    Error::new(ErrorKind::BadInput, format!("write it as `{command} {name}{keys}{value}`{takes}"))
}

pub fn told(value: &Value) -> String {
    let mut text = String::new();
    value.tell(&mut text);
    if text.is_empty() { "none".to_owned() } else { text }
}

/// A flag's label is already a statement.
fn stated(label: &str, value: &Value) -> String {
    match value {
        Value::Flag(true) => label.to_owned(),
        Value::Flag(false) => format!("Not so: {label}"),
        _ => format!("{label}: {}", told(value)),
    }
}
