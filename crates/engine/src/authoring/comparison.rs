use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use crate::study::{Measure, Subject};
use crate::{Book, Distribution, Inputs, Library, Odds, Result, Rule, Value, limits, refuse};

/// Differences are rounded to this, so that neither the answers' own error nor the order of a sum can show.
const GRAIN: f64 = 1000.0 * limits::ERROR_BOUND;

/// The book that is extended, and the book.
pub fn pair<'a>(library: &'a Library, id: &str) -> Result<[&'a Book; 2]> {
    let book = library.book(id)?;
    let Some(parent) = book.parent() else {
        refuse!(BadInput, "`{id}` extends no book to compare it with; `rollbook odds --versus` compares any two rules")
    };
    Ok([library.book(parent)?, book])
}

/// How a book's house rules move the odds of every rule that they touch.
#[derive(Debug, Default, Serialize)]
pub struct BookComparison {
    pub book: String,
    pub extends: String,
    /// The greatest first.
    pub moved: Vec<Shift>,
    /// Touched, but with the same odds on their examples.
    pub unmoved: Vec<String>,
    /// Touched, but with no example that both books answer.
    pub uncompared: Vec<String>,
    pub added: Vec<String>,
    /// How many rules it inherits, touched or not.
    pub inherited: usize,
}

/// How one rule's odds move on one example's inputs.
#[derive(Debug, Serialize)]
pub struct Shift {
    pub rule: String,
    pub inputs: Inputs,
    pub before: Figures,
    pub after: Figures,
    /// The most probability that changes place in its outcomes, its total or any one consequence.
    pub moved: f64,
    /// The first figure that reads differently, the chance of success if that does.
    pub figure: Option<MovedFigure>,
}

#[derive(Debug, Serialize)]
pub struct MovedFigure {
    /// Such as "Mean final price".
    pub label: String,
    /// Each is absent where the figure does not apply.
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub is_chance: bool,
}

impl MovedFigure {
    fn of(rule: &Rule, answers: [&Odds; 2]) -> Option<Self> {
        let measure = Measure::telling(rule, answers)?;
        let [before, after] = answers.map(|odds| measure.read(odds));
        let is_chance = before.or(after)?.is_chance;
        let [before, after] = [before, after].map(|figure| Some(figure?.value));
        Some(Self { label: measure.label(is_chance), before, after, is_chance })
    }
}

/// The figure to compare two rules by, each on its inputs, where their success and their total would read the same.
pub fn telling_figure(sides: [(&Rule, &Inputs); 2], work: u64) -> Option<String> {
    let [Ok(one), Ok(other)] = sides.map(|(rule, inputs)| Subject::of_rule(rule, inputs)) else { return None };
    let cells = one.cells().min(other.cells());
    let mut told = Vec::new();
    for cell in indexmap::IndexSet::from([0, cells / 2, cells - 1]) {
        let odds = |side: usize, subject: &Subject| sides[side].0.odds_within(&subject.inputs_at(cell), work);
        let (Ok(before), Ok(after)) = (odds(0, &one), odds(1, &other)) else { continue };
        match Measure::telling(sides[1].0, [&before, &after]) {
            Some(measure) if measure == Measure::Success || measure.amount() == Some("total") => return None,
            measure => told.extend(measure.filter(|own| own.read(&before).is_some())),
        }
    }
    told.first().map(Measure::as_typed)
}

impl Shift {
    /// A change in the chance of success counts before any other.
    fn size(&self) -> [i64; 2] {
        let gained = self.after.success.zip(self.before.success).map_or(0.0, |(after, before)| after - before);
        [gained.abs(), self.moved].map(|share| (share / GRAIN).round() as i64)
    }
}

#[derive(Debug, Serialize)]
pub struct Figures {
    pub success: Option<f64>,
    pub mean: Option<f64>,
    pub error_bound: f64,
}

impl Figures {
    fn of(odds: &Odds) -> Self {
        Self {
            success: odds.success,
            mean: odds.total.as_ref().and_then(Distribution::mean),
            error_bound: odds.error_bound,
        }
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
            figure: MovedFigure::of(house, [&before, &after]),
        })
    });
    shifts.min_by_key(|shift| Reverse(shift.size()))
}

impl BookComparison {
    pub fn of(library: &Library, id: &str) -> Result<Self> {
        let [original, house] = pair(library, id)?;
        let mut all = Self { book: id.to_owned(), extends: original.id().to_owned(), ..Self::default() };
        let rules = house.rules().collect::<Result<Vec<_>>>()?;
        for rule in rules.iter().filter(|rule| house.touches(rule)) {
            match original.rule(rule.name()).map(|original| greatest_shift(original, rule)) {
                Ok(Some(shift)) if shift.size() > [0, 0] => all.moved.push(shift),
                Ok(Some(_)) => all.unmoved.push(rule.name().to_owned()),
                Ok(None) => all.uncompared.push(rule.name().to_owned()),
                Err(_) => all.added.push(rule.name().to_owned()),
            }
        }
        all.moved.sort_by_key(|shift| (Reverse(shift.size()), shift.rule.clone()));
        Ok(Self { inherited: rules.len() - all.added.len(), ..all })
    }
}
