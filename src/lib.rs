//! The rulebook that rolls: it resolves a tabletop skill check, shows why, and gives its exact odds.
//!
//! A [`Library`] holds [`Book`]s, and a book holds [`Rule`]s. An [`Expression`] is dice notation. All four can be shared
//! between threads. The engine reads no file, network or clock: the caller brings the books and the dice.
//! With `default-features = false` the crate is the engine and the built-in books alone. The feature `campaigns` adds
//! the module `app`.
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
#![warn(missing_docs)]

/// What a [`Value::Fraction`] holds.
#[doc(no_inline)]
pub use rollbook_engine::Ratio;
/// The string of names and words. It derefs to `str`.
#[doc(no_inline)]
pub use rollbook_engine::SmolStr;
#[doc(inline)]
pub use rollbook_engine::{
    Answer, Book, Cause, Description, DiceSource, Die, Distribution, Error, ErrorKind, Explanation, Expression, Face,
    Generator, HandThrown, Headline, InputDescription, Inputs, Kind, Library, Mark, MarkKind, Mend, Named, Odds,
    Operation, Place, Pool, Refusal, Reply, Request, Result, Role, Roll, Rule, RuleSummary, Step, Trial, Value,
    ValueDescription, Wanted, study,
};

/// Campaigns, through the application that the command line and the web table stand on.
///
/// ```
/// use rollbook::Library;
/// use rollbook::app::reply::Entries;
/// use rollbook::app::{App, CheckRequest, Request, Seat, System};
///
/// // With no file, the campaign is kept in memory.
/// let app = App::new(Library::new(), None, System);
/// let new = Request::New { book: "earthdawn".into(), settings: Default::default(), sample: true, beside: false };
/// app.run(Seat::GameMaster, new)?;
///
/// let mut check = CheckRequest::new("ana", "conversation");
/// check.with.against.push("grum".into());
/// let made: Entries = app.get(Seat::GameMaster, Request::Check(check))?;
/// assert_eq!(made.entries[0].check.as_ref().unwrap().explanation.title, "Ana: Conversation vs Grum");
///
/// app.run_line(Seat::GameMaster, "wait 1h")?;
/// # Ok::<(), rollbook::Error>(())
/// ```
#[cfg(feature = "campaigns")]
pub mod app {
    #[cfg(not(target_family = "wasm"))]
    pub use rollbook_app::System;
    pub use rollbook_app::{
        App, BookFiles, Call, CheckRequest, Dice, Drawing, ImportRequest, Introduction, LogRange, Manner, Message,
        OddsRequest, Output, Phrase, Pick, Player, Presence, Purpose, Reply, Request, SearchRequest, Seat, SeenBy,
        Side, Span, Visibility, Who, World, reply,
    };
}
