use super::odds::{BAR, bar};
use super::style::{aligned, section};
use rollbook_engine::report::{PERCENTILES, Side, Spread, View, figure_text, number, percent};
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
    let mut rows = vec![];
    let mut add = |label: &str, figure: &dyn Fn(&Side) -> Option<String>| {
        let figures: Vec<_> = sides.iter().map(figure).collect();
        if figures.iter().any(Option::is_some) {
            let figures = figures.into_iter().map(|figure| figure.unwrap_or_else(|| "–".to_owned()));
            rows.push(std::iter::once(label.to_owned()).chain(figures).collect());
        }
    };
    add("", &|side| (sides.len() > 1).then(|| side.name.to_owned()));
    add(&Measure::Success.label(true), &|side| Measure::Success.read(side.odds).map(figure_text));
    let measure = sides[0].measure;
    if *measure != Measure::Success {
        add(&measure.label(true), &|side| side.measure.read(side.odds).filter(|own| own.is_chance).map(figure_text));
    }
    add(&format!("Mean {}", sides[0].compared().to_lowercase()), &|side| side.distribution()?.mean().map(number));
    add("Deviation", &|side| side.distribution()?.deviation().map(number));
    for rank in PERCENTILES {
        let label = if rank == 50 { "Median".to_owned() } else { format!("{rank}th percentile") };
        add(&label, &|side| side.percentile(rank).map(|value| format!("{value:#}")));
    }
    aligned(&rows, |column| column == 0)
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
