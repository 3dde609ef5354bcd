//! Telling a campaign that has played on from one that has been replaced.

use rollbook_engine::Result;

use crate::ledger::Sqlite;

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
