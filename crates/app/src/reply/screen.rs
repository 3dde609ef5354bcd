//! Replies for the game master's screen.

use rollbook_campaign::{Character, CheckCard, InPlay, Manner, Roster, SkillButton};
use rollbook_engine::{Error, RuleSummary};
use serde::Serialize;

use super::{Completions, Preview};
use crate::{Purpose, Request};

/// A line of the command bar, with all that stands around it.
#[derive(Debug, Serialize)]
pub struct Card {
    /// After the changes that were asked for.
    pub line: String,
    #[serde(flatten)]
    pub completions: Completions,
    pub roster: Roster,
    pub content: CardContent,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CardContent {
    Check(Box<DraftCard>),
    /// The line is in plain words, which may mean these checks.
    Suggestions(Vec<Suggestion>),
    /// The line is some other command.
    Command(Preview),
}

/// A check that is being made ready.
#[derive(Debug, Default, Serialize)]
pub struct DraftCard {
    pub purpose: Option<Purpose>,
    /// The entry that it amends, and whether that has yet to be judged.
    pub amends: Option<(u64, bool)>,
    /// Characters or groups, by their whole names.
    pub actors: Vec<String>,
    pub targets: Vec<String>,
    /// As it was typed or picked. It is empty until there is one.
    pub skill: String,
    pub how: Manner,
    #[serde(flatten)]
    pub check: CheckCard,
    /// What the last change took out of the check, since its rule has no use for it.
    pub left_out: Vec<String>,
    /// The actor's trained skills, until one is chosen.
    pub trained: Vec<SkillButton>,
    /// The actor's skills that are kept by subject, each with its title.
    pub own_skills: Vec<(String, String)>,
    #[serde(skip)]
    pub rules: Vec<RuleSummary>,
    /// The characters and groups to offer for any part in it.
    #[serde(skip)]
    pub people: Vec<String>,
    pub can_train: bool,
    /// Whether all its actors have players to ask.
    pub can_ask: bool,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub line: String,
    /// Such as "Ana: Trading vs Grum".
    pub title: String,
    pub summary: String,
}

/// All that the game master should keep an eye on.
#[derive(Debug, Serialize)]
pub struct Watch {
    #[serde(flatten)]
    pub in_play: InPlay,
    pub withheld: Vec<Withheld>,
    /// How many entries are in no copy that has been downloaded from the table or brought to it.
    pub uncopied: u64,
}

/// A player was refused, and not told why.
#[derive(Clone, Debug, Serialize)]
pub struct Withheld {
    pub of: Character,
    pub cause: String,
    #[serde(skip)]
    pub refusal: Error,
    /// What they tried, as the game master would ask for it.
    pub request: Option<Request>,
}

/// What a stat block would give.
#[derive(Debug, Serialize)]
pub struct Newcomer {
    pub name: String,
    /// Such as "social defense 7".
    pub fields: Vec<String>,
    /// What would be kept as a note.
    pub unread: String,
}
