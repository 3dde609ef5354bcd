//! Named groups, which stand wherever `party` does, and the numbered copies that make one.

use rollbook_engine::wording::{quoted, some_of};
use rollbook_engine::{Named, Result, Value, limits, refuse};
use serde::Serialize;

use crate::binding::ids;
use crate::sheets::checked_name;
use crate::stored::{Character, EntryKind, Group, Key};
use crate::{Campaign, Family, Logged, Who, matched};

/// How many members an entry names.
const NAMED: usize = 8;

#[derive(Debug, Serialize)]
pub struct GroupView {
    pub name: String,
    pub members: Vec<String>,
}

fn names(members: &[Character]) -> Vec<String> {
    members.iter().map(|one| one.name.clone()).collect()
}

impl Campaign<'_> {
    /// Whether a character or a group has this very name.
    pub fn is_name_or_group(&self, name: &str) -> Result<bool> {
        Ok(self.is_name(name)? || self.is_group(name)?)
    }

    /// Whether it is the party or a named group, as opposed to characters who are named one by one.
    pub(crate) fn is_collective(&self, who: &Who) -> Result<bool> {
        Ok(who.is_party() || matches!(who, Who::Typed(name) if self.is_group(name)?))
    }

    pub(crate) fn is_group(&self, name: &str) -> Result<bool> {
        Ok(self.named_group(name)?.is_some())
    }

    /// A group that has lost all its members is no group, and its name is free.
    pub(crate) fn named_group(&self, name: &str) -> Result<Option<(String, Vec<Character>)>> {
        let key = Key::Group(matched(name));
        let Some(Group { name, members }) = self.peek(&key)? else { return Ok(None) };
        self.depend_on(&key);
        let present = members.into_iter().filter_map(|id| self.character_by_id(id).transpose());
        Ok(Some((name, present.collect::<Result<Vec<_>>>()?)).filter(|group| !group.1.is_empty()))
    }

    pub fn named_groups(&self) -> Result<Vec<GroupView>> {
        let kept = self.family::<Group>(Family::Groups)?;
        let present = kept.iter().filter_map(|(_, group)| self.named_group(&group.name).transpose());
        present.map(|group| group.map(|(name, members)| GroupView { name, members: names(&members) })).collect()
    }

    /// Makes a group of these members and no others. With none, the group ends and its members stay.
    pub fn form_group(&mut self, name: &str, members: &[Who]) -> Result<Logged> {
        let members = self.groups(members)?;
        if !members.is_empty() {
            let line = self.keep_group(name, &members)?;
            return self.record_lines(EntryKind::Group, vec![line], ids(&members));
        }
        let Some((name, members)) = self.named_group(name)? else {
            refuse!(UnknownName, "there is no group called {}; `show` lists them", quoted(name))
        };
        self.clear(Key::Group(matched(&name)))?;
        self.record_lines(EntryKind::Group, vec![format!("The group {name} breaks up")], ids(&members))
    }

    fn keep_group(&mut self, name: &str, members: &[Character]) -> Result<String> {
        let name = checked_name(name)?;
        if let Some(other) = self.character_named(&name)? {
            refuse!(BadInput, "there is already someone called {}; choose another name", quoted(&other.name));
        }
        self.depend_on(&Key::Name(matched(&name)));
        let line = format!("The group {name} is {}", some_of(&names(members), NAMED, "and"));
        self.put(Key::Group(matched(&name)), Group { name, members: ids(members) }).map(|()| line)
    }

    /// Adds "Guard 1", "Guard 2" and so on, as the group "Guard". More of them take the numbers that are free.
    pub fn add_copies(&mut self, name: &str, count: u32, npc: bool, fields: &Named<Value>) -> Result<Logged> {
        if !(1..=limits::COPIES).contains(&count) {
            refuse!(Limit, "1 to {} copies can be added at once", limits::COPIES);
        }
        let (name, earlier) = self.named_group(name)?.unwrap_or((checked_name(name)?, vec![]));
        let (first, mut copies, mut number) = (self.ledger.last_character()? + 1, Vec::new(), 1);
        let mut filled = Vec::new();
        for id in first..first + count {
            while self.is_name(&format!("{name} {number}"))? {
                number += 1;
            }
            copies.push(self.enrol(id, &format!("{name} {number}"), npc)?);
            filled = self.fill(id, fields)?;
        }
        let mut lines = self.joining(&copies, &filled)?;
        lines.push(self.keep_group(&name, &[earlier, copies.clone()].concat())?);
        self.record_lines(EntryKind::Add, lines, ids(&copies))
    }
}
