//! The game master's screen.

use maud::{Markup, html};
use rollbook_app::reply::Latest;
use rollbook_app::{Manner, Request, Span, Visibility, Who};
use rollbook_campaign::{Character, Fields, Logged, Overview, SkillButton};
use rollbook_engine::RuleSummary;
use rollbook_engine::wording::sentence_case;
use serde_json::json;

use crate::layout::{Layout, brand, button, framed, offline_and_keypad, prose};
use crate::memories::SPANS;
use crate::refusal::sentence;
use crate::{import, log, memories, skills};

/// How many names are offered to click. Any other is a few letters away in the command bar.
const NAMES: usize = 40;
/// How many timers stand beside the log. The campaign's own list has the rest.
const TIMERS: usize = 8;

/// What the screen opens with.
pub struct Opening<'a> {
    pub latest: Latest,
    pub overview: &'a Overview,
    pub fields: &'a Fields,
    /// Oldest first.
    pub entries: &'a [Logged],
    /// The character whose skills are in `picker`, and whose sheet is `sheet`.
    pub chosen: Option<u32>,
    pub picker: Markup,
    pub sheet: Markup,
}

pub fn page(Opening { latest, overview, fields, entries, chosen, picker, sheet }: Opening) -> Markup {
    let (game, last) = (&overview.title, entries.last().map_or(0, |entry| entry.entry));
    let body = html! {
        header.bar {
            (brand()) h1 { (game) }
            nav aria-label="Pages" {
                button.quiet type="button" data-dialog="links" { "Players' links" }
                a href="/" target="_blank" { "Rules" }
                a href="/dice" target="_blank" { "Dice" }
                a href="?page=campaigns" data-page { "Campaigns" }
                button.quiet type="button" data-dialog="help" { "Help" }
            }
        }
        main {
            section.pick aria-label="Choose a check" {
                div #picker data-character=[chosen] { (picker) }
                (adding(chosen.is_none()))
            }
            section.play aria-label="Play" {
                (command_bar(fields.trains))
                // A notice may hold forms, so it cannot stand inside the bar's.
                div #notice role="alert" { @if let Some(notice) = &latest.notice { p.complaint { (prose(&sentence(notice))) "." } } }
                h2.unseen { "Log" }
                div.scroll tabindex="0" role="log" aria-label="Log, newest first" {
                    ol #log .log data-last=(last) { (log::newest_first(entries)) }
                    button #earlier .quiet type="button" { "Earlier entries" }
                }
            }
            section.side aria-label="The table" {
                div #table { (table(overview)) }
                div #sheet { (sheet) }
                details #whole {
                    summary { "Memories and settings of the campaign" }
                    div #campaign {}
                    (memories::chooser(&fields.memories))
                }
            }
        }
        @for (part, label) in [("links", "Players' links"), ("help", "Help")] {
            dialog.large id=(part) aria-label=(label) { form method="dialog" { button.quiet { "Close" } } div {} }
        }
        dialog.large #importing aria-label="Import characters" {
            form method="dialog" { button.quiet { "Close" } }
            h2 { "Import characters" }
            (import::form())
        }
        (offline_and_keypad())
    };
    framed(game, Layout::Screen, Some("screen"), Some(latest.campaign), body)
}

fn command_bar(can_train: bool) -> Markup {
    let seen_by = [
        ("the book's choice", None, false),
        ("everyone", Some(Visibility::Open), false),
        ("everyone, with numbers", Some(Visibility::Open), true),
        ("you; players know of it", Some(Visibility::Blind), false),
        ("you alone", Some(Visibility::Secret), false),
    ];
    html! {
        form #bar autocomplete="off" {
            div.line {
                label.unseen for="line" { "Command" }
                input #line placeholder="who skill vs target, wait 10m, 2d6, help" autofocus
                    spellcheck="false" autocapitalize="off" aria-describedby="preview"
                    role="combobox" aria-expanded="false" aria-controls="completions" aria-autocomplete="list";
                button #go .main { "Roll" }
                button #ask type="button" title="The player rolls it on their phone" { "Ask" }
                @if can_train { button #train type="button" title="Raise this skill by the game's rule" { "Train" } }
            }
            div.offered { ul #completions role="listbox" aria-label="Completions" hidden {} }
            div.options {
                label { "Seen by " select #seen {
                    @for (label, visibility, shown) in seen_by {
                        option value=(json!(Manner { visibility, shown, ..Manner::default() })) { (label) }
                    }
                } }
                label { input #hand type="checkbox"; " Real dice" }
                label { input #passes type="checkbox"; " Its time passes" }
                label { input #force type="checkbox"; " Overrule limits" }
            }
            div #preview aria-live="polite" {}
        }
    }
}

fn adding(is_first: bool) -> Markup {
    html! {
        details #adding open[is_first] {
            summary { "Add characters" }
            form #add {
                label { "Name" input name="name" required maxlength="100" autocomplete="off"; }
                label.check { input name="npc" type="checkbox"; " NPC" }
                button { "Add" }
            }
            button type="button" data-opens="importing" { "Import a spreadsheet" }
        }
    }
}

/// Who, which skill, and against whom. The command bar shows the check that the clicks have made.
pub fn picker(characters: &[Character], trained: &[SkillButton], rules: &[RuleSummary]) -> Markup {
    let group = |npc: bool| characters.iter().filter(move |one| one.npc == npc);
    let offered = |npc: bool| group(npc).take(NAMES);
    let names = |part, npc: bool| {
        html! {
            @for one in offered(npc) {
                button.chip.npc[npc] type="button" data-part=(part) data-pick=(json!(Who::from(one.id)))
                    aria-pressed="false" { (one.name) }
            }
            @if group(npc).nth(NAMES).is_some() { span.faint { "Type any other name." } }
        }
    };
    html! {
        h2 { "Who" }
        div.chips {
            (names("who", false))
            @if characters.iter().any(|one| !one.npc) {
                button.chip type="button" data-part="who" data-pick=(json!(Who::party())) aria-pressed="false" {
                    "Whole party"
                }
            }
            (names("who", true))
        }
        @if characters.is_empty() { p.faint { "Nobody is here yet. Add a character below." } }
        h2 { "Skill" }
        (skills::to_pick(&skills::families(trained)))
        select #any-skill aria-label="Any skill" {
            option value="" { "Any skill…" }
            @for rule in rules.iter().filter(|rule| rule.retired.is_none()) {
                option value=(rule.id.split_once('/').map_or("", |id| id.1)) { (rule.title) }
            }
        }
        h2 { "Against" }
        div.chips { (names("against", true)) (names("against", false)) }
        input #against inputmode="numeric" placeholder="or a number" aria-label="The number to beat";
        datalist #names { @for one in offered(true).chain(offered(false)) { option value=(one.name) {} } }
    }
}

/// The clock, and all that is waiting on someone.
pub fn table(overview: &Overview) -> Markup {
    html! {
        h2.clock { (sentence_case(&overview.clock)) }
        div.chips role="group" aria-label="Let time pass" {
            span.faint { "Wait" }
            @for (label, time) in SPANS { (button(label, "chip", Request::wait(time))) }
            (button("Morning", "chip", Request::wait(Span::MORNING)))
        }
        @for (entry, check) in overview.paused.iter().filter_map(|entry| Some((entry, entry.check.as_ref()?))) {
            div.waiting {
                @let explanation = &check.explanation;
                p { b { (explanation.title) } " " span.number { "#" (entry.entry) } br; (explanation.result()) }
                @let (again, who) = (format!("Again{}", log::next_chance(check.chance)), Some(Who::from(check.actor)));
                (button(&again, "main", Request::Again { who: who.clone(), whole: false }))
                (button("Stop", "", Request::Stop { who }))
            }
        }
        @for same in overview.asked.chunk_by(|one, other| one.check == other.check) {
            div.waiting {
                p { "Asked for " b { (same[0].check) } }
                @for Character { id, name, .. } in same.iter().map(|asked| &asked.of) {
                    div.asked-of {
                        span { (name) }
                        (button("Roll for them", "quiet", Request::Answer { who: (*id).into(), cancel: false }))
                        (button("Withdraw", "quiet", Request::Answer { who: (*id).into(), cancel: true }))
                    }
                }
            }
        }
        @for offer in &overview.offers {
            div.waiting {
                p { (offer.text) }
                (button("Settle", "main", Request::Settle { who: Some(offer.of.id.into()), force: false }))
            }
        }
        (memories::states(&overview.conditions))
        @if !overview.timers.is_empty() || !overview.coming.is_empty() {
            h3 { "Next on the clock" }
            (memories::states(&overview.coming))
            (memories::list(&overview.timers[..overview.timers.len().min(TIMERS)]))
        }
    }
}

/// The answer to a command that makes no entry. It may be long, so it scrolls and can be put away.
pub fn reply(content: Markup) -> Markup {
    html! { div.reply tabindex="0" { button.quiet.dismiss type="button" { "Close" } (content) } }
}
