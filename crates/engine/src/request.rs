//! Requests and replies, as `rollbook batch` reads and writes them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::mend::Mend;
use crate::base::named::Named;
use crate::book::{Expression, Inputs, Library};
use crate::dice::{DiceSource, Generator, HandThrown};
use crate::odds::Odds;
use crate::play::{Answer, Roll};
use crate::study::{Rows, Subject};

/// What a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// Resolve a rule.
    Check,
    /// The odds of a rule or an expression.
    Odds,
    /// Roll an expression.
    Roll,
}

/// One line of `rollbook batch`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// What to do.
    pub op: Operation,
    /// A rule's id, for `check` and `odds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<SmolStr>,
    /// Dice notation, for `roll` and `odds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expression: Option<SmolStr>,
    /// The rule's inputs.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub inputs: Inputs,
    /// Faces thrown by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dice: Option<Vec<i64>>,
    /// For repeatable dice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// The answer to a [`Request`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Reply {
    /// Of `check`.
    Check(Answer),
    /// Of `roll`.
    Roll(Roll),
    /// Of `odds`.
    Odds(Odds),
    /// Of `odds`, where an input that takes one value is given several.
    Rows(Rows),
}

/// The answer to a request that was refused: an [`Error`] as JSON has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Refusal {
    /// Why.
    pub error: Cause,
}

/// Why a request was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cause {
    /// The cause and, where it is known, the mend.
    pub message: String,
    /// What kind of error it is.
    pub kind: ErrorKind,
    /// The character at fault in an expression, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The ways past it that a program can act on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mends: Vec<Mend>,
}

impl From<&Error> for Refusal {
    fn from(error: &Error) -> Self {
        let column = error.place().filter(|place| place.file.is_none()).map(|place| place.column);
        Self { error: Cause { message: error.to_string(), kind: error.kind(), column, mends: error.mends().to_vec() } }
    }
}

/// What a [`Request`] is about, once its fields are known to fit together.
pub enum Topic<'a> {
    Rule(&'a str),
    Expression(&'a str),
}

/// Refuses dice that are given in two ways.
pub fn one_source_of_dice(faces: Option<&[i64]>, seed: Option<u64>) -> Result<()> {
    if faces.is_some() && seed.is_some() {
        refuse!(BadInput, "both faces and a seed are given; give one of them");
    }
    Ok(())
}

impl Request {
    #[doc(hidden)]
    pub fn topic(&self) -> Result<Topic<'_>> {
        one_source_of_dice(self.dice.as_deref(), self.seed)?;
        match (self.op, &self.rule, &self.expression) {
            (Operation::Odds, ..) if self.dice.as_ref().is_some_and(|faces| !faces.is_empty()) => {
                refuse!(BadInput, "odds cover every face, so they take no `dice`; leave them out")
            }
            (_, None, Some(_)) if !self.inputs.is_empty() => {
                refuse!(BadInput, "an expression takes no inputs; write its numbers into it")
            }
            (Operation::Check | Operation::Odds, Some(rule), None) => Ok(Topic::Rule(rule)),
            (Operation::Roll | Operation::Odds, None, Some(text)) => Ok(Topic::Expression(text)),
            (Operation::Check, ..) => refuse!(BadInput, "`check` takes a `rule` and no `expression`"),
            (Operation::Roll, ..) => refuse!(BadInput, "`roll` takes an `expression` and no `rule`"),
            (Operation::Odds, ..) => refuse!(BadInput, "`odds` takes either a `rule` or an `expression`"),
        }
    }
}

impl Library {
    /// Answers a request. `dice` is used unless the request has faces or a seed of its own.
    pub fn answer(&self, request: &Request, dice: &mut dyn DiceSource) -> Result<Reply> {
        match (&request.dice, request.seed) {
            (Some(faces), _) => self.answer_with(request, &mut HandThrown::new(faces)),
            (None, Some(seed)) => self.answer_with(request, &mut Generator::seeded(seed)),
            (None, None) => self.answer_with(request, dice),
        }
    }

    fn answer_with(&self, request: &Request, dice: &mut dyn DiceSource) -> Result<Reply> {
        let inputs = &request.inputs;
        Ok(match (request.topic()?, request.op) {
            (Topic::Expression(text), Operation::Odds) => Reply::Odds(Expression::parse(text)?.odds()?),
            (Topic::Expression(text), _) => Reply::Roll(Expression::parse(text)?.explain(dice)?),
            (Topic::Rule(id), Operation::Odds) => match self.rule(id)? {
                rule if rule.sweeps(inputs) => {
                    Reply::Rows(Subject::of_rule(rule, inputs)?.sweep()?.rows(&mut |_, _| {})?)
                }
                rule => Reply::Odds(rule.odds(inputs)?),
            },
            (Topic::Rule(id), _) => Reply::Check(self.rule(id)?.check(inputs, dice)?),
        })
    }
}
