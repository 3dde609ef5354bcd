//! All that a player may see. These types have no place for a secret, and the web table gives players nothing else.

use rollbook_engine::wording::{sentence_case, titled};
use rollbook_engine::{Result, Role, limits, odds, refuse};
use serde::Serialize;
use smol_str::SmolStr;

use crate::casting::Casting;
use crate::reader::field_name;
use crate::resolver::Asker;
use crate::stored::{Character, Entry, Key, Visibility};
use crate::{Attempt, Campaign, Manner, SheetView, Told};

/// How many entries are read at a time in looking for a player's last check.
const LOOKED_BACK: u64 = 20;

#[derive(Debug, Serialize)]
pub struct PlayerView {
    pub game: String,
    pub clock: String,
    #[serde(flatten)]
    pub sheet: SheetView,
    pub asked: Option<Asked>,
    /// The open step at which their own procedure waits.
    pub paused: Option<Told>,
}

/// The game master's request.
#[derive(Debug, Serialize)]
pub struct Asked {
    pub title: String,
    /// The dice to pick up, unless they would tell of a hidden number.
    pub dice: Option<String>,
    /// With its error bound; only where no number is hidden.
    pub chance: Option<(f64, f64)>,
    pub blind: bool,
}

#[derive(Debug, Serialize)]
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
    /// Null if the game master must ask for it.
    pub dice: Option<String>,
    /// Whether only the game master will see how it goes.
    pub blind: bool,
}

impl<'a> Campaign<'a> {
    /// The entry that last asked this character for a roll or, with `paused`, left their procedure waiting.
    pub fn waiting_since(&self, character: u32, paused: bool) -> Result<u64> {
        let key = if paused { Key::Paused(character) } else { Key::Asked(character) };
        Ok(self.ledger.used_after(&key, 0)?.unwrap_or_default())
    }

    /// The character's latest open check that still stands.
    pub fn last_open_check(&self, character: u32) -> Result<u64> {
        let mut page = self.ledger.entries_before(u64::MAX, LOOKED_BACK, Some(character))?;
        while let Some(first) = page.first().map(|entry| entry.id) {
            for entry in page.iter().rev().filter(|entry| is_open_check_by(entry, character)) {
                if !self.is_void(entry.id)? {
                    return Ok(entry.id);
                }
            }
            page = self.ledger.entries_before(first, LOOKED_BACK, Some(character))?;
        }
        refuse!(BadInput, "you have made no check yet")
    }

    /// What the game master is asking of this character, as its player sees it.
    pub fn asked_of(&self, character: &Character) -> Result<Option<Asked>> {
        Ok(self.peek(&Key::Asked(character.id))?.map(|attempt| self.as_asked(character, &attempt)))
    }

    /// The open step at which this character's procedure waits.
    pub fn paused_step(&self, character: u32) -> Result<Option<Told>> {
        let waiting = self.peek::<u64>(&Key::Paused(character))?.map(|entry| self.entry(entry)).transpose()?;
        waiting.filter(|entry| is_open_check_by(entry, character)).map_or(Ok(None), |entry| self.told(&entry))
    }

    pub fn player_view(&self, character: &Character) -> Result<PlayerView> {
        Ok(PlayerView {
            game: self.book.title().to_owned(),
            clock: self.clock()?.to_string(),
            sheet: self.sheet_of(character, true)?,
            asked: self.asked_of(character)?,
            paused: self.paused_step(character.id)?,
        })
    }

    fn as_asked(&self, character: &Character, attempt: &Attempt) -> Asked {
        let blind = attempt.how.visibility != Some(Visibility::Open);
        let bind = |casting: Casting<'a>| {
            Ok((casting.rule, self.bind_with(&casting, &casting.given.inputs, Asker::ForPlayersEyes)?))
        };
        let Ok((rule, bound)) = self.casting_of_asked(character, attempt).and_then(bind) else {
            return Asked { title: titled(&attempt.skill).collect(), dice: None, chance: None, blind };
        };
        let frame = bound.frame(rule, &bound.inputs).ok().filter(|_| bound.hidden.is_empty());
        let odds = frame.and_then(|frame| odds::of_rule(rule, &frame, limits::QUICK_ODDS_WORK).ok());
        Asked {
            title: if blind { bound.title.to_string() } else { bound.task() },
            dice: bound.rehearse(rule).ok().flatten(),
            chance: odds.and_then(|odds| Some((odds.success?, odds.error_bound))),
            blind,
        }
    }

    /// The checks that a character can make with nothing more said, the best trained first. A trained skill that
    /// needs more is listed too, with no dice.
    pub fn skills_of(&self, character: &Character) -> Result<Vec<SkillButton>> {
        let sheet = self.sheet_of(character, true)?;
        let own = self.own_skills(character.id)?.into_iter().filter(|own| sheet.set.contains(&own.field));
        let rules = self.book.rule_names().map(|name| (SmolStr::from(name), None));
        let each = rules.chain(own.map(|own| (own.field, Some(own.subject))));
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
        let attempt = Attempt { how: Manner { force: true, ..Manner::default() }, ..Attempt::of(&skill) };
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
        let ready = self
            .volunteered(actor, &attempt, true)
            .ok()
            .and_then(|(_, bound, dice)| Some((bound.inputs.get(&rank.name)?.as_i64()?, Some(dice?))));
        let trained = || Some((sheet.sheet.get(&field_name(&skill))?.as_i64().filter(|&rank| rank > 0)?, None));
        let (rank, dice) = ready.or_else(trained)?;
        let family: String = titled(subject.as_ref().unwrap_or(&rule.skill)).collect();
        let title = if subject.is_some() { family.clone() } else { rule.title.to_string() };
        let short_title = sentence_case(title.split_once(": ").map_or(&title, |(_, usage)| usage));
        let plain = subject.is_some() || !skill.contains('.');
        Some(SkillButton { skill, title, short_title, family, plain, rank, dice, blind: rule.secret })
    }
}

fn is_open_check_by(entry: &Entry, character: u32) -> bool {
    let bound = entry.check.as_ref().map(|check| &check.bound);
    bound.is_some_and(|bound| bound.visibility == Visibility::Open && bound.actors[0].id == character)
}
