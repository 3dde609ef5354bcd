//! What an expression comes to in one state, and what that tells of the spreads that it read.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::chance::{Chance, Reckoner};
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
        let mut groups: IndexMap<Value, SmallVec<[(Value, f64); 1]>, FxBuildHasher> = IndexMap::default();
        self.budget.room(read.spread.width() * 2 * size_of::<Branch>())?;
        read.spread.each(|value, chance| {
            self.frame[read.slot] = value.clone();
            let result = self.sure(expr)?;
            match groups.last_mut().filter(|last| *last.0 == result) {
                Some((_, members)) => members.push((value, chance)),
                None => groups.entry(result).or_default().push((value, chance)),
            }
            Ok(())
        })?;
        let all_alike = groups.len() == 1;
        let branch = |(result, mut members): (Value, SmallVec<[(Value, f64); 1]>)| {
            let chance = members.iter().map(|member| member.1).sum();
            let narrowed = if all_alike {
                read.spread.clone()
            } else if members.len() == 1 {
                Chance::Sure(members.remove(0).0)
            } else {
                let mut tally = Tally::default();
                members.into_iter().for_each(|(value, own)| tally.add(value, own / chance));
                self.keep(tally.finish())
            };
            Branch { result: Chance::Sure(result), narrowed: [(read.slot, narrowed)].into(), chance }
        };
        Ok(groups.into_iter().map(branch).collect())
    }
}
