use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use rollbook_app::grammar::{self, view_parser};
use rollbook_engine::report::View;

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
    /// The campaign's file; otherwise campaign.rollbook, or the one that the web table went on to
    #[arg(long, global = true, env = "ROLLBOOK_CAMPAIGN", value_name = "FILE")]
    pub campaign: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Shared(grammar::Command),
    /// Answer JSON requests from standard input, one a line
    #[command(after_help = r#"Example:
  echo '{"op": "odds", "expression": "4d6kh3"}' | rollbook batch"#)]
    Batch,
    /// Start a campaign
    #[command(
        after_help = "Examples:\n  rollbook new earthdawn\n  rollbook new fluid die=1d20 --campaign sunday.rollbook"
    )]
    New {
        /// The game's book
        book: String,
        /// Any of its settings, as NAME=VALUE
        settings: Vec<String>,
    },
    /// Open a prompt for the campaign, with history and completion
    #[command(after_help = "At the prompt, `check` may be left out:\n  > ana trading vs grum price=200\n  > again")]
    Play,
    /// Serve the web table, for the game master's laptop and the players' phones
    #[command(after_help = "Examples:\n  rollbook serve\n  rollbook serve --lan
  rollbook serve --public-url https://table.example.org")]
    Serve(Serve),
    /// Do what a double click does: serve the campaigns in your documents, and open the browser
    #[command(after_help = "Examples:\n  rollbook start\n  rollbook start --campaign sunday.rollbook")]
    Start,
    /// Read characters from a spreadsheet, or a whole campaign from JSON
    #[command(
        after_help = "A spreadsheet has a row for each character, under headings such as `Name` and `Social Defense`.
A name that is already here is updated from the cells that are filled.

Examples:
  rollbook import party.xlsx
  rollbook import villains.csv --npc
  rollbook import old.csv --encoding windows-1252 --column Wits=perception
  rollbook import backup.json --campaign restored.rollbook"
    )]
    Import(Import),
    /// Write the sheets as CSV, or the whole campaign as JSON
    #[command(after_help = "Examples:\n  rollbook export sheets.csv\n  rollbook export backup.json")]
    Export {
        /// A .csv, .tsv, .json or .rollbook file; JSON on standard output unless given
        file: Option<PathBuf>,
        /// Replace the file if it is there
        #[arg(long, requires = "file")]
        force: bool,
    },
    /// Write house rules or a new game: start a book, copy into it, test it and compare it
    #[command(subcommand)]
    Book(BookCommand),
    /// Write a script that completes commands and rule ids in your shell
    #[command(after_help = "Examples:
  source <(rollbook completions bash)
  rollbook completions fish > ~/.config/fish/completions/rollbook.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man page
    #[command(after_help = "Example:\n  rollbook man > ~/.local/share/man/man1/rollbook.1")]
    Man,
}

#[derive(Args)]
pub struct Import {
    /// A .csv, .tsv, .xlsx, .ods, .json or .rollbook file
    pub file: PathBuf,
    /// They are NPCs, unless their rows say otherwise
    #[arg(long)]
    pub npc: bool,
    /// That of a text file which is not Unicode, such as windows-1252 or macintosh
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Read a column as this field or, with none, leave it out
    #[arg(long, value_name = "HEADING=FIELD")]
    pub column: Vec<String>,
}

#[derive(Args)]
pub struct Serve {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = rollbook_server::USUAL_PORT)]
    pub port: u16,
    /// Open the table to the room's network, and print a QR code for the players
    #[arg(long)]
    pub lan: bool,
    /// The address that a TLS proxy serves the table at
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Revoke every link to every campaign of the folder, the game master's too
    #[arg(long)]
    pub new_links: bool,
}

#[derive(Subcommand)]
pub enum BookCommand {
    /// Start a small working book, named after its folder
    #[command(after_help = "Examples:\n  rollbook book new my-table --extends earthdawn\n  rollbook book new my-game")]
    New {
        /// The folder to write it in
        dir: PathBuf,
        /// Inherit this book's rules, to change some of them
        #[arg(long, value_name = "BOOK")]
        extends: Option<String>,
    },
    /// Print the source of a rule, part, function, table or setting, to copy and change
    #[command(after_help = "Examples:
  rollbook book show earthdawn/fishing
  rollbook book show earthdawn/success_levels
  rollbook book show earthdawn")]
    Show {
        /// BOOK/NAME, or a book alone to list its names
        name: String,
    },
    /// Compile a book, run its examples, and try every rule on drawn inputs
    #[command(after_help = "Example:\n  rollbook book test my-table")]
    Test {
        /// The book's folder
        dir: PathBuf,
    },
    /// Show how a book's house rules move the odds, against the book that it extends
    #[command(after_help = "Examples:
  rollbook book compare my-table
  rollbook book compare my-table fishing rank=4 attribute=6 difficulty=6
  rollbook book compare my-table fishing rank=1..10 attribute=6 difficulty=6 --of food_days")]
    Compare {
        /// A book's folder, or the id of a book that is loaded
        book: PathBuf,
        /// A rule and its inputs; with none, every rule that is changed, on its examples
        #[arg(value_name = "RULE [NAME=VALUE]")]
        words: Vec<String>,
        /// Show this in place of success: total, a consequence or outcomes
        #[arg(long, value_name = "WHAT", requires = "words")]
        of: Option<String>,
        /// List the chance of each total: exactly that, at least that, or at most that
        #[arg(long, requires = "words", value_parser = view_parser())]
        view: Option<View>,
    },
    /// Print a book's whole reference in Markdown
    #[command(after_help = "Example:\n  rollbook book reference my-table > my-table.md")]
    Reference {
        /// A book's folder, or the id of a book that is loaded
        book: PathBuf,
    },
    /// Switch the campaign to a book, or to that book's latest text
    #[command(after_help = "Examples:\n  rollbook book use my-table\n  rollbook book use earthdawn")]
    Use {
        /// A book's folder, or the id of a book that is loaded
        book: PathBuf,
    },
}
