//! Odds as figures and words, for any front end to lay out.

mod cells;
mod comparison;
mod figures;
mod spread;
mod summary;

pub use cells::{cell_text, figure_text, refusals, shade};
pub use comparison::{Compared, Names, PERCENTILES, Side, in_full, setting};
pub use figures::{number, percent};
pub use spread::{Spread, View};
pub use summary::{consequences, takes};
