//! The other rules that a rule's text names.

use serde::Serialize;

use super::rulebook::Book;
use crate::program::Rule;

/// A rule, as a link to it needs it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mention {
    /// As the text has it.
    pub words: String,
    pub id: String,
    pub title: String,
}

impl Book {
    /// Those in backticks in its prose, help and rulings, and the one that replaced it. An input's name comes first.
    #[doc(hidden)]
    pub fn mentions(&self, rule: &Rule) -> Vec<Mention> {
        let marks = rule.marks.iter().flat_map(|mark| std::iter::once(&mark.text).chain(&mark.reason));
        let texts = rule.offered().map(|input| &input.help).chain(marks).map(|text| text.as_str());
        let quoted = texts.chain([rule.sources.text(rule.prose)]).flat_map(|text| text.split('`').skip(1).step_by(2));
        let named = quoted.filter(|words| rule.input(words).is_none()).chain(rule.retired.as_deref());
        let mention = |words: &str| {
            let other = self.find_rule(words).ok()??;
            Some(Mention { words: words.to_owned(), id: other.id.to_string(), title: other.title.to_string() })
        };
        indexmap::IndexSet::<&str>::from_iter(named).into_iter().filter_map(mention).collect()
    }
}
