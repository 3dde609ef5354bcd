mod args;
mod batch;
mod books;
mod files;
mod folders;
mod hand;
mod progress;
mod prompt;
mod serve;
mod shell;
mod show;
mod start;
mod terminal;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use rollbook_app::{Request, Seat, grammar};
use rollbook_engine::{ErrorKind, Result};

use self::args::{Cli, Command};
use self::terminal::{Terminal, USUAL_FILE, output_failed, report_error};

/// Runs the command line, and gives its exit status.
pub fn main() -> ExitCode {
    let json = std::env::args_os().any(|word| word == "--json");
    let is_double_click = std::env::args_os().len() == 1 && start::is_double_click();
    let words = std::env::args_os().skip(1).chain(is_double_click.then(|| "start".into()));
    let ran = parse(words, Cli::command()).and_then(|cli| {
        let Some(Cli { command, options }) = cli else { return Ok(()) };
        let is_in_documents = matches!(command, Some(Command::Start)) && options.campaign.is_none();
        let usual = if is_in_documents { start::first_campaign()? } else { USUAL_FILE.into() };
        // Freeing a book piece by piece takes longer than a check does, and the program is about to end.
        run(command, &ManuallyDrop::new(Terminal::new(&options, usual)?))
    });
    let Err(error) = ran else { return ExitCode::SUCCESS };
    report_error(&error, json);
    if is_double_click {
        start::show_failure(&error);
    }
    if error.kind() == ErrorKind::System { 1.into() } else { 2.into() }
}

/// None if the words asked for help, which has then been printed.
fn parse(words: impl IntoIterator<Item = OsString>, all: clap::Command) -> Result<Option<Cli>> {
    let words = ["rollbook".into()].into_iter().chain(grammar::arranged(words, &all));
    match all.try_get_matches_from(words).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => Ok(Some(cli)),
        Err(usage) if usage.use_stderr() => Err(grammar::refusal(&usage)),
        Err(help) => help.print().map(|()| None).map_err(output_failed),
    }
}

fn run(command: Option<Command>, terminal: &Terminal) -> Result<()> {
    match command {
        None => terminal::print(&show::welcome()),
        Some(Command::Shared(mut command)) => {
            if terminal.json {
                command.whole_log_unless_cut();
            }
            let (call, drawing) = terminal.app.call_for(Seat::GameMaster, command)?;
            terminal.answer(call, drawing)
        }
        Some(Command::New { book, settings }) => {
            let settings = grammar::fields(&settings)?;
            terminal.ask(Request::New { book, settings, sample: false, beside: false })
        }
        Some(Command::Play) => prompt::play(terminal),
        Some(Command::Serve(options)) => serve::serve(options, terminal),
        Some(Command::Start) => start::start(terminal),
        Some(Command::Import(import)) => files::import(import, terminal),
        Some(Command::Export { file, force }) => files::export(file.as_deref(), force, terminal),
        Some(Command::Completions { shell }) => shell::completions(shell, terminal),
        Some(Command::Man) => shell::man(),
        Some(Command::Batch) => batch::batch(&terminal.app),
        Some(Command::Book(command)) => books::book(command, terminal),
    }
}
