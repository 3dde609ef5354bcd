use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::clock::{Clock, End};
use super::key::Key;
use crate::base::error::{Result, refuse};
use crate::program::{Input, Kind};
use crate::syntax::tree::Change;
use crate::value::{Function, Operator, Value};

/// What is kept for one field or memory: a lasting value, with timed changes on top.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    #[serde(skip_serializing_if = "Value::is_null")]
    pub value: Value,
    /// Who brought the latest change about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub timed: Vec<Edit>,
    /// The fact as players know it, while something hidden has made that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<Box<Fact>>,
}

/// A change to a fact. With an end it lasts until then or, if it is delayed, happens then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub change: Change,
    pub value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub delayed: bool,
    /// The skill that made it.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub skill: SmolStr,
}

/// An edit with its place, as a check made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub key: Key,
    pub edit: Edit,
    /// Whether it would tell players of a hidden number.
    pub hidden: bool,
}

/// What a fact is a value of.
pub struct Declared<'a> {
    pub input: &'a Input,
    /// Null if there is none.
    pub default: Value,
    pub is_memory: bool,
}

/// A value that has been through JSON, where a character is `"#12"`.
pub fn revived(value: &Value, input: &Input) -> Value {
    match value {
        _ if *input.kind.entry() != Kind::Character => value.clone(),
        Value::List(entries) => Value::List(entries.iter().map(|entry| revived(entry, input)).collect()),
        _ => {
            value.as_str().and_then(|text| text.strip_prefix('#')?.parse().ok()).map_or(value.clone(), Value::Character)
        }
    }
}

impl Edit {
    pub fn lasting(change: Change, value: Value) -> Self {
        Self { change, value, end: None, delayed: false, skill: SmolStr::default() }
    }

    fn applied_to(&self, old: &Value, input: &Input) -> Result<Value> {
        let operator = if self.change == Change::Subtract { Operator::Subtract } else { Operator::Add };
        let new = match (self.change, &input.kind) {
            (Change::Set | Change::Forget, _) => revived(&self.value, input),
            (_, Kind::List { .. }) => {
                let given = input.accept(&revived(&self.value, input))?;
                let others = old.entries().iter().filter(|entry| !given.entries().contains(entry));
                Value::List(
                    others.chain(given.entries().iter().filter(|_| self.change == Change::Add)).cloned().collect(),
                )
            }
            _ if old.is_null() => {
                refuse!(MissingInput, "`{}` has no value yet to add to; give it one with `set`", input.name)
            }
            (_, Kind::OneOf { choices }) if old.as_str().is_some() => Function::Shift.apply(&[
                choices.clone().into(),
                old.clone(),
                operator.apply(&0.into(), &self.value)?,
            ])?,
            _ => operator.apply(old, &self.value)?,
        };
        if new.is_null() { Ok(new) } else { input.accept(&new) }
    }

    fn moves_along_scale(&self, input: &Input) -> bool {
        self.change != Change::Set && matches!(input.kind, Kind::OneOf { .. })
    }
}

impl Fact {
    pub fn is_empty(&self) -> bool {
        self.value.is_null() && self.timed.is_empty() && self.known.is_none()
    }

    pub fn into_known(self) -> Self {
        self.known.clone().map_or(self, |known| *known)
    }

    /// The soonest of its ends, by [`End::order`].
    pub fn due(&self) -> Option<i64> {
        let own = self.timed.iter().filter_map(|edit| edit.end.map(End::order));
        own.chain(self.known.as_ref().and_then(|known| known.due())).min()
    }

    pub fn lasting(&self, declared: &Declared) -> Result<Value> {
        if self.value.is_null() {
            Ok(declared.default.clone())
        } else {
            declared.input.accept(&revived(&self.value, declared.input))
        }
    }

    /// Its value now, as a check of this skill sees it.
    pub fn current(&self, declared: &Declared, skill: Option<&str>) -> Result<Value> {
        let own = |edit: &Edit| edit.moves_along_scale(declared.input) && skill == Some(&edit.skill);
        let mut in_force = self.timed.iter().filter(|edit| !edit.delayed && !own(edit));
        in_force.try_fold(self.lasting(declared)?, |value, edit| edit.applied_to(&value, declared.input))
    }

    pub fn apply(&mut self, edit: &Edit, declared: &Declared) -> Result<()> {
        let sets = matches!(edit.change, Change::Set | Change::Forget);
        let clears = sets && declared.is_memory && edit.applied_to(&Value::Null, declared.input)? == declared.default;
        if edit.delayed {
            self.timed.push(edit.clone());
        } else if edit.end.is_none() || clears && self.value.is_null() {
            self.value = edit.applied_to(&self.lasting(declared)?, declared.input)?;
            self.timed.retain(|timed| !sets || timed.delayed && edit.change == Change::Set);
            if declared.is_memory && self.value == declared.default {
                self.value = Value::Null;
            }
        } else if sets || edit.moves_along_scale(declared.input) {
            self.timed.retain(|timed| timed.delayed || !sets && timed.skill != edit.skill);
            self.timed.push(edit.clone());
        } else {
            // A count that ends at one time is one number, however often it is added to.
            match self.timed.last_mut().filter(|last| {
                (last.change, last.end, last.delayed) == (edit.change, edit.end, false) && last.value.ratio().is_ok()
            }) {
                Some(last) => last.value = Operator::Add.apply(&last.value, &edit.value)?,
                None => self.timed.push(edit.clone()),
            }
        }
        self.current(declared, None).map(drop)
    }

    /// Drops what has ended and applies what has fallen due. It gives the edits that did either.
    pub fn catch_up(&mut self, now: Clock, declared: &Declared) -> Result<Vec<Edit>> {
        let reached: Vec<Edit> =
            self.timed.extract_if(.., |edit| edit.end.is_some_and(|end| now.has_reached(end))).collect();
        for edit in reached.iter().filter(|edit| edit.delayed) {
            self.apply(&Edit { end: None, delayed: false, ..edit.clone() }, declared)?;
        }
        if let Some(known) = &mut self.known {
            known.catch_up(now, declared)?;
        }
        self.settle();
        Ok(reached)
    }

    /// Forgets the players' version once it is the same as the truth.
    pub fn settle(&mut self) {
        let same = |known: &Fact| {
            serde_json::json!((&known.value, &known.timed)) == serde_json::json!((&self.value, &self.timed))
        };
        if self.known.as_deref().is_some_and(same) {
            self.known = None;
        }
    }
}
