use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::ledger::Sqlite;
use crate::Library;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::campaign::{Campaign, Shelved};

/// Each format's step from the one before. A file's `user_version` says how many it has had.
const MIGRATIONS: &[M] = &[M::up(include_str!("format-1.sql"))];
pub const FORMAT: usize = MIGRATIONS.len();
const APPLICATION_ID: [u8; 4] = *b"Roll";
/// How long to wait for another program that is writing.
const PATIENCE: Duration = Duration::from_secs(30);
/// How many entries to read at a time, so that a slow reader never keeps others from writing.
pub const PAGE: u64 = 500;

/// An open campaign file.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    books: Option<(Shelved, Arc<Library>)>,
}

pub fn sql(cause: rusqlite::Error) -> Error {
    let (kind, what, hint) = match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            (ErrorKind::BadInput, "is cut off or damaged", "go back to a copy of it")
        }
        Some(ErrorCode::DiskFull) => {
            (ErrorKind::System, "cannot grow, as the disk is full", "nothing was recorded; make room and try again")
        }
        Some(ErrorCode::DatabaseBusy) => {
            (ErrorKind::System, "is held by another program", "nothing was recorded; try again")
        }
        _ => (ErrorKind::System, "could not be read or written", "nothing was recorded"),
    };
    Error::new(kind, format!("the campaign's file {what} ({cause})")).with_hint(hint)
}

fn failed(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::System, format!("{}: {cause}", path.display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A rollback journal, and not a write-ahead log, so that every commit is in the one file. `EXTRA` also syncs the
/// folder once the journal is deleted, without which a power cut could bring the journal back and undo the commit.
fn connect(path: &Path) -> Result<Connection> {
    // A whole path, so that SQLite does not read `:memory:` or `file:` in its own way.
    let path = std::path::absolute(path).map_err(|cause| failed(path, cause))?;
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)
            .map_err(sql)?;
    connection.busy_timeout(PATIENCE).map_err(sql)?;
    connection.set_prepared_statement_cache_capacity(40);
    connection
        .execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF")
        .map_err(sql)?;
    Ok(connection)
}

impl Store {
    /// Makes a campaign beside `path` and moves it there once it is whole, so that nothing is ever overwritten.
    pub fn create<T>(path: &Path, fill: impl FnOnce(&Sqlite) -> Result<T>) -> Result<T> {
        let taken = || {
            Error::new(ErrorKind::BadInput, format!("{} is already there", path.display()))
                .with_hint("name another file with `--campaign FILE`")
        };
        if path.symlink_metadata().is_ok() {
            return Err(taken());
        }
        let folder = folder_of(path);
        let draft = tempfile::Builder::new()
            .prefix(".rollbook-")
            .tempfile_in(folder)
            .map_err(|cause| failed(folder, cause))?
            .into_temp_path();
        let mut connection = connect(&draft)?;
        connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID)).map_err(sql)?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(|cause| failed(path, cause))?;
        let transaction = connection.transaction().map_err(sql)?;
        let filled = fill(&Sqlite(&transaction))?;
        transaction.commit().map_err(sql)?;
        drop(connection);
        draft
            .persist_noclobber(path)
            .map_err(|cause| if path.exists() { taken() } else { failed(path, cause.error) })?;
        if cfg!(unix) {
            std::fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(|cause| failed(folder, cause))?;
        }
        Ok(filled)
    }

    /// Closing any handle to a file drops the locks that the program holds on it. So call this only while the
    /// program has the campaign open nowhere else, and use [`Store::another`] for more connections.
    pub fn open(path: &Path) -> Result<Self> {
        // The header is read here, since SQLite may write to a foreign database just by opening it.
        let mut header = Vec::new();
        match std::fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut header)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                refuse!(
                    BadInput,
                    "there is no campaign at {}; start one with `rollbook new BOOK`, or name one with `--campaign FILE`",
                    path.display()
                )
            }
            Err(cause) => return Err(failed(path, cause)),
            Ok(_) if !header.starts_with(b"SQLite format 3\0") || header.get(68..72) != Some(&APPLICATION_ID) => {
                refuse!(
                    BadInput,
                    "{} is not a rollbook campaign, or is cut off; name another file with `--campaign FILE`",
                    path.display()
                )
            }
            Ok(_) => {}
        }
        let mut store = Self { connection: connect(path)?, path: path.to_owned(), books: None };
        store.check_format()?;
        Ok(store)
    }

    pub fn another(&self) -> Result<Self> {
        Ok(Self { connection: connect(&self.path)?, path: self.path.clone(), books: self.books.clone() })
    }

    fn check_format(&mut self) -> Result<()> {
        let transaction = self.connection.transaction().map_err(sql)?;
        let pragma = |name| transaction.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).map_err(sql);
        let (format, bytes) = (pragma("user_version")?, pragma("page_count")? * pragma("page_size")?);
        // SQLite notices a missing page, but reads the missing end of its last page as zeros.
        if (self.path.metadata().map_err(|cause| failed(&self.path, cause))?.len() as i64) < bytes {
            refuse!(BadInput, "{} is cut off; go back to a whole copy of it", self.path.display());
        }
        drop(transaction);
        match usize::try_from(format) {
            Ok(FORMAT) => Ok(()),
            Ok(older @ 1..) if older < FORMAT => Migrations::from_slice(MIGRATIONS)
                .to_latest(&mut self.connection)
                .map_err(|cause| failed(&self.path, cause)),
            _ => refuse!(
                BadInput,
                "{} has format {format}, and this rollbook reads up to {FORMAT}; install a newer rollbook",
                self.path.display()
            ),
        }
    }

    pub fn read<T>(&mut self, look: impl FnOnce(&Campaign) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, |campaign, _| look(campaign))
    }

    /// All that `act` records is on disk when this returns, or none of it is. No other writer comes between its
    /// reading and its writing, so a limit holds however many programs try at once.
    pub fn write<T>(&mut self, act: impl FnOnce(&mut Campaign) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, |campaign, _| act(campaign))
    }

    pub fn transact<T>(
        &mut self,
        behavior: TransactionBehavior,
        act: impl FnOnce(&mut Campaign, &Sqlite) -> Result<T>,
    ) -> Result<T> {
        let transaction = self.connection.transaction_with_behavior(behavior).map_err(sql)?;
        let ledger = Sqlite(&transaction);
        let shelved = Shelved::in_ledger(&ledger)?;
        let (shelved, library) = match &mut self.books {
            Some(books) if books.0 == shelved => &*books,
            books => books.insert((shelved.clone(), Arc::new(shelved.library()?))),
        };
        let done = act(&mut Campaign::new(&ledger, library.book(&shelved.id)?)?, &ledger)?;
        transaction.commit().map_err(sql)?;
        Ok(done)
    }

    /// The books as of the last transaction.
    pub fn loaded_books(&self) -> Option<Arc<Library>> {
        self.books.as_ref().map(|books| books.1.clone())
    }

    /// The campaign's book, and a library that holds it.
    pub fn books(&mut self) -> Result<(Shelved, Arc<Library>)> {
        self.read(|_| Ok(()))?;
        Ok(self.books.clone().expect("a transaction loads the books"))
    }
}
