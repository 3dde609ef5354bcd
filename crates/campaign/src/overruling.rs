//! The game master's word on a memory or a field.

use rollbook_engine::program::{KeyKind, Memory};
use rollbook_engine::value::exact::from_printed;
use rollbook_engine::wording::{folded, listed, quoted, suggestion};
use rollbook_engine::{Error, ErrorKind, Kind, Result, Value, limits, refuse};
use smol_str::SmolStr;

use crate::binding::subject;
use crate::fact::Fit;
use crate::labels::in_sentence;
use crate::memory::Audience;
use crate::notes::NOTE;
use crate::reader::field_name;
use crate::stored::{Change, Edit, EntryKind, Fact, Key, Part};
use crate::{Campaign, Logged, Span, Who, matched};

fn usage(command: &str, name: &str, memory: &Memory, value: &str) -> Error {
    let keys: String = memory.keys.iter().map(|(role, _)| format!(" {}", role.to_uppercase())).collect();
    let takes =
        if value.is_empty() { String::new() } else { format!(", where the value is {}", memory.input.kind.in_words()) };
    Error::new(ErrorKind::BadInput, format!("write it as `{command} {name}{keys}{value}`{takes}"))
}

impl<'a> Campaign<'a> {
    /// Changes a fact, for the given time or else for as long as its book says. The book's events follow.
    pub(crate) fn overrule(&mut self, key: &Key, edit: Edit, span: Option<Span>, audience: Audience) -> Result<()> {
        let now = self.clock()?;
        let usual = self.usual_time(key).map(|(lasting, amount)| now.end_of(lasting, amount));
        let edit = Edit { end: span.map(|span| span.end(now)).or(usual), value: from_printed(edit.value), ..edit };
        edit.end.iter().for_each(|_| self.depend_on(&Key::Clock));
        self.with_events_of_change(key, audience, |this| this.edit(key, &edit, None, audience, Fit::Refuse).map(drop))
    }

    /// Records what the game master did to these facts, and all that followed from it.
    pub(crate) fn record_overruled(&mut self, kind: EntryKind, mut lines: Vec<String>, keys: &[Key]) -> Result<Logged> {
        lines.extend(self.other_news(keys)?);
        let about = |key: &Key| if let Key::Character(id) = key { vec![*id] } else { key.characters() };
        let mut characters: Vec<_> = keys.iter().chain(self.changes.keys()).flat_map(about).collect();
        characters.sort_unstable();
        characters.dedup();
        self.record_lines(kind, lines, characters)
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
        let each = self.each_member(keys)?;
        let keys = each.iter().map(|keys| self.memory_key(name, memory, keys)).collect::<Result<Vec<_>>>()?;
        let audience = if secret { Audience::GameMaster } else { Audience::Everyone };
        let (span, mut lines) = (span.map(Span::checked).transpose()?, Vec::new());
        for key in &keys {
            self.overrule(key, Edit::lasting(Change::Set, value.clone()), span, audience)?;
            lines.push(self.state_of(key)?);
        }
        self.record_overruled(EntryKind::Remember, lines, &keys)
    }

    /// Typed keys, once for each member of each group among them. Nobody is paired with themselves.
    fn each_member(&self, keys: &[Who]) -> Result<Vec<Vec<Who>>> {
        let mut each: Vec<Vec<Who>> = vec![vec![]];
        for key in keys {
            let members = match self.is_collective(key)? {
                true => self.group(key)?.iter().map(|one| Who::from(one.id)).collect(),
                false => vec![key.clone()],
            };
            if each.len() * members.len() > limits::LIST_ENTRIES {
                refuse!(Limit, "at most {} facts can be changed at once; name smaller groups", limits::LIST_ENTRIES);
            }
            let longer = |first: &Vec<Who>| {
                Vec::from_iter(members.iter().map(|one| [&first[..], std::slice::from_ref(one)].concat()))
            };
            each = each.iter().flat_map(longer).collect();
        }
        let id = |who: &Who| self.one(who).ok().map(|one| one.id);
        if each.len() > 1 {
            each.retain(|keys| !matches!(&keys[..], [one, other] if id(one).is_some() && id(one) == id(other)));
        }
        Ok(each)
    }

    /// Forgets what `show` lists under this name and these keys. Of a group, it is enough that one has it.
    pub fn forget_named(&mut self, name: &str, keys: &[Who]) -> Result<Logged> {
        let each = self.each_member(keys)?;
        let facts = each.iter().map(|keys| self.listed_fact(name, keys)).collect::<Result<Vec<_>>>()?;
        let held: Vec<_> = facts.iter().filter(|key| matches!(self.peek::<Fact>(key), Ok(Some(_)))).cloned().collect();
        self.forget(if held.is_empty() { &facts } else { &held })
    }

    /// The fact that `show` lists under this name and these keys: a memory, or a field that has a timer.
    fn listed_fact(&self, name: &str, keys: &[Who]) -> Result<Key> {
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

    /// Clears memories, or takes the timers off fields.
    pub fn forget(&mut self, keys: &[Key]) -> Result<Logged> {
        let fact = |key: &Key| if key.is_fact() { self.get::<Fact>(key) } else { Ok(None) };
        let (facts, mut lines) = (keys.iter().map(fact).collect::<Result<Vec<_>>>()?, Vec::new());
        for (key, fact) in keys.iter().zip(facts) {
            let label = self.label(key)?;
            lines.push(match (key, fact) {
                (Key::Field(..), Some(mut fact)) if !fact.timed.is_empty() => {
                    fact.timed.clear();
                    fact.known.iter_mut().for_each(|known| known.timed.clear());
                    self.store(key, fact)?;
                    format!("Forgotten: what the clock would do to {label}")
                }
                (Key::Memory(..) | Key::Note(..), Some(_)) => {
                    self.with_events_of_change(key, Audience::Everyone, |this| this.store(key, Fact::default()))?;
                    format!("Forgotten: {}", in_sentence(label))
                }
                _ => refuse!(
                    BadInput,
                    "there is nothing to forget of {}", quoted(&label);
                    "`show` lists what is remembered"
                ),
            });
        }
        self.record_overruled(EntryKind::Remember, lines, keys)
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
        for (key, _) in self.facts_of(name, &[])? {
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
