//! A campaign's one SQLite file, with its backups, migrations and export, and the file of the web table's links.

mod archive;
mod backups;
mod file;
mod format_1;
mod ledger;
mod seats;
mod table_file;
mod upgrade;
mod watch;

pub use archive::{archive, restore};
pub use backups::{Backup, backed_up_files, backups_of, restore_closed};
pub use file::{Access, FORMAT, Store, folder_of, sync_name};
pub use ledger::Sqlite;
pub use seats::{Player, Receipt, Seat, TAPS};
pub use table_file::{Claim, Links, Served, TableFile};
pub use watch::{Disturbance, Mark};
