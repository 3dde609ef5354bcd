//! Values, and the operators on them. Rolling and odds share all of this.

mod arithmetic;
pub mod exact;
mod functions;
mod json;

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::sync::Arc;

pub use arithmetic::{Operator, division_by_zero, negate};
pub use functions::Function;
use num_rational::Ratio;
use smol_str::SmolStr;

use crate::base::error::{Result, refuse};
use crate::dice::Pool;

/// An input, a total or a consequence. Numbers are exact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
// With a one-byte tag, every move of a value is split into odd pieces that stall the processor.
#[repr(u64)]
pub enum Value {
    /// Does not apply.
    #[default]
    Null,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// A number that is not whole.
    Fraction(Ratio<i64>),
    /// A word such as `critical-failure`.
    Word(SmolStr),
    /// Prose.
    Text(SmolStr),
    /// Dice that have not been thrown.
    Dice(Arc<Pool>),
    /// Several values.
    List(Arc<[Value]>),
    /// A campaign's character, by number.
    Character(u32),
}

impl Value {
    #[doc(hidden)]
    pub fn word(word: &str) -> Self {
        Self::Word(word.into())
    }

    /// The number, with true as 1 and false as 0.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Flag(flag) => Some(f64::from(u8::from(flag))),
            Self::Whole(number) => Some(number as f64),
            Self::Fraction(ratio) => Some(*ratio.numer() as f64 / *ratio.denom() as f64),
            _ => None,
        }
    }

    /// The whole number, if it is one.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Whole(number) = self { Some(*number) } else { None }
    }

    /// The word or the prose.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Word(text) | Self::Text(text) = self { Some(text) } else { None }
    }

    /// The flag, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    /// The entries of a list; none for anything else.
    pub fn entries(&self) -> &[Value] {
        if let Self::List(entries) = self { entries } else { &[] }
    }

    /// From 1; null past either end.
    #[inline]
    #[doc(hidden)]
    pub fn entry(&self, place: i64) -> Value {
        let index = usize::try_from(place.saturating_sub(1)).ok();
        index.and_then(|index| self.entries().get(index)).cloned().unwrap_or_default()
    }

    /// Whether it is [`Value::Null`].
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Null, false, 0 or an empty list: a consequence that did not happen.
    #[doc(hidden)]
    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Null | Self::Flag(false) | Self::Whole(0))
            || matches!(self, Self::List(all) if all.is_empty())
    }

    /// About how much memory it took to make. A list that is shared, such as a table's row, took none.
    #[inline]
    pub(crate) fn new_bytes(&self) -> u64 {
        match self {
            Self::Text(text) => text.len() as u64,
            Self::Dice(pool) if Arc::strong_count(pool) == 1 => size_of_val(&pool.terms[..]) as u64,
            Self::List(entries) if Arc::strong_count(entries) == 1 => {
                size_of_val(&entries[..]) as u64 + entries.iter().map(Self::new_bytes).sum::<u64>()
            }
            _ => 0,
        }
    }

    /// A condition holds only when it is true; null does not.
    #[inline]
    #[doc(hidden)]
    pub fn holds(&self) -> bool {
        matches!(self, Self::Flag(true))
    }

    #[doc(hidden)]
    pub fn whole(&self) -> Result<i64> {
        match self {
            Self::Whole(number) => Ok(*number),
            other => refuse!(Arithmetic, "a whole number is needed here, not {other}"),
        }
    }

    #[doc(hidden)]
    pub fn ratio(&self) -> Result<Ratio<i64>> {
        match *self {
            Self::Whole(number) => Ok(Ratio::from_integer(number)),
            Self::Fraction(ratio) => Ok(ratio),
            ref other => refuse!(Arithmetic, "a number is needed here, not {other}"),
        }
    }

    #[doc(hidden)]
    pub fn pool(&self) -> Result<&Arc<Pool>> {
        match self {
            Self::Dice(pool) => Ok(pool),
            other => refuse!(Arithmetic, "dice are needed here, not {other}"),
        }
    }

    /// Reads `12`, `-3` or `1.25` exactly.
    #[doc(hidden)]
    pub fn parse_number(text: &str) -> Option<Self> {
        let Some((whole, decimals)) = text.split_once('.') else { return text.parse().ok().map(Self::Whole) };
        if decimals.is_empty() || !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let decimals = decimals.trim_end_matches('0');
        let digits: i64 = format!("{whole}{decimals}").parse().ok()?;
        Some(Ratio::new(digits, 10i64.checked_pow(decimals.len() as u32)?).into())
    }

    /// As a player would read it: words lose their hyphens, and dice their plain `!`.
    #[doc(hidden)]
    pub fn tell(&self, out: &mut String) {
        match self {
            Self::Whole(number) => out.push_str(itoa::Buffer::new().format(*number)),
            Self::Text(text) => out.push_str(text),
            Self::Word(word) => {
                out.extend(word.chars().map(|letter| if matches!(letter, '-' | '_') { ' ' } else { letter }))
            }
            Self::Null => out.push_str("none"),
            Self::Flag(flag) => out.push_str(if *flag { "yes" } else { "no" }),
            Self::List(entries) => {
                for (index, entry) in entries.iter().enumerate() {
                    out.push_str(if index == 0 {
                        ""
                    } else if index + 1 == entries.len() {
                        " and "
                    } else {
                        ", "
                    });
                    entry.tell(out);
                }
            }
            other => write!(out, "{other:#}").unwrap_or(()),
        }
    }

    /// As a player would read it. An empty list reads "none".
    #[doc(hidden)]
    pub fn in_words(&self) -> String {
        let mut text = String::new();
        self.tell(&mut text);
        if text.is_empty() { "none".to_owned() } else { text }
    }

    /// Ascending, with null last.
    #[doc(hidden)]
    pub fn order(&self, other: &Self) -> Ordering {
        let family = |value: &Self| match value {
            Self::Whole(_) | Self::Fraction(_) => 0,
            Self::Flag(_) => 1,
            Self::Null => 3,
            _ => 2,
        };
        match (self, other) {
            (Self::Whole(left), Self::Whole(right)) => left.cmp(right),
            (Self::Flag(left), Self::Flag(right)) => left.cmp(right),
            (Self::Word(left), Self::Word(right)) => left.cmp(right),
            _ => match (family(self), family(other)) {
                (0, 0) => {
                    let [left, right] = [self, other].map(|number| number.ratio().unwrap_or_default());
                    let cross = |a: Ratio<i64>, b: Ratio<i64>| i128::from(*a.numer()) * i128::from(*b.denom());
                    cross(left, right).cmp(&cross(right, left))
                }
                (2, 2) => format!("{self:?}").cmp(&format!("{other:?}")),
                (left, right) => left.cmp(&right),
            },
        }
    }
}

impl fmt::Display for Value {
    /// As it would be typed. With `{:#}` a fraction is cut to four decimal places.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Flag(flag) => flag.fmt(out),
            Self::Whole(number) => number.fmt(out),
            Self::Fraction(_) if out.alternate() => {
                let number = self.as_f64().unwrap_or_default();
                let short = (number * 1e4).round() / 1e4;
                write!(out, "{}", if short == 0.0 { number } else { short })
            }
            Self::Fraction(_) => self.as_f64().unwrap_or_default().fmt(out),
            Self::Word(text) | Self::Text(text) => text.fmt(out),
            Self::Dice(pool) => pool.fmt(out),
            Self::List(entries) => entries.iter().enumerate().try_for_each(|(index, entry)| {
                out.write_str(if index > 0 { "," } else { "" })?;
                entry.fmt(out)
            }),
            Self::Character(number) => write!(out, "#{number}"),
        }
    }
}

impl From<Ratio<i64>> for Value {
    fn from(ratio: Ratio<i64>) -> Self {
        if *ratio.denom() == 1 { Self::Whole(*ratio.numer()) } else { Self::Fraction(ratio) }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Whole(number)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Whole(number.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

/// Text is read as the input that it is given for requires: `"4"`, `"heavy-cloud"`, `"7,9,5"`, `"2d8"`.
impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(entries: Vec<T>) -> Self {
        Self::List(entries.into_iter().map(Into::into).collect())
    }
}
