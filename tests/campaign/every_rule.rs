//! What must hold of every rule of every book, in a campaign of its sample party.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use rollbook::app::reply::{Overview, Remembered, Sheets};
use rollbook::app::{CheckRequest, Request, Side, Who};
use rollbook::{ErrorKind, Generator, Inputs, Kind, Library, Refusal, Rule, Value};
use serde_json::{Value as Json, json};

use crate::seeded::for_any;
use crate::table::Table;
use crate::{fluid, immortal};

/// How a check is put, for any rule. A sample party has three characters, and then two NPCs.
#[derive(Clone, Debug)]
pub struct Shape {
    pub actor: u32,
    target: Option<u32>,
    subject: Option<&'static str>,
    pub seed: u64,
    /// Which of the drawn inputs are given. The rest are looked up.
    given: u64,
}

pub fn shapes() -> impl Strategy<Value = Shape> {
    let subject = prop::option::of(prop::sample::select(&["dragons", "the old gate", "bo"]));
    let given = prop_oneof![Just(u64::MAX), any::<u64>(), Just(0)];
    (1..=4u32, prop::option::weighted(0.7, 2..=5u32), subject, any::<u64>(), given)
        .prop_map(|(actor, target, subject, seed, given)| Shape { actor, target, subject, seed, given })
}

impl Shape {
    fn inputs(&self, rule: &Rule, turn: u64) -> Inputs {
        rule.draw_inputs(&mut Generator::seeded(self.seed.wrapping_add(turn)))
    }

    pub fn check(&self, rule: &Rule) -> CheckRequest {
        let mut check = CheckRequest::new(self.actor, rule.id());
        check.with.against.extend(
            self.target.filter(|_| rule.at_table.most_targets > 0 || self.seed.is_multiple_of(8)).map(Who::from),
        );
        check.how.subject = self.subject.map(str::to_owned);
        let drawn = self.inputs(rule, 0);
        let given = drawn.iter().enumerate().filter(|(place, _)| self.given >> (place % 64) & 1 == 1);
        check.with.inputs = given.map(|(_, (name, value))| (name, value.clone())).collect();
        check
    }
}

/// Plays each book's rules one after another in one campaign, so that each meets what the others left. `test` says
/// whether it put the rule to the proof, and nine rules in ten must have been.
pub fn for_every_rule(cases: u32, test: impl Fn(&Table, &Rule, &Shape) -> bool) {
    for book in Library::new().books().map(Result::unwrap) {
        let rules: Vec<_> = book.rules().map(Result::unwrap).collect();
        let proved = RefCell::new(BTreeSet::new());
        for_any(cases, prop::collection::vec(shapes(), rules.len()), |shapes| {
            let table = Table::with_sample(book.id());
            let each = rules.iter().zip(&shapes).filter(|(rule, shape)| test(&table, rule, shape));
            each.for_each(|(rule, _)| _ = proved.borrow_mut().insert(rule.id()));
        });
        let left: Vec<_> = rules.iter().map(|rule| rule.id()).filter(|id| !proved.borrow().contains(id)).collect();
        assert!(left.len() * 10 <= rules.len(), "never put to the proof: {left:?}");
    }
}

pub fn odds(table: &Table, check: &CheckRequest) -> Result<Json, Json> {
    let reply = table.run(Request::Odds(Side::Check(check.clone()).into()));
    reply.map(|reply| json!(reply)).map_err(|refusal| json!(Refusal::from(&refusal))["error"].clone())
}

#[test]
fn each_row_of_a_table_is_the_odds_asked_singly() {
    for_every_rule(10, |table, rule, shape| {
        let (mut check, one, other) = (shape.check(rule), shape.inputs(rule, 1), shape.inputs(rule, 2));
        let page = rule.describe();
        let is_list = |name| page.inputs.iter().any(|own| own.name == name && matches!(own.kind, Kind::List { .. }));
        let differs = |&(name, value): &(&str, &Value)| {
            !is_list(name.to_owned())
                && !value.is_null()
                && other.get(name).is_some_and(|own| own != value && !own.is_null())
        };
        let differing: Vec<_> = one.iter().filter(differs).collect();
        let Some(&(name, value)) = differing.get(shape.seed as usize % differing.len().max(1)) else { return false };
        let values = [value.clone(), other[name].clone()];
        let singly = values.clone().map(|value| {
            check.with.inputs.set(name, value);
            odds(table, &check)
        });
        check.with.inputs.set(name, format!("{},{}", values[0], values[1]).as_str());
        match odds(table, &check) {
            Ok(swept) => {
                for (row, alone) in
                    swept["rows"].as_array().unwrap_or_else(|| panic!("no table: {check:?}")).iter().zip(&singly)
                {
                    match alone {
                        Ok(alone) => {
                            let mut row = row.clone();
                            row.as_object_mut().unwrap().remove("inputs");
                            assert_eq!(&row, alone, "{check:?}");
                        }
                        Err(refusal) => assert_eq!(row["error"]["message"], refusal["message"], "{check:?}"),
                    }
                }
            }
            Err(refusal) => assert!(singly.iter().all(Result::is_err), "{check:?}: {refusal}"),
        }
        let _ = table.run(Request::Check(shape.check(rule)));
        singly.iter().any(Result::is_ok)
    });
}

#[test]
fn odds_and_checks_refuse_the_same_requests() {
    for_every_rule(10, |table, rule, shape| {
        let check = shape.check(rule);
        let (odds, rolled) = (odds(table, &check), table.run(Request::Check(check.clone())));
        let is_answered = rolled.is_ok();
        match (odds, rolled) {
            (Ok(_), Ok(_)) => {}
            // Odds have a limit of their own, on their work.
            (Err(refusal), Ok(_)) if refusal["kind"] == json!(ErrorKind::Limit) => {}
            (odds, rolled) => {
                let rolled = rolled.err().map(|refusal| json!(Refusal::from(&refusal))["error"].clone());
                assert_eq!(odds.err(), rolled, "{check:?}");
            }
        }
        is_answered
    });
}

pub fn listed(table: &Table) -> Vec<Remembered> {
    let sheets: Sheets = table.get(Request::Sheets { who: "party".into() });
    let Overview { timers, lasting, .. } = table.get(Request::Show);
    let memories: Vec<Remembered> = table.get(Request::Memories { most: None });
    sheets.sheets.into_iter().flat_map(|sheet| sheet.remembered).chain(timers).chain(lasting).chain(memories).collect()
}

#[test]
fn whatever_is_listed_can_be_forgotten_by_its_button_and_by_its_words() {
    let forgotten = RefCell::new(BTreeSet::new());
    for_every_rule(10, |table, rule, shape| {
        let is_answered = table.run(Request::Check(shape.check(rule))).is_ok();
        while let Some(one) = listed(table).pop() {
            let about = one.keys.iter().map(|key| Who::from(key.as_str())).collect();
            let by_words = Request::Forget { memory: one.name.to_string(), about };
            for forget in
                [by_words, Request::Undo { entry: None }, Request::ForgetFact { fact: one.fact.clone().unwrap() }]
            {
                let is_undo = matches!(forget, Request::Undo { .. });
                table.run(forget).unwrap_or_else(|refusal| panic!("{one:?}: {refusal}"));
                assert_eq!(listed(table).iter().any(|left| left.fact == one.fact), is_undo, "{one:?}");
            }
            forgotten.borrow_mut().insert(one.name);
        }
        is_answered
    });
    assert!(forgotten.borrow().len() > 25, "only {forgotten:?} came up");
}

#[test]
fn a_swept_input_steers_what_is_looked_up_in_either_order() {
    let table = Table::after("new immortal\n add ana muscle=9 agility=1 grip=2");
    for (using, chances) in [("muscle,agility", [90.0, 20.0]), ("agility,muscle", [20.0, 90.0])] {
        let rows = &table.json(&format!("odds ana grip vs 12 using={using}"))["rows"];
        assert_eq!([0, 1].map(|row| (100.0 * rows[row]["success"].as_f64().unwrap()).round()), chances);
    }
}

#[test]
fn odds_take_a_word_that_only_a_look_up_reads() {
    Table::after(fluid::OPENING).scene("odds kit knowledge vs 12 focus=pottery => rule=fluid/knowledge");
}

#[test]
fn a_ban_on_a_topic_can_be_lifted() {
    Table::after(immortal::OPENING).scene(
        "check ila lore vs 30 --on dragons --dice 5
        check ila lore vs 30 --on dragons --dice 5 => refused
        forget failed ila lore dragons
        check ila lore vs 30 --on dragons --dice 5",
    );
}
