//! A rule's page: its inputs, its odds, the questions that can be asked of it, and its text.

pub mod editor;
pub mod fields;
pub mod questions;

use maud::{Markup, html};
use rollbook_app::reply::RulePage;
use rollbook_engine::book::Form;
use rollbook_engine::report::View;

use crate::layout::{label_of, linked, plain_page, prose, rule_address, rule_link};

pub fn rolling() -> Markup {
    html! { div.actions { button #roll .main { "Roll" } } div #rolled aria-live="polite" {} }
}

pub fn views(chosen: View) -> Markup {
    html! { @for view in View::ALL { option value=(view.name()) selected[view == chosen] { (view.in_words()) } } }
}

/// Links that save an answer as a file.
pub fn downloads(stem: &str, query: &str) -> Markup {
    html! {
        p.downloads {
            a href={ (stem) ".csv?" (query) } download { "Download CSV" }
            a href={ (stem) ".svg?" (query) } download { "Download chart (SVG)" }
        }
    }
}

/// The pieces of the page that follow its inputs. `verdict` stays in view on a phone.
pub struct Following {
    pub fields: Markup,
    pub odds: Markup,
    pub verdict: Markup,
}

impl Following {
    fn placed(&self) -> [Markup; 3] {
        [
            html! { div #fields { (self.fields) } },
            html! { div #odds .answer aria-live="polite" { (self.odds) } },
            html! { div #verdict .answer aria-hidden="true" { (self.verdict) } },
        ]
    }

    pub fn pieces(&self) -> Markup {
        html! { @for piece in self.placed() { (piece) } }
    }
}

fn left_out(form: &Form) -> Markup {
    html! {
        @if !form.left_out.is_empty() {
            p #left-out .faint {
                "Left out of this address, since no field takes it:"
                @for (name, near) in form.left_out.iter().take(8) {
                    " " code { (name) } @if let Some(near) = near { " (did you mean " (label_of(near)) "?)" }
                }
            }
        }
    }
}

fn marks(page: &RulePage, common: bool) -> Markup {
    html! {
        ul.marks {
            @for (mark, holder) in page.rule.marks.iter().zip(&page.holders).filter(|own| own.0.common == common) {
                li {
                    span.tag { (mark.kind.title()) } " " (linked(&mark.text, &page.mentions))
                    @if let Some(reason) = &mark.reason { " " span.faint { (linked(reason, &page.mentions)) } }
                    " " button.quiet type="button" data-change=(holder) hidden { "Change" }
                }
            }
        }
    }
}

fn heading(page: &RulePage, query: &str) -> Markup {
    let (rule, book) = (&page.rule, page.rule.id.split('/').next().unwrap_or_default());
    html! {
        h1 { (rule.title) " " a.faint href={ "./?book=" (book) } { (rule.game) } }
        @for paragraph in &rule.about { p.lead { (linked(paragraph, &page.mentions)) } }
        @if let Some(by) = &rule.retired {
            p.complaint {
                "The game has retired this rule. It was replaced by "
                @match page.mentions.iter().find(|own| own.words == *by) { Some(other) => (rule_link(other)), None => (by) } "."
            }
        }
        @for change in &rule.house_rules { p { span.tag { "House rule" } " " (prose(change)) "." } }
        @if !rule.house_rules.is_empty() { p.faint { "The odds follow the table's rule. The descriptions may still give the book's numbers." } }
        @if let Some(ours) = &page.ours {
            p.complaint { "This table plays by a house rule here. " a href={ (rule_address(ours)) "?" (query) } { "See the table's own " (rule.title) } "." }
        }
    }
}

pub fn page(page: &RulePage, form: &Form, query: &str, following: &Following, question: &Markup) -> Markup {
    let (rule, [fields, odds, verdict]) = (&page.rule, following.placed());
    let main = html! {
        (heading(page, query))
        (left_out(form))
        form #inputs .study action=(rule_address(&rule.id)) autocomplete="off" data-parts="odds question" {
            div.given { (fields) (rolling()) }
            div.answers { p #lost .complaint role="alert" hidden {} (odds) (question) }
            (verdict)
        }
        @if !rule.marks.is_empty() {
            h2 { "Not the game's own" }
            (marks(page, false))
            @if rule.marks.iter().any(|mark| mark.common) { details { summary { "Shared with other rules" } (marks(page, true)) } }
        }
        section #text data-rule=(rule.id) aria-labelledby="text-title" {
            div.heading {
                h2 #text-title { "The rule's text" }
                button type="button" data-change="" { "Change this for our table" }
            }
            div #notice .notice role="alert" {}
            div #editor {}
            @match &page.text {
                Some(text) => {
                    @if !rule.house_rules.is_empty() { p.faint { "This is the game's own text, before the table's changes." } }
                    pre.source { (text) }
                }
                None => p.faint { "The table wrote this rule, so its text is for the game master." },
            }
        }
    };
    plain_page(&rule.heading, Some("study"), main)
}
