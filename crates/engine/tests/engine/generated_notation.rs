//! Generated expressions: each throw agrees with the model, and the odds with all the throws.

use rollbook_engine::{ErrorKind, Expression, Roll};

use crate::every_face::every_face;
use crate::notation_model::{Dice, Keeps, Node, Test, Trigger};
use crate::support::{Draw, seeds};

const COMPARISONS: [&str; 7] = [">=", "<=", ">", "<", "=", "==", "!="];

fn test(draw: &mut Draw, lowest: i64, highest: i64) -> Test {
    Test(draw.pick(&["", "", ">=", "<=", ">=", "<=", "=", ">", "<"]), draw.within(lowest..=highest))
}

fn trigger(draw: &mut Draw, spellings: &[&'static str], (lowest, highest): (i64, i64), odds: i64) -> Trigger {
    let how = draw.pick(spellings);
    let count = if draw.one_in(odds) { 1 + i64::from(draw.one_in(6)) } else { 0 };
    let faces = |_| {
        let needed = how == "e" || count > 1;
        let Test(sign, face) = (needed || draw.one_in(2)).then(|| test(draw, lowest, highest))?;
        // `!=` is refused, and a signed number after `!` compares totals.
        Some(if how.starts_with('!') {
            Test(if sign == "=" { "" } else { sign }, face.max(0))
        } else {
            Test(sign, face)
        })
    };
    (how, (0..count).map(faces).collect())
}

fn keeps(draw: &mut Draw) -> Keeps {
    let spellings = ["kh", "kh", "k", "kl", "kl", "dl", "d", "pl", "dh", "ph"];
    (0..draw.pick(&[0, 0, 1, 1, 1, 2])).map(|_| (draw.pick(&spellings), draw.pick(&[0, 1, 1, 1, 2, 2, 3]))).collect()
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

fn term(draw: &mut Draw, most: i64) -> Node {
    let (sides, faces) = match (draw.within(1..=12), draw.within(2..=6)) {
        (1, _) => (None, (-1, 1)),
        (2, _) => (Some(infix(die(2), "+", Node::Number(2))), (1, 3)),
        (_, sides) => (Some(Node::Number(sides)), (1, sides)),
    };
    let count = match draw.within(1..=20) {
        1 => Node::Number(0),
        2 | 3 => infix(die(3), "-", Node::Number(1)),
        _ => Node::Number(draw.within(1..=most)),
    };
    let hit = draw.one_in(3).then(|| test(draw, faces.0, faces.1 + 1));
    Node::Dice(Box::new(Dice {
        count,
        sides,
        reroll: trigger(draw, &["r", "rr", "ro", "ro"], faces, 3),
        explosion: trigger(draw, &["!", "x", "e", "xo", "xo", "!!", "!!", "!p", "!p"], faces, 2),
        min: draw.one_in(5).then(|| draw.within(0..=3)),
        max: draw.one_in(5).then(|| draw.within(3..=8)),
        keeps: keeps(draw),
        hit,
        miss: (hit.is_some() && draw.one_in(2)).then(|| test(draw, faces.0, faces.1)),
        sort: draw.pick(&["", "", "", "", "s", "sa", "sd"]),
    }))
}

fn expression(draw: &mut Draw, depth: u32) -> Node {
    let inner = |draw: &mut Draw| expression(draw, depth - 1);
    match draw.within(if depth == 0 { 1..=7 } else { 5..=20 }) {
        1 => Node::Number(draw.pick(&[0, 1, 2, 3, 7, 1000])),
        2 => Node::Half(draw.within(0..=3)),
        3 => die(draw.pick(&[1, 8, 20])),
        4 => term(draw, 2),
        5..=7 => Node::Dice(plain(draw.within(1..=2), draw.within(2..=4)).into()),
        8..=12 => infix(inner(draw), draw.pick(&["+", "+", "-", "-", "*"]), inner(draw)),
        13 | 14 => {
            let divisor = match draw.within(1..=4) {
                1 => Node::Number(draw.within(1..=4)),
                2 => Node::Call("-", vec![die(3)]),
                3 => die(3),
                _ => inner(draw),
            };
            infix(inner(draw), draw.pick(&["/", "//", "%"]), divisor)
        }
        15 => infix(expression(draw, 0), draw.pick(&["**", "^"]), infix(die(3), "-", Node::Number(1))),
        16 => infix(inner(draw), draw.pick(&COMPARISONS), inner(draw)),
        17 => Node::Call(draw.pick(&["floor", "ceil", "round", "abs", "-"]), vec![inner(draw)]),
        18 => Node::Call(draw.pick(&["min", "max"]), (0..draw.within(1..=3)).map(|_| inner(draw)).collect()),
        _ => Node::Group((0..draw.within(2..=3)).map(|_| inner(draw)).collect(), keeps(draw)),
    }
}

/// `repeats` turns of `left`, or `left` compared with a right side.
struct Line {
    repeats: i64,
    left: Node,
    comparison: Option<(&'static str, Node)>,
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

fn assert_most_agree(usual: u64, line: impl Fn(&mut Draw) -> Line) {
    let compared = seeds(usual).filter(|&seed| line(&mut Draw::new(seed)).assert_agrees()).count();
    assert!(2 * compared > seeds(usual).count(), "only {compared} were compared in full");
}

#[test]
fn a_term_with_any_modifiers_agrees_with_the_model_and_its_odds() {
    assert_most_agree(1200, |draw| Line { repeats: 1, left: term(draw, 4), comparison: None });
}

#[test]
fn arithmetic_groups_comparisons_and_repeats_agree_with_the_model_and_their_odds() {
    assert_most_agree(600, |draw| {
        let comparison = draw.one_in(4).then(|| (draw.pick(&COMPARISONS), expression(draw, 0)));
        let repeats = if comparison.is_none() && draw.one_in(6) { draw.within(2..=3) } else { 1 };
        Line { repeats, left: expression(draw, if repeats > 1 { 1 } else { 2 }), comparison }
    });
}
