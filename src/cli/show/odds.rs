use super::style::{ACCENT, STRONG, columns, section};
use crate::base::wording::sentence_case;
use crate::report::{bins, consequences, number, percent};
use crate::{Odds, Value};

const BAR: f64 = 32.0;
const HISTOGRAM_ROWS: usize = 30;

pub fn odds(title: &str, notes: &[String], odds: &Odds) -> String {
    let mut text = format!("{STRONG}{title}{STRONG:#}\n");
    text.extend(notes.iter().map(|note| format!("  {note}\n")));
    if let Some(success) = odds.success {
        text += &format!("{STRONG}Chance of success: {}{STRONG:#}\n", percent(success, odds.error_bound));
    }
    let outcomes: Vec<_> = odds.outcomes.iter().map(|(word, &chance)| (sentence_case(word), chance)).collect();
    if outcomes.len() > 1 || odds.total.is_none() {
        text += &section("Outcomes", &bars(&outcomes, odds.error_bound));
    }
    text += &section("Consequences", &columns(&consequences(odds)));
    if let Some((total, mean)) = odds.total.as_ref().and_then(|total| Some((total, total.mean()?))) {
        let mut rows = bins(total, HISTOGRAM_ROWS);
        rows.extend(
            Some(total.chance(&Value::Null))
                .filter(|&chance| chance > 0.0)
                .map(|chance| ("no roll".to_owned(), chance)),
        );
        let title = format!("Total: mean {}, deviation {}", number(mean), number(total.deviation().unwrap_or(0.0)));
        text += &section(&title, &bars(&rows, odds.error_bound));
    }
    text
}

/// The longest bar fills the width.
pub fn bars(rows: &[(String, f64)], error_bound: f64) -> String {
    let shares: Vec<_> = rows.iter().map(|row| percent(row.1, error_bound)).collect();
    let label_width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let share_width = shares.iter().map(String::len).max().unwrap_or(0);
    let longest = rows.iter().map(|row| row.1).fold(f64::MIN_POSITIVE, f64::max);
    let row = |((label, chance), share): (&(String, f64), &String)| {
        let eighths = ((chance / longest * BAR * 8.0).round() as usize).max(1);
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        format!("  {label:>label_width$}  {share:>share_width$}  {ACCENT}{bar}{ACCENT:#}\n")
    };
    rows.iter().zip(&shares).map(row).collect()
}
