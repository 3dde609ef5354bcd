//! Text to rule, and a rule to a check or to its odds. It reads no file, clock or entropy, and knows no game.
//!
//! The names at the top level are those that the `rollbook` package makes public. The modules serve the other crates
//! of the workspace.

pub mod authoring;
pub mod base;
pub mod book;
mod compile;
pub mod dice;
pub mod odds;
pub mod play;
pub mod program;
pub mod report;
pub mod request;
pub mod study;
mod syntax;
pub mod value;

pub use base::error::{Error, ErrorKind, Result};
pub use base::mend::Mend;
pub use base::named::Named;
pub use base::source::Place;
pub use base::{limits, wording};
pub use book::{
    Book, Description, Expression, InputDescription, Inputs, Library, RuleSummary, Trial, ValueDescription,
};
pub use dice::{DiceSource, Die, Face, Generator, HandThrown, Pool, Wanted};
pub use num_rational::Ratio;
pub use odds::{Distribution, Odds};
pub use play::{Answer, Explanation, Headline, Roll, Step};
pub use program::{Kind, Mark, Role, Rule};
pub use request::{Cause, Operation, Refusal, Reply, Request};
pub use smol_str::SmolStr;
pub use syntax::tree::MarkKind;
pub use value::Value;
