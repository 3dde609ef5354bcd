//! Any text loads as a book or is refused, and its rules then answer or refuse.
#![no_main]

use rollbook::{Generator, Library};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut library, mut dice) = (Library::new(), Generator::seeded(0));
    let Ok(book) = library.add_book("fuzzed", vec![("fuzzed.rules".to_owned(), text.to_owned())]) else { return };
    for rule in book.rules().take(4) {
        let rule = rule.expect("a book that loaded has compiled");
        let _ = (rule.describe(), rule.run_examples());
        let inputs = rule.draw_inputs(&mut dice);
        if let (Ok(answer), Ok(odds)) = (rule.check(&inputs, &mut dice), rule.odds(&inputs)) {
            assert!((odds.outcomes.iter().map(|outcome| outcome.1).sum::<f64>() - 1.0).abs() < 1e-9);
            assert!(odds.outcomes.get(&answer.outcome).is_some(), "{} has no chance", answer.outcome);
        }
    }
});
