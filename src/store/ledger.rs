use std::ops::Range;
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::file::sql;
use crate::base::error::Result;
use crate::campaign::{Changed, Entry, Fact, Key, Ledger, Told, damaged};

/// A campaign's file, within one transaction.
pub struct Sqlite<'a>(pub(super) &'a Connection);

/// Leaves out an entry, given as `entry`, that has been undone or replaced.
macro_rules! standing {
    ($entry:literal) => {
        concat!(r#"NOT EXISTS (SELECT 1 FROM state WHERE key = '{"void":' || "#, $entry, " || '}')")
    };
}

pub(super) fn parsed<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(damaged)
}

/// SQLite's integers are signed.
fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

impl Sqlite<'_> {
    fn prepared(&self, query: &str) -> Result<rusqlite::CachedStatement<'_>> {
        self.0.prepare_cached(query).map_err(sql)
    }

    pub(super) fn one<T: rusqlite::types::FromSql>(&self, query: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.prepared(query)?.query_row(params, |row| row.get::<_, Option<T>>(0)).optional().map_err(sql)?.flatten())
    }

    fn number(&self, query: &str, params: impl Params) -> Result<Option<u64>> {
        Ok(self.one::<i64>(query, params)?.map(i64::unsigned_abs))
    }

    pub(super) fn run(&self, query: &str, params: impl Params) -> Result<()> {
        self.prepared(query)?.execute(params).map(drop).map_err(sql)
    }

    fn each<T: DeserializeOwned>(
        &self,
        query: &str,
        params: impl Params,
        visit: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.prepared(query)?;
        statement
            .query_map(params, |row| row.get::<_, String>(0))
            .map_err(sql)?
            .try_for_each(|body| visit(parsed(&body.map_err(sql)?)?))
    }

    fn facts(&self, query: &str, params: impl Params) -> Result<Vec<(Key, Json)>> {
        let mut statement = self.prepared(query)?;
        let rows =
            statement.query_map(params, |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?))).map_err(sql)?;
        rows.map(|row| row.map_err(sql).and_then(|(key, value)| Ok((parsed(&key)?, parsed(&value)?)))).collect()
    }

    fn between(&self, prefix: &str, most: usize) -> Result<Vec<(Key, Json)>> {
        self.facts(
            "SELECT key, value FROM state WHERE key >= ?1 AND key < ?1 || char(1114111) ORDER BY key LIMIT ?2",
            params![prefix, signed(most)],
        )
    }

    fn change(&self, key: &Key, value: &Json) -> Result<()> {
        if value.is_null() {
            return self.run("DELETE FROM state WHERE key = ?", [key.text()]);
        }
        let due = key
            .is_fact()
            .then(|| <Fact as serde::Deserialize>::deserialize(value))
            .transpose()
            .map_err(damaged)?
            .and_then(|fact| fact.due());
        let about = key.characters();
        self.run(
            "REPLACE INTO state VALUES (?, ?, ?, ?, ?)",
            params![key.text(), value.to_string(), about.first(), about.get(1), due],
        )
    }
}

impl Ledger for Sqlite<'_> {
    fn get(&self, key: &Key) -> Result<Json> {
        self.one::<String>("SELECT value FROM state WHERE key = ?", [key.text()])?
            .map_or(Ok(Json::Null), |value| parsed(&value))
    }

    fn scan(&self, prefix: &str) -> Result<Vec<(Key, Json)>> {
        self.between(prefix, usize::MAX)
    }

    fn about(&self, character: u32) -> Result<Vec<(Key, Json)>> {
        self.facts("SELECT key, value FROM state WHERE who = ?1 UNION ALL SELECT key, value FROM state WHERE other = ?1 AND who != ?1", [character])
    }

    fn memories(&self, most: usize) -> Result<Vec<(Key, Json)>> {
        self.between(r#"{"memory":"#, most)
    }

    fn due(&self, by: i64, most: usize) -> Result<Vec<(Key, Json)>> {
        self.facts("SELECT key, value FROM state WHERE due <= ? ORDER BY due, key LIMIT ?", [by, signed(most)])
    }

    fn entry(&self, id: u64) -> Result<Option<Entry>> {
        self.one::<String>("SELECT body FROM entries WHERE id = ?", [signed(id)])?.map(|body| parsed(&body)).transpose()
    }

    fn last_standing(&self) -> Result<Option<u64>> {
        self.number(
            concat!("SELECT id FROM entries WHERE undoable AND ", standing!("id"), " ORDER BY id DESC LIMIT 1"),
            [],
        )
    }

    fn used_after(&self, key: &Key, entry: u64) -> Result<Option<u64>> {
        let query = concat!(
            "SELECT entry FROM uses WHERE uses.key = ? AND entry > ? AND ",
            standing!("entry"),
            " ORDER BY entry DESC LIMIT 1"
        );
        self.number(query, params![key.text(), signed(entry)])
    }

    fn each_entry(
        &self,
        ids: Range<u64>,
        most: Option<u64>,
        character: Option<u32>,
        visit: &mut dyn FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let (from, to, most) = (signed(ids.start), signed(ids.end), most.map_or(-1, signed));
        match character {
            None => {
                let last = "SELECT body FROM entries WHERE id IN (SELECT id FROM entries WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT ?) ORDER BY id";
                self.each(last, [from, to, most], visit)
            }
            Some(character) => {
                let last = "SELECT body FROM entries WHERE id IN \
                    (SELECT entry FROM mentions WHERE character = ? AND entry >= ? AND entry < ? ORDER BY entry DESC LIMIT ?) ORDER BY id";
                self.each(last, [character.into(), from, to, most], visit)
            }
        }
    }

    fn told(&self, after: u64, most: u64) -> Result<Vec<Told>> {
        let mut told = Vec::new();
        let mut keep = |one| {
            told.push(one);
            Ok(())
        };
        self.each(
            "SELECT body FROM told WHERE number > ? ORDER BY number LIMIT ?",
            [signed(after), signed(most)],
            &mut keep,
        )?;
        Ok(told)
    }

    fn last_entry(&self) -> Result<u64> {
        Ok(self.number("SELECT max(id) FROM entries", [])?.unwrap_or(0))
    }

    fn last_told(&self) -> Result<u64> {
        Ok(self.number("SELECT max(number) FROM told", [])?.unwrap_or(0))
    }

    fn last_character(&self) -> Result<u32> {
        Ok(self.one("SELECT max(character) FROM mentions", [])?.unwrap_or(0))
    }

    fn now(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
    }

    fn clear(&self) -> Result<()> {
        self.0.execute_batch("DELETE FROM entries; DELETE FROM state; DELETE FROM told").map_err(sql)
    }

    fn append(&self, entry: &Entry) -> Result<()> {
        let (id, body) = (signed(entry.id), serde_json::to_string(entry).map_err(damaged)?);
        self.run("INSERT INTO entries VALUES (?, ?, ?)", params![id, entry.can_be_undone(), body])?;
        entry.changes.iter().try_for_each(|Changed(key, _, after)| self.change(key, after))?;
        for key in
            entry.reads.iter().chain(entry.changes.iter().map(|change| &change.0)).filter(|_| entry.can_be_undone())
        {
            self.run("INSERT OR IGNORE INTO uses VALUES (?, ?)", params![key.text(), id])?;
        }
        entry.characters.iter().try_for_each(|character| {
            self.run("INSERT OR IGNORE INTO mentions VALUES (?, ?)", params![character, id])
        })?;
        entry.told.iter().try_for_each(|told| {
            self.run("INSERT INTO told VALUES (?, ?)", params![signed(told.number), json!(told).to_string()])
        })
    }
}
