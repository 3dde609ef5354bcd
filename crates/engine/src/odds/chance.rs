//! The distribution of an expression. Its throws are independent, so each operator can take its sides whole.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::budget::{Budget, STEP};
use super::combine::combine;
use super::dense::{Dense, Run};
use super::distribution::{Distribution, Shape};
use super::extremes::tail_reaches_zero;
use super::keeps::{Makeup, kept_total};
use super::pools::pool_total;
use super::tally::Tally;
use crate::base::error::Result;
use crate::dice::Keep;
use crate::program::{Expr, Op, Pure, Reducer, Slot, eval};
use crate::value::{Function, Operator, Value, division_by_zero};

/// A value that is known, or that is still up to the dice.
#[derive(Clone)]
pub enum Chance {
    Sure(Value),
    Spread(Rc<Spread>),
}

/// A distribution of several values, counted against the memory budget while it lives.
pub struct Spread {
    pub distribution: Distribution,
    held: (Rc<Cell<usize>>, usize),
}

impl Drop for Spread {
    fn drop(&mut self) {
        self.held.0.set(self.held.0.get() - self.held.1);
    }
}

/// Spreads are equal only if they are the same one. That is cheap, and missing a match costs only time.
impl PartialEq for Chance {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sure(Value::Whole(one)), Self::Sure(Value::Whole(other))) => one == other,
            (Self::Sure(Value::List(one)), Self::Sure(Value::List(other))) if Arc::ptr_eq(one, other) => true,
            (Self::Sure(one), Self::Sure(other)) => one == other,
            (Self::Spread(one), Self::Spread(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Eq for Chance {}

impl Hash for Chance {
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
            Self::Spread(spread) => Rc::as_ptr(spread).hash(state),
        }
    }
}

impl Chance {
    pub const NULL: Chance = Chance::Sure(Value::Null);

    pub fn spread(&self) -> Option<&Distribution> {
        if let Self::Spread(spread) = self { Some(&spread.distribution) } else { None }
    }

    pub fn width(&self) -> usize {
        self.spread().map_or(1, Distribution::width)
    }

    pub fn run(&self) -> Option<Run<'_>> {
        match self {
            Self::Sure(value) => value.as_i64().map(Run::sure),
            Self::Spread(spread) => spread.distribution.run(),
        }
    }

    #[inline]
    pub fn each(&self, mut visit: impl FnMut(Value, f64) -> Result<()>) -> Result<()> {
        match self {
            Self::Sure(value) => visit(value.clone(), 1.0),
            Self::Spread(spread) => spread.distribution.iter().try_for_each(|(value, chance)| visit(value, chance)),
        }
    }

    pub fn add_to(&self, tally: &mut Tally, weight: f64) {
        match self {
            Self::Sure(value) => tally.add(value.clone(), weight),
            Self::Spread(spread) => tally.add_all(&spread.distribution, weight),
        }
    }

    pub fn into_distribution(self) -> Distribution {
        match self {
            Self::Sure(value) => Distribution(Shape::Sparse(vec![(value, 1.0)], 0.0)),
            Self::Spread(mut spread) => match Rc::get_mut(&mut spread) {
                Some(own) => std::mem::replace(&mut own.distribution, Distribution(Shape::Sparse(vec![], 0.0))),
                None => spread.distribution.clone(),
            },
        }
    }
}

pub struct Reckoner<'a> {
    pub budget: &'a mut Budget,
    pub frame: &'a mut [Value],
    /// Slots that hold a spread. The expression reads each at most once, so each is as good as a throw.
    pub spreads: SmallVec<[(Slot, Chance); 2]>,
    /// The probability that has been cut, as a share of the state that is being worked on.
    pub lost: f64,
}

impl<'a> Reckoner<'a> {
    pub fn new(budget: &'a mut Budget, frame: &'a mut [Value]) -> Self {
        Self { budget, frame, spreads: SmallVec::new(), lost: 0.0 }
    }

    pub fn keep(&mut self, mut distribution: Distribution) -> Chance {
        self.lost += std::mem::take(distribution.lost_mut());
        if let Some(only) = distribution.only() {
            return Chance::Sure(only);
        }
        let held = (self.budget.held.clone(), distribution.bytes());
        held.0.set(held.0.get() + held.1);
        Chance::Spread(Rc::new(Spread { distribution, held }))
    }

    fn keep_dense(&mut self, dense: Dense) -> Chance {
        self.keep(Distribution(Shape::Dense(dense)))
    }

    fn is_sure(&self, expr: &Expr) -> bool {
        !expr.any(&mut |inner| match inner {
            Expr::Slot(slot) => self.spreads.iter().any(|spread| spread.0 == *slot),
            other => matches!(other, Expr::Node(Op::Roll, ..)),
        })
    }

    /// The value of an expression that depends on no dice.
    #[inline]
    pub fn sure(&mut self, expr: &Expr) -> Result<Value> {
        let mut host = Pure::default();
        let value = eval(expr, self.frame, &mut host)?;
        self.budget.spend(STEP + STEP / 2 * host.0 + STEP * value.new_bytes().saturating_sub(1024))?;
        Ok(value)
    }

    pub fn chance(&mut self, expr: &Expr) -> Result<Chance> {
        match expr {
            Expr::Const(value) => Ok(Chance::Sure(value.clone())),
            &Expr::Slot(slot) => Ok(match self.spreads.iter().find(|spread| spread.0 == slot) {
                Some((_, spread)) => spread.clone(),
                None => Chance::Sure(self.frame[slot].clone()),
            }),
            Expr::Node(op, arguments, span) => self.node(op, arguments).map_err(|fault| fault.at(*span)),
        }
    }

    fn node(&mut self, op: &Op, arguments: &[Expr]) -> Result<Chance> {
        self.budget.spend(STEP)?;
        match (op, arguments) {
            (&Op::Binary(operator), [left, right]) => {
                let left = self.chance(left)?;
                let divides = matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder);
                let right = if divides { self.divisor(right)? } else { self.chance(right)? };
                self.binary(operator, &left, &right)
            }
            (Op::Roll, [dice, ..]) => {
                let dice = self.chance(dice)?;
                self.mix(&dice, |this, dice| pool_total(dice.pool()?, this.budget).map(|total| this.keep_dense(total)))
            }
            _ => self.other_node(op, arguments),
        }
    }

    #[inline(never)]
    fn other_node(&mut self, op: &Op, arguments: &[Expr]) -> Result<Chance> {
        match (op, arguments) {
            (Op::Label, [term, _]) => self.chance(term),
            (Op::If, [condition, then, otherwise]) => {
                let condition = self.chance(condition)?;
                self.mix(&condition, |this, condition| this.chance(if condition.holds() { then } else { otherwise }))
            }
            (Op::OrElse, [first, second]) => {
                let first = self.chance(first)?;
                if first.run().is_some() {
                    return Ok(first);
                }
                self.mix(
                    &first,
                    |this, first| if first.is_null() { this.chance(second) } else { Ok(Chance::Sure(first)) },
                )
            }
            (&Op::Let(slot), [value, body]) => {
                let value = self.chance(value)?;
                self.with_each(slot, &value, body)
            }
            (&Op::Fold(slot, reducer), [list, start, body]) => {
                let (list, start) = (self.chance(list)?, self.chance(start)?);
                self.mix(&list, |this, list| this.fold(slot, reducer, list.entries(), start.clone(), body))
            }
            _ => {
                let chances =
                    arguments.iter().map(|argument| self.chance(argument)).collect::<Result<SmallVec<[_; 2]>>>()?;
                match (op, &chances[..]) {
                    (Op::Apply(function), _) => self.apply(function, &chances),
                    _ => self.every_combination(&chances, |values| op.apply(values)),
                }
            }
        }
    }

    pub fn apply(&mut self, function: &Function, chances: &[Chance]) -> Result<Chance> {
        let all_whole = chances.iter().all(|chance| chance.run().is_some());
        match (function, chances) {
            (Function::Floor | Function::Ceil | Function::Round, [whole]) if all_whole => Ok(whole.clone()),
            (Function::Negate, [number]) => self.binary(Operator::Subtract, &Chance::Sure(0.into()), number),
            (Function::Keep(keeps), _)
                if all_whole && chances.iter().filter_map(Chance::run).all(|run| run.low.unsigned_abs() < 1 << 40) =>
            {
                self.keep_among(keeps, chances)
            }
            _ => self.every_combination(chances, |values| function.apply(values)),
        }
    }

    /// Any chance of dividing by zero is refused, so a divisor keeps the tails that would otherwise be cut.
    fn divisor(&mut self, expr: &Expr) -> Result<Chance> {
        let (lost, cut) = (self.lost, self.budget.cut);
        let divisor = self.chance(expr)?;
        if self.lost > lost && cut > 1e-300 {
            self.budget.cut = 1e-300;
            let whole = self.chance(expr);
            self.budget.cut = cut;
            let whole = whole?.into_distribution();
            if whole.chance(&0.into()) > 0.0 || self.spreads.is_empty() && tail_reaches_zero(expr, self.frame, &whole) {
                return Err(division_by_zero());
            }
        }
        Ok(divisor)
    }

    pub fn binary(&mut self, operator: Operator, left: &Chance, right: &Chance) -> Result<Chance> {
        if let (Chance::Sure(left), Chance::Sure(right)) = (left, right) {
            return operator.apply(left, right).map(Chance::Sure);
        }
        let combined =
            left.run().zip(right.run()).map(|(left, right)| combine(operator, left, right, self.budget)).transpose()?;
        match combined.flatten() {
            Some(Distribution(Shape::Dense(mut dense))) => {
                let is_long_sum = matches!(operator, Operator::Add | Operator::Subtract)
                    && left.width().min(right.width()) > 1
                    && dense.chances.len() > 200;
                dense.trim(if is_long_sum { self.budget.cut } else { 0.0 });
                Ok(self.keep_dense(dense))
            }
            Some(other) => Ok(self.keep(other)),
            None => self.every_combination(&[left.clone(), right.clone()], |pair| operator.apply(&pair[0], &pair[1])),
        }
    }

    /// For each value of `over`, what follows from it, weighted by its chance.
    #[inline]
    pub fn mix(
        &mut self,
        over: &Chance,
        mut follows: impl FnMut(&mut Self, Value) -> Result<Chance>,
    ) -> Result<Chance> {
        if let Chance::Sure(value) = over {
            return follows(self, value.clone());
        }
        let (mut tally, mut lost) = (Tally::default(), self.lost);
        over.each(|value, weight| {
            self.lost = 0.0;
            let next = follows(self, value)?;
            lost += weight * self.lost;
            self.budget.spend(STEP + 4 * next.width() as u64)?;
            next.add_to(&mut tally, weight);
            tally.check(self.budget)
        })?;
        self.lost = lost;
        Ok(self.keep(tally.finish()))
    }

    /// The body's distribution when a slot takes each value in turn.
    pub fn with_each(&mut self, slot: Slot, values: &Chance, body: &Expr) -> Result<Chance> {
        let is_sure = self.is_sure(body);
        if let Some(run) = values.spread().and_then(Distribution::run).filter(|_| is_sure) {
            let mut tally = Tally::default();
            self.stretches(body, slot, run, |this, stretch, line| {
                tally.add_line(&line, stretch.chances);
                tally.check(this.budget)
            })?;
            return Ok(self.keep(tally.finish()));
        }
        self.mix(values, |this, value| {
            this.frame[slot] = value;
            if is_sure { this.sure(body).map(Chance::Sure) } else { this.chance(body) }
        })
    }

    fn fold(
        &mut self,
        slot: Slot,
        reducer: Reducer,
        entries: &[Value],
        mut so_far: Chance,
        body: &Expr,
    ) -> Result<Chance> {
        if matches!(reducer, Reducer::With(Operator::Add)) && entries.len() > 2 && !body.reads(|read| read == slot) {
            let before = self.lost;
            if let Some(Run { low, chances }) = self.chance(body)?.run() {
                self.lost += (self.lost - before) * (entries.len() - 1) as f64;
                let all = Dense { low, chances: chances.to_vec(), lost: 0.0 }.times(entries.len(), self.budget)?;
                let all = self.keep_dense(all);
                return self.binary(Operator::Add, &so_far, &all);
            }
        }
        for entry in entries {
            self.frame[slot] = entry.clone();
            let next = self.chance(body)?;
            so_far = match reducer {
                Reducer::With(operator) if so_far.run().is_some() && next.run().is_some() => {
                    self.binary(operator, &so_far, &next)?
                }
                _ => self.every_combination(&[so_far, next], |pair| reducer.apply(&pair[0], &pair[1]))?,
            };
        }
        Ok(so_far)
    }

    fn keep_among(&mut self, keeps: &[Keep], members: &[Chance]) -> Result<Chance> {
        let (mut kinds, mut makeup) = (SmallVec::<[Run; 8]>::new(), Makeup { counts: SmallVec::new(), chance: 1.0 });
        for run in members.iter().filter_map(Chance::run) {
            match kinds.iter().position(|kind| kind.low == run.low && kind.chances == run.chances) {
                Some(kind) => makeup.counts[kind] += 1,
                None => {
                    kinds.push(run);
                    makeup.counts.push(1);
                }
            }
        }
        kept_total(&kinds, &[makeup], keeps, |value| value, self.budget).map(|total| self.keep_dense(total))
    }

    fn every_combination(&mut self, chances: &[Chance], apply: impl Fn(&[Value]) -> Result<Value>) -> Result<Chance> {
        fn visit(
            chances: &[Chance],
            values: &mut SmallVec<[Value; 3]>,
            weight: f64,
            leaf: &mut impl FnMut(&[Value], f64) -> Result<()>,
        ) -> Result<()> {
            let Some((first, rest)) = chances.split_first() else { return leaf(values, weight) };
            first.each(|value, chance| {
                values.push(value);
                visit(rest, values, weight * chance, leaf)?;
                values.pop();
                Ok(())
            })
        }
        let entries = |chance: &Chance| chance.spread().map_or(1, |spread| spread.iter().count()) as f64;
        let work = chances.iter().map(entries).product::<f64>() * (3 * STEP) as f64;
        self.budget.foresee(work)?;
        self.budget.spend(work as u64)?;
        let mut tally = Tally::default();
        visit(chances, &mut SmallVec::new(), 1.0, &mut |values, chance| {
            let value = apply(values)?;
            self.budget.spend(50 * STEP * value.entries().len() as u64)?;
            tally.add(value, chance);
            tally.check(self.budget)
        })?;
        Ok(self.keep(tally.finish()))
    }
}
