//! The list of rules, a rule's page and the dice page.

use maud::{Markup, html};
use rollbook_app::reply::{BookPage, BookSummary, Found};
use rollbook_engine::report::{View, takes};
use rollbook_engine::wording::same_name;
use rollbook_engine::{Description, InputDescription, Inputs, Kind, Mark, RuleSummary};

use crate::layout::{choices, label_of, plain_page, prose};

fn rule_list(rules: &[&RuleSummary]) -> Markup {
    html! {
        ul.rules {
            @for rule in rules {
                li {
                    a href={ "/rules/" (rule.id) } { (rule.title) } " " code.faint { (rule.id) }
                    p { (prose(&rule.summary)) @if let Some(by) = &rule.retired { " Replaced by " (by) "." } }
                }
            }
        }
    }
}

pub fn list(rules: &[RuleSummary]) -> Markup {
    let (retired, current): (Vec<_>, Vec<_>) = rules.iter().partition(|rule| rule.retired.is_some());
    html! {
        @if rules.is_empty() { p.lead { "No rule mentions that." } }
        (rule_list(&current))
        @if !retired.is_empty() { h2 { "Retired" } (rule_list(&retired)) }
    }
}

/// What a rule does, and the way to its page.
pub fn link(rule: &Description) -> Markup {
    html! {
        h3 { a href={ "/rules/" (rule.id) } { (rule.heading) } }
        @for about in &rule.about { p { (prose(about)) } }
    }
}

pub fn books(books: &[BookSummary]) -> Markup {
    html! {
        div.cards {
            @for book in books {
                section.card {
                    h2 { a href={ "/?book=" (book.id) } { (book.title) } }
                    @for paragraph in book.about.iter().take(1) { p { (prose(paragraph)) } }
                    p.faint { (book.rule_count) " rules" }
                }
            }
        }
    }
}

pub fn index(all: &[BookSummary], shown: Option<&BookPage>, found: Option<&Found>) -> Markup {
    let title = shown.map_or("Rules and odds", |shown| &shown.book.title);
    let rules = found.map(|found| &found.rules).or(shown.map(|shown| &shown.rules));
    let main = html! {
        h1 { (title) }
        @for paragraph in shown.iter().flat_map(|shown| &shown.book.about) { p.lead { (prose(paragraph)) } }
        form.search role="search" action="/" {
            input name="q" type="search" value=[found.map(|found| &found.words)]
                placeholder="Search all books: poison, climb…" aria-label="Search all books"
                autofocus[shown.is_none()];
            button.main { "Search" }
        }
        @if let Some(rules) = rules { (list(rules)) }
        @if rules.is_none_or(Vec::is_empty) { (books(all)) }
    };
    plain_page(title, None, main)
}

/// What a form holds for an input.
pub fn given_for(input: &InputDescription, given: &Inputs) -> Option<String> {
    given.iter().find(|own| same_name(own.0, &input.name)).map(|own| own.1.to_string())
}

/// Every field may be left empty, which means the input's default.
fn field(input: &InputDescription, given: Option<String>) -> Markup {
    let (name, given, id) = (input.name.as_str(), given.unwrap_or_default(), format!("input-{}", input.name));
    let (help, usual) = (format!("{id}-help"), input.default.as_deref().unwrap_or_default());
    let is_tick = input.kind == Kind::Flag && usual != "true";
    html! {
        div.field.tick[is_tick] {
            label for=(id) { (label_of(name)) }
            @if let Some(choices) = choices(input).filter(|_| !is_tick) {
                select id=(id) name=(name) aria-describedby=(help) {
                    option value="" { (usual) }
                    @for choice in choices.iter().filter(|choice| *choice != usual) {
                        option selected[choice.eq_ignore_ascii_case(&given)] { (choice) }
                    }
                }
            } @else if is_tick {
                input id=(id) name=(name) type="checkbox" value="true" aria-describedby=(help)
                    checked[matches!(given.as_str(), "true" | "yes")];
            } @else if let (Kind::Number { least, most, whole }, true) = (&input.kind, input.names.is_empty()) {
                input id=(id) name=(name) type="number" value=(given) placeholder=(usual) min=[least] max=[most]
                    step=[(!whole).then_some("any")] aria-describedby=(help);
            } @else {
                input id=(id) name=(name) value=(given) placeholder=(usual) list={ (id) "-words" }
                    title=(takes(input)) aria-describedby=(help);
                datalist id={ (id) "-words" } {
                    @for (word, number) in input.names.iter() {
                        option value=(word) { (word) ": " (number.to_string()) }
                    }
                }
            }
            small id=(help) { (prose(&input.help)) }
        }
    }
}

fn marks<'a>(marks: impl Iterator<Item = &'a Mark>) -> Markup {
    html! {
        ul.marks {
            @for mark in marks {
                li {
                    span.tag { (mark.kind.title()) } " " (prose(&mark.text))
                    @if let Some(reason) = &mark.reason { " " span.faint { (prose(reason)) } }
                }
            }
        }
    }
}

pub fn page(rule: &Description, given: &Inputs, odds: &Markup) -> Markup {
    let value = |input: &InputDescription| given_for(input, given);
    let usable = rule.inputs.iter().filter(|input| *input.kind.entry() != Kind::Character);
    let (own, common): (Vec<_>, Vec<_>) =
        usable.partition(|input| !input.common || input.required || value(input).is_some());
    let book = rule.id.split('/').next().unwrap_or_default();
    let main = html! {
        h1 { (rule.title) " " a.faint href={ "/?book=" (book) } { (rule.game) } }
        @for paragraph in &rule.about { p.lead { (prose(paragraph)) } }
        @if let Some(by) = &rule.retired {
            p.complaint { "The game has retired this rule. It was replaced by " (by) "." }
        }
        @for change in &rule.house_rules { p { span.tag { "House rule" } " " (prose(change)) } }
        div.study {
            form #inputs action={ "/rules/" (rule.id) } autocomplete="off" novalidate {
                @for input in own { (field(input, value(input))) }
                @if !common.is_empty() {
                    details { summary { "More inputs" } @for input in common { (field(input, None)) } }
                }
                div.actions { button #roll .main { "Roll" } }
                div #rolled aria-live="polite" {}
            }
            div { div #odds aria-live="polite" { (odds) } div #heat-map {} }
        }
        @if !rule.values.is_empty() {
            @let values: Vec<_> = rule.values.iter().map(|value| value.name.as_str()).collect();
            p.faint { "Outcomes: " (rule.outcomes.join(", ")) ". Values: " (values.join(", ")) "." }
        }
        @if !rule.marks.is_empty() {
            h2 { "Not the game's own" }
            (marks(rule.marks.iter().filter(|mark| !mark.common)))
            details { summary { "Shared with other rules" } (marks(rule.marks.iter().filter(|mark| mark.common))) }
        }
    };
    plain_page(&rule.heading, Some("study"), main)
}

pub fn dice(texts: &[&str], most: usize, view: View, result: &Markup) -> Markup {
    let main = html! {
        h1 { "Dice" }
        p.lead { (prose("Exact odds for any dice, side by side. Try `2d20kh1+5 >= 15`, `1d10!+1d6!` or `8d10cs>=8`.")) }
        div.study {
            form #inputs action="/dice" autocomplete="off" {
                @for place in 0..most {
                    div.field hidden[place > texts.len()] {
                        label for={ "e" (place) } { "Expression " (place + 1) }
                        input.wide id={ "e" (place) } name="e" value=[texts.get(place)]
                            spellcheck="false" autocapitalize="off";
                    }
                }
                div.field {
                    label for="view" { "Chance of" }
                    select #view name="view" {
                        @for each in View::ALL {
                            option value=(each.name()) selected[each == view] { (each.in_words()) }
                        }
                    }
                }
                div.actions { button #roll .main { "Roll" } }
                div #rolled aria-live="polite" {}
            }
            div { div #odds aria-live="polite" { (result) } }
        }
    };
    plain_page("Dice", Some("study"), main)
}
