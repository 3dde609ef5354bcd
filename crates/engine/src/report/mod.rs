//! Odds as figures and words, for any front end to lay out.

mod cells;
mod comparison;
mod figures;
mod sides;
mod spread;
mod summary;

pub use cells::{cell_text, figure_text, refusals, shade};
pub use comparison::{Comparison, notes, too_many_sides};
pub use figures::{number, percent};
pub use sides::{Names, PERCENTILES, Side, in_full, setting};
pub use spread::{Spread, View};
pub use summary::{consequences, side_by_side, takes};
