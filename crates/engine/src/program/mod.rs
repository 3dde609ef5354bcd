//! The checked form of a rule, which rolling and odds both walk.

mod bind;
mod eval;
mod expr;
mod input;
mod lookup_table;
mod roles;
mod rule;

pub use bind::{NothingKnown, Supplier};
pub use eval::{Host, Pure, eval, holds};
pub use expr::{Expr, Look, Op, Reducer, Slot};
pub use input::{Input, Kind};
pub use lookup_table::LookupTable;
pub use roles::{Role, USUAL_CHECK, USUAL_REST_MINUTES, is_own_throw};
pub use rule::{Act, Field, KeyKind, Mark, Memory, Output, Remember, Rule, Say, SayKind, Sheet, Statement, slots};

pub use crate::syntax::tree::{Change, Lasting};
