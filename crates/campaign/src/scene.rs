//! Who is in the scene, and how NPCs feel about the party.

use std::collections::HashMap;

use rollbook_engine::program::{KeyKind, Memory};
use rollbook_engine::wording::{numbered, some_of};
use rollbook_engine::{Kind, Result, Value, refuse};
use serde::Serialize;
use smol_str::SmolStr;

use crate::binding::ids;
use crate::memory::declared_memory;
use crate::stored::{Character, EntryKind, Fact, Group, Key, Part, Presence};
use crate::{Campaign, Family, Logged, ReplayDice, Resting, Span, Who, matched};

/// How many newcomers an entry names.
const NAMED: usize = 8;

/// The party, and some of the NPCs.
#[derive(Debug, Default, Serialize)]
pub struct Roster {
    pub party: Vec<Character>,
    pub companies: Vec<Company>,
    /// How many NPCs are not listed.
    pub others: usize,
    /// Whose attitudes are given, as a memory's name and its words.
    pub attitude: Option<(SmolStr, Vec<Value>)>,
}

/// One NPC, or the members of a group.
#[derive(Debug, Serialize)]
pub struct Company {
    pub name: String,
    pub members: Vec<Npc>,
}

#[derive(Debug, Serialize)]
pub struct Npc {
    #[serde(flatten)]
    pub character: Character,
    /// Null if they are not in the scene.
    pub presence: Option<Presence>,
    /// Toward each of the party, in its order.
    pub attitudes: Vec<Value>,
}

impl<'a> Campaign<'a> {
    fn presences(&self) -> Result<HashMap<u32, Presence>> {
        Ok(self.family(Family::Here)?.into_iter().map(|(key, presence)| (key.characters()[0], presence)).collect())
    }

    /// The NPCs whom players see in the scene, by name, since the order of their adding is no business of players'.
    pub fn seen_here(&self) -> Result<Vec<Character>> {
        let seen = self.presences()?.into_iter().filter(|own| own.1 == Presence::Seen);
        let seen = seen.filter_map(|(id, _)| self.peek::<Character>(&Key::Character(id)).transpose());
        let mut seen = seen.collect::<Result<Vec<_>>>()?;
        seen.retain(|one| one.npc);
        seen.sort_by(|one, other| numbered(&one.name).cmp(&numbered(&other.name)));
        Ok(seen)
    }

    /// Brings NPCs into the scene or, with no presence, takes them out.
    pub fn bring(&mut self, who: &[Who], presence: Option<Presence>) -> Result<Logged> {
        let npcs = self.groups(who)?;
        if let Some(one) = npcs.iter().find(|one| !one.npc) {
            refuse!(BadInput, "{} is of the party, which is always here; name only NPCs", one.name);
        }
        if npcs.is_empty() {
            refuse!(MissingInput, "say who comes or goes");
        }
        npcs.iter().try_for_each(|one| self.put_or_clear(Key::Here(one.id), presence.map(Into::into)))?;
        let names = some_of(&Vec::from_iter(npcs.iter().map(|one| one.name.clone())), NAMED, "and");
        let line = match presence {
            Some(Presence::Seen) => format!("Here, in the players' sight: {names}"),
            Some(Presence::Unseen) => format!("Here, unseen: {names}"),
            None => format!("No longer here: {names}"),
        };
        self.record_lines(EntryKind::Here, vec![line], ids(&npcs))
    }

    /// Ends the encounter, and everyone who was here leaves.
    pub fn end_scene(&mut self, dice: &mut ReplayDice) -> Result<Logged> {
        self.presences()?.into_keys().try_for_each(|id| self.clear(Key::Here(id)))?;
        self.wait(Span::Encounter, Resting::AsUsual, dice)
    }

    /// The book's first memory that gives a word for one character toward another.
    pub(crate) fn attitude(&self) -> Option<(&'a SmolStr, &'a Memory, &'a [Value])> {
        self.sheet.memories.iter().find_map(|(name, memory)| {
            let Kind::OneOf { choices } = &memory.input.kind else { return None };
            let is_of_two = memory.keys.len() == 2
                && self.book.key_kinds(name, memory).is_ok_and(|kinds| !kinds.contains(&KeyKind::Word));
            is_of_two.then_some((name, memory, &choices[..]))
        })
    }

    /// With the NPCs who are in the scene.
    pub fn scene(&self) -> Result<Roster> {
        self.roster(|_, presence| presence.is_some())
    }

    /// With the NPCs whose names hold these letters.
    pub fn npcs(&self, letters: &str) -> Result<Roster> {
        let letters = matched(letters);
        self.roster(|one, _| matched(&one.name).contains(&letters))
    }

    fn roster(&self, is_listed: impl Fn(&Character, Option<Presence>) -> bool) -> Result<Roster> {
        let (npcs, party): (Vec<_>, Vec<_>) = self.characters()?.into_iter().partition(|one| one.npc);
        let (presences, attitude, all) = (self.presences()?, self.attitude(), npcs.len());
        let mut listed = indexmap::IndexMap::new();
        for character in npcs.into_iter().filter(|one| is_listed(one, presences.get(&one.id).copied())) {
            let toward = |(name, memory, _): (&SmolStr, &Memory, _), other: &Character| {
                let key = Key::Memory(name.clone(), vec![Part::Character(character.id), Part::Character(other.id)]);
                Ok(self.peek::<Fact>(&key)?.unwrap_or_default().current(&declared_memory(memory), None))
            };
            let attitudes = party.iter().filter_map(|other| Some(toward(attitude?, other))).collect::<Result<_>>()?;
            listed.insert(character.id, Npc { presence: presences.get(&character.id).copied(), character, attitudes });
        }
        let (others, mut companies) = (all - listed.len(), Vec::new());
        for (_, Group { name, members }) in self.family(Family::Groups)? {
            let alive = self.named_group(&name)?.map_or(vec![], |(_, members)| ids(&members));
            let presence = |id: &u32| listed.get(id).map(|one| one.presence);
            // A group stands as one only while all of it is in one place.
            if alive.len() > 1 && alive.iter().all(|id| presence(id).is_some() && presence(id) == presence(&alive[0])) {
                companies
                    .push(Company { name, members: members.iter().filter_map(|id| listed.shift_remove(id)).collect() });
            }
        }
        companies
            .extend(listed.into_values().map(|one| Company { name: one.character.name.clone(), members: vec![one] }));
        companies.sort_by_key(|company| company.members[0].character.id);
        Ok(Roster {
            party,
            companies,
            others,
            attitude: attitude.map(|(name, _, words)| (name.clone(), words.to_vec())),
        })
    }
}
