//! `rollbook book compare`

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;

use crate::base::error::refuse;
use crate::base::limits;
use crate::base::wording::{counted, listed};
use crate::cli::context::Context;
use crate::cli::odds_args::OddsArgs;
use crate::cli::{odds, show};
use crate::report::{View, number, percent, setting};
use crate::{Book, Distribution, Inputs, Library, Odds, Result, Rule, Value};

/// Differences are rounded to this, so that neither the answers' own error nor the order of a sum can show.
const GRAIN: f64 = 1000.0 * limits::ERROR_BOUND;

/// The book that is extended, and the book.
fn pair<'a>(library: &'a Library, id: &str) -> Result<[&'a Book; 2]> {
    let book = library.book(id)?;
    let Some(parent) = book.parent() else {
        refuse!(BadInput, "`{id}` extends no book to compare it with; `rollbook odds --versus` compares any two rules")
    };
    Ok([library.book(parent)?, book])
}

/// One rule in both books. With no inputs it takes those of its example.
pub fn one(id: &str, words: &[String], of: Option<String>, view: Option<View>, context: &mut Context) -> Result<()> {
    let [original, house] = pair(&context.library, id)?;
    let name = words[0].rsplit('/').next().unwrap_or_default();
    let rules = [original.rule(name)?, house.rule(name)?];
    let inputs = if words.len() > 1 { words[1..].to_vec() } else { rules[0].describe().example };
    let sides = rules.map(|rule| [vec![rule.id().to_owned()], inputs.clone()].concat());
    odds::odds(&OddsArgs::side_by_side(sides.into(), of, view), context)
}

/// How one rule's odds move on one example's inputs.
#[derive(Serialize)]
struct Shift {
    rule: String,
    inputs: Inputs,
    before: Figures,
    after: Figures,
    /// The most probability that changes place in its outcomes, its total or any one consequence.
    moved: f64,
}

impl Shift {
    /// A change in the chance of success counts before any other.
    fn size(&self) -> [i64; 2] {
        let gained = self.after.success.zip(self.before.success).map_or(0.0, |(after, before)| after - before);
        [gained.abs(), self.moved].map(|share| (share / GRAIN).round() as i64)
    }
}

#[derive(Serialize)]
struct Figures {
    success: Option<f64>,
    mean: Option<f64>,
    error_bound: f64,
}

impl Figures {
    fn of(odds: &Odds) -> Self {
        Self {
            success: odds.success,
            mean: odds.total.as_ref().and_then(Distribution::mean),
            error_bound: odds.error_bound,
        }
    }

    fn text(&self) -> String {
        let chance = self.success.map(|chance| percent(chance, self.error_bound));
        chance.or(self.mean.map(|mean| format!("mean {}", number(mean)))).unwrap_or_else(|| "–".to_owned())
    }
}

/// The total variation distance of whichever output differs most.
fn distance(before: &Odds, after: &Odds) -> f64 {
    let mut gaps = HashMap::<(&str, Value), f64>::new();
    for (odds, sign) in [(before, -1.0), (after, 1.0)] {
        let outcomes = odds.outcomes.iter().map(|(word, &chance)| ("outcome", Value::word(word), chance));
        let amounts = odds.total.iter().map(|total| ("total", total)).chain(odds.values.iter());
        let amounts = amounts.flat_map(|(name, own)| own.iter().map(move |(value, chance)| (name, value, chance)));
        outcomes
            .chain(amounts)
            .for_each(|(name, value, chance)| *gaps.entry((name, value)).or_default() += sign * chance);
    }
    let mut gained = HashMap::<(&str, bool), f64>::new();
    gaps.iter().for_each(|((name, _), gap)| *gained.entry((name, *gap > 0.0)).or_default() += gap.abs());
    (gained.into_values().fold(0.0, f64::max) / GRAIN).round() * GRAIN
}

/// The example on which the rule moves most, of those that both books answer.
fn greatest_shift(original: &Rule, house: &Rule) -> Option<Shift> {
    let shifts = original.examples.iter().chain(&house.examples).filter_map(|example| {
        let inputs = example.given();
        let (before, after) = (original.odds(&inputs).ok()?, house.odds(&inputs).ok()?);
        let moved = distance(&before, &after).min(1.0);
        Some(Shift {
            rule: house.name().to_owned(),
            inputs,
            before: Figures::of(&before),
            after: Figures::of(&after),
            moved,
        })
    });
    shifts.min_by_key(|shift| Reverse(shift.size()))
}

/// Every rule that the book touches.
pub fn all(id: &str, context: &Context) -> Result<()> {
    let [original, house] = pair(&context.library, id)?;
    let (mut shifts, mut still, mut uncompared, mut added) = (vec![], vec![], vec![], vec![]);
    let rules = house.rules().collect::<Result<Vec<_>>>()?;
    let touched: Vec<_> = rules.iter().filter(|rule| house.touches(rule)).collect();
    for rule in &touched {
        match original.rule(rule.name()).map(|original| greatest_shift(original, rule)) {
            Ok(Some(shift)) if shift.size() > [0, 0] => shifts.push(shift),
            Ok(Some(_)) => still.push(rule.name()),
            Ok(None) => uncompared.push(rule.name()),
            Err(_) => added.push(rule.name()),
        }
    }
    shifts.sort_by_key(|shift| (Reverse(shift.size()), shift.rule.clone()));
    let answer = json!({
        "book": id, "extends": original.id(), "moved": shifts, "unmoved": still, "uncompared": uncompared, "added": added
    });
    context.reply(&answer, |_| {
        let (changed, inherited) = (touched.len() - added.len(), counted(rules.len() - added.len(), "rule"));
        let lists = [
            ("Touched, but with the same odds on their examples", &still),
            ("Touched, but with no example that both books answer", &uncompared),
            ("Added", &added),
        ];
        let lists = lists.iter().filter(|list| !list.1.is_empty());
        let lists = lists
            .map(|(title, names)| format!("\n{}", show::wrapped("", &format!("{title}: {}.", listed(*names, "and")))));
        format!(
            "{id} touches {changed} of {}'s {inherited}.\n{}{}",
            original.id(),
            table(&shifts),
            lists.collect::<String>()
        )
    })
}

fn table(shifts: &[Shift]) -> String {
    if shifts.is_empty() {
        return String::new();
    }
    let row = |Shift { rule, inputs, before, after, moved }: &Shift| {
        vec![rule.clone(), before.text(), after.text(), percent(*moved, 0.0), setting(inputs)]
    };
    let header = ["Rule", "Before", "After", "Moved", "Example"].map(str::to_owned).into();
    let rows: Vec<_> = std::iter::once(header).chain(shifts.iter().map(row)).collect();
    let key = "Before and after are the chance of success. Moved is the share of rolls that must change, in the outcome, \
        the total or a consequence, to give the new odds.";
    format!("\n{}\n{}", show::aligned(&rows, |column| column % 4 == 0), show::wrapped("", key))
}
