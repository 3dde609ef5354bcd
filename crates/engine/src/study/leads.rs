//! What is worth a table: the inputs that move a rule's odds, and over what values.

use std::cell::OnceCell;

use serde::Serialize;
use smol_str::SmolStr;

use super::axis::Axis;
use super::measure::Measure;
use crate::base::error::{ErrorKind, Result};
use crate::base::limits::ERROR_BOUND;
use crate::book::Inputs;
use crate::odds::Odds;
use crate::program::{Input, Kind, Role, Rule};
use crate::value::Value;

/// How many steps a range takes, unless its input has less room.
const STEPS: i64 = 10;

/// An input that can be swept.
#[derive(Clone, Debug, Serialize)]
pub struct Lead {
    pub input: SmolStr,
    /// For a number: from, to and step, around the value that it has.
    pub range: Option<[i64; 3]>,
    /// Those of the range, or else all that the input takes.
    pub values: Vec<Value>,
    /// Whether the figure ends higher than it starts. It is given only for the first two that move the figure.
    pub rises: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Leads {
    /// The figure that was named, or else the first that any input moves.
    pub of: Option<String>,
    /// A figure to search for: a good chance, or the mean that it has now.
    pub target: String,
    /// Every figure that can be asked for: how it is asked for, and its label.
    pub figures: Vec<(String, String)>,
    /// In a form's order, but those that move the figure come first.
    pub inputs: Vec<Lead>,
}

impl Lead {
    fn set_in(&self, inputs: &Inputs, value: &Value) -> Inputs {
        let mut inputs = inputs.clone();
        inputs.set(&self.input, value.clone());
        inputs
    }
}

fn range(input: &Input, now: &Value) -> Option<[i64; 3]> {
    let Kind::Number { least, most, .. } = input.kind else { return None };
    let middle_word = input.names.get(input.names.len() / 2).map(|named| &named.1);
    let usual = if input.role == Some(Role::Difficulty) { STEPS as f64 } else { 0.0 };
    let now = now.as_f64().or_else(|| middle_word?.as_f64()).unwrap_or(usual) as i64;
    let step = if now.unsigned_abs() < 40 { 1 } else { 10_i64.pow((now.unsigned_abs() / 4).ilog10()) };
    let floor = least.unwrap_or(if now > 0 && input.role != Some(Role::Bonus) { 0 } else { i64::MIN });
    let starts_at_floor = matches!(input.role, Some(Role::Rank | Role::Attribute)) && (0..=STEPS).contains(&now);
    let from = if starts_at_floor { 0 } else { now.saturating_sub(step * STEPS / 2) };
    let from = from.min(most.unwrap_or(i64::MAX).saturating_sub(step * STEPS));
    // The value that it has stays among the steps.
    let from = if from < floor { now.max(floor) - now.max(floor).abs_diff(floor) as i64 / step * step } else { from };
    Some([from, from.saturating_add(step * STEPS).min(most.unwrap_or(i64::MAX)), step])
}

fn lead(input: &Input, now: &Value) -> Option<Lead> {
    let range = range(input, now);
    let values = match range {
        Some([from, to, step]) => (from..=to).step_by(step as usize).map(Value::Whole).collect(),
        None => Axis::whole(input).ok()?.values,
    };
    Some(Lead { input: input.name.clone(), range, values, rises: None })
}

/// Whether the figure rises over these answers, if it moves at all.
fn trend(measure: &Measure, answers: &[Odds]) -> Option<bool> {
    let figures: Vec<_> = answers.iter().filter_map(|odds| Some(measure.read(odds)?.value)).collect();
    let (first, last) = (figures.first()?, figures.last()?);
    figures.iter().any(|figure| (figure - first).abs() > 1000.0 * ERROR_BOUND).then_some(last >= first)
}

impl Rule {
    /// The inputs with a stand-in for each that is missing or wrong, the names of the missing, and the odds.
    fn answered(&self, given: &Inputs, work: u64) -> (Inputs, Vec<SmolStr>, Option<Odds>) {
        // One value of a range stands for all.
        let usable = |(name, value): (&str, &Value)| {
            let input = self.input(name)?;
            let one = if self.is_swept(name, value) {
                Axis::parse(input, value).ok()?.values.swap_remove(0)
            } else {
                value.clone()
            };
            input.accept(&one).ok().map(|_| (input.name.clone(), one))
        };
        let (mut inputs, mut missing): (Inputs, _) = (given.iter().filter_map(usable).collect(), vec![]);
        loop {
            let fault = match self.odds_within(&inputs, work) {
                Ok(odds) => return (inputs, missing, Some(odds)),
                Err(fault) => fault,
            };
            let mut named = fault.inputs().iter().filter_map(|name| self.input(name));
            match named.find(|own| inputs.get(&own.name).is_none() && fault.kind() == ErrorKind::MissingInput) {
                Some(input) => {
                    inputs.push(&input.name, input.kind.example().as_str());
                    missing.push(input.name.clone());
                }
                // Another value of some input may still be answered.
                None => return (inputs, missing, None),
            }
        }
    }

    /// With no figure named, it takes the first that any input moves. `work` is the most for one answer.
    #[doc(hidden)]
    pub fn leads(&self, inputs: &Inputs, of: Option<&str>, work: u64) -> Result<Leads> {
        let (inputs, missing, odds) = self.answered(inputs, work);
        let frame = self.bind(&inputs).unwrap_or_else(|_| self.empty_frame());
        let mut leads: Vec<_> = self.standings().iter().filter_map(|own| lead(own.0, &frame[own.0.slot])).collect();
        // The attribute mostly does what the rank does, so what opposes them makes the better second axis.
        let goes_first = |input: &Input| input.role == Some(Role::Rank) || input.opposes();
        leads.sort_by_key(|lead| !self.input(&lead.input).is_some_and(goes_first));
        leads.sort_by_key(|lead| !missing.contains(&lead.input));

        let answers = |inputs: &Inputs, lead: &Lead| -> Vec<Odds> {
            let with = |value: &Value| self.odds_within(&lead.set_in(inputs, value), work / STEPS as u64).ok();
            lead.values.iter().filter_map(with).collect()
        };
        let tried: Vec<OnceCell<_>> = leads.iter().map(|_| OnceCell::new()).collect();
        let movers = |measure: &Measure| -> Vec<(usize, bool)> {
            let alone = |place: usize| {
                Some((place, trend(measure, tried[place].get_or_init(|| answers(&inputs, &leads[place])))?))
            };
            let Some(first) = (0..leads.len()).find_map(alone) else { return vec![] };
            // Giving the first may rule out another input, or be what makes one matter.
            let (lead, mut others) = (&leads[first.0], (0..leads.len()).filter(|&place| place != first.0));
            let second = if self.input(&lead.input).is_some_and(|own| frame[own.slot].is_null()) {
                let inputs = lead.set_in(&inputs, &lead.values[lead.values.len() / 2]);
                others.find_map(|place| Some((place, trend(measure, &answers(&inputs, &leads[place]))?)))
            } else {
                others.find_map(alone)
            };
            std::iter::once(first).chain(second).collect()
        };
        let figures = Measure::all_of(self);
        let usual = odds.as_ref().and_then(|odds| Measure::usual(odds).ok());
        let candidates = match of {
            Some(text) => vec![Measure::named(text, Some(self))?],
            None => [Measure::Success].iter().chain(&usual).chain(&figures).cloned().collect(),
        };
        let found = candidates.iter().map(|measure| (measure, movers(measure))).find(|found| !found.1.is_empty());
        let chosen =
            found.as_ref().map(|found| found.0).or(if of.is_some() { candidates.first() } else { usual.as_ref() });
        let of = of.map(str::to_owned).or(chosen.map(Measure::as_typed));
        let now = chosen.zip(odds.as_ref()).and_then(|(measure, odds)| measure.read(odds)).filter(|own| !own.is_chance);
        let target = now.map_or("75%".to_owned(), |mean| mean.value.ceil().to_string());
        found.iter().flat_map(|found| &found.1).for_each(|&(place, rises)| leads[place].rises = Some(rises));
        let first = found.as_ref().map(|found| leads[found.1[0].0].input.clone());
        leads.sort_by_key(|lead| (Some(&lead.input) != first.as_ref(), lead.rises.is_none()));
        let is_chance =
            |measure: &Measure| odds.as_ref().and_then(|odds| measure.read(odds)).is_some_and(|own| own.is_chance);
        let figures = figures.iter().map(|measure| (measure.as_typed(), measure.label(is_chance(measure)))).collect();
        Ok(Leads { of, target, figures, inputs: leads })
    }
}
