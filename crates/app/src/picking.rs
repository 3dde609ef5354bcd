//! What a click on the card changes in a check. All else stays as it was typed.

use rollbook_campaign::{Attempt, Campaign, Phrase, Visibility, Who};
use rollbook_engine::wording::{named_value, same_name, signed_number};
use rollbook_engine::{Kind, Result, Role, Rule, Value};

use crate::grammar::Draft;
use crate::{Pick, Purpose, SeenBy};

/// Takes a name out of a list, and says whether it was there.
fn taken_out(names: &mut Vec<String>, name: &str) -> bool {
    let before = names.len();
    names.retain(|own| !own.eq_ignore_ascii_case(name));
    names.len() < before
}

fn toggled(mut names: Vec<String>, name: &str) -> String {
    if !taken_out(&mut names, name) {
        names.push(name.to_owned());
    }
    names.join(",")
}

/// The whole name of the character or group that was typed, if it is any.
fn whole_name(campaign: &Campaign, typed: &str) -> Option<String> {
    match campaign.is_name(typed) == Ok(false) && campaign.is_collective(&typed.into()) == Ok(true) {
        true => Some(campaign.group_name(typed).unwrap_or(typed.to_lowercase())),
        false => campaign.one(&typed.into()).ok().map(|one| one.name),
    }
}

/// Each piece of a list, by its whole name where it is one.
pub fn names_in(campaign: &Campaign, list: &str) -> Result<Vec<String>> {
    let pieces = if campaign.is_name(list)? { vec![list] } else { campaign.parted(list)? };
    let named = |piece: &str| {
        whole_name(campaign, piece).filter(|_| signed_number(piece).is_none()).unwrap_or(piece.to_owned())
    };
    Ok(pieces.into_iter().filter(|piece| !piece.is_empty()).map(named).collect())
}

impl Draft {
    /// The attempt that would be rolled.
    pub fn meant_attempt(&self, campaign: &Campaign) -> Result<Attempt> {
        match (self.amends, self.purpose) {
            (Some(entry), _) => campaign.attempt_amended(entry, &self.with),
            (_, Some(Purpose::Train)) => campaign.training(&self.who.as_str().into(), &self.attempt()),
            _ => Ok(self.attempt()),
        }
    }

    fn rule<'a>(&self, campaign: &Campaign<'a>) -> Option<&'a Rule> {
        let actor = campaign.group(&self.who.as_str().into()).ok()?.remove(0);
        Some(campaign.meant(&actor, &self.meant_attempt(campaign).ok()?, false).ok()?.rule)
    }

    /// What follows `vs`: the names, and the numbers or words to beat.
    pub fn opposition(&self, campaign: &Campaign) -> Result<(Vec<String>, Vec<String>)> {
        let (mut names, mut numbers, to_beat) =
            (Vec::new(), Vec::new(), self.rule(campaign).and_then(Rule::number_to_beat));
        for who in &self.with.against {
            let typed = who.to_string();
            for piece in if campaign.is_name(&typed)? { vec![typed.as_str()] } else { campaign.parted(&typed)? } {
                let is_word = to_beat.is_some_and(|input| input.named(&piece.into()).is_some())
                    && !campaign.is_name_or_group(piece)?;
                match signed_number(piece).is_some() || is_word {
                    true => numbers.push(piece.to_owned()),
                    false => names.extend(names_in(campaign, piece)?),
                }
            }
        }
        Ok((names, numbers))
    }

    fn oppose(&mut self, names: Vec<String>, numbers: Vec<String>) {
        self.with.against = names.into_iter().chain(numbers).map(Who::Typed).collect();
    }

    /// It gives what had to be left out, in words.
    pub fn pick(&mut self, pick: &Pick, campaign: &Campaign) -> Result<Vec<String>> {
        // An amendment has its actor and its skill, so another begins a new check.
        if self.amends.is_some() && matches!(pick, Pick::Actor { .. } | Pick::Fellow { .. } | Pick::Skill { .. }) {
            let who = std::mem::take(self).who;
            self.who = who;
        }
        let ((mut names, numbers), rule) = (self.opposition(campaign)?, self.rule(campaign));
        match pick {
            Pick::Actor { value } => {
                taken_out(&mut names, value);
                self.who.clone_from(value);
                self.oppose(names, numbers);
            }
            Pick::Fellow { value } => self.who = toggled(names_in(campaign, &self.who)?, value),
            Pick::Target { value } => {
                if !taken_out(&mut names, value) {
                    names.retain(|_| rule.is_some_and(|rule| rule.at_table.most_targets > 1));
                    names.push(value.clone());
                }
                self.oppose(names, numbers);
            }
            Pick::Skill { value } => {
                self.skill.clone_from(value);
                return self.fit_to_rule(campaign, names, numbers);
            }
            Pick::Train { value } => {
                self.purpose = value.then_some(Purpose::Train);
                return self.fit_to_rule(campaign, names, numbers);
            }
            Pick::Input { name, value } => {
                if rule.and_then(Rule::number_to_beat).is_some_and(|input| input.name == name) {
                    self.oppose(names, vec![]);
                }
                self.give(name, value, rule);
            }
            Pick::Entry { name, value } => {
                let given = self.with.inputs.iter().find(|own| same_name(own.0, name)).map(|own| own.1.to_string());
                let (given, input) = (given.unwrap_or_default(), rule.and_then(|rule| rule.input(name)));
                let mut entries = match input.is_some_and(|input| input.takes_characters()) {
                    true => names_in(campaign, &given)?,
                    false => given.split_terminator(',').map(|entry| entry.trim().to_owned()).collect(),
                };
                entries
                    .retain(|own| own == value || input.is_some_and(|input| matches!(input.kind, Kind::List { .. })));
                self.give(name, &toggled(entries, value).as_str().into(), rule);
            }
            Pick::Subject { value } => self.how.subject = Some(value.trim().to_owned()).filter(|own| !own.is_empty()),
            Pick::Seen { value } => {
                self.how.shown = *value == SeenBy::EveryoneWithNumbers;
                self.how.visibility = Some(match value {
                    SeenBy::Everyone | SeenBy::EveryoneWithNumbers => Visibility::Open,
                    SeenBy::Blind => Visibility::Blind,
                    SeenBy::Secret => Visibility::Secret,
                });
            }
            Pick::Force { value } => self.how.force = *value,
            Pick::Whole { value } => self.how.whole = *value,
            Pick::Wait { value } => self.how.wait = *value,
            Pick::Amend { value } => {
                *self = Self::default();
                (self.amends, self.who) =
                    (Some(*value), campaign.actor_of(*value).map(|one| one.name).unwrap_or_default());
            }
            Pick::Anew { value } => self.anew = *value,
        }
        Ok(vec![])
    }

    fn give(&mut self, name: &str, value: &Value, rule: Option<&Rule>) {
        let text = value.as_str().map(str::trim);
        let is_bonus = rule.and_then(|rule| rule.input_for(Role::Bonus)).is_some_and(|input| input.name == name);
        let place =
            self.with.inputs.0.iter().position(|own| same_name(&own.0, name)).unwrap_or(self.with.inputs.0.len());
        self.with.inputs.0.retain(|own| !same_name(&own.0, name));
        self.with.modifier.take_if(|_| is_bonus);
        match text.and_then(signed_number) {
            _ if text == Some("") || value.is_null() || *value == Value::Flag(false) => {}
            // In an amendment `+2` would add to the bonus that the check had.
            Some(bonus) if is_bonus && self.amends.is_none() => {
                self.with.modifier = Some(bonus).filter(|&own| own != 0)
            }
            _ => self.with.inputs.0.insert(place, (name.into(), text.map_or(value.clone(), Value::from))),
        }
    }

    /// Takes out what the skill that has just been picked has no use for.
    fn fit_to_rule(
        &mut self,
        campaign: &Campaign,
        mut names: Vec<String>,
        mut numbers: Vec<String>,
    ) -> Result<Vec<String>> {
        let Phrase { mut modifier, mut inputs, .. } = std::mem::take(&mut self.with);
        self.oppose(names.clone(), vec![]);
        // Where a word of the book leads from this name to another rule, the rule's id does not.
        let is_diverted = self.rule(campaign).is_none_or(|rule| rule.name() != self.skill);
        if is_diverted && self.purpose != Some(Purpose::Train) && campaign.book.title_of(&self.skill).is_some() {
            self.skill = format!("{}/{}", campaign.book.id(), self.skill);
        }
        let mut left_out = Vec::new();
        if let Some(rule) = self.rule(campaign) {
            let takes = |name: &str, value: &Value| {
                rule.input(name).is_some_and(|input| input.takes_characters() || input.accept(value).is_ok())
            };
            let beats = |word: &str| rule.number_to_beat().is_some_and(|input| takes(&input.name, &word.into()));
            left_out.extend(names.extract_if(.., |_| rule.at_table.most_targets == 0));
            left_out.extend(numbers.extract_if(.., |word| !beats(word)));
            left_out.extend(modifier.take_if(|_| rule.input_for(Role::Bonus).is_none()).map(|own| format!("{own:+}")));
            left_out
                .extend(inputs.0.extract_if(.., |own| !takes(&own.0, &own.1)).map(|own| named_value(&own.0, &own.1)));
        }
        self.with = Phrase { against: vec![], modifier, inputs };
        self.oppose(names, numbers);
        Ok(left_out)
    }
}
