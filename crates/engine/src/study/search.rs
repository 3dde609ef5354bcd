use schemars::JsonSchema;
use serde::Serialize;
use smol_str::SmolStr;

use super::measure::Figure;
use super::table::{Cell, Table};
use crate::base::error::{Result, refuse};
use crate::base::limits::ERROR_BOUND;
use crate::base::wording::quoted;
use crate::book::Inputs;
use crate::value::Value;

/// Which value a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The lowest that gives at least the target.
    Lowest,
    /// The highest that gives at least the target.
    Highest,
    /// The one nearest to the target: within 10 points of a chance, or a tenth of a mean (and at least 0.5).
    Nearest,
}

/// The reverse question, answered. Every value is tried, since odds need not rise or fall in step with an input.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Search {
    /// The input that was searched.
    pub input: SmolStr,
    /// What was looked for.
    pub goal: Goal,
    /// What the figures are, such as "Chance of success".
    pub of: String,
    /// A chance from 0 to 1, or a mean.
    pub target: f64,
    /// The values that were tried, ascending.
    pub tried: Vec<Value>,
    /// One for each combination of the other swept inputs.
    pub findings: Vec<Finding>,
}

/// What a search found, for one value of each other input.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    /// The other swept inputs.
    pub inputs: Inputs,
    /// Null when no value will do.
    pub found: Option<Point>,
    /// The value whose figure is nearest to the target. Null if none has a figure.
    pub closest: Option<Point>,
    /// Every value that gives at least the target.
    pub enough: Vec<Value>,
    /// The values that the rule refuses.
    pub refused: Vec<Value>,
}

/// A value of the searched input, with its figure.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Point {
    /// The input's value.
    pub value: Value,
    /// What it gives.
    #[serde(serialize_with = "bare")]
    #[schemars(with = "f64")]
    pub figure: Figure,
}

fn bare<S: serde::Serializer>(figure: &Figure, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(figure.value)
}

impl Search {
    /// Searches along the table's last axis. `target` is a chance such as `75%` or, in a table of means, a number.
    pub fn new(table: &Table, goal: Goal, target: &str) -> Result<Self> {
        let Some(axis) = table.axes.last() else {
            refuse!(BadInput, "nothing is swept, so there is nothing to search")
        };
        let target = read_target(target, table)?;
        let (input, of, tried) = (axis.name.clone(), table.label.clone(), axis.values.clone());
        let mut search = Self { input, goal, of, target, tried, findings: vec![] };
        for (line, cells) in table.cells.chunks(axis.values.len()).enumerate() {
            let mut inputs = table.inputs_at(line * cells.len());
            inputs.0.pop();
            search.findings.push(search.among(cells, inputs));
        }
        Ok(search)
    }

    fn among(&self, cells: &[Cell], inputs: Inputs) -> Finding {
        let each = || self.tried.iter().zip(cells);
        let points = || each().filter_map(|(value, cell)| Some(Point { value: value.clone(), figure: cell.figure()? }));
        let gap = |point: &Point| (point.figure.value - self.target).abs();
        // Rounding must not lose an exact 75%, nor pass a near certainty for a certain one.
        let slack = |figure: Figure| match (figure.is_chance, self.target) {
            (true, 1.0) => 0.0,
            (_, target) => ERROR_BOUND * target.abs().max(1.0),
        };
        let enough = || points().filter(|point| point.figure.value + slack(point.figure) >= self.target);
        let closest = points().reduce(|best, next| if gap(&next) + ERROR_BOUND < gap(&best) { next } else { best });
        let reach = |figure: Figure| if figure.is_chance { 0.1 } else { (self.target.abs() / 10.0).max(0.5) };
        let found = match self.goal {
            Goal::Lowest => enough().next(),
            Goal::Highest => enough().next_back(),
            Goal::Nearest => closest.clone().filter(|point| gap(point) <= reach(point.figure) + ERROR_BOUND),
        };
        let refused = each().filter(|(_, cell)| cell.refusal().is_some()).map(|(value, _)| value.clone()).collect();
        Finding { inputs, found, closest, enough: enough().map(|point| point.value).collect(), refused }
    }
}

fn read_target(text: &str, table: &Table) -> Result<f64> {
    let (digits, is_percent) = text.trim().strip_suffix('%').map_or((text, false), |digits| (digits, true));
    let number = digits.trim().replace('−', "-").parse::<f64>().ok().filter(|number| number.is_finite());
    let shown = quoted(text);
    match (number, table.is_chance, is_percent) {
        (Some(mean), false, false) => Ok(mean),
        (_, false, _) => {
            refuse!(
                BadInput,
                "the {} is a number, so {shown} is no target for it; write one such as 3",
                table.label.to_lowercase()
            )
        }
        (Some(1.0), true, false) => refuse!(BadInput, "a target of 1 could be 1% or 100%; write the one you mean"),
        (Some(share @ 0.0..1.0), true, false) => Ok(share),
        (Some(percent @ 0.0..=100.0), true, _) => Ok(percent / 100.0),
        _ => refuse!(BadInput, "{shown} is not a chance; write one from 0% to 100%, such as 75%"),
    }
}
