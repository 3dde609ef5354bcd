//! Files in a browser's private storage. One tab has all of them at a time, so nothing else can disturb one.
//!
//! The pool has no folders, and knows each file by its whole path.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rollbook_engine::{Error, ErrorKind, Result};
use rusqlite::{Connection, MAIN_DB};
use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_rs::vfs::VfsFilesManager;
use sqlite_wasm_rs::vfs::transfer::DbTransfer;
use sqlite_wasm_vfs::sahpool::{OpfsSAHError, OpfsSAHPoolCfgBuilder, OpfsSAHPoolUtil, install};

use super::Disturbance;
use crate::file::{connect, connect_to_memory, sql};

/// The pool cannot grow during a request, which may make a campaign, a backup, the table's file and journals.
const SPARE_FILES: usize = 5;

thread_local! {
    static POOL: OnceCell<OpfsSAHPoolUtil> = const { OnceCell::new() };
}

fn refusal(cause: OpfsSAHError) -> Error {
    let cause = cause.to_string();
    let (what, hint) = match cause.contains("QuotaExceededError") {
        true => ("is full".to_owned(), "nothing was recorded; download your campaign, make room and try again"),
        false => (format!("cannot be used ({cause})"), "nothing was recorded"),
    };
    Error::new(ErrorKind::System, format!("this browser's storage {what}")).with_hint(hint)
}

fn in_pool<T>(act: impl FnOnce(&OpfsSAHPoolUtil) -> Result<T, OpfsSAHError>) -> Result<T> {
    POOL.with(|pool| pool.get().map_or(Err(OpfsSAHError::Paused), act)).map_err(refusal)
}

/// Takes the files for this tab, with room for one more request's. No other tab may have them.
pub async fn take_files() -> Result<()> {
    let options = OpfsSAHPoolCfgBuilder::new().directory("rollbook").initial_capacity(SPARE_FILES).build();
    let pool = install::<WasmOsCallback>(&options, true).await.map_err(refusal)?;
    POOL.with(|kept| _ = kept.set(pool.clone()));
    pool.resume().await.map_err(refusal)?;
    // Storage that is too full to grow can still be read and downloaded.
    let _ = pool.ensure_capacity(pool.len().map_err(refusal)? + SPARE_FILES).await;
    Ok(())
}

/// Leaves the files for another tab. None may be open.
pub fn leave_files() -> Result<()> {
    in_pool(OpfsSAHPoolUtil::pause)
}

fn name(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn exists(path: &Path) -> bool {
    in_pool(|pool| pool.contains(&name(path))).unwrap_or(false)
}

pub(crate) use {exists as is_filled, exists as is_taken};

fn names_in(folder: &Path, of_folders: bool) -> Vec<String> {
    let within = |path: String| {
        let mut rest = Path::new(&path).strip_prefix(folder).ok()?.iter();
        rest.next().filter(|_| rest.next().is_some() == of_folders).map(|first| name(first.as_ref()))
    };
    let mut names: Vec<_> = in_pool(|pool| pool.names()).into_iter().flatten().filter_map(within).collect();
    names.sort();
    names.dedup();
    names
}

pub fn files_in(folder: &Path) -> Vec<String> {
    names_in(folder, false)
}

pub(crate) fn folders_in(folder: &Path) -> Vec<String> {
    names_in(folder, true)
}

/// Its owner can find it nowhere.
pub fn shown_folder(_: &Path) -> Option<String> {
    None
}

pub(crate) fn for_sqlite(path: &Path) -> Result<PathBuf> {
    Ok(real(path))
}

pub(crate) fn real(path: &Path) -> PathBuf {
    path.to_owned()
}

pub(crate) fn discard(path: &Path) {
    let _ = in_pool(|pool| pool.remove(&name(path)));
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    copy_closed(from, to).and_then(|()| in_pool(|pool| pool.remove(&name(from)))).map(drop)
}

/// The pool names a file only once all its bytes are stored, and replaces none.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    in_pool(|pool| pool.import_db_unchecked(&name(path), bytes))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    in_pool(|pool| pool.export_db(&name(path)))
}

pub(crate) fn create<T>(path: &Path, fill: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    let mut draft = connect_to_memory()?;
    let filled = fill(&mut draft)?;
    write(path, &draft.serialize(MAIN_DB).map_err(sql)?).map(|()| filled)
}

pub(crate) fn copy_closed(source: &Path, copy: &Path) -> Result<()> {
    write(copy, &read(source)?)
}

pub(crate) fn create_private(path: &Path) -> Result<()> {
    write(path, &[])
}

/// The tab that has the files has every campaign.
pub struct Claim;

impl Claim {
    pub(crate) fn named(_: &Path) -> Result<Result<Self, String>> {
        Ok(Ok(Self))
    }

    pub fn sign(&self, _: &str) -> Result<()> {
        Ok(())
    }
}

/// Only rollbook writes here, so each is a whole campaign.
pub(crate) struct OpenFile {
    pub path: PathBuf,
}

impl OpenFile {
    pub fn of_campaign(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned() })
    }

    pub fn is_shorter_than(&self, _: u64) -> Result<bool> {
        Ok(false)
    }

    /// The pool gives out no file that is open. A second connection is safe while the first has written nothing.
    fn bytes(&self) -> Result<Vec<u8>> {
        Ok(connect(&self.path)?.serialize(MAIN_DB).map_err(sql)?.to_vec())
    }

    pub fn copy_to(&self, copy: &Path) -> Result<()> {
        write(copy, &self.bytes()?)
    }

    /// The pool keeps no times.
    pub fn has_changed_since(&self, copy: &Path) -> bool {
        !self.bytes().is_ok_and(|own| read(copy).is_ok_and(|copy| copy == own))
    }

    pub fn note_own_write(&mut self) {}

    pub fn disturbance(&self) -> Option<Disturbance> {
        None
    }
}
