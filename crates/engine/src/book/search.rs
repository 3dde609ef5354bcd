//! Finding rules by plain words.
//!
//! Each word of a rule has a weight by where it stands. A rule scores that weight for each word of the question, times
//! how rare the word is in its book, and more where two of them stand side by side in both.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::describe::RuleSummary;
use super::library::Library;
use super::rulebook::{Book, once};
use crate::base::error::Result;
use crate::base::wording::listed;
use crate::compile::Space;
use crate::syntax::tree::Item;

/// Words that tell nothing of what is done.
const IDLE: &str = "a an the to of for in on at by with from into onto as and or but if it its is are was be been am i me my \
    we us our you your he him his she her they them their this that these those there do does did can could would will \
    want wants try tries trying attempt some someone somebody something s t d ll m re ve please just so then than very";

/// The weight of a word in a rule's own name, and in its skill's or an old one.
const NAME: f64 = 3.0;
const SKILL: f64 = 1.5;
/// As a whole phrase of its everyday words, as the first word of one, and elsewhere in one.
const EVERYDAY: [f64; 3] = [2.6, 2.0, 1.5];
/// In its first sentence, in the rest of its prose or a named difficulty, and in an input or a ruling.
const PROSE: [f64; 3] = [1.4, 0.6, 0.2];
/// What a second mention adds, as a share of its weight.
const AGAIN: f64 = 0.15;
/// A word that the book lacks counts this much as the longer words that it begins, or those that it nearly spells.
const GUESSED: f64 = 0.7;
/// A rule that lacks some of the words is listed if it scores this share of the best.
const LISTED: f64 = 0.3;
/// No question has more words than this that matter.
const WORDS: usize = 40;

/// For each stem, and each pair of them with a space between, the rules that have it and its weight in each.
#[derive(Debug, Default)]
pub struct Index {
    rules: Vec<RuleSummary>,
    weights: FxHashMap<SmolStr, Vec<(usize, f64)>>,
    /// Each word as the book spells it, with its stem.
    spellings: FxHashMap<SmolStr, SmolStr>,
}

fn words(text: &str) -> Vec<String> {
    let is_idle = |word: &&str| word.is_empty() || IDLE.split(' ').any(|idle| idle == *word);
    text.to_lowercase()
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !is_idle(word))
        .map(str::to_owned)
        .collect()
}

fn stem(word: &str) -> SmolStr {
    Stemmer::create(Algorithm::English).stem(word).as_ref().into()
}

impl Index {
    fn note(&mut self, key: SmolStr, weight: f64) {
        let (rule, each) = (self.rules.len(), self.weights.entry(key).or_default());
        match each.last_mut().filter(|last| last.0 == rule) {
            Some((_, sum)) => *sum = (sum.max(weight) + AGAIN * sum.min(weight)).min(sum.max(2.0 * weight)),
            None => each.push((rule, weight)),
        }
    }

    /// Adds a text to the rule that is being read. `weight` is given a word's place and how many there are.
    fn add(&mut self, text: &str, weight: impl Fn(usize, usize) -> f64) {
        let stem_of = |word: String| self.spellings.entry(word.into()).or_insert_with_key(|word| stem(word)).clone();
        let stems: Vec<_> = words(text).into_iter().map(stem_of).collect();
        stems.iter().enumerate().for_each(|(place, stem)| self.note(stem.clone(), weight(place, stems.len())));
        for pair in stems.windows(2).filter(|_| weight(1, 2) > PROSE[1]) {
            self.note(pair.join(" ").into(), weight(1, 2));
        }
    }

    fn of(book: &Book) -> Result<Self> {
        let mut index = Self::default();
        for (place, _) in book.contents.each(Space::Rule) {
            let (summary, page) = (book.summary(place), book.compiled(place)?.describe());
            let (skill, own_name) = summary.name().split_once('.').unwrap_or(("", summary.name()));
            let own_title = summary.title.rsplit(": ").next().unwrap_or_default();
            let name = if words(own_title) == words(own_name) {
                own_name.to_owned()
            } else {
                format!("{own_title} {own_name}")
            };
            index.add(&name, |_, count| NAME * if count > 1 { 0.75 } else { 1.0 });
            summary.also.iter().map(SmolStr::as_str).chain([skill]).for_each(|name| index.add(name, |_, _| SKILL));
            let found_by =
                book.contents.find(Space::Finding, summary.name()).map(|own| &book.contents.declaration(own).item);
            for phrase in if let Some(Item::Find(texts)) = found_by { &texts[..] } else { &[] }
                .iter()
                .flat_map(|text| text.split(','))
            {
                index.add(phrase, |place, count| EVERYDAY[usize::from(count > 1) + place.min(1)]);
            }
            index.add(&summary.summary, |_, _| PROSE[0]);
            let inputs = || page.inputs.iter().filter(|input| !input.common);
            let prose = page.about.iter().map(|about| about.strip_prefix(&summary.summary).unwrap_or(about));
            prose
                .chain(inputs().flat_map(|input| input.names.iter().map(|name| name.0)))
                .for_each(|text| index.add(text, |_, _| PROSE[1]));
            let marks = page.marks.iter().filter(|mark| !mark.common).map(|mark| mark.text.as_str());
            let small_print =
                inputs().flat_map(|input| [input.name.as_str(), &input.help]).chain(marks).chain([book.id()]);
            small_print.for_each(|text| index.add(text, |_, _| PROSE[2]));
            index.rules.push(summary);
        }
        Ok(index)
    }

    /// The stems that a word may stand for, each with how much it counts.
    fn meanings(&self, word: &str) -> Vec<(SmolStr, f64)> {
        let (own, letters) = (stem(word), word.chars().count());
        let is_telling =
            |stem: &SmolStr| self.weights.get(stem).is_some_and(|each| each.iter().any(|own| own.1 > PROSE[1]));
        let guessed = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
            let known = self.spellings.iter().filter(|(spelling, _)| test(spelling));
            known.map(|(_, stem)| (stem.clone(), GUESSED)).collect()
        };
        let mut meanings = vec![(own.clone(), 1.0)];
        if !is_telling(&own) && letters > 2 {
            meanings.extend(guessed(&|spelling| spelling.starts_with(word)));
        }
        if meanings.len() == 1 && !self.weights.contains_key(&own) && (4..30).contains(&letters) {
            // A short word with one letter changed is most often another word.
            let slips = 1 + letters / 8;
            let is_near = |spelling: &str, typed: &str| {
                let is_slip =
                    letters > 5 || spelling.len() != typed.len() || spelling.chars().all(|own| typed.contains(own));
                spelling.chars().next() == typed.chars().next()
                    && is_slip
                    && strsim::osa_distance(spelling, typed) <= slips
            };
            meanings.extend(guessed(&|spelling| is_near(spelling, word) || own.len() > 4 && is_near(spelling, &own)));
        }
        meanings
    }

    /// Each rule's best score for any of these keys.
    fn scores(&self, keys: &[(SmolStr, f64)]) -> Vec<f64> {
        let mut scores = vec![0.0f64; self.rules.len()];
        for (each, share) in keys.iter().filter_map(|(key, share)| Some((self.weights.get(key)?, share))) {
            let spread: f64 = each.iter().map(|own| own.1.min(1.0)).sum();
            let rarity = (1.0 + self.rules.len() as f64 / (1.0 + spread)).ln();
            each.iter().for_each(|&(rule, weight)| scores[rule] = scores[rule].max(share * weight * rarity));
        }
        scores
    }

    fn search(&self, question: &str) -> Vec<(f64, &RuleSummary)> {
        let words: Vec<_> = words(question).into_iter().take(WORDS).collect();
        let meanings: Vec<_> = words.iter().map(|word| self.meanings(word)).collect();
        let each: Vec<_> = meanings.iter().map(|meanings| self.scores(meanings)).collect();
        // Two words may be a phrase of the book's, or one word of it: "pick pocket".
        let of_pair = |(place, pair): (usize, &[Vec<(SmolStr, f64)>])| {
            let phrases = pair[0].iter().take(8).flat_map(|one| {
                pair[1].iter().take(8).map(|other| (format!("{} {}", one.0, other.0).into(), 0.6 * one.1 * other.1))
            });
            self.scores(&Vec::from_iter(phrases.chain([(stem(&words[place..place + 2].concat()), 1.0)])))
        };
        let pairs: Vec<_> = meanings.windows(2).enumerate().map(of_pair).collect();
        let score = |(place, rule): (usize, &RuleSummary)| {
            let sum: f64 = each.iter().chain(&pairs).map(|scores| scores[place]).sum();
            sum * if rule.retired.is_some() { 0.5 } else { 1.0 }
        };
        let scores: Vec<_> = self.rules.iter().enumerate().map(score).collect();
        let least = LISTED * scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let has_all = |place: usize| {
            each.iter().all(|scores| scores[place] > 0.0) && (!each.is_empty() || question.trim().is_empty())
        };
        let is_listed = |&place: &usize| scores[place] >= least || has_all(place);
        (0..scores.len()).filter(is_listed).map(|place| (scores[place], &self.rules[place])).collect()
    }
}

fn best_first(mut found: Vec<(f64, &RuleSummary)>) -> Vec<RuleSummary> {
    found.sort_by(|one, other| one.1.retired.is_some().cmp(&other.1.retired.is_some()).then(other.0.total_cmp(&one.0)));
    found.into_iter().map(|(_, rule)| rule.clone()).collect()
}

/// What to offer for a name that is no rule's: the one that it nearly spells and the best that search finds or, with
/// none that near, the best few.
pub(super) fn guesses(near: Option<String>, found: Result<Vec<RuleSummary>>) -> Option<String> {
    let found = found.into_iter().flatten().take(if near.is_some() { 1 } else { 3 }).map(|rule| rule.id);
    let ids = indexmap::IndexSet::<String>::from_iter(near.into_iter().chain(found));
    (!ids.is_empty()).then(|| format!("did you mean {}?", listed(ids.iter().map(|id| format!("`{id}`")), "or")))
}

impl Book {
    fn scored(&self, words: &str) -> Result<Vec<(f64, &RuleSummary)>> {
        Ok(once(&self.index, || Index::of(self))?.search(words))
    }

    /// The rules that fit these words, the best first and the retired last. Endings and a slip in spelling do not
    /// matter. With no words, it gives them all.
    pub fn search(&self, words: &str) -> Result<Vec<RuleSummary>> {
        self.scored(words).map(best_first)
    }
}

impl Library {
    /// As [`Book::search`], in every book.
    pub fn search(&self, words: &str) -> Result<Vec<RuleSummary>> {
        Ok(best_first(self.books().map(|book| book?.scored(words)).collect::<Result<Vec<_>>>()?.concat()))
    }
}
