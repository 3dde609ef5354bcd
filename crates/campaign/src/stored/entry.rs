use rollbook_engine::Roll;
use serde::{Deserialize, Serialize};

use super::{CheckRecord, Clock, Held, Key, is_default};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    #[default]
    New,
    Book,
    Add,
    Set,
    Rename,
    Remove,
    Group,
    Here,
    Import,
    Remember,
    Note,
    Pay,
    Roll,
    Wait,
    Ask,
    Check,
    Again,
    Stop,
    Amend,
    Reroll,
    Reveal,
    Undo,
    Redo,
}

/// One entry of the journal. It holds facts and never a command to run again, so a changed book cannot rewrite it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "entry")]
    pub id: u64,
    pub kind: EntryKind,
    /// Seconds since 1970, by the computer's clock.
    pub time: u64,
    pub clock: Clock,
    /// What happened, in words, unless it is a check: a title, and perhaps more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    pub characters: Vec<u32>,
    /// The entry that this one undoes, redoes, amends, continues or reveals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Box<CheckRecord>>,
    /// The rules that the clock ran during a wait.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<CheckRecord>,
    /// It is a wait that ended at a condition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stopped: bool,
    /// Plain dice, thrown for all to see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<Box<Roll>>,
    /// Players learn nothing of an entry that has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub told: Option<Telling>,
    pub reads: Vec<Key>,
    pub changes: Vec<Changed>,
}

/// A key, with what it held before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed(pub Key, pub Option<Held>, pub Option<Held>);

/// What players were told. It points at the words, which are stored once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Telling {
    /// Counts only what players are told, so that a secret leaves no gap.
    pub number: u64,
    pub tells: Tells,
    /// The numbers of earlier tellings that no longer hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub voids: Vec<u64>,
}

/// A number is an entry's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tells {
    /// The check, without what is hidden.
    Open(u64),
    /// Only that the check was made.
    Blind(u64),
    /// The check, with all its numbers.
    Everything(u64),
    /// The time that passed.
    Wait,
    /// The entry's own line.
    Note,
    /// The entry's plain dice.
    Roll,
    /// That what had this title no longer holds.
    TakenBack(String),
    /// What they were told under this number, which holds again.
    Again(u64),
}

impl EntryKind {
    pub fn can_be_undone(self) -> bool {
        !matches!(self, Self::New | Self::Undo | Self::Redo)
    }

    /// Whether it is a later step of a procedure.
    pub fn continues(self) -> bool {
        matches!(self, Self::Again | Self::Stop)
    }
}

impl Entry {
    /// The entry that this one stands in for.
    pub fn replaces(&self) -> Option<u64> {
        self.of.filter(|_| matches!(self.kind, EntryKind::Amend | EntryKind::Reroll))
    }

    pub fn title(&self) -> String {
        self.check
            .as_ref()
            .map_or_else(|| self.lines.first().cloned().unwrap_or_default(), |check| check.bound.heading())
    }
}
