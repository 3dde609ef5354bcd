//! What the book lets a player choose about a check.

use rollbook_engine::program::Input;
use rollbook_engine::{ErrorKind, InputDescription, Inputs, Kind, Result, Rule, Value, refuse};
use serde::Serialize;

use crate::stored::{Character, Visibility};
use crate::{Attempt, Campaign, SkillButton};

#[derive(Debug, Serialize)]
pub struct Choices {
    pub title: String,
    pub blind: bool,
    /// The check, unless it is one that was asked for.
    pub skill: Option<SkillButton>,
    /// Its skill's uses, itself among them.
    pub uses: Vec<SkillButton>,
    /// Whom it may be against.
    pub targets: Vec<String>,
    /// Each lists only the values that the check allows just now.
    pub inputs: Vec<InputDescription>,
}

/// Whether a player may give all these inputs.
pub fn are_choices(rule: &Rule, inputs: &Inputs) -> bool {
    inputs.iter().all(|(name, _)| rule.input(name).is_some_and(|input| input.choice && !input.takes_characters()))
}

/// The choices that an attempt leaves open. `trial` refuses what the game would.
fn open_choices(rule: &Rule, attempt: &Attempt, trial: impl Fn(&Attempt) -> Result<()>) -> Vec<InputDescription> {
    let is_given = |input: &Input| {
        attempt.with.inputs.iter().any(|own| rule.input(own.0).is_some_and(|own| own.slot == input.slot))
    };
    let as_it_is = std::cell::LazyCell::new(|| trial(attempt).err());
    let allowed = |input: &Input| {
        let allows = |value: &Value| {
            let mut chosen = attempt.clone();
            chosen.with.inputs.push(&input.name, value.clone());
            let refusal = trial(&chosen).err().filter(|refusal| Some(refusal) != as_it_is.as_ref());
            refusal.is_none_or(|refusal| !refusal.is_open() && refusal.kind() != ErrorKind::MissingInput)
        };
        let mut offered = input.describe();
        let is_a_choice = match &mut offered.kind {
            Kind::Flag => allows(&true.into()),
            Kind::OneOf { choices } => {
                choices.retain(allows);
                choices.len() > usize::from(input.default.is_some())
            }
            _ => true,
        };
        is_a_choice.then_some(offered)
    };
    rule.offered()
        .filter(|input| input.choice && !input.takes_characters() && !is_given(input))
        .filter_map(allowed)
        .collect()
}

impl<'a> Campaign<'a> {
    /// `present` is whom the player may name.
    pub fn choices_of_skill(&self, actor: &Character, skill: &str, present: &[Character]) -> Result<Choices> {
        let family = |name: &str| name.split('.').next().map(str::to_owned);
        let mut uses = self.skills_where(actor, |own| family(own) == family(skill))?;
        let Some(button) = uses.iter().find(|own| own.skill == skill).cloned() else {
            refuse!(UnknownName, "that is not among your skills")
        };
        uses.retain(|own| own.family == button.family);
        let attempt = Attempt::of(skill);
        let rule = self.meant(actor, &attempt, true).map_err(|refusal| self.veiled(refusal.open_if(true)))?.rule;
        Ok(Choices {
            title: button.title.clone(),
            blind: button.blind,
            targets: present.iter().filter(|_| button.takes_target).map(|one| one.name.clone()).collect(),
            inputs: open_choices(rule, &attempt, |chosen| self.volunteered(actor, chosen, true).map(drop)),
            skill: Some(button),
            uses,
        })
    }

    pub fn choices_of_request(&self, actor: &Character, number: u32) -> Result<Choices> {
        let asked = self.asked_of(actor)?.into_iter().find(|asked| asked.number == number);
        let Some((asked, (_, attempt))) = asked.zip(self.request_of(actor.id, Some(number))?) else {
            refuse!(BadInput, "that request has been rolled or withdrawn meanwhile")
        };
        let rule = self.bind_asked(actor, &attempt).map(|(rule, _)| rule);
        Ok(Choices {
            title: asked.title,
            blind: attempt.how.visibility != Some(Visibility::Open),
            skill: None,
            uses: vec![],
            targets: vec![],
            inputs: rule.map_or(vec![], |rule| self.choices_in_request(actor, rule, &attempt)),
        })
    }

    pub(crate) fn choices_in_request(
        &self,
        actor: &Character,
        rule: &Rule,
        attempt: &Attempt,
    ) -> Vec<InputDescription> {
        open_choices(rule, attempt, |chosen| {
            self.bind_asked(actor, chosen).and_then(|(rule, bound)| bound.rehearse(rule)).map(drop)
        })
    }

    /// The rule of the request of this number, or else of the oldest.
    pub fn rule_asked(&self, actor: &Character, number: Option<u32>) -> Result<Option<&'a Rule>> {
        let request = self.request_of(actor.id, number)?;
        Ok(request.and_then(|(_, attempt)| self.meant(actor, &attempt, false).ok()).map(|meant| meant.rule))
    }
}
