use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use rollbook_engine::program::Sheet;
use rollbook_engine::{Book, Error, Result, refuse};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ledger::{Family, Ledger, damaged};
use crate::logged::Logged;
use crate::stored::{Changed, Entry, EntryKind, Fact, Held, Holdable, Key, Part};

/// A campaign at one moment, with the changes that its next entry will hold.
pub struct Campaign<'a> {
    pub ledger: &'a dyn Ledger,
    pub book: &'a Book,
    pub sheet: &'a Sheet,
    /// Seconds since 1970, for new entries.
    pub now: u64,
    reads: RefCell<IndexSet<Key, FxBuildHasher>>,
    /// What the ledger has given since the last entry, since a check reads many keys more than once.
    fetched: RefCell<FxHashMap<Key, Option<Held>>>,
    /// Each changed key, with what it held before and holds now.
    pub(crate) changes: IndexMap<Key, [Option<Held>; 2], FxBuildHasher>,
    /// The facts that have changed, for a wait to see what follows from them.
    pub(crate) edited: IndexSet<Key, FxBuildHasher>,
    /// What came up on the way, for the end of the next entry.
    pub(crate) asides: Vec<String>,
    /// The refusal that a player was not told, for the game master.
    pub withheld: RefCell<Option<Error>>,
}

pub(crate) fn opened<T: Holdable>(key: &Key, held: Held) -> Result<T> {
    T::try_from(held).map_err(|_| damaged(format!("{key:?} holds the wrong sort of thing")))
}

pub(crate) fn all_opened<T: Holdable>(rows: Vec<(Key, Held)>) -> Result<Vec<(Key, T)>> {
    rows.into_iter().map(|(key, held)| opened(&key, held).map(|held| (key, held))).collect()
}

impl<'a> Campaign<'a> {
    pub fn new(ledger: &'a dyn Ledger, book: &'a Book, now: u64) -> Result<Self> {
        let (reads, fetched, changes, edited, asides, withheld) = Default::default();
        Ok(Self { ledger, book, sheet: book.sheet()?, now, reads, fetched, changes, edited, asides, withheld })
    }

    /// The campaign as the last entry left it, for trying out what is not to be recorded.
    pub(crate) fn scratch(&self) -> Result<Self> {
        Self::new(self.ledger, self.book, self.now)
    }

    /// Reads a key that the next entry will then depend on.
    pub(crate) fn get<T: Holdable>(&self, key: &Key) -> Result<Option<T>> {
        self.depend_on(key);
        self.peek(key)
    }

    pub(crate) fn depend_on(&self, key: &Key) {
        self.reads.borrow_mut().insert(key.clone());
    }

    /// Reads a key only to show it.
    pub(crate) fn peek<T: Holdable>(&self, key: &Key) -> Result<Option<T>> {
        let held = self.changes.get(key).map_or_else(|| self.fetch(key), |[_, now]| Ok(now.clone()))?;
        held.map(|held| opened(key, held)).transpose()
    }

    /// What a key held after the last entry.
    pub(crate) fn fetch(&self, key: &Key) -> Result<Option<Held>> {
        if let Some(held) = self.fetched.borrow().get(key) {
            return Ok(held.clone());
        }
        let held = self.ledger.get(key)?;
        self.fetched.borrow_mut().insert(key.clone(), held.clone());
        Ok(held)
    }

    /// Every key of a family, as the last entry left it.
    pub(crate) fn family<T: Holdable>(&self, family: Family) -> Result<Vec<(Key, T)>> {
        all_opened(self.ledger.family(family, usize::MAX)?)
    }

    /// The facts of one memory whose keys begin so, with the changes since the last entry.
    pub(crate) fn facts_of(&self, memory: &str, first: &[Part]) -> Result<Vec<(Key, Fact)>> {
        let mut rows = self.ledger.family(Family::Memory(memory, first), usize::MAX)?;
        rows.retain(|(key, _)| !self.changes.contains_key(key));
        let is_one = |key: &Key| matches!(key, Key::Memory(name, parts) if name == memory && parts.starts_with(first));
        let changed = self.changes.iter().filter(|(key, _)| is_one(key));
        rows.extend(changed.filter_map(|(key, [_, now])| Some((key.clone(), now.clone()?))));
        all_opened(rows)
    }

    pub(crate) fn put(&mut self, key: Key, held: impl Holdable) -> Result<()> {
        self.put_or_clear(key, Some(held.into()))
    }

    pub(crate) fn clear(&mut self, key: Key) -> Result<()> {
        self.put_or_clear(key, None)
    }

    pub(crate) fn put_or_clear(&mut self, key: Key, held: Option<Held>) -> Result<()> {
        match self.changes.get_mut(&key) {
            Some([_, now]) => *now = held,
            None => _ = self.changes.insert(key.clone(), [self.fetch(&key)?, held]),
        }
        Ok(())
    }

    pub(crate) fn entry(&self, id: u64) -> Result<Entry> {
        let Some(entry) = self.ledger.entry(id)? else {
            refuse!(UnknownName, "there is no entry {id}"; "`log` lists them")
        };
        Ok(entry)
    }

    pub(crate) fn next_entry(&self) -> Result<u64> {
        Ok(self.ledger.last_entry()? + 1)
    }

    /// An entry with these words and nothing else, to be filled in and recorded.
    pub(crate) fn draft(&self, kind: EntryKind, lines: Vec<String>, characters: Vec<u32>) -> Result<Entry> {
        let (id, clock) = (self.next_entry()?, self.clock()?);
        Ok(Entry { id, kind, time: self.now, clock, lines, characters, ..Entry::default() })
    }

    /// Appends the entry with all that has been read and changed since the last.
    pub(crate) fn record(&mut self, mut entry: Entry) -> Result<Logged> {
        entry.told.iter_mut().try_for_each(|telling| self.finish_telling(telling))?;
        let (changes, mut reads) = (std::mem::take(&mut self.changes), self.reads.take());
        let fetched = self.fetched.take();
        self.edited.clear();
        entry.lines.append(&mut self.asides);
        // Setting what was already so changes nothing, but still leans on the entry that made it so.
        reads.extend(changes.keys().cloned());
        reads.retain(|key| changes.get(key).is_none_or(|[before, after]| before == after));
        for key in reads {
            // No earlier entry could be undone to change what has never been set.
            if matches!(fetched.get(&key), Some(Some(_))) || self.ledger.has_used(&key)? {
                entry.reads.push(key);
            }
        }
        let changed = changes.into_iter().filter(|(_, [before, after])| before != after);
        entry.changes = changed.map(|(key, [before, after])| Changed(key, before, after)).collect();
        self.ledger.append(&entry)?;
        self.logged(entry, false)
    }

    /// Records an entry that is only words.
    pub fn record_lines(&mut self, kind: EntryKind, lines: Vec<String>, characters: Vec<u32>) -> Result<Logged> {
        self.record(self.draft(kind, lines, characters)?)
    }

    pub fn is_void(&self, entry: u64) -> Result<bool> {
        Ok(self.peek::<u64>(&Key::Void(entry))?.is_some())
    }
}
