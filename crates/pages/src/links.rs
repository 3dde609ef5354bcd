//! The invitation's page, and the game master's list of links.

use maud::{Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;
use rollbook_app::reply::{SeatView, Seats};
use rollbook_app::{Player, Request};

use crate::host::{Steering, steering_button};
use crate::layout::{dialog_title, json, plain_page, prose};

/// Where players reach the table, such as `http://192.168.1.5:7654`.
pub struct SharedAddress {
    pub best: String,
    /// On this computer's other networks.
    pub others: Vec<String>,
    pub reach: Reach,
}

/// Who can open an address.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Players,
    /// It is that of a container, a VPN or a network that is not connected.
    Doubtful,
    NoNetwork,
    ThisComputer,
}

impl Reach {
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self::Players => None,
            Self::Doubtful => Some(
                "Phones may not reach it: this computer seems to be only on a virtual network. Join the room's, and \
                the invitation on your screen will follow.",
            ),
            Self::NoNetwork => Some(
                "Only this computer can open it, since it is on no network. Join the room's, and the invitation on \
                your screen will follow.",
            ),
            Self::ThisComputer => Some(
                "Only this computer can open it. `--lan`, or “Let phones join” on the screen, opens the table to the room.",
            ),
        }
    }
}

fn qr(link: &str) -> Markup {
    let drawn =
        QrCode::new(link).map(|code| code.render::<svg::Color>().min_dimensions(220, 220).build()).unwrap_or_default();
    // Only squares come from the link, so the drawing is safe to take as it is. Its XML heading has no place in a page.
    let drawing = PreEscaped(&drawn[drawn.find("<svg").unwrap_or(0)..]);
    html! { div.qr role="img" aria-label="QR code of the link" { (drawing) } p { code.link { (link) } } }
}

fn change(label: &str, change: Request) -> Markup {
    html! { button type="button" data-seat=(json(&change)) { (label) } }
}

pub fn invitation(Seats { seats, .. }: &Seats) -> Markup {
    let main = html! {
        h1 { "Take a seat" }
        @if seats.is_empty() {
            p.lead { "No seat is offered yet. Come back once the game master has offered your character's." }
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
        div #notice .notice role="alert" {}
    };
    plain_page("Take a seat", Some("door"), main)
}

pub fn all(address: &SharedAddress, Seats { invitation, seats }: &Seats) -> Markup {
    let (base, invitation) = (&address.best, invitation.as_deref().unwrap_or_default());
    html! {
        (dialog_title("Players"))
        div.links {
            section {
                h3 { "Invitation" }
                p { "Whoever opens this may take any seat that is offered and free." }
                @if address.reach == Reach::ThisComputer {
                    p { "So far only this computer can open it." }
                    p { (steering_button("Let phones join", "main", Steering::LetPhonesJoin)) }
                    p.faint { "That opens the table to this computer's network until rollbook stops. If a firewall asks, allow it." }
                    p { code.link { (base) "/t/" (invitation) } }
                } @else {
                    (qr(&format!("{base}/t/{invitation}")))
                    @if let Some(warning) = address.reach.warning() { p.complaint { (prose(warning)) } }
                }
                @if !address.others.is_empty() {
                    details  {
                        summary { "If phones cannot open it" }
                        p { "This computer is on other networks too." }
                        @for other in &address.others { (qr(&format!("{other}/t/{invitation}"))) }
                    }
                }
                div.actions {
                    (change("New invitation", Request::RenewInvitation))
                    (change("New link for me", Request::RenewOwn))
                }
            }
            section {
                h3 { "Seats" }
                @for seat in seats {
                    div.seat data-key=(seat.name) {
                        h4 { (seat.name) " " span.tag { @if !seat.free { "taken" } @else if seat.offered { "free" } @else { "not offered" } } }
                        @match &seat.taken {
                            None => (free(seat)),
                            Some(own) => (taken(&format!("{base}/t/{}", own.token), own.player)),
                        }
                    }
                }
            }
        }
    }
}

fn free(SeatView { name, offered, .. }: &SeatView) -> Markup {
    let offer = json(&Request::Offer { name: name.as_str().into(), offered: !offered });
    html! {
        label.check { input type="checkbox" checked[*offered] data-seat=(offer); " The invitation may take it" }
        (change("Make their link", Request::Take { name: name.as_str().into() }))
    }
}

fn taken(link: &str, Player { character, edits, overrules }: Player) -> Markup {
    let tick = |label: &str, is_on: bool, [edits, overrules]: [bool; 2]| {
        let change = json(&Request::Allow { name: character.into(), edits, overrules });
        html! { label.check { input type="checkbox" checked[is_on] data-seat=(change); " " (label) } }
    };
    html! {
        (tick("May change their sheet", edits, [!edits, overrules]))
        (tick("May undo, force and give inputs", overrules, [edits, !overrules]))
        details { summary { "Their link" } (qr(link)) }
        (change("Revoke", Request::Revoke { name: character.into() }))
        p.faint { "Revoking also makes a new invitation, since they have the old one." }
    }
}
