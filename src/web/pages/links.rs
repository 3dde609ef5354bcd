use maud::{Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;
use serde_json::json;

use super::plain_page;
use crate::campaign::Character;
use crate::store::Player;

type Party = [(Character, Option<(String, Player)>)];

fn qr(link: &str) -> Markup {
    let drawn =
        QrCode::new(link).map(|code| code.render::<svg::Color>().min_dimensions(220, 220).build()).unwrap_or_default();
    // Only squares come from the link, so the drawing is safe to take as it is. Its XML heading has no place in a page.
    let drawing = PreEscaped(&drawn[drawn.find("<svg").unwrap_or(0)..]);
    html! { div.qr role="img" aria-label="QR code of the link" { (drawing) } p { code.link { (link) } } }
}

fn change(label: &str, change: &serde_json::Value) -> Markup {
    html! { button type="button" data-seat=(change.to_string()) { (label) } }
}

pub fn invitation(party: &Party) -> Markup {
    let main = html! {
        h1 { "Take a seat" }
        @if party.is_empty() {
            p.lead { "The party has nobody in it yet. Come back once the game master has added your character." }
        } @else {
            p.lead { "Which character is yours?" }
        }
        ul.choices {
            @for (one, seat) in party {
                li {
                    button type="button" data-take=(one.name) disabled[seat.is_some()] {
                        span { (one.name) }
                        @if seat.is_some() { span.faint { "taken" } }
                    }
                }
            }
        }
        div #notice role="alert" {}
    };
    plain_page("Take a seat", Some("door"), main)
}

pub fn all(base: &str, invitation: &str, party: &Party) -> Markup {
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
                    (change("New invitation", &json!({ "do": "renew-invitation" })))
                    (change("New link for me", &json!({ "do": "renew-own" })))
                }
            }
            section {
                h2 { "Seats" }
                @for (one, seat) in party {
                    div.seat {
                        h3 { (one.name) " " span.tag { @if seat.is_some() { "taken" } @else { "free" } } }
                        @match seat {
                            None => (change("Make their link", &json!({ "do": "take", "name": one.name }))),
                            Some((token, player)) => (taken(&one.name, &format!("{base}/t/{token}"), *player)),
                        }
                    }
                }
            }
        }
    }
}

fn taken(name: &str, link: &str, Player { edits, overrules, .. }: Player) -> Markup {
    let tick = |label: &str, is_on: bool, [edits, overrules]: [bool; 2]| {
        let change = json!({ "do": "allow", "name": name, "edits": edits, "overrules": overrules });
        html! { label.check { input type="checkbox" checked[is_on] data-seat=(change); " " (label) } }
    };
    html! {
        (tick("May change their sheet", edits, [!edits, overrules]))
        (tick("May undo, force and give inputs", overrules, [edits, !overrules]))
        details data-fold=(name) { summary { "Their link" } (qr(link)) }
        (change("Revoke", &json!({ "do": "revoke", "name": name })))
    }
}
