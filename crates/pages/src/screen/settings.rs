//! A campaign's name, settings and book.

use maud::{Markup, html};
use rollbook_app::Request;
use rollbook_app::reply::{BookSummary, Fields, Overview};
use rollbook_engine::Inputs;

use crate::layout::{dialog_title, message};
use crate::sheet;

pub fn settings(overview: &Overview, fields: &Fields, books: &[BookSummary]) -> Markup {
    html! {
        (dialog_title("This campaign"))
        form.inline data-send=(message(Request::NameCampaign { name: String::new(), file: None })) autocomplete="off" {
            label { "Name " input name="/name" value=(overview.name) required maxlength="100"; }
            button { "Rename" }
        }
        @if !fields.settings.is_empty() {
            h3 { "Settings" }
            div.fields data-set=(message(Request::Settings { fields: Inputs::default() })) {
                @for (of, (name, value)) in fields.settings.iter().zip(overview.settings.iter()) {
                    (sheet::field(name, of, Some(value), of.default.as_deref() != Some(&value.to_string())))
                }
            }
        }
        h3 { "Rules" }
        form.inline data-send=(message(Request::UseBook { book: String::new() })) {
            label {
                "Play by "
                select name="/book" { @for book in books { option value=(book.id) selected[book.id == overview.book] { (book.title) } } }
            }
            button { "Take its newest text" }
        }
        h3 { "House rules" }
        p { "Each rule's page has “Change this for our table”. The changes make a book, which another campaign can play by too." }
        div.stack {
            div { button type="button" data-download="export?name=house-rules.zip" { "Download the table's rules" } }
            label { "Bring in a downloaded book, or one file of rules" input #bring-file type="file" accept=".zip,.rules"; }
            label { "Or a book's folder" input #bring-folder type="file" webkitdirectory; }
        }
    }
}
