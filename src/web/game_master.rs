//! The game master's screen, its pieces, and the parts of the API that only they may use.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use clap::CommandFactory;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::commands::bare_dice;
use super::hall::Hall;
use super::pages::{self, screen};
use super::reply::{Reply, apart};
use super::seating::GameMaster;
use crate::base::limits;
use crate::campaign::{Campaign, Case, Visibility};
use crate::report::{number, percent};
use crate::table::{self, Command, Line};
use crate::{Odds, Result, Rule};

/// How many entries the screen starts with, and adds for each "Earlier".
const LATEST: u64 = 25;
/// Odds as one types must keep up with the typing.
const PREVIEW_WORK: u64 = limits::ODDS_WORK / 50;
/// One more memory than a list shows, so that it can say that there are more.
const MEMORIES: usize = 101;
const PREVIEWED: usize = 12;
const COMPLETIONS: usize = 40;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    pub line: String,
    pub who: Option<String>,
    pub before: Option<u64>,
    pub page: String,
}

pub async fn page(hall: &Arc<Hall>) -> Result<Markup> {
    hall.read(|campaign| {
        let first = campaign.characters()?.into_iter().min_by_key(|one| one.npc).map(|one| one.name);
        let last = campaign.ledger.last_entry()?;
        let parts = [
            table_part(campaign)?,
            picker_part(campaign, first.as_deref())?,
            sheet_part(campaign, first.as_deref())?,
            log_part(campaign, None)?,
        ];
        Ok(screen::page(campaign.book.title(), last, first.as_deref(), campaign.sheet.train.is_some(), parts))
    })
    .await
}

pub fn table_part(campaign: &Campaign) -> Result<Markup> {
    let mut asked = Vec::new();
    for (character, attempt) in campaign.asked()? {
        let title = campaign
            .skill(&character, &attempt.skill)
            .map_or(attempt.skill.as_str().into(), |(rule, _)| rule.title.clone());
        asked.push((character, format!("{title} {}", attempt.words.join(" "))));
    }
    Ok(screen::table(&campaign.overview()?, &asked))
}

pub fn picker_part(campaign: &Campaign, who: Option<&str>) -> Result<Markup> {
    let actor = who.and_then(|who| campaign.group(who).ok()).map(|mut group| group.remove(0));
    let mut trained = actor.map(|actor| campaign.skills_of(&actor)).transpose()?.unwrap_or_default();
    trained.retain(|skill| skill.rank > 0);
    Ok(screen::picker(&campaign.characters()?, &trained, &campaign.book.summaries()))
}

pub fn sheet_part(campaign: &Campaign, who: Option<&str>) -> Result<Markup> {
    let Some(character) = who.and_then(|who| campaign.character(who).ok()) else { return Ok(pages::sheet::nobody()) };
    Ok(pages::sheet::for_game_master(&character, &campaign.sheet_of(&character, false)?, &campaign.fields()))
}

pub fn campaign_part(campaign: &Campaign) -> Result<Markup> {
    Ok(pages::sheet::campaign(&campaign.overview()?.settings, &campaign.memories(MEMORIES)?, &campaign.fields()))
}

/// Newest first.
pub fn log_part(campaign: &Campaign, before: Option<u64>) -> Result<Markup> {
    let mut entries = Vec::new();
    campaign.log(0..before.unwrap_or(u64::MAX), Some(LATEST), None, |entry| {
        entries.push(entry);
        Ok(())
    })?;
    let can_reroll = campaign.sheet.reroll.is_some();
    Ok(html! { @for entry in entries.iter().rev() { (pages::log::entry(entry, &[], can_reroll)) } })
}

/// What a line would do, before it is sent: its odds, who would see it, and how it could go on.
pub async fn preview(_: GameMaster, State(hall): State<Arc<Hall>>, Query(asked): Query<Asked>) -> Reply<Json<Value>> {
    let line = asked.line.clone();
    let looked_up = hall.in_room(move |_, room| {
        let library = room.store.books()?.1;
        room.store
            .read(|campaign| Ok((table::complete(campaign, &line, &Line::command())?, cases(campaign, &line), library)))
    });
    let ((start, choices), cases, library) = looked_up.await?;
    let is_check =
        matches!(Line::read(&asked.line), Ok(Command::Check(_) | Command::Ask(_))) && bare_dice(&asked.line).is_none();
    let (kept, choices) = (asked.line[..start].to_owned(), &choices[..choices.len().min(COMPLETIONS)]);
    let checks = apart(move || match bare_dice(&asked.line) {
        Some(dice) => dice
            .map(|dice| vec![foreseen(dice.title(), &dice.odds_within(PREVIEW_WORK), "Only you will see it.", None)]),
        None => {
            let each = |(id, case): &(String, Case)| {
                let rule = library.rule(id)?;
                match case.frame(rule).and_then(|frame| crate::odds::of_rule(rule, &frame, PREVIEW_WORK)) {
                    Err(refusal) if refusal.kind() != crate::ErrorKind::Limit && !case.force => Err(refusal),
                    odds => Ok(foreseen(case.title(rule), &odds, seen_by(case), Some((rule, case)))),
                }
            };
            cases?.iter().take(PREVIEWED).map(each).collect()
        }
    });
    let (checks, refusal) = match checks.await {
        Ok(checks) => (checks, None),
        Err(refusal) => (vec![], Some(refusal.to_string())),
    };
    Ok(Json(json!({ "kept": kept, "completions": choices, "check": is_check, "checks": checks, "refusal": refusal })))
}

fn cases(campaign: &Campaign, line: &str) -> Result<Vec<(String, Case)>> {
    // A line that is not yet a command is still being typed, which is no fault.
    let (mut check, is_asked) = match Line::read(line) {
        Ok(Command::Check(check)) if check.words.len() > 1 => (check, false),
        Ok(Command::Ask(check)) if check.words.len() > 1 => (check, true),
        _ => return Ok(vec![]),
    };
    check.words = campaign.with_whole_names(&check.words)?;
    let (who, attempt) = check.attempt()?;
    let with_id = |(rule, mut case): (&Rule, Case)| {
        case.visibility = if is_asked { case.visibility.when_asked() } else { case.visibility };
        (rule.id().to_owned(), case)
    };
    Ok(campaign.cases(who, &attempt)?.into_iter().map(with_id).collect())
}

fn foreseen(title: String, odds: &Result<Odds>, seen_by: &str, of: Option<(&Rule, &Case)>) -> Value {
    let (chance, mean) =
        odds.as_ref().map_or((None, None), |odds| (odds.success, odds.total.as_ref().and_then(|total| total.mean())));
    let in_words = match (chance, mean, odds) {
        (Some(chance), _, Ok(odds)) => format!("{} to succeed", percent(chance, odds.error_bound)),
        (_, Some(mean), _) => format!("{} on average", number(mean)),
        _ => String::new(),
    };
    let (rule, inputs) = (of.map(|of| of.0.id()), of.map(|(rule, case)| for_the_form(rule, case)));
    json!({
        "title": title, "success": chance, "mean": mean, "odds": in_words, "seen_by": seen_by,
        "rule": rule, "inputs": inputs,
    })
}

/// A case's inputs as its rule's page takes them.
fn for_the_form(rule: &Rule, case: &Case) -> serde_json::Map<String, Value> {
    let is_on_form = |name: &str| rule.input(name).is_some_and(|input| *input.kind.entry() != crate::Kind::Character);
    let given = case.inputs.iter().filter(|given| is_on_form(given.0));
    given.map(|(name, value)| (name.to_owned(), value.to_string().into())).collect()
}

fn seen_by(case: &Case) -> &'static str {
    match case.visibility {
        Visibility::Open if case.hidden.is_empty() => "Everyone will see it, with all its numbers.",
        Visibility::Open => "Everyone will see how it goes, but not your numbers.",
        Visibility::Blind => "Players will know that it was rolled. Only you will see how it goes.",
        Visibility::Secret => "Only you will know that it was rolled.",
    }
}
