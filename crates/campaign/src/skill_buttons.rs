//! The checks that a player can make unasked.

use rollbook_engine::wording::{sentence_case, titled};
use rollbook_engine::{ErrorKind, Result, Role};
use serde::Serialize;
use smol_str::SmolStr;

use crate::reader::field_name;
use crate::stored::Character;
use crate::volunteering::needs_target;
use crate::{Attempt, Campaign, Manner, SheetView};

#[derive(Clone, Debug, Serialize)]
pub struct SkillButton {
    /// What to send to roll it.
    pub skill: SmolStr,
    pub title: String,
    /// Its title without its skill's: "Haggle" for "Negotiate: Haggle".
    pub short_title: String,
    /// The skill that it is a use of, and whether it is that skill itself.
    pub family: String,
    pub plain: bool,
    pub rank: i64,
    /// Null if the game master must ask for it, or it needs a target.
    pub dice: Option<String>,
    /// Whether only the game master will see how it goes.
    pub blind: bool,
    /// Why the game does not allow it just now.
    pub barred: Option<String>,
    pub takes_target: bool,
    pub needs_target: bool,
    /// Whether the book has inputs for the player to choose.
    pub has_choices: bool,
    /// Whether the table has changed the rule, or added it.
    pub is_house_rule: bool,
}

/// A use's title without its skill's.
pub fn short_title(title: &str) -> String {
    sentence_case(title.split_once(": ").map_or(title, |(_, usage)| usage))
}

impl Campaign<'_> {
    /// The checks that a character can make with nothing more said, the best trained first. A trained skill that
    /// needs more is listed too, with no dice.
    pub fn skills_of(&self, character: &Character) -> Result<Vec<SkillButton>> {
        self.skills_where(character, |_| true)
    }

    /// One button for each skill that the character has ranks in.
    pub fn trained_skills(&self, character: &Character) -> Result<Vec<SkillButton>> {
        let mut skills = self.skills_of(character)?;
        skills.retain(|skill| skill.rank > 0);
        skills.sort_by_key(|skill| (-skill.rank, skill.family.clone(), !skill.plain));
        skills.dedup_by(|next, kept| next.family == kept.family);
        Ok(skills)
    }

    pub(crate) fn skills_where(
        &self,
        character: &Character,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<SkillButton>> {
        let sheet = self.sheet_of(character, true)?;
        let own = self.own_skills(character.id)?.into_iter().filter(|own| sheet.set.contains(&own.field));
        let rules = self.book.rule_names().map(|name| (SmolStr::from(name), None));
        let each = rules.chain(own.map(|own| (own.field, Some(own.subject)))).filter(|(skill, _)| is_wanted(skill));
        let mut buttons: Vec<_> =
            each.filter_map(|(skill, subject)| self.button(character, &sheet, skill, subject)).collect();
        buttons.sort_by(|one, other| (-one.rank, &one.skill).cmp(&(-other.rank, &other.skill)));
        Ok(buttons)
    }

    fn button(
        &self,
        actor: &Character,
        sheet: &SheetView,
        skill: SmolStr,
        subject: Option<SmolStr>,
    ) -> Option<SkillButton> {
        let attempt = Attempt::of(&skill);
        let rule = match (self.meant(actor, &attempt, true), &subject) {
            (Ok(meant), Some(_)) => meant.rule,
            // A name that leads elsewhere, or to a subject, would give that a second button.
            (Ok(meant), None) if meant.rule.name() != skill || meant.subject.is_some() => return None,
            _ => self.book.find_rule(&skill).ok()??,
        };
        let rank = rule.input_for(Role::Rank)?;
        if rule.retired.is_some()
            || matches!(rule.at_table.left_to, Some((_, None)))
            || subject.is_some() && rule.name() == skill
        {
            return None;
        }
        let (tried, barred) = match self.volunteered(actor, &attempt, true) {
            Err(ban) if ban.kind() == ErrorKind::Forbidden => {
                let forced = Attempt { how: Manner { force: true, ..Manner::default() }, ..attempt };
                (self.volunteered(actor, &forced, true), Some(self.veiled(ban.open_if(true)).to_string()))
            }
            tried => (tried, None),
        };
        let ready =
            tried.ok().and_then(|(_, bound, dice)| Some((bound.inputs.get(&rank.name)?.as_i64()?, Some(dice?))));
        let field = field_name(if needs_target(rule) { &rule.skill } else { &skill });
        let trained = || Some((sheet.sheet.get(&field)?.as_i64().filter(|&rank| rank > 0)?, None));
        let (rank, dice) = ready.or_else(trained)?;
        let family: String = titled(subject.as_ref().unwrap_or(&rule.skill)).collect();
        let title = if subject.is_some() { family.clone() } else { rule.title.to_string() };
        Some(SkillButton {
            plain: subject.is_some() || !skill.contains('.'),
            skill,
            short_title: short_title(&title),
            title,
            family,
            rank,
            dice,
            blind: rule.secret,
            barred,
            takes_target: rule.at_table.most_targets > 0,
            needs_target: needs_target(rule),
            has_choices: rule.offered().any(|input| input.choice),
            is_house_rule: rule.is_house_rule,
        })
    }
}
