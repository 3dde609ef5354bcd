//! All that a player may see. These types have no place for a secret, and the web table gives players nothing else.

use rollbook_engine::wording::{field_in_words, titled};
use rollbook_engine::{Result, Rule, limits, odds};
use serde::Serialize;

use crate::resolver::Asker;
use crate::stored::{BoundCheck, Character, Key, Tells, Visibility};
use crate::{Attempt, Campaign, SheetView, Told};

#[derive(Debug, Serialize)]
pub struct PlayerView {
    pub game: String,
    pub clock: String,
    #[serde(flatten)]
    pub sheet: SheetView,
    /// Such as "300 silver".
    pub purse: Option<String>,
    /// The NPCs whom they see in the scene.
    pub here: Vec<String>,
    /// The oldest request.
    pub asked: Option<Asked>,
    /// Those that wait behind it.
    pub queued: Vec<Asked>,
    /// The open step at which their own procedure waits.
    pub paused: Option<Told>,
}

/// The game master's request.
#[derive(Debug, Serialize)]
pub struct Asked {
    /// It stands for this request and never for another.
    pub number: u32,
    pub title: String,
    /// The dice to pick up, unless they would tell of a hidden number.
    pub dice: Option<String>,
    /// With its error bound; only where no number is hidden.
    pub chance: Option<(f64, f64)>,
    pub blind: bool,
    /// Whether the book leaves the player anything to choose.
    pub has_choices: bool,
}

impl<'a> Campaign<'a> {
    /// The entry that asked this character for a roll: that of this number, or else the oldest.
    pub fn asked_at(&self, character: u32, number: Option<u32>) -> Result<Option<u64>> {
        let key = self.request_of(character, number)?.map(|(number, _)| Key::Asked(character, number));
        key.map_or(Ok(None), |key| self.ledger.used_after(&key, 0))
    }

    /// The entry at which this character's procedure waits.
    pub fn paused_at(&self, character: u32) -> Result<Option<u64>> {
        self.peek(&Key::Paused(character))
    }

    /// What the game master is asking of this character, oldest first, as its player sees it.
    pub fn asked_of(&self, character: &Character) -> Result<Vec<Asked>> {
        let requests = self.requests_of(character.id)?;
        Ok(requests.iter().map(|(number, attempt)| self.as_asked(character, *number, attempt)).collect())
    }

    /// The open step at which this character's procedure waits.
    pub fn paused_step(&self, character: u32) -> Result<Option<Told>> {
        let waiting = self.paused_at(character)?.map(|entry| self.entry(entry)).transpose()?;
        let open = waiting.filter(|entry| matches!(entry.told.as_ref().map(|told| &told.tells), Some(Tells::Open(_))));
        open.map_or(Ok(None), |entry| self.told(&entry))
    }

    pub fn player_view(&self, character: &Character) -> Result<PlayerView> {
        let (sheet, mut asked) = (self.sheet_of(character, true)?, self.asked_of(character)?.into_iter());
        let purse = self.sheet.purse.as_ref().and_then(|purse| Some((sheet.sheet.get(purse)?, field_in_words(purse))));
        Ok(PlayerView {
            game: self.book.title().to_owned(),
            clock: self.clock()?.to_string(),
            purse: purse.map(|(sum, purse)| format!("{sum:#} {purse}")),
            sheet,
            here: self.seen_here()?.into_iter().map(|one| one.name).collect(),
            asked: asked.next(),
            queued: asked.collect(),
            paused: self.paused_step(character.id)?,
        })
    }

    /// A request, looked up from the facts that players know.
    pub(crate) fn bind_asked(&self, character: &Character, attempt: &Attempt) -> Result<(&'a Rule, BoundCheck)> {
        let casting = self.casting_of_asked(character, attempt)?;
        Ok((casting.rule, self.bind_with(&casting, &casting.given.inputs, Asker::ForPlayersEyes)?))
    }

    fn as_asked(&self, character: &Character, number: u32, attempt: &Attempt) -> Asked {
        let blind = attempt.how.visibility != Some(Visibility::Open);
        let Ok((rule, bound)) = self.bind_asked(character, attempt) else {
            let title = titled(attempt.skill.rsplit('/').next().unwrap_or_default()).collect();
            return Asked { number, title, dice: None, chance: None, blind, has_choices: false };
        };
        let frame = bound.frame(rule, &bound.inputs).ok().filter(|_| bound.hidden.is_empty());
        let odds = frame.and_then(|frame| odds::of_rule(rule, &frame, limits::QUICK_ODDS_WORK).ok());
        Asked {
            number,
            title: if blind { bound.title.to_string() } else { bound.task() },
            dice: bound.rehearse(rule).ok().flatten(),
            chance: odds.and_then(|odds| Some((odds.success?, odds.error_bound))),
            blind,
            has_choices: !self.choices_in_request(character, rule, attempt).is_empty(),
        }
    }
}
