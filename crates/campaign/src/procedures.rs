use rollbook_engine::play::Throw;
use rollbook_engine::wording::listed;
use rollbook_engine::{Result, refuse};

use crate::check::Resume;
use crate::stored::{BoundCheck, Entry, EntryKind, Key};
use crate::{Campaign, Family, Logged, ReplayDice, Who};

impl Campaign<'_> {
    /// The entries at which procedures wait.
    pub(crate) fn paused(&self) -> Result<Vec<Entry>> {
        self.family(Family::Paused)?.into_iter().map(|(_, entry)| self.entry(entry)).collect()
    }

    /// Takes a paused procedure one step on, or with `whole` to its end.
    pub fn again(&mut self, who: Option<&Who>, whole: bool, dice: &mut ReplayDice) -> Result<Logged> {
        self.go_on(EntryKind::Again, who, whole, dice)
    }

    pub fn stop(&mut self, who: Option<&Who>, dice: &mut ReplayDice) -> Result<Logged> {
        self.go_on(EntryKind::Stop, who, false, dice)
    }

    fn go_on(&mut self, kind: EntryKind, who: Option<&Who>, whole: bool, dice: &mut ReplayDice) -> Result<Logged> {
        let actor = who.map(|who| self.one(who)).transpose()?;
        let mut waiting: Vec<_> =
            self.paused()?.into_iter().filter_map(|entry| Some((entry.id, *entry.check?))).collect();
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
        let (rule, stop) = (self.book.rule(check.bound.rule_name())?, kind == EntryKind::Stop);
        let (throws, stage) = (self.throws_up_to(earlier)?, check.stage + usize::from(!stop));
        let resume = Resume { throws, stage, stop, continues: true, eager: true, clock: None };
        let entry = self.check_entry(kind, rule, BoundCheck { whole, ..check.bound }, resume, dice)?;
        dice.refuse_spare_faces()?;
        self.record(Entry { of: Some(earlier), ..entry })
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
