//! What every stage shares: errors, limits, places in a text, and wording.

pub mod error;
pub mod limits;
pub mod mend;
pub mod named;
pub mod source;
pub mod wording;
