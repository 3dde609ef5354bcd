//! The checked form of a rule, which rolling and odds both walk.

mod bind;
mod eval;
mod expr;
mod input;
mod rule;
mod table;

pub use bind::Supplier;
pub use eval::{Host, Pure, eval, holds};
pub use expr::{Expr, Look, Op, Reducer, Slot};
pub use input::{Input, Kind};
pub use rule::{Act, Field, Mark, Memory, Output, Remember, Rule, Sheet, Statement, slots};
pub use table::Table;

pub use crate::syntax::tree::{Change, Lasting};
