//! Adding, changing and removing characters.

use rollbook_engine::program::Input;
use rollbook_engine::value::exact::from_printed;
use rollbook_engine::value::{Operator, negate};
use rollbook_engine::wording::{is_plain, quoted, signed_number};
use rollbook_engine::{Kind, Named, Result, Value, refuse};
use unicode_normalization::UnicodeNormalization;

use crate::characters::PARTY;
use crate::memory::Audience;
use crate::reader::{Reader, Version};
use crate::stored::{Change, Character, Edit, EntryKind, Key};
use crate::{Campaign, Logged, Who, matched};

pub(crate) const NAME_LETTERS: usize = 100;
/// Words that commands give a meaning of their own.
const RESERVED: [&str; 3] = [PARTY, "campaign", "vs"];

/// A character's or a group's name as it is kept.
pub(crate) fn checked_name(typed: &str) -> Result<String> {
    let (name, key) = (typed.trim().nfc().collect::<String>(), matched(typed));
    if key.is_empty() || name.chars().count() > NAME_LETTERS {
        refuse!(BadInput, "a name has 1 to {NAME_LETTERS} letters");
    }
    if !name.chars().all(is_plain) {
        refuse!(BadInput, "the name {} holds a control character; take it out", quoted(&name));
    }
    if RESERVED.contains(&key.as_str()) || signed_number(&key).is_some() || key.contains('/') {
        refuse!(
            BadInput,
            "{} cannot be a name, since commands read a number, a `/`, `party`, `campaign` and `vs` in their own way",
            quoted(&name)
        );
    }
    Ok(name)
}

impl Campaign<'_> {
    /// Takes a name for a character.
    pub fn enrol(&mut self, id: u32, name: &str, npc: bool) -> Result<Character> {
        let (name, key) = (checked_name(name)?, matched(name));
        if let Some(other) = self.character_named(&name)?.filter(|other| other.id != id) {
            let other = quoted(&other.name);
            refuse!(BadInput, "there is already someone called {other}"; "choose another name, or use `set`");
        }
        if self.is_group(&name)? {
            refuse!(BadInput, "{} is a group's name", quoted(&name); "choose another, or add to it with `--count 1`");
        }
        let character = Character { id, name, npc };
        self.put(Key::Name(key), id)?;
        self.put(Key::Character(id), character.clone())?;
        Ok(character)
    }

    /// Each name is a field's, or that of a memory of this character alone. With `+` or `-` after it, the value is
    /// added or taken away. An empty value clears it.
    pub fn set(&mut self, who: &Who, fields: &Named<Value>) -> Result<Logged> {
        let (group, mut lines, mut keys) = (self.group(who)?, Vec::new(), Vec::new());
        for one in &group {
            for key in self.fill(one.id, fields)? {
                lines.push(self.state_of(&key)?);
                keys.push(key);
            }
        }
        if lines.is_empty() {
            refuse!(MissingInput, "say what to set, as FIELD=VALUE");
        }
        lines.extend(keys.iter().filter_map(|key| self.what_it_lacks(key).transpose()).collect::<Result<Vec<_>>>()?);
        self.record_overruled(EntryKind::Set, lines, &keys)
    }

    /// Gives the key that each field changed.
    pub(crate) fn fill(&mut self, id: u32, fields: &Named<Value>) -> Result<Vec<Key>> {
        let (mut keys, mut seen) = (Vec::new(), Vec::new());
        for (typed, value) in fields.iter() {
            let name = typed.trim_end_matches(['+', '-']);
            if name.eq_ignore_ascii_case("npc") {
                keys.push(self.change_side(id, value)?);
                continue;
            }
            let (key, input) = self.place(id, name)?;
            if seen.contains(&key) {
                refuse!(BadInput, "{} is given twice; give it once", quoted(name));
            }
            seen.push(key.clone());
            let is_empty = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
            let value = self.with_characters(input, value, &[])?;
            let (key, edit) = match &typed[name.len()..] {
                "" => (key, Edit::lasting(Change::Set, if is_empty { Value::Null } else { input.accept(&value)? })),
                sign => {
                    let amount = from_printed(value.as_str().and_then(Value::parse_number).unwrap_or(value));
                    if matches!(input.kind, Kind::Number { .. }) && amount.ratio().is_err() {
                        let amount = quoted(&amount.to_string());
                        refuse!(BadInput, "`{typed}=` takes a number such as 2 or 0.5, and not {amount}");
                    }
                    self.gain_or_loss(key, sign == "+", amount)?
                }
            };
            self.overrule(&key, edit, None, Audience::Everyone)?;
            keys.push(key);
        }
        Ok(keys)
    }

    /// Where another field counts this one's losses, a loss adds to that, and a gain takes from it as far as 0.
    fn gain_or_loss(&self, key: Key, is_gain: bool, amount: Value) -> Result<(Key, Edit)> {
        let losses = if let Key::Field(_, name) = &key { self.sheet.fields.get(name) } else { None };
        let (Some(losses), Some(id)) = (losses.and_then(|field| field.lost_to.clone()), key.owner()) else {
            return Ok((key, Edit::lasting(if is_gain { Change::Add } else { Change::Subtract }, amount)));
        };
        let gain = if is_gain { amount } else { negate(&amount)? };
        let regained = Operator::Min.apply(&gain, &Reader::new(self, Version::Truth).field(id, &losses)?)?;
        Ok((Key::Field(id, losses), Edit::lasting(Change::Subtract, regained)))
    }

    fn change_side(&mut self, id: u32, npc: &Value) -> Result<Key> {
        let npc = Input::new("npc".into(), 0, Kind::Flag).accept(npc)?.holds();
        self.enrol(id, &self.name_of(id)?, npc).map(|_| Key::Character(id))
    }

    pub fn rename(&mut self, who: &Who, name: &str) -> Result<Logged> {
        let before = self.one(who)?;
        self.clear(Key::Name(matched(&before.name)))?;
        let after = self.enrol(before.id, name, before.npc)?;
        self.record_lines(
            EntryKind::Rename,
            vec![format!("{} is now called {}", before.name, after.name)],
            vec![before.id],
        )
    }

    pub fn remove(&mut self, who: &Who) -> Result<Logged> {
        let Character { id, name, .. } = self.one(who)?;
        let facts = self.ledger.about(id)?.into_iter().map(|row| row.0);
        let paused = self.paused()?.into_iter().filter_map(|entry| entry.check).map(|check| check.bound);
        let theirs =
            paused.filter(|bound| bound.characters().contains(&id)).map(|bound| Key::Paused(bound.actors[0].id));
        let mut keys = facts.chain(theirs).chain([Key::Name(matched(&name)), Key::Character(id)]);
        keys.try_for_each(|key| self.clear(key))?;
        self.record_lines(
            EntryKind::Remove,
            vec![format!("{name} leaves, with all that was remembered of them")],
            vec![id],
        )
    }
}
