//! Dice: what a term such as `4d6kh3` means, where faces come from, and how a pool is thrown.

mod pool;
mod source;
mod term;
mod throw;

pub use pool::Pool;
pub use source::{DiceSource, Die, Face, Generator, HandThrown, Wanted};
pub use term::{Condition, Explosion, Keep, Modifiers, Sort, Term, kept_range};
pub use throw::{DiceThrower, keep};
