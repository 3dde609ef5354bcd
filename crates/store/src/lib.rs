//! A campaign's one SQLite file, with its backups, migrations and export, and the file of the web table's links.

mod archive;
mod backups;
mod disk;
mod file;
mod format_1;
mod ledger;
mod mark;
mod seats;
mod table_file;
mod upgrade;

pub use archive::{archive, restore, restore_file};
pub use backups::{Backup, backed_up_files, backups_of, restore_closed};
#[cfg(not(target_family = "wasm"))]
pub use disk::sync_name;
pub use disk::{Claim, Disturbance, exists, files_in, folder_of, shown_folder};
#[cfg(target_family = "wasm")]
pub use disk::{leave_files, take_files};
pub use file::{Access, FORMAT, Store};
pub use ledger::Sqlite;
pub use mark::Mark;
pub use seats::{Player, Receipt, Seat, TAPS};
pub use table_file::{Links, Served, TableFile};
