use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Names, PERCENTILES, Side, Spread, View, in_full, setting};
use crate::study::{Measure, Progress, Subject, entries, room_for};
use crate::{Distribution, Error, ErrorKind, Inputs, Named, Odds, Result, Value, limits, refuse};

/// Answers of odds, side by side.
#[derive(Debug)]
pub struct Comparison {
    pub names: Names,
    pub notes: Vec<String>,
    /// The view that was asked for, if any.
    pub view: Option<View>,
    answers: Vec<(Inputs, Odds, Measure)>,
}

pub fn too_many_sides() -> Error {
    let message = format!("at most {} distributions can stand side by side", limits::SIDES_COMPARED);
    Error::new(ErrorKind::Limit, message).with_hint("ask for fewer, or for a table, with no `--view`")
}

/// The subjects' notes, each once.
pub fn notes(subjects: &[Subject]) -> Vec<String> {
    let unique: indexmap::IndexSet<_> = subjects.iter().flat_map(|subject| subject.notes.clone()).collect();
    unique.into_iter().collect()
}

/// A subject's one answer, or that of each of its cells.
fn answers(subject: &Subject, of: Option<&str>, progress: Progress) -> Result<Vec<(Inputs, Odds, Option<Measure>)>> {
    let sweep = subject.sweep()?;
    let measure = of.map(|name| sweep.measure(Some(name))).transpose()?;
    if subject.axes().is_empty() {
        return Ok(vec![(subject.fixed().clone(), sweep.into_first(), measure)]);
    }
    let mut answers = Vec::new();
    for row in sweep.rows(progress)?.rows {
        if let Some(refused) = row.error {
            refuse!(BadInput, "with {}, {}", setting(&row.inputs), refused.message);
        }
        answers.extend(row.odds.map(|odds| (row.inputs, odds, measure.clone())));
    }
    Ok(answers)
}

impl Comparison {
    /// Each cell of a subject that is swept is a side of its own. `of` names the figure to compare.
    pub fn of(subjects: &[Subject], of: Option<&str>, view: Option<View>, progress: Progress) -> Result<Self> {
        if subjects.iter().map(Subject::cells).fold(0, usize::saturating_add) > limits::SIDES_COMPARED {
            return Err(too_many_sides());
        }
        let (mut all, mut titles) = (Vec::<(Inputs, Odds, _)>::new(), Vec::new());
        for subject in subjects {
            room_for(all.iter().map(|answer| entries(&answer.1)).sum())?;
            all.extend(answers(subject, of, progress)?);
            titles.resize(all.len(), subject.title.as_str());
        }
        let names = Names::new(&titles.into_iter().zip(all.iter().map(|answer| &answer.0)).collect::<Vec<_>>());
        let is_rolled = all.iter().any(|answer| answer.1.total.is_some());
        let usual = if is_rolled { Measure::Mean("total".into()) } else { Measure::Success };
        let answers = all.into_iter().map(|(inputs, odds, own)| (inputs, odds, own.unwrap_or_else(|| usual.clone())));
        let comparison = Self { names, notes: notes(subjects), view, answers: answers.collect() };
        comparison.refuse_what_is_not_there(of.is_some()).map(|()| comparison)
    }

    fn refuse_what_is_not_there(&self, names_figure: bool) -> Result<()> {
        let sides = self.sides();
        if names_figure
            && sides.iter().all(|side| side.distribution().is_none() && side.measure.read(side.odds).is_none())
        {
            return Err(sides[0].measure.lacking(&self.names.title));
        }
        let is_number = |side: &Side| {
            let first = side.distribution().and_then(|own| own.iter().next());
            first.is_some_and(|first| matches!(first.0, Value::Whole(_) | Value::Fraction(_)))
        };
        if let Some(view) = self.view.filter(|&view| view != View::Exactly && !sides.iter().any(is_number)) {
            let compared = sides[0].compared().to_lowercase();
            refuse!(BadInput, "the {compared} is not a number here, so it has no \"{}\"", view.in_words());
        }
        Ok(())
    }

    pub fn sides(&self) -> Vec<Side<'_>> {
        self.answers
            .iter()
            .zip(&self.names.each)
            .map(|((_, odds, measure), name)| Side { name, odds, measure })
            .collect()
    }

    /// Every chance, as its JSON lists them. It is refused if they are too many.
    pub fn in_full(&self) -> Result<Spread> {
        in_full(&self.sides())
    }
}

/// Answers of odds, side by side.
#[derive(Serialize, JsonSchema)]
#[serde(rename = "Comparison")]
struct Listed<'a> {
    /// In the order given.
    sides: Vec<ListedSide<'a>>,
}

/// An answer of odds, with the figure that is compared.
#[derive(Serialize, JsonSchema)]
struct ListedSide<'a> {
    /// What tells it from the other sides.
    name: &'a str,
    /// The inputs that were given.
    inputs: &'a Inputs,
    #[serde(flatten)]
    odds: &'a Odds,
    /// What is compared: `total`, a consequence, or `outcome`.
    of: &'a str,
    /// Null unless that is a number.
    mean: Option<f64>,
    /// Its standard deviation.
    deviation: Option<f64>,
    /// The value at each of five percentiles.
    percentiles: Named<Option<Value>>,
    /// The chance of each value that any side can be.
    exactly: Vec<(&'a Value, f64)>,
    /// The chance of that number or more.
    at_least: Vec<(&'a Value, f64)>,
    /// The chance of that number or less.
    at_most: Vec<(&'a Value, f64)>,
}

impl Serialize for Comparison {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let spread = self.in_full().map_err(serde::ser::Error::custom)?;
        let listed = self.sides().into_iter().enumerate().map(|(place, side)| {
            let pairs = |view| spread.bands.iter().map(|band| &band.from).zip(spread.column(place, view)).collect();
            let [exactly, at_least, at_most] = View::ALL.map(pairs);
            ListedSide {
                name: side.name,
                inputs: &self.answers[place].0,
                odds: side.odds,
                of: side.measure.amount().unwrap_or("outcome"),
                mean: side.distribution().and_then(Distribution::mean),
                deviation: side.distribution().and_then(Distribution::deviation),
                percentiles: PERCENTILES.iter().map(|&rank| (rank.to_string(), side.percentile(rank))).collect(),
                exactly,
                at_least,
                at_most,
            }
        });
        Listed { sides: listed.collect() }.serialize(out)
    }
}

impl JsonSchema for Comparison {
    fn schema_name() -> Cow<'static, str> {
        Listed::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Listed::json_schema(generator)
    }
}
