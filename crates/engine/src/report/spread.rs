use super::Side;
use crate::base::wording::sentence_case;
use crate::{Distribution, Value};

/// How a distribution is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    #[default]
    Exactly,
    AtLeast,
    AtMost,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Exactly, Self::AtLeast, Self::AtMost];

    /// As it is typed, and as an address holds it.
    pub fn name(self) -> &'static str {
        ["exactly", "at-least", "at-most"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| crate::wording::same_name(view.name(), name))
    }

    pub fn in_words(self) -> &'static str {
        ["exactly", "at least", "at most"][self as usize]
    }
}

/// One value, or a run of numbers that share a line or a bar.
#[derive(Clone, Debug)]
pub struct Band {
    pub from: Value,
    pub to: Value,
    /// Whether it gathers a thin tail.
    pub is_tail: bool,
}

/// Several distributions over the same bands: the numbers in ascending order, then any words, then null.
pub struct Spread {
    pub bands: Vec<Band>,
    /// How many bands are numbers.
    pub numbers: usize,
    /// Each side's chance of each band.
    chances: Vec<Vec<f64>>,
}

/// The share at each end that may be gathered into one band.
const TAIL: f64 = 0.002;

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Whole(_) | Value::Fraction(_))
}

fn lone(value: Value) -> Band {
    Band { from: value.clone(), to: value, is_tail: false }
}

impl Spread {
    /// Makes about `most` bands of numbers, or fewer.
    pub fn new(sides: &[Side], most: usize) -> Self {
        let distributions: Vec<_> = sides.iter().filter_map(Side::distribution).collect();
        let mut bands = number_bands(&distributions, most);
        let numbers = bands.len();
        for side in sides {
            // A word that the earlier sides lack goes after the one that it follows here, to keep the scale's order.
            let mut next = numbers;
            for (word, _) in side.entries().filter(|entry| !is_number(&entry.0)) {
                let known = bands[numbers..].iter().position(|band| band.from == word);
                next = 1 + known.map_or(next, |place| numbers + place);
                if known.is_none() {
                    bands.insert(next - 1, lone(word));
                }
            }
        }
        let tally = |side: &Side| {
            let mut chances = vec![0.0; bands.len()];
            for (value, chance) in side.entries() {
                let band = match is_number(&value) {
                    true => bands[..numbers].partition_point(|band| band.from.order(&value).is_le()) - 1,
                    false => bands.iter().rposition(|band| band.from == value).expect("every word has a band"),
                };
                chances[band] += chance;
            }
            chances
        };
        Self { chances: sides.iter().map(tally).collect(), bands, numbers }
    }

    /// One side's chance for each band. Only numbers have an order, so the running views leave the other bands out.
    pub fn column(&self, side: usize, view: View) -> Vec<f64> {
        let own = &self.chances[side];
        let possible = own.iter().filter(|&&chance| chance > 0.0).count();
        // Rounding must neither make a chance certain, nor keep a certain one from 1.
        let settled = |sum: f64, count| if count == possible { 1.0 } else { sum.min(1.0_f64.next_down()) };
        let run = |(sum, count): &mut (f64, usize), &chance: &f64| {
            (*sum, *count) = (*sum + chance, *count + usize::from(chance > 0.0));
            Some(settled(*sum, *count))
        };
        match view {
            View::Exactly => own.iter().map(|&chance| settled(chance, usize::from(chance > 0.0))).collect(),
            View::AtMost => own[..self.numbers].iter().scan((0.0, 0), run).collect(),
            View::AtLeast => {
                let downwards: Vec<_> = own[..self.numbers].iter().rev().scan((0.0, 0), run).collect();
                downwards.into_iter().rev().collect()
            }
        }
    }

    pub fn label(&self, band: usize, view: View) -> String {
        let Band { from, to, is_tail } = &self.bands[band];
        match (view, from) {
            (_, Value::Null) => "none".to_owned(),
            (_, Value::Word(word)) => sentence_case(word),
            (View::AtMost, _) => format!("{to:#}"),
            _ if view == View::AtLeast || from == to => format!("{from:#}"),
            _ if *is_tail && band == 0 => format!("{to:#} or less"),
            _ if *is_tail => format!("{from:#} or more"),
            _ => format!("{from:#} to {to:#}"),
        }
    }
}

fn number_bands(distributions: &[&Distribution], most: usize) -> Vec<Band> {
    let numbers = |side: usize| distributions[side].iter().map(|entry| entry.0).filter(is_number);
    let sides = || 0..distributions.len();
    let each_value = |within: &dyn Fn(&Value) -> bool| {
        let few = sides().flat_map(|side| numbers(side).filter(within).take(most.saturating_add(1)));
        let mut values: Vec<_> = few.collect();
        values.sort_by(Value::order);
        values.dedup();
        (values.len() <= most).then(|| values.into_iter().map(lone).collect::<Vec<_>>())
    };
    if let Some(bands) = each_value(&|_| true) {
        return bands;
    }

    let ends = |share| distributions.iter().filter_map(move |own| own.percentile(share)).filter(is_number);
    let low = ends(TAIL).min_by(Value::order).unwrap_or_default();
    let high = ends(1.0 - TAIL).max_by(Value::order).unwrap_or_default();
    let body = |value: &Value| value.order(&low).is_ge() && value.order(&high).is_le();
    let floor = |value: &Value| value.as_i64().unwrap_or_else(|| value.as_f64().unwrap_or_default().floor() as i64);
    let width = floor(&high).abs_diff(floor(&low)) / most as u64 + 1;

    // The first slot is the low tail, and the last the high one.
    let mut slots: Vec<Option<Band>> = vec![None; most + 2];
    for value in sides().flat_map(numbers) {
        let slot = match body(&value) {
            true => 1 + (floor(&value).abs_diff(floor(&low)) / width) as usize,
            false => usize::from(value.order(&low).is_gt()) * (most + 1),
        };
        let band = slots[slot].get_or_insert_with(|| Band { is_tail: !body(&value), ..lone(value.clone()) });
        if value.order(&band.from).is_lt() {
            band.from = value;
        } else if value.order(&band.to).is_gt() {
            band.to = value;
        }
    }
    let (below, above) = (slots[0].take(), slots[most + 1].take());
    let body = each_value(&body).unwrap_or_else(|| slots.into_iter().flatten().collect());
    below.into_iter().chain(body).chain(above).collect()
}
