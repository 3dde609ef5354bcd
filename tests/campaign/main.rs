//! Campaigns, through the real command. Each command is a process of its own, so all that is remembered is on disk.

mod checks;
mod durability;
mod earthdawn;
mod fluid;
mod format;
mod immortal;
mod in_and_out;
mod mistakes;
mod prompt;
mod secrets;
mod spreadsheets;
#[allow(dead_code, reason = "the engine's tests use the rest")]
#[path = "../engine/support.rs"]
mod support;
mod table;
