use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};
use rollbook_engine::report::{cell_text, number, shade};
use rollbook_engine::study::{Axis, Table};
use rollbook_engine::wording::sentence_case;

use super::scale::{linear, thinned};
use super::{Chart, Frame, MARGIN, at, axis_titles, described, labels_below, shortened, text_width};

/// Points on the viridis scale (CC0, by Smith and van der Walt), whose lightness rises evenly.
const VIRIDIS: [[f64; 3]; 9] = [
    [68.0, 1.0, 84.0],
    [71.0, 45.0, 123.0],
    [59.0, 82.0, 139.0],
    [44.0, 114.0, 142.0],
    [33.0, 145.0, 140.0],
    [40.0, 174.0, 128.0],
    [94.0, 201.0, 98.0],
    [173.0, 220.0, 48.0],
    [253.0, 231.0, 37.0],
];
const SHADES: usize = 40;
const KEY_WIDTH: f64 = 240.0;

fn colour(shade: usize) -> String {
    let place = (shade as f64 + 0.5) / SHADES as f64 * (VIRIDIS.len() - 1) as f64;
    let (from, to) = (VIRIDIS[place as usize], VIRIDIS[place as usize + 1]);
    let [red, green, blue] = [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * place.fract()).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn map(table: &Table, rows: &Axis, columns: &Axis, frame: &Frame) -> Chart {
    let (row_title, column_title) = (sentence_case(&rows.name), sentence_case(&columns.name));
    let description = format!("{} A heat map.", described(&table.label, &[&row_title, &column_title]));
    Chart::framed(frame, description, |top| {
        let (down, across) = (rows.values.len(), columns.values.len());
        let names: Vec<_> = rows.values.iter().map(|value| shortened(&value.to_string(), 24)).collect();
        let left = MARGIN + 30.0 + names.iter().map(|name| text_width(name)).fold(0.0, f64::max);
        let (width, height) = ((frame.width - MARGIN - left) / across as f64, (480.0 / down as f64).min(32.0));
        let (key, top) = (key(table, frame.width, top), top + 44.0);
        let (x, y) = (|column: f64| left + width * column, |row: f64| top + height * row);
        let bottom = y(down as f64);

        let names: Vec<_> = names.into_iter().enumerate().map(|(row, name)| (y(row as f64 + 0.5), name)).collect();
        let extent = table.extent();
        let shades: Vec<_> = table.cells.iter().map(|cell| Some(shade(cell.figure()?, extent, SHADES))).collect();
        // A whole percentage would pass 74.6% for 75%, so it is the sign that goes where room is short.
        let text = |cell| cell_text(cell, 1).replace('%', if width < 50.0 { "" } else { "%" });
        let texts: Vec<_> = table.cells.iter().map(text).collect();
        let texts_fit = height >= 14.0 && texts.iter().all(|text| text_width(text) <= width);
        let labels = columns.values.iter().enumerate().map(|(place, value)| (x(place as f64 + 0.5), value.to_string()));
        let (labels, depth) = labels_below(&labels.collect::<Vec<_>>(), bottom);
        let below = (x(across as f64 / 2.0), bottom + depth + 18.0);
        let markup = html! {
            (key)
            g transform=(format!("matrix({width:.4} 0 0 {height:.4} {left} {top})")) shape-rendering="crispEdges" {
                @for (shade, path) in patches(&shades, across) { path d=(path) fill=(colour(shade)) {} }
            }
            @if texts_fit {
                @for (ink, inked) in [("#fff", Some(false)), ("#000", Some(true)), ("currentColor", None)] {
                    g text-anchor="middle" font-size="11" fill=(ink) {
                        @for (cell, text) in texts.iter().enumerate() {
                            @if shades[cell].map(|shade| shade >= SHADES * 9 / 20) == inked {
                                text x=(at(x((cell % across) as f64 + 0.5)))
                                    y=(at(y((cell / across) as f64 + 0.5) + 4.0)) { (text) }
                            }
                        }
                    }
                }
            }
            g text-anchor="end" font-size="12" {
                @for (y, name) in thinned(&names, 15.0, height) {
                    text x=(at(left - 6.0)) y=(at(y + 4.0)) { (name) }
                }
            }
            (labels)
            (axis_titles(&column_title, below, &row_title, top.midpoint(bottom)))
        };
        (markup, bottom + depth + 22.0)
    })
}

/// One path for each shade, in units of a cell. Like cells in a row are joined, to keep the file small.
fn patches(shades: &[Option<usize>], across: usize) -> BTreeMap<usize, String> {
    let mut paths = BTreeMap::<usize, String>::new();
    for (row, shades) in shades.chunks(across).enumerate() {
        let mut column = 0;
        for run in shades.chunk_by(|one, next| one == next) {
            if let Some(shade) = run[0] {
                let _ = write!(paths.entry(shade).or_default(), "M{column} {row}h{0}v1h-{0}z", run.len());
            }
            column += run.len();
        }
    }
    paths
}

fn key(table: &Table, width: f64, top: f64) -> Markup {
    let (left, (low, high)) = (width - MARGIN - KEY_WIDTH, table.extent());
    let (step, figure) = (KEY_WIDTH / SHADES as f64, linear((0.0, 1.0), (low, high)));
    html! {
        text x=(left - 10.0) y=(top + 11.0) text-anchor="end" font-weight="bold" { (shortened(&table.label, 50)) }
        g shape-rendering="crispEdges" {
            @for shade in 0..SHADES {
                path d=(format!("M{} {top}h{step}v12h-{step}z", left + step * shade as f64)) fill=(colour(shade)) {}
            }
        }
        @for (share, anchor) in [(0.0, "start"), (0.5, "middle"), (1.0, "end")] {
            text x=(left + KEY_WIDTH * share) y=(top + 27.0) text-anchor=(anchor) font-size="11" {
                @if table.is_chance { (100.0 * share) "%" } @else { (number(figure(share))) }
            }
        }
    }
}
