//! `rollbook odds ana trading vs grum`: a campaign looks up the inputs, and the rest is as for any rule.

use std::sync::Arc;

use super::context::Context;
use crate::base::error::refuse;
use crate::book::{Phrase, is_number_to_beat, is_rule_id};
use crate::campaign::{Attempt, Campaign, Case};
use crate::study::Subject;
use crate::{Expression, Inputs, Library, Result};

/// One character's check, with all looked up that was not typed.
pub struct LookedUp {
    library: Arc<Library>,
    rule: String,
    case: Case,
    typed: Inputs,
    /// The inputs that take other values than the case was looked up with.
    varied: Vec<String>,
}

/// None if the words are a rule or an expression. `searched` is an input whose value is to be found.
pub fn look_up(
    words: &[String],
    subject: Option<&str>,
    searched: Option<&str>,
    context: &mut Context,
) -> Result<Vec<LookedUp>> {
    let [who, _, ..] = words else { return Ok(vec![]) };
    let is_dice = Expression::parse(who).is_ok()
        || who.contains(['(', '{'])
        || who.trim_start_matches(['d', 'D', '−']).starts_with(|first: char| first.is_ascii_digit());
    if is_rule_id(who) || is_dice && !context.campaign.exists() {
        return Ok(vec![]);
    }
    context.expect_character(words)?;
    let store = context.store()?;
    let library = store.books()?.1;
    store.read(|campaign| {
        if is_dice && campaign.character_named(who)?.is_none() {
            return Ok(vec![]);
        }
        let words = campaign.with_whole_names(words)?;
        let [who, skill, rest @ ..] = &words[..] else { refuse!(MissingInput, "name a skill after the character") };
        let attempt = Attempt {
            skill: skill.clone(),
            words: rest.to_vec(),
            subject: subject.map(str::to_owned),
            ..Attempt::default()
        };
        cases(campaign, who, attempt, searched, &library)
    })
}

fn cases(
    campaign: &Campaign,
    who: &str,
    mut attempt: Attempt,
    searched: Option<&str>,
    library: &Arc<Library>,
) -> Result<Vec<LookedUp>> {
    let (rule, _) = campaign.skill(&campaign.group(who)?[0], &attempt.skill)?;
    let phrase = Phrase::parse(&attempt.words)?;
    let against = phrase.against.join(",");
    let to_beat = phrase.against.first().filter(|first| is_number_to_beat(rule, first)).map(|_| against.as_str());
    let typed = phrase.inputs_with(rule, to_beat)?;

    // The case is looked up once, with any one value of each input that varies.
    let (mut one, mut varied) = (typed.clone(), Vec::new());
    for axis in Subject::of_rule(rule, &typed)?.axes() {
        one.set(&axis.name, axis.values[0].clone());
        varied.push(axis.name.to_string());
    }
    if let Some(input) = searched.map(|name| rule.known_input(name)).transpose()? {
        one.set(&input.name, input.kind.example().as_str());
        varied.push(input.name.to_string());
    }
    attempt.words = one.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if to_beat.is_none() && !against.is_empty() {
        attempt.words.extend(["vs".to_owned(), against]);
    }
    let cases = campaign.cases(who, &attempt)?;
    if cases.len() > crate::base::limits::SIDES_COMPARED {
        refuse!(Limit, "that is {} characters, too many to set side by side; name a few", cases.len());
    }
    let looked_up = |(rule, case): (&crate::Rule, Case)| LookedUp {
        library: library.clone(),
        rule: rule.id().to_owned(),
        case,
        typed: typed.clone(),
        varied: varied.clone(),
    };
    Ok(cases.into_iter().map(looked_up).collect())
}

impl LookedUp {
    pub fn subject(&self) -> Result<Subject<'_>> {
        let rule = self.library.rule(&self.rule)?;
        let mut subject = Subject::new(self.case.title(rule), rule, &self.typed, move |given: &Inputs, work| {
            let mut inputs = self.case.inputs.clone();
            for (name, value) in given.iter().filter(|(name, _)| self.varied.iter().any(|varied| varied == name)) {
                inputs.set(name, value.clone());
            }
            rule.odds_within(&inputs, work)
        })?;
        subject.notes.extend(self.case.origins.iter().cloned());
        Ok(subject)
    }
}
