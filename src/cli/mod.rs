//! The `rollbook` command.

mod args;
mod batch;
mod books;
mod campaign_odds;
mod campaigns;
mod checks;
mod context;
mod files;
#[cfg(fuzzing)]
#[allow(missing_docs)]
pub mod fuzzing;
mod hand;
mod odds;
mod odds_args;
mod progress;
mod prompt;
mod serve;
mod shell;
mod show;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::context::Context;
use crate::{Error, ErrorKind, Result, table};

/// Runs the command line, and gives its exit status.
pub fn main() -> ExitCode {
    let words = std::env::args_os().map(|word| word.to_str().map_or(word.clone(), |text| table::shielded(text).into()));
    let words: Vec<OsString> = words.collect();
    let json = words.contains(&OsString::from("--json"));
    let ran = match Cli::try_parse_from(words) {
        Ok(cli) => Context::new(&cli.options).and_then(|mut context| run(cli.command, &mut context)),
        Err(usage) if usage.use_stderr() => Err(table::refusal(&usage)),
        Err(help) => help.print().map_err(context::output_failed),
    };
    let Err(error) = ran else { return ExitCode::SUCCESS };
    report_error(&error, json);
    if error.kind() == ErrorKind::System { 1.into() } else { 2.into() }
}

fn report_error(error: &Error, json: bool) {
    if json {
        let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(crate::Refusal::from(error)));
    }
    show::complain(error);
}

fn run(command: Option<Command>, context: &mut Context) -> Result<()> {
    match command {
        None => context.print(&show::welcome()),
        Some(Command::Odds(args)) => odds::odds(&args, context),
        Some(Command::Table(table::Command::Check(check))) if check.words[0].contains('/') => {
            context.look_for_book(&check.words[0])?;
            checks::check(&check, context)
        }
        Some(Command::Table(command)) => campaigns::record(&command, context),
        Some(Command::New { book, settings }) => campaigns::new(&book, &settings, context),
        Some(Command::Play) => prompt::play(context),
        Some(Command::Serve(options)) => serve::serve(&options, context),
        Some(Command::Show(what)) => campaigns::show(&what, context),
        Some(Command::Log(log)) => campaigns::log(&log, context),
        Some(Command::Luck { name }) => campaigns::luck(name.as_deref(), context),
        Some(Command::Import { file, npc }) => files::import(&file, npc, context),
        Some(Command::Export { file, force }) => files::export(file.as_deref(), force, context),
        Some(Command::Roll(roll)) => checks::roll(roll, context),
        Some(Command::Rules { words }) => books::rules(&words.join(" "), context),
        Some(Command::Completions { shell }) => shell::completions(shell, context),
        Some(Command::Man) => shell::man(context),
        Some(Command::Batch) => batch::batch(context),
        Some(Command::Book(command)) => books::book(command, context),
    }
}
