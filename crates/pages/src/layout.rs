//! What every page is made of.

use maud::{DOCTYPE, Markup, html};
use rollbook_app::{Message, Request};
use rollbook_engine::wording::sentence_case;
use rollbook_engine::{InputDescription, Kind, Value};
use serde_json::{Value as Json, json};

#[derive(Clone, Copy)]
pub enum Layout {
    Bare,
    Plain,
    Screen,
    Phone,
}

/// `script` names the page's one module.
pub fn frame(title: &str, layout: Layout, script: Option<&str>, body: Markup) -> Markup {
    framed(title, layout, script, None, body)
}

/// A page of one campaign, whose requests no other will take.
pub fn framed(title: &str, layout: Layout, script: Option<&str>, campaign: Option<u64>, body: Markup) -> Markup {
    let (class, shared): (_, &[_]) = match layout {
        Layout::Plain => ("plain", &["base", "log", "replies"]),
        Layout::Bare => ("base", &[]),
        Layout::Screen => ("screen", &["base", "log", "replies", "sheet"]),
        Layout::Phone => ("phone", &["base", "log", "sheet"]),
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · rollbook" }
                link rel="icon" href="/assets/icon.svg";
                @for sheet in shared.iter().chain([&class]) {
                    link rel="stylesheet" href={ "/assets/" (sheet) ".css" };
                }
                @if let Some(script) = script { script type="module" src={ "/assets/" (script) ".js" } {} }
            }
            body class=(class) data-campaign=[campaign] { (body) }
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
    frame(title, Layout::Plain, script, body)
}

/// It stands in for a seat's page, which only a script can ask for.
pub fn entrance() -> Markup {
    frame(
        "The table",
        Layout::Bare,
        Some("entrance"),
        html! { main { p.faint role="status" { "Opening the table…" } } },
    )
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

/// All the values of an input that takes only a few.
pub fn choices(input: &InputDescription) -> Option<Vec<String>> {
    match &input.kind {
        Kind::OneOf { choices } => Some(choices.iter().map(Value::to_string).collect()),
        Kind::Flag => Some(vec!["true".to_owned(), "false".to_owned()]),
        _ => None,
    }
}
