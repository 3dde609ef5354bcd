//! Taking back, amending, re-rolling and revealing earlier entries.

use serde::{Deserialize, Serialize};

use super::case::{Attempt, Case};
use super::check::Resume;
use super::cup::Cup;
use super::entry::{Changed, Checked, Entry, Kind, Logged, Told, Visibility};
use super::journal::Campaign;
use super::key::Key;
use super::memory::Audience;
use crate::base::error::{ErrorKind, Result, refuse};
use crate::base::wording::{quoted, same_name};
use crate::book::{Phrase, is_number_to_beat};

/// What the game master has shown of a check.
#[derive(Default, Serialize, Deserialize)]
struct Revealed {
    /// The numbers that players were told it under.
    told: Vec<u64>,
    with_numbers: bool,
}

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

    /// Puts back all that an entry changed, and gives the numbers under which players were told of it.
    /// Nothing after the entry `since` may have used those changes.
    fn take_back(&mut self, entry: &Entry, since: u64) -> Result<Vec<u64>> {
        let users = entry
            .changes
            .iter()
            .map(|Changed(key, ..)| self.ledger.used_after(key, since))
            .collect::<Result<Vec<_>>>()?;
        if let Some(later) = users.into_iter().flatten().max() {
            refuse!(
                BadInput,
                "entry {later} ({}) has used what entry {} did; undo that one first",
                self.entry(later)?.title(),
                entry.id
            );
        }
        entry.changes.iter().try_for_each(|Changed(key, before, _)| self.put(key.clone(), before))?;
        self.put(Key::Void(entry.id), self.ledger.last_entry()? + 1)?;
        let revealed = self.peek::<Revealed>(&Key::Revealed(entry.id))?.unwrap_or_default();
        Ok(entry.told.iter().map(|told| told.number).chain(revealed.told).collect())
    }

    pub fn undo(&mut self, id: Option<u64>) -> Result<Logged> {
        let entry = self.standing(id)?;
        if !entry.can_be_undone() {
            refuse!(BadInput, "entry {} ({}) cannot be undone", entry.id, entry.title());
        }
        let voids = self.take_back(&entry, entry.id)?;
        let draft = self.draft(
            Kind::Undo,
            vec![format!("Undone: entry {}, {}", entry.id, entry.title())],
            entry.characters.clone(),
        )?;
        let told_title =
            entry.told.as_ref().map(|told| &told.title).or(entry.check.as_ref().map(|check| &check.open.title));
        let mut told = told_title.filter(|_| !voids.is_empty()).map(|title| Told {
            title: format!("Taken back: {title}"),
            voids,
            ..Told::default()
        });
        // Undoing an amendment brings back the check that it replaced, so players hear that one again.
        let replaced = entry.replaces().map(|id| self.entry(id)).transpose()?;
        if let (Some(told), Some(Entry { id, told: Some(earlier), .. })) = (&mut told, replaced) {
            *told = Told { voids: std::mem::take(&mut told.voids), ..earlier };
            let mut revealed = self.peek::<Revealed>(&Key::Revealed(id))?.unwrap_or_default();
            revealed.told.push(self.ledger.last_told()? + 1);
            self.put(Key::Revealed(id), revealed)?;
        }
        self.record(Entry { of: Some(entry.id), told, ..draft })
    }

    fn standing_check(&self, id: Option<u64>, verb: &str) -> Result<(Entry, Checked)> {
        let entry = self.standing(id)?;
        let Some(check) = entry.check.clone() else {
            refuse!(
                BadInput,
                "entry {} ({}) is not a check; give the number of the one to {verb}",
                entry.id,
                entry.title()
            )
        };
        Ok((entry, *check))
    }

    /// Plays a check again with the same faces and these changes: `+2`, `vs 9`, `NAME=VALUE`.
    pub fn amend(&mut self, id: Option<u64>, words: &[String], cup: &mut Cup) -> Result<Logged> {
        let (entry, check) = self.standing_check(id, "amend")?;
        let (rule, old, mut phrase) = (self.book.rule(&check.case.rule)?, &check.case, Phrase::parse(words)?);
        let voids = self.replace(&entry)?;
        if old.unjudged {
            let (words, subject) = ([&old.typed[..], words].concat(), old.subject.as_ref().map(ToString::to_string));
            let attempt = Attempt {
                skill: old.rule.to_string(),
                words,
                subject,
                visibility: Some(old.visibility),
                ..Attempt::default()
            };
            let (_, case) = self.case(&old.actors, &attempt, false)?;
            return self.redo(Kind::Amend, &entry, case, voids, cup).and_then(|new| self.record(new));
        }
        if let Some(bonus) = old
            .inputs
            .get("bonus")
            .filter(|_| !phrase.modifiers.is_empty() && !phrase.inputs.iter().any(|given| same_name(given.0, "bonus")))
        {
            phrase.inputs.push("bonus", bonus.clone());
        }
        let to_beat = phrase.against.first().map(String::as_str);
        if let Some(name) = to_beat.filter(|name| !is_number_to_beat(rule, name)) {
            refuse!(
                BadInput,
                "an amendment cannot change the target to {}; `undo` the check and make it anew",
                quoted(name)
            );
        }
        let mut case = self.revised(rule, old, &phrase.inputs_with(rule, to_beat)?)?;
        case.origins.retain(|origin| to_beat.is_none() || !origin.starts_with("vs "));
        case.origins.push(format!("Amended: {}", words.join(" ").replace('−', "-")));
        self.redo(Kind::Amend, &entry, case, voids, cup).and_then(|new| self.record(new))
    }

    /// Spends the book's re-roll on a check. It takes the check's place, so it is not a second attempt.
    pub fn reroll(&mut self, id: Option<u64>, words: &[String], cup: &mut Cup) -> Result<Logged> {
        let Some((name, usual)) = &self.sheet.reroll else {
            refuse!(BadInput, "{} has no re-roll; to throw again, `undo` the check and make it anew", self.book.title())
        };
        let (entry, check) = self.standing_check(id, "re-roll")?;
        let rule = self.book.rule(&check.case.rule)?;
        let value = match words {
            _ if rule.input(name).is_none() || check.case.unjudged => {
                refuse!(Forbidden, "{} cannot be re-rolled", entry.title())
            }
            [] => usual.clone(),
            [word] => word.strip_prefix(&format!("{name}=")).unwrap_or(word).into(),
            _ => refuse!(BadInput, "`reroll` takes an entry's number and a value of `{name}`, and nothing else"),
        };
        let voids = self.replace(&entry)?;
        let case = self.revised(rule, &check.case, &[(name.clone(), value)].into_iter().collect())?;
        let new = self.redo(Kind::Reroll, &entry, case, voids, cup)?;
        if entry.kind == Kind::Reroll || new.check.as_ref().is_none_or(|new| new.throws.len() <= check.throws.len()) {
            refuse!(
                Forbidden,
                "entry {} gives nothing to re-roll: it was not lost, or it has been re-rolled already",
                entry.id
            );
        }
        self.record(new)
    }

    /// Takes back a check that a new entry will stand in for, and the checks that it stood in for.
    fn replace(&mut self, entry: &Entry) -> Result<Vec<u64>> {
        if matches!(entry.kind, Kind::Again | Kind::Stop) {
            refuse!(
                BadInput,
                "entry {} is a later step of a procedure, and a change would reach back into the earlier ones; `undo` it instead",
                entry.id
            );
        }
        let (voids, mut earlier) = (self.take_back(entry, entry.id)?, entry.clone());
        while let Some(id) = earlier.replaces() {
            earlier = self.entry(id)?;
            self.take_back(&earlier, entry.id)?;
        }
        entry.reads.iter().filter(|key| **key != Key::Clock).for_each(|key| self.depend_on(key));
        // The request that it answered stays answered.
        for Changed(key, _, after) in earlier.changes.iter().filter(|change| matches!(change.0, Key::Asked(_))) {
            self.put(key.clone(), after)?;
        }
        Ok(voids)
    }

    fn redo(&mut self, kind: Kind, entry: &Entry, case: Case, voids: Vec<u64>, cup: &mut Cup) -> Result<Entry> {
        let (throws, stage, title) =
            entry.check.clone().map(|check| (check.throws, check.stage, check.open.title)).unwrap_or_default();
        let resume = Resume { throws, stage, clock: Some(entry.clock), ..Resume::default() };
        let mut new = self.resolve(kind, self.book.rule(&case.rule)?, case, resume, cup).map_err(|refusal| {
            // There is no `--force` here for the hint to offer.
            if refusal.kind() == ErrorKind::Forbidden { refusal.with_hint("") } else { refusal }
        })?;
        cup.empty()?;
        match &mut new.told {
            Some(told) => told.voids = voids,
            None if voids.is_empty() => {}
            None => new.told = Some(Told { title: format!("Taken back: {title}"), voids, ..Told::default() }),
        }
        Ok(Entry { of: Some(entry.id), clock: entry.clock, ..new })
    }

    /// Shows players a check that they have not seen or, if they have, its hidden numbers too.
    pub fn reveal(&mut self, id: Option<u64>) -> Result<Logged> {
        let (entry, check) = self.standing_check(id, "reveal")?;
        let earlier = self.get::<Revealed>(&Key::Revealed(entry.id))?;
        let with_numbers = check.case.visibility == Visibility::Open || earlier.is_some();
        let mut revealed = earlier.unwrap_or_default();
        if revealed.with_numbers {
            refuse!(BadInput, "players have already seen all of entry {}", entry.id);
        }
        for operation in check.operations.iter().filter(|operation| operation.hidden == with_numbers) {
            self.edit(&operation.key, &operation.edit, None, Audience::Players)?;
            if let Some(fact) =
                self.peek::<super::Fact>(&operation.key)?.and_then(|fact| fact.known.is_some().then_some(fact))
            {
                self.catch_up(&operation.key, fact, self.clock()?)?;
            }
        }
        let mut told = Told {
            voids: entry.told.iter().map(|told| told.number).chain(revealed.told.iter().copied()).collect(),
            ..check.open
        };
        if let ([_, steps @ .., result], true) = (&check.answer.explanation[..], with_numbers) {
            told = Told { steps: steps.to_vec(), result: result.clone(), total: check.answer.total, ..told };
        }
        revealed.told.push(self.ledger.last_told()? + 1);
        self.put(Key::Revealed(entry.id), Revealed { with_numbers, ..revealed })?;
        let line = format!(
            "Revealed{}: entry {}, {}",
            if with_numbers { " with its numbers" } else { "" },
            entry.id,
            entry.title()
        );
        let draft = self.draft(Kind::Reveal, vec![line], entry.characters.clone())?;
        self.record(Entry { of: Some(entry.id), told: Some(told), ..draft })
    }
}
