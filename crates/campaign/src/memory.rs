//! Changing facts, and the game master's word on a memory.

use rollbook_engine::program::{KeyKind, Memory};
use rollbook_engine::value::exact::from_printed;
use rollbook_engine::wording::{folded, listed, quoted, suggestion};
use rollbook_engine::{Error, ErrorKind, Kind, Result, Value, refuse};
use smol_str::SmolStr;

use crate::binding::subject;
use crate::fact::{Declared, Fit};
use crate::notes::NOTE;
use crate::reader::{Reader, field_name};
use crate::stored::{Change, Edit, EntryKind, Fact, Key, Part};
use crate::{Campaign, Family, Logged, Span, Who, matched};

/// Who an edit is made known to.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    GameMaster,
    /// It is already so, and players now learn of it.
    Players,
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

impl<'a> Campaign<'a> {
    /// `None` for a fact that the campaign's present book does not declare.
    pub(crate) fn declared(&self, key: &Key) -> Result<Option<Declared<'a>>> {
        match key {
            Key::Field(id, name) => Reader::new(self).declared_field(*id, name),
            Key::Memory(name, _) => Ok(self.sheet.memories.get(name).map(declared_memory)),
            _ => Ok(None),
        }
    }

    pub(crate) fn store(&mut self, key: &Key, fact: Fact) -> Result<()> {
        self.put_or_clear(key.clone(), fact.into_stored().map(Into::into))
    }

    /// Gives a remark if the edit did not fit as it was.
    pub(crate) fn edit(
        &mut self,
        key: &Key,
        edit: &Edit,
        by: Option<u32>,
        audience: Audience,
        fit: Fit,
    ) -> Result<Option<String>> {
        let Some(declared) = self.declared(key)? else {
            refuse!(UnknownName, "{} is not on the sheet of {}", self.label(key)?, self.book.title())
        };
        let mut fact: Fact = self.get(key)?.unwrap_or_default();
        let (mut known, mut stopped) = (fact.known.take().map_or_else(|| fact.clone(), |known| *known), None);
        if audience != Audience::Players {
            let label = self.label(key)?;
            stopped = fact.apply(edit, &declared, fit).map_err(|fault| fault.within(&label))?;
            fact.by = by;
        }
        if audience != Audience::GameMaster {
            // What players know may be too far out of date for the edit to fit it. Then they learn nothing new.
            let _ = known.apply(edit, &declared, Fit::Stop);
        }
        self.store(key, Fact { known: Some(Box::new(known)), ..fact })?;
        self.edited.insert(key.clone());
        stopped.map(|stopped| self.remark(key, &stopped)).transpose()
    }

    /// Sets a fact, for the given time or else for as long as its book says, and gives it in words.
    pub(crate) fn overrule(
        &mut self,
        key: &Key,
        value: Value,
        span: Option<Span>,
        audience: Audience,
    ) -> Result<String> {
        let memory = if let Key::Memory(name, _) = key { self.sheet.memories.get(name) } else { None };
        let (usual, now) = (memory.and_then(|memory| memory.lasting), self.clock()?);
        let end = span.map(|span| span.end(now)).or_else(|| usual.map(|(lasting, amount)| now.end_of(lasting, amount)));
        end.iter().for_each(|_| self.depend_on(&Key::Clock));
        self.edit(key, &Edit { end, ..Edit::lasting(Change::Set, from_printed(value)) }, None, audience, Fit::Refuse)?;
        self.state_of(key)
    }

    fn find_memory(&self, typed: &str) -> Result<(&'a SmolStr, &'a Memory)> {
        self.sheet.memories.get_key_value(folded(typed, "_").as_str()).ok_or_else(|| {
            let known = || self.sheet.memories.keys().map(|name| name.as_str());
            let hint = Some(suggestion(typed, known())).filter(|hint| !hint.is_empty());
            let message = format!("{} remembers nothing called {}", self.book.title(), quoted(typed));
            Error::new(ErrorKind::UnknownName, message)
                .with_hint(hint.unwrap_or_else(|| format!("choose from {}", listed(known(), "or"))))
        })
    }

    /// `about` holds the memory's keys and then its value, which a flag may leave out.
    pub fn remember(&mut self, memory: &str, about: &[Who], span: Option<Span>, secret: bool) -> Result<Logged> {
        let (name, memory) = self.find_memory(memory)?;
        let (keys, value) = match about.split_at_checked(memory.keys.len()) {
            Some((keys, [who])) if memory.input.kind == Kind::Character => (keys, Value::Character(self.one(who)?.id)),
            Some((keys, [Who::Typed(value)])) => {
                (keys, memory.input.accept(&self.with_characters(&memory.input, &value.as_str().into(), &[])?)?)
            }
            Some((keys, [])) if memory.input.kind == Kind::Flag => (keys, true.into()),
            _ => return Err(usage("remember", name, memory, " VALUE")),
        };
        let (key, span) = (self.memory_key(name, memory, keys)?, span.map(Span::checked).transpose()?);
        let line = self.overrule(&key, value, span, if secret { Audience::GameMaster } else { Audience::Everyone })?;
        self.record_lines(EntryKind::Remember, vec![line], key.characters())
    }

    /// The fact that `show` lists under this name and these keys: a memory, or a field that has a timer.
    pub fn listed_fact(&self, name: &str, keys: &[Who]) -> Result<Key> {
        if name.eq_ignore_ascii_case(NOTE) && !self.sheet.memories.contains_key(NOTE) {
            return self.note_on(keys);
        }
        let timed_field = match keys {
            [who] => self.one(who).ok().map(|one| Key::Field(one.id, field_name(name))),
            _ => None,
        };
        let fact = timed_field.as_ref().map(|key| self.peek::<Fact>(key)).transpose()?.flatten();
        let timed_field = timed_field.filter(|_| fact.is_some_and(|fact| !fact.timed.is_empty()));
        let memory = self.find_memory(name).and_then(|(name, memory)| match keys.len() == memory.keys.len() {
            true => self.memory_key(name, memory, keys),
            false => Err(usage("forget", name, memory, "")),
        });
        match (memory, timed_field) {
            (Ok(memory), _) if self.peek::<Fact>(&memory)?.is_some() => Ok(memory),
            (_, Some(field)) => Ok(field),
            (memory, None) => memory,
        }
    }

    /// Clears a memory, or takes the timers off a field.
    pub fn forget(&mut self, key: &Key) -> Result<Logged> {
        let fact = if key.is_fact() { self.get::<Fact>(key)? } else { None };
        let line = match (key, fact) {
            (Key::Field(..), Some(mut fact)) if !fact.timed.is_empty() => {
                fact.timed.clear();
                fact.known.iter_mut().for_each(|known| known.timed.clear());
                self.store(key, fact)?;
                format!("Forgotten: what the clock would do to {}", self.label(key)?)
            }
            (Key::Memory(..) | Key::Note(..), Some(_)) => {
                self.clear(key.clone())?;
                format!("Forgotten: {}", self.label(key)?)
            }
            _ => {
                let label = quoted(&self.label(key)?);
                refuse!(BadInput, "there is nothing to forget of {label}; `show` lists what is remembered")
            }
        };
        self.record_lines(EntryKind::Remember, vec![line], key.characters())
    }

    /// A fact that is already kept under these keys, or else the one that they would make.
    fn memory_key(&self, name: &SmolStr, memory: &Memory, keys: &[Who]) -> Result<Key> {
        let kinds = self.book.key_kinds(name, memory)?;
        let parts = kinds.iter().zip(keys).map(|(&kind, who)| self.part(kind, who));
        let new = parts.collect::<Result<_>>().map(|parts| Key::Memory(name.clone(), parts));
        if let Ok(key) = &new
            && self.peek::<Fact>(key)?.is_some()
        {
            return new;
        }
        for (key, _) in self.family::<Fact>(Family::Memory(name))? {
            let Key::Memory(_, parts) = &key else { continue };
            let is_meant = parts.iter().zip(keys).map(|(part, who)| self.is_meant(part, who));
            if !is_meant.collect::<Result<Vec<_>>>()?.contains(&false) {
                return Ok(key);
            }
        }
        new
    }

    /// Whether a typed key is this one, as `show` words it or but for spelling.
    pub(crate) fn is_meant(&self, part: &Part, who: &Who) -> Result<bool> {
        let plain = |text: &str| folded(&matched(text), " ");
        Ok(match (part, who) {
            (Part::Character(id), _) => self.one(who).is_ok_and(|one| one.id == *id),
            (_, Who::Typed(typed)) => plain(&self.part_in_words(part)?) == plain(typed),
            (_, Who::Id { .. }) => false,
        })
    }

    /// Where a key may be a character or a word, `grum:lie` is a task with both, and `:gate` is only a word.
    pub(crate) fn part(&self, kind: KeyKind, who: &Who) -> Result<Part> {
        let character = |who: &Who| self.one(who).map(|one| Part::Character(one.id));
        let word = |typed: &str| subject(typed).map(Part::Word);
        match (kind, who) {
            (KeyKind::Word, Who::Typed(typed)) => word(typed),
            (KeyKind::Either, Who::Typed(typed)) if !self.is_name(typed)? => match typed.split_once(':') {
                Some(("", thing)) => word(thing),
                Some((target, thing)) => Ok(Part::Both(vec![character(&target.into())?, word(thing)?])),
                None => match self.one(who) {
                    Ok(one) => refuse!(
                        BadInput,
                        "{} could be {} or a thing; write the whole name, or put `:` before a thing",
                        quoted(typed),
                        one.name
                    ),
                    Err(_) => word(typed),
                },
            },
            _ => character(who),
        }
    }
}
