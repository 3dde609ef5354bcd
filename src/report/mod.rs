//! Figures, wording, CSV and charts that the terminal and the web pages share.

mod cells;
mod chart;
mod comparison;
mod figures;
mod recap;
mod sheet;
mod spread;
mod summary;

pub use cells::{cell_text, figure_text, refusals, shade};
pub use chart::{Chart, Shape};
pub use comparison::{Compared, Names, PERCENTILES, Side, in_full, setting};
pub use figures::{number, percent};
pub use recap::{escaped, recap};
pub use sheet::{search_csv, sides_csv, spreadsheet_text, table_csv};
pub use spread::{Spread, View};
pub use summary::{consequences, takes};
