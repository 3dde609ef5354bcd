//! `rollbook book test`

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::load;
use crate::base::source::Span;
use crate::base::wording::{counted, nearest};
use crate::cli::context::Context;
use crate::compile::Space;
use crate::{Book, ErrorKind, HandThrown, Library, Place, Result, Rule};

const DRAWS: usize = 60;
/// A change of dice moves every example, and the warnings must not drown in them.
const MOVED_SHOWN: usize = 10;

/// What came of testing a book that has no fault.
#[derive(Default, Serialize)]
struct Verdict {
    book: String,
    /// The rules that were tried: those that it wrote or changed.
    rules: usize,
    /// The inherited rules that it leaves as they are.
    unchanged: usize,
    /// The examples that hold.
    examples: usize,
    /// Inherited examples that come out differently now.
    moved: Vec<Remark>,
    /// What is probably a mistake.
    warnings: Vec<Remark>,
}

#[derive(Serialize)]
struct Remark {
    file: String,
    line: usize,
    message: String,
}

impl Remark {
    fn new(place: &Place, message: String) -> Self {
        Self { file: place.file.clone().unwrap_or_default(), line: place.line, message }
    }
}

pub fn test(dir: PathBuf, context: &mut Context) -> Result<()> {
    let ids = load(&[dir], &mut context.library)?;
    let verdicts = ids.iter().map(|id| Verdict::of(&context.library, id)).collect::<Result<Vec<_>>>()?;
    context.reply(&json!({ "books": verdicts }), |_| verdicts.iter().map(Verdict::text).collect())
}

impl Verdict {
    fn of(library: &Library, id: &str) -> Result<Self> {
        let (book, mut verdict) = (library.book(id)?, Self { book: id.to_owned(), ..Self::default() });
        let rules = book.rules().collect::<Result<Vec<_>>>()?;
        for rule in rules.iter().filter(|rule| book.touches(rule)) {
            verdict.run_examples(book, rule)?;
            verdict.try_out(book, rule)?;
            verdict.rules += 1;
        }
        verdict.unchanged = rules.len() - verdict.rules;
        if let Some(parent) = book.parent() {
            verdict.find_misspellings(book, &rules, library.book(parent)?);
        }
        Ok(verdict)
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

    /// A replacement under the wrong name replaces nothing, and would otherwise pass in silence.
    fn find_misspellings(&mut self, book: &Book, rules: &[&Rule], parent: &Book) {
        let used: HashSet<_> = rules.iter().flat_map(|rule| &rule.uses).collect();
        for (index, ((space, name), entry)) in book.contents.entries.iter().enumerate() {
            let is_new = book.contents.wrote(entry.declaration.span) && parent.contents.find(*space, name).is_none();
            if is_new && !used.contains(&index) && matches!(space, Space::Part | Space::Callable | Space::Thing) {
                let near = nearest(name, parent.contents.names(*space));
                let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                let message = format!("the {} `{name}` replaces nothing, and no rule uses it{hint}", entry.noun());
                self.warn(book, entry.declaration.name.span, message);
            }
        }
    }

    fn text(&self) -> String {
        let lines = |kind: &str, remarks: &[Remark]| -> String {
            remarks.iter().map(|Remark { file, line, message }| format!("{kind}: {file}:{line}: {message}\n")).collect()
        };
        let mut sum =
            format!("{}: {} and {} pass", self.book, counted(self.rules, "rule"), counted(self.examples, "example"));
        if !self.moved.is_empty() {
            sum += &format!("; {} moved", counted(self.moved.len(), "inherited example"));
        }
        if self.unchanged > 0 {
            sum += &format!("; {} unchanged", counted(self.unchanged, "inherited rule"));
        }
        let (shown, rest) = self.moved.split_at(self.moved.len().min(MOVED_SHOWN));
        let rest =
            if rest.is_empty() { String::new() } else { format!("moved: {} more, which --json lists\n", rest.len()) };
        format!("{}{rest}{}{sum}\n", lines("moved", shown), lines("warning", &self.warnings))
    }
}
