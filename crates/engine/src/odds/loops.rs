//! The turns of a loop, and the short cut through one whose turns are all alike.

use smallvec::SmallVec;

use super::budget::OP_COST;
use super::builder::DistributionBuilder;
use super::evaluator::RandomValue;
use super::liveness::{Columns, Liveness, each_column};
use super::plan::{Block, PlannedExpr};
use super::states::{State, States};
use super::walk::Walker;
use crate::base::error::Result;
use crate::program::Slot;
use crate::value::{Operator, Value};

/// Trying more states than this for the short cut would cost more than it is likely to save.
const TRIED_STATES: usize = 32;
/// Above this chance of another turn, dividing by the chance of none would round too coarsely.
const LIKELIEST_TURN: f64 = 0.999;

/// One turn from one state, with a weight of 1 and its counters at 0.
struct Turn {
    /// The state that goes round again, if any does.
    again: Option<State>,
    exited: Vec<State>,
    /// What it adds to each output.
    answer: Vec<DistributionBuilder>,
    lost: f64,
}

impl Walker<'_> {
    /// Where a turn leaves a state as it was but for its counters, every turn is that same turn. All but the last then
    /// only add to the counters, so the body is walked once.
    pub fn repeat(&mut self, head: Liveness, body: &Block, mut states: States, exited: &mut States) -> Result<()> {
        self.advance_to(&mut states, head)?;
        let counters = head.accumulators & self.layout.counters(body);
        // What the first turn sets may stay the same from then on, so the second is tried too.
        for _ in 0..2 {
            self.merge_and_prune(&mut states)?;
            if states.list.len() > TRIED_STATES {
                break;
            }
            for state in std::mem::take(&mut states.list) {
                match self.same_turn(&state, counters, head, body, exited.liveness) {
                    Some(turn) => self.end_with(state, turn, counters, exited)?,
                    None => states.list.push(state),
                }
            }
            self.turn(head, body, &mut states, exited)?;
        }
        self.turns(std::iter::repeat(None), head, body, states, exited)
    }

    /// Tries a turn, and gives it if it changes nothing but whole counters on its way round.
    fn same_turn(
        &mut self,
        start: &State,
        counters: Columns,
        head: Liveness,
        body: &Block,
        exit: Liveness,
    ) -> Option<Turn> {
        let mut zeroed = State { cells: start.cells.clone(), weight: 1.0 };
        each_column(counters).for_each(|column| zeroed.cells[column] = RandomValue::Sure(0.into()));
        let scratch = self.answer.iter().map(|_| DistributionBuilder::default()).collect();
        let kept = (std::mem::replace(&mut self.answer, scratch), std::mem::take(&mut self.lost));
        let (mut states, mut exited) =
            (States { list: vec![zeroed], liveness: head }, States { list: vec![], liveness: exit });
        let tried = self.turn(head, body, &mut states, &mut exited).and_then(|()| states.merge(&mut self.evaluator));
        let (answer, lost) = (std::mem::replace(&mut self.answer, kept.0), std::mem::replace(&mut self.lost, kept.1));
        let is_whole = |state: &State| each_column(counters).all(|column| state.cells[column].dense_slice().is_some());
        let is_same = |end: &State| {
            let mut others = each_column(head.live() & !counters);
            is_whole(end)
                && end.weight <= LIKELIEST_TURN
                && others.all(|column| end.cells[column] == start.cells[column])
        };
        // Any fault is met again on the long way.
        let is_alike = tried.is_ok() && is_whole(start) && states.list.len() < 2 && states.list.iter().all(is_same);
        is_alike.then(|| Turn { again: states.list.pop(), exited: exited.list, answer, lost })
    }

    /// Takes a state through any number of this turn, and out of the loop.
    fn end_with(&mut self, mut state: State, turn: Turn, counters: Columns, exited: &mut States) -> Result<()> {
        self.evaluator.lost = 0.0;
        if let Some(again) = &turn.again {
            state = self.after_all_but_last(state, again, counters)?;
        }
        for mut end in turn.exited {
            for column in each_column(counters & exited.liveness.live()) {
                end.cells[column] = self.evaluator.binary(Operator::Add, &state.cells[column], &end.cells[column])?;
            }
            end.weight *= state.weight;
            exited.list.extend((end.weight > 0.0).then_some(end));
        }
        for (column, added) in turn.answer.into_iter().enumerate().filter(|(_, added)| !added.is_empty()) {
            let added = added.finish();
            if counters & 1 << column == 0 {
                self.answer[column].add_all(&added, state.weight);
            } else {
                for (count, chance) in added.iter() {
                    let sum = self.evaluator.binary(Operator::Add, &state.cells[column], &RandomValue::Sure(count))?;
                    sum.add_to(&mut self.answer[column], state.weight * chance);
                }
            }
            self.answer[column].charge(self.evaluator.budget)?;
        }
        self.lost += state.weight * (turn.lost + self.evaluator.lost);
        exited.pay_for_states(0, self.layout.width, &mut self.evaluator)
    }

    /// The state before the last turn, however many came first. It weighs as much as all those starts together.
    fn after_all_but_last(&mut self, mut state: State, turn: &State, counters: Columns) -> Result<State> {
        let counters: SmallVec<[usize; 4]> =
            each_column(counters).filter(|&own| turn.cells[own] != RandomValue::Sure(0.into())).collect();
        let powers = std::iter::successors(Some(1.0), |power| Some(power * turn.weight));
        let powers: Vec<f64> =
            powers.take_while(|&power| power == 1.0 || power * state.weight > self.evaluator.budget.cut).collect();
        let starts: f64 = powers.iter().sum();
        for column in counters {
            let (mut added, mut all) = (RandomValue::Sure(0.into()), DistributionBuilder::default());
            for power in &powers {
                self.evaluator.budget.spend(OP_COST + 2 * added.width() as u64)?;
                added.add_to(&mut all, power / starts);
                all.charge(self.evaluator.budget)?;
                added = self.evaluator.binary(Operator::Add, &added, &turn.cells[column])?;
            }
            let all = self.evaluator.track(all.finish());
            state.cells[column] = self.evaluator.binary(Operator::Add, &state.cells[column], &all)?;
        }
        self.lost += state.weight * powers[powers.len() - 1] * turn.weight;
        Ok(State { weight: state.weight * starts, ..state })
    }

    fn turn(&mut self, head: Liveness, body: &Block, states: &mut States, exited: &mut States) -> Result<()> {
        self.block(body, states, exited)?;
        self.advance_to(states, head)?;
        exited.pay_for_states(0, self.layout.width, &mut self.evaluator)
    }

    /// States with the same list go through it together.
    pub fn for_each(
        &mut self,
        (slot, list): (Slot, &PlannedExpr),
        head: Liveness,
        body: &Block,
        states: &mut States,
        exited: &mut States,
    ) -> Result<()> {
        let tested = self.test(list, states, head.live())?;
        while let Some(RandomValue::Sure(list)) = states.list.first().map(|state| state.cells[tested].clone()) {
            self.evaluator
                .budget
                .spend((states.list.len() * list.entries().len()) as u64 + OP_COST * states.list.len() as u64)?;
            let same_list = states
                .list
                .extract_if(.., |state| matches!(&state.cells[tested], RandomValue::Sure(own) if *own == list))
                .collect();
            let turns = list.entries().iter().map(|entry| Some((slot, entry)));
            self.turns(turns, head, body, States { list: same_list, liveness: states.liveness }, exited)?;
        }
        Ok(())
    }

    fn turns<'v>(
        &mut self,
        turns: impl Iterator<Item = Option<(Slot, &'v Value)>>,
        head: Liveness,
        body: &Block,
        mut states: States,
        exited: &mut States,
    ) -> Result<()> {
        self.advance_to(&mut states, head)?;
        for turn in turns {
            self.merge_and_prune(&mut states)?;
            if states.list.is_empty() {
                break;
            }
            if let Some((slot, entry)) = turn.filter(|turn| body.start.keys & self.layout.bit(turn.0) != 0) {
                states
                    .list
                    .iter_mut()
                    .for_each(|state| state.cells[self.layout.column(slot)] = RandomValue::Sure(entry.clone()));
            }
            self.turn(head, body, &mut states, exited)?;
        }
        self.advance_to(&mut states, exited.liveness)?;
        exited.list.append(&mut states.list);
        Ok(())
    }

    /// Between turns of a loop: merges states, then drops the negligible ones and counts their weight as lost.
    fn merge_and_prune(&mut self, states: &mut States) -> Result<()> {
        self.evaluator.budget.spend(10 * OP_COST)?;
        states.merge(&mut self.evaluator)?;
        // States that hold different distributions can double in number every turn. Expanding them bounds the count by
        // the number of distinct values.
        if states.list.len() > 512 {
            for column in each_column(states.liveness.keys) {
                states.expand(column, &mut self.evaluator)?;
                states.merge_on(states.liveness.keys, states.liveness.accumulators, &mut self.evaluator)?;
            }
        }
        let negligible = 10.0 * self.evaluator.budget.cut / states.list.len() as f64;
        self.lost +=
            states.list.extract_if(.., |state| state.weight < negligible).map(|state| state.weight).sum::<f64>();
        Ok(())
    }
}
