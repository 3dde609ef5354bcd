//! The game master's screen.

pub mod in_play;
pub mod roster;
pub mod settings;

use maud::{Markup, html};
use rollbook_app::reply::{Card, Latest, Log, Watch};
use rollbook_app::{Request, Span};

use crate::host::{self, Host};
use crate::layout::{Layout, button, framed, message, overlays, prose, seated_brand};
use crate::refusal::sentence;
use crate::{card, log};

/// What the screen opens with.
pub struct Opening<'a> {
    pub latest: Latest,
    pub watch: &'a Watch,
    pub card: &'a Card,
    pub log: &'a Log,
    /// How many players have a seat.
    pub seated: usize,
    pub host: &'a Host,
}

pub fn page(Opening { latest, watch, card, log, seated: players, host }: Opening) -> Markup {
    let last = log.entries.last().map_or(0, |entry| entry.entry);
    let body = html! {
        header.bar {
            (seated_brand("page=campaigns"))
            (in_play::title(watch))
            (pass_time(watch))
            (button("End scene", "", Request::EndScene))
            nav aria-label="Pages" {
                button.quiet type="button" data-open="links" { "Players " span data-part="seated" data-on="seats" { (players) } (roster::party_size(card)) }
                a href={ "./?book=" (watch.in_play.book) } target="_blank" { "Rules" }
                a href="?page=campaigns" data-page { "Campaigns" }
                button.quiet type="button" data-open="help" { "Help" }
            }
        }
        @if let Host::Browser { .. } = host { (host::keeping(watch)) }
        main {
            div.sides {
                section.people aria-label="People" { (roster::in_scene(card)) (roster::search(card)) }
                section.in-play aria-label="In play" { (in_play::in_play(watch)) (in_play::adding()) }
            }
            section.play aria-label="Play" {
                form #bar autocomplete="off" {
                    label for="line" { "What happens?" }
                    input #line placeholder="Click below, or type: ana haggles with grum" autofocus
                        spellcheck="false" autocapitalize="off" enterkeyhint="go"
                        role="combobox" aria-expanded="false" aria-controls="completions" aria-autocomplete="list";
                    (card::completions(card))
                }
                (card::card(card))
                div #notice .notice role="alert" { @if let Some(notice) = &latest.notice { p.complaint { (prose(&sentence(notice))) "." } } }
                (in_play::waiting(watch))
                div.log-head {
                    h2 { "Log" }
                    (in_play::redo(watch))
                    form role="search" aria-label="The log" data-filters="found" autocomplete="off" {
                        input name="words" type="search" placeholder="Search the log" aria-label="Search the log";
                        (roster::log_filter(card))
                    }
                }
                ol #found .log data-part="log" data-only-filtered hidden aria-label="What the search found" {}
                div role="log" aria-label="Log, newest first" { ol #log .log data-last=(last) { (log::newest_first(log, false)) } }
            }
        }
        (overlays())
    };
    framed(&watch.in_play.name, Layout::Screen, Some("screen"), Some(latest.campaign), body)
}

fn pass_time(watch: &Watch) -> Markup {
    let quick = [
        ("Round", Span::Rounds(1)),
        ("10 minutes", Span::Minutes(10)),
        ("Hour", Span::Minutes(60)),
        ("Day", Span::Minutes(24 * 60)),
        ("A rest", Span::Rest),
        ("Until morning", Span::MORNING),
        ("Encounter ends", Span::Encounter),
    ];
    html! {
        details.menu #time {
            summary { "Pass time" }
            form data-send=(message(Request::wait(Span::Rest))) data-repeats autocomplete="off" {
                div.amount {
                    input name="/time" inputmode="numeric" value="1" size="4" aria-label="How many";
                    select name="/time" aria-label="Of what" {
                        @for unit in ["rounds", "minutes", "hours", "days", "weeks", "months"] { option selected[unit == "hours"] { (unit) } }
                    }
                    button.main { "Pass" }
                }
                div.chips { @for (label, time) in quick { button.chip name="/time" value=(String::from(time)) { (label) } } }
                (in_play::next_due(watch))
                label.check { input type="checkbox" name="/no_rest"; " Nobody rests, as on a forced march" }
            }
        }
    }
}

/// The pieces that follow the command bar.
pub fn around_card(card: &Card) -> Markup {
    html! {
        (card::completions(card)) (card::card(card))
        (roster::in_scene(card)) (roster::count(card)) (roster::party_size(card)) (roster::log_filter(card))
    }
}

/// The answer to a command that makes no entry. It may be long, so it scrolls and can be put away.
pub fn reply(content: Markup) -> Markup {
    html! { div.reply tabindex="0" { button.quiet.dismiss type="button" { "Close" } (content) } }
}
