//! A rule's inputs as a form, each with the value that it has now and where that came from.

use rollbook_engine::play::LookUp;
use rollbook_engine::program::Input;
use rollbook_engine::{ErrorKind, InputDescription, Inputs, Mend, Result, Role, Rule, Step, Value};
use serde::Serialize;
use smol_str::SmolStr;

use super::Chance;
use crate::Campaign;
use crate::casting::Casting;
use crate::reader::characters_in;
use crate::resolver::Asker;
use crate::stored::BoundCheck;

/// Where a control stands. It follows from the rule alone, so that none moves while it is used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Placing {
    Main,
    LookedUp,
    Rare,
}

#[derive(Debug, Serialize)]
pub struct Control {
    #[serde(flatten)]
    pub input: InputDescription,
    pub placing: Placing,
    pub takes_characters: bool,
    /// As it was typed.
    pub given: Option<String>,
    /// The characters that it names.
    pub named: Vec<String>,
    /// What the rule gets, where that is known.
    pub value: Value,
    /// The fields and memories that gave it.
    pub from: Vec<String>,
    /// The check cannot go on until this is given or mended.
    pub is_wanted: bool,
    /// For each word that stands for a number.
    pub chances: Vec<Chance>,
}

fn placing(rule: &Rule, input: &Input) -> Placing {
    let is_to_beat = rule.number_to_beat().is_some_and(|own| own.slot == input.slot);
    match input.role {
        Some(Role::Difficulty | Role::Bonus) => Placing::Main,
        Some(Role::Rank) => Placing::LookedUp,
        _ if input.choice => Placing::Main,
        _ if input.source.is_some() => Placing::LookedUp,
        _ if is_to_beat || input.is_required() || input.takes_characters() => Placing::Main,
        Some(Role::OpponentResult) => Placing::Rare,
        _ if input.common => Placing::Rare,
        _ => Placing::Main,
    }
}

impl Campaign<'_> {
    /// With them comes what was recalled, in words.
    pub(super) fn controls(&self, casting: &Casting) -> Result<(Vec<Control>, Vec<String>)> {
        let (bound, wanted) = self.bind_despite_faults(casting);
        self.controls_of(casting.rule, &casting.given.inputs, bound.as_ref(), &wanted)
    }

    /// Looks up all that can be, with a stand-in for each input that is missing. It names those, and any that are wrong.
    fn bind_despite_faults(&self, casting: &Casting) -> (Option<BoundCheck>, Vec<SmolStr>) {
        let (rule, mut wanted) = (casting.rule, Vec::<SmolStr>::new());
        let known = |(name, value): (&str, &Value)| Some((rule.input(name)?.name.clone(), value.clone()));
        let mut given: Inputs = casting.given.inputs.iter().filter_map(known).collect();
        // Each input can be at fault twice: as it was given, and then by its absence.
        for _ in 0..=2 * rule.inputs.len() {
            let fault = match self.bind_with(casting, &given, Asker::Sequel) {
                Ok(bound) => return (Some(bound), wanted),
                Err(fault) => fault,
            };
            let to_give = |mend: &Mend| if let Mend::GiveInput { input, .. } = mend { rule.input(input) } else { None };
            let named = || fault.inputs().iter().find_map(|name| rule.input(name));
            let Some(input) = fault.mends().iter().find_map(to_give).or_else(named) else { break };
            wanted.push(input.name.clone());
            match given.get(&input.name).is_none() && fault.kind() == ErrorKind::MissingInput {
                true => given.push(&input.name, input.kind.example().as_str()),
                false => given.0.retain(|own| own.0 != input.name),
            }
        }
        (None, wanted)
    }

    pub(super) fn controls_of(
        &self,
        rule: &Rule,
        given: &Inputs,
        bound: Option<&BoundCheck>,
        wanted: &[SmolStr],
    ) -> Result<(Vec<Control>, Vec<String>)> {
        let frame = bound.and_then(|bound| bound.frame(rule, &bound.inputs).ok());
        let origins = bound.iter().flat_map(|bound| &bound.origins);
        let found: Vec<&LookUp> =
            origins.flat_map(|step| if let Step::LookedUp(found) = step { &found[..] } else { &[] }).collect();
        let control = |input: &Input| {
            let given = given.iter().find(|own| rule.input(own.0).is_some_and(|own| own.slot == input.slot));
            let named = given.and_then(|(_, value)| self.with_characters(input, value, &[]).ok()).unwrap_or_default();
            let is_wanted = wanted.contains(&input.name);
            let spelt = bound.and_then(|bound| bound.inputs.get(&input.name));
            let value = spelt.or(frame.as_ref().map(|frame| &frame[input.slot])).filter(|_| !is_wanted);
            Ok(Control {
                input: input.describe(),
                placing: placing(rule, input),
                takes_characters: input.takes_characters(),
                given: given.map(|(_, value)| value.to_string()),
                named: self.with_names(characters_in(&named).into())?.entries().iter().map(Value::to_string).collect(),
                value: self.with_names(value.cloned().unwrap_or_default())?,
                from: found.iter().rfind(|own| own.input == input.name).map_or(vec![], |own| own.from.clone()),
                is_wanted,
                chances: vec![],
            })
        };
        let recalled = found.iter().filter(|own| rule.input(&own.input).is_none()).flat_map(|own| own.from.clone());
        let recalled = indexmap::IndexSet::<String>::from_iter(recalled).into_iter().collect();
        Ok((rule.offered().map(control).collect::<Result<_>>()?, recalled))
    }
}
