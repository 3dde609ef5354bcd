//! A book's text, for an author to start from.

use indexmap::IndexMap;

use super::rulebook::Book;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::{folded, nearest, quoted};
use crate::compile::Space;
use crate::syntax::tree::Declaration;

const WIDTH: usize = 100;

impl Book {
    /// A declaration as its book writes it, with its comments: a rule, a part, a function, a table, a scale, a setting,
    /// a memory, an event, a word or a sheet's field. Under a rule, comments name all that it is made from.
    pub fn source(&self, name: &str) -> Result<String> {
        let rule = self.find_loosely(name);
        let by_id = [Space::Event, Space::Word].map(|space| self.contents.find(space, &folded(name, "-")));
        let others = [Space::Part, Space::Callable, Space::Thing, Space::Field]
            .map(|space| self.contents.find(space, &folded(name, "_")));
        // A skill's field has its rule's name, and is not what is wanted then.
        let others = others.iter().take(if rule.is_some() { 3 } else { 4 });
        let found = rule
            .iter()
            .chain(by_id.iter().chain(others).flatten())
            .flat_map(|&index| self.contents.entries[index].texts());
        let mut texts: Vec<_> = found.map(|declaration| self.with_comments(declaration)).collect();
        if texts.is_empty() {
            return Err(self.unknown_declaration(name));
        }
        if let Some(uses @ [_, ..]) = rule.map(|rule| self.compiled(rule)).transpose()?.map(|rule| &rule.uses[1..]) {
            let heading = format!("# The rule uses these. `rollbook book show {}/NAME` prints one.\n", self.id());
            texts.push(heading + &self.by_kind(uses.iter().copied()));
        }
        Ok(texts.join("\n"))
    }

    /// The names that [`Book::source`] takes, as comments.
    #[doc(hidden)]
    pub fn names(&self) -> String {
        let declared =
            self.contents.entries.keys().enumerate().filter(|(_, key)| !matches!(key.0, Space::Heading | Space::Role));
        self.by_kind(declared.map(|(index, _)| index))
    }

    pub(crate) fn with_comments(&self, declaration: &Declaration) -> String {
        let span = declaration.prose.to(declaration.span);
        let file = self.contents.sources.file(span);
        let above = file.text[..(span.start - file.offset) as usize].trim_end_matches([' ', '\t']);
        let mut lines: Vec<_> = above.lines().rev().take_while(|line| line.starts_with('#')).collect();
        lines.reverse();
        lines.extend(self.contents.sources.text(span).lines());
        // Nothing has checked a comment for what could steer a terminal.
        let is_shown = |letter: &char| *letter == '\t' || crate::base::wording::is_plain(*letter);
        lines.iter().flat_map(|line| line.chars().filter(is_shown).chain(['\n'])).collect()
    }

    fn by_kind(&self, entries: impl Iterator<Item = usize>) -> String {
        let mut kinds = IndexMap::<_, Vec<String>>::new();
        for entry in entries.map(|index| &self.contents.entries[index]) {
            let (lines, name) = (kinds.entry(entry.noun()).or_default(), &entry.declaration.name.text);
            match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
                Some(line) => line.extend([" ", name]),
                None => lines.push(format!("#   {:<9} {name}", if lines.is_empty() { entry.noun() } else { "" })),
            }
        }
        kinds.values().flatten().map(|line| format!("{line}\n")).collect()
    }

    fn unknown_declaration(&self, name: &str) -> Error {
        let names = self
            .contents
            .entries
            .keys()
            .filter(|key| !matches!(key.0, Space::Heading | Space::Role))
            .map(|key| key.1.as_str());
        let hint = match nearest(name, names) {
            Some(near) => format!("did you mean `{}/{near}`?", self.id()),
            None => format!("`rollbook book show {}` lists what it has", self.id()),
        };
        Error::new(ErrorKind::UnknownName, format!("{} has nothing called {}", self.title(), quoted(name)))
            .with_hint(hint)
    }
}
