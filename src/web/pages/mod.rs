//! HTML. Maud escapes all that is spliced in, so names and notes stay text.

pub mod links;
pub mod log;
pub mod odds;
pub mod phone;
pub mod rules;
pub mod screen;
pub mod sheet;
pub mod start;

use maud::{DOCTYPE, Markup, html};

use crate::Error;
use crate::base::wording::sentence_case;

/// `script` is the page's one module.
fn frame(title: &str, class: &str, script: Option<&str>, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · rollbook" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/style.css";
                @if let Some(script) = script { script type="module" src={ "/assets/" (script) ".js" } {} }
            }
            body class=(class) { (body) }
        }
    }
}

fn brand() -> Markup {
    html! { a.brand href="/" { img src="/assets/icon.svg" alt="" width="24" height="24"; "rollbook" } }
}

/// A page outside any campaign.
fn plain_page(title: &str, script: Option<&str>, main: Markup) -> Markup {
    let body = html! {
        header.bar { (brand()) nav aria-label="Pages" { a href="/" { "Rules" } a href="/dice" { "Dice" } } }
        main { (main) }
    };
    frame(title, "plain", script, body)
}

pub fn refusal(message: &str) -> Markup {
    plain_page(
        "Not here",
        None,
        html! { h1 { "Not here" } p.lead { (message[..1].to_uppercase()) (message[1..]) "." } },
    )
}

/// Backticks mark what is typed.
fn prose(text: &str) -> Markup {
    html! { @for (place, piece) in text.split('`').enumerate() { @if place % 2 == 1 { code { (piece) } } @else { (piece) } } }
}

pub fn complaint(error: &Error) -> Markup {
    html! {
        div.complaint {
            p { (prose(&error.to_string())) }
            @if let Some(place) = error.place().filter(|place| place.file.is_none()) {
                pre { (place.text[..place.range.start]) mark { (place.text[place.range.clone()]) } (place.text[place.range.end..]) }
            }
        }
    }
}

/// A button that sends a command.
fn command(label: &str, class: &str, words: &[&str]) -> Markup {
    html! { button type="button" class=[Some(class).filter(|class| !class.is_empty())] data-words=(serde_json::json!(words).to_string()) { (label) } }
}

/// Where refusals and lost connections are announced, and where real dice are asked for.
fn notices_and_keypad() -> Markup {
    html! {
        p #offline role="status" hidden { "Reconnecting…" }
        dialog #keypad aria-labelledby="keypad-title" {
            h2 #keypad-title {}
            p #keypad-so-far .faint {}
            form method="dialog" { div #keypad-faces {} button.quiet value="" formnovalidate { "Cancel" } }
        }
    }
}

fn label_of(name: &str) -> String {
    sentence_case(&name.replace('.', ": "))
}
