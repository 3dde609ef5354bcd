//! Odds as CSV. Chances run from 0 to 1, at full precision.

use rollbook_engine::report::{Side, View, in_full};
use rollbook_engine::study::{Search, Table};
use rollbook_engine::{Error, ErrorKind, Result, Value};

/// A spreadsheet would run text that opens like a formula, so it gets the apostrophe that marks text.
pub fn spreadsheet_text(text: &str) -> String {
    // One that has such apostrophes already gets another, so that an import can always take one off.
    let is_formula = text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '−', '@'])
        || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn value(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Whole(_) | Value::Fraction(_) => value.to_string(),
        other => spreadsheet_text(&other.to_string()),
    }
}

fn figure(figure: Option<f64>) -> String {
    figure.map_or(String::new(), |figure| format!("{figure:?}"))
}

fn written(header: impl Iterator<Item = String>, rows: impl Iterator<Item = Vec<String>>) -> Result<String> {
    let failed =
        |cause: &dyn std::error::Error| Error::new(ErrorKind::System, format!("no CSV could be made: {cause}"));
    let mut out = csv::Writer::from_writer(vec![]);
    for record in std::iter::once(header.map(|name| spreadsheet_text(&name)).collect()).chain(rows) {
        out.write_record(&record).map_err(|cause| failed(&cause))?;
    }
    String::from_utf8(out.into_inner().map_err(|cause| failed(&cause))?).map_err(|cause| failed(&cause))
}

/// A line for each cell. A last column gives the reasons, if any cell is refused.
pub fn table_csv(table: &Table) -> Result<String> {
    let any_refused = table.cells.iter().any(|cell| cell.refusal().is_some());
    let names = table.axes.iter().map(|axis| axis.name.to_string()).chain([table.label.to_lowercase()]);
    let rows = table.cells.iter().enumerate().map(|(place, cell)| {
        let mut row: Vec<_> = table.inputs_at(place).iter().map(|input| value(input.1)).collect();
        row.push(figure(cell.figure().map(|figure| figure.value)));
        row.extend(any_refused.then(|| spreadsheet_text(cell.refusal().unwrap_or_default())));
        row
    });
    written(names.chain(any_refused.then(|| "refused".to_owned())), rows)
}

/// A line for each value, and a column for each side in each view.
pub fn sides_csv(sides: &[Side], views: &[View]) -> Result<String> {
    let spread = in_full(sides)?;
    let each = || views.iter().flat_map(|&view| (0..sides.len()).map(move |side| (side, view)));
    let names = each().map(|(side, view)| match sides {
        [_] => view.in_words().to_owned(),
        _ => format!("{} {}", sides[side].name, view.in_words()),
    });
    let columns: Vec<_> = each().map(|(side, view)| spread.column(side, view)).collect();
    let rows = spread.bands.iter().enumerate().map(|(place, band)| {
        let chances = columns.iter().map(|column| figure(column.get(place).copied()));
        std::iter::once(value(&band.from)).chain(chances).collect()
    });
    written(std::iter::once(sides[0].compared().to_lowercase()).chain(names), rows)
}

/// A line for each finding, which is blank where no value will do.
pub fn search_csv(search: &Search) -> Result<String> {
    let others = search.findings[0].inputs.iter().map(|input| input.0.to_owned());
    let rows = search.findings.iter().map(|finding| {
        let found = finding.found.as_ref();
        let answer = [found.map_or(String::new(), |own| value(&own.value)), figure(found.map(|own| own.figure.value))];
        finding.inputs.iter().map(|input| value(input.1)).chain(answer).collect()
    });
    written(others.chain([search.input.to_string(), search.of.to_lowercase()]), rows)
}
