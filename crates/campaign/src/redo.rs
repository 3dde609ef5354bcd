//! Taking back an undo.

use std::collections::HashSet;

use rollbook_engine::{Result, refuse};

use crate::stored::{Changed, Entry, EntryKind, Key, Telling};
use crate::{Campaign, Logged};

impl Campaign<'_> {
    /// The latest undo that stands, if nothing has been done since but undoing and redoing. Only then is the campaign
    /// as that undo left it.
    pub(crate) fn last_undo(&self) -> Result<Entry> {
        let (mut id, mut redone) = (self.ledger.last_entry()?, HashSet::new());
        loop {
            let entry = self.entry(id)?;
            match entry.kind {
                EntryKind::Redo => redone.extend(entry.of),
                EntryKind::Undo if redone.contains(&id) => {}
                EntryKind::Undo => return Ok(entry),
                _ => refuse!(
                    BadInput,
                    "nothing is left to redo: an undo can be redone only until something else is done"
                ),
            }
            id -= 1;
        }
    }

    /// Brings back what the last undo took, with its dice. `meant` is the undo that the caller has in mind.
    pub fn redo(&mut self, meant: Option<u64>) -> Result<Logged> {
        let undo = self.last_undo()?;
        let entry = self.entry(undo.of.unwrap_or_default())?;
        if meant.is_some_and(|meant| ![undo.id, entry.id].contains(&meant)) {
            refuse!(
                BadInput,
                "undos are redone from the latest back, and the next is of entry {} ({})",
                entry.id,
                entry.title()
            );
        }
        for Changed(key, before, _) in undo.changes.into_iter().filter(|change| !matches!(change.0, Key::Retold(_))) {
            self.put_or_clear(key, before)?;
        }
        // Players hear it again as fully as they last knew it.
        let known = self.last_told_as(&entry)?;
        let voids =
            undo.told.iter().map(|told| told.number).chain(entry.told.iter().flat_map(|told| told.voids.clone()));
        let tells = known.map(|number| self.tell_again(number)).transpose()?;
        let told = tells.map(|tells| Telling { voids: voids.collect(), ..Telling::new(tells) });
        let line = format!("Redone: entry {}, {}", entry.id, entry.title());
        let draft = self.draft(EntryKind::Redo, vec![line], entry.characters)?;
        self.record(Entry { of: Some(undo.id), told, ..draft })
    }
}
