//! The one application under every front end.
//!
//! A front end turns what its user did into a [`Request`], hands it to [`App::run`] with the [`Seat`] that it came
//! from, and draws the [`Reply`]. What each seat may do and see is decided here, and nowhere above.

mod app;
mod batch;
mod books;
mod call;
mod campaigns;
mod card;
mod files;
pub mod grammar;
mod hosting;
mod house_rules;
mod newcomers;
mod odds;
mod pending_throws;
mod permissions;
mod picking;
mod plain_words;
mod player;
mod preview;
mod recap;
mod recording;
pub mod reply;
mod request;
mod rule_page;
mod seating;
mod session;
mod world;

pub use app::{App, Output};
pub use batch::LINE_BYTES;
pub use call::{Call, Dice, Message, Purpose};
pub use files::{FileFormat, unwritten};
pub use grammar::{ChartKind, Drawing};
pub use hosting::Admission;
pub use player::ME;
pub use reply::Reply;
pub use request::{
    BookFiles, CheckRequest, ImportRequest, Introduction, OddsRequest, Pick, Request, RuleChange, SearchRequest,
    SeenBy, Side,
};
pub use rollbook_campaign::{LogRange, Manner, Phrase, Presence, Span, Visibility, Who};
pub use rollbook_sheets::{is_rule_file, rule_text};
pub use rollbook_store::{Player, Seat};
#[cfg(not(target_family = "wasm"))]
pub use rollbook_store::{folder_of, sync_name};
#[cfg(target_family = "wasm")]
pub use rollbook_store::{leave_files, take_files};
#[cfg(not(target_family = "wasm"))]
pub use world::System;
pub use world::World;
