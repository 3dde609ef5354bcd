//! The books, and lists of their rules.

use maud::{Markup, html};
use rollbook_app::reply::{BookPage, BookSummary, Found};
use rollbook_engine::{Description, RuleSummary};

use crate::layout::{part, plain_page, prose, rule_address};

fn rule_list(rules: &[&RuleSummary]) -> Markup {
    html! {
        ul.rules {
            @for rule in rules {
                li {
                    a href=(rule_address(&rule.id)) { (rule.title) } " " code.faint { (rule.id) }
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
        h3 { a href=(rule_address(&rule.id)) { (rule.heading) } }
        @for about in &rule.about { p { (prose(about)) } }
    }
}

pub fn books(books: &[BookSummary]) -> Markup {
    html! {
        div.cards {
            @for book in books {
                section.card {
                    h2 { a href={ "./?book=" (book.id) } { (book.title) } }
                    @for paragraph in book.about.iter().take(1) { p { (prose(paragraph)) } }
                    p.faint { (book.rule_count) " rules" }
                }
            }
        }
    }
}

pub fn index(all: &[BookSummary], shown: Option<&BookPage>, found: Option<&Found>) -> Markup {
    let book = shown.map(|shown| &shown.book).or(found.and_then(|found| found.within.as_ref()));
    let title = book.map_or("Rules and odds", |book| &book.title);
    let rules = found.map(|found| &found.rules).or(shown.map(|shown| &shown.rules));
    let main = html! {
        h1 { (title) }
        @for paragraph in book.iter().filter(|_| found.is_none()).flat_map(|book| &book.about) { p.lead { (prose(paragraph)) } }
        form.search role="search" action="./" {
            @if let Some(book) = book { input type="hidden" name="book" value=(book.id); }
            input name="q" type="search" value=[found.map(|found| &found.words)] autofocus[found.is_none()]
                placeholder="What happens? Sneak past a guard, calm a horse…" aria-label="What happens?";
            button.main { "Search" }
        }
        @if let (Some(found), Some(book)) = (found, book) {
            p.faint { "These are from " (book.title) ". " a href=(part("./", &[("q", &found.words), ("everywhere", &true)])) { "Search all books" } }
        }
        @if let Some(rules) = rules { (list(rules)) }
        @if rules.is_none() {
            section.card.on-site {
                h2 { a href="table/" { "Run a game" } }
                p {
                    "The game master's screen looks up the numbers, rolls, and remembers what follows. "
                    "It works in this tab, and offline too."
                }
            }
        }
        @if rules.is_none_or(Vec::is_empty) { (books(all)) }
    };
    plain_page(title, None, main)
}
