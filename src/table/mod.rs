//! What is typed at the table. The command line, the prompt and the web page's command bar share this grammar.

mod complete;
mod grammar;
mod run;

pub use complete::complete;
pub use grammar::{Check, Command, Dice, Line, refusal, shielded, words_of};
pub use run::{fields, fresh_dice, perform};
