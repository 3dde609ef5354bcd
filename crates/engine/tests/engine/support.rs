use std::ops::{Range, RangeInclusive};

use rollbook_engine::{DiceSource, Die, Distribution, Generator, Library, Odds, Result, Wanted};

/// The seeds of a property test. `ROLLBOOK_TEST_EFFORT=50` tries fifty times as many.
pub fn seeds(usual: u64) -> Range<u64> {
    let effort = std::env::var("ROLLBOOK_TEST_EFFORT").map_or(1, |text| text.parse().expect("a whole number"));
    0..usual * effort
}

/// Seeded choices.
pub struct Draw(Generator);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(Generator::seeded(seed))
    }

    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        let die = Die { lowest: *range.start(), highest: *range.end() };
        self.0.face(&Wanted { die, number: 1, after: None, exploded: false }).unwrap()
    }

    pub fn one_in(&mut self, odds: i64) -> bool {
        self.within(1..=odds) == 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..=choices.len() as i64 - 1) as usize].clone()
    }
}

/// The built-in books, and the book `mine` made of this one file.
pub fn with_book(text: &str) -> Result<Library> {
    let mut library = Library::new();
    library.add_book("mine", vec![("mine/book.rules".into(), text.into())])?;
    Ok(library)
}

/// What the contract promises of every answer of odds.
pub fn assert_well_formed(odds: &Odds, what: &str) {
    assert!((0.0..=1e-12).contains(&odds.error_bound), "{what}: the error bound is {}", odds.error_bound);
    let assert_whole = |name: &str, chances: Vec<f64>| {
        assert!(chances.iter().all(|&chance| chance > 0.0), "{what}: {name} has an entry with no chance");
        // Beyond the bound, only the rounding of floats is allowed for.
        let missing = 1.0 - chances.chunks(500).map(|chunk| chunk.iter().sum::<f64>()).sum::<f64>();
        assert!((-3e-13..=odds.error_bound + 3e-13).contains(&missing), "{what}: {name} lacks {missing:e}");
    };
    if odds.rule.is_some() {
        assert_whole("outcome", odds.outcomes.iter().map(|entry| *entry.1).collect());
    }
    for (name, distribution) in outputs(odds) {
        assert_whole(name, distribution.iter().map(|entry| entry.1).collect());
        let numbers: Vec<f64> = distribution.iter().filter_map(|entry| entry.0.as_f64()).collect();
        assert!(numbers.is_sorted(), "{what}: {name} is out of order");
        assert!(!distribution.iter().rev().skip(1).any(|entry| entry.0.is_null()), "{what}: null is not last");
    }
    assert!(odds.success.is_none_or(|chance| (0.0..=1.0).contains(&chance)), "{what}: success is no chance");
}

/// The total and each consequence.
pub fn outputs(odds: &Odds) -> impl Iterator<Item = (&str, &Distribution)> {
    odds.total.iter().map(|total| ("total", total)).chain(odds.values.iter())
}

/// The `rules` blocks of the language reference, which make one book.
pub fn language_reference() -> String {
    let blocks = include_str!("../../../../docs/language.md").split("```rules").skip(1);
    blocks.map(|block| block.split("```").next().unwrap()).collect()
}
