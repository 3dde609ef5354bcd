//! Playing a bound check, and making its entry.

use rollbook_engine::odds::chance_of;
use rollbook_engine::play::{Hidden, MarkedExplanation, Options, Played, Throw, play_in_steps};
use rollbook_engine::wording::quoted;
use rollbook_engine::{Result, Rule, Step, refuse};

use crate::resolver::Asker;
use crate::stored::{BoundCheck, CheckRecord, Clock, Entry, EntryKind, Key, Telling, Tells, Visibility};
use crate::{Attempt, Campaign, Logged, Manner, ReplayDice, Who};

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

impl Campaign<'_> {
    pub fn check(&mut self, who: &Who, attempt: &Attempt, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let (castings, mut logged) = (self.castings(who, attempt)?, Vec::new());
        for casting in &castings {
            // Each is cast and looked up anew: an earlier member may have changed what this one finds, and each entry
            // must list its own reads.
            let (rule, bound) = self.bind(&casting.actors, attempt, Asker::GameMaster)?;
            let resume = Resume { eager: castings.len() == 1, ..Resume::default() };
            let entry = self.check_entry(EntryKind::Check, rule, bound, resume, dice)?;
            logged.push(self.record(entry)?);
        }
        dice.refuse_spare_faces().map(|()| logged)
    }

    /// The check that raises a skill by the book's rule for advancement.
    pub fn training(&self, who: &Who, attempt: &Attempt) -> Result<Attempt> {
        let Some(rule) = &self.sheet.train else {
            refuse!(BadInput, "{} has no rule for training; change a rank with `set`", self.book.title())
        };
        let actor = self.group(who)?.remove(0);
        let field = match (self.place(actor.id, &attempt.skill), self.skill(&actor, &attempt.skill)) {
            (Ok((Key::Field(_, field), _)), _) => field,
            (_, Ok((rule, Some(subject)))) => {
                let mut own = self.own_skills(actor.id)?.into_iter();
                own.find(|own| own.subject == subject && own.rule == rule.name())
                    .map(|own| own.field)
                    .unwrap_or_default()
            }
            (_, Ok((rule, None))) if self.place(actor.id, &rule.skill).is_ok() => rule.skill.clone(),
            (Err(unknown), _) => return Err(unknown),
            _ => refuse!(BadInput, "{} is not a skill", quoted(&attempt.skill)),
        };
        let how = Manner { subject: Some(field.to_string()), ..attempt.how.clone() };
        Ok(Attempt { skill: rule.to_string(), with: attempt.with.clone(), how })
    }

    /// Plays a check and applies its consequences. The entry is left for the caller to record.
    pub(crate) fn check_entry(
        &mut self,
        kind: EntryKind,
        rule: &Rule,
        bound: BoundCheck,
        resume: Resume,
        dice: &mut ReplayDice,
    ) -> Result<Entry> {
        if !resume.continues {
            self.refuse_second_procedure(rule, &bound)?;
        }
        let (entry, waiting) = (self.draft(kind, vec![], bound.characters())?, Key::Paused(bound.actors[0].id));
        let check = self.resolve(rule, bound, &resume, dice)?;
        if check.paused || resume.continues {
            self.put_or_clear(waiting, check.paused.then(|| entry.id.into()))?;
        }
        let tells = match check.bound.visibility {
            Visibility::Open => Some(Tells::Open(entry.id)),
            // How long a procedure goes on would tell how it is going.
            Visibility::Blind if !resume.continues => Some(Tells::Blind(entry.id)),
            Visibility::Blind | Visibility::Secret => None,
        };
        Ok(Entry { check: Some(Box::new(check)), told: tells.map(Telling::new), ..entry })
    }

    pub(crate) fn resolve(
        &mut self,
        rule: &Rule,
        mut bound: BoundCheck,
        resume: &Resume,
        dice: &mut ReplayDice,
    ) -> Result<CheckRecord> {
        let Stage { played, explanation, number } = bound.play(rule, resume, dice)?;
        let (kept, unseen) = self.apply_effects(rule, &bound, played.effects, resume.clock)?;
        let next = played.pause.as_ref().and_then(|pause| Some(chance_of(pause.chance?, &pause.frame))).transpose()?;
        let is_same = |(old, new): &(&Throw, &Throw)| old.faces == new.faces && old.picked_up() == new.picked_up();
        let replayed = resume.throws.iter().zip(&dice.thrown).take_while(is_same).count();
        bound.origins.retain(|_| !resume.continues);
        bound.waits.clear();
        let answer = played.answer;
        Ok(CheckRecord {
            bound: BoundCheck { rule: answer.rule, title: rule.title.clone(), ..bound },
            outcome: answer.outcome,
            success: answer.success,
            total: answer.total,
            values: answer.values,
            explanation,
            replayed: if resume.continues { 0 } else { replayed },
            stage: number,
            paused: played.pause.is_some(),
            chance: next.map(|(chance, _)| chance),
            kept,
            unseen,
        })
    }
}

impl BoundCheck {
    /// Plays it up to its next pause or its end. Nothing is changed.
    pub(crate) fn play<'r>(&self, rule: &'r Rule, resume: &Resume, dice: &mut ReplayDice) -> Result<Stage<'r>> {
        let frame = self.frame(rule, &self.inputs)?;
        let hidden = Hidden {
            inputs: self.hidden.iter().filter_map(|name| rule.input(name)).map(|input| input.slot).collect(),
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
        played.effects.drain(..old_effects);
        Ok(Stage { played, explanation, number })
    }
}
