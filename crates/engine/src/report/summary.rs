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
