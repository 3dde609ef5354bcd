//! What a table needs to know of any game. A book may say each of these, and the defaults for one that does not are
//! all here.

use serde::Serialize;

use super::{Input, Rule};
use crate::value::Value;

/// The rule that rolls a skill of a character's own.
pub const USUAL_CHECK: &str = "check";
pub const USUAL_REST_MINUTES: i64 = 8 * 60;

/// The part that an input plays at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Ranks in the skill, which give it a button on a player's phone.
    Rank,
    /// The number to beat, which `vs 12` gives.
    Difficulty,
    /// What `+2` adds to.
    Bonus,
    /// The modifier of an opposing side that rolls.
    Opponent,
    /// An opposing result that is already known. `vs 12` gives it where there is no difficulty.
    OpponentResult,
    /// The actor's own ability, which a rule's page asks for beside the rank.
    Attribute,
}

impl Role {
    pub(crate) const ALL: [Self; 6] =
        [Self::Rank, Self::Difficulty, Self::Bonus, Self::Opponent, Self::OpponentResult, Self::Attribute];

    /// Its name in a book. An input of this name plays the role unless the book names another.
    pub fn name(self) -> &'static str {
        ["rank", "difficulty", "bonus", "opponent", "opponent_result", "attribute"][self as usize]
    }
}

impl Rule {
    #[doc(hidden)]
    pub fn input_for(&self, role: Role) -> Option<&Input> {
        self.inputs.iter().find(|input| input.role == Some(role))
    }

    /// The input that `vs NUMBER` gives.
    #[doc(hidden)]
    pub fn number_to_beat(&self) -> Option<&Input> {
        self.input_for(Role::Difficulty).or_else(|| self.input_for(Role::OpponentResult))
    }
}

/// Whether a throw is the actor's own. Unless the book says, it is if it has no label, or one that ends in a count.
pub fn is_own_throw(label: &Value, whose: &Value) -> bool {
    let ends_in_count = |label: &str| {
        label.rsplit(' ').next().is_some_and(|last| !last.is_empty() && last.bytes().all(|byte| byte.is_ascii_digit()))
    };
    whose.as_str().map_or_else(|| label.as_str().is_none_or(ends_in_count), |whose| whose == "own")
}
