use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::tables::Constant;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::limits;
use crate::base::source::{Sources, Span};
use crate::base::wording::{quoted, suggestion};
use crate::syntax::parse_file;
use crate::syntax::tree::{Declaration, Input, Item, Name};

/// Kinds of declaration whose names cannot clash with another kind's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Rule,
    Event,
    /// What typed words mean.
    Word,
    /// The everyday words for a rule.
    Finding,
    Part,
    /// Functions and memories.
    Callable,
    /// Tables, scales, figures and settings.
    Thing,
    Field,
    FieldName,
    Role,
    Heading,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub declaration: Arc<Declaration>,
    pub amendments: Vec<Arc<Declaration>>,
    /// The book that replaced or amended it, if one did.
    pub changed_by: Option<SmolStr>,
    /// How many books lie under the one that first declared this name.
    pub layer: usize,
    pub(super) constant: OnceLock<Arc<Constant>>,
}

impl Entry {
    /// Its declaration, and then its amendments.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &Declaration> {
        std::iter::once(&self.declaration).chain(&self.amendments).map(Arc::as_ref)
    }

    /// Its declaration or, for a setting, the last that refined it.
    fn latest(&self) -> &Declaration {
        self.texts().rfind(|text| !matches!(text.item, Item::Amend(_))).unwrap_or(&self.declaration)
    }

    fn amend(&mut self, amendment: Arc<Declaration>, book: &SmolStr) {
        self.changed_by = Some(book.clone());
        self.amendments.push(amendment);
    }

    /// A setting's declarations, the latest first, since that one's default and help win.
    pub(super) fn setting(&self) -> Vec<&Input> {
        let inputs =
            self.texts().filter_map(|text| if let Item::Setting(input) = &text.item { Some(&**input) } else { None });
        inputs.rev().collect()
    }

    /// What sort of thing it is, such as "table".
    pub fn noun(&self) -> &'static str {
        match self.declaration.item {
            Item::Rule { .. } => "rule",
            Item::Part { .. } => "part",
            Item::Event { .. } => "event",
            Item::Word(_) => "word",
            Item::FieldName(_) => "field name",
            Item::Find(_) => "search",
            Item::Figure(_) => "figure",
            Item::Function { condition: Some(_), .. } => "condition",
            Item::Function { .. } => "function",
            Item::Table { .. } | Item::Amend(_) => "table",
            Item::Scale(_) => "scale",
            Item::Setting(_) => "setting",
            Item::Field { .. } => "field",
            Item::Memory(_) => "memory",
            Item::Book | Item::Extends | Item::Train | Item::Reroll(_) => "heading",
            Item::Rest(_) | Item::Round(_) | Item::Purse | Item::Npc => "heading",
            Item::Role(_) => "role",
        }
    }
}

/// All that a book declares or inherits, parsed and not yet compiled.
#[derive(Debug, Default)]
pub struct Contents {
    pub id: SmolStr,
    pub entries: IndexMap<(Space, SmolStr), Entry, FxBuildHasher>,
    /// The places of the scales among the entries.
    pub scales: Vec<usize>,
    pub sources: Arc<Sources>,
    /// Where its own files begin, after those that it inherits.
    own_from: u32,
    /// How many books lie under it.
    layer: usize,
    /// The pieces that have been compiled so far.
    size: AtomicUsize,
}

impl Contents {
    pub fn new(id: &str, files: Vec<(String, Cow<'static, str>)>, parent: Option<&Contents>) -> Result<Self> {
        let mut sources = parent.map_or_else(Sources::default, |parent| (*parent.sources).clone());
        if sources.end() + files.iter().map(|file| file.1.len()).sum::<usize>() > limits::BOOK_BYTES {
            refuse!(Limit, "a book, with those that it extends, may be at most {} bytes", limits::BOOK_BYTES);
        }
        let own_from = sources.end() as u32;
        let files: Vec<_> = files.into_iter().map(|(name, text)| sources.add(name, text)).collect();
        let mut entries = parent.map(|parent| parent.entries.clone()).unwrap_or_default();
        // A table's cells may use what this book replaces.
        entries.values_mut().for_each(|entry| entry.constant = OnceLock::new());
        entries.shift_remove(&(Space::Heading, "book".into()));
        let (layer, sources) = (parent.map_or(0, |parent| parent.layer + 1), Arc::new(sources));
        let mut contents = Self { id: id.into(), entries, scales: vec![], sources, own_from, layer, size: 0.into() };
        let added = files.iter().try_for_each(|file| {
            parse_file(file)?.into_iter().try_for_each(|declaration| contents.add(Arc::new(declaration)))
        });
        added.map_err(|fault| contents.locate(fault))?;
        let scales =
            contents.entries.values().enumerate().filter(|(_, entry)| matches!(entry.declaration.item, Item::Scale(_)));
        contents.scales = scales.map(|(index, _)| index).collect();
        Ok(contents)
    }

    /// The book that these files extend, if they name one.
    pub fn parent_of(files: &[(String, Cow<'static, str>)]) -> Result<Option<SmolStr>> {
        for (name, text) in files.iter().filter(|file| file.1.contains("extends")) {
            let mut sources = Sources::default();
            let parsed = parse_file(&sources.add(name.clone(), text.clone()));
            let declarations = parsed.map_err(|fault| fault.located(|span| sources.place(span)))?;
            if let Some(line) = declarations.into_iter().find(|line| matches!(line.item, Item::Extends)) {
                return Ok(Some(line.name.text));
            }
        }
        Ok(None)
    }

    fn add(&mut self, declaration: Arc<Declaration>) -> Result<()> {
        let name = &declaration.name;
        let key = match &declaration.item {
            Item::Book => (Space::Heading, "book".into()),
            Item::Extends => (Space::Heading, "extends".into()),
            Item::Train => (Space::Heading, "train".into()),
            Item::Reroll(_) => (Space::Heading, "reroll".into()),
            Item::Rest(_) => (Space::Heading, "rest".into()),
            Item::Round(_) => (Space::Heading, "round".into()),
            Item::Purse => (Space::Heading, "purse".into()),
            Item::Npc => (Space::Heading, "npc".into()),
            Item::Event { .. } => (Space::Event, name.text.clone()),
            Item::Word(_) => (Space::Word, name.text.clone()),
            Item::Find(_) => (Space::Finding, name.text.clone()),
            Item::FieldName(_) => (Space::FieldName, name.text.clone()),
            Item::Role(_) => (Space::Role, name.text.clone()),
            Item::Rule { .. } => (Space::Rule, name.text.clone()),
            Item::Part { .. } => (Space::Part, name.text.clone()),
            Item::Function { .. } | Item::Memory(_) => (Space::Callable, name.text.clone()),
            Item::Scale(_) | Item::Table { .. } | Item::Figure(_) | Item::Setting(_) => {
                (Space::Thing, name.text.clone())
            }
            Item::Field { .. } => (Space::Field, name.text.clone()),
            Item::Amend(_) => return self.amend(declaration),
        };
        let earlier = self.entries.get(&key).map(Entry::latest).map(|text| text.span);
        if let Some(place) = earlier.filter(|&span| self.wrote(span)).and_then(|span| self.sources.place(span)) {
            let error = Error::syntax(name.span, format!("{} is declared twice", quoted(&key.1)));
            return Err(error.with_hint(format!("it is also at {}:{}", place.file.unwrap_or_default(), place.line)));
        }
        if let (Item::Setting(input), Some(entry)) = (&declaration.item, self.entries.get_mut(&key))
            && input.kind.is_none()
            && matches!(entry.declaration.item, Item::Setting(_))
        {
            entry.amend(declaration, &self.id);
            return Ok(());
        }
        let changed_by = earlier.map(|_| self.id.clone());
        let layer = self.entries.get(&key).map_or(self.layer, |first| first.layer);
        self.entries
            .insert(key, Entry { declaration, amendments: vec![], changed_by, layer, constant: OnceLock::new() });
        Ok(())
    }

    fn amend(&mut self, declaration: Arc<Declaration>) -> Result<()> {
        let name = &declaration.name;
        let is_table = |entry: &Entry| matches!(entry.declaration.item, Item::Table { .. });
        match self.entries.get_mut(&(Space::Thing, name.text.clone())).filter(|entry| is_table(entry)) {
            Some(table) => {
                table.amend(declaration, &self.id);
                Ok(())
            }
            None => {
                let tables = self.entries.iter().filter(|(_, entry)| is_table(entry)).map(|(key, _)| key.1.as_str());
                let error = Error::syntax(name.span, format!("there is no table {} to amend", quoted(&name.text)));
                Err(error.with_hint(suggestion(&name.text, tables)))
            }
        }
    }

    /// Whether this text is the book's own, and not inherited.
    pub fn wrote(&self, span: Span) -> bool {
        span.start >= self.own_from
    }

    pub fn find(&self, space: Space, name: &str) -> Option<usize> {
        self.entries.get_index_of(&(space, SmolStr::new(name)))
    }

    pub fn declaration(&self, index: usize) -> &Declaration {
        &self.entries[index].declaration
    }

    pub fn heading(&self, name: &str) -> Option<&Declaration> {
        self.find(Space::Heading, name).map(|index| self.declaration(index))
    }

    /// The names that the book gives for a role.
    pub fn names_for_role(&self, role: &str) -> &[Name] {
        match self.find(Space::Role, role).map(|index| &self.declaration(index).item) {
            Some(Item::Role(names)) => names,
            _ => &[],
        }
    }

    /// Refuses a name that is no rule's.
    pub fn rule_named(&self, name: &Name) -> Result<SmolStr> {
        self.declared(Space::Rule, "rule", name)
    }

    /// Refuses a name that nothing of this sort has.
    pub fn declared(&self, space: Space, noun: &str, name: &Name) -> Result<SmolStr> {
        self.find(space, &name.text).map(|_| name.text.clone()).ok_or_else(|| {
            Error::syntax(name.span, format!("there is no {noun} {}", quoted(&name.text)))
                .with_hint(suggestion(&name.text, self.names(space)))
        })
    }

    pub fn title(&self) -> &str {
        self.heading("book").map_or(&self.id, |book| &book.name.text)
    }

    pub fn each(&self, space: Space) -> impl Iterator<Item = (usize, &Declaration)> {
        let in_space = self.entries.iter().enumerate().filter(move |(_, (key, _))| key.0 == space);
        in_space.map(|(index, (_, entry))| (index, &*entry.declaration))
    }

    pub fn names(&self, space: Space) -> impl Iterator<Item = &str> {
        self.each(space).map(|(_, declaration)| declaration.name.text.as_str())
    }

    pub(super) fn weigh(&self, pieces: usize, span: Span) -> Result<()> {
        if self.size.fetch_add(pieces, Ordering::Relaxed) + pieces <= limits::BOOK_SIZE {
            return Ok(());
        }
        let message =
            format!("with its parts and functions spliced in, this book has more than {} pieces", limits::BOOK_SIZE);
        Err(Error::new(ErrorKind::Limit, message).at(span))
    }

    pub fn locate(&self, fault: Error) -> Error {
        fault.located(|span| self.sources.place(span))
    }
}
