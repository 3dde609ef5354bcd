//! What each seat may do.

use rollbook_campaign::Visibility;
use rollbook_engine::{Result, refuse};

use crate::{App, Call, CheckRequest, Player, Request, Seat, Side};

const ONLY_THE_GAME_MASTER: &str = "only the game master may do that";
pub(crate) const NOT_ALLOWED: &str = "the game master has not let you give inputs, pick a seed, force a limit or undo";

impl Request {
    /// Whether anyone at all may ask it: it is about rules, dice or odds, and not about the campaign.
    pub fn is_public(&self) -> bool {
        use Request::*;
        match self {
            Odds(odds) => !odds.sides.iter().any(|side| matches!(side, Side::Check(_))),
            Resolve { .. } | Roll { .. } | Rules { .. } | Search { .. } | Describe { .. } | Book { .. } | Help => true,
            RulePage { .. } | Form { .. } | Leads { .. } => true,
            _ => false,
        }
    }

    /// Whether it concerns the campaign that is open, as opposed to choosing one.
    pub(crate) fn is_of_open_campaign(&self) -> bool {
        use Request::*;
        let is_choice = matches!(self, New { .. } | Open { .. } | Restore { .. } | PutAway { .. } | Campaigns)
            || matches!(self, NameCampaign { file: Some(_), .. });
        !self.is_public() && !is_choice && !matches!(self, Import(import) if import.beside)
    }
}

/// Whether a player's request must be answered from what players know. Everyone gets the same list of free seats.
pub(crate) fn needs_campaign(request: &Request) -> bool {
    !request.is_public() && *request != Request::Seats
}

impl App {
    /// Refuses a call that this seat may not make. [`App::run`] does so itself; a front end may ask first, to tell
    /// such a refusal from any other.
    pub fn permit(&self, seat: Seat, call: &Call) -> Result<()> {
        match (seat, &call.request) {
            (Seat::GameMaster, _) => Ok(()),
            (_, request) if request.is_public() => Ok(()),
            (Seat::Invitation, Request::Seats | Request::Take { .. }) => Ok(()),
            (Seat::Player(player), _) => permit_player(player, call).and_then(|()| self.permit_choices(player, call)),
            (Seat::Invitation, Request::Revoke { .. } | Request::Allow { .. } | Request::Offer { .. }) => {
                refuse!(Forbidden, "{ONLY_THE_GAME_MASTER}")
            }
            (Seat::Invitation | Seat::Visitor, _) => refuse!(Forbidden, "take a seat first"),
        }
    }
}

fn permit_player(player: Player, call: &Call) -> Result<()> {
    use Request::*;
    let overrules = match &call.request {
        Check(CheckRequest { how, .. })
            if how.shown || how.subject.is_some() || how.visibility.is_some_and(|seen| seen != Visibility::Blind) =>
        {
            refuse!(Forbidden, "only the game master may choose a check's subject, or who sees it")
        }
        Check(check) if check.how.wait => refuse!(Forbidden, "only the game master may let time pass"),
        Check(check) => check.how.force || check.with.modifier.is_some(),
        Answer { cancel: false, force, .. } => *force,
        Undo { .. } => true,
        Set { .. } if !player.edits => refuse!(Forbidden, "the game master has not let you change your sheet"),
        Set { .. } | Again { .. } | Stop { .. } | Reroll { .. } | RollOpenly { .. } => false,
        LastCheck | Choices { .. } => false,
        Show
        | Sheets { .. }
        | Fields
        | Log { .. }
        | Story { .. }
        | Recap { .. }
        | Luck { .. }
        | Skills { .. }
        | Seats => false,
        _ => refuse!(Forbidden, "{ONLY_THE_GAME_MASTER}"),
    };
    if (overrules || call.dice.seed.is_some()) && !player.overrules {
        refuse!(Forbidden, "{NOT_ALLOWED}");
    }
    Ok(())
}
