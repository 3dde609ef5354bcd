//! The `rollbook` command.

mod args;
mod batch;
mod books;
mod checks;
mod context;
mod odds;
mod odds_args;
mod progress;
mod show;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::context::Context;
use crate::{Error, ErrorKind, Result};

/// Runs the command line, and gives its exit status.
pub fn main() -> ExitCode {
    let words = args::shielded(std::env::args_os());
    let json = words.contains(&OsString::from("--json"));
    let ran = match Cli::try_parse_from(words) {
        Ok(cli) => Context::new(&cli.options).and_then(|mut context| run(cli.command, &mut context)),
        Err(usage) if usage.use_stderr() => Err(args::refusal(&usage)),
        Err(help) => help.print().map_err(context::output_failed),
    };
    let Err(error) = ran else { return ExitCode::SUCCESS };
    if json {
        let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(batch::Refusal::of(&error)));
    }
    show::complain(&error);
    exit_status(&error).into()
}

fn exit_status(error: &Error) -> u8 {
    if error.kind() == ErrorKind::System { 1 } else { 2 }
}

fn run(command: Option<Command>, context: &mut Context) -> Result<()> {
    match command {
        None => context.print(&show::welcome()),
        Some(Command::Check(check)) => checks::check(check, context),
        Some(Command::Odds(args)) => odds::odds(&args, context),
        Some(Command::Roll(roll)) => checks::roll(roll, context),
        Some(Command::Rules { words }) => books::rules(&words.join(" "), context),
        Some(Command::Batch) => batch::batch(context),
        Some(Command::Book(command)) => books::book(command, context),
    }
}
