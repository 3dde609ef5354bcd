//! A rule's inputs as labelled controls.

use maud::{Markup, html};
use rollbook_app::Pick;
use rollbook_app::reply::{Control, DraftCard, Placing, RuleOnCard};
use rollbook_engine::wording::{same_name, some_of};
use rollbook_engine::{Kind, Role, Value};
use serde_json::json;

use super::{chance, pick, seen_by, tick};
use crate::layout::{choices, label_of, linked, options, worded};

/// With more people than this to tick, those who are not ticked are in a list.
const TICKS: usize = 8;
/// A crowd gives a fact for each of its members.
const RECALLED: usize = 6;
/// A control with more help than this takes two columns.
const HELP_LETTERS: usize = 48;

pub fn id_of(input: &str) -> String {
    format!("input-{input}")
}

fn give(control: &Control, value: &str) -> Pick {
    Pick::Input { name: control.input.name.to_string(), value: value.into() }
}

fn entry(control: &Control, value: &str) -> Pick {
    Pick::Entry { name: control.input.name.to_string(), value: value.to_owned() }
}

/// What the rule gets if the control is left empty.
fn usual(control: &Control) -> String {
    match (&control.given, &control.value) {
        (None, Value::Null) => String::new(),
        (None, value) if value.is_nothing() && control.input.kind.entry() != &control.input.kind => String::new(),
        (None, value) => format!("{value:#}"),
        (Some(_), _) => String::new(),
    }
}

fn is_tick(control: &Control) -> bool {
    let is_off = control.input.default.as_deref() != Some("true") && control.from.is_empty();
    control.input.kind == Kind::Flag && control.placing != Placing::LookedUp && is_off
}

fn field(control: &Control) -> Markup {
    let (input, id, given) = (&control.input, id_of(&control.input.name), control.given.as_deref().unwrap_or_default());
    let (help, on_change) = (format!("{id}-help"), json!(give(control, "")));
    let is_invalid = control.is_wanted.then_some("true");
    let is_count = matches!(input.kind, Kind::Number { least: Some(0..), .. })
        && input.names.is_empty()
        && !control.takes_characters;
    html! {
        @if is_tick(control) {
            input id=(id) type="checkbox" checked[control.value.holds()] data-pick=(on_change) aria-describedby=(help);
        } @else if let Some(choices) = choices(input) {
            select id=(id) data-pick=(on_change) aria-describedby=(help) aria-invalid=[is_invalid] {
                (options(&choices, given, &usual(control)))
            }
        } @else {
            @let steps = input.role == Some(Role::Bonus);
            @if steps { button.step type="button" data-step="-1" aria-label="One less" { "−" } }
            input id=(id) value=(given)
                placeholder=(usual(control)) inputmode=[is_count.then_some("decimal")] data-pick=(on_change)
                autocomplete="off" autocapitalize="off" aria-describedby=(help) aria-invalid=[is_invalid];
            @if steps { button.step type="button" data-step="1" aria-label="One more" { "+" } }
        }
    }
}

/// Words that stand for numbers, each with the chance against it.
fn named(control: &Control) -> Markup {
    let is_chosen = |word: &str| control.value.as_str() == Some(word);
    html! {
        div.chips.named role="group" aria-label={ "Named: " (label_of(&control.input.name)) } {
            @for (place, (word, number)) in control.input.names.iter().enumerate() {
                @let label = html! {
                    (worded(word)) " " span.faint { (number.to_string()) }
                    @if let Some(own) = control.chances.get(place) { b.answer { (chance(own)) } }
                };
                (pick(label, "chip", Some(is_chosen(word)), &give(control, if is_chosen(word) && control.given.is_some() { "" } else { word })))
            }
        }
    }
}

/// People or words, to be ticked.
fn entries(control: &Control, offered: &[String], chosen: &[String]) -> Markup {
    let label = label_of(&control.input.name);
    let (shown, listed) = offered.split_at(offered.len().min(TICKS));
    let is_chosen = |name: &String| chosen.iter().any(|own| same_name(own, name));
    html! {
        div.chips role="group" aria-label=(label) {
            @for name in shown.iter().chain(chosen.iter().filter(|own| !shown.iter().any(|name| same_name(own, name)))) {
                (pick(html! { (name) }, "chip", Some(is_chosen(name)), &entry(control, name)))
            }
            @if !listed.is_empty() {
                select.more aria-label={ "More for " (label) } data-pick=(json!(entry(control, ""))) {
                    option value="" selected { "+" }
                    @for name in listed.iter().filter(|name| !is_chosen(name)) { option value=(name) { (name) } }
                }
            }
        }
    }
}

fn control(control: &Control, draft: &DraftCard) -> Markup {
    let (input, id) = (&control.input, id_of(&control.input.name));
    let ticks = match &input.kind {
        _ if control.takes_characters && control.placing == Placing::Main || *input.kind.entry() == Kind::Character => {
            let others: Vec<_> = draft.people.iter().filter(|name| !draft.actors.contains(name)).cloned().collect();
            Some(entries(control, &others, &control.named))
        }
        Kind::List { of } if let Kind::OneOf { choices } = &**of => {
            let given = control.given.iter().flat_map(|given| given.split(',')).map(|own| own.trim().to_owned());
            Some(entries(control, &Vec::from_iter(choices.iter().map(Value::to_string)), &Vec::from_iter(given)))
        }
        _ => None,
    };
    html! {
        div.control.wordy[input.help.len() > HELP_LETTERS].wide[ticks.is_some() || !input.names.is_empty()].tick[is_tick(control)] data-key=(id) title=(input.help.replace('`', "")) {
            label for=(id) { (label_of(&input.name)) }
            span.field { (field(control)) }
            (ticks.unwrap_or_default())
            @if !input.names.is_empty() { (named(control)) }
            small id={ (id) "-help" } { (linked(&input.help, draft.check.rule.as_ref().map_or(&[], |rule| &rule.mentions))) }
        }
    }
}

/// "Rank 4, from Ana's trading". A value that is nothing and came from nowhere has no bearing.
fn in_brief(control: &Control) -> Option<Markup> {
    let is_idle = control.value.is_nothing() && control.from.is_empty() && control.input.role != Some(Role::Rank);
    (control.given.is_some() || !is_idle && !control.value.is_null()).then(|| {
        let value =
            if control.value.is_null() { control.given.clone().unwrap_or_default() } else { control.value.in_words() };
        html! {
            span {
                (label_of(&control.input.name)) @if !control.value.holds() { " " b { (value) } }
                @if control.given.is_some() { ", as you gave it" }
                @else if !control.from.is_empty() { ", from " (some_of(&control.from, 3, "and")) }
            }
        }
    })
}

fn subject(draft: &DraftCard, rule: &RuleOnCard) -> Markup {
    html! {
        div.control data-key="subject" {
            label for="subject" { "Subject" }
            span.field {
                input #subject value=[&draft.how.subject] placeholder=[&rule.subject] autocomplete="off" aria-describedby="subject-help"
                    data-pick=(json!(Pick::Subject { value: String::new() }));
            }
            small #subject-help { "The thing or topic" @if !rule.reads_subject { ", as a label" } }
        }
    }
}

pub fn all(draft: &DraftCard, rule: &RuleOnCard) -> Markup {
    let (controls, recalled, how) = (&draft.check.controls, &draft.check.recalled, &draft.how);
    let placed = |placing| controls.iter().filter(move |control| control.placing == placing);
    let mut main: Vec<_> = placed(Placing::Main).collect();
    main.sort_by_key(|own| {
        (own.input.role != Some(Role::Difficulty), own.input.role == Some(Role::Bonus), is_tick(own))
    });
    let (people, main): (Vec<_>, Vec<_>) = main.into_iter().partition(|own| own.takes_characters);
    let is_new = draft.amends.is_none();
    let has_subject = is_new && rule.reads_subject;
    let manner = [(how.force, "Limits overruled"), (how.whole, "No pauses"), (how.wait, "Its time passes")];
    let looked_up_in_main = placed(Placing::Main).filter(|own| !own.from.is_empty());
    html! {
        div.controls data-key="main" {
            @for own in main { (control(own, draft)) }
            @if has_subject { (subject(draft, rule)) }
            @if is_new { (seen_by(draft)) }
            @for own in people { (control(own, draft)) }
        }
        details data-key="looked-up" data-wanted[placed(Placing::LookedUp).any(|own| own.is_wanted)] {
            summary {
                @for own in placed(Placing::LookedUp).chain(looked_up_in_main).filter_map(in_brief) { (own) }
                @for fact in recalled.iter().take(RECALLED) { span { (crate::refusal::sentence(fact)) } }
                @if recalled.len() > RECALLED { span title=(recalled[RECALLED..].join("; ")) { "and " (recalled.len() - RECALLED) " more" } }
                u { "Overrule" }
            }
            div.controls { @for own in placed(Placing::LookedUp) { (control(own, draft)) } }
        }
        details data-key="rare" data-wanted[placed(Placing::Rare).any(|own| own.is_wanted)] {
            summary {
                @for own in placed(Placing::Rare).filter_map(in_brief) { (own) }
                @for (_, words) in manner.iter().filter(|own| own.0) { span { b { (words) } } }
                u { "More" }
            }
            div.controls {
                @for own in placed(Placing::Rare) { (control(own, draft)) }
                @if is_new && !has_subject { (subject(draft, rule)) }
            }
            @if is_new {
                div.actions {
                    (tick("Overrule the game's limits", how.force, &Pick::Force { value: true }))
                    @if rule.can_pause || how.whole { (tick("Go to its end with no pause", how.whole, &Pick::Whole { value: true })) }
                    @if rule.takes_time || how.wait { (tick("Let its time pass", how.wait, &Pick::Wait { value: true })) }
                }
            }
        }
    }
}
