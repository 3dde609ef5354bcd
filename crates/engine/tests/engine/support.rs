use std::cell::Cell;
use std::fmt::{self, Debug};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rollbook_engine::{Distribution, Library, Odds, Result};

/// The same cases on every run. `ROLLBOOK_TEST_EFFORT=50` tries fifty times as many.
pub fn config(usual_cases: u32) -> Config {
    let effort = std::env::var("ROLLBOOK_TEST_EFFORT").map_or(1, |text| text.parse().expect("a whole number"));
    Config {
        cases: usual_cases * effort,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 10_000,
        ..Config::default()
    }
}

/// Runs a property test, and returns how many cases gave true and how many were tried. A case fails by panicking,
/// and is then shrunk.
pub fn count_cases<S: Strategy>(usual_cases: u32, strategy: S, test: impl Fn(S::Value) -> bool) -> (u32, u32) {
    let (mut runner, counted) = (TestRunner::new(config(usual_cases)), Cell::new(0));
    let result = runner.run(&strategy, |case| {
        counted.set(counted.get() + u32::from(test(case)));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    (counted.get(), runner.config().cases)
}

/// Generated text, which a failure shows with no escapes so that it can be copied.
pub struct Text(pub String);

impl Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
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
    let pages = [include_str!("../../../../docs/language.md"), include_str!("../../../../docs/language-campaigns.md")];
    let blocks = pages.into_iter().flat_map(|page| page.split("```rules").skip(1));
    blocks.map(|block| block.split("```").next().unwrap()).collect()
}
