//! The rulebook that rolls: it resolves a tabletop skill check, shows why, and gives its exact odds.
//!
//! ```
//! use rollbook::{HandThrown, Inputs, Library};
//!
//! let library = Library::new();
//! let fishing = library.rule("earthdawn/fishing")?;
//! let inputs = Inputs::from_iter([("rank", 4), ("attribute", 6), ("difficulty", 6)]);
//!
//! let answer = fishing.check(&inputs, &mut HandThrown::new(&[7, 5]))?;
//! assert_eq!(answer.outcome, "good");
//! assert_eq!(answer.values["food_days"].as_i64(), Some(2));
//!
//! let chance = fishing.odds(&inputs)?.success;
//! assert!(chance.is_some_and(|chance| (chance - 5.0 / 6.0).abs() < 1e-12));
//! # Ok::<(), rollbook::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]
// The engine's hooks for campaigns have no caller without them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
mod book;
#[cfg(feature = "cli")]
mod campaign;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
mod dice;
#[cfg(feature = "cli")]
mod exchange;
mod odds;
mod play;
mod program;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod store;
pub mod study;
mod syntax;
#[cfg(feature = "cli")]
mod table;
mod value;
#[cfg(feature = "cli")]
mod web;

pub use base::error::{Error, ErrorKind, Result};
pub use base::named::Named;
pub use base::source::Place;
pub use book::{
    Book, Description, Expression, InputDescription, Inputs, Library, Operation, Reply, Request, RuleSummary, Trial,
    ValueDescription,
};
pub use dice::{DiceSource, Die, Face, Generator, HandThrown, Pool, Wanted};
pub use odds::{Distribution, Odds};
pub use play::{Answer, Roll};
pub use program::{Kind, Mark, Rule};
pub use syntax::tree::MarkKind;
pub use value::Value;
