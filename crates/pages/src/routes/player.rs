//! A player's page, and its pieces.

use maud::{Markup, html};
use rollbook_app::reply::{Skills, Story};
use rollbook_app::{LogRange, ME, Player, Request};
use rollbook_campaign::{Fields, PlayerView};

use super::{Routed, Visit, no_such_part};
use crate::layout::dialog_title;
use crate::{choices, phone, sheet};

/// How much of the table's story a phone starts with.
const LATEST: u64 = 20;

impl Visit<'_> {
    pub(super) fn phone(&self, player: Player) -> Routed<Markup> {
        let story: Story =
            self.get_as_player(Request::Story { range: LogRange::Last { most: LATEST, before: None } })?;
        let view = self.get_as_player(Request::Show)?;
        let can_change = player.overrules || self.get_as_player::<Fields>(Request::Fields)?.rerolls;
        Ok(phone::page(&view, &self.own(&view)?, &self.phone_part("last", player)?, can_change, &story.entries))
    }

    pub(super) fn phone_part(&self, part: &str, player: Player) -> Routed<Markup> {
        Ok(match part {
            "own" => self.own(&self.get_as_player(Request::Show)?)?,
            "last" => phone::last(&self.get_as_player(Request::LastCheck)?, player.overrules),
            "sheet" => {
                phone::sheet(&self.get_as_player(Request::Show)?, &self.get_as_player(Request::Fields)?, player.edits)
            }
            "dice" => phone::plain_dice(),
            "luck" => {
                html! { (dialog_title("Luck")) (sheet::luck(&self.get_as_player(Request::Luck { who: ME.into() })?)) }
            }
            "choices" => {
                let (skill, number) =
                    (self.http.query.text("skill").map(str::to_owned), self.http.query.value("number")?);
                choices::form(&self.get_as_player(Request::Choices { skill, number })?, number)
            }
            _ => return Err(no_such_part()),
        })
    }

    fn own(&self, view: &PlayerView) -> Routed<Markup> {
        let Skills { skills } = self.get_as_player(Request::Skills { who: ME.into() })?;
        Ok(phone::own(&skills, view))
    }
}
