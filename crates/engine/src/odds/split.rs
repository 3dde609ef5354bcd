//! What an expression comes to in one state, and what that tells of the spreads that it read.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::STEP;
use super::chance::{Chance, Reckoner};
use super::dense::{Run, sum};
use super::tally::Tally;
use crate::base::error::Result;
use crate::program::{Expr, Slot};
use crate::value::Value;

/// A spread that the expression reads.
pub struct Read {
    pub slot: Slot,
    pub spread: Chance,
    /// Something later reads it too, so it must stay in step with the result.
    pub outlives: bool,
    pub repeated: bool,
}

pub struct Branch {
    pub result: Chance,
    /// What is left of the spreads that outlive the expression.
    pub narrowed: SmallVec<[(Slot, Chance); 1]>,
    pub chance: f64,
}

impl Reckoner<'_> {
    /// `reads` must have those that outlive the expression first.
    pub fn split(&mut self, expr: &Expr, throws: bool, reads: &[Read]) -> Result<Vec<Branch>> {
        match reads {
            [only] if only.outlives && !throws => self.partition(expr, only),
            [first, rest @ ..] if first.outlives => {
                let (mut branches, mut lost) = (Vec::new(), self.lost);
                first.spread.each(|value, chance| {
                    (self.frame[first.slot], self.lost) = (value.clone(), 0.0);
                    for mut branch in self.split(expr, throws, rest)? {
                        branch.narrowed.push((first.slot, Chance::Sure(value.clone())));
                        branches.push(Branch { chance: chance * branch.chance, ..branch });
                    }
                    lost += chance * self.lost;
                    self.budget.room(3 * branches.len() * size_of::<Branch>())
                })?;
                self.lost = lost;
                Ok(branches)
            }
            _ => Ok(vec![Branch { result: self.consume(expr, reads)?, narrowed: SmallVec::new(), chance: 1.0 }]),
        }
    }

    /// The distribution of the result alone. A spread that is read once stands in as a throw; one that is read
    /// twice must show the same value both times, so its values are gone through.
    fn consume(&mut self, expr: &Expr, reads: &[Read]) -> Result<Chance> {
        match reads {
            [] => self.chance(expr),
            [last] if last.repeated => self.with_each(last.slot, &last.spread, expr),
            [first, rest @ ..] if first.repeated => self.mix(&first.spread, |this, value| {
                this.frame[first.slot] = value;
                this.consume(expr, rest)
            }),
            [first, rest @ ..] => {
                self.spreads.push((first.slot, first.spread.clone()));
                let result = self.consume(expr, rest);
                self.spreads.pop();
                result
            }
        }
    }

    /// Groups a spread's values by the result that they give: a total becomes six success levels, not 200 states.
    fn partition(&mut self, expr: &Expr, read: &Read) -> Result<Vec<Branch>> {
        self.budget.room(read.spread.width() * 2 * size_of::<Branch>())?;
        let branches = match read.spread.run() {
            Some(run) => self.partition_run(expr, read.slot, run)?,
            None => self.partition_values(expr, read)?,
        };
        let all_alike = branches.len() == 1;
        let branch = |(result, narrowed, chance)| {
            let narrowed = if all_alike { read.spread.clone() } else { narrowed };
            Branch { result: Chance::Sure(result), narrowed: [(read.slot, narrowed)].into(), chance }
        };
        Ok(branches.into_iter().map(branch).collect())
    }

    fn partition_run(&mut self, expr: &Expr, slot: Slot, run: Run) -> Result<Vec<Part>> {
        let mut groups = Groups::<Run>::default();
        self.stretches(expr, slot, run, |this, stretch, line| {
            if line.slope == 0 {
                groups.entry(line.value).or_default().push(stretch);
                return Ok(());
            }
            for (index, chances) in (0..).zip(stretch.chances.chunks(1)).filter(|(_, chances)| chances[0] > 0.0) {
                groups.entry(line.at(index)).or_default().push(Run { low: stretch.low + index, chances });
            }
            this.budget.spend(2 * STEP * stretch.chances.len() as u64)
        })?;
        let part = |(result, members): (Value, SmallVec<[Run; 1]>)| match members[..] {
            [Run { low, chances: &[chance] }] => (result, Chance::Sure(low.into()), chance),
            _ => {
                let (mut tally, chance) = (Tally::default(), members.iter().map(|run| sum(run.chances)).sum::<f64>());
                members.into_iter().for_each(|run| tally.add_run(run, chance.max(f64::MIN_POSITIVE).recip()));
                (result, self.keep(tally.finish()), chance)
            }
        };
        Ok(groups.into_iter().map(part).collect())
    }

    fn partition_values(&mut self, expr: &Expr, read: &Read) -> Result<Vec<Part>> {
        let mut groups = Groups::default();
        read.spread.each(|value, chance| {
            self.frame[read.slot] = value.clone();
            groups.entry(self.sure(expr)?).or_default().push((value, chance));
            Ok(())
        })?;
        let part = |(result, mut members): (Value, SmallVec<[(Value, f64); 1]>)| {
            let (mut tally, chance) = (Tally::default(), members.iter().map(|member| member.1).sum());
            if members.len() == 1 {
                return (result, Chance::Sure(members.remove(0).0), chance);
            }
            members.into_iter().for_each(|(value, own)| tally.add(value, own / chance));
            (result, self.keep(tally.finish()), chance)
        };
        Ok(groups.into_iter().map(part).collect())
    }
}

/// The members of a spread that give each result.
type Groups<Member> = IndexMap<Value, SmallVec<[Member; 1]>, FxBuildHasher>;

/// A result, the spread of the values that give it, and its chance.
type Part = (Value, Chance, f64);
