//! Playing a case, and keeping what follows from it.

use indexmap::IndexSet;

use super::case::{Attempt, Case};
use super::clock::Clock;
use super::cup::{Cup, Throw};
use super::entry::{Checked, Entry, Kind, Logged, Told, Visibility};
use super::fact::{Edit, Fact, Operation};
use super::journal::Campaign;
use super::key::Key;
use super::memory::Audience;
use super::reader::key_of;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{listed, quoted};
use crate::odds::chance_of;
use crate::play::{Effect, Options, Played, play};
use crate::program::{Look, Rule};
use crate::syntax::tree::Lasting;

/// How far a case has got, and how it goes on.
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

impl Campaign<'_> {
    pub fn check(&mut self, who: &str, attempt: &Attempt, cup: &mut Cup) -> Result<Vec<Logged>> {
        let (cases, mut logged) = (self.cases(who, attempt)?, Vec::new());
        let alone = cases.len() == 1;
        for (rule, mut case) in cases {
            // An earlier member of the party may have changed what this one looks up.
            if !alone {
                case = self.case(&case.actors, attempt, false)?.1;
            }
            let entry = self.resolve(Kind::Check, rule, case, Resume { eager: alone, ..Resume::default() }, cup)?;
            logged.push(self.record(entry)?);
        }
        cup.empty().map(|()| logged)
    }

    /// Runs the book's rule for advancement on one skill of a sheet.
    pub fn train(&mut self, who: &str, attempt: &Attempt, cup: &mut Cup) -> Result<Vec<Logged>> {
        let Some(rule) = &self.sheet.train else {
            refuse!(BadInput, "{} has no rule for training; change a rank with `set`", self.book.title())
        };
        let actor = self.group(who)?.remove(0);
        let field = match (self.place(actor.id, &attempt.skill), self.skill(&actor, &attempt.skill)) {
            (Ok((Key::Field(_, field), _)), _) => field,
            (_, Ok((rule, Some(subject)))) => self
                .own_skills(actor.id)?
                .into_iter()
                .find(|own| own.2 == subject && own.1 == rule.name())
                .map(|own| own.0)
                .unwrap_or_default(),
            (_, Ok((rule, None))) if self.place(actor.id, &rule.skill).is_ok() => rule.skill.clone(),
            (Err(unknown), _) => return Err(unknown),
            _ => refuse!(BadInput, "{} is not a skill", quoted(&attempt.skill)),
        };
        self.check(who, &Attempt { skill: rule.to_string(), subject: Some(field.to_string()), ..attempt.clone() }, cup)
    }

    /// Plays a case and applies its consequences. The entry is left for the caller to record.
    pub(super) fn resolve(
        &mut self,
        kind: Kind,
        rule: &Rule,
        mut case: Case,
        resume: Resume,
        cup: &mut Cup,
    ) -> Result<Entry> {
        let actor = case.actors[0].clone();
        if !resume.continues && !case.whole && rule.can_pause() && self.get::<u64>(&Key::Paused(actor.id))?.is_some() {
            refuse!(
                Forbidden,
                "{} is in the middle of a procedure; go on with `again`, or end it with `stop`",
                actor.name
            );
        }
        let (mut played, stage, skipped) =
            self.run(rule, &case, &resume, cup).map_err(|refusal| self.when_free(refusal, &case))?;
        let throws = std::mem::take(&mut cup.thrown);
        let mut entry = self.draft(kind, vec![], case.characters())?;
        let operations =
            self.operations(rule, played.effects.drain(skipped.1..), resume.clock.unwrap_or(entry.clock))?;
        entry.lines = self.keep(&operations, &case, resume.clock.is_some())?;

        let chance =
            played.pause.as_ref().and_then(|pause| Some(chance_of(pause.chance?, &pause.frame))).transpose()?;
        let paused = played.pause.is_some();
        if paused || resume.continues {
            self.put(Key::Paused(actor.id), paused.then_some(entry.id))?;
        }
        let (title, replayed) =
            (case.title(rule), resume.throws.iter().zip(&throws).take_while(|(old, new)| old == new).count());
        let shown_throws = &throws[if resume.continues { replayed } else { 0 }..];
        let open = open_part(&played, &case, title.clone(), skipped.0, shown_throws);
        let mut answer = played.answer;
        if case.unjudged {
            // The other lines lean on a number that was only a stand-in.
            answer.explanation = [vec![title.clone()], open.steps.clone(), vec![open.result.clone()]].concat();
        }
        answer.dice = shown_throws.iter().flat_map(|throw| throw.faces.clone()).collect();
        answer.explanation.splice(
            ..skipped.0,
            std::iter::once(title).chain(case.origins.iter().filter(|_| !resume.continues).cloned()),
        );
        entry.told = match case.visibility {
            Visibility::Open => Some(open.clone()),
            // How long a procedure goes on would tell how it is going, and a target's name that someone is there.
            Visibility::Blind if !resume.continues => Some(Told {
                title: format!("{}: {}", listed(&open.by, "and"), rule.title),
                result: BLIND.to_owned(),
                by: open.by.clone(),
                ..Told::default()
            }),
            Visibility::Blind | Visibility::Secret => None,
        };
        case.sources.clear();
        entry.check = Some(Box::new(Checked {
            case,
            answer,
            throws,
            replayed,
            stage,
            paused,
            chance: chance.map(|chance| chance.0),
            operations,
            open,
        }));
        Ok(entry)
    }

    /// Gives the play, the pauses that it passed, and how many lines and effects an earlier entry already has.
    pub(super) fn run<'r>(
        &self,
        rule: &'r Rule,
        case: &Case,
        resume: &Resume,
        cup: &mut Cup,
    ) -> Result<(Played<'r>, usize, (usize, usize))> {
        let frame = case.frame(rule)?;
        let hidden: Vec<_> = case.hidden.iter().filter_map(|name| rule.input(name)).map(|input| input.slot).collect();
        let play_with = |cup: &mut Cup, throws: Vec<Throw>, pauses, stop| {
            cup.begin(throws);
            play(
                rule,
                frame.clone(),
                cup,
                &Options {
                    force: case.force,
                    pauses,
                    stop,
                    hidden: Some(&hidden),
                    by_npc: case.actors.iter().any(|one| one.npc),
                    unjudged: case.unjudged,
                },
            )
        };
        let mut stage = resume.stage;
        let mut played = play_with(cup, resume.throws.clone(), Some(stage), resume.stop)?;
        let skipped = if resume.continues { played.resumed_at } else { (1, 0) };
        while played.pause.is_some() && (case.whole || resume.eager && cup.has_faces_left()) {
            stage += 1;
            played = play_with(cup, cup.thrown.clone(), (!case.whole).then_some(stage), false)?;
        }
        if played.pause.is_some() {
            // The values that stopping here would give, such as the price so far.
            let throws = cup.thrown.clone();
            played.answer.values = play_with(cup, throws.clone(), Some(stage), true)?.answer.values;
            cup.thrown = throws;
        }
        Ok((played, stage, skipped))
    }

    fn operations(&self, rule: &Rule, effects: impl Iterator<Item = Effect>, now: Clock) -> Result<Vec<Operation>> {
        let mut operations = Vec::new();
        for Effect { place, keys, change, value, lasting, hidden } in effects {
            let Some(key) = key_of(&place, &keys) else { continue };
            let usual = if let Look::Memory(name) = &place { self.sheet.memories[name].lasting } else { None };
            let lasting = lasting.or(usual).filter(|_| change != crate::syntax::tree::Change::Forget);
            lasting.iter().for_each(|_| self.depend_on(&Key::Clock));
            let (end, delayed) = (
                lasting.map(|(kind, amount)| now.end_of(kind, amount)).transpose()?,
                matches!(lasting, Some((Lasting::After, _))),
            );
            operations.push(Operation {
                key,
                edit: Edit { change, value, end, delayed, skill: rule.skill.clone() },
                hidden,
            });
        }
        Ok(operations)
    }

    /// Applies a check's consequences, and gives each fact that changed in words.
    fn keep(&mut self, operations: &[Operation], case: &Case, backdated: bool) -> Result<Vec<String>> {
        let keys: IndexSet<&Key> = operations.iter().map(|operation| &operation.key).collect();
        let before = keys.iter().map(|key| self.state_of(key)).collect::<Result<Vec<_>>>()?;
        for Operation { key, edit, hidden } in operations {
            let is_open = case.visibility == Visibility::Open && !hidden;
            self.edit(
                key,
                edit,
                Some(case.actors[0].id),
                if is_open { Audience::Everyone } else { Audience::GameMaster },
            )?;
        }
        let mut lines = Vec::new();
        for (key, before) in keys.into_iter().zip(before) {
            let fact = self.peek::<Fact>(key)?;
            if let Some(fact) = fact.clone().filter(|_| backdated) {
                self.catch_up(key, fact, self.clock()?)?;
            }
            let after = self.state_of(key)?;
            let is_gone =
                matches!(key, Key::Memory(..)) && fact.is_none_or(|fact| fact.value.is_null() && fact.timed.is_empty());
            let is_spent = is_gone && self.declared(key)?.is_some_and(|declared| declared.default.is_nothing());
            lines.extend((after != before).then_some(if is_spent {
                format!("Ended: {}", self.label(key)?)
            } else {
                format!("Remembered: {after}")
            }));
        }
        Ok(lines)
    }

    /// Adds to the game's refusal when the facts behind it will have passed.
    pub(super) fn when_free(&self, refusal: Error, case: &Case) -> Error {
        if refusal.kind() != ErrorKind::Forbidden {
            return refusal;
        }
        let behind = case.sources.iter().filter(|(input, _)| refusal.inputs().iter().any(|named| named == input));
        let facts = behind.filter_map(|(_, key)| self.peek::<Fact>(key).ok()?);
        let soonest = facts.flat_map(|fact| fact.timed).filter_map(|edit| edit.end).min_by_key(|end| end.order());
        refusal.with_hint(match soonest.zip(self.clock().ok()) {
            Some((end, now)) => format!("it is free again {}, or `--force` overrules", now.when(end)),
            None => "`--force` overrules".to_owned(),
        })
    }
}

const BLIND: &str = "Only the game master saw how it went.";

fn open_part(played: &Played, case: &Case, title: String, skipped: usize, throws: &[Throw]) -> Told {
    let (answer, by_hand) = (&played.answer, throws.iter().any(|throw| throw.by_hand));
    let by = case.actors.iter().map(|one| one.name.clone()).collect();
    let Some(open) = &played.open else { return Told { title, by, ..Told::default() } };
    let steps = answer
        .explanation
        .iter()
        .zip(&open.lines)
        .skip(skipped)
        .filter(|(_, is_open)| **is_open)
        .map(|(line, _)| line.clone());
    let total = if open.total { answer.total.clone() } else { crate::Value::Null };
    Told {
        number: 0,
        title,
        steps: steps.collect(),
        result: open.result.clone(),
        outcome: Some(answer.outcome.clone()),
        success: answer.success,
        total,
        by_hand,
        by,
        voids: vec![],
    }
}
