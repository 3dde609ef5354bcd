//! JSON that gives back the very value that was written, for `#[serde(with = "exact")]`.
//!
//! A value's usual JSON suits scripts, but turns 1/3 into a float and a character into text. Here, whatever plain JSON
//! would blur is an object with one key, such as `{"fraction": [1, 3]}`. Plain JSON is read as well.

use num_rational::Ratio;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smol_str::SmolStr;

use super::Value;
use crate::base::named::Named;
use crate::dice::Pool;

/// A decimal with a longer bottom than this is a printed float, and not a number that someone typed.
const TYPED_BOTTOM: i64 = 1_000_000_000;
/// The longest bottom that such a float is taken to have had.
const MEANT_BOTTOM: i32 = 100_000;

/// The fraction that a printed float stands for: 1/3 for 0.3333333333333333, whose own bottom would soon overflow.
pub fn from_printed(value: Value) -> Value {
    let is_printed = matches!(&value, Value::Fraction(ratio) if *ratio.denom() > TYPED_BOTTOM);
    let Some(float) = value.as_f64().filter(|_| is_printed) else { return value };
    // A spreadsheet keeps 15 digits.
    let is_near = |bottom: &f64| ((float * bottom).round() / bottom - float).abs() <= float.abs() * 1e-14;
    let bottom = (1..=MEANT_BOTTOM).map(f64::from).find(is_near);
    bottom.map_or(value, |bottom| Ratio::new((float * bottom).round() as i64, bottom as i64).into())
}

/// A value that is written and read exactly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exact(pub Value);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tagged {
    Fraction(i64, i64),
    Word(SmolStr),
    Text(SmolStr),
    Dice(String),
    Character(u32),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, true, false, a word, a list, or an object such as {\"character\": 3}")]
enum Written {
    String(SmolStr),
    List(Vec<Exact>),
    Plain(Value),
    Tagged(Tagged),
}

/// A bare string is a word if it looks like one, and otherwise text.
fn looks_like_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
}

pub fn serialize<S: Serializer>(value: &Value, out: S) -> Result<S::Ok, S::Error> {
    let tagged = match value {
        Value::Fraction(ratio) => Tagged::Fraction(*ratio.numer(), *ratio.denom()),
        Value::Word(word) if !looks_like_word(word) => Tagged::Word(word.clone()),
        Value::Text(text) if looks_like_word(text) => Tagged::Text(text.clone()),
        Value::Dice(pool) => Tagged::Dice(pool.to_string()),
        Value::Character(id) => Tagged::Character(*id),
        Value::List(entries) => return out.collect_seq(entries.iter().cloned().map(Exact)),
        plain => return plain.serialize(out),
    };
    tagged.serialize(out)
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Value, D::Error> {
    Ok(match Written::deserialize(input)? {
        Written::String(word) if looks_like_word(&word) => Value::Word(word),
        Written::Tagged(Tagged::Word(word)) => Value::Word(word),
        Written::String(text) | Written::Tagged(Tagged::Text(text)) => Value::Text(text),
        Written::List(entries) => Value::List(entries.into_iter().map(|entry| entry.0).collect()),
        Written::Plain(value) => value,
        Written::Tagged(Tagged::Fraction(top, bottom @ 1..)) => Ratio::new(top, bottom).into(),
        Written::Tagged(Tagged::Fraction(..)) => return Err(de::Error::custom("a fraction's bottom must be above 0")),
        Written::Tagged(Tagged::Dice(text)) => Pool::read(&text).map_or(text.as_str().into(), Value::Dice),
        Written::Tagged(Tagged::Character(id)) => Value::Character(id),
    })
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        serialize(&self.0, out)
    }
}

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        deserialize(input).map(Self)
    }
}

/// The same for values by name.
pub mod named {
    use super::{Deserialize, Deserializer, Exact, Named, Serializer, Value};

    pub fn serialize<S: Serializer>(values: &Named<Value>, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(values.iter().map(|(name, value)| (name, Exact(value.clone()))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Named<Value>, D::Error> {
        Ok(Named::<Exact>::deserialize(input)?.0.into_iter().map(|(name, value)| (name, value.0)).collect())
    }
}
