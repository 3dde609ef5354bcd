use super::{Input, Kind, Pure, Rule, eval};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::named::Named;
use crate::base::wording::{listed, nearest, quoted, same_name};
use crate::value::Value;

/// Who may answer for an input before its default does.
pub trait Supplier {
    /// `given` is what the request holds for it. The inputs that this one reads are already in the frame.
    fn supply(&mut self, input: &Input, given: Option<&Value>, frame: &mut [Value]) -> Result<Option<Value>>;
}

pub struct NothingKnown;

impl Supplier for NothingKnown {
    fn supply(&mut self, _: &Input, given: Option<&Value>, _: &mut [Value]) -> Result<Option<Value>> {
        Ok(given.cloned())
    }
}

impl Rule {
    #[doc(hidden)]
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.offered().find(|input| same_name(&input.name, name))
    }

    /// The inputs that a request may give.
    #[doc(hidden)]
    pub fn offered(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| !input.recalled)
    }

    /// Whether several values are given to an input that takes one.
    #[doc(hidden)]
    pub fn is_swept(&self, name: &str, given: &Value) -> bool {
        let several =
            given.as_str().map_or(matches!(given, Value::List(_)), |text| text.contains(',') || text.contains(".."));
        several && self.input(name).is_some_and(|input| !matches!(input.kind, Kind::List { .. } | Kind::Character))
    }

    #[doc(hidden)]
    pub fn sweeps(&self, inputs: &Named<Value>) -> bool {
        inputs.iter().any(|(name, given)| self.is_swept(name, given))
    }

    #[doc(hidden)]
    pub fn known_input(&self, name: &str) -> Result<&Input> {
        self.input(name).ok_or_else(|| {
            let own = self.offered().filter(|input| !input.common || input.is_required());
            let own: Vec<_> = own.map(|input| format!("`{}`", input.name)).collect();
            let all = format!("`rollbook rules {}` lists", self.id);
            let error = Error::new(ErrorKind::UnknownName, format!("{} has no input {}", self.title, quoted(name)));
            let hint = match nearest(name, self.offered().map(|input| input.name.as_str())) {
                Some(near) => return error.with_hint(format!("did you mean `{near}`?")),
                None if own.is_empty() => format!("{all} its inputs"),
                None if own.len() == self.offered().count() => format!("it takes {}", listed(own, "and")),
                None => format!("it takes {}, and the game's common inputs, which {all}", own.join(", ")),
            };
            error.with_typed_hint(hint)
        })
    }

    pub(crate) fn empty_frame(&self) -> Vec<Value> {
        std::iter::repeat_with(Value::default).take(self.slot_names.len()).collect()
    }

    /// A frame with every input in its slot.
    #[doc(hidden)]
    pub fn bind(&self, given: &Named<Value>) -> Result<Vec<Value>> {
        self.bind_in(self.empty_frame(), given, &mut NothingKnown)
    }

    #[doc(hidden)]
    pub fn bind_in(
        &self,
        mut frame: Vec<Value>,
        given: &Named<Value>,
        supplier: &mut impl Supplier,
    ) -> Result<Vec<Value>> {
        for (name, value) in given.iter() {
            let input = self.known_input(name)?;
            if !std::mem::replace(&mut frame[input.slot], value.clone()).is_null() {
                return Err(input.given_twice());
            }
        }
        for input in self.input_order.iter().map(|&index| &self.inputs[index]) {
            let given = Some(std::mem::take(&mut frame[input.slot])).filter(|given| !given.is_null());
            let value = match (supplier.supply(input, given.as_ref(), &mut frame)?, &input.default) {
                (Some(value), _) if input.recalled => {
                    frame[input.slot] = value;
                    continue;
                }
                (Some(value), _) => value,
                (None, Some(default)) if input.names.is_empty() => {
                    frame[input.slot] =
                        eval(default, &mut frame, &mut Pure::default()).map_err(|fault| self.locate(fault))?;
                    continue;
                }
                (None, Some(default)) => {
                    eval(default, &mut frame, &mut Pure::default()).map_err(|fault| self.locate(fault))?
                }
                (None, None) if input.optional => continue,
                (None, None) => return Err(input.missing()),
            };
            if let (Some(slot), Some((word, _))) = (input.word_slot, input.named(&value)) {
                frame[slot] = Value::Word(word.clone());
            }
            frame[input.slot] = if value.is_null() { value } else { input.accept(&value)? };
        }
        Ok(frame)
    }
}
