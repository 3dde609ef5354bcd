use std::sync::Arc;

use num_rational::Ratio;
use smol_str::{SmolStr, format_smolstr};

use super::{Operator, Value, negate};
use crate::base::error::{Result, refuse};
use crate::base::{limits, wording};
use crate::dice::{Keep, Modifiers, Pool, Term, keep};

/// What can be worked out from its arguments alone.
#[derive(Clone, Debug)]
pub enum Function {
    Negate,
    Not,
    Floor,
    Ceil,
    Round,
    Abs,
    /// True as 1 and false as 0.
    Number,
    Lowest,
    Highest,
    /// The entries of a list, or the dice of a pool.
    Length,
    Distinct,
    /// The pieces of a word between its hyphens.
    Pieces,
    /// `list[place]`, from 1; null past the end.
    Entry,
    Contains,
    List,
    Append,
    Range,
    /// Dice from a count and, unless they are Fate dice, a number of sides.
    Dice(Option<Arc<Modifiers>>),
    /// The sum of the arguments that these keeps and drops leave.
    Keep(Arc<[Keep]>),
    /// A word's place on a scale, from 0.
    Place,
    Shift,
    Title,
    Signed,
    Duration,
    /// A number with the singular or the plural of its noun.
    Plural,
    /// A character or a list of them, and a list in which each character is followed by their name.
    Name,
    /// A target and a subject, as one key of a memory.
    Task,
}

impl Function {
    pub fn apply(&self, arguments: &[Value]) -> Result<Value> {
        let text = |text: SmolStr| Value::Text(text);
        Ok(match (self, arguments) {
            (Self::Negate, [number]) => negate(number)?,
            (Self::Not, [flag]) => Value::Flag(!flag.holds()),
            (Self::Floor | Self::Ceil | Self::Round, [whole @ Value::Whole(_)]) => whole.clone(),
            (Self::Floor, [number]) => floor(number.ratio()?).into(),
            (Self::Ceil, [number]) => (floor(number.ratio()?) + 1).into(),
            (Self::Round, [number]) => {
                let ratio = number.ratio()?;
                let rest = ratio.numer().rem_euclid(*ratio.denom());
                (floor(ratio) + i64::from(rest >= ratio.denom() - rest)).into()
            }
            (Self::Abs, [number]) if *number.ratio()?.numer() < 0 => negate(number)?,
            (Self::Abs, [number]) => number.clone(),
            (Self::Number, [flag]) => i64::from(flag.holds()).into(),
            (Self::Lowest, [dice]) => dice.pool()?.extreme(false).into(),
            (Self::Highest, [dice]) => dice.pool()?.extreme(true).into(),
            (Self::Length, [Value::Dice(pool)]) => pool.count().into(),
            (Self::Length, [list]) => (list.entries().len() as i64).into(),
            (Self::Distinct, [list]) => {
                Value::List(list.entries().iter().cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect())
            }
            (Self::Pieces, [word]) => Value::List(word.as_str().unwrap_or("").split('-').map(Value::word).collect()),
            (Self::Entry, [list, place]) => list.entry(place.whole()?),
            (Self::Contains, [value, list]) => list.entries().contains(value).into(),
            (Self::List, entries) => list_of(entries.into())?,
            (Self::Append, [list, entry]) if list.entries().len() < limits::LIST_ENTRIES => {
                list_of(list.entries().iter().chain([entry]).cloned().collect())?
            }
            (Self::Range, [from, to]) if to.whole()?.saturating_sub(from.whole()?) < limits::LIST_ENTRIES as i64 => {
                Value::List((from.whole()?..=to.whole()?).map(Value::Whole).collect())
            }
            (Self::Append | Self::Range, _) => {
                refuse!(Limit, "a list may have at most {} entries", limits::LIST_ENTRIES)
            }
            (Self::Dice(modifiers), [count, sides @ ..]) => {
                let sides = sides.first().map(Value::whole).transpose()?;
                Value::Dice(Arc::new(Pool::of(Term::new(count.whole()?, sides, modifiers.clone())?)))
            }
            (Self::Keep(keeps), members) => {
                let ratios = members.iter().map(Value::ratio).collect::<Result<Vec<_>>>()?;
                let kept = keep(keeps, members.len(), |index| ratios[index]);
                let mut kept = members.iter().zip(kept).filter(|(_, kept)| *kept);
                kept.try_fold(Value::Whole(0), |sum, (member, _)| Operator::Add.apply(&sum, member))?
            }
            (Self::Place, [scale, word]) => place(scale, word)?.into(),
            (Self::Shift, [scale, word, by]) => {
                let last = scale.entries().len() as i64 - 1;
                scale.entries()[place(scale, word)?.saturating_add(by.whole()?).clamp(0, last) as usize].clone()
            }
            (Self::Title, [word]) => text(wording::titled(word.as_str().unwrap_or("none")).collect()),
            (Self::Signed, [number]) => {
                text(format_smolstr!("{}{number:#}", if *number.ratio()?.numer() < 0 { "" } else { "+" }))
            }
            (Self::Duration, [minutes]) => match u64::try_from(minutes.whole()?) {
                Ok(minutes) => text(wording::duration(minutes).into()),
                Err(_) => refuse!(Arithmetic, "{minutes} minutes is not a length of time"),
            },
            (Self::Plural, [number, one, many]) => {
                text(format_smolstr!("{number:#} {}", if matches!(number, Value::Whole(1 | -1)) { one } else { many }))
            }
            (Self::Name, [who, names]) => {
                let name = |one: &Value| names.entries().chunks(2).find(|pair| pair[0] == *one).map(|pair| &pair[1]);
                let each = if let Value::List(all) = who { all } else { std::slice::from_ref(who) };
                let known: Vec<_> = each.iter().filter_map(name).collect();
                if known.is_empty() { Value::Null } else { text(wording::listed(known, "and").into()) }
            }
            (Self::Task, [only, Value::Null] | [Value::Null, only]) => only.clone(),
            (Self::Task, both) => list_of(both.into())?,
            _ => unreachable!("the compiler checks how many arguments {self:?} has"),
        })
    }
}

/// The compiler cannot tell what a variable that starts as null will hold, so lists are checked as they are made.
fn list_of(entries: Arc<[Value]>) -> Result<Value> {
    let mut bytes = 0;
    for entry in entries.iter() {
        match entry {
            Value::List(_) => refuse!(Arithmetic, "a list cannot hold a list"),
            Value::Word(text) | Value::Text(text) => bytes += text.len(),
            _ => {}
        }
    }
    if bytes > limits::LIST_TEXT_BYTES {
        refuse!(Limit, "the words and texts of a list may have at most {} bytes in all", limits::LIST_TEXT_BYTES);
    }
    Ok(Value::List(entries))
}

fn floor(ratio: Ratio<i64>) -> i64 {
    ratio.numer().div_euclid(*ratio.denom())
}

fn place(scale: &Value, word: &Value) -> Result<i64> {
    match scale.entries().iter().position(|rung| rung == word) {
        Some(place) => Ok(place as i64),
        None if scale.entries().is_empty() => refuse!(Arithmetic, "{word} has no place in an empty list"),
        None => refuse!(Arithmetic, "{word} is not one of {}", wording::listed(scale.entries(), "or")),
    }
}
