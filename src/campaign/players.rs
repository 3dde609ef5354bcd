//! All that a player may see. These types have no place for a secret, and the web table gives players nothing else.

use serde::Serialize;
use smol_str::SmolStr;

use super::case::{Attempt, Case};
use super::characters::Character;
use super::entry::{Told, Visibility};
use super::journal::Campaign;
use super::key::Key;
use super::reader::field_name;
use super::views::SheetView;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::wording::titled;
use crate::compile::Space;
use crate::program::Rule;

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
    /// The skill that it is a use of, and whether it is that skill itself.
    pub family: String,
    pub plain: bool,
    pub rank: i64,
    /// Null if the game master must ask for it.
    pub dice: Option<String>,
    /// Whether only the game master will see how it goes.
    pub blind: bool,
}

impl Campaign<'_> {
    /// The entry that last asked this character for a roll or, with `paused`, left their procedure waiting.
    pub fn waiting_since(&self, character: u32, paused: bool) -> Result<u64> {
        let key = if paused { Key::Paused(character) } else { Key::Asked(character) };
        Ok(self.ledger.used_after(&key, 0)?.unwrap_or_default())
    }

    pub fn player_view(&self, character: &Character) -> Result<PlayerView> {
        let waiting = self.peek::<u64>(&Key::Paused(character.id))?.map(|entry| self.entry(entry)).transpose()?;
        let is_open =
            |entry: &super::Entry| entry.check.as_ref().is_some_and(|check| check.case.visibility == Visibility::Open);
        Ok(PlayerView {
            game: self.book.title().to_owned(),
            clock: self.clock()?.to_string(),
            sheet: self.sheet_of(character, true)?,
            asked: self
                .peek(&Key::Asked(character.id))?
                .map(|attempt| self.request(character, &attempt))
                .transpose()?,
            paused: waiting.filter(is_open).and_then(|entry| entry.told),
        })
    }

    fn request(&self, character: &Character, attempt: &Attempt) -> Result<Asked> {
        let blind = attempt.visibility != Some(Visibility::Open);
        let Ok((rule, case)) = self.case(std::slice::from_ref(character), attempt, true) else {
            return Ok(Asked { title: titled(&attempt.skill).collect(), dice: None, chance: None, blind });
        };
        let odds = case
            .hidden
            .is_empty()
            .then(|| crate::odds::of_rule(rule, &case.frame(rule).ok()?, limits::ODDS_WORK / 50).ok())
            .flatten();
        let title = if blind { rule.title.to_string() } else { case.title(rule).split_off(character.name.len() + 2) };
        Ok(Asked {
            title,
            dice: self.rehearse(rule, &case).ok().flatten(),
            chance: odds.and_then(|odds| Some((odds.success?, odds.error_bound))),
            blind,
        })
    }

    /// The checks that a character can make with nothing more said, the best trained first. A trained skill that
    /// needs more is listed too, with no dice.
    pub fn skills_of(&self, character: &Character) -> Result<Vec<SkillButton>> {
        let sheet = self.sheet_of(character, true)?;
        let own = self.own_skills(character.id)?.into_iter().map(|(field, _, subject)| (field, Some(subject)));
        let rules = self.book.contents.names(Space::Rule).map(|name| (SmolStr::from(name), None));
        let mut buttons: Vec<SkillButton> = Vec::new();
        for (skill, subject) in rules.chain(own.filter(|own| sheet.set.contains(&own.0))) {
            let Ok((rule, _)) = self.skill(character, &skill) else { continue };
            if rule.retired.is_some() || rule.input("rank").is_none() || subject.is_some() && rule.name() == skill {
                continue;
            }
            let attempt = Attempt { skill: skill.to_string(), by_player: true, force: true, ..Attempt::default() };
            let ready = self.volunteered(character, &attempt, true).ok().and_then(|(rule, case)| {
                Some((case.inputs.get("rank")?.as_i64()?, Some(self.rehearse(rule, &case).ok()??)))
            });
            let trained = || Some((sheet.sheet.get(&field_name(&skill))?.as_i64().filter(|&rank| rank > 0)?, None));
            let Some((rank, dice)) = ready.or_else(trained) else { continue };
            let family: String = titled(subject.as_ref().unwrap_or(&rule.skill)).collect();
            let title = if subject.is_some() { family.clone() } else { rule.title.to_string() };
            let plain = subject.is_some() || !skill.contains('.');
            buttons.push(SkillButton { skill, title, family, plain, rank, dice, blind: rule.secret });
        }
        buttons.sort_by(|one, other| (-one.rank, &one.skill).cmp(&(-other.rank, &other.skill)));
        Ok(buttons)
    }

    /// Plays a case with dice that count for nothing, to meet any refusal now. It gives the first dice of the
    /// actor's own, if players may know them.
    pub(super) fn rehearse(&self, rule: &Rule, case: &Case) -> Result<Option<String>> {
        let mut cup = super::Cup::new(crate::Generator::seeded(0), None, false);
        let (played, ..) = self
            .run(rule, case, &super::check::Resume::default(), &mut cup)
            .map_err(|refusal| self.when_free(refusal, case))?;
        let open = played.open.map_or(vec![], |open| open.throws);
        Ok(cup
            .thrown
            .into_iter()
            .zip(open)
            .find(|(throw, _)| throw.own)
            .filter(|(_, is_open)| *is_open)
            .map(|(throw, _)| throw.dice))
    }
}
