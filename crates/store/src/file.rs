use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rollbook_campaign::{Campaign, CampaignBooks};
use rollbook_engine::{Error, ErrorKind, Library, Result, refuse};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};

use crate::disk::{self, Disturbance, OpenFile};
use crate::ledger::Sqlite;
use crate::mark::Mark;
use crate::upgrade::upgrade;

/// A file's `user_version`.
pub const FORMAT: i64 = 2;
const APPLICATION_ID: [u8; 4] = *b"Roll";
/// How long to wait for another program that is writing.
const PATIENCE: Duration = Duration::from_secs(30);

const NO_ROOM: &str = match cfg!(target_family = "wasm") {
    true => "cannot grow, as this browser's storage is full",
    false => "cannot grow, as the disk is full",
};

/// An open campaign.
pub struct Store {
    pub(crate) connection: Connection,
    /// None for a campaign in memory.
    pub(crate) file: Option<OpenFile>,
    /// When its newest backup was made, once that has been looked up.
    pub(crate) backed_up: Option<u64>,
    /// How far its history had got when this program last opened or wrote it.
    mark: Mark,
    /// Where the file was copied before it was upgraded, if opening it did that.
    pub old_copy: Option<PathBuf>,
    books: Option<(CampaignBooks, Arc<Library>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// No other writer comes between its reading and its writing, so a limit holds however many programs try at once.
    Write,
    /// It writes, and then takes it all back.
    Trial,
}

pub(crate) fn sql(cause: rusqlite::Error) -> Error {
    let (kind, what, hint) = match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            (ErrorKind::BadInput, "is cut off or damaged", "go back to a copy of it")
        }
        Some(ErrorCode::DiskFull) => (ErrorKind::System, NO_ROOM, "nothing was recorded; make room and try again"),
        Some(ErrorCode::DatabaseBusy) => {
            (ErrorKind::System, "is held by another program", "nothing was recorded; try again")
        }
        _ => (ErrorKind::System, "could not be read or written", "nothing was recorded"),
    };
    Error::new(kind, format!("the campaign's file {what} ({cause})")).with_hint(hint)
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn failed(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::System, format!("{}: {cause}", path.display()))
}

/// A rollback journal, and not a write-ahead log, so that every commit is in the one file.
pub(crate) fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    configured(Connection::open_with_flags(disk::for_sqlite(path)?, flags).map_err(sql)?)
}

/// Commits by emptying the journal, which SQLite syncs in full on every system. Its usual commit deletes the journal,
/// and that is synced only weakly on macOS and not at all on Windows, so a power cut could undo it.
pub(crate) fn with_synced_commits<T>(
    connection: &mut Connection,
    write: impl FnOnce(&mut Connection) -> Result<T>,
) -> Result<T> {
    connection.execute_batch("PRAGMA journal_mode = TRUNCATE").map_err(sql)?;
    let written = write(connection);
    // This only takes the empty journal away.
    let _ = connection.execute_batch("PRAGMA journal_mode = DELETE");
    written
}

pub(crate) fn connect_to_memory() -> Result<Connection> {
    configured(Connection::open_in_memory().map_err(sql)?)
}

fn configured(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(PATIENCE).map_err(sql)?;
    connection.set_prepared_statement_cache_capacity(40);
    let pragmas = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF";
    connection.execute_batch(pragmas).map_err(sql).map(|()| connection)
}

pub(crate) fn make_tables(connection: &Connection) -> Result<()> {
    connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID)).map_err(sql)?;
    connection.pragma_update(None, "user_version", FORMAT).map_err(sql)?;
    connection.execute_batch(include_str!("schema.sql")).map_err(sql)
}

pub(crate) fn pragma(connection: &Connection, name: &str) -> Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0)).map_err(sql)
}

fn fill_new<T>(connection: &mut Connection, fill: impl FnOnce(&Sqlite) -> Result<T>) -> Result<T> {
    with_synced_commits(connection, |connection| {
        let transaction = connection.transaction().map_err(sql)?;
        make_tables(&transaction)?;
        let filled = fill(&Sqlite(&transaction))?;
        transaction.commit().map_err(sql).map(|()| filled)
    })
}

/// A commit can fail at its very last sync, when what it wrote already stands.
fn unconfirmed(cause: rusqlite::Error, connection: &Connection, before: &Mark, written: &Mark) -> Error {
    let what = format!("the disk did not confirm the write to the campaign's file ({cause})");
    let hint = match written.is_in(&Sqlite(connection)) {
        _ if before == written => return sql(cause),
        Ok(false) => return sql(cause),
        Ok(true) => format!("entry {} is recorded, but a power cut could lose it; do not repeat it", written.entry),
        Err(_) => "it may have been recorded; look at the log before you repeat it".to_owned(),
    };
    Error::new(ErrorKind::System, what).with_hint(hint)
}

pub(crate) fn refuse_unless_campaign(header: &[u8], name: impl Display) -> Result<()> {
    if !header.starts_with(b"SQLite format 3\0") || header.get(68..72) != Some(&APPLICATION_ID) {
        refuse!(BadInput, "{name} is not a rollbook campaign, or is cut off"; "name another file with `--campaign FILE`");
    }
    Ok(())
}

impl Store {
    fn on(connection: Connection, file: Option<OpenFile>) -> Result<Self> {
        Ok(Self {
            mark: Mark::of(&Sqlite(&connection))?,
            connection,
            file,
            backed_up: None,
            old_copy: None,
            books: None,
        })
    }

    /// A campaign that lasts only as long as this store.
    pub fn in_memory<T>(fill: impl FnOnce(&Sqlite) -> Result<T>) -> Result<(Self, T)> {
        let mut connection = connect_to_memory()?;
        let filled = fill_new(&mut connection, fill)?;
        Ok((Self::on(connection, None)?, filled))
    }

    /// Makes a campaign beside `path` and moves it there once it is whole, so that nothing is ever overwritten.
    pub fn create<T>(path: &Path, fill: impl FnOnce(&Sqlite) -> Result<T>) -> Result<T> {
        let taken = || {
            Error::new(ErrorKind::BadInput, format!("{} is already there", path.display()))
                .with_typed_hint("name another file with `--campaign FILE`")
        };
        if disk::is_taken(path) {
            return Err(taken());
        }
        // Another program may take the name meanwhile.
        let fill = |draft: &mut Connection| {
            fill_new(draft, fill).and_then(|filled| if disk::is_taken(path) { Err(taken()) } else { Ok(filled) })
        };
        disk::create(path, fill)
    }

    /// Closing any handle to a file drops the locks that the program holds on it. So call this only while the
    /// program has the campaign open nowhere else.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_and_upgrade(path, true)
    }

    /// As [`Store::open`], but a file of an earlier format is refused.
    pub fn open_unchanged(path: &Path) -> Result<Self> {
        Self::open_and_upgrade(path, false)
    }

    fn open_and_upgrade(path: &Path, upgrades: bool) -> Result<Self> {
        let (file, mut connection) = (OpenFile::of_campaign(path)?, connect(path)?);
        let transaction = connection.transaction().map_err(sql)?;
        let format = pragma(&transaction, "user_version")?;
        let bytes = pragma(&transaction, "page_count")? * pragma(&transaction, "page_size")?;
        // SQLite notices a missing page, but reads the missing end of its last page as zeros.
        if file.is_shorter_than(bytes as u64)? {
            refuse!(BadInput, "{} is cut off; go back to a whole copy of it", path.display());
        }
        drop(transaction);
        let (connection, old_copy) = match format {
            FORMAT => (connection, None),
            1 if upgrades => upgrade(connection, &file)?,
            1 => refuse!(BadInput, "{} has yet to be upgraded", path.display()),
            _ => return Err(too_new(&path.display().to_string(), format)),
        };
        Ok(Self { old_copy, ..Self::on(connection, Some(file))? })
    }

    /// One transaction. All that `act` records is on disk when this returns, or none of it is.
    /// `now` is the time that its entries get, in seconds since 1970.
    pub fn with_campaign<T>(
        &mut self,
        access: Access,
        now: u64,
        act: impl FnOnce(&mut Campaign, &Sqlite) -> Result<T>,
    ) -> Result<T> {
        let Self { connection, books, mark, .. } = self;
        let run = |file: &Sqlite| {
            let (books, library) = match (books, CampaignBooks::in_ledger(file)?) {
                (Some(loaded), kept) if loaded.0 == kept => &*loaded,
                (loaded, kept) => loaded.insert((kept.clone(), Arc::new(kept.library()?))),
            };
            act(&mut Campaign::new(file, library.book(&books.id)?, now)?, file)
        };
        if access == Access::Read {
            return run(&Sqlite(&*connection.transaction().map_err(sql)?));
        }
        let done = with_synced_commits(connection, |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(sql)?;
            let (before, done) = (Mark::of(&Sqlite(&transaction))?, run(&Sqlite(&transaction))?);
            let written = Mark::of(&Sqlite(&transaction))?;
            if access == Access::Write {
                transaction.commit().map_err(|cause| unconfirmed(cause, connection, &before, &written))?;
                *mark = written;
            }
            Ok(done)
        });
        self.file.iter_mut().for_each(OpenFile::note_own_write);
        done
    }

    /// The bytes of its file as of one moment, less all that could hold a link's secret.
    pub fn image(&mut self) -> Result<Vec<u8>> {
        let (whole, mut copy) = (self.connection.serialize(MAIN_DB).map_err(sql)?, connect_to_memory()?);
        copy.deserialize_read_exact(MAIN_DB, &*whole, whole.len(), false).map_err(sql)?;
        copy.execute_batch("DELETE FROM receipts; DELETE FROM old_links; VACUUM").map_err(sql)?;
        Ok(copy.serialize(MAIN_DB).map_err(sql)?.to_vec())
    }

    pub fn mark(&self) -> &Mark {
        &self.mark
    }

    /// Whether this is the campaign that had that mark, with all of its history up to there.
    pub fn goes_on_from(&self, mark: &Mark) -> Result<bool> {
        mark.is_in(&Sqlite(&self.connection))
    }

    /// What another program has done to the file since this one last opened or wrote it.
    pub fn disturbance(&self) -> Option<Disturbance> {
        self.file.as_ref()?.disturbance()
    }

    /// Closes the file, and gives a way to open it again without loading its books anew.
    pub fn close(self) -> impl FnOnce(&Path) -> Result<Self> {
        let books = self.books;
        move |path| Self::open(path).map(|store| Self { books, ..store })
    }

    /// The campaign's books as of the last transaction, and a library that holds them.
    pub fn books(&self) -> Option<&(CampaignBooks, Arc<Library>)> {
        self.books.as_ref()
    }
}

pub(crate) fn too_new(file: &str, format: i64) -> Error {
    Error::new(ErrorKind::BadInput, format!("{file} has format {format}, and this rollbook reads up to {FORMAT}"))
        .with_hint("install a newer rollbook")
}
