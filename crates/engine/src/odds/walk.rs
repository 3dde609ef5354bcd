//! Takes a crowd of states through a plan, and counts each output into the answer once it can no longer change.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Budget, STEP};
use super::chance::{Chance, Reckoner};
use super::crowd::{Crowd, State};
use super::distribution::Distribution;
use super::liveness::{Columns, Layout, Point, each_column};
use super::plan::{Action, Block, Step, Term, outputs, plan};
use super::split::{Branch, Read};
use super::tally::Tally;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::program::{Act, Rule, Slot};
use crate::value::Value;

/// The distributions of the total, the outcome, success and each value, and the probability left out.
pub fn walk(rule: &Rule, mut frame: Vec<Value>, budget: &mut Budget) -> Result<(Vec<Distribution>, f64)> {
    let mut block = plan(rule, &frame);
    let mut layout = Layout::new(frame.len(), outputs(rule))?;
    layout.analyse(&mut block, Point::default(), Point::default(), budget)?;
    // One more column, for the condition that is being tested.
    let start = State { cells: vec![Chance::NULL; layout.width + 1], weight: 1.0 };
    let mut crowd = Crowd { states: vec![start], at: Point { pending: layout.outputs, ..Point::default() } };
    let answer = each_column(layout.outputs).map(|_| Tally::default()).collect();
    let mut walk = Walk {
        rule,
        layout,
        answer,
        reckoner: Reckoner::new(budget, &mut frame),
        lost: 0.0,
        known: FxHashMap::default(),
    };
    walk.block(&block, &mut crowd, &mut Crowd::default())?;
    walk.arrive(&mut crowd, Point::default())?;
    Ok((walk.answer.into_iter().map(Tally::finish).collect(), walk.lost))
}

/// An expression, by its address, and the cells that it reads.
type Question = (*const Term, SmallVec<[Chance; 3]>);

struct Walk<'a> {
    rule: &'a Rule,
    layout: Layout,
    answer: Vec<Tally>,
    reckoner: Reckoner<'a>,
    lost: f64,
    /// Splits already worked out, each with the share that it cut. A loop meets the same ones turn after turn.
    known: FxHashMap<Question, Rc<(Vec<Branch>, f64)>>,
}

impl Walk<'_> {
    fn arrive(&mut self, crowd: &mut Crowd, point: Point) -> Result<()> {
        crowd.arrive(point, &mut self.answer, &mut self.reckoner)
    }

    /// Those who meet a `break` join `leaving`, which stands at the point after the loop.
    fn block(&mut self, block: &Block, crowd: &mut Crowd, leaving: &mut Crowd) -> Result<()> {
        self.arrive(crowd, block.start)?;
        for step in &block.steps {
            if crowd.states.is_empty() {
                break;
            }
            self.step(step, crowd, leaving).map_err(|fault| fault.at(step.span))?;
        }
        Ok(())
    }

    fn step(&mut self, step: &Step, crowd: &mut Crowd, leaving: &mut Crowd) -> Result<()> {
        let (before, after) = (crowd.at, step.after);
        self.reckoner.budget.spend(STEP * (1 + crowd.states.len() as u64))?;
        match &step.action {
            Action::Set { needed: false, .. } => return self.arrive(crowd, after),
            Action::Set { slot, value, .. } => {
                self.set(*slot, value, crowd, after)?;
                self.arrive(crowd, after)?;
                if before.keys & !(after.keys & !self.layout.bit(*slot)) == 0 {
                    return Ok(());
                }
            }
            Action::If(_, then, otherwise) if then.is_idle() && otherwise.is_idle() => {
                return self.arrive(crowd, after);
            }
            Action::If(condition, then, otherwise) => {
                // What a branch counts into the answer on entering it is needed as much as what it reads.
                let needed = then.start.live()
                    | otherwise.start.live()
                    | before.pending & before.live() & !(then.start.pending & otherwise.start.pending);
                let tested = self.test(condition, crowd, needed)?;
                let states =
                    crowd.states.extract_if(.., |state| state.cells[tested] == Chance::Sure(true.into())).collect();
                let mut passed = Crowd { states, at: before };
                for (branch, crowd) in [(then, &mut passed), (otherwise, &mut *crowd)] {
                    self.block(branch, crowd, leaving)?;
                    self.arrive(crowd, after)?;
                }
                let joins = !passed.states.is_empty() && !crowd.states.is_empty();
                crowd.states.append(&mut passed.states);
                if !joins && before.keys & !after.keys == 0 {
                    return Ok(());
                }
            }
            Action::Loop { over, head, body } => {
                let mut left = Crowd { states: vec![], at: after };
                match over {
                    None => self.turns(std::iter::repeat(None), *head, body, std::mem::take(crowd), &mut left)?,
                    Some((slot, list)) => self.for_each((*slot, list), *head, body, crowd, &mut left)?,
                }
                *crowd = left;
            }
            Action::Break => {
                self.arrive(crowd, leaving.at)?;
                leaving.states.append(&mut crowd.states);
            }
            Action::Stop => {
                self.arrive(crowd, Point::default())?;
                crowd.states.clear();
            }
            Action::Refuse(act, text) => {
                let tested = self.test(text, crowd, 0)?;
                let Chance::Sure(text) = &crowd.states[0].cells[tested] else { unreachable!("a tested cell is sure") };
                match act {
                    Act::Refuse { kind, inputs, .. } => {
                        return Err(Error::new(*kind, text.to_string()).about(inputs.iter().cloned()));
                    }
                    Act::Need(slot) => return self.rule.need(*slot, text),
                    _ => unreachable!("only refusals are planned as refusals"),
                }
            }
        }
        crowd.merge(&mut self.reckoner)
    }

    fn set(&mut self, slot: Slot, value: &Term, crowd: &mut Crowd, after: Point) -> Result<()> {
        let (column, own) = (self.layout.column(slot), self.layout.bit(slot));
        if after.live() & own != 0 {
            self.assign(column, value, crowd, after.live() & !own)?;
            crowd.at.pending |= own & self.layout.outputs;
            // Flags and words steer the rule. As states of their own they can merge with others; as spreads they could not.
            let steers = |state: &State| {
                state.cells[column].spread().is_some_and(|spread| spread.run().is_none() && spread.width() <= 16)
            };
            if after.keys & own != 0 && crowd.states.iter().any(steers) {
                crowd.expand(column, &mut self.reckoner)?;
            }
            return Ok(());
        }
        // An output that nothing reads goes straight into the answer, and splits no state.
        crowd.at.pending &= !own;
        if let Some(constant) = value.expr.constant() {
            self.answer[column].add(constant.clone(), crowd.weight());
            return Ok(());
        }
        for state in &crowd.states {
            match self.evaluate(value, state, 0)? {
                Ok(sure) => self.answer[column].add(sure, state.weight),
                Err(split) => split
                    .0
                    .iter()
                    .for_each(|branch| branch.result.add_to(&mut self.answer[column], state.weight * branch.chance)),
            }
            self.answer[column].check(self.reckoner.budget)?;
        }
        Ok(())
    }

    /// Gives every state a sure value of the term, and says which column holds it.
    fn test(&mut self, term: &Term, crowd: &mut Crowd, outliving: Columns) -> Result<usize> {
        let column = self.layout.width;
        self.assign(column, term, crowd, outliving)?;
        crowd.expand(column, &mut self.reckoner)?;
        Ok(column)
    }

    fn assign(&mut self, column: usize, term: &Term, crowd: &mut Crowd, outliving: Columns) -> Result<()> {
        for index in 0..crowd.states.len() {
            let split = match self.evaluate(term, &crowd.states[index], outliving)? {
                Ok(sure) => {
                    crowd.states[index].cells[column] = Chance::Sure(sure);
                    continue;
                }
                Err(split) => split,
            };
            crowd.make_room(split.0.len() - 1, self.layout.width, &mut self.reckoner)?;
            let follow = |state: &mut State, branch: &Branch| {
                branch
                    .narrowed
                    .iter()
                    .for_each(|(slot, narrowed)| state.cells[self.layout.column(*slot)] = narrowed.clone());
                state.cells[column] = branch.result.clone();
                state.weight *= branch.chance;
            };
            for branch in &split.0[1..] {
                let mut state = crowd.states[index].clone();
                follow(&mut state, branch);
                crowd.states.extend((state.weight > 0.0).then_some(state));
            }
            follow(&mut crowd.states[index], &split.0[0]);
        }
        Ok(())
    }

    /// The term's value in a state if it is sure there, and otherwise the ways that it can go.
    #[expect(clippy::type_complexity)]
    fn evaluate(
        &mut self,
        term: &Term,
        state: &State,
        outliving: Columns,
    ) -> Result<Result<Value, Rc<(Vec<Branch>, f64)>>> {
        let cell = |slot: Slot| &state.cells[self.layout.column(slot)];
        let mut is_sure = !term.throws;
        for &(slot, _) in &term.reads {
            match cell(slot) {
                Chance::Sure(value) => self.reckoner.frame[slot] = value.clone(),
                Chance::Spread(_) => is_sure = false,
            }
        }
        if is_sure {
            return self.reckoner.sure(&term.expr).map(Ok);
        }
        let question = (std::ptr::from_ref(term), term.reads.iter().map(|read| cell(read.0).clone()).collect());
        let split = match self.known.get(&question) {
            Some(split) => split.clone(),
            None => {
                let spreads = term.reads.iter().filter(|read| cell(read.0).spread().is_some());
                let read = |&(slot, repeated): &(Slot, bool)| Read {
                    slot,
                    spread: cell(slot).clone(),
                    outlives: outliving & self.layout.bit(slot) != 0,
                    repeated,
                };
                let mut reads: SmallVec<[Read; 2]> = spreads.map(read).collect();
                reads.sort_by_key(|read| (!read.outlives, read.spread.width()));
                self.reckoner.lost = 0.0;
                let split = Rc::new((self.reckoner.split(&term.expr, term.throws, &reads)?, self.reckoner.lost));
                if self.known.len() > 2000 || self.reckoner.budget.held.get() > limits::ODDS_BYTES / 4 {
                    self.known.clear();
                }
                if split.0.len() < 1000 {
                    self.known.insert(question, split.clone());
                }
                split
            }
        };
        self.lost += state.weight * split.1;
        self.reckoner
            .budget
            .spend(5 * STEP + split.0.iter().map(|branch| STEP + branch.result.width() as u64).sum::<u64>())?;
        Ok(Err(split))
    }

    /// States with the same list go through it together.
    fn for_each(
        &mut self,
        (slot, list): (Slot, &Term),
        head: Point,
        body: &Block,
        crowd: &mut Crowd,
        left: &mut Crowd,
    ) -> Result<()> {
        let tested = self.test(list, crowd, head.live())?;
        while let Some(Chance::Sure(list)) = crowd.states.first().map(|state| state.cells[tested].clone()) {
            self.reckoner
                .budget
                .spend((crowd.states.len() * list.entries().len()) as u64 + STEP * crowd.states.len() as u64)?;
            let states = crowd
                .states
                .extract_if(.., |state| matches!(&state.cells[tested], Chance::Sure(own) if *own == list))
                .collect();
            let turns = list.entries().iter().map(|entry| Some((slot, entry)));
            self.turns(turns, head, body, Crowd { states, at: crowd.at }, left)?;
        }
        Ok(())
    }

    fn turns<'v>(
        &mut self,
        turns: impl Iterator<Item = Option<(Slot, &'v Value)>>,
        head: Point,
        body: &Block,
        mut crowd: Crowd,
        left: &mut Crowd,
    ) -> Result<()> {
        self.arrive(&mut crowd, head)?;
        for turn in turns {
            self.thin(&mut crowd)?;
            if crowd.states.is_empty() {
                break;
            }
            if let Some((slot, entry)) = turn.filter(|turn| body.start.keys & self.layout.bit(turn.0) != 0) {
                crowd
                    .states
                    .iter_mut()
                    .for_each(|state| state.cells[self.layout.column(slot)] = Chance::Sure(entry.clone()));
            }
            self.block(body, &mut crowd, left)?;
            self.arrive(&mut crowd, head)?;
            left.make_room(0, self.layout.width, &mut self.reckoner)?;
        }
        self.arrive(&mut crowd, left.at)?;
        left.states.append(&mut crowd.states);
        Ok(())
    }

    /// Between turns of a loop: merges, and gives up the states that have become too unlikely to matter.
    fn thin(&mut self, crowd: &mut Crowd) -> Result<()> {
        self.reckoner.budget.spend(10 * STEP)?;
        crowd.merge(&mut self.reckoner)?;
        // Spreads that keep apart can double every turn. Plain values cannot pass the number of values there are.
        if crowd.states.len() > 512 {
            for column in each_column(crowd.at.keys) {
                crowd.expand(column, &mut self.reckoner)?;
                crowd.merge_on(crowd.at.keys, crowd.at.riders, &mut self.reckoner)?;
            }
        }
        let negligible = 10.0 * self.reckoner.budget.cut / crowd.states.len() as f64;
        self.lost +=
            crowd.states.extract_if(.., |state| state.weight < negligible).map(|state| state.weight).sum::<f64>();
        Ok(())
    }
}
