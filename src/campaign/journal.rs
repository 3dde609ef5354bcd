use std::cell::RefCell;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::entry::{Changed, Entry, Kind, Logged, Told};
use super::key::Key;
use crate::base::error::{Error, ErrorKind, Result};
use crate::book::Book;
use crate::program::Sheet;

/// Where a campaign is kept. All calls on one ledger see one moment, and its appends stand or fall together.
pub trait Ledger {
    /// The key's value; null if it has none.
    fn get(&self, key: &Key) -> Result<Json>;
    /// The values of the keys whose text begins so, in the order of that text.
    fn scan(&self, prefix: &str) -> Result<Vec<(Key, Json)>>;
    /// The keys that name this character among their first two.
    fn about(&self, character: u32) -> Result<Vec<(Key, Json)>>;
    /// At most `most` memories.
    fn memories(&self, most: usize) -> Result<Vec<(Key, Json)>>;
    /// At most `most` facts whose [`Fact::due`](super::Fact::due) is at most `by`, soonest first.
    fn due(&self, by: i64, most: usize) -> Result<Vec<(Key, Json)>>;

    fn entry(&self, id: u64) -> Result<Option<Entry>>;
    /// The latest entry that can be undone and has not been.
    fn last_standing(&self) -> Result<Option<u64>>;
    /// The latest standing entry after this one that read or changed the key.
    fn used_after(&self, key: &Key, entry: u64) -> Result<Option<u64>>;
    /// Visits the entries with these ids, oldest first: the last `most` of them, and only one character's if given.
    fn each_entry(
        &self,
        ids: Range<u64>,
        most: Option<u64>,
        character: Option<u32>,
        visit: &mut dyn FnMut(Entry) -> Result<()>,
    ) -> Result<()>;
    /// The first `most` of what players were told after that number, oldest first.
    fn told(&self, after: u64, most: u64) -> Result<Vec<Told>>;

    fn last_entry(&self) -> Result<u64>;
    fn last_told(&self) -> Result<u64>;
    fn last_character(&self) -> Result<u32>;
    /// Seconds since 1970.
    fn now(&self) -> u64;
    /// Empties a ledger that has no more than its first entry.
    fn clear(&self) -> Result<()>;
    fn append(&self, entry: &Entry) -> Result<()>;
}

/// A campaign at one moment, with the changes that its next entry will hold.
pub struct Campaign<'a> {
    pub ledger: &'a dyn Ledger,
    pub book: &'a Book,
    pub sheet: &'a Sheet,
    reads: RefCell<IndexSet<Key>>,
    changes: IndexMap<Key, [Json; 2]>,
}

pub fn decoded<T: DeserializeOwned>(json: Json) -> Result<T> {
    serde_json::from_value(json).map_err(damaged)
}

pub fn damaged(cause: serde_json::Error) -> Error {
    Error::new(ErrorKind::BadInput, format!("the campaign is damaged: {cause}")).with_hint("go back to a copy of it")
}

impl<'a> Campaign<'a> {
    pub fn new(ledger: &'a dyn Ledger, book: &'a Book) -> Result<Self> {
        Ok(Self { ledger, book, sheet: book.sheet()?, reads: RefCell::default(), changes: IndexMap::new() })
    }

    /// Reads a key that the next entry will then depend on.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        self.depend_on(key);
        self.peek(key)
    }

    pub(super) fn depend_on(&self, key: &Key) {
        self.reads.borrow_mut().insert(key.clone());
    }

    /// Reads a key only to show it.
    pub(super) fn peek<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        decoded(self.changes.get(key).map_or_else(|| self.ledger.get(key), |change| Ok(change[1].clone()))?)
    }

    /// Null, or `None`, takes the key away.
    pub(super) fn put(&mut self, key: Key, value: impl Serialize) -> Result<()> {
        let after = serde_json::json!(value);
        match self.changes.get_mut(&key) {
            Some(change) => change[1] = after,
            None => _ = self.changes.insert(key.clone(), [self.ledger.get(&key)?, after]),
        }
        Ok(())
    }

    /// An entry with these words and nothing else, to be filled in and recorded.
    pub(super) fn draft(&self, kind: Kind, lines: Vec<String>, characters: Vec<u32>) -> Result<Entry> {
        let (id, time, clock) =
            (self.ledger.last_entry()? + 1, self.ledger.now(), self.peek(&Key::Clock)?.unwrap_or_default());
        Ok(Entry {
            id,
            kind,
            time,
            clock,
            lines,
            characters,
            of: None,
            check: None,
            told: None,
            reads: vec![],
            changes: vec![],
        })
    }

    /// Appends the entry with all that has been read and changed since the last.
    pub(super) fn record(&mut self, mut entry: Entry) -> Result<Logged> {
        let changes = std::mem::take(&mut self.changes);
        let mut reads = self.reads.take();
        // Setting what was already so changes nothing, but still leans on the entry that made it so.
        reads.extend(changes.keys().cloned());
        reads.retain(|key| changes.get(key).is_none_or(|[before, after]| before == after));
        entry.reads = reads.into_iter().collect();
        let changed = changes.into_iter().filter(|(_, [before, after])| before != after);
        entry.changes = changed.map(|(key, [before, after])| Changed(key, before, after)).collect();
        if let Some(told) = &mut entry.told {
            told.number = self.ledger.last_told()? + 1;
        }
        self.ledger.append(&entry)?;
        Ok(entry.logged(false))
    }

    pub fn note(&mut self, kind: Kind, lines: Vec<String>, characters: Vec<u32>) -> Result<Logged> {
        self.record(self.draft(kind, lines, characters)?)
    }

    /// Visits the log, as [`Ledger::each_entry`] does.
    pub fn log(
        &self,
        ids: Range<u64>,
        most: Option<u64>,
        character: Option<u32>,
        mut visit: impl FnMut(Logged) -> Result<()>,
    ) -> Result<()> {
        self.ledger.each_entry(ids, most, character, &mut |entry| {
            let undone = self.is_void(entry.id)?;
            visit(entry.logged(undone))
        })
    }

    pub fn is_void(&self, entry: u64) -> Result<bool> {
        Ok(self.peek::<u64>(&Key::Void(entry))?.is_some())
    }
}
