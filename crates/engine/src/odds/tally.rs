use super::budget::{Budget, STEP};
use super::dense::{Dense, Run, sum};
use super::distribution::{Distribution, Shape};
use super::stretches::Line;
use crate::base::error::Result;
use crate::value::Value;

/// Gathers chances into a distribution: whole numbers that lie close together in an array, all else in a list.
#[derive(Default)]
pub struct Tally {
    dense: Dense,
    others: Vec<(Value, f64)>,
    /// How many of `others` are sorted and distinct.
    settled: usize,
    added: usize,
}

impl Tally {
    /// Whether the array may stretch to these numbers without being mostly zeros.
    #[inline]
    fn reaches(&self, run: Run) -> bool {
        let own = if self.dense.chances.is_empty() { run } else { self.dense.run() };
        let width = run.high().max(own.high()).abs_diff(run.low.min(own.low));
        width <= own.chances.len() as u64
            || width < (256 + 16 * self.added as u64).min(4_000_000) && run.low.unsigned_abs() < 1 << 62
    }

    #[inline]
    pub fn add(&mut self, value: Value, chance: f64) {
        self.added += 1;
        match value {
            Value::Whole(number) if self.reaches(Run::sure(number)) => self.dense.window(number, 1)[0] += chance,
            _ => self.add_other(value, chance),
        }
    }

    fn add_other(&mut self, value: Value, chance: f64) {
        // Words and flags are few, and neighbouring throws tend to give the same one.
        match self.others.iter_mut().rev().take(6).find(|entry| entry.0 == value) {
            Some(entry) => entry.1 += chance,
            None => self.others.push((value, chance)),
        }
        if self.others.len() > 2 * self.settled + 1024 {
            self.settle();
        }
    }

    pub fn add_all(&mut self, distribution: &Distribution, weight: f64) {
        match distribution.run() {
            Some(run) => self.add_run(run, weight),
            None => distribution.iter().for_each(|(value, chance)| self.add(value, weight * chance)),
        }
    }

    pub fn add_run(&mut self, run: Run, weight: f64) {
        self.added += run.chances.len();
        if self.reaches(run) {
            self.dense.add(run, 0, weight);
        } else {
            run.iter().for_each(|(number, chance)| self.add(number.into(), weight * chance));
        }
    }

    /// Adds each value along a line, with its chance.
    pub fn add_line(&mut self, line: &Line, chances: &[f64]) {
        match *line {
            Line { slope: 0, ref value } => self.add(value.clone(), sum(chances)),
            Line { slope: 1, value: Value::Whole(low) } => self.add_run(Run { low, chances }, 1.0),
            _ => Run { low: 0, chances }.iter().for_each(|(index, chance)| self.add(line.at(index), chance)),
        }
    }

    /// Pays for the values that have had to be sorted, and checks the memory.
    #[inline]
    pub fn check(&self, budget: &mut Budget) -> Result<()> {
        if self.others.len() > 1024 {
            budget.spend(20 * STEP)?;
            budget.room(3 * self.others.len() * size_of::<(Value, f64)>())?;
        }
        Ok(())
    }

    fn settle(&mut self) {
        self.others.sort_by(|one, other| one.0.order(&other.0));
        self.others.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        self.settled = self.others.len();
    }

    pub fn finish(mut self) -> Distribution {
        self.dense.trim(0.0);
        if self.others.is_empty() {
            return Distribution(Shape::Dense(self.dense));
        }
        self.others.extend(self.dense.run().iter().map(|(number, chance)| (number.into(), chance)));
        self.others.retain(|entry| entry.1 > 0.0);
        self.settle();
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
                Distribution(Shape::Dense(dense))
            }
            _ => Distribution(Shape::Sparse(self.others, 0.0)),
        }
    }
}
