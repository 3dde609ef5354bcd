//! One cell, as people and spreadsheets write it.

use unicode_normalization::UnicodeNormalization;

use crate::grid::is_number;
use crate::odds::spreadsheet_text;
use rollbook_engine::program::{Input, Kind};
use rollbook_engine::value::Value;
use rollbook_engine::wording::quoted;
use rollbook_engine::{Result, refuse};

pub const DATE: &str = "#DATE!";
pub const UNCALCULATED: &str = "#FORMULA!";
const BLANKS: [&str; 5] = ["-", "–", "—", "n/a", "null"];
const YES: [&str; 11] = ["y", "x", "1", "1.0", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero"];
const NO: [&str; 8] = ["n", "0", "0.0", "falsch", "nein", "faux", "non", "falso"];

/// Spreadsheets word their errors in the user's language, as in `#SPILL!` and `#WERT!`.
fn is_error(cell: &str) -> bool {
    let is_code =
        |code: &str| code.chars().all(|own| own.is_uppercase() || own.is_ascii_digit() || "/_!?¡¿.".contains(own));
    ["#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA", "#DATA!"].contains(&cell)
        || cell.strip_prefix('#').is_some_and(|code| is_code(code) && code.ends_with(['!', '?']))
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Parts a number from what people write beside it: another in brackets, as in `16 (7)`, or a unit, as in `120 sp`.
/// The unit must begin as the field's name does, so that gold is not taken for silver.
pub fn without_aside<'c>(cell: &'c str, input: &Input) -> (&'c str, Option<&'c str>) {
    let Some(at) = cell.find(|letter: char| letter.is_alphabetic() || "([".contains(letter)) else {
        return (cell, None);
    };
    let (number, aside) = (cell[..at].trim_end(), cell[at..].to_lowercase());
    let is_unit = aside.trim_end_matches('.').chars().all(|letter| letter.is_alphabetic() || letter == ' ')
        && (aside.chars().next() == input.name.chars().next() || input.name == "money" || aside.starts_with("rank"));
    match matches!(input.kind, Kind::Number { .. }) && is_number(number) {
        true if is_unit => (number, None),
        true if aside.starts_with(['(', '[']) && aside.ends_with([')', ']']) => (number, Some(&cell[at..])),
        _ => (cell, None),
    }
}

/// A cell's text without the apostrophe that kept it from being a formula.
pub fn text(cell: &str) -> Result<&str> {
    match cell {
        DATE => refuse!(BadInput, "the spreadsheet has made a date of it; format the cell as text and type it again"),
        UNCALCULATED => refuse!(BadInput, "its formula has no result yet; open the workbook and save it again"),
        _ if is_error(cell) => refuse!(BadInput, "it holds the spreadsheet's error {cell}; mend its formula"),
        _ => Ok(cell.strip_prefix('\'').filter(|rest| spreadsheet_text(rest) == cell).unwrap_or(cell)),
    }
}

/// `None` for a cell that says that it is empty.
pub fn value(cell: &str, input: &Input, decimal_point: bool) -> Result<Option<Value>> {
    let text = text(cell)?.nfkc().collect::<String>();
    let text = text.as_str();
    let is_among = |words: &[&str]| words.contains(&text.to_lowercase().as_str());
    let given: Value = match input.kind {
        _ if is_among(&BLANKS) => return Ok(None),
        Kind::Flag if is_among(&YES) => true.into(),
        Kind::Flag if is_among(&NO) => false.into(),
        Kind::Number { whole, .. } => number(text, whole, decimal_point)?.as_str().into(),
        Kind::List { .. } => text.replace([';', '\n'], ",").trim_end_matches(',').into(),
        _ => text.into(),
    };
    input.accept(&given).map(Some)
}

/// A number with no grouping and a decimal point. Anything else is left for its field to refuse.
fn number(text: &str, whole: bool, decimal_point: bool) -> Result<String> {
    if let (true, Ok(number)) = (text.contains(['e', 'E']), text.replace(',', ".").parse()) {
        return Ok(of_float(number));
    }
    let is_mark = |letter: char| ".,'’ ".contains(letter);
    let digits = text.trim_start_matches(['+', '-', '−', '–']);
    let (sign, groups) = (&text[..text.len() - digits.len()], digits.split(is_mark).collect::<Vec<_>>());
    let marks: Vec<char> = digits.chars().filter(|&letter| is_mark(letter)).collect();
    let is_grouped = |count: usize| {
        (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..count].iter().all(|group| group.len() == 3)
            && marks[..count - 1].iter().all(|mark| *mark == marks[0])
    };
    let Some(&last) = marks.last().filter(|_| groups.concat().bytes().all(|byte| byte.is_ascii_digit())) else {
        return Ok(text.to_owned());
    };
    let ends = marks.len();
    let as_whole = is_grouped(ends + 1).then(|| format!("{sign}{}", groups.concat()));
    let as_decimal = (".,".contains(last) && (ends == 1 || is_grouped(ends) && marks[0] != last))
        .then(|| format!("{sign}{}.{}", groups[..ends].concat(), groups[ends]));
    Ok(match (as_whole, as_decimal) {
        (Some(grouped), Some(_)) if whole && groups[1] != "000" || decimal_point && last == ',' => grouped,
        (Some(_), Some(decimal)) if decimal_point && !whole && !decimal.ends_with('0') => decimal,
        (Some(grouped), Some(decimal)) => {
            let decimal = of_float(decimal.parse().unwrap_or_default());
            refuse!(BadInput, "{} can be read in two ways; write {grouped} or {decimal}", quoted(text))
        }
        (one, other) => one.or(other).unwrap_or_else(|| text.to_owned()),
    })
}

/// A spreadsheet shows 15 digits; those after them are the noise of its sums.
pub fn of_float(number: f64) -> String {
    unmistakable(format!("{number:.14e}").parse().unwrap_or(number).to_string())
}

pub fn of_value(value: &Value) -> String {
    match value {
        Value::Whole(_) | Value::Fraction(_) => unmistakable(value.to_string()),
        other => spreadsheet_text(&other.to_string()),
    }
}

/// Three decimal places could be taken for thousands.
fn unmistakable(number: String) -> String {
    if number.split_once('.').is_some_and(|(_, places)| places.len() == 3) { number + "0" } else { number }
}
