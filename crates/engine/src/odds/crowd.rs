//! All the states that a rule can be in at one point, and how equal ones merge.
//!
//! A state's cell may hold a whole spread. Spreads of one state are independent of each other, so a sum of two is a
//! convolution and never a table of pairs.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::budget::STEP;
use super::chance::{Chance, Reckoner};
use super::liveness::{Columns, Point, each_column};
use super::tally::Tally;
use crate::base::error::Result;

#[derive(Clone)]
pub struct State {
    pub cells: Vec<Chance>,
    pub weight: f64,
}

#[derive(Default)]
pub struct Crowd {
    pub states: Vec<State>,
    pub at: Point,
}

impl Crowd {
    pub fn weight(&self) -> f64 {
        self.states.iter().map(|state| state.weight).sum()
    }

    /// Counts into the answer the outputs that can no longer change, and clears what nothing will read.
    pub fn arrive(&mut self, point: Point, answer: &mut [Tally], reckoner: &mut Reckoner) -> Result<()> {
        for column in each_column(self.at.pending & !point.pending) {
            for state in &self.states {
                reckoner.budget.spend(STEP + 2 * state.cells[column].width() as u64)?;
                state.cells[column].add_to(&mut answer[column], state.weight);
            }
            answer[column].check(reckoner.budget)?;
        }
        for column in each_column(self.at.live() & !point.live()) {
            self.states.iter_mut().for_each(|state| state.cells[column] = Chance::NULL);
        }
        self.at = point;
        Ok(())
    }

    pub fn merge(&mut self, reckoner: &mut Reckoner) -> Result<()> {
        self.merge_on(self.at.keys, self.at.riders, reckoner)?;
        // States that differ in one column alone are one state with a spread there. It pays where spreads already are.
        for column in each_column(self.at.keys) {
            if self.states.len() > 1 && self.states.iter().any(|state| state.cells[column].spread().is_some()) {
                self.merge_on(self.at.live() & !(1 << column), 1 << column, reckoner)?;
            }
        }
        Ok(())
    }

    /// Merges the states that are the same in `same`, mixing what they hold in `mixed`.
    pub fn merge_on(&mut self, same: Columns, mixed: Columns, reckoner: &mut Reckoner) -> Result<()> {
        const FEW: usize = 8;
        let count = self.states.len();
        if count < 2 {
            return Ok(());
        }
        reckoner.budget.spend(count as u64 * STEP * u64::from(2 + same.count_ones()))?;
        let same: smallvec::SmallVec<[usize; 16]> = each_column(same).collect();
        let alike = |one: &State, other: &State| same.iter().all(|&column| one.cells[column] == other.cells[column]);
        let mut first_with_hash =
            FxHashMap::with_capacity_and_hasher(if count > FEW { count } else { 0 }, Default::default());
        // Each state that merges away, after the first that is like it.
        let mut followers: Vec<(usize, usize)> = Vec::new();
        for (index, state) in self.states.iter().enumerate() {
            let leader = if count > FEW {
                let mut hasher = FxHasher::default();
                same.iter().for_each(|&column| state.cells[column].hash(&mut hasher));
                Some(*first_with_hash.entry(hasher.finish()).or_insert(index))
                    .filter(|&first| first < index && alike(&self.states[first], state))
            } else {
                self.states[..index].iter().position(|earlier| alike(earlier, state))
            };
            followers.extend(leader.map(|leader| (leader, index)));
        }
        followers.sort_unstable();
        for group in followers.chunk_by(|one, other| one.0 == other.0) {
            let leader = group[0].0;
            let members = || std::iter::once(leader).chain(group.iter().map(|pair| pair.1));
            let weight: f64 = members().map(|index| self.states[index].weight).sum();
            for column in each_column(mixed) {
                if members().any(|index| self.states[index].cells[column] != self.states[leader].cells[column]) {
                    let mut tally = Tally::default();
                    for State { cells, weight: own } in members().map(|index| &self.states[index]) {
                        reckoner.budget.spend(STEP + 2 * cells[column].width() as u64)?;
                        cells[column].add_to(&mut tally, own / weight);
                    }
                    self.states[leader].cells[column] = reckoner.keep(tally.finish());
                }
            }
            members().for_each(|index| self.states[index].weight = 0.0);
            self.states[leader].weight = weight;
        }
        self.states.retain(|state| state.weight > 0.0);
        Ok(())
    }

    /// Makes a state of each value that a column's spreads can take.
    pub fn expand(&mut self, column: usize, reckoner: &mut Reckoner) -> Result<()> {
        if self.states.iter().all(|state| state.cells[column].spread().is_none()) {
            return Ok(());
        }
        for mut state in std::mem::take(&mut self.states) {
            let cell = std::mem::replace(&mut state.cells[column], Chance::NULL);
            self.make_room(cell.width(), state.cells.len(), reckoner)?;
            cell.each(|value, chance| {
                let mut next = State { cells: state.cells.clone(), weight: state.weight * chance };
                next.cells[column] = Chance::Sure(value);
                self.states.extend((next.weight > 0.0).then_some(next));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Pays for more states, before they are made.
    pub fn make_room(&self, more: usize, width: usize, reckoner: &mut Reckoner) -> Result<()> {
        reckoner.budget.spend(more as u64 * (4 * STEP + 30 * width as u64))?;
        reckoner.budget.room((self.states.len() + more) * (3 * size_of::<State>() + width * size_of::<Chance>()))
    }
}
