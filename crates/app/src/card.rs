//! The check card: a line of the command bar, and all that is known of its check before it is rolled.

use indexmap::IndexSet;
use rollbook_campaign::{Campaign, CheckCard, Roster, Who};
use rollbook_engine::wording::titled;
use rollbook_engine::{Error, ErrorKind, Result};

use crate::grammar::{Draft, complete};
use crate::picking::names_in;
use crate::plain_words::suggestions;
use crate::preview::COMPLETIONS;
use crate::reply::{Card, CardContent, DraftCard};
use crate::{App, Call, Message, Pick, Purpose, Seat};

/// With no more NPCs than this, all are offered. Otherwise those who are here are, and the rest are searched for.
const FEW: usize = 30;

impl App {
    pub(crate) fn card(&self, line: &str, picks: &[Pick], call: &Call) -> Result<Card> {
        // A click starts a check, whatever other command was being typed.
        let Some(mut draft) = self.draft(line).or((!picks.is_empty()).then(Draft::default)) else {
            let mut preview = self.preview(&Message::line(line))?;
            let (completions, roster) = (std::mem::take(&mut preview.completions), self.read(|own| own.scene())?);
            return Ok(Card { line: line.to_owned(), completions, roster, content: CardContent::Command(preview) });
        };
        let words = self.each_whole(Seat::GameMaster, &draft.words);
        self.read_in(&mut *self.session_for(call)?, |campaign| {
            let roster = campaign.scene()?;
            let npcs = roster.companies.iter().map(|company| &company.members[0].character);
            let usual = roster.party.iter().chain(npcs).next().map(|one| one.name.clone());
            let (usual, mut left_out) = (usual.unwrap_or_default(), Vec::new());
            if let Some(Ok(actor)) = draft.amends.map(|entry| campaign.actor_of(entry)) {
                draft.who = actor.name;
            }
            let mut suggested = if is_in_plain_words(campaign, &draft) {
                suggestions(campaign, &draft, &words, &usual)?
            } else {
                vec![]
            };
            if draft.who.is_empty() {
                draft.who = usual;
            }
            // A click goes on from the likeliest meaning.
            if !picks.is_empty() {
                draft = suggested.drain(..).next().map_or(draft, |(_, likeliest)| likeliest);
            }
            for pick in picks {
                left_out.extend(draft.pick(pick, campaign)?);
            }
            let line = if picks.is_empty() { line.to_owned() } else { draft.line() };
            let mut completions = if picks.is_empty() { complete(campaign, &line)? } else { Default::default() };
            completions.completions.truncate(COMPLETIONS);
            let content = match suggested.is_empty() {
                true => CardContent::Check(DraftCard { left_out, ..draft_card(campaign, &draft, &roster)? }.into()),
                false => CardContent::Suggestions(suggested.into_iter().map(|own| own.0).collect()),
            };
            Ok(Card { line, completions, roster, content })
        })
    }
}

/// Whether the line names nobody or no skill, or has loose words that its rule does not take.
fn is_in_plain_words(campaign: &Campaign, draft: &Draft) -> bool {
    if draft.amends.is_some() || draft.who.is_empty() {
        return false;
    }
    let Ok(actors) = campaign.group(&draft.who.as_str().into()) else { return true };
    match draft.meant_attempt(campaign).and_then(|attempt| campaign.meant(&actors[0], &attempt, false)) {
        _ if draft.skill.is_empty() => false,
        Ok(meant) => draft.with.inputs.iter().any(|(name, value)| value.holds() && meant.rule.input(name).is_none()),
        Err(refusal) => refusal.kind() == ErrorKind::UnknownName,
    }
}

fn draft_card(campaign: &Campaign, draft: &Draft, roster: &Roster) -> Result<DraftCard> {
    let who = Who::from(draft.who.as_str());
    let mut card = DraftCard {
        purpose: draft.purpose,
        actors: names_in(campaign, &draft.who)?,
        targets: draft.opposition(campaign)?.0,
        skill: draft.skill.clone(),
        how: draft.how.clone(),
        rules: campaign.book.summaries(),
        can_train: campaign.sheet.train.is_some(),
        ..DraftCard::default()
    };
    let refused = |refusal: Error| CheckCard { refusal: Some(refusal), ..CheckCard::default() };
    let actors = campaign.group(&who);
    card.can_ask = actors.as_ref().is_ok_and(|actors| actors.iter().all(|one| !one.npc));
    if let Ok([first, ..]) = actors.as_deref() {
        let own = campaign.own_skills(first.id)?.into_iter();
        card.own_skills = own.map(|own| (own.field.to_string(), titled(&own.subject).collect())).collect();
        if draft.skill.is_empty() && draft.amends.is_none() {
            card.trained = campaign.trained_skills(first)?;
        }
    }
    card.check = match (draft.amends, actors) {
        (Some(entry), _) => match campaign.amendment_card(entry, &draft.with, draft.anew) {
            Ok((old, check)) => {
                card.amends = Some((entry, old.unjudged.is_some()));
                card.targets.splice(..0, old.targets.into_iter().map(|one| one.name));
                check
            }
            Err(refusal) => refused(refusal),
        },
        _ if draft.who.is_empty() => CheckCard::default(),
        (_, Err(unknown)) => refused(unknown),
        _ if draft.skill.is_empty() => CheckCard::default(),
        _ => {
            let compares = draft.purpose != Some(Purpose::Train);
            draft
                .meant_attempt(campaign)
                .and_then(|attempt| campaign.card(&who, &attempt, compares))
                .unwrap_or_else(refused)
        }
    };
    if let Some((_, fault)) = draft.unread.first() {
        card.check =
            CheckCard { odds: None, stakes: vec![], chances: vec![], refusal: Some(fault.clone()), ..card.check };
    }
    card.people = people(campaign, roster, &card)?;
    Ok(card)
}

fn people(campaign: &Campaign, roster: &Roster, card: &DraftCard) -> Result<Vec<String>> {
    let mut people: IndexSet<_> = roster.party.iter().map(|one| one.name.clone()).collect();
    let all = (1..=FEW).contains(&roster.others).then(|| campaign.npcs("")).transpose()?;
    for company in roster.companies.iter().chain(all.iter().flat_map(|all| &all.companies)) {
        people
            .extend([&company.name].into_iter().chain(company.members.iter().map(|one| &one.character.name)).cloned());
    }
    people.extend(campaign.named_groups()?.into_iter().map(|group| group.name).take(FEW));
    people.extend(card.targets.iter().cloned());
    Ok(people.into_iter().collect())
}
