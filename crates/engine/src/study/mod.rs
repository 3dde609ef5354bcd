//! Odds over many values of a rule's inputs: tables, and the value that gives a wanted chance.
//!
//! ```
//! use rollbook_engine::study::{Goal, Search, Subject};
//! use rollbook_engine::{Inputs, Library};
//!
//! let library = Library::new();
//! let inputs = Inputs::from_iter([("rank", "0..10"), ("attribute", "6"), ("difficulty", "6")]);
//! let subject = Subject::of_rule(library.rule("earthdawn/fishing")?, &inputs)?;
//! let table = subject.sweep()?.table(None, &mut |_, _| {})?;
//!
//! let search = Search::new(&table, Goal::Lowest, "80%")?;
//! assert_eq!(search.findings[0].found.as_ref().and_then(|found| found.value.as_i64()), Some(4));
//! # Ok::<(), rollbook_engine::Error>(())
//! ```

mod axis;
mod leads;
mod measure;
mod search;
mod subject;
mod sweep;
mod table;
mod workers;

pub use axis::Axis;
pub use leads::{Lead, Leads};
pub use measure::{Figure, Measure};
pub use search::{Finding, Goal, Point, Search};
pub use subject::Subject;
pub use sweep::{Progress, Refused, Row, Rows, Sweep};
pub use sweep::{entries, room_for};
pub use table::{Cell, Table};
