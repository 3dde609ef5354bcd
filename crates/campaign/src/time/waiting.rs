//! One wait, from its first tick to its last.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;
use rollbook_engine::program::Occasion;
use rollbook_engine::{ErrorKind, Result, Rule, limits, refuse};

use super::events::{About, Cause, Happened, trigger};
use super::report::Passed;
use super::schedule::{Resting, Schedule};
use crate::campaign::all_opened;
use crate::check::Spent;
use crate::reader::Version;
use crate::stored::{CheckRecord, End, Fact, Key, Sequel};
use crate::{Campaign, Logged, ReplayDice, Span};

/// The order of things that fall at one tick. An event comes before the timers that end then, so what lasts three
/// hours meets three hourly events.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Start,
    EndedByRest,
    Rest,
    Midnight,
    Round,
    Interval,
    Ended,
    Sequel,
}

/// Each number is a place in one of the wait's lists.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Event(usize, About),
    Timers(usize),
    Sequel(usize),
}

/// Within a stage, characters come in the order of their adding, and one character's memories in that of their making.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    tick: i64,
    stage: Stage,
    actor: u32,
    since: (i64, u64),
    job: Job,
}

struct Wait<'w, 'a, 'd> {
    campaign: &'w mut Campaign<'a>,
    dice: &'w mut ReplayDice<'d>,
    schedule: Schedule,
    queue: BTreeSet<Turn>,
    /// The turn that is under way.
    now: Turn,
    /// The events that recur within this wait.
    events: Vec<&'a Rule>,
    /// The events that can do nothing more until a fact about this character changes.
    idle: HashMap<u32, BTreeSet<(usize, About)>>,
    timed: IndexSet<Key>,
    sequels: Vec<Sequel>,
    /// Whose facts have changed at this tick.
    touched: BTreeSet<u32>,
    /// Whether a character was in a condition when last seen, by the condition's place in the book.
    conditions: HashMap<(u32, usize), bool>,
    events_run: usize,
    passed: Passed,
}

impl Campaign<'_> {
    /// Moves the clock, and reports what mattered.
    pub fn wait(&mut self, span: Span, resting: Resting, dice: &mut ReplayDice) -> Result<Logged> {
        if span == Span::Rest && resting == Resting::Barred {
            refuse!(BadInput, "a rest cannot be waited with no rest; give a length of time, such as 8h");
        }
        self.wait_sparing(span.checked()?, resting, &[], dice)
    }

    /// Passes the time that checks took, if it was asked for and there is any.
    pub(crate) fn pass(&mut self, spent: Spent, dice: &mut ReplayDice) -> Result<Option<Logged>> {
        if spent.minutes == 0 || spent.is_unfinished {
            return dice.refuse_spare_faces().map(|()| None);
        }
        let resting = if spent.restless { Resting::Barred } else { Resting::OnlyInDays };
        self.wait_sparing(Span::Minutes(spent.minutes).checked()?, resting, &spent.changed, dice).map(Some)
    }

    fn wait_sparing(&mut self, span: Span, resting: Resting, spared: &[Key], dice: &mut ReplayDice) -> Result<Logged> {
        let schedule = Schedule::new(self.clock()?, span, resting, self.sheet);
        self.adopt_ends()?;
        for key in spared.iter().filter(|_| schedule.ends_encounter) {
            if key.is_fact() { self.spare(key) } else { self.keep_offer_open(key) }?;
        }
        let now = Turn { tick: 0, stage: Stage::Start, actor: 0, since: (0, 0), job: Job::Timers(0) };
        let (queue, events, idle, timed, sequels, touched, conditions, events_run, passed) = Default::default();
        let mut wait = Wait {
            campaign: self,
            dice,
            schedule,
            queue,
            now,
            events,
            idle,
            timed,
            sequels,
            touched,
            conditions,
            events_run,
            passed,
        };
        wait.begin()?;
        let tick = wait.run()?;
        let Wait { schedule, passed, .. } = wait;
        dice.refuse_spare_faces()?;
        self.put(Key::Clock, schedule.clock_at(tick))?;
        self.report(span, &schedule, tick, passed)
    }
}

impl Wait<'_, '_, '_> {
    fn begin(&mut self) -> Result<()> {
        if self.schedule.ends_encounter {
            self.passed.rolls = self.campaign.stop_all(self.dice)?;
            self.run_all(Occasion::Encounter)?;
        }
        self.campaign.put(Key::Clock, self.schedule.clock_at(0))?;
        if self.schedule.is_march {
            self.run_all(Occasion::March)?;
        }
        for occasion in [Occasion::Rest, Occasion::Midnight, Occasion::Round, Occasion::Interval] {
            let is_met = occasion == Occasion::Interval && self.schedule.passes_minutes();
            if is_met || self.schedule.next(occasion, 0).is_some() {
                self.events.extend(self.campaign.events(occasion, None)?);
            }
        }
        for event in 0..self.events.len() {
            self.campaign
                .candidates(self.events[event])?
                .into_iter()
                .try_for_each(|about| self.expect(event, about))?;
        }
        let finish = self.schedule.clock_at(self.schedule.last);
        let horizon = if finish.rest > self.schedule.start.rest { i64::MAX } else { finish.minute };
        for (key, fact) in all_opened::<Fact>(self.campaign.ledger.due(horizon, usize::MAX)?)? {
            self.expect_timers(&key, &fact, 0);
        }
        self.follow_edits(0)
    }

    fn run_all(&mut self, occasion: Occasion) -> Result<()> {
        let mut turns = Vec::new();
        for event in self.campaign.events(occasion, None)? {
            turns.extend(self.campaign.candidates(event)?.into_iter().map(|about| (event, about)));
        }
        turns.sort_by_key(|(_, about)| about.actor);
        turns.iter().try_for_each(|(event, about)| self.happen(event, about).map(drop))
    }

    /// Gives the tick at which the wait ends.
    fn run(&mut self) -> Result<i64> {
        loop {
            let is_tick_over = self.queue.first().is_none_or(|next| next.tick > self.now.tick);
            if is_tick_over && self.meets_a_stop()? {
                return Ok(self.now.tick);
            }
            let Some(turn) = self.queue.pop_first() else { return Ok(self.schedule.last) };
            if is_tick_over {
                self.campaign.put(Key::Clock, self.schedule.clock_at(turn.tick))?;
            }
            self.now = turn.clone();
            match turn.job {
                Job::Event(event, about) => self.recur(event, about)?,
                Job::Timers(key) => self.time_out(&self.timed[key].clone())?,
                Job::Sequel(sequel) => match self.campaign.run_sequel(&self.sequels[sequel], self.dice)? {
                    Ok(roll) => self.keep(Happened { roll, ..Happened::default() })?,
                    Err(remark) => _ = self.passed.remarks.insert(remark),
                },
            }
            self.follow_edits(turn.tick + self.schedule.least_delay())?;
        }
    }

    /// Queues an event's next occasion.
    fn expect(&mut self, event: usize, about: About) -> Result<()> {
        let (rule, schedule) = (self.events[event], &self.schedule);
        let (occasion, since) = (trigger(rule).occasion, self.campaign.since(rule, &about)?);
        let stage = match occasion {
            Occasion::Rest => Stage::Rest,
            Occasion::Midnight => Stage::Midnight,
            Occasion::Round => Stage::Round,
            _ => Stage::Interval,
        };
        let turn =
            Turn { tick: self.now.tick, stage, actor: about.actor, since, job: Job::Event(event, about.clone()) };
        let from = (turn.tick + i64::from(turn <= self.now)).max(1);
        let tick = match schedule.minute_from(from).filter(|_| stage == Stage::Interval) {
            None => schedule.next(occasion, from),
            Some(minute) => match self.campaign.end_of_interval(rule, &about, minute) {
                Ok(minute) => minute.and_then(|minute| schedule.tick_of_minute(minute)),
                Err(fault) if fault.kind() == ErrorKind::System => return Err(fault),
                Err(fault) => {
                    self.passed.remarks.insert(self.campaign.not_done(rule, &about, &fault)?);
                    None
                }
            },
        };
        self.queue.extend(tick.filter(|&tick| tick <= schedule.last).map(|tick| Turn { tick, ..turn }));
        Ok(())
    }

    /// Queues a fact's timers, none of them before `earliest`.
    fn expect_timers(&mut self, key: &Key, fact: &Fact, earliest: i64) {
        for end in fact.ends() {
            let Some(tick) = self.schedule.tick_of(end).map(|tick| tick.max(earliest)) else { continue };
            let stage = if matches!(end, End::Rest(_)) { Stage::EndedByRest } else { Stage::Ended };
            if tick <= self.schedule.last {
                let job = Job::Timers(self.timed.insert_full(key.clone()).0);
                self.queue.insert(Turn { tick, stage, actor: key.owner().unwrap_or(0), since: (0, 0), job });
            }
        }
    }

    /// A changed fact may have new timers, and may make an event concern its characters again.
    fn follow_edits(&mut self, earliest: i64) -> Result<()> {
        for key in std::mem::take(&mut self.campaign.edited) {
            self.campaign.peek::<Fact>(&key)?.inspect(|fact| self.expect_timers(&key, fact, earliest));
            let characters = key.characters();
            for (event, rule) in self.events.clone().into_iter().enumerate() {
                let each = match &trigger(rule).place {
                    None => characters.iter().copied().map(About::character).collect(),
                    Some(_) => Vec::from_iter(About::of(rule, &key)),
                };
                each.into_iter().try_for_each(|about| self.expect(event, about))?;
            }
            for id in characters {
                let idle = self.idle.remove(&id).unwrap_or_default();
                idle.into_iter().try_for_each(|(event, about)| self.expect(event, about))?;
                self.touched.insert(id);
            }
        }
        Ok(())
    }

    fn recur(&mut self, event: usize, about: About) -> Result<()> {
        let (rule, minute) = (self.events[event], self.campaign.clock()?.minute);
        // An interval may have begun anew since this turn was queued.
        let is_due = self.now.stage != Stage::Interval
            || self.campaign.end_of_interval(rule, &about, minute) == Ok(Some(minute));
        if !is_due || self.happen(rule, &about)? {
            return self.expect(event, about);
        }
        self.idle.entry(about.actor).or_default().insert((event, about));
        Ok(())
    }

    fn happen(&mut self, event: &Rule, about: &About) -> Result<bool> {
        self.events_run += 1;
        if self.events_run > limits::EVENTS_IN_WAIT {
            refuse!(Limit, "one wait may hold at most {} events; wait for a shorter time", limits::EVENTS_IN_WAIT);
        }
        let happened = self.campaign.happen(event, about, &Cause::default(), self.dice)?;
        let may_recur = happened.may_recur;
        self.keep(happened).map(|()| may_recur)
    }

    fn keep(&mut self, Happened { lines, roll, .. }: Happened) -> Result<()> {
        self.passed.remarks.extend(lines);
        let at = Some(self.schedule.clock_at(self.now.tick));
        self.passed.rolls.extend(roll.map(|roll| CheckRecord { at, ..roll }));
        if self.passed.rolls.len() > limits::RULES_IN_WAIT {
            refuse!(Limit, "one wait may run at most {} rules; wait for a shorter time", limits::RULES_IN_WAIT);
        }
        Ok(())
    }

    /// Runs a fact's timers that are up. The events of its ending come first, so that they can still read it.
    fn time_out(&mut self, key: &Key) -> Result<()> {
        let (now, stage, passes_minutes) = (self.campaign.clock()?, self.now.stage, self.schedule.passes_minutes());
        let is_up = |end| match end {
            End::Rest(_) => now.has_reached(end),
            _ if stage == Stage::EndedByRest => false,
            End::Round { .. } => passes_minutes || now.has_reached(end),
            _ => now.has_reached(end),
        };
        let endings = self.campaign.events(Occasion::Ending, Some(key))?;
        if !endings.is_empty() && self.campaign.timed_out(key, &is_up)?.is_some_and(|(left, ..)| left.holds_nothing()) {
            let mut each = endings.into_iter().filter_map(|event| Some((event, About::of(event, key)?)));
            each.try_for_each(|(event, about)| self.happen(event, &about).map(drop))?;
        }
        let Some((fact, sequels, remarks)) = self.campaign.timed_out(key, &is_up)? else { return Ok(()) };
        self.passed.remarks.extend(remarks);
        for sequel in sequels {
            let (actor, job) = (sequel.actors.first().copied().unwrap_or(0), Job::Sequel(self.sequels.len()));
            self.queue.insert(Turn { stage: Stage::Sequel, actor, job, ..self.now.clone() });
            self.sequels.push(sequel);
        }
        self.campaign.store(key, fact)
    }

    /// Whether someone has just come into a condition that stops a wait.
    fn meets_a_stop(&mut self) -> Result<bool> {
        let campaign = &*self.campaign;
        for id in std::mem::take(&mut self.touched) {
            for (place, condition) in campaign.book.conditions()?.iter().enumerate().filter(|own| own.1.stops_waits) {
                let now = campaign.in_condition(condition, id, Version::Truth)?;
                let (Some(label), seen) = (now.clone(), self.conditions.insert((id, place), now.is_some())) else {
                    continue;
                };
                let earlier = || campaign.in_condition(condition, id, Version::Earlier).map(|label| label.is_some());
                if !seen.map_or_else(earlier, Ok)? {
                    self.passed.stops.push(label);
                }
            }
        }
        Ok(!self.passed.stops.is_empty())
    }
}
