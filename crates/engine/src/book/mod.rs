//! Books as users meet them: finding a rule, describing it, and asking it for a check or for odds.

mod ask;
mod describe;
mod examples;
mod expression;
mod form;
mod library;
mod mentions;
mod rulebook;
mod search;
mod source;
mod trial;
mod words;

pub use ask::Inputs;
pub use describe::{Description, InputDescription, RuleSummary, ValueDescription};
pub use expression::Expression;
pub use form::{Field, Form, Standing};
pub use library::Library;
pub use mentions::Mention;
pub use rulebook::Book;
pub use trial::Trial;
