//! The head of the card: who does what, against whom.

use maud::{Markup, html};
use rollbook_app::reply::DraftCard;
use rollbook_app::{Pick, Purpose, Who};
use rollbook_engine::wording::titled;
use rollbook_engine::{Role, RuleSummary};
use serde_json::json;

use super::pick;
use crate::icons::{Icon, icon};

/// Those who are chosen, each with a way out, and a list of the rest.
fn several(id: &str, label: &str, chosen: &[String], offered: &[&String], toggle: fn(String) -> Pick) -> Markup {
    html! {
        @for name in chosen {
            (pick(html! { (name) span.unseen { ": take out" } (icon(Icon::Cross)) }, "chip chosen", None, &toggle(name.clone())))
        }
        select.more[id == "fellows" || !chosen.is_empty()] id=(id) aria-label=(label) data-pick=(json!(toggle(String::new()))) {
            option value="" selected { @if id == "against" && chosen.is_empty() { "Nobody" } @else { "+" } }
            @for name in offered { option value=(name) { (name) } }
        }
    }
}

fn skills(draft: &DraftCard) -> Markup {
    let family = |rule: &RuleSummary| rule.name().split('.').next().unwrap_or_default().to_owned();
    let is_own = |field: &String| *field == draft.skill;
    let chosen = match &draft.check.rule {
        _ if draft.own_skills.iter().any(|own| is_own(&own.0)) => &draft.skill,
        Some(rule) if draft.purpose != Some(Purpose::Train) => rule.name.as_str(),
        _ => draft.skill.rsplit('/').next().unwrap_or_default(),
    };
    let option = |value: &str, title: &str| html! { option value=(value) selected[value == chosen] { (title) } };
    let (retired, current): (Vec<_>, Vec<_>) = draft.rules.iter().partition(|rule| rule.retired.is_some());
    let is_listed =
        draft.rules.iter().any(|rule| rule.name() == chosen) || draft.own_skills.iter().any(|own| own.0 == chosen);
    html! {
        select #skill data-pick=(json!(Pick::Skill { value: String::new() })) {
            @if !is_listed { (option(chosen, &if chosen.is_empty() { "Any skill…".to_owned() } else { titled(chosen).collect() })) }
            @for (field, title) in &draft.own_skills { (option(field, title)) }
            @for uses in current.chunk_by(|one, other| family(one) == family(other)) {
                @if let [only] = uses { (option(only.name(), &only.title)) } @else {
                    optgroup label=(String::from_iter(titled(&family(uses[0])))) { @for rule in uses { (option(rule.name(), &rule.title)) } }
                }
            }
            @if !retired.is_empty() { optgroup label="Retired" { @for rule in retired { (option(rule.name(), &rule.title)) } } }
        }
    }
}

pub fn cast(draft: &DraftCard) -> Markup {
    let (party, rule) = (Who::party().to_string(), draft.check.rule.as_ref());
    let free: Vec<_> =
        draft.people.iter().filter(|name| !draft.actors.contains(name) && !draft.targets.contains(name)).collect();
    let (first, fellows) = draft.actors.split_first().map_or(("", &[][..]), |(first, rest)| (first.as_str(), rest));
    let takes_target =
        rule.is_none_or(|rule| rule.most_targets > 0) && draft.amends.is_none_or(|(_, is_judged)| is_judged);
    let against: Vec<_> = free.iter().copied().chain([&party].into_iter().filter(|_| !draft.can_ask)).collect();
    html! {
        div.cast data-key="cast" {
            @if let Some((entry, _)) = draft.amends {
                h2 { "#" (entry) " " (first) ": " (rule.map_or("", |rule| &rule.title)) }
                @if !takes_target && !draft.targets.is_empty() { span { "against " (draft.targets.join(", ")) } }
            } @else {
                div.part {
                    label for="who" { "Who" }
                    select #who data-pick=(json!(Pick::Actor { value: String::new() })) {
                        @if first != party && !draft.people.iter().any(|name| name == first) { option selected { (first) } }
                        @for name in &draft.people { option value=(name) selected[name == first] { (name) } }
                        option value=(party) selected[first == party] { "Whole party" }
                    }
                    (several("fellows", "Together with", fellows, &free, |value| Pick::Fellow { value }))
                }
                div.part { label for="skill" { @if draft.purpose == Some(Purpose::Train) { "Trains" } @else { "Tries" } } (skills(draft)) }
            }
            @if takes_target || draft.amends.is_none() && !draft.targets.is_empty() {
                div.part { label for="against" { "Against" } (several("against", "Against", &draft.targets, &against, |value| Pick::Target { value })) }
            }
        }
    }
}

/// The actor's trained skills or, once one is chosen, its uses.
pub fn uses(draft: &DraftCard) -> Markup {
    let (uses, is_training) = (&draft.check.uses, draft.purpose == Some(Purpose::Train));
    let skill = |name: &str| Pick::Skill { value: name.to_owned() };
    let is_chosen = |name: &str| draft.check.rule.as_ref().is_some_and(|rule| rule.name == name);
    html! {
        div.chips.uses data-key="uses" {
            @for own in &draft.trained { (pick(html! { (own.family) " " b { (own.rank) } }, "chip", None, &skill(&own.skill))) }
            @for (name, title) in uses.iter().filter(|(name, _)| !is_training && (uses.len() > 1 || !is_chosen(name))) {
                (pick(html! { (title) }, "chip", Some(is_chosen(name)), &skill(name)))
            }
        }
    }
}

/// Turns a check into the training of its skill, and back.
pub fn training(draft: &DraftCard) -> Markup {
    let has_rank = draft.check.controls.iter().any(|own| own.input.role == Some(Role::Rank));
    let (label, value) =
        if draft.purpose == Some(Purpose::Train) { ("Roll it instead", false) } else { ("Raise this skill", true) };
    html! {
        @if !value || draft.can_train && has_rank && draft.amends.is_none() { " " (pick(html! { (label) }, "quiet", None, &Pick::Train { value })) }
    }
}
