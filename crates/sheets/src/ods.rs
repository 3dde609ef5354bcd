//! OpenDocument's workbooks. Calamine would hold a whole range in memory, and not say what is hidden or merged.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use rollbook_engine::Result;

use crate::cell;
use crate::grid::{Grid, within_limits};
use crate::workbook::{Archive, attribute, each_event, unreadable, within_tab_limit};

pub const CONTENT: &str = "content.xml";

#[derive(Default)]
struct Reading {
    grids: Vec<Grid>,
    /// The styles that hide a tab, and the one that is being read.
    hiding: HashSet<String>,
    style: String,
    /// None in a tab that is hidden.
    tab: Option<Tab>,
}

#[derive(Default)]
struct Tab {
    grid: Grid,
    merged: Vec<(RangeInclusive<u64>, RangeInclusive<usize>)>,
    hidden: HashSet<u64>,
    /// The rows before this one, how often it is repeated, and whether it is hidden.
    row: (u64, u64, bool),
    cells: Vec<Cell>,
    /// Within a comment, which is no part of its cell.
    is_in_comment: bool,
}

struct Cell {
    column: usize,
    repeats: usize,
    /// Where its attributes give its value, its text is only how that is shown.
    value: Option<String>,
    text: String,
}

fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|own| own.parse().ok()).unwrap_or(1).max(1)
}

fn value_of(cell: &BytesStart) -> Option<String> {
    let is_error =
        cell.attributes().flatten().any(|own| own.key.local_name().as_ref() == "value-type" && &*own.value == "error");
    match attribute(cell, "value-type").as_deref() {
        _ if is_error => None,
        Some("float" | "percentage" | "currency") => attribute(cell, "value")?.parse().ok().map(cell::of_float),
        Some("boolean") => attribute(cell, "boolean-value"),
        Some("date" | "time") => Some(cell::DATE.to_owned()),
        None => attribute(cell, "formula").map(|_| cell::UNCALCULATED.to_owned()),
        Some(_) => None,
    }
}

impl Tab {
    fn write(&mut self, text: &str) {
        self.cells.last_mut().filter(|_| !self.is_in_comment).into_iter().for_each(|cell| cell.text += text);
    }

    fn start(&mut self, name: &str, element: &BytesStart) {
        match name {
            "table-row" => {
                let is_hidden = matches!(attribute(element, "visibility").as_deref(), Some("collapse" | "filter"));
                self.row = (self.row.0 + self.row.1, count(element, "number-rows-repeated").into(), is_hidden);
            }
            "table-cell" | "covered-table-cell" => {
                let column = self.cells.last().map_or(0, |last| last.column.saturating_add(last.repeats));
                let [repeats, rows, columns] =
                    ["number-columns-repeated", "number-rows-spanned", "number-columns-spanned"]
                        .map(|name| count(element, name) as usize);
                let merged = (self.row.0 + 1..=self.row.0 + rows as u64, column..=column.saturating_add(columns - 1));
                self.merged.extend((rows > 1 || columns > 1).then_some(merged));
                let value = if name == "table-cell" { value_of(element) } else { Some(String::new()) };
                self.cells.push(Cell { column, repeats, value, text: String::new() });
            }
            "annotation" => self.is_in_comment = true,
            "p" | "line-break" => self.write("\n"),
            "s" | "tab" => self.write(" "),
            _ => {}
        }
    }

    fn end_row(&mut self) -> Result<()> {
        let cells = std::mem::take(&mut self.cells)
            .into_iter()
            .map(|cell| (cell.column, cell.repeats, cell.value.unwrap_or(cell.text)));
        let filled: Vec<_> = cells.filter(|cell| !cell.2.trim().is_empty()).collect();
        let (before, repeats, is_hidden) = self.row;
        for number in (before + 1..=before + repeats).take_while(|_| !filled.is_empty()) {
            self.hidden.extend(is_hidden.then_some(number));
            for (first, repeats, text) in &filled {
                (*first..first.saturating_add(*repeats))
                    .try_for_each(|column| self.grid.push(number, column, text, 0))?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Grid> {
        self.merged.into_iter().try_for_each(|(rows, columns)| self.grid.merge(rows, columns))?;
        self.grid.hide(|number| self.hidden.contains(&number));
        Ok(self.grid)
    }
}

impl Reading {
    fn take(&mut self, event: Event) -> Result<()> {
        match (&event, &mut self.tab) {
            (Event::Start(element), Some(tab)) => tab.start(element.local_name().as_ref(), element),
            (Event::Start(element), None) => match element.local_name().as_ref() {
                "style" => self.style = attribute(element, "name").unwrap_or_default(),
                "table-properties" if attribute(element, "display").as_deref() == Some("false") => {
                    self.hiding.insert(self.style.clone());
                }
                "table" if attribute(element, "style-name").is_none_or(|style| !self.hiding.contains(&style)) => {
                    self.tab = Some(Tab {
                        grid: Grid::of_tab(attribute(element, "name").unwrap_or_default()),
                        ..Tab::default()
                    })
                }
                _ => {}
            },
            (Event::Text(text), Some(tab)) => tab.write(&text.xml10_content()),
            (Event::GeneralRef(name), Some(tab)) => match name.resolve_char_ref().map_err(unreadable)? {
                Some(letter) => tab.write(&letter.to_string()),
                None => tab.write(resolve_xml_entity(name).unwrap_or_default()),
            },
            (Event::End(element), Some(tab)) => match element.local_name().as_ref() {
                "annotation" => tab.is_in_comment = false,
                "table-row" => tab.end_row()?,
                "table" => {
                    self.grids.extend(self.tab.take().map(Tab::finish).transpose()?);
                    within_tab_limit(self.grids.len()).and_then(|()| within_limits(&self.grids))?;
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}

pub fn tabs(archive: &mut Archive) -> Result<Vec<Grid>> {
    let mut reading = Reading::default();
    each_event(archive, CONTENT, |event| reading.take(event)).map(|()| reading.grids)
}
