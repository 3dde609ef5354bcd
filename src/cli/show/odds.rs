use super::comparison::spread;
use super::style::{ACCENT, STRONG, columns, section};
use rollbook_engine::Odds;
use rollbook_engine::report::{Side, View, consequences, number, percent};
use rollbook_engine::study::Measure;

pub const BAR: f64 = 32.0;
const HISTOGRAM_ROWS: usize = 30;

pub fn heading(title: &str, setting: &str, notes: &[String]) -> String {
    let notes: String = notes.iter().map(|note| format!("  {note}\n")).collect();
    format!("{}\n{notes}", format!("{STRONG}{title}{STRONG:#}  {setting}").trim_end())
}

pub fn odds(title: &str, notes: &[String], odds: &Odds) -> String {
    let bars = |measure: &Measure| spread(&[Side { name: title, odds, measure }], View::Exactly, HISTOGRAM_ROWS);
    let mut text = heading(title, "", notes);
    if let Some(success) = odds.success {
        text += &format!("{STRONG}Chance of success: {}{STRONG:#}\n", percent(success, odds.error_bound));
    }
    if odds.outcomes.0.len() > 1 || odds.success.is_some() || odds.total.is_none() {
        text += &section("Outcomes", &bars(&Measure::Success));
    }
    text += &section("Consequences", &columns(&consequences(odds)));
    if let Some((total, mean)) = odds.total.as_ref().and_then(|total| Some((total, total.mean()?))) {
        let title = format!("Total: mean {}, deviation {}", number(mean), number(total.deviation().unwrap_or(0.0)));
        text += &section(&title, &bars(&Measure::Mean("total".into())));
    }
    text
}

/// A share of the width. Anything above 0 shows.
pub fn bar(share: f64, width: f64) -> String {
    if share == 0.0 {
        return String::new();
    }
    let eighths = ((share * width * 8.0).round() as usize).max(1);
    format!("{ACCENT}{}{}{ACCENT:#}", "█".repeat(eighths / 8), ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8])
}
