//! The campaigns of one folder: starting one, opening one, and their backups.

use std::path::{Path, PathBuf};

use rollbook_campaign::{Campaign, CampaignBooks, Newcomers, Presence};
use rollbook_engine::{Inputs, Result, refuse};
use rollbook_store::{
    Access, Served, Sqlite, Store, TableFile, backed_up_files, backups_of, exists, files_in, folder_of, restore_closed,
    shown_folder,
};

use crate::reply::{CampaignSummary, Campaigns, Entries, Started};
use crate::session::file_name;
use crate::{App, Call, Reply, grammar};

const NO_SUCH_CAMPAIGN: &str = "there is no campaign of that name in the table's folder";

/// The campaigns beside the first one, by their files' names.
fn neighbours(home: &Path) -> Vec<String> {
    let mut names = files_in(folder_of(home));
    names.retain(|name| name.ends_with(".rollbook") || *name == file_name(home));
    names.sort();
    names
}

/// Where the first campaign goes or, if that is taken and `name` is given, a free name beside it.
fn free_path(home: &Path, name: Option<&str>) -> PathBuf {
    let others = name.into_iter().flat_map(|name| (2..).map(move |number| format!("{name}-{number}.rollbook")));
    let mut paths = [home.to_owned()].into_iter().chain(others.map(|name| home.with_file_name(name)));
    // A new campaign's backups would push out those of one that is gone.
    paths.find(|path| !exists(path) && (name.is_none() || backups_of(path).is_empty())).unwrap_or(home.to_owned())
}

fn summary(campaign: &Campaign) -> Result<CampaignSummary> {
    Ok(CampaignSummary {
        name: campaign.title()?,
        game: campaign.book.title().to_owned(),
        party: campaign.characters()?.into_iter().filter(|one| !one.npc).map(|one| one.name).collect(),
        clock: campaign.clock()?.to_string(),
        played: campaign.ledger.entry(campaign.ledger.last_entry()?)?.map_or(0, |last| last.time),
        ..CampaignSummary::default()
    })
}

impl App {
    /// Makes a campaign, and plays it from now on. The one that is open can be played while a long one is filled.
    pub(crate) fn create<T>(
        &self,
        name: Option<&str>,
        fill: impl FnOnce(&Sqlite) -> Result<T>,
    ) -> Result<(Option<String>, T)> {
        let Some(home) = self.session.lock().home.clone() else {
            if name.is_none() && self.has_campaign() {
                refuse!(BadInput, "a campaign has been started already")
            }
            let (store, filled) = Store::in_memory(fill)?;
            return self.enter(&mut self.session.lock(), store, None, false).map(|()| (None, filled));
        };
        let path = free_path(&home, name);
        let filled = Store::create(&path, fill)?;
        if let Some(mut table) = TableFile::existing(&home)?.filter(|_| path == home) {
            table.change(Served::default(), |links| links.play(&file_name(&home), &file_name(&home)))?;
        }
        self.switch_to(path.clone()).map(|()| (Some(file_name(&path)), filled))
    }

    fn switch_to(&self, path: PathBuf) -> Result<()> {
        let session = &mut *self.session.lock();
        if session.playing()?.as_ref() == Some(&path) {
            return self.open_store(session).map(drop);
        }
        self.enter(session, Store::open(&path)?, Some(path), false)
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
            for (name, npc, fields) in party {
                campaign.add(&Newcomers {
                    name,
                    npc,
                    fields,
                    presence: Some(Presence::Seen),
                    ..Newcomers::default()
                })?;
            }
            Ok(first)
        })?;
        Ok(Started { file, first: Some(first) })
    }

    fn neighbour(&self, file: &str) -> Result<PathBuf> {
        let home = self.session.lock().home.clone();
        match home.filter(|home| neighbours(home).iter().any(|name| name == file)) {
            Some(home) => Ok(home.with_file_name(file)),
            None => refuse!(UnknownName, "{NO_SUCH_CAMPAIGN}"),
        }
    }

    pub(crate) fn open(&self, file: &str) -> Result<Started> {
        self.switch_to(self.neighbour(file)?)?;
        self.relink(|links| links.put_away(file, false)).map(|()| Started { file: Some(file.to_owned()), first: None })
    }

    pub(crate) fn name_campaign(&self, name: &str, file: Option<&str>, call: &Call) -> Result<Reply> {
        let Some(path) =
            file.map(|file| self.neighbour(file)).transpose()?.filter(|path| Some(path) != self.file().as_ref())
        else {
            return self.record(call, |campaign, _| campaign.name(name));
        };
        let _session = self.session.lock();
        let named =
            Store::open(&path)?.with_campaign(Access::Write, self.world.now(), |campaign, _| campaign.name(name))?;
        Ok(Entries { entries: vec![named] }.into())
    }

    pub(crate) fn put_away(&self, file: &str, away: bool, call: &Call) -> Result<Campaigns> {
        self.neighbour(file)?;
        drop(self.hosted_session(call)?);
        self.relink(|links| links.put_away(file, away)).and_then(|()| self.campaigns())
    }

    pub(crate) fn campaigns(&self) -> Result<Campaigns> {
        let books = self.shelf.read().books().map(|book| book.map(crate::books::summary)).collect::<Result<_>>()?;
        let session = &mut *self.session.lock();
        let open = session.playing()?.filter(|_| self.open_store(session).is_ok()).map(|path| file_name(&path));
        let of_file = |home: &Path, name: String| (backups_of(&home.with_file_name(&name)), name);
        let backups = session.home.iter().flat_map(|home| backed_up_files(home).map(|name| of_file(home, name)));
        let backups = backups.filter(|(own, _)| !own.is_empty()).map(|(own, name)| (name, own)).collect();
        let (home, away, mut campaigns) = (session.home.clone(), self.links(|links| links.those_put_away())?, vec![]);
        for file in home.as_deref().map_or(vec![], neighbours) {
            let read = match home.as_ref().filter(|_| Some(&file) != open.as_ref()) {
                Some(home) => Store::open_unchanged(&home.with_file_name(&file))
                    .and_then(|mut store| store.with_campaign(Access::Read, 0, |campaign, _| summary(campaign))),
                None => self.read_in(session, summary),
            };
            // Opening it says what is wrong with it, or upgrades it.
            let read = read.unwrap_or(CampaignSummary { name: file.clone(), ..CampaignSummary::default() });
            campaigns.push(CampaignSummary { is_put_away: away.contains(&file), file, ..read });
        }
        campaigns.sort_by_key(|own| (Some(&own.file) != open.as_ref(), std::cmp::Reverse(own.played)));
        Ok(Campaigns { books, campaigns, open, backups, folder: home.as_deref().and_then(shown_folder) })
    }

    pub(crate) fn back_up(&self, call: &Call) -> Result<Campaigns> {
        if self.open_store(&mut *self.session_for(call)?)?.back_up(self.world.now())?.is_none() {
            refuse!(BadInput, "a campaign that is kept in memory has no backups; export it");
        }
        self.campaigns()
    }

    pub(crate) fn restore(&self, file: &str, backup: &str) -> Result<Started> {
        let session = &mut *self.session.lock();
        let Some(home) = session.home.as_ref().filter(|home| backed_up_files(home).any(|name| name == file)) else {
            refuse!(UnknownName, "{NO_SUCH_CAMPAIGN}")
        };
        let path = home.with_file_name(file);
        let Some(backup) = backups_of(&path).into_iter().find(|own| own.name == backup) else {
            refuse!(UnknownName, "that backup is no longer kept; choose another")
        };
        self.claim(Some(&path))?;
        if session.playing()?.as_ref() == Some(&path) {
            session.close();
        }
        match Store::open(&path) {
            Ok(store) => store.restore(&backup, self.world.now())?,
            Err(fault) if exists(&path) && fault.kind() == rollbook_engine::ErrorKind::System => return Err(fault),
            Err(_) => restore_closed(&path, &backup)?,
        }
        self.enter(session, Store::open(&path)?, Some(path), true)?;
        session.tell(format!("{file} is back at entry {}; what it held until now is among its backups", backup.entry));
        Ok(Started { file: Some(file.to_owned()), first: None })
    }
}
