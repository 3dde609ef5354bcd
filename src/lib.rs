//! The rulebook that rolls: it resolves a tabletop skill check, shows why, and gives its exact odds.
//!
//! A [`Library`] holds [`Book`]s, and a book holds [`Rule`]s. An [`Expression`] is dice notation. All four can be shared
//! between threads. The engine reads no file, network or clock: the caller brings the books and the dice.
//! With `default-features = false` the crate is the engine and the built-in books alone.
//!
//! # A check and its odds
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
//!
//! [`study`] gives odds over ranges of inputs, and [`Expression`] shows how to parse once and roll often.
//!
//! # Describing a rule, and being refused
//!
//! ```
//! use rollbook::{ErrorKind, Inputs, Library};
//!
//! let library = Library::new();
//! let fishing = library.rule("earthdawn/fishing")?;
//! let page = fishing.describe();
//! assert!(page.inputs.iter().any(|input| input.name == "attribute" && input.required));
//!
//! let refusal = fishing.odds(&Inputs::from_iter([("difficulty", 6)])).unwrap_err();
//! assert_eq!(refusal.kind(), ErrorKind::MissingInput);
//! assert_eq!(refusal.inputs(), ["attribute"]);
//! # Ok::<(), rollbook::Error>(())
//! ```
//!
//! # Loading a book
//!
//! ```
//! use rollbook::{HandThrown, Inputs, Library};
//!
//! let text = "extends fluid\nsetting die = 1d20";
//! let mut library = Library::new();
//! library.add_book("ours", vec![("ours/book.rules".into(), text.into())])?;
//!
//! let inputs = Inputs::from_iter([("difficulty", 15)]);
//! assert_eq!(library.rule("ours/check")?.check(&inputs, &mut HandThrown::new(&[17]))?.success, Some(true));
//! # Ok::<(), rollbook::Error>(())
//! ```
//!
//! # Your own dice
//!
//! ```
//! use rollbook::{DiceSource, Expression, Result, Wanted};
//!
//! struct Cursed;
//!
//! impl DiceSource for Cursed {
//!     fn face(&mut self, wanted: &Wanted) -> Result<i64> {
//!         Ok(wanted.die.lowest)
//!     }
//! }
//!
//! assert_eq!(Expression::parse("3d6+2")?.roll(&mut Cursed)?.total, 5);
//! # Ok::<(), rollbook::Error>(())
//! ```
//!
//! # JSON
//!
//! ```
//! use rollbook::{Generator, Library, Request};
//!
//! let request: Request = serde_json::from_str(r#"{"op": "roll", "expression": "2d6+3", "dice": [4, 5]}"#)?;
//! let reply = Library::new().answer(&request, &mut Generator::seeded(1))?;
//! assert_eq!(serde_json::to_value(reply)?["total"], 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
mod campaign;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod exchange;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod table;
#[cfg(feature = "cli")]
mod web;

pub use rollbook_engine::study;
use rollbook_engine::{base, book, compile, dice, odds, play, program, request, syntax, value};

pub use base::error::{Error, ErrorKind, Result};
pub use base::named::Named;
pub use base::source::Place;
pub use book::{
    Book, Description, Expression, InputDescription, Inputs, Library, RuleSummary, Trial, ValueDescription,
};
pub use dice::{DiceSource, Die, Face, Generator, HandThrown, Pool, Wanted};
pub use odds::{Distribution, Odds};
pub use play::{Answer, Roll};
pub use program::{Kind, Mark, Rule};
pub use request::{Cause, Operation, Refusal, Reply, Request};
/// What a [`Value::Fraction`] holds.
#[doc(no_inline)]
pub use rollbook_engine::Ratio;
/// The string of names and words. It derefs to `str`.
#[doc(no_inline)]
pub use smol_str::SmolStr;
pub use syntax::tree::MarkKind;
pub use value::Value;
