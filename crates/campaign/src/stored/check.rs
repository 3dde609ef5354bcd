use rollbook_engine::play::{MarkedExplanation, Step};
use rollbook_engine::value::exact;
use rollbook_engine::{Inputs, Named, Value};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Character, Clock, Edit, Key, is_default};
use crate::Phrase;
use crate::refusals::WayPast;

/// Who learns of a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    #[default]
    Open,
    /// The table knows that it was made; only the game master sees how it went.
    Blind,
    /// Nobody but the game master knows of it.
    Secret,
}

/// A check with everything looked up, so that it can be played again whatever has changed since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BoundCheck {
    /// The rule's id.
    pub rule: SmolStr,
    /// The rule's title.
    pub title: SmolStr,
    pub actors: Vec<Character>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Character>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<SmolStr>,
    #[serde(with = "exact::named")]
    pub inputs: Inputs,
    /// What the rule recalls, where that is not what it has outside a campaign.
    #[serde(with = "exact::named", skip_serializing_if = "Inputs::is_empty")]
    pub recalled: Inputs,
    /// Whoever else its inputs name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Character>,
    /// The inputs that were given, as opposed to looked up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<SmolStr>,
    /// The inputs that players may not learn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<SmolStr>,
    /// Where the numbers came from. Only the game master sees these steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub visibility: Visibility,
    #[serde(skip_serializing_if = "is_default")]
    pub force: bool,
    /// A procedure runs to its end.
    #[serde(skip_serializing_if = "is_default")]
    pub whole: bool,
    /// The time that it takes passes when it ends.
    #[serde(skip_serializing_if = "is_default")]
    pub wait: bool,
    /// The uses of its skill that would have done more.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<SmolStr>,
    /// What a player gave, while the number to beat is only a stand-in and nothing has been decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unjudged: Option<Phrase>,
    /// The skill as that player named it, which may mean another rule once its target is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_as: Option<String>,
    /// For each input that a memory gave, how that memory could be got past.
    #[serde(skip)]
    pub ways_past: Vec<(SmolStr, WayPast)>,
    /// For an event that follows a change, the value before it.
    #[serde(skip)]
    pub before: Value,
}

/// A check as it went, or one step of a procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckRecord {
    pub bound: BoundCheck,
    pub outcome: SmolStr,
    pub success: Option<bool>,
    #[serde(with = "exact")]
    pub total: Value,
    #[serde(with = "exact::named")]
    pub values: Named<Value>,
    /// Its throws hold the faces. A later step of a procedure has only what followed the pause.
    pub explanation: MarkedExplanation,
    /// How many of its throws are those of the entry that it replaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replayed: usize,
    /// How many pauses it has passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub paused: bool,
    /// It is a procedure that was stopped at a pause.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stopped: bool,
    /// When the clock ran it, during a wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Clock>,
    /// It left something for `settle`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offers: bool,
    /// Of the next step, while it is paused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// What the campaign remembered of it, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<String>,
    /// The effects that players have not learnt of, for when it is revealed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<Effect>,
}

/// An edit with its place, as a check made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub key: Key,
    pub edit: Edit,
    /// Whether it would tell players of a hidden number.
    pub hidden: bool,
}
