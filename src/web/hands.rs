//! Real dice, which come a face at a time.
//!
//! Whether a check calls for another throw may depend on a hidden number. A player who could try faces and take them
//! back would soon find that number, so once one of their throws is complete it stands until the check is over.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::hall::{Hall, Room};
use super::player;
use crate::base::error::refuse;
use crate::campaign::{Campaign, Cup};
use crate::store::Player;
use crate::table::{Command, fresh_dice};
use crate::{Generator, Result, Wanted};

const FACES: usize = 200;

/// For each character and the entry that they are answering: the faces that stand, and the dice of everyone else.
#[derive(Default)]
pub struct Hands(HashMap<(u32, u64), (Vec<i64>, Generator)>);

/// The answer that asks for one more face.
pub fn owed(Wanted { die, after, exploded, .. }: Wanted, faces: &[i64]) -> Value {
    json!({ "owed": {
        "die": die.to_string(), "lowest": die.lowest, "highest": die.highest,
        "after": after, "exploded": exploded, "faces": faces,
    } })
}

/// The entry that a command goes on from, if hidden numbers may bear on it.
fn answered(campaign: &Campaign, player: Player, command: &Command) -> Option<u64> {
    match command {
        Command::Answer { .. } => campaign.waiting_since(player.character, false).ok(),
        Command::Again { .. } => campaign.waiting_since(player.character, true).ok(),
        Command::Reroll { .. } => player::last_check(campaign, &player::seated(campaign, player).ok()?).ok(),
        _ => None,
    }
}

/// Runs a player's command. Their faces are taken one by one, and the first that ends the check is the last.
pub fn play(
    hall: &Hall,
    room: &mut Room,
    tap: Option<&str>,
    player: Player,
    command: &Command,
    given: Option<Vec<i64>>,
) -> Result<Value> {
    if given.as_ref().is_some_and(|given| given.len() > FACES) {
        refuse!(Limit, "a player may give at most {FACES} faces for one check");
    }
    let key =
        room.store.read(|campaign| Ok(answered(campaign, player, command)))?.map(|entry| (player.character, entry));
    let (mut faces, dice) = match key.and_then(|key| room.hands.0.get(&key)) {
        Some(standing) => standing.clone(),
        None => (vec![], fresh_dice(command.dice().seed)?),
    };
    let by_hand = given.is_some() || !faces.is_empty();
    let mut more = given.as_deref().and_then(|given| given.strip_prefix(&faces[..])).unwrap_or_default().iter();
    loop {
        let mut cup = Cup::new(dice.clone(), by_hand.then_some(&faces[..]), true);
        let done = hall
            .record(room, tap, |campaign| Ok(json!(player::perform(command, player, by_hand, campaign, &mut cup)?)));
        let Some(wanted) = cup.owed else {
            room.hands.0.retain(|own, _| done.is_err() || Some(*own) != key);
            return done;
        };
        let complete = faces[..faces.len().saturating_sub(cup.faces_in_the_air())].to_vec();
        room.hands.0.extend(key.filter(|_| !complete.is_empty()).map(|key| (key, (complete, dice.clone()))));
        match more.next() {
            Some(&face) => faces.push(face),
            None => return Ok(owed(wanted, &faces)),
        }
    }
}
