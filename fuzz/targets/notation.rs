//! Any text is rolled or refused, and a roll lies within its odds.
#![no_main]

use rollbook::{Expression, Generator};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(expression) = Expression::parse(text) else { return };
    let (rolled, odds) = (expression.explain(&mut Generator::seeded(0)), expression.odds());
    let Some((total, error_bound)) = odds.ok().and_then(|odds| Some((odds.total?, odds.error_bound))) else { return };
    assert!(error_bound <= 1e-12);
    assert!((total.iter().map(|entry| entry.1).sum::<f64>() - 1.0).abs() < 1e-9);
    if let Ok(rolled) = rolled {
        assert!(total.chance(&rolled.total.into()) > 0.0, "{} has no chance", rolled.total);
    }
});
