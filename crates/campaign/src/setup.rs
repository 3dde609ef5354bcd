//! The campaign's book and settings.

use rollbook_engine::authoring::OwnBook;
use rollbook_engine::value::exact::Exact;
use rollbook_engine::wording::{is_plain, listed, quoted, same_name, suggestion};
use rollbook_engine::{Book, Error, ErrorKind, Library, Named, Result, Value, refuse};

use crate::campaign::opened;
use crate::sheets::NAME_LETTERS;
use crate::stored::{CampaignBooks, EntryKind, Key};
use crate::{Campaign, Ledger, Logged, damaged};

impl CampaignBooks {
    pub fn of(library: &Library, id: &str) -> Result<Self> {
        let (book, mut books) = (library.book(id)?, Vec::new());
        for ancestor in book.lineage(library)?.into_iter().map(Book::id) {
            books.splice(..0, library.files_of(ancestor).map(|files| (ancestor.to_owned(), files.to_vec())));
        }
        Ok(Self { id: book.id().to_owned(), books })
    }

    pub fn in_ledger(ledger: &dyn Ledger) -> Result<Self> {
        opened(&Key::Book, ledger.get(&Key::Book)?.ok_or_else(|| damaged("it has no book"))?)
    }

    /// The names of the changes that were made on rules' pages here, and that the other books lack.
    fn changes_lacking_in(&self, other: &Self) -> Vec<String> {
        let files = |own: &Self| {
            Vec::from_iter(own.books.iter().filter(|book| OwnBook::is_id(&book.0)).flat_map(|book| book.1.clone()))
        };
        let (own, others) = (files(self), files(other));
        let lacking = own.iter().filter(|file| others.iter().all(|other| other.1 != file.1));
        lacking.filter_map(|file| OwnBook::piece_of(&file.0)).collect()
    }

    /// The built-in books and these. They were checked when they were stored.
    pub fn library(&self) -> Result<Library> {
        let mut library = Library::new();
        self.books.iter().try_for_each(|(id, files)| library.shelve(id, files.clone()))?;
        Ok(library)
    }
}

impl Campaign<'_> {
    /// The first entry.
    pub fn begin(&mut self, books: CampaignBooks, settings: &Named<Value>) -> Result<Logged> {
        self.put(Key::Book, books)?;
        let mut lines = vec![format!("A new campaign of {}", self.book.title())];
        lines.extend(self.put_settings(settings)?);
        self.record_lines(EntryKind::New, lines, vec![])
    }

    /// Plays on by another book of the same game, or by a newer text of the same book.
    pub fn use_book(&mut self, library: &Library, id: &str) -> Result<Logged> {
        let (book, mut lines) = (library.book(id)?, vec![]);
        lines.push(format!("From here on the campaign plays by {} ({})", book.title(), book.id()));
        let lost = CampaignBooks::in_ledger(self.ledger)?.changes_lacking_in(&CampaignBooks::of(library, id)?);
        if !lost.is_empty() {
            lines
                .push(format!("The table's own text for {} no longer holds; Undo brings it back", listed(lost, "and")));
        }
        self.change_rules(library, id, lines)
    }

    /// The same, with an entry in these words.
    pub fn change_rules(&mut self, library: &Library, id: &str, lines: Vec<String>) -> Result<Logged> {
        let (old, book) = (CampaignBooks::in_ledger(self.ledger)?.library()?, library.book(id)?);
        if self.book.game(&old)?.id() != book.game(library)?.id() {
            refuse!(
                BadInput,
                "{} is another game than this campaign's {}, so its sheets would not fit; start a new campaign for it",
                book.title(),
                self.book.title()
            );
        }
        self.put(Key::Book, CampaignBooks::of(library, id)?)?;
        self.record_lines(EntryKind::Book, lines, vec![])
    }

    /// Its own name, or else its game's.
    pub fn title(&self) -> Result<String> {
        Ok(self.peek(&Key::Title)?.unwrap_or_else(|| self.book.title().to_owned()))
    }

    pub fn name(&mut self, title: &str) -> Result<Logged> {
        let title = title.trim();
        if !(1..=NAME_LETTERS).contains(&title.chars().count()) || !title.chars().all(is_plain) {
            refuse!(BadInput, "a campaign's name has 1 to {NAME_LETTERS} letters, and no control characters");
        }
        self.put(Key::Title, title.to_owned())?;
        self.record_lines(EntryKind::Rename, vec![format!("The campaign is now called {title}")], vec![])
    }

    pub fn set_settings(&mut self, settings: &Named<Value>) -> Result<Logged> {
        let lines = self.put_settings(settings)?;
        if lines.is_empty() {
            refuse!(MissingInput, "say what to set, as SETTING=VALUE");
        }
        self.record_lines(EntryKind::Set, lines, vec![])
    }

    fn put_settings(&mut self, settings: &Named<Value>) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for (name, value) in settings.iter() {
            let known = &self.sheet.settings;
            let Some(setting) = known.iter().find(|setting| same_name(&setting.name, name)) else {
                let error = Error::new(
                    ErrorKind::UnknownName,
                    format!("{} has no setting {}", self.book.title(), quoted(name)),
                );
                return Err(error.with_hint(suggestion(name, known.iter().map(|setting| setting.name.as_str()))));
            };
            let value = if value.as_str() == Some("") { Value::Null } else { setting.accept(value)? };
            let shown = if value.is_null() { "as the book has it".to_owned() } else { value.to_string() };
            lines.push(format!("The setting {}: {shown}", setting.name));
            self.put_or_clear(Key::Setting(setting.name.clone()), (!value.is_null()).then(|| Exact(value).into()))?;
        }
        Ok(lines)
    }
}
