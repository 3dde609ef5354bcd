//! A campaign's one SQLite file: its journal, its links to the web table, its migrations and its export.

mod archive;
mod file;
mod format_1;
mod ledger;
mod seats;
mod upgrade;

pub use archive::{archive, restore};
pub use file::{Access, FORMAT, Store, folder_of};
pub use ledger::Sqlite;
pub use seats::{Player, Receipt, Seat, TAPS};
