//! Faces, drawn as dice.

use maud::{Markup, html};
use rollbook_engine::{Explanation, Face, Step};

/// How many are drawn for one entry. Its steps have them all.
const DRAWN: usize = 14;

fn die(&Face { sides, face }: &Face, is_own: bool) -> Markup {
    html! { i.die.{ "d" (sides) }.other[!is_own] { (face) } }
}

/// The dice of a check, and then the last total that it set against a number.
pub fn of_check(explanation: &Explanation) -> Markup {
    let throws =
        explanation.steps.iter().filter_map(|step| if let Step::Throw(throw) = step { Some(throw) } else { None });
    let faces =
        throws.flat_map(|throw| throw.faces.iter().enumerate().map(move |(place, face)| (place, face, throw.own)));
    let measured = explanation.steps.iter().rfind(|step| matches!(step, Step::Comparison(_)));
    html! {
        span.dice {
            @for (turn, (place, face, is_own)) in faces.take(DRAWN + 1).enumerate() {
                @if turn == DRAWN { "…" } @else { @if place == 0 && turn > 0 { u {} } (die(face, is_own)) }
            }
            @if let Some(step) = measured { small { (step.words()) } }
        }
    }
}
