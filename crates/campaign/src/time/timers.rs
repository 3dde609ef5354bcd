//! Timers that are up, and the rules that follow them.

use rollbook_engine::program::Lasting;
use rollbook_engine::{ErrorKind, Result};
use smol_str::SmolStr;

use crate::check::Resume;
use crate::resolver::Asker;
use crate::stored::{Change, CheckRecord, Clock, Edit, End, Fact, Key, Sequel};
use crate::{Attempt, Campaign, Manner, Phrase, ReplayDice, Who};

/// What is left of a fact, the rules that its timers set going, and any remarks.
type TimedOut = (Fact, Vec<Sequel>, Vec<String>);

impl Campaign<'_> {
    pub fn clock(&self) -> Result<Clock> {
        Ok(self.peek(&Key::Clock)?.unwrap_or_default())
    }

    /// A fact without the timers that are up, with the rules that follow those and remarks on what did not fit.
    pub(super) fn timed_out(&self, key: &Key, is_up: &dyn Fn(End) -> bool) -> Result<Option<TimedOut>> {
        let (Some(declared), Some(mut fact), now) = (self.declared(key)?, self.peek::<Fact>(key)?, self.clock()?)
        else {
            return Ok(None);
        };
        fact.each_end(|end| now.start_counting(end));
        let (mut sequels, mut remarks) = (Vec::new(), Vec::new());
        for (edit, applied) in fact.run_timers(&|edit| edit.end.is_some_and(is_up), &declared) {
            match applied {
                Ok(stopped) => remarks.extend(stopped.map(|stopped| self.remark(key, &stopped)).transpose()?),
                Err(fault) => remarks.push(format!("Not kept: {}: {fault}", self.label(key)?)),
            }
            sequels.extend(edit.then.map(|sequel| *sequel));
        }
        Ok(Some((fact, sequels, remarks)))
    }

    /// Brings a fact that was edited as of an earlier time up to the clock. A timer that a rule or an event follows
    /// stays for the next wait, which has the dice for it.
    pub(crate) fn catch_up_quietly(&mut self, key: &Key, edited_at: Option<Clock>) -> Result<()> {
        let (Some(declared), Some(mut fact), now) = (self.declared(key)?, self.peek::<Fact>(key)?, self.clock()?)
        else {
            return Ok(());
        };
        if let (Some((minute, entry)), Some(then)) = (&mut fact.since, edited_at)
            && *entry == self.next_entry()?
        {
            *minute = then.minute;
        }
        fact.each_end(|end| edited_at.map_or(now, |then| Clock { minute: then.minute, ..now }).start_counting(end));
        if self.events(rollbook_engine::program::Occasion::Ending, Some(key))?.is_empty() {
            let is_up = |edit: &Edit| edit.then.is_none() && edit.end.is_some_and(|end| now.has_reached(end));
            fact.run_timers(&is_up, &declared);
        }
        self.store(key, fact)
    }

    /// A rule that is refused now gives a remark, and never holds up the clock.
    pub(super) fn run_sequel(
        &mut self,
        sequel: &Sequel,
        dice: &mut ReplayDice,
    ) -> Result<Result<Option<CheckRecord>, String>> {
        let present = |ids: &[u32]| ids.iter().filter_map(|&id| self.character_by_id(id).transpose()).collect();
        let (actors, targets): (Result<Vec<_>>, Result<Vec<_>>) = (present(&sequel.actors), present(&sequel.targets));
        let (actors, against) = (actors?, targets?.iter().map(|one| Who::from(one.id)).collect());
        let Some(first) = actors.first() else { return Ok(Ok(None)) };
        let subject = sequel.subject.as_ref().map(ToString::to_string);
        let attempt = Attempt {
            with: Phrase { against, ..Phrase::default() },
            how: Manner { subject, visibility: Some(sequel.visibility), whole: true, ..Manner::default() },
            ..Attempt::of(&format!("{}/{}", self.book.id(), sequel.rule))
        };
        let bound = self.bind(&actors, &attempt, Asker::Sequel);
        match bound.and_then(|(rule, bound)| self.resolve(rule, bound, &Resume::default(), dice)) {
            Ok((roll, _)) => Ok(Ok(Some(roll))),
            Err(fault) if matches!(fault.kind(), ErrorKind::System | ErrorKind::FaceOwed | ErrorKind::BadFace) => {
                Err(fault)
            }
            Err(refusal) => {
                let title = self.book.title_of(&sequel.rule).unwrap_or(&sequel.rule);
                Ok(Err(format!("Not rolled: {}'s {title}, since {}", first.name, refusal.cause())))
            }
        }
    }

    /// Gives a timer to each fact that was kept for good before its book said how it ends.
    pub(super) fn adopt_ends(&mut self) -> Result<()> {
        let ends = |(name, memory): (&SmolStr, &rollbook_engine::program::Memory)| {
            memory.lasting.filter(|(lasting, _)| *lasting != Lasting::After).map(|_| name.clone())
        };
        let (ending, now): (Vec<_>, _) = (self.sheet.memories.iter().filter_map(ends).collect(), self.clock()?);
        let adopted = self.peek::<Vec<SmolStr>>(&Key::Ends)?.unwrap_or_default();
        for name in ending.iter().filter(|name| !adopted.contains(name)) {
            for (key, mut fact) in self.facts_of(name, &[])? {
                let Some((lasting, amount)) = self.usual_time(&key) else { continue };
                let adopt = |fact: &mut Fact| {
                    let edit = Edit::lasting(Change::Set, std::mem::take(&mut fact.value));
                    let timer =
                        (!edit.value.is_null()).then(|| Edit { end: Some(now.end_of(lasting, amount)), ..edit });
                    fact.timed.splice(..0, timer);
                };
                adopt(&mut fact);
                fact.known.iter_mut().for_each(|known| adopt(known));
                self.store(&key, fact)?;
            }
        }
        if adopted == ending { Ok(()) } else { self.put(Key::Ends, ending) }
    }

    /// What a check leaves for its scene begins once the time that it took has passed.
    pub(super) fn spare(&mut self, key: &Key) -> Result<()> {
        let (Some(mut fact), next) = (self.peek::<Fact>(key)?, self.clock()?.encounter + 1) else { return Ok(()) };
        fact.each_end(|end| match end {
            End::Encounter(encounter) | End::PastEncounter { encounter, .. } if *encounter == next => *encounter += 1,
            _ => {}
        });
        self.store(key, fact)
    }
}
