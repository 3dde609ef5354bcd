//! What a check's `remember` lines do to the campaign.
//!
//! The dice have fallen by now, so no effect refuses the check: otherwise only some rolls would count.

use indexmap::{IndexMap, IndexSet};
use rollbook_engine::play::Effect as RuleEffect;
use rollbook_engine::program::{self, Lasting, Look};
use rollbook_engine::{ErrorKind, Result, Rule, limits};

use crate::Campaign;
use crate::binding::ids;
use crate::conditions::NOBODY;
use crate::fact::Fit;
use crate::memory::Audience;
use crate::news::News;
use crate::reader::key_of;
use crate::stored::{BoundCheck, Change, Clock, Edit, Effect, Fact, Key, Sequel, Visibility};

impl Campaign<'_> {
    /// Gives what changed in words, and the effects that players did not learn of. A check that is played again gives
    /// the time at which it was `first_made`.
    pub(crate) fn apply_effects(
        &mut self,
        rule: &Rule,
        bound: &BoundCheck,
        effects: Vec<RuleEffect>,
        first_made: Option<Clock>,
    ) -> Result<(Vec<String>, Vec<Effect>)> {
        let is_seen = |effect: &Effect| bound.visibility == Visibility::Open && !effect.hidden;
        let audience = |effect: &Effect| if is_seen(effect) { Audience::Everyone } else { Audience::GameMaster };
        let mut applied = self.apply(rule, bound, effects, first_made.unwrap_or(self.clock()?), audience)?;
        let mut lines = Vec::new();
        for (key, before) in &applied.before {
            first_made.map_or(Ok(()), |first_made| self.catch_up_quietly(key, Some(first_made)))?;
            lines.extend(self.news_of(key, before)?.map(|news| match news {
                News::Ended(line) => line,
                News::Changed(line) | News::Prolonged(line) => format!("Remembered: {line}"),
            }));
        }
        // A wait tells of its conditions once, at its end.
        if rule.at_table.trigger.is_none() {
            lines.extend(self.new_conditions(applied.before.keys())?);
        }
        lines.extend(applied.remarks);
        applied.effects.retain(|effect| !is_seen(effect));
        Ok((lines, applied.effects))
    }

    /// Applies effects in order, as of the given time.
    pub(crate) fn apply(
        &mut self,
        rule: &Rule,
        bound: &BoundCheck,
        effects: Vec<RuleEffect>,
        now: Clock,
        audience: impl Fn(&Effect) -> Audience,
    ) -> Result<Applied> {
        let (mut applied, by) = (Applied::default(), Some(bound.actors[0].id).filter(|&id| id != NOBODY));
        for written in effects {
            if let Some((_, time)) = written.lasting.filter(|(_, time)| !(0..=limits::GAME_TIME).contains(time)) {
                let kept = time.clamp(0, limits::GAME_TIME);
                applied.remarks.insert(format!("A time of {time} minutes or rounds counts as {kept}"));
            }
            let keys = match &written.place {
                Look::Matching(memory, open) => self.keys_matching(memory, open, &written.keys)?,
                place => Vec::from_iter(key_of(place, &written.keys)),
            };
            for key in keys {
                let effect = self.placed(rule, bound, &written, key, now);
                if !applied.before.contains_key(&effect.key) {
                    applied.before.insert(effect.key.clone(), self.peek(&effect.key)?.unwrap_or_default());
                }
                match self.edit(&effect.key, &effect.edit, by, audience(&effect), Fit::Stop) {
                    Ok(remark) => applied.remarks.extend(remark),
                    Err(fault) if fault.kind() == ErrorKind::System => return Err(fault),
                    Err(fault) => _ = applied.remarks.insert(format!("Not kept: {fault}")),
                }
                applied.effects.push(effect);
            }
        }
        Ok(applied)
    }

    /// A rule's effect as an edit of one key, with its end on the clock.
    fn placed(&self, rule: &Rule, bound: &BoundCheck, effect: &RuleEffect, key: Key, now: Clock) -> Effect {
        let change = match effect.change {
            program::Change::Set => Change::Set,
            program::Change::Add => Change::Add,
            program::Change::Subtract => Change::Subtract,
            program::Change::Forget => Change::Forget,
            program::Change::Lift => Change::Lift,
        };
        let lasting =
            effect.lasting.or(self.usual_time(&key)).filter(|_| ![Change::Forget, Change::Lift].contains(&change));
        lasting.iter().for_each(|_| self.depend_on(&Key::Clock));
        let sequel = |rule| Sequel {
            rule,
            actors: ids(&bound.actors),
            targets: ids(&bound.targets),
            subject: bound.subject.clone(),
            visibility: if effect.hidden { Visibility::Secret } else { bound.visibility },
        };
        let edit = Edit {
            change,
            value: effect.value.clone(),
            end: lasting.map(|(kind, amount)| now.end_of(kind, amount)),
            delayed: matches!(lasting, Some((Lasting::After, _))),
            skill: rule.skill.clone(),
            then: effect.then.clone().map(sequel).map(Box::new),
        };
        Effect { key, edit, hidden: effect.hidden }
    }
}

#[derive(Default)]
pub struct Applied {
    pub effects: Vec<Effect>,
    /// Each fact that they touched, as it was.
    pub before: IndexMap<Key, Fact>,
    /// Of what did not fit.
    pub remarks: IndexSet<String>,
}
