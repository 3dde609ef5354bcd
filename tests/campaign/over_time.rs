//! What must hold of every rule of every book as time passes, and as names change places.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use rollbook::app::reply::{Entries, Overview, Sheets};
use rollbook::app::{Call, CheckRequest, Dice, Request, Seat, Who};
use rollbook::{Book, Library, Rule};
use serde_json::{Value as Json, json};

use crate::every_rule::{Shape, for_every_rule, listed, odds, shapes};
use crate::seeded::for_any;
use crate::table::Table;

fn against(check: &CheckRequest, targets: &[u32]) -> CheckRequest {
    let mut check = check.clone();
    check.with.against = targets.iter().copied().map(Who::from).collect();
    check
}

/// The sample party's other four, in an order that the shape chooses.
fn others(shape: &Shape) -> Vec<u32> {
    let mut others: Vec<_> = (1..=5).filter(|&id| id != shape.actor).collect();
    others.rotate_left(shape.seed as usize % 4);
    others
}

fn is_close(one: &Json, other: &Json) -> bool {
    match (one, other) {
        (Json::Number(one), Json::Number(other)) => (one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-9,
        (Json::Object(one), Json::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(name, own)| other.get(name).is_some_and(|it| is_close(own, it)))
        }
        _ => one == other,
    }
}

/// A consequence may be the first target's, so these leave the consequences out.
fn chances(table: &Table, check: &CheckRequest) -> Option<Json> {
    let odds = odds(table, check).ok()?;
    Some(json!({"success": odds["success"], "outcomes": odds["outcomes"], "mean": odds["total"]["mean"]}))
}

#[test]
fn the_order_of_names_never_changes_the_odds() {
    let compared = RefCell::new(BTreeSet::new());
    for_every_rule(10, |table, rule, shape| {
        let (check, mut targets) = (shape.check(rule), others(shape));
        targets.truncate(2 + (shape.seed >> 8) as usize % 2);
        // The two of a rule that takes exactly two have different parts in it.
        if rule.at_table.most_targets != 2 {
            let first = chances(table, &against(&check, &targets));
            targets.reverse();
            let second = chances(table, &against(&check, &targets));
            assert!(is_close(&json!(first), &json!(second)), "{check:?} vs {targets:?}: {first:?}, then {second:?}");
            compared.borrow_mut().extend(first.map(|_| rule.id().to_owned()));
        }
        let _ = table.run(Request::Check(check));
        true
    });
    assert!(compared.borrow().len() > 60, "only {compared:?} took several");
}

/// The odds of a check, and what it leaves behind, which is then taken back.
fn answer_to(table: &Table, check: &CheckRequest, seed: u64) -> Option<(Json, BTreeMap<String, Json>)> {
    let (odds, dice) = (odds(table, check).ok()?, Dice { seed: Some(seed), ..Dice::default() });
    table.app.run(Seat::GameMaster, Call { dice, ..Request::Check(check.clone()).into() }).unwrap();
    let state = table.state();
    table.scene("undo");
    Some((odds, state))
}

#[test]
fn a_named_target_can_change_the_answer_or_is_refused() {
    for book in Library::new().books().map(Result::unwrap) {
        let heeded = RefCell::new(BTreeMap::new());
        for rule in book.rules().map(Result::unwrap) {
            let table = Table::with_sample(book.id());
            table.scene(match book.id() {
                "fluid" => "set inspector needs_bribe=true\n remember needs_repair inspector",
                "immortal" => "remember disposition grey party friendly",
                _ => "",
            });
            for_any(24, shapes(), |shape| {
                if heeded.borrow().get(rule.id()) == Some(&true) {
                    return;
                }
                let each = others(&shape)
                    .into_iter()
                    .map(|id| answer_to(&table, &against(&shape.check(rule), &[id]), shape.seed));
                let answers: Vec<_> = each.collect();
                if answers.iter().any(Option::is_some) {
                    heeded.borrow_mut().insert(rule.id(), answers.iter().any(|own| *own != answers[0]));
                }
            });
        }
        let idle: Vec<_> = heeded.borrow().iter().filter(|own| !own.1).map(|own| *own.0).collect();
        // Healing has no rules of its own, so its patient is named only for the log.
        assert!(idle.iter().all(|id| *id == "immortal/healing"), "these take a target and never heed it: {idle:?}");
        assert!(heeded.borrow().len() > 15, "only {heeded:?} took one");
    }
}

/// A sample party after a check of each of these rules.
fn after_checks(book: &Book, checks: &[(usize, Shape)]) -> Table {
    let (table, rules) = (Table::with_sample(book.id()), book.rules().map(Result::unwrap).collect::<Vec<_>>());
    table.scene(match book.id() {
        "fluid" => "set tomas hit_points=5000 continuous_damage=1",
        "immortal" => "wren resist-illness vs 12 severity=3 hours=7 --on fever --dice 1\n set korr damage=30",
        _ => "set ana food_days=20",
    });
    for (place, shape) in checks {
        let _ = table.run(Request::Check(shape.check(rules[place % rules.len()])));
    }
    table
}

fn for_any_evening(cases: u32, test: impl Fn(&dyn Fn() -> Table, &[u32], bool)) {
    for book in Library::new().books().map(Result::unwrap) {
        let checks = prop::collection::vec((0..1000usize, shapes()), 60);
        for_any(cases, (checks, prop::collection::vec(1..30u32, 2..5), any::<bool>()), |(checks, pieces, no_rest)| {
            test(&|| after_checks(book, &checks), &pieces, no_rest);
        });
    }
}

fn wait(length: u32, no_rest: bool) -> String {
    if no_rest { format!("wait {length}h --no-rest") } else { format!("wait {length}d") }
}

/// Each piece of a wait ends an encounter, so their count is left out.
fn state_of_the_story(table: &Table) -> BTreeMap<String, Json> {
    let mut state = table.state();
    state.get_mut("\"clock\"").unwrap()["clock"]["encounter"].take();
    state
}

#[test]
fn a_long_wait_equals_its_pieces() {
    let thrown = RefCell::new(0);
    for_any_evening(12, |played, pieces, no_rest| {
        let (piecemeal, at_once, mut faces) = (played(), played(), Vec::new());
        for &piece in pieces {
            let entry = piecemeal.json(&wait(piece, no_rest));
            let rolls = entry["rolls"].as_array().into_iter().flatten();
            faces.extend(rolls.flat_map(|roll| roll["dice"].as_array().unwrap()).map(|own| own["face"].to_string()));
            if entry["stopped"] == true {
                break;
            }
        }
        *thrown.borrow_mut() += faces.len();
        let dice = if faces.is_empty() { String::new() } else { format!(" --dice {}", faces.join(",")) };
        at_once.json(&(wait(pieces.iter().sum(), no_rest) + &dice));
        assert_eq!(state_of_the_story(&at_once), state_of_the_story(&piecemeal));
    });
    assert!(*thrown.borrow() > 0, "no wait threw a die");
}

#[test]
fn undoing_a_wait_restores_everything() {
    for_any_evening(8, |played, pieces, no_rest| {
        let table = played();
        for line in ["wait round", "wait 5m", "wait encounter", "wait rest", &wait(pieces[0], no_rest)] {
            let before = (table.state(), table.json("show"), table.json("log --recap"));
            table.scene(&format!("{line}\n undo"));
            assert_eq!((table.state(), table.json("show"), table.json("log --recap")), before, "{line}");
            table.scene("redo");
        }
    });
}

/// Whether the book says that no time ends it, or that a time of months does.
fn is_declared_lasting(book: &Book, name: &str) -> bool {
    book.sheet().unwrap().memories.get(name).is_none_or(|memory| {
        let with_another = memory.with.as_ref().is_some_and(|other| is_declared_lasting(book, other));
        memory.for_good || memory.lasts_on_subject || memory.until.is_some() || with_another
    })
}

fn a_month_later(table: &Table) {
    for _ in 0..31 {
        table.get::<Entries>(Request::wait("1d".parse().unwrap()));
    }
}

fn leaves_only_what_lasts(book: &Book, rule: &Rule, shape: &Shape, untouched: &Table) -> bool {
    let (table, check) = (Table::with_sample(book.id()), shape.check(rule));
    if table.run(Request::Check(check.clone())).is_err() {
        return false;
    }
    a_month_later(&table);
    let Overview { paused, offers, timers, .. } = table.get(Request::Show);
    assert!(paused.is_empty() && offers.is_empty(), "{check:?}");
    while let Some(left) = listed(&table).pop() {
        let is_long = timers.iter().any(|timer| timer.fact == left.fact) && rule.id().contains("language");
        assert!(is_long || is_declared_lasting(book, &left.name), "{check:?} left {left:?}");
        table.run(Request::ForgetFact { fact: left.fact.unwrap() }).unwrap();
    }
    let sheets = |table: &Table| {
        (1..=5)
            .map(|id| table.get::<Sheets>(Request::Sheets { who: id.into() }))
            .map(|own| json!(own))
            .collect::<Vec<_>>()
    };
    if sheets(&table) == sheets(untouched) {
        assert_eq!(odds(&table, &check), odds(untouched, &check), "{check:?}");
    }
    true
}

#[test]
fn a_month_after_any_check_nothing_bears_on_a_roll_but_what_is_declared_lasting() {
    for book in Library::new().books().map(Result::unwrap) {
        let (untouched, proved) = (Table::with_sample(book.id()), RefCell::new(0));
        a_month_later(&untouched);
        for rule in book.rules().map(Result::unwrap) {
            for_any(8, shapes(), |shape| {
                *proved.borrow_mut() += usize::from(leaves_only_what_lasts(book, rule, &shape, &untouched));
            });
        }
        assert!(*proved.borrow() > book.rule_names().count());
    }
}
