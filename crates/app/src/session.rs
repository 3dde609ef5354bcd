//! The campaign that is being played: opening it, noticing what becomes of its file, and reading it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::MutexGuard;
use rollbook_campaign::{Campaign, CampaignBooks};
use rollbook_engine::{Error, ErrorKind, Library, Mend, Result, refuse};
use rollbook_store::{Access, Disturbance, Mark, Served, Sqlite, Store, TAPS, TableFile, backups_of, exists};

use crate::pending_throws::PendingThrows;
use crate::reply::Withheld;
use crate::{App, Call};

#[derive(Default)]
pub(crate) struct Session {
    /// Where the first campaign goes, and the folder of any others. With none, campaigns are kept in memory.
    pub home: Option<PathBuf>,
    /// Whether the campaign is the one that the web table went on to, which has yet to be looked up.
    follows_table: bool,
    /// The file of the campaign that is being played, whether or not it is open or even there.
    playing: Option<PathBuf>,
    store: Option<Store>,
    /// How far the campaign had got when its file was lost.
    lost_at: Option<Mark>,
    /// It differs from one campaign to the next.
    pub stamp: u64,
    pub pending: PendingThrows,
    /// The latest for each player, until they or the game master make an entry.
    pub withheld: Vec<Withheld>,
    pub withheld_ever: u64,
    /// The dice of each tap that came while there was no file to keep them in.
    early_taps: IndexMap<String, [u8; 32]>,
    /// The latest news of the file, until the next entry.
    pub notice: Option<String>,
    untaken_notices: Vec<String>,
    /// While the files are left to another program, the books that the campaign last played by.
    pub left: Option<Option<PlayedBooks>>,
}

/// The id of a campaign's book, and the campaign's own library.
pub(crate) type PlayedBooks = (String, Arc<Library>);

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Session {
    pub fn at(home: Option<PathBuf>) -> Self {
        Self { playing: home.clone(), home, ..Self::default() }
    }

    pub fn follow_table(&mut self) {
        self.follows_table = self.store.is_none();
    }

    /// The file of the campaign that is being played, or where the first will go.
    pub fn playing(&mut self) -> Result<Option<PathBuf>> {
        if let Some(home) = self.home.as_ref().filter(|_| self.follows_table) {
            let playing = |table: TableFile| table.read(Served::default(), |links| links.playing(&file_name(home)));
            let name = TableFile::existing(home)?.map(playing).transpose()?.flatten();
            self.playing = Some(name.map_or(home.clone(), |name| home.with_file_name(name)));
            self.follows_table = false;
        }
        Ok(self.playing.clone())
    }

    /// Whether a campaign is open, or there is a file to open.
    pub fn has_campaign(&mut self) -> bool {
        self.store.is_some() || self.playing().is_ok_and(|path| path.is_some_and(|path| exists(&path)))
    }

    pub fn store(&mut self) -> Option<&mut Store> {
        self.store.as_mut()
    }

    /// Gives up the open campaign, so that its file can be opened anew.
    pub fn close(&mut self) -> Option<Store> {
        self.lost_at = self.store.as_ref().map(|store| store.mark().clone()).or(self.lost_at.take());
        self.store.take()
    }

    pub fn tell(&mut self, notice: String) {
        self.untaken_notices.push(notice.clone());
        self.notice = Some(notice);
    }

    pub fn dice_before_a_campaign(&mut self, tap: &str, fresh: [u8; 32]) -> [u8; 32] {
        let key = *self.early_taps.entry(tap.to_owned()).or_insert(fresh);
        self.early_taps.drain(..self.early_taps.len().saturating_sub(TAPS as usize));
        key
    }
}

/// Points to the newest backup of a campaign that cannot be opened.
fn with_backup(fault: Error, path: &Path) -> Error {
    match backups_of(path).first().filter(|_| fault.kind() == ErrorKind::BadInput) {
        Some(newest) => Error::new(fault.kind(), fault.cause())
            .with_hint(format!("its newest backup is {}, which can be copied over it", newest.path(path).display())),
        None => fault,
    }
}

impl App {
    /// Whether a campaign is open, or there is a file to open.
    pub fn has_campaign(&self) -> bool {
        self.session.lock().has_campaign()
    }

    /// Whether a campaign should be open and is not, as opposed to none having been started.
    pub fn has_lost_campaign(&self) -> bool {
        let session = self.session.lock();
        session.store.is_none() && (session.lost_at.is_some() || session.playing != session.home)
    }

    /// Plays whichever campaign the web table last went on to from this one's file.
    pub fn follow_table(&self) {
        self.session.lock().follow_table();
    }

    /// Closes every file, for where only one program at a time may have them. Rules and odds go on by the books that
    /// the campaign has now, and all else must wait for [`App::return_to_files`].
    pub fn leave_files(&self) {
        let books = self.campaign_books();
        let session = &mut *self.session.lock();
        (session.left, session.store, session.lost_at) = (Some(books), None, None);
        *self.hosting.lock() = None;
    }

    /// Takes the files as another program has left them, and the campaign that it went on to.
    pub fn return_to_files(&self) {
        let session = &mut *self.session.lock();
        session.left = None;
        session.follow_table();
    }

    /// The file of the campaign that is being played.
    pub fn file(&self) -> Option<PathBuf> {
        self.session.lock().playing().ok()?
    }

    /// News of the campaign's file, such as that it was upgraded. Each is given once.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.session.lock().untaken_notices)
    }

    /// The session, while it plays the campaign that the call was made for.
    pub(crate) fn session_for(&self, call: &Call) -> Result<MutexGuard<'_, Session>> {
        let mut session = self.session.lock();
        if let Some(stamp) = call.campaign {
            if session.has_campaign() {
                self.open_store(&mut session)?;
            }
            if stamp != session.stamp {
                let cause = "this was meant for another campaign than the one that is open now, so nothing was done";
                return Err(Error::new(ErrorKind::Forbidden, cause).with_mends(vec![Mend::Reload]));
            }
        }
        Ok(session)
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&Campaign) -> Result<T>) -> Result<T> {
        self.read_in(&mut self.session.lock(), look)
    }

    pub(crate) fn read_in<T>(&self, session: &mut Session, look: impl FnOnce(&Campaign) -> Result<T>) -> Result<T> {
        self.transact(session, Access::Read, |campaign, _| look(campaign))
    }

    pub(crate) fn transact<T>(
        &self,
        session: &mut Session,
        access: Access,
        act: impl FnOnce(&mut Campaign, &Sqlite) -> Result<T>,
    ) -> Result<T> {
        let (store, now) = (self.open_store(session)?, self.world.now());
        let backed_up = if access == Access::Write { store.back_up_if_due(now) } else { Ok(()) };
        let done = store.with_campaign(access, now, act)?;
        session.notice.take_if(|_| access == Access::Write);
        // Play goes on without a backup.
        backed_up.unwrap_or_else(|fault| session.tell(format!("no backup could be made: {}", fault.cause())));
        Ok(done)
    }

    /// The campaign as its file is now.
    pub(crate) fn open_store<'s>(&self, session: &'s mut Session) -> Result<&'s mut Store> {
        let disturbance = session.store.as_ref().and_then(Store::disturbance);
        if session.store.is_none() || disturbance.is_some() {
            self.open_anew(session, disturbance)?;
        }
        Ok(session.store.as_mut().expect("it has just been opened"))
    }

    fn open_anew(&self, session: &mut Session, disturbance: Option<Disturbance>) -> Result<()> {
        let (path, mut open) = (session.playing()?, session.close());
        // What is still open is all that is left of a file that was deleted or moved over.
        let last_copy = open.as_mut().filter(|_| disturbance == Some(Disturbance::Moved));
        let is_rescued = last_copy.is_some_and(|store| store.back_up(self.world.now()).is_ok());
        let rescued = if is_rescued { "; it is kept among the backups as it last was" } else { "" };
        let Some(path) = path.clone().filter(|path| exists(path)) else {
            if let Some(path) = path.as_ref().filter(|_| open.is_some()) {
                session.tell(format!("{} has been moved or deleted{rescued}", file_name(path)));
            }
            return Err(self.no_campaign(session, path.as_deref()));
        };
        let store = open.map_or_else(|| Store::open(&path), |old| old.close()(&path));
        let store = store.map_err(|fault| with_backup(fault, &path))?;
        match session.lost_at.clone() {
            Some(mark) if store.goes_on_from(&mark)? => (session.store, session.lost_at) = (Some(store), None),
            Some(_) => {
                self.enter(session, store, Some(path.clone()), true)?;
                session.tell(format!(
                    "{} has been replaced, and play goes on from the new file{rescued}",
                    file_name(&path)
                ));
            }
            None => self.enter(session, store, Some(path), false)?,
        }
        Ok(())
    }

    fn no_campaign(&self, session: &Session, path: Option<&Path>) -> Error {
        let (is_hosted, is_gone) =
            (self.hosting.lock().is_some(), session.lost_at.is_some() || path != session.home.as_deref());
        let message = match path {
            Some(path) if is_gone => format!(
                "the campaign's file, {}, has been moved or deleted; put it back, or {}",
                file_name(path),
                if is_hosted {
                    "open a campaign or a backup on the Campaigns page"
                } else {
                    "name another with `--campaign FILE`"
                }
            ),
            // Whoever holds a link has no use for the file's path.
            Some(path) if !is_hosted => format!(
                "there is no campaign at {}; start one with `rollbook new BOOK`, or name one with `--campaign FILE`",
                path.display()
            ),
            _ => "no campaign is open yet; the game master starts one".to_owned(),
        };
        Error::new(ErrorKind::BadInput, message)
    }

    /// Plays this campaign from now on. With `is_replaced`, pages that were made for its file before no longer hold.
    pub(crate) fn enter(
        &self,
        session: &mut Session,
        mut store: Store,
        path: Option<PathBuf>,
        is_replaced: bool,
    ) -> Result<()> {
        let books = store.with_campaign(Access::Read, 0, |_, file| CampaignBooks::in_ledger(file))?.books;
        let (served, backed_up) = self.host(&mut store, session, path.as_deref(), is_replaced)?.unzip();
        session.notice = None;
        if let Some(copy) = &store.old_copy {
            session.tell(format!("the campaign's file has been upgraded; the old one is kept as {}", copy.display()));
        }
        let shelf = self.shelf.read().clone();
        for (id, _) in books.iter().filter(|(id, files)| shelf.files_of(id).is_some_and(|loaded| loaded != files)) {
            let mend = if served.is_some() {
                "its settings can take".to_owned()
            } else {
                format!("`rollbook book use {id}` takes")
            };
            session.tell(format!("the campaign plays by its own, older copy of `{id}`; {mend} the new text"));
        }
        if let Some(Err(fault)) = backed_up {
            session.tell(format!("no backup could be made: {}", fault.cause()));
        }
        session.stamp = served.unwrap_or(session.stamp + 1);
        (session.store, session.playing, session.lost_at, session.follows_table) = (Some(store), path, None, false);
        session.pending.clear();
        session.withheld.clear();
        Ok(())
    }

    /// Takes the open campaign for another one, since its history has been replaced.
    pub(crate) fn note_replacement(&self, session: &mut Session) -> Result<()> {
        let (path, Some(store)) = (session.playing()?, session.close()) else {
            refuse!(BadInput, "no campaign is open yet; the game master starts one")
        };
        self.enter(session, store, path, true)
    }
}
