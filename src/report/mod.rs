//! CSV and charts that the terminal and the web pages share.

mod chart;
mod recap;
mod sheet;

pub use chart::{Chart, Shape};
pub use recap::{escaped, recap};
pub use rollbook_engine::report::*;
pub use sheet::{search_csv, sides_csv, spreadsheet_text, table_csv};

pub fn view_parser() -> impl clap::builder::TypedValueParser<Value = View> {
    let names = clap::builder::PossibleValuesParser::new(View::ALL.map(View::name));
    clap::builder::TypedValueParser::map(names, |name| View::named(&name).unwrap_or_default())
}
