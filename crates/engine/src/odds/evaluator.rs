//! The distribution of an expression. Its throws are independent, so an operator needs only the distribution of each
//! operand.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::budget::{Budget, OP_COST};
use super::builder::DistributionBuilder;
use super::combine::combine;
use super::dense::{Dense, DenseSlice};
use super::distribution::{Distribution, Storage};
use super::extremes::tail_reaches_zero;
use super::keeps::{PoolComposition, kept_total};
use super::pools::pool_total;
use crate::base::error::Result;
use crate::dice::Keep;
use crate::program::{Expr, Op, Pure, Reducer, Slot, eval};
use crate::value::{Function, Operator, Value, division_by_zero};

/// A value that is either known or depends on dice.
#[derive(Clone)]
pub enum RandomValue {
    Sure(Value),
    Uncertain(Rc<TrackedDistribution>),
}

/// A distribution of several values, counted against the memory budget while it lives.
pub struct TrackedDistribution {
    pub distribution: Distribution,
    bytes_held: (Rc<Cell<usize>>, usize),
}

impl Drop for TrackedDistribution {
    fn drop(&mut self) {
        self.bytes_held.0.set(self.bytes_held.0.get() - self.bytes_held.1);
    }
}

/// Distributions are compared by address. That is cheap, and a missed match only leaves two states unmerged.
impl PartialEq for RandomValue {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sure(Value::Whole(one)), Self::Sure(Value::Whole(other))) => one == other,
            (Self::Sure(Value::List(one)), Self::Sure(Value::List(other))) if Arc::ptr_eq(one, other) => true,
            (Self::Sure(one), Self::Sure(other)) => one == other,
            (Self::Uncertain(one), Self::Uncertain(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Eq for RandomValue {}

impl Hash for RandomValue {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Sure(Value::Whole(number)) => number.hash(state),
            // Dice that differ only in their modifiers are rare, and modifiers are slow to hash.
            Self::Sure(Value::Dice(pool)) => {
                pool.offset.hash(state);
                pool.terms.iter().for_each(|term| (term.count, term.die.highest).hash(state));
            }
            Self::Sure(value) => value.hash(state),
            Self::Uncertain(tracked) => Rc::as_ptr(tracked).hash(state),
        }
    }
}

impl RandomValue {
    pub const NULL: RandomValue = RandomValue::Sure(Value::Null);

    pub fn distribution(&self) -> Option<&Distribution> {
        if let Self::Uncertain(tracked) = self { Some(&tracked.distribution) } else { None }
    }

    pub fn width(&self) -> usize {
        self.distribution().map_or(1, Distribution::width)
    }

    pub fn dense_slice(&self) -> Option<DenseSlice<'_>> {
        match self {
            Self::Sure(value) => value.as_i64().map(DenseSlice::sure),
            Self::Uncertain(tracked) => tracked.distribution.dense_slice(),
        }
    }

    #[inline]
    pub fn each(&self, mut visit: impl FnMut(Value, f64) -> Result<()>) -> Result<()> {
        match self {
            Self::Sure(value) => visit(value.clone(), 1.0),
            Self::Uncertain(tracked) => {
                tracked.distribution.iter().try_for_each(|(value, chance)| visit(value, chance))
            }
        }
    }

    pub fn add_to(&self, builder: &mut DistributionBuilder, weight: f64) {
        match self {
            Self::Sure(value) => builder.add(value.clone(), weight),
            Self::Uncertain(tracked) => builder.add_all(&tracked.distribution, weight),
        }
    }

    pub fn into_distribution(self) -> Distribution {
        match self {
            Self::Sure(value) => Distribution(Storage::Sparse(vec![(value, 1.0)], 0.0)),
            Self::Uncertain(mut tracked) => match Rc::get_mut(&mut tracked) {
                Some(own) => std::mem::replace(&mut own.distribution, Distribution(Storage::Sparse(vec![], 0.0))),
                None => tracked.distribution.clone(),
            },
        }
    }
}

/// Computes the distributions of expressions, with the variables as they stand in one state.
pub struct Evaluator<'a> {
    pub budget: &'a mut Budget,
    pub frame: &'a mut [Value],
    /// Slots whose value is uncertain. The expression reads each at most once, so each acts as an independent throw.
    pub uncertain: SmallVec<[(Slot, RandomValue); 2]>,
    /// The probability that has been cut, relative to the weight of the current state.
    pub lost: f64,
}

impl<'a> Evaluator<'a> {
    pub fn new(budget: &'a mut Budget, frame: &'a mut [Value]) -> Self {
        Self { budget, frame, uncertain: SmallVec::new(), lost: 0.0 }
    }

    pub fn track(&mut self, mut distribution: Distribution) -> RandomValue {
        self.lost += std::mem::take(distribution.lost_mut());
        if let Some(only) = distribution.only() {
            return RandomValue::Sure(only);
        }
        let bytes_held = (self.budget.bytes_held.clone(), distribution.bytes());
        bytes_held.0.set(bytes_held.0.get() + bytes_held.1);
        RandomValue::Uncertain(Rc::new(TrackedDistribution { distribution, bytes_held }))
    }

    fn track_dense(&mut self, dense: Dense) -> RandomValue {
        self.track(Distribution(Storage::Dense(dense)))
    }

    fn is_sure(&self, expr: &Expr) -> bool {
        !expr.any(&mut |inner| match inner {
            Expr::Slot(slot) => self.uncertain.iter().any(|entry| entry.0 == *slot),
            other => matches!(other, Expr::Node(Op::Roll, ..)),
        })
    }

    /// The value of an expression that depends on no dice.
    #[inline]
    pub fn sure(&mut self, expr: &Expr) -> Result<Value> {
        let mut host = Pure::default();
        let value = eval(expr, self.frame, &mut host)?;
        self.budget.spend(OP_COST + OP_COST / 2 * host.0 + OP_COST * value.new_bytes().saturating_sub(1024))?;
        Ok(value)
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<RandomValue> {
        match expr {
            Expr::Const(value) => Ok(RandomValue::Sure(value.clone())),
            &Expr::Slot(slot) => Ok(match self.uncertain.iter().find(|entry| entry.0 == slot) {
                Some((_, value)) => value.clone(),
                None => RandomValue::Sure(self.frame[slot].clone()),
            }),
            Expr::Node(op, arguments, span) => self.node(op, arguments).map_err(|fault| fault.at(*span)),
        }
    }

    fn node(&mut self, op: &Op, arguments: &[Expr]) -> Result<RandomValue> {
        self.budget.spend(OP_COST)?;
        match (op, arguments) {
            (&Op::Binary(operator), [left, right]) => {
                let left = self.evaluate(left)?;
                let divides = matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder);
                let right = if divides { self.divisor(right)? } else { self.evaluate(right)? };
                self.binary(operator, &left, &right)
            }
            (Op::Roll, [dice, ..]) => {
                let dice = self.evaluate(dice)?;
                self.mix(&dice, |this, dice| pool_total(dice.pool()?, this.budget).map(|total| this.track_dense(total)))
            }
            _ => self.other_node(op, arguments),
        }
    }

    #[inline(never)]
    fn other_node(&mut self, op: &Op, arguments: &[Expr]) -> Result<RandomValue> {
        match (op, arguments) {
            (Op::Label, [term, _]) | (Op::Once, [term]) => self.evaluate(term),
            (Op::If, [condition, then, otherwise]) => {
                let condition = self.evaluate(condition)?;
                self.mix(&condition, |this, condition| this.evaluate(if condition.holds() { then } else { otherwise }))
            }
            (Op::OrElse, [first, second]) => {
                let first = self.evaluate(first)?;
                if first.dense_slice().is_some() {
                    return Ok(first);
                }
                self.mix(
                    &first,
                    |this, first| if first.is_null() { this.evaluate(second) } else { Ok(RandomValue::Sure(first)) },
                )
            }
            (&Op::Let(slot), [value, body]) => {
                let value = self.evaluate(value)?;
                self.with_each(slot, &value, body)
            }
            (&Op::Fold(slot, reducer), [list, start, body]) => {
                let (list, start) = (self.evaluate(list)?, self.evaluate(start)?);
                self.mix(&list, |this, list| this.fold(slot, reducer, list.entries(), start.clone(), body))
            }
            _ => {
                let operands =
                    arguments.iter().map(|argument| self.evaluate(argument)).collect::<Result<SmallVec<[_; 2]>>>()?;
                match (op, &operands[..]) {
                    (Op::Apply(function), _) => self.apply(function, &operands),
                    _ => self.every_combination(&operands, |values| op.apply(values)),
                }
            }
        }
    }

    pub fn apply(&mut self, function: &Function, operands: &[RandomValue]) -> Result<RandomValue> {
        let all_whole = operands.iter().all(|operand| operand.dense_slice().is_some());
        match (function, operands) {
            (Function::Floor | Function::Ceil | Function::Round, [whole]) if all_whole => Ok(whole.clone()),
            (Function::Negate, [number]) => self.binary(Operator::Subtract, &RandomValue::Sure(0.into()), number),
            (Function::Keep(keeps), _)
                if all_whole
                    && operands
                        .iter()
                        .filter_map(RandomValue::dense_slice)
                        .all(|slice| slice.low.unsigned_abs() < 1 << 40) =>
            {
                self.keep_among(keeps, operands)
            }
            _ => self.every_combination(operands, |values| function.apply(values)),
        }
    }

    /// Any chance of dividing by zero is refused, so a divisor keeps the tails that would otherwise be cut.
    fn divisor(&mut self, expr: &Expr) -> Result<RandomValue> {
        let (lost, cut) = (self.lost, self.budget.cut);
        let divisor = self.evaluate(expr)?;
        if self.lost > lost && cut > 1e-300 {
            self.budget.cut = 1e-300;
            let whole = self.evaluate(expr);
            self.budget.cut = cut;
            let whole = whole?.into_distribution();
            if whole.chance(&0.into()) > 0.0 || self.uncertain.is_empty() && tail_reaches_zero(expr, self.frame, &whole)
            {
                return Err(division_by_zero());
            }
        }
        Ok(divisor)
    }

    pub fn binary(&mut self, operator: Operator, left: &RandomValue, right: &RandomValue) -> Result<RandomValue> {
        if let (RandomValue::Sure(left), RandomValue::Sure(right)) = (left, right) {
            return operator.apply(left, right).map(RandomValue::Sure);
        }
        let combined = left
            .dense_slice()
            .zip(right.dense_slice())
            .map(|(left, right)| combine(operator, left, right, self.budget))
            .transpose()?;
        match combined.flatten() {
            Some(Distribution(Storage::Dense(mut dense))) => {
                let is_long_sum = matches!(operator, Operator::Add | Operator::Subtract)
                    && left.width().min(right.width()) > 1
                    && dense.chances.len() > 200;
                dense.trim(if is_long_sum { self.budget.cut } else { 0.0 });
                Ok(self.track_dense(dense))
            }
            Some(other) => Ok(self.track(other)),
            None => self.every_combination(&[left.clone(), right.clone()], |pair| operator.apply(&pair[0], &pair[1])),
        }
    }

    /// The mixture of `follows(value)` over the values of `over`, each weighted by its chance.
    #[inline]
    pub fn mix(
        &mut self,
        over: &RandomValue,
        mut follows: impl FnMut(&mut Self, Value) -> Result<RandomValue>,
    ) -> Result<RandomValue> {
        if let RandomValue::Sure(value) = over {
            return follows(self, value.clone());
        }
        let (mut builder, mut lost) = (DistributionBuilder::default(), self.lost);
        over.each(|value, weight| {
            self.lost = 0.0;
            let next = follows(self, value)?;
            lost += weight * self.lost;
            self.budget.spend(OP_COST + 4 * next.width() as u64)?;
            next.add_to(&mut builder, weight);
            builder.charge(self.budget)
        })?;
        self.lost = lost;
        Ok(self.track(builder.finish()))
    }

    /// The body's distribution when a slot takes each value in turn.
    pub fn with_each(&mut self, slot: Slot, values: &RandomValue, body: &Expr) -> Result<RandomValue> {
        let is_sure = self.is_sure(body);
        if let Some(slice) = values.distribution().and_then(Distribution::dense_slice).filter(|_| is_sure) {
            let mut builder = DistributionBuilder::default();
            self.piecewise_linear(body, slot, slice, |this, piece, linear| {
                builder.add_linear(&linear, piece.chances);
                builder.charge(this.budget)
            })?;
            return Ok(self.track(builder.finish()));
        }
        self.mix(values, |this, value| {
            this.frame[slot] = value;
            if is_sure { this.sure(body).map(RandomValue::Sure) } else { this.evaluate(body) }
        })
    }

    fn fold(
        &mut self,
        slot: Slot,
        reducer: Reducer,
        entries: &[Value],
        mut so_far: RandomValue,
        body: &Expr,
    ) -> Result<RandomValue> {
        if matches!(reducer, Reducer::With(Operator::Add)) && entries.len() > 2 && !body.reads(|read| read == slot) {
            let before = self.lost;
            if let Some(DenseSlice { low, chances }) = self.evaluate(body)?.dense_slice() {
                self.lost += (self.lost - before) * (entries.len() - 1) as f64;
                let all = Dense { low, chances: chances.to_vec(), lost: 0.0 }.times(entries.len(), self.budget)?;
                let all = self.track_dense(all);
                return self.binary(Operator::Add, &so_far, &all);
            }
        }
        for entry in entries {
            self.frame[slot] = entry.clone();
            let next = self.evaluate(body)?;
            so_far = match reducer {
                Reducer::With(operator) if so_far.dense_slice().is_some() && next.dense_slice().is_some() => {
                    self.binary(operator, &so_far, &next)?
                }
                _ => self.every_combination(&[so_far, next], |pair| reducer.apply(&pair[0], &pair[1]))?,
            };
        }
        Ok(so_far)
    }

    fn keep_among(&mut self, keeps: &[Keep], members: &[RandomValue]) -> Result<RandomValue> {
        let (mut kinds, mut composition) =
            (SmallVec::<[DenseSlice; 8]>::new(), PoolComposition { counts: SmallVec::new(), chance: 1.0 });
        for slice in members.iter().filter_map(RandomValue::dense_slice) {
            match kinds.iter().position(|kind| kind.low == slice.low && kind.chances == slice.chances) {
                Some(kind) => composition.counts[kind] += 1,
                None => {
                    kinds.push(slice);
                    composition.counts.push(1);
                }
            }
        }
        kept_total(&kinds, &[composition], keeps, |value| value, self.budget).map(|total| self.track_dense(total))
    }

    fn every_combination(
        &mut self,
        operands: &[RandomValue],
        apply: impl Fn(&[Value]) -> Result<Value>,
    ) -> Result<RandomValue> {
        fn visit(
            operands: &[RandomValue],
            values: &mut SmallVec<[Value; 3]>,
            weight: f64,
            leaf: &mut impl FnMut(&[Value], f64) -> Result<()>,
        ) -> Result<()> {
            let Some((first, rest)) = operands.split_first() else { return leaf(values, weight) };
            first.each(|value, chance| {
                values.push(value);
                visit(rest, values, weight * chance, leaf)?;
                values.pop();
                Ok(())
            })
        }
        let entries = |operand: &RandomValue| operand.distribution().map_or(1, |own| own.iter().count()) as f64;
        let work = operands.iter().map(entries).product::<f64>() * (3 * OP_COST) as f64;
        self.budget.check_work(work)?;
        self.budget.spend(work as u64)?;
        let mut builder = DistributionBuilder::default();
        visit(operands, &mut SmallVec::new(), 1.0, &mut |values, chance| {
            let value = apply(values)?;
            self.budget.spend(50 * OP_COST * value.entries().len() as u64)?;
            builder.add(value, chance);
            builder.charge(self.budget)
        })?;
        Ok(self.track(builder.finish()))
    }
}
