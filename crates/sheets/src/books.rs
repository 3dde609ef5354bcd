//! Books' folders as a zip file, which is how a browser can hand a folder over.

use std::borrow::Cow;
use std::io::{Cursor, Read, Write};

use indexmap::IndexMap;
use rollbook_engine::wording::{folded, quoted};
use rollbook_engine::{Error, ErrorKind, Result, limits, refuse};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// Each book's id, and the name and text of each of its files.
pub type Books = Vec<(String, Vec<(String, String)>)>;

/// Whether a file of this name is part of a book.
pub fn is_rule_file(name: &str) -> Result<bool> {
    // Notepad adds this ending and Windows hides it, so the file would be passed over without a word.
    if name.to_lowercase().ends_with(".rules.txt") {
        refuse!(BadInput, "{name} was saved as a text file; take `.txt` off its name");
    }
    Ok(name.to_lowercase().ends_with(".rules"))
}

pub fn rule_text(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        refuse!(BadInput, "{name} is not UTF-8 text; save it as plain text, in UTF-8");
    }
    Ok(text.into_owned())
}

/// Sorts files into books by the folder that each is in. `loose` names the book of any that is in none.
pub fn books_of(loose: &str, files: impl Iterator<Item = (String, impl FnOnce() -> Result<Vec<u8>>)>) -> Result<Books> {
    let (mut books, mut size) = (IndexMap::<String, Vec<_>>::new(), 0);
    for (path, read) in files {
        let mut pieces = path.rsplit(['/', '\\']);
        let (file, id) = (pieces.next().unwrap_or_default(), folded(pieces.next().unwrap_or(loose), "-"));
        if file.starts_with('.') || !is_rule_file(file)? {
            continue;
        }
        let bytes = read()?;
        size += bytes.len() + path.len();
        if size > limits::BOOK_BYTES {
            refuse!(Limit, "a book may be at most {} bytes", limits::BOOK_BYTES);
        }
        books.entry(id.clone()).or_default().push((format!("{id}/{file}"), rule_text(file, &bytes)?));
    }
    if books.is_empty() {
        refuse!(BadInput, "{} holds no .rules files", quoted(loose));
    }
    books.values_mut().for_each(|files| files.sort());
    Ok(books.into_iter().collect())
}

pub fn unzip_books(stem: &str, bytes: &[u8]) -> Result<Books> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::BadInput, format!("it cannot be read as a zip file ({cause}); download or pack it again"))
    };
    let archive = &ZipArchive::new(Cursor::new(bytes)).map_err(|cause| unreadable(&cause))?;
    let names = archive.file_names().collect::<Result<Vec<_>, _>>().map_err(|cause| unreadable(&cause))?;
    let file = |(index, name): (usize, &Cow<str>)| {
        let read = move || {
            let (mut archive, mut bytes) = (archive.clone(), vec![]);
            let file = archive.by_index(index).map_err(|cause| unreadable(&cause))?;
            // The size that a zip file states may be false.
            let read = file.take(limits::BOOK_BYTES as u64 + 1).read_to_end(&mut bytes);
            read.map(|_| bytes).map_err(|cause| unreadable(&cause))
        };
        (name.to_string(), read)
    };
    books_of(stem, names.iter().enumerate().map(file))
}

pub fn zip_books(books: &Books) -> Result<Vec<u8>> {
    let pack = || -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (id, (name, text)) in books.iter().flat_map(|(id, files)| files.iter().map(move |file| (id, file))) {
            // A campaign from elsewhere may hold any name, and none may lead out of the book's folder.
            let file = name.rsplit(['/', '\\']).next().unwrap_or_default();
            let ending = if file.to_lowercase().ends_with(".rules") { "" } else { ".rules" };
            zip.start_file(format!("{}/{file}{ending}", folded(id, "-")), SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    pack().map_err(|cause| Error::new(ErrorKind::System, format!("the books could not be packed: {cause}")))
}
