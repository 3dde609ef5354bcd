//! A player's page. It is made only from types that cannot hold a secret.

use std::collections::HashSet;

use maud::{Markup, html};
use rollbook_app::{ME, Request};
use rollbook_campaign::{Asked, Fields, LastCheck, PlayerView, SkillButton, Told};
use rollbook_engine::report::percent;
use rollbook_engine::wording::{listed, numbered, sentence_case};

use crate::layout::{Layout, button, dialog_title, frame, message, overlays, part, prose};
use crate::{log, memories, sheet, skills};

/// With `can_change`, the last result keeps room for a re-roll or an undo.
pub fn page(view: &PlayerView, own: &Markup, last: &Markup, can_change: bool, told: &[Told]) -> Markup {
    let void: HashSet<u64> = told.iter().flat_map(|told| told.voids.clone()).collect();
    let body = html! {
        header.bar { (name(view)) label.check { input #hand type="checkbox"; " Real dice" } }
        main {
            div #last .roomy[can_change] data-part="last" aria-live="polite" { (last) }
            (standing(view))
            div #own data-part="own" data-on="view" { (own) }
            div.actions.more {
                button type="button" data-open="sheet" { "Sheet" }
                button type="button" data-open="dice" { "Plain dice" }
                button type="button" data-open="luck" { "Luck" }
            }
            h2 { "At the table" }
            ol #log .log data-last=(told.last().map_or(0, |told| told.number)) {
                @for entry in told.iter().rev() { (log::told(entry, void.contains(&entry.number))) }
            }
            p.onward { a href="./" target="_blank" { "Rules and odds" } button.quiet type="button" data-download="recap" { "Save the recap" } }
            div.dock { div #notice .notice role="alert" {} (called_for(view)) }
        }
        (overlays())
    };
    frame(&view.sheet.name, Layout::Phone, Some("phone"), body)
}

/// The pieces that follow the player's view.
pub fn of_view(view: &PlayerView) -> Markup {
    html! { (name(view)) (standing(view)) (called_for(view)) }
}

fn name(view: &PlayerView) -> Markup {
    html! {
        div #name { h1 { (view.sheet.name) } small { (sentence_case(&view.clock)) @if let Some(purse) = &view.purse { " · " (purse) } } }
    }
}

fn standing(view: &PlayerView) -> Markup {
    let here = view.here.chunk_by(|one, next| numbered(one).0 == numbered(next).0).map(|alike| match alike {
        [only] => only.clone(),
        _ => format!("{} ×{}", numbered(&alike[0]).0, alike.len()),
    });
    html! {
        div #standing {
            (memories::of_character(&view.sheet))
            @if !view.here.is_empty() { p.faint { "Here: " (listed(here, "and")) } }
        }
    }
}

fn request(asked: &Asked, queued: &[Asked]) -> Markup {
    let details = [asked.dice.clone(), asked.chance.map(|(chance, bound)| percent(chance, bound))];
    html! {
        div.request data-key={ "request-" (asked.number) } {
            button.asked.main type="button" data-send=(message(Request::answer(ME, Some(asked.number)))) data-blind[asked.blind] {
                small { "The game master asks for" }
                b { (asked.title) }
                span { (details.into_iter().flatten().collect::<Vec<_>>().join(", ")) }
                @if asked.blind { small { "Only the game master will see the result" } }
            }
            @if asked.has_choices {
                button.choose type="button" data-open=(part("choices", &[("number", &asked.number)])) aria-label="Choices for this request" { "⋯" }
            }
            @if !queued.is_empty() { p { "Then: " (listed(queued.iter().map(|next| &next.title), "and")) } }
        }
    }
}

/// It lies over the foot of the page, so that nothing moves when it comes and goes.
fn called_for(view: &PlayerView) -> Markup {
    html! {
        div #called-for aria-live="polite" {
            @if let Some(paused) = &view.paused {
                div.waiting data-key={ "paused-" (paused.number) } {
                    p { b { (paused.title) ". " } (paused.result) }
                    div.actions {
                        (button("Again", "main", Request::Again { who: None, entry: Some(paused.number), whole: false }))
                        (button("Stop", "", Request::Stop { who: None, entry: Some(paused.number) }))
                    }
                }
            }
            @if let Some(asked) = &view.asked { (request(asked, &view.queued)) }
        }
    }
}

/// A re-roll or an undo stands on the result that it would replace.
pub fn last(LastCheck { told, number, rerolls, barred }: &LastCheck, can_undo: bool) -> Markup {
    html! {
        @match told {
            Some(told) => ol.log aria-label="Your last result" { (log::told_as(format!("last-{}", told.number), told, false)) },
            None => p.empty { "Tap a skill to roll it." },
        }
        div.actions {
            @for reroll in rerolls {
                button type="button" data-send=(message(Request::Reroll { entry: *number, kind: reroll.kind.clone() })) {
                    "Re-roll" @if let Some(kind) = &reroll.kind { ": " (kind) }
                    @if !reroll.cost.is_empty() { small { (reroll.cost) } }
                }
            }
            @if let Some(reason) = barred { small { "No re-roll: " (prose(reason)) "." } }
            @if can_undo && number.is_some() { (button("Undo", "quiet", Request::Undo { entry: *number })) }
        }
    }
}

pub fn own(buttons: &[SkillButton], view: &PlayerView) -> Markup {
    let (families, is_anyone_here) = (skills::families(buttons), !view.here.is_empty());
    let (trained, others) = families.split_at(families.partition_point(|family| family[0].rank > 0));
    html! {
        h2.unseen { "Skills" }
        (skills::to_tap(trained, is_anyone_here))
        @if buttons.is_empty() { p.faint { "Your sheet needs its attributes first. Ask the game master." } }
        @if !others.is_empty() {
            details data-key="others" open[trained.is_empty()] { summary { "Untrained skills" } (skills::to_tap(others, is_anyone_here)) }
        }
    }
}

pub fn sheet(view: &PlayerView, fields: &Fields, edits: bool) -> Markup {
    html! {
        (dialog_title(&view.sheet.name))
        @if edits { (sheet::fields(ME.into(), &view.sheet, fields)) } @else { (sheet::to_read(&view.sheet, fields)) }
    }
}

pub fn plain_dice() -> Markup {
    html! {
        (dialog_title("Plain dice, for all to see"))
        form.stack data-send=(message(Request::RollOpenly { expression: String::new() })) data-closes autocomplete="off" {
            div.inline { input.grow name="/expression" placeholder="2d6+3" aria-label="Dice" autocapitalize="off"; button.main { "Roll" } }
            div.keys { @for dice in ["d4", "d6", "d8", "d10", "d12", "d20", "d100", "2d6"] { button name="/expression" value=(dice) { (dice) } } }
        }
    }
}
