use rollbook_engine::program::{Host, Look, eval, slots};
use rollbook_engine::wording::{folded, quoted, suggestion};
use rollbook_engine::{Error, ErrorKind, Mend, Result, Value};

use crate::Campaign;
use crate::fact::Declared;
use crate::memory::declared_memory;
use crate::stored::{Fact, Key, Part};

/// Answers an expression's look-ups in sheets and memories, and keeps a list of them.
pub struct Reader<'c, 'a> {
    campaign: &'c Campaign<'a>,
    /// The skill whose own timed shifts are left out.
    pub skill: Option<&'c str>,
    /// Reads facts as players know them.
    pub as_known: bool,
    /// Each fact that was looked up, with its value if it has one.
    pub looked: Vec<(Key, Value)>,
    /// The field that a default last needed and did not find.
    lacking: Option<String>,
    steps: u64,
}

impl<'c, 'a> Reader<'c, 'a> {
    pub fn new(campaign: &'c Campaign<'a>) -> Self {
        Self { campaign, skill: None, as_known: false, looked: vec![], lacking: None, steps: 0 }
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
        let default = default
            .or_else(|fault| if fault.kind() == ErrorKind::MissingInput { Ok(Value::Null) } else { Err(fault) })?;
        Ok(Some(Declared { input: &field.input, default, is_memory: false }))
    }

    fn fact(&self, key: &Key) -> Result<Fact> {
        let fact: Fact = self.campaign.get(key)?.unwrap_or_default();
        Ok(if self.as_known { fact.into_known() } else { fact })
    }

    /// A field with no value is an error of the kind `MissingInput`, about that field.
    pub fn field(&mut self, id: u32, name: &str) -> Result<Value> {
        self.step(100)?;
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
        let value = fact.current(&declared, self.skill);
        self.looked.push((key, value.clone()));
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
}

impl Host for Reader<'_, '_> {
    fn steps(&mut self) -> &mut u64 {
        &mut self.steps
    }

    fn look(&mut self, look: &Look, arguments: &[Value]) -> Result<Value> {
        match (look, key_of(look, arguments)) {
            (Look::Field, Some(Key::Field(id, name))) => self.field(id, &name),
            (Look::Field, _) => Err(Error::new(ErrorKind::MissingInput, "nobody is named whose sheet could give this")
                .with_mends(vec![Mend::NameTarget])),
            (Look::Memory(name), key) => {
                self.step(100)?;
                let declared = declared_memory(&self.campaign.sheet.memories[name]);
                let Some(key) = key else { return Ok(declared.default) };
                let value = self.fact(&key)?.current(&declared, self.skill);
                self.looked.push((key, value.clone()));
                Ok(value)
            }
        }
    }
}

/// The key that a look-up or a `remember` means, unless something that it needs was not named.
pub fn key_of(look: &Look, arguments: &[Value]) -> Option<Key> {
    match (look, arguments) {
        (Look::Field, [Value::Character(id), name, subject @ ..]) => {
            let subject = subject.first().and_then(Value::as_str);
            Some(Key::Field(
                *id,
                field_name(&subject.map_or(name.as_str()?.to_owned(), |subject| format!("{name}.{subject}"))),
            ))
        }
        (Look::Field, _) => None,
        (Look::Memory(name), keys) => {
            (!keys.iter().any(Value::is_null)).then(|| Key::Memory(name.clone(), keys.iter().map(Part::of).collect()))
        }
    }
}

/// A field's name as it is kept: `social_defense`, or `knowledge.old-kaers`.
pub fn field_name(typed: &str) -> smol_str::SmolStr {
    match typed.split_once(['.', ':']) {
        Some((family, subject)) => format!("{}.{}", folded(family, "_"), folded(subject, "-")).into(),
        None => folded(typed, "_").into(),
    }
}
