use maud::{Markup, html};
use serde_json::json;

use super::{plain_page, prose};
use crate::Book;

/// Each book comes with whether it has a sample party, and each file with whether it is the one open.
pub fn page(books: &[(&Book, bool)], files: &[(String, bool)]) -> Markup {
    let start = |label: &str, class: &str, with: serde_json::Value| {
        html! { button type="button" class=(class) data-start=(with) { (label) } }
    };
    let main = html! {
        h1 { "Start a campaign" }
        p.lead { "Choose your game. A sample party lets you try the table at once." }
        div #notice role="alert" {}
        div.cards {
            @for (book, has_sample) in books {
                section.card {
                    h2 { (book.title()) }
                    @for paragraph in book.about().iter().take(1) { p { (prose(paragraph)) } }
                    div.actions {
                        (start("New campaign", "main", json!({ "book": book.id() })))
                        @if *has_sample { (start("Sample party", "", json!({ "book": book.id(), "sample": true }))) }
                    }
                }
            }
        }
        @if !files.is_empty() {
            h2 { "Or go on with one" }
            ul.choices {
                @for (file, is_open) in files {
                    li {
                        button type="button" data-start=(json!({ "file": file })) {
                            span { (file) }
                            @if *is_open { span.faint { "open now" } }
                        }
                    }
                }
            }
            @if files.iter().any(|file| file.1) {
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
