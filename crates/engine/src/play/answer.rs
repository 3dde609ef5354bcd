use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Explanation;
use crate::base::named::Named;
use crate::dice::Face;
use crate::program::{Expr, Look};
use crate::syntax::tree::{Change, Lasting};
use crate::value::Value;

/// A resolved check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// The rule's id.
    pub rule: SmolStr,
    /// The rule's own word for how it went.
    pub outcome: SmolStr,
    /// Null where the rule has no pass or fail.
    pub success: Option<bool>,
    /// The actor's result; null where nothing is rolled.
    pub total: Value,
    /// Every consequence, whatever the outcome.
    pub values: Named<Value>,
    /// Every face, in the order thrown.
    pub dice: Vec<Face>,
    /// The rule's title, a line for each step, and then the result.
    pub explanation: Vec<String>,
}

impl Answer {
    /// For a check that was stored.
    #[doc(hidden)]
    pub fn explained(
        rule: SmolStr,
        outcome: SmolStr,
        success: Option<bool>,
        total: Value,
        values: Named<Value>,
        dice: Vec<Face>,
        explanation: &Explanation,
    ) -> Self {
        Self { rule, outcome, success, total, values, dice, explanation: explanation.lines() }
    }
}

/// A rolled expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Roll {
    /// Rounded down; of a comparison, its left side.
    pub total: i64,
    /// Null unless the expression is a comparison.
    pub success: Option<bool>,
    /// Every face, in the order thrown.
    pub dice: Vec<Face>,
    /// The expression, a line for each throw, and then the total.
    pub explanation: Vec<String>,
}

/// A check's answer, with all that a campaign needs of it.
pub struct Played<'a> {
    pub answer: Answer,
    pub effects: Vec<Effect>,
    pub aftermath: Aftermath,
    pub pause: Option<Pause<'a>>,
    /// How many steps of the explanation, and how many effects, came before the last pause that was passed.
    pub resumed_at: (usize, usize),
}

/// What a check leaves for the game master to call on.
#[derive(Default)]
pub struct Aftermath {
    /// How long it took.
    pub minutes: i64,
    /// Whether nobody can rest in that time.
    pub restless: bool,
    /// Each amount, with who pays it and who gets it. Either may be null.
    pub offers: Vec<[Value; 3]>,
}

/// A `remember` or `forget` that was reached, with all its keys known.
pub struct Effect {
    pub place: Look,
    pub keys: Vec<Value>,
    pub change: Change,
    pub value: Value,
    pub lasting: Option<(Lasting, i64)>,
    /// The rule that runs when its time is up.
    pub then: Option<SmolStr>,
    /// Whether it depends on a hidden input.
    pub hidden: bool,
}

/// Where a procedure waits, and how to work out the chance of its next step.
pub struct Pause<'a> {
    pub chance: Option<&'a Expr>,
    pub frame: Vec<Value>,
}
