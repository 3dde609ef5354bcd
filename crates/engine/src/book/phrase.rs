use super::ask::Inputs;
use crate::base::error::{Result, refuse};
use crate::base::wording::quoted;
use crate::program::Rule;
use crate::value::{Operator, Value};

/// What follows the rule or the skill in a typed check: `vs grum +2 price=200`.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    pub inputs: Inputs,
    /// The names, or the one number, after `vs`.
    pub against: Vec<String>,
    pub modifiers: Vec<i64>,
    /// Words with no `=`, each of which must be one of the rule's flags.
    pub flags: Vec<String>,
}

/// Whether a word names a rule. `1d6/2` and `floor(8d6/2)` have a slash too, but are dice.
pub fn is_rule_id(word: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && !name.contains(['(', '{', '%', '!', '+', '*'])
    };
    word.split_once('/').is_some_and(|(book, _)| is_name(book) && crate::syntax::parse_notation(book).is_err())
}

pub fn signed_number(word: &str) -> Option<i64> {
    word.replace(['−', '–'], "-").parse().ok()
}

impl Phrase {
    pub fn parse(words: &[impl AsRef<str>]) -> Result<Self> {
        let (mut phrase, mut words) = (Self::default(), words.iter().map(AsRef::as_ref));
        while let Some(word) = words.next() {
            match (word.split_once('='), signed_number(word)) {
                (Some((name, value)), _) => phrase.inputs.push(name.trim(), value),
                (_, Some(modifier)) if !word.starts_with(|first: char| first.is_ascii_digit()) => {
                    phrase.modifiers.push(modifier)
                }
                (_, Some(number)) => refuse!(
                    BadInput,
                    "what is {number} for? Write `+{number}` for a bonus, `vs {number}` for the number to beat, or NAME={number}"
                ),
                _ if word.trim_end_matches('.').eq_ignore_ascii_case("vs") => {
                    let Some(names) = words.next() else { refuse!(BadInput, "`vs` needs a name or a number after it") };
                    phrase
                        .against
                        .extend(names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned));
                }
                _ => phrase.flags.push(word.to_owned()),
            }
        }
        Ok(phrase)
    }

    /// The inputs of a check outside a campaign, where `vs` can only be a number or a named difficulty.
    pub fn inputs_for(self, rule: &Rule) -> Result<Inputs> {
        match &self.against[..] {
            [] => self.inputs_with(rule, None),
            all if all.iter().all(|word| is_number_to_beat(rule, word)) => self.inputs_with(rule, Some(&all.join(","))),
            [name, ..] => refuse!(
                BadInput,
                "{} is not a number; a character's name needs a campaign, as in `rollbook check ana trading vs grum`",
                quoted(name)
            ),
        }
    }

    pub fn inputs_with(&self, rule: &Rule, to_beat: Option<&str>) -> Result<Inputs> {
        let mut inputs = self.inputs.clone();
        for flag in &self.flags {
            match rule.input(flag) {
                Some(input) if input.kind == crate::program::Kind::Flag => inputs.push(flag, true),
                Some(input) => return Err(input.missing()),
                None => return rule.known_input(flag).map(|_| inputs),
            }
        }
        if let Some(number) = to_beat {
            let Some(input) = input_to_beat(rule) else {
                refuse!(BadInput, "{} has no number to beat, so `vs {number}` means nothing to it", rule.id)
            };
            inputs.push(input, number);
        }
        if !self.modifiers.is_empty() {
            let bonus = rule.known_input("bonus")?;
            let given = inputs.iter().find(|given| rule.input(given.0).is_some_and(|input| input.slot == bonus.slot));
            if given.is_some_and(|(name, value)| rule.is_swept(name, value)) {
                refuse!(BadInput, "a modifier cannot join several values of `bonus`; add it to them instead");
            }
            let given = given.map_or(Ok(Value::Whole(0)), |given| bonus.accept(given.1))?;
            inputs.set(
                "bonus",
                self.modifiers.iter().try_fold(given, |sum, &more| Operator::Add.apply(&sum, &more.into()))?,
            );
        }
        Ok(inputs)
    }
}

pub const TO_BEAT: [&str; 2] = ["difficulty", "opponent_result"];

/// The input that `vs NUMBER` gives.
pub fn input_to_beat(rule: &Rule) -> Option<&'static str> {
    TO_BEAT.into_iter().find(|name| rule.input(name).is_some())
}

/// A range counts by its first number.
pub fn is_number_to_beat(rule: &Rule, word: &str) -> bool {
    let word = word.split_once("..").map_or(word, |range| range.0);
    signed_number(word).is_some() || rule.input("difficulty").is_some_and(|input| input.named(&word.into()).is_some())
}
