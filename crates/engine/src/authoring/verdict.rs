use std::collections::HashSet;

use serde::Serialize;

use super::table_notes::table_notes;
use crate::base::source::Span;
use crate::base::wording::{counted, nearest};
use crate::compile::Space;
use crate::syntax::tree::Declaration;
use crate::{Book, ErrorKind, HandThrown, Library, Place, Result, Rule};

const DRAWS: usize = 60;

/// What came of testing a book that has no fault.
#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    pub book: String,
    /// The rules that were tried: those that it wrote or changed.
    pub rules: usize,
    /// The inherited rules that it leaves as they are.
    pub unchanged: usize,
    /// The examples that hold.
    pub examples: usize,
    /// Inherited examples that come out differently now.
    pub moved: Vec<Remark>,
    /// What is probably a mistake.
    pub warnings: Vec<Remark>,
    /// What it lacks for play at the table.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Remark {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Remark {
    fn new(place: &Place, message: String) -> Self {
        Self { file: place.file.clone().unwrap_or_default(), line: place.line, message }
    }
}

impl Verdict {
    pub fn of(library: &Library, id: &str) -> Result<Self> {
        let (book, mut verdict) = (library.book(id)?, Self { book: id.to_owned(), ..Self::default() });
        let rules = book.rules().collect::<Result<Vec<_>>>()?;
        for rule in rules.iter().filter(|rule| book.touches(rule)) {
            verdict.run_examples(book, rule)?;
            verdict.try_out(book, rule)?;
            verdict.rules += 1;
        }
        let own: Vec<_> = rules.iter().copied().filter(|rule| book.contents.wrote(rule.name_span)).collect();
        verdict.notes = table_notes(book, &own)?;
        verdict.unchanged = rules.len() - verdict.rules;
        verdict.read_through(book, library).map(|()| verdict)
    }

    /// The faults and warnings that a small, fixed amount of work finds, in the rules that are wanted.
    pub fn at_a_glance(library: &Library, id: &str, is_wanted: impl Fn(&Rule) -> bool) -> Result<Vec<Remark>> {
        let (book, mut verdict) = (library.book(id)?, Self::default());
        let rules = book.rules().collect::<Result<Vec<_>>>()?;
        rules.iter().filter(|rule| is_wanted(rule) && book.touches(rule)).try_for_each(|rule| rule.glance())?;
        verdict.read_through(book, library).map(|()| verdict.warnings)
    }

    /// Finds what needs no rule to be run.
    fn read_through(&mut self, book: &Book, library: &Library) -> Result<()> {
        self.find_endless_memories(book)?;
        if let Some(parent) = book.parent() {
            let rules = book.rules().chain(book.events()).collect::<Result<Vec<_>>>()?;
            self.find_misspellings(book, &rules, library.book(parent)?);
        }
        Ok(())
    }

    fn warn(&mut self, book: &Book, span: Span, message: String) {
        self.warnings.extend(book.contents.sources.place(span).map(|place| Remark::new(&place, message)));
    }

    /// A house rule is meant to change answers, so an inherited example may move. It may not meet a fault in the book.
    fn run_examples(&mut self, book: &Book, rule: &Rule) -> Result<()> {
        for example in &rule.examples {
            let Err(miss) = rule.run_example(example) else {
                self.examples += 1;
                continue;
            };
            let why = match rule.check(&example.given(), &mut HandThrown::new(&example.dice)) {
                Err(fault) if fault.place().is_some() => return Err(fault),
                _ if book.contents.wrote(example.span) => return Err(miss),
                Err(refusal) if matches!(refusal.kind(), ErrorKind::FaceOwed | ErrorKind::BadFace) => {
                    "this example's faces no longer fit the dice"
                }
                _ => miss.cause(),
            };
            self.moved.extend(miss.place().map(|place| Remark::new(place, format!("{}: {why}", rule.name()))));
        }
        Ok(())
    }

    fn try_out(&mut self, book: &Book, rule: &Rule) -> Result<()> {
        let (trial, name) = (rule.try_out(DRAWS)?, rule.name());
        if trial.answered == 0 {
            let message = format!("`{name}` refused every drawn input; give it an `example` to start from");
            self.warn(book, rule.name_span, message);
            return Ok(());
        }
        for (outcome, place) in &trial.unseen {
            let draws = counted(trial.answered, "draw");
            let message = format!("`{name}` can never come out as '{outcome}', to judge by {draws} of its inputs");
            self.warnings.push(Remark::new(place, message));
        }
        Ok(())
    }

    fn find_endless_memories(&mut self, book: &Book) -> Result<()> {
        let memories = &book.sheet()?.memories;
        for (_, Declaration { name, span, .. }) in book.contents.each(Space::Callable) {
            if book.contents.wrote(*span) && memories.get(&name.text).is_some_and(|own| !own.says_how_it_ends()) {
                let message = format!(
                    "the memory `{}` does not say how it ends, so it lasts for good; \
                    end it with `until encounter`, `for 2 days` or the like, or with `for good`",
                    name.text
                );
                self.warn(book, name.span, message);
            }
        }
        Ok(())
    }

    /// A replacement under the wrong name replaces nothing, and would otherwise pass in silence.
    fn find_misspellings(&mut self, book: &Book, rules: &[&Rule], parent: &Book) {
        let used: HashSet<_> = rules.iter().flat_map(|rule| &rule.uses).collect();
        for (index, ((space, name), entry)) in book.contents.entries.iter().enumerate() {
            let is_new = book.contents.wrote(entry.declaration.span) && parent.contents.find(*space, name).is_none();
            let is_condition = entry.noun() == "condition";
            if is_new
                && !is_condition
                && !used.contains(&index)
                && matches!(space, Space::Part | Space::Callable | Space::Thing)
            {
                let near = nearest(name, parent.contents.names(*space));
                let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                let message = format!("the {} `{name}` replaces nothing, and no rule uses it{hint}", entry.noun());
                self.warn(book, entry.declaration.name.span, message);
            }
        }
    }
}
