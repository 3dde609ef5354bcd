//! A character's skills, each with its uses beside it.

use indexmap::IndexMap;
use maud::{Markup, html};
use rollbook_app::{CheckRequest, ME, Request};
use rollbook_campaign::SkillButton;
use serde_json::json;

use crate::layout::message;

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

/// A family under its heading, each skill made into a button by `button`, which is told whether it is the head.
fn laid_out(family: &Family, button: impl Fn(&SkillButton, bool, Markup) -> Markup) -> Markup {
    let (head, uses) = parted(family);
    let rank = head.unwrap_or(family[family.len() - 1]).rank;
    html! {
        @match head {
            Some(head) => (button(head, true, ranked(&head.title, rank))),
            None => span.heading { (ranked(&family[0].family, rank)) },
        }
        @if !uses.is_empty() { div.uses { @for skill in uses { (button(skill, false, short(skill, rank))) } } }
    }
}

/// For a player: one tap rolls.
pub fn to_tap(families: &[Family]) -> Markup {
    let button = |skill: &SkillButton, is_head: bool, label: Markup| {
        let check = message(Request::Check(CheckRequest::new(ME, &skill.skill)));
        html! {
            button.heading[is_head] type="button" data-send=(check)
                data-blind[skill.blind] disabled[skill.dice.is_none()] {
                (label)
                @if is_head { span.faint { (skill.dice.as_deref().unwrap_or("when asked")) } }
            }
        }
    };
    html! { ul.skills { @for family in families { li { (laid_out(family, button)) } } } }
}

/// For the game master: a click picks the skill.
pub fn to_pick(families: &[Family]) -> Markup {
    let button = |skill: &SkillButton, is_head: bool, label: Markup| {
        html! {
            button.chip.usage[!is_head] type="button" data-part="skill" data-pick=(json!(skill.skill))
                aria-pressed="false" {
                (label)
            }
        }
    };
    html! { ul.families { @for family in families { li { (laid_out(family, button)) } } } }
}
