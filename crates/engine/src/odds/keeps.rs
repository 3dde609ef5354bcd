//! The total of the dice that keeps and drops leave.
//!
//! The dice are sorted by dealing them out value by value, from one end. Given that a die has not been dealt yet,
//! it shows the next value with a known chance, so the number that do is binomial. Only how many dice have been
//! dealt and the sum of the kept ones matter, and once the last kept place is filled the rest can be ignored.

use indexmap::IndexMap;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::{Budget, STEP};
use super::dense::{Dense, Run, binomial, sum};
use crate::base::error::Result;
use crate::dice::{Keep, kept_range};

/// One way that a pool can be made up: how many dice there are of each kind.
pub struct Makeup {
    pub counts: SmallVec<[usize; 4]>,
    pub chance: f64,
}

/// How many of the next dice to pass over, and how many to keep after those.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Places {
    skip: usize,
    take: usize,
}

impl Places {
    /// The places left once `dice` more have been dealt, and how many of those were kept.
    fn after(self, dice: usize) -> (Self, usize) {
        let kept = dice.saturating_sub(self.skip).min(self.take);
        (Self { skip: self.skip.saturating_sub(dice), take: self.take - kept }, kept)
    }
}

/// A value that dice of one kind may show, with the chances that an undealt die does and does not.
#[derive(Clone, Copy)]
struct Deal {
    value: i64,
    kind: usize,
    worth: i64,
    hit: f64,
    miss: f64,
}

pub fn kept_total(
    kinds: &[Run],
    makeups: &[Makeup],
    keeps: &[Keep],
    score: impl Fn(i64) -> i64,
    budget: &mut Budget,
) -> Result<Dense> {
    let range_of = |makeup: &Makeup| {
        let dice = makeup.counts.iter().sum();
        (dice, kept_range(keeps, dice))
    };
    // Deal from the end that fills the kept places sooner. From the top, worths are negated so that sums still grow.
    let (dice, range) = range_of(&makeups[makeups.len() - 1]);
    let from_top = dice - range.start < range.end;
    let places = |makeup: &Makeup| {
        let (dice, range) = range_of(makeup);
        Places { skip: if from_top { dice - range.end } else { range.start }, take: range.len() }
    };
    let sign = if from_top { -1 } else { 1 };
    let mut deals = Vec::with_capacity(kinds.iter().map(|run| run.chances.len()).sum());
    budget.array(5 * deals.capacity())?;
    for (kind, run) in kinds.iter().enumerate() {
        let mut later = 0.0;
        let mut deal = |(value, chance): (i64, f64)| {
            let (undealt, miss) = (chance + later, later);
            later = undealt;
            deals.push(Deal {
                value: sign * value,
                kind,
                worth: sign * score(value),
                hit: chance / undealt,
                miss: miss / undealt,
            });
        };
        if from_top { run.iter().for_each(&mut deal) } else { run.iter().rev().for_each(&mut deal) }
    }
    deals.sort_by_key(|deal| deal.value);
    let worths = || deals.iter().map(|deal| deal.worth);
    let spread = worths().max().zip(worths().min()).map_or(0, |(most, least)| most.abs_diff(least)) as usize;
    budget.array(spread.saturating_mul(range.len()))?;
    let mut total = match makeups {
        [only] if places(only) == (Places { skip: 0, take: 1 }) => first_dealt(&deals, only),
        [only] if kinds.len() == 1 => one_kind(&deals, dice, places(only), budget)?,
        _ => several_kinds(&deals, makeups.iter().map(|makeup| (makeup, places(makeup))), budget)?,
    };
    total.trim(0.0);
    Ok(if from_top { total.negated() } else { total })
}

/// With one place to fill, it goes to the first value that any die shows.
fn first_dealt(deals: &[Deal], makeup: &Makeup) -> Dense {
    let mut total = Dense { chances: Vec::with_capacity(deals.len()), ..Dense::default() };
    let mut unfilled = makeup.chance;
    for deal in deals {
        // The chances that some die shows it and that none does, doubling the dice at each bit of their count.
        let (count, mut some, mut none) = (makeup.counts[deal.kind], 0.0, 1.0);
        for bit in (0..usize::BITS - count.leading_zeros()).rev() {
            (some, none) = (some + none * some, none * none);
            if count >> bit & 1 == 1 {
                (some, none) = (some + none * deal.hit, none * deal.miss);
            }
        }
        total.window(deal.worth, 1)[0] += unfilled * some;
        unfilled *= none;
    }
    total
}

/// `sums[n]` holds the kept sums of the ways in which `n` dice have been dealt so far.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn one_kind(deals: &[Deal], dice: usize, places: Places, budget: &mut Budget) -> Result<Dense> {
    let end = places.skip + places.take;
    if places.take == 0 {
        return Ok(Dense::sure(0));
    }
    budget.foresee((deals.len() * end) as f64 * (end + 4 * STEP as usize) as f64 + (deals.len() * dice * 20) as f64)?;
    let negligible = budget.cut * 1e-3 / (deals.len() * end) as f64;
    let mut sums = vec![Dense::default(); end];
    sums[0] = Dense::sure(0);
    let (mut total, mut hits) = (Dense::default(), Vec::with_capacity(dice + 2));
    for deal in deals {
        // `hits` is the binomial for the undealt dice, with all counts of `end` or more in its last entry.
        binomial(dice - end, deal.hit, deal.miss, &mut hits);
        let beyond = hits.get(end..).map_or(0.0, sum);
        hits.resize(end, 0.0);
        hits.push(beyond);
        let mut work = 20 * dice + end * (end + 4 * STEP as usize);
        for dealt in (0..end).rev() {
            // One die more than the last state had: Pascal's rule.
            hits[end] += deal.hit * hits[end - 1];
            for count in (1..end.min(dice - dealt + 1)).rev() {
                hits[count] = deal.miss * hits[count] + deal.hit * hits[count - 1];
            }
            hits[0] *= deal.miss;
            let Some((own, later)) = sums[dealt..].split_first_mut().filter(|(own, _)| !own.chances.is_empty()) else {
                continue;
            };
            if own.chances.len() > 64 {
                own.trim(negligible);
                total.lost += std::mem::take(&mut own.lost);
            }
            let (mass, (left, _)) = (own.mass(), places.after(dealt));
            let filled = sum(&hits[end - dealt..]);
            for (count, (sums, &chance)) in (1..).zip(later.iter_mut().zip(&hits[1..]).chain([(&mut total, &filled)])) {
                if chance * mass > negligible {
                    sums.add(own.run(), deal.worth * left.after(count).1 as i64, chance);
                    work += 50 + 2 * own.chances.len();
                } else {
                    sums.lost += chance * mass;
                }
            }
            own.chances.iter_mut().for_each(|chance| *chance *= hits[0]);
            budget.spend(std::mem::take(&mut work) as u64)?;
        }
        budget.room(sums.iter().map(|sums| 2 * size_of::<f64>() * sums.chances.capacity()).sum())?;
    }
    total.lost += sums.iter().map(|sums| sums.lost).sum::<f64>();
    Ok(total)
}

/// The same, where a state must know how many dice of each kind are undealt.
fn several_kinds<'a>(
    deals: &[Deal],
    makeups: impl Iterator<Item = (&'a Makeup, Places)>,
    budget: &mut Budget,
) -> Result<Dense> {
    let mut states: IndexMap<(SmallVec<[usize; 4]>, Places), Dense, FxBuildHasher> = IndexMap::default();
    let (mut total, mut hits) = (Dense::default(), Vec::new());
    for (makeup, places) in makeups {
        let sums =
            if places.take == 0 { &mut total } else { states.entry((makeup.counts.clone(), places)).or_default() };
        sums.add(Run::sure(0), 0, makeup.chance);
    }
    for deal in deals {
        // Dealing leads only to states with fewer dice of this kind, so those with the fewest go first.
        let mut order: SmallVec<[(usize, usize); 32]> =
            states.keys().enumerate().map(|(index, key)| (key.0[deal.kind], index)).collect();
        order.sort_unstable();
        let mut hits_for = 0;
        for (undealt, index) in order.into_iter().filter(|state| state.0 > 0) {
            let Some(((counts, places), own)) = states.get_index_mut(index) else { continue };
            let (mut counts, places, mut own) = (counts.clone(), *places, std::mem::take(own));
            if std::mem::replace(&mut hits_for, undealt) != undealt {
                binomial(undealt, deal.hit, deal.miss, &mut hits);
            }
            let to_fill = (places.skip + places.take).min(undealt + 1);
            budget.spend(
                (to_fill * (3 * STEP as usize + 4 * counts.len() + 4 * own.chances.len()) + 20 * undealt) as u64,
            )?;
            for count in (1..to_fill).filter(|&count| hits[count] > 0.0) {
                let (left, kept) = places.after(count);
                counts[deal.kind] = undealt - count;
                states.entry((counts.clone(), left)).or_default().add(own.run(), deal.worth * kept as i64, hits[count]);
            }
            let filled = sum(&hits[to_fill..]);
            if filled > 0.0 {
                total.add(own.run(), deal.worth * places.take as i64, filled);
            }
            if hits[0] > 0.0 {
                own.chances.iter_mut().for_each(|chance| *chance *= hits[0]);
                states[index] = own;
            }
        }
        if deal.miss == 0.0 {
            states.retain(|_, sums| !sums.chances.is_empty());
        }
        budget.spend(STEP * states.len() as u64)?;
        budget.room(
            3 * states.iter().map(|(key, sums)| 128 + 8 * (key.0.len() + sums.chances.capacity())).sum::<usize>(),
        )?;
    }
    Ok(total)
}
