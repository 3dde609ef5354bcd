//! Generated expressions: each throw agrees with the model, and the odds with all the throws.

use std::fmt::{self, Debug};

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;
use rollbook_engine::{ErrorKind, Expression, Roll};

use crate::every_face::every_face;
use crate::notation_model::{Dice, Keeps, Node, Test, Trigger};
use crate::support::count_cases;

const COMPARISONS: &[&str] = &[">=", "<=", ">", "<", "=", "==", "!="];

fn test(lowest: i64, highest: i64) -> impl Strategy<Value = Test> {
    let signs = select(&["", "", ">=", "<=", ">=", "<=", "=", ">", "<"]);
    (signs, lowest..=highest).prop_map(|(sign, face)| Test(sign, face))
}

/// A re-roll or an explosion, which is present with the given chance.
fn trigger(spellings: &'static [&str], (lowest, highest): (i64, i64), chance: f64) -> impl Strategy<Value = Trigger> {
    let tests = prop_oneof![5 => vec(test(lowest, highest), 1), 1 => vec(test(lowest, highest), 2)];
    (select(spellings), option::weighted(chance, tests), any::<bool>()).prop_map(|(how, tests, names_faces)| {
        let tests = tests.unwrap_or_default();
        let names_faces = names_faces || how == "e" || tests.len() > 1;
        // `!=` is refused, and a signed number after `!` compares totals.
        let allowed = |Test(sign, face)| {
            if how.starts_with('!') { Test(if sign == "=" { "" } else { sign }, face.max(0)) } else { Test(sign, face) }
        };
        (how, tests.into_iter().map(|test| names_faces.then(|| allowed(test))).collect())
    })
}

fn keeps() -> impl Strategy<Value = Keeps> {
    let keep = (select(&["kh", "kh", "k", "kl", "kl", "dl", "d", "pl", "dh", "ph"]), select(&[0, 1, 1, 1, 2, 2, 3]));
    prop_oneof![2 => Just(vec![]), 3 => vec(keep.clone(), 1), 1 => vec(keep, 2)]
}

fn plain(count: i64, sides: i64) -> Dice {
    Dice {
        count: Node::Number(count),
        sides: Some(Node::Number(sides)),
        reroll: ("", vec![]),
        explosion: ("", vec![]),
        min: None,
        max: None,
        keeps: vec![],
        hit: None,
        miss: None,
        sort: "",
    }
}

fn infix(left: Node, sign: &'static str, right: Node) -> Node {
    Node::Infix(left.into(), sign, right.into())
}

fn die(sides: i64) -> Node {
    Node::Dice(plain(1, sides).into())
}

fn d3_less_one() -> Node {
    infix(die(3), "-", Node::Number(1))
}

/// Up to `most` dice with any modifiers. `faces` are the lowest and highest that the modifiers may name.
fn term_of(most: i64, sides: Option<Node>, faces: (i64, i64)) -> BoxedStrategy<Node> {
    let count =
        prop_oneof![1 => Just(Node::Number(0)), 17 => (1..=most).prop_map(Node::Number), 2 => Just(d3_less_one())];
    let reroll = trigger(&["r", "rr", "ro", "ro"], faces, 1.0 / 3.0);
    let explosion = trigger(&["!", "x", "e", "xo", "xo", "!!", "!!", "!p", "!p"], faces, 0.5);
    let clamps = (option::weighted(0.2, 0..=3i64), option::weighted(0.2, 3..=8i64));
    let counting = option::weighted(1.0 / 3.0, (test(faces.0, faces.1 + 1), option::of(test(faces.0, faces.1))));
    let sort = select(&["", "", "", "", "s", "sa", "sd"]);
    (count, reroll, explosion, clamps, keeps(), counting, sort)
        .prop_map(move |(count, reroll, explosion, (min, max), keeps, counting, sort)| {
            let (sides, hit, miss) = (sides.clone(), counting.map(|tests| tests.0), counting.and_then(|tests| tests.1));
            Node::Dice(Box::new(Dice { count, sides, reroll, explosion, min, max, keeps, hit, miss, sort }))
        })
        .boxed()
}

fn term(most: i64) -> impl Strategy<Value = Node> {
    prop_oneof![
        10 => Union::new((2..=6).map(|sides| term_of(most, Some(Node::Number(sides)), (1, sides)))),
        1 => term_of(most, None, (-1, 1)),
        1 => term_of(most, Some(infix(die(2), "+", Node::Number(2))), (1, 3)),
    ]
}

fn small_dice() -> impl Strategy<Value = Node> {
    (1..=2i64, 2..=4i64).prop_map(|(count, sides)| Node::Dice(plain(count, sides).into()))
}

fn operand() -> BoxedStrategy<Node> {
    prop_oneof![
        1 => select(&[0, 1, 2, 3, 7, 1000]).prop_map(Node::Number),
        1 => (0..=3i64).prop_map(Node::Half),
        1 => select(&[1, 8, 20]).prop_map(die),
        3 => small_dice(),
        1 => term(2),
    ]
    .boxed()
}

fn infixed(
    left: impl Strategy<Value = Node>,
    signs: &'static [&str],
    right: impl Strategy<Value = Node>,
) -> impl Strategy<Value = Node> {
    (left, select(signs), right).prop_map(|(left, sign, right)| infix(left, sign, right))
}

fn expression(depth: u32) -> impl Strategy<Value = Node> {
    let operand = operand();
    operand.clone().prop_recursive(depth, 16, 2, move |inner| {
        let divisor = prop_oneof![
            (1..=4i64).prop_map(Node::Number),
            Just(die(3)),
            Just(Node::Call("-", vec![die(3)])),
            inner.clone(),
        ];
        let call = |names: &'static [&str], most: usize| {
            (select(names), vec(inner.clone(), 1..=most)).prop_map(|(name, arguments)| Node::Call(name, arguments))
        };
        prop_oneof![
            1 => small_dice(),
            5 => infixed(inner.clone(), &["+", "+", "-", "-", "*"], inner.clone()),
            2 => infixed(inner.clone(), &["/", "//", "%"], divisor),
            1 => infixed(operand.clone(), &["**", "^"], Just(d3_less_one())),
            1 => infixed(inner.clone(), COMPARISONS, inner.clone()),
            1 => call(&["floor", "ceil", "round", "abs", "-"], 1),
            1 => call(&["min", "max"], 3),
            2 => (vec(inner.clone(), 2..=3), keeps()).prop_map(|(members, keeps)| Node::Group(members, keeps)),
        ]
    })
}

/// `repeats` turns of `left`, or `left` compared with a right side.
struct Line {
    repeats: i64,
    left: Node,
    comparison: Option<(&'static str, Node)>,
}

impl Debug for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text())
    }
}

impl Line {
    fn text(&self) -> String {
        match &self.comparison {
            Some((sign, right)) => format!("{} {sign} {right}", self.left),
            None if self.repeats > 1 => format!("{}x {}", self.repeats, self.left),
            None => self.left.to_string(),
        }
    }

    fn assert_rolled(&self, roll: &Roll) {
        let mut thrown = roll.dice.iter();
        let mut faces = |sides: i64| {
            let face = thrown.next().filter(|face| i64::from(face.sides) == sides);
            i64::from(face.unwrap_or_else(|| panic!("{} threw other dice: {:?}", self.text(), roll.dice)).face)
        };
        let turns: Vec<_> = (0..self.repeats).map(|_| self.left.total(&mut faces)).collect();
        let success = self.comparison.as_ref().map(|(sign, right)| {
            let ratio = |number: crate::notation_model::Exact| {
                infix(Node::Number(*number.numer() as i64), "/", Node::Number(*number.denom() as i64))
            };
            infix(ratio(turns[0]), sign, ratio(right.total(&mut faces))).total(&mut faces) == 1.into()
        });
        let total = turns.iter().map(|turn| turn.floor().to_integer() as i64).sum();
        assert_eq!((roll.total, roll.success, thrown.len()), (total, success, 0), "{} on {:?}", self.text(), roll.dice);
    }

    /// Whether its odds were compared in full. The notation refuses some of what is generated.
    fn assert_agrees(&self) -> bool {
        let parsed = match Expression::parse(&self.text()) {
            Ok(parsed) => parsed,
            Err(refusal) => {
                let known = ["never", "Roll20", "no such face", "could be the explosion's", "tools disagree"];
                let is_known = known.iter().any(|cause| refusal.cause().contains(cause));
                assert!(is_known && refusal.kind() == ErrorKind::Syntax, "{}: {refusal}", self.text());
                return false;
            }
        };
        let counted = every_face(4000, |dice| {
            let roll = parsed.roll(dice)?;
            self.assert_rolled(&roll);
            Ok(vec![("total".into(), roll.total.into()), ("success".into(), (roll.success == Some(true)).into())])
        });
        counted.assert_agrees(parsed.odds(), &self.text())
    }
}

fn assert_most_agree(usual_cases: u32, lines: impl Strategy<Value = Line>) {
    let (compared, tried) = count_cases(usual_cases, lines, |line| line.assert_agrees());
    assert!(2 * compared > tried, "only {compared} of {tried} were compared in full");
}

#[test]
fn a_term_with_any_modifiers_agrees_with_the_model_and_its_odds() {
    assert_most_agree(1200, term(4).prop_map(|left| Line { repeats: 1, left, comparison: None }));
}

#[test]
fn arithmetic_groups_comparisons_and_repeats_agree_with_the_model_and_their_odds() {
    let comparison = option::weighted(2.0 / 7.0, (select(COMPARISONS), operand()));
    let lines = prop_oneof![
        7 => (expression(2), comparison).prop_map(|(left, comparison)| Line { repeats: 1, left, comparison }),
        1 => (2..=3i64, expression(1)).prop_map(|(repeats, left)| Line { repeats, left, comparison: None }),
    ];
    assert_most_agree(600, lines);
}
