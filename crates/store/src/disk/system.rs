//! Files in the system's folders, which other programs may move or write over at any time.

use std::fs::{DirBuilder, File, Metadata, TryLockError};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rollbook_engine::Result;
use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::{Disturbance, folder_of, with_ending};
use crate::file::{connect, failed, refuse_unless_campaign};

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// A link that leads nowhere takes its name too.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

fn names_in(folder: &Path, of_folders: bool) -> Vec<String> {
    let all = folder.read_dir().into_iter().flatten().flatten().filter(|own| own.path().is_dir() == of_folders);
    all.filter_map(|own| own.file_name().into_string().ok()).collect()
}

pub fn files_in(folder: &Path) -> Vec<String> {
    names_in(folder, false)
}

pub(crate) fn folders_in(folder: &Path) -> Vec<String> {
    names_in(folder, true)
}

/// The folder as its owner would look for it.
pub fn shown_folder(campaign: &Path) -> Option<String> {
    Some(std::path::absolute(folder_of(campaign)).ok()?.display().to_string())
}

/// A whole path, so that SQLite does not read `:memory:` or `file:` in its own way.
pub(crate) fn for_sqlite(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| failed(path, cause))
}

/// The file's own path, whichever way it was reached.
pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// One that cannot be deleted only takes room.
pub(crate) fn discard(path: &Path) {
    let _ = std::fs::remove_file(path);
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    std::fs::rename(from, to).map_err(|cause| failed(from, cause))
}

/// Makes a file's new name outlast a power cut.
pub fn sync_name(path: &Path) -> Result<()> {
    // Windows cannot sync a folder, but there a file's own sync takes its name along.
    let synced = if cfg!(unix) { folder_of(path) } else { path };
    File::options()
        .read(true)
        .write(!cfg!(unix))
        .open(synced)
        .and_then(|own| own.sync_all())
        .map_err(|cause| failed(synced, cause))
}

/// A file that only its owner may read, and that is deleted unless it is given a name.
fn draft_beside(path: &Path) -> Result<NamedTempFile> {
    let folder = folder_of(path);
    tempfile::Builder::new().prefix(".rollbook-").tempfile_in(folder).map_err(|cause| failed(folder, cause.kind()))
}

/// Makes a database that appears only once it is whole, and replaces nothing.
pub(crate) fn create<T>(path: &Path, fill: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    let draft = draft_beside(path)?.into_temp_path();
    let filled = fill(&mut connect(&draft)?)?;
    draft.persist_noclobber(path).map_err(|cause| failed(path, cause.error))?;
    sync_name(path).map(|()| filled)
}

fn copy_whole(mut source: &File, copy: &Path) -> Result<()> {
    std::fs::create_dir_all(folder_of(copy)).map_err(|cause| failed(folder_of(folder_of(copy)), cause))?;
    let mut draft = draft_beside(copy)?;
    let copied = source.rewind().and_then(|()| std::io::copy(&mut source, draft.as_file_mut()));
    copied.and_then(|_| draft.as_file().sync_all()).map_err(|cause| failed(copy, cause))?;
    draft.persist_noclobber(copy).map_err(|cause| failed(copy, cause.error))?;
    sync_name(copy)
}

/// The copy appears only once it is whole, and replaces nothing.
pub(crate) fn copy_closed(source: &Path, copy: &Path) -> Result<()> {
    copy_whole(&File::open(source).map_err(|cause| failed(source, cause))?, copy)
}

fn touch(path: &Path) -> Result<File> {
    let (folder, builder) = (folder_of(path), &mut DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    match builder.create(folder) {
        Ok(()) if cfg!(unix) => sync_name(folder)?,
        Err(cause) if !folder.is_dir() => return Err(failed(folder, cause)),
        _ => {}
    }
    File::options().create(true).truncate(false).write(true).open(path).map_err(|cause| failed(path, cause))
}

/// Makes an empty file, in a folder that only its owner may open.
pub(crate) fn create_private(path: &Path) -> Result<()> {
    touch(path).and_then(|_| sync_name(path))
}

/// Keeps other tables from serving a campaign. It ends with the program, however that ends.
pub struct Claim {
    _lock: File,
    address: PathBuf,
}

impl Claim {
    /// If another table has the claim of this name, this gives that table's address.
    pub(crate) fn named(name: &Path) -> Result<Result<Self, String>> {
        let (lock, address) = (touch(&with_ending(name, ".lock"))?, with_ending(name, ".address"));
        match lock.try_lock() {
            Ok(()) => Ok(Ok(Self { _lock: lock, address })),
            Err(TryLockError::WouldBlock) => Ok(Err(std::fs::read_to_string(address).unwrap_or_default())),
            Err(TryLockError::Error(cause)) => Err(failed(folder_of(name), cause)),
        }
    }

    /// Leaves the table's address for whoever is refused the campaign.
    pub fn sign(&self, address: &str) -> Result<()> {
        std::fs::write(&self.address, address).map_err(|cause| failed(&self.address, cause))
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
    handle: File,
    status: Status,
}

impl OpenFile {
    /// Looks at the header before SQLite does, since SQLite may write to a foreign database just by opening it.
    pub fn of_campaign(path: &Path) -> Result<Self> {
        let mut header = Vec::new();
        let opened = File::open(path).and_then(|file| {
            (&file).take(100).read_to_end(&mut header)?;
            Ok(Self { path: path.to_owned(), status: file.metadata()?.into(), handle: file })
        });
        let file = opened.map_err(|cause| failed(path, cause))?;
        refuse_unless_campaign(&header, path.display()).map(|()| file)
    }

    pub fn is_shorter_than(&self, bytes: u64) -> Result<bool> {
        Ok(self.handle.metadata().map_err(|cause| failed(&self.path, cause))?.len() < bytes)
    }

    /// As [`copy_closed`]. The caller keeps writers out meanwhile.
    pub fn copy_to(&self, copy: &Path) -> Result<()> {
        copy_whole(&self.handle, copy)
    }

    pub fn has_changed_since(&self, copy: &Path) -> bool {
        let [written, copied] = [self.handle.metadata(), copy.metadata()].map(|own| own.ok()?.modified().ok());
        written > copied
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
