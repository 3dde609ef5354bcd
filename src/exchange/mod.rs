//! In and out: sheets as spreadsheets, and a whole campaign as JSON.

mod archive;
mod cell;
mod columns;
mod grid;
mod roster;
mod workbook;

use std::path::Path;

pub use archive::{archive, restore};
pub use roster::sheets;

use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::base::wording::quoted;
use crate::campaign::{Campaign, Logged};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// With the separator that an export uses. An import finds its own.
    Text(u8),
    Workbook,
    Json,
}

impl Format {
    pub fn of(file: &str) -> Result<Self> {
        let extension = Path::new(file).extension().map(|extension| extension.to_string_lossy().to_lowercase());
        Ok(match extension.as_deref() {
            Some("csv") => Self::Text(b','),
            Some("tsv" | "tab" | "txt") => Self::Text(b'\t'),
            Some("xlsx" | "xlsm") => Self::Workbook,
            Some("json") => Self::Json,
            _ => refuse!(
                BadInput,
                "{} does not end in .csv, .tsv, .xlsx or .json; the extension picks the format, so save it as one of those",
                quoted(file)
            ),
        })
    }

    /// The largest file that is read.
    pub fn most_bytes(self) -> u64 {
        if self == Self::Json { limits::ARCHIVE_BYTES } else { limits::SPREADSHEET_BYTES }
    }

    pub fn admit(self, file: &str, bytes: u64) -> Result<()> {
        if bytes > self.most_bytes() {
            refuse!(Limit, "{} is over {} MB, the most that is imported", quoted(file), self.most_bytes() / 1_000_000);
        }
        Ok(())
    }
}

/// Reads characters from a spreadsheet as one entry, or a whole campaign from JSON. `npc` holds for new characters
/// whose rows do not say. After an error the transaction must be dropped.
pub fn import(file: &str, bytes: &[u8], npc: bool, campaign: &mut Campaign) -> Result<Logged> {
    let format = Format::of(file)?;
    format.admit(file, bytes.len() as u64)?;
    let grids = match format {
        Format::Json => return restore(file, bytes, campaign.ledger),
        // A workbook is a zip file, whatever it has been renamed to.
        _ if format == Format::Workbook || bytes.starts_with(b"PK\x03\x04") => workbook::tabs(bytes),
        _ => grid::delimited(bytes, |grid| columns::header(grid, campaign).map(|found| found.1)).map(|grid| vec![grid]),
    };
    roster::enrol(file, &grids.map_err(|fault| fault.within(&quoted(file)))?, npc, campaign)
}
