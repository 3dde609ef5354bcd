//! `rollbook book`: the folders that a book's author works in.

use std::io::Write;
use std::path::{Path, PathBuf};

use rollbook_app::reply::{BooksAdded, Source};
use rollbook_app::{OddsRequest, Reply, Request, grammar};
use rollbook_engine::wording::listed;
use rollbook_engine::{Error, ErrorKind, Result, refuse};
use serde_json::json;

use super::args::BookCommand;
use super::terminal::Terminal;
use super::{folders, show};

pub fn book(command: BookCommand, terminal: &Terminal) -> Result<()> {
    let request = match command {
        BookCommand::New { dir, extends } => return new(&dir, extends, terminal),
        BookCommand::Test { dir } => return test(dir, terminal),
        BookCommand::Show { name } => Request::Source { name },
        BookCommand::Compare { book, words, of, view } => match (named(book, terminal)?, words.split_first()) {
            (book, None) => Request::CompareBook { book },
            (book, Some((rule, rest))) => {
                let odds = OddsRequest { of, view, ..OddsRequest::default() };
                Request::CompareRule { book, rule: rule.clone(), with: grammar::phrase(rest)?, odds }
            }
        },
        BookCommand::Reference { book } => Request::Reference { book: named(book, terminal)? },
        BookCommand::Use { book } => Request::UseBook { book: named(book, terminal)? },
    };
    terminal.ask(request)
}

/// Adds the books in a folder, and gives their ids.
fn load(folder: PathBuf, terminal: &Terminal) -> Result<Vec<String>> {
    let added: BooksAdded = terminal.run(Request::AddBooks { books: folders::read(&[folder])? })?.into_expected()?;
    Ok(added.books)
}

/// The id of the one book that a folder or a name stands for.
fn named(book: PathBuf, terminal: &Terminal) -> Result<String> {
    if !book.is_dir() {
        return Ok(book.to_string_lossy().into_owned());
    }
    match <[String; 1]>::try_from(load(book, terminal)?) {
        Ok([id]) => Ok(id),
        Err(ids) => refuse!(BadInput, "this folder holds the books {}; name one's folder", listed(ids, "and")),
    }
}

fn test(dir: PathBuf, terminal: &Terminal) -> Result<()> {
    let reply = terminal.run(Request::TestBooks { books: load(dir, terminal)? })?;
    if let (Reply::Verdicts(verdicts), false) = (&reply, terminal.json) {
        verdicts.books.iter().flat_map(|verdict| &verdict.notes).for_each(|note| show::note(note));
    }
    terminal.print_reply(&reply, Default::default())
}

fn new(dir: &Path, extends: Option<String>, terminal: &Terminal) -> Result<()> {
    let unwritable = |cause| Error::new(ErrorKind::BadInput, format!("{} cannot be written: {cause}", dir.display()));
    let id = folders::id_of(&dir.canonicalize().or_else(|_| std::path::absolute(dir)).map_err(unwritable)?);
    let Source { source } = terminal.run(Request::Template { book: id.clone(), extends })?.into_expected()?;
    if dir.is_dir() && !folders::rule_files(dir)?.is_empty() {
        refuse!(BadInput, "{} already holds a book; choose another folder", dir.display());
    }
    let file = dir.join("book.rules");
    std::fs::create_dir_all(dir)
        .and_then(|()| std::fs::File::create_new(&file)?.write_all(source.as_bytes()))
        .map_err(unwritable)?;
    let (file, dir) = (file.to_string_lossy(), dir.to_string_lossy());
    let dir = shlex::try_quote(&dir).unwrap_or_default();
    let text =
        format!("Wrote {file}. Edit it, and then:\n  rollbook book test {dir}\n  rollbook --books {dir} rules {id}");
    terminal.say(&json!({ "book": id, "file": file }), &text)
}
