//! A campaign's one SQLite file.

mod file;
mod ledger;
mod seats;

pub use file::{FORMAT, PAGE, Store, folder_of};
pub use seats::{Player, Seat};
