//! The one text grammar, which the command line, the prompt, the command bar and the API share.
//!
//! A line is split into words, clap reads them as a [`Command`], and [`App::call_for`] makes that a typed call.

mod commands;
mod complete;
mod draft;
mod odds;
mod requests;
mod words;

use clap::{CommandFactory, FromArgMatches, Parser};
pub use commands::{Command, DiceArgs, faces};
pub(crate) use complete::complete;
pub(crate) use draft::Draft;
pub use odds::{ChartKind, view_parser};
use rollbook_engine::{Inputs, Result, refuse};
pub use words::{arranged, fields, phrase, refusal, split};

use crate::reply::{CommandHelp, Help};
use crate::{App, Call, Request, Seat};

/// What a command says of how its reply is to be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Drawing {
    #[default]
    Usual,
    /// A log, with each check's explanation.
    InFull,
    Csv,
    /// An SVG chart, of the kind that suits unless one is given.
    Chart(Option<ChartKind>),
}

/// One command, with no program's name before it.
#[derive(Parser)]
#[command(no_binary_name = true, name = "")]
struct Line {
    #[command(subcommand)]
    command: Command,
}

/// None for a request for help.
fn command_of(words: Vec<String>, grammar: clap::Command) -> Result<Option<Command>> {
    let words = arranged(words.into_iter().map(Into::into), &grammar);
    match grammar.try_get_matches_from(words).and_then(|matches| Line::from_arg_matches(&matches)) {
        Ok(line) => Ok(Some(line.command)),
        Err(usage) if usage.use_stderr() => Err(refusal(&usage)),
        Err(_help) => Ok(None),
    }
}

impl App {
    pub(crate) fn read_line(&self, seat: Seat, line: &str) -> Result<(Call, Drawing)> {
        self.read_words(seat, split(line)?)
    }

    pub(crate) fn read_words(&self, seat: Seat, words: Vec<String>) -> Result<(Call, Drawing)> {
        if words.is_empty() {
            refuse!(MissingInput, "the command is empty; `help` lists them");
        }
        let grammar = Line::command();
        match command_of(self.with_command(seat, words, &grammar), grammar)? {
            Some(command) => self.call_for(seat, command),
            None => Ok((Request::Help.into(), Drawing::Usual)),
        }
    }

    /// Words that do not begin with one of the grammar's commands are dice to roll, or else a check.
    pub fn with_command(&self, seat: Seat, mut words: Vec<String>, grammar: &clap::Command) -> Vec<String> {
        match words.first().map(|first| first.to_lowercase()) {
            Some(first) if first == "help" || first == "?" => words[0] = "help".to_owned(),
            Some(first) if grammar.find_subcommand(&first).is_some() => words[0] = first,
            Some(first) if !first.starts_with("--") && first != "-h" => {
                let before_options = words.split(|word| word.starts_with("--")).next().unwrap_or_default();
                words.insert(0, if self.is_dice(seat, before_options) { "roll" } else { "check" }.to_owned());
            }
            _ => {}
        }
        words
    }
}

/// One line of a book's sample party: a name, whether it is an NPC's, and a sheet.
pub(crate) fn sample_character(line: &str) -> Result<(String, bool, Inputs)> {
    let Some(Command::Add { name, fields: words, npc, count: None }) = command_of(split(line)?, Line::command())?
    else {
        refuse!(Syntax, "a sample party has only `add` commands")
    };
    Ok((name, npc, fields(&words)?))
}

/// Each command with its examples, from the grammar itself.
pub(crate) fn help() -> Help {
    let help = |command: &clap::Command| {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let typed = examples.lines().filter_map(|line| line.trim().strip_prefix("rollbook "));
        CommandHelp {
            name: command.get_name().to_owned(),
            about: command.get_about().map(ToString::to_string).unwrap_or_default(),
            // Only a shell can send a reply to a file.
            examples: typed.filter(|line| !line.contains(" > ")).map(str::to_owned).collect(),
        }
    };
    Help { commands: Line::command().get_subcommands().map(help).collect() }
}
