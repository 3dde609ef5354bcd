//! Text to tree. Dice notation and rule files share one grammar of expressions.
//!
//! ```text
//! file        = { { "## prose" } { mark } declaration }
//! declaration = "book" TEXT | "extends" ID | "train" ID | "reroll" NAME "=" expression
//!             | "role" NAME "=" NAME,... | "rest" expression UNIT
//!             | "scale" NAME "{" WORD,... "}" | "table" NAME "(" NAME,... ")" rows | "amend" NAME rows
//!             | "fn" NAME "(" NAME,... ")" ( "=" expression | "{" { "let" NAME "=" expression } expression "}" )
//!             | [ "common" ] "part" NAME [ "(" NAME,... ")" ] block | "rule" ID TEXT block
//!             | "setting" NAME input | "sheet" TEXT "{" { NAME,... [ "per" "subject" ] input } "}"
//!             | "memory" NAME "(" NAME,... ")" input [ lasting ]
//! input       = [ ":" kind [ "?" ] ] { "or" NAME } [ "=" expression ] [ TEXT ]
//!               [ "from" expression ] [ "by" "name" expression ]
//! statement   = [ "open" ] ( "input" NAME input | "let" NAME "=" expression | "value" NAME "=" expression [ TEXT ] )
//!             | "if" expression block [ "else" ( block | if ) ] | "for" NAME "in" expression block
//!             | "repeat" block [ "until" expression ] | "pause" TEXT [ "chance" expression ] "else" block
//!             | "example" ... | "secret" | "also" WORD,... | "retired" TEXT | mark [ "if" expression ]
//!             | simple [ "if" expression ]
//! simple      = NAME ( "=" | "+=" | "-=" ) expression | "use" NAME [ "(" expression,... ")" ]
//!             | ( "succeed" | "fail" | "finish" | "tell" | "refuse" | "forbid" | "forget" ) expression
//!             | "say" expression [ "comparing" expression "with" expression ] | "need" NAME | "stop" | "break"
//!             | "remember" place ( "=" | "+=" | "-=" ) expression [ lasting [ "then" ID ] ]
//! expression  = loosest first: if-then-else, or, and, not, comparisons and in, ??, .., + -, as, * / // %, -, **
//! ```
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
