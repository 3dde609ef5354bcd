use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::budget::Budget;
use super::distribution::{Distribution, Storage};
use super::evaluator::Evaluator;
use super::walk::walk;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::named::Named;
use crate::compile::Formula;
use crate::program::{Expr, Rule};
use crate::value::{Function, Value};

/// The exact odds of a rule or an expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Odds {
    /// The rule's id; absent for an expression.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<SmolStr>,
    /// Null where there is no pass or fail.
    pub success: Option<f64>,
    /// The chance of each outcome that can occur.
    pub outcomes: Named<f64>,
    /// Null where nothing is ever rolled. Of a comparison, its left side.
    pub total: Option<Distribution>,
    /// Each consequence.
    pub values: Named<Distribution>,
    /// All the probability that was left out, in endless tails and loops: at most 1e-12.
    pub error_bound: f64,
}

/// `work` is the most that it may spend; see [`limits::ODDS_WORK`].
pub fn of_formula(formula: &Formula, work: u64) -> Result<Odds> {
    Budget::within_bound(work, |budget| {
        let frame = &mut [Value::Null; Formula::SLOTS];
        let mut evaluator = Evaluator::new(budget, frame);
        let exact = evaluator.evaluate(&formula.total)?;
        let mut success = None;
        if let Some((operator, right)) = &formula.comparison {
            let right = evaluator.evaluate(right)?;
            success = chance_of_true(&evaluator.binary(*operator, &exact, &right)?.into_distribution());
        }
        let total = evaluator.apply(&Function::Floor, &[exact])?;
        let (total, error_bound) = (Some(total.into_distribution()), evaluator.lost);
        Ok((
            Odds { rule: None, success, outcomes: Named::default(), total, values: Named::default(), error_bound },
            error_bound,
        ))
    })
}

pub fn of_rule(rule: &Rule, frame: &[Value], work: u64) -> Result<Odds> {
    let walked =
        Budget::within_bound(work, |budget| walk(rule, frame, budget).map(|(outputs, lost)| ((outputs, lost), lost)));
    let (outputs, error_bound) = walked.map_err(|fault| rule.locate(fault))?;
    let mut outputs = outputs.into_iter();
    let mut next = |words: &[SmolStr]| finished(outputs.next().expect("the walk gives every output"), words);
    let (total, outcomes, success) = (next(&[]), next(&rule.outcomes), next(&[]));
    let outcomes = outcomes
        .iter()
        .map(|(word, chance)| word.as_str().map(|word| (SmolStr::new(word), chance)))
        .collect::<Option<_>>();
    Ok(Odds {
        rule: Some(rule.id.clone()),
        success: chance_of_true(&success),
        outcomes: Named(outcomes.ok_or_else(|| rule.locate(rule.no_outcome()))?),
        total: (total.only() != Some(Value::Null)).then_some(total),
        values: Named(rule.values.iter().map(|value| (value.name.clone(), next(&value.words))).collect()),
        error_bound,
    })
}

/// The chance that a condition holds, with the rule's variables as they stand in the frame, and its error bound.
pub fn chance_of(condition: &Expr, frame: &[Value]) -> Result<(f64, f64)> {
    Budget::within_bound(limits::ODDS_WORK, |budget| {
        let mut frame = frame.to_vec();
        let mut evaluator = Evaluator::new(budget, &mut frame);
        let chance = chance_of_true(&evaluator.evaluate(condition)?.into_distribution()).unwrap_or(0.0);
        Ok(((chance, evaluator.lost), evaluator.lost))
    })
}

fn chance_of_true(flags: &Distribution) -> Option<f64> {
    match flags.only() {
        Some(only) => only.as_f64(),
        // Both can happen, so rounding must not make either certain.
        None => Some(flags.chance(&true.into()).min(1.0 - f64::EPSILON / 2.0)),
    }
}

/// Sorts words into their scale's order. If only one value is possible, its chance becomes exactly 1.
fn finished(mut distribution: Distribution, words: &[SmolStr]) -> Distribution {
    if let Some(only) = distribution.only() {
        return Distribution(Storage::Sparse(vec![(only, 1.0)], 0.0));
    }
    if let (Storage::Sparse(entries, _), false) = (&mut distribution.0, words.is_empty()) {
        entries.sort_by_key(|entry| words.iter().position(|word| entry.0.as_str() == Some(word)).unwrap_or(usize::MAX));
    }
    distribution
}
