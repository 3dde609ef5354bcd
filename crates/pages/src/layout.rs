//! What every page is made of.

use maud::{DOCTYPE, Markup, html};
use rollbook_app::{Message, Request};
use rollbook_engine::wording::sentence_case;
use serde_json::{Value as Json, json};

/// `class` also names the page's own style sheet, and `script` is its one module.
pub fn frame(title: &str, class: &str, script: Option<&str>, body: Markup) -> Markup {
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

pub fn brand() -> Markup {
    html! { a.brand href="/" { img src="/assets/icon.svg" alt="" width="24" height="24"; "rollbook" } }
}

/// A page outside any campaign.
pub fn plain_page(title: &str, script: Option<&str>, main: Markup) -> Markup {
    let body = html! {
        header.bar { (brand()) nav aria-label="Pages" { a href="/" { "Rules" } a href="/dice" { "Dice" } } }
        main { (main) }
    };
    frame(title, "plain", script, body)
}

/// Backticks mark what is typed.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (place, piece) in text.split('`').enumerate() { @if place % 2 == 1 { code { (piece) } } @else { (piece) } }
    }
}

/// A request as a page's script sends it. A form fills it in, with each field named by its JSON pointer.
pub fn message(request: Request) -> Json {
    json!(Message::from(request))
}

/// A button that sends a request.
pub fn button(label: &str, class: &str, request: Request) -> Markup {
    let class = Some(class).filter(|class| !class.is_empty());
    html! { button type="button" class=[class] data-send=(message(request)) { (label) } }
}

/// Where a lost connection is announced, and where real dice are asked for.
pub fn offline_and_keypad() -> Markup {
    html! {
        p #offline role="status" hidden { "Reconnecting…" }
        dialog #keypad aria-labelledby="keypad-title" {
            h2 #keypad-title {}
            p #keypad-so-far .faint {}
            form method="dialog" { div #keypad-faces {} button.quiet value="" formnovalidate { "Cancel" } }
        }
    }
}

pub fn label_of(name: &str) -> String {
    sentence_case(&name.replace('.', ": "))
}
