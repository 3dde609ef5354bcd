use maud::{Markup, html};
use rollbook_app::reply::Help;

use crate::layout::prose;

/// The command bar's manual.
pub fn commands(help: &Help) -> Markup {
    html! {
        h2 { "The command bar" }
        p {
            (prose("A check is `WHO SKILL vs TARGET`, and a few letters of each will do. Add `+2`, or any input of "))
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
