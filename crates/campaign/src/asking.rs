//! Checks that the game master asks of players.

use rollbook_engine::wording::listed;
use rollbook_engine::{Generator, Inputs, Result, Rule, Step, limits, refuse};

use crate::binding::ids;
use crate::casting::{Casting, is_made_together};
use crate::check::{Resume, Spent};
use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, Entry, EntryKind, Key, Shared, Visibility};
use crate::{Attempt, Campaign, Family, Logged, Manner, Phrase, ReplayDice, Who};

/// A roll that someone has yet to make, as the game master sees it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct AskedRoll {
    pub of: Character,
    /// Which of their requests it is.
    pub number: u32,
    /// Such as "Fishing vs 6".
    pub check: String,
}

/// How a request is answered.
#[derive(Default)]
pub struct Answering {
    /// Which request. Otherwise the oldest is rolled, or all are withdrawn.
    pub number: Option<u32>,
    /// Inputs that the request left open.
    pub inputs: Inputs,
    pub force: bool,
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
                "players roll when they are ready, so an asked check passes no time"; "`wait` once they have"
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
            casting.actors.iter().try_for_each(|actor| self.put(self.new_request(actor)?, kept.clone()))?;
        }
        let title = format!("Asked of {}: {check}", listed(group.iter().map(|one| &one.name), "and"));
        let lines = [title].into_iter().chain(castings[0].left_out.iter().map(Step::words)).collect();
        self.record_lines(EntryKind::Ask, lines, ids(&group))
    }

    /// The first key for a request that has never been used, even by an entry that was undone.
    fn new_request(&self, of: &Character) -> Result<Key> {
        if self.requests_of(of.id)?.len() >= limits::REQUESTS {
            refuse!(Limit, "{} has {} requests waiting; roll or withdraw some first", of.name, limits::REQUESTS);
        }
        let (mut used, mut free) = (0, u32::MAX);
        while free - used > 1 {
            let middle = used.midpoint(free);
            *if self.ledger.has_used(&Key::Asked(of.id, middle))? { &mut used } else { &mut free } = middle;
        }
        Ok(Key::Asked(of.id, free))
    }

    /// What is asked of a character, oldest first, each under its number.
    pub(crate) fn requests_of(&self, character: u32) -> Result<Vec<(u32, Attempt)>> {
        let numbered = |(key, attempt)| if let Key::Asked(_, number) = key { Some((number, attempt)) } else { None };
        let mut requests: Vec<_> = self.family(Family::AskedOf(character))?.into_iter().filter_map(numbered).collect();
        requests.sort_by_key(|request| request.0);
        Ok(requests)
    }

    /// The request of this number, or else the oldest.
    pub(crate) fn request_of(&self, character: u32, number: Option<u32>) -> Result<Option<(u32, Attempt)>> {
        Ok(self.requests_of(character)?.into_iter().find(|own| number.is_none_or(|number| number == own.0)))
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

    /// Who has yet to roll, and what, in the order of the asking.
    pub(crate) fn asked(&self) -> Result<Vec<AskedRoll>> {
        let mut asked = Vec::new();
        for (key, attempt) in self.family(Family::Asked)? {
            if let (&Key::Asked(_, number), Some(of)) = (&key, self.peek(&Key::Character(key.characters()[0]))?) {
                let roll = AskedRoll { check: self.asked_in_words(&of, &attempt)?, number, of };
                asked.push((self.ledger.used_after(&key, 0)?, roll));
            }
        }
        asked.sort_by_key(|(entry, roll)| (*entry, roll.of.id));
        Ok(asked.into_iter().map(|(_, roll)| roll).collect())
    }

    /// Those who were asked at once for this, and have yet to roll, each with their request's key.
    fn still_asked(&self, attempt: &Attempt) -> Result<Vec<(Character, Key)>> {
        let mut waiting = Vec::new();
        for &id in attempt.asked_with.iter().flat_map(|(_, group)| group) {
            let same = self.requests_of(id)?.into_iter().find(|(_, own)| own.asked_with == attempt.asked_with);
            if let Some(key) = same.map(|(number, _)| Key::Asked(id, number))
                && self.peek::<Attempt>(&key)?.is_some()
            {
                waiting.extend(self.peek::<Character>(&Key::Character(id))?.map(|one| (one, key)));
            }
        }
        Ok(waiting)
    }

    /// The check that is asked of a character. If its rule is made together, it is that of all who were asked.
    pub(crate) fn casting_of_asked(&self, actor: &Character, attempt: &Attempt) -> Result<Casting<'a>> {
        let alone = self.casting(std::slice::from_ref(actor), &[], attempt, false)?;
        if attempt.asked_with.is_none() || !is_made_together(alone.rule) {
            return Ok(alone);
        }
        let together: Vec<_> = self.still_asked(attempt)?.into_iter().map(|(one, _)| one).collect();
        self.casting(&together, &[], attempt, false)
    }

    /// Rolls one request for each of these characters.
    pub fn answer(&mut self, who: &Who, how: &Answering, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let (mut logged, mut answered) = (Vec::new(), Vec::new());
        for actor in self.group(who)? {
            let request = self.request_of(actor.id, how.number)?.filter(|_| !answered.contains(&actor));
            let Some((number, mut attempt)) = request else { continue };
            attempt.with.inputs.0.extend(how.inputs.0.iter().cloned());
            attempt.how.force |= how.force;
            let shared = attempt.asked_with.as_ref().map(|(entry, _)| self.get(&Key::Shared(*entry)));
            dice.shared = shared.transpose()?.flatten().unwrap_or_default();
            let casting = Casting { shared: dice.shared.inputs.clone(), ..self.casting_of_asked(&actor, &attempt)? };
            let fellows = self.still_asked(&attempt)?.into_iter().filter(|(one, _)| casting.actors.contains(one));
            fellows.map(|(_, key)| key).chain([Key::Asked(actor.id, number)]).try_for_each(|key| self.clear(key))?;
            let bound = self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster)?;
            let (entry, _) = self.check_entry(EntryKind::Check, casting.rule, bound, Resume::default(), dice)?;
            logged.push(self.record_answer(entry, &attempt, Some(&dice.shared))?);
            answered.extend(casting.actors);
        }
        self.finish_checks(unless_none(logged, how.number)?, Spent::default(), dice)
    }

    /// Withdraws the request of this number, or else all that these characters have.
    pub fn withdraw(&mut self, who: &Who, number: Option<u32>) -> Result<Vec<Logged>> {
        let mut logged = Vec::new();
        for actor in self.group(who)? {
            let meant = |request: &(u32, Attempt)| number.is_none_or(|number| number == request.0);
            for (number, attempt) in self.requests_of(actor.id)?.into_iter().filter(meant) {
                let line =
                    format!("{} is no longer asked to roll {}", actor.name, self.asked_in_words(&actor, &attempt)?);
                self.clear(Key::Asked(actor.id, number))?;
                logged.push(self.record_answer(
                    self.draft(EntryKind::Ask, vec![line], vec![actor.id])?,
                    &attempt,
                    None,
                )?);
            }
        }
        unless_none(logged, number)
    }

    /// What the other side has thrown is kept only while some of the group have yet to roll.
    fn record_answer(&mut self, entry: Entry, attempt: &Attempt, thrown: Option<&Shared>) -> Result<Logged> {
        if let Some(key) = attempt.asked_with.as_ref().map(|(entry, _)| Key::Shared(*entry)) {
            match thrown.filter(|&thrown| *thrown != Shared::default()) {
                _ if self.still_asked(attempt)?.is_empty() => self.clear(key)?,
                Some(thrown) => self.put(key, thrown.clone())?,
                None => {}
            }
        }
        self.record(entry)
    }
}

fn unless_none(logged: Vec<Logged>, number: Option<u32>) -> Result<Vec<Logged>> {
    match (logged.is_empty(), number) {
        (true, Some(_)) => {
            refuse!(BadInput, "that request has been rolled or withdrawn meanwhile, so nothing was done")
        }
        (true, None) => refuse!(BadInput, "no roll is being asked for"),
        _ => Ok(logged),
    }
}
