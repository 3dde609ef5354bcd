//! The distribution of a pool's total.

use smallvec::{SmallVec, smallvec};

use super::budget::Budget;
use super::dense::{Dense, DenseSlice, add_strided, binomial, explosions};
use super::keeps::{PoolComposition, kept_total};
use crate::base::error::Result;
use crate::dice::{Die, Explosion, Modifiers, Pool, Term};

pub fn pool_total(pool: &Pool, budget: &mut Budget) -> Result<Dense> {
    let mut total: Option<Dense> = None;
    for term in &pool.terms {
        let next = term_total(term, budget)?;
        total = Some(match total {
            Some(total) => total.plus(&next, budget.cut, budget)?,
            None => next,
        });
    }
    let mut total = total.unwrap_or_else(|| Dense::sure(0));
    total.low += pool.offset;
    Ok(total)
}

fn term_total(term: &Term, budget: &mut Budget) -> Result<Dense> {
    let (count, die) = (term.count, term.die);
    let Some(with) = term.modifiers.as_deref().filter(|_| count > 0) else {
        return uniform_sum(count, die.lowest, die.sides() as usize, budget);
    };
    let one_die = FaceChances::new(die, with, budget)?;
    let score = |value| with.score(with.clamp(value));
    let total = match with.explosion {
        _ if !with.keeps.is_empty() => kept(count, one_die, with, budget)?,
        None => repeated(mapped(&one_die.stopping, score), count, budget)?,
        // Clamps and counts see a compounded die's whole value.
        Some(Explosion::Compound) if with.min.or(with.max).is_some() || with.hit.is_some() => {
            let whole = exploding_die(&one_die.stopping, &one_die.exploding, budget.cut / count as f64, budget)?;
            mapped(&whole, score).times(count, budget)?
        }
        Some(Explosion::Compound | Explosion::NewDie) => {
            exploding_sum(count, mapped(&one_die.stopping, score), mapped(&one_die.exploding, score), budget)?
        }
        Some(kind) => {
            let later = match kind {
                Explosion::Once => mapped(&one_die.any(), score),
                _ => {
                    let [stopping, exploding] =
                        [&one_die.stopping, &one_die.exploding].map(|faces| mapped(faces, |face| score(face - 1)));
                    exploding_die(&stopping, &exploding, budget.cut / count as f64, budget)?
                }
            };
            let mut one = mapped(&one_die.exploding, score).plus(&later, 0.0, budget)?;
            one.add(mapped(&one_die.stopping, score).dense_slice(), 0, 1.0);
            one.trimmed(0.0).times(count, budget)?
        }
    };
    Ok(total.trimmed(budget.cut))
}

/// The face that stands after re-rolls, split by whether it explodes. The two parts add up to 1.
struct FaceChances {
    stopping: Dense,
    exploding: Dense,
}

impl FaceChances {
    fn new(die: Die, with: &Modifiers, budget: &mut Budget) -> Result<Self> {
        budget.pay_for_array(3 * die.sides() as usize)?;
        let (faces, sides) = (die.lowest..=die.highest, f64::from(die.sides()));
        let rerolled = if with.reroll_on.0.is_empty() {
            0.0
        } else {
            faces.clone().filter(|&face| with.rerolls(die, face)).count() as f64
        };
        // A face stands at once, or after one or any number of re-rolls.
        let [kept, thrown_again] = if with.reroll_once {
            [(1.0 + rerolled / sides) / sides, rerolled / sides / sides]
        } else {
            [1.0 / (sides - rerolled), 0.0]
        };
        let chances = faces.clone().map(|face| if with.rerolls(die, face) { thrown_again } else { kept }).collect();
        let (mut stopping, mut exploding) = (Dense { low: die.lowest, chances, lost: 0.0 }, Dense::default());
        if with.explosion.is_some() {
            for (face, chance) in
                faces.zip(&mut stopping.chances).filter(|(face, chance)| **chance > 0.0 && with.explodes(die, *face))
            {
                exploding.window(face, 1)[0] = std::mem::take(chance);
            }
        }
        stopping.trim(0.0);
        Ok(Self { stopping, exploding })
    }

    fn any(&self) -> Dense {
        let mut any = self.stopping.clone();
        any.add(self.exploding.dense_slice(), 0, 1.0);
        any.trimmed(0.0)
    }
}

fn mapped(faces: &Dense, value: impl Fn(i64) -> i64) -> Dense {
    let mut out = Dense { low: 0, chances: Vec::with_capacity(faces.chances.len()), lost: faces.lost };
    faces.dense_slice().iter().for_each(|(face, chance)| out.window(value(face), 1)[0] += chance);
    out.trim(0.0);
    out
}

fn scaled_to_one(mut part: Dense) -> Dense {
    let scale = part.mass().recip();
    part.chances.iter_mut().for_each(|chance| *chance *= scale);
    part
}

fn repeated(one: Dense, count: usize, budget: &mut Budget) -> Result<Dense> {
    match one.chances[..] {
        _ if count == 1 => Ok(one),
        [miss, hit] => {
            budget.pay_for_array(count)?;
            let mut chances = Vec::new();
            binomial(count, hit, miss, &mut chances);
            Ok(Dense { low: one.low * count as i64, chances, lost: 0.0 }.trimmed(budget.cut))
        }
        [first, ref rest @ ..] if rest.iter().all(|&chance| chance == first) => {
            uniform_sum(count, one.low, one.chances.len(), budget)
        }
        _ => one.times(count, budget),
    }
}

/// The sum of `count` dice whose faces are equally likely.
///
/// The ways to throw each total are the coefficients of P = ((1 - x^s) / (1 - x))^n. Taking its logarithmic
/// derivative gives each coefficient from three earlier ones, so the whole costs one pass. That is accurate while
/// the coefficients rise; the falling half is their mirror image.
fn uniform_sum(count: usize, lowest: i64, sides: usize, budget: &mut Budget) -> Result<Dense> {
    // The counts of ways must fit in a float, so a very long sum is made from halves.
    if count as f64 * (sides as f64).log2() > 900.0 {
        budget.check_work((count as f64 * (sides as f64).powi(2) * 256.0 / 12.0) / 2.0)?;
        let cut = budget.cut;
        budget.cut = cut / 4.0;
        let half = uniform_sum(count / 2, lowest, sides, budget);
        budget.cut = cut;
        let even = half.and_then(|half| half.plus(&half, cut, budget))?;
        return if count.is_multiple_of(2) {
            Ok(even)
        } else {
            even.plus(&uniform_sum(1, lowest, sides, budget)?, cut, budget)
        };
    }
    let top = count * (sides - 1);
    budget.pay_for_array(top + 1)?;
    if count == 1 {
        return Ok(Dense { low: lowest, chances: vec![1.0 / sides as f64; sides], lost: 0.0 });
    }
    budget.spend(10 * top as u64)?;
    let (n, s, mut ways) = (count as f64, sides as f64, Vec::with_capacity(top + 1));
    let mut last = 1.0;
    ways.push(last);
    for next in 1..=top / 2 {
        let (k, back) = (next as f64, |by: usize| next.checked_sub(by).map_or(0.0, |index| ways[index]));
        let earlier = (k - s - n * s) * back(sides) + (n * (s - 1.0) - (k - 1.0 - s)) * back(sides + 1);
        last = ((k - 1.0 + n) * last + earlier) / k;
        ways.push(last);
    }
    ways.extend_from_within(..top.div_ceil(2));
    ways[top / 2 + 1..].reverse();
    let all = super::dense::sum(&ways);
    ways.iter_mut().for_each(|ways| *ways /= all);
    Ok(Dense { low: lowest * count as i64, chances: ways, lost: 0.0 }.trimmed(budget.cut))
}

/// The total of one die that is thrown again and added for as long as it explodes.
fn exploding_die(stopping: &Dense, exploding: &Dense, cut: f64, budget: &mut Budget) -> Result<Dense> {
    let (mut total, mut unfinished) = (stopping.clone(), exploding.clone());
    while unfinished.mass() > cut {
        budget.pay_for_array(total.chances.len() / 16)?;
        budget.check_memory(16 * total.chances.len())?;
        total.add(Dense::convolve(unfinished.dense_slice(), stopping.dense_slice(), budget)?.dense_slice(), 0, 1.0);
        unfinished = Dense::convolve(unfinished.dense_slice(), exploding.dense_slice(), budget)?;
    }
    total.trim(0.0);
    Ok(Dense { lost: unfinished.mass(), ..total })
}

/// Each die stops exactly once. If every exploding face has the same score, the total is the sum of the stopping faces
/// plus that score times the number of explosions.
fn exploding_sum(count: usize, stopping: Dense, exploding: Dense, budget: &mut Budget) -> Result<Dense> {
    let [again] = exploding.chances[..] else {
        return exploding_die(&stopping, &exploding, budget.cut / count as f64, budget)?.times(count, budget);
    };
    let explosion_counts = explosions(count, again, stopping.mass(), budget)?;
    let stopped = repeated(scaled_to_one(stopping), count, budget)?;
    budget.pay_for_array(
        stopped
            .chances
            .len()
            .saturating_add(explosion_counts.chances.len().saturating_mul(exploding.low.unsigned_abs() as usize)),
    )?;
    budget.spend((stopped.chances.len() * explosion_counts.chances.len()) as u64)?;
    let mut total = Dense { lost: stopped.lost + explosion_counts.lost, ..Dense::default() };
    add_strided(&mut total, stopped.dense_slice(), exploding.low, explosion_counts.dense_slice());
    Ok(total)
}

/// Explosions make the pool's size vary. Given how many dice stopped and how many exploded, the dice of each kind are
/// alike and independent, so the pool is a mixture of compositions with fixed counts.
fn kept(count: usize, one_die: FaceChances, with: &Modifiers, budget: &mut Budget) -> Result<Dense> {
    let (again, stop) = (one_die.exploding.mass(), one_die.stopping.mass());
    let value = |faces: &Dense, less: i64| scaled_to_one(mapped(faces, |face| with.clamp(face - less)));
    let (mut lost, mut first_explosions) = (0.0, Vec::new());
    let mut compositions: SmallVec<[PoolComposition; 1]> = smallvec![];
    let kinds =
        match with.explosion {
            None | Some(Explosion::Compound) => {
                let whole = if again == 0.0 {
                    one_die.stopping
                } else {
                    exploding_die(&one_die.stopping, &one_die.exploding, budget.cut / count as f64, budget)?
                };
                lost = whole.lost * count as f64;
                compositions.push(PoolComposition { counts: smallvec![count], chance: 1.0 });
                vec![if with.min.or(with.max).is_some() { value(&whole, 0) } else { whole }]
            }
            Some(Explosion::NewDie) => {
                let made = explosions(count, again, stop, budget)?;
                lost = made.lost;
                compositions.extend(made.dense_slice().iter().map(|(exploding, chance)| PoolComposition {
                    counts: smallvec![count, exploding as usize],
                    chance,
                }));
                vec![value(&one_die.stopping, 0), value(&one_die.exploding, 0)]
            }
            Some(Explosion::Once) => {
                binomial(count, again, stop, &mut first_explosions);
                let counts = |(exploding, chance): (i64, f64)| PoolComposition {
                    counts: smallvec![count - exploding as usize, exploding as usize, exploding as usize],
                    chance,
                };
                compositions.extend(DenseSlice { low: 0, chances: &first_explosions }.iter().map(counts));
                vec![value(&one_die.stopping, 0), value(&one_die.exploding, 0), value(&one_die.any(), 0)]
            }
            Some(Explosion::Penetrate) => {
                binomial(count, again, stop, &mut first_explosions);
                for (first, chance) in (DenseSlice { low: 0, chances: &first_explosions })
                    .iter()
                    .map(|(first, chance)| (first as usize, chance))
                {
                    let made = explosions(first, again, stop, budget)?;
                    lost += chance * made.lost;
                    budget.check_memory(compositions.len() * 4 * size_of::<PoolComposition>())?;
                    let counts = |(later, also): (i64, f64)| PoolComposition {
                        counts: smallvec![count - first, first, first, later as usize],
                        chance: chance * also,
                    };
                    compositions.extend(made.dense_slice().iter().map(counts));
                }
                vec![
                    value(&one_die.stopping, 0),
                    value(&one_die.exploding, 0),
                    value(&one_die.stopping, 1),
                    value(&one_die.exploding, 1),
                ]
            }
        };
    let kinds: SmallVec<[DenseSlice; 4]> = kinds.iter().map(Dense::dense_slice).collect();
    let mut total = kept_total(&kinds, &compositions, &with.keeps, |value| with.score(value), budget)?;
    total.lost += lost;
    Ok(total)
}
