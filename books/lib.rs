//! The built-in books. Each folder beside this file is one, and its name is the book's id.

use include_dir::{Dir, include_dir};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// The id of each book.
pub fn ids() -> impl Iterator<Item = &'static str> {
    FOLDER.dirs().filter_map(|book| book.path().to_str())
}

/// The name and the text of each of a book's `.rules` files.
pub fn rule_files(id: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let files = FOLDER.get_dir(id).into_iter().flat_map(Dir::files);
    files
        .filter_map(|file| Some((file.path().to_str().filter(|name| name.ends_with(".rules"))?, file.contents_utf8()?)))
}

/// The commands that make a book's sample party, one a line.
pub fn sample_party(id: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let text = FOLDER.get_file(format!("{id}/sample-party.txt"))?.contents_utf8()?;
    Some(text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')))
}
