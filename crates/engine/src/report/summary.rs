use super::{PERCENTILES, Side, figure_text, number, percent};
use crate::base::wording::{listed, sentence_case};
use crate::study::Measure;
use crate::{Distribution, InputDescription, Kind, Odds, Value};

/// Each consequence that varies, with its mean or its likeliest words. Where nothing is rolled, the consequences are
/// the answer, so it gives all that apply.
pub fn consequences(odds: &Odds) -> Vec<(String, String)> {
    let is_told = |values: &Distribution| values.only().is_none_or(|only| odds.total.is_none() && !only.is_null());
    let told = odds.values.iter().filter(|(_, values)| is_told(values));
    told.map(|(name, values)| (sentence_case(name), in_brief(values, odds.error_bound))).collect()
}

/// Each figure that any side has, with its label and what it is on each side.
pub fn side_by_side(sides: &[Side]) -> Vec<(String, Vec<String>)> {
    let mut rows = vec![];
    let mut add = |label: &str, figure: &dyn Fn(&Side) -> Option<String>| {
        let figures: Vec<_> = sides.iter().map(figure).collect();
        if figures.iter().any(Option::is_some) {
            rows.push((
                label.to_owned(),
                figures.into_iter().map(|own| own.unwrap_or_else(|| "–".to_owned())).collect(),
            ));
        }
    };
    add(&Measure::Success.label(true), &|side| Measure::Success.read(side.odds).map(figure_text));
    let (measure, compared) = (sides[0].measure, sides[0].compared());
    if *measure != Measure::Success {
        add(&measure.label(true), &|side| side.measure.read(side.odds).filter(|own| own.is_chance).map(figure_text));
    }
    add(&format!("Mean {}", compared.to_lowercase()), &|side| side.distribution()?.mean().map(number));
    add("Deviation", &|side| side.distribution()?.deviation().map(number));
    for rank in PERCENTILES {
        let label = if rank == 50 { "Median".to_owned() } else { format!("{rank}th percentile") };
        add(&label, &|side| side.percentile(rank).map(|value| format!("{value:#}")));
    }
    // The consequences may be all that tells the sides apart.
    if sides.iter().all(|side| side.odds.total == sides[0].odds.total) {
        rows.extend(
            differences(&Vec::from_iter(sides.iter().map(|side| side.odds)))
                .into_iter()
                .filter(|row| row.0 != compared),
        );
    }
    rows
}

/// The consequences that are not the same in all these answers, each with what it is in each.
fn differences(answers: &[&Odds]) -> Vec<(String, Vec<String>)> {
    let names =
        indexmap::IndexSet::<&str>::from_iter(answers.iter().flat_map(|odds| odds.values.iter().map(|own| own.0)));
    let row = |name: &str| {
        let text = |odds: &&Odds| odds.values.get(name).map(|values| in_brief(values, odds.error_bound));
        let each: Vec<_> = answers.iter().map(text).collect();
        let mut given = each.iter().flatten();
        let differs = given.next().is_some_and(|first| given.any(|other| other != first));
        differs.then(|| (sentence_case(name), each.into_iter().map(Option::unwrap_or_default).collect()))
    };
    names.into_iter().filter_map(row).collect()
}

fn in_brief(values: &Distribution, error_bound: f64) -> String {
    if let Some(only) = values.only() {
        return if only.is_null() { "none".to_owned() } else { only.in_words() };
    }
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
