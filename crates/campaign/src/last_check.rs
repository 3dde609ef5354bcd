//! A player's last check, which is the only one that they may re-roll or undo.

use rollbook_engine::program::Change;
use rollbook_engine::wording::{field_in_words, listed};
use rollbook_engine::{Generator, Kind, Result, Value, refuse};
use serde::Serialize;

use crate::check::Resume;
use crate::reader::{Reader, Trace, Version, key_of};
use crate::resolver::Asker;
use crate::stored::{CheckRecord, Entry, EntryKind, Key, Telling, Tells, Visibility};
use crate::{Campaign, ReplayDice, Told};

/// How many entries are read at a time in looking for it.
const LOOKED_BACK: u64 = 20;

#[derive(Debug, Default, Serialize)]
pub struct LastCheck {
    /// As fully as players know it. Null if they have made none.
    pub told: Option<Told>,
    /// The number to re-roll or undo it by, while that can be done.
    pub number: Option<u64>,
    pub rerolls: Vec<Reroll>,
    /// Why a check that was lost cannot be re-rolled.
    pub barred: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Reroll {
    /// Null for the usual one.
    pub kind: Option<String>,
    /// Such as "1 of your 3 fate points".
    pub cost: String,
}

/// A check that players know of and that stands.
struct Known {
    entry: Entry,
    check: CheckRecord,
    number: u64,
    /// A later one has been undone.
    is_overtaken: bool,
}

impl Campaign<'_> {
    fn last_known(&self, character: u32) -> Result<Option<Known>> {
        let (mut before, mut is_overtaken) = (u64::MAX, false);
        loop {
            let page = self.ledger.entries_before(before, LOOKED_BACK, Some(character))?;
            let Some(first) = page.first() else { return Ok(None) };
            before = first.id;
            for entry in page.into_iter().rev() {
                let Some(Telling { number, tells: Tells::Open(_) | Tells::Blind(_), .. }) = entry.told else {
                    continue;
                };
                let is_theirs = |check: &&CheckRecord| check.bound.actors.iter().any(|one| one.id == character);
                let Some(check) = entry.check.as_deref().filter(is_theirs).cloned() else { continue };
                if !self.is_void(entry.id)? {
                    return Ok(Some(Known { entry, check, number, is_overtaken }));
                }
                is_overtaken |= entry.of.is_none();
            }
        }
    }

    /// Refuses a check that is no longer its player's to change.
    fn refuse_settled(&self, last: &Known, character: u32) -> Result<()> {
        let (made, now) = (last.entry.clock, self.clock()?);
        if last.is_overtaken {
            refuse!(Forbidden, "your last check has been taken back already");
        }
        if last.check.bound.visibility != Visibility::Open || last.check.bound.actors[0].id != character {
            refuse!(Forbidden, "only the game master may change your last check");
        }
        if (made.minute, made.encounter) != (now.minute, now.encounter) {
            refuse!(Forbidden, "time has passed since your last check, so only the game master may change it");
        }
        Ok(())
    }

    /// The entry that a player may re-roll or undo. `shown` is the number that they know it by.
    pub fn changeable_check(&self, character: u32, shown: Option<u64>) -> Result<u64> {
        let Some(last) = self.last_known(character)? else { refuse!(BadInput, "you have no check that stands") };
        if shown.is_some_and(|shown| shown != last.number) {
            refuse!(BadInput, "that is no longer your last check, so nothing was done");
        }
        self.refuse_settled(&last, character).map(|()| last.entry.id)
    }

    pub fn last_check(&self, character: u32) -> Result<LastCheck> {
        let Some(last) = self.last_known(character)? else { return Ok(LastCheck::default()) };
        let fullest = self.last_told_as(&last.entry)?.unwrap_or(last.number);
        let told = self.ledger.told(fullest - 1, 1)?.first().map(|entry| self.told(entry)).transpose()?.flatten();
        if self.refuse_settled(&last, character).is_err() {
            return Ok(LastCheck { told, ..LastCheck::default() });
        }
        let is_lost = told.as_ref().is_some_and(|told| told.success == Some(false));
        let (rerolls, barred) = match is_lost && last.entry.kind != EntryKind::Reroll {
            true => self.rerolls(&last)?,
            false => (vec![], None),
        };
        Ok(LastCheck { told, number: Some(last.number), rerolls, barred })
    }

    /// Tries each kind of re-roll on the facts that players know.
    fn rerolls(&self, Known { entry, check, .. }: &Known) -> Result<(Vec<Reroll>, Option<String>)> {
        let rule = self.book.find_rule(check.bound.rule_name())?.filter(|_| check.bound.unjudged.is_none());
        let Some((rule, (name, usual))) = rule.zip(self.sheet.reroll.clone()) else { return Ok((vec![], None)) };
        let Some(input) = rule.input(&name) else { return Ok((vec![], None)) };
        let throws = self.throws_up_to(entry.id)?;
        let trial = |kind: &Value| -> Result<Option<String>> {
            let (given, mut trace) = ([(input.name.clone(), kind.clone())].into_iter().collect(), Trace::default());
            let bound =
                self.rebind_tracing(rule, &check.bound, &given, Asker::Player { as_known: true }, &mut trace)?;
            let resume = Resume { throws: throws.clone(), stage: check.stage, ..Resume::default() };
            let dice = &mut ReplayDice::new(Generator::seeded(0), None);
            let mut costs = Vec::new();
            for effect in bound.play(rule, &resume, dice)?.played.effects {
                let key = key_of(&effect.place, &effect.keys).filter(|key| trace.keys.contains(key));
                if let (Some(Key::Field(id, field)), Change::Subtract) = (key, effect.change) {
                    let held = Reader::glancing(self, Version::Known).field(id, &field)?;
                    costs.push(format!("{:#} of your {held:#} {}", effect.value, field_in_words(&field)));
                }
            }
            Ok((dice.thrown.len() > throws.len()).then(|| listed(costs, "and")))
        };
        let cost = match trial(&usual) {
            Ok(Some(cost)) => cost,
            Err(refusal) if refusal.is_open() => return Ok((vec![], Some(refusal.cause().to_owned()))),
            _ => return Ok((vec![], None)),
        };
        // Whether another kind has anything to throw may hang on a secret, so only an open refusal rules it out.
        let is_allowed = |kind: &&Value| !trial(kind).is_err_and(|refusal| refusal.is_open());
        let is_other =
            |kind: &&Value| **kind != usual && input.default.as_ref().and_then(|own| own.constant()) != Some(kind);
        let kinds = if let Kind::OneOf { choices } = &input.kind { &choices[..] } else { &[] };
        let others = kinds.iter().filter(is_other).filter(|_| !check.bound.targets.is_empty()).filter(is_allowed);
        let kinds = [None].into_iter().chain(others.map(|kind| Some(kind.to_string())));
        Ok((kinds.map(|kind| Reroll { kind, cost: cost.clone() }).collect(), None))
    }
}
