//! The party, who is here, and everyone else.

use maud::{Markup, html};
use rollbook_app::reply::{Card, CardContent, Character, Company, DraftCard, Npc, Roster};
use rollbook_app::{Pick, Presence, Request, Who};
use rollbook_engine::Value;

use crate::card::{chance, pick};
use crate::icons::{Icon, icon};
use crate::layout::{button, dialog_title, message, part, worded};

/// How many NPCs a list has room for. A few letters find any other.
const LISTED: usize = 60;

fn draft_of(card: &Card) -> Option<&DraftCard> {
    if let CardContent::Check(draft) = &card.content { Some(draft) } else { None }
}

fn sheet(of: &Character) -> Markup {
    html! {
        button.icon type="button" data-open=(part("sheet", &[("character", &of.id)])) aria-label={ (of.name) "'s sheet" } title="Sheet" {
            (icon(Icon::Sheet))
        }
    }
}

fn bring(company: &Company, presence: Option<Presence>, label: &str, face: Markup) -> Markup {
    let who = company.members.iter().map(|one| Who::from(one.character.id)).collect();
    html! {
        button.icon type="button" data-send=(message(Request::Here { who, presence })) title=(label)
            aria-label={ (company.name) ": " (label) } { (face) }
    }
}

/// A click makes them the target. `toward` is the place in the party of whoever acts.
fn company(company: &Company, draft: Option<&DraftCard>, toward: Option<usize>) -> Markup {
    let Company { name, members } = company;
    let is_target = |name: &String| draft.map(|draft| draft.targets.contains(name));
    let attitude = |one: &Npc| Some(one.attitudes.get(toward?)?.in_words());
    let shared = if members.iter().all(|one| attitude(one) == attitude(&members[0])) {
        attitude(&members[0])
    } else {
        Some("mixed".into())
    };
    let label = html! {
        span { (name) @if members.len() > 1 { " ×" (members.len()) } }
        small { (shared.unwrap_or_default()) @if members[0].presence == Some(Presence::Unseen) { " · unseen" } }
    };
    html! {
        li data-key=(name) {
            (pick(label, "person", is_target(name), &Pick::Target { value: name.clone() }))
            @match members[0].presence {
                Some(Presence::Seen) => (bring(company, Some(Presence::Unseen), "Players see them. Hide them", icon(Icon::Seen))),
                Some(Presence::Unseen) => (bring(company, Some(Presence::Seen), "Players do not see them. Show them", icon(Icon::Unseen))),
                None => (bring(company, Some(Presence::Unseen), "Bring here unseen", icon(Icon::Unseen))),
            }
            @match members[0].presence {
                Some(_) => (bring(company, None, "Leave the scene", icon(Icon::Cross))),
                None => (bring(company, Some(Presence::Seen), "Bring here", html! { "+" })),
            }
            (sheet(&members[0].character))
            @if members.len() > 1 {
                div.members {
                    @for Npc { character: Character { name: own, .. }, .. } in members.iter().take(LISTED) {
                        @let short = own.strip_prefix(name.as_str()).filter(|rest| !rest.is_empty());
                        @let label = html! { @if short.is_some() { span.unseen { (name) } } (short.unwrap_or(own)) };
                        (pick(label, "chip", is_target(own), &Pick::Target { value: own.clone() }))
                    }
                }
            }
        }
    }
}

pub fn in_scene(card: &Card) -> Markup {
    let (Roster { party, companies, attitude, .. }, draft) = (&card.roster, draft_of(card));
    let acts = |name: &String| draft.map(|draft| draft.actors.contains(name));
    let toward = party.iter().position(|one| acts(&one.name) == Some(true));
    let chance_of = |one: &Character| Some(&draft?.check.chances.iter().find(|own| own.0.id == one.id)?.1);
    let everyone = Who::party().to_string();
    html! {
        div #roster {
            h2 { "Party" }
            ul {
                @for one in party {
                    li data-key=(one.name) {
                        @let label = html! {
                            span { (one.name) }
                            @if let Some(own) = chance_of(one) {
                                small.answer title=[&own.refusal] { @if own.untrained { "untrained " } b { (chance(own)) } }
                            }
                        };
                        (pick(label, "person", acts(&one.name), &Pick::Actor { value: one.name.clone() }))
                        (sheet(one))
                    }
                }
                @if party.len() > 1 {
                    li data-key=(everyone) { (pick(html! { small { "Whole party" } }, "person", acts(&everyone), &Pick::Actor { value: everyone.clone() })) }
                }
            }
            h2 { "Here" @if let Some(toward) = toward.filter(|_| attitude.is_some() && !companies.is_empty()) { small { " toward " (party[toward].name) } } }
            @if companies.is_empty() { p.faint { "Nobody else is in the scene." } }
            ul { @for own in companies { (company(own, draft, toward)) } }
            datalist #names { @for name in names(&card.roster) { option value=(name) {} } }
        }
    }
}

fn names(roster: &Roster) -> impl Iterator<Item = &String> {
    let npcs = roster.companies.iter().flat_map(|company| &company.members).map(|one| &one.character);
    roster.party.iter().chain(npcs).map(|one| &one.name)
}

pub fn party_size(card: &Card) -> Markup {
    html! { span #party-size { "/" (card.roster.party.len()) } }
}

pub fn count(card: &Card) -> Markup {
    html! { span #others-count { "Everyone else (" (card.roster.others) ")" } }
}

pub fn log_filter(card: &Card) -> Markup {
    html! {
        select #log-of name="who" aria-label="Whose entries" {
            option value="" { "Everyone" }
            @for name in names(&card.roster) { option value=(name) { (name) } }
        }
    }
}

pub fn search(card: &Card) -> Markup {
    html! {
        div.actions {
            button.quiet type="button" data-open="newcomer" { "+ Someone new" }
            @if card.roster.attitude.is_some() { button.quiet type="button" data-open="attitudes" { "Attitudes" } }
        }
        details #everyone {
            summary { (count(card)) }
            (filter("others"))
            div #others data-part="others" {}
        }
    }
}

fn filter(part: &str) -> Markup {
    html! {
        form role="search" aria-label={ "NPCs, for " (part) } data-filters=(part) autocomplete="off" {
            input name="letters" type="search" placeholder="Find by name" aria-label="Find an NPC by name";
        }
    }
}

/// The NPCs who are not here.
pub fn others(roster: &Roster) -> Markup {
    let away: Vec<_> = roster.companies.iter().filter(|company| company.members[0].presence.is_none()).collect();
    html! {
        ul { @for own in away.iter().take(LISTED) { (company(own, None, None)) } }
        @if away.is_empty() { p.faint { "Nobody." } }
        @if away.len() > LISTED { p.faint { "And " (away.len() - LISTED) " more. A few letters of a name will find them." } }
    }
}

pub fn attitudes_page(roster: &Roster) -> Markup {
    html! {
        (dialog_title("Attitudes"))
        (filter("attitudes-table"))
        div #attitudes-table .scrolls data-part="attitudes-table" tabindex="0" role="group" aria-label="Each NPC toward each of the party" {
            (attitudes(roster))
        }
    }
}

/// Every NPC is shown. The first few can be changed, and a search brings any other among those.
pub fn attitudes(roster: &Roster) -> Markup {
    let Some((memory, words)) = &roster.attitude else { return Markup::default() };
    let mut npcs: Vec<_> = roster.companies.iter().flat_map(|company| &company.members).collect();
    npcs.sort_by_key(|one| one.presence.is_none());
    let change = |one: &Npc, other: &Character, now: &Value| {
        let about = vec![one.character.id.into(), other.id.into()];
        html! {
            form data-send=(message(Request::Remember { memory: memory.to_string(), about, time: None, secret: false })) data-on-change {
                select name="/about/2" aria-label={ (one.character.name) " toward " (other.name) } {
                    @for word in words { option value=(word.to_string()) selected[word == now] { (worded(&word.to_string())) } }
                }
            }
        }
    };
    html! {
        @if npcs.is_empty() { p.faint { "There is no such NPC." } }
        table.attitudes hidden[npcs.is_empty()] {
            thead { tr { th scope="col" { "NPC" } @for one in &roster.party { th scope="col" { (one.name) } } } }
            tbody {
                @for (place, one) in npcs.iter().enumerate() {
                    tr data-key=(one.character.id) {
                        th scope="row" { (one.character.name) @if one.presence.is_some() { " " span.tag { "here" } } }
                        @for (other, now) in roster.party.iter().zip(&one.attitudes) {
                            td { @if place < LISTED { (change(one, other, now)) } @else { (worded(&now.to_string())) } }
                        }
                    }
                }
            }
        }
    }
}

/// For a sheet: whether this NPC is here, as buttons.
pub fn presence(of: u32) -> Markup {
    let bring = |label, presence| button(label, "quiet", Request::Here { who: vec![of.into()], presence });
    html! { (bring("Bring here", Some(Presence::Seen))) (bring("Leave the scene", None)) }
}
