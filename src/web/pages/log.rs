use maud::{Markup, html};
use serde_json::json;

use super::{command, prose};
use crate::Value;
use crate::campaign::{Kind, Logged, LoggedCheck, Told, Visibility};
use crate::report::percent;

/// How many lines of a long entry, such as an import, are shown.
const LINES: usize = 13;

fn tone(success: Option<bool>) -> &'static str {
    success.map_or("even", |won| if won { "won" } else { "lost" })
}

fn steps(lines: &[String]) -> Markup {
    html! { ol.steps { @for line in lines { li { (prose(line)) } } } }
}

/// Its headline stands out from the consequences after it.
fn result(line: &str) -> Markup {
    let ends = [": ", ". "].into_iter().filter_map(|end| line.find(end)).min();
    let (headline, rest) = line.split_at(ends.filter(|_| !line.starts_with("Total:")).map_or(line.len(), |at| at + 1));
    html! { span.result { b { (prose(headline)) } (prose(rest)) } }
}

/// A check or a roll that belongs to no campaign.
pub fn explanation(lines: &[String], success: Option<bool>) -> Markup {
    html! {
        @if let [title, middle @ .., result] = lines {
            article.entry.(tone(success)) {
                div.head { span.title { (title) } (self::result(result)) }
                (steps(middle))
            }
        }
    }
}

/// The line that is always shown. Its steps unfold under it.
fn head(total: &Value, title: &str, result: &str, tags: impl Iterator<Item = String>) -> Markup {
    html! {
        summary {
            span.total { @if total.is_null() { "·" } @else { (total.to_string()) } }
            span.head {
                span.title { (title) @for tag in tags { " " span.tag { (tag) } } }
                (self::result(result))
            }
        }
    }
}

/// The outcome's own word, such as a level of success, where the result does not already say it.
fn level(outcome: &str, result: &str) -> Option<String> {
    let word = outcome.replace('-', " ");
    (!matches!(outcome, "paused" | "unjudged") && !result.to_lowercase().contains(&word)).then_some(word)
}

/// `voids` are the entries that this one takes back, or with false brings back.
fn item(number: u64, tone: &str, undone: bool, voids: &[(u64, bool)], by: &[String], body: Markup) -> Markup {
    let (voids, by) = ((!voids.is_empty()).then(|| json!(voids)), (!by.is_empty()).then(|| json!(by)));
    html! { li.entry.(tone).undone[undone] id={ "e" (number) } data-voids=[voids] data-by=[by] { (body) } }
}

/// An entry as the game master sees it.
pub fn entry(entry: &Logged, voids: &[(u64, bool)], can_reroll: bool) -> Markup {
    let (tone, body) = match &entry.check {
        Some(check) => (tone(check.answer.success), self::check(entry, check, can_reroll)),
        None => ("note", note(entry)),
    };
    item(entry.entry, tone, entry.undone, voids, &[], body)
}

fn check(entry: &Logged, check: &LoggedCheck, can_reroll: bool) -> Markup {
    let [title, middle @ .., result] = &check.answer.explanation[..] else { return note(entry) };
    let number = entry.entry.to_string();
    let tags = [
        (check.visibility == Visibility::Secret, "secret"),
        (check.visibility == Visibility::Blind, "blind"),
        (entry.kind == Kind::Amend, "amended"),
        (entry.kind == Kind::Reroll, "re-rolled"),
        (check.forced, "forced"),
        (check.by_hand, "real dice"),
    ];
    let tags = tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1.to_owned());
    html! {
        details {
            (head(&check.answer.total, title, result, level(&check.answer.outcome, result).into_iter().chain(tags)))
            (steps(middle))
            @for line in &entry.lines { p.kept { (line) } }
        }
        div.actions {
            span.number { "#" (number) }
            @if check.unjudged {
                form.judge data-entry=(number) {
                    label { "Against " input name="against" size="14" placeholder="name or number"; }
                    button.main { "Judge" }
                }
            } @else {
                @if !matches!(entry.kind, Kind::Again | Kind::Stop) {
                    button.quiet type="button" data-line={ "amend " (number) " " } { "Amend" }
                    @if can_reroll && check.answer.success != Some(true) {
                        (command("Re-roll", "quiet", &["reroll", &number]))
                    }
                }
                (command(if check.secret { "Reveal" } else { "Show numbers" }, "quiet", &["reveal", &number]))
            }
            (command("Undo", "quiet", &["undo", &number]))
        }
    }
}

fn note(entry: &Logged) -> Markup {
    let number = entry.entry.to_string();
    html! {
        div.said {
            @for (place, line) in entry.lines.iter().take(LINES).enumerate() { p.kept[place > 0] { (line) } }
            @if entry.lines.len() > LINES { p.kept { "and " (entry.lines.len() - LINES) " more" } }
        }
        div.actions {
            span.number { "#" (number) }
            @if !matches!(entry.kind, Kind::New | Kind::Undo) { (command("Undo", "quiet", &["undo", &number])) }
        }
    }
}

/// An entry as players see it.
pub fn told(told: &Told, void: bool) -> Markup {
    let level = told.outcome.as_ref().and_then(|outcome| level(outcome, &told.result));
    let tags = level.into_iter().chain(told.by_hand.then(|| "real dice".to_owned()));
    let (tone, body) = if told.by.is_empty() {
        ("note", html! { div.said { (told.title) } })
    } else {
        let head = head(&told.total, &told.title, &told.result, tags);
        (tone(told.success), html! { details { (head) (steps(&told.steps)) } })
    };
    let voids: Vec<_> = told.voids.iter().map(|&number| (number, true)).collect();
    item(told.number, tone, void, &voids, &told.by, body)
}

/// An explosion's tail is always cut, so such a chance is never exact to the last digit.
pub fn next_chance(chance: Option<f64>) -> String {
    chance.map_or(String::new(), |chance| format!(", {}", percent(chance, f64::MIN_POSITIVE)))
}
