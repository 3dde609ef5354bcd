//! Imports and exports.

use std::path::Path;

use rollbook_engine::wording::quoted;
use rollbook_engine::{Error, ErrorKind, Result, limits, refuse};
use rollbook_store::{Access, archive, restore};

use crate::reply::{Entries, File, Streamed};
use crate::{App, Call, Output, Reply};

/// What a file to import or export holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFormat {
    /// Sheets as text, with the separator that an export uses. An import finds its own.
    Text(u8),
    /// Sheets as xlsx.
    Workbook,
    /// A whole campaign.
    Json,
}

impl FileFormat {
    /// By the name's extension.
    pub fn of(name: &str) -> Result<Self> {
        let extension = Path::new(name).extension().map(|extension| extension.to_string_lossy().to_lowercase());
        Ok(match extension.as_deref() {
            Some("csv") => Self::Text(b','),
            Some("tsv" | "tab" | "txt") => Self::Text(b'\t'),
            Some("xlsx" | "xlsm") => Self::Workbook,
            Some("json") => Self::Json,
            _ => refuse!(
                BadInput,
                "{} does not end in .csv, .tsv, .xlsx or .json; the extension picks the format, \
                so save it as one of those",
                quoted(name)
            ),
        })
    }

    /// The largest file that is imported.
    pub fn most_bytes(self) -> u64 {
        if self == Self::Json { limits::ARCHIVE_BYTES } else { limits::SPREADSHEET_BYTES }
    }

    /// Refuses a file that is too large, which a caller can ask before reading it.
    pub fn admit(self, name: &str, bytes: u64) -> Result<()> {
        if bytes > self.most_bytes() {
            refuse!(Limit, "{} is over {} MB, the most that is imported", quoted(name), self.most_bytes() / 1_000_000);
        }
        Ok(())
    }
}

/// The error for an answer that its stream would not take.
pub fn unwritten(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("the answer could not be written: {cause}"))
}

impl App {
    pub(crate) fn import(&self, name: &str, bytes: &[u8], npc: bool, call: &Call) -> Result<Reply> {
        let format = FileFormat::of(name)?;
        format.admit(name, bytes.len() as u64)?;
        let restored = match format {
            FileFormat::Json if npc => {
                refuse!(BadInput, "JSON holds a whole campaign, so it cannot be imported as NPCs")
            }
            FileFormat::Json if !self.has_campaign() => self.create(None, |file| restore(name, bytes, file))?.1,
            FileFormat::Json => {
                let session = &mut *self.session.lock();
                let restored = self.transact(session, Access::Write, |_, file| restore(name, bytes, file))?;
                // Its first entry has been replaced, so it is another campaign.
                session.opened += 1;
                restored
            }
            _ => {
                let is_workbook = format == FileFormat::Workbook;
                return self
                    .record(call, |campaign, _| rollbook_sheets::import(name, bytes, is_workbook, npc, campaign));
            }
        };
        Ok(Entries { entries: vec![restored] }.into())
    }

    pub(crate) fn export(&self, name: &str, output: &mut Output) -> Result<Reply> {
        let mut bytes = Vec::new();
        let is_streamed = output.stream.is_some();
        let out = output.stream.as_deref_mut().unwrap_or(&mut bytes);
        let mut write = |piece: &[u8]| out.write_all(piece).map_err(unwritten);
        match FileFormat::of(name)? {
            FileFormat::Text(separator) => write(&self.read(|campaign| rollbook_sheets::export(campaign, separator))?)?,
            FileFormat::Workbook => {
                refuse!(BadInput, "sheets are exported as .csv or .tsv, which any spreadsheet opens")
            }
            FileFormat::Json => {
                let first = self.latest()?;
                let page = |after, most| {
                    let session = &mut *self.session.lock();
                    if session.opened != first.campaign {
                        refuse!(BadInput, "another campaign was opened during the export; try again");
                    }
                    self.read_in(session, |campaign| campaign.ledger.entries_after(after, most, None))
                };
                archive(first.entry, page, write)?;
            }
        }
        Ok(if is_streamed { Streamed {}.into() } else { File { bytes }.into() })
    }
}
