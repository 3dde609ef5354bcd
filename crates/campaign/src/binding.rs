//! From an attempt to all that its rule needs.

use rollbook_engine::program::{Cast, Look, NothingKnown, slots};
use rollbook_engine::wording::{field_in_words, folded, is_plain, listed, quoted, same_name, some_of, titled};
use rollbook_engine::{Error, ErrorKind, Inputs, Mend, Named, Result, Rule, Step, Value, refuse};
use smol_str::SmolStr;

use crate::Campaign;
use crate::attempt::Attempt;
use crate::casting::Casting;
use crate::reader::Trace;
use crate::refusals::asking_for_target;
use crate::resolver::{Asker, InputResolver};
use crate::stored::{BoundCheck, Character, Key, Visibility};

/// A subject as it is kept.
pub fn subject(typed: &str) -> Result<SmolStr> {
    let word = folded(typed, "-");
    if !(1..=100).contains(&word.chars().count()) || !word.chars().all(is_plain) {
        refuse!(BadInput, "{} cannot be a subject: it takes 1 to 100 plain letters", quoted(typed));
    }
    Ok(word.into())
}

pub fn ids(group: &[Character]) -> Vec<u32> {
    group.iter().map(|one| one.id).collect()
}

impl BoundCheck {
    /// "Ana: Trading vs Grum, on Silk"
    pub fn heading(&self) -> String {
        format!("{}: {}", listed(self.actors.iter().map(|one| &one.name), "and"), self.task())
    }

    /// "Trading vs Grum, on Silk"
    pub fn task(&self) -> String {
        let names: Vec<_> = self.targets.iter().map(|one| one.name.clone()).collect();
        let (mut task, targets) = (self.title.to_string(), some_of(&names, 6, "and"));
        task.extend((!targets.is_empty()).then(|| format!(" vs {targets}")));
        let subject = self.subject.as_ref().map(|subject| titled(&field_in_words(subject)).collect::<String>());
        task.extend(subject.filter(|subject| *subject != self.title).map(|subject| format!(", on {subject}")));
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
        let (actors, targets) = (&ids(&self.actors), &ids(&self.targets));
        let mut frame = rule.cast(Cast { actors, targets, subject: self.subject.as_deref() });
        let people = self.actors.iter().chain(&self.targets).chain(&self.others);
        let named = people.flat_map(|one| [Value::Character(one.id), one.name.as_str().into()]);
        frame[slots::CHARACTERS] = Value::List(named.collect());
        (frame[slots::FORCED], frame[slots::UNJUDGED]) = (self.force.into(), self.unjudged.is_some().into());
        for input in rule.inputs.iter().filter(|input| input.recalled) {
            frame[input.slot] = self.recalled.get(&input.name).cloned().unwrap_or_default();
        }
        rule.at_table
            .trigger
            .iter()
            .filter_map(|trigger| trigger.before)
            .for_each(|slot| frame[slot] = self.before.clone());
        frame
    }

    /// What it looked up once for all the actors of its group.
    pub(crate) fn shared(&self, rule: &Rule) -> Inputs {
        let found = |name| self.inputs.get(name).or(self.recalled.get(name)).cloned().unwrap_or_default();
        rule.inputs
            .iter()
            .filter(|input| input.is_shared())
            .map(|input| (input.name.clone(), found(&input.name)))
            .collect()
    }

    /// The frame that both rolling and odds start from.
    pub(crate) fn frame(&self, rule: &Rule, inputs: &Inputs) -> Result<Vec<Value>> {
        rule.bind_in(self.cast(rule), inputs, &mut NothingKnown)
    }
}

impl<'a> Campaign<'a> {
    /// Looks up every input that is not among `given`.
    pub(crate) fn bind_with(&self, casting: &Casting, given: &Inputs, asker: Asker) -> Result<BoundCheck> {
        self.bind_tracing(casting, given, asker, &mut Trace::default())
    }

    pub(crate) fn bind_tracing(
        &self,
        casting: &Casting,
        given: &Inputs,
        asker: Asker,
        trace: &mut Trace,
    ) -> Result<BoundCheck> {
        let Casting { rule, how, .. } = casting;
        if asker != Asker::Sequel {
            self.refuse_work_of_clock(casting, asker.version())?;
        }
        let usual = match (rule.secret, asker) {
            (false, _) => Visibility::Open,
            (true, Asker::Player { .. }) => Visibility::Blind,
            (true, _) => Visibility::Secret,
        };
        let to_beat = casting.given.to_beat.clone().zip(rule.number_to_beat());
        let to_beat = to_beat.map(|(number, input)| Step::ToBeat(number, input.name.clone()));
        let bound = BoundCheck {
            rule: rule.id().into(),
            title: casting.title.clone(),
            actors: casting.actors.clone(),
            targets: casting.targets.clone(),
            subject: casting.subject.clone(),
            origins: casting.left_out.iter().cloned().chain(to_beat).collect(),
            visibility: how.visibility.unwrap_or(usual),
            force: how.force,
            whole: how.whole,
            wait: how.wait,
            uses: casting.uses.clone(),
            before: casting.before.clone(),
            ..BoundCheck::default()
        };
        let (mut bound, consulted) = InputResolver::new(self, rule, asker, bound, trace)
            .sharing(&casting.shared)
            .resolve(given)
            .map_err(|fault| asking_for_target(rule, &casting.targets, fault))?;
        bound.hidden.retain(|_| !how.shown);
        let idle = casting.targets.iter().skip(rule.at_table.used_targets).find(|one| !consulted.contains(&one.id));
        match idle.filter(|_| rule.at_table.trigger.is_none() && asker != Asker::Sequel) {
            Some(idle) => refuse!(
                BadInput,
                "{} would make no difference to {} as it stands; leave out the name, or the number given in its place",
                idle.name,
                casting.title
            ),
            None => Ok(bound),
        }
    }

    pub(crate) fn bind(&self, actors: &[Character], attempt: &Attempt, asker: Asker) -> Result<(&'a Rule, BoundCheck)> {
        let casting = self.casting(actors, actors, attempt, false)?;
        Ok((casting.rule, self.bind_with(&casting, &casting.given.inputs, asker)?))
    }

    /// An earlier check with some inputs changed. What was looked up by way of those is looked up again, and all else
    /// stays as it was then.
    pub(crate) fn rebind(&self, rule: &Rule, old: &BoundCheck, changes: &Inputs) -> Result<BoundCheck> {
        self.rebind_tracing(rule, old, changes, Asker::GameMaster, &mut Trace::default())
    }

    pub(crate) fn rebind_tracing(
        &self,
        rule: &Rule,
        old: &BoundCheck,
        changes: &Inputs,
        asker: Asker,
        trace: &mut Trace,
    ) -> Result<BoundCheck> {
        let mut fresh = changes.iter().map(|(name, _)| rule.known_input(name)).collect::<Result<Vec<_>>>()?;
        for input in rule.input_order.iter().map(|&index| &rule.inputs[index]) {
            let is_fresh = |slot| fresh.iter().any(|changed| changed.slot == slot);
            let is_changed = |look: &Look| matches!(look, Look::Given(asked) | Look::Named(asked) if changes.iter().any(|own| same_name(own.0, asked)));
            let is_stale =
                input.source.as_ref().is_some_and(|source| source.reads(is_fresh) || source.looks(is_changed));
            if is_stale && !old.given.contains(&input.name) {
                fresh.push(input);
            }
        }
        let mut bound = old.clone();
        let is_kept = |name: &SmolStr| fresh.iter().all(|input| input.name != *name);
        bound.inputs.0.retain(|(name, _)| is_kept(name));
        bound.recalled.0.retain(|(name, _)| is_kept(name));
        bound.hidden.retain(is_kept);
        bound.given.retain(is_kept);
        let given = Named([&bound.inputs.0[..], &changes.0].concat());
        let fresh = fresh.iter().map(|input| input.slot).collect();
        Ok(InputResolver::new(self, rule, asker, bound, trace).only(fresh).resolve(&given)?.0)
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
