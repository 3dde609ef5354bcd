//! Checks that the game master asks of players, and those that players make unasked.

use rollbook_engine::wording::listed;
use rollbook_engine::{Error, ErrorKind, Generator, Result, Role, Rule, Step, refuse};

use crate::binding::ids;
use crate::check::Resume;
use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, EntryKind, Key, Visibility};
use crate::{Attempt, Campaign, Family, Logged, Manner, Phrase, ReplayDice, Who};

/// A roll that someone has yet to make, as the game master sees it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct AskedRoll {
    pub of: Character,
    /// Such as "Fishing vs 6".
    pub check: String,
}

/// A refusal may name a hidden number or a secret entry, so a player hears only that there was one.
pub fn veiled(refusal: Error) -> Error {
    match refusal.kind() {
        ErrorKind::System => refusal,
        ErrorKind::BadFace | ErrorKind::FaceOwed => Error::new(refusal.kind(), "those faces do not fit the dice"),
        _ => Error::new(ErrorKind::Forbidden, "that cannot be done just now; the game master can tell why"),
    }
}

impl Visibility {
    /// A player who is asked for a check knows that it is made.
    pub fn when_asked(self) -> Self {
        if self == Self::Secret { Self::Blind } else { self }
    }
}

impl BoundCheck {
    /// Plays it with dice that count for nothing, to meet any refusal now. It gives the first dice of the actor's own,
    /// if players may know them.
    pub(crate) fn rehearse(&self, rule: &Rule) -> Result<Option<String>> {
        let stage = self.play(rule, &Resume::default(), &mut ReplayDice::new(Generator::seeded(0), None))?;
        let first = stage.explanation.steps.iter().find_map(|marked| match &marked.step {
            Step::Throw(throw) if throw.own => Some((throw, marked.hidden)),
            _ => None,
        });
        Ok(first.filter(|(_, hidden)| !hidden).map(|(throw, _)| throw.picked_up()))
    }
}

impl<'a> Campaign<'a> {
    /// Leaves a check for each of these characters to roll.
    pub fn ask(&mut self, who: &Who, attempt: &Attempt) -> Result<Logged> {
        let (group, mut check) = (self.group(who)?, String::new());
        for actor in &group {
            // A request that could not be rolled is refused now, to the one who can mend it.
            let (rule, bound) = self.bind(std::slice::from_ref(actor), attempt, Asker::GameMaster)?;
            bound.rehearse(rule)?;
            let how = Manner { visibility: Some(bound.visibility.when_asked()), ..attempt.how.clone() };
            let kept =
                Attempt { skill: attempt.skill.clone(), with: self.by_number(rule, &attempt.with, &bound)?, how };
            check = self.asked_in_words(actor, &kept)?;
            self.put(Key::Asked(actor.id), kept)?;
        }
        let names = listed(group.iter().map(|one| &one.name), "and");
        self.record_lines(EntryKind::Ask, vec![format!("Asked of {names}: {check}")], ids(&group))
    }

    /// The phrase with its characters by number, so that it still holds after one is renamed.
    fn by_number(&self, rule: &Rule, phrase: &Phrase, bound: &BoundCheck) -> Result<Phrase> {
        let to_beat = phrase.settle(rule, &|name| self.is_name(name))?.to_beat.map(Who::Typed);
        let inputs = phrase.inputs.iter().map(|(name, given)| {
            self.with_characters(rule.known_input(name)?, given, &bound.actors).map(|given| (name, given))
        });
        Ok(Phrase {
            against: ids(&bound.targets).into_iter().map(Who::from).chain(to_beat).collect(),
            modifier: phrase.modifier,
            inputs: inputs.collect::<Result<_>>()?,
        })
    }

    /// A phrase as it would be typed.
    pub fn phrase_with_names(&self, phrase: &Phrase) -> Result<Phrase> {
        let named = |who: &Who| match who {
            Who::Id { character } => self.name_of(*character).map(Who::Typed),
            typed => Ok(typed.clone()),
        };
        let inputs = phrase.inputs.iter().map(|(name, value)| Ok((name, self.with_names(value.clone())?)));
        let against = phrase.against.iter().map(named).collect::<Result<_>>()?;
        Ok(Phrase { against, modifier: phrase.modifier, inputs: inputs.collect::<Result<_>>()? })
    }

    fn asked_in_words(&self, actor: &Character, attempt: &Attempt) -> Result<String> {
        let title = self.skill(actor, &attempt.skill).map_or(attempt.skill.as_str(), |(rule, _)| &rule.title);
        Ok(format!("{title} {}", self.phrase_with_names(&attempt.with)?).trim_end().to_owned())
    }

    /// Who has yet to roll, and what.
    pub(crate) fn asked(&self) -> Result<Vec<AskedRoll>> {
        let mut asked = Vec::new();
        for (key, attempt) in self.family(Family::Asked)? {
            if let Some(of) = self.peek(&Key::Character(key.characters()[0]))? {
                asked.push(AskedRoll { check: self.asked_in_words(&of, &attempt)?, of });
            }
        }
        Ok(asked)
    }

    /// Rolls the requests that wait for these characters or, with `cancel`, withdraws them.
    pub fn answer(&mut self, who: &Who, cancel: bool, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let mut logged = Vec::new();
        for actor in self.group(who)? {
            let Some(attempt) = self.get::<Attempt>(&Key::Asked(actor.id))? else { continue };
            self.clear(Key::Asked(actor.id))?;
            let entry = if cancel {
                self.draft(EntryKind::Ask, vec![format!("{} is no longer asked to roll", actor.name)], vec![actor.id])?
            } else {
                let (rule, bound) = self.bind(&[actor], &attempt, Asker::GameMaster)?;
                self.check_entry(EntryKind::Check, rule, bound, Resume::default(), dice)?
            };
            logged.push(self.record(entry)?);
        }
        if logged.is_empty() {
            refuse!(BadInput, "no roll is being asked for");
        }
        dice.refuse_spare_faces().map(|()| logged)
    }

    /// A player's own check. If it needs a number to beat, the dice fall now and the game master judges them after.
    pub fn volunteer(&mut self, actor: &Character, attempt: &Attempt, dice: &mut ReplayDice) -> Result<Logged> {
        // With nobody else named, this refusal can speak only of what the player knows. Its mends are not for them.
        self.volunteered(actor, attempt, true).map_err(|refusal| Error::new(refusal.kind(), refusal.cause()))?;
        let made = self
            .volunteered(actor, attempt, false)
            .and_then(|(rule, bound, _)| self.check_entry(EntryKind::Check, rule, bound, Resume::default(), dice));
        let entry = made.and_then(|entry| dice.refuse_spare_faces().map(|()| entry)).map_err(veiled)?;
        self.record(entry)
    }

    /// Only the game master knows what a check is against, so a rule's default opponent or difficulty is not assumed.
    /// With the check come the dice that its actor would pick up.
    pub(crate) fn volunteered(
        &self,
        actor: &Character,
        attempt: &Attempt,
        as_known: bool,
    ) -> Result<(&'a Rule, BoundCheck, Option<String>)> {
        let casting = self.casting(std::slice::from_ref(actor), attempt)?;
        let (rule, mut inputs) = (casting.rule, casting.given.inputs.clone());
        let bind = |inputs: &_| self.bind_with(&casting, inputs, Asker::Player { as_known });
        let as_given = bind(&inputs).and_then(|bound| Ok((bound.rehearse(rule)?, bound)));
        let opposing = [Role::Difficulty, Role::OpponentResult, Role::Opponent].map(|role| rule.input_for(role));
        let lacks_opposition = match &as_given {
            Ok((_, bound)) => opposing.iter().flatten().all(|input| bound.inputs.get(&input.name).is_none()),
            Err(refusal) => matches!(refusal.kind(), ErrorKind::MissingInput | ErrorKind::BadInput),
        };
        let Some(to_beat) = rule.number_to_beat().filter(|_| lacks_opposition) else {
            return as_given.map(|(dice, bound)| (rule, bound, dice));
        };
        inputs.push(&to_beat.name, to_beat.kind.example().as_str());
        let unjudged = bind(&inputs).and_then(|mut bound| {
            bound.hidden.push(to_beat.name.clone());
            // It ends at its first total, so a procedure that is waiting, perhaps in secret, does not stand in its way.
            let bound = BoundCheck { unjudged: Some(attempt.with.clone()), whole: true, ..bound };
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
