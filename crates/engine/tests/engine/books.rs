//! Every rule of every built-in book, on inputs drawn from its declarations.

use std::cell::Cell;
use std::sync::LazyLock;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRunner};
use rollbook_engine::{ErrorKind, Generator, Inputs, Library, Rule};

use crate::every_face::{Counted, assert_rule_agrees, outputs_of};
use crate::support::{assert_well_formed, config, language_reference, with_book};

static LIBRARY: LazyLock<Library> = LazyLock::new(Library::new);

fn every_rule() -> impl Iterator<Item = &'static Rule> {
    LIBRARY.books().flat_map(|book| book.unwrap().rules()).map(Result::unwrap)
}

/// Inputs that the rule draws for itself, and a seed for its dice. A failure shrinks by leaving inputs out.
fn drawn_inputs(rule: &Rule) -> impl Strategy<Value = (Inputs, u64)> {
    any::<[u64; 2]>().no_shrink().prop_flat_map(|[inputs_seed, dice_seed]| {
        let drawn = rule.draw_inputs(&mut Generator::seeded(inputs_seed));
        // Each flag starts as true, and shrinks to false.
        vec(weighted(1.0), drawn.iter().count()).prop_map(move |is_kept| {
            let kept = drawn.iter().zip(is_kept).filter(|entry| entry.1);
            (kept.map(|((name, value), _)| (name, value.clone())).collect(), dice_seed)
        })
    })
}

/// Tests drawn inputs that the rule answers, given dice and the request in words. All others must be plainly refused.
fn for_answered_inputs(rule: &Rule, usual_cases: u32, test: impl Fn(&Inputs, &mut Generator, &str)) {
    let (config, answered) = (config(usual_cases), Cell::new(false));
    let mut runner = TestRunner::new(Config { max_global_rejects: 50 * config.cases, ..config });
    let result = runner.run(&drawn_inputs(rule), |(inputs, seed)| {
        let mut dice = Generator::seeded(seed);
        let given: Vec<_> = inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let what = format!("{} {}", rule.id(), given.join(" "));
        match rule.check(&inputs, &mut dice).and_then(|_| rule.odds(&inputs)) {
            Ok(odds) => assert_well_formed(&odds, &what),
            Err(refusal) => {
                let is_plain = [ErrorKind::BadInput, ErrorKind::MissingInput, ErrorKind::Forbidden];
                assert!(is_plain.contains(&refusal.kind()), "{what}: {refusal}");
                return Err(TestCaseError::reject("the rule refuses these inputs"));
            }
        }
        answered.set(true);
        test(&inputs, &mut dice, &what);
        Ok(())
    });
    match result {
        // A rule that refuses most draws runs out of them early, and is tested on those that it answered.
        Ok(()) | Err(TestError::Abort(_)) => assert!(answered.get(), "{} refuses every drawn input", rule.id()),
        Err(failure) => panic!("{failure}"),
    }
}

#[test]
fn every_book_compiles_and_its_examples_hold() {
    LIBRARY.books().for_each(|book| book.unwrap().compile().unwrap());
    for rule in every_rule() {
        let examples = rule.run_examples().unwrap_or_else(|fault| panic!("{fault}"));
        assert!(examples > 0, "{} has no example for its page", rule.id());
    }
}

#[test]
fn every_rule_answers_or_refuses_and_its_odds_add_up() {
    every_rule().for_each(|rule| for_answered_inputs(rule, 25, |_, _, _| {}));
}

#[test]
fn every_rules_odds_agree_with_playing_every_face() {
    let (compared, tried) = (Cell::new(0), Cell::new(0));
    for rule in every_rule() {
        for_answered_inputs(rule, 3, |inputs, _, what| {
            compared.set(compared.get() + u32::from(assert_rule_agrees(rule, inputs, 1500, what)));
            tried.set(tried.get() + 1);
        });
    }
    let (compared, tried) = (compared.get(), tried.get());
    assert!(2 * compared > tried, "only {compared} of {tried} were compared in full");
}

/// This reaches the long procedures, whose sequences of faces are too many to play.
#[test]
fn every_rules_rolls_agree_with_its_odds() {
    const ROLLS: f64 = 1000.0;
    for rule in every_rule() {
        for_answered_inputs(rule, 2, |inputs, dice, what| {
            let mut rolled = Counted::default();
            (0..ROLLS as usize).for_each(|_| rolled.add(outputs_of(rule.check(inputs, dice).unwrap()), 1.0));
            for (name, value, count, chance) in rolled.beside(&rule.odds(inputs).unwrap()) {
                let (expected, deviation) = (ROLLS * chance, (ROLLS * chance * (1.0 - chance).abs()).sqrt());
                assert!(
                    (count - expected).abs() <= 6.0 * deviation + 4.0 && (chance > 0.0 || count == 0.0),
                    "{what}: {name} = {value} came up {count} times, where the odds expect {expected}"
                );
            }
        });
    }
}

#[test]
fn the_language_reference_is_a_book_that_passes_its_examples() {
    let library = with_book(&language_reference()).unwrap();
    let rules: Vec<_> = library.book("mine").unwrap().rules().map(Result::unwrap).collect();
    assert!(rules.len() >= 3);
    for rule in rules {
        assert!(rule.run_examples().unwrap() > 0, "{} has no example", rule.id());
        assert!(rule.try_out(60).unwrap().unseen.is_empty(), "{} has an outcome that cannot occur", rule.id());
    }
}

/// Each request is rolled with the seeds 1 and 2.
fn explanations(requests: &[&str]) -> String {
    let explained = |request: &str, seed| {
        let mut words = request.split(' ');
        let rule = LIBRARY.rule(words.next().unwrap()).unwrap();
        let inputs: Inputs = words.map(|word| word.split_once('=').unwrap()).collect();
        let answer = rule.check(&inputs, &mut Generator::seeded(seed)).unwrap_or_else(|why| panic!("{request}: {why}"));
        format!("$ {request} --seed {seed}\n{}\n\n", answer.explanation.join("\n"))
    };
    requests.iter().flat_map(|request| [1, 2].map(|seed| explained(request, seed))).collect()
}

#[test]
fn earthdawn_explains_itself() {
    insta::assert_snapshot!(explanations(&[
        "earthdawn/fishing rank=4 attribute=6 difficulty=6",
        "earthdawn/physician rank=3 attribute=6 difficulty=flu bonus=-2",
        "earthdawn/seduction rank=4 attribute=7 difficulty=6",
        "earthdawn/trading rank=4 attribute=7 difficulty=6",
    ]));
}

#[test]
fn immortal_legacy_explains_itself() {
    insta::assert_snapshot!(explanations(&[
        "immortal/check rank=3 attribute=4 difficulty=15",
        "immortal/animal-control.befriend rank=5 attribute=4 disposition=malign opponent=2",
        "immortal/negotiate.haggle rank=9 attribute=8 opponent_result=15 price=50",
        "immortal/perform.ensemble party=12,10,14",
    ]));
}

#[test]
fn the_target_roll_game_explains_itself() {
    insta::assert_snapshot!(explanations(&[
        "fluid/check rank=3 attribute=1 difficulty=12",
        "fluid/athletics.swim rank=6 difficulty=choppy",
        "fluid/sneak.hide rank=4 cover=partial opponents=0,2",
        "fluid/survival.navigate rank=4 difficulty=15 hours=3",
    ]));
}
