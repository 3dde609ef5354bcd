//! A player's page, and its pieces.

use maud::Markup;
use rollbook_app::reply::{Skills, Story};
use rollbook_app::{LogRange, ME, Player, Request};
use rollbook_campaign::{Fields, PlayerView};

use super::{Routed, Visit, no_such_part};
use crate::{phone, sheet};

/// How much of the table's story a phone starts with.
const LATEST: u64 = 20;

impl Visit<'_> {
    pub(super) fn phone(&self, player: Player) -> Routed<Markup> {
        let story: Story =
            self.get_as_player(Request::Story { range: LogRange::Last { most: LATEST, before: None } })?;
        let (view, fields) = (self.get_as_player(Request::Show)?, self.get_as_player(Request::Fields)?);
        Ok(phone::page(&view, &self.own(&view, &fields, player)?, &story.entries, &fields, player))
    }

    pub(super) fn phone_part(&self, part: &str, player: Player) -> Routed<Markup> {
        match part {
            "own" => self.own(&self.get_as_player(Request::Show)?, &self.get_as_player(Request::Fields)?, player),
            "luck" => Ok(sheet::luck(&self.get_as_player(Request::Luck { who: ME.into() })?)),
            _ => Err(no_such_part()),
        }
    }

    /// The skills and the sheet.
    fn own(&self, view: &PlayerView, fields: &Fields, player: Player) -> Routed<Markup> {
        let Skills { skills } = self.get_as_player(Request::Skills { who: ME.into() })?;
        Ok(phone::own(&skills, &view.sheet, fields, player.edits))
    }
}
