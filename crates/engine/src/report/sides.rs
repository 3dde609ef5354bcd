use super::Spread;
use crate::base::error::refuse;
use crate::base::limits;
use crate::base::wording::sentence_case;
use crate::study::Measure;
use crate::{Distribution, Inputs, Odds, Result, Value};

pub const PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];

/// One answer of odds, to be set beside others.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub name: &'a str,
    pub odds: &'a Odds,
    /// What is compared: the total or a consequence that this is drawn from, or else the outcomes.
    pub measure: &'a Measure,
}

impl<'a> Side<'a> {
    pub fn distribution(&self) -> Option<&'a Distribution> {
        self.measure.distribution(self.odds)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (Value, f64)> {
        let outcomes = self.odds.outcomes.iter().filter(|_| self.measure.amount().is_none());
        let outcomes = outcomes.map(|(word, &chance)| (Value::word(word), chance));
        self.distribution().into_iter().flat_map(Distribution::iter).chain(outcomes)
    }

    /// "Total", "Outcome" or a consequence's name.
    pub fn compared(&self) -> String {
        sentence_case(self.measure.amount().unwrap_or("outcome"))
    }

    pub fn percentile(&self, rank: u8) -> Option<Value> {
        self.distribution().filter(|own| own.mean().is_some())?.percentile(f64::from(rank) / 100.0)
    }
}

/// The sides over every value that any of them can be, for CSV and JSON.
pub fn in_full(sides: &[Side]) -> Result<Spread> {
    if sides.iter().map(|side| side.entries().count()).sum::<usize>().saturating_mul(sides.len())
        > limits::LISTED_CHANCES
    {
        refuse!(
            Limit,
            "at most {} chances can be listed; `--json` gives one side's whole distribution",
            limits::LISTED_CHANCES
        );
    }
    Ok(Spread::new(sides, usize::MAX))
}

/// Inputs as they would be typed.
pub fn setting(inputs: &Inputs) -> String {
    inputs.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

/// What several titled sets of inputs share, and a name for each that tells it from the rest.
#[derive(Debug)]
pub struct Names {
    pub title: String,
    pub shared: Inputs,
    pub each: Vec<String>,
}

impl Names {
    pub fn new(sides: &[(&str, &Inputs)]) -> Self {
        let mut titles: Vec<_> = sides.iter().map(|side| side.0).collect();
        titles.dedup();
        let with_inputs = sides.iter().map(|side| side.1).filter(|inputs| !inputs.is_empty() || titles.len() == 1);
        let is_shared = |name: &str, value: &Value| with_inputs.clone().all(|own| own.get(name) == Some(value));
        let only = |inputs: &Inputs, shared: bool| -> Inputs {
            let kept = inputs.iter().filter(|(name, value)| is_shared(name, value) == shared);
            kept.map(|(name, value)| (name, value.clone())).collect()
        };
        // Where several characters try one thing, their names tell them apart.
        let task = titles[0].split_once(": ").map(|(_, task)| format!(": {task}"));
        let task =
            task.filter(|task| titles.len() > 1 && titles.iter().all(|own| own.ends_with(task))).unwrap_or_default();
        let short = |title: &str| title.strip_suffix(&task).unwrap_or(title).to_owned();
        let name = |&(title, inputs): &(&str, &Inputs)| match setting(&only(inputs, false)) {
            own if own.is_empty() && titles.len() == 1 && sides.iter().any(|side| side.1 != inputs) => {
                "as given".to_owned()
            }
            own if own.is_empty() => short(title),
            own if titles.len() == 1 => own,
            own => format!("{} {own}", short(title)),
        };
        Self {
            title: Vec::from_iter(titles.iter().map(|own| short(own))).join(" versus ") + &task,
            shared: only(with_inputs.clone().next().unwrap_or(sides[0].1), true),
            each: sides.iter().map(name).collect(),
        }
    }
}
