//! What every page is made of.

use std::fmt::Display;

use maud::{DOCTYPE, Markup, html};
use rollbook_app::{Message, Request};
use rollbook_engine::book::Mention;
use rollbook_engine::wording::{same_name, sentence_case};
use rollbook_engine::{InputDescription, Kind, Value};
use serde::Serialize;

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
        Layout::Plain => ("plain", &["base", "log", "replies", "study"]),
        Layout::Bare => ("base", &[]),
        Layout::Screen => ("screen", &["base", "log", "replies", "sheet", "card", "dialogs"]),
        Layout::Phone => ("phone", &["base", "log", "sheet"]),
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                // Every address is relative to this, so that a static site can stand under any path.
                base href="/";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · rollbook" }
                link rel="icon" href="assets/icon.svg";
                @for sheet in shared.iter().chain([&class]) {
                    link rel="stylesheet" href={ "assets/" (sheet) ".css" };
                }
                @if let Some(script) = script { script type="module" src={ "assets/" (script) ".js" } {} }
            }
            body class=(class) data-campaign=[campaign] { (body) }
        }
    }
}

fn logo() -> Markup {
    html! { img src="assets/icon.svg" alt="" width="24" height="24"; span { "rollbook" } }
}

/// On a page of the game master's, the logo leads to another such page, and never away from the link.
pub fn seated_brand(query: &str) -> Markup {
    html! { a.brand href={ "?" (query) } data-page aria-label="rollbook" { (logo()) } }
}

/// A page outside any campaign.
pub fn plain_page(title: &str, script: Option<&str>, main: Markup) -> Markup {
    let body = html! {
        header.bar {
            a.brand href="./" { (logo()) }
            nav aria-label="Pages" { a href="./" { "Rules" } a href="dice/" { "Dice" } a.on-site href="table/" { "Play" } }
        }
        main { (main) }
    };
    frame(title, Layout::Plain, script, body)
}

/// It stands in for a seat's page, which only a script can ask for.
pub fn entrance() -> Markup {
    frame("The table", Layout::Bare, Some("entrance"), html! { main { p.faint role="status" { "Opening…" } } })
}

/// Backticks mark what is typed. The name of an input or a field is given as its label has it.
pub fn prose(text: &str) -> Markup {
    linked(text, &[])
}

/// The same, where each of these rules is a link.
pub fn linked(text: &str, rules: &[Mention]) -> Markup {
    let is_name = |piece: &str| piece.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    html! {
        @for (place, piece) in text.split('`').enumerate() {
            @if place % 2 == 0 { (piece) }
            @else if let Some(rule) = rules.iter().find(|rule| rule.words == piece) { (rule_link(rule)) }
            @else if is_name(piece) { i { (label_of(piece)) } }
            @else { code { (piece) } }
        }
    }
}

/// It ends as a folder does, which is all that every static host can serve.
pub fn rule_address(id: &str) -> String {
    format!("rules/{id}/")
}

pub fn rule_link(rule: &Mention) -> Markup {
    html! { a href=(rule_address(&rule.id)) { (rule.title) } }
}

/// A request as a page's script sends it. A form fills it in, with each field named by its JSON pointer.
pub fn message(request: Request) -> String {
    json(&Message::from(request))
}

/// For an attribute or an event. All that a page sends has JSON.
pub fn json(content: &impl Serialize) -> String {
    serde_json::to_string(content).unwrap_or_default()
}

/// A button that sends a request.
pub fn button(label: &str, class: &str, request: Request) -> Markup {
    let class = Some(class).filter(|class| !class.is_empty());
    html! { button type="button" class=[class] data-send=(message(request)) { (label) } }
}

/// The address of a piece of page, for `data-part` or `data-open`.
pub fn part(name: &str, query: &[(&str, &dyn Display)]) -> String {
    let pairs = query.iter().map(|(key, value)| (key, value.to_string()));
    format!("{name}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish())
}

/// Where a lost connection is announced, where any piece of page can open, and where real dice are asked for.
pub fn overlays() -> Markup {
    html! {
        p #offline role="status" hidden { "No connection to the table. Trying again…" }
        dialog #dialog aria-labelledby="dialog-title" {
            form.closing method="dialog" { button.quiet { "Close" } }
            div.notice role="alert" {}
            div #opened {}
        }
        dialog #keypad aria-labelledby="keypad-title" {
            h2 #keypad-title aria-live="polite" {}
            p #keypad-so-far .faint {}
            form #keypad-faces {}
            form.actions method="dialog" { button #keypad-back type="button" { "Take a face back" } button.quiet { "Cancel" } }
        }
    }
}

/// The heading by which the open dialog is known.
pub fn dialog_title(title: &str) -> Markup {
    html! { h2 #dialog-title { (title) } }
}

pub fn label_of(name: &str) -> String {
    sentence_case(&name.replace('.', ": "))
}

/// A value as a label has it.
pub fn worded(value: &str) -> String {
    match value {
        "true" => "Yes".to_owned(),
        "false" => "No".to_owned(),
        word if word.starts_with(char::is_lowercase) && !word.contains(char::is_numeric) => sentence_case(word),
        other => other.to_owned(),
    }
}

/// All the values of an input that takes only a few.
pub fn choices(input: &InputDescription) -> Option<Vec<String>> {
    match &input.kind {
        Kind::OneOf { choices } => Some(choices.iter().map(Value::to_string).collect()),
        Kind::Flag => Some(vec!["true".to_owned(), "false".to_owned()]),
        _ => None,
    }
}

/// A list's options. The first gives nothing, and shows what the rule then gets, if that is known.
pub fn options(choices: &[String], given: &str, usual: &str) -> Markup {
    let is_given =
        |choice: &str| same_name(choice, given) || matches!((choice, given), ("true", "yes") | ("false", "no"));
    html! {
        option value="" selected[given.is_empty()] {
            @match (usual, given) { ("", "") => "—", ("", _) => "As usual", (usual, _) => (worded(usual)) }
        }
        @if !given.is_empty() && !choices.iter().any(|choice| is_given(choice)) { option value=(given) selected { (given) } }
        @for choice in choices.iter().filter(|choice| *choice != usual) {
            option value=(choice) selected[is_given(choice)] { (worded(choice)) }
        }
    }
}
