use rollbook_engine::play::Throw;
use rollbook_engine::value::exact::{self, Exact};
use rollbook_engine::{Inputs, Value};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Visibility, is_default};
use crate::Attempt;

/// One of the types that a key can hold.
pub trait Holdable: Into<Held> + TryFrom<Held> {}

macro_rules! held {
    ($($variant:ident($type:ty),)+) => {
        /// What a [`Key`](super::Key) holds.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Held {
            $($variant($type),)+
        }
        $(
            impl Holdable for $type {}

            impl From<$type> for Held {
                fn from(held: $type) -> Self {
                    Self::$variant(held)
                }
            }

            impl TryFrom<Held> for $type {
                type Error = ();

                fn try_from(held: Held) -> Result<Self, ()> {
                    if let Held::$variant(held) = held { Ok(held) } else { Err(()) }
                }
            }
        )+
    };
}

held! {
    Books(CampaignBooks),
    Clock(Clock),
    Setting(Exact),
    Character(Character),
    CharacterId(u32),
    Group(Group),
    Fact(Fact),
    Entry(u64),
    Asked(Attempt),
    Revealed(Revealed),
    Offer(Offer),
    Shared(Shared),
    Names(Vec<SmolStr>),
    Title(String),
    Presence(Presence),
}

/// How an NPC is in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// Players are told their name, and may aim checks at them.
    Seen,
    Unseen,
}

/// A campaign's book, with the text of any that is not built in, so that it plays without their folders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CampaignBooks {
    pub id: String,
    /// Each book's id and files, after the book that it extends.
    pub books: Vec<(String, Vec<(String, String)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub id: u32,
    pub name: String,
    pub npc: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Some may have left the campaign since.
    pub members: Vec<u32>,
}

/// The game's time. Encounters and rests are counted since the campaign began, and rounds since the encounter did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    pub minute: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub round: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub encounter: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub rest: i64,
}

/// When something ends: once that part of the clock reaches the number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    /// It also ends with the encounter, or once any minutes pass after `minute`.
    Round {
        round: i64,
        encounter: i64,
        minute: i64,
    },
    Encounter(i64),
    Minute(i64),
    Rest(i64),
    /// The minutes begin once this encounter is reached.
    PastEncounter {
        encounter: i64,
        minutes: i64,
    },
    /// Whichever is reached first.
    WithinEncounter {
        encounter: i64,
        minute: i64,
    },
}

/// What is kept for one field or memory: a lasting value, with timed changes on top.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    #[serde(with = "exact", skip_serializing_if = "Value::is_null")]
    pub value: Value,
    /// Who brought the latest change about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub timed: Vec<Edit>,
    /// The minute at which it was set and the entry that set it, if it is a memory that ages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<(i64, u64)>,
    /// The fact as players know it, while something hidden has made that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<Box<Fact>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Set,
    Add,
    Subtract,
    Forget,
    /// Ends the timed changes of the skill that is its value.
    Lift,
}

/// A change to a fact. With an end it lasts until then or, if it is delayed, is worked out then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub change: Change,
    #[serde(with = "exact")]
    pub value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delayed: bool,
    /// The skill that made it.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub skill: SmolStr,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<Box<Sequel>>,
}

/// A rule that the clock runs at an edit's end, on the sheets as they are then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequel {
    pub rule: SmolStr,
    pub actors: Vec<u32>,
    pub targets: Vec<u32>,
    pub subject: Option<SmolStr>,
    pub visibility: Visibility,
}

/// What the game master has shown of a check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revealed {
    /// The numbers that players were told it under.
    pub told: Vec<u64>,
    pub with_numbers: bool,
}

/// What a check has come to, for `settle` to pay. It lapses when its encounter ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub entry: u64,
    pub encounter: i64,
    /// Empty once it is paid.
    pub payments: Vec<Payment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Payment {
    #[serde(with = "exact")]
    pub amount: Value,
    pub from: Option<u32>,
    pub to: Option<u32>,
}

/// What the other side threw and had on record, which stands for every actor of a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub throws: Vec<Throw>,
    #[serde(with = "exact::named")]
    pub inputs: Inputs,
}
