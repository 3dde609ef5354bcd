//! Checks that the game master asks of players.

use rollbook_engine::wording::listed;
use rollbook_engine::{Error, ErrorKind, Generator, Result, Rule, Step, refuse};

use crate::binding::ids;
use crate::casting::{Casting, is_made_together};
use crate::check::{Resume, Spent};
use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, EntryKind, Key, Shared, Visibility};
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
    /// Leaves a check for each of these characters to roll. It stays one check of the whole group.
    pub fn ask(&mut self, who: &Who, attempt: &Attempt) -> Result<Logged> {
        if attempt.how.wait {
            refuse!(
                BadInput,
                "players roll when they are ready, so an asked check passes no time; `wait` once they have"
            );
        }
        let (castings, mut check) = (self.castings(who, attempt)?, String::new());
        let group: Vec<_> = castings.iter().flat_map(|casting| casting.actors.clone()).collect();
        let asked_with = (group.len() > 1).then_some((self.next_entry()?, ids(&group)));
        for casting in &castings {
            // A request that could not be rolled is refused now, to the one who can mend it.
            let bound = self.bind_with(casting, &casting.given.inputs, Asker::GameMaster)?;
            bound.rehearse(casting.rule)?;
            let kept = Attempt {
                skill: attempt.skill.clone(),
                with: self.by_number(casting.rule, &attempt.with, &bound)?,
                how: Manner { visibility: Some(bound.visibility.when_asked()), ..attempt.how.clone() },
                asked_with: asked_with.clone(),
            };
            check = self.asked_in_words(&casting.actors[0], &kept)?;
            casting.actors.iter().try_for_each(|actor| self.put(Key::Asked(actor.id), kept.clone()))?;
        }
        let title = format!("Asked of {}: {check}", listed(group.iter().map(|one| &one.name), "and"));
        let lines = [title].into_iter().chain(castings[0].left_out.iter().map(Step::words)).collect();
        self.record_lines(EntryKind::Ask, lines, ids(&group))
    }

    /// The phrase with its characters by number, so that it still holds after one is renamed.
    fn by_number(&self, rule: &Rule, phrase: &Phrase, bound: &BoundCheck) -> Result<Phrase> {
        let to_beat = phrase.settle(rule, &|name| self.is_name_or_group(name))?.to_beat.map(Who::Typed);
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
        let title = self.meant(actor, attempt, false).map_or(attempt.skill.as_str().into(), |meant| meant.title);
        let comma = if attempt.with.against.is_empty() && attempt.with != Phrase::default() { "," } else { "" };
        Ok(format!("{title}{comma} {}", self.phrase_with_names(&attempt.with)?.in_words()).trim_end().to_owned())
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

    /// Those who were asked at once with this character, and have yet to roll.
    fn still_asked(&self, attempt: &Attempt) -> Result<Vec<Character>> {
        let mut waiting = Vec::new();
        for &id in attempt.asked_with.iter().flat_map(|(_, group)| group) {
            if self.peek::<Attempt>(&Key::Asked(id))?.is_some_and(|own| own.asked_with == attempt.asked_with) {
                waiting.extend(self.peek::<Character>(&Key::Character(id))?);
            }
        }
        Ok(waiting)
    }

    /// The check that is asked of a character. If its rule is made together, it is that of all who were asked.
    pub(crate) fn casting_of_asked(&self, actor: &Character, attempt: &Attempt) -> Result<Casting<'a>> {
        let alone = self.casting(std::slice::from_ref(actor), &[], attempt, false)?;
        match attempt.asked_with.is_some() && is_made_together(alone.rule) {
            true => self.casting(&self.still_asked(attempt)?, &[], attempt, false),
            false => Ok(alone),
        }
    }

    /// Rolls the requests that wait for these characters or, with `cancel`, withdraws them.
    pub fn answer(&mut self, who: &Who, cancel: bool, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let mut logged = Vec::new();
        for actor in self.group(who)? {
            let Some(attempt) = self.get::<Attempt>(&Key::Asked(actor.id))? else { continue };
            let shared = attempt.asked_with.as_ref().map(|(entry, _)| Key::Shared(*entry));
            dice.shared = shared.as_ref().map(|key| self.get(key)).transpose()?.flatten().unwrap_or_default();
            let entry = if cancel {
                self.clear(Key::Asked(actor.id))?;
                self.draft(EntryKind::Ask, vec![format!("{} is no longer asked to roll", actor.name)], vec![actor.id])?
            } else {
                let casting =
                    Casting { shared: dice.shared.inputs.clone(), ..self.casting_of_asked(&actor, &attempt)? };
                casting.actors.iter().try_for_each(|one| self.clear(Key::Asked(one.id)))?;
                let bound = self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster)?;
                self.check_entry(EntryKind::Check, casting.rule, bound, Resume::default(), dice)?.0
            };
            if let Some(key) = shared {
                let is_needed = dice.shared != Shared::default() && !self.still_asked(&attempt)?.is_empty();
                self.put_or_clear(key, is_needed.then(|| dice.shared.clone().into()))?;
            }
            logged.push(self.record(entry)?);
        }
        if logged.is_empty() {
            refuse!(BadInput, "no roll is being asked for");
        }
        self.finish_checks(logged, Spent::default(), dice)
    }
}
