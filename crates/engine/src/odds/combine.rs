//! Operators on two independent distributions of whole numbers.

use std::cmp::Ordering;

use super::budget::Budget;
use super::dense::{Dense, DenseSlice, sum};
use super::distribution::{Distribution, Storage};
use crate::base::error::Result;
use crate::value::Operator;

/// `None` where there is no better way than to try every pair of values.
pub fn combine(
    operator: Operator,
    left: DenseSlice,
    right: DenseSlice,
    budget: &mut Budget,
) -> Result<Option<Distribution>> {
    budget.pay_for_array(left.chances.len() + right.chances.len())?;
    let dense = match operator {
        Operator::Add => Dense::convolve(left, right, budget)?,
        Operator::Subtract if right.low > i64::MIN => {
            let reversed: Vec<f64> = right.chances.iter().rev().copied().collect();
            Dense::convolve(left, DenseSlice { low: -right.high(), chances: &reversed }, budget)?
        }
        Operator::Min | Operator::Max => extreme(operator, left, right),
        Operator::Multiply => return every_pair(operator, left, right, budget, |left, right| left * right),
        Operator::FloorDivide | Operator::Remainder if right.low > 0 => {
            return every_pair(operator, left, right, budget, |left, right| {
                operator.on_wholes(left, right).unwrap_or_default()
            });
        }
        _ if operator.compares() => return Ok(Some(compared(operator, left, right))),
        _ => return Ok(None),
    };
    Ok(Some(Distribution(Storage::Dense(dense))))
}

fn compared(operator: Operator, left: DenseSlice, right: DenseSlice) -> Distribution {
    let [less, equal, greater] = if let [only] = right.chances {
        let split = |number: i128| (number - i128::from(left.low)).clamp(0, left.chances.len() as i128) as usize;
        let (at, above) = (split(right.low.into()), split(i128::from(right.low) + 1));
        [&left.chances[..at], &left.chances[at..above], &left.chances[above..]].map(|part| only * sum(part))
    } else {
        [
            chance_above(right, left),
            left.iter().map(|(number, chance)| chance * right.at(number)).sum(),
            chance_above(left, right),
        ]
    };
    let mut verdicts = [0.0; 2];
    for (order, chance) in [(Ordering::Less, less), (Ordering::Equal, equal), (Ordering::Greater, greater)] {
        verdicts[usize::from(operator.accepts(order))] += chance;
    }
    let entries = [false, true].into_iter().zip(verdicts).filter(|entry| entry.1 > 0.0);
    Distribution(Storage::Sparse(entries.map(|(verdict, chance)| (verdict.into(), chance)).collect(), 0.0))
}

/// The chance that `one` is above `other`, by a running sum.
fn chance_above(one: DenseSlice, other: DenseSlice) -> f64 {
    let (mut lower, mut below) = (other.iter().peekable(), 0.0);
    let above = |(number, chance): (i64, f64)| {
        while let Some((_, passed)) = lower.next_if(|entry| entry.0 < number) {
            below += passed;
        }
        chance * below
    };
    one.iter().map(above).sum()
}

/// P(max = n) = P(left = n) P(right <= n) + P(right = n) P(left < n). The minimum is the same from the other end.
fn extreme(operator: Operator, left: DenseSlice, right: DenseSlice) -> Dense {
    let pick = |one: i64, other: i64| if operator == Operator::Max { one.max(other) } else { one.min(other) };
    let (low, high) = (pick(left.low, right.low), pick(left.high(), right.high()));
    let outside = |slice: DenseSlice| {
        slice.iter().filter(|entry| entry.0 < low || entry.0 > high).map(|entry| entry.1).sum::<f64>()
    };
    let (mut left_passed, mut right_passed) = (outside(left), outside(right));
    let mut chances = vec![0.0; (high - low) as usize + 1];
    let mut visit = |(index, chance): (usize, &mut f64)| {
        let (one, other) = (left.at(low + index as i64), right.at(low + index as i64));
        right_passed += other;
        *chance = one * right_passed + other * left_passed;
        left_passed += one;
    };
    let places = chances.iter_mut().enumerate();
    if operator == Operator::Max {
        places.for_each(&mut visit)
    } else {
        places.rev().for_each(&mut visit)
    }
    Dense { low, chances, lost: 0.0 }
}

/// Tries every pair, adding into an array whose ends come from the operands' ends. `None` if a result could overflow or
/// the array would be mostly zeros.
fn every_pair(
    operator: Operator,
    left: DenseSlice,
    right: DenseSlice,
    budget: &mut Budget,
    apply: impl Fn(i64, i64) -> i64,
) -> Result<Option<Distribution>> {
    let corners =
        [left.low, left.high()].map(|one| [right.low, right.high()].map(|other| operator.on_wholes(one, other)));
    let [[Some(a), Some(b)], [Some(c), Some(d)]] = corners else { return Ok(None) };
    let (low, high) = if operator == Operator::Remainder {
        (0, right.high() - 1)
    } else {
        (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    };
    let pairs = left.chances.len() as u64 * right.chances.len() as u64;
    if high.abs_diff(low) > 4096 + 16 * pairs || low.unsigned_abs() > 1 << 62 {
        return Ok(None);
    }
    budget.pay_for_array(high.abs_diff(low) as usize)?;
    budget.spend(pairs * if operator == Operator::Multiply { 10 } else { 30 })?;
    let mut chances = vec![0.0; (high - low) as usize + 1];
    for (one, weight) in left.iter() {
        for (index, chance) in right.chances.iter().enumerate() {
            chances[(apply(one, right.low + index as i64) - low) as usize] += weight * chance;
        }
    }
    Ok(Some(Distribution(Storage::Dense(Dense { low, chances, lost: 0.0 }))))
}
