//! Who holds which link.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, RawPathParams, State};
use axum::http::request::Parts;
use rusqlite::TransactionBehavior;
use serde::Deserialize;
use serde_json::{Value, json};

use super::hall::Hall;
use super::live::News;
use super::reply::{Failure, Reply, apart, parsed};
use crate::base::error::refuse;
use crate::campaign::Character;
use crate::store::{Player, Seat};
use crate::{Error, ErrorKind, Result};

/// 128 bits from the system.
fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::new(ErrorKind::System, format!("the system gave no randomness: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn is_of(seat: Seat, character: u32) -> bool {
    matches!(seat, Seat::Player(player) if player.character == character)
}

impl Hall {
    pub fn seat_of(&self, token: &str) -> Option<Seat> {
        use subtle::ConstantTimeEq;
        self.seats.read().iter().find(|own| own.0.as_bytes().ct_eq(token.as_bytes()).into()).map(|own| own.1)
    }

    pub fn token_of(&self, seat: Seat) -> Option<String> {
        self.seats.read().iter().find(|own| own.1 == seat).map(|own| own.0.clone())
    }

    pub fn player_of(&self, character: u32) -> Option<(String, Player)> {
        self.seats.read().iter().find_map(|(token, seat)| match *seat {
            Seat::Player(player) if player.character == character => Some((token.clone(), player)),
            _ => None,
        })
    }

    /// Changes the seats, in the file first. There is always a link for the game master, and an invitation.
    pub fn reseat<T>(&self, change: impl FnOnce(&mut Vec<(String, Seat)>) -> Result<T>) -> Result<T> {
        let mut room = self.room.lock();
        let mut seats = self.seats.read().clone();
        let changed = change(&mut seats)?;
        for needed in [Seat::GameMaster, Seat::Invitation] {
            if seats.iter().all(|own| own.1 != needed) {
                seats.push((new_token()?, needed));
            }
        }
        if let Some(room) = &mut *room {
            room.store.transact(TransactionBehavior::Immediate, |_, file| file.keep_seats(&seats))?;
        }
        *self.seats.write() = seats;
        let _ = self.news.send(News::Seats.into());
        Ok(changed)
    }

    /// The party, each with their link if they have one.
    pub async fn party(self: &Arc<Self>) -> Result<Vec<(Character, Option<(String, Player)>)>> {
        let party = self.read(|campaign| campaign.characters()).await?.into_iter().filter(|one| !one.npc);
        Ok(party.map(|one| (one.clone(), self.player_of(one.id))).collect())
    }
}

/// Whoever holds the link that a request came by.
pub struct Visitor {
    pub token: String,
    pub seat: Seat,
}

impl FromRequestParts<Arc<Hall>> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, hall: &Arc<Hall>) -> Reply<Self> {
        let path = RawPathParams::from_request_parts(parts, hall).await.map_err(|_| Failure::no_seat())?;
        let token = path.iter().find(|part| part.0 == "token").map_or("", |part| part.1);
        hall.seat_of(token).map(|seat| Self { token: token.to_owned(), seat }).ok_or_else(Failure::no_seat)
    }
}

/// Proof that a request is the game master's.
pub struct GameMaster;

impl FromRequestParts<Arc<Hall>> for GameMaster {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, hall: &Arc<Hall>) -> Reply<Self> {
        match Visitor::from_request_parts(parts, hall).await?.seat {
            Seat::GameMaster => Ok(Self),
            _ => Err(Failure::forbidden("only the game master may do that")),
        }
    }
}

/// The game master's view of every link, or an invitation's of the free seats.
pub async fn list(visitor: Visitor, State(hall): State<Arc<Hall>>) -> Reply<Json<Value>> {
    let (party, link) = (hall.party().await?, |token: &str| format!("{}/t/{token}", hall.address.shared));
    let seat = |(one, seat): &(Character, Option<(String, Player)>)| match (visitor.seat, seat) {
        (Seat::GameMaster, Some((token, player))) => {
            let Player { edits, overrules, .. } = player;
            json!({ "name": one.name, "free": false, "link": link(token), "edits": edits, "overrules": overrules })
        }
        _ => json!({ "name": one.name, "free": seat.is_none() }),
    };
    let seats: Vec<_> = party.iter().map(seat).collect();
    Ok(Json(match visitor.seat {
        Seat::GameMaster => {
            json!({ "invitation": hall.token_of(Seat::Invitation).as_deref().map(link), "seats": seats })
        }
        _ => json!({ "seats": seats }),
    }))
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
enum Change {
    Take { name: String },
    Revoke { name: String },
    Allow { name: String, edits: bool, overrules: bool },
    RenewInvitation,
    RenewOwn,
}

/// Answers with the token that the change made, if it made one.
pub async fn change(visitor: Visitor, State(hall): State<Arc<Hall>>, body: Bytes) -> Reply<Json<Value>> {
    let change: Change = parsed(&body)?;
    if !matches!((visitor.seat, &change), (Seat::GameMaster, _) | (Seat::Invitation, Change::Take { .. })) {
        return Err(Failure::forbidden("only the game master may do that"));
    }
    let party = hall.party().await?;
    let named = move |name: &str| match party.iter().find(|one| one.0.name.to_lowercase() == name.to_lowercase()) {
        Some(one) => Ok(one.0.id),
        None => refuse!(UnknownName, "nobody in the party has that name"),
    };
    let apply = move |seats: &mut Vec<(String, Seat)>| {
        let renewed = match change {
            Change::Take { name } if seats.iter().any(|own| named(&name).is_ok_and(|id| is_of(own.1, id))) => {
                refuse!(Forbidden, "that seat is taken; the game master can show you its link, or free it")
            }
            Change::Take { name } => Seat::Player(Player { character: named(&name)?, edits: false, overrules: false }),
            Change::RenewInvitation => Seat::Invitation,
            Change::RenewOwn => Seat::GameMaster,
            Change::Revoke { name } => {
                return named(&name).map(|id| seats.retain(|own| !is_of(own.1, id))).map(|()| None);
            }
            Change::Allow { name, edits, overrules } => {
                let character = named(&name)?;
                let Some(own) = seats.iter_mut().find(|own| is_of(own.1, character)) else {
                    refuse!(BadInput, "that seat has not been taken yet")
                };
                own.1 = Seat::Player(Player { character, edits, overrules });
                return Ok(None);
            }
        };
        let token = new_token()?;
        seats.retain(|own| own.1 != renewed);
        seats.push((token.clone(), renewed));
        Ok(Some(token))
    };
    Ok(Json(json!({ "token": apart(move || hall.reseat(apply)).await? })))
}
