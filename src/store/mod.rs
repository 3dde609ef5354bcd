//! A campaign's one SQLite file.

mod file;
mod ledger;

pub use file::{FORMAT, PAGE, Store, folder_of};
