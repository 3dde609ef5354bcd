//! From an attempt to all that its rule needs.

use rollbook_engine::program::{NothingKnown, slots};
use rollbook_engine::wording::{folded, is_plain, listed, quoted, titled};
use rollbook_engine::{Error, ErrorKind, Inputs, Mend, Named, Result, Rule, Step, Value, refuse};
use smol_str::SmolStr;

use crate::Campaign;
use crate::attempt::{Attempt, Manner, Settled, Who};
use crate::resolver::{Asker, InputResolver};
use crate::stored::{BoundCheck, Character, Key, Visibility};

/// A subject as it is kept.
pub fn subject(typed: &str) -> Result<SmolStr> {
    let word = folded(typed, "-");
    if !(1..=100).contains(&word.len()) || !word.chars().all(is_plain) {
        refuse!(BadInput, "{} cannot be a subject: it takes 1 to 100 plain letters", quoted(typed));
    }
    Ok(word.into())
}

pub fn ids(group: &[Character]) -> Vec<u32> {
    group.iter().map(|one| one.id).collect()
}

/// Where all that is missing is the number to beat, naming a target is the way forward.
fn asking_for_target(rule: &Rule, targets: &[Character], fault: Error) -> Error {
    let is_to_beat = |name: &String| rule.number_to_beat().is_some_and(|input| input.name == name);
    let is_missing = fault.kind() == ErrorKind::MissingInput && matches!(fault.inputs(), [input] if is_to_beat(input));
    if is_missing && targets.is_empty() { fault.with_mends(vec![Mend::NameTarget]) } else { fault }
}

/// An attempt with its rule and its characters found, and none of its inputs.
pub struct Casting<'a> {
    pub rule: &'a Rule,
    pub actors: Vec<Character>,
    pub targets: Vec<Character>,
    pub subject: Option<SmolStr>,
    pub given: Settled,
    pub how: Manner,
}

impl BoundCheck {
    /// "Ana: Trading vs Grum, on Silk"
    pub fn heading(&self) -> String {
        format!("{}: {}", listed(self.actors.iter().map(|one| &one.name), "and"), self.task())
    }

    /// "Trading vs Grum, on Silk"
    pub fn task(&self) -> String {
        let (mut task, targets) = (self.title.to_string(), listed(self.targets.iter().map(|one| &one.name), "and"));
        task.extend((!targets.is_empty()).then(|| format!(" vs {targets}")));
        task.extend(self.subject.as_ref().map(|subject| format!(", on {}", titled(subject).collect::<String>())));
        task
    }

    /// The rule's id within its book.
    pub(crate) fn rule_name(&self) -> &str {
        self.rule.split_once('/').map_or(&self.rule, |(_, name)| name)
    }

    pub(crate) fn characters(&self) -> Vec<u32> {
        [ids(&self.actors), ids(&self.targets)].concat()
    }

    pub(crate) fn cast(&self, rule: &Rule) -> Vec<Value> {
        rule.cast(&ids(&self.actors), &ids(&self.targets), self.subject.as_deref(), self.force)
    }

    /// The frame that both rolling and odds start from.
    pub(crate) fn frame(&self, rule: &Rule, inputs: &Inputs) -> Result<Vec<Value>> {
        rule.bind_in(self.cast(rule), inputs, &mut NothingKnown)
    }

    /// Adds the ways past a rule's refusal. For a limit or a ban, those are waiting until it ends, or overruling it.
    pub(crate) fn with_ways_past(&self, rule: &Rule, refusal: Error) -> Error {
        if refusal.kind() != ErrorKind::Forbidden {
            return asking_for_target(rule, &self.targets, refusal);
        }
        let behind = self.waits.iter().filter(|(input, ..)| refusal.inputs().iter().any(|named| named == input));
        let soonest = behind.min_by_key(|(_, order, _)| *order).map(|(.., wait)| wait.clone());
        refusal.with_mends(soonest.into_iter().chain([Mend::Force]).collect())
    }
}

impl<'a> Campaign<'a> {
    /// The checks that an attempt comes to: one for each actor, or one for them all if the rule is made together.
    pub(crate) fn castings(&self, who: &Who, attempt: &Attempt) -> Result<Vec<Casting<'a>>> {
        let actors = self.group(who)?;
        let (rule, _) = self.skill(&actors[0], &attempt.skill)?;
        let mut sources = rule.inputs.iter().filter_map(|input| input.source.as_ref());
        let together = sources.any(|source| source.reads(|slot| slot == slots::ACTORS));
        actors.chunks(if together { actors.len() } else { 1 }).map(|actors| self.casting(actors, attempt)).collect()
    }

    pub(crate) fn casting(&self, actors: &[Character], attempt: &Attempt) -> Result<Casting<'a>> {
        let (rule, own_subject) = self.skill(&actors[0], &attempt.skill)?;
        let given = attempt.with.settle(rule, &|name| self.is_name_or_group(name))?;
        let typed_subject = attempt.how.subject.as_deref().map(subject);
        Ok(Casting {
            rule,
            actors: actors.to_vec(),
            targets: self.groups(&given.targets)?,
            subject: own_subject.map(Ok).or(typed_subject).transpose()?,
            given,
            how: attempt.how.clone(),
        })
    }

    /// Looks up every input that is not among `given`.
    pub(crate) fn bind_with(&self, casting: &Casting, given: &Inputs, asker: Asker) -> Result<BoundCheck> {
        let Casting { rule, how, .. } = casting;
        let usual = match (rule.secret, asker) {
            (false, _) => Visibility::Open,
            (true, Asker::GameMaster | Asker::ForPlayersEyes) => Visibility::Secret,
            (true, Asker::Player { .. }) => Visibility::Blind,
        };
        let to_beat = casting.given.to_beat.clone().zip(rule.number_to_beat());
        let bound = BoundCheck {
            rule: rule.id().into(),
            title: rule.title.clone(),
            actors: casting.actors.clone(),
            targets: casting.targets.clone(),
            subject: casting.subject.clone(),
            origins: to_beat.map(|(number, input)| Step::ToBeat(number, input.name.clone())).into_iter().collect(),
            visibility: how.visibility.unwrap_or(usual),
            force: how.force,
            whole: how.whole,
            ..BoundCheck::default()
        };
        let mut bound = InputResolver::new(self, rule, asker, bound)
            .resolve(given)
            .map_err(|fault| asking_for_target(rule, &casting.targets, fault))?;
        bound.hidden.retain(|_| !how.shown);
        Ok(bound)
    }

    pub(crate) fn bind(&self, actors: &[Character], attempt: &Attempt, asker: Asker) -> Result<(&'a Rule, BoundCheck)> {
        let casting = self.casting(actors, attempt)?;
        Ok((casting.rule, self.bind_with(&casting, &casting.given.inputs, asker)?))
    }

    /// An earlier check with some inputs changed. What was looked up by way of those is looked up again, and all else
    /// stays as it was then.
    pub(crate) fn rebind(&self, rule: &Rule, old: &BoundCheck, changes: &Inputs) -> Result<BoundCheck> {
        let mut fresh = changes.iter().map(|(name, _)| rule.known_input(name)).collect::<Result<Vec<_>>>()?;
        for input in rule.input_order.iter().map(|&index| &rule.inputs[index]) {
            let is_fresh = |slot| fresh.iter().any(|changed| changed.slot == slot);
            if !old.given.contains(&input.name) && input.source.as_ref().is_some_and(|source| source.reads(is_fresh)) {
                fresh.push(input);
            }
        }
        let mut bound = old.clone();
        let is_kept = |name: &SmolStr| fresh.iter().all(|input| input.name != *name);
        bound.inputs.0.retain(|(name, _)| is_kept(name));
        bound.hidden.retain(is_kept);
        bound.given.retain(is_kept);
        let given = Named([&bound.inputs.0[..], &changes.0].concat());
        let fresh = fresh.iter().map(|input| input.slot).collect();
        InputResolver::new(self, rule, Asker::GameMaster, bound).only(fresh).resolve(&given)
    }

    /// A character has one procedure at a time.
    pub(crate) fn refuse_second_procedure(&self, rule: &Rule, bound: &BoundCheck) -> Result<()> {
        let actor = &bound.actors[0];
        if bound.whole || !rule.can_pause() || self.get::<u64>(&Key::Paused(actor.id))?.is_none() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Forbidden, format!("{} is in the middle of a procedure", actor.name))
            .with_mends(vec![Mend::EndProcedure { character: actor.id }]))
    }
}
