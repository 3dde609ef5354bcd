//! Excel's workbooks. Calamine reads their cells, but not which rows are hidden or whether formulas were worked out.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use rollbook_engine::Result;

use crate::cell;
use crate::grid::{Grid, within_limits};
use crate::workbook::{Archive, attribute, each_event, unreadable, within_tab_limit};

fn each_element(archive: &mut Archive, part: &str, mut act: impl FnMut(&str, &BytesStart)) -> Result<()> {
    each_event(archive, part, |event| {
        if let Event::Start(element) = event {
            act(element.local_name().as_ref(), &element);
        }
        Ok(())
    })
}

fn is_on(element: &BytesStart, flag: &str) -> bool {
    matches!(attribute(element, flag).as_deref(), Some("1" | "true"))
}

/// The part that holds each tab, and whether the workbook asks for all its formulas to be worked out on opening.
fn contents(archive: &mut Archive) -> Result<(HashMap<String, String>, bool)> {
    let (mut targets, mut parts, mut is_stale) = (HashMap::new(), HashMap::new(), false);
    each_element(archive, "xl/_rels/workbook.xml.rels", |_, own| {
        targets.extend(attribute(own, "Id").zip(attribute(own, "Target")));
    })?;
    each_element(archive, "xl/workbook.xml", |name, own| {
        is_stale |= name == "calcPr" && is_on(own, "fullCalcOnLoad");
        let target = attribute(own, "id").and_then(|id| targets.get(&id)).filter(|_| name == "sheet");
        let part = target.map(|target| target.strip_prefix('/').map_or(format!("xl/{target}"), str::to_owned));
        parts.extend(attribute(own, "name").zip(part));
    })?;
    Ok((parts, is_stale))
}

fn hidden_rows(archive: &mut Archive, part: &str) -> Result<HashSet<u64>> {
    let (mut hidden, mut number) = (HashSet::new(), 0u64);
    each_element(archive, part, |name, row| {
        if name == "row" {
            number = attribute(row, "r").and_then(|own| own.parse().ok()).unwrap_or(number.saturating_add(1));
            hidden.extend(is_on(row, "hidden").then_some(number));
        }
    })?;
    Ok(hidden)
}

pub fn tabs(bytes: &[u8], archive: &mut Archive) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut sheets, (parts, is_stale)) = (workbook.sheets_metadata().to_vec(), contents(archive)?);
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    within_tab_limit(sheets.len())?;
    let mut grids = Vec::new();
    for sheet in sheets {
        let merged = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(unreadable)?;
        let hidden = parts.get(&sheet.name).map(|part| hidden_rows(archive, part)).transpose()?.unwrap_or_default();
        // Cell by cell, since one stray cell far away would make a whole range huge.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let mut grid = Grid::of_tab(sheet.name);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let text = match cell.value {
                DataRef::Empty if cell.formula.is_some() => cell::UNCALCULATED.to_owned(),
                // Programs that write formulas without working them out store a 0 for each.
                DataRef::Float(0.0) | DataRef::Int(0) if cell.formula.is_some() && is_stale => {
                    cell::UNCALCULATED.to_owned()
                }
                DataRef::Float(number) => cell::of_float(number),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => cell::DATE.to_owned(),
                other => calamine::Data::from(other).to_string(),
            };
            grid.push(u64::from(cell.pos.0) + 1, cell.pos.1 as usize, &text, 0)?;
        }
        for cells in merged {
            let (first, last) = (cells.start, cells.end);
            grid.merge(u64::from(first.0) + 1..=u64::from(last.0) + 1, first.1 as usize..=last.1 as usize)?;
        }
        grid.hide(|number| hidden.contains(&number));
        grids.push(grid);
        within_limits(&grids)?;
    }
    Ok(grids)
}
