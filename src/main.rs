//! The `rollbook` command. It turns arguments and lines into requests, and draws the replies in a terminal.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
