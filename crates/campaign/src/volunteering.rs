//! Checks that players make unasked. Where only the game master knows what one is against, it waits to be judged.

use rollbook_engine::program::{Input, slots};
use rollbook_engine::{Error, ErrorKind, Mend, Result, Role, Rule};

use crate::check::Resume;
use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, EntryKind};
use crate::{Attempt, Campaign, Logged, Manner, Phrase, ReplayDice};

pub fn is_of_target(input: &Input) -> bool {
    input.source.as_ref().is_some_and(|source| source.reads(|slot| slot == slots::TARGET || slot == slots::TARGETS))
}

/// Whether what is thrown follows from the target, so that no die can fall before one is named.
pub fn needs_target(rule: &Rule) -> bool {
    rule.offered().any(|input| input.is_required() && input.role.is_none() && is_of_target(input))
}

impl<'a> Campaign<'a> {
    /// A refusal as a player may hear it. One that may tell of something hidden is kept for the game master.
    pub fn veiled(&self, refusal: Error) -> Error {
        let free = refusal.mends().iter().find(|mend| matches!(mend, Mend::Wait { .. }));
        match refusal.kind() {
            ErrorKind::System => refusal,
            ErrorKind::BadFace | ErrorKind::FaceOwed => Error::new(refusal.kind(), "those faces do not fit the dice"),
            kind if refusal.is_open() => Error::new(kind, refusal.cause()).with_hint(match free {
                Some(Mend::Wait { until, .. }) => format!("it is free again {until}"),
                _ => String::new(),
            }),
            _ => {
                self.withheld.replace(Some(refusal));
                Error::new(ErrorKind::Forbidden, "that cannot be done just now; the game master has been shown why")
            }
        }
    }

    /// If it lacks a number to beat or a target, the dice fall now and the game master judges them after.
    pub fn volunteer(&mut self, actor: &Character, attempt: &Attempt, dice: &mut ReplayDice) -> Result<Logged> {
        if attempt.with.against.is_empty() {
            // With nobody else named, this refusal can speak only of what the player knows.
            self.volunteered(actor, attempt, true).map_err(|refusal| self.veiled(refusal.open_if(true)))?;
        }
        let made = self
            .volunteered(actor, attempt, false)
            .and_then(|(rule, bound, _)| self.check_entry(EntryKind::Check, rule, bound, Resume::default(), dice));
        let entry = made.and_then(|(entry, _)| dice.refuse_spare_faces().map(|()| entry));
        self.record(entry.map_err(|refusal| self.veiled(refusal))?)
    }

    /// What judging a check makes it an attempt at. None if it has been judged.
    pub(crate) fn attempt_judged(&self, check: &BoundCheck, judgement: &Phrase) -> Option<Attempt> {
        let (with, subject) = (check.unjudged.as_ref()?.followed_by(judgement), check.subject.as_deref());
        let skill = check.named_as.clone().unwrap_or_else(|| format!("{}/{}", self.book.id(), check.rule_name()));
        let how =
            Manner { subject: subject.map(str::to_owned), visibility: Some(check.visibility), ..Manner::default() };
        Some(Attempt { skill, with, how, asked_with: None })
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
        let (rule, mut inputs, is_aimed) = (casting.rule, casting.given.inputs.clone(), !casting.targets.is_empty());
        if !is_aimed
            && needs_target(rule)
            && rule.offered().all(|own| !is_of_target(own) || inputs.get(&own.name).is_none())
        {
            return Err(Error::new(ErrorKind::MissingInput, format!("{} needs a target who is here", casting.title)));
        }
        let bind = |inputs: &_| self.bind_with(&casting, inputs, Asker::Player { as_known });
        let as_given = bind(&inputs).and_then(|bound| Ok((bound.rehearse(rule)?, bound)));
        let opposing = [Role::Difficulty, Role::OpponentResult, Role::Opponent].map(|role| rule.input_for(role));
        let to_beat = rule.number_to_beat();
        let lacks_opposition = match &as_given {
            Ok(_) if is_aimed && to_beat.is_none_or(|to_beat| to_beat.default.is_none()) => false,
            Ok((_, bound)) => opposing.iter().flatten().all(|input| bound.inputs.get(&input.name).is_none()),
            Err(refusal) => matches!(refusal.kind(), ErrorKind::MissingInput | ErrorKind::BadInput),
        };
        if !lacks_opposition
            || to_beat.is_none() && (is_aimed || rule.at_table.most_targets == 0 || !rule.throws_dice())
        {
            return as_given.map(|(dice, bound)| (rule, bound, dice));
        }
        to_beat.inspect(|to_beat| inputs.push(&to_beat.name, to_beat.kind.example().as_str()));
        let unjudged = bind(&inputs).and_then(|mut bound| {
            let of_target = rule.inputs.iter().filter(|input| to_beat.is_none() && is_of_target(input));
            bound.hidden.extend(to_beat.into_iter().chain(of_target).map(|own| own.name.clone()));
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
