//! Checks that players make unasked. Only the game master knows what one is against, so it waits to be judged.

use rollbook_engine::program::slots;
use rollbook_engine::{Error, ErrorKind, Result, Role, Rule};

use crate::check::Resume;
use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, EntryKind};
use crate::{Attempt, Campaign, Logged, ReplayDice, veiled};

impl<'a> Campaign<'a> {
    /// If it needs a number to beat or a target, the dice fall now and the game master judges them after.
    pub fn volunteer(&mut self, actor: &Character, attempt: &Attempt, dice: &mut ReplayDice) -> Result<Logged> {
        // With nobody else named, this refusal can speak only of what the player knows. Its mends are not for them.
        self.volunteered(actor, attempt, true).map_err(|refusal| Error::new(refusal.kind(), refusal.cause()))?;
        let made = self
            .volunteered(actor, attempt, false)
            .and_then(|(rule, bound, _)| self.check_entry(EntryKind::Check, rule, bound, Resume::default(), dice));
        let entry = made.and_then(|(entry, _)| dice.refuse_spare_faces().map(|()| entry)).map_err(veiled)?;
        self.record(entry)
    }

    /// What judging a check makes it an attempt at.
    pub(crate) fn attempt_judged(&self, unjudged: &BoundCheck) -> Attempt {
        Attempt::of(
            &unjudged.named_as.clone().unwrap_or_else(|| format!("{}/{}", self.book.id(), unjudged.rule_name())),
        )
    }

    /// A rule's default opponent or difficulty is not assumed. With the check come the dice that its actor would pick up.
    pub(crate) fn volunteered(
        &self,
        actor: &Character,
        attempt: &Attempt,
        as_known: bool,
    ) -> Result<(&'a Rule, BoundCheck, Option<String>)> {
        // The rule is the one on the player's button, even where a secret would make the word mean another.
        let casting = self.casting(std::slice::from_ref(actor), &[], attempt, true)?;
        let (rule, mut inputs) = (casting.rule, casting.given.inputs.clone());
        let bind = |inputs: &_| self.bind_with(&casting, inputs, Asker::Player { as_known });
        let as_given = bind(&inputs).and_then(|bound| Ok((bound.rehearse(rule)?, bound)));
        let opposing = [Role::Difficulty, Role::OpponentResult, Role::Opponent].map(|role| rule.input_for(role));
        let lacks_opposition = match &as_given {
            Ok((_, bound)) => opposing.iter().flatten().all(|input| bound.inputs.get(&input.name).is_none()),
            Err(refusal) => matches!(refusal.kind(), ErrorKind::MissingInput | ErrorKind::BadInput),
        };
        let to_beat = rule.number_to_beat();
        if !lacks_opposition || to_beat.is_none() && (rule.at_table.most_targets == 0 || !rule.throws_dice()) {
            return as_given.map(|(dice, bound)| (rule, bound, dice));
        }
        to_beat.inspect(|to_beat| inputs.push(&to_beat.name, to_beat.kind.example().as_str()));
        let unjudged = bind(&inputs).and_then(|mut bound| {
            let reads_target = |slot| slot == slots::TARGET || slot == slots::TARGETS;
            let of_target =
                rule.inputs.iter().filter(|input| input.source.as_ref().is_some_and(|own| own.reads(reads_target)));
            bound
                .hidden
                .extend(to_beat.into_iter().chain(of_target.filter(|_| to_beat.is_none())).map(|own| own.name.clone()));
            let (unjudged, named_as) = (Some(attempt.with.clone()), Some(attempt.skill.clone()));
            // It ends at its first total, so a procedure that is waiting, perhaps in secret, does not stand in its way.
            let bound = BoundCheck { unjudged, named_as, whole: true, ..bound };
            Ok((bound.rehearse(rule)?, bound))
        });
        let (dice, bound) = match (unjudged, as_given) {
            (Ok(ready @ (Some(_), _)), _) | (_, Ok(ready)) | (Ok(ready), _) => Ok(ready),
            (Err(other), _) if matches!(other.kind(), ErrorKind::MissingInput | ErrorKind::Forbidden) => Err(other),
            (_, refusal) => refusal,
        }?;
        Ok((rule, bound, dice))
    }
}
