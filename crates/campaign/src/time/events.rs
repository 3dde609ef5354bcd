//! The book's events: whom each concerns, and what it does to them.

use rollbook_engine::program::{Cast, Expr, Look, Occasion, Trigger, eval, slots};
use rollbook_engine::{ErrorKind, Generator, Result, Rule, Step, Value, refuse};
use smol_str::SmolStr;

use crate::casting::Casting;
use crate::check::Resume;
use crate::conditions::NOBODY;
use crate::memory::Audience;
use crate::reader::{Reader, Trace, Version, key_of, or_null};
use crate::resolver::Asker;
use crate::stored::{Character, CheckRecord, Effect, Fact, Key, Part, Visibility};
use crate::{Campaign, Manner, ReplayDice};

/// Who and what an event happens to.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct About {
    pub actor: u32,
    pub target: Option<u32>,
    pub subject: Option<SmolStr>,
}

/// What came of an event.
#[derive(Default)]
pub struct Happened {
    pub lines: Vec<String>,
    pub roll: Option<CheckRecord>,
    /// Whether it could do anything next time, if none of its characters' facts changed meanwhile.
    pub may_recur: bool,
}

/// What the game master changed.
#[derive(Default)]
pub struct Cause {
    before: Value,
    secret: bool,
}

pub fn trigger(event: &Rule) -> &Trigger {
    event.at_table.trigger.as_ref().expect("every event has a trigger")
}

impl About {
    pub fn character(actor: u32) -> Self {
        Self { actor, ..Self::default() }
    }

    /// Who and what a fact is about, if it fits the event's place.
    pub fn of(event: &Rule, key: &Key) -> Option<Self> {
        let (look, written) = trigger(event).place.as_ref()?;
        let parts = match (look, key) {
            (Look::Memory(memory), Key::Memory(name, parts)) if memory == name => parts,
            (Look::Field, Key::Field(id, _)) => return Some(Self::character(*id)),
            _ => return None,
        };
        let mut about = Self::default();
        let mut fits = |written: &Expr, part: &Part| match (written, part) {
            (Expr::Slot(slots::ACTOR), Part::Character(id)) => {
                about.actor = *id;
                true
            }
            (Expr::Slot(slot), _) => about.fill(*slot, part),
            _ => written.constant().is_some_and(|constant| Part::of(constant) == *part),
        };
        (written.len() == parts.len() && written.iter().zip(parts).all(|(key, part)| fits(key, part))).then_some(about)
    }

    fn fill(&mut self, slot: usize, part: &Part) -> bool {
        match (slot, part) {
            (slots::TARGET | slots::TASK, Part::Character(id)) => self.target = Some(*id),
            (slots::SUBJECT | slots::TASK, Part::Word(word)) => self.subject = Some(word.clone()),
            (slots::TASK, Part::Both(parts)) => return parts.iter().all(|part| self.fill(slot, part)),
            _ => return false,
        }
        true
    }

    fn frame(&self, event: &Rule) -> Vec<Value> {
        let (actors, targets) = (&[self.actor], self.target.as_slice());
        event.cast(Cast { actors, targets, subject: self.subject.as_deref() })
    }

    /// The fact that the event is about.
    pub fn key(&self, event: &Rule) -> Option<Key> {
        let ((look, written), frame) = (trigger(event).place.as_ref()?, self.frame(event));
        let value = |key: &Expr| if let Expr::Slot(slot) = key { Some(&frame[*slot]) } else { key.constant() }.cloned();
        key_of(look, &written.iter().map(value).collect::<Option<Vec<_>>>()?)
    }
}

impl<'a> Campaign<'a> {
    /// The events of one occasion. With a key, only those that are about its memory or its field.
    pub(crate) fn events(&self, occasion: Occasion, key: Option<&Key>) -> Result<Vec<&'a Rule>> {
        let place =
            |key: &Key| if let Key::Memory(name, _) | Key::Field(_, name) = key { Some(name.clone()) } else { None };
        let events = self.sheet.events.iter().filter(|event| event.occasion == occasion);
        let events = events.filter(|event| key.is_none_or(|key| event.place.is_some() && event.place == place(key)));
        events.map(|event| self.book.event(&event.name)).collect()
    }

    /// Those whom an event may concern.
    pub(super) fn candidates(&self, event: &Rule) -> Result<Vec<About>> {
        let trigger = trigger(event);
        let mut candidates: Vec<_> = match &trigger.place {
            Some((Look::Memory(name), _)) => {
                self.facts_of(name, &[])?.iter().filter_map(|(key, _)| About::of(event, key)).collect()
            }
            _ => {
                let slots = About::default().frame(event).len();
                self.suspects(trigger.condition.as_ref(), slots)?.into_iter().map(About::character).collect()
            }
        };
        candidates.sort();
        Ok(candidates)
    }

    /// Whether an event concerns someone now.
    pub(super) fn concerns(&self, event: &Rule, about: &About, cause: &Cause, reader: &mut Reader) -> Result<bool> {
        let (trigger, mut frame) = (trigger(event), about.frame(event));
        if let Some(key) = about.key(event).filter(|_| trigger.occasion != Occasion::Change)
            && reader.fact(&key)?.holds_nothing()
        {
            return Ok(false);
        }
        trigger.before.iter().for_each(|&slot| frame[slot] = cause.before.clone());
        let condition = trigger.condition.as_ref().map(|condition| or_null(eval(condition, &mut frame, reader)));
        Ok(condition.transpose().map_err(|fault| event.locate(fault))?.is_none_or(|holds| holds.holds()))
    }

    /// The minute and the entry from which an event's memory counts, or the campaign's start.
    pub(super) fn since(&self, event: &Rule, about: &About) -> Result<(i64, u64)> {
        let fact = about.key(event).map(|key| self.peek::<Fact>(&key)).transpose()?.flatten();
        Ok(fact.and_then(|fact| fact.since).unwrap_or_default())
    }

    /// The first minute from this one on at which one of the event's intervals ends.
    pub(super) fn end_of_interval(&self, event: &Rule, about: &About, from: i64) -> Result<Option<i64>> {
        let Some(interval) = &trigger(event).interval else { return Ok(None) };
        let minutes = or_null(eval(interval, &mut about.frame(event), &mut Reader::new(self, Version::Truth)))?;
        let minutes = match minutes.as_i64() {
            _ if minutes.is_null() => return Ok(None),
            Some(minutes @ 1..) => minutes,
            _ => refuse!(Arithmetic, "an interval is a whole number of minutes from 1, and this is {minutes}"),
        };
        let (since, _) = self.since(event, about)?;
        let intervals = ((from - since - 1).div_euclid(minutes) + 1).max(1);
        Ok(Some(since.saturating_add(intervals.saturating_mul(minutes))))
    }

    /// Runs an event if it concerns them. One that is refused is reported, and never holds up the clock.
    pub(super) fn happen(
        &mut self,
        event: &Rule,
        about: &About,
        cause: &Cause,
        dice: &mut ReplayDice,
    ) -> Result<Happened> {
        self.try_to_happen(event, about, cause, dice).or_else(|fault| match fault.kind() {
            ErrorKind::System | ErrorKind::FaceOwed | ErrorKind::BadFace => Err(fault),
            _ => Ok(Happened { lines: vec![self.not_done(event, about, &fault)?], ..Happened::default() }),
        })
    }

    pub(super) fn not_done(&self, event: &Rule, about: &About, fault: &rollbook_engine::Error) -> Result<String> {
        Ok(format!("{} is left undone for {}: {fault}", event.title, self.about_in_words(about)?))
    }

    pub(super) fn about_in_words(&self, About { actor, target, subject }: &About) -> Result<String> {
        let people = [*actor].into_iter().filter(|&id| id != NOBODY).chain(*target).map(Part::Character);
        self.part_in_words(&Part::Both(people.chain(subject.clone().map(Part::Word)).collect()))
    }

    /// Where a secret bears on an event, the truth and what players believe each go their own way.
    fn try_to_happen(&mut self, event: &Rule, about: &About, cause: &Cause, dice: &mut ReplayDice) -> Result<Happened> {
        let concern = |this: &Self, version| {
            let mut reader = Reader::new(this, version);
            this.concerns(event, about, cause, &mut reader).map(|concerns| (concerns, reader.trace))
        };
        let (is_concerned, mut trace) = concern(self, Version::Truth)?;
        let is_believed = !cause.secret && if trace.secret { concern(self, Version::Known)?.0 } else { is_concerned };
        let mut happened = Happened::default();
        let casting = (is_concerned || is_believed).then(|| self.casting_of_event(event, about, cause)).transpose()?;
        match casting.flatten() {
            Some(mut casting) if event.throws_dice() && is_concerned => {
                let is_open = is_believed && !casting.actors[0].npc;
                casting.how.visibility = Some(if is_open { Visibility::Open } else { Visibility::Secret });
                let bound = self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster)?;
                happened.roll = Some(self.resolve(event, bound, &Resume::default(), dice)?.0);
            }
            Some(casting) if !event.throws_dice() => {
                trace.secret |= cause.secret;
                if is_concerned {
                    happened = self.run_quietly(&casting, Version::Truth, &mut trace)?;
                }
                if is_believed && trace.secret {
                    happened.may_recur |= self.run_quietly(&casting, Version::Known, &mut trace)?.may_recur;
                }
            }
            _ => {}
        }
        happened.may_recur |= happened.roll.is_some() || !trace.is_all_about(about.actor);
        Ok(happened)
    }

    /// `None` if one of its characters has left.
    fn casting_of_event<'e>(&self, event: &'e Rule, about: &About, cause: &Cause) -> Result<Option<Casting<'e>>> {
        let character = |id| match id {
            NOBODY => Ok(Some(Character { id, name: String::new(), npc: true })),
            _ => self.character_by_id(id),
        };
        let (Some(actor), target @ (None | Some(Some(_)))) =
            (character(about.actor)?, about.target.map(character).transpose()?)
        else {
            return Ok(None);
        };
        Ok(Some(Casting {
            targets: Vec::from_iter(target.flatten()),
            subject: about.subject.clone(),
            how: Manner { whole: true, ..Manner::default() },
            before: cause.before.clone(),
            ..Casting::of(event, vec![actor])
        }))
    }

    /// An event that throws no dice leaves no record of its own, only its changes and what it tells.
    fn run_quietly(&mut self, casting: &Casting, version: Version, trace: &mut Trace) -> Result<Happened> {
        let bound = self.bind_tracing(casting, &casting.given.inputs, Asker::Clock(version), trace)?;
        let stage = bound.play(casting.rule, &Resume::default(), &mut ReplayDice::new(Generator::seeded(0), None))?;
        let audience = match version {
            Version::Known => Audience::Players,
            _ if trace.secret => Audience::GameMaster,
            _ => Audience::Everyone,
        };
        let applied = self.apply(casting.rule, &bound, stage.played.effects, self.clock()?, |_: &Effect| audience)?;
        let told = stage.explanation.steps.into_iter().filter_map(|marked| match marked.step {
            Step::Consequence(line) => Some(line),
            _ => None,
        });
        let is_changed =
            |(key, before): (&Key, &Fact)| self.peek::<Fact>(key).map(|now| now.unwrap_or_default() != *before);
        let may_recur = applied.before.iter().map(is_changed).collect::<Result<Vec<_>>>()?.contains(&true);
        Ok(Happened { lines: told.chain(applied.remarks).collect(), roll: None, may_recur })
    }

    /// Makes the game master's change to a fact, and runs the events that follow it.
    pub(crate) fn with_events_of_change(
        &mut self,
        key: &Key,
        audience: Audience,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let events = self.events(Occasion::Change, Some(key))?;
        let declared = if events.is_empty() { None } else { self.declared(key)? };
        let Some(declared) = declared else { return change(self) };
        let before = self.peek::<Fact>(key)?.unwrap_or_default().current(&declared, None);
        change(self)?;
        let (cause, dice) = (Cause { before, secret: audience == Audience::GameMaster }, Generator::seeded(0));
        for (event, about) in events.into_iter().filter_map(|event| Some((event, About::of(event, key)?))) {
            let told = self.try_to_happen(event, &about, &cause, &mut ReplayDice::new(dice.clone(), None))?.lines;
            self.asides.extend(told);
        }
        Ok(())
    }
}
