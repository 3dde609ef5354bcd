use std::cell::RefCell;
use std::io::IsTerminal;

use clap::{CommandFactory, Parser};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor, Helper, Highlighter, Hinter, Validator};

use super::args::{Cli, Command};
use super::context::{Context, output_failed};
use super::show;
use crate::base::error::refuse;
use crate::store::Store;
use crate::table::{complete, refusal, words_of};
use crate::{Error, ErrorKind, Result};

#[derive(Helper, Highlighter, Hinter, Validator)]
struct Completion {
    store: RefCell<Store>,
    grammar: clap::Command,
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, at: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, mut choices) =
            self.store.borrow_mut().read(|campaign| complete(campaign, &line[..at], &self.grammar)).unwrap_or_default();
        if let [only] = &mut choices[..] {
            only.push_str(if only.ends_with('=') { "" } else { " " });
        }
        Ok((start, choices))
    }
}

pub fn play(context: &mut Context) -> Result<()> {
    let failed = |cause: ReadlineError| Error::new(ErrorKind::System, format!("the terminal failed: {cause}"));
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::with_config(config).map_err(failed)?;
    editor.set_helper(Some(Completion { store: context.store()?.another()?.into(), grammar: Cli::command() }));
    if std::io::stdin().is_terminal() {
        let overview = context.store()?.read(|campaign| campaign.overview())?;
        let help = "Type a check as WHO SKILL vs TARGET, or any command. Tab completes, `help` lists the commands, and `quit` leaves.";
        context.print(&format!("{}\n{}", show::overview(&overview), show::aside(help)))?;
    }
    let (grammar, json) = (Cli::command(), context.json);
    loop {
        let line = match editor.readline("> ") {
            Ok(line) if ["quit", "exit"].contains(&line.trim()) => return Ok(()),
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(cause) => return Err(failed(cause)),
        };
        context.json = json;
        if let Err(error) = run_line(line.trim().trim_start_matches("rollbook "), &grammar, context) {
            super::report_error(&error, context.json);
        }
    }
}

fn run_line(line: &str, grammar: &clap::Command, context: &mut Context) -> Result<()> {
    let mut words = words_of(line, grammar)?;
    if words.is_empty() {
        return Ok(());
    }
    if words[0] == "check"
        && !line.starts_with("check")
        && line.contains(['d', 'D'])
        && crate::Expression::parse(line).is_ok()
    {
        words[0] = "roll".to_owned();
    }
    let names_files = words.iter().any(|word| word.starts_with("--campaign") || word.starts_with("--books"));
    match Cli::try_parse_from(std::iter::once("rollbook".to_owned()).chain(words)) {
        Ok(_) if names_files => {
            refuse!(BadInput, "the prompt keeps to one campaign; give `--campaign` and `--books` to `rollbook play`")
        }
        Ok(Cli { command: Some(Command::Play | Command::Batch | Command::Serve(_)), .. }) => {
            refuse!(BadInput, "run that from the shell, not from this prompt")
        }
        Ok(Cli { command, options }) => {
            context.json |= options.json;
            super::run(command, context)
        }
        Err(usage) if usage.use_stderr() => Err(refusal(&usage)),
        Err(help) => help.print().map_err(output_failed),
    }
}
