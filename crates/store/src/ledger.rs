use std::io::Read;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use rollbook_campaign::stored::{Changed, Entry, Held, Key};
use rollbook_campaign::{Family, Ledger, damaged};
use rollbook_engine::{Result, limits};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::file::sql;

/// Higher levels make an entry hardly any smaller, and a large import slower.
const COMPRESSION: Compression = Compression::new(5);

/// A campaign's file, within one transaction.
pub struct Sqlite<'a>(pub(crate) &'a Connection);

/// Leaves out an entry, given as a column, that has been undone or replaced.
macro_rules! standing {
    ($entry:literal) => {
        concat!(
            r#"NOT EXISTS (SELECT 1 FROM keys WHERE keys.key = '{"void":' || "#,
            $entry,
            " || '}' AND held NOT NULL)"
        )
    };
}

pub(crate) fn parsed<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(damaged)
}

pub(crate) fn json(stored: &impl Serialize) -> Result<String> {
    serde_json::to_string(stored).map_err(damaged)
}

fn all_of(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(2048);
    stream.take(limits::ARCHIVE_BYTES).read_to_end(&mut bytes).map_err(damaged).map(|_| bytes)
}

/// SQLite's integers are signed.
fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// How the JSON of a family's keys begins.
fn prefix(family: Family) -> Result<String> {
    Ok(match family {
        Family::Characters => r#"{"character":"#.to_owned(),
        Family::Groups => r#"{"group":"#.to_owned(),
        Family::Paused => r#"{"paused":"#.to_owned(),
        Family::Asked => r#"{"asked":"#.to_owned(),
        Family::AskedOf(character) => format!(r#"{{"asked":[{character},"#),
        Family::Here => r#"{"here":"#.to_owned(),
        Family::Fields(character) => format!(r#"{{"field":[{character},"#),
        Family::Field(_) => r#"{"field":["#.to_owned(),
        Family::Offers => r#"{"offer":"#.to_owned(),
        Family::Notes => r#"{"note":"#.to_owned(),
        Family::Memories => r#"{"memory":"#.to_owned(),
        Family::Memory(name, first) => {
            let first = first.iter().map(|part| Ok(json(part)? + ",")).collect::<Result<String>>()?;
            format!(r#"{{"memory":[{},[{first}"#, json(&name)?)
        }
    })
}

impl Sqlite<'_> {
    fn prepared(&self, query: &str) -> Result<rusqlite::CachedStatement<'_>> {
        self.0.prepare_cached(query).map_err(sql)
    }

    pub(crate) fn one<T: FromSql>(&self, query: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.prepared(query)?.query_row(params, |row| row.get::<_, Option<T>>(0)).optional().map_err(sql)?.flatten())
    }

    pub(crate) fn number(&self, query: &str, params: impl Params) -> Result<Option<u64>> {
        Ok(self.one::<i64>(query, params)?.map(i64::unsigned_abs))
    }

    pub(crate) fn run(&self, query: &str, params: impl Params) -> Result<()> {
        self.prepared(query)?.execute(params).map(drop).map_err(sql)
    }

    pub(crate) fn rows<T>(&self, query: &str, params: impl Params, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.prepared(query)?
            .query_map(params, |row| Ok(read(row)))
            .map_err(sql)?
            .map(|row| row.map_err(sql)?)
            .collect()
    }

    /// Rows of two texts.
    pub(crate) fn pairs(&self, query: &str, params: impl Params) -> Result<Vec<(String, String)>> {
        self.rows(query, params, |row| row.try_into().map_err(sql))
    }

    fn keys(&self, query: &str, params: impl Params) -> Result<Vec<(Key, Held)>> {
        self.pairs(query, params)?.iter().map(|(key, held)| Ok((parsed(key)?, parsed(held)?))).collect()
    }

    fn entries(&self, query: &str, params: impl Params) -> Result<Vec<Entry>> {
        self.rows(query, params, |row| {
            let body = row.get_ref(0).map_err(sql)?.as_blob().map_err(damaged)?;
            parsed(str::from_utf8(&all_of(ZlibDecoder::new(body))?).map_err(damaged)?)
        })
    }

    /// The key's number, which it is given when it is first used. With `now`, the key holds that from here on.
    fn use_key(&self, key: &Key, now: Option<&Option<Held>>) -> Result<i64> {
        let (text, held) = (json(key)?, now.and_then(Option::as_ref));
        let due = if let Some(Held::Fact(fact)) = held { fact.due() } else { None };
        let held = held.map(json).transpose()?;
        if let Some(id) = self.one("SELECT id FROM keys WHERE key = ?", [&text])? {
            if now.is_some() {
                self.run("UPDATE keys SET held = ?, due = ? WHERE id = ?", params![held, due, id])?;
            }
            return Ok(id);
        }
        self.run("INSERT INTO keys VALUES (NULL, ?, ?, ?)", params![text, held, due])?;
        let id = self.0.last_insert_rowid();
        for (place, character) in key.characters().into_iter().enumerate() {
            self.run("INSERT OR IGNORE INTO key_characters VALUES (?, ?, ?)", params![character, id, place == 0])?;
        }
        Ok(id)
    }

    /// Empties a campaign that has no more than its first entry.
    pub(crate) fn clear(&self) -> Result<()> {
        self.0.execute_batch("DELETE FROM journal; DELETE FROM keys; DELETE FROM key_characters").map_err(sql)
    }
}

impl Ledger for Sqlite<'_> {
    fn get(&self, key: &Key) -> Result<Option<Held>> {
        self.one::<String>("SELECT held FROM keys WHERE key = ?", [json(key)?])?.as_deref().map(parsed).transpose()
    }

    fn has_used(&self, key: &Key) -> Result<bool> {
        Ok(self.number("SELECT id FROM keys WHERE key = ?", [json(key)?])?.is_some())
    }

    fn family(&self, family: Family, most: usize) -> Result<Vec<(Key, Held)>> {
        let query = "SELECT key, held FROM keys WHERE key >= ?1 AND key < ?1 || char(1114111) AND instr(key, ?2) \
            AND held NOT NULL ORDER BY key LIMIT ?3";
        let ending = if let Family::Field(name) = family { json(&name)? + "]}" } else { "}".to_owned() };
        self.keys(query, params![prefix(family)?, ending, signed(most)])
    }

    fn about(&self, character: u32) -> Result<Vec<(Key, Held)>> {
        let query = "SELECT keys.key, held FROM key_characters JOIN keys ON keys.id = key_characters.key \
            WHERE character = ? AND held NOT NULL ORDER BY first DESC, keys.key";
        self.keys(query, [character])
    }

    fn due(&self, by: i64, most: usize) -> Result<Vec<(Key, Held)>> {
        self.keys("SELECT key, held FROM keys WHERE due <= ? ORDER BY due, key LIMIT ?", [by, signed(most)])
    }

    fn lasting(&self, most: usize) -> Result<Vec<(Key, Held)>> {
        let query = "SELECT key, held FROM keys WHERE key >= ?1 AND key < ?1 || char(1114111) AND held NOT NULL \
            AND +due IS NULL ORDER BY key LIMIT ?2";
        self.keys(query, params![prefix(Family::Memories)?, signed(most)])
    }

    fn entry(&self, id: u64) -> Result<Option<Entry>> {
        Ok(self.entries("SELECT body FROM journal WHERE id = ?", [signed(id)])?.pop())
    }

    fn entries_after(&self, id: u64, most: u64, character: Option<u32>) -> Result<Vec<Entry>> {
        let theirs = "SELECT body FROM entry_characters JOIN journal ON id = entry \
            WHERE entry > ? AND character = ? ORDER BY entry LIMIT ?";
        match character {
            Some(character) => self.entries(theirs, [signed(id), character.into(), signed(most)]),
            None => {
                self.entries("SELECT body FROM journal WHERE id > ? ORDER BY id LIMIT ?", [signed(id), signed(most)])
            }
        }
    }

    fn entries_before(&self, id: u64, most: u64, character: Option<u32>) -> Result<Vec<Entry>> {
        let all = "SELECT body FROM journal WHERE id < ? ORDER BY id DESC LIMIT ?";
        let theirs = "SELECT body FROM entry_characters JOIN journal ON id = entry \
            WHERE entry < ? AND character = ? ORDER BY entry DESC LIMIT ?";
        let mut entries = match character {
            Some(character) => self.entries(theirs, [signed(id), character.into(), signed(most)])?,
            None => self.entries(all, [signed(id), signed(most)])?,
        };
        entries.reverse();
        Ok(entries)
    }

    fn told(&self, after: u64, most: u64) -> Result<Vec<Entry>> {
        self.entries("SELECT body FROM journal WHERE told > ? ORDER BY told LIMIT ?", [signed(after), signed(most)])
    }

    fn last_standing(&self) -> Result<Option<u64>> {
        let query = concat!("SELECT id FROM journal WHERE undoable AND ", standing!("journal.id"), " ORDER BY id DESC");
        self.number(query, [])
    }

    fn used_after(&self, key: &Key, entry: u64) -> Result<Option<u64>> {
        let query = concat!(
            "SELECT entry FROM key_uses WHERE key = (SELECT id FROM keys WHERE keys.key = ?) AND entry > ? AND ",
            standing!("entry"),
            " ORDER BY entry DESC"
        );
        self.number(query, params![json(key)?, signed(entry)])
    }

    fn last_entry(&self) -> Result<u64> {
        Ok(self.number("SELECT max(id) FROM journal", [])?.unwrap_or(0))
    }

    fn last_told(&self) -> Result<u64> {
        Ok(self.number("SELECT max(told) FROM journal WHERE told NOT NULL", [])?.unwrap_or(0))
    }

    fn last_character(&self) -> Result<u32> {
        Ok(self.one("SELECT max(character) FROM entry_characters", [])?.unwrap_or(0))
    }

    fn append(&self, entry: &Entry) -> Result<()> {
        let (id, undoable) = (signed(entry.id), entry.kind.can_be_undone());
        let (told, body) = (entry.told.as_ref().map(|told| signed(told.number)), json(entry)?);
        let body = all_of(ZlibEncoder::new(body.as_bytes(), COMPRESSION))?;
        self.run("INSERT INTO journal VALUES (?, ?, ?, ?)", params![id, undoable, told, body])?;
        let changed = entry.changes.iter().map(|Changed(key, _, after)| self.use_key(key, Some(after)));
        let mut used = changed.collect::<Result<Vec<_>>>()?;
        // An undo leans on nothing, since it can never be undone itself.
        if undoable {
            entry.reads.iter().try_for_each(|key| self.use_key(key, None).map(|key| used.push(key)))?;
            used.iter().try_for_each(|&key| self.run("INSERT OR IGNORE INTO key_uses VALUES (?, ?)", [key, id]))?;
        }
        let name =
            |&character: &u32| self.run("INSERT OR IGNORE INTO entry_characters VALUES (?, ?)", [character.into(), id]);
        entry.characters.iter().try_for_each(name)
    }
}
