//! What a player may do, and the pieces of their page. Only the types of `campaign::players`, and `Told`, leave here.

use std::collections::HashSet;
use std::sync::Arc;

use maud::Markup;

use super::hall::Hall;
use super::pages;
use super::reply::{Failure, Reply};
use crate::base::error::refuse;
use crate::book::{Phrase, is_number_to_beat};
use crate::campaign::{Attempt, Campaign, Character, Cup, Entry, Told, Visibility, veiled};
use crate::store::Player;
use crate::table::{Check, Command, fields};
use crate::{Error, ErrorKind, Result};

/// How much of the table's story a phone starts with.
const LATEST: u64 = 20;

pub fn seated(campaign: &Campaign, player: Player) -> Result<Character> {
    match campaign.character_by_id(player.character)? {
        Some(character) if !character.npc => Ok(character),
        _ => refuse!(Forbidden, "this seat's character is no longer in the party; ask the game master for a new link"),
    }
}

/// Refuses what this seat may never do, before anything is looked up.
pub fn permit(command: &Command, player: Player) -> Reply<()> {
    let overrules = command.dice().seed.is_some()
        || match command {
            Command::Check(check) if check.secret || check.open || check.show || check.on.is_some() => {
                return Err(Failure::forbidden("only the game master may choose a check's subject, or who sees it"));
            }
            Command::Check(check) => check.force || check.words.len() > 2,
            Command::Undo { entry: None } => true,
            Command::Set { .. } if player.edits => false,
            Command::Set { .. } => return Err(Failure::forbidden("the game master has not let you change your sheet")),
            Command::Answer { cancel: false, .. }
            | Command::Again { .. }
            | Command::Stop { .. }
            | Command::Reroll { .. } => false,
            _ => return Err(Failure::forbidden("only the game master may do that")),
        };
    if overrules && !player.overrules {
        return Err(Failure::forbidden(
            "the game master has not let you give inputs, pick a seed, force a limit or undo",
        ));
    }
    Ok(())
}

/// Runs a permitted command as the player's own character, and gives what they are told of it.
pub fn perform(
    command: &Command,
    player: Player,
    by_hand: bool,
    campaign: &mut Campaign,
    cup: &mut Cup,
) -> Result<Vec<Told>> {
    let me = seated(campaign, player)?;
    let named = match command {
        Command::Check(check) => check.words.first(),
        Command::Set { name: who, .. } | Command::Answer { who, .. } => Some(who),
        Command::Again { who, .. } | Command::Stop { who } => who.as_ref(),
        _ => None,
    };
    // No name is looked up, so that a guess cannot tell who else is in the campaign.
    if named.is_some_and(|name| name != "me" && name.to_lowercase() != me.name.to_lowercase()) {
        refuse!(Forbidden, "a player acts only as their own character; write `me`");
    }
    let logged = match command {
        Command::Check(check) => vec![volunteer(check, &me, by_hand, campaign, cup)?],
        Command::Set { fields: words, .. } => {
            let fields = fields(words)?;
            if fields.iter().any(|(name, _)| !campaign.is_field(name)) {
                refuse!(Forbidden, "a player may change only the fields of their sheet");
            }
            vec![
                campaign
                    .set(&me.name, &fields)
                    .map_err(|_| Error::new(ErrorKind::BadInput, "that value does not fit its field"))?,
            ]
        }
        Command::Answer { .. } => match campaign.player_view(&me)?.asked {
            None => refuse!(BadInput, "no roll is being asked of you"),
            Some(asked) if asked.blind && by_hand => refuse!(Forbidden, "{UNSEEN}"),
            Some(_) => campaign.answer(&[me], false, cup).map_err(veiled)?,
        },
        Command::Again { .. } | Command::Stop { .. } if campaign.player_view(&me)?.paused.is_none() => {
            refuse!(BadInput, "you have no procedure waiting")
        }
        Command::Again { all, .. } => vec![campaign.go_on(Some(&me.name), false, *all, cup).map_err(veiled)?],
        Command::Stop { .. } => vec![campaign.go_on(Some(&me.name), true, false, cup).map_err(veiled)?],
        Command::Reroll { words, .. } => {
            vec![campaign.reroll(Some(last_check(campaign, &me)?), words, cup).map_err(veiled)?]
        }
        _ => vec![campaign.undo(Some(last_check(campaign, &me)?)).map_err(veiled)?],
    };
    logged
        .iter()
        .filter_map(|logged| campaign.ledger.entry(logged.entry).map(|entry| entry?.told).transpose())
        .collect()
}

const UNSEEN: &str = "only the game master may see this roll, so it cannot be thrown with real dice";

fn volunteer(
    check: &Check,
    me: &Character,
    by_hand: bool,
    campaign: &mut Campaign,
    cup: &mut Cup,
) -> Result<crate::campaign::Logged> {
    let attempt = Attempt { by_player: true, ..check.attempt()?.1 };
    let (rule, _) = campaign.skill(me, &attempt.skill)?;
    if by_hand && (rule.secret || check.blind) {
        refuse!(Forbidden, "{UNSEEN}");
    }
    // A name after `vs` or in an input is refused without being looked up.
    let phrase = Phrase::parse(&attempt.words)?;
    if phrase.against.iter().any(|word| !is_number_to_beat(rule, word)) {
        refuse!(Forbidden, "only the game master may name a target; roll without one, and they will judge it");
    }
    let inputs = phrase.inputs_for(rule)?;
    inputs.iter().try_for_each(|(name, value)| rule.known_input(name)?.accept(value).map(drop))?;
    campaign.volunteer(me, &attempt, cup)
}

/// The player's latest open check that still stands.
pub fn last_check(campaign: &Campaign, me: &Character) -> Result<u64> {
    let is_mine = |entry: &Entry| {
        entry
            .check
            .as_ref()
            .is_some_and(|check| check.case.visibility == Visibility::Open && check.case.actors[0].id == me.id)
    };
    let (mut before, mut found) = (u64::MAX, None);
    while found.is_none() {
        let until = before;
        campaign.ledger.each_entry(0..until, Some(LATEST), Some(me.id), &mut |entry| {
            before = before.min(entry.id);
            found = if is_mine(&entry) && !campaign.is_void(entry.id)? { Some(entry.id) } else { found };
            Ok(())
        })?;
        if before == until {
            refuse!(BadInput, "you have made no check yet");
        }
    }
    Ok(found.unwrap_or_default())
}

pub async fn page(hall: &Arc<Hall>, player: Player) -> Result<Markup> {
    hall.read(move |campaign| {
        let me = seated(campaign, player)?;
        let last = campaign.ledger.last_told()?;
        let told = campaign.ledger.told(last.saturating_sub(LATEST), LATEST)?;
        let void: HashSet<u64> = told.iter().flat_map(|told| told.voids.clone()).collect();
        let own = own_part(campaign, &me, player)?;
        Ok(pages::phone::page(
            &campaign.player_view(&me)?,
            &own,
            &told,
            &void,
            last,
            [campaign.sheet.reroll.is_some(), player.overrules],
        ))
    })
    .await
}

/// The skills and the sheet.
pub fn own_part(campaign: &Campaign, me: &Character, player: Player) -> Result<Markup> {
    Ok(pages::phone::own(&campaign.skills_of(me)?, &campaign.sheet_of(me, true)?, &campaign.fields(), player.edits))
}
