use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::rulebook::{Book, Files};
use super::search::guesses;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{folded, nearest, quoted, same_name, suggestion};
use crate::compile::{Contents, Space};
use crate::program::Rule;

/// The books that can be asked: the built-in ones, and any that were added. It can be shared between threads.
#[derive(Clone, Debug)]
pub struct Library {
    shelves: Vec<Shelf>,
}

#[derive(Clone, Debug)]
struct Shelf {
    id: String,
    /// An added book's files, as they were given. A built-in book has none here.
    files: Option<Arc<[(String, String)]>>,
    book: Arc<OnceLock<Book>>,
}

/// A caller who read the files as plain UTF-8 still has their byte-order marks.
fn texts(files: &[(String, String)]) -> Files {
    files.iter().map(|(name, text)| (name.clone(), Cow::Owned(text.trim_start_matches('\u{feff}').into()))).collect()
}

impl Default for Library {
    fn default() -> Self {
        Self::new()
    }
}

impl Library {
    /// The built-in books. None is read until it is needed.
    pub fn new() -> Self {
        let shelf = |id: &str| Shelf { id: id.to_owned(), files: None, book: Arc::default() };
        Self { shelves: rollbook_books::ids().map(shelf).collect() }
    }

    /// Adds a book from its files' names and texts, and compiles all of it. A book that it extends must be there
    /// already. It takes the place of any book with the same id.
    pub fn add_book(&mut self, id: &str, files: Vec<(String, String)>) -> Result<&Book> {
        let mut with_it = self.clone();
        with_it.shelve(id, files)?;
        with_it.book(id)?.compile()?;
        *self = with_it;
        self.book(id)
    }

    /// Adds a book that is known to compile, and leaves each rule until it is needed.
    #[doc(hidden)]
    pub fn shelve(&mut self, id: &str, files: Vec<(String, String)>) -> Result<()> {
        let id = folded(id, "-");
        if !id.starts_with(|first: char| first.is_ascii_lowercase())
            || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            refuse!(
                BadInput,
                "{} cannot be a book's name: use a letter, and then letters, digits and hyphens",
                quoted(&id)
            );
        }
        let texts = texts(&files);
        let parent = Contents::parent_of(&texts)?;
        if parent.as_deref() == Some(&id) {
            refuse!(Syntax, "the book `{id}` extends itself; give its folder a name of its own");
        }
        let book = Book::new(&id, texts, parent.map(|parent| self.book(&parent)).transpose()?)?;
        self.shelves.retain(|shelf| shelf.id != id);
        self.shelves.push(Shelf { id: id.clone(), files: Some(files.into()), book: Arc::new(book.into()) });
        Ok(())
    }

    /// The book that these files extend, which must be added before them.
    #[doc(hidden)]
    pub fn parent_of(files: &[(String, String)]) -> Result<Option<String>> {
        Ok(Contents::parent_of(&texts(files))?.map(String::from))
    }

    /// The files that a book was added from; none for a built-in book.
    #[doc(hidden)]
    pub fn files_of(&self, id: &str) -> Option<&[(String, String)]> {
        self.shelves.iter().find(|shelf| shelf.id == id)?.files.as_deref()
    }

    /// These books, and those of another library that have other ids.
    #[doc(hidden)]
    pub fn with_books_of(&self, other: &Self) -> Self {
        let others = other.shelves.iter().filter(|shelf| !self.has_book(&shelf.id));
        Self { shelves: self.shelves.iter().chain(others).cloned().collect() }
    }

    #[doc(hidden)]
    pub fn has_book(&self, id: &str) -> bool {
        self.ids().any(|own| same_name(own, id))
    }

    /// The ids of all the books.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.shelves.iter().map(|shelf| shelf.id.as_str())
    }

    /// Every book.
    pub fn books(&self) -> impl Iterator<Item = Result<&Book>> {
        self.ids().map(|id| self.book(id))
    }

    /// A book by its id.
    pub fn book(&self, id: &str) -> Result<&Book> {
        let Some(shelf) = self.shelves.iter().find(|shelf| same_name(&shelf.id, id)) else {
            return Err(Error::new(ErrorKind::UnknownName, format!("there is no book {}", quoted(id)))
                .with_hint(suggestion(id, self.ids())));
        };
        if let Some(book) = shelf.book.get() {
            return Ok(book);
        }
        let files = rollbook_books::rule_files(&shelf.id).map(|(name, text)| (name.to_owned(), text.into()));
        let book = Book::new(&shelf.id, files.collect(), None)?;
        Ok(shelf.book.get_or_init(|| book))
    }

    /// A rule by its id, such as `earthdawn/fishing`.
    pub fn rule(&self, id: &str) -> Result<&Rule> {
        match id.split_once('/') {
            Some((book, name)) => self.book(book)?.rule(name),
            None => Err(self.no_book_named(id)),
        }
    }

    fn no_book_named(&self, name: &str) -> Error {
        let near = |book: &Book| {
            nearest(name, book.contents.names(Space::Rule))
                .map(|near| (!same_name(near, name), format!("{}/{near}", book.id())))
        };
        let near = self.books().flatten().filter_map(near).min_by_key(|near| near.0);
        let found = if near.is_some() { Ok(vec![]) } else { self.search(name) };
        let hint = guesses(near.map(|near| near.1), found)
            .unwrap_or_else(|| "a rule's id is its book, `/` and its name, and `rollbook rules` lists them".to_owned());
        Error::new(ErrorKind::UnknownName, format!("there is no rule {}", quoted(name))).with_typed_hint(hint)
    }
}
