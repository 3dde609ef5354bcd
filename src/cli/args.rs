use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::odds_args::{self, OddsArgs};
use crate::base::wording::is_plain;
use crate::{Error, ErrorKind};

/// The rulebook that rolls: it resolves a skill check, shows why, and gives its exact odds.
#[derive(Parser)]
#[command(name = "rollbook", version, after_help = "`rollbook COMMAND --help` has examples of each.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// Answer in JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Also load the book in this folder, or each book in its folders
    #[arg(long, global = true, env = "ROLLBOOK_BOOKS", value_name = "DIR")]
    pub books: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Resolve a check and explain it
    #[command(after_help = "Examples:
  rollbook check earthdawn/fishing rank=4 attribute=6 difficulty=6
  rollbook check earthdawn/physician rank=3 attribute=6 difficulty=flu --dice 7,2")]
    Check(Check),
    /// Give the exact odds of a rule or of dice: alone, in a table, or side by side
    #[command(after_help = odds_args::EXAMPLES)]
    Odds(OddsArgs),
    /// Roll dice notation
    #[command(after_help = "Examples:
  rollbook roll 2d6+3
  rollbook roll '6x 4d6kh3' --seed 7
  rollbook roll '1d20+5 >= 15' --dice 12")]
    Roll(Roll),
    /// List the books, show a rule's page, or search
    #[command(after_help = "Examples:
  rollbook rules earthdawn
  rollbook rules earthdawn/trading
  rollbook rules poison")]
    Rules {
        /// A book, a rule, or words to search for
        words: Vec<String>,
    },
    /// Answer JSON requests from standard input, one a line
    #[command(after_help = r#"Example:
  echo '{"op": "odds", "expression": "4d6kh3"}' | rollbook batch"#)]
    Batch,
    /// Start, test or copy from a book of your own
    #[command(subcommand)]
    Book(BookCommand),
}

#[derive(Args, Default)]
pub struct Dice {
    /// Faces thrown by hand, such as 10,4,7
    #[arg(long, value_name = "FACES", conflicts_with = "seed")]
    pub dice: Option<String>,
    /// Repeatable dice: the same seed gives the same faces
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Check {
    /// A rule, then its inputs as NAME=VALUE
    #[arg(required = true, value_name = "RULE")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub dice: Dice,
}

#[derive(Args)]
pub struct Roll {
    /// Dice notation, such as 2d6+3
    #[arg(required = true, value_name = "EXPRESSION")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub dice: Dice,
}

#[derive(Subcommand)]
pub enum BookCommand {
    /// Compile a book, run its examples, and try every rule on drawn inputs
    #[command(after_help = "Example:\n  rollbook book test my-table")]
    Test {
        /// The book's folder
        dir: PathBuf,
    },
}

/// `-2`, `-1d6` and `-1,0,1` are values, but clap would take them for options. A printed minus means the same to us.
pub fn shielded(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let shield = |word: OsString| match word.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(rest)
            if rest
                .trim_start_matches(['d', 'D'])
                .starts_with(|next: char| next.is_ascii_digit() || "(%{F".contains(next)) =>
        {
            format!("−{rest}").into()
        }
        _ => word,
    };
    words.map(shield).collect()
}

/// Clap's complaint as one line, with its tip and without its usage.
pub fn refusal(usage: &clap::Error) -> Error {
    let text = usage.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let said: Vec<_> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .filter(|line| !line.is_empty())
        .collect();
    let message: String = said.join(" ").replace(" tip:", ";").chars().filter(|&letter| is_plain(letter)).collect();
    Error::new(ErrorKind::BadInput, message).with_hint("`--help` shows how")
}
