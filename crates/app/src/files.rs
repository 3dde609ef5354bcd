//! Imports and exports.

use std::path::Path;

use rollbook_campaign::Logged;
use rollbook_engine::wording::quoted;
use rollbook_engine::{Error, ErrorKind, Result, limits, refuse};
use rollbook_sheets::Spreadsheet;
use rollbook_store::{Access, Sqlite, archive, restore, restore_file};

use crate::reply::{Entries, File, Latest, Streamed};
use crate::{App, Call, ImportRequest, Output, Reply, Request};

/// What a file to import or export holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFormat {
    /// Sheets as text, with the separator that an export uses. An import finds its own.
    Text(u8),
    /// Sheets as xlsx or ods.
    Workbook,
    /// A whole campaign.
    Json,
    /// A whole campaign, as its own file.
    Campaign,
    /// Books' folders.
    Zip,
    /// One file of a book.
    Rules,
}

impl FileFormat {
    /// By the name's extension.
    pub fn of(name: &str) -> Result<Self> {
        let extension = Path::new(name).extension().map(|extension| extension.to_string_lossy().to_lowercase());
        Ok(match extension.as_deref() {
            Some("csv") => Self::Text(b','),
            Some("tsv" | "tab" | "txt") => Self::Text(b'\t'),
            Some("xlsx" | "xlsm" | "ods") => Self::Workbook,
            Some("json") => Self::Json,
            Some("rollbook") => Self::Campaign,
            Some("zip") => Self::Zip,
            Some("rules") => Self::Rules,
            _ => refuse!(
                BadInput,
                "{} does not end in .csv, .tsv, .xlsx, .ods, .json, .rollbook, .zip or .rules; the extension picks the format, \
                so save it as one of those",
                quoted(name)
            ),
        })
    }

    /// The largest file that is imported.
    pub fn most_bytes(self) -> u64 {
        if self.is_whole_campaign() { limits::ARCHIVE_BYTES } else { limits::SPREADSHEET_BYTES }
    }

    pub fn is_whole_campaign(self) -> bool {
        matches!(self, Self::Json | Self::Campaign)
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
    pub(crate) fn import(&self, import: &ImportRequest, call: &Call) -> Result<Reply> {
        let ImportRequest { name, bytes, npc, encoding, columns, preview, beside } = import;
        let format = FileFormat::of(name)?;
        format.admit(name, bytes.len() as u64)?;
        if format.is_whole_campaign() {
            let restored = self.import_campaign(import, format, call)?;
            self.note_copy(&self.latest()?);
            return Ok(Entries { entries: vec![restored] }.into());
        }
        if matches!(format, FileFormat::Zip | FileFormat::Rules) {
            return self.import_books(import, format, call);
        }
        if *beside {
            refuse!(BadInput, "{} holds characters, and not a whole campaign; add them to one", quoted(name));
        }
        let is_workbook = format == FileFormat::Workbook;
        let sheets = Spreadsheet { name, bytes, is_workbook, npc: *npc, encoding: encoding.as_deref(), columns };
        if *preview {
            let session = &mut *self.session_for(call)?;
            return self.transact(session, Access::Trial, |campaign, _| sheets.preview(campaign)).map(Into::into);
        }
        self.record(call, |campaign, _| sheets.import(campaign))
    }

    fn import_campaign(&self, import: &ImportRequest, format: FileFormat, call: &Call) -> Result<Logged> {
        let ImportRequest { name, bytes, beside, .. } = import;
        if import.npc || import.preview || import.encoding.is_some() || !import.columns.is_empty() {
            refuse!(
                BadInput,
                "{} holds a whole campaign, so it is restored as it is, with no choice of NPCs or columns",
                quoted(name)
            )
        }
        let fill = |file: &Sqlite| {
            if format == FileFormat::Json { restore(name, bytes, file) } else { restore_file(name, bytes, file) }
        };
        if *beside || !self.has_campaign() {
            return Ok(self.create(beside.then_some("restored"), fill)?.1);
        }
        let session = &mut *self.session_for(call)?;
        let restored = self.transact(session, Access::Write, |_, file| fill(file))?;
        self.note_replacement(session).map(|()| restored)
    }

    fn note_copy(&self, upto: &Latest) {
        // A full disk is just when a copy must still be given. The offer of another then only stays.
        let _ = self.relink(|links| links.note_copy(upto.campaign, upto.entry));
    }

    pub(crate) fn export(&self, name: &str, call: &Call, output: &mut Output) -> Result<Reply> {
        let mut bytes = Vec::new();
        let is_streamed = output.stream.is_some();
        let out = output.stream.as_deref_mut().unwrap_or(&mut bytes);
        let mut write = |piece: &[u8]| out.write_all(piece).map_err(unwritten);
        match FileFormat::of(name)? {
            FileFormat::Text(separator) => write(&self.read(|campaign| rollbook_sheets::export(campaign, separator))?)?,
            FileFormat::Workbook => {
                refuse!(BadInput, "sheets are exported as .csv or .tsv, which any spreadsheet opens")
            }
            FileFormat::Zip => write(&self.export_books(call)?)?,
            FileFormat::Rules => refuse!(BadInput, "a book is a folder of files, so it is exported as .zip"),
            FileFormat::Json => {
                let first = self.latest()?;
                let call = Call { campaign: call.campaign.or(Some(first.campaign)), ..Request::Latest.into() };
                let page = |after, most| {
                    self.read_in(&mut *self.session_for(&call)?, |campaign| {
                        campaign.ledger.entries_after(after, most, None)
                    })
                };
                archive(first.entry, page, write)?;
                self.note_copy(&first);
            }
            FileFormat::Campaign => {
                let first = self.latest()?;
                let image = self.open_store(&mut *self.session_for(call)?)?.image()?;
                write(&image)?;
                self.note_copy(&first);
            }
        }
        Ok(if is_streamed { Streamed {}.into() } else { File { bytes }.into() })
    }
}
