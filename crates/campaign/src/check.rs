//! Playing a bound check, and making its entry.

use rollbook_engine::odds::chance_of;
use rollbook_engine::play::{
    Aftermath, Hidden, MarkedExplanation, MarkedStep, Options, Played, Throw, play_in_steps, why_unthrown,
};
use rollbook_engine::wording::{listed, quoted};
use rollbook_engine::{Result, Rule, Step};

use crate::casting::Casting;
use crate::resolver::Asker;
use crate::stored::{BoundCheck, CheckRecord, Clock, Entry, EntryKind, Key, Telling, Tells, Visibility};
use crate::{Attempt, Campaign, Logged, ReplayDice, Who};

/// How far a check has got, and how it goes on.
#[derive(Default)]
pub struct Resume {
    pub throws: Vec<Throw>,
    pub stage: usize,
    pub stop: bool,
    /// Shows and keeps only what follows the pause that an earlier entry waited at.
    pub continues: bool,
    /// Goes on through pauses while faces given by hand are left.
    pub eager: bool,
    /// When it was first made, if that was not now.
    pub clock: Option<Clock>,
}

/// One play of a check, less what an earlier entry already has.
pub struct Stage<'r> {
    pub played: Played<'r>,
    pub explanation: MarkedExplanation,
    /// How many pauses it has passed.
    pub number: usize,
}

/// The time that checks took, where it is to pass.
#[derive(Default)]
pub struct Spent {
    /// Characters act side by side, so it is the longest of them.
    pub minutes: i64,
    pub restless: bool,
    /// One of them waits at a pause.
    pub is_unfinished: bool,
    pub changed: Vec<Key>,
}

impl Campaign<'_> {
    /// One entry for each check that the attempt comes to, and then one for any time that passes.
    pub fn check(&mut self, who: &Who, attempt: &Attempt, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let (castings, mut logged, mut spent) = (self.castings(who, attempt)?, Vec::new(), Spent::default());
        let (side, eager): (Vec<_>, _) =
            (castings.iter().flat_map(|own| own.actors.clone()).collect(), castings.len() == 1);
        for first in castings {
            // Each is cast and looked up anew: an earlier member may have changed what this one finds, and each entry
            // must list its own reads.
            let casting = match logged.is_empty() {
                true => first,
                false => Casting {
                    shared: dice.shared.inputs.clone(),
                    ..self.casting(&first.actors, &side, attempt, false)?
                },
            };
            let bound = self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster)?;
            let resume = Resume { eager, ..Resume::default() };
            let (entry, aftermath) = self.check_entry(EntryKind::Check, casting.rule, bound, resume, dice)?;
            logged.push(self.record_check(entry, &aftermath, &mut spent)?);
        }
        self.finish_checks(logged, spent, dice)
    }

    pub(crate) fn record_check(&mut self, entry: Entry, aftermath: &Aftermath, spent: &mut Spent) -> Result<Logged> {
        if let Some(check) = entry.check.as_ref().filter(|check| check.bound.wait) {
            spent.minutes = spent.minutes.max(aftermath.minutes);
            spent.restless |= aftermath.restless;
            spent.is_unfinished |= check.paused;
            spent.changed.extend(self.changes.keys().cloned());
        }
        self.record(entry)
    }

    /// Passes their time, and refuses any faces that are left.
    pub(crate) fn finish_checks(
        &mut self,
        mut logged: Vec<Logged>,
        spent: Spent,
        dice: &mut ReplayDice,
    ) -> Result<Vec<Logged>> {
        dice.shared = Default::default();
        let checks = || logged.iter().filter_map(|entry| entry.check.as_ref());
        let unthrown =
            checks().next().filter(|_| checks().all(|check| check.answer.dice.is_empty()) && spent.minutes == 0);
        let why = unthrown.map(|check| why_unthrown(&check.explanation.result()));
        let wait =
            self.pass(spent, dice).map_err(|spare| why.into_iter().fold(spare, |spare, why| spare.with_hint(why)))?;
        logged.extend(wait);
        Ok(logged)
    }

    /// Plays a check and applies its consequences. The entry is left for the caller to record.
    pub(crate) fn check_entry(
        &mut self,
        kind: EntryKind,
        rule: &Rule,
        bound: BoundCheck,
        resume: Resume,
        dice: &mut ReplayDice,
    ) -> Result<(Entry, Aftermath)> {
        if !resume.continues {
            self.refuse_second_procedure(rule, &bound)?;
        }
        let (entry, waiting) = (self.draft(kind, vec![], bound.characters())?, Key::Paused(bound.actors[0].id));
        let (check, aftermath) = self.resolve(rule, bound, &resume, dice)?;
        dice.share(check.bound.shared(rule));
        if check.paused || resume.continues {
            self.put_or_clear(waiting, check.paused.then(|| entry.id.into()))?;
        }
        let tells = match check.bound.visibility {
            Visibility::Open => Some(Tells::Open(entry.id)),
            // How long a procedure goes on would tell how it is going.
            Visibility::Blind if !resume.continues => Some(Tells::Blind(entry.id)),
            Visibility::Blind | Visibility::Secret => None,
        };
        Ok((Entry { check: Some(Box::new(check)), told: tells.map(Telling::new), ..entry }, aftermath))
    }

    pub(crate) fn resolve(
        &mut self,
        rule: &Rule,
        mut bound: BoundCheck,
        resume: &Resume,
        dice: &mut ReplayDice,
    ) -> Result<(CheckRecord, Aftermath)> {
        let Stage { played, explanation, number } = bound.play(rule, resume, dice)?;
        let (mut kept, unseen) = self.apply_effects(rule, &bound, played.effects, resume.clock)?;
        let made_at = resume.clock.unwrap_or(self.clock()?);
        let offered = self.keep_offer(bound.actors[0].id, &played.aftermath.offers, made_at)?;
        let next = played.pause.as_ref().and_then(|pause| Some(chance_of(pause.chance?, &pause.frame))).transpose()?;
        let is_same = |(old, new): &(&Throw, &Throw)| old.faces == new.faces && old.picked_up() == new.picked_up();
        let replayed = resume.throws.iter().zip(&dice.thrown).take_while(is_same).count();
        bound.origins.retain(|_| !resume.continues);
        bound.ways_past.clear();
        let (answer, offers) = (played.answer, offered.is_some());
        kept.extend(offered);
        let record = CheckRecord {
            at: None,
            bound: BoundCheck { rule: answer.rule, ..bound },
            outcome: answer.outcome,
            success: answer.success,
            total: answer.total,
            values: answer.values,
            explanation,
            replayed: if resume.continues { 0 } else { replayed },
            stage: number,
            paused: played.pause.is_some(),
            stopped: resume.stop,
            offers,
            chance: next.map(|(chance, _)| chance),
            kept,
            unseen,
        };
        Ok((record, played.aftermath))
    }
}

impl BoundCheck {
    /// Plays it up to its next pause or its end. Nothing is changed.
    pub(crate) fn play<'r>(&self, rule: &'r Rule, resume: &Resume, dice: &mut ReplayDice) -> Result<Stage<'r>> {
        let frame = self.frame(rule, &self.inputs)?;
        let hidden = Hidden {
            inputs: rule
                .inputs
                .iter()
                .filter(|input| self.hidden.contains(&input.name))
                .map(|input| input.slot)
                .collect(),
            by_npc: self.actors.iter().any(|one| one.npc),
            unjudged: self.unjudged.is_some(),
        };
        let play = |dice: &mut ReplayDice, earlier: Vec<Throw>, pauses, stop| {
            dice.begin(earlier);
            play_in_steps(rule, frame.clone(), dice, &Options { pauses, stop }, &hidden)
                .map_err(|refusal| self.with_ways_past(rule, refusal))
        };
        let mut number = resume.stage;
        let (mut played, mut explanation) = play(dice, resume.throws.clone(), Some(number), resume.stop)?;
        let (old_steps, old_effects) = if resume.continues { played.resumed_at } else { (0, 0) };
        while played.pause.is_some() && (self.whole || resume.eager && dice.has_faces_left()) {
            number += 1;
            (played, explanation) = play(dice, dice.thrown.clone(), (!self.whole).then_some(number), false)?;
        }
        if played.pause.is_some() {
            // The values that stopping here would give, such as the price so far.
            let thrown = dice.thrown.clone();
            played.answer.values = play(dice, thrown.clone(), Some(number), true)?.0.answer.values;
            dice.thrown = thrown;
        }
        let mut thrown = dice.thrown.iter();
        for marked in &mut explanation.steps {
            if let Step::Throw(throw) = &mut marked.step {
                throw.by_hand = thrown.next().is_some_and(|thrown| thrown.by_hand);
            }
        }
        explanation.steps.drain(..old_steps);
        if !self.uses.is_empty() && self.unjudged.is_none() {
            let uses = listed(self.uses.iter().map(|usage| quoted(usage)), "or");
            let step =
                Step::Suggestion(format!("This is a plain check; for a use with effects of its own, type {uses}."));
            explanation.steps.push(MarkedStep { step, hidden: true });
        }
        played.effects.drain(..old_effects);
        Ok(Stage { played, explanation, number })
    }
}
