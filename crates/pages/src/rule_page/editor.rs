//! The editor of a house rule.

use maud::{Markup, html};
use rollbook_app::Reply;
use rollbook_app::reply::TriedChange;
use rollbook_engine::authoring::Piece;
use rollbook_engine::wording::counted;
use rollbook_engine::{Error, Result};

use crate::layout::{label_of, prose};
use crate::odds;
use crate::refusal::{complaint, sentence};

fn label(piece: &Piece) -> String {
    let reach = if piece.rules > 1 { format!(", in {}", counted(piece.rules, "rule")) } else { String::new() };
    match piece.noun {
        "rule" => "The rule itself".to_owned(),
        noun => format!("{} ({noun}{reach})", label_of(&piece.name)),
    }
}

/// The text again, behind the one that is typed, with its fault marked. An empty fault still has a mark to see.
fn marked(tried: &TriedChange) -> Markup {
    let text = &tried.text;
    html! {
        pre #marked aria-hidden="true" {
            "\n"
            @match tried.spot.as_ref().map(|spot| spot.bytes.clone()) {
                Some(bytes) => { (text[..bytes.start]) mark { (text[bytes.clone()]) } (text[bytes.end..]) }
                None => (text),
            }
            "\n"
        }
    }
}

fn fault(fault: &Error, tried: &TriedChange) -> Markup {
    let hint = fault.hint().map_or(String::new(), |hint| format!("; {hint}"));
    let end = if hint.ends_with('?') { "" } else { "." };
    html! {
        div.complaint {
            p {
                @match (&tried.spot, fault.place()) {
                    (Some(spot), _) => { "Line " (spot.line) ": " (fault.cause()) (hint) (end) }
                    (None, Some(_)) => { "This does not fit a line elsewhere in the book: " (fault.cause()) (hint) (end) }
                    (None, None) => { (sentence(fault.cause())) (hint) (end) }
                }
            }
            @if let (None, Some(place)) = (&tried.spot, fault.place()) { pre { (place.text.trim()) } }
        }
    }
}

/// The editor whole, and the pieces of it that follow the text.
pub fn drawn(mut tried: TriedChange) -> Result<[Markup; 2]> {
    let compared = match tried.odds.take() {
        Some(Ok(comparison)) => odds::in_full(&Reply::Comparison(comparison))?,
        Some(Err(refusal)) => complaint(&refusal),
        None => Markup::default(),
    };
    let trial = html! {
        div #trial aria-live="polite" {
            div.answer {
                @if let Some(own) = &tried.fault { (fault(own, &tried)) }
                @for warning in &tried.warnings { p.complaint.warning { (prose(&sentence(warning))) @if !warning.ends_with('?') { "." } } }
            }
            div.actions {
                button #save .main disabled[tried.fault.is_some() || !tried.is_new] { "Save for our table" }
                @if tried.ours.is_some() { button #give-back type="button" { "Go back to the book's text" } }
                button #leave .quiet type="button" { "Close" }
            }
            div.answer { (compared) }
        }
    };
    let groups = [(true, "This skill's own"), (false, "Shared with other skills")];
    let editor = html! {
        form #change data-ours=(tried.ours.as_deref().unwrap_or_default()) data-piece=(tried.piece) {
            div.control {
                label for="piece" { "What to change" }
                select #piece {
                    @for (is_own, title) in groups {
                        @let own: Vec<_> = tried.pieces.iter().filter(|piece| piece.is_own == is_own).collect();
                        @if !own.is_empty() {
                            optgroup label=(title) { @for piece in own { option value=(piece.id) selected[piece.id == tried.piece] { (label(piece)) } } }
                        }
                    }
                }
            }
            div.typed {
                (marked(&tried))
                textarea #typed aria-label="The table's text" aria-describedby="typed-help" spellcheck="false" autocapitalize="off" { "\n" (tried.text) }
            }
            p #typed-help .faint {
                "Change a number or a word, and see the odds below for the inputs above. Saving makes an entry in the log, \
                which can be undone. The campaign's settings can download the table's rules, or bring them in."
            }
            (trial)
        }
    };
    Ok([editor, html! { (marked(&tried)) (trial) }])
}
