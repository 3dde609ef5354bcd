use std::borrow::Cow;
use std::sync::OnceLock;

use super::library::Library;
use super::search::guesses;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::{folded, nearest, quoted};
use crate::compile::{
    Contents, Space, check_declaration, compile_conditions, compile_rule, compile_sheet, compile_word,
};
use crate::program::{Condition, Expr, KeyKind, Memory, Occasion, Role, Rule, Sheet, Trigger, Word, slots};
use crate::syntax::tree::{Action, Declaration, Item, Statement};

pub type Files = Vec<(String, Cow<'static, str>)>;

/// One game's rules. Each is compiled when it is first asked for.
#[derive(Debug)]
pub struct Book {
    #[doc(hidden)]
    pub contents: Contents,
    rules: Vec<OnceLock<Box<Rule>>>,
    words: Vec<OnceLock<Box<Word>>>,
    sheet: OnceLock<Sheet>,
    conditions: OnceLock<Vec<Condition>>,
    pub(super) index: OnceLock<super::search::Index>,
}

impl Book {
    pub(super) fn new(id: &str, files: Files, parent: Option<&Book>) -> Result<Self> {
        let contents = Contents::new(id, files, parent.map(|parent| &parent.contents))?;
        let (rules, words) = contents.entries.iter().map(|_| (OnceLock::new(), OnceLock::new())).unzip();
        Ok(Self { contents, rules, words, sheet: OnceLock::new(), conditions: OnceLock::new(), index: OnceLock::new() })
    }

    /// The first part of its rules' ids, such as `earthdawn`.
    pub fn id(&self) -> &str {
        &self.contents.id
    }

    /// The game's name, such as "Earthdawn".
    pub fn title(&self) -> &str {
        self.contents.title()
    }

    /// What the book says of itself, a paragraph an entry.
    pub fn about(&self) -> Vec<String> {
        let prose = self.contents.heading("book").map(|book| self.contents.sources.text(book.prose));
        prose.map_or(vec![], super::describe::paragraphs)
    }

    /// The book that this one extends.
    pub fn parent(&self) -> Option<&str> {
        self.contents.heading("extends").map(|line| line.name.text.as_str())
    }

    /// Itself, the book that it extends, and so on down to the game's own.
    #[doc(hidden)]
    pub fn lineage<'a>(&'a self, library: &'a Library) -> Result<Vec<&'a Self>> {
        let mut books = vec![self];
        while let Some(parent) = books[books.len() - 1].parent().filter(|id| books.iter().all(|own| own.id() != *id)) {
            books.push(library.book(parent)?);
        }
        Ok(books)
    }

    /// The last of its lineage.
    #[doc(hidden)]
    pub fn game<'a>(&'a self, library: &'a Library) -> Result<&'a Self> {
        Ok(self.lineage(library)?.pop().unwrap_or(self))
    }

    /// Every rule, in the order of the book's files.
    pub fn rules(&self) -> impl Iterator<Item = Result<&Rule>> {
        self.contents.each(Space::Rule).map(|(index, _)| self.compiled(index))
    }

    /// A rule by its name within the book, such as `fishing`. Letter case, `_` for `-`, and old names are accepted.
    pub fn rule(&self, name: &str) -> Result<&Rule> {
        let found = self.contents.find(Space::Rule, name).or_else(|| self.find_loosely(name));
        found.map_or_else(|| Err(self.unknown_rule(name)), |index| self.compiled(index))
    }

    /// As [`Book::rule`], but with no refusal where there is none.
    #[doc(hidden)]
    pub fn find_rule(&self, name: &str) -> Result<Option<&Rule>> {
        self.find_loosely(name).map(|index| self.compiled(index)).transpose()
    }

    #[doc(hidden)]
    pub fn rule_names(&self) -> impl Iterator<Item = &str> {
        self.contents.names(Space::Rule)
    }

    /// What each key of a memory can be, from what the rules give it. This compiles every rule.
    #[doc(hidden)]
    pub fn key_kinds(&self, name: &str, memory: &Memory) -> Result<Vec<KeyKind>> {
        let mut kinds = vec![None; memory.keys.len()];
        for rule in self.rules().chain(self.events()) {
            for (_, given) in rule?.memory_keys.iter().filter(|used| used.0 == name) {
                for (kind, &given) in kinds.iter_mut().zip(given) {
                    *kind = Some(if kind.is_none_or(|kind| kind == given) { given } else { KeyKind::Either });
                }
            }
        }
        Ok(kinds.into_iter().map(|kind| kind.unwrap_or(KeyKind::Either)).collect())
    }

    pub(crate) fn compiled(&self, index: usize) -> Result<&Rule> {
        once(&self.rules[index], || compile_rule(&self.contents, index).map(Box::new)).map(Box::as_ref)
    }

    pub(crate) fn find_loosely(&self, name: &str) -> Option<usize> {
        let name = folded(name, "-");
        self.contents.find(Space::Rule, &name).or_else(|| {
            // An old name stands for the whole rule, or for the skill in any of its uses.
            let (old, usage) = name.split_at(name.find('.').unwrap_or(name.len()));
            let mut renamed = self.contents.each(Space::Rule).filter(|(_, rule)| old_names(rule).any(|own| own == old));
            renamed.find_map(|(_, rule)| self.contents.find(Space::Rule, &format!("{}{usage}", rule.name.text)))
        })
    }

    #[doc(hidden)]
    pub fn unknown_rule(&self, name: &str) -> Error {
        let near = nearest(name, self.contents.names(Space::Rule)).map(|near| format!("{}/{near}", self.id()));
        let hint = guesses(near, self.search(name))
            .unwrap_or_else(|| format!("`rollbook rules {}` lists its rules", self.id()));
        Error::new(ErrorKind::UnknownName, format!("{} has no rule {}", self.title(), quoted(name)))
            .with_typed_hint(hint)
    }

    #[doc(hidden)]
    pub fn sheet(&self) -> Result<&Sheet> {
        once(&self.sheet, || compile_sheet(&self.contents))
    }

    #[doc(hidden)]
    pub fn conditions(&self) -> Result<&[Condition]> {
        once(&self.conditions, || compile_conditions(&self.contents)).map(Vec::as_slice)
    }

    #[doc(hidden)]
    pub fn events(&self) -> impl Iterator<Item = Result<&Rule>> {
        self.contents.each(Space::Event).map(|(index, _)| self.compiled(index))
    }

    /// The name is one that the book's sheet or one of its rules gives.
    #[doc(hidden)]
    pub fn event(&self, name: &str) -> Result<&Rule> {
        self.contents
            .find(Space::Event, name)
            .map_or_else(|| Err(self.unknown_rule(name)), |index| self.compiled(index))
    }

    /// The title of the rule that has this very name.
    #[doc(hidden)]
    pub fn title_of(&self, name: &str) -> Option<&str> {
        match &self.contents.declaration(self.contents.find(Space::Rule, name)?).item {
            Item::Rule { title, .. } => Some(title),
            _ => None,
        }
    }

    pub(super) fn compiled_word(&self, index: usize) -> Result<&Word> {
        once(&self.words[index], || compile_word(&self.contents, index).map(Box::new)).map(Box::as_ref)
    }

    /// Whether this book wrote or changed anything that the rule is made from.
    pub(crate) fn touches(&self, rule: &Rule) -> bool {
        rule.uses
            .iter()
            .flat_map(|&index| self.contents.entries[index].texts())
            .any(|text| self.contents.wrote(text.span))
    }

    /// Whether it declares more than its title and the book that it extends.
    pub(crate) fn changes_anything(&self) -> bool {
        let mut texts = self.contents.entries.values().flat_map(|entry| entry.texts());
        texts.any(|text| self.contents.wrote(text.span) && !matches!(text.item, Item::Book | Item::Extends))
    }

    /// Only a wait has dice, and a throw must be somebody's.
    fn check_event(&self, event: &Rule) -> Result<()> {
        let is_actor = |key: &Expr| matches!(key, Expr::Slot(slots::ACTOR));
        let fault = match event.at_table.trigger.as_ref().filter(|_| event.throws_dice()) {
            Some(Trigger { occasion: Occasion::Change, .. }) => "an event that follows a change cannot throw dice",
            Some(Trigger { place: Some((_, keys)), .. }) if !keys.iter().any(is_actor) => {
                "an event that throws dice needs `actor` among its memory's keys"
            }
            _ => return Ok(()),
        };
        Err(self.contents.locate(Error::syntax(event.name_span, fault)))
    }

    /// Compiles all of it, and gives the first fault.
    pub fn compile(&self) -> Result<()> {
        self.sheet()?;
        self.conditions()?;
        self.events().try_for_each(|event| self.check_event(event?))?;
        self.check_words()?;
        let mut found = self.contents.each(Space::Finding);
        found
            .try_for_each(|(_, own)| self.contents.rule_named(&own.name).map(drop))
            .map_err(|fault| self.contents.locate(fault))?;
        let rules = self.rules().collect::<Result<Vec<_>>>()?;
        let inputs = || rules.iter().flat_map(|rule| &rule.inputs).map(|input| input.name.as_str());
        let named = Role::ALL.into_iter().flat_map(|role| self.contents.names_for_role(role.name()));
        let mut own = named.filter(|name| self.contents.wrote(name.span));
        if let Some(name) = own.find(|name| inputs().all(|input| input != name.text)) {
            let error = Error::syntax(name.span, format!("no rule has an input {}", quoted(&name.text)));
            let hint = nearest(&name.text, inputs()).map_or(String::new(), |near| format!("did you mean `{near}`?"));
            return Err(self.contents.locate(error.with_hint(hint)));
        }
        (0..self.contents.entries.len()).try_for_each(|index| check_declaration(&self.contents, index))
    }
}

pub(super) fn once<T>(cell: &OnceLock<T>, compile: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(compiled) => Ok(compiled),
        None => compile().map(|compiled| cell.get_or_init(|| compiled)),
    }
}

pub(super) fn statements(rule: &Declaration) -> &[Statement] {
    if let Item::Rule { body, .. } = &rule.item { body } else { &[] }
}

pub(super) fn old_names(rule: &Declaration) -> impl Iterator<Item = &smol_str::SmolStr> {
    statements(rule)
        .iter()
        .flat_map(|statement| if let Action::Also(names) = &statement.action { &names[..] } else { &[] })
}
