//! A player's requests. They act as their own character, and are answered only from what players know.

use rollbook_campaign::{Campaign, Character, Logged, Phrase, ReplayDice, Visibility, Who, matched, veiled};
use rollbook_engine::{Error, ErrorKind, Result, Value, refuse};

use crate::recap::recap;
use crate::reply::{PlayerReply, Skills, Story};
use crate::{App, Call, CheckRequest, Player, Request};

/// What a player writes for their own character.
pub const ME: &str = "me";
const UNSEEN: &str = "only the game master may see this roll, so it cannot be thrown with real dice";

pub(crate) fn seated(campaign: &Campaign, player: Player) -> Result<Character> {
    match campaign.character_by_id(player.character)? {
        Some(character) if !character.npc => Ok(character),
        _ => refuse!(Forbidden, "this seat's character is no longer in the party; ask the game master for a new link"),
    }
}

pub(crate) fn is_me(name: &str, me: &Character) -> bool {
    name.eq_ignore_ascii_case(ME) || matched(name) == matched(&me.name)
}

impl App {
    pub(crate) fn run_for_player(&self, player: Player, call: &Call) -> Result<PlayerReply> {
        use Request::*;
        if let Check(_)
        | Set { .. }
        | Answer { .. }
        | Again { .. }
        | Stop { .. }
        | Reroll { .. }
        | Undo { .. }
        | RollOpenly { .. } = call.request
        {
            return self.record_for_player(player, call);
        }
        self.read_in(&mut *self.session_for(call)?, |campaign| {
            look(campaign, &seated(campaign, player)?, &call.request)
        })
    }
}

fn look(campaign: &Campaign, me: &Character, request: &Request) -> Result<PlayerReply> {
    Ok(match request {
        Request::Sheets { .. } => campaign.sheet_of(me, true)?.into(),
        Request::Fields => campaign.fields().into(),
        Request::Log { range, .. } | Request::Story { range } => Story { entries: campaign.story(*range)? }.into(),
        Request::Recap { who } => recap(campaign, who.as_ref().map(|_| me.id.into()).as_ref())?.into(),
        Request::Luck { .. } => campaign.luck(me.id, true)?.into(),
        Request::Skills { .. } => Skills { skills: campaign.skills_of(me)? }.into(),
        _ => campaign.player_view(me)?.into(),
    })
}

/// Makes a permitted change as the player's own character.
pub(crate) fn act(
    campaign: &mut Campaign,
    me: &Character,
    request: &Request,
    dice: &mut ReplayDice,
) -> Result<Vec<Logged>> {
    let named = match request {
        Request::Check(CheckRequest { who, .. }) | Request::Set { who, .. } | Request::Answer { who, .. } => Some(who),
        Request::Again { who, .. } | Request::Stop { who } => who.as_ref(),
        _ => None,
    };
    // No name is looked up, so that a guess cannot tell who else is in the campaign.
    let own = Who::from(me.id);
    if named.is_some_and(|who| *who != own && !matches!(who, Who::Typed(name) if is_me(name, me))) {
        refuse!(Forbidden, "a player acts only as their own character; write `me`");
    }
    let entry = match request {
        Request::Check(check) => volunteer(campaign, me, check, dice),
        Request::Set { fields, .. } if fields.iter().any(|(name, _)| !campaign.is_plain_field(name)) => {
            refuse!(Forbidden, "a player may change only the fields of their sheet")
        }
        Request::Set { fields, .. } => campaign.set(&own, fields).map_err(|fault| match fault.kind() {
            ErrorKind::System => fault,
            _ => Error::new(ErrorKind::BadInput, "that value does not fit its field"),
        }),
        Request::Answer { .. } => match campaign.asked_of(me)? {
            None => refuse!(BadInput, "no roll is being asked of you"),
            Some(asked) if asked.blind && dice.is_by_hand() => refuse!(Forbidden, "{UNSEEN}"),
            Some(_) => return campaign.answer(&own, false, dice).map_err(veiled),
        },
        Request::Again { .. } | Request::Stop { .. } if campaign.paused_step(me.id)?.is_none() => {
            refuse!(BadInput, "you have no procedure waiting")
        }
        Request::Again { whole, .. } => return campaign.again(Some(&own), *whole, dice).map_err(veiled),
        Request::Stop { .. } => return campaign.stop(Some(&own), dice).map_err(veiled),
        Request::RollOpenly { expression } => campaign.roll(Some(me), expression, dice),
        Request::Reroll { kind, .. } => {
            campaign.reroll(Some(campaign.last_open_check(me.id)?), kind.as_deref(), dice).map_err(veiled)
        }
        _ => campaign.undo(Some(campaign.last_open_check(me.id)?)).map_err(veiled),
    };
    entry.map(|entry| vec![entry])
}

fn volunteer(campaign: &mut Campaign, me: &Character, check: &CheckRequest, dice: &mut ReplayDice) -> Result<Logged> {
    let rule = campaign.meant(me, &check.attempt(), true)?.rule;
    if dice.is_by_hand() && (rule.secret || check.how.visibility == Some(Visibility::Blind)) {
        refuse!(Forbidden, "{UNSEEN}");
    }
    // A character after `vs` or in an input is refused without being looked up.
    let given = check.with.settle(rule, &|_| Ok(false))?;
    let is_character = |value: &Value| matches!(value, Value::Character(_));
    if !given.targets.is_empty()
        || given.inputs.iter().any(|(_, own)| is_character(own) || own.entries().iter().any(is_character))
    {
        refuse!(Forbidden, "only the game master may name a target; roll without one, and they will judge it");
    }
    given.inputs.iter().try_for_each(|(name, value)| rule.known_input(name)?.accept(value).map(drop))?;
    let mut attempt = check.attempt();
    attempt.with = Phrase { inputs: given.inputs, ..Default::default() };
    campaign.volunteer(me, &attempt, dice)
}
