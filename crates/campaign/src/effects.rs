//! What a check's `remember` lines do to the campaign.
//!
//! The dice have fallen by now, so no effect refuses the check: otherwise only some rolls would count.

use indexmap::IndexSet;
use rollbook_engine::play::Effect as RuleEffect;
use rollbook_engine::program::{self, Lasting, Look};
use rollbook_engine::{ErrorKind, Result, Rule, limits};

use crate::Campaign;
use crate::binding::ids;
use crate::fact::Fit;
use crate::memory::Audience;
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
        let now = self.clock()?;
        let mut remarks = IndexSet::new();
        for (_, time) in effects.iter().filter_map(|effect| effect.lasting) {
            let kept = time.clamp(0, limits::GAME_TIME);
            remarks.extend((kept != time).then(|| format!("A time of {time} minutes or rounds counts as {kept}")));
        }
        let placed =
            effects.into_iter().filter_map(|effect| self.placed(rule, bound, effect, first_made.unwrap_or(now)));
        let mut effects: Vec<Effect> = placed.collect();
        let keys: IndexSet<Key> = effects.iter().map(|effect| effect.key.clone()).collect();
        let before = keys.iter().map(|key| self.state_of(key)).collect::<Result<Vec<_>>>()?;
        let is_seen = |effect: &Effect| bound.visibility == Visibility::Open && !effect.hidden;

        let mut lines = Vec::new();
        for effect in &effects {
            let audience = if is_seen(effect) { Audience::Everyone } else { Audience::GameMaster };
            match self.edit(&effect.key, &effect.edit, Some(bound.actors[0].id), audience, Fit::Stop) {
                Ok(remark) => remarks.extend(remark),
                Err(fault) if fault.kind() == ErrorKind::System => return Err(fault),
                Err(fault) => _ = remarks.insert(format!("Not kept: {fault}")),
            }
        }
        for (key, before) in keys.iter().zip(before) {
            if first_made.is_some() {
                self.catch_up_quietly(key)?;
            }
            let after = self.state_of(key)?;
            if after != before {
                let is_over = self.is_over(key)?;
                lines.push(if is_over {
                    format!("Ended: {}", self.label(key)?)
                } else {
                    format!("Remembered: {after}")
                });
            }
        }
        lines.extend(remarks);
        effects.retain(|effect| !is_seen(effect));
        Ok((lines, effects))
    }

    /// A rule's effect as an edit of one key, with its end on the clock.
    fn placed(&self, rule: &Rule, bound: &BoundCheck, effect: RuleEffect, now: Clock) -> Option<Effect> {
        let RuleEffect { place, keys, change, value, lasting, then, hidden } = effect;
        let key = key_of(&place, &keys)?;
        let change = match change {
            program::Change::Set => Change::Set,
            program::Change::Add => Change::Add,
            program::Change::Subtract => Change::Subtract,
            program::Change::Forget => Change::Forget,
        };
        let usual = if let Look::Memory(name) = &place { self.sheet.memories[name].lasting } else { None };
        let lasting = lasting.or(usual).filter(|_| change != Change::Forget);
        lasting.iter().for_each(|_| self.depend_on(&Key::Clock));
        let sequel = |rule| Sequel {
            rule,
            actors: ids(&bound.actors),
            targets: ids(&bound.targets),
            subject: bound.subject.clone(),
            visibility: if hidden { Visibility::Secret } else { bound.visibility },
        };
        let edit = Edit {
            change,
            value,
            end: lasting.map(|(kind, amount)| now.end_of(kind, amount)),
            delayed: matches!(lasting, Some((Lasting::After, _))),
            skill: rule.skill.clone(),
            then: then.map(sequel).map(Box::new),
        };
        Some(Effect { key, edit, hidden })
    }

    /// Whether a memory is gone, and has left nothing to tell of.
    fn is_over(&self, key: &Key) -> Result<bool> {
        let is_gone = matches!(key, Key::Memory(..)) && self.peek::<Fact>(key)?.is_none_or(|fact| fact.holds_nothing());
        Ok(is_gone && self.declared(key)?.is_some_and(|declared| declared.default.is_nothing()))
    }
}
