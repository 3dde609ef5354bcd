//! From a line such as "ana haggles with grum" to the checks that it may mean.

use rollbook_campaign::Campaign;
use rollbook_engine::wording::{listed, signed_number};
use rollbook_engine::{Result, RuleSummary};

use crate::Pick;
use crate::grammar::Draft;
use crate::picking::names_in;
use crate::reply::Suggestion;

const SUGGESTED: usize = 6;

/// `words` are the line's, with each name as one. `usual` acts unless someone else is named to.
pub fn suggestions(
    campaign: &Campaign,
    typed: &Draft,
    words: &[String],
    usual: &str,
) -> Result<Vec<(Suggestion, Draft)>> {
    let (mut draft, mut about) = (typed.clone(), Vec::new());
    (draft.who, draft.with.against, draft.unread) = Default::default();
    draft.with.inputs.0.retain(|(_, value)| !value.holds());
    for (place, word) in words.iter().enumerate().filter(|(_, word)| !word.contains('=')) {
        let word = word.trim_end_matches([',', '.', '!', '?']);
        let name = word.strip_suffix("'s").unwrap_or(word);
        let named = (campaign.is_name_or_group(name)? || campaign.is_collective(&name.into())?)
            .then(|| campaign.group(&name.into()).ok());
        match named.flatten() {
            Some(group) if draft.who.is_empty() && (place == 0 || !group[0].npc) => {
                draft.who = names_in(campaign, name)?.concat()
            }
            Some(_) => draft.with.against.push(names_in(campaign, name)?.concat().as_str().into()),
            None if word.starts_with(|first: char| first.is_ascii_digit()) && signed_number(word).is_some() => {
                draft.with.against.push(word.into());
            }
            None if signed_number(word).is_some() => {}
            None => about.push(word),
        }
    }
    if draft.who.is_empty() {
        usual.clone_into(&mut draft.who);
    }
    let found = if about.is_empty() { vec![] } else { campaign.book.search(&about.join(" "))? };
    let suggestion = |rule: RuleSummary| {
        let mut draft = draft.clone();
        draft.pick(&Pick::Skill { value: rule.name().to_owned() }, campaign)?;
        let against = listed(&draft.with.against, "and");
        let title = format!("{}: {}{}{against}", draft.who, rule.title, if against.is_empty() { "" } else { " vs " });
        Ok((Suggestion { line: draft.line(), title, summary: rule.summary }, draft))
    };
    found.into_iter().filter(|rule| rule.retired.is_none()).take(SUGGESTED).map(suggestion).collect()
}
