//! Noticing that a campaign's file has been moved, deleted or written over while it is open.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rollbook_engine::Result;

use crate::file::failed;
use crate::ledger::Sqlite;

/// What another program has done to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    /// It may have played on, or have copied another file over it, which SQLite's cache would hide.
    Written,
    /// The name no longer leads to the file that is open.
    Moved,
}

/// A point in one campaign's history.
#[derive(Clone, PartialEq)]
pub struct Mark {
    /// The campaign's identity, which its copies share.
    pub campaign: String,
    pub entry: u64,
    checksum: Option<String>,
}

impl Mark {
    fn at(entry: u64, file: &Sqlite) -> Result<Self> {
        // A zlib stream ends with the checksum of its text.
        let checksum = file.one("SELECT hex(substr(body, -4)) FROM journal WHERE id = ?", [entry as i64])?;
        Ok(Self { campaign: file.one("SELECT id FROM identity", [])?.unwrap_or_default(), entry, checksum })
    }

    pub(crate) fn of(file: &Sqlite) -> Result<Self> {
        Self::at(rollbook_campaign::Ledger::last_entry(file)?, file)
    }

    pub(crate) fn is_in(&self, file: &Sqlite) -> Result<bool> {
        Ok(Self::at(self.entry, file)? == *self)
    }
}

/// What the file system says of a file.
#[derive(PartialEq)]
struct Status {
    /// Its device and inode. Windows needs none, since it lets nobody move a file that is open.
    place: (u64, u64),
    written: (u64, Option<SystemTime>, i64, i64),
}

impl From<Metadata> for Status {
    #[cfg(unix)]
    fn from(file: Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        // A copy may keep the time of its source's last write, but not that of the inode's last change.
        Self {
            place: (file.dev(), file.ino()),
            written: (file.len(), file.modified().ok(), file.ctime(), file.ctime_nsec()),
        }
    }

    #[cfg(not(unix))]
    fn from(file: Metadata) -> Self {
        Self { place: (0, 0), written: (file.len(), file.modified().ok(), 0, 0) }
    }
}

pub(crate) struct OpenFile {
    pub path: PathBuf,
    /// It stays open as long as the connection, since closing any handle to a file drops SQLite's locks on it.
    pub handle: File,
    status: Status,
    /// When its newest backup was made, once that has been looked up.
    pub backed_up: Option<u64>,
}

impl OpenFile {
    pub fn new(path: &Path, handle: File) -> Result<Self> {
        let status = handle.metadata().map_err(|cause| failed(path, cause))?.into();
        Ok(Self { path: path.to_owned(), handle, status, backed_up: None })
    }

    pub fn note_own_write(&mut self) {
        if let Ok(file) = self.handle.metadata() {
            self.status = file.into();
        }
    }

    pub fn disturbance(&self) -> Option<Disturbance> {
        match self.path.metadata().map(Status::from) {
            Ok(now) if now == self.status => None,
            Ok(now) if now.place == self.status.place => Some(Disturbance::Written),
            _ => Some(Disturbance::Moved),
        }
    }
}
