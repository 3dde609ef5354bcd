//! A campaign: sheets, a clock and memories, changed only by entries in a journal.
//!
//! The state maps each [`Key`] to what it holds. Each [`Entry`](stored::Entry) lists the keys that it
//! read, and those that it changed with their values before and after. So the state follows from the journal, and
//! undoing is putting the old values back. Where all this is kept is the business of a [`Ledger`].

mod asking;
mod attempt;
mod binding;
mod campaign;
mod casting;
mod characters;
mod check;
mod clock;
mod conditions;
mod effects;
mod fact;
mod groups;
mod labels;
mod ledger;
mod logged;
mod luck;
mod memory;
mod mistakes;
mod money;
mod news;
mod notes;
mod odds;
mod overruling;
mod places;
mod plain_dice;
mod players;
mod procedures;
mod reader;
mod redo;
mod refusals;
mod replay_dice;
mod resolver;
mod setup;
mod sheets;
mod skills;
pub mod stored;
mod time;
mod told;
mod training;
mod views;
mod volunteering;
mod words;

pub use asking::{AskedRoll, veiled};
pub use attempt::{Attempt, Manner, Phrase, Settled, Who};
pub use binding::subject;
pub use campaign::Campaign;
pub use characters::matched;
pub use clock::Span;
pub use groups::GroupView;
pub use ledger::{Family, Ledger, damaged};
pub use logged::{LogRange, Logged, LoggedCheck, Reach};
pub use luck::{DieLuck, Luck};
pub use money::OpenOffer;
pub use odds::CheckOdds;
pub use players::{Asked, PlayerView, SkillButton};
pub use replay_dice::ReplayDice;
pub use stored::{CampaignBooks, Character, EntryKind, Key, Visibility};
pub use time::Resting;
pub use told::Told;
pub use views::{FieldDescription, Fields, MemoryDescription, Overview, Remembered, SheetView};
