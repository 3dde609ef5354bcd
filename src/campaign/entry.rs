use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use smol_str::SmolStr;

use super::case::Case;
use super::clock::Clock;
use super::cup::Throw;
use super::fact::Operation;
use super::key::Key;
use crate::play::Answer;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    New,
    Book,
    Add,
    Set,
    Rename,
    Remove,
    Import,
    Remember,
    Wait,
    Ask,
    Check,
    Again,
    Stop,
    Amend,
    Reroll,
    Reveal,
    Undo,
}

/// Who learns of a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    #[default]
    Open,
    /// The table knows that it was made; only the game master sees how it went.
    Blind,
    /// Nobody but the game master knows of it.
    Secret,
}

impl Visibility {
    /// A player who is asked for a check knows that it is made.
    pub fn when_asked(self) -> Self {
        if self == Self::Secret { Self::Blind } else { self }
    }
}

/// One entry of the journal. It holds facts and never a command to run again, so a changed book cannot rewrite it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "entry")]
    pub id: u64,
    pub kind: Kind,
    /// Seconds since 1970, by the computer's clock.
    pub time: u64,
    pub clock: Clock,
    /// What happened, in words: a title, and perhaps more.
    pub lines: Vec<String>,
    pub characters: Vec<u32>,
    /// The entry that this one undoes, amends, continues or reveals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Box<Checked>>,
    /// All that players learn of it. They learn nothing of an entry that has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub told: Option<Told>,
    pub reads: Vec<Key>,
    pub changes: Vec<Changed>,
}

/// A key with its value before and after; null where it had or has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed(pub Key, pub Json, pub Json);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub case: Case,
    pub answer: Answer,
    /// Every throw of the procedure so far.
    pub throws: Vec<Throw>,
    /// How many of those an earlier entry threw.
    pub replayed: usize,
    /// How many pauses it has passed.
    pub stage: usize,
    pub paused: bool,
    /// Of the next step, while it is paused.
    pub chance: Option<f64>,
    pub operations: Vec<Operation>,
    /// What players see of it once it is open.
    pub open: Told,
}

/// An entry as players see it. Nothing hidden has a place here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Told {
    /// Counts only what players are told, so that a secret leaves no gap.
    pub number: u64,
    pub title: String,
    pub steps: Vec<String>,
    pub result: String,
    pub outcome: Option<SmolStr>,
    pub success: Option<bool>,
    pub total: Value,
    pub by_hand: bool,
    /// The names of those who made the check.
    pub by: Vec<String>,
    /// The numbers of earlier entries that no longer hold.
    pub voids: Vec<u64>,
}

/// An entry as `rollbook log --json` and each command's `--json` give it.
#[derive(Clone, Debug, Serialize)]
pub struct Logged {
    pub entry: u64,
    pub kind: Kind,
    pub time: u64,
    pub clock: String,
    /// Whether it has been undone, or replaced by an amendment or a re-roll.
    pub undone: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<u64>,
    /// For a check, what the campaign now remembers; for anything else, what happened.
    pub lines: Vec<String>,
    #[serde(flatten)]
    pub check: Option<LoggedCheck>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LoggedCheck {
    #[serde(flatten)]
    pub answer: Answer,
    pub actors: Vec<String>,
    pub targets: Vec<String>,
    pub subject: Option<SmolStr>,
    pub inputs: crate::Inputs,
    pub visibility: Visibility,
    pub secret: bool,
    pub forced: bool,
    pub by_hand: bool,
    pub paused: bool,
    /// Of the next step, while it is paused.
    pub chance: Option<f64>,
    /// A player threw it unasked, and it awaits `amend vs NUMBER`.
    pub unjudged: bool,
}

impl Entry {
    pub fn can_be_undone(&self) -> bool {
        !matches!(self.kind, Kind::New | Kind::Undo)
    }

    /// The entry that this one stands in for.
    pub fn replaces(&self) -> Option<u64> {
        self.of.filter(|_| matches!(self.kind, Kind::Amend | Kind::Reroll))
    }

    pub fn title(&self) -> &str {
        self.check.as_ref().map_or(&self.lines, |check| &check.answer.explanation).first().map_or("", String::as_str)
    }

    pub fn logged(self, undone: bool) -> Logged {
        let check = self.check.map(|check| {
            let Checked { case, answer, paused, chance, open, .. } = *check;
            let names = |people: Vec<super::Character>| people.into_iter().map(|one| one.name).collect();
            LoggedCheck {
                answer,
                actors: names(case.actors),
                targets: names(case.targets),
                subject: case.subject,
                inputs: case.inputs,
                visibility: case.visibility,
                secret: case.visibility != Visibility::Open,
                forced: case.force,
                by_hand: open.by_hand,
                paused,
                chance,
                unjudged: case.unjudged,
            }
        });
        Logged {
            entry: self.id,
            kind: self.kind,
            time: self.time,
            clock: self.clock.to_string(),
            undone,
            of: self.of,
            lines: self.lines,
            check,
        }
    }
}
