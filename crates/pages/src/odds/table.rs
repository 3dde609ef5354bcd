//! A table of odds, as cells that are shaded by their figure.

use maud::{Markup, html};
use rollbook_engine::report::{cell_text, refusals, shade};
use rollbook_engine::study::{Cell, Table};

use super::scrolling;
use crate::layout::{label_of, prose, worded};

/// As many as the style sheet has.
const SHADES: usize = 10;
/// A page with more than this is slow to draw, and nobody reads it.
const CELLS: usize = 2_500;

fn cell(cell: &Cell, extent: (f64, f64)) -> Markup {
    let shade = cell.figure().map(|figure| format!("s{}", shade(figure, extent, SHADES)));
    html! { td class=[shade] { (cell_text(cell, 1)) } }
}

/// The last of several inputs runs across, and the others down.
pub fn cells(table: &Table) -> Markup {
    let (down, across) = table.axes.split_at(table.axes.len().saturating_sub(1).max(1).min(table.axes.len()));
    let (width, extent) = (across.first().map_or(1, |axis| axis.values.len()), table.extent());
    let drawn = html! {
        table.figures.shaded {
            @if let [across] = across { caption { (table.label) ". " (label_of(&across.name)) " runs across." } }
            thead { tr {
                @for axis in down { th scope="col" { (label_of(&axis.name)) } }
                @match across {
                    [across] => @for value in &across.values { th scope="col" { (worded(&value.to_string())) } },
                    _ => th scope="col" { (table.label) },
                }
            } }
            tbody { @for (row, cells) in table.cells.chunks(width).enumerate() { tr {
                @for (_, value) in table.inputs_at(row * width).iter().take(down.len()) {
                    th scope="row" { (worded(&value.to_string())) }
                }
                @for own in cells { (cell(own, extent)) }
            } } }
        }
    };
    scrolling(&table.label, drawn)
}

pub fn table(table: &Table) -> Markup {
    html! {
        @if table.cells.len() > CELLS {
            p { "This table has " (table.cells.len()) " cells, and a page shows up to " (CELLS) ". Narrow a range, or download it." }
        } @else {
            (cells(table))
        }
        @for axis in table.idle_axes() { p.faint { (label_of(&axis.name)) " changes nothing here." } }
        @for note in refusals(table) { p.faint { (prose(&note)) "." } }
    }
}
