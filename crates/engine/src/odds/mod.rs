//! Every path through a rule or an expression, merged into exact distributions.
//!
//! `dense`, `pools` and `keeps` hold the mathematics of dice. `chance` gives an expression's distribution.
//! A rule is cut down to its inputs in `plan`, and `walk` takes a crowd of states through it.

mod answer;
mod budget;
mod chance;
mod combine;
mod convolution;
mod crowd;
mod dense;
mod distribution;
mod extremes;
mod keeps;
mod liveness;
mod plan;
mod pools;
mod shifts;
mod split;
mod stretches;
mod tally;
mod walk;

pub use answer::{Odds, chance_of, of_formula, of_rule};
pub use distribution::Distribution;
