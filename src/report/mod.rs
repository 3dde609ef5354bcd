//! Figures and wording that the terminal and the web pages share.

mod figures;
mod summary;

pub use figures::{number, percent};
pub use summary::{bins, consequences, takes};
