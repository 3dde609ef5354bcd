use super::describe::RuleSummary;
use super::library::Library;
use crate::base::error::Result;
use crate::base::wording::folded;
use crate::compile::Space;

impl Library {
    /// The rules that mention all these words, best first: in a name, then in the prose or a named difficulty,
    /// then in an input or a ruling of their own.
    pub fn search(&self, words: &str) -> Result<Vec<RuleSummary>> {
        let wanted = folded(words, " ");
        let wanted: Vec<&str> = wanted.split([' ', '/', '.']).filter(|word| !word.is_empty()).collect();
        let mut found = Vec::new();
        for book in self.books() {
            let book = book?;
            for (index, _) in book.contents.each(Space::Rule) {
                let (summary, page) = (book.summary(index), book.compiled(index)?.describe());
                let own = || page.inputs.iter().filter(|input| !input.common);
                let named = own().flat_map(|input| input.names.iter().map(|name| name.0));
                let small_print = own().flat_map(|input| [input.name.as_str(), &input.help]);
                let marks = page.marks.iter().filter(|mark| !mark.common).map(|mark| mark.text.as_str());
                let tiers: [Vec<&str>; 3] = [
                    [summary.id.as_str(), &summary.title]
                        .into_iter()
                        .chain(summary.also.iter().map(|name| name.as_str()))
                        .collect(),
                    page.about.iter().map(String::as_str).chain(named).collect(),
                    small_print.chain(marks).collect(),
                ];
                let tiers = tiers.map(|texts| folded(&texts.join(" "), " "));
                let tier_of = |word: &&str| tiers.iter().position(|text| begins_a_word(text, word));
                if let Some(rank) = wanted.iter().map(tier_of).sum::<Option<usize>>() {
                    found.push((rank, summary));
                }
            }
        }
        found.sort_by_key(|(rank, summary)| (summary.retired.is_some(), *rank));
        Ok(found.into_iter().map(|(_, summary)| summary).collect())
    }
}

fn begins_a_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric))
}

impl super::Book {
    /// As [`Library::search`], within this book.
    pub fn search(&self, words: &str) -> Result<Vec<RuleSummary>> {
        let wanted = folded(words, " ");
        let mut all = self.summaries();
        all.retain(|rule| {
            wanted.split(' ').any(|word| {
                word.len() > 2
                    && begins_a_word(
                        &folded(&format!("{} {}", rule.title, rule.summary), " "),
                        &word[..word.floor_char_boundary(5)],
                    )
            })
        });
        Ok(all)
    }
}
