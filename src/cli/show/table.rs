use std::io::IsTerminal;

use anstyle::Ansi256Color;
use textwrap::core::display_width;

use super::odds::{BAR, bar, heading};
use super::style::{FAINT, STRONG, aligned, section, wrapped};
use rollbook_engine::report::{cell_text, figure_text, number, refusals, setting, shade};
use rollbook_engine::study::{Axis, Cell, Table};

/// A mark for where there is no colour, a background, and an ink that can be read on it.
const SHADES: [(char, u8, u8); 5] = [('·', 53, 231), ('░', 60, 231), ('▒', 30, 231), ('▓', 71, 16), ('█', 184, 16)];

pub fn table(table: &Table) -> String {
    let mut text = heading(&table.title, &setting(&table.fixed), &table.notes);
    match &table.axes[..] {
        [.., rows, columns] => {
            let size = rows.values.len() * columns.values.len();
            for (sheet, cells) in table.cells.chunks(size).enumerate() {
                let mut outer = table.inputs_at(sheet * size);
                outer.0.truncate(table.axes.len() - 2);
                let with = if outer.is_empty() { String::new() } else { format!(", with {}", setting(&outer)) };
                text += &section(&format!("{}{with}", table.label), &grid(rows, columns, cells, table.extent()));
            }
            text += &format!("\n{}", key(table));
        }
        _ => text += &section(&table.label, &list(table)),
    }
    text + &footnotes(table)
}

pub fn footnotes(table: &Table) -> String {
    let notes: String = refusals(table).iter().map(|note| wrapped("  ", note)).collect();
    if notes.is_empty() { notes } else { format!("\n{notes}") }
}

fn list(table: &Table) -> String {
    let (axis, (low, high)) = (&table.axes[0], table.extent());
    let longest = high.max(-low).max(f64::MIN_POSITIVE);
    let row = |(value, cell): (&rollbook_engine::Value, &Cell)| match cell.figure() {
        Some(figure) => vec![value.to_string(), figure_text(figure), bar(figure.value.abs() / longest, BAR)],
        None => vec![value.to_string(), cell_text(cell, 1)],
    };
    let rows = std::iter::once(vec![axis.name.to_string()]).chain(axis.values.iter().zip(&table.cells).map(row));
    aligned(&rows.collect::<Vec<_>>(), |column| column == 2)
}

/// On a terminal, columns that do not fit go on in another block below.
fn grid(rows: &Axis, columns: &Axis, cells: &[Cell], extent: (f64, f64)) -> String {
    let names = |axis: &Axis| axis.values.iter().map(ToString::to_string).collect::<Vec<_>>();
    let (row_names, column_names) = (names(rows), names(columns));
    let texts: Vec<_> = cells.iter().map(|cell| cell_text(cell, 1)).collect();
    let margin = row_names.iter().map(|name| display_width(name)).fold(rows.name.len(), usize::max);
    let across = column_names.len();
    let width = |column: usize| {
        texts.iter().skip(column).step_by(across).chain([&column_names[column]]).map(|own| display_width(own)).max()
    };
    let widths: Vec<_> = (0..across).map(|column| width(column).unwrap_or(0)).collect();
    let room = if std::io::stdout().is_terminal() { textwrap::termwidth() } else { usize::MAX };
    let fitting = room.saturating_sub(margin + 3) / (widths.iter().max().unwrap_or(&0) + 2);
    let in_block = across.div_ceil(across.div_ceil(fitting.max(1)));

    let block = |first: usize| {
        let shown = first..across.min(first + in_block);
        let mut text =
            format!("  {:margin$}  {FAINT}{}{FAINT:#}\n  {FAINT}{:>margin$}{FAINT:#} ", "", columns.name, rows.name);
        let name = |column: usize| format!(" {:>1$} ", column_names[column], widths[column]);
        text += &format!("{STRONG}{}{STRONG:#}\n", shown.clone().map(name).collect::<String>().trim_end());
        for (row, name) in row_names.iter().enumerate() {
            let cell = |column: usize| {
                let place = row * across + column;
                let own = format!(" {:>1$}", texts[place], widths[column]);
                cells[place]
                    .figure()
                    .map_or_else(|| format!("{own} "), |figure| shaded(&own, shade(figure, extent, SHADES.len())))
            };
            text += &format!(
                "  {STRONG}{name:>margin$}{STRONG:#} {}\n",
                shown.clone().map(cell).collect::<String>().trim_end()
            );
        }
        text
    };
    (0..across).step_by(in_block).map(block).collect::<Vec<_>>().join("\n")
}

/// The mark has the colour of its background, so it shows only where colours are dropped.
fn shaded(text: &str, shade: usize) -> String {
    let (mark, paper, ink) = SHADES[shade];
    let on_paper = |ink: u8| Ansi256Color(ink).on(Ansi256Color(paper));
    format!("{}{text}{}{mark}{1:#}", on_paper(ink), on_paper(paper))
}

fn key(table: &Table) -> String {
    let (low, high) = table.extent();
    let entry = |shade: usize| {
        let from = low + (high - low) * shade as f64 / SHADES.len() as f64;
        shaded(&if table.is_chance { format!(" {:.0}%", 100.0 * from) } else { format!(" {}", number(from)) }, shade)
    };
    format!("  {FAINT}Shades start at{FAINT:#} {}\n", (0..SHADES.len()).map(entry).collect::<String>())
}
