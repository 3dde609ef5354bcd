//! The stored form, format 2. The JSON of these types is what a campaign's file and its export hold.
//!
//! A new field with a default, or a new variant, needs no migration. Any other change does.

mod check;
mod entry;
mod key;
mod state;

pub use check::{BoundCheck, CheckRecord, Effect, Visibility};
pub use entry::{Changed, Entry, EntryKind, Telling, Tells};
pub use key::{Key, Part};
pub use state::{
    CampaignBooks, Change, Character, Clock, Edit, End, Fact, Group, Held, Holdable, Offer, Payment, Presence,
    Revealed, Sequel, Shared,
};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
