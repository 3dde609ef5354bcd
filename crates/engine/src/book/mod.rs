//! Books as users meet them: finding a rule, describing it, and asking it for a check or for odds.

mod ask;
mod describe;
mod examples;
mod expression;
mod library;
mod phrase;
mod rulebook;
mod search;
mod source;
mod trial;

pub use ask::Inputs;
pub use describe::{Description, InputDescription, RuleSummary, ValueDescription};
pub use expression::Expression;
pub use library::Library;
pub use phrase::{Phrase, TO_BEAT, input_to_beat, is_number_to_beat, is_rule_id, signed_number};
pub use rulebook::Book;
pub use trial::Trial;
