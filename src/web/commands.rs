//! A command as the API takes it, from the game master or from a player.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use clap::Parser;
use serde::Deserialize;
use serde_json::{Value, json};

use super::hall::Hall;
use super::reply::{Failure, Reply, apart, parsed};
use super::seating::Visitor;
use super::{hands, player};
use crate::base::error::refuse;
use crate::campaign::Cup;
use crate::store::Seat;
use crate::table::{Command, Line, fresh_dice, perform, refusal, shielded};
use crate::{Expression, Result};

const TAP_BYTES: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sent {
    /// As it would be typed at the prompt.
    line: Option<String>,
    /// The same, a word at a time, with no need for quotes.
    words: Option<Vec<String>>,
    /// Real dice, as far as they have been thrown.
    faces: Option<Vec<i64>>,
    /// Any text of the sender's own. A command that comes again with the same one is not run again.
    tap: Option<String>,
}

impl Sent {
    fn command(&self) -> Result<Command> {
        match (&self.line, &self.words) {
            _ if self.tap.as_ref().is_some_and(|tap| tap.len() > TAP_BYTES) => {
                refuse!(Limit, "a `tap` may be at most {TAP_BYTES} bytes")
            }
            (Some(line), None) => Line::read(line),
            (None, Some(words)) => Line::try_parse_from(words.iter().map(|word| shielded(word)))
                .map(|line| line.command)
                .map_err(|usage| refusal(&usage)),
            _ => refuse!(BadInput, "a command has either a `line` or `words`"),
        }
    }
}

/// Bare dice typed in the command bar, which belong to no character and make no entry.
pub fn bare_dice(line: &str) -> Option<Result<Expression>> {
    let typed = line.trim().strip_prefix("roll ");
    typed.map(Expression::parse).or_else(|| Expression::parse(line).ok().filter(|_| line.contains(['d', 'D'])).map(Ok))
}

pub async fn run(visitor: Visitor, State(hall): State<Arc<Hall>>, body: Bytes) -> Reply<Json<Value>> {
    let sent: Sent = parsed(&body)?;
    let player = match visitor.seat {
        Seat::GameMaster => None,
        Seat::Player(player) => Some(player),
        Seat::Invitation => return Err(Failure::forbidden("take a seat first")),
    };
    if let (Some(dice), None) = (sent.line.as_deref().and_then(bare_dice), player) {
        return Ok(Json(json!({ "roll": apart(move || dice?.explain(&mut fresh_dice(None)?)).await? })));
    }
    let command = sent.command()?;
    let dice = command.dice();
    let faces = sent.faces.or(dice.faces()?).or(dice.hand.then(Vec::new));
    player.iter().try_for_each(|player| player::permit(&command, *player))?;

    let tap = sent.tap.map(|tap| format!("{} {tap}", visitor.token));
    let done = hall.in_room(move |hall, room| match player {
        Some(player) => hands::play(hall, room, tap.as_deref(), player, &command, faces),
        None => {
            let mut cup = Cup::new(fresh_dice(dice.seed)?, faces.as_deref(), false);
            let done = hall.record(room, tap.as_deref(), |campaign| Ok(json!(perform(&command, campaign, &mut cup)?)));
            cup.owed.map_or(done, |wanted| Ok(hands::owed(wanted, faces.as_deref().unwrap_or_default())))
        }
    });
    Ok(Json(done.await?))
}
