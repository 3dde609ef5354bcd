//! `rollbook book new`

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::folders::{id_of, rule_files};
use crate::base::error::refuse;
use crate::base::wording::titled;
use crate::cli::context::Context;
use crate::{Error, ErrorKind, Library, Result};

pub fn new(dir: &Path, extends: Option<&str>, context: &mut Context) -> Result<()> {
    let unwritable = |cause| Error::new(ErrorKind::BadInput, format!("{} cannot be written: {cause}", dir.display()));
    let id = id_of(&dir.canonicalize().or_else(|_| std::path::absolute(dir)).map_err(unwritable)?);
    if Library::new().ids().any(|built_in| built_in == id) {
        refuse!(BadInput, "`{id}` is a built-in book; give the folder a name of its own, such as `our-{id}`");
    }
    if dir.is_dir() && !rule_files(dir)?.is_empty() {
        refuse!(BadInput, "{} already holds a book; choose another folder", dir.display());
    }
    let text = match extends.map(|parent| context.library.book(parent)).transpose()? {
        Some(parent) => include_str!("house.rules").replace("PARENT", parent.id()).replace("GAME", parent.title()),
        None => include_str!("game.rules").to_owned(),
    };
    // A name that cannot be an id is refused before anything is written.
    context.library.add_book(&id, vec![])?;
    let (text, file) = (text.replace("TITLE", &titled(&id).collect::<String>()), dir.join("book.rules"));
    std::fs::create_dir_all(dir)
        .and_then(|()| std::fs::File::create_new(&file)?.write_all(text.as_bytes()))
        .map_err(unwritable)?;
    context.reply(&json!({ "book": id, "file": file.to_string_lossy() }), |_| {
        let dir = dir.to_string_lossy();
        let dir = shlex::try_quote(&dir).unwrap_or_default();
        format!(
            "Wrote {}. Edit it, and then:\n  rollbook book test {dir}\n  rollbook --books {dir} rules {id}",
            file.display()
        )
    })
}
