//! Good texts with slips of the pen in them: each is answered or refused, and nothing panics.

use std::panic::catch_unwind;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;
use rollbook_engine::{Error, Expression, Generator};

use crate::support::{Text, count_cases, language_reference, with_book};

const STRAYS: &[&str] =
    &["null", "0", "-", "[]", "d6", "9223372036854775807", "1.5", "é", "≥", "\n", "\"", "'a'", "!", ""];

/// The text with one or two of its words and signs dropped or replaced, or with others put before them.
fn mangled(text: &str) -> impl Strategy<Value = Text> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let pieces = text.as_bytes().chunk_by(|one, next| is_letter(one) && is_letter(next));
    let pieces: Vec<&str> = pieces.map(|piece| str::from_utf8(piece).unwrap()).collect();
    // With no stray, the new piece is a copy of another in the text.
    let edit = (any::<Index>(), proptest::option::of(select(STRAYS)), any::<Index>(), weighted(0.25));
    vec(edit, 1..=2).prop_map(move |edits| {
        let mut pieces = pieces.clone();
        for (place, stray, copied, inserts) in edits {
            let other = stray.unwrap_or(*copied.get(&pieces));
            let places: Vec<_> = (0..pieces.len()).filter(|&place| pieces[place] != " ").collect();
            match (*place.get(&places), inserts) {
                (place, true) => pieces.insert(place, other),
                (place, false) => pieces[place] = other,
            }
        }
        Text(pieces.concat())
    })
}

/// Whether it was answered. A refusal's caret must lie within its line, or it could not be drawn.
fn is_answered(text: &str, attempt: fn(&str) -> Result<(), Error>) -> bool {
    let result = catch_unwind(|| attempt(text)).unwrap_or_else(|_| panic!("this panics:\n{text}"));
    let place = result.as_ref().err().and_then(Error::place);
    assert!(place.is_none_or(|place| place.text.get(place.range.clone()).is_some()), "{text}\n{place:?}");
    result.is_ok()
}

#[test]
fn a_mangled_book_is_played_or_refused() {
    let play = |text: &str| {
        let mut dice = Generator::seeded(0);
        for rule in with_book(text)?.book("mine")?.rules() {
            let (rule, mut inputs) = (rule?, Vec::new());
            assert_eq!(rule.describe().id, rule.id());
            inputs.resize_with(4, || rule.draw_inputs(&mut dice));
            for inputs in inputs {
                // Either may refuse; a rule that cannot be played is spared the long wait for its odds.
                let _ = rule.check(&inputs, &mut dice).and_then(|_| rule.odds(&inputs));
            }
        }
        Ok(())
    };
    let (loaded, tried) = count_cases(2000, mangled(&language_reference()), |text| is_answered(&text.0, play));
    assert!((100..tried).contains(&loaded), "{loaded} of them loaded");
}

#[test]
fn a_mangled_expression_is_rolled_or_refused() {
    let texts = [
        "3x 4d6r1!kh3 + {d8, 2dF+1}dl1 # note",
        "floor((d4)d(2*3)/2) ** 2 % 5 ≥ max(d%, 1.5)[luck]",
        "5d10!!>=9min2cs>=8f1 − 2d6!p<=1 // -(d20>=15)",
    ];
    let roll = |text: &str| {
        let parsed = Expression::parse(text)?;
        parsed.explain(&mut Generator::seeded(0)).and_then(|_| parsed.odds()).map(drop)
    };
    let (rolled, tried) = count_cases(5000, Union::new(texts.map(mangled)), |text| is_answered(&text.0, roll));
    assert!((100..tried).contains(&rolled), "{rolled} of them were rolled");
}
