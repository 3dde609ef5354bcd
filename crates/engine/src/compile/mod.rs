//! Tree to program: names are resolved, types checked, and parts and functions spliced in.

mod calls;
mod contents;
mod events;
mod expressions;
mod inputs;
mod lookups;
mod notation;
mod rule;
mod scope;
mod sheet;
mod statements;
mod table_calls;
mod table_statements;
mod tables;
mod types;

pub use contents::{Contents, Entry, Space};
pub use events::{compile_conditions, compile_word, listed_words};
pub use notation::{Formula, compile_notation};
pub use rule::{check_declaration, compile_rule};
pub use sheet::compile_sheet;
