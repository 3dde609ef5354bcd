use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::BookCommand;
use super::context::Context;
use super::show;
use crate::base::error::refuse;
use crate::base::limits;
use crate::base::wording::{counted, listed, quoted};
use crate::{Book, Error, ErrorKind, Library, Result};

const DRAWS: usize = 60;

pub fn rules(words: &str, context: &mut Context) -> Result<()> {
    let library = &context.library;
    if words.is_empty() {
        let books = library.books().collect::<Result<Vec<_>>>()?;
        let rules: Vec<_> = books.iter().flat_map(|book| book.summaries()).collect();
        let about = |book: &&Book| json!({ "id": book.id(), "title": book.title(), "about": book.about() });
        return context.reply(&json!({ "books": books.iter().map(about).collect::<Vec<_>>(), "rules": rules }), |_| {
            show::books(&books)
        });
    }
    if let Ok(book) = library.book(words.trim_end_matches('/')) {
        let rules = book.summaries();
        return context.reply(&json!({ "rules": rules }), |_| show::rule_list(book.title(), &book.about(), &rules));
    }
    let found = match words.contains('/').then(|| library.rule(words)) {
        Some(Ok(rule)) => return context.reply(&rule.describe(), show::page),
        // A skill with uses and no rule of its own lists its uses.
        Some(Err(unknown)) => Some(library.search(words)?).filter(|found| !found.is_empty()).ok_or(unknown)?,
        None => library.search(words)?,
    };
    let title =
        format!("{} {}", if found.is_empty() { "No rule mentions" } else { "Rules that mention" }, quoted(words));
    context.reply(&json!({ "rules": found }), |_| show::rule_list(&title, &[], &found))
}

pub fn book(command: BookCommand, context: &mut Context) -> Result<()> {
    match command {
        BookCommand::Test { dir } => test(dir, context),
        BookCommand::Use { book } => switch(book, context),
    }
}

fn switch(book: PathBuf, context: &mut Context) -> Result<()> {
    let id = if book.is_dir() {
        load(&[book], &mut context.library)?.pop().unwrap_or_default()
    } else {
        book.display().to_string()
    };
    let library = context.library.clone();
    let entry = context.store()?.write(|campaign| campaign.use_book(&library, &id))?;
    context.reply(&entry, show::entry)
}

fn test(dir: PathBuf, context: &mut Context) -> Result<()> {
    let ids = load(&[dir], &mut context.library)?;
    let mut lines = Vec::new();
    for book in ids.iter().map(|id| context.library.book(id)) {
        let (book, mut rules, mut examples) = (book?, 0, 0);
        for rule in book.rules() {
            let rule = rule?;
            examples += rule.run_examples()?;
            let trial = rule.try_out(DRAWS)?;
            if trial.answered == 0 {
                lines.push(format!("{} refused every drawn input; give it an `example` to start from", rule.id()));
            } else if !trial.unseen.is_empty() {
                lines.push(format!("{} never came out as {}", rule.id(), listed(&trial.unseen, "or")));
            }
            rules += 1;
        }
        lines.push(format!("{}: {} and {} pass", book.id(), counted(rules, "rule"), counted(examples, "example")));
    }
    context.reply(&lines, |lines| lines.join("\n"))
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
        let (_, id, files) = waiting.remove(ready);
        added.push(library.add_book(&id, files)?.id().to_owned());
    }
    Ok(added)
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    let error = Error::new(ErrorKind::BadInput, format!("{} cannot be read: {cause}", path.display()));
    if cause.kind() == std::io::ErrorKind::InvalidData { error.with_hint("save it as UTF-8") } else { error }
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

fn read_book(folder: &Path) -> Result<(String, Vec<(String, String)>)> {
    let whole_path = folder.canonicalize().map_err(|cause| unreadable(folder, &cause))?;
    let id = crate::base::wording::folded(&whole_path.file_name().unwrap_or_default().to_string_lossy(), "-");
    let (mut files, mut bytes) = (Vec::new(), 0);
    for path in entries(folder)?
        .into_iter()
        .filter(|path| path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("rules")))
    {
        bytes += path.metadata().map_err(|cause| unreadable(&path, &cause))?.len();
        if bytes > limits::BOOK_BYTES as u64 {
            refuse!(Limit, "a book may be at most {} bytes", limits::BOOK_BYTES);
        }
        let name = format!("{id}/{}", path.file_name().unwrap_or_default().to_string_lossy());
        files.push((name, std::fs::read_to_string(&path).map_err(|cause| unreadable(&path, &cause))?));
    }
    Ok((id, files))
}
