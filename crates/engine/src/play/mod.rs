//! One path through a rule or an expression, with its explanation.

mod answer;
mod explanation;
mod formula;
mod narrator;
mod run;
mod secrecy;

pub use answer::{Aftermath, Answer, Effect, Pause, Played, Roll};
pub use explanation::{
    Addend, Comparison, Explanation, Headline, LookUp, MarkedExplanation, MarkedStep, Step, Sum, Throw,
};
pub use formula::roll;
pub use run::{Options, play, play_in_steps, why_unthrown};
pub use secrecy::Hidden;
