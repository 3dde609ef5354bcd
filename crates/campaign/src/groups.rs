//! Named groups, which stand wherever `party` does.

use rollbook_engine::wording::{quoted, some_of};
use rollbook_engine::{Result, refuse};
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
    pub fn is_collective(&self, who: &Who) -> Result<bool> {
        Ok(who.is_party() || matches!(who, Who::Typed(name) if self.is_group(name)?))
    }

    /// A group's name as it was first written.
    pub fn group_name(&self, typed: &str) -> Option<String> {
        self.named_group(typed).ok()?.map(|(name, _)| name)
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
            refuse!(UnknownName, "there is no group called {}", quoted(name); "`show` lists them")
        };
        self.clear(Key::Group(matched(&name)))?;
        self.record_lines(EntryKind::Group, vec![format!("The group {name} breaks up")], ids(&members))
    }

    pub(crate) fn keep_group(&mut self, name: &str, members: &[Character]) -> Result<String> {
        let name = checked_name(name)?;
        if let Some(other) = self.character_named(&name)? {
            refuse!(BadInput, "there is already someone called {}; choose another name", quoted(&other.name));
        }
        self.depend_on(&Key::Name(matched(&name)));
        let line = format!("The group {name} is {}", some_of(&names(members), NAMED, "and"));
        self.put(Key::Group(matched(&name)), Group { name, members: ids(members) }).map(|()| line)
    }
}
