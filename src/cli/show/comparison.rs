use super::odds::{BAR, bar};
use super::style::{aligned, section};
use rollbook_engine::report::{Side, Spread, View, percent, side_by_side};
use rollbook_engine::study::Measure;

const LINES: usize = 40;

pub fn comparison(sides: &[Side], view: View) -> String {
    let mut text = format!("\n{}", summary(sides));
    let outcomes: Vec<_> = sides.iter().map(|side| Side { measure: &Measure::Success, ..*side }).collect();
    if sides[0].measure.amount().is_none() || sides.iter().any(|side| side.odds.outcomes.0.len() > 1) {
        text += &section("Outcomes", &spread(&outcomes, View::Exactly, LINES));
    }
    if sides[0].measure.amount().is_some() {
        text += &section(&format!("{}, {}", sides[0].compared(), view.in_words()), &spread(sides, view, LINES));
    }
    text
}

fn summary(sides: &[Side]) -> String {
    let names = (sides.len() > 1).then(|| (String::new(), sides.iter().map(|side| side.name.to_owned()).collect()));
    let rows = names.into_iter().chain(side_by_side(sides));
    aligned(&Vec::from_iter(rows.map(|(label, each)| std::iter::once(label).chain(each).collect())), |column| {
        column == 0
    })
}

/// A line for each value, with each side's chance and bar. The longest bar fills its width.
pub fn spread(sides: &[Side], view: View, lines: usize) -> String {
    let spread = Spread::new(sides, lines);
    let columns: Vec<_> = (0..sides.len()).map(|side| spread.column(side, view)).collect();
    let longest = columns.iter().flatten().fold(f64::MIN_POSITIVE, |longest, &chance| longest.max(chance));
    let row = |band: usize| {
        let each = sides.iter().zip(&columns).flat_map(|(side, column)| {
            let is_absent = column[band] == 0.0 && band >= spread.numbers;
            let chance = if is_absent { "–".to_owned() } else { percent(column[band], side.odds.error_bound) };
            [chance, bar(column[band] / longest, BAR / sides.len() as f64)]
        });
        std::iter::once(spread.label(band, view)).chain(each).collect()
    };
    let names = sides.iter().flat_map(|side| [side.name.to_owned(), String::new()]);
    let header = (sides.len() > 1).then(|| std::iter::once(String::new()).chain(names).collect());
    let rows: Vec<_> = header.into_iter().chain((0..columns[0].len()).map(row)).collect();
    aligned(&rows, |column| column > 0 && column % 2 == 0)
}
