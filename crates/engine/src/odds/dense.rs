use multiversion::multiversion;

use super::budget::Budget;
use super::convolution::convolution;
use crate::base::error::{Result, refuse};

/// The chances of consecutive whole numbers, from `low` upwards.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dense {
    pub low: i64,
    pub chances: Vec<f64>,
    /// The probability that was cut from it.
    pub lost: f64,
}

/// A borrowed [`Dense`], or one sure number.
#[derive(Clone, Copy)]
pub struct DenseSlice<'a> {
    pub low: i64,
    pub chances: &'a [f64],
}

impl<'a> DenseSlice<'a> {
    pub fn sure(number: i64) -> Self {
        Self { low: number, chances: &[1.0] }
    }

    pub fn high(self) -> i64 {
        self.low + (self.chances.len() as i64 - 1)
    }

    pub fn at(self, number: i64) -> f64 {
        number
            .checked_sub(self.low)
            .and_then(|index| self.chances.get(usize::try_from(index).ok()?))
            .copied()
            .unwrap_or(0.0)
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = (i64, f64)> + 'a {
        let numbered = self.chances.iter().enumerate().map(move |(index, &chance)| (self.low + index as i64, chance));
        numbered.filter(|entry| entry.1 > 0.0)
    }
}

impl Dense {
    pub fn sure(number: i64) -> Self {
        Self { low: number, chances: vec![1.0], lost: 0.0 }
    }

    pub fn dense_slice(&self) -> DenseSlice<'_> {
        DenseSlice { low: self.low, chances: &self.chances }
    }

    pub fn mass(&self) -> f64 {
        sum(&self.chances)
    }

    pub fn negated(mut self) -> Self {
        self.low = -self.dense_slice().high();
        self.chances.reverse();
        self
    }

    /// Widens it to hold `length` numbers from `low`, and gives their chances.
    #[inline(always)]
    pub fn window(&mut self, low: i64, length: usize) -> &mut [f64] {
        if self.chances.is_empty() {
            self.low = low;
        } else if low < self.low {
            // With room to spare, so that adding ever lower numbers is not quadratic.
            let new_low = low.saturating_sub(self.chances.len() as i64 / 2);
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.low - new_low) as usize));
            self.low = new_low;
        }
        let start = (low - self.low) as usize;
        if self.chances.len() < start + length {
            self.chances.resize(start + length, 0.0);
        }
        &mut self.chances[start..start + length]
    }

    #[inline(always)]
    pub fn add(&mut self, slice: DenseSlice, shift: i64, weight: f64) {
        let window = self.window(slice.low + shift, slice.chances.len());
        window.iter_mut().zip(slice.chances).for_each(|(own, chance)| *own += weight * chance);
    }

    /// Drops from each end as much as adds up to no more than `cut`; with a cut of 0, only the zeros.
    #[inline]
    pub fn trim(&mut self, cut: f64) {
        let mut negligible = |chances: &mut dyn Iterator<Item = &f64>| {
            let (mut count, mut mass) = (0, 0.0);
            while let Some(chance) = chances.next().filter(|&chance| mass + chance <= cut) {
                (count, mass) = (count + 1, mass + chance);
            }
            self.lost += mass;
            count
        };
        let end = self.chances.len() - negligible(&mut self.chances.iter().rev());
        let start = negligible(&mut self.chances[..end].iter());
        self.chances.truncate(end);
        if start > 0 {
            self.chances.drain(..start);
            self.low += start as i64;
        }
    }

    /// Trims up to `cut` from each tail if the distribution is long or already inexact. Otherwise trims only zeros.
    pub fn trimmed(mut self, cut: f64) -> Self {
        self.trim(if self.lost > 0.0 || self.chances.len() > 200 { cut } else { 0.0 });
        self
    }

    /// The sum of two independent throws.
    pub fn convolve(one: DenseSlice, other: DenseSlice, budget: &mut Budget) -> Result<Self> {
        let (Some(low), Some(_)) = (one.low.checked_add(other.low), one.high().checked_add(other.high())) else {
            refuse!(Arithmetic, "this number can be too large: the limit is {}", i64::MAX)
        };
        let (short, long) = if one.chances.len() < other.chances.len() {
            (one.chances, other.chances)
        } else {
            (other.chances, one.chances)
        };
        budget.pay_for_array(short.len() + long.len())?;
        budget.spend(short.len() as u64 * long.len() as u64)?;
        Ok(Self { low, chances: convolution(short, long), lost: 0.0 })
    }

    pub fn plus(&self, other: &Dense, cut: f64, budget: &mut Budget) -> Result<Self> {
        Ok(Self { lost: self.lost + other.lost, ..Self::convolve(self.dense_slice(), other.dense_slice(), budget)? }
            .trimmed(cut))
    }

    /// The sum of `count` throws, by repeated squaring.
    pub fn times(self, count: usize, budget: &mut Budget) -> Result<Self> {
        if count <= 1 {
            return Ok(if count == 0 { Self::sure(0) } else { self });
        }
        if count > 16 {
            budget.check_work(self.width_of_sum(count).powi(2) / 2.0)?;
        }
        let mut total: Option<Dense> = None;
        for bit in (0..count.ilog2()).rev() {
            // Each later doubling doubles the probability that is cut here, so early cuts must be smaller.
            let (cut, half) = (budget.cut / (2 << bit) as f64, total.as_ref().unwrap_or(&self));
            let doubled = half.plus(half, cut, budget)?;
            total = Some(if count >> bit & 1 == 1 { doubled.plus(&self, cut, budget)? } else { doubled });
        }
        Ok(total.unwrap_or(self))
    }

    /// About how many totals matter in a sum of `count` throws: eight deviations each way.
    fn width_of_sum(&self, count: usize) -> f64 {
        let moment = |power| {
            self.chances.iter().enumerate().map(|(index, chance)| (index as f64).powi(power) * chance).sum::<f64>()
        };
        16.0 * ((moment(2) - moment(1).powi(2)) * count as f64).sqrt()
    }
}

/// Eight running sums, which the compiler can keep in one vector.
#[inline]
pub fn sum(chances: &[f64]) -> f64 {
    let (chunks, rest) = chances.as_chunks::<8>();
    let lanes = chunks.iter().fold([0.0; 8], |lanes, chunk| std::array::from_fn(|lane| lanes[lane] + chunk[lane]));
    lanes.iter().chain(rest).sum()
}

/// For each number `n` of `weights`, adds `slice` to `out`, shifted by `n * stride` and scaled by the chance of `n`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn add_strided(out: &mut Dense, slice: DenseSlice, stride: i64, weights: DenseSlice) {
    let ends = [weights.low * stride, weights.high() * stride];
    out.window(slice.low + ends[0].min(ends[1]), slice.chances.len() + ends[0].abs_diff(ends[1]) as usize);
    for (times, weight) in weights.iter() {
        out.add(slice, times * stride, weight);
    }
}

/// The chances of each number of hits in `tries` tries. `miss` is `1 - hit`, given apart for precision.
pub fn binomial(tries: usize, hit: f64, miss: f64, out: &mut Vec<f64>) {
    out.clear();
    if tries <= 4 {
        // Pascal's rule needs no division.
        out.push(1.0);
        for _ in 0..tries {
            let mut carried = 0.0;
            out.iter_mut().for_each(|chance| (*chance, carried) = (carried + miss * *chance, hit * *chance));
            out.push(carried);
        }
        return;
    }
    out.resize(tries + 1, 0.0);
    // Starts from 1 at the likeliest count and normalises afterwards, since `miss^tries` could underflow.
    let mode = (((tries + 1) as f64 * hit) as usize).min(tries);
    out[mode] = 1.0;
    for hits in mode..tries {
        out[hits + 1] = out[hits] * ((tries - hits) as f64 * hit / ((hits + 1) as f64 * miss));
    }
    for hits in (0..mode).rev() {
        out[hits] = out[hits + 1] * ((hits + 1) as f64 * miss / ((tries - hits) as f64 * hit));
    }
    let scale = sum(out).recip();
    out.iter_mut().for_each(|chance| *chance *= scale);
}

/// How many explosions `dice` dice make between them: a negative binomial, with its endless tail cut.
pub fn explosions(dice: usize, again: f64, stop: f64, budget: &mut Budget) -> Result<Dense> {
    let ratio = |count: usize| again * (dice + count) as f64 / (count + 1) as f64;
    let mode = (dice.saturating_sub(1) as f64 * again / stop) as usize;
    budget.pay_for_array(mode.saturating_add((40.0 / stop) as usize))?;
    let mut chances = Vec::with_capacity(mode + 40);
    chances.resize(mode + 1, 1.0);
    for count in (0..mode).rev() {
        chances[count] = chances[count + 1] / ratio(count);
    }
    let mut total = sum(&chances);
    let tail = loop {
        // The ratios only fall from here, so a geometric series bounds all that is left.
        let (last, ratio) = (chances[chances.len() - 1], ratio(chances.len() - 1));
        if ratio < 1.0 && last * ratio <= budget.cut * total * (1.0 - ratio) {
            break last * ratio / (1.0 - ratio);
        }
        total += last * ratio;
        chances.push(last * ratio);
    };
    let scale = (total + tail).recip();
    chances.iter_mut().for_each(|chance| *chance *= scale);
    let mut explosions = Dense { low: 0, chances, lost: tail * scale };
    explosions.trim(if mode > 30 { budget.cut } else { 0.0 });
    Ok(explosions)
}
