//! A campaign: sheets, a clock and memories, changed only by entries in a journal.
//!
//! The state is a map from [`Key`] to JSON. Each [`Entry`] lists the keys that it read, and those that it changed with
//! their values before and after. So the state is a fold of the journal, and undoing is putting the old values back.

mod case;
mod characters;
mod check;
mod clerk;
mod clock;
mod cup;
mod entry;
mod fact;
mod journal;
mod key;
mod luck;
mod memory;
mod mistakes;
mod places;
mod players;
mod procedures;
mod reader;
mod requests;
mod setup;
mod skills;
mod views;

pub use case::{Attempt, Case};
pub use characters::{Character, matched, typed};
pub use clock::Clock;
pub use cup::Cup;
pub use entry::{Changed, Entry, Kind, Logged, LoggedCheck, Told, Visibility};
pub use fact::Fact;
pub use journal::{Campaign, Ledger, damaged};
pub use key::Key;
pub use luck::{DieLuck, Luck};
pub use players::{PlayerView, SkillButton};
pub use requests::veiled;
pub use setup::Shelved;
pub use views::{FieldDescription, Fields, MemoryDescription, Overview, Remembered, SheetView};
