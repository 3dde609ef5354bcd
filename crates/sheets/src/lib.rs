//! The files that users bring and take: characters as spreadsheets, odds as CSV, and books' folders.

mod books;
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

pub use books::{Books, books_of, is_rule_file, rule_text, unzip_books, zip_books};
pub use export::export;
pub use odds::{search_csv, sides_csv, table_csv};
pub use report::{ImportPreview, PreviewedCharacter, PreviewedColumn};
pub use spreadsheet::Spreadsheet;
pub use stat_block::StatBlock;
