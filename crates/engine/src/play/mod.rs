//! One path through a rule or an expression, with its explanation.

mod answer;
mod formula;
mod narrator;
mod run;
mod secrecy;

pub use answer::{Answer, Effect, OpenPart, Pause, Played, Roll};
pub use formula::roll;
pub use run::{Options, play};
