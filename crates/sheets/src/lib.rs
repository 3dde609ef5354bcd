//! Spreadsheets: characters from them and back, and odds as CSV.

mod cell;
mod columns;
mod grid;
mod odds;
mod roster;
mod workbook;

pub use odds::{search_csv, sides_csv, table_csv};
use rollbook_campaign::{Campaign, Logged};
use rollbook_engine::Result;
use rollbook_engine::wording::quoted;
pub use roster::export;

/// Reads characters from a spreadsheet as one entry. `npc` holds for new characters whose rows do not say.
/// After an error the transaction must be dropped.
pub fn import(file: &str, bytes: &[u8], is_workbook: bool, npc: bool, campaign: &mut Campaign) -> Result<Logged> {
    // A workbook is a zip file, whatever it has been renamed to.
    let grids = if is_workbook || bytes.starts_with(b"PK\x03\x04") {
        workbook::tabs(bytes)
    } else {
        grid::delimited(bytes, |grid| columns::header(grid, campaign).map(|found| found.1)).map(|grid| vec![grid])
    };
    roster::enrol(file, &grids.map_err(|fault| fault.within(&quoted(file)))?, npc, campaign)
}
