//! Entries as players see them.

use rollbook_engine::play::{Explanation, Headline};
use rollbook_engine::wording::listed;
use rollbook_engine::{Result, Step, Value};
use serde::Serialize;
use smol_str::SmolStr;

use crate::stored::{CheckRecord, Entry, Key, Telling, Tells, Visibility};
use crate::{Campaign, LogRange, damaged};

/// An entry as players see it. Nothing hidden has a place here.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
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
    /// For a check, the title, steps and result as typed steps.
    #[serde(skip)]
    pub explanation: Option<Explanation>,
    /// Whether it is a step of a procedure that went on, or may still.
    #[serde(skip)]
    pub paused: bool,
    /// Whether it says only that something earlier no longer holds.
    #[serde(skip)]
    pub takes_back: bool,
    #[serde(skip)]
    pub is_note: bool,
    /// Whether it is plain dice.
    #[serde(skip)]
    pub is_roll: bool,
    /// When they were told it, in seconds since 1970.
    #[serde(skip)]
    pub time: u64,
}

impl Telling {
    /// It gets its number when its entry is recorded.
    pub(crate) fn new(tells: Tells) -> Self {
        Self { number: 0, tells, voids: vec![] }
    }
}

impl Told {
    fn of(explanation: Explanation, check: &CheckRecord) -> Self {
        Self {
            title: explanation.title.clone(),
            steps: explanation.working().map(Step::words).collect(),
            result: explanation.result(),
            by: check.bound.actors.iter().map(|one| one.name.clone()).collect(),
            explanation: Some(explanation),
            ..Self::default()
        }
    }

    fn with_outcome(self, check: &CheckRecord, total: Value) -> Self {
        let outcome = Some(check.outcome.clone());
        Self { outcome, success: check.success, total, by_hand: check.by_hand(), paused: check.paused, ..self }
    }

    fn open(check: &CheckRecord) -> Self {
        let total = if check.explanation.total_is_hidden { Value::Null } else { check.total.clone() };
        let told = Self::of(check.explanation.open_part(check.bound.heading()), check).with_outcome(check, total);
        if check.explanation.outcome_is_hidden { Self { outcome: None, success: None, ..told } } else { told }
    }

    /// A target's name would tell that someone is there.
    fn blind(check: &CheckRecord) -> Self {
        let title = format!("{}: {}", listed(check.bound.actors.iter().map(|one| &one.name), "and"), check.bound.title);
        let headline = Headline::Sentence("Only the game master saw how it went.".to_owned());
        Self::of(Explanation { title, steps: vec![], headline }, check)
    }

    fn plain_dice(entry: &Entry) -> Self {
        let (total, success) =
            entry.roll.as_ref().map_or((Value::Null, None), |roll| (roll.total.into(), roll.success));
        let (result, steps) = entry
            .lines
            .get(1..)
            .and_then(<[_]>::split_last)
            .map(|(last, steps)| (last.clone(), steps.to_vec()))
            .unwrap_or_default();
        Self { title: entry.title(), steps, result, total, success, is_roll: true, ..Self::default() }
    }

    fn wait(entry: &Entry) -> Self {
        let open = entry.rolls.iter().filter(|roll| roll.bound.visibility == Visibility::Open).map(Self::open);
        let steps = open.map(|roll| format!("{}. {}", roll.title, roll.result)).collect();
        Self { title: entry.title(), steps, ..Self::default() }
    }
}

impl Campaign<'_> {
    /// What players have been told, oldest first, under their own numbers.
    pub fn story(&self, range: LogRange) -> Result<Vec<Told>> {
        let (after, most) = match range {
            LogRange::After(last) => (last, LogRange::PAGE),
            LogRange::Last { most, before } => {
                let last = self.ledger.last_told()?.min(before.map_or(u64::MAX, |before| before.saturating_sub(1)));
                (last.saturating_sub(most), most.min(last))
            }
        };
        self.ledger.told(after, most)?.iter().filter_map(|entry| self.told(entry).transpose()).collect()
    }

    /// Has the next entry repeat an earlier telling. Whatever takes back the one will take back the other.
    pub(crate) fn tell_again(&mut self, number: u64) -> Result<Tells> {
        self.put(Key::Retold(number), self.ledger.last_told()? + 1).map(|()| Tells::Again(number))
    }

    /// Gives a telling its number, and adds to what it takes back each repeat of that.
    pub(crate) fn finish_telling(&self, telling: &mut Telling) -> Result<()> {
        telling.number = self.ledger.last_told()? + 1;
        let repeats = telling.voids.iter().filter_map(|&number| self.peek::<u64>(&Key::Retold(number)).transpose());
        let repeats = repeats.collect::<Result<Vec<_>>>()?;
        telling.voids.extend(repeats.into_iter().filter(|&repeat| repeat != telling.number));
        Ok(())
    }

    /// What players were told of this entry, if anything.
    pub fn told_of(&self, id: u64) -> Result<Option<Told>> {
        self.told(&self.entry(id)?)
    }

    pub(crate) fn told(&self, entry: &Entry) -> Result<Option<Told>> {
        let Some(Telling { number, tells, voids }) = &entry.told else { return Ok(None) };
        let check = |id: u64, tell: fn(&CheckRecord) -> Told| {
            let earlier = (id != entry.id).then(|| self.entry(id)).transpose()?;
            let check = earlier.as_ref().unwrap_or(entry).check.as_deref();
            check.map(tell).ok_or_else(|| damaged(format!("entry {id} is not a check")))
        };
        let told = match tells {
            Tells::Open(id) => check(*id, Told::open)?,
            Tells::Blind(id) => check(*id, Told::blind)?,
            Tells::Everything(id) => {
                check(*id, |check| Told::of(check.in_full(), check).with_outcome(check, check.total.clone()))?
            }
            Tells::Wait => Told::wait(entry),
            Tells::Roll => Told::plain_dice(entry),
            Tells::Note => Told { title: entry.title(), is_note: true, ..Told::default() },
            Tells::Again(first) => {
                let is_first = |own: &Entry| !matches!(own.told, Some(Telling { tells: Tells::Again(_), .. }));
                let Some(earlier) = self.ledger.told(first.saturating_sub(1), 1)?.pop().filter(is_first) else {
                    return Err(damaged("players are told again of nothing"));
                };
                self.told(&earlier)?.unwrap_or_default()
            }
            Tells::TakenBack(title) => {
                Told { title: format!("Taken back: {title}"), takes_back: true, ..Told::default() }
            }
        };
        Ok(Some(Told { number: *number, voids: voids.clone(), time: entry.time, ..told }))
    }
}
