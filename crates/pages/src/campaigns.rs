//! The page that starts a campaign, opens another, and keeps and brings back copies.

use std::time::{Duration, UNIX_EPOCH};

use maud::{Markup, html};
use rollbook_app::Request;
use rollbook_app::reply::{Backup, BookSummary, CampaignSummary, Campaigns};
use rollbook_engine::wording::{counted, some_of};

use crate::host::{self, Host};
use crate::layout::{Layout, frame, message, prose, seated_brand};
use crate::refusal::sentence;

const HERE: &str = "?page=campaigns";

/// `next` is the page that follows.
fn action(label: &str, class: &str, request: Request, next: &str) -> Markup {
    html! { button type="button" class=(class) data-do=(message(request)) data-next=(next) { (label) } }
}

/// The script puts it in the reader's own time.
fn time(seconds: u64) -> Markup {
    let date = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds));
    html! { time datetime=(date) { (date) } }
}

fn backups(file: &str, all: &[Backup]) -> Markup {
    html! {
        @if !all.is_empty() {
            details {
                summary { (counted(all.len(), "backup")) }
                ul.backups {
                    @for Backup { name, time: made, entry } in all {
                        li {
                            span { (time(*made)) ", up to entry " (entry) }
                            (action("Restore", "", Request::Restore { file: file.to_owned(), backup: name.clone() }, ""))
                        }
                    }
                }
            }
        }
    }
}

fn campaign(own: &CampaignSummary, all: &Campaigns) -> Markup {
    let (file, is_open) = (own.file.clone(), all.open.as_ref() == Some(&own.file));
    html! {
        section.card.open[is_open] {
            h3 { (own.name) @if is_open { " " span.tag { "open now" } } }
            @if own.game.is_empty() { p.faint { "Open it to see what it holds." } } @else {
                p { (own.game) " · " (own.clock) }
                p { @if own.party.is_empty() { "No party yet" } @else { (some_of(&own.party, 6, "and")) } }
                p.faint { "Last played " (time(own.played)) " · " (file) }
            }
            details {
                summary { "Rename" }
                form.inline data-do=(message(Request::NameCampaign { name: String::new(), file: Some(file.clone()) })) data-next=(HERE) {
                    input name="/name" value=(own.name) aria-label="New name" required maxlength="100" autocomplete="off";
                    button { "Rename" }
                }
            }
            (backups(&file, all.backups.get(&file).map_or(&[], Vec::as_slice)))
            @if is_open {
                details {
                    summary { "Save a copy" }
                    div.actions {
                        button type="button" data-download="export?name=campaign.rollbook" { "The whole campaign" }
                        button type="button" data-download="export?name=campaign.json" { "As JSON" }
                        button type="button" data-download="export?name=sheets.csv" { "The sheets" }
                        button type="button" data-download="recap" { "The recap" }
                    }
                }
            }
            div.actions {
                (action(if is_open { "Back to the table" } else { "Play" }, "main", Request::Open { file: file.clone() }, ""))
                @match (is_open, own.is_put_away) {
                    (true, _) => (action("Back up now", "", Request::BackUp, HERE)),
                    (_, false) => (action("Put away", "", Request::PutAway { file, away: true }, HERE)),
                    (_, true) => (action("Take out", "", Request::PutAway { file, away: false }, HERE)),
                }
            }
        }
    }
}

fn game(book: &BookSummary) -> Markup {
    let new = |sample| Request::New { book: book.id.clone(), settings: Default::default(), sample, beside: true };
    html! {
        section.card.game {
            h3 { (book.title) }
            @for paragraph in book.about.iter().take(1) { p { (prose(paragraph)) } }
            div.actions {
                (action("New campaign", "main", new(false), ""))
                @if book.has_sample { (action("Sample party", "", new(true), "")) }
            }
        }
    }
}

/// `trouble` is why the campaign that was being played is not open.
pub fn page(all: &Campaigns, trouble: Option<&str>, host: &Host) -> Markup {
    let (away, listed): (Vec<_>, Vec<_>) = all.campaigns.iter().partition(|own| own.is_put_away);
    let gone = all.backups.iter().filter(|(file, _)| all.campaigns.iter().all(|own| own.file != **file));
    let body = html! {
        header.bar { (seated_brand("")) nav aria-label="Pages" { a href="./" target="_blank" { "Rules" } a href="dice/" target="_blank" { "Dice" } } }
        main {
            h1 { "Campaigns" }
            (host::whereabouts(host, all.folder.as_deref()))
            div #notice .notice role="alert" { @if let Some(trouble) = trouble { p.complaint { (prose(&sentence(trouble))) "." } } }
            @if !listed.is_empty() { h2 { "Go on with one" } div.cards { @for own in listed { (campaign(own, all)) } } }
            h2 { "Start a campaign" }
            p.lead { "Choose your game. A sample party lets you try the table at once." }
            div.cards { @for book in &all.books { (game(book)) } }
            h2 { "Bring one back" }
            p { label { "From a saved copy, as a campaign of its own " input #restore type="file" accept=".rollbook,.json"; } }
            @for (file, own) in gone { h3 { (file) ", which is gone" } (backups(file, own)) }
            @if !away.is_empty() {
                details { summary { "Put away (" (away.len()) ")" } div.cards { @for own in away { (campaign(own, all)) } } }
            }
        }
    };
    frame("Campaigns", Layout::Plain, Some("campaigns"), body)
}
