//! The check card. All of it comes from the rule, so a table's own book gets one too.

mod cast;
mod controls;
mod odds;

use maud::{Markup, html};
use rollbook_app::reply::{Card, CardContent, DraftCard, Preview, RuleOnCard, Suggestion};
use rollbook_app::{Call, CheckRequest, Pick, Purpose, Request, SeenBy, Visibility};
use rollbook_engine::wording::listed;
use rollbook_engine::{Error, Mend};
use serde_json::json;

use crate::icons::{Icon, icon};
use crate::layout::{linked, prose, rule_address};
use crate::refusal::{self, sentence};
pub use odds::chance;

/// A button that changes the check.
pub fn pick(label: Markup, class: &str, is_pressed: Option<bool>, pick: &Pick) -> Markup {
    html! { button class=(class) type="button" data-pick=(json!(pick)) aria-pressed=[is_pressed] { (label) } }
}

/// A tick that changes the check. The script puts its state in the pick's value.
fn tick(label: &str, is_on: bool, pick: &Pick) -> Markup {
    html! { label.check { input type="checkbox" checked[is_on] data-pick=(json!(pick)); " " (label) } }
}

pub fn completions(card: &Card) -> Markup {
    let (kept, all) = (&card.completions.kept, &card.completions.completions);
    let begun = card.line.get(kept.len()..).unwrap_or_default();
    html! {
        ul #completions role="listbox" aria-label="Completions" data-before=(kept) {
            @for (place, choice) in all.iter().filter(|choice| !card.line.is_empty() && *choice != begun).enumerate() {
                li id={ "choice-" (place) } role="option" aria-selected="false" { (choice) }
            }
        }
    }
}

pub fn card(card: &Card) -> Markup {
    html! {
        section #card aria-label="The check" {
            @match &card.content {
                CardContent::Check(draft) if draft.actors.is_empty() && draft.check.refusal.is_none() => (nobody()),
                CardContent::Check(draft) => (check(draft)),
                CardContent::Suggestions(found) => (suggestions(found)),
                CardContent::Command(preview) => (command(preview)),
            }
        }
    }
}

fn nobody() -> Markup {
    html! {
        h2 { "Who is playing?" }
        p { "Add the party, and any check is two clicks away." }
        div.actions {
            button.main type="button" data-open="newcomer?party=true" { "Add a character" }
            button type="button" data-open="import" { "Import a spreadsheet" }
        }
    }
}

fn suggestions(found: &[Suggestion]) -> Markup {
    html! {
        p.faint { "That could be:" }
        ul.suggestions {
            @for one in found {
                li { button type="button" data-line=(one.line) { b { (one.title) } span { (prose(&one.summary)) } } }
            }
        }
    }
}

fn command(preview: &Preview) -> Markup {
    html! {
        div.go {
            div.answer aria-live="polite" {
                @for check in &preview.checks { p { b { (check.odds) } " " (check.title) } }
                @match (&preview.refusal, preview.checks.first()) {
                    (Some(refusal), _) => p.faint { (prose(&sentence(refusal))) },
                    (_, Some(first)) => p.faint { (first.seen_by) },
                    _ => p.faint { "This is a command. Help lists them all." },
                }
            }
            button #go .main type="button" { @if preview.rolls { "Roll" } @else { "Enter" } }
        }
    }
}

fn check(draft: &DraftCard) -> Markup {
    let (check, is_blank) = (&draft.check, draft.skill.is_empty() && draft.amends.is_none());
    html! {
        (cast::cast(draft))
        @if !is_blank || !draft.targets.is_empty() {
            button.icon.clear type="button" data-line="" aria-label="Clear the check" title="Clear the check" { (icon(Icon::Cross)) }
        }
        (cast::uses(draft))
        @if check.rule.is_none() { (cast::training(draft)) }
        @if let Some(rule) = &check.rule {
            p.about {
                @if rule.is_house_rule { span.tag { "House rule" } " " }
                (linked(&rule.about, &rule.mentions)) " " a href=(address(rule, draft)) target="_blank" { "The rule" } (cast::training(draft))
            }
            (controls::all(draft, rule))
            (go(draft, rule))
        }
        div.answer data-key="remarks" {
            @if !draft.left_out.is_empty() {
                p.faint role="status" { "Left out, since this has no use for it: " (listed(&draft.left_out, "and")) "." }
            }
            @for remark in &check.remarks { p.faint { (prose(remark)) "." } }
            @if let Some(refusal) = &check.refusal { (ways_past(refusal, draft)) }
            (odds::stakes(draft))
        }
    }
}

/// The rule's own page, with the numbers that it has here.
fn address(rule: &RuleOnCard, draft: &DraftCard) -> String {
    let known = draft.check.controls.iter().filter(|own| !own.from.is_empty() || own.given.is_some());
    let known = known.filter(|own| own.named.is_empty() || own.input.kind.entry() != &rollbook_engine::Kind::Character);
    let pairs = known.filter(|own| !own.value.is_null()).map(|own| (own.input.name.as_str(), own.value.to_string()));
    format!(
        "{}?{}",
        rule_address(&rule.id),
        form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
    )
}

fn seen_by(draft: &DraftCard) -> Markup {
    let visibility = draft.how.visibility.or(draft.check.seen.map(|seen| seen.0)).unwrap_or_default();
    let chosen = match visibility {
        Visibility::Open if draft.how.shown => SeenBy::EveryoneWithNumbers,
        Visibility::Open => SeenBy::Everyone,
        Visibility::Blind => SeenBy::Blind,
        Visibility::Secret => SeenBy::Secret,
    };
    let choices = [
        (SeenBy::Everyone, "everyone"),
        (SeenBy::EveryoneWithNumbers, "everyone, with your numbers"),
        (SeenBy::Blind, "you; players know of it"),
        (SeenBy::Secret, "you alone"),
    ];
    html! {
        div.control data-key="seen" {
            label for="seen" { "Seen by" }
            span.field { select #seen data-pick=(json!(Pick::Seen { value: SeenBy::Everyone })) {
                @for (value, label) in choices { option value=[json!(value).as_str()] selected[value == chosen] { (label) } }
            } }
        }
    }
}

/// The odds, and the buttons that act.
fn go(draft: &DraftCard, rule: &RuleOnCard) -> Markup {
    let (is_refused, is_asked) = (draft.check.refusal.is_some(), draft.purpose == Some(Purpose::Ask));
    let is_rolled = draft.amends.is_none() && draft.purpose.is_none() && rule.throws_dice;
    let action = match (draft.amends, draft.purpose) {
        (Some((_, true)), _) => "Judge",
        (Some(_), _) => "Amend",
        (_, Some(Purpose::Train)) => "Train",
        _ if is_asked => "Ask",
        _ if is_rolled => "Roll",
        _ => "Do it",
    };
    html! {
        div.go data-key="go" {
            (odds::headline(draft))
            div.actions {
                button #go .main type="button" disabled[is_refused] { (action) }
                @if is_rolled && draft.can_ask {
                    button #ask type="button" disabled[is_refused] title="It is rolled on their phone" {
                        @match &draft.actors[..] { [only] if only.chars().count() <= 12 => { "Ask " (only) } _ => "Ask them" }
                    }
                }
                @if is_rolled { button #by-hand type="button" disabled[is_refused] title="Throw real dice" { "My dice" } }
            }
        }
    }
}

/// A mend that changes the check does so on the card, where its odds can be seen first.
fn ways_past(refusal: &Error, draft: &DraftCard) -> Markup {
    let call = Call::from(Request::Check(CheckRequest::new("", &draft.skill)));
    let focus = |id: &str, label: &str| html! { button type="button" data-focus=(id) { (label) } };
    let way = |mend: &Mend| match mend {
        Mend::Force => pick(html! { "Allow it" }, "", None, &Pick::Force { value: true }),
        Mend::RollAnew => pick(html! { "Roll anew" }, "", None, &Pick::Anew { value: true }),
        Mend::GiveInput { input, .. } => focus(&controls::id_of(input), "Give it for this check"),
        Mend::NameTarget => html! {
            @for input in refusal.inputs() { (focus(&controls::id_of(input), "Give a number")) }
            @if refusal.inputs().is_empty() || draft.check.rule.as_ref().is_some_and(|rule| rule.looks_at_target) {
                (focus("against", "Choose a target"))
            }
        },
        Mend::NameSubject if draft.how.subject.is_some() => focus("subject", "Name another subject"),
        Mend::NameSubject => focus("subject", "Name a subject"),
        _ => refusal::way_forward(mend, &call).unwrap_or_default(),
    };
    html! { div role="status" data-key="refusal" { (refusal::with_ways(refusal, html! { @for mend in refusal.mends() { (way(mend)) } })) } }
}
