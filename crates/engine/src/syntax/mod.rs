//! Text to tree. Dice notation and rule files share one grammar of expressions.
//!
//! `docs/language.md`, `docs/language-campaigns.md` and `docs/notation.md` give every form.
//!
//! There is no separate lexer, because spaces matter in a dice term: `5d10>7` and `5d10 > 7` differ.

mod campaigns;
mod declarations;
mod dice;
mod expressions;
mod inputs;
mod parser;
mod primaries;
mod statements;
mod times;
pub mod tree;

pub use declarations::parse_file;
pub use expressions::parse_notation;
