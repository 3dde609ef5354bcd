use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::cell;
use super::grid::{Grid, within_limits};
use rollbook_engine::limits;
use rollbook_engine::{Error, ErrorKind, Result, refuse};

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadInput, format!("it cannot be read as a workbook ({cause})"))
        .with_hint("save it again as .xlsx with no password, or as CSV")
}

/// Each tab that is in view.
pub fn tabs(bytes: &[u8]) -> Result<Vec<Grid>> {
    measure(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    if sheets.len() > limits::WORKBOOK_TABS {
        refuse!(Limit, "a workbook may have at most {} tabs; split it", limits::WORKBOOK_TABS);
    }
    let mut grids = Vec::new();
    for sheet in sheets {
        // Cell by cell, since one stray cell far away would make a whole range huge.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let mut grid = Grid::of_tab(sheet.name);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let text = match cell.value {
                DataRef::Empty if cell.formula.is_some() => cell::UNCALCULATED.to_owned(),
                DataRef::Float(number) => cell::of_float(number),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => cell::DATE.to_owned(),
                other => calamine::Data::from(other).to_string(),
            };
            grid.push(u64::from(cell.pos.0) + 1, cell.pos.1 as usize, &text, 0)?;
        }
        grids.push(grid);
        within_limits(&grids)?;
    }
    Ok(grids)
}

/// Unpacks it to nowhere, since the sizes that a zip file states may be false.
fn measure(bytes: &[u8]) -> Result<()> {
    let (mut archive, mut left) =
        (zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, limits::UNPACKED_BYTES);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        match left.checked_sub(io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?) {
            Some(less) => left = less,
            None => refuse!(Limit, "it unpacks to over {} MB; save it as CSV", limits::UNPACKED_BYTES / 1_000_000),
        }
    }
    Ok(())
}
