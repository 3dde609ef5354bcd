//! The words that lead to a book's rules.

use smol_str::SmolStr;

use super::rulebook::Book;
use crate::base::error::Result;
use crate::compile::{Space, listed_words};
use crate::program::{Sense, Word};

impl Book {
    /// Each word that has a meaning, with its declaration's place. A spelling comes before a list that holds it.
    fn spellings(&self) -> Result<Vec<(SmolStr, usize)>> {
        let (mut spelt, mut listed) = (Vec::new(), Vec::new());
        for (index, word) in self.contents.each(Space::Word) {
            spelt.extend((!word.name.text.contains([' ', '.'])).then(|| (word.name.text.clone(), index)));
            let words = listed_words(&self.contents, &word.name)?;
            listed.extend(words.iter().filter_map(|word| Some((SmolStr::from(word.as_str()?), index))));
        }
        Ok([spelt, listed].concat())
    }

    #[doc(hidden)]
    pub fn words(&self) -> Result<Vec<SmolStr>> {
        Ok(self.spellings()?.into_iter().map(|(word, _)| word).collect())
    }

    /// What a word means. A rule that a table's own book adds under that name comes before it.
    #[doc(hidden)]
    pub fn word(&self, word: &str) -> Result<Option<&Word>> {
        let layer = |index: usize| self.contents.entries[index].layer;
        let found = self.spellings()?.into_iter().find(|own| own.0 == word).map(|own| own.1);
        let rule = self.contents.find(Space::Rule, word);
        let found = found.filter(|&index| rule.is_none_or(|rule| layer(rule) <= layer(index)));
        found.map(|index| self.compiled_word(index)).transpose()
    }

    /// What a subject of this field means, on a sheet that has it.
    #[doc(hidden)]
    pub fn word_for_subjects(&self, field: &str) -> Result<Option<&Word>> {
        self.contents.find(Space::Word, &format!("actor.{field}")).map(|index| self.compiled_word(index)).transpose()
    }

    /// Compiles every word, and refuses an input that its own rule lacks.
    pub(super) fn check_words(&self) -> Result<()> {
        self.spellings()?;
        for (index, word) in self.contents.each(Space::Word) {
            for (_, sense) in &self.compiled_word(index)?.meanings {
                if let Sense::Means { name, inputs, .. } = sense
                    && self.contents.wrote(word.span)
                    && self.word(name)?.is_none()
                {
                    let mut inputs = inputs.iter().filter(|(input, _)| input != "subject");
                    let known = inputs.try_for_each(|(input, _)| self.rule(name)?.known_input(input).map(drop));
                    known.map_err(|unknown| self.contents.locate(unknown.at(word.name.span)))?;
                }
            }
        }
        Ok(())
    }
}
