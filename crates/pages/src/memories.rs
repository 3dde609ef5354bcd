//! What a campaign remembers, and the forms that add to it.

use maud::{Markup, html};
use rollbook_app::{Request, Span};
use rollbook_campaign::{MemoryDescription, Remembered, SheetView};
use rollbook_engine::Kind;
use rollbook_engine::report::takes;

use crate::layout::{button, choices, label_of, message};

/// How many memories a list shows.
pub const LISTED: usize = 100;

/// The lengths of time that are offered, to wait or to remember something for.
pub const SPANS: [(&str, Span); 6] = [
    ("Round", Span::Rounds(1)),
    ("Encounter", Span::Encounter),
    ("10 min", Span::Minutes(10)),
    ("Hour", Span::Minutes(60)),
    ("Rest", Span::Rest),
    ("Day", Span::Minutes(24 * 60)),
];

/// What can be forgotten has a button for it.
pub fn list(memories: &[Remembered]) -> Markup {
    html! {
        ul.memories {
            @for memory in memories.iter().take(LISTED) {
                li {
                    span { (memory.text) }
                    @if let Some(fact) = memory.fact.clone() {
                        (button("Forget", "quiet", Request::ForgetFact { fact }))
                    }
                }
            }
            @if memories.len() > LISTED { li.faint { "and more" } }
        }
    }
}

/// Conditions and events follow from a sheet, so there is nothing to forget of them.
pub fn states(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { ul.memories { @for line in lines.iter().take(LISTED) { li { span { (line) } } } } } }
}

/// All that bears on a character's rolls, or will happen to them.
pub fn of_character(view: &SheetView) -> Markup {
    html! { (states(&view.conditions)) (list(&view.remembered)) (states(&view.coming)) }
}

/// Choosing a memory fetches its [`form`].
pub fn chooser(memories: &[MemoryDescription]) -> Markup {
    html! {
        @if !memories.is_empty() {
            select #memory aria-label="Something to remember" autocomplete="off" {
                option value="" { "Remember an attitude, a condition…" }
                @for memory in memories { option value=(memory.input.name) { (label_of(&memory.input.name)) } }
            }
            div #remember {}
        }
    }
}

pub fn form(MemoryDescription { keys, input }: &MemoryDescription) -> Markup {
    let request = Request::Remember { memory: input.name.to_string(), about: vec![], time: None, secret: false };
    let value = format!("/about/{}", keys.len());
    html! {
        form.fields data-send=(message(request)) autocomplete="off" {
            @for (place, key) in keys.iter().enumerate() {
                label.wide { span { (label_of(key)) } input name={ "/about/" (place) } list="names" required; }
            }
            // To remember a flag is to set it.
            @if input.kind != Kind::Flag {
                label.wide title=(takes(input)) {
                    span { (label_of(&input.name)) }
                    @match choices(input) {
                        Some(choices) => select name=(value) { @for choice in choices { option { (choice) } } },
                        None => input name=(value) list=[(input.kind == Kind::Character).then_some("names")] required;,
                    }
                }
            }
            label.wide {
                span { "Lasts" }
                select name="/time" {
                    option value="" { "As the book says" }
                    @for (label, time) in SPANS { option value=(String::from(time)) { (label) } }
                }
            }
            label.check { input name="/secret" type="checkbox"; " Secret" }
            button { "Remember" }
        }
    }
}
