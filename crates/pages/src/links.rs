//! The invitation's page, and the game master's list of links.

use maud::{Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;
use rollbook_app::reply::Seats;
use rollbook_app::{Player, Request};
use serde_json::json;

use crate::layout::plain_page;

fn qr(link: &str) -> Markup {
    let drawn =
        QrCode::new(link).map(|code| code.render::<svg::Color>().min_dimensions(220, 220).build()).unwrap_or_default();
    // Only squares come from the link, so the drawing is safe to take as it is. Its XML heading has no place in a page.
    let drawing = PreEscaped(&drawn[drawn.find("<svg").unwrap_or(0)..]);
    html! { div.qr role="img" aria-label="QR code of the link" { (drawing) } p { code.link { (link) } } }
}

fn change(label: &str, change: Request) -> Markup {
    html! { button type="button" data-seat=(json!(change)) { (label) } }
}

pub fn invitation(Seats { seats, .. }: &Seats) -> Markup {
    let main = html! {
        h1 { "Take a seat" }
        @if seats.is_empty() {
            p.lead { "The party has nobody in it yet. Come back once the game master has added your character." }
        } @else {
            p.lead { "Which character is yours?" }
        }
        ul.choices {
            @for seat in seats {
                li {
                    button type="button" data-take=(seat.name) disabled[!seat.free] {
                        span { (seat.name) }
                        @if !seat.free { span.faint { "taken" } }
                    }
                }
            }
        }
        div #notice role="alert" {}
    };
    plain_page("Take a seat", Some("door"), main)
}

pub fn all(base: &str, Seats { invitation, seats }: &Seats) -> Markup {
    let invitation = invitation.as_deref().unwrap_or_default();
    html! {
        div.links {
            section {
                h2 { "Invitation" }
                p { "Whoever opens this may take any free seat." }
                (qr(&format!("{base}/t/{invitation}")))
                @if base.starts_with("http://127.") {
                    p.complaint {
                        "Only this computer can open it. For phones, start the table with "
                        code { "rollbook serve --lan" } "."
                    }
                }
                div.actions {
                    (change("New invitation", Request::RenewInvitation))
                    (change("New link for me", Request::RenewOwn))
                }
            }
            section {
                h2 { "Seats" }
                @for seat in seats {
                    div.seat {
                        h3 { (seat.name) " " span.tag { @if !seat.free { "taken" } @else { "free" } } }
                        @match &seat.taken {
                            None => (change("Make their link", Request::Take { name: seat.name.as_str().into() })),
                            Some(own) => (taken(&seat.name, &format!("{base}/t/{}", own.token), own.player)),
                        }
                    }
                }
            }
        }
    }
}

fn taken(name: &str, link: &str, Player { character, edits, overrules }: Player) -> Markup {
    let tick = |label: &str, is_on: bool, [edits, overrules]: [bool; 2]| {
        let change = json!(Request::Allow { name: character.into(), edits, overrules });
        html! { label.check { input type="checkbox" checked[is_on] data-seat=(change); " " (label) } }
    };
    html! {
        (tick("May change their sheet", edits, [!edits, overrules]))
        (tick("May undo, force and give inputs", overrules, [edits, !overrules]))
        details data-fold=(name) { summary { "Their link" } (qr(link)) }
        (change("Revoke", Request::Revoke { name: character.into() }))
    }
}
