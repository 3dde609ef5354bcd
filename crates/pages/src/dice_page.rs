//! The odds of bare dice, side by side.

use maud::{Markup, html};
use rollbook_engine::report::View;

use crate::layout::{plain_page, prose};
use crate::rule_page::{rolling, views};

pub fn odds(result: &Markup) -> Markup {
    html! { div #odds .answer aria-live="polite" { (result) } }
}

pub fn page(texts: &[&str], most: usize, view: View, odds: &Markup) -> Markup {
    let main = html! {
        h1 { "Dice" }
        p.lead { (prose("Exact odds for any dice, side by side. Try `2d20kh1+5 >= 15`, `1d10!+1d6!` or `8d10cs>=8`.")) }
        form #inputs .study action="dice/" autocomplete="off" data-parts="odds" {
            div.given {
                @for place in 0..most {
                    div.field hidden[place > texts.len()] {
                        label for={ "e" (place) } { "Expression " (place + 1) }
                        input.wide id={ "e" (place) } name="e" value=[texts.get(place)]
                            spellcheck="false" autocapitalize="off";
                    }
                }
                div.field { label for="view" { "Chance of" } select #view name="view" { (views(view)) } }
                (rolling())
            }
            div.answers { p #lost .complaint role="alert" hidden {} (odds) }
        }
    };
    plain_page("Dice", Some("study"), main)
}
