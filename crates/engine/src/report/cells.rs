use super::{number, percent, setting};
use crate::base::wording::counted;
use crate::study::{Cell, Figure, Table};

pub fn figure_text(figure: Figure) -> String {
    if figure.is_chance { percent(figure.value, figure.error_bound) } else { number(figure.value) }
}

/// A cell in few letters, with this many places in a percentage. Only 0 and 1 read as 0% and 100%.
pub fn cell_text(cell: &Cell, places: usize) -> String {
    let Some(figure) = cell.figure() else { return if cell.refusal().is_some() { "×" } else { "–" }.to_owned() };
    let least = 0.1_f64.powi(places as i32);
    match 100.0 * figure.value {
        _ if !figure.is_chance || (figure.error_bound == 0.0 && figure.value.fract() == 0.0) => figure_text(figure),
        share if share < least => format!("<{least:.places$}%"),
        share if share > 100.0 - least => format!(">{:.places$}%", 100.0 - least),
        share => format!("{share:.places$}%"),
    }
}

/// Which of `shades` equal steps between the extent's ends a figure falls in.
pub fn shade(figure: Figure, (low, high): (f64, f64), shades: usize) -> usize {
    let share = if high - low > 1e-9 { (figure.value - low) / (high - low) } else { 0.5 };
    ((share * shades as f64 + 1e-9) as usize).min(shades - 1)
}

/// Why the cells that have no figure have none: the first few reasons, each with its first cell.
pub fn refusals(table: &Table) -> Vec<String> {
    const REASONS: usize = 3;
    let mut reasons = indexmap::IndexMap::<&str, Vec<usize>>::new();
    for (place, cell) in table.cells.iter().enumerate() {
        if let Some(reason) = cell.refusal() {
            reasons.entry(reason).or_default().push(place);
        }
    }
    let note = |(reason, cells): (&&str, &Vec<usize>)| {
        let more = if cells.len() > 1 { format!(" and {} more", cells.len() - 1) } else { String::new() };
        format!("Refused at {}{more}: {reason}", setting(&table.inputs_at(cells[0])))
    };
    let mut notes: Vec<_> = reasons.iter().take(REASONS).map(note).collect();
    let others: usize = reasons.values().skip(REASONS).map(Vec::len).sum();
    notes.extend(
        (others > 0).then(|| format!("Refused in {}; the CSV gives each reason", counted(others, "more cell"))),
    );
    let blanks = table.cells.iter().filter(|&cell| *cell == Cell::Blank).count();
    notes.extend((blanks > 0).then(|| format!("The figure does not apply in {}", counted(blanks, "cell"))));
    notes
}
