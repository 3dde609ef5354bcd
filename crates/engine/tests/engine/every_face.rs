//! The slow, obvious twin of the odds: play once for each sequence of faces, and add up the chances.

use std::collections::{BinaryHeap, HashMap};

use rollbook_engine::{Answer, DiceSource, Die, Error, ErrorKind, Inputs, Odds, Result, Rule, Value, Wanted};

use crate::support::{assert_well_formed, outputs};

/// Gives set faces, and then notes the die that was wanted next.
struct Prefix<'a> {
    faces: std::slice::Iter<'a, i64>,
    next: Option<Die>,
}

impl DiceSource for Prefix<'_> {
    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        self.faces.next().copied().ok_or_else(|| {
            self.next = Some(wanted.die);
            Error::new(ErrorKind::FaceOwed, "")
        })
    }
}

/// The chance of each value of each output, over the sequences that have been played.
#[derive(Default)]
pub struct Counted {
    chances: HashMap<String, HashMap<Value, f64>>,
    /// The chance of the sequences that were not played.
    pub unexplored: f64,
    /// The first refusal that some sequence met.
    pub refusal: Option<Error>,
}

pub type Outputs = Vec<(String, Value)>;

/// Plays the likeliest sequences first, until there are no more or `plays` are spent.
pub fn every_face(plays: usize, mut play: impl FnMut(&mut dyn DiceSource) -> Result<Outputs>) -> Counted {
    // The bits of positive floats sort as the floats do. Among equals the longest goes first, to finish what is begun.
    let mut waiting = BinaryHeap::from([(1f64.to_bits(), 0, vec![])]);
    let mut counted = Counted::default();
    for _ in 0..plays {
        let Some((chance, _, faces)) = waiting.pop() else { break };
        let (chance, mut dice) = (f64::from_bits(chance), Prefix { faces: faces.iter(), next: None });
        match (play(&mut dice), dice.next) {
            (_, Some(die)) => waiting.extend((die.lowest..=die.highest).map(|face| {
                ((chance / f64::from(die.sides())).to_bits(), faces.len() + 1, [&faces[..], &[face]].concat())
            })),
            (Ok(outputs), None) => counted.add(outputs, chance),
            (Err(refusal), None) => return Counted { refusal: Some(refusal), ..counted },
        }
    }
    Counted { unexplored: waiting.iter().map(|entry| f64::from_bits(entry.0)).sum(), ..counted }
}

impl Counted {
    pub fn add(&mut self, outputs: Outputs, chance: f64) {
        for (name, value) in outputs {
            *self.chances.entry(name).or_default().entry(value).or_default() += chance;
        }
    }

    /// Each value that was met or that the odds foresee: its output, itself, its count and its exact chance.
    pub fn beside(&self, odds: &Odds) -> Vec<(String, Value, f64, f64)> {
        let mut exact = Self::default();
        let mut add = |name: &str, value, chance| exact.add(vec![(name.into(), value)], chance);
        outputs(odds).for_each(|(name, all)| all.iter().for_each(|(value, chance)| add(name, value, chance)));
        odds.outcomes.iter().for_each(|(word, &chance)| add("outcome", Value::Word(word.into()), chance));
        add("success", true.into(), odds.success.unwrap_or(0.0));
        add("success", false.into(), 1.0 - odds.success.unwrap_or(0.0));
        if odds.total.is_none() {
            add("total", Value::Null, 1.0);
        }
        let chance = |of: &Self, name: &str, value| of.chances.get(name).and_then(|all| all.get(value)).copied();
        let entries = [self, &exact].into_iter().flat_map(|side| &side.chances);
        entries
            .flat_map(|(name, all)| all.keys().map(move |value| (name, value)))
            .map(|(name, value)| {
                let [counted, exact] = [self, &exact].map(|side| chance(side, name, value).unwrap_or(0.0));
                (name.clone(), value.clone(), counted, exact)
            })
            .collect()
    }

    /// Whether the odds were compared in full. Where a sequence is refused, the odds must be refused too.
    pub fn assert_agrees(&self, odds: Result<Odds>, what: &str) -> bool {
        let odds = match (odds, &self.refusal) {
            (Ok(odds), None) => odds,
            (Ok(_), Some(refusal)) => panic!("{what}\nhas odds, but a throw is refused: {refusal}"),
            (Err(refusal), None) if self.unexplored == 0.0 => panic!("{what}\nhas no odds: {refusal}"),
            (Err(_), _) => return false,
        };
        assert_well_formed(&odds, what);
        for (name, value, counted, exact) in self.beside(&odds) {
            assert!(
                (counted - 2e-12..=counted + self.unexplored + 2e-12).contains(&exact),
                "{what}\n{name} = {value}: the odds give {exact}, the faces {counted} with {:e} unexplored",
                self.unexplored
            );
        }
        self.unexplored < 0.01
    }
}

pub fn outputs_of(answer: Answer) -> Outputs {
    let fixed = [
        ("total", answer.total),
        ("outcome", Value::Word(answer.outcome)),
        ("success", (answer.success == Some(true)).into()),
    ];
    let values = answer.values.iter().map(|(name, value)| (name, value.clone()));
    fixed.into_iter().chain(values).map(|(name, value)| (name.to_owned(), value)).collect()
}

/// As [`Counted::assert_agrees`], for a rule.
pub fn assert_rule_agrees(rule: &Rule, inputs: &Inputs, plays: usize, what: &str) -> bool {
    every_face(plays, |dice| rule.check(inputs, dice).map(outputs_of)).assert_agrees(rule.odds(inputs), what)
}
