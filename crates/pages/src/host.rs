//! What the pages say of where they run: in the program, or alone in a browser.

use maud::{Markup, html};
use rollbook_app::reply::Watch;
use serde::{Deserialize, Serialize};

use crate::layout::{dialog_title, json, prose};
use crate::links::SharedAddress;

/// What serves the pages.
pub enum Host {
    Program {
        address: SharedAddress,
        /// One that stands behind a proxy is not, since its game master may have no way to start it again.
        is_stoppable: bool,
    },
    Browser {
        /// Where the program can be downloaded, if the site was told.
        program: Option<&'static str>,
    },
}

/// What the game master can have the program do.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Steering {
    LetPhonesJoin,
    Stop,
}

pub fn steering_button(label: &str, class: &str, steering: Steering) -> Markup {
    html! { button type="button" class=(class) data-steer=(json(&steering)) { (label) } }
}

/// The script shows it once the browser has declined.
fn not_promised() -> Markup {
    html! { span.not-promised { "This browser has not promised to keep your campaigns, and may clear them to make room. " } }
}

/// Where the campaigns are kept.
pub fn whereabouts(host: &Host, folder: Option<&str>) -> Markup {
    html! {
        @match host {
            Host::Browser { .. } => p.whereabouts {
                span {
                    "They are kept in this browser, on this device, and clearing its site data deletes them. "
                    (not_promised()) "“Save a copy” downloads one, which the rollbook program opens too."
                }
            },
            Host::Program { is_stoppable, .. } => p.whereabouts {
                @if let Some(folder) = folder { span { "They are kept in " code { (folder) } "." } }
                @if *is_stoppable { (steering_button("Stop rollbook", "", Steering::Stop)) }
            },
        }
    }
}

pub fn uncopied(watch: &Watch) -> Markup {
    let entries =
        if watch.uncopied == 1 { "1 entry has".to_owned() } else { format!("{} entries have", watch.uncopied) };
    html! {
        span #uncopied {
            @if watch.uncopied == 0 { "All play so far has a copy." } @else {
                (entries) " no copy outside this browser. "
                button.quiet type="button" data-download="export?name=campaign.rollbook" { "Download the campaign" }
            }
        }
    }
}

/// A browser can throw its storage away, so the screen says what would be lost.
pub fn keeping(watch: &Watch) -> Markup {
    html! { aside #keeping aria-label="Storage" { (not_promised()) (uncopied(watch)) } }
}

/// In place of the players' links, which only the program can give.
pub fn needs_program(program: Option<&str>) -> Markup {
    html! {
        (dialog_title("Players"))
        p { "In a browser tab, you roll for everyone. Seating players on their own phones needs the rollbook program, which starts with a double click." }
        ol.steps {
            li {
                @match program {
                    Some(address) => a href=(address) target="_blank" rel="noreferrer" { "Get the program" },
                    None => (prose("Get the program from whoever put up this site. It is made from rollbook's source by `tools/build-release`")),
                }
                "."
            }
            li { button type="button" data-download="export?name=campaign.rollbook" { "Download this campaign" } }
            li { "On the program's Campaigns page, choose the file under “Bring one back”." }
        }
    }
}
