use maud::{Markup, html};

use super::{command, prose};
use crate::Value;
use crate::campaign::{Kind, Logged, Told, Visibility};
use crate::report::percent;

fn tone(success: Option<bool>) -> &'static str {
    success.map_or("even", |won| if won { "won" } else { "lost" })
}

fn steps(lines: &[String]) -> Markup {
    html! { ol.steps { @for line in lines { li { (prose(line)) } } } }
}

/// A check or a roll that belongs to no campaign.
pub fn explanation(lines: &[String], success: Option<bool>) -> Markup {
    html! {
        @if let [title, middle @ .., result] = lines {
            article class={ "entry " (tone(success)) } { div.head { span.title { (title) } p.result { (result) } } (steps(middle)) }
        }
    }
}

/// The line that is always shown. Its steps unfold under it.
fn head(total: &Value, title: &str, result: &str, tags: &[&str]) -> Markup {
    html! {
        span.total { @if total.is_null() { "·" } @else { (total.to_string()) } }
        span.head {
            span.title { (title) @for tag in tags { " " span.tag { (tag) } } }
            span.result { (prose(result)) }
        }
    }
}

/// `voids` are the entries that this one takes back, or with false brings back.
pub fn entry(entry: &Logged, voids: &[(u64, bool)], can_reroll: bool) -> Markup {
    let number = entry.entry.to_string();
    let can_be_undone = !matches!(entry.kind, Kind::New | Kind::Undo);
    let class = entry.check.as_ref().map_or("note", |check| tone(check.answer.success));
    let voids = (!voids.is_empty()).then(|| serde_json::json!(voids).to_string());
    html! {
        li id={ "e" (number) } class={ "entry " (class) (if entry.undone { " undone" } else { "" }) } data-voids=[voids] {
            @match entry.check.as_ref().map(|check| (check, &check.answer.explanation[..])) {
                Some((check, [title, middle @ .., result])) => {
                    @let tags = [
                        (check.visibility == Visibility::Secret, "secret"),
                        (check.visibility == Visibility::Blind, "blind"),
                        (entry.kind == Kind::Amend, "amended"),
                        (entry.kind == Kind::Reroll, "re-rolled"),
                        (check.forced, "forced"),
                        (check.by_hand, "real dice"),
                    ];
                    details {
                        summary { (head(&check.answer.total, title, result, &tags.iter().filter(|tag| tag.0).map(|tag| tag.1).collect::<Vec<_>>())) }
                        (steps(middle))
                        @for line in &entry.lines { p.kept { (line) } }
                    }
                    div.actions {
                        span.number { "#" (number) }
                        @if check.unjudged {
                            form.judge data-entry=(number) { label { "Against " input name="against" size="4" required; } button { "Judge" } }
                        } @else if !matches!(entry.kind, Kind::Again | Kind::Stop) {
                            button.quiet type="button" data-line={ "amend " (number) " " } { "Amend" }
                            @if can_reroll && check.answer.success != Some(true) { (command("Re-roll", "quiet", &["reroll", &number])) }
                        }
                        (command(if check.secret { "Reveal" } else { "Show numbers" }, "quiet", &["reveal", &number]))
                        (command("Undo", "quiet", &["undo", &number]))
                    }
                }
                _ => {
                    @let (first, rest) = entry.lines.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
                    div.said { span { (first) } @for line in rest.iter().take(12) { p.kept { (line) } } @if rest.len() > 12 { p.kept { "and " (rest.len() - 12) " more" } } }
                    div.actions { span.number { "#" (number) } @if can_be_undone { (command("Undo", "quiet", &["undo", &number])) } }
                }
            }
        }
    }
}

/// An entry as players see it.
pub fn told(told: &Told, void: bool) -> Markup {
    let class = if told.by.is_empty() { "note" } else { tone(told.success) };
    let voids = (!told.voids.is_empty())
        .then(|| serde_json::json!(told.voids.iter().map(|number| (number, true)).collect::<Vec<_>>()).to_string());
    html! {
        li id={ "e" (told.number) } class={ "entry " (class) (if void { " undone" } else { "" }) } data-voids=[voids] data-by=(serde_json::json!(told.by).to_string()) {
            @if told.by.is_empty() {
                div.said { span { (told.title) } }
            } @else {
                details { summary { (head(&told.total, &told.title, &told.result, if told.by_hand { &["real dice"] } else { &[] })) } (steps(&told.steps)) }
            }
        }
    }
}

/// An explosion's tail is always cut, so such a chance is never exact to the last digit.
pub fn next_chance(chance: Option<f64>) -> String {
    chance.map_or(String::new(), |chance| format!(", {}", percent(chance, f64::MIN_POSITIVE)))
}
