//! Changing facts.

use rollbook_engine::program::{KeyKind, Lasting, Memory};
use rollbook_engine::{Result, Value, refuse};

use crate::fact::{Declared, Fit};
use crate::reader::{Reader, Version};
use crate::stored::{Change, Edit, Fact, Key, Part};
use crate::{Campaign, Family};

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

impl<'a> Campaign<'a> {
    /// `None` for a fact that the campaign's present book does not declare.
    pub(crate) fn declared(&self, key: &Key) -> Result<Option<Declared<'a>>> {
        match key {
            Key::Field(id, name) => Reader::new(self, Version::Truth).declared_field(*id, name),
            _ => Ok(self.memory_of(key).map(declared_memory)),
        }
    }

    pub(crate) fn memory_of(&self, key: &Key) -> Option<&'a Memory> {
        if let Key::Memory(name, _) = key { self.sheet.memories.get(name) } else { None }
    }

    /// How long the book says that this fact lasts, if the clock ends it.
    pub(crate) fn usual_time(&self, key: &Key) -> Option<(Lasting, i64)> {
        let is_on_subject = matches!(key, Key::Memory(_, parts) if !matches!(parts.last(), Some(Part::Character(_))));
        self.memory_of(key).filter(|memory| !(memory.lasts_on_subject && is_on_subject))?.lasting
    }

    /// The keys of the fields that a sheet has a fact for.
    pub(crate) fn fields_kept(&self, id: u32) -> Result<Vec<Key>> {
        let kept = self.ledger.family(Family::Fields(id), usize::MAX)?.into_iter().map(|row| row.0);
        let is_new = |(key, [before, _]): &(&Key, &[Option<_>; 2])| {
            matches!(key, Key::Field(own, _) if *own == id) && before.is_none()
        };
        Ok(kept.chain(self.changes.iter().filter(is_new).map(|change| change.0.clone())).collect())
    }

    /// The facts of a memory that have the `fixed` keys, and at each `open` place any key of that kind.
    pub(crate) fn keys_matching(&self, memory: &str, open: &[Option<KeyKind>], fixed: &[Value]) -> Result<Vec<Key>> {
        if fixed.iter().any(Value::is_null) {
            return Ok(vec![]);
        }
        let fixed: Vec<_> = fixed.iter().map(Part::of).collect();
        let fits = |key: &Key| {
            let (Key::Memory(_, parts), mut fixed) = (key, fixed.iter()) else { return false };
            parts.len() == open.len()
                && parts.iter().zip(open).all(|pair| match pair {
                    (part, None) => fixed.next() == Some(part),
                    (part, Some(KeyKind::Character)) => matches!(part, Part::Character(_)),
                    (part, Some(_)) => matches!(part, Part::Word(_)),
                })
        };
        let leading = open.iter().take_while(|key| key.is_none()).count();
        Ok(self.facts_of(memory, &fixed[..leading])?.into_iter().map(|row| row.0).filter(fits).collect())
    }

    /// Keeps a fact. If that ends it, for the game master or for players, the memories that go with it end too.
    pub(crate) fn store(&mut self, key: &Key, fact: Fact) -> Result<()> {
        let (before, fact) = (self.peek::<Fact>(key)?, fact.into_stored());
        if before != fact {
            self.edited.insert(key.clone());
        }
        let holds = |fact: &Option<Fact>| {
            fact.as_ref().map_or([false; 2], |fact| [!fact.holds_nothing(), !fact.as_known().holds_nothing()])
        };
        let ([was, was_known], [is, is_known]) = (holds(&before), holds(&fact));
        self.put_or_clear(key.clone(), fact.map(Into::into))?;
        let (ends, ends_for_players) = (was && !is, was_known && !is_known);
        for companion in if ends || ends_for_players { self.companions(key)? } else { vec![] } {
            let Some(fact) = self.get::<Fact>(&companion)? else { continue };
            let known = if ends_for_players { Fact::default() } else { fact.as_known().clone() };
            self.store(&companion, Fact { known: Some(known.into()), ..if ends { Fact::default() } else { fact } })?;
        }
        Ok(())
    }

    fn companions(&self, main: &Key) -> Result<Vec<Key>> {
        let (Key::Memory(main, parts), mut keys) = (main, Vec::new()) else { return Ok(vec![]) };
        for (name, memory) in self.sheet.memories.iter().filter(|(_, memory)| memory.with.as_ref() == Some(main)) {
            match memory.keys.len() == parts.len() {
                true => keys.push(Key::Memory(name.clone(), parts.clone())),
                false => keys.extend(self.facts_of(name, parts)?.into_iter().map(|row| row.0)),
            }
        }
        Ok(keys)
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
            self.start_aging(key, &mut fact, edit)?;
            stopped = match fact.apply(edit, &declared, fit) {
                Err(fault) => return Err(fault.within(&self.label(key)?)),
                Ok(stopped) => stopped,
            };
            fact.by = by;
        }
        if audience != Audience::GameMaster {
            known.since = fact.since;
            // What players know may be too far out of date for the edit to fit it. Then they learn nothing new.
            let _ = known.apply(edit, &declared, if fit == Fit::Refuse { Fit::Stop } else { fit });
        }
        self.store(key, Fact { known: Some(Box::new(known)), ..fact })?;
        stopped.map(|stopped| self.remark(key, &stopped)).transpose()
    }

    /// A memory is as old as its last `=`. Adding to it keeps its age.
    fn start_aging(&self, key: &Key, fact: &mut Fact, edit: &Edit) -> Result<()> {
        if self.memory_of(key).is_some_and(|memory| memory.ages) && (edit.change == Change::Set || fact.holds_nothing())
        {
            self.depend_on(&Key::Clock);
            fact.since = Some((self.clock()?.minute, self.next_entry()?));
        }
        Ok(())
    }
}
