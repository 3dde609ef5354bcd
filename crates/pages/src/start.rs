//! The page that starts a campaign, or opens another.

use maud::{Markup, html};
use rollbook_app::reply::Campaigns;
use serde_json::json;

use crate::layout::{plain_page, prose};

pub fn page(Campaigns { books, files, open }: &Campaigns) -> Markup {
    let start = |label: &str, class: &str, with: serde_json::Value| {
        html! { button type="button" class=(class) data-start=(with) { (label) } }
    };
    let main = html! {
        h1 { "Start a campaign" }
        p.lead { "Choose your game. A sample party lets you try the table at once." }
        div #notice role="alert" {}
        div.cards {
            @for book in books {
                section.card {
                    h2 { (book.title) }
                    @for paragraph in book.about.iter().take(1) { p { (prose(paragraph)) } }
                    div.actions {
                        (start("New campaign", "main", json!({ "book": book.id })))
                        @if book.has_sample { (start("Sample party", "", json!({ "book": book.id, "sample": true }))) }
                    }
                }
            }
        }
        @if !files.is_empty() {
            h2 { "Or go on with one" }
            ul.choices {
                @for file in files {
                    li {
                        button type="button" data-start=(json!({ "file": file })) {
                            span { (file) }
                            @if open.as_ref() == Some(file) { span.faint { "open now" } }
                        }
                    }
                }
            }
            @if open.is_some() {
                p {
                    "Save the open campaign as " a data-download="recap" { "a recap for the players" } ", "
                    a data-download="export?name=sheets.csv" { "sheets in CSV" } " or "
                    a data-download="export?name=campaign.json" { "a whole copy in JSON" } ". "
                    "To bring a copy back, start a new campaign of its game and import it there."
                }
            }
        }
    };
    plain_page("Start a campaign", Some("door"), main)
}
