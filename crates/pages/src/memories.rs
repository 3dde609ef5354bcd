//! What a campaign remembers, and the forms that add to it.

use maud::{Markup, html};
use rollbook_app::{Request, Span};
use rollbook_campaign::{MemoryDescription, Remembered, SheetView};
use rollbook_engine::Kind;

use crate::icons::{Icon, icon};
use crate::layout::{choices, dialog_title, label_of, message, worded};

/// How many memories a list shows.
pub const LISTED: usize = 100;

const SPANS: [(&str, Span); 7] = [
    ("A round", Span::Rounds(1)),
    ("This encounter", Span::Encounter),
    ("10 minutes", Span::Minutes(10)),
    ("An hour", Span::Minutes(60)),
    ("Until a rest", Span::Rest),
    ("A day", Span::Minutes(24 * 60)),
    ("A week", Span::Minutes(7 * 24 * 60)),
];

/// What can be forgotten has a button for it.
pub fn list(memories: &[Remembered]) -> Markup {
    html! {
        ul.memories {
            @for memory in memories.iter().take(LISTED) {
                li {
                    span { (memory.text) }
                    @if let Some(fact) = memory.fact.clone() {
                        button.icon type="button" data-send=(message(Request::ForgetFact { fact })) aria-label="Lift" title="Lift" {
                            (icon(Icon::Cross))
                        }
                    }
                }
            }
            @if memories.len() > LISTED { li.faint { "And more. Each is on the sheet of whoever it is about." } }
        }
    }
}

/// Conditions and events follow from a sheet, so there is nothing to forget of them.
pub fn states(lines: &[String]) -> Markup {
    html! { ul.memories { @for line in lines.iter().take(LISTED) { li { span { (line) } } } } }
}

/// All that bears on a character's rolls, or will happen to them.
pub fn of_character(view: &SheetView) -> Markup {
    html! { (states(&view.conditions)) (list(&view.remembered)) (states(&view.coming)) }
}

pub fn all(memories: &[Remembered]) -> Markup {
    html! {
        (dialog_title("All memories"))
        @if memories.is_empty() { p.faint { "Nothing is remembered yet." } }
        (list(memories))
    }
}

fn secret() -> Markup {
    html! { label.check { input name="/secret" type="checkbox"; " Players do not learn of it" } }
}

pub fn note(on: Option<&str>) -> Markup {
    html! {
        (dialog_title("A note"))
        form.stack data-send=(message(Request::Note { text: String::new(), on: None, secret: false })) data-closes autocomplete="off" {
            label { "The note" input name="/text" required autofocus; }
            label { "On whom or what, if it is to stay in view" input name="/on" value=[on] list="names"; }
            label.check { input name="/secret" type="checkbox" checked; " Players do not learn of it" }
            div.actions { button.main { "Keep it" } }
        }
    }
}

/// Choosing a memory fetches its form. `who` is the first that it is about.
pub fn remember(memories: &[MemoryDescription], chosen: Option<&str>, who: Option<&str>) -> Markup {
    let chosen = memories.iter().find(|memory| Some(memory.input.name.as_str()) == chosen);
    html! {
        (dialog_title("A condition, or any other memory"))
        form.stack data-filters="opened" {
            label {
                "What"
                select name="memory" {
                    option value="" { "Choose…" }
                    @for memory in memories { option value=(memory.input.name) { (label_of(&memory.input.name)) } }
                }
            }
        }
        @if let Some(memory) = chosen { (form(memory, who)) }
    }
}

fn form(MemoryDescription { keys, input }: &MemoryDescription, who: Option<&str>) -> Markup {
    let request = Request::Remember { memory: input.name.to_string(), about: vec![], time: None, secret: false };
    let value = format!("/about/{}", keys.len());
    html! {
        form.stack data-send=(message(request)) data-closes autocomplete="off" {
            @for (place, key) in keys.iter().enumerate() {
                label { (label_of(key)) input name={ "/about/" (place) } value=[who.filter(|_| place == 0)] list="names" required; }
            }
            // To remember a flag is to set it.
            @if input.kind != Kind::Flag {
                label {
                    (label_of(&input.name))
                    @match choices(input) {
                        Some(choices) => select name=(value) { @for choice in choices { option value=(choice) { (worded(&choice)) } } },
                        None => input name=(value) list=[(input.kind == Kind::Character).then_some("names")] required;,
                    }
                }
            }
            label {
                "Lasts"
                select name="/time" {
                    option value="" { "As the book says" }
                    @for (label, time) in SPANS { option value=(String::from(time)) { (label) } }
                }
            }
            (secret())
            div.actions { button.main { "Remember" } }
        }
    }
}
