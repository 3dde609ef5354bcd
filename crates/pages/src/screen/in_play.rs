//! The pieces of the screen that follow the campaign: the clock, what waits on someone, and what is in play.

use maud::{Markup, html};
use rollbook_app::reply::{Watch, Withheld};
use rollbook_app::{Request, Who};
use rollbook_engine::wording::sentence_case;

use crate::icons::{Icon, icon};
use crate::layout::{button, message, part};
use crate::{host, log, memories, refusal};

pub fn all(watch: &Watch) -> Markup {
    html! { (title(watch)) (next_due(watch)) (waiting(watch)) (redo(watch)) (in_play(watch)) (host::uncopied(watch)) }
}

pub fn title(Watch { in_play, .. }: &Watch) -> Markup {
    html! {
        div #title {
            h1 { button type="button" data-open="settings" title="Its name and settings" { (in_play.name) } }
            span.clock role="status" { (sentence_case(&in_play.clock)) }
        }
    }
}

pub fn next_due(Watch { in_play, .. }: &Watch) -> Markup {
    html! {
        div #next-due {
            @match &in_play.next_due {
                Some((time, when)) => button name="/time" value=(String::from(*time)) { "Until the next thing falls due: " (when) },
                None => button disabled { "Nothing falls due" },
            }
        }
    }
}

pub fn redo(Watch { in_play, .. }: &Watch) -> Markup {
    html! {
        div #redo {
            @if let Some((entry, title)) = &in_play.redo {
                button.quiet type="button" data-send=(message(Request::Redo { entry: Some(*entry) })) title=(title) { "Redo #" (entry) }
            }
        }
    }
}

fn withheld(Withheld { of, refusal, request, .. }: &Withheld) -> Markup {
    html! {
        div.waiting data-key={ "refused-" (of.id) } {
            p { b { (of.name) } " was refused, and not told why." }
            @match request {
                Some(request) => (refusal::with_mends(refusal, &request.clone().into())),
                None => (refusal::complaint(refusal)),
            }
        }
    }
}

pub fn waiting(Watch { in_play, withheld: refusals, .. }: &Watch) -> Markup {
    html! {
        div #waiting aria-live="polite" {
            @for one in refusals { (withheld(one)) }
            @for (entry, check) in in_play.paused.iter().filter_map(|entry| Some((entry.entry, entry.check.as_ref()?))) {
                div.waiting data-key={ "paused-" (entry) } {
                    p { b { (check.explanation.title) ". " } (check.explanation.result()) }
                    @let (again, who) = (format!("Again{}", log::next_chance(check.chance)), Some(Who::from(check.actor)));
                    @let next = Request::Again { who: who.clone(), entry: Some(entry), whole: false };
                    div.actions {
                        (button(&again, "main", next.clone()))
                        button type="button" data-send=(message(next)) data-by-hand { "My dice" }
                        (button("Stop", "", Request::Stop { who, entry: Some(entry) }))
                    }
                }
            }
            @for same in in_play.asked.chunk_by(|one, other| one.check == other.check) {
                div.waiting {
                    p { "Asked for " b { (same[0].check) } }
                    @for asked in same {
                        div.asked-of data-key={ (asked.of.id) "-" (asked.number) } {
                            span { (asked.of.name) }
                            (button("Roll for them", "quiet", Request::answer(asked.of.id, Some(asked.number))))
                            (button("Withdraw", "quiet", Request::withdraw(asked.of.id, Some(asked.number))))
                        }
                    }
                }
            }
            @for offer in &in_play.offers {
                div.waiting data-key={ "offer-" (offer.entry) } {
                    p { (offer.text) }
                    (button("Settle", "main", Request::Settle { who: Some(offer.of.id.into()), entry: Some(offer.entry), force: false }))
                }
            }
        }
    }
}

pub fn in_play(Watch { in_play, .. }: &Watch) -> Markup {
    html! {
        div #in-play {
            h2 { "In play" }
            @if in_play.conditions.is_empty() && in_play.memories.is_empty() && in_play.coming.is_empty() {
                p.faint { "Nothing alters a roll or falls due." }
            }
            ul.memories {
                @for (character, condition) in in_play.conditions.iter().take(memories::LISTED) {
                    li data-key=(condition) {
                        b { (condition) }
                        button.icon type="button" data-open=(part("sheet", &[("character", character)]))
                            aria-label={ "Open the sheet: " (condition) } title="It follows from the sheet" { (icon(Icon::Sheet)) }
                    }
                }
            }
            (memories::list(&in_play.memories))
            (memories::states(&in_play.coming))
            @if !in_play.notes.is_empty() { h2 { "Notes" } (memories::list(&in_play.notes)) }
            @if in_play.has_more { p.faint { "There is more under All memories." } }
        }
    }
}

pub fn adding() -> Markup {
    html! {
        div.actions {
            button.quiet type="button" data-open="remember" { "+ Condition" }
            button.quiet type="button" data-open="note" { "+ Note" }
            button.quiet type="button" data-open="memories" { "All memories" }
        }
    }
}
