//! Adding characters: one, or numbered copies that make a group.

use rollbook_engine::wording::named_value;
use rollbook_engine::{Inputs, Result, limits, refuse};

use crate::binding::ids;
use crate::sheets::checked_name;
use crate::stored::{Character, EntryKind, Fact, Key, Presence};
use crate::{Campaign, Logged};

#[derive(Clone, Debug, Default)]
pub struct Newcomers {
    pub name: String,
    /// They are "Guard 1", "Guard 2" and so on, as the group "Guard". More of them take the numbers that are free.
    pub copies: Option<u32>,
    pub npc: bool,
    pub fields: Inputs,
    pub presence: Option<Presence>,
    /// A secret note on the first of them.
    pub note: Option<String>,
}

impl Campaign<'_> {
    pub fn add(&mut self, new: &Newcomers) -> Result<Logged> {
        let count = new.copies.unwrap_or(1);
        if !(1..=limits::COPIES).contains(&count) {
            refuse!(Limit, "1 to {} copies can be added at once", limits::COPIES);
        }
        let earlier = new.copies.map(|_| self.named_group(&new.name)).transpose()?.flatten();
        let (name, earlier) = earlier.unwrap_or((checked_name(&new.name)?, vec![]));
        let (first, mut added, mut filled, mut number) = (self.ledger.last_character()? + 1, vec![], vec![], 1);
        for id in first..first + count {
            while new.copies.is_some() && self.is_name(&format!("{name} {number}"))? {
                number += 1;
            }
            added.push(self.enrol(id, &new.copies.map_or(name.clone(), |_| format!("{name} {number}")), new.npc)?);
            filled = self.fill(id, &new.fields)?;
            new.presence.filter(|_| new.npc).map_or(Ok(()), |presence| self.put(Key::Here(id), presence))?;
        }
        let mut lines = self.joining(&added, &filled)?;
        if new.copies.is_some() {
            lines.push(self.keep_group(&name, &[earlier, added.clone()].concat())?);
        }
        if let Some(note) = &new.note {
            lines.push(self.keep_note(note, Some(&first.into()), true)?.0);
        }
        self.record_lines(EntryKind::Add, lines, ids(&added))
    }

    /// What an entry says of newcomers whose sheets are alike. `filled` holds the keys of one of those.
    fn joining(&self, newcomers: &[Character], filled: &[Key]) -> Result<Vec<String>> {
        let news = match newcomers {
            [only] => format!("{} joins {}", only.name, if only.npc { "as an NPC" } else { "the party" }),
            [first, ..] => {
                format!("{} characters join {}", newcomers.len(), if first.npc { "as NPCs" } else { "the party" })
            }
            [] => return Ok(vec![]),
        };
        let (mut given, mut remarks) = (Vec::new(), Vec::new());
        for key in filled {
            if let (Key::Field(_, name) | Key::Memory(name, _), Some(declared)) = (key, self.declared(key)?) {
                let value = self.peek::<Fact>(key)?.unwrap_or_default().current(&declared, None);
                given.push(named_value(name, &self.with_names(value)?));
                remarks.extend(self.what_it_lacks(key)?);
            }
        }
        Ok([news].into_iter().chain((!given.is_empty()).then(|| given.join(", "))).chain(remarks).collect())
    }
}
