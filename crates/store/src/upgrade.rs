//! Bringing a file of format 1 up to date.

use std::path::PathBuf;

use rollbook_campaign::{Ledger, damaged};
use rollbook_engine::Result;
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};
use serde::Deserialize;

use crate::disk::{self, OpenFile};
use crate::file::{connect_to_memory, make_tables, pragma, sql, with_synced_commits};
use crate::format_1::Converter;
use crate::ledger::{Sqlite, parsed};
use crate::seats::Receipt;

/// No name here is used by format 2, so an older program that still has the file open fails instead of writing to it.
const OLD_TABLES: [&str; 7] = ["entries", "state", "uses", "mentions", "told", "seats", "taps"];

/// Gives the connection to use from now on, and where the old file was copied if this program upgraded it.
pub(crate) fn upgrade(mut connection: Connection, file: &OpenFile) -> Result<(Connection, Option<PathBuf>)> {
    if connection.is_readonly(MAIN_DB).map_err(sql)? {
        return Ok((read_only_copy(&mut connection)?, None));
    }
    let copy = with_synced_commits(&mut connection, |connection| upgrade_in_place(connection, file))?;
    Ok((connection, copy))
}

fn upgrade_in_place(connection: &mut Connection, file: &OpenFile) -> Result<Option<PathBuf>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(sql)?;
    // Another program may have had the lock first, and done it all.
    if pragma(&transaction, "user_version")? != 1 {
        return Ok(None);
    }
    let copy = disk::free_name(&file.path, "format-1");
    let hint = "a copy of the campaign must be kept before it is upgraded; make room and try again";
    file.copy_to(&copy).map_err(|fault| fault.with_hint(hint))?;
    let converted = convert(&transaction, &transaction).and_then(|()| {
        OLD_TABLES.iter().try_for_each(|table| transaction.execute_batch(&format!("DROP TABLE {table}"))).map_err(sql)
    });
    if let Err(fault) = converted {
        // Nothing was committed, so the file is as it was, and each new try would otherwise leave one more copy.
        disk::discard(&copy);
        return Err(fault);
    }
    transaction.commit().map_err(sql)?;
    // This only gives the old tables' room back, so the campaign is whole whether or not it can be done just now.
    let _ = connection.execute_batch("VACUUM");
    Ok(Some(copy))
}

/// A file that cannot be written is still read, from a converted copy in memory.
pub(crate) fn read_only_copy(old: &mut Connection) -> Result<Connection> {
    let (old, new) = (old.transaction().map_err(sql)?, connect_to_memory()?);
    convert(&old, &new)?;
    new.pragma_update(None, "query_only", true).map_err(sql).map(|()| new)
}

/// What format 1 kept of a tap: the game master's entries, or what a player was told.
#[derive(Deserialize)]
struct OldAnswer {
    entries: Vec<OldNumber>,
}

#[derive(Deserialize)]
struct OldNumber {
    entry: Option<u64>,
    number: Option<i64>,
}

fn convert(old: &Connection, new: &Connection) -> Result<()> {
    make_tables(new)?;
    let (new, mut converter) = (Sqlite(new), Converter::default());
    let mut bodies = old.prepare("SELECT body FROM entries ORDER BY id").map_err(sql)?;
    for body in bodies.query_map([], |row| row.get::<_, String>(0)).map_err(sql)? {
        new.append(&converter.entry(&body.map_err(sql)?, &new).map_err(|fault| damaged(fault.cause()))?)?;
    }
    for (token, seat) in Sqlite(old).pairs("SELECT token, seat FROM seats", [])? {
        new.run("INSERT INTO old_links VALUES (?, ?)", [token, seat])?;
    }
    for (tap, answer) in Sqlite(old).pairs("SELECT tap, answer FROM taps ORDER BY id", [])? {
        let id = |own: OldNumber| match own.entry {
            Some(id) => Some(Ok(id)),
            None => new.number("SELECT id FROM journal WHERE told = ?", [own.number]).transpose(),
        };
        let entries = parsed::<OldAnswer>(&answer)?.entries.into_iter().filter_map(id).collect::<Result<_>>()?;
        new.keep_receipt(&tap, &Receipt::Entries(entries))?;
    }
    Ok(())
}
