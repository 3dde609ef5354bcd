//! From a typed check to all that its rule needs.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::characters::Character;
use super::clerk::Clerk;
use super::entry::Visibility;
use super::fact::revived;
use super::journal::Campaign;
use super::key::Key;
use crate::base::error::{ErrorKind, Result, refuse};
use crate::base::wording::{folded, is_plain, listed, quoted, titled};
use crate::book::{Inputs, Phrase, input_to_beat, is_number_to_beat};
use crate::program::{Input, Rule, Supplier, slots};
use crate::value::Value;

/// A check as it is typed, but for who makes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub skill: String,
    /// `vs grum +2 price=200`, a word at a time.
    pub words: Vec<String>,
    pub subject: Option<String>,
    /// The rule's own unless given.
    pub visibility: Option<Visibility>,
    /// Players may see every number.
    pub shown: bool,
    pub force: bool,
    /// Runs a procedure to its end.
    pub whole: bool,
    /// A player typed it, so they know what they typed.
    pub by_player: bool,
}

/// A check with everything looked up, so that it can be played again whatever has changed since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Within the book.
    pub rule: SmolStr,
    pub actors: Vec<Character>,
    pub targets: Vec<Character>,
    pub subject: Option<SmolStr>,
    pub inputs: Inputs,
    /// The inputs that were typed, as opposed to looked up.
    pub given: Vec<SmolStr>,
    /// The inputs that players may not learn.
    pub hidden: Vec<SmolStr>,
    /// Where the numbers came from, in words.
    pub origins: Vec<String>,
    pub visibility: Visibility,
    pub force: bool,
    pub whole: bool,
    /// The number to beat is only a stand-in, so nothing has been decided.
    pub unjudged: bool,
    /// What the player typed for an unjudged check, to which the game master's words are added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typed: Vec<String>,
    /// The facts behind each input, to say when a spent limit is free again.
    #[serde(skip)]
    pub sources: Vec<(SmolStr, Key)>,
}

/// A subject as it is kept.
pub fn subject(typed: &str) -> Result<SmolStr> {
    let word = folded(typed, "-");
    if !(1..=100).contains(&word.len()) || !word.chars().all(is_plain) {
        refuse!(BadInput, "{} cannot be a subject: it takes 1 to 100 plain letters", quoted(typed));
    }
    Ok(word.into())
}

impl Case {
    /// "Ana: Trading vs Grum, on silk"
    pub fn title(&self, rule: &Rule) -> String {
        let names = |group: &[Character]| listed(group.iter().map(|one| &one.name), "and");
        let mut title = format!("{}: {}", names(&self.actors), rule.title);
        title.extend((!self.targets.is_empty()).then(|| format!(" vs {}", names(&self.targets))));
        title.extend(self.subject.as_ref().map(|subject| format!(", on {}", titled(subject).collect::<String>())));
        title
    }

    pub fn characters(&self) -> Vec<u32> {
        self.actors.iter().chain(&self.targets).map(|one| one.id).collect()
    }

    /// A frame that knows who and what the check is about, and none of its inputs.
    pub(super) fn cast(&self, rule: &Rule) -> Vec<Value> {
        let mut frame = rule.empty_frame();
        for (group, first, all) in
            [(&self.actors, slots::ACTOR, slots::ACTORS), (&self.targets, slots::TARGET, slots::TARGETS)]
        {
            frame[all] = group.iter().map(|one| Value::Character(one.id)).collect::<Vec<_>>().into();
            frame[first] = frame[all].entries().first().cloned().unwrap_or_default();
        }
        frame[slots::SUBJECT] = self.subject.clone().map_or(Value::Null, Value::Word);
        frame[slots::TASK] = match (frame[slots::TARGET].clone(), frame[slots::SUBJECT].clone()) {
            (only, Value::Null) | (Value::Null, only) => only,
            (target, subject) => vec![target, subject].into(),
        };
        frame
    }

    pub fn frame(&self, rule: &Rule) -> Result<Vec<Value>> {
        rule.bind_in(self.cast(rule), &self.inputs, &mut Stored)
    }
}

/// Supplies a case's inputs as they were kept.
pub struct Stored;

impl Supplier for Stored {
    fn supply(&mut self, input: &Input, given: Option<&Value>, _: &mut [Value]) -> Result<Option<Value>> {
        Ok(given.map(|given| revived(given, input)))
    }
}

impl<'a> Campaign<'a> {
    /// The checks that an attempt comes to: one for each actor, or one for them all if the rule is made together.
    pub fn cases(&self, who: &str, attempt: &Attempt) -> Result<Vec<(&'a Rule, Case)>> {
        let actors = self.group(who)?;
        let (rule, _) = self.skill(&actors[0], &attempt.skill)?;
        let together = rule
            .inputs
            .iter()
            .filter_map(|input| input.source.as_ref())
            .any(|source| source.reads(|slot| slot == slots::ACTORS));
        actors.chunks(if together { actors.len() } else { 1 }).map(|actors| self.case(actors, attempt, false)).collect()
    }

    /// With `as_known`, the facts are those that players know.
    pub(super) fn case(&self, actors: &[Character], attempt: &Attempt, as_known: bool) -> Result<(&'a Rule, Case)> {
        let (rule, own_subject) = self.skill(&actors[0], &attempt.skill)?;
        let (phrase, mut origins) = (Phrase::parse(&attempt.words)?, Vec::new());
        let against = phrase.against.join(",");
        let to_beat = (is_number_to_beat(rule, &against) && self.character_named(&against)?.is_none())
            .then_some(against.as_str());
        let given = phrase.inputs_with(rule, to_beat)?;
        origins.extend(
            to_beat
                .zip(input_to_beat(rule))
                .map(|(number, input)| format!("vs {number} is the {}", input.replace('_', " "))),
        );
        let usual = match (rule.secret, attempt.by_player) {
            (false, _) => Visibility::Open,
            (true, true) => Visibility::Blind,
            (true, false) => Visibility::Secret,
        };
        let case = Case {
            rule: rule.name().into(),
            actors: actors.to_vec(),
            targets: if to_beat.is_some() || against.is_empty() { vec![] } else { self.group(&against)? },
            subject: own_subject.map(Ok).or_else(|| attempt.subject.as_deref().map(subject)).transpose()?,
            inputs: Inputs::default(),
            given: vec![],
            hidden: vec![],
            origins,
            visibility: attempt.visibility.unwrap_or(usual),
            force: attempt.force,
            whole: attempt.whole,
            unjudged: false,
            typed: vec![],
            sources: vec![],
        };
        let mut case =
            Clerk { campaign: self, rule, by_player: attempt.by_player, as_known, fresh: None, case, found: vec![] }
                .fill(&given)
                .map_err(|fault| match (fault.kind(), fault.inputs()) {
                    (ErrorKind::MissingInput, [input]) if against.is_empty() && input_to_beat(rule) == Some(input) => {
                        fault.with_hint("say who or what it is against, as `vs NAME` or `vs 6`")
                    }
                    _ => fault,
                })?;
        if attempt.shown {
            case.hidden.clear();
        }
        Ok((rule, case))
    }

    /// An earlier case with some inputs changed. What was looked up by way of those is looked up again, and all else
    /// stays as it was then.
    pub(super) fn revised(&self, rule: &'a Rule, old: &Case, changes: &Inputs) -> Result<Case> {
        let mut fresh = changes.iter().map(|(name, _)| rule.known_input(name)).collect::<Result<Vec<_>>>()?;
        for input in
            rule.input_order.iter().map(|&index| &rule.inputs[index]).filter(|input| !old.given.contains(&input.name))
        {
            if input
                .source
                .as_ref()
                .is_some_and(|source| source.reads(|slot| fresh.iter().any(|changed| changed.slot == slot)))
            {
                fresh.push(input);
            }
        }
        let mut case = old.clone();
        let is_fresh = |name: &SmolStr| fresh.iter().any(|input| input.name == *name);
        case.inputs.0.retain(|(name, _)| !is_fresh(name));
        case.hidden.retain(|name| !is_fresh(name));
        let given = crate::Named([&case.inputs.0[..], &changes.0].concat());
        let fresh = Some(fresh.iter().map(|input| input.slot).collect());
        Clerk { campaign: self, rule, by_player: false, as_known: false, fresh, case, found: vec![] }.fill(&given)
    }
}
