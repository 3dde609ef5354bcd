use super::budget::{Budget, OP_COST};
use super::dense::{Dense, DenseSlice, sum};
use super::distribution::{Distribution, Storage};
use super::piecewise_linear::Linear;
use crate::base::error::Result;
use crate::value::Value;

/// Gathers chances into a distribution: whole numbers that lie close together in an array, all else in a list.
#[derive(Default)]
pub struct DistributionBuilder {
    dense: Dense,
    others: Vec<(Value, f64)>,
    /// How many of `others` are sorted and distinct.
    sorted: usize,
    added: usize,
}

impl DistributionBuilder {
    pub fn is_empty(&self) -> bool {
        self.added == 0
    }

    /// Whether the array can grow to hold these numbers without being mostly zeros.
    #[inline]
    fn fits_array(&self, slice: DenseSlice) -> bool {
        let own = if self.dense.chances.is_empty() { slice } else { self.dense.dense_slice() };
        let width = slice.high().max(own.high()).abs_diff(slice.low.min(own.low));
        width <= own.chances.len() as u64
            || width < (256 + 16 * self.added as u64).min(4_000_000) && slice.low.unsigned_abs() < 1 << 62
    }

    #[inline]
    pub fn add(&mut self, value: Value, chance: f64) {
        self.added += 1;
        match value {
            Value::Whole(number) if self.fits_array(DenseSlice::sure(number)) => {
                self.dense.window(number, 1)[0] += chance
            }
            _ => self.add_other(value, chance),
        }
    }

    fn add_other(&mut self, value: Value, chance: f64) {
        // Words and flags are few, and neighbouring throws tend to give the same one.
        match self.others.iter_mut().rev().take(6).find(|entry| entry.0 == value) {
            Some(entry) => entry.1 += chance,
            None => self.others.push((value, chance)),
        }
        if self.others.len() > 2 * self.sorted + 1024 {
            self.sort_and_merge();
        }
    }

    pub fn add_all(&mut self, distribution: &Distribution, weight: f64) {
        match distribution.dense_slice() {
            Some(slice) => self.add_slice(slice, weight),
            None => distribution.iter().for_each(|(value, chance)| self.add(value, weight * chance)),
        }
    }

    pub fn add_slice(&mut self, slice: DenseSlice, weight: f64) {
        self.added += slice.chances.len();
        if self.fits_array(slice) {
            self.dense.add(slice, 0, weight);
        } else {
            slice.iter().for_each(|(number, chance)| self.add(number.into(), weight * chance));
        }
    }

    /// Adds `linear.at(index)` with the chance `chances[index]`, for each index.
    pub fn add_linear(&mut self, linear: &Linear, chances: &[f64]) {
        match *linear {
            Linear { slope: 0, ref value } => self.add(value.clone(), sum(chances)),
            Linear { slope: 1, value: Value::Whole(low) } => self.add_slice(DenseSlice { low, chances }, 1.0),
            _ => DenseSlice { low: 0, chances }.iter().for_each(|(index, chance)| self.add(linear.at(index), chance)),
        }
    }

    /// Pays for the values that have had to be sorted, and checks the memory.
    #[inline]
    pub fn charge(&self, budget: &mut Budget) -> Result<()> {
        if self.others.len() > 1024 {
            budget.spend(20 * OP_COST)?;
            budget.check_memory(3 * self.others.len() * size_of::<(Value, f64)>())?;
        }
        Ok(())
    }

    fn sort_and_merge(&mut self) {
        self.others.sort_by(|one, other| one.0.order(&other.0));
        self.others.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        self.sorted = self.others.len();
    }

    pub fn finish(mut self) -> Distribution {
        self.dense.trim(0.0);
        if self.others.is_empty() {
            return Distribution(Storage::Dense(self.dense));
        }
        self.others.extend(self.dense.dense_slice().iter().map(|(number, chance)| (number.into(), chance)));
        self.others.retain(|entry| entry.1 > 0.0);
        self.sort_and_merge();
        // The first numbers may have been too far apart for an array that now suits them all.
        let ends =
            self.others.first().zip(self.others.last()).and_then(|(low, high)| low.0.as_i64().zip(high.0.as_i64()));
        match ends
            .filter(|(low, high)| high.abs_diff(*low) < 8 * self.others.len() as u64 && low.unsigned_abs() < 1 << 62)
        {
            Some(_) if self.others.iter().all(|entry| entry.0.as_i64().is_some()) => {
                let mut dense = Dense::default();
                self.others
                    .iter()
                    .for_each(|(number, chance)| dense.window(number.as_i64().unwrap_or_default(), 1)[0] = *chance);
                Distribution(Storage::Dense(dense))
            }
            _ => Distribution(Storage::Sparse(self.others, 0.0)),
        }
    }
}
