//! Replies about a folder's campaigns, and their seats.

use indexmap::IndexMap;
use rollbook_campaign::Logged;
use rollbook_store::Backup;
use serde::Serialize;

use super::BookSummary;
use crate::Player;

#[derive(Debug, Serialize)]
pub struct Started {
    /// Its name within its folder; none for a campaign in memory.
    pub file: Option<String>,
    /// A new campaign's first entry.
    #[serde(flatten)]
    pub first: Option<Logged>,
}

#[derive(Debug, Serialize)]
pub struct Campaigns {
    pub books: Vec<BookSummary>,
    /// The latest to be played comes first.
    pub campaigns: Vec<CampaignSummary>,
    /// The file that is being played.
    pub open: Option<String>,
    /// Those of each file that has any, even one that is gone. The newest comes first.
    pub backups: IndexMap<String, Vec<Backup>>,
    /// Where they are kept, if that is a place that the game master can open.
    pub folder: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct CampaignSummary {
    pub file: String,
    pub name: String,
    /// This and the next three are empty where the file cannot be read as it is.
    pub game: String,
    pub party: Vec<String>,
    pub clock: String,
    /// When its last entry was made, in seconds since 1970.
    pub played: u64,
    pub is_put_away: bool,
}

#[derive(Debug, Serialize)]
pub struct Seats {
    /// Its token, for the game master.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<String>,
    pub seats: Vec<SeatView>,
}

#[derive(Debug, Serialize)]
pub struct SeatView {
    pub name: String,
    pub free: bool,
    /// Whether the invitation may take it. Only the game master is told of those that it may not.
    pub offered: bool,
    /// For the game master.
    #[serde(flatten)]
    pub taken: Option<TakenSeat>,
}

#[derive(Debug, Serialize)]
pub struct TakenSeat {
    pub token: String,
    #[serde(flatten)]
    pub player: Player,
}

/// The token that a change of seats made, if it made one.
#[derive(Debug, Default, Serialize)]
pub struct Token {
    pub token: Option<String>,
    /// The new invitation's, where revoking a seat has ended the old one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<String>,
}
