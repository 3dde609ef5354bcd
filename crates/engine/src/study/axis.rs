use smol_str::SmolStr;

use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::limits;
use crate::base::wording::quoted;
use crate::program::{Input, Kind};
use crate::value::{Operator, Value};

/// An input that is swept, with its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The input's name.
    pub name: SmolStr,
    /// In the order given. A word that stands for a number stays a word.
    pub values: Vec<Value>,
}

/// The place on each axis of a table's cell. The last axis changes fastest.
pub fn places(axes: &[Axis], mut cell: usize) -> Vec<usize> {
    let mut places = vec![0; axes.len()];
    for (place, axis) in places.iter_mut().zip(axes).rev() {
        (*place, cell) = (cell % axis.values.len(), cell / axis.values.len());
    }
    places
}

pub fn too_many_cells() -> Error {
    Error::new(ErrorKind::Limit, format!("a table may have at most {} cells", limits::TABLE_CELLS))
        .with_hint("narrow a range, or give it a step, as in 10..100:10")
}

impl Axis {
    /// Reads `1..10`, `0..100:5`, `flu,wounds`, a mix of these, or an array of them.
    #[doc(hidden)]
    pub fn parse(input: &Input, given: &Value) -> Result<Self> {
        let mut axis = Self { name: input.name.clone(), values: vec![] };
        match given.as_str() {
            Some(text) => text.split(',').try_for_each(|part| axis.add(input, &part.trim().into()))?,
            None => given.entries().iter().try_for_each(|entry| axis.add(input, entry))?,
        }
        if axis.values.is_empty() {
            refuse!(BadInput, "`{}` is given no values; give it one or more", input.name);
        }
        Ok(axis)
    }

    /// What a search tries when it is given no range: all that the input takes, within reason.
    #[doc(hidden)]
    pub fn whole(input: &Input) -> Result<Self> {
        let values = match &input.kind {
            Kind::Number { least, most, .. } => {
                let (floor, reach) = (*limits::SEARCHED.start(), *limits::SEARCHED.end());
                let (least, most) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
                let low = least.max(floor).min(most);
                (low..=most.min(low.max(0).saturating_add(reach))).map(Value::Whole).collect()
            }
            Kind::OneOf { choices } => choices.clone(),
            Kind::Flag => vec![false.into(), true.into()],
            other => refuse!(BadInput, "`{}` has no range to search: it takes {}", input.name, other.in_words()),
        };
        Ok(Self { name: input.name.clone(), values })
    }

    fn add(&mut self, input: &Input, part: &Value) -> Result<()> {
        let text = part.as_str().unwrap_or_default();
        if let Some((from, rest)) = text.split_once("..") {
            return self.add_range(input, text, from, rest);
        }
        if text.len() == 3 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) {
            refuse!(BadInput, "a comma in `{}` starts another value; write thousands without one", input.name);
        }
        self.push(input.spelt(part)?)
    }

    fn add_range(&mut self, input: &Input, text: &str, from: &str, rest: &str) -> Result<()> {
        let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
        let shown = quoted(text);
        if from.trim().is_empty() || to.trim().is_empty() || to.starts_with(['.', '=']) || to.contains("..") {
            refuse!(BadInput, "{shown} is not a range; give `{}` both ends, as in 1..10 or 0..100:5", input.name);
        }
        let (first, last) = (input.accept(&from.into())?, input.accept(&to.into())?);
        let backwards = || refuse!(BadInput, "the range {shown} runs backwards; write {}={last}..{first}", input.name);
        match (&input.kind, step) {
            (Kind::OneOf { choices }, None) => {
                let [from, to] = [&first, &last].map(|end| choices.iter().position(|choice| choice == end));
                if from > to {
                    return backwards();
                }
                choices[from.unwrap_or(0)..=to.unwrap_or(0)].iter().try_for_each(|choice| self.push(choice.clone()))
            }
            (Kind::Number { .. }, _) if first.order(&last).is_gt() => backwards(),
            (Kind::Number { .. }, _) => {
                let step = Value::parse_number(step.unwrap_or("1").trim()).filter(|step| step.order(&0.into()).is_gt());
                let Some(step) = step else { refuse!(BadInput, "the step of {shown} must be a number above 0") };
                std::iter::successors(Some(first.clone()), |value| Operator::Add.apply(value, &step).ok())
                    .take_while(|value| value.order(&last).is_le())
                    .try_for_each(|value| self.push(input.accept(&value)?))
            }
            _ => refuse!(BadInput, "`{}` cannot take the range {shown}; list its values with commas", input.name),
        }
    }

    fn push(&mut self, value: Value) -> Result<()> {
        self.values.push(value);
        if self.values.len() > limits::TABLE_CELLS { Err(too_many_cells()) } else { Ok(()) }
    }
}
