//! The larger pieces of requests.

use indexmap::IndexMap;
use rollbook_campaign::{Attempt, Manner, Phrase, Presence, Who};
use rollbook_engine::report::View;
use rollbook_engine::study::Goal;
use rollbook_engine::value::exact;
use rollbook_engine::{Inputs, Value};
use serde::{Deserialize, Serialize};

/// A check in a campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    pub who: Who,
    /// A rule's name, a skill of the character's own, or a beginning of either.
    pub skill: String,
    #[serde(default)]
    pub with: Phrase,
    #[serde(default)]
    pub how: Manner,
}

/// Someone new, as a form gives them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Introduction {
    /// If it is empty, the stat block's first line gives it.
    pub name: String,
    /// How many of them there are, as it was typed.
    pub count: Option<String>,
    pub npc: bool,
    pub presence: Option<Presence>,
    /// One field of their sheet, and its value.
    pub field: Option<String>,
    #[serde(with = "exact")]
    pub value: Value,
    /// Their numbers as a book prints them. What is no field of the sheet is kept as a secret note.
    pub block: String,
    /// Only says what the stat block would give.
    pub preview: bool,
}

/// One change to the check on a card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "pick", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Pick {
    /// Who makes it, in place of whoever did.
    Actor {
        value: String,
    },
    /// Adds an actor, or takes one away who is there.
    Fellow {
        value: String,
    },
    /// The same for a target. Where the rule takes only one, it replaces the last.
    Target {
        value: String,
    },
    /// A rule's name, or a skill of the actor's own.
    Skill {
        value: String,
    },
    /// Whether the skill is to be raised, in place of being rolled.
    Train {
        value: bool,
    },
    /// An empty value, or false, takes the input back.
    Input {
        name: String,
        #[serde(with = "exact")]
        value: Value,
    },
    /// Adds an entry to an input's list, or takes one away that is there.
    Entry {
        name: String,
        value: String,
    },
    Subject {
        value: String,
    },
    Seen {
        value: SeenBy,
    },
    Force {
        value: bool,
    },
    Whole {
        value: bool,
    },
    Wait {
        value: bool,
    },
    /// Puts the check of this entry on the card, to be amended or judged.
    Amend {
        value: u64,
    },
    /// For an amendment: new dice are thrown where the old ones no longer fit.
    Anew {
        value: bool,
    },
}

/// Who learns of a check, and how much.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeenBy {
    Everyone,
    EveryoneWithNumbers,
    /// Players know only that it was made.
    Blind,
    Secret,
}

/// A file to import.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportRequest {
    /// Its extension gives the format.
    pub name: String,
    pub bytes: Vec<u8>,
    /// New characters are NPCs, unless their rows say otherwise.
    #[serde(default)]
    pub npc: bool,
    /// That of a text file which is not Unicode, such as `windows-1252`.
    #[serde(default)]
    pub encoding: Option<String>,
    /// Headings, each with the field that its column holds. An empty one leaves the column out.
    #[serde(default)]
    pub columns: IndexMap<String, String>,
    /// Only says what a spreadsheet would make.
    #[serde(default)]
    pub preview: bool,
    /// A whole campaign goes into a new file, and is played from now on.
    #[serde(default)]
    pub beside: bool,
}

/// A question of odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OddsRequest {
    /// Several are set side by side. An input that is given several values makes a table.
    pub sides: Vec<Side>,
    /// The figure to show in place of success: `total`, a consequence, outcomes, or a test such as `total>=15`.
    pub of: Option<String>,
    pub view: Option<View>,
    pub search: Option<SearchRequest>,
    /// The reply is for a person: an answer has its title, and a table has one figure for each cell.
    #[serde(skip)]
    pub to_draw: bool,
    /// Even one side is given as a comparison, as a file of CSV or a chart needs.
    #[serde(skip)]
    pub as_comparison: bool,
    /// With no figure named, two rules are compared by the first that tells them apart.
    #[serde(skip)]
    pub by_difference: bool,
}

/// Something that has odds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Side {
    Dice(String),
    Rule {
        rule: String,
        #[serde(default)]
        with: Phrase,
    },
    Check(CheckRequest),
    /// The first side, with these changes.
    Changed(Phrase),
}

/// Which value of an input gives a wanted chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    pub goal: Goal,
    pub input: String,
    /// A chance such as `75%`, or a mean.
    pub target: String,
}

/// A house rule, as it is written on a rule's page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleChange {
    /// The id of the rule, in the campaign's book or in one that it extends.
    pub rule: String,
    /// One of the declarations that it is made from, such as `table-steps`. With none, the smallest.
    pub piece: Option<String>,
    /// What stands for that declaration. An empty text gives the book's own back. With none, it is left as it is.
    pub text: Option<String>,
    /// The table's text as the editor was given it. If that has changed since, nothing is saved over it.
    pub replaces: Option<String>,
    /// For the odds before and after.
    #[serde(with = "exact::named")]
    pub inputs: Inputs,
}

/// A book's id, and the name and text of each of its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BookFiles {
    pub id: String,
    pub files: Vec<(String, String)>,
}

impl CheckRequest {
    /// With no target, inputs or options yet.
    pub fn new(who: impl Into<Who>, skill: &str) -> Self {
        Self { who: who.into(), skill: skill.to_owned(), with: Phrase::default(), how: Manner::default() }
    }

    pub(crate) fn attempt(&self) -> Attempt {
        Attempt { with: self.with.clone(), how: self.how.clone(), ..Attempt::of(&self.skill) }
    }
}

impl From<Side> for OddsRequest {
    fn from(side: Side) -> Self {
        Self { sides: vec![side], ..Self::default() }
    }
}
