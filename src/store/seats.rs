use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::file::sql;
use super::ledger::{Sqlite, parsed};
use crate::base::error::Result;

/// How many taps are remembered: far more than can be in flight.
const TAPS: i64 = 2_000;

/// What a link to the web table lets its holder do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "kebab-case")]
pub enum Seat {
    GameMaster,
    /// May take any seat that is free.
    Invitation,
    Player(Player),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub character: u32,
    /// May change their own sheet.
    pub edits: bool,
    /// May give inputs, pick a seed, force a limit, and undo their own last check.
    pub overrules: bool,
}

impl Sqlite<'_> {
    pub fn seats(&self) -> Result<Vec<(String, Seat)>> {
        let mut query = self.0.prepare("SELECT token, seat FROM seats").map_err(sql)?;
        let rows = query.query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?))).map_err(sql)?;
        rows.map(|row| row.map_err(sql).and_then(|(token, seat)| Ok((token, parsed(&seat)?)))).collect()
    }

    pub fn keep_seats(&self, seats: &[(String, Seat)]) -> Result<()> {
        self.run("DELETE FROM seats", [])?;
        seats.iter().try_for_each(|(token, seat)| {
            self.run("INSERT INTO seats VALUES (?, ?)", [token, &json!(seat).to_string()])
        })
    }

    /// Acts once for each tap: one that has been seen gets its first answer again.
    pub fn once(&self, tap: Option<&str>, act: impl FnOnce() -> Result<Json>) -> Result<Json> {
        let Some(tap) = tap else { return act() };
        if let Some(answer) = self.one::<String>("SELECT answer FROM taps WHERE tap = ?", [tap])? {
            return parsed(&answer);
        }
        let answer = act()?;
        self.run("INSERT INTO taps (tap, answer) VALUES (?, ?)", [tap, &answer.to_string()])?;
        self.run("DELETE FROM taps WHERE id <= (SELECT max(id) FROM taps) - ?", [TAPS])?;
        Ok(answer)
    }
}
