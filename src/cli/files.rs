//! `rollbook import` and `rollbook export`.

use std::io::{self, Read, Write};
use std::path::Path;

use rollbook_app::{FileFormat, ImportRequest, Output, Request, folder_of, sync_name};
use rollbook_engine::{Error, ErrorKind, Result, refuse};

use super::args::Import;
use super::terminal::{Stdout, Terminal};

fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn failed(path: &Path, cause: io::Error) -> Error {
    let is_mistyped = matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory);
    let kind = if is_mistyped { ErrorKind::BadInput } else { ErrorKind::System };
    Error::new(kind, format!("{}: {cause}", path.display()))
}

pub fn import(Import { file, npc, encoding, column }: Import, terminal: &Terminal) -> Result<()> {
    let pointed = |typed: &String| match typed.rsplit_once('=') {
        Some((heading, field)) => Ok((heading.to_owned(), field.to_owned())),
        None => refuse!(BadInput, "`--column` takes HEADING=FIELD, as in `--column Wits=perception`"),
    };
    let (path, columns) = (&file, column.iter().map(pointed).collect::<Result<_>>()?);
    let (name, mut bytes) = (name(path), Vec::new());
    let (format, source) = (FileFormat::of(&name)?, std::fs::File::open(path).map_err(|cause| failed(path, cause))?);
    format.admit(&name, source.metadata().map_or(0, |known| known.len()))?;
    source.take(format.most_bytes() + 1).read_to_end(&mut bytes).map_err(|cause| failed(path, cause))?;
    terminal.ask(Request::Import(ImportRequest { name, bytes, npc, encoding, columns, ..ImportRequest::default() }))
}

fn export_to(out: &mut dyn Write, name: String, terminal: &Terminal) -> Result<()> {
    terminal.run_with(&Request::Export { name }.into(), &mut Output { stream: Some(out), progress: None }).map(drop)
}

/// The file appears only once it is whole.
pub fn export(path: Option<&Path>, force: bool, terminal: &Terminal) -> Result<()> {
    let Some(path) = path else { return export_to(&mut Stdout, "campaign.json".to_owned(), terminal) };
    if path.canonicalize().is_ok_and(|path| terminal.campaign().canonicalize().is_ok_and(|own| own == path)) {
        refuse!(BadInput, "{} is the campaign itself; export to another file", path.display());
    }
    if !force && path.symlink_metadata().is_ok() {
        refuse!(BadInput, "{} is already there; name another file, or replace it with `--force`", path.display());
    }
    let what = match FileFormat::of(&name(path))? {
        FileFormat::Json | FileFormat::Campaign => "the whole campaign",
        FileFormat::Zip => "the table's own books",
        _ => "the sheets",
    };
    let draft = tempfile::Builder::new().prefix(".rollbook-").tempfile_in(folder_of(path));
    let mut draft = draft.map_err(|cause| failed(path, cause.kind().into()))?;
    export_to(draft.as_file_mut(), name(path), terminal)?;
    draft.as_file().sync_all().map_err(|cause| failed(path, cause))?;
    let kept = if force { draft.persist(path) } else { draft.persist_noclobber(path) };
    kept.map_err(|cause| failed(path, cause.error))?;
    sync_name(path)?;
    let file = path.display().to_string();
    terminal.say(&serde_json::json!({ "file": file }), &format!("Exported {what} to {file}"))
}
