//! What a search for an input's value found.

use maud::{Markup, html};
use rollbook_app::reply::Searched;
use rollbook_engine::report::{figure_text, setting};
use rollbook_engine::study::{Axis, Point, Table};

use super::table::cells;
use crate::layout::{label_of, worded};

/// How many values are shown on each side of the one that was found.
const AROUND: usize = 2;

fn around(table: &Table, point: &Point) -> Option<Table> {
    let [axis] = &table.axes[..] else { return None };
    let place = axis.values.iter().position(|value| *value == point.value)?;
    let near = place.saturating_sub(AROUND)..axis.values.len().min(place + AROUND + 1);
    let axes = vec![Axis { name: axis.name.clone(), values: axis.values[near.clone()].to_vec() }];
    Some(Table { axes, cells: table.cells[near].to_vec(), ..table.clone() })
}

pub fn found(Searched { search, table }: &Searched) -> Markup {
    let (input, [first, last]) = (label_of(&search.input), [search.tried.first(), search.tried.last()]);
    let named = |point: &Point| format!("{input} {}", worded(&point.value.to_string()));
    html! {
        @for finding in &search.findings {
            p.found {
                (setting(&finding.inputs)) " "
                @match (&finding.found, &finding.closest) {
                    (Some(point), _) => { b { (named(point)) } " gives " (figure_text(point.figure)) "." }
                    (None, Some(point)) => {
                        b { "No value will do." } " The nearest is " (figure_text(point.figure)) ", with " (named(point)) "."
                    }
                    (None, None) => b { "No value will do." },
                }
            }
            @if let Some(near) = finding.found.as_ref().and_then(|point| around(table, point)) { (cells(&near)) }
        }
        @if let (Some(first), Some(last)) = (first, last) {
            p.faint { "Every value from " (worded(&first.to_string())) " to " (worded(&last.to_string())) " was tried." }
        }
    }
}
