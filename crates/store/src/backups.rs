//! Dated copies of a campaign, in a folder beside it.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use rollbook_campaign::Ledger;
use rollbook_engine::{Result, refuse};
use rusqlite::backup::StepResult;
use serde::Serialize;

use crate::disk::{self, Disturbance, with_ending};
use crate::file::{Store, sql, with_synced_commits};
use crate::ledger::Sqlite;

const FOLDER: &str = "rollbook-backups";
/// While a campaign is played, it gets a backup this often, in seconds.
const INTERVAL: u64 = 60 * 60;
const DAY: u64 = 24 * 60 * 60;
/// The newest few are kept, and so is the last of each of the latest days that have one.
const NEWEST_KEPT: usize = 3;
const DAYS_KEPT: usize = 5;

/// A whole copy of a campaign.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Backup {
    /// Such as `2027-03-14T19.30.00Z-entry-57.rollbook`.
    pub name: String,
    /// When it was made, in seconds since 1970.
    pub time: u64,
    /// Its last entry.
    pub entry: u64,
}

impl Backup {
    fn new(time: u64, entry: u64) -> Self {
        // Windows takes no colon in a name.
        let date = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time)).to_string();
        Self { name: format!("{}-entry-{entry}.rollbook", date.replace(':', ".")), time, entry }
    }

    fn named(name: &str) -> Option<Self> {
        let (date, entry) = name.strip_suffix(".rollbook")?.split_once("-entry-")?;
        let time = humantime::parse_rfc3339(&date.replace('.', ":")).ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self { name: name.to_owned(), time: time.as_secs(), entry: entry.parse().ok()? })
    }

    pub fn path(&self, campaign: &Path) -> PathBuf {
        folder_for(campaign).join(&self.name)
    }
}

fn folder_for(campaign: &Path) -> PathBuf {
    campaign.with_file_name(FOLDER).join(campaign.file_name().unwrap_or_default())
}

/// The newest comes first.
pub fn backups_of(campaign: &Path) -> Vec<Backup> {
    let mut backups: Vec<_> =
        disk::files_in(&folder_for(campaign)).iter().filter_map(|name| Backup::named(name)).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse((backup.time, backup.entry)));
    backups
}

/// The names of the campaigns that have backups beside this one, even if they are gone themselves.
pub fn backed_up_files(campaign: &Path) -> impl Iterator<Item = String> {
    disk::folders_in(&campaign.with_file_name(FOLDER)).into_iter()
}

fn thin_out(campaign: &Path, spared: Option<&Backup>) {
    let mut days = Vec::new();
    for (place, backup) in backups_of(campaign).iter().enumerate() {
        let is_last_of_day = !days.contains(&(backup.time / DAY));
        days.extend(is_last_of_day.then_some(backup.time / DAY));
        if place >= NEWEST_KEPT && !(is_last_of_day && days.len() <= DAYS_KEPT) && spared != Some(backup) {
            disk::discard(&backup.path(campaign));
        }
    }
}

/// Brings back a campaign that is gone or cannot be opened. What is left of it is kept as `NAME.damaged`.
pub fn restore_closed(campaign: &Path, backup: &Backup) -> Result<()> {
    let aside = disk::free_name(campaign, "damaged");
    // A journal that stayed behind would be played into the copy.
    for part in ["-journal", ""].into_iter().filter(|part| disk::exists(&with_ending(campaign, part))) {
        disk::rename(&with_ending(campaign, part), &with_ending(&aside, part))?;
    }
    disk::copy_closed(&backup.path(campaign), campaign)
}

impl Store {
    /// Keeps a copy, unless the newest one holds the same. None if the campaign is in memory.
    pub fn back_up(&mut self, now: u64) -> Result<Option<Backup>> {
        self.back_up_sparing(now, None)
    }

    fn back_up_sparing(&mut self, now: u64, spared: Option<&Backup>) -> Result<Option<Backup>> {
        let is_moved = self.disturbance() == Some(Disturbance::Moved);
        let (entry, Some(file)) = (self.mark().entry, &self.file) else { return Ok(None) };
        // The lock keeps writers out. A file that has been moved has none, and SQLite would take the journal of
        // whatever has its name now for its own.
        let lock = (!is_moved).then(|| self.connection.transaction()).transpose().map_err(sql)?;
        let entry = lock.as_ref().map_or(Ok(entry), |lock| Sqlite(lock).last_entry())?;
        let newest = backups_of(&file.path).into_iter().next();
        let is_outdated = |newest: &Backup| file.has_changed_since(&newest.path(&file.path));
        self.backed_up = Some(now);
        if newest.as_ref().is_some_and(|newest| newest.entry == entry && !is_outdated(newest)) {
            return Ok(newest);
        }
        // It must be the newest, even if the computer's clock has been set back.
        let backup = Backup::new(newest.map_or(now, |newest| now.max(newest.time + 1)), entry);
        let copy = backup.path(&file.path);
        // Another program may have made the very same one meanwhile.
        file.copy_to(&copy).or_else(|fault| if disk::exists(&copy) { Ok(()) } else { Err(fault) })?;
        thin_out(&file.path, spared);
        Ok(Some(backup))
    }

    /// Keeps a copy if the campaign has had none for an hour, and is at least that old.
    pub fn back_up_if_due(&mut self, now: u64) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let last = match self.backed_up.or_else(|| backups_of(&file.path).first().map(|newest| newest.time)) {
            Some(time) => time,
            None => Sqlite(&self.connection).entry(1)?.map_or(now, |first| first.time),
        };
        self.backed_up = Some(last);
        if now.abs_diff(last) >= INTERVAL { self.back_up(now).map(drop) } else { Ok(()) }
    }

    /// Puts a backup in the campaign's place, in one transaction, once the campaign as it stands has been backed up.
    pub fn restore(mut self, backup: &Backup, now: u64) -> Result<()> {
        let Some(path) = self.file.as_ref().map(|file| file.path.clone()) else { return Ok(()) };
        let source = Store::open(&backup.path(&path))?;
        self.back_up_sparing(now, Some(backup))?;
        with_synced_commits(&mut self.connection, |connection| {
            match rusqlite::backup::Backup::new(&source.connection, connection).and_then(|all| all.step(-1)) {
                Ok(StepResult::Done) => Ok(()),
                Ok(_) => refuse!(System, "the campaign's file is held by another program; try again"),
                Err(cause) => Err(sql(cause)),
            }
        })
    }
}
