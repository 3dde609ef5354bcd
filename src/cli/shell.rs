//! Shell completions and the man page, both made from the grammar.

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use rollbook_app::Request;
use rollbook_app::reply::Catalog;
use rollbook_engine::Result;

use super::args::Cli;
use super::terminal::{Terminal, output_failed, print};

/// The commands whose first word may be a rule's id.
const TAKE_RULES: [&str; 3] = ["check", "odds", "rules"];

pub fn completions(shell: Shell, terminal: &Terminal) -> Result<()> {
    let Catalog { books, rules } = terminal.run(Request::Rules { words: String::new() })?.into_expected()?;
    let rules: Vec<String> = rules.into_iter().map(|rule| rule.id).collect();
    let books: Vec<String> = books.into_iter().map(|book| book.id).collect();
    // Only this copy of the grammar lists the words: the real one must take any.
    let offering = |grammar: clap::Command, command: &str, argument: &str, words: &[String]| {
        let offer = |own: clap::Arg| {
            if own.get_id() == argument { own.value_parser(PossibleValuesParser::new(words.to_vec())) } else { own }
        };
        grammar.mut_subcommand(command, |own| own.mut_args(offer))
    };
    let grammar =
        TAKE_RULES.iter().fold(Cli::command(), |grammar, command| offering(grammar, command, "words", &rules));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offering(grammar, "new", "book", &books), "rollbook", &mut script);
    let mut script = String::from_utf8_lossy(&script).into_owned();
    if shell == Shell::Fish {
        // The generator leaves positional words out for fish.
        script += &format!(
            "complete -c rollbook -n '__fish_seen_subcommand_from {}' -f -a '{}'\n",
            TAKE_RULES.join(" "),
            rules.join(" ")
        );
    }
    print(&script)
}

/// One page, with each command's usage, options and examples.
pub fn man() -> Result<()> {
    let (mut grammar, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
    grammar.build();
    let whole = clap_mangen::Man::new(grammar.clone());
    let sections = [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_options_section,
    ];
    sections.iter().try_for_each(|render| render(&whole, &mut page)).map_err(output_failed)?;
    let mut commands = clap_mangen::roff::Roff::new();
    commands.control("SH", ["COMMANDS"]);
    grammar.get_subcommands().for_each(|command| describe(command, &mut commands));
    print(&(String::from_utf8_lossy(&page).into_owned() + &commands.to_roff()))
}

fn describe(command: &clap::Command, page: &mut clap_mangen::roff::Roff) {
    if command.has_subcommands() {
        return command.get_subcommands().for_each(|inner| describe(inner, page));
    }
    let own_options = command.clone().mut_args(|option| {
        let is_shared = option.is_global_set() || option.get_id() == "help";
        option.hide(is_shared)
    });
    page.control("SS", [command.get_bin_name().unwrap_or_default()]).control("nf", []);
    for line in own_options.term_width(0).render_help().to_string().lines() {
        page.text([clap_mangen::roff::roman(line)]);
    }
    page.control("fi", []);
}
