//! Spreadsheets: characters from them and back, and odds as CSV.

mod cell;
mod delimited;
mod export;
mod grid;
mod headings;
mod layout;
mod odds;
mod ods;
mod report;
mod roster;
mod sides;
mod spreadsheet;
mod stat_block;
mod workbook;
mod xlsx;

pub use export::export;
pub use odds::{search_csv, sides_csv, table_csv};
pub use report::{ImportPreview, PreviewedCharacter, PreviewedColumn};
pub use spreadsheet::Spreadsheet;
pub use stat_block::StatBlock;
