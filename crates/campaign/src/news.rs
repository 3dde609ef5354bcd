//! What has changed, in words.

use indexmap::IndexSet;
use rollbook_engine::{Result, Value};

use crate::Campaign;
use crate::campaign::opened;
use crate::stored::{Fact, Key};

pub enum News {
    /// A memory is over.
    Ended(String),
    /// A fact has another value.
    Changed(String),
    /// A fact has the same value, until another time.
    Prolonged(String),
}

impl Campaign<'_> {
    /// How a fact differs from what it was. A memory that the book keeps quiet ends with no news.
    pub(crate) fn news_of(&self, key: &Key, before: &Fact) -> Result<Option<News>> {
        let (Some(declared), fact) = (self.declared(key)?, self.peek::<Fact>(key)?.unwrap_or_default()) else {
            return Ok(None);
        };
        let (was, now) = (before.current(&declared, None), fact.current(&declared, None));
        if was == now {
            let is_prolonged = !fact.holds_nothing() && fact.timed != before.timed;
            return is_prolonged.then(|| self.in_words(key, &fact, &declared).map(News::Prolonged)).transpose();
        }
        if let Some(memory) = self.memory_of(key).filter(|_| fact.holds_nothing() && now.is_nothing()) {
            let is_quiet = memory.quiet || memory.with.is_some() && memory.over.is_none();
            return (!is_quiet).then(|| self.over(key).map(News::Ended)).transpose();
        }
        let had_lain_over = before.timed.iter().any(|edit| !edit.delayed);
        let is_number = |value: &Value| !declared.is_memory && value.ratio().is_ok();
        let change = if had_lain_over && fact.timed.is_empty() && fact.value == before.value {
            format!("{} is back to {}", self.label(key)?, self.with_names(now)?.in_words())
        } else if is_number(&was) && is_number(&now) {
            let way = if now.order(&was).is_gt() { "up" } else { "down" };
            format!("{}, {way} from {was:#}", self.stated(key, &now)?)
        } else {
            self.stated(key, &now)?
        };
        Ok(Some(News::Changed(change + &self.ending(key, &fact, &declared)?)))
    }

    /// The facts that have changed since the last entry, but for these, and then the conditions that have begun.
    pub(crate) fn other_news(&self, told: &[Key]) -> Result<Vec<String>> {
        let mut lines = self.changed_facts(told)?.into_iter().map(|(_, line)| line).collect::<Vec<_>>();
        lines.extend(self.new_conditions(self.changes.keys())?);
        Ok(lines)
    }

    pub(crate) fn changed_facts(&self, told: &[Key]) -> Result<Vec<(&Key, String)>> {
        let (told, mut news) = (told.iter().collect::<IndexSet<_>>(), Vec::new());
        let is_news =
            |key: &Key| key.is_fact() && !told.contains(key) && self.memory_of(key).is_none_or(|own| !own.quiet);
        for (key, [before, _]) in self.changes.iter().filter(|(key, [before, now])| before != now && is_news(key)) {
            let before = before.clone().map(|held| opened(key, held)).transpose()?.unwrap_or_default();
            if let Some(News::Ended(line) | News::Changed(line)) = self.news_of(key, &before)? {
                news.push((key, line));
            }
        }
        Ok(news)
    }
}
