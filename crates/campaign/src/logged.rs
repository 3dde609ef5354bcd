//! Entries as the game master sees them.

use rollbook_engine::play::Explanation;
use rollbook_engine::{Answer, Inputs, Result, Roll};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::stored::{Changed, Character, CheckRecord, Entry, EntryKind, Key, Visibility, is_default};
use crate::{Campaign, matched};

/// How many entries one search gives, and how far back it reads, so that a long log never holds up the table.
const FOUND: usize = 25;
const PAGES_SEARCHED: usize = 4;

/// Which entries of a log are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum LogRange {
    /// The next page after this number.
    After(u64),
    /// The last `most`, before a number if one is given.
    Last { most: u64, before: Option<u64> },
}

impl LogRange {
    /// How many entries are read at a time, so that a slow reader never keeps others from writing.
    pub const PAGE: u64 = 500;
}

/// An entry as `rollbook log --json` and each command's `--json` give it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Logged {
    pub entry: u64,
    pub kind: EntryKind,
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
    /// Plain dice, thrown for all to see.
    #[serde(flatten)]
    pub roll: Option<Roll>,
    /// It is a wait that ended at a condition, such as someone's falling unconscious.
    #[serde(skip_serializing_if = "is_default")]
    pub stopped: bool,
    /// The rules that the clock ran during a wait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<LoggedCheck>,
    /// The entries that it takes back or, with false, brings back.
    #[serde(skip)]
    pub voids: Vec<(u64, bool)>,
    #[serde(skip)]
    pub reach: Reach,
    /// The numbers of those whom it is about.
    #[serde(skip)]
    pub characters: Vec<u32>,
}

/// Whose view of the campaign an entry may have changed.
#[derive(Clone, Debug)]
pub enum Reach {
    Everyone,
    Characters(Vec<u32>),
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LoggedCheck {
    #[serde(flatten)]
    pub answer: Answer,
    pub actors: Vec<String>,
    pub targets: Vec<String>,
    pub subject: Option<SmolStr>,
    pub inputs: Inputs,
    pub visibility: Visibility,
    pub secret: bool,
    pub forced: bool,
    pub by_hand: bool,
    pub paused: bool,
    /// Of the next step, while it is paused.
    pub chance: Option<f64>,
    /// A player threw it unasked, and it awaits `amend vs NUMBER`.
    pub unjudged: bool,
    /// The answer's explanation, as typed steps.
    #[serde(skip)]
    pub explanation: Explanation,
    /// The first actor's number.
    #[serde(skip)]
    pub actor: u32,
    /// What the campaign remembered of it.
    #[serde(skip)]
    pub kept: Vec<String>,
    #[serde(skip)]
    pub can_amend: bool,
    #[serde(skip)]
    pub can_reroll: bool,
    /// It left something for `settle`.
    #[serde(skip)]
    pub offers: bool,
}

impl Logged {
    fn all_lines(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().chain(self.check.iter().chain(&self.rolls).flat_map(|check| &check.answer.explanation))
    }
}

impl Reach {
    fn of(changes: &[Changed]) -> Self {
        let is_general =
            |key: &Key| matches!(key, Key::Clock | Key::Book | Key::Setting(_) | Key::Character(_) | Key::Here(_));
        if changes.iter().any(|change| is_general(&change.0)) {
            return Self::Everyone;
        }
        Self::Characters(changes.iter().flat_map(|change| change.0.characters()).collect())
    }

    pub fn includes(&self, character: u32) -> bool {
        match self {
            Self::Everyone => true,
            Self::Characters(reached) => reached.contains(&character),
        }
    }
}

impl CheckRecord {
    pub(crate) fn heading(&self) -> String {
        let heading = self.bound.heading();
        self.at.map_or(heading.clone(), |clock| format!("{heading} ({clock})"))
    }

    /// All of it, with where its numbers came from.
    pub(crate) fn in_full(&self) -> Explanation {
        let mut explanation = match self.bound.unjudged {
            // The other steps lean on a number that was only a stand-in.
            Some(_) => self.explanation.open_part(self.heading()),
            None => self.explanation.whole(self.heading()),
        };
        explanation.steps.splice(..0, self.bound.origins.iter().cloned());
        explanation
    }

    pub(crate) fn by_hand(&self) -> bool {
        self.explanation.throws().any(|throw| throw.by_hand)
    }
}

impl Campaign<'_> {
    /// Entries, oldest first. With a character, only theirs.
    pub fn log(&self, range: LogRange, character: Option<u32>) -> Result<Vec<Logged>> {
        let entries = match range {
            LogRange::After(last) => self.ledger.entries_after(last, LogRange::PAGE, character)?,
            LogRange::Last { most, before } => {
                self.ledger.entries_before(before.unwrap_or(u64::MAX), most, character)?
            }
        };
        entries.into_iter().map(|entry| self.is_void(entry.id).and_then(|undone| self.logged(entry, undone))).collect()
    }

    /// The last few entries before a number that hold all these words, oldest first. With them comes the number to
    /// go on from, unless the search has reached the first entry.
    pub fn search_log(
        &self,
        words: &str,
        character: Option<u32>,
        before: Option<u64>,
    ) -> Result<(Vec<Logged>, Option<u64>)> {
        let (words, mut found, mut before) = (matched(words), Vec::new(), before.unwrap_or(u64::MAX));
        let page = if words.is_empty() { FOUND as u64 + 1 } else { LogRange::PAGE };
        for _ in 0..PAGES_SEARCHED {
            let entries = self.log(LogRange::Last { most: page, before: Some(before) }, character)?;
            let is_last = (entries.len() as u64) < page;
            for entry in entries.into_iter().rev() {
                if found.len() == FOUND {
                    return Ok((found, Some(before)));
                }
                before = entry.entry;
                let text = matched(&entry.all_lines().cloned().collect::<Vec<_>>().join(" "));
                found.splice(..0, words.split(' ').all(|word| text.contains(word)).then_some(entry));
            }
            if is_last {
                return Ok((found, None));
            }
        }
        Ok((found, Some(before)))
    }

    /// Words on a restored campaign, under its last entry's number. No entry is added for them.
    pub fn restored(&self, lines: Vec<String>) -> Result<Logged> {
        let last = self.entry(self.ledger.last_entry()?)?;
        let (kind, clock) = (EntryKind::Import, self.clock()?);
        self.logged(Entry { id: last.id, kind, time: last.time, clock, lines, ..Entry::default() }, false)
    }

    /// An entry as it was shown when it was made.
    pub fn logged_again(&self, id: u64) -> Result<Logged> {
        self.logged(self.entry(id)?, false)
    }

    pub(crate) fn logged(&self, entry: Entry, undone: bool) -> Result<Logged> {
        let void = |Changed(key, _, after): &Changed| {
            if let Key::Void(id) = key { Some((*id, after.is_some())) } else { None }
        };
        let check = entry.check.map(|check| self.logged_check(*check, entry.kind)).transpose()?;
        Ok(Logged {
            entry: entry.id,
            kind: entry.kind,
            time: entry.time,
            clock: entry.clock.to_string(),
            undone,
            of: entry.of,
            lines: check.as_ref().map_or(entry.lines, |check| check.kept.clone()),
            check,
            stopped: entry.stopped,
            roll: entry.roll.map(|roll| *roll),
            rolls: entry.rolls.into_iter().map(|roll| self.logged_check(roll, entry.kind)).collect::<Result<_>>()?,
            voids: entry.changes.iter().filter_map(void).collect(),
            reach: Reach::of(&entry.changes),
            characters: entry.characters,
        })
    }

    fn logged_check(&self, check: CheckRecord, kind: EntryKind) -> Result<LoggedCheck> {
        let (explanation, by_hand) = (check.in_full(), check.by_hand());
        let dice = check.explanation.throws().flat_map(|throw| throw.faces.iter().copied()).collect();
        let CheckRecord { bound, outcome, success, total, values, paused, offers, chance, kept, .. } = check;
        let names = |people: &[Character]| people.iter().map(|one| one.name.clone()).collect();
        let inputs = bound.inputs.iter().map(|(name, value)| Ok((name, self.with_names(value.clone())?)));
        let can_amend = kind != EntryKind::Wait;
        let is_rerollable = self.sheet.reroll.is_some() && bound.unjudged.is_none() && kind != EntryKind::Reroll;
        Ok(LoggedCheck {
            actors: names(&bound.actors),
            targets: names(&bound.targets),
            inputs: inputs.collect::<Result<_>>()?,
            visibility: bound.visibility,
            secret: bound.visibility != Visibility::Open,
            forced: bound.force,
            by_hand,
            paused,
            chance,
            unjudged: bound.unjudged.is_some(),
            actor: bound.actors.first().map_or(0, |one| one.id),
            kept,
            offers,
            can_amend,
            can_reroll: can_amend && is_rerollable && success != Some(true),
            subject: bound.subject,
            answer: Answer::explained(bound.rule, outcome, success, total, values, dice, &explanation),
            explanation,
        })
    }
}
