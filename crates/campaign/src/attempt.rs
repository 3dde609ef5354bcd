//! A check as it is asked for, before anything is looked up.

use std::fmt;

use rollbook_engine::value::{Operator, exact};
use rollbook_engine::wording::{listed, named_value, same_name, signed_number};
use rollbook_engine::{Inputs, Result, Role, Rule, Value, refuse};
use serde::{Deserialize, Serialize};

use crate::stored::{Visibility, is_default};

/// A character by number, or whatever was typed: `ana`, `ana,bo`, `party` or, after `vs`, a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a name, or an object such as {\"character\": 3}")]
pub enum Who {
    Id { character: u32 },
    Typed(String),
}

impl From<u32> for Who {
    fn from(character: u32) -> Self {
        Self::Id { character }
    }
}

impl From<&str> for Who {
    fn from(typed: &str) -> Self {
        Self::Typed(typed.to_owned())
    }
}

impl fmt::Display for Who {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Id { character } => write!(out, "#{character}"),
            Self::Typed(typed) => out.write_str(typed),
        }
    }
}

/// What follows the rule or the skill in a check: `vs grum +2 price=200`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phrase {
    /// Targets, or the number to beat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub against: Vec<Who>,
    /// Added to the rule's bonus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modifier: Option<i64>,
    #[serde(with = "exact::named")]
    pub inputs: Inputs,
}

/// How a campaign treats a check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manner {
    /// The thing or topic, for records and retries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The rule's own unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// Players may see every number.
    #[serde(skip_serializing_if = "is_default")]
    pub shown: bool,
    /// Overrules the game's limits and bans.
    #[serde(skip_serializing_if = "is_default")]
    pub force: bool,
    /// Runs a procedure to its end.
    #[serde(skip_serializing_if = "is_default")]
    pub whole: bool,
    /// Passes the time that it takes.
    #[serde(skip_serializing_if = "is_default")]
    pub wait: bool,
}

/// A check, but for who makes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub skill: String,
    pub with: Phrase,
    pub how: Manner,
    /// If it is asked of several at once: the entry that asked, and of whom.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_with: Option<(u64, Vec<u32>)>,
}

impl Attempt {
    pub fn of(skill: &str) -> Self {
        Self { skill: skill.to_owned(), ..Self::default() }
    }
}

/// A phrase, once a rule has said what its pieces mean.
#[derive(Clone, Default)]
pub struct Settled {
    /// With the number to beat and the modifier among them.
    pub inputs: Inputs,
    pub targets: Vec<Who>,
    /// The number to beat, as it was typed.
    pub to_beat: Option<String>,
}

impl Phrase {
    /// `is_character` says whether someone has this very name, which then comes before any other reading.
    pub fn settle(&self, rule: &Rule, is_character: &dyn Fn(&str) -> Result<bool>) -> Result<Settled> {
        let (mut targets, mut numbers) = (Vec::new(), Vec::new());
        for who in &self.against {
            match who {
                Who::Typed(typed) if !is_character(typed)? => {
                    for piece in typed.split(',').map(str::trim).filter(|piece| !piece.is_empty()) {
                        if is_number_to_beat(rule, piece) && !is_character(piece)? {
                            numbers.push(piece);
                        } else {
                            targets.push(piece.into());
                        }
                    }
                }
                _ => targets.push(who.clone()),
            }
        }
        let mut inputs = self.inputs.clone();
        let to_beat = (!numbers.is_empty()).then(|| numbers.join(","));
        if let Some(number) = &to_beat {
            let Some(input) = rule.number_to_beat() else {
                refuse!(BadInput, "{} has no number to beat, so `vs {number}` means nothing to it", rule.title)
            };
            inputs.push(&input.name, number.as_str());
        }
        self.modifier.map_or(Ok(()), |modifier| add_modifier(rule, &mut inputs, modifier))?;
        Ok(Settled { inputs, targets, to_beat })
    }

    /// Whether its inputs are all that there is to it.
    pub fn is_only_inputs(&self) -> bool {
        self.against.is_empty() && self.modifier.is_none()
    }

    /// This phrase, and then another.
    pub fn followed_by(&self, other: &Self) -> Self {
        Self {
            against: [&self.against[..], &other.against].concat(),
            modifier: self.modifier.into_iter().chain(other.modifier).reduce(i64::saturating_add),
            inputs: self.inputs.iter().chain(other.inputs.iter()).map(|(name, value)| (name, value.clone())).collect(),
        }
    }
}

/// A range counts by its first number.
pub(crate) fn is_number_to_beat(rule: &Rule, word: &str) -> bool {
    let first = word.split_once("..").map_or(word, |range| range.0);
    signed_number(first).is_some() || rule.number_to_beat().is_some_and(|input| input.named(&first.into()).is_some())
}

fn add_modifier(rule: &Rule, inputs: &mut Inputs, modifier: i64) -> Result<()> {
    let Some(bonus) = rule.input_for(Role::Bonus) else {
        refuse!(BadInput, "{} takes no bonus, so `{modifier:+}` means nothing to it", rule.title)
    };
    let given: Vec<_> = inputs.iter().filter(|given| same_name(given.0, &bonus.name)).collect();
    let given = match given[..] {
        [] => Value::Whole(0),
        [(name, value)] if rule.is_swept(name, value) => {
            refuse!(BadInput, "a modifier cannot join several values of `{}`; add it to them instead", bonus.name)
        }
        [(_, value)] => bonus.accept(value)?,
        _ => return Err(bonus.given_twice()),
    };
    inputs.set(&bonus.name, Operator::Add.apply(&given, &modifier.into())?);
    Ok(())
}

impl Phrase {
    /// As a person would say it: "vs Grum, +2, price 200".
    pub(crate) fn in_words(&self) -> String {
        let against = (!self.against.is_empty()).then(|| format!("vs {}", listed(&self.against, "and")));
        let modifier = self.modifier.map(|modifier| format!("{modifier:+}"));
        let inputs = self.inputs.iter().map(|(name, value)| named_value(name, value));
        against.into_iter().chain(modifier).chain(inputs).collect::<Vec<_>>().join(", ")
    }
}

/// As it would be typed.
impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let against: Vec<_> = self.against.iter().map(Who::to_string).collect();
        let against = (!against.is_empty()).then(|| format!("vs {}", against.join(",")));
        let modifier = self.modifier.map(|modifier| format!("{modifier:+}"));
        let inputs = self.inputs.iter().map(|(name, value)| format!("{name}={value}"));
        out.write_str(&against.into_iter().chain(modifier).chain(inputs).collect::<Vec<_>>().join(" "))
    }
}
