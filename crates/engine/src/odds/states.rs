//! All the states that a rule can be in at one point, and how equal ones merge.
//!
//! A state's cell may hold a whole distribution. The cells that are read later are independent of each other within a
//! state, so the sum of two is a convolution and needs no state for each pair of values.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::budget::OP_COST;
use super::builder::DistributionBuilder;
use super::evaluator::{Evaluator, RandomValue};
use super::liveness::{Columns, Liveness, each_column};
use crate::base::error::Result;

/// One value for each column, and the probability of being in this state.
#[derive(Clone)]
pub struct State {
    pub cells: Vec<RandomValue>,
    pub weight: f64,
}

#[derive(Default)]
pub struct States {
    pub list: Vec<State>,
    pub liveness: Liveness,
}

impl States {
    pub fn weight(&self) -> f64 {
        self.list.iter().map(|state| state.weight).sum()
    }

    /// Moves to the next point of the plan: adds to the answer the outputs that can no longer change, and clears the
    /// columns that nothing will read.
    pub fn advance_to(
        &mut self,
        liveness: Liveness,
        answer: &mut [DistributionBuilder],
        evaluator: &mut Evaluator,
    ) -> Result<()> {
        for column in each_column(self.liveness.pending & !liveness.pending) {
            for state in &self.list {
                evaluator.budget.spend(OP_COST + 2 * state.cells[column].width() as u64)?;
                state.cells[column].add_to(&mut answer[column], state.weight);
            }
            answer[column].charge(evaluator.budget)?;
        }
        for column in each_column(self.liveness.live() & !liveness.live()) {
            self.list.iter_mut().for_each(|state| state.cells[column] = RandomValue::NULL);
        }
        self.liveness = liveness;
        Ok(())
    }

    pub fn merge(&mut self, evaluator: &mut Evaluator) -> Result<()> {
        self.merge_on(self.liveness.keys, self.liveness.accumulators, evaluator)?;
        // States that differ in only one column can become one state with a distribution there. This is worth the time
        // only for columns that already hold distributions.
        for column in each_column(self.liveness.keys) {
            if self.list.len() > 1 && self.list.iter().any(|state| state.cells[column].distribution().is_some()) {
                self.merge_on(self.liveness.live() & !(1 << column), 1 << column, evaluator)?;
            }
        }
        Ok(())
    }

    /// Merges the states that agree in the columns `same`. Each column of `mixed` becomes their weighted mixture.
    pub fn merge_on(&mut self, same: Columns, mixed: Columns, evaluator: &mut Evaluator) -> Result<()> {
        const FEW: usize = 8;
        let count = self.list.len();
        if count < 2 {
            return Ok(());
        }
        evaluator.budget.spend(count as u64 * OP_COST * u64::from(2 + same.count_ones()))?;
        let same: smallvec::SmallVec<[usize; 16]> = each_column(same).collect();
        let alike = |one: &State, other: &State| same.iter().all(|&column| one.cells[column] == other.cells[column]);
        let mut first_with_hash =
            FxHashMap::with_capacity_and_hasher(if count > FEW { count } else { 0 }, Default::default());
        // Pairs of indices: the first state of a group of equal ones, and a later state of that group.
        let mut duplicates: Vec<(usize, usize)> = Vec::new();
        for (index, state) in self.list.iter().enumerate() {
            let original = if count > FEW {
                let mut hasher = FxHasher::default();
                same.iter().for_each(|&column| state.cells[column].hash(&mut hasher));
                Some(*first_with_hash.entry(hasher.finish()).or_insert(index))
                    .filter(|&first| first < index && alike(&self.list[first], state))
            } else {
                self.list[..index].iter().position(|earlier| alike(earlier, state))
            };
            duplicates.extend(original.map(|original| (original, index)));
        }
        duplicates.sort_unstable();
        for group in duplicates.chunk_by(|one, other| one.0 == other.0) {
            let original = group[0].0;
            let members = || std::iter::once(original).chain(group.iter().map(|pair| pair.1));
            let weight: f64 = members().map(|index| self.list[index].weight).sum();
            for column in each_column(mixed) {
                if members().any(|index| self.list[index].cells[column] != self.list[original].cells[column]) {
                    let mut builder = DistributionBuilder::default();
                    for State { cells, weight: own } in members().map(|index| &self.list[index]) {
                        evaluator.budget.spend(OP_COST + 2 * cells[column].width() as u64)?;
                        cells[column].add_to(&mut builder, own / weight);
                    }
                    self.list[original].cells[column] = evaluator.track(builder.finish());
                }
            }
            members().for_each(|index| self.list[index].weight = 0.0);
            self.list[original].weight = weight;
        }
        self.list.retain(|state| state.weight > 0.0);
        Ok(())
    }

    /// Replaces each state that holds a distribution in this column with one state for each of its values.
    pub fn expand(&mut self, column: usize, evaluator: &mut Evaluator) -> Result<()> {
        if self.list.iter().all(|state| state.cells[column].distribution().is_none()) {
            return Ok(());
        }
        for mut state in std::mem::take(&mut self.list) {
            let cell = std::mem::replace(&mut state.cells[column], RandomValue::NULL);
            self.pay_for_states(cell.width(), state.cells.len(), evaluator)?;
            cell.each(|value, chance| {
                let mut next = State { cells: state.cells.clone(), weight: state.weight * chance };
                next.cells[column] = RandomValue::Sure(value);
                self.list.extend((next.weight > 0.0).then_some(next));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Pays for more states, before they are made.
    pub fn pay_for_states(&self, more: usize, width: usize, evaluator: &mut Evaluator) -> Result<()> {
        evaluator.budget.spend(more as u64 * (4 * OP_COST + 30 * width as u64))?;
        evaluator
            .budget
            .check_memory((self.list.len() + more) * (3 * size_of::<State>() + width * size_of::<RandomValue>()))
    }
}
