//! Exact odds of a rule or an expression. `docs/how-odds-work.md` explains the method.
//!
//! `dense`, `pools` and `keeps` hold the mathematics of dice, and `evaluator` gives an expression's distribution.
//! `plan` specialises a rule to its inputs, and `walk` runs the plan on every state that the dice can lead to.

mod answer;
mod budget;
mod builder;
mod combine;
mod convolution;
mod dense;
mod distribution;
mod evaluator;
mod extremes;
mod keeps;
mod liveness;
mod loops;
mod piecewise_linear;
mod plan;
mod pools;
mod shifts;
mod split;
mod states;
mod walk;

pub use answer::{Odds, chance_of, of_formula, of_rule};
pub use distribution::Distribution;
