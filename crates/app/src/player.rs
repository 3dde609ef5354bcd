//! A player's requests. They act as their own character, and are answered only from what players know.

use rollbook_campaign::{
    Answering, Attempt, Campaign, Character, Logged, Phrase, ReplayDice, Visibility, Who, are_choices, matched,
};
use rollbook_engine::{Error, ErrorKind, Inputs, Result, Value, refuse};

use crate::permissions::NOT_ALLOWED;
use crate::recap::recap;
use crate::reply::{PlayerReply, Skills, Story};
use crate::session::Session;
use crate::{App, Call, CheckRequest, Player, Request, Seat};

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
        let session = &mut *self.session_for(call)?;
        let present = self.present(session, player, &call.request)?;
        self.read_in(session, |campaign| look(campaign, &seated(campaign, player)?, &call.request, &present))
    }

    /// Those whom a player may name, if the request has any use for them: the party, and the NPCs in sight.
    pub(crate) fn present(&self, session: &mut Session, player: Player, request: &Request) -> Result<Vec<Character>> {
        let is_aimed = matches!(request, Request::Check(check) if !check.with.against.is_empty());
        if !is_aimed && !matches!(request, Request::Choices { .. }) {
            return Ok(vec![]);
        }
        let party = self.party(session, Seat::Player(player))?.into_iter().map(|(one, _)| one);
        let npcs = self.read_in(session, |campaign| campaign.seen_here())?;
        Ok(npcs.into_iter().chain(party.filter(|one| one.id != player.character)).collect())
    }

    /// Refuses an input or a target that the book and the scene do not leave to this player.
    pub(crate) fn permit_choices(&self, player: Player, call: &Call) -> Result<()> {
        let gives_any = match &call.request {
            Request::Check(check) => check.with != Phrase::default(),
            Request::Answer { inputs, .. } => !inputs.is_empty(),
            _ => false,
        };
        if player.overrules || !gives_any {
            return Ok(());
        }
        let session = &mut *self.session_for(call)?;
        let present = self.present(session, player, &call.request)?;
        self.read_in(session, |campaign| {
            let me = seated(campaign, player)?;
            let (rule, inputs) = match &call.request {
                Request::Check(check) => {
                    let (attempt, unknown) = aimed(check, &present);
                    if !unknown.is_empty() {
                        refuse!(Forbidden, "{NOT_ALLOWED}; a check can be against only someone whom you see here");
                    }
                    (campaign.meant(&me, &attempt, true).ok().map(|meant| meant.rule), &check.with.inputs)
                }
                Request::Answer { inputs, number, .. } => (campaign.rule_asked(&me, *number)?, inputs),
                _ => return Ok(()),
            };
            // Where there is no such rule or request, the attempt itself says so.
            if rule.is_some_and(|rule| !are_choices(rule, inputs)) {
                refuse!(Forbidden, "{NOT_ALLOWED}");
            }
            Ok(())
        })
    }
}

fn look(campaign: &Campaign, me: &Character, request: &Request, present: &[Character]) -> Result<PlayerReply> {
    Ok(match request {
        Request::Sheets { .. } => campaign.sheet_of(me, true)?.into(),
        Request::Fields => campaign.fields().into(),
        Request::Log { range, .. } | Request::Story { range } => Story { entries: campaign.story(*range)? }.into(),
        Request::Recap { who } => recap(campaign, who.as_ref().map(|_| me.id.into()).as_ref())?.into(),
        Request::Luck { .. } => campaign.luck(me.id, true)?.into(),
        Request::Skills { .. } => Skills { skills: campaign.skills_of(me)? }.into(),
        Request::LastCheck => campaign.last_check(me.id)?.into(),
        Request::Choices { skill: Some(skill), number: None } => campaign.choices_of_skill(me, skill, present)?.into(),
        Request::Choices { skill: None, number: Some(number) } => campaign.choices_of_request(me, *number)?.into(),
        Request::Choices { .. } => refuse!(BadInput, "give either a `skill` or a request's `number`"),
        _ => campaign.player_view(me)?.into(),
    })
}

/// A check against those of its targets who are present, and whatever else follows its `vs`. No other name is looked
/// up, so that a guess cannot tell who else is in the campaign.
fn aimed(check: &CheckRequest, present: &[Character]) -> (Attempt, Vec<Who>) {
    let (mut attempt, mut others) = (check.attempt(), Vec::new());
    for who in std::mem::take(&mut attempt.with.against) {
        match present.iter().find(|one| matches!(&who, Who::Typed(name) if matched(name) == matched(&one.name))) {
            Some(one) => attempt.with.against.push(one.id.into()),
            None => others.push(who),
        }
    }
    (attempt, others)
}

fn refuse_names(inputs: &Inputs, targets: &[Who]) -> Result<()> {
    let is_character = |value: &Value| matches!(value, Value::Character(_));
    if !targets.is_empty() || inputs.iter().any(|(_, own)| is_character(own) || own.entries().iter().any(is_character))
    {
        refuse!(
            Forbidden,
            "only the game master may name a target who is not in sight; roll without one, and they will judge it"
        );
    }
    Ok(())
}

/// A player, with those whom they may name.
pub(crate) struct Actor<'p> {
    pub me: Character,
    pub present: &'p [Character],
}

impl Actor<'_> {
    /// Makes a permitted change as the player's own character.
    pub fn act(&self, campaign: &mut Campaign, request: &Request, dice: &mut ReplayDice) -> Result<Vec<Logged>> {
        let (me, own) = (&self.me, Who::from(self.me.id));
        let named = match request {
            Request::Check(CheckRequest { who, .. }) | Request::Set { who, .. } | Request::Answer { who, .. } => {
                Some(who)
            }
            Request::Again { who, .. } | Request::Stop { who, .. } => who.as_ref(),
            _ => None,
        };
        if named.is_some_and(|who| *who != own && !matches!(who, Who::Typed(name) if is_me(name, me))) {
            refuse!(Forbidden, "a player acts only as their own character; write `me`");
        }
        if let Request::Again { entry, .. } | Request::Stop { entry, .. } = request {
            match campaign.paused_step(me.id)? {
                None => refuse!(BadInput, "you have no procedure waiting"),
                Some(step) if entry.is_some_and(|shown| shown != step.number) => {
                    refuse!(BadInput, "your procedure has gone on meanwhile, so nothing was done")
                }
                Some(_) => {}
            }
        }
        let made = match request {
            Request::Check(check) => return self.volunteer(campaign, check, dice).map(|entry| vec![entry]),
            Request::Set { fields, .. } => return set(campaign, &own, fields).map(|entry| vec![entry]),
            Request::RollOpenly { expression } => {
                return campaign.roll(Some(me), expression, dice).map(|own| vec![own]);
            }
            Request::Answer { number, inputs, force, .. } => {
                let how = Answering { number: *number, inputs: inputs.clone(), force: *force };
                self.refuse_wrong_answer(campaign, &how, dice)?;
                campaign.answer(&own, &how, dice)
            }
            Request::Again { whole, .. } => campaign.again(Some(&own), *whole, dice),
            Request::Stop { .. } => campaign.stop(Some(&own), dice),
            Request::Reroll { entry, kind } => campaign
                .reroll(Some(campaign.changeable_check(me.id, *entry)?), kind.as_deref(), dice)
                .map(|own| vec![own]),
            Request::Undo { entry } => {
                campaign.undo(Some(campaign.changeable_check(me.id, *entry)?)).map(|own| vec![own])
            }
            _ => refuse!(Forbidden, "only the game master may do that"),
        };
        made.map_err(|refusal| campaign.veiled(refusal))
    }

    fn refuse_wrong_answer(&self, campaign: &Campaign, how: &Answering, dice: &ReplayDice) -> Result<()> {
        let mut waiting = campaign.asked_of(&self.me)?.into_iter();
        match (waiting.find(|asked| how.number.is_none_or(|number| number == asked.number)), how.number) {
            (None, Some(_)) => {
                refuse!(BadInput, "that request has been rolled or withdrawn meanwhile, so nothing was rolled")
            }
            (None, None) => refuse!(BadInput, "no roll is being asked of you"),
            (Some(asked), _) if asked.blind && dice.is_by_hand() => refuse!(Forbidden, "{UNSEEN}"),
            _ => refuse_names(&how.inputs, &[])?,
        }
        let rule = campaign.rule_asked(&self.me, how.number)?;
        rule.map_or(Ok(()), |rule| {
            how.inputs.iter().try_for_each(|(name, value)| rule.known_input(name)?.accept(value).map(drop))
        })
    }

    fn volunteer(&self, campaign: &mut Campaign, check: &CheckRequest, dice: &mut ReplayDice) -> Result<Logged> {
        let (mut attempt, others) = aimed(check, self.present);
        let typed = Phrase { against: others, ..attempt.with.clone() };
        let (is_aimed, mut as_typed) = (!attempt.with.against.is_empty(), attempt.clone());
        as_typed.with.against.extend(typed.against.iter().filter(|who| matches!(who, Who::Typed(_))).cloned());
        let meant = campaign.meant(&self.me, &as_typed, true);
        let rule = meant.map_err(|refusal| if is_aimed { campaign.veiled(refusal) } else { refusal })?.rule;
        if dice.is_by_hand() && (rule.secret || check.how.visibility == Some(Visibility::Blind)) {
            refuse!(Forbidden, "{UNSEEN}");
        }
        let given = typed.settle(rule, &|_| Ok(false))?;
        refuse_names(&given.inputs, &given.targets)?;
        given.inputs.iter().try_for_each(|(name, value)| rule.known_input(name)?.accept(value).map(drop))?;
        (attempt.with.inputs, attempt.with.modifier) = (given.inputs, None);
        campaign.volunteer(&self.me, &attempt, dice)
    }

    /// What the player tried, as the game master would ask for it.
    pub fn as_game_masters(&self, request: &Request) -> Option<Request> {
        match request {
            Request::Check(check) => {
                let Attempt { with, how, .. } = aimed(check, self.present).0;
                Some(Request::Check(CheckRequest { with, how, ..CheckRequest::new(self.me.id, &check.skill) }))
            }
            Request::Answer { number, .. } => Some(Request::answer(self.me.id, *number)),
            _ => None,
        }
    }
}

fn set(campaign: &mut Campaign, own: &Who, fields: &Inputs) -> Result<Logged> {
    if fields.iter().any(|(name, _)| !campaign.is_plain_field(name)) {
        refuse!(Forbidden, "a player may change only the fields of their sheet");
    }
    campaign.set(own, fields).map_err(|fault| match fault.kind() {
        ErrorKind::System => fault,
        _ => Error::new(ErrorKind::BadInput, "that value does not fit its field"),
    })
}
