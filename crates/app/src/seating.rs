//! Which characters' seats are offered, and who holds them.

use std::collections::hash_map::{Entry, HashMap};

use rollbook_campaign::stored::{Changed, Held};
use rollbook_campaign::{Character, EntryKind, Ledger, Who, matched};
use rollbook_engine::{Result, refuse};
use rollbook_store::{Access, Links, Sqlite};

use crate::reply::{SeatView, Seats, TakenSeat, Token};
use crate::session::Session;
use crate::{App, Call, Player, Seat};

fn seat_of(character: u32) -> Seat {
    Seat::Player(Player { character, edits: false, overrules: false })
}

/// Those whom an entry added to the party by name. An import may have put anyone there.
fn added_to_party(entry: u64, file: &Sqlite) -> Result<Vec<u32>> {
    let changes = file.entry(entry)?.filter(|entry| entry.kind == EntryKind::Add).map_or(vec![], |own| own.changes);
    let member = |Changed(_, _, after)| match after {
        Some(Held::Character(one)) if !one.npc => Some(one.id),
        _ => None,
    };
    Ok(changes.into_iter().filter_map(member).collect())
}

impl App {
    /// The party as this seat may know it, each with whether their seat is offered.
    pub(crate) fn party(&self, session: &mut Session, asker: Seat) -> Result<Vec<(Character, bool)>> {
        let (offers, mut added) = (self.links(|links| links.offers())?, HashMap::new());
        let seated: Vec<_> = self.players()?.iter().map(|player| player.character).collect();
        let mut party = Vec::new();
        self.transact(session, Access::Read, |campaign, file| {
            for one in campaign.characters()?.into_iter().filter(|one| !one.npc) {
                let first = file.first_entry_of(one.id)?.unwrap_or_default();
                if let Entry::Vacant(unread) = added.entry(first) {
                    unread.insert(added_to_party(first, file)?);
                }
                let is_offered = offers.get(&one.id).copied().unwrap_or(added[&first].contains(&one.id));
                party.extend(
                    (is_offered || seated.contains(&one.id) || asker == Seat::GameMaster).then_some((one, is_offered)),
                );
            }
            Ok(())
        })?;
        Ok(party)
    }

    pub(crate) fn hosted_session(&self, call: &Call) -> Result<parking_lot::MutexGuard<'_, Session>> {
        let mut session = self.session_for(call)?;
        if self.hosting.lock().is_none() {
            self.start_hosting(&mut session)?;
        }
        Ok(session)
    }

    /// Changes one character's seat. An NPC's name gets the same answer as nobody's.
    fn change_seat(
        &self,
        asker: Seat,
        who: &Who,
        call: &Call,
        change: impl FnOnce(&Links, u32, Option<String>) -> Result<Token>,
    ) -> Result<Token> {
        let is_meant = |one: &Character| match who {
            Who::Id { character } => one.id == *character,
            Who::Typed(name) => matched(&one.name) == matched(name),
        };
        let session = &mut *self.hosted_session(call)?;
        let Some((one, _)) = self.party(session, asker)?.into_iter().find(|(one, _)| is_meant(one)) else {
            refuse!(UnknownName, "nobody in the party has that name")
        };
        self.relink(|links| change(links, one.id, links.token_of(seat_of(one.id))?))
    }

    /// Only the game master is given the links.
    pub(crate) fn seats(&self, asker: Seat, call: &Call) -> Result<Seats> {
        let (session, sees_links) = (&mut *self.session_for(call)?, asker == Seat::GameMaster);
        let (party, links) = (self.party(session, asker)?, self.links(|links| links.in_use())?);
        let seat = |(one, offered): (Character, bool)| {
            let taken = links.iter().find_map(|(token, seat)| match *seat {
                Seat::Player(player) if player.character == one.id => Some(TakenSeat { token: token.clone(), player }),
                _ => None,
            });
            SeatView { name: one.name, free: taken.is_none(), offered, taken: taken.filter(|_| sees_links) }
        };
        let invitation = self.token_of(Seat::Invitation)?.filter(|_| sees_links);
        Ok(Seats { invitation, seats: party.into_iter().map(seat).collect() })
    }

    pub(crate) fn take_seat(&self, asker: Seat, who: &Who, call: &Call) -> Result<Token> {
        // The gaps between the party's numbers would tell how many NPCs there are.
        if asker != Seat::GameMaster && matches!(who, Who::Id { .. }) {
            refuse!(BadInput, "a seat is taken by its character's name");
        }
        self.change_seat(asker, who, call, |links, character, taken| match taken {
            Some(_) => refuse!(Forbidden, "that seat is taken; the game master can show you its link, or free it"),
            None => Ok(Token { token: Some(self.grant_new(links, seat_of(character))?), invitation: None }),
        })
    }

    pub(crate) fn offer_seat(&self, who: &Who, offered: bool, call: &Call) -> Result<Token> {
        self.change_seat(Seat::GameMaster, who, call, |links, id, _| {
            links.offer(id, offered).map(|()| Token::default())
        })
    }

    pub(crate) fn allow(&self, who: &Who, edits: bool, overrules: bool, call: &Call) -> Result<Token> {
        self.change_seat(Seat::GameMaster, who, call, |links, character, taken| {
            let Some(token) = taken else { refuse!(BadInput, "that seat has not been taken yet") };
            links.amend(&token, Some(Seat::Player(Player { character, edits, overrules }))).map(|()| Token::default())
        })
    }

    pub(crate) fn revoke_seat(&self, who: &Who, call: &Call) -> Result<Token> {
        self.change_seat(Seat::GameMaster, who, call, |links, _, taken| {
            let Some(token) = taken else { return Ok(Token::default()) };
            links.amend(&token, None)?;
            Ok(Token { token: None, invitation: Some(self.replace_link(links, Seat::Invitation)?) })
        })
    }

    pub(crate) fn renew(&self, seat: Seat, call: &Call) -> Result<Token> {
        let _session = self.hosted_session(call)?;
        self.relink(|links| Ok(Token { token: Some(self.replace_link(links, seat)?), invitation: None }))
    }

    fn replace_link(&self, links: &Links, seat: Seat) -> Result<String> {
        links.token_of(seat)?.iter().try_for_each(|token| links.amend(token, None))?;
        self.grant_new(links, seat)
    }
}
