//! Reading books from their folders.

use std::path::{Path, PathBuf};

use crate::base::error::refuse;
use crate::base::limits;
use crate::base::wording::{folded, listed, nearest};
use crate::cli::context::Context;
use crate::{Error, ErrorKind, Library, Result};

/// The id of the one book that a folder or a name stands for.
pub fn named(book: PathBuf, context: &mut Context) -> Result<String> {
    if !book.is_dir() {
        context.look_for_book(&book.to_string_lossy())?;
        return Ok(context.library.book(&book.to_string_lossy())?.id().to_owned());
    }
    match <[String; 1]>::try_from(load(&[book], &mut context.library)?) {
        Ok([id]) => Ok(id),
        Err(ids) => refuse!(BadInput, "this folder holds the books {}; name one's folder", listed(ids, "and")),
    }
}

/// Adds the books in these folders, each after the one that it extends, and gives their ids.
pub fn load(folders: &[PathBuf], library: &mut Library) -> Result<Vec<String>> {
    let mut waiting = Vec::new();
    for folder in folders {
        let (id, files) = read_book(folder)?;
        if files.is_empty() {
            let inner = entries(folder)?
                .into_iter()
                .filter(|path| path.is_dir())
                .map(|path| read_book(&path))
                .collect::<Result<Vec<_>>>()?;
            let before = waiting.len();
            waiting.extend(inner.into_iter().filter(|book| !book.1.is_empty()));
            if waiting.len() == before {
                refuse!(BadInput, "{} holds no .rules files", folder.display());
            }
        } else {
            waiting.push((id, files));
        }
    }
    let mut waiting = waiting
        .into_iter()
        .map(|(id, files)| Ok((Library::parent_of(&files)?, id, files)))
        .collect::<Result<Vec<_>>>()?;
    let mut added = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |parent: &Option<String>, own: &str| {
            waiting.iter().all(|other| Some(&other.1) != parent.as_ref() || other.1 == own)
        };
        let Some(ready) = waiting.iter().position(|book| is_ready(&book.0, &book.1)) else {
            refuse!(
                Syntax,
                "the books {} extend each other in a circle",
                listed(waiting.iter().map(|book| &book.1), "and")
            );
        };
        let (parent, id, files) = waiting.remove(ready);
        // A near miss gets the library's own hint.
        if let Some(parent) = parent.filter(|parent| *parent != id && nearest(parent, library.ids()).is_none()) {
            refuse!(
                UnknownName,
                "there is no book `{parent}` for `{id}` to extend; load its folder too, with `--books`"
            );
        }
        added.push(library.add_book(&id, files)?.id().to_owned());
    }
    Ok(added)
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(ErrorKind::BadInput, format!("{} cannot be read: {cause}", path.display()))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>());
    let mut paths = paths.map_err(|cause| unreadable(folder, &cause))?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

/// A book's id is its folder's name.
pub fn id_of(whole_path: &Path) -> String {
    folded(&whole_path.file_name().unwrap_or_default().to_string_lossy(), "-")
}

pub fn rule_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let ends_in = |path: &Path, end: &str| path.is_file() && path.to_string_lossy().to_lowercase().ends_with(end);
    let mut paths = entries(folder)?;
    // Notepad adds this ending and Windows hides it, so the file would be passed over without a word.
    if let Some(path) = paths.iter().find(|path| ends_in(path, ".rules.txt")) {
        refuse!(BadInput, "{} was saved as a text file; take `.txt` off its name", path.display());
    }
    paths.retain(|path| ends_in(path, ".rules"));
    Ok(paths)
}

fn read_book(folder: &Path) -> Result<(String, Vec<(String, String)>)> {
    if folder.is_file() {
        refuse!(BadInput, "{} is a file, and a book is a folder; name the folder that holds it", folder.display());
    }
    let id = id_of(&folder.canonicalize().map_err(|cause| unreadable(folder, &cause))?);
    let (mut files, mut size) = (Vec::new(), 0);
    for path in rule_files(folder)? {
        size += path.metadata().map_err(|cause| unreadable(&path, &cause))?.len();
        if size > limits::BOOK_BYTES as u64 {
            refuse!(Limit, "a book may be at most {} bytes", limits::BOOK_BYTES);
        }
        let bytes = std::fs::read(&path).map_err(|cause| unreadable(&path, &cause))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            refuse!(BadInput, "{} is not UTF-8 text; save it as plain text, in UTF-8", path.display());
        }
        files.push((format!("{id}/{}", path.file_name().unwrap_or_default().to_string_lossy()), text.into_owned()));
    }
    Ok((id, files))
}
