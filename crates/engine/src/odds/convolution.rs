//! The chances of a sum, from the chances of its two sides.
//!
//! Each total adds its products in the same order whatever the vector width, so every machine gives the same bits.

use multiversion::multiversion;

const BLOCK: usize = 32;

/// Below this length, looking for a short cut costs more than it saves.
const LONG: usize = 48;

pub fn convolution(short: &[f64], long: &[f64]) -> Vec<f64> {
    let length = (short.len() + long.len()).saturating_sub(1);
    if short.len() < 8 {
        return scaled_copies(short, long, length);
    }
    if short.len() < LONG {
        return in_blocks(short, long, length);
    }
    // Multiplied dice, as in `4d6 * 100`, give mostly zeros, which can be skipped.
    let has_gaps = |side: &[f64]| side.iter().filter(|&&chance| chance > 0.0).count() < side.len() / 4;
    if let Some((gappy, other)) = [(long, short), (short, long)].into_iter().find(|sides| has_gaps(sides.0)) {
        return scaled_copies(gappy, other, length);
    }
    // The sum of two symmetric distributions is symmetric, so only its lower half is computed.
    let is_mirrored = |side: &[f64]| side.iter().eq(side.iter().rev());
    let wanted = if is_mirrored(short) && is_mirrored(long) { length.div_ceil(2) } else { length };
    let mut totals = if short == long { squared(short, wanted) } else { in_blocks(short, long, wanted) };
    totals.extend_from_within(..length - wanted);
    totals[wanted..].reverse();
    totals
}

/// The first `wanted` totals of a side convolved with itself. (low + high)^2 = low^2 + 2 low high + high^2, so the
/// cross term is computed once.
fn squared(side: &[f64], wanted: usize) -> Vec<f64> {
    if side.len() < 4 * BLOCK || wanted < BLOCK {
        return in_blocks(side, side, wanted);
    }
    let (low, high) = side.split_at(side.len() / 2);
    let mut totals = squared(low, wanted.min(2 * low.len() - 1));
    totals.resize(wanted, 0.0);
    if let Some(later) = totals.get_mut(low.len()..) {
        let mixed = in_blocks(low, high, later.len().min(side.len() - 1));
        later.iter_mut().zip(mixed).for_each(|(total, chance)| *total += 2.0 * chance);
    }
    if let Some(later) = totals.get_mut(2 * low.len()..) {
        let highest = squared(high, later.len());
        later.iter_mut().zip(highest).for_each(|(total, chance)| *total += chance);
    }
    totals
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn scaled_copies(weights: &[f64], side: &[f64], length: usize) -> Vec<f64> {
    let mut totals = vec![0.0; length];
    for (shift, weight) in weights.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        totals[shift..].iter_mut().zip(side).for_each(|(total, chance)| *total += weight * chance);
    }
    totals
}

/// The first `wanted` totals. A block of them stays in registers while `short` slides past.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn in_blocks(short: &[f64], long: &[f64], wanted: usize) -> Vec<f64> {
    let padded = [&[0.0; BLOCK], long, &[0.0; BLOCK]].concat();
    let mut blocks = vec![[0.0; BLOCK]; wanted.div_ceil(BLOCK)];
    for (start, finished) in (0..wanted).step_by(BLOCK).zip(&mut blocks) {
        let mut block = [0.0; BLOCK];
        let (first, last) = ((start + 1).saturating_sub(long.len()), short.len().min(start + BLOCK));
        let windows = padded[start + BLOCK + 1 - last..start + 2 * BLOCK - first].array_windows::<BLOCK>();
        for (weight, window) in short[first..last].iter().rev().zip(windows) {
            block = std::array::from_fn(|lane| block[lane] + weight * window[lane]);
        }
        *finished = block;
    }
    let mut totals = blocks.into_flattened();
    totals.truncate(wanted);
    totals
}
