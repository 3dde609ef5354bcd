//! Answers as text for a terminal.

mod campaign;
mod comparison;
mod fault;
mod odds;
mod pages;
mod search;
mod style;
mod table;

pub use campaign::{aside, entry, fields, log_line, luck, memories, overview, sheet};
pub use comparison::comparison;
pub use fault::complain;
pub use odds::{heading, odds};
pub use pages::{books, common_inputs, page, rule_list, welcome};
pub use search::search;
use style::{BAD, GOOD, STRONG, plain};
pub use style::{aligned, wrapped};
pub use table::table;

/// The title, the steps set in, and the result.
pub fn explanation(lines: &[String], success: Option<bool>) -> String {
    let lines: Vec<_> = lines.iter().map(|line| plain(line)).collect();
    let [title, steps @ .., result] = &lines[..] else { return lines.join("\n") };
    let tone = success.map_or(STRONG, |won| if won { GOOD } else { BAD });
    let steps: String = steps.iter().map(|step| format!("  {step}\n")).collect();
    format!("{STRONG}{title}{STRONG:#}\n{steps}{tone}{result}{tone:#}")
}
