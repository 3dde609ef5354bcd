//! What a rule's page is told beyond its description, and its editor.

use std::ops::Range;

use rollbook_engine::authoring::Piece;
use rollbook_engine::book::Mention;
use rollbook_engine::report::Comparison;
use rollbook_engine::{Description, Error};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct RulePage {
    #[serde(flatten)]
    pub rule: Description,
    pub mentions: Vec<Mention>,
    /// The rule and what only its skill uses, as the game's own book has them. A table's text is for its game master.
    pub text: Option<String>,
    /// For each mark, the piece that holds it.
    pub holders: Vec<String>,
    /// The same rule in each book that this one extends, if it has been changed. Its title is the book's.
    pub before: Vec<Mention>,
    /// The rule as the campaign plays it, if the table has changed it.
    pub ours: Option<String>,
}

/// A house rule that has not been saved.
#[derive(Debug, Serialize)]
pub struct TriedChange {
    /// The rule's id in the campaign's book.
    pub rule: String,
    pub pieces: Vec<Piece>,
    /// The id of the piece that is being changed.
    pub piece: String,
    /// The table's own text for it as it is saved, if there is one.
    pub ours: Option<String>,
    pub text: String,
    /// Whether it differs from what is played by now.
    pub is_new: bool,
    /// Why it cannot be saved.
    #[serde(skip)]
    pub fault: Option<Error>,
    pub spot: Option<Spot>,
    pub warnings: Vec<String>,
    /// The odds before and after, or why there are none.
    #[serde(skip)]
    pub odds: Option<Result<Comparison, Error>>,
}

/// Where a fault lies in the text.
#[derive(Debug, Serialize)]
pub struct Spot {
    pub line: usize,
    pub bytes: Range<usize>,
}
