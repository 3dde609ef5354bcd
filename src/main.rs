//! The `rollbook` command. It turns arguments and lines into requests, and draws the replies in a terminal.

mod cli;

use std::process::ExitCode;

/// Windows gives a program too small a stack for the longest expression. A thread would have room too, but the C
/// library grows a second thread's heap a page at a time, which slows every command.
fn main() -> ExitCode {
    stacker::grow(rollbook_engine::limits::STACK_BYTES, cli::main)
}
