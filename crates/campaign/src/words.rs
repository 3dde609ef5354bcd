//! From a skill's name to the rule that it means, given all else that was typed.

use rollbook_engine::program::{Cast, Sense, Word, eval};
use rollbook_engine::wording::{listed, quoted, signed_number, titled};
use rollbook_engine::{Error, ErrorKind, Inputs, Result, Role, Rule, Value, refuse};
use smol_str::SmolStr;

use crate::attempt::is_number_to_beat;
use crate::binding::{ids, subject};
use crate::reader::{Reader, Version, or_null};
use crate::skills::{OwnSkill, Spelt};
use crate::stored::Character;
use crate::{Attempt, Campaign, Who};

/// The rule that an attempt runs, and what its words add to it.
pub struct Meant<'a> {
    pub rule: &'a Rule,
    pub(crate) subject: Option<SmolStr>,
    pub(crate) inputs: Inputs,
    /// The rule's own, unless the word says better what is rolled.
    pub title: SmolStr,
    /// The skill of the character's own that was named.
    pub(crate) own: Option<OwnSkill>,
    /// The skill whose uses might fit, if it was named bare.
    pub(crate) skill: Option<SmolStr>,
}

/// What is known of an attempt before its rule is.
struct Typed {
    actor: u32,
    targets: Vec<u32>,
    /// What follows `vs` and is nobody's name.
    to_beat: Vec<String>,
    subject: Option<SmolStr>,
    /// With a number to beat as `difficulty`.
    given: Inputs,
    added: Inputs,
    title: Option<SmolStr>,
    version: Version,
}

impl Typed {
    fn fits(&self, rule: &Rule, attempt: &Attempt) -> bool {
        let is_to_beat = |word: &String| rule.number_to_beat().is_some() && is_number_to_beat(rule, word);
        attempt.with.inputs.iter().all(|(name, _)| rule.input(name).is_some()) && self.to_beat.iter().all(is_to_beat)
    }
}

impl<'a> Campaign<'a> {
    /// With `as_known`, it goes by what players know, and looks up no name.
    pub fn meant(&self, actor: &Character, attempt: &Attempt, as_known: bool) -> Result<Meant<'a>> {
        let mut typed = self.typed(actor, attempt, as_known)?;
        let (mut names, mut own) = (Vec::new(), None);
        let (spelling, has_words) = attempt.skill.split_once('/').map_or((&*attempt.skill, true), |id| (id.1, false));
        let mut rule = match self.rule_by_id(&attempt.skill)? {
            Some(rule) => rule,
            None => {
                let spelt = self.spelt(actor.id, spelling, has_words)?;
                own = if let Spelt::Own(own) = &spelt { Some(own.clone()) } else { None };
                self.follow(spelt, &mut typed, &mut names)?
            }
        };
        let mut skill = names.into_iter().rfind(|name| self.uses_of(name).next().is_some());
        if let Some(bare) = skill.as_ref().filter(|_| !typed.fits(rule, attempt))
            && let Some(usage) = self.use_that_fits(bare, &typed, attempt)?
        {
            typed.added.0.retain(|(name, _)| usage.input(name).is_some());
            (rule, typed.title, skill) = (usage, None, None);
        }
        let title = typed.title.unwrap_or_else(|| rule.title.clone());
        Ok(Meant { rule, subject: typed.subject, inputs: typed.added, title, own, skill })
    }

    fn typed(&self, actor: &Character, attempt: &Attempt, as_known: bool) -> Result<Typed> {
        let (mut targets, mut to_beat) = (Vec::new(), Vec::new());
        for who in &attempt.with.against {
            let pieces = match who {
                Who::Typed(text) if as_known || !self.is_name(text)? => {
                    text.split(',').map(|own| own.trim().into()).collect()
                }
                _ => vec![who.clone()],
            };
            for piece in pieces {
                let is_number = matches!(&piece, Who::Typed(text) if signed_number(text).is_some());
                let is_guess = as_known && matches!(piece, Who::Typed(_));
                let named = if is_number || is_guess { None } else { self.group(&piece).ok() };
                match named {
                    Some(members) => targets.extend(ids(&members)),
                    None => to_beat.extend(Some(piece.to_string()).filter(|text| !text.is_empty())),
                }
            }
        }
        let mut given = attempt.with.inputs.clone();
        to_beat.first().inspect(|number| given.push(Role::Difficulty.name(), number.as_str()));
        let (subject, version) = (attempt.how.subject.as_deref().map(subject).transpose()?, Version::of(as_known));
        Ok(Typed { actor: actor.id, targets, to_beat, subject, given, added: Inputs::default(), title: None, version })
    }

    /// Goes from word to word until it reaches a rule. `names` gets each name on the way.
    fn follow(&self, mut spelt: Spelt, typed: &mut Typed, names: &mut Vec<SmolStr>) -> Result<&'a Rule> {
        loop {
            let (word, name) = match spelt {
                Spelt::Own(own) => match self.book.word_for_subjects(own.family())? {
                    Some(word) => (Some(word), own.subject),
                    None => return self.own_rule(own, typed),
                },
                Spelt::Name(name) if names.contains(&name) => (None, name),
                Spelt::Name(name) => {
                    names.push(name.clone());
                    (self.book.word(&name)?, name)
                }
            };
            spelt = match word.map(|word| self.meaning(word, &name, typed)).transpose()?.flatten() {
                Some(next) => Spelt::Name(next),
                None => match self.spelt(typed.actor, &name, false)? {
                    Spelt::Name(name) => return self.book.rule(&name),
                    Spelt::Own(own) => return self.own_rule(own, typed),
                },
            };
        }
    }

    /// A skill that no word leads from is its rule's subject.
    fn own_rule(&self, own: OwnSkill, typed: &mut Typed) -> Result<&'a Rule> {
        self.take_subject(own.subject.clone(), typed)?;
        if own.rule == self.sheet.check {
            typed.title = Some(titled(&own.subject).collect());
        }
        self.book.rule(&own.rule)
    }

    fn take_subject(&self, subject: SmolStr, typed: &mut Typed) -> Result<()> {
        match typed.subject.replace(subject.clone()).filter(|other| *other != subject) {
            Some(other) => {
                refuse!(BadInput, "this check is on {}, so it cannot be on {} too", quoted(&subject), quoted(&other))
            }
            None => Ok(()),
        }
    }

    /// The name that the word's first fitting meaning leads to.
    fn meaning(&self, word: &Word, name: &str, typed: &mut Typed) -> Result<Option<SmolStr>> {
        let cast = Cast { actors: &[typed.actor], targets: &typed.targets, subject: typed.subject.as_deref() };
        let given: Inputs =
            typed.given.iter().chain(typed.added.iter()).map(|(name, own)| (name, own.clone())).collect();
        let (mut frame, mut reader) = (cast.frame(word.slots), Reader::new(self, typed.version));
        (frame[word.slot], reader.given) = (Value::word(name), Some(&given));
        for (when, sense) in &word.meanings {
            if !when.as_ref().map_or(Ok(true.into()), |when| or_null(eval(when, &mut frame, &mut reader)))?.holds() {
                continue;
            }
            let (next, inputs, title) = match sense {
                Sense::Means { name, inputs, title } => (name, inputs, title),
                Sense::Refusal(text) => {
                    return Err(Error::new(ErrorKind::BadInput, eval(text, &mut frame, &mut reader)?.in_words()));
                }
            };
            for (input, value) in inputs {
                reader.input = input;
                match (eval(value, &mut frame, &mut reader)?, input.as_str()) {
                    (Value::Null, _) => {}
                    (value, "subject") => self.take_subject(subject(&value.to_string())?, typed)?,
                    (value, _) => typed.added.push(input, value),
                }
            }
            let of_word = (*next == self.sheet.check).then(|| titled(name).collect());
            typed.title = title.clone().or(of_word).or(typed.title.take());
            return Ok(Some(next.clone()));
        }
        Ok(None)
    }

    pub(crate) fn uses_of(&self, skill: &str) -> impl Iterator<Item = &'a str> {
        self.book.rule_names().filter(move |name| name.split_once('.').is_some_and(|(own, _)| own == skill))
    }

    fn uses_where(&self, skill: &str, fits: impl Fn(&Rule) -> bool) -> Result<Vec<&'a Rule>> {
        let uses = self.uses_of(skill).map(|name| self.book.rule(name)).collect::<Result<Vec<_>>>()?;
        Ok(uses.into_iter().filter(|usage| usage.retired.is_none() && fits(usage)).collect())
    }

    /// An input, or a word to beat, that only one of a skill's uses takes picks that use.
    fn use_that_fits(&self, skill: &str, typed: &Typed, attempt: &Attempt) -> Result<Option<&'a Rule>> {
        match &self.uses_where(skill, |usage| typed.fits(usage, attempt))?[..] {
            several @ [_, _, ..] => {
                let uses = listed(several.iter().map(|usage| quoted(&self.short_name(usage))), "or");
                refuse!(BadInput, "that fits several uses of {}; type {uses}", String::from_iter(titled(skill)))
            }
            one_or_none => Ok(one_or_none.first().copied()),
        }
    }

    /// The uses of a skill that take these targets, or a number to beat in their place.
    pub(crate) fn uses_that_fit(&self, skill: &str, targets: usize, has_number: bool) -> Result<Vec<SmolStr>> {
        let fits = |usage: &Rule| {
            let table = &usage.at_table;
            let is_left_to_clock = matches!(table.left_to, Some((_, None)));
            targets <= table.most_targets && (!has_number || usage.number_to_beat().is_some()) && !is_left_to_clock
        };
        Ok(self.uses_where(skill, fits)?.into_iter().map(|usage| self.short_name(usage)).collect())
    }

    /// A use's own word, if nothing else answers to it, and otherwise its whole name.
    fn short_name(&self, usage: &Rule) -> SmolStr {
        let short = usage.name().split_once('.').map_or(usage.name(), |(_, own)| own);
        let answers = |name: &&str| name.rsplit('.').next() == Some(short);
        let is_unique = self.book.rule_names().filter(answers).count() == 1;
        if is_unique { short } else { usage.name() }.into()
    }
}
