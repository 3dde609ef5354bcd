//! What a player chooses before a roll.

use maud::{Markup, html};
use rollbook_app::reply::Choices;
use rollbook_app::{CheckRequest, ME, Request};
use rollbook_engine::{InputDescription, Kind, Value};

use crate::layout::{dialog_title, label_of, message, prose, worded};
use crate::skills;

fn radios(name: &str, legend: Markup, each: impl Iterator<Item = (String, String, bool)>) -> Markup {
    html! {
        fieldset.options {
            legend { (legend) }
            @for (value, label, is_chosen) in each { label { input type="radio" name=(name) value=(value) checked[is_chosen] required; (label) } }
        }
    }
}

fn control(input: &InputDescription, within: &str) -> Markup {
    let (name, label) = (format!("{within}/{}", input.name), label_of(&input.name));
    let help = html! { small { (prose(&input.help)) } };
    match &input.kind {
        Kind::Flag => html! { label.option { input type="checkbox" name=(name); span { (label) (help) } } },
        Kind::OneOf { choices } => {
            let usual = input.default.as_deref().filter(|usual| choices.iter().any(|own| own.to_string() == *usual));
            let others = choices.iter().map(Value::to_string).filter(|own| Some(own.as_str()) != usual);
            let each = [(String::new(), worded(usual.unwrap_or("as usual")), true)].into_iter();
            radios(&name, html! { (label) (help) }, each.chain(others.map(|own| (own.clone(), worded(&own), false))))
        }
        _ => html! { label { (label) (help) input name=(name) placeholder=[&input.default]; } },
    }
}

/// `number` is that of the request, if it is one.
pub fn form(Choices { title, blind, skill, uses, targets, inputs }: &Choices, number: Option<u32>) -> Markup {
    let (request, within) = match skill {
        Some(skill) => (Request::Check(CheckRequest::new(ME, &skill.skill)), "/with/inputs"),
        None => (Request::answer(ME, number), "/inputs"),
    };
    let needs_target = skill.as_ref().is_some_and(|skill| skill.needs_target);
    let named = targets.iter().map(|name| (name.clone(), name.clone(), false));
    let left_to_judge = (!needs_target).then(|| (String::new(), "The game master will say".to_owned(), true));
    let can_be_made =
        |own: &&rollbook_campaign::SkillButton| own.barred.is_none() && (own.dice.is_some() || own.needs_target);
    html! {
        (dialog_title(title))
        @if uses.iter().filter(can_be_made).count() > 1 {
            div.chips role="group" aria-label="Its uses" {
                @for own in uses.iter().filter(can_be_made) {
                    button.chip type="button" data-open=(skills::choices(own)) aria-pressed=(own.title == *title) { (own.short_title) }
                }
            }
        }
        form.stack data-send=(message(request)) data-closes data-blind[*blind] autocomplete="off" {
            @if !targets.is_empty() { (radios("/with/against/0", html! { "Against" }, named.chain(left_to_judge))) }
            @for input in inputs { (control(input, within)) }
            @if *blind { p.faint { "Only the game master will see the result." } }
            button.main disabled[needs_target && targets.is_empty()] {
                "Roll " (skill.as_ref().and_then(|skill| skill.dice.as_deref()).unwrap_or_default())
            }
        }
    }
}
