//! The campaign that is being played: starting one, opening one, and reading it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rollbook_campaign::{Campaign, CampaignBooks};
use rollbook_engine::{Inputs, Result, refuse};
use rollbook_store::{Access, Sqlite, Store, TAPS, folder_of};

use crate::pending_throws::PendingThrows;
use crate::reply::{Campaigns, Started};
use crate::{App, grammar};

#[derive(Default)]
pub(crate) struct Session {
    /// Where the first campaign goes, and the folder of any others. With none, campaigns are kept in memory.
    home: Option<PathBuf>,
    /// The campaign that is open, and its file.
    open: Option<(Store, Option<PathBuf>)>,
    /// How many campaigns have been opened.
    pub opened: u64,
    pub pending: PendingThrows,
    /// The dice of each tap that came while there was no file to keep them in.
    early_taps: IndexMap<String, [u8; 32]>,
    notices: Vec<String>,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Session {
    pub fn at(home: Option<PathBuf>) -> Self {
        Self { home, ..Self::default() }
    }

    pub fn has_campaign(&self) -> bool {
        self.open.is_some() || self.home.as_ref().is_some_and(|home| home.exists())
    }

    pub fn store(&self) -> Option<&Store> {
        self.open.as_ref().map(|(store, _)| store)
    }

    fn open_file(&self) -> Option<&PathBuf> {
        self.open.as_ref().and_then(|(_, path)| path.as_ref())
    }

    pub fn dice_before_a_campaign(&mut self, tap: &str, fresh: [u8; 32]) -> [u8; 32] {
        let key = *self.early_taps.entry(tap.to_owned()).or_insert(fresh);
        self.early_taps.drain(..self.early_taps.len().saturating_sub(TAPS as usize));
        key
    }

    /// The campaigns beside the first one, by their files' names.
    fn neighbours(&self) -> Vec<String> {
        let Some(home) = &self.home else { return vec![] };
        let files = folder_of(home).read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
        names.retain(|name| name.ends_with(".rollbook") || *name == file_name(home));
        names.sort();
        names
    }
}

impl App {
    /// Whether a campaign is open, or there is a file to open.
    pub fn has_campaign(&self) -> bool {
        self.session.lock().has_campaign()
    }

    /// News of the campaign's opening, such as that its file was upgraded. Each is given once.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.session.lock().notices)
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
        if let Some(home) = session.home.clone().filter(|home| session.open.is_none() && home.exists()) {
            self.enter(session, Store::open(&home)?, Some(home))?;
        }
        match (&mut session.open, &session.home) {
            (Some((store, _)), _) => store.with_campaign(access, self.world.now(), act),
            // Whoever holds a link has no use for the file's name, and no need to know it.
            (None, Some(home)) if self.links.read().is_empty() => refuse!(
                BadInput,
                "there is no campaign at {}; start one with `rollbook new BOOK`, or name one with `--campaign FILE`",
                home.display()
            ),
            (None, _) => refuse!(BadInput, "no campaign is open yet; the game master starts one"),
        }
    }

    /// Plays this campaign from now on.
    fn enter(&self, session: &mut Session, mut store: Store, path: Option<PathBuf>) -> Result<()> {
        self.carry_links_into(&mut store, session.open.is_none())?;
        let upgraded = |copy: &PathBuf| {
            format!("the campaign's file has been upgraded; the old one is kept as {}", copy.display())
        };
        session.notices.extend(store.old_copy.as_ref().map(upgraded));
        let shelf = self.shelf.read().clone();
        let books = store.with_campaign(Access::Read, 0, |_, file| CampaignBooks::in_ledger(file))?.books;
        for (id, _) in books.iter().filter(|(id, files)| shelf.files_of(id).is_some_and(|loaded| loaded != files)) {
            let notice = format!(
                "the campaign plays by its own, older copy of `{id}`; `rollbook book use {id}` takes the new text"
            );
            session.notices.push(notice);
        }
        session.open = Some((store, path));
        session.opened += 1;
        session.pending.clear();
        Ok(())
    }

    /// Makes a campaign where the first one goes or, if that is taken and `name` is given, beside it.
    pub(crate) fn create<T>(
        &self,
        name: Option<&str>,
        fill: impl FnOnce(&Sqlite) -> Result<T>,
    ) -> Result<(Option<String>, T)> {
        let session = &mut *self.session.lock();
        let path = session.home.as_ref().map(|home| {
            let others = name.into_iter().flat_map(|name| (2..).map(move |number| format!("{name}-{number}.rollbook")));
            let mut paths = [home.clone()].into_iter().chain(others.map(|name| home.with_file_name(name)));
            paths.find(|path| !path.exists()).unwrap_or_else(|| home.clone())
        });
        let (store, filled) = match &path {
            Some(path) => Store::create(path, fill)?,
            None if session.open.is_some() && name.is_none() => {
                refuse!(BadInput, "a campaign has been started already")
            }
            None => Store::in_memory(fill)?,
        };
        let file = path.as_deref().map(file_name);
        self.enter(session, store, path).map(|()| (file, filled))
    }

    pub(crate) fn start(&self, book: &str, settings: &Inputs, sample: bool, beside: bool) -> Result<Started> {
        let library = self.shelf.read().clone();
        let (books, book) = (CampaignBooks::of(&library, book)?, library.book(book)?);
        let party = match rollbook_books::sample_party(book.id()) {
            _ if !sample => vec![],
            Some(lines) => lines.map(grammar::sample_character).collect::<Result<_>>()?,
            None => refuse!(BadInput, "{} has no sample party", book.title()),
        };
        let (file, first) = self.create(beside.then_some(book.id()), |file| {
            let mut campaign = Campaign::new(file, book, self.world.now())?;
            let first = campaign.begin(books, settings)?;
            party.iter().try_for_each(|(name, npc, fields)| campaign.add(name, *npc, fields).map(drop)).map(|()| first)
        })?;
        Ok(Started { file, first: Some(first) })
    }

    pub(crate) fn open(&self, file: &str) -> Result<Started> {
        let session = &mut *self.session.lock();
        let is_there = session.neighbours().iter().any(|name| name == file);
        let Some(path) = session.home.as_ref().filter(|_| is_there).map(|home| home.with_file_name(file)) else {
            refuse!(UnknownName, "there is no campaign of that name in the table's folder")
        };
        if session.open_file() != Some(&path) {
            self.enter(session, Store::open(&path)?, Some(path))?;
        }
        Ok(Started { file: Some(file.to_owned()), first: None })
    }

    pub(crate) fn campaigns(&self) -> Result<Campaigns> {
        let books = self.shelf.read().books().map(|book| book.map(crate::books::summary)).collect::<Result<_>>()?;
        let session = self.session.lock();
        Ok(Campaigns { books, files: session.neighbours(), open: session.open_file().map(|path| file_name(path)) })
    }
}
