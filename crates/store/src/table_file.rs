//! What the web table keeps apart from any campaign: its links, and which campaign it plays.
//!
//! A campaign's file can be replaced by an older copy, so a link that was revoked there would come back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rollbook_engine::{Error, ErrorKind, Result};
use rusqlite::{Connection, TransactionBehavior, params};

use crate::disk::{self, Claim, folder_of};
use crate::file::{connect, connect_to_memory, pragma, sql, with_synced_commits};
use crate::ledger::{Sqlite, json, parsed};
use crate::seats::Seat;

const FOLDER: &str = ".rollbook";
const FILE: &str = "table.sqlite";

/// One for all the campaigns of a folder.
pub struct TableFile(Connection);

/// The table's file, as it concerns one campaign.
pub struct Links<'a> {
    file: Sqlite<'a>,
    campaign: i64,
}

/// A campaign as the table knows it. The default stands for none.
#[derive(Clone, Copy, Default)]
pub struct Served {
    id: i64,
    /// It changes when the campaign's history is replaced.
    pub stamp: u64,
}

fn own_folder(campaign: &Path) -> PathBuf {
    folder_of(&disk::real(campaign)).join(FOLDER)
}

impl Claim {
    /// If another table has the campaign, this gives that table's address.
    pub fn on(campaign: &Path) -> Result<Result<Self, String>> {
        Self::named(&own_folder(campaign).join(disk::real(campaign).file_name().unwrap_or_default()))
    }
}

impl TableFile {
    /// That of this campaign's folder, which is made if there is none. With no campaign's file, it is in memory.
    pub fn open(campaign: Option<&Path>) -> Result<Self> {
        let mut file = Self(match campaign {
            None => connect_to_memory()?,
            Some(campaign) => {
                let path = own_folder(campaign).join(FILE);
                if !disk::exists(&path) {
                    disk::create_private(&path)?;
                }
                connect(&path).map_err(unusable)?
            }
        });
        let tables = include_str!("table_file.sql");
        file.change(Served::default(), |links| links.file.0.execute_batch(tables).map_err(sql)).map_err(unusable)?;
        Ok(file)
    }

    /// The same, if the folder has ever been served.
    pub fn existing(campaign: &Path) -> Result<Option<Self>> {
        let path = own_folder(campaign).join(FILE);
        disk::is_filled(&path).then(|| connect(&path).map(Self).map_err(unusable)).transpose()
    }

    pub fn read<T>(&self, campaign: Served, look: impl FnOnce(&Links) -> Result<T>) -> Result<T> {
        look(&Links { file: Sqlite(&self.0), campaign: campaign.id })
    }

    /// One transaction, which is on disk when this returns.
    pub fn change<T>(&mut self, campaign: Served, act: impl FnOnce(&Links) -> Result<T>) -> Result<T> {
        with_synced_commits(&mut self.0, |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(sql)?;
            let done = act(&Links { file: Sqlite(&transaction), campaign: campaign.id })?;
            transaction.commit().map_err(sql).map(|()| done)
        })
    }

    /// The campaign that a file holds, which keeps its links if it was only renamed. `fresh` is its stamp if it is new
    /// or `is_replaced`.
    pub fn serve(&mut self, path: &Path, identity: &str, fresh: u64, is_replaced: bool) -> Result<Served> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.change(Served::default(), |Links { file, .. }| {
            let query = "SELECT id, file, stamp FROM campaigns WHERE identity = ? ORDER BY file != ?";
            let known: Vec<(i64, String, i64)> =
                file.rows(query, [identity, &name], |row| row.try_into().map_err(sql))?;
            let known = known.into_iter().find(|own| own.1 == name || !disk::exists(&path.with_file_name(&own.1)));
            let stamp = known.as_ref().filter(|_| !is_replaced).map_or(fresh as i64, |own| own.2);
            // Nothing is written that is there already, so that a table starts on a full disk.
            if let Some((id, ..)) = known.as_ref().filter(|own| own.1 == name && own.2 == stamp) {
                return Ok(Served { id: *id, stamp: stamp as u64 });
            }
            let id = known.map(|own| own.0);
            file.run("REPLACE INTO campaigns VALUES (?, ?, ?, ?)", params![id, name, identity, stamp])?;
            Ok(Served { id: file.0.last_insert_rowid(), stamp: stamp as u64 })
        })
    }
}

fn unusable(_: Error) -> Error {
    Error::new(ErrorKind::System, format!("the table's links, in {FOLDER}/{FILE}, cannot be read or written"))
        .with_hint("see that you may write there; deleting that file makes every link anew")
}

impl Links<'_> {
    /// The game master's, and the campaign's own.
    pub fn in_use(&self) -> Result<Vec<(String, Seat)>> {
        let query = "SELECT token, seat FROM links WHERE campaign IN (?, 0) AND seat NOT NULL";
        self.file.pairs(query, [self.campaign])?.into_iter().map(|(token, seat)| Ok((token, parsed(&seat)?))).collect()
    }

    pub fn token_of(&self, seat: Seat) -> Result<Option<String>> {
        Ok(self.in_use()?.into_iter().find(|own| own.1.is_same_as(seat)).map(|own| own.0))
    }

    /// A token that has ever been used is not taken again.
    pub fn grant(&self, token: &str, seat: Seat) -> Result<()> {
        let campaign = if seat == Seat::GameMaster { 0 } else { self.campaign };
        if seat == Seat::GameMaster {
            // They stood for the link that this one replaces.
            self.file.run("DELETE FROM tickets", [])?;
        }
        self.file.run("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", params![token, campaign, json(&seat)?])
    }

    /// Gives a link other rights or, with none, revokes it.
    pub fn amend(&self, token: &str, seat: Option<Seat>) -> Result<()> {
        self.file.run("UPDATE links SET seat = ? WHERE token = ?", params![seat.as_ref().map(json).transpose()?, token])
    }

    /// Those of every campaign.
    pub fn revoke_all(&self) -> Result<()> {
        self.file.0.execute_batch("UPDATE links SET seat = NULL; REPLACE INTO all_revoked VALUES (1)").map_err(sql)
    }

    /// Takes over a link that was kept in the campaign's file, unless its seat has one.
    pub fn adopt(&self, token: &str, seat: Seat) -> Result<()> {
        let is_wanted =
            self.token_of(seat)?.is_none() && self.file.number("SELECT once FROM all_revoked", [])?.is_none();
        match is_wanted {
            true => self.grant(token, seat),
            false => self.file.run("INSERT OR IGNORE INTO links VALUES (?, 0, NULL)", [token]),
        }
    }

    /// An invitation that was given out before there was any campaign becomes this one's, unless it has its own.
    pub fn take_early_invitation(&self) -> Result<()> {
        let query = "UPDATE links SET campaign = ?1, \
            seat = iif(EXISTS (SELECT 1 FROM links WHERE campaign = ?1 AND seat = ?2), NULL, seat) \
            WHERE campaign = 0 AND seat = ?2";
        self.file.run(query, params![self.campaign, json(&Seat::Invitation)?])
    }

    /// It changes with each commit by another program.
    pub fn version(&self) -> Result<i64> {
        pragma(self.file.0, "data_version")
    }

    pub fn offers(&self) -> Result<HashMap<u32, bool>> {
        let query = "SELECT character, offered FROM offers WHERE campaign = ?";
        Ok(self.file.rows(query, [self.campaign], |row| row.try_into().map_err(sql))?.into_iter().collect())
    }

    pub fn offer(&self, character: u32, offered: bool) -> Result<()> {
        self.file.run("REPLACE INTO offers VALUES (?, ?, ?)", params![self.campaign, character, offered])
    }

    /// An older copy of the campaign will give the numbers after its last to other characters.
    pub fn forget_characters_after(&self, last: u32) -> Result<()> {
        let query = "UPDATE links SET seat = NULL WHERE campaign = ? AND seat ->> 'character' > ?";
        self.file.run(query, params![self.campaign, last])?;
        self.file.run("DELETE FROM offers WHERE campaign = ? AND character > ?", params![self.campaign, last])
    }

    pub fn put_away(&self, file: &str, away: bool) -> Result<()> {
        self.file
            .run(if away { "REPLACE INTO put_away VALUES (?)" } else { "DELETE FROM put_away WHERE file = ?" }, [file])
    }

    pub fn those_put_away(&self) -> Result<Vec<String>> {
        self.file.rows("SELECT file FROM put_away", [], |row| row.get(0).map_err(sql))
    }

    /// A ticket stands for the game master's link until this time.
    pub fn issue(&self, ticket: &str, now: u64, until: u64) -> Result<()> {
        self.file.run("DELETE FROM tickets WHERE until < ?", [now as i64])?;
        self.file.run("INSERT INTO tickets VALUES (?, ?)", params![ticket, until as i64])
    }

    pub fn tickets(&self, now: u64) -> Result<Vec<String>> {
        self.file.rows("SELECT ticket FROM tickets WHERE until >= ?", [now as i64], |row| row.get(0).map_err(sql))
    }

    /// The game master has a copy of the campaign up to this entry.
    pub fn note_copy(&self, stamp: u64, entry: u64) -> Result<()> {
        self.file.run("REPLACE INTO copies VALUES (?, ?)", [stamp as i64, entry as i64])
    }

    pub fn copied(&self, stamp: u64) -> Result<Option<u64>> {
        self.file.number("SELECT entry FROM copies WHERE stamp = ?", [stamp as i64])
    }

    pub fn playing(&self, started_on: &str) -> Result<Option<String>> {
        self.file.one("SELECT file FROM playing WHERE started_on = ?", [started_on])
    }

    pub fn play(&self, started_on: &str, file: &str) -> Result<()> {
        let query = "INSERT INTO playing VALUES (?1, ?2) ON CONFLICT DO UPDATE SET file = ?2 WHERE file != ?2";
        self.file.run(query, [started_on, file])
    }
}
