//! What came of testing and comparing books.

use rollbook_engine::authoring::{BookComparison, Remark, Shift, Verdict};
use rollbook_engine::report::{number, percent, setting};
use rollbook_engine::wording::{counted, listed};

use super::style::{aligned, wrapped};

/// A change of dice moves every example, and the warnings must not drown in them.
const MOVED_SHOWN: usize = 10;

pub fn verdict(verdict: &Verdict) -> String {
    let Verdict { book, rules, unchanged, examples, moved, warnings, .. } = verdict;
    let lines = |kind: &str, remarks: &[Remark]| -> String {
        remarks.iter().map(|Remark { file, line, message }| format!("{kind}: {file}:{line}: {message}\n")).collect()
    };
    let mut sum = format!("{book}: {} and {} pass", counted(*rules, "rule"), counted(*examples, "example"));
    if !moved.is_empty() {
        sum += &format!("; {} moved", counted(moved.len(), "inherited example"));
    }
    if *unchanged > 0 {
        sum += &format!("; {} unchanged", counted(*unchanged, "inherited rule"));
    }
    let (shown, rest) = moved.split_at(moved.len().min(MOVED_SHOWN));
    let rest =
        if rest.is_empty() { String::new() } else { format!("moved: {} more, which --json lists\n", rest.len()) };
    format!("{}{rest}{}{sum}\n", lines("moved", shown), lines("warning", warnings))
}

pub fn book_comparison(all: &BookComparison) -> String {
    let BookComparison { book, extends, moved, unmoved, uncompared, added, inherited } = all;
    let lists = [
        ("Touched, but with the same odds on their examples", unmoved),
        ("Touched, but with no example that both books answer", uncompared),
        ("Added", added),
    ];
    let list = |(title, names): (&str, &Vec<String>)| {
        format!("\n{}", wrapped("", &format!("{title}: {}.", listed(names, "and"))))
    };
    let lists: String = lists.into_iter().filter(|list| !list.1.is_empty()).map(list).collect();
    let touched = moved.len() + unmoved.len() + uncompared.len();
    format!("{book} touches {touched} of {extends}'s {}.\n{}{lists}", counted(*inherited, "rule"), shifts(moved))
}

fn shifts(shifts: &[Shift]) -> String {
    if shifts.is_empty() {
        return String::new();
    }
    let row = |Shift { rule, inputs, moved, figure, .. }: &Shift| {
        let (label, ends) =
            figure.as_ref().map_or(("The spread", [None; 2]), |own| (&own.label, [own.before, own.after]));
        let is_chance = figure.as_ref().is_some_and(|own| own.is_chance);
        let text = |end: f64| if is_chance { percent(end, 0.0) } else { number(end) };
        let [before, after] = ends.map(|end| end.map_or("–".to_owned(), text));
        let label = label.trim_start_matches("Chance of ").to_lowercase();
        vec![rule.clone(), label, before, after, percent(*moved, 0.0), setting(inputs)]
    };
    let header = ["Rule", "Figure", "Before", "After", "Moved", "Example"].map(str::to_owned).into();
    let rows: Vec<_> = std::iter::once(header).chain(shifts.iter().map(row)).collect();
    let key = "The figure is the first that changes. Moved is the share of rolls that must change, \
        in the outcome, the total or a consequence, to give the new odds.";
    format!("\n{}\n{}", aligned(&rows, |column| !(2..5).contains(&column)), wrapped("", key))
}
