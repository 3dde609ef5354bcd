//! Taking back, amending, re-rolling and revealing earlier entries.

use rollbook_engine::wording::{quoted, same_name};
use rollbook_engine::{Error, ErrorKind, Mend, Result, Role, Step, Value, refuse};

use crate::check::Resume;
use crate::fact::Fit;
use crate::memory::Audience;
use crate::resolver::Asker;
use crate::stored::{
    BoundCheck, Changed, CheckRecord, Entry, EntryKind, Fact, Held, Key, Revealed, Telling, Tells, Visibility,
};
use crate::{Campaign, Logged, Phrase, ReplayDice};

impl Campaign<'_> {
    /// The entry of this number, or else the last, if it still stands.
    fn standing(&self, id: Option<u64>) -> Result<Entry> {
        let Some(id) = id.map_or_else(|| self.ledger.last_standing(), |id| Ok(Some(id)))? else {
            refuse!(BadInput, "no entry is left to take back")
        };
        match self.peek::<u64>(&Key::Void(id))? {
            Some(by) => refuse!(BadInput, "entry {id} has already been taken back, by entry {by}"),
            None => self.entry(id),
        }
    }

    pub(crate) fn standing_check(&self, id: Option<u64>, verb: &str) -> Result<(Entry, CheckRecord)> {
        let entry = self.standing(id)?;
        let Some(check) = entry.check.clone() else {
            let (id, title) = (entry.id, entry.title());
            refuse!(BadInput, "entry {id} ({title}) is not a check; give the number of the one to {verb}")
        };
        Ok((entry, *check))
    }

    /// Puts back all that an entry changed, and gives the numbers under which players were told of it.
    /// Nothing after the entry `since` may have used those changes.
    fn take_back(&mut self, entry: &Entry, since: u64) -> Result<Vec<u64>> {
        let users = entry.changes.iter().map(|Changed(key, ..)| self.ledger.used_after(key, since));
        if let Some(later) = users.collect::<Result<Vec<_>>>()?.into_iter().flatten().max() {
            let message =
                format!("entry {later} ({}) has used what entry {} did", self.entry(later)?.title(), entry.id);
            return Err(Error::new(ErrorKind::BadInput, message).with_mends(vec![Mend::Undo { entry: later }]));
        }
        entry.changes.iter().try_for_each(|Changed(key, before, _)| self.put_or_clear(key.clone(), before.clone()))?;
        self.put(Key::Void(entry.id), self.next_entry()?)?;
        let revealed = self.peek::<Revealed>(&Key::Revealed(entry.id))?.unwrap_or_default();
        Ok(entry.told.iter().map(|told| told.number).chain(revealed.told).collect())
    }

    pub fn undo(&mut self, id: Option<u64>) -> Result<Logged> {
        let entry = self.standing(id)?;
        if !entry.kind.can_be_undone() {
            refuse!(BadInput, "entry {} ({}) cannot be undone", entry.id, entry.title());
        }
        let voids = self.take_back(&entry, entry.id)?;
        let line = format!("Undone: entry {}, {}", entry.id, entry.title());
        let draft = self.draft(EntryKind::Undo, vec![line], entry.characters.clone())?;
        let tells = match self.told_before(&entry)? {
            _ if voids.is_empty() => None,
            Some(earlier) => Some(self.tell_again(earlier)?),
            _ => Some(Tells::TakenBack(self.told(&entry)?.map_or_else(|| entry.title(), |told| told.title))),
        };
        let told = tells.map(|tells| Telling { voids, ..Telling::new(tells) });
        self.record(Entry { of: Some(entry.id), told, ..draft })
    }

    /// The number under which players last knew the check that this entry replaced or revealed, once the entry has
    /// been taken back. That check stands again, so they hear it again.
    fn told_before(&self, entry: &Entry) -> Result<Option<u64>> {
        let check = entry.replaces().or(entry.of.filter(|_| entry.kind == EntryKind::Reveal));
        check.map_or(Ok(None), |id| self.last_told_as(&self.entry(id)?))
    }

    /// The number of the fullest telling that players have had of an entry.
    pub(crate) fn last_told_as(&self, entry: &Entry) -> Result<Option<u64>> {
        let revealed = self.peek::<Revealed>(&Key::Revealed(entry.id))?.unwrap_or_default();
        Ok(revealed.told.last().copied().or(entry.told.as_ref().map(|told| told.number)))
    }

    /// Plays a check again with the same faces and these changes. With `anew`, dice that have changed are thrown.
    pub fn amend(&mut self, id: Option<u64>, change: &Phrase, anew: bool, dice: &mut ReplayDice) -> Result<Logged> {
        self.amendment(id, change, anew, dice).and_then(|new| self.record(new))
    }

    pub(crate) fn amendment(
        &mut self,
        id: Option<u64>,
        change: &Phrase,
        anew: bool,
        dice: &mut ReplayDice,
    ) -> Result<Entry> {
        let (entry, check) = self.standing_check(id, "amend")?;
        let (old, voids) = (&self.with_its_origins(&entry, check.bound)?, self.replace(&entry)?);
        let bound = match self.attempt_judged(old, change) {
            Some(attempt) => self.bind(&old.actors, &attempt, Asker::GameMaster)?.1,
            None => self.amended(old, change)?,
        };
        dice.anew = anew;
        self.play_again(EntryKind::Amend, &entry, bound, voids, dice)
    }

    /// Only the first step of a procedure keeps where its numbers came from.
    pub(crate) fn with_its_origins(&self, entry: &Entry, bound: BoundCheck) -> Result<BoundCheck> {
        let mut first = entry.clone();
        while let Some(id) = first.of.filter(|_| first.kind.continues()) {
            first = self.entry(id)?;
        }
        Ok(BoundCheck { origins: first.check.map(|check| check.bound.origins).unwrap_or_default(), ..bound })
    }

    pub(crate) fn amended(&self, old: &BoundCheck, change: &Phrase) -> Result<BoundCheck> {
        if *change == Phrase::default() {
            refuse!(MissingInput, "nothing is changed"; "say what changes, as in `+2`, `vs 9` or NAME=VALUE");
        }
        let (rule, mut with_bonus) = (self.book.rule(old.rule_name())?, change.clone());
        // A modifier adds to the bonus that the check already had.
        if let Some(bonus) = rule.input_for(Role::Bonus).filter(|_| change.modifier.is_some())
            && let Some(earlier) = old.inputs.get(&bonus.name)
            && !change.inputs.iter().any(|given| same_name(given.0, &bonus.name))
        {
            with_bonus.inputs.push(&bonus.name, earlier.clone());
        }
        let given = with_bonus.settle(rule, &|name| self.is_name(name))?;
        if let Some(target) = self.groups(&given.targets)?.first() {
            let name = quoted(&target.name);
            refuse!(BadInput, "an amendment cannot change the target to {name}; undo the check and make it anew");
        }
        let mut bound = self.rebind(rule, old, &given.inputs)?;
        bound.origins.retain(|origin| given.to_beat.is_none() || !matches!(origin, Step::ToBeat(..)));
        bound.origins.push(Step::Amended(self.phrase_with_names(change)?.in_words()));
        Ok(bound)
    }

    /// Spends the book's re-roll on a check. It takes the check's place, so it is not a second attempt.
    pub fn reroll(&mut self, id: Option<u64>, kind: Option<&str>, dice: &mut ReplayDice) -> Result<Logged> {
        let Some((name, usual)) = &self.sheet.reroll else {
            refuse!(BadInput, "{} has no re-roll; to throw again, undo the check and make it anew", self.book.title())
        };
        let (entry, check) = self.standing_check(id, "re-roll")?;
        let rule = self.book.rule(check.bound.rule_name())?;
        if rule.input(name).is_none() || check.bound.unjudged.is_some() {
            let until = if check.bound.unjudged.is_some() { " until the game master has judged it" } else { "" };
            let cause = format!("{} cannot be re-rolled{until}", entry.title());
            return Err(Error::new(ErrorKind::Forbidden, cause).open_if(true));
        }
        let value =
            kind.map_or(usual.clone(), |kind| Value::from(kind.strip_prefix(&format!("{name}=")).unwrap_or(kind)));
        let voids = self.replace(&entry)?;
        let bound = self.rebind(rule, &check.bound, &[(name.clone(), value)].into_iter().collect())?;
        let new = self.play_again(EntryKind::Reroll, &entry, bound, voids, dice)?;
        let throws = |check: &CheckRecord| check.explanation.throws().count();
        if entry.kind == EntryKind::Reroll || new.check.as_ref().is_none_or(|new| throws(new) <= throws(&check)) {
            let cause = "that check gives nothing to re-roll: it was not lost, or it has been re-rolled already";
            return Err(Error::new(ErrorKind::Forbidden, cause).open_if(true));
        }
        self.record(new)
    }

    /// Takes back a check that a new entry will stand in for, with its earlier steps and the checks that it stood in for.
    fn replace(&mut self, entry: &Entry) -> Result<Vec<u64>> {
        let (mut voids, mut earlier) = (self.take_back(entry, entry.id)?, entry.clone());
        while let Some(id) = earlier.of.filter(|_| earlier.kind.continues() || earlier.replaces().is_some()) {
            earlier = self.entry(id)?;
            self.refuse_changes_since(&earlier)?;
            let was_standing = !self.is_void(id)?;
            voids.extend(self.take_back(&earlier, entry.id)?.into_iter().filter(|_| was_standing));
        }
        entry.reads.iter().filter(|key| **key != Key::Clock).for_each(|key| self.depend_on(key));
        // The request that it answered stays answered.
        for Changed(key, _, after) in
            earlier.changes.into_iter().filter(|change| matches!(change.0, Key::Asked(..) | Key::Shared(_)))
        {
            self.put_or_clear(key, after)?;
        }
        Ok(voids)
    }

    /// Other entries may lie between the steps of a procedure.
    fn refuse_changes_since(&self, step: &Entry) -> Result<()> {
        for Changed(key, _, after) in step.changes.iter().filter(|change| change.0.is_fact()) {
            if self.peek::<Fact>(key)?.map(Held::from) != *after {
                let label = quoted(&self.label(key)?);
                refuse!(
                    BadInput,
                    "{label} has changed since entry {}, an earlier step; undo this step instead",
                    step.id
                );
            }
        }
        Ok(())
    }

    fn play_again(
        &mut self,
        kind: EntryKind,
        entry: &Entry,
        bound: BoundCheck,
        voids: Vec<u64>,
        dice: &mut ReplayDice,
    ) -> Result<Entry> {
        let (stage, stop) = entry.check.as_ref().map_or((0, false), |check| (check.stage, check.stopped));
        let (throws, stop) = (self.throws_up_to(entry.id)?, stop || entry.kind == EntryKind::Stop);
        let resume = Resume { throws, stage, stop, clock: Some(entry.clock), ..Resume::default() };
        let (mut new, _) =
            self.check_entry(kind, self.book.rule(bound.rule_name())?, bound, resume, dice).map_err(|refusal| {
                // A check that is played again cannot be forced.
                if refusal.mends().contains(&Mend::Force) { refusal.with_mends(vec![]) } else { refusal }
            })?;
        dice.refuse_spare_faces()?;
        let taken_back = (!voids.is_empty()).then(|| Tells::TakenBack(entry.title()));
        let tells = new.told.take().map(|told| told.tells).or(taken_back);
        let told = tells.map(|tells| Telling { voids, ..Telling::new(tells) });
        Ok(Entry { of: Some(entry.id), clock: entry.clock, told, ..new })
    }

    /// Shows players a check that they have not seen or, if they have, its hidden numbers too.
    pub fn reveal(&mut self, id: Option<u64>) -> Result<Logged> {
        let (entry, check) = self.standing_check(id, "reveal")?;
        let earlier = self.get::<Revealed>(&Key::Revealed(entry.id))?;
        let with_numbers = check.bound.visibility == Visibility::Open || earlier.is_some();
        let mut revealed = earlier.unwrap_or_default();
        if revealed.with_numbers {
            refuse!(BadInput, "players have already seen all of entry {}", entry.id);
        }
        for effect in check.unseen.iter().filter(|effect| effect.hidden == with_numbers) {
            self.edit(&effect.key, &effect.edit, None, Audience::Players, Fit::Stop)?;
            self.catch_up_quietly(&effect.key, None)?;
        }
        let voids = entry.told.iter().map(|told| told.number).chain(revealed.told.iter().copied()).collect();
        revealed.told.push(self.ledger.last_told()? + 1);
        self.put(Key::Revealed(entry.id), Revealed { with_numbers, ..revealed })?;
        let (tells, how) =
            if with_numbers { (Tells::Everything(entry.id), " with its numbers") } else { (Tells::Open(entry.id), "") };
        let line = format!("Revealed{how}: entry {}, {}", entry.id, entry.title());
        let draft = self.draft(EntryKind::Reveal, vec![line], entry.characters.clone())?;
        self.record(Entry { of: Some(entry.id), told: Some(Telling { voids, ..Telling::new(tells) }), ..draft })
    }
}
