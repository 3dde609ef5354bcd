use clap::CommandFactory;
use maud::{Markup, html};

use super::prose;
use crate::table::Line;

/// What only the command bar does, each with its examples.
const OWN: [(&str, &[&str]); 3] = [
    ("Roll bare dice, for you alone", &["2d6+3", "4d6kh3"]),
    ("See a check's odds without rolling it", &["odds ana trading vs grum"]),
    ("Bring up a sheet, or all that is remembered", &["show grum", "show"]),
];

/// The command bar's manual, from the grammar itself.
pub fn commands() -> Markup {
    let row = |about: &str, examples: &[&str]| {
        html! { div { dt { (prose(about)) } dd { @for example in examples { code { (example) } } } } }
    };
    html! {
        h2 { "The command bar" }
        p {
            (prose("A check is `WHO SKILL vs TARGET`, and a few letters of each will do. Add `+2`, or any input of "))
            (prose("the rule as `NAME=VALUE`. Tab completes, the up arrow recalls, and `/` comes back to the bar."))
        }
        dl.commands {
            @for command in Line::command().get_subcommands() {
                @let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
                @let typed = examples.lines().filter_map(|line| line.trim().strip_prefix("rollbook "));
                // An example that names a book is for use outside a campaign.
                @let typed: Vec<_> = typed.filter(|line| !line.contains('/')).collect();
                (row(&command.get_about().map(ToString::to_string).unwrap_or_default(), &typed))
            }
            @for (about, examples) in OWN { (row(about, examples)) }
        }
    }
}
