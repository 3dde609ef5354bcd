//! An expression over a whole run of numbers, a stretch at a time.
//!
//! Rules mostly add to a total and compare it with thresholds. Between two thresholds every total takes the same way
//! through the expression, so it is worked out once, for the first of them, noting how far that way holds.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::budget::STEP;
use super::chance::Reckoner;
use super::dense::Run;
use crate::base::error::Result;
use crate::program::{Expr, Op, Pure, Slot, eval};
use crate::value::{Operator, Value};

/// A value, and how much it rises from each number of the stretch to the next. Only a whole number has a slope.
pub struct Line {
    pub value: Value,
    pub slope: i64,
}

impl Line {
    fn flat(value: Value) -> Self {
        Self { value, slope: 0 }
    }

    pub fn at(&self, index: i64) -> Value {
        self.value.as_i64().map_or_else(|| self.value.clone(), |first| (first + self.slope * index).into())
    }
}

impl Reckoner<'_> {
    /// Visits each stretch of the numbers that `slot` can be, with the value there of an expression that throws no dice.
    pub fn stretches<'r>(
        &mut self,
        expr: &Expr,
        slot: Slot,
        run: Run<'r>,
        mut visit: impl FnMut(&mut Self, Run<'r>, Line) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        while let Some(gap) = run.chances[start..].iter().position(|&chance| chance > 0.0) {
            start += gap;
            let low = run.low + start as i64;
            self.frame[slot] = low.into();
            let slopes = smallvec::smallvec![(slot, 1)];
            let mut stretch = Stretch { frame: self.frame, slopes, length: run.chances.len() - start, host: Pure(0) };
            let line = stretch.line(expr)?;
            let Stretch { length, host, .. } = stretch;
            self.budget.spend(STEP + STEP / 2 * host.0 + 4 * length as u64)?;
            visit(self, Run { low, chances: &run.chances[start..start + length] }, line)?;
            start += length;
        }
        Ok(())
    }
}

struct Stretch<'a> {
    frame: &'a mut [Value],
    slopes: SmallVec<[(Slot, i64); 4]>,
    /// How many numbers are known to go the way that the first does.
    length: usize,
    host: Pure,
}

impl Stretch<'_> {
    fn slope(&self, slot: Slot) -> i64 {
        self.slopes.iter().rev().find(|entry| entry.0 == slot).map_or(0, |entry| entry.1)
    }

    fn end_after(&mut self, length: u64) {
        self.length = self.length.min(length.try_into().unwrap_or(usize::MAX));
    }

    #[inline]
    fn line(&mut self, expr: &Expr) -> Result<Line> {
        match expr {
            Expr::Const(value) => Ok(Line::flat(value.clone())),
            &Expr::Slot(slot) => Ok(Line { value: self.frame[slot].clone(), slope: self.slope(slot) }),
            Expr::Node(op, arguments, span) => self.node(expr, op, arguments).map_err(|fault| fault.at(*span)),
        }
    }

    fn node(&mut self, expr: &Expr, op: &Op, arguments: &[Expr]) -> Result<Line> {
        self.host.0 += 1;
        match (op, arguments) {
            // With one number left there is nothing to find out.
            _ if self.length == 1 => eval(expr, self.frame, &mut self.host).map(Line::flat),
            (&Op::Binary(operator), [left, right]) => {
                let (left, right) = (self.line(left)?, self.line(right)?);
                let value = operator.apply(&left.value, &right.value)?;
                let slope = self.slope_of(operator, &left, &right).unwrap_or_else(|| {
                    self.end_after(1);
                    0
                });
                Ok(Line { value, slope })
            }
            (Op::If, [condition, then, otherwise]) => {
                let taken = if self.line(condition)?.value.holds() { then } else { otherwise };
                self.line(taken)
            }
            (&Op::Let(slot), [value, body]) => {
                let Line { value, slope } = self.line(value)?;
                self.frame[slot] = value;
                self.slopes.push((slot, slope));
                let line = self.line(body);
                self.slopes.pop();
                line
            }
            (Op::Apply(_) | Op::Row(_) | Op::Has(_), _) if arguments.len() == 1 => {
                let Line { value, slope } = self.line(&arguments[0])?;
                self.end_after(if slope == 0 { u64::MAX } else { 1 });
                let result = op.apply(&[value])?;
                self.host.0 += result.entries().len() as u64;
                Ok(Line::flat(result))
            }
            _ => {
                self.end_after(if expr.reads(|slot| self.slope(slot) != 0) { 1 } else { u64::MAX });
                eval(expr, self.frame, &mut self.host).map(Line::flat)
            }
        }
    }

    /// `None` where the result is no line, or where the numbers are so large that it might overflow further on.
    fn slope_of(&mut self, operator: Operator, left: &Line, right: &Line) -> Option<i64> {
        if left.slope == 0 && right.slope == 0 {
            return Some(0);
        }
        let small = |number: i64| i32::try_from(number).ok().map(i64::from);
        let (one, other) = (small(left.value.as_i64()?)?, small(right.value.as_i64()?)?);
        let (gap, drift) = (one - other, left.slope - right.slope);
        match operator {
            Operator::Add => small(left.slope + right.slope),
            Operator::Subtract => small(drift),
            Operator::Multiply if left.slope == 0 || right.slope == 0 => small(left.slope * other + right.slope * one),
            Operator::FloorDivide if right.slope == 0 && other > 0 => {
                let rest = one.rem_euclid(other);
                let room = if left.slope > 0 { other - 1 - rest } else { rest };
                self.end_after(1 + room.unsigned_abs() / left.slope.unsigned_abs());
                Some(0)
            }
            Operator::Min | Operator::Max => {
                // Where the two are level, the one that goes on to win is taken.
                let order = gap.cmp(&0).then(drift.cmp(&0));
                self.end_at_change(gap, drift, |later| later != order.reverse() || order.is_eq());
                Some(if order.is_gt() == (operator == Operator::Max) { left.slope } else { right.slope })
            }
            _ if operator.compares() => {
                self.end_at_change(gap, drift, |order| operator.accepts(order));
                Some(0)
            }
            _ => None,
        }
    }

    /// Ends the stretch where a drifting gap reaches zero or passes it, if that can change the verdict.
    fn end_at_change(&mut self, gap: i64, drift: i64, verdict: impl Fn(Ordering) -> bool) {
        let (now, finally) = (gap.cmp(&0), drift.cmp(&0));
        if drift == 0 || now == finally {
            return;
        }
        let (distance, pace) = (gap.unsigned_abs(), drift.unsigned_abs());
        if verdict(now) != verdict(Ordering::Equal) {
            self.end_after(distance.div_ceil(pace));
        } else if verdict(now) != verdict(finally) {
            self.end_after(distance / pace + 1);
        }
    }
}
