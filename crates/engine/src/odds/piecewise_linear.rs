//! Evaluates an expression over a range of whole numbers, one linear piece at a time.
//!
//! Rules mostly add to a total and compare it with thresholds. Between two thresholds the result is linear in the
//! total, so it is evaluated once, at the first total, along with its slope and the length of the piece.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::budget::OP_COST;
use super::dense::DenseSlice;
use super::evaluator::Evaluator;
use crate::base::error::Result;
use crate::program::{Expr, Op, Pure, Slot, eval};
use crate::value::{Operator, Value};

/// The value at the start of a piece, and its rise from each number to the next. Only a whole number has a slope.
pub struct Linear {
    pub value: Value,
    pub slope: i64,
}

impl Linear {
    fn flat(value: Value) -> Self {
        Self { value, slope: 0 }
    }

    pub fn at(&self, index: i64) -> Value {
        self.value.as_i64().map_or_else(|| self.value.clone(), |first| (first + self.slope * index).into())
    }
}

impl Evaluator<'_> {
    /// Splits the values of `slot` into pieces on which `expr` is linear, and visits each. `expr` must throw no dice.
    pub fn piecewise_linear<'r>(
        &mut self,
        expr: &Expr,
        slot: Slot,
        slice: DenseSlice<'r>,
        mut visit: impl FnMut(&mut Self, DenseSlice<'r>, Linear) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        while let Some(gap) = slice.chances[start..].iter().position(|&chance| chance > 0.0) {
            start += gap;
            let low = slice.low + start as i64;
            self.frame[slot] = low.into();
            let slopes = smallvec::smallvec![(slot, 1)];
            let mut piece =
                PieceEvaluator { frame: self.frame, slopes, length: slice.chances.len() - start, host: Pure(0) };
            let linear = piece.linear(expr)?;
            let PieceEvaluator { length, host, .. } = piece;
            self.budget.spend(OP_COST + OP_COST / 2 * host.0 + 4 * length as u64)?;
            visit(self, DenseSlice { low, chances: &slice.chances[start..start + length] }, linear)?;
            start += length;
        }
        Ok(())
    }
}

struct PieceEvaluator<'a> {
    frame: &'a mut [Value],
    slopes: SmallVec<[(Slot, i64); 4]>,
    /// The length of the piece. It shrinks whenever a subexpression stops being linear sooner.
    length: usize,
    host: Pure,
}

impl PieceEvaluator<'_> {
    fn slope(&self, slot: Slot) -> i64 {
        self.slopes.iter().rev().find(|entry| entry.0 == slot).map_or(0, |entry| entry.1)
    }

    fn end_after(&mut self, length: u64) {
        self.length = self.length.min(length.try_into().unwrap_or(usize::MAX));
    }

    #[inline]
    fn linear(&mut self, expr: &Expr) -> Result<Linear> {
        match expr {
            Expr::Const(value) => Ok(Linear::flat(value.clone())),
            &Expr::Slot(slot) => Ok(Linear { value: self.frame[slot].clone(), slope: self.slope(slot) }),
            Expr::Node(op, arguments, span) => self.node(expr, op, arguments).map_err(|fault| fault.at(*span)),
        }
    }

    fn node(&mut self, expr: &Expr, op: &Op, arguments: &[Expr]) -> Result<Linear> {
        self.host.0 += 1;
        match (op, arguments) {
            // A piece of one number needs no slope.
            _ if self.length == 1 => eval(expr, self.frame, &mut self.host).map(Linear::flat),
            (&Op::Binary(operator), [left, right]) => {
                let (left, right) = (self.linear(left)?, self.linear(right)?);
                let value = operator.apply(&left.value, &right.value)?;
                let slope = self.slope_of(operator, &left, &right).unwrap_or_else(|| {
                    self.end_after(1);
                    0
                });
                Ok(Linear { value, slope })
            }
            (Op::If, [condition, then, otherwise]) => {
                let taken = if self.linear(condition)?.value.holds() { then } else { otherwise };
                self.linear(taken)
            }
            (&Op::Let(slot), [value, body]) => {
                let Linear { value, slope } = self.linear(value)?;
                self.frame[slot] = value;
                self.slopes.push((slot, slope));
                let linear = self.linear(body);
                self.slopes.pop();
                linear
            }
            (Op::Apply(_) | Op::Row(_) | Op::Has(_), _) if arguments.len() == 1 => {
                let Linear { value, slope } = self.linear(&arguments[0])?;
                self.end_after(if slope == 0 { u64::MAX } else { 1 });
                let result = op.apply(&[value])?;
                self.host.0 += result.entries().len() as u64;
                Ok(Linear::flat(result))
            }
            _ => {
                self.end_after(if expr.reads(|slot| self.slope(slot) != 0) { 1 } else { u64::MAX });
                eval(expr, self.frame, &mut self.host).map(Linear::flat)
            }
        }
    }

    /// `None` where the result is not linear, or where the numbers are so large that it might overflow within the
    /// piece.
    fn slope_of(&mut self, operator: Operator, left: &Linear, right: &Linear) -> Option<i64> {
        if left.slope == 0 && right.slope == 0 {
            return Some(0);
        }
        let small = |number: i64| i32::try_from(number).ok().map(i64::from);
        let (one, other) = (small(left.value.as_i64()?)?, small(right.value.as_i64()?)?);
        let (gap, gap_slope) = (one - other, left.slope - right.slope);
        match operator {
            Operator::Add => small(left.slope + right.slope),
            Operator::Subtract => small(gap_slope),
            Operator::Multiply if left.slope == 0 || right.slope == 0 => small(left.slope * other + right.slope * one),
            Operator::FloorDivide if right.slope == 0 && other > 0 => {
                let rest = one.rem_euclid(other);
                let room = if left.slope > 0 { other - 1 - rest } else { rest };
                self.end_after(1 + room.unsigned_abs() / left.slope.unsigned_abs());
                Some(0)
            }
            Operator::Min | Operator::Max => {
                // On a tie the slopes decide, which picks the side that wins at the next number.
                let order = gap.cmp(&0).then(gap_slope.cmp(&0));
                self.end_at_change(gap, gap_slope, |later| later != order.reverse() || order.is_eq());
                Some(if order.is_gt() == (operator == Operator::Max) { left.slope } else { right.slope })
            }
            _ if operator.compares() => {
                self.end_at_change(gap, gap_slope, |order| operator.accepts(order));
                Some(0)
            }
            _ => None,
        }
    }

    /// Ends the piece where `gap + gap_slope * n` reaches or crosses zero, if that changes the verdict.
    fn end_at_change(&mut self, gap: i64, gap_slope: i64, verdict: impl Fn(Ordering) -> bool) {
        let (now, finally) = (gap.cmp(&0), gap_slope.cmp(&0));
        if gap_slope == 0 || now == finally {
            return;
        }
        let (distance, rate) = (gap.unsigned_abs(), gap_slope.unsigned_abs());
        if verdict(now) != verdict(Ordering::Equal) {
            self.end_after(distance.div_ceil(rate));
        } else if verdict(now) != verdict(finally) {
            self.end_after(distance / rate + 1);
        }
    }
}
