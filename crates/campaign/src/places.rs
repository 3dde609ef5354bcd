//! The places on one character's sheet: its fields, and the memories that have the character as their only key.

use indexmap::IndexMap;
use rollbook_engine::program::{Input, KeyKind};
use rollbook_engine::value::exact::from_printed;
use rollbook_engine::wording::{listed, nearest, quoted};
use rollbook_engine::{Error, ErrorKind, Result, Value, refuse};
use smol_str::SmolStr;

use crate::binding::subject;
use crate::memory::Audience;
use crate::reader::{Reader, Version, field_name, or_null};
use crate::stored::{Change, Edit, Fact, Key, Part};
use crate::{Campaign, Family};

/// How many ways of writing a field of one's own a hint lists.
const FEW: usize = 6;

impl<'a> Campaign<'a> {
    /// The names that may be places. Some are memories of a thing, which only compiling every rule tells.
    pub fn places(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let memories = self.sheet.memories.iter().filter(|memory| memory.1.keys.len() == 1).map(|memory| memory.0);
        self.sheet.fields.keys().chain(memories).map(SmolStr::as_str)
    }

    pub fn known_place(&self, id: u32, typed: &str) -> Option<(Key, &'a Input)> {
        let (name, sheet) = (field_name(typed), self.sheet);
        let is_declared = sheet.fields.contains_key(&name) || sheet.memories.contains_key(&name);
        let name = sheet.field_names.get(&name).filter(|_| !is_declared).cloned().unwrap_or(name);
        let field = match name.split_once('.') {
            Some((family, own)) => sheet.fields.get(family).filter(|field| field.per_subject && subject(own).is_ok()),
            None => sheet.fields.get(&name),
        };
        if let Some(field) = field {
            return Some((Key::Field(id, name), &field.input));
        }
        let memory = sheet.memories.get(&name)?;
        let is_own = matches!(self.book.key_kinds(&name, memory).ok()?[..], [KeyKind::Character | KeyKind::Either]);
        is_own.then(|| (Key::Memory(name, vec![Part::Character(id)]), &memory.input))
    }

    /// The place of this name, or the only one that begins so. `charisma` comes before `charisma_step`.
    pub fn place(&self, id: u32, typed: &str) -> Result<(Key, &'a Input)> {
        if let Some(place) = self.known_place(id, typed) {
            return Ok(place);
        }
        let name = field_name(typed);
        let subject = name.split_once('.').map(|(_, typed)| subject(typed)).transpose()?;
        let family = name.split('.').next().unwrap_or_default();
        let mut begun: Vec<_> = self.places().filter(|own| !family.is_empty() && own.starts_with(family)).collect();
        begun.retain(|own| self.known_place(id, own).is_some());
        begun.sort_unstable();
        match begun.split_first() {
            Some((first, others)) if others.iter().all(|other| other.starts_with(&format!("{first}_"))) => {
                if let Some(place) = self.known_place(id, &name.replacen(family, first, 1)) {
                    return Ok(place);
                }
            }
            Some(_) => refuse!(UnknownName, "{} could be {}; type more of it", quoted(typed), listed(begun, "or")),
            None => {}
        }
        let by_subject = self.sheet.fields.iter().filter(|field| field.1.per_subject);
        let own = listed(by_subject.map(|field| format!("{}.{}", field.0, subject.as_ref().unwrap_or(&name))), "or");
        let error = Error::new(ErrorKind::UnknownName, format!("a sheet has no field {}", quoted(typed)));
        let hint = match nearest(&name, self.places()).filter(|_| subject.is_none()) {
            Some(near) => return Err(error.with_hint(format!("did you mean `{near}`?"))),
            None if self.sheet.fields.values().filter(|field| field.per_subject).count() > FEW => {
                "`show --fields` lists them, and those that end in .SUBJECT take a name of your own".to_owned()
            }
            None if own.is_empty() => "`show --fields` lists them".to_owned(),
            None => format!("`show --fields` lists them, and one of your own is written as {own}"),
        };
        Err(error.with_typed_hint(hint))
    }

    /// Sets a place. One that has this value already keeps its timed changes.
    pub fn write_in(&mut self, id: u32, name: &str, value: Value) -> Result<()> {
        let value = from_printed(value);
        match self.place(id, name)? {
            (key, input)
                if self.get::<Fact>(&key)?.is_some_and(|own| input.accept(&own.value).as_ref() == Ok(&value)) =>
            {
                Ok(())
            }
            (key, _) => self.overrule(&key, Edit::lasting(Change::Set, value), None, Audience::Everyone),
        }
    }

    /// Says so if this field bears on nothing until another is set.
    pub fn what_it_lacks(&self, key: &Key) -> Result<Option<String>> {
        let Key::Field(id, name) = key else { return Ok(None) };
        let (family, subject) = name.split_at(name.find('.').unwrap_or(name.len()));
        let Some(needed) = self.sheet.fields.get(family).and_then(|field| field.needs.as_ref()) else {
            return Ok(None);
        };
        let needed = format!("{needed}{}", if self.sheet.fields[needed].per_subject { subject } else { "" });
        let value = |name: &str| or_null(Reader::glancing(self, Version::Truth).field(*id, name));
        let is_idle = !value(name)?.is_nothing() && value(&needed)?.is_null();
        is_idle.then(|| Ok(format!("{} bears on nothing until `{needed}` is set too", self.label(key)?))).transpose()
    }

    /// The lasting value of each field that has been given one.
    pub fn written_in(&self, id: u32) -> Result<IndexMap<SmolStr, Value>> {
        let mut fields = IndexMap::new();
        for (key, fact) in self.family::<Fact>(Family::Fields(id))? {
            if let Key::Field(_, name) = key {
                fields.extend(Some((name, fact.value)).filter(|field| !field.1.is_null()));
            }
        }
        Ok(fields)
    }
}
