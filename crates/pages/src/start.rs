//! The page that starts a campaign, opens another, and brings back a copy.

use std::time::{Duration, UNIX_EPOCH};

use maud::{Markup, html};
use rollbook_app::Request;
use rollbook_app::reply::{Backup, Campaigns};
use rollbook_engine::wording::counted;

use crate::layout::{message, plain_page, prose};
use crate::refusal::sentence;

fn action(label: &str, class: &str, request: Request) -> Markup {
    html! { button type="button" class=(class) data-do=(message(request)) { (label) } }
}

fn backup(file: &str, Backup { name, time, entry }: &Backup) -> Markup {
    let date = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(*time));
    let restore = Request::Restore { file: file.to_owned(), backup: name.clone() };
    html! {
        li { time datetime=(date) { (date) } ", up to entry " (entry) " " (action("Restore", "", restore)) }
    }
}

/// `trouble` is why the campaign that was being played is not open.
pub fn page(Campaigns { books, files, open, backups }: &Campaigns, trouble: Option<&str>) -> Markup {
    let new =
        |book: &str, sample| Request::New { book: book.into(), settings: Default::default(), sample, beside: true };
    let main = html! {
        h1 { "Start a campaign" }
        p.lead { "Choose your game. A sample party lets you try the table at once." }
        div #notice role="alert" { @if let Some(trouble) = trouble { p.complaint { (prose(&sentence(trouble))) "." } } }
        div.cards {
            @for book in books {
                section.card {
                    h2 { (book.title) }
                    @for paragraph in book.about.iter().take(1) { p { (prose(paragraph)) } }
                    div.actions {
                        (action("New campaign", "main", new(&book.id, false)))
                        @if book.has_sample { (action("Sample party", "", new(&book.id, true))) }
                    }
                }
            }
        }
        @if !files.is_empty() {
            h2 { "Or go on with one" }
            ul.choices {
                @for file in files {
                    li {
                        button type="button" data-do=(message(Request::Open { file: file.clone() })) {
                            span { (file) }
                            @if open.as_ref() == Some(file) { span.faint { "open now" } }
                        }
                    }
                }
            }
        }
        h2 { "Copies" }
        @if open.is_some() {
            div.actions {
                button type="button" data-do=(message(Request::BackUp)) data-next="?page=campaigns" { "Back up now" }
                button type="button" data-download="recap" { "Save the recap" }
                button type="button" data-download="export?name=sheets.csv" { "Save the sheets" }
                button type="button" data-download="export?name=campaign.json" { "Save a whole copy" }
            }
        }
        @for (file, own) in backups {
            details {
                summary { (counted(own.len(), "backup")) " of " (file) }
                ul.backups { @for one in own { (backup(file, one)) } }
            }
        }
        p { label { "Bring back a whole copy, as a campaign of its own " input #restore type="file" accept=".json"; } }
    };
    plain_page("Start a campaign", Some("campaigns"), main)
}
