//! A rule's inputs as a form outside any campaign.

use serde::Serialize;

use super::ask::Inputs;
use super::describe::InputDescription;
use crate::base::error::Result;
use crate::base::wording::nearest;
use crate::program::{Input, Kind, Role, Rule, Supplier};
use crate::value::Value;

/// Where a field stands. It follows from the rule alone, so that none moves while it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// What the asker knows best: the rank, the attribute and what opposes them.
    Leading,
    Own,
    /// Most rules of the game take it.
    Common,
}

#[derive(Clone, Debug, Serialize)]
pub struct Field {
    #[serde(flatten)]
    pub input: InputDescription,
    pub standing: Standing,
    /// As the rule spells it or, if the rule does not take it, as it was typed.
    pub given: Option<String>,
    /// What the rule gets, where that is known.
    pub value: Value,
}

#[derive(Clone, Debug, Serialize)]
pub struct Form {
    pub rule: String,
    pub fields: Vec<Field>,
    /// All that the fields hold, which is what the rule is asked with.
    pub inputs: Inputs,
    /// Each name that no field took, with the input that it nearly spells.
    pub left_out: Vec<(String, Option<String>)>,
}

/// Lets a default be worked out while another input is missing or wrong.
struct StandIns;

impl Supplier for StandIns {
    fn supply(&mut self, input: &Input, given: Option<&Value>, _: &mut [Value]) -> Result<Option<Value>> {
        let good = given.filter(|given| input.accept(given).is_ok()).cloned();
        Ok(good.or_else(|| input.is_required().then(|| input.kind.example().as_str().into())))
    }
}

const LEADING: [Role; 5] = [Role::Rank, Role::Attribute, Role::Difficulty, Role::Opponent, Role::OpponentResult];

impl Input {
    /// The number to beat, the opponent and the opponent's result stand for one another.
    pub(crate) fn opposes(&self) -> bool {
        self.role.is_some_and(|role| LEADING[2..].contains(&role))
    }
}

impl Rule {
    /// The inputs that need no campaign, in a form's order.
    pub(crate) fn standings(&self) -> Vec<(&Input, Standing)> {
        let lead = |input: &Input| LEADING.iter().position(|&role| input.role == Some(role));
        let standing = |input: &Input| match input.role {
            _ if lead(input).is_some() => Standing::Leading,
            Some(Role::Bonus) => Standing::Own,
            _ if input.common && !input.is_required() => Standing::Common,
            _ => Standing::Own,
        };
        let usable = self.offered().filter(|input| *input.kind.entry() != Kind::Character);
        let mut all: Vec<_> = usable.map(|input| (input, standing(input))).collect();
        // What a campaign would look up is more seldom changed than what is chosen for each check.
        all.sort_by_key(|&(input, standing)| {
            (standing, lead(input), !input.is_required(), input.role != Some(Role::Bonus), input.source.is_some())
        });
        all
    }

    /// A form that holds `given`. A field that is not given takes what it can of `beside`, another form's inputs.
    /// With nothing at all for any field, not even an empty value, it holds the rule's example.
    #[doc(hidden)]
    pub fn form(&self, given: &Inputs, beside: Option<&Inputs>) -> Form {
        let standings = self.standings();
        let find = |name: &str| self.input(name).filter(|input| standings.iter().any(|own| own.0.slot == input.slot));
        let (mut inputs, mut left_out, mut is_untouched) = (Inputs::default(), vec![], true);
        for (name, value) in given.iter() {
            match find(name).filter(|input| inputs.get(&input.name).is_none()) {
                Some(_) if value.as_str().is_some_and(|text| text.trim().is_empty()) => is_untouched = false,
                Some(input) => inputs.push(&input.name, input.spelt(value).unwrap_or_else(|_| value.clone())),
                None => {
                    let near = nearest(name, standings.iter().map(|own| own.0.name.as_str()));
                    left_out.push((name.to_owned(), near.filter(|_| find(name).is_none()).map(str::to_owned)));
                }
            }
        }
        let example = self.describe().example_inputs;
        let is_opposed = |inputs: &Inputs| inputs.iter().any(|(name, _)| find(name).is_some_and(Input::opposes));
        let take = |inputs: &mut Inputs, from: &Inputs, only_required: bool| {
            let has_opposition = is_opposed(inputs);
            for (input, value) in from.iter().filter_map(|(name, value)| Some((find(name)?, value))) {
                let is_wanted = (input.is_required() || !only_required) && !(has_opposition && input.opposes());
                let spelt =
                    input.spelt(value).ok().or_else(|| self.is_swept(&input.name, value).then(|| value.clone()));
                if let (None, true, Some(spelt)) = (inputs.get(&input.name), is_wanted, spelt) {
                    inputs.push(&input.name, spelt);
                }
            }
        };
        let typed = inputs.clone();
        if let Some(beside) = beside {
            take(&mut inputs, beside, false);
            take(&mut inputs, &example, true);
        } else if is_untouched && inputs.is_empty() {
            take(&mut inputs, &example, false);
        }
        let frame = self.bind_in(self.empty_frame(), &inputs, &mut StandIns).ok();
        let field = |&(input, standing): &(&Input, Standing)| {
            let worked_out = frame.as_ref().map(|frame| &frame[input.slot]).filter(|_| !input.is_required());
            Field {
                input: input.describe(),
                standing,
                given: if beside.is_some() { &typed } else { &inputs }.get(&input.name).map(Value::to_string),
                value: inputs.get(&input.name).or(worked_out).cloned().unwrap_or_default(),
            }
        };
        Form { rule: self.id.to_string(), fields: standings.iter().map(field).collect(), inputs, left_out }
    }
}
