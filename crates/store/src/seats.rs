use rollbook_engine::Result;
use serde::{Deserialize, Serialize};

use crate::ledger::{Sqlite, json, parsed};

/// How many taps are remembered: far more than can be in flight.
pub const TAPS: i64 = 2_000;

/// Who a request comes from, which decides what they may do and see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "kebab-case")]
pub enum Seat {
    /// May do and see everything.
    GameMaster,
    /// Acts as one character, and sees what players are told.
    Player(Player),
    /// May take any seat that is offered and free.
    Invitation,
    /// Has no link, and so only rules, dice and odds.
    Visitor,
}

impl Seat {
    /// Whether it is the same seat, whatever its player may do.
    pub fn is_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Player(one), Self::Player(other)) => one.character == other.character,
            _ => self == other,
        }
    }
}

/// A player's character, and what the game master has let them do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The character's number.
    pub character: u32,
    /// May change their own sheet.
    pub edits: bool,
    /// May give inputs, pick a seed, force a limit, and undo their own last check.
    pub overrules: bool,
}

/// What a tap did, from which its answer can be given again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Receipt {
    Entries(Vec<u64>),
    /// It made no entry, and threw the dice that this key gives.
    Dice([u8; 32]),
}

impl Sqlite<'_> {
    /// The links that a file of format 1 came with.
    pub fn old_links(&self) -> Result<Vec<(String, Seat)>> {
        let rows = self.pairs("SELECT token, seat FROM old_links", [])?;
        rows.into_iter().map(|(token, seat)| Ok((token, parsed(&seat)?))).collect()
    }

    pub fn forget_old_links(&self) -> Result<()> {
        self.run("DELETE FROM old_links", [])
    }

    /// The number of the entry that first named a character.
    pub fn first_entry_of(&self, character: u32) -> Result<Option<u64>> {
        self.number("SELECT min(entry) FROM entry_characters WHERE character = ?", [character])
    }

    pub fn receipt(&self, tap: &str) -> Result<Option<Receipt>> {
        self.one::<String>("SELECT receipt FROM receipts WHERE tap = ?", [tap])?.as_deref().map(parsed).transpose()
    }

    pub fn keep_receipt(&self, tap: &str, receipt: &Receipt) -> Result<()> {
        self.run("INSERT INTO receipts (tap, receipt) VALUES (?, ?)", [tap, &json(receipt)?])?;
        self.run("DELETE FROM receipts WHERE id <= (SELECT max(id) FROM receipts) - ?", [TAPS])
    }
}
