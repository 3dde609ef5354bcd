//! The checked form of a rule, which rolling and odds both walk.

mod bind;
mod eval;
mod expr;
mod input;
mod lookup_table;
mod roles;
mod rule;
mod sheet;

pub use bind::{NothingKnown, Supplier};
pub use eval::{Host, Pure, eval, holds};
pub use expr::{Aspect, Expr, Look, Op, Reducer, Slot};
pub use input::{Input, Kind};
pub use lookup_table::LookupTable;
pub use roles::{Role, USUAL_CHECK, USUAL_REST_MINUTES, is_own_throw};
pub use rule::{Act, AtTable, Cast, Mark, Output, Remember, Rule, Say, SayKind, Statement, slots};
pub use sheet::{Condition, EventHeading, Field, KeyKind, Memory, Sense, Sheet, Trigger, Word};

pub use crate::syntax::tree::{Change, Lasting, Occasion};
