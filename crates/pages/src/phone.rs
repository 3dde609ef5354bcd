//! A player's page. It is made only from types that cannot hold a secret.

use std::collections::HashSet;
use std::hash::BuildHasher;

use maud::{Markup, html};
use rollbook_app::{ME, Player, Request};
use rollbook_campaign::{Fields, PlayerView, SheetView, SkillButton, Told};
use rollbook_engine::report::percent;
use rollbook_engine::wording::sentence_case;

use crate::layout::{Layout, button, frame, message, offline_and_keypad};
use crate::{log, memories, sheet, skills};

pub fn page(view: &PlayerView, own: &Markup, told: &[Told], fields: &Fields, player: Player) -> Markup {
    let (can_reroll, can_undo) = (fields.rerolls, player.overrules);
    let void: HashSet<u64> = told.iter().flat_map(|told| told.voids.clone()).collect();
    let last = told.last().map_or(0, |told| told.number);
    let body = html! {
        header.bar { h1 { (view.sheet.name) } label.check { input #hand type="checkbox"; " Real dice" } }
        main {
            div.pinned {
                div #notice role="alert" {}
                div aria-live="polite" { ol #last .log aria-label="Your last result" {} }
            }
            div #standing { (standing(view)) }
            div #own { (own) }
            @if can_reroll || can_undo {
                div.actions {
                    @if can_reroll {
                        (button("Re-roll my last check", "", Request::Reroll { entry: None, kind: None }))
                    }
                    @if can_undo { (button("Undo my last check", "", Request::Undo { entry: None })) }
                }
            }
            form.rename data-send=(message(Request::RollOpenly { expression: String::new() })) autocomplete="off" {
                input name="/expression" placeholder="2d6+3" aria-label="Plain dice" required autocapitalize="off";
                button { "Roll for all to see" }
            }
            details data-part="luck" { summary { "Luck" } div {} }
            h2 { "At the table" }
            ol #log .log data-last=(last) {
                @for entry in told.iter().rev() { (log::told(entry, void.contains(&entry.number))) }
            }
            p.onward { a href="/" target="_blank" { "Rules and odds" } a data-download="recap" { "Save the recap" } }
        }
        (offline_and_keypad())
    };
    frame(&view.sheet.name, Layout::Phone, Some("phone"), body)
}

/// What is asked of the player, and their timers. `data-sheet` changes when their skills should be fetched again.
pub fn standing(view: &PlayerView) -> Markup {
    let sheet = rustc_hash::FxBuildHasher.hash_one(&view.sheet.sheet.0);
    html! {
        div data-name=(view.sheet.name) data-sheet=(sheet) {
            @if let Some(asked) = &view.asked {
                @let details = [asked.dice.clone(), asked.chance.map(|(chance, bound)| percent(chance, bound))];
                @let answer = message(Request::Answer { who: ME.into(), cancel: false });
                button.asked.main type="button" data-send=(answer) data-blind[asked.blind] {
                    small { "The game master asks for" }
                    b { (asked.title) }
                    span { (details.into_iter().flatten().collect::<Vec<_>>().join(", ")) }
                    @if asked.blind { small { "Only the game master will see the result" } }
                }
            }
            @if let Some(paused) = &view.paused {
                div.waiting {
                    p { b { (paused.title) } br; (paused.result) }
                    (button("Again", "main", Request::Again { who: None, whole: false }))
                    (button("Stop", "", Request::Stop { who: None }))
                }
            }
            p.faint { (view.game) " · " (sentence_case(&view.clock)) }
            (memories::of_character(&view.sheet))
        }
    }
}

pub fn own(buttons: &[SkillButton], view: &SheetView, fields: &Fields, edits: bool) -> Markup {
    let families = skills::families(buttons);
    let (trained, others) = families.split_at(families.partition_point(|family| family[0].rank > 0));
    html! {
        h2 { "Skills" }
        (skills::to_tap(trained))
        @if buttons.is_empty() { p.faint { "Your sheet needs its attributes first. Ask the game master." } }
        @if !others.is_empty() {
            details data-fold="others" open[trained.is_empty()] {
                summary { "Untrained skills" }
                (skills::to_tap(others))
            }
        }
        details data-fold="sheet" {
            summary { "Sheet" }
            @if edits { (sheet::fields(ME.into(), view, fields)) } @else { (sheet::to_read(view, fields)) }
        }
    }
}
