//! Every rule of every built-in book, on inputs drawn from its declarations.

use std::sync::LazyLock;

use rollbook_engine::{ErrorKind, Generator, Inputs, Library, Rule};

use crate::every_face::{Counted, assert_rule_agrees, outputs_of};
use crate::support::{assert_well_formed, language_reference, seeds, with_book};

static LIBRARY: LazyLock<Library> = LazyLock::new(Library::new);

fn every_rule() -> impl Iterator<Item = &'static Rule> {
    LIBRARY.books().flat_map(|book| book.unwrap().rules()).map(Result::unwrap)
}

/// Drawn inputs that the rule answers, each with its request in words. All others must be plainly refused.
fn answered_inputs(rule: &Rule, wanted: u64) -> Vec<(Inputs, String)> {
    let answered = |seed| {
        let mut dice = Generator::seeded(seed);
        let inputs = rule.draw_inputs(&mut dice);
        let given: Vec<_> = inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let what = format!("{} {}", rule.id(), given.join(" "));
        match rule.check(&inputs, &mut dice).and_then(|_| rule.odds(&inputs)) {
            Ok(odds) => assert_well_formed(&odds, &what),
            Err(refusal) => {
                let is_plain = [ErrorKind::BadInput, ErrorKind::MissingInput, ErrorKind::Forbidden];
                assert!(is_plain.contains(&refusal.kind()), "{what}: {refusal}");
                return None;
            }
        }
        Some((inputs, what))
    };
    let found: Vec<_> = seeds(50 * wanted).filter_map(answered).take(seeds(wanted).count()).collect();
    assert!(!found.is_empty(), "{} refuses every drawn input", rule.id());
    found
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
    assert!(every_rule().all(|rule| !answered_inputs(rule, 25).is_empty()));
}

#[test]
fn every_rules_odds_agree_with_playing_every_face() {
    let draws = every_rule().flat_map(|rule| answered_inputs(rule, 3).into_iter().map(move |drawn| (rule, drawn)));
    let in_full: Vec<_> = draws.map(|(rule, (inputs, what))| assert_rule_agrees(rule, &inputs, 1500, &what)).collect();
    let compared = in_full.iter().filter(|&&in_full| in_full).count();
    assert!(2 * compared > in_full.len(), "only {compared} of {} were compared in full", in_full.len());
}

/// This reaches the long procedures, whose sequences of faces are too many to play.
#[test]
fn every_rules_rolls_agree_with_its_odds() {
    const ROLLS: f64 = 1000.0;
    let mut dice = Generator::seeded(1);
    for rule in every_rule() {
        for (inputs, what) in answered_inputs(rule, 2) {
            let mut rolled = Counted::default();
            (0..ROLLS as usize).for_each(|_| rolled.add(outputs_of(rule.check(&inputs, &mut dice).unwrap()), 1.0));
            for (name, value, count, chance) in rolled.beside(&rule.odds(&inputs).unwrap()) {
                let (expected, deviation) = (ROLLS * chance, (ROLLS * chance * (1.0 - chance).abs()).sqrt());
                assert!(
                    (count - expected).abs() <= 6.0 * deviation + 4.0 && (chance > 0.0 || count == 0.0),
                    "{what}: {name} = {value} came up {count} times, where the odds expect {expected}"
                );
            }
        }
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
