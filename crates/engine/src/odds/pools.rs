//! The distribution of a pool's total.

use smallvec::{SmallVec, smallvec};

use super::budget::Budget;
use super::dense::{Dense, Run, add_strided, binomial, explosions};
use super::keeps::{Makeup, kept_total};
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
        return even_sum(count, die.lowest, die.sides() as usize, budget);
    };
    let throw = Throw::new(die, with, budget)?;
    let score = |value| with.score(with.clamp(value));
    let total = match with.explosion {
        _ if !with.keeps.is_empty() => kept(count, throw, with, budget)?,
        None => repeated(mapped(&throw.stops, score), count, budget)?,
        // Clamps and counts see a compounded die's whole value.
        Some(Explosion::Compound) if with.min.or(with.max).is_some() || with.hit.is_some() => {
            let whole = chain(&throw.stops, &throw.bursts, budget.cut / count as f64, budget)?;
            mapped(&whole, score).times(count, budget)?
        }
        Some(Explosion::Compound | Explosion::NewDie) => {
            exploding_sum(count, mapped(&throw.stops, score), mapped(&throw.bursts, score), budget)?
        }
        Some(kind) => {
            let later = match kind {
                Explosion::Once => mapped(&throw.any(), score),
                _ => {
                    let [stops, bursts] =
                        [&throw.stops, &throw.bursts].map(|faces| mapped(faces, |face| score(face - 1)));
                    chain(&stops, &bursts, budget.cut / count as f64, budget)?
                }
            };
            let mut one = mapped(&throw.bursts, score).plus(&later, 0.0, budget)?;
            one.add(mapped(&throw.stops, score).run(), 0, 1.0);
            one.tidied(0.0).times(count, budget)?
        }
    };
    Ok(total.tidied(budget.cut))
}

/// The face that stands after re-rolls, split by whether it explodes. The two parts add up to 1.
struct Throw {
    stops: Dense,
    bursts: Dense,
}

impl Throw {
    fn new(die: Die, with: &Modifiers, budget: &mut Budget) -> Result<Self> {
        budget.array(3 * die.sides() as usize)?;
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
        let (mut stops, mut bursts) = (Dense { low: die.lowest, chances, lost: 0.0 }, Dense::default());
        if with.explosion.is_some() {
            for (face, chance) in
                faces.zip(&mut stops.chances).filter(|(face, chance)| **chance > 0.0 && with.explodes(die, *face))
            {
                bursts.window(face, 1)[0] = std::mem::take(chance);
            }
        }
        stops.trim(0.0);
        Ok(Self { stops, bursts })
    }

    fn any(&self) -> Dense {
        let mut any = self.stops.clone();
        any.add(self.bursts.run(), 0, 1.0);
        any.tidied(0.0)
    }
}

fn mapped(faces: &Dense, value: impl Fn(i64) -> i64) -> Dense {
    let mut out = Dense { low: 0, chances: Vec::with_capacity(faces.chances.len()), lost: faces.lost };
    faces.run().iter().for_each(|(face, chance)| out.window(value(face), 1)[0] += chance);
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
            budget.array(count)?;
            let mut chances = Vec::new();
            binomial(count, hit, miss, &mut chances);
            Ok(Dense { low: one.low * count as i64, chances, lost: 0.0 }.tidied(budget.cut))
        }
        [first, ref rest @ ..] if rest.iter().all(|&chance| chance == first) => {
            even_sum(count, one.low, one.chances.len(), budget)
        }
        _ => one.times(count, budget),
    }
}

/// The sum of `count` dice whose faces are equally likely.
///
/// The ways to throw each total are the coefficients of P = ((1 - x^s) / (1 - x))^n. Taking its logarithmic
/// derivative gives each coefficient from three earlier ones, so the whole costs one pass. That is accurate while
/// the coefficients rise; the falling half is their mirror image.
fn even_sum(count: usize, lowest: i64, sides: usize, budget: &mut Budget) -> Result<Dense> {
    // The counts of ways must fit in a float, so a very long sum is made from halves.
    if count as f64 * (sides as f64).log2() > 900.0 {
        budget.foresee((count as f64 * (sides as f64).powi(2) * 256.0 / 12.0) / 2.0)?;
        let cut = budget.cut;
        budget.cut = cut / 4.0;
        let half = even_sum(count / 2, lowest, sides, budget);
        budget.cut = cut;
        let even = half.and_then(|half| half.plus(&half, cut, budget))?;
        return if count.is_multiple_of(2) {
            Ok(even)
        } else {
            even.plus(&even_sum(1, lowest, sides, budget)?, cut, budget)
        };
    }
    let top = count * (sides - 1);
    budget.array(top + 1)?;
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
    Ok(Dense { low: lowest * count as i64, chances: ways, lost: 0.0 }.tidied(budget.cut))
}

/// One die that is thrown again and added for as long as it bursts.
fn chain(stops: &Dense, bursts: &Dense, cut: f64, budget: &mut Budget) -> Result<Dense> {
    let (mut total, mut going) = (stops.clone(), bursts.clone());
    while going.mass() > cut {
        budget.array(total.chances.len() / 16)?;
        budget.room(16 * total.chances.len())?;
        total.add(Dense::convolve(going.run(), stops.run(), budget)?.run(), 0, 1.0);
        going = Dense::convolve(going.run(), bursts.run(), budget)?;
    }
    total.trim(0.0);
    Ok(Dense { lost: going.mass(), ..total })
}

/// Each die stops exactly once, so where every explosion is worth the same, the total is the sum of the stopping
/// faces plus that worth for each explosion.
fn exploding_sum(count: usize, stops: Dense, bursts: Dense, budget: &mut Budget) -> Result<Dense> {
    let [again] = bursts.chances[..] else {
        return chain(&stops, &bursts, budget.cut / count as f64, budget)?.times(count, budget);
    };
    let bursts_made = explosions(count, again, stops.mass(), budget)?;
    let stopped = repeated(scaled_to_one(stops), count, budget)?;
    budget.array(
        stopped
            .chances
            .len()
            .saturating_add(bursts_made.chances.len().saturating_mul(bursts.low.unsigned_abs() as usize)),
    )?;
    budget.spend((stopped.chances.len() * bursts_made.chances.len()) as u64)?;
    let mut total = Dense { lost: stopped.lost + bursts_made.lost, ..Dense::default() };
    add_strided(&mut total, stopped.run(), bursts.low, bursts_made.run());
    Ok(total)
}

/// Explosions make the pool's size vary. Given how many dice stopped and how many burst, the dice of each kind are
/// alike and independent, so the pool is a mixture of makeups with fixed counts.
fn kept(count: usize, throw: Throw, with: &Modifiers, budget: &mut Budget) -> Result<Dense> {
    let (again, stop) = (throw.bursts.mass(), throw.stops.mass());
    let value = |faces: &Dense, less: i64| scaled_to_one(mapped(faces, |face| with.clamp(face - less)));
    let (mut lost, mut first_bursts) = (0.0, Vec::new());
    let mut makeups: SmallVec<[Makeup; 1]> = smallvec![];
    let kinds = match with.explosion {
        None | Some(Explosion::Compound) => {
            let whole = if again == 0.0 {
                throw.stops
            } else {
                chain(&throw.stops, &throw.bursts, budget.cut / count as f64, budget)?
            };
            lost = whole.lost * count as f64;
            makeups.push(Makeup { counts: smallvec![count], chance: 1.0 });
            vec![if with.min.or(with.max).is_some() { value(&whole, 0) } else { whole }]
        }
        Some(Explosion::NewDie) => {
            let made = explosions(count, again, stop, budget)?;
            lost = made.lost;
            makeups.extend(
                made.run().iter().map(|(bursts, chance)| Makeup { counts: smallvec![count, bursts as usize], chance }),
            );
            vec![value(&throw.stops, 0), value(&throw.bursts, 0)]
        }
        Some(Explosion::Once) => {
            binomial(count, again, stop, &mut first_bursts);
            let counts = |(bursts, chance): (i64, f64)| Makeup {
                counts: smallvec![count - bursts as usize, bursts as usize, bursts as usize],
                chance,
            };
            makeups.extend(Run { low: 0, chances: &first_bursts }.iter().map(counts));
            vec![value(&throw.stops, 0), value(&throw.bursts, 0), value(&throw.any(), 0)]
        }
        Some(Explosion::Penetrate) => {
            binomial(count, again, stop, &mut first_bursts);
            for (first, chance) in
                (Run { low: 0, chances: &first_bursts }).iter().map(|(first, chance)| (first as usize, chance))
            {
                let made = explosions(first, again, stop, budget)?;
                lost += chance * made.lost;
                budget.room(makeups.len() * 4 * size_of::<Makeup>())?;
                let counts = |(later, also): (i64, f64)| Makeup {
                    counts: smallvec![count - first, first, first, later as usize],
                    chance: chance * also,
                };
                makeups.extend(made.run().iter().map(counts));
            }
            vec![value(&throw.stops, 0), value(&throw.bursts, 0), value(&throw.stops, 1), value(&throw.bursts, 1)]
        }
    };
    let kinds: SmallVec<[Run; 4]> = kinds.iter().map(Dense::run).collect();
    let mut total = kept_total(&kinds, &makeups, &with.keeps, |value| with.score(value), budget)?;
    total.lost += lost;
    Ok(total)
}
