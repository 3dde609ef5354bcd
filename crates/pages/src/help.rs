use maud::{Markup, html};
use rollbook_app::reply::Help;

use crate::layout::{dialog_title, prose};

/// The command bar's manual.
pub fn commands(help: &Help) -> Markup {
    html! {
        (dialog_title("Help"))
        p {
            "Click who acts, a skill, and whom it is against. The card shows the odds and what is at stake before "
            "anything is rolled, and every entry in the log can be undone."
        }
        h3 { "If you would rather type" }
        p {
            (prose("Say what happens in plain words, or write `WHO SKILL vs TARGET`, where a few letters of each will do. Add `+2`, or any input of "))
            (prose("the rule as `NAME=VALUE`. Bare dice, such as `2d6+3`, are rolled for you alone. "))
            (prose("Tab completes, the up arrow recalls, and `/` comes back to the bar."))
        }
        dl.commands {
            @for command in &help.commands {
                div { dt { (prose(&command.about)) } dd { @for example in &command.examples { code { (example) } } } }
            }
        }
    }
}
