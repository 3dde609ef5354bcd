use rollbook_engine::play::Throw;
use rollbook_engine::wording::listed;
use rollbook_engine::{ErrorKind, Result, refuse};

use crate::check::{Resume, Spent};
use crate::stored::{BoundCheck, CheckRecord, Entry, EntryKind, Key};
use crate::{Campaign, Family, Logged, ReplayDice, Who};

impl Campaign<'_> {
    /// The entries at which procedures wait.
    pub(crate) fn paused(&self) -> Result<Vec<Entry>> {
        self.family(Family::Paused)?.into_iter().map(|(_, entry)| self.entry(entry)).collect()
    }

    pub(crate) fn paused_steps(&self) -> Result<Vec<Logged>> {
        self.paused()?.into_iter().map(|entry| self.logged(entry, false)).collect()
    }

    /// Takes a paused procedure one step on, or with `whole` to its end.
    pub fn again(&mut self, who: Option<&Who>, whole: bool, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        self.go_on(EntryKind::Again, who, whole, dice)
    }

    pub fn stop(&mut self, who: Option<&Who>, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        self.go_on(EntryKind::Stop, who, false, dice)
    }

    /// Refuses to go on from a step that is no longer where any procedure waits.
    pub fn refuse_unless_waiting_at(&self, entry: Option<u64>) -> Result<()> {
        if entry.is_some() && !self.family::<u64>(Family::Paused)?.iter().any(|own| Some(own.1) == entry) {
            refuse!(BadInput, "that procedure has gone on or ended meanwhile, so nothing was done");
        }
        Ok(())
    }

    /// Ends every paused procedure as `stop` would, since its encounter is over.
    pub(crate) fn stop_all(&mut self, dice: &mut ReplayDice) -> Result<Vec<CheckRecord>> {
        let (mut waiting, mut stopped) = (self.waiting()?, Vec::new());
        waiting.sort_by_key(|(_, check)| check.bound.actors[0].id);
        for (earlier, check) in waiting {
            self.clear(Key::Paused(check.bound.actors[0].id))?;
            let resume = Resume { eager: false, ..self.resuming(earlier, &check, true)? };
            // A book that has changed since may no longer fit the procedure, which must not hold up the clock.
            match self
                .book
                .rule(check.bound.rule_name())
                .and_then(|rule| self.resolve(rule, check.bound, &resume, dice))
            {
                Ok((record, _)) => stopped.push(record),
                Err(fault) if matches!(fault.kind(), ErrorKind::System | ErrorKind::FaceOwed) => return Err(fault),
                Err(refusal) => {
                    self.asides.push(format!("The procedure of entry {earlier} is dropped: {}", refusal.cause()))
                }
            }
        }
        Ok(stopped)
    }

    fn waiting(&self) -> Result<Vec<(u64, CheckRecord)>> {
        Ok(self.paused()?.into_iter().filter_map(|entry| Some((entry.id, *entry.check?))).collect())
    }

    fn resuming(&self, earlier: u64, check: &CheckRecord, stop: bool) -> Result<Resume> {
        let (throws, stage) = (self.throws_up_to(earlier)?, check.stage + usize::from(!stop));
        Ok(Resume { throws, stage, stop, continues: true, eager: true, clock: None })
    }

    fn go_on(&mut self, kind: EntryKind, who: Option<&Who>, whole: bool, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let actor = who.map(|who| self.one(who)).transpose()?;
        let mut waiting = self.waiting()?;
        waiting.retain(|(_, check)| actor.as_ref().is_none_or(|actor| check.bound.actors[0].id == actor.id));
        let (earlier, check) = match (waiting.len(), actor) {
            (1, _) => waiting.remove(0),
            (0, Some(actor)) => refuse!(BadInput, "{} has no procedure waiting", actor.name),
            (0, None) => refuse!(BadInput, "no procedure is waiting"),
            _ => {
                let names = waiting.iter().map(|(_, check)| self.name_of(check.bound.actors[0].id));
                let names = listed(names.collect::<Result<Vec<_>>>()?, "and");
                refuse!(BadInput, "{names} each have a procedure waiting; say whose")
            }
        };
        self.depend_on(&Key::Paused(check.bound.actors[0].id));
        let (rule, resume) =
            (self.book.rule(check.bound.rule_name())?, self.resuming(earlier, &check, kind == EntryKind::Stop)?);
        let (entry, aftermath) = self.check_entry(kind, rule, BoundCheck { whole, ..check.bound }, resume, dice)?;
        let mut spent = Spent::default();
        let logged = self.record_check(Entry { of: Some(earlier), ..entry }, &aftermath, &mut spent)?;
        self.finish_checks(vec![logged], spent, dice)
    }

    /// Every throw of a procedure, from its first entry to this one.
    pub(crate) fn throws_up_to(&self, id: u64) -> Result<Vec<Throw>> {
        let (mut stages, mut next) = (Vec::<Vec<Throw>>::new(), Some(id));
        while let Some(entry) = next.map(|id| self.entry(id)).transpose()? {
            stages.push(entry.check.iter().flat_map(|check| check.explanation.throws()).cloned().collect());
            next = entry.of.filter(|_| entry.kind.continues());
        }
        Ok(stages.into_iter().rev().flatten().collect())
    }
}
