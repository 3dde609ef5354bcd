use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Tries the same cases on every run, and shrinks one that panics. `ROLLBOOK_TEST_EFFORT=50` tries fifty times as many.
pub fn for_any<S: Strategy>(usual_cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let effort = std::env::var("ROLLBOOK_TEST_EFFORT").map_or(1, |text| text.parse().expect("a whole number"));
    let (cases, rng_seed) = (usual_cases * effort, RngSeed::Fixed(0));
    let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    let result = TestRunner::new(config).run(&strategy, |case| {
        test(case);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure:.2000}", failure = failure.to_string()));
}
