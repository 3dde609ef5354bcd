use std::fmt::Display;

use rollbook_engine::{Error, ErrorKind, Result};

use crate::stored::{Entry, Held, Key, Part};

/// The keys of one sort.
#[derive(Clone, Copy)]
pub enum Family<'a> {
    Characters,
    Groups,
    Paused,
    Asked,
    AskedOf(u32),
    Here,
    /// The fields of this character's sheet.
    Fields(u32),
    /// This field, on every sheet.
    Field(&'a str),
    Offers,
    Notes,
    Memories,
    /// The memories of this name whose keys begin so, and go on.
    Memory(&'a str, &'a [Part]),
}

/// Where a campaign is kept. All calls on one ledger see one moment, and its appends stand or fall together.
pub trait Ledger {
    fn get(&self, key: &Key) -> Result<Option<Held>>;
    /// Whether any entry has used the key.
    fn has_used(&self, key: &Key) -> Result<bool>;
    /// At most `most` keys of a family, always in the same order.
    fn family(&self, family: Family, most: usize) -> Result<Vec<(Key, Held)>>;
    /// The keys that name this character, those that it owns first.
    fn about(&self, character: u32) -> Result<Vec<(Key, Held)>>;
    /// The clock's queue: at most `most` facts whose [`due`](crate::stored::Fact::due) is at most `by`, soonest first.
    fn due(&self, by: i64, most: usize) -> Result<Vec<(Key, Held)>>;
    /// At most `most` memories that have no timer.
    fn lasting(&self, most: usize) -> Result<Vec<(Key, Held)>>;

    fn entry(&self, id: u64) -> Result<Option<Entry>>;
    /// The first `most` entries after this one, oldest first. With a character, only theirs.
    fn entries_after(&self, id: u64, most: u64, character: Option<u32>) -> Result<Vec<Entry>>;
    /// The last `most` entries before this one, oldest first. With a character, only theirs.
    fn entries_before(&self, id: u64, most: u64, character: Option<u32>) -> Result<Vec<Entry>>;
    /// The first `most` entries that players were told of after that number, oldest first.
    fn told(&self, after: u64, most: u64) -> Result<Vec<Entry>>;
    /// The latest entry that can be undone and has not been.
    fn last_standing(&self) -> Result<Option<u64>>;
    /// The latest standing entry after this one that read or changed the key.
    fn used_after(&self, key: &Key, entry: u64) -> Result<Option<u64>>;

    fn last_entry(&self) -> Result<u64>;
    fn last_told(&self) -> Result<u64>;
    fn last_character(&self) -> Result<u32>;
    fn append(&self, entry: &Entry) -> Result<()>;
}

pub fn damaged(cause: impl Display) -> Error {
    Error::new(ErrorKind::BadInput, format!("the campaign is damaged: {cause}")).with_hint("go back to a copy of it")
}
