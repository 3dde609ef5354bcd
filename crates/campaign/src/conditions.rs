//! States that follow from a sheet, such as being unconscious, and finding whom a test holds for.

use std::collections::BTreeSet;

use rollbook_engine::Result;
use rollbook_engine::program::{Cast, Condition, Expr, eval};

use crate::reader::{Reader, Trace, Version, or_null};
use crate::stored::{Fact, Key};
use crate::{Campaign, Family};

/// No character has this number, so it has an empty sheet.
pub const NOBODY: u32 = 0;

impl Trace {
    /// Whether what was read can change only by a change to this character's own facts.
    pub fn is_all_about(&self, id: u32) -> bool {
        !self.restless && self.keys.iter().all(|key| key.characters().contains(&id))
    }
}

impl Campaign<'_> {
    /// The condition in words, if the character is in it.
    pub(crate) fn in_condition(&self, condition: &Condition, id: u32, version: Version) -> Result<Option<String>> {
        let mut frame = Cast { actors: &[id], ..Cast::default() }.frame(condition.slots);
        let (mut reader, mut label) = (Reader::glancing(self, version), String::new());
        if !or_null(eval(&condition.holds, &mut frame, &mut reader))?.holds() {
            return Ok(None);
        }
        condition.label.write(&mut frame, &mut reader, &mut label).map(|()| Some(label))
    }

    pub(crate) fn conditions_of(&self, id: u32, version: Version) -> Result<Vec<String>> {
        let each = self.book.conditions()?.iter();
        each.filter_map(|condition| self.in_condition(condition, id, version).transpose()).collect()
    }

    /// The conditions of these facts' owners that did not hold after the last entry.
    pub(crate) fn new_conditions<'k>(&self, changed: impl Iterator<Item = &'k Key>) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for id in changed.filter_map(Key::owner).collect::<BTreeSet<_>>() {
            let now = self.conditions_of(id, Version::Truth)?;
            let earlier = if now.is_empty() { vec![] } else { self.conditions_of(id, Version::Earlier)? };
            lines.extend(now.into_iter().filter(|line| !earlier.contains(line)));
        }
        Ok(lines)
    }

    /// Everyone's conditions, in the order in which the characters were added.
    pub(crate) fn conditions(&self) -> Result<Vec<(u32, String)>> {
        let mut suspects = BTreeSet::new();
        for condition in self.book.conditions()? {
            suspects.extend(self.suspects(Some(&condition.holds), condition.slots)?);
        }
        let of = |id| Ok(self.conditions_of(id, Version::Truth)?.into_iter().map(|line| (id, line)).collect());
        Ok(suspects.into_iter().map(of).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// The characters for whom a test of the actor might hold. If it fails for an empty sheet, it can hold only for
    /// someone who has one of the facts that it read there.
    pub(crate) fn suspects(&self, test: Option<&Expr>, slots: usize) -> Result<BTreeSet<u32>> {
        let (mut frame, mut reader) =
            (Cast { actors: &[NOBODY], ..Cast::default() }.frame(slots), Reader::glancing(self, Version::Truth));
        let holds = test.map_or(Ok(true), |test| or_null(eval(test, &mut frame, &mut reader)).map(|own| own.holds()));
        if holds.unwrap_or(true) || !reader.trace.is_all_about(NOBODY) {
            return Ok(self.characters()?.iter().map(|one| one.id).collect());
        }
        let mut suspects = BTreeSet::new();
        for key in indexmap::IndexSet::<Key>::from_iter(reader.trace.keys) {
            let facts = match &key {
                Key::Field(_, name) => self.family::<Fact>(Family::Field(name))?,
                Key::Memory(name, _) => self.facts_of(name, &[])?,
                _ => vec![],
            };
            suspects.extend(facts.iter().flat_map(|(key, _)| key.characters()));
        }
        Ok(suspects)
    }
}
