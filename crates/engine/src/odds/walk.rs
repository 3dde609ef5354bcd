//! Runs a plan on all states at once, and adds each output to the answer once it can no longer change.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Budget, OP_COST};
use super::builder::DistributionBuilder;
use super::distribution::Distribution;
use super::evaluator::{Evaluator, RandomValue};
use super::liveness::{ColumnLayout, Columns, Liveness, each_column};
use super::plan::{Block, PlannedAction, PlannedExpr, PlannedStep, outputs, plan};
use super::split::{Branch, UncertainRead};
use super::states::{State, States};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::program::{Act, Rule, Slot};
use crate::value::Value;

/// The distributions of the total, the outcome, success and each value, and the probability left out.
pub fn walk(rule: &Rule, frame: &[Value], budget: &mut Budget) -> Result<(Vec<Distribution>, f64)> {
    let (block, layout) = analysed(rule, frame, outputs(rule), budget)?;
    let tallies = layout.tallies(&block);
    if tallies == 0 {
        return walk_plan(rule, frame.to_vec(), &block, layout, budget);
    }
    // Counting who beats a total, while also keeping their best, takes a state for each total and best. Apart, the
    // count needs only the total, and the best needs nothing.
    let is_tally = |slot: &Slot| layout.bit(*slot) & tallies != 0;
    let mut walk_those = |tallied: bool| {
        let (block, layout) = analysed(rule, frame, outputs(rule).filter(|slot| is_tally(slot) == tallied), budget)?;
        walk_plan(rule, frame.to_vec(), &block, layout, budget).map(|(answer, lost)| (answer.into_iter(), lost))
    };
    let ((mut others, lost), (mut counts, lost_counting)) = (walk_those(false)?, walk_those(true)?);
    let answer = outputs(rule).filter_map(|slot| if is_tally(&slot) { counts.next() } else { others.next() });
    Ok((answer.collect(), lost.max(lost_counting)))
}

/// The rule's plan, with what these outputs need of it.
fn analysed<'a>(
    rule: &'a Rule,
    frame: &[Value],
    wanted: impl Iterator<Item = Slot>,
    budget: &mut Budget,
) -> Result<(Block<'a>, ColumnLayout)> {
    let mut block = plan(rule, frame);
    let mut layout = ColumnLayout::new(frame.len(), wanted)?;
    layout.analyse(&mut block, Liveness::default(), Liveness::default(), budget)?;
    Ok((block, layout))
}

fn walk_plan(
    rule: &Rule,
    mut frame: Vec<Value>,
    block: &Block,
    layout: ColumnLayout,
    budget: &mut Budget,
) -> Result<(Vec<Distribution>, f64)> {
    // One more column, for the condition that is being tested.
    let start = State { cells: vec![RandomValue::NULL; layout.width + 1], weight: 1.0 };
    let mut states =
        States { list: vec![start], liveness: Liveness { pending: layout.outputs, ..Liveness::default() } };
    let answer = each_column(layout.outputs).map(|_| DistributionBuilder::default()).collect();
    let mut walker = Walker {
        rule,
        layout,
        answer,
        evaluator: Evaluator::new(budget, &mut frame),
        lost: 0.0,
        cache: FxHashMap::default(),
    };
    walker.block(block, &mut states, &mut States::default())?;
    walker.advance_to(&mut states, Liveness::default())?;
    Ok((walker.answer.into_iter().map(DistributionBuilder::finish).collect(), walker.lost))
}

/// An expression, by its address, and the cells that it reads.
type CacheKey = (*const PlannedExpr, SmallVec<[RandomValue; 3]>);

pub struct Walker<'a> {
    rule: &'a Rule,
    pub layout: ColumnLayout,
    pub answer: Vec<DistributionBuilder>,
    pub evaluator: Evaluator<'a>,
    pub lost: f64,
    /// Splits already computed, each with the probability that it cut. A loop needs the same ones on every turn.
    cache: FxHashMap<CacheKey, Rc<(Vec<Branch>, f64)>>,
}

impl Walker<'_> {
    pub fn advance_to(&mut self, states: &mut States, liveness: Liveness) -> Result<()> {
        states.advance_to(liveness, &mut self.answer, &mut self.evaluator)
    }

    /// States that reach a `break` move to `exited`, which has the liveness of the point after the loop.
    pub fn block(&mut self, block: &Block, states: &mut States, exited: &mut States) -> Result<()> {
        self.advance_to(states, block.start)?;
        for step in &block.steps {
            if states.list.is_empty() {
                break;
            }
            self.step(step, states, exited).map_err(|fault| fault.at(step.span))?;
        }
        Ok(())
    }

    fn step(&mut self, step: &PlannedStep, states: &mut States, exited: &mut States) -> Result<()> {
        let (before, after) = (states.liveness, step.after);
        self.evaluator.budget.spend(OP_COST * (1 + states.list.len() as u64))?;
        match &step.action {
            PlannedAction::Set { needed: false, .. } => return self.advance_to(states, after),
            PlannedAction::Set { slot, value, .. } => {
                self.set(*slot, value, states, after)?;
                self.advance_to(states, after)?;
                if before.keys & !(after.keys & !self.layout.bit(*slot)) == 0 {
                    return Ok(());
                }
            }
            PlannedAction::If(_, then, otherwise) if then.is_dead() && otherwise.is_dead() => {
                return self.advance_to(states, after);
            }
            PlannedAction::If(condition, then, otherwise) => {
                // A column outlives the condition if a branch reads it, or adds it to the answer on entry.
                let needed = then.start.live()
                    | otherwise.start.live()
                    | before.pending & before.live() & !(then.start.pending & otherwise.start.pending);
                let tested = self.test(condition, states, needed)?;
                let list =
                    states.list.extract_if(.., |state| state.cells[tested] == RandomValue::Sure(true.into())).collect();
                let mut passed = States { list, liveness: before };
                for (branch, states) in [(then, &mut passed), (otherwise, &mut *states)] {
                    self.block(branch, states, exited)?;
                    self.advance_to(states, after)?;
                }
                let joins = !passed.list.is_empty() && !states.list.is_empty();
                states.list.append(&mut passed.list);
                if !joins && before.keys & !after.keys == 0 {
                    return Ok(());
                }
            }
            PlannedAction::Loop { over, head, body } => {
                let mut exited = States { list: vec![], liveness: after };
                match over {
                    None => self.repeat(*head, body, std::mem::take(states), &mut exited)?,
                    Some((slot, list)) => self.for_each((*slot, list), *head, body, states, &mut exited)?,
                }
                *states = exited;
            }
            PlannedAction::Break => {
                self.advance_to(states, exited.liveness)?;
                exited.list.append(&mut states.list);
            }
            PlannedAction::Stop => {
                self.advance_to(states, Liveness::default())?;
                states.list.clear();
            }
            PlannedAction::Refuse(act, text) => {
                let tested = self.test(text, states, 0)?;
                let RandomValue::Sure(text) = &states.list[0].cells[tested] else {
                    unreachable!("a tested cell is sure")
                };
                match act {
                    Act::Refuse { kind, inputs, .. } => {
                        return Err(Error::new(*kind, text.to_string()).about(inputs.iter().cloned()));
                    }
                    Act::Need(slot) => return self.rule.need(*slot, text),
                    _ => unreachable!("only refusals are planned as refusals"),
                }
            }
        }
        states.merge(&mut self.evaluator)
    }

    fn set(&mut self, slot: Slot, value: &PlannedExpr, states: &mut States, after: Liveness) -> Result<()> {
        let (column, own) = (self.layout.column(slot), self.layout.bit(slot));
        if after.live() & own != 0 {
            self.assign(column, value, states, after.live() & !own)?;
            states.liveness.pending |= own & self.layout.outputs;
            // Later conditions usually test flags and words. Sure values can merge with equal ones, while distributions
            // are compared by address, so these are expanded.
            let is_flag_or_word = |state: &State| {
                state.cells[column]
                    .distribution()
                    .is_some_and(|cell| cell.dense_slice().is_none() && cell.width() <= 16)
            };
            if after.keys & own != 0 && states.list.iter().any(is_flag_or_word) {
                states.expand(column, &mut self.evaluator)?;
            }
            return Ok(());
        }
        // An output that nothing reads goes straight into the answer, and splits no state.
        states.liveness.pending &= !own;
        if let Some(constant) = value.expr.constant() {
            self.answer[column].add(constant.clone(), states.weight());
            return Ok(());
        }
        for state in &states.list {
            match self.evaluate(value, state, 0)? {
                Ok(sure) => self.answer[column].add(sure, state.weight),
                Err(split) => split
                    .0
                    .iter()
                    .for_each(|branch| branch.result.add_to(&mut self.answer[column], state.weight * branch.chance)),
            }
            self.answer[column].charge(self.evaluator.budget)?;
        }
        Ok(())
    }

    /// Splits the states until the expression is sure in each, and returns the column that holds its value.
    pub fn test(&mut self, planned: &PlannedExpr, states: &mut States, outliving: Columns) -> Result<usize> {
        let column = self.layout.width;
        self.assign(column, planned, states, outliving)?;
        states.expand(column, &mut self.evaluator)?;
        Ok(column)
    }

    fn assign(&mut self, column: usize, planned: &PlannedExpr, states: &mut States, outliving: Columns) -> Result<()> {
        for index in 0..states.list.len() {
            let split = match self.evaluate(planned, &states.list[index], outliving)? {
                Ok(sure) => {
                    states.list[index].cells[column] = RandomValue::Sure(sure);
                    continue;
                }
                Err(split) => split,
            };
            states.pay_for_states(split.0.len() - 1, self.layout.width, &mut self.evaluator)?;
            let follow = |state: &mut State, branch: &Branch| {
                branch
                    .narrowed
                    .iter()
                    .for_each(|(slot, narrowed)| state.cells[self.layout.column(*slot)] = narrowed.clone());
                state.cells[column] = branch.result.clone();
                state.weight *= branch.chance;
            };
            for branch in &split.0[1..] {
                let mut state = states.list[index].clone();
                follow(&mut state, branch);
                states.list.extend((state.weight > 0.0).then_some(state));
            }
            follow(&mut states.list[index], &split.0[0]);
        }
        Ok(())
    }

    /// The expression's value in a state if it is sure there, and otherwise its branches and the probability cut.
    #[expect(clippy::type_complexity)]
    fn evaluate(
        &mut self,
        planned: &PlannedExpr,
        state: &State,
        outliving: Columns,
    ) -> Result<Result<Value, Rc<(Vec<Branch>, f64)>>> {
        let cell = |slot: Slot| &state.cells[self.layout.column(slot)];
        let mut is_sure = !planned.throws;
        for &(slot, _) in &planned.reads {
            match cell(slot) {
                RandomValue::Sure(value) => self.evaluator.frame[slot] = value.clone(),
                RandomValue::Uncertain(_) => is_sure = false,
            }
        }
        if is_sure {
            return self.evaluator.sure(&planned.expr).map(Ok);
        }
        let key = (std::ptr::from_ref(planned), planned.reads.iter().map(|read| cell(read.0).clone()).collect());
        let split = match self.cache.get(&key) {
            Some(split) => split.clone(),
            None => {
                let uncertain = planned.reads.iter().filter(|read| cell(read.0).distribution().is_some());
                let read = |&(slot, repeated): &(Slot, bool)| UncertainRead {
                    slot,
                    value: cell(slot).clone(),
                    outlives: outliving & self.layout.bit(slot) != 0,
                    repeated,
                };
                let mut reads: SmallVec<[UncertainRead; 2]> = uncertain.map(read).collect();
                reads.sort_by_key(|read| (!read.outlives, read.value.width()));
                self.evaluator.lost = 0.0;
                let split =
                    Rc::new((self.evaluator.split(&planned.expr, planned.throws, &reads)?, self.evaluator.lost));
                if self.cache.len() > 2000 || self.evaluator.budget.bytes_held.get() > limits::ODDS_BYTES / 4 {
                    self.cache.clear();
                }
                if split.0.len() < 1000 {
                    self.cache.insert(key, split.clone());
                }
                split
            }
        };
        self.lost += state.weight * split.1;
        self.evaluator
            .budget
            .spend(5 * OP_COST + split.0.iter().map(|branch| OP_COST + branch.result.width() as u64).sum::<u64>())?;
        Ok(Err(split))
    }
}
