//! HTML. Maud escapes all that is spliced in, so names and notes stay text.

pub mod help;
pub mod links;
pub mod log;
pub mod odds;
pub mod phone;
pub mod rules;
pub mod screen;
pub mod sheet;
pub mod skills;
pub mod start;

use maud::{DOCTYPE, Markup, html};

use crate::Error;
use crate::base::wording::sentence_case;

/// `class` also names the page's own style sheet, and `script` is its one module.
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
                @for sheet in ["base", "log", class] { link rel="stylesheet" href={ "/assets/" (sheet) ".css" }; }
                @if class != "plain" { link rel="stylesheet" href="/assets/sheet.css"; }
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
    let mut letters = message.chars();
    let sentence: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    plain_page("Not here", None, html! { h1 { "Not here" } p.lead { (prose(&sentence)) "." } })
}

/// Backticks mark what is typed.
fn prose(text: &str) -> Markup {
    html! {
        @for (place, piece) in text.split('`').enumerate() { @if place % 2 == 1 { code { (piece) } } @else { (piece) } }
    }
}

pub fn complaint(error: &Error) -> Markup {
    html! {
        div.complaint {
            p { (prose(&error.to_string())) }
            @if let Some(place) = error.place().filter(|place| place.file.is_none()) {
                @let (text, range) = (&place.text, place.range.clone());
                pre { (text[..range.start]) mark { (text[range.clone()]) } (text[range.end..]) }
            }
        }
    }
}

/// A button that sends a command.
fn command(label: &str, class: &str, words: &[&str]) -> Markup {
    let class = Some(class).filter(|class| !class.is_empty());
    html! { button type="button" class=[class] data-words=(serde_json::json!(words)) { (label) } }
}

/// Where a lost connection is announced, and where real dice are asked for.
fn offline_and_keypad() -> Markup {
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
