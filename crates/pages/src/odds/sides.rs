//! One distribution or several: a chart, the figures that sum each up, and every chance as a number.

use maud::{Markup, html};
use rollbook_engine::Result;
use rollbook_engine::report::{Comparison, Side, Spread, View, percent, side_by_side};
use rollbook_engine::wording::sentence_case;

use super::{figure, scrolling};
use crate::chart::Chart;
use crate::layout::prose;

/// Beyond this many, values share a line.
const LINES: usize = 300;

fn summary(sides: &[Side]) -> Markup {
    let table = html! {
        table.figures.summary {
            @if sides.len() > 1 {
                thead { tr { td {} @for side in sides { th scope="col" { (side.name) } } } }
            }
            tbody { @for (label, each) in side_by_side(sides) { tr { th scope="row" { (label) } @for text in each { td { (text) } } } } }
        }
    };
    scrolling("In brief", table)
}

/// One side has all three views, and several have the one that was asked for.
fn chances(sides: &[Side], view: View) -> Markup {
    let spread = Spread::new(sides, LINES);
    let views = if sides.len() == 1 && spread.numbers > 0 { View::ALL.to_vec() } else { vec![view] };
    let each = views.iter().flat_map(|&view| (0..sides.len()).map(move |side| (side, view)));
    let columns: Vec<_> = each.map(|(side, view)| (&sides[side], view, spread.column(side, view))).collect();
    let table = html! {
        table.figures.totals {
            @if sides.len() > 1 && spread.numbers > 0 { caption { "Chance of " (view.in_words()) " this" } }
            thead { tr {
                th scope="col" { (sides[0].compared()) }
                @for (side, view, _) in &columns {
                    th scope="col" { @if sides.len() > 1 { (side.name) } @else { (sentence_case(view.in_words())) } }
                }
            } }
            tbody { @for band in 0..spread.bands.len() { tr {
                th scope="row" { (spread.label(band, if views.len() > 1 { View::Exactly } else { view })) }
                @for (side, _, column) in &columns {
                    td { (column.get(band).filter(|&&chance| chance > 0.0).map_or("–".to_owned(), |&own| percent(own, side.odds.error_bound))) }
                }
            } } }
        }
    };
    html! {
        (scrolling("Every chance", table))
        @if spread.bands.iter().any(|band| band.from != band.to) { p.faint { "Some values share a line here. The CSV has each by itself." } }
    }
}

pub fn comparison(all: &Comparison) -> Result<Markup> {
    let sides = all.sides();
    Ok(html! {
        (summary(&sides))
        (figure(|width| Chart::of_comparison(all, None, width))?)
        (chances(&sides, all.view.unwrap_or_default()))
        @for note in &all.notes { p.faint { (prose(note)) } }
    })
}
