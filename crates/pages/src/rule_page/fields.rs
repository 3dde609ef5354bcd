//! A rule's inputs as fields. Each sends just what was typed, for the rule to judge.

use maud::{Markup, html};
use rollbook_engine::book::{Field, Form, Mention, Standing};
use rollbook_engine::report::cell_text;
use rollbook_engine::study::Table;
use rollbook_engine::{Error, Kind};

use crate::layout::{choices, label_of, linked, options, worded};

/// What the second side of a comparison puts before its inputs' names.
pub const OTHER: &str = "other.";

/// What the rule gets while the field is empty.
fn usual(field: &Field) -> String {
    let is_empty_list = field.value.is_nothing() && field.input.kind.entry() != &field.input.kind;
    if field.given.is_some() || field.value.is_null() || is_empty_list {
        String::new()
    } else {
        format!("{:#}", field.value)
    }
}

/// A tick cannot say that a flag is unknown, nor hold a word that is neither yes nor no.
fn is_tick(field: &Field) -> bool {
    let is_off = field.input.default.as_deref().is_none_or(|default| default == "false");
    field.input.kind == Kind::Flag && is_off && field.given.as_deref().is_none_or(|given| given == "true")
}

fn control(field: &Field, name: &str, is_tick: bool, is_invalid: bool) -> Markup {
    let (id, given, invalid) =
        (format!("input-{name}"), field.given.as_deref().unwrap_or_default(), is_invalid.then_some("true"));
    let help = (!name.starts_with(OTHER)).then(|| format!("{id}-help"));
    html! {
        label for=(id) { (label_of(&field.input.name)) }
        @if is_tick {
            input id=(id) name=(name) type="checkbox" value="true" checked[field.given.is_some()] aria-describedby=[help];
        } @else if let Some(choices) = choices(&field.input) {
            select id=(id) name=(name) aria-describedby=[help] aria-invalid=[invalid] { (options(&choices, given, &usual(field))) }
        } @else {
            input id=(id) name=(name) value=(given) placeholder=(usual(field)) autocapitalize="off" spellcheck="false"
                aria-describedby=[help] aria-invalid=[invalid];
        }
    }
}

/// Words that stand for numbers, each with the chance against it.
fn named(field: &Field, chances: &[Table]) -> Markup {
    let chances = chances.iter().find(|table| table.is_chance && table.axes[0].name == field.input.name);
    html! {
        div.chips role="group" aria-label={ "Named: " (label_of(&field.input.name)) } {
            @for (place, (word, number)) in field.input.names.iter().enumerate() {
                button.chip type="button" data-fill=(word) aria-pressed=(field.given.as_deref() == Some(word)) {
                    (worded(word)) " " span.faint { (number.to_string()) }
                    " " b.answer { @if let Some(table) = chances { (cell_text(&table.cells[place], 1)) } }
                }
            }
        }
    }
}

/// `chances` has a table for each input that has named values.
pub fn all(form: &Form, mentions: &[Mention], chances: &[Table], refusal: Option<&Error>) -> Markup {
    let is_invalid =
        |field: &Field| refusal.is_some_and(|own| own.inputs().iter().any(|name| *name == field.input.name));
    let field = |field: &Field| {
        let input = &field.input;
        html! {
            div.field.tick[is_tick(field)] data-key=(input.name) {
                (control(field, &input.name, is_tick(field), is_invalid(field)))
                small id={ "input-" (input.name) "-help" } { (linked(&input.help, mentions)) }
                @if !input.names.is_empty() { (named(field, chances)) }
            }
        }
    };
    let (common, own): (Vec<_>, Vec<_>) = form.fields.iter().partition(|own| own.standing == Standing::Common);
    let given: Vec<_> = common.iter().filter(|own| own.given.is_some()).map(|own| label_of(&own.input.name)).collect();
    html! {
        @for own in own { (field(own)) }
        @if !common.is_empty() {
            details open[!given.is_empty()] data-wanted[common.iter().any(|own| is_invalid(own))] {
                summary { "More inputs" @if !given.is_empty() { ", with " (given.join(", ")) " given" } }
                @for own in common { (field(own)) }
            }
        }
    }
}

/// The second side's, where an empty field is as on the first.
pub fn of_other(form: &Form) -> Markup {
    let field = |field: &&Field| {
        html! { div.control data-key=(field.input.name) { (control(field, &format!("{OTHER}{}", field.input.name), false, false)) } }
    };
    let (common, own): (Vec<_>, Vec<_>) = form.fields.iter().partition(|own| own.standing == Standing::Common);
    html! {
        div.controls data-key="other" { @for own in &own { (field(own)) } }
        @if !common.is_empty() {
            details open[common.iter().any(|own| own.given.is_some())] {
                summary { "More inputs of the other side" }
                div.controls { @for own in &common { (field(own)) } }
            }
        }
    }
}
