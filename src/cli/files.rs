//! `rollbook import` and `rollbook export`.

use std::io::{self, Read, Write};
use std::path::Path;

use super::campaigns;
use super::context::{Context, output_failed};
use crate::base::error::refuse;
use crate::exchange::{self, Format};
use crate::store::{Store, folder_of};
use crate::{Error, ErrorKind, Result};

fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn failed(path: &Path, cause: io::Error) -> Error {
    let is_mistyped = matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory);
    Error::new(
        if is_mistyped { ErrorKind::BadInput } else { ErrorKind::System },
        format!("{}: {cause}", path.display()),
    )
}

pub fn import(path: &Path, npc: bool, context: &mut Context) -> Result<()> {
    let (file, mut bytes) = (name(path), Vec::new());
    let (format, source) = (Format::of(&file)?, std::fs::File::open(path).map_err(|cause| failed(path, cause))?);
    format.admit(&file, source.metadata().map_or(0, |known| known.len()))?;
    source.take(format.most_bytes() + 1).read_to_end(&mut bytes).map_err(|cause| failed(path, cause))?;
    let entry = match format {
        Format::Json if npc => refuse!(BadInput, "`--npc` is for a spreadsheet, and JSON holds a whole campaign"),
        Format::Json if !context.campaign.exists() => {
            Store::create(&context.campaign, |ledger| exchange::restore(&file, &bytes, ledger))?
        }
        _ => context.store()?.write(|campaign| exchange::import(&file, &bytes, npc, campaign))?,
    };
    campaigns::entries(&[entry], context)
}

/// The file appears only once it is whole.
pub fn export(path: Option<&Path>, force: bool, context: &mut Context) -> Result<()> {
    let Some(path) = path else {
        return exchange::archive(context.store()?, |piece| io::stdout().write_all(piece).map_err(output_failed));
    };
    if path.canonicalize().is_ok_and(|path| context.campaign.canonicalize().is_ok_and(|own| own == path)) {
        refuse!(BadInput, "{} is the campaign itself; export to another file", path.display());
    }
    if !force && path.symlink_metadata().is_ok() {
        refuse!(BadInput, "{} is already there; name another file, or replace it with `--force`", path.display());
    }
    let (format, store, folder) = (Format::of(&name(path))?, context.store()?, folder_of(path));
    let mut draft = tempfile::Builder::new()
        .prefix(".rollbook-")
        .tempfile_in(folder)
        .map_err(|cause| failed(path, cause.kind().into()))?;
    let mut write = |piece: &[u8]| draft.as_file_mut().write_all(piece).map_err(|cause| failed(path, cause));
    let what = match format {
        Format::Json => exchange::archive(store, write).map(|()| "the whole campaign")?,
        Format::Text(separator) => {
            write(&store.read(|campaign| exchange::sheets(campaign, separator))?).map(|()| "the sheets")?
        }
        Format::Workbook => refuse!(BadInput, "sheets are exported as .csv or .tsv, which any spreadsheet opens"),
    };
    draft.as_file().sync_all().map_err(|cause| failed(path, cause))?;
    if force { draft.persist(path) } else { draft.persist_noclobber(path) }
        .map_err(|cause| failed(path, cause.error))?;
    let file = path.display().to_string();
    context.reply(&serde_json::json!({ "file": file }), |_| format!("Exported {what} to {file}"))
}
