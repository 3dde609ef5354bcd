use super::{number, percent};
use crate::base::wording::{listed, sentence_case};
use crate::{Distribution, InputDescription, Kind, Odds, Value};

/// Each consequence that varies, with its mean or its likeliest words.
pub fn consequences(odds: &Odds) -> Vec<(String, String)> {
    let varying = odds.values.iter().filter(|(_, values)| values.only().is_none());
    varying.map(|(name, values)| (sentence_case(name), in_brief(values, odds.error_bound))).collect()
}

fn in_brief(values: &Distribution, error_bound: f64) -> String {
    let share = |chance| percent(chance, error_bound);
    let applies = 1.0 - values.chance(&Value::Null);
    match (values.iter().next().map(|first| first.0), values.mean()) {
        (Some(Value::Flag(_)), _) => share(values.chance(&true.into())),
        (_, Some(mean)) if applies < 1.0 => {
            format!("{} on average, when it applies ({})", number(mean), share(applies))
        }
        (_, Some(mean)) => format!("{} on average", number(mean)),
        _ => {
            let each =
                values.iter().map(|(word, chance)| format!("{} {}", word.as_str().unwrap_or("none"), share(chance)));
            each.collect::<Vec<_>>().join(", ")
        }
    }
}

/// A distribution of numbers as at most about `most` labelled bars. Thin tails are gathered into the end bars.
pub fn bins(totals: &Distribution, most: usize) -> Vec<(String, f64)> {
    let numbers: Vec<(i64, f64)> =
        totals.iter().filter_map(|(total, chance)| Some((total.as_f64()?.floor() as i64, chance))).collect();
    let (Some(&(least, _)), Some(&(greatest, _))) = (numbers.first(), numbers.last()) else { return vec![] };
    let at =
        |share, or| totals.percentile(share).and_then(|total| total.as_f64()).map_or(or, |total| total.floor() as i64);
    let (low, high) = if greatest.abs_diff(least) < most as u64 {
        (least, greatest)
    } else {
        (at(0.002, least), at(0.995, greatest))
    };
    let width = (high.abs_diff(low) / most as u64 + 1) as i128;
    let bin_of = |total: i64| ((i128::from(total.clamp(low, high)) - i128::from(low)) / width) as usize;
    let mut chances = vec![0.0; bin_of(high) + 1];
    numbers.iter().for_each(|&(total, chance)| chances[bin_of(total)] += chance);
    let label = |bin: usize| {
        let from = i128::from(low) + bin as i128 * width;
        let to = (from + width - 1).min(greatest.into());
        match () {
            () if bin == bin_of(high) && i128::from(greatest) > to => format!("{from} or more"),
            () if bin == 0 && least < low => format!("{to} or less"),
            () if from == to => from.to_string(),
            () => format!("{from} to {to}"),
        }
    };
    chances.iter().enumerate().filter(|bin| *bin.1 > 0.0).map(|(bin, &chance)| (label(bin), chance.min(1.0))).collect()
}

/// What an input takes, and whether it must be given: "1 to 100, required".
pub fn takes(input: &InputDescription) -> String {
    fn kind(of: &Kind) -> String {
        match of {
            Kind::Number { least: Some(least), most: Some(most), .. } => format!("{least} to {most}"),
            Kind::Number { least: Some(least), .. } => format!("{least} or more"),
            Kind::Number { most: Some(most), .. } => format!("{most} or less"),
            Kind::Number { .. } => "a number".to_owned(),
            Kind::OneOf { choices } => listed(choices, "or"),
            Kind::List { of } => format!("a list, each {}", kind(of)),
            other => other.in_words(),
        }
    }
    match input.default.as_deref() {
        _ if input.required => format!("{}; required", kind(&input.kind)),
        None | Some("" | "false") => kind(&input.kind),
        Some(default) => format!("{}; default {default}", kind(&input.kind)),
    }
}
