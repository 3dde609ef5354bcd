//! The total of the dice that keeps and drops leave.
//!
//! The possible values are visited in order from one end, and the dice that show each are placed next in the sorted
//! pool. An unplaced die shows the current value with a known chance, so the number that do is binomial. A state is
//! only the number of dice placed and the sum of the kept ones. It is final once the last kept die is placed.

use indexmap::IndexMap;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::{Budget, OP_COST};
use super::dense::{Dense, DenseSlice, binomial, sum};
use crate::base::error::Result;
use crate::dice::{Keep, kept_range};

/// One way that a pool can be made up: how many dice there are of each kind.
pub struct PoolComposition {
    pub counts: SmallVec<[usize; 4]>,
    pub chance: f64,
}

/// How many of the next dice to pass over, and how many to keep after those.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct KeepWindow {
    skip: usize,
    take: usize,
}

impl KeepWindow {
    /// The window that remains once `dice` more are placed, and how many of those are kept.
    fn after(self, dice: usize) -> (Self, usize) {
        let kept = dice.saturating_sub(self.skip).min(self.take);
        (Self { skip: self.skip.saturating_sub(dice), take: self.take - kept }, kept)
    }
}

/// A value that dice of one kind may show, with the chances that an unplaced die does and does not.
#[derive(Clone, Copy)]
struct ValueChance {
    value: i64,
    kind: usize,
    score: i64,
    hit: f64,
    miss: f64,
}

pub fn kept_total(
    kinds: &[DenseSlice],
    compositions: &[PoolComposition],
    keeps: &[Keep],
    score: impl Fn(i64) -> i64,
    budget: &mut Budget,
) -> Result<Dense> {
    let range_of = |composition: &PoolComposition| {
        let dice = composition.counts.iter().sum();
        (dice, kept_range(keeps, dice))
    };
    // Start from the end that reaches the last kept die sooner. From the top, values and scores are negated so that the
    // same ascending code serves.
    let (dice, range) = range_of(&compositions[compositions.len() - 1]);
    let from_top = dice - range.start < range.end;
    let window = |composition: &PoolComposition| {
        let (dice, range) = range_of(composition);
        KeepWindow { skip: if from_top { dice - range.end } else { range.start }, take: range.len() }
    };
    let sign = if from_top { -1 } else { 1 };
    let mut entries = Vec::with_capacity(kinds.iter().map(|slice| slice.chances.len()).sum());
    budget.pay_for_array(5 * entries.capacity())?;
    for (kind, slice) in kinds.iter().enumerate() {
        let mut later = 0.0;
        let mut push = |(value, chance): (i64, f64)| {
            let (unplaced, miss) = (chance + later, later);
            later = unplaced;
            entries.push(ValueChance {
                value: sign * value,
                kind,
                score: sign * score(value),
                hit: chance / unplaced,
                miss: miss / unplaced,
            });
        };
        if from_top { slice.iter().for_each(&mut push) } else { slice.iter().rev().for_each(&mut push) }
    }
    entries.sort_by_key(|entry| entry.value);
    let scores = || entries.iter().map(|entry| entry.score);
    let score_range = scores().max().zip(scores().min()).map_or(0, |(most, least)| most.abs_diff(least)) as usize;
    budget.pay_for_array(score_range.saturating_mul(range.len()))?;
    let mut total = match compositions {
        [only] if window(only) == (KeepWindow { skip: 0, take: 1 }) => keep_one(&entries, only),
        [only] if kinds.len() == 1 => one_kind(&entries, dice, window(only), budget)?,
        _ => {
            several_kinds(&entries, compositions.iter().map(|composition| (composition, window(composition))), budget)?
        }
    };
    total.trim(0.0);
    Ok(if from_top { total.negated() } else { total })
}

/// Keeps a single die from one end: the result is the first value, in order, that any die shows.
fn keep_one(entries: &[ValueChance], composition: &PoolComposition) -> Dense {
    let mut total = Dense { chances: Vec::with_capacity(entries.len()), ..Dense::default() };
    let mut unfilled = composition.chance;
    for entry in entries {
        // The chances that some die shows it and that none does, doubling the dice at each bit of their count.
        let (count, mut some, mut none) = (composition.counts[entry.kind], 0.0, 1.0);
        for bit in (0..usize::BITS - count.leading_zeros()).rev() {
            (some, none) = (some + none * some, none * none);
            if count >> bit & 1 == 1 {
                (some, none) = (some + none * entry.hit, none * entry.miss);
            }
        }
        total.window(entry.score, 1)[0] += unfilled * some;
        unfilled *= none;
    }
    total
}

/// For a pool of identical dice. `sums[n]` is the distribution of the kept sum where `n` dice have been placed.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn one_kind(entries: &[ValueChance], dice: usize, window: KeepWindow, budget: &mut Budget) -> Result<Dense> {
    let end = window.skip + window.take;
    if window.take == 0 {
        return Ok(Dense::sure(0));
    }
    budget.check_work(
        (entries.len() * end) as f64 * (end + 4 * OP_COST as usize) as f64 + (entries.len() * dice * 20) as f64,
    )?;
    let negligible = budget.cut * 1e-3 / (entries.len() * end) as f64;
    let mut sums = vec![Dense::default(); end];
    sums[0] = Dense::sure(0);
    let (mut total, mut hits) = (Dense::default(), Vec::with_capacity(dice + 2));
    for entry in entries {
        // `hits` is the binomial for the unplaced dice, with all counts of `end` or more in its last entry.
        binomial(dice - end, entry.hit, entry.miss, &mut hits);
        let beyond = hits.get(end..).map_or(0.0, sum);
        hits.resize(end, 0.0);
        hits.push(beyond);
        let mut work = 20 * dice + end * (end + 4 * OP_COST as usize);
        for placed in (0..end).rev() {
            // This state has one more unplaced die than the previous one, so Pascal's rule updates the binomial.
            hits[end] += entry.hit * hits[end - 1];
            for count in (1..end.min(dice - placed + 1)).rev() {
                hits[count] = entry.miss * hits[count] + entry.hit * hits[count - 1];
            }
            hits[0] *= entry.miss;
            let Some((own, later)) = sums[placed..].split_first_mut().filter(|(own, _)| !own.chances.is_empty()) else {
                continue;
            };
            if own.chances.len() > 64 {
                own.trim(negligible);
                total.lost += std::mem::take(&mut own.lost);
            }
            let (mass, (left, _)) = (own.mass(), window.after(placed));
            let filled = sum(&hits[end - placed..]);
            for (count, (sums, &chance)) in (1..).zip(later.iter_mut().zip(&hits[1..]).chain([(&mut total, &filled)])) {
                if chance * mass > negligible {
                    sums.add(own.dense_slice(), entry.score * left.after(count).1 as i64, chance);
                    work += 50 + 2 * own.chances.len();
                } else {
                    sums.lost += chance * mass;
                }
            }
            own.chances.iter_mut().for_each(|chance| *chance *= hits[0]);
            budget.spend(std::mem::take(&mut work) as u64)?;
        }
        budget.check_memory(sums.iter().map(|sums| 2 * size_of::<f64>() * sums.chances.capacity()).sum())?;
    }
    total.lost += sums.iter().map(|sums| sums.lost).sum::<f64>();
    Ok(total)
}

/// As `one_kind`, for mixed dice. A state also holds how many dice of each kind are unplaced.
fn several_kinds<'a>(
    entries: &[ValueChance],
    compositions: impl Iterator<Item = (&'a PoolComposition, KeepWindow)>,
    budget: &mut Budget,
) -> Result<Dense> {
    let mut states: IndexMap<(SmallVec<[usize; 4]>, KeepWindow), Dense, FxBuildHasher> = IndexMap::default();
    let (mut total, mut hits) = (Dense::default(), Vec::new());
    for (composition, window) in compositions {
        let sums =
            if window.take == 0 { &mut total } else { states.entry((composition.counts.clone(), window)).or_default() };
        sums.add(DenseSlice::sure(0), 0, composition.chance);
    }
    for entry in entries {
        // Placing dice leads only to states with fewer of this kind. Those go first, so no state gets this value twice.
        let mut order: SmallVec<[(usize, usize); 32]> =
            states.keys().enumerate().map(|(index, key)| (key.0[entry.kind], index)).collect();
        order.sort_unstable();
        let mut hits_for = 0;
        for (unplaced, index) in order.into_iter().filter(|state| state.0 > 0) {
            let Some(((counts, window), own)) = states.get_index_mut(index) else { continue };
            let (mut counts, window, mut own) = (counts.clone(), *window, std::mem::take(own));
            if std::mem::replace(&mut hits_for, unplaced) != unplaced {
                binomial(unplaced, entry.hit, entry.miss, &mut hits);
            }
            let to_fill = (window.skip + window.take).min(unplaced + 1);
            budget.spend(
                (to_fill * (3 * OP_COST as usize + 4 * counts.len() + 4 * own.chances.len()) + 20 * unplaced) as u64,
            )?;
            for count in (1..to_fill).filter(|&count| hits[count] > 0.0) {
                let (left, kept) = window.after(count);
                counts[entry.kind] = unplaced - count;
                states.entry((counts.clone(), left)).or_default().add(
                    own.dense_slice(),
                    entry.score * kept as i64,
                    hits[count],
                );
            }
            let filled = sum(&hits[to_fill..]);
            if filled > 0.0 {
                total.add(own.dense_slice(), entry.score * window.take as i64, filled);
            }
            if hits[0] > 0.0 {
                own.chances.iter_mut().for_each(|chance| *chance *= hits[0]);
                states[index] = own;
            }
        }
        if entry.miss == 0.0 {
            states.retain(|_, sums| !sums.chances.is_empty());
        }
        budget.spend(OP_COST * states.len() as u64)?;
        budget.check_memory(
            3 * states.iter().map(|(key, sums)| 128 + 8 * (key.0.len() + sums.chances.capacity())).sum::<usize>(),
        )?;
    }
    Ok(total)
}
