//! The `rollbook` command. It turns arguments and lines into requests, and draws the replies in a terminal.

mod cli;

use std::process::ExitCode;

/// Windows gives a program's first thread too small a stack for the longest expression.
fn main() -> ExitCode {
    match std::thread::Builder::new().stack_size(rollbook_engine::limits::STACK_BYTES).spawn(cli::main) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        Err(_) => cli::main(),
    }
}
