//! An expression's result in one state, with the uncertain variables that it reads conditioned on that result.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::OP_COST;
use super::builder::DistributionBuilder;
use super::dense::{DenseSlice, sum};
use super::evaluator::{Evaluator, RandomValue};
use crate::base::error::Result;
use crate::program::{Expr, Slot};
use crate::value::Value;

/// An uncertain variable that the expression reads.
pub struct UncertainRead {
    pub slot: Slot,
    pub value: RandomValue,
    /// It is also read later, so it must be conditioned on the result.
    pub outlives: bool,
    pub repeated: bool,
}

pub struct Branch {
    pub result: RandomValue,
    /// The distributions, given this result, of the variables that outlive the expression.
    pub narrowed: SmallVec<[(Slot, RandomValue); 1]>,
    pub chance: f64,
}

impl Evaluator<'_> {
    /// `reads` must have those that outlive the expression first.
    pub fn split(&mut self, expr: &Expr, throws: bool, reads: &[UncertainRead]) -> Result<Vec<Branch>> {
        match reads {
            [only] if only.outlives && !throws => self.partition(expr, only),
            [first, rest @ ..] if first.outlives => {
                let (mut branches, mut lost) = (Vec::new(), self.lost);
                first.value.each(|value, chance| {
                    (self.frame[first.slot], self.lost) = (value.clone(), 0.0);
                    for mut branch in self.split(expr, throws, rest)? {
                        branch.narrowed.push((first.slot, RandomValue::Sure(value.clone())));
                        branches.push(Branch { chance: chance * branch.chance, ..branch });
                    }
                    lost += chance * self.lost;
                    self.budget.check_memory(3 * branches.len() * size_of::<Branch>())
                })?;
                self.lost = lost;
                Ok(branches)
            }
            _ => Ok(vec![Branch { result: self.result_only(expr, reads)?, narrowed: SmallVec::new(), chance: 1.0 }]),
        }
    }

    /// The distribution of the result alone. A variable that is read once acts as an independent throw. One that is
    /// read twice must have the same value both times, so each of its values is tried in turn.
    fn result_only(&mut self, expr: &Expr, reads: &[UncertainRead]) -> Result<RandomValue> {
        match reads {
            [] => self.evaluate(expr),
            [last] if last.repeated => self.with_each(last.slot, &last.value, expr),
            [first, rest @ ..] if first.repeated => self.mix(&first.value, |this, value| {
                this.frame[first.slot] = value;
                this.result_only(expr, rest)
            }),
            [first, rest @ ..] => {
                self.uncertain.push((first.slot, first.value.clone()));
                let result = self.result_only(expr, rest);
                self.uncertain.pop();
                result
            }
        }
    }

    /// Groups a variable's values by the result that they give, so that 200 totals in six success levels make six
    /// states.
    fn partition(&mut self, expr: &Expr, read: &UncertainRead) -> Result<Vec<Branch>> {
        self.budget.check_memory(read.value.width() * 2 * size_of::<Branch>())?;
        let branches = match read.value.dense_slice() {
            Some(slice) => self.partition_slice(expr, read.slot, slice)?,
            None => self.partition_values(expr, read)?,
        };
        let all_alike = branches.len() == 1;
        let branch = |(result, narrowed, chance)| {
            let narrowed = if all_alike { read.value.clone() } else { narrowed };
            Branch { result: RandomValue::Sure(result), narrowed: [(read.slot, narrowed)].into(), chance }
        };
        Ok(branches.into_iter().map(branch).collect())
    }

    fn partition_slice(&mut self, expr: &Expr, slot: Slot, slice: DenseSlice) -> Result<Vec<ResultGroup>> {
        let mut groups = MembersByResult::<DenseSlice>::default();
        self.piecewise_linear(expr, slot, slice, |this, piece, linear| {
            if linear.slope == 0 {
                groups.entry(linear.value).or_default().push(piece);
                return Ok(());
            }
            for (index, chances) in (0..).zip(piece.chances.chunks(1)).filter(|(_, chances)| chances[0] > 0.0) {
                groups.entry(linear.at(index)).or_default().push(DenseSlice { low: piece.low + index, chances });
            }
            this.budget.spend(2 * OP_COST * piece.chances.len() as u64)
        })?;
        let group = |(result, members): (Value, SmallVec<[DenseSlice; 1]>)| match members[..] {
            [DenseSlice { low, chances: &[chance] }] => (result, RandomValue::Sure(low.into()), chance),
            _ => {
                let (mut builder, chance) =
                    (DistributionBuilder::default(), members.iter().map(|slice| sum(slice.chances)).sum::<f64>());
                members.into_iter().for_each(|slice| builder.add_slice(slice, chance.max(f64::MIN_POSITIVE).recip()));
                (result, self.track(builder.finish()), chance)
            }
        };
        Ok(groups.into_iter().map(group).collect())
    }

    fn partition_values(&mut self, expr: &Expr, read: &UncertainRead) -> Result<Vec<ResultGroup>> {
        let mut groups = MembersByResult::default();
        read.value.each(|value, chance| {
            self.frame[read.slot] = value.clone();
            groups.entry(self.sure(expr)?).or_default().push((value, chance));
            Ok(())
        })?;
        let group = |(result, mut members): (Value, SmallVec<[(Value, f64); 1]>)| {
            let (mut builder, chance) = (DistributionBuilder::default(), members.iter().map(|member| member.1).sum());
            if members.len() == 1 {
                return (result, RandomValue::Sure(members.remove(0).0), chance);
            }
            members.into_iter().for_each(|(value, own)| builder.add(value, own / chance));
            (result, self.track(builder.finish()), chance)
        };
        Ok(groups.into_iter().map(group).collect())
    }
}

/// The values of a variable that give each result.
type MembersByResult<Member> = IndexMap<Value, SmallVec<[Member; 1]>, FxBuildHasher>;

/// A result, the distribution of the values that give it, and its chance.
type ResultGroup = (Value, RandomValue, f64);
