//! A player's real dice, which come a face at a time.
//!
//! Whether a check calls for another throw may depend on a hidden number. A player who could try faces and take them
//! back would soon find that number, so once one of their throws is complete it stands until the check is over.

use std::collections::HashMap;

use rollbook_campaign::{Campaign, ReplayDice};
use rollbook_engine::{Generator, Result, refuse};
use rollbook_store::Access;

use crate::player::{Actor, seated};
use crate::recording::once;
use crate::reply::{Owed, PlayerReply, Story, Withheld};
use crate::{App, Call, Player, Request};

const FACES: usize = 200;

/// For each character and the entry that they are answering: the faces that stand, and the dice of everyone else.
pub(crate) type PendingThrows = HashMap<(u32, u64), (Vec<i64>, Generator)>;

/// The entry that a request goes on from, if hidden numbers may bear on it.
fn answered(campaign: &Campaign, character: u32, request: &Request) -> Option<u64> {
    match request {
        Request::Answer { number, .. } => campaign.asked_at(character, *number).ok()?,
        Request::Again { .. } => campaign.paused_at(character).ok()?,
        Request::Reroll { entry, .. } => campaign.changeable_check(character, *entry).ok(),
        _ => None,
    }
}

impl App {
    /// Makes a player's change. Their faces are taken one by one, and the first that ends the check is the last.
    pub(crate) fn record_for_player(&self, player: Player, call: &Call) -> Result<PlayerReply> {
        let given = call.dice.faces.as_deref();
        if given.is_some_and(|given| given.len() > FACES) {
            refuse!(Limit, "a player may give at most {FACES} faces for one check");
        }
        let session = &mut *self.session_for(call)?;
        let entry = self.read_in(session, |campaign| Ok(answered(campaign, player.character, &call.request)))?;
        let (present, mut withheld) = (self.present(session, player, &call.request)?, None);
        let key = entry.map(|entry| (player.character, entry));
        let (mut faces, generator) = match key.and_then(|key| session.pending.get(&key)) {
            Some(standing) => standing.clone(),
            None => (vec![], self.generator(call.dice.seed)?),
        };
        let by_hand = given.is_some() || !faces.is_empty();
        let mut more = given.and_then(|given| given.strip_prefix(&faces[..])).unwrap_or_default().iter();
        loop {
            let mut dice = ReplayDice::for_player(generator.clone(), by_hand.then_some(&faces[..]));
            let told = self.transact(session, Access::Write, |campaign, file| {
                let actor = Actor { me: seated(campaign, player)?, present: &present };
                let made = once(campaign, file, call, |campaign| actor.act(campaign, &call.request, &mut dice));
                withheld = campaign.withheld.take().map(|refusal| Withheld {
                    cause: refusal.cause().to_owned(),
                    refusal,
                    request: actor.as_game_masters(&call.request),
                    of: actor.me,
                });
                made?.iter().filter_map(|entry| campaign.told_of(entry.entry).transpose()).collect::<Result<_>>()
            });
            let Some(wanted) = dice.owed() else {
                session.pending.retain(|own, _| told.is_err() || Some(*own) != key);
                session.withheld.retain(|own| own.of.id != player.character);
                session.withheld_ever += u64::from(withheld.is_some());
                session.withheld.extend(withheld);
                return told.map(|entries| Story { entries }.into());
            };
            let complete = faces[..faces.len().saturating_sub(dice.faces_in_the_air())].to_vec();
            session
                .pending
                .extend(key.filter(|_| !complete.is_empty()).map(|key| (key, (complete, generator.clone()))));
            match more.next() {
                Some(&face) => faces.push(face),
                None => return Ok(Owed::new(wanted, &faces).into()),
            }
        }
    }
}
