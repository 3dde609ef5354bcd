//! Finding and reading rules, and the tools for a book's author.

use std::sync::Arc;

use rollbook_campaign::Phrase;
use rollbook_engine::authoring::{self, BookComparison, Verdict};
use rollbook_engine::wording::{listed, nearest};
use rollbook_engine::{Book, Library, Result, refuse};

use crate::reply::{BookPage, BookSummary, BooksAdded, Catalog, Found, Markdown, Source, Verdicts};
use crate::session::PlayedBooks;
use crate::{App, BookFiles, OddsRequest, Reply, Side};

pub(crate) fn summary(book: &Book) -> BookSummary {
    BookSummary {
        id: book.id().to_owned(),
        title: book.title().to_owned(),
        about: book.about(),
        rule_count: book.rule_names().count(),
        has_sample: rollbook_books::sample_party(book.id()).is_some(),
    }
}

/// The library with these books too, and their ids, each after that of the book which it extends.
pub(crate) fn with_books(library: &Library, books: &[BookFiles]) -> Result<(Library, Vec<String>)> {
    let (mut library, mut added) = (library.clone(), Vec::new());
    let with_parent = books.iter().map(|book| Ok((Library::parent_of(&book.files)?, book)));
    let mut waiting = with_parent.collect::<Result<Vec<_>>>()?;
    while !waiting.is_empty() {
        let is_ready = |(parent, own): &(Option<String>, &BookFiles)| {
            waiting.iter().all(|(_, other)| Some(&other.id) != parent.as_ref() || other.id == own.id)
        };
        let Some(ready) = waiting.iter().position(is_ready) else {
            let ids = listed(waiting.iter().map(|(_, book)| &book.id), "and");
            refuse!(Syntax, "the books {ids} extend each other in a circle")
        };
        let (parent, BookFiles { id, files }) = waiting.remove(ready);
        // A near miss gets the library's own hint.
        if let Some(parent) = parent.filter(|parent| parent != id && nearest(parent, library.ids()).is_none()) {
            refuse!(UnknownName, "there is no book `{parent}` for `{id}` to extend"; "load its folder too, with `--books`");
        }
        added.push(library.add_book(id, files.clone())?.id().to_owned());
    }
    Ok((library, added))
}

impl App {
    /// A library that has the book of `BOOK` or `BOOK/RULE`, if any has. The campaign's own copies of books come after
    /// those that are loaded.
    pub(crate) fn library_with(&self, name: &str) -> Result<Arc<Library>> {
        let shelf = self.shelf.read().clone();
        if shelf.has_book(name.split('/').next().unwrap_or_default()) {
            return Ok(shelf);
        }
        Ok(self.campaign_books().map_or(shelf.clone(), |(_, own)| Arc::new(shelf.with_books_of(&own))))
    }

    pub(crate) fn campaign_books(&self) -> Option<PlayedBooks> {
        let session = &mut *self.session.lock();
        if let Some(books) = &session.left {
            return books.clone();
        }
        // A campaign that cannot be read is no reason to refuse a question that may not need it.
        let _ = self.read_in(session, |_| Ok(()));
        session.store()?.books().map(|(books, library)| (books.id.clone(), library.clone()))
    }

    pub(crate) fn rules(&self, words: &str) -> Result<Reply> {
        let library = self.library_with(words)?;
        if words.is_empty() {
            let books = library.books().collect::<Result<Vec<_>>>()?;
            let rules = books.iter().flat_map(|book| book.summaries()).collect();
            return Ok(Catalog { books: books.into_iter().map(summary).collect(), rules }.into());
        }
        if library.has_book(words.trim_end_matches('/')) {
            return self.book_page(words.trim_end_matches('/')).map(Reply::Book);
        }
        match words.contains('/').then(|| library.rule(words)) {
            Some(Ok(rule)) => Ok(rule.describe().into()),
            // A skill with uses and no rule of its own lists its uses.
            Some(Err(unknown)) => {
                let found = words.split_once('/').and_then(|(book, name)| self.search(name, Some(book), false).ok());
                Ok(found.filter(|found| !found.rules.is_empty()).ok_or(unknown)?.into())
            }
            None => match words.split_once(' ').filter(|(book, _)| library.has_book(book)) {
                Some((book, words)) => self.search(words, Some(book), false).map(Reply::Found),
                None => self.search(words, None, false).map(Reply::Found),
            },
        }
    }

    pub(crate) fn search(&self, words: &str, book: Option<&str>, everywhere: bool) -> Result<Found> {
        let within = match book {
            Some(id) => Some((id.to_owned(), self.library_with(id)?)),
            None => self.campaign_books().filter(|_| !everywhere && !words.is_empty()),
        };
        let (rules, within) = match &within {
            Some((id, library)) => (library.book(id)?.search(words)?, Some(summary(library.book(id)?))),
            None => (self.library_with("")?.search(words)?, None),
        };
        Ok(Found { words: words.to_owned(), within, rules })
    }

    pub(crate) fn book_page(&self, id: &str) -> Result<BookPage> {
        let library = self.library_with(id)?;
        let book = library.book(id)?;
        Ok(BookPage { book: summary(book), rules: book.summaries(), common_inputs: book.common_inputs()? })
    }

    pub(crate) fn add_books(&self, books: &[BookFiles]) -> Result<BooksAdded> {
        let mut shelf = self.shelf.write();
        let (library, added) = with_books(&shelf, books)?;
        *shelf = library.into();
        Ok(BooksAdded { books: added })
    }

    pub(crate) fn template(&self, id: &str, extends: Option<&str>) -> Result<Source> {
        if rollbook_books::ids().any(|built_in| built_in == id) {
            refuse!(BadInput, "`{id}` is a built-in book; give the folder a name of its own, such as `our-{id}`");
        }
        let shelf = self.shelf.read().clone();
        let parent = extends.map(|parent| shelf.book(parent)).transpose()?;
        // This refuses a name that cannot be an id.
        Library::new().add_book(id, vec![])?;
        Ok(Source { source: authoring::template(id, parent) })
    }

    pub(crate) fn source(&self, name: &str) -> Result<Source> {
        let (library, (book, name)) = (self.library_with(name)?, name.split_once('/').unwrap_or((name, "")));
        let book = library.book(book).map_err(|unknown| {
            let hint = format!("{} (a name within a book is written BOOK/NAME)", unknown.hint().unwrap_or_default());
            unknown.with_hint(hint)
        })?;
        Ok(Source { source: if name.is_empty() { book.names() } else { book.source(name)? } })
    }

    pub(crate) fn test_books(&self, ids: &[String]) -> Result<Verdicts> {
        let books = ids.iter().map(|id| Verdict::of(&*self.library_with(id)?, id));
        Ok(Verdicts { books: books.collect::<Result<_>>()? })
    }

    pub(crate) fn compare_book(&self, id: &str) -> Result<BookComparison> {
        BookComparison::of(&*self.library_with(id)?, id)
    }

    /// The question of odds that sets a house rule beside the rule that it changes.
    pub(crate) fn both_books(&self, id: &str, rule: &str, with: &Phrase, odds: &OddsRequest) -> Result<OddsRequest> {
        let (library, name) = (self.library_with(id)?, rule.rsplit('/').next().unwrap_or_default());
        let [original, house] = authoring::pair(&library, id)?;
        let rules = [original.rule(name)?, house.rule(name)?];
        let example = Phrase { inputs: rules[0].describe().example_inputs, ..Phrase::default() };
        let with = if *with == Phrase::default() { &example } else { with };
        let sides = rules.map(|rule| Side::Rule { rule: rule.id().to_owned(), with: with.clone() });
        Ok(OddsRequest { sides: sides.into(), by_difference: true, ..odds.clone() })
    }

    pub(crate) fn reference(&self, id: &str) -> Result<Markdown> {
        Ok(Markdown { markdown: authoring::markdown(self.library_with(id)?.book(id)?)? })
    }
}
