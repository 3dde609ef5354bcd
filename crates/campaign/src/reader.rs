use indexmap::IndexSet;
use rollbook_engine::program::{Aspect, Host, KeyKind, Look, eval, slots};
use rollbook_engine::wording::{folded, listed, quoted, same_name, suggestion};
use rollbook_engine::{Error, ErrorKind, Inputs, Mend, Result, Value};
use smol_str::SmolStr;

use crate::Campaign;
use crate::campaign::opened;
use crate::fact::Declared;
use crate::memory::declared_memory;
use crate::stored::{Fact, Key, Part};

/// Which version of the facts is read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Version {
    #[default]
    Truth,
    /// As players know them.
    Known,
    /// As the last entry left them.
    Earlier,
}

impl Version {
    pub fn of(as_known: bool) -> Self {
        if as_known { Self::Known } else { Self::Truth }
    }
}

/// What came to light in looking things up.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Every fact that was asked for, those behind a default included.
    pub keys: Vec<Key>,
    /// One of them is not as players know it.
    pub secret: bool,
    /// It read what can change while those facts stay as they are, such as an age.
    pub restless: bool,
}

/// Answers an expression's look-ups in sheets and memories, and keeps a list of them.
pub struct Reader<'c, 'a> {
    campaign: &'c Campaign<'a>,
    /// The skill whose own timed shifts are left out.
    pub skill: Option<&'c str>,
    pub version: Version,
    /// Whether the next entry depends on what is read.
    pub depends: bool,
    /// The inputs that the request gives, with characters in place of their names.
    pub given: Option<&'c Inputs>,
    /// The input that is being looked up.
    pub input: &'c str,
    /// Each fact that was looked up, with its value if it has one.
    pub looked: Vec<(Key, Value)>,
    pub trace: Trace,
    /// The field that a default last needed and did not find.
    lacking: Option<String>,
    steps: u64,
}

impl<'c, 'a> Reader<'c, 'a> {
    pub fn new(campaign: &'c Campaign<'a>, version: Version) -> Self {
        let (skill, given, input, looked, trace, lacking, steps) = Default::default();
        Self { campaign, skill, version, depends: true, given, input, looked, trace, lacking, steps }
    }

    /// For what is only shown.
    pub fn glancing(campaign: &'c Campaign<'a>, version: Version) -> Self {
        Self { depends: false, ..Self::new(campaign, version) }
    }

    /// The field that a name such as `knowledge.history` belongs to, with its default for this character.
    pub fn declared_field(&mut self, id: u32, name: &str) -> Result<Option<Declared<'a>>> {
        let (family, sheet) = (name.split_once('.').map(|(family, _)| family), self.campaign.sheet);
        let Some(field) = sheet.fields.get(family.unwrap_or(name)) else { return Ok(None) };
        let listed = self.looked.len();
        let default = match (family, &field.input.default) {
            (Some(family), _) => self.field(id, family),
            (None, Some(default)) if default.constant().is_some() => {
                Ok(default.constant().cloned().unwrap_or_default())
            }
            (None, Some(default)) => {
                let mut frame = vec![Value::Null; sheet.slots];
                frame[slots::ACTOR] = Value::Character(id);
                eval(default, &mut frame, self)
            }
            (None, None) => Ok(Value::Null),
        };
        self.looked.truncate(listed);
        self.lacking =
            default.as_ref().err().and_then(|fault| fault.inputs().first().cloned()).filter(|_| family.is_none());
        Ok(Some(Declared { input: &field.input, default: or_null(default)?, is_memory: false }))
    }

    /// A fact in this reader's version.
    pub fn fact(&mut self, key: &Key) -> Result<Fact> {
        self.step(100)?;
        let fact: Option<Fact> = match (self.version, self.depends) {
            (Version::Earlier, _) => self.campaign.fetch(key)?.map(|held| opened(key, held)).transpose()?,
            (_, true) => self.campaign.get(key)?,
            (_, false) => self.campaign.peek(key)?,
        };
        let fact = fact.unwrap_or_default();
        self.trace.keys.push(key.clone());
        self.trace.secret |= !fact.is_known();
        Ok(if self.version == Version::Known { fact.into_known() } else { fact })
    }

    /// A field with no value is an error of the kind `MissingInput`, about that field.
    pub fn field(&mut self, id: u32, name: &str) -> Result<Value> {
        self.aspect_of_field(id, name, None)
    }

    fn aspect_of_field(&mut self, id: u32, name: &str, aspect: Option<Aspect>) -> Result<Value> {
        let key = Key::Field(id, name.into());
        let (fact, sheet) = (self.fact(&key)?, self.campaign.sheet);
        // A default is worked out only where it is needed, since each field that it reads is one more to depend on.
        let declared = match sheet.fields.get(name).filter(|_| !fact.value.is_null()) {
            Some(field) => Some(Declared { input: &field.input, default: Value::Null, is_memory: false }),
            None => self.declared_field(id, name)?,
        };
        let Some(declared) = declared else {
            let error = Error::new(ErrorKind::UnknownName, format!("a sheet has no field {}", quoted(name)));
            return Err(error.with_hint(suggestion(name, sheet.fields.keys().map(|name| name.as_str()))));
        };
        let value = self.note(key, &fact, &declared, aspect)?;
        if value.is_null() && !declared.input.optional {
            let who = self.campaign.name_of(id)?;
            let nor =
                self.lacking.take().map_or(String::new(), |base| format!(", nor the `{base}` that it follows from"));
            let message = format!("{who}'s `{name}` is not known{nor}");
            let example = declared.input.kind.example();
            return Err(Error::new(ErrorKind::MissingInput, message)
                .with_mends(vec![Mend::SetField { character: id, name: who, field: name.to_owned(), example }])
                .about([name]));
        }
        Ok(value)
    }

    /// Gives one side of a fact, and lists the fact as looked up.
    fn note(&mut self, key: Key, fact: &Fact, declared: &Declared, aspect: Option<Aspect>) -> Result<Value> {
        let value = match aspect {
            Some(Aspect::Lasting) => fact.lasting(declared),
            _ => fact.current(declared, self.skill.filter(|_| aspect.is_none())),
        };
        self.looked.push((key, value.clone()));
        if aspect != Some(Aspect::Age) {
            return Ok(value);
        }
        if fact.holds_nothing() {
            return Ok(Value::Null);
        }
        self.trace.restless = true;
        self.depends.then(|| self.campaign.depend_on(&Key::Clock));
        Ok((self.campaign.clock()?.minute - fact.since.unwrap_or_default().0).max(0).into())
    }

    fn place(&mut self, look: &Look, arguments: &[Value], aspect: Option<Aspect>) -> Result<Value> {
        match (look, key_of(look, arguments)) {
            (Look::Memory(name), key) => {
                let declared = declared_memory(&self.campaign.sheet.memories[name]);
                match key {
                    Some(key) => self.fact(&key).and_then(|fact| self.note(key, &fact, &declared, aspect)),
                    None if aspect == Some(Aspect::Age) => Ok(Value::Null),
                    None => Ok(declared.default),
                }
            }
            (_, Some(Key::Field(id, name))) => self.aspect_of_field(id, &name, aspect),
            _ => Err(nobody_named()),
        }
    }

    /// The first open key of each fact that fits, in a fixed order.
    fn matching(&mut self, memory: &str, open: &[Option<KeyKind>], fixed: &[Value]) -> Result<Value> {
        let declared = declared_memory(&self.campaign.sheet.memories[memory]);
        let (place, mut found) = (open.iter().position(Option::is_some).unwrap_or_default(), Vec::new());
        self.trace.keys.push(Key::Memory(memory.into(), fixed.iter().map(Part::of).collect()));
        for key in self.campaign.keys_matching(memory, open, fixed)? {
            let fact = self.fact(&key)?;
            if let (Key::Memory(_, parts), false) = (&key, fact.holds_nothing()) {
                found.push(parts[place].value());
                self.note(key, &fact, &declared, None)?;
            }
        }
        found.sort_by(|one, other| match (one, other) {
            (Value::Character(one), Value::Character(other)) => one.cmp(other),
            _ => one.order(other),
        });
        found.dedup();
        Ok(found.into())
    }

    fn subjects(&mut self, id: u32, field: &str) -> Result<Value> {
        let (family, mut subjects) = (field_name(field), IndexSet::new());
        self.trace.restless = true;
        for key in self.campaign.fields_kept(id)? {
            if let Key::Field(_, name) = &key
                && let Some((_, subject)) = name.split_once('.').filter(|(own, _)| *own == family)
                && !self.fact(&key)?.holds_nothing()
            {
                subjects.insert(Value::word(subject));
            }
        }
        Ok(Value::List(subjects.into_iter().collect()))
    }

    fn only(&self, list: &Value) -> Result<Value> {
        let [_, _, ..] = list.entries() else { return Ok(list.entry(1)) };
        let examples: Vec<_> = self.campaign.with_names(list.clone())?.entries().iter().map(Value::to_string).collect();
        let error = Error::new(ErrorKind::BadInput, format!("this could be {}", listed(&examples, "or")));
        let mend = match self.input {
            "subject" => Mend::NameSubject,
            input => Mend::GiveInput { input: input.to_owned(), examples },
        };
        Err(error.with_mends(vec![mend]))
    }

    fn given(&self, input: &str) -> Option<&Value> {
        self.given?.iter().find(|(name, value)| same_name(name, input) && !value.is_null()).map(|given| given.1)
    }
}

impl Host for Reader<'_, '_> {
    fn steps(&mut self) -> &mut u64 {
        &mut self.steps
    }

    fn look(&mut self, look: &Look, arguments: &[Value]) -> Result<Value> {
        match (look, arguments) {
            (Look::Field | Look::Memory(_), _) => self.place(look, arguments, None),
            (Look::Aspect(aspect, look), _) => self.place(look, arguments, Some(*aspect)),
            (Look::Matching(memory, open), _) => self.matching(memory, open, arguments),
            (Look::Subjects, [Value::Character(id), field]) => self.subjects(*id, field.as_str().unwrap_or_default()),
            (Look::Subjects, _) => Err(nobody_named()),
            (Look::Party, _) => {
                self.trace.restless = true;
                let party = self.campaign.characters()?.into_iter().filter(|one| !one.npc);
                Ok(Value::List(party.map(|one| Value::Character(one.id)).collect()))
            }
            (Look::Name, _) if arguments[0].is_nothing() => Ok(Value::Null),
            (Look::Name, _) => Ok(self.campaign.with_names(arguments[0].clone())?.in_words().as_str().into()),
            (Look::Given(input), _) => Ok(self.given(input).is_some().into()),
            (Look::Named(input), _) => Ok(Value::List(self.given(input).map(characters_in).unwrap_or_default().into())),
            (Look::Only, _) => self.only(&arguments[0]),
        }
    }
}

fn nobody_named() -> Error {
    Error::new(ErrorKind::MissingInput, "nobody is named whose sheet could give this")
        .with_mends(vec![Mend::NameTarget])
}

/// Null in place of a value that needs a field or a character that is not there.
pub fn or_null(value: Result<Value>) -> Result<Value> {
    value.or_else(|fault| if fault.kind() == ErrorKind::MissingInput { Ok(Value::Null) } else { Err(fault) })
}

/// The characters that a value is, or lists.
pub fn characters_in(value: &Value) -> Vec<Value> {
    std::iter::once(value).chain(value.entries()).filter(|one| matches!(one, Value::Character(_))).cloned().collect()
}

/// The key that a look-up or a `remember` means, unless something that it needs was not named.
pub fn key_of(look: &Look, arguments: &[Value]) -> Option<Key> {
    match (look, arguments) {
        (Look::Field, [Value::Character(id), name, subject @ ..]) => {
            let name = name.as_str()?;
            Some(Key::Field(
                *id,
                match subject.first().and_then(Value::as_str) {
                    Some(subject) => field_name(&format!("{name}.{subject}")),
                    None => field_name(name),
                },
            ))
        }
        (Look::Memory(name), keys) => {
            (!keys.iter().any(Value::is_null)).then(|| Key::Memory(name.clone(), keys.iter().map(Part::of).collect()))
        }
        _ => None,
    }
}

/// A field's name as it is kept: `social_defense`, or `knowledge.old-kaers`.
pub fn field_name(typed: &str) -> SmolStr {
    match typed.split_once(['.', ':']) {
        Some((family, subject)) => format!("{}.{}", folded(family, "_"), folded(subject, "-")).into(),
        None if typed.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') => typed.into(),
        None => folded(typed, "_").into(),
    }
}
