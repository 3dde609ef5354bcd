//! Reading books from their folders.

use std::path::{Path, PathBuf};

use rollbook_app::{BookFiles, is_rule_file, rule_text};
use rollbook_engine::wording::folded;
use rollbook_engine::{Error, ErrorKind, Result, limits, refuse};

/// The book in each folder or, where a folder holds none itself, those in its folders.
pub fn read(folders: &[PathBuf]) -> Result<Vec<BookFiles>> {
    let mut books = Vec::new();
    for folder in folders {
        let mut found = vec![read_book(folder)?];
        if found[0].files.is_empty() {
            found = entries(folder)?
                .iter()
                .filter(|path| path.is_dir())
                .map(|path| read_book(path))
                .collect::<Result<_>>()?;
            found.retain(|book| !book.files.is_empty());
        }
        if found.is_empty() {
            refuse!(BadInput, "{} holds no .rules files", folder.display());
        }
        books.extend(found);
    }
    Ok(books)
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
    let mut files = vec![];
    for path in entries(folder)?.into_iter().filter(|path| path.is_file()) {
        files.extend(is_rule_file(&path.to_string_lossy())?.then_some(path));
    }
    Ok(files)
}

fn read_book(folder: &Path) -> Result<BookFiles> {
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
        let text = rule_text(&path.to_string_lossy(), &bytes)?;
        files.push((format!("{id}/{}", path.file_name().unwrap_or_default().to_string_lossy()), text));
    }
    Ok(BookFiles { id, files })
}
