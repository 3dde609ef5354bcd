//! A character's skills, each with its uses beside it.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};
use rollbook_app::{CheckRequest, ME, Request};
use rollbook_campaign::SkillButton;

use crate::layout::{message, part, prose};
use crate::refusal::sentence;

/// A skill and its uses, the best trained first.
type Family<'a> = Vec<&'a SkillButton>;

pub fn families(skills: &[SkillButton]) -> Vec<Family<'_>> {
    let mut families: IndexMap<&str, Family> = IndexMap::new();
    skills.iter().for_each(|skill| families.entry(&skill.family).or_default().push(skill));
    families.into_values().collect()
}

/// The button that stands for the whole family, if one can, and the others.
fn parted<'a>(family: &Family<'a>) -> (Option<&'a SkillButton>, Family<'a>) {
    let head = family.iter().find(|skill| skill.plain && skill.dice.is_some() || family.len() == 1).copied();
    (head, family.iter().filter(|skill| !skill.plain && family.len() > 1).copied().collect())
}

fn ranked(title: &str, rank: i64) -> Markup {
    html! { span { (title) @if rank > 0 { " " b { (rank) } } } }
}

/// A use's own name, with its rank only where that is not the skill's.
fn short(skill: &SkillButton, usual_rank: i64) -> Markup {
    ranked(&skill.short_title, if skill.rank == usual_rank { 0 } else { skill.rank })
}

/// A tap rolls it, unless there is a target to choose first. `is_anyone_here` says whether an NPC is in sight.
fn tap(skill: &SkillButton, is_head: bool, label: Markup, is_anyone_here: bool) -> Markup {
    let asks_first = skill.needs_target || skill.takes_target && is_anyone_here;
    let is_ready = skill.barred.is_none() && if skill.needs_target { is_anyone_here } else { skill.dice.is_some() };
    let check = (!asks_first).then(|| message(Request::Check(CheckRequest::new(ME, &skill.skill))));
    html! {
        button.heading[is_head] type="button" data-send=[check] data-open=[asks_first.then(|| choices(skill))]
            data-blind[skill.blind] disabled[!is_ready] {
            (label)
            @if skill.is_house_rule { " " span.tag { "house rule" } }
            @if is_head { span.faint { (skill.dice.as_deref().unwrap_or(if is_ready { "" } else { "when asked" })) } }
        }
    }
}

pub fn choices(skill: &SkillButton) -> String {
    part("choices", &[("skill", &skill.skill)])
}

fn laid_out(family: &Family, is_anyone_here: bool) -> Markup {
    let (head, uses) = parted(family);
    let rank = head.unwrap_or(family[family.len() - 1]).rank;
    let has_choices = |skill: &&&SkillButton| {
        (skill.has_choices || skill.takes_target) && skill.dice.is_some() && skill.barred.is_none()
    };
    let reasons = IndexSet::<&String>::from_iter(family.iter().filter_map(|skill| skill.barred.as_ref()));
    html! {
        div.head {
            @match head {
                Some(head) => (tap(head, true, ranked(&head.title, rank), is_anyone_here)),
                None => span.heading { (ranked(&family[0].family, rank)) },
            }
            @if let Some(skill) = head.iter().chain(family).find(has_choices) {
                button.choose type="button" data-open=(choices(skill)) aria-label={ "Choices for " (skill.family) } { "⋯" }
            }
        }
        @if !uses.is_empty() { div.uses { @for skill in uses { (tap(skill, false, short(skill, rank), is_anyone_here)) } } }
        @for reason in reasons { p.faint.barred { (prose(&sentence(reason))) "." } }
    }
}

pub fn to_tap(families: &[Family], is_anyone_here: bool) -> Markup {
    html! { ul.skills { @for family in families { li data-key=(family[0].family) { (laid_out(family, is_anyone_here)) } } } }
}
