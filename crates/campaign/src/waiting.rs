//! Letting time pass. Timers come up in the order of the clock, so a long wait equals its pieces.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rollbook_engine::wording::{counted, duration};
use rollbook_engine::{ErrorKind, Result, limits, refuse};

use crate::campaign::all_opened;
use crate::check::Resume;
use crate::resolver::Asker;
use crate::stored::{CheckRecord, Clock, Edit, End, Entry, EntryKind, Fact, Key, Sequel, Telling, Tells};
use crate::{Attempt, Campaign, Logged, Manner, Phrase, ReplayDice, Span, Who};

/// A wait under way.
struct Wait {
    start: Clock,
    finish: Clock,
    /// The facts to look at, by the minute at which a timer of theirs is up.
    queue: BTreeMap<i64, IndexSet<Key>>,
    /// For each fact, whether the last of its timers was a delayed edit.
    timed_out: IndexMap<Key, Option<bool>>,
    remarks: IndexSet<String>,
    rolls: Vec<CheckRecord>,
}

impl Wait {
    /// Queues a fact's timers that are up by the end of the wait, none of them before `earliest`.
    fn enqueue(&mut self, key: &Key, fact: &Fact, earliest: i64) {
        for end in fact.ends().filter(|&end| self.finish.has_reached(end)) {
            let minute = match end {
                End::Encounter(_) => self.start.minute,
                End::Round { minute, .. } => (minute + 1).min(self.finish.minute),
                End::Minute(minute) => minute,
                End::Rest(_) => self.finish.minute,
            };
            if minute.max(earliest) <= self.finish.minute {
                self.queue.entry(minute.max(earliest)).or_default().insert(key.clone());
            }
        }
    }

    /// The encounter ends as a wait begins, and a rest takes effect as it ends.
    fn clock_at(&self, minute: i64) -> Clock {
        Clock {
            minute,
            rest: if minute == self.finish.minute { self.finish.rest } else { self.start.rest },
            ..self.finish
        }
    }
}

impl Campaign<'_> {
    pub fn clock(&self) -> Result<Clock> {
        Ok(self.peek(&Key::Clock)?.unwrap_or_default())
    }

    /// Moves the clock, and reports what ended or fell due.
    pub fn wait(&mut self, span: Span, dice: &mut ReplayDice) -> Result<Logged> {
        let start = self.clock()?;
        let finish = start.after(span.checked()?, self.sheet.rest_minutes);
        let (queue, timed_out, remarks, rolls) = Default::default();
        let mut wait = Wait { start, finish, queue, timed_out, remarks, rolls };
        let horizon = if finish.rest > start.rest { i64::MAX } else { finish.minute };
        for (key, fact) in all_opened::<Fact>(self.ledger.due(horizon, usize::MAX)?)? {
            wait.enqueue(&key, &fact, start.minute);
            wait.timed_out.insert(key, None);
        }
        while let Some((minute, keys)) = wait.queue.pop_first() {
            self.put(Key::Clock, wait.clock_at(minute))?;
            let mut sequels = Vec::new();
            keys.iter().try_for_each(|key| self.time_out(key, &mut wait).map(|more| sequels.extend(more)))?;
            sequels.sort_by_key(|sequel| sequel.actors.first().copied());
            sequels.iter().try_for_each(|sequel| self.run_sequel(sequel, &mut wait, dice))?;
        }
        dice.refuse_spare_faces()?;
        self.put(Key::Clock, finish)?;
        self.report(span, wait)
    }

    /// Runs a fact's timers that are up, and gives the rules that follow them.
    fn time_out(&mut self, key: &Key, wait: &mut Wait) -> Result<Vec<Sequel>> {
        let (Some(declared), Some(mut fact), now) = (self.declared(key)?, self.peek::<Fact>(key)?, self.clock()?)
        else {
            return Ok(vec![]);
        };
        let mut sequels = Vec::new();
        for (edit, applied) in fact.run_timers(&|edit| edit.end.is_some_and(|end| now.has_reached(end)), &declared) {
            wait.timed_out.insert(key.clone(), Some(edit.delayed));
            match applied {
                Ok(stopped) => wait.remarks.extend(stopped.map(|stopped| self.remark(key, &stopped)).transpose()?),
                Err(fault) => _ = wait.remarks.insert(format!("Not kept: {}: {fault}", self.label(key)?)),
            }
            sequels.extend(edit.then.map(|sequel| *sequel));
        }
        self.store(key, fact).map(|()| sequels)
    }

    /// Brings a fact that was edited as of an earlier time up to the clock. A timer with a rule to run stays for the
    /// next wait, which has the dice for it.
    pub(crate) fn catch_up_quietly(&mut self, key: &Key) -> Result<()> {
        let (Some(declared), Some(mut fact), now) = (self.declared(key)?, self.peek::<Fact>(key)?, self.clock()?)
        else {
            return Ok(());
        };
        fact.run_timers(
            &|edit: &Edit| edit.then.is_none() && edit.end.is_some_and(|end| now.has_reached(end)),
            &declared,
        );
        self.store(key, fact)
    }

    /// A rule that is refused now is reported, and never holds up the clock.
    fn run_sequel(&mut self, sequel: &Sequel, wait: &mut Wait, dice: &mut ReplayDice) -> Result<()> {
        if wait.rolls.len() == limits::RULES_IN_WAIT {
            refuse!(Limit, "one wait may run at most {} rules; wait for a shorter time", limits::RULES_IN_WAIT);
        }
        let present = |ids: &[u32]| ids.iter().filter_map(|&id| self.character_by_id(id).transpose()).collect();
        let (actors, targets): (Result<Vec<_>>, Result<Vec<_>>) = (present(&sequel.actors), present(&sequel.targets));
        let (actors, against) = (actors?, targets?.iter().map(|one| Who::from(one.id)).collect());
        let Some(first) = actors.first() else { return Ok(()) };
        let subject = sequel.subject.as_ref().map(ToString::to_string);
        let attempt = Attempt {
            skill: sequel.rule.to_string(),
            with: Phrase { against, ..Phrase::default() },
            how: Manner { subject, visibility: Some(sequel.visibility), whole: true, ..Manner::default() },
        };
        let bound = self.bind(&actors, &attempt, Asker::GameMaster);
        match bound.and_then(|(rule, bound)| self.resolve(rule, bound, &Resume::default(), dice)) {
            Ok(roll) => wait.rolls.push(roll),
            Err(fault) if matches!(fault.kind(), ErrorKind::System | ErrorKind::FaceOwed | ErrorKind::BadFace) => {
                return Err(fault);
            }
            Err(refusal) => {
                wait.remarks.insert(format!("Not rolled: {}'s {}, since {}", first.name, sequel.rule, refusal.cause()));
            }
        }
        // What it set going comes up a minute later at the soonest, so that no rule can keep the clock where it is.
        let soonest = self.clock()?.minute + 1;
        std::mem::take(&mut self.edited).iter().try_for_each(|key| {
            self.peek::<Fact>(key).map(|fact| fact.iter().for_each(|fact| wait.enqueue(key, fact, soonest)))
        })
    }

    fn report(&mut self, span: Span, Wait { start, finish, timed_out, remarks, rolls, .. }: Wait) -> Result<Logged> {
        let minutes = duration((finish.minute - start.minute) as u64);
        let passed = match span {
            Span::Rounds(rounds) => format!("{} later", counted(rounds as usize, "round")),
            Span::Encounter => "The encounter ends".to_owned(),
            Span::Rest => format!("After a rest of {minutes}"),
            Span::Minutes(_) | Span::Until(_) | Span::Tomorrow => format!("{minutes} later"),
        };
        let mut lines = vec![format!("{passed}: it is {finish}")];
        let mut characters: IndexSet<u32> = rolls.iter().flat_map(|roll| roll.bound.characters()).collect();
        for (key, was_delayed) in timed_out.iter().filter_map(|(key, was_delayed)| Some((key, (*was_delayed)?))) {
            lines.extend(self.news_of(key, was_delayed)?);
            characters.extend(key.characters());
        }
        lines.extend(remarks);
        let entry = self.draft(EntryKind::Wait, lines, characters.into_iter().collect())?;
        self.record(Entry { rolls, told: Some(Telling::new(Tells::Wait)), ..entry })
    }
}
