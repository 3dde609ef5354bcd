//! Entries and results, as the game master and as players see them.

use maud::{Markup, html};
use rollbook_app::reply::{Explained, Log};
use rollbook_app::{Phrase, Pick, Request};
use rollbook_campaign::{EntryKind, Logged, LoggedCheck, Told, Visibility};
use rollbook_engine::report::percent;
use rollbook_engine::{Explanation, Headline, Roll, Step, Value};
use serde_json::json;

use crate::dice;
use crate::layout::{button, message, part, prose};

/// How many lines of a long entry, such as an import, are shown.
const LINES: usize = 13;

fn tone(success: Option<bool>) -> &'static str {
    success.map_or("even", |won| if won { "won" } else { "lost" })
}

fn lines(lines: impl Iterator<Item = impl AsRef<str>>) -> Markup {
    html! { ol.steps { @for line in lines { li { (prose(line.as_ref())) } } } }
}

fn steps(explanation: &Explanation) -> Markup {
    lines(explanation.working().map(Step::words))
}

/// An outcome stands out from the consequences after it. Whole sentences are too long for that.
fn result(explanation: &Explanation) -> Markup {
    let mut explanation = explanation.clone();
    // The card offers a skill's uses as buttons.
    explanation.steps.retain(|step| !matches!(step, Step::Suggestion(_)));
    let (headline, rest) = explanation.result_in_two();
    let is_outcome = matches!(explanation.headline, Headline::Outcome(_));
    html! { span.result { @if is_outcome { b { (prose(headline)) } } @else { (prose(headline)) } (prose(&rest)) } }
}

/// A result that is in no log, so it does not fold.
fn unlogged(title: &str, success: Option<bool>, result: Markup, steps: Markup) -> Markup {
    html! { article.entry.(tone(success)) { div.head { span.title { (title) } (result) } (steps) } }
}

/// A check that belongs to no campaign.
pub fn explained(Explained { answer, explanation }: &Explained) -> Markup {
    unlogged(&explanation.title, answer.success, result(explanation), steps(explanation))
}

pub fn roll(roll: &Roll) -> Markup {
    let [title, throws @ .., total] = &roll.explanation[..] else { return Markup::default() };
    unlogged(title, roll.success, html! { b.result { (total) } }, lines(throws.iter()))
}

/// The line that is always shown. Its steps unfold under it.
fn head<'t>(total: &Value, explanation: &Explanation, tags: impl Iterator<Item = &'t str>) -> Markup {
    html! {
        summary {
            span.total { @if total.is_null() { "·" } @else { (total.to_string()) } }
            span.head {
                span.title { (explanation.title) @for tag in tags { " " span.tag { (tag) } } }
                (result(explanation))
                (dice::of_check(explanation))
            }
        }
    }
}

/// The outcome's own word, such as a level of success, where the headline is another.
fn level(outcome: &str, explanation: &Explanation) -> Option<String> {
    let word = outcome.replace('-', " ");
    matches!(&explanation.headline, Headline::Outcome(headline) if !headline.eq_ignore_ascii_case(&word))
        .then_some(word)
}

/// `voids` are the entries that this one takes back, or with false brings back.
fn item(id: String, tone: &str, undone: bool, voids: &[(u64, bool)], body: Markup) -> Markup {
    let voids = (!voids.is_empty()).then(|| json!(voids));
    html! { li.entry.(tone).undone[undone] id=(id) data-voids=[voids] { (body) } }
}

fn entry_as(id: String, entry: &Logged) -> Markup {
    let (tone, body) = match &entry.check {
        Some(check) => (tone(check.answer.success), html! { (details(check, entry.kind)) (actions(entry, check)) }),
        None => ("note", note(entry)),
    };
    item(id, tone, entry.undone, &entry.voids, body)
}

/// An entry as the game master sees it.
pub fn entry(entry: &Logged) -> Markup {
    entry_as(format!("e{}", entry.entry), entry)
}

/// Entries newest first, and a button that gives way to those before them. What a search finds stands beside the log,
/// so it has ids of its own.
pub fn newest_first(Log { entries, next }: &Log, is_found: bool) -> Markup {
    html! {
        @for entry in entries.iter().rev() { (entry_as(format!("{}{}", if is_found { "f" } else { "e" }, entry.entry), entry)) }
        @if let Some(Request::SearchLog { words, who, before: Some(before) }) = next {
            @let who = who.as_ref().map_or(String::new(), ToString::to_string);
            li.earlier {
                button.quiet type="button" data-more=(part("log", &[("words", words), ("who", &who), ("before", before)])) {
                    @if is_found { "Search further back" } @else { "Earlier entries" }
                }
            }
        } @else if is_found && entries.is_empty() {
            li.faint { "No entry before this has that." }
        }
    }
}

fn details(check: &LoggedCheck, kind: EntryKind) -> Markup {
    let level = level(&check.answer.outcome, &check.explanation);
    let tags = [
        (check.visibility == Visibility::Secret, "secret"),
        (check.visibility == Visibility::Blind, "blind"),
        (kind == EntryKind::Amend, "amended"),
        (kind == EntryKind::Reroll, "re-rolled"),
        (check.forced, "forced"),
        (check.by_hand, "real dice"),
    ];
    let tags = level.as_deref().into_iter().chain(tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1));
    html! {
        details {
            (head(&check.answer.total, &check.explanation, tags))
            (steps(&check.explanation))
            @for line in &check.kept { p.kept { (prose(line)) } }
        }
    }
}

fn actions(logged: &Logged, check: &LoggedCheck) -> Markup {
    let (number, entry) = (logged.entry, Some(logged.entry));
    html! {
        div.actions {
            span.number { "#" (number) }
            @let on_card = json!(Pick::Amend { value: number });
            @if check.unjudged {
                form.judge data-send=(message(Request::Amend { entry, with: Phrase::default(), anew: false })) {
                    label {
                        "Against "
                        input name="/with/against/0" size="14" placeholder="name or number" list="names" autocomplete="off";
                    }
                    button.main { "Judge" }
                }
                button.quiet type="button" data-pick=(on_card) { "Judge on the card" }
            } @else {
                @if check.can_amend { button.quiet type="button" data-pick=(on_card) { "Amend" } }
                @if check.can_reroll { (button("Re-roll", "quiet", Request::Reroll { entry, kind: None })) }
                (button(if check.secret { "Reveal" } else { "Show numbers" }, "quiet", Request::Reveal { entry }))
            }
            (button("Undo", "quiet", Request::Undo { entry }))
        }
    }
}

fn note(entry: &Logged) -> Markup {
    html! {
        div.said {
            @for (place, line) in entry.lines.iter().take(LINES).enumerate() { p.kept[place > 0] { (line) } }
            @if entry.lines.len() > LINES { p.kept { "and " (entry.lines.len() - LINES) " more" } }
            @for roll in entry.rolls.iter().take(LINES) { (details(roll, entry.kind)) }
            @if entry.rolls.len() > LINES { p.kept { "and " (entry.rolls.len() - LINES) " more rolls" } }
        }
        div.actions {
            span.number { "#" (entry.entry) }
            @if entry.kind.can_be_undone() { (button("Undo", "quiet", Request::Undo { entry: Some(entry.entry) })) }
        }
    }
}

/// Entries a line each, newest first, with nothing to press.
pub fn in_brief(entries: &[Logged]) -> Markup {
    html! {
        @if entries.is_empty() { p.faint { "There are no such entries." } }
        @for entry in entries.iter().rev() {
            p.undone[entry.undone] {
                span.number { "#" (entry.entry) } " "
                @match &entry.check {
                    Some(check) => { (check.explanation.title) ". " (result(&check.explanation)) }
                    None => (entry.lines.first().map_or("", String::as_str)),
                }
            }
        }
    }
}

/// An entry as players see it.
pub fn told(told: &Told, void: bool) -> Markup {
    told_as(format!("e{}", told.number), told, void)
}

pub fn told_as(id: String, told: &Told, void: bool) -> Markup {
    let (tone, body) = match &told.explanation {
        None => (
            "note",
            html! { div.said { (told.title) @for step in &told.steps { p.kept { (step) } } " " b { (told.result) } } },
        ),
        Some(explanation) => {
            let level = told.outcome.as_ref().and_then(|outcome| level(outcome, explanation));
            let tags = level.as_deref().into_iter().chain(told.by_hand.then_some("real dice"));
            (tone(told.success), html! { details { (head(&told.total, explanation, tags)) (steps(explanation)) } })
        }
    };
    let voids: Vec<_> = told.voids.iter().map(|&number| (number, true)).collect();
    item(id, tone, void, &voids, body)
}

/// An explosion's tail is always cut, so such a chance is never exact to the last digit.
pub fn next_chance(chance: Option<f64>) -> String {
    chance.map_or(String::new(), |chance| format!(", {}", percent(chance, f64::MIN_POSITIVE)))
}
