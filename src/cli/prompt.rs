use std::io::IsTerminal;
use std::sync::Arc;

use clap::CommandFactory;
use rollbook_app::reply::Completions;
use rollbook_app::{App, Request, Seat, grammar};
use rollbook_engine::{Error, ErrorKind, Result, refuse};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor, Helper, Highlighter, Hinter, Validator};

use super::args::{Cli, Command};
use super::show;
use super::terminal::{Terminal, print, report_error};

const HELP: &str =
    "Type a check as WHO SKILL vs TARGET, or any command. Tab completes, `help` lists the commands, and `quit` leaves.";

#[derive(Helper, Highlighter, Hinter, Validator)]
struct Completion(Arc<App>);

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, at: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let request = Request::Complete { line: line[..at].to_owned() };
        let Completions { kept, mut completions } = self.0.get(Seat::GameMaster, request).unwrap_or_default();
        // The prompt has a few commands more than the table.
        for command in Cli::command().get_subcommands().map(|command| command.get_name().to_owned()) {
            if command.starts_with(&line[..at]) && !completions.contains(&command) {
                completions.push(command);
            }
        }
        if let [only] = &mut completions[..] {
            only.push_str(if only.ends_with('=') { "" } else { " " });
        }
        Ok((kept.len(), completions))
    }
}

pub fn play(terminal: &Terminal) -> Result<()> {
    let failed = |cause: ReadlineError| Error::new(ErrorKind::System, format!("the terminal failed: {cause}"));
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::with_config(config).map_err(failed)?;
    editor.set_helper(Some(Completion(terminal.app.clone())));
    let overview = terminal.run(Request::Show)?.into_expected()?;
    if std::io::stdin().is_terminal() {
        print(&format!("{}\n{}", show::overview(&overview), show::aside(HELP)))?;
    }
    loop {
        let line = match editor.readline("> ") {
            Ok(line) if ["quit", "exit"].contains(&line.trim()) => return Ok(()),
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(cause) => return Err(failed(cause)),
        };
        let mut own = terminal.clone();
        if let Err(error) = run_line(line.trim().trim_start_matches("rollbook "), &mut own) {
            report_error(&error, own.json);
        }
    }
}

fn run_line(line: &str, terminal: &mut Terminal) -> Result<()> {
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    let all = Cli::command();
    let words = terminal.app.with_command(Seat::GameMaster, grammar::split(line)?, &all);
    let names_files = words.iter().any(|word| word.starts_with("--campaign") || word.starts_with("--books"));
    match super::parse(words.into_iter().map(Into::into), all)? {
        None => Ok(()),
        Some(_) if names_files => {
            refuse!(BadInput, "the prompt keeps to one campaign; give `--campaign` and `--books` to `rollbook play`")
        }
        Some(Cli { command: Some(Command::Play | Command::Batch | Command::Serve(_)), .. }) => {
            refuse!(BadInput, "run that from the shell, not from this prompt")
        }
        Some(Cli { command, options }) => {
            terminal.json |= options.json;
            super::run(command, terminal)
        }
    }
}
