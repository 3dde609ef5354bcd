//! `rollbook rules`, and the tools for a book's author.

mod compare;
mod folders;
mod reference;
mod start;
mod testing;

pub use folders::load;
use serde_json::json;

use super::args::BookCommand;
use super::context::Context;
use super::show;
use crate::base::wording::quoted;
use crate::{Book, Result};

pub fn rules(words: &str, context: &mut Context) -> Result<()> {
    context.look_for_book(words)?;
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
        let (rules, common) = (book.summaries(), book.common_inputs()?);
        return context.reply(&json!({ "rules": rules, "common_inputs": common }), |_| {
            show::rule_list(book.title(), &book.about(), &rules) + &show::common_inputs(&common)
        });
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
        BookCommand::New { dir, extends } => start::new(&dir, extends.as_deref(), context),
        BookCommand::Show { name } => {
            context.look_for_book(&name)?;
            let (book, name) = name.split_once('/').unwrap_or((&name, ""));
            let book = context.library.book(book).map_err(|unknown| {
                let hint =
                    format!("{} (a name within a book is written BOOK/NAME)", unknown.hint().unwrap_or_default());
                unknown.with_hint(hint)
            })?;
            let source = if name.is_empty() { book.names() } else { book.source(name)? };
            context.reply(&json!({ "source": source }), |_| source.clone())
        }
        BookCommand::Test { dir } => testing::test(dir, context),
        BookCommand::Compare { book, words, of, view } => {
            let id = folders::named(book, context)?;
            if words.is_empty() { compare::all(&id, context) } else { compare::one(&id, &words, of, view, context) }
        }
        BookCommand::Reference { book } => {
            let id = folders::named(book, context)?;
            let markdown = reference::markdown(context.library.book(&id)?)?;
            context.reply(&json!({ "markdown": markdown }), |_| markdown.clone())
        }
        BookCommand::Use { book } => {
            let id = folders::named(book, context)?;
            let library = context.library.clone();
            let entry = context.store()?.write(|campaign| campaign.use_book(&library, &id))?;
            context.reply(&entry, show::entry)
        }
    }
}
