use super::explanation::{Comparison, Headline, MarkedExplanation, MarkedStep, Step, write_consequences};
use super::narrator::Narrator;
use super::secrecy::{Hidden, Secrecy};
use super::{Aftermath, Answer, Effect, Pause, Played};
use crate::base::error::{Error, Result};
use crate::base::named::Named;
use crate::base::wording::sentence_case;
use crate::dice::{DiceSource, DiceThrower};
use crate::program::{Act, Expr, Host, Kind, Remember, Rule, Say, SayKind, Slot, Statement, eval, holds, slots};
use crate::value::{Function, Value};

/// How far a procedure goes.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// How many pauses to pass before waiting at one. With none, the rule runs to its end.
    pub pauses: Option<usize>,
    /// Stops the procedure at that pause, instead of waiting there.
    pub stop: bool,
}

pub fn play<'a>(rule: &'a Rule, frame: Vec<Value>, dice: &mut dyn DiceSource, options: &Options) -> Result<Played<'a>> {
    let mut run = Run::new(rule, frame, dice, *options, None);
    run.play_out().and_then(|(headline, pause)| run.into_played(headline, pause)).map_err(|fault| rule.locate(fault))
}

/// As [`play`], with the explanation as typed steps too, each marked as open or hidden.
pub fn play_in_steps<'a>(
    rule: &'a Rule,
    frame: Vec<Value>,
    dice: &mut dyn DiceSource,
    options: &Options,
    hidden: &Hidden,
) -> Result<(Played<'a>, MarkedExplanation)> {
    let mut run = Run::new(rule, frame, dice, *options, Some(hidden));
    let played = run.play_out().and_then(|(headline, pause)| {
        let explanation = run.marked_explanation(&headline, pause.is_some());
        Ok((run.into_played(headline, pause)?, explanation))
    });
    played.map_err(|fault| rule.locate(fault))
}

/// For faces that were given to a check that threw no dice.
pub fn why_unthrown(result: &str) -> String {
    format!("leave out the faces, since it is settled without them. {result}")
}

enum Flow<'a> {
    Next,
    Break,
    Stop,
    Wait(&'a Expr, Option<&'a Expr>),
}

/// A consequence in words, with its place in the rule.
struct Consequence {
    order: usize,
    text: String,
    hidden: bool,
}

struct Run<'a: 'r, 'r> {
    rule: &'a Rule,
    frame: Vec<Value>,
    options: Options,
    narrator: Narrator<'r>,
    secrecy: Option<Secrecy<'a>>,
    told: Vec<Consequence>,
    effects: Vec<Effect>,
    aftermath: Aftermath,
    pauses_met: usize,
    resumed_at: (usize, usize),
    headline_is_hidden: bool,
}

impl<'a: 'r, 'r> Run<'a, 'r> {
    fn new(
        rule: &'a Rule,
        frame: Vec<Value>,
        dice: &'r mut dyn DiceSource,
        options: Options,
        hidden: Option<&Hidden>,
    ) -> Self {
        Self {
            rule,
            frame,
            options,
            narrator: Narrator::new(DiceThrower::new(dice), &rule.slot_names, hidden.is_some()),
            secrecy: hidden.map(|hidden| Secrecy::new(rule, hidden)),
            told: vec![],
            effects: vec![],
            aftermath: Aftermath::default(),
            pauses_met: 0,
            resumed_at: (0, 0),
            headline_is_hidden: false,
        }
    }

    fn hides(&self, expr: &Expr) -> bool {
        self.secrecy.as_ref().is_some_and(|secrecy| secrecy.hides(expr))
    }

    #[inline]
    fn eval(&mut self, expr: &Expr) -> Result<Value> {
        eval(expr, &mut self.frame, &mut self.narrator)
    }

    fn text(&mut self, text: &Expr) -> Result<String> {
        self.narrator.text(text, &mut self.frame)
    }

    fn block(&mut self, statements: &'a [Statement]) -> Result<Flow<'a>> {
        *self.narrator.steps() += statements.len() as u64;
        for Statement { act, span } in statements {
            if self.secrecy.as_ref().is_some_and(|secrecy| secrecy.would_judge(act, &self.frame)) {
                return Ok(Flow::Stop);
            }
            match self.statement(act).map_err(|fault| fault.at(*span))? {
                Flow::Next => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    /// Runs the bodies that an expression chooses between, keeping them as secret as it is.
    fn steered(
        &mut self,
        by: &Expr,
        bodies: &[&[Statement]],
        run: impl FnOnce(&mut Self) -> Result<Flow<'a>>,
    ) -> Result<Flow<'a>> {
        let hidden = self.hides(by);
        self.narrator.mark(hidden);
        let Some(secrecy) = self.secrecy.as_mut().filter(|secrecy| hidden && !secrecy.steered) else {
            return run(self);
        };
        secrecy.steer(bodies, &self.frame);
        let flow = run(self);
        self.secrecy.iter_mut().for_each(|secrecy| secrecy.steered = false);
        flow
    }

    fn statement(&mut self, act: &'a Act) -> Result<Flow<'a>> {
        match act {
            &Act::Set(slot, ref value) => {
                self.frame[slot] = if self.rule.itemised[slot] {
                    self.narrator.itemise(slot, value, &mut self.frame)?
                } else {
                    self.eval(value)?
                };
                if let Some(secrecy) = &mut self.secrecy {
                    let hidden = secrecy.hides(value);
                    self.narrator.mark(hidden);
                    secrecy.set(slot, hidden, &self.frame[slot]);
                }
            }
            Act::If(condition, then, otherwise) => {
                let taken = if holds(condition, &mut self.frame, &mut self.narrator)? { then } else { otherwise };
                return self.steered(condition, &[then, otherwise], |this| this.block(taken));
            }
            &Act::For(slot, ref list, ref body) => {
                let (entries, hidden) = (self.eval(list)?, self.hides(list));
                self.secrecy.iter_mut().for_each(|secrecy| secrecy.set(slot, hidden, &Value::Null));
                return self.steered(list, &[body], |this| {
                    this.turns(body, entries.entries().iter().map(|entry| Some((slot, entry))))
                });
            }
            Act::Repeat(body) => return self.turns(body, std::iter::repeat(None)),
            Act::Break => return Ok(Flow::Break),
            Act::Stop => return Ok(Flow::Stop),
            Act::Say(say) => self.say(say)?,
            _ => return self.rare_statement(act),
        }
        Ok(Flow::Next)
    }

    fn say(&mut self, Say { text, kind }: &Say) -> Result<()> {
        let (line, mut hidden) = (self.text(text)?, self.hides(text));
        match kind {
            SayKind::Comparison(sides) if self.narrator.steps.is_some() => {
                hidden |= sides.iter().any(|side| self.hides(side));
                let (total, against) = (self.eval(&sides[0])?, self.eval(&sides[1])?);
                self.narrator.add(Step::Comparison(Comparison { total, against, text: line }))?;
            }
            SayKind::Adjusted if !self.narrator.has_listed_several() => {}
            SayKind::Plain | SayKind::Adjusted | SayKind::Comparison(_) => self.narrator.say(line)?,
            SayKind::Ruling(kind) => self.narrator.add(Step::Ruling(*kind, line.into()))?,
            SayKind::Overruled => {
                hidden = true;
                self.narrator.add(Step::Overruled(line))?;
            }
        }
        self.narrator.mark(hidden);
        Ok(())
    }

    fn rare_statement(&mut self, act: &'a Act) -> Result<Flow<'a>> {
        match act {
            Act::Refuse { kind, text, inputs } => {
                let is_open = self.secrecy.is_some() && !self.hides(text);
                return Err(Error::new(*kind, self.text(text)?).about(inputs.iter().cloned()).open_if(is_open));
            }
            &Act::Need(slot) => self.rule.need(slot, &self.frame[slot])?,
            Act::Tell(order, text) => {
                let told = Consequence { order: *order, text: self.text(text)?, hidden: self.hides(text) };
                self.narrator.spend(told.text.len())?;
                self.told.push(told);
            }
            Act::Remember(remember) => self.remember(remember)?,
            Act::Takes { .. } | Act::Offer(_) if self.frame[slots::ACTOR].is_null() => {}
            Act::Takes { minutes, restless } => {
                let minutes = Function::Ceil.apply(&[self.eval(minutes)?])?.whole()?;
                self.aftermath.minutes = self.aftermath.minutes.saturating_add(minutes.max(0));
                self.aftermath.restless |= restless;
            }
            Act::Offer(parts) => {
                let offer = [self.eval(&parts[0])?, self.eval(&parts[1])?, self.eval(&parts[2])?];
                self.narrator.spend(1000)?;
                self.aftermath.offers.push(offer);
            }
            Act::Pause { text, chance, stopped } => {
                let Some(to_pass) = self.options.pauses else { return Ok(Flow::Next) };
                self.pauses_met += 1;
                if self.pauses_met > to_pass && !self.options.stop {
                    return Ok(Flow::Wait(text, chance.as_ref()));
                }
                if self.pauses_met <= to_pass + 1 {
                    self.resumed_at = (self.narrator.lines.len() - 1, self.effects.len());
                }
                if self.pauses_met > to_pass {
                    return self.block(stopped);
                }
            }
            _ => unreachable!("`statement` runs the others"),
        }
        Ok(Flow::Next)
    }

    fn turns<'v>(
        &mut self,
        body: &'a [Statement],
        turns: impl Iterator<Item = Option<(Slot, &'v Value)>>,
    ) -> Result<Flow<'a>> {
        for turn in turns {
            self.narrator.step(2)?;
            if let Some((slot, entry)) = turn {
                self.frame[slot] = entry.clone();
            }
            match self.block(body)? {
                Flow::Next => {}
                Flow::Break => break,
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    /// With a key missing, as against a bare number, there is nobody and nothing to remember it by.
    fn remember(&mut self, Remember { place, keys, change, value, lasting, then }: &Remember) -> Result<()> {
        if self.frame[slots::ACTOR].is_null() {
            return Ok(());
        }
        let hidden =
            keys.iter().chain([value]).chain(lasting.iter().map(|lasting| &lasting.1)).any(|part| self.hides(part));
        let keys = keys.iter().map(|key| self.eval(key)).collect::<Result<Vec<_>>>()?;
        if !keys.iter().any(Value::is_null) {
            let lasting =
                lasting.as_ref().map(|(kind, amount)| Ok((*kind, self.eval(amount)?.whole()?))).transpose()?;
            let effect = Effect {
                place: place.clone(),
                keys,
                change: *change,
                value: self.eval(value)?,
                lasting,
                then: then.clone(),
                hidden,
            };
            self.narrator.spend(1000)?;
            self.effects.push(effect);
        }
        Ok(())
    }

    fn play_out(&mut self) -> Result<(Headline, Option<Pause<'a>>)> {
        let rule = self.rule;
        self.narrator.lines.push(rule.heading.clone());
        rule.house_rules.iter().try_for_each(|change| self.narrator.add(Step::HouseRule(change.clone())))?;
        self.narrator.mark(false);
        match self.block(&rule.body)? {
            _ if self.secrecy.as_ref().is_some_and(|secrecy| secrecy.unjudged) => Ok((self.leave_unjudged(), None)),
            Flow::Wait(text, chance) => {
                (self.frame[slots::OUTCOME], self.frame[slots::SUCCESS]) = (Value::word("paused"), Value::Null);
                self.headline_is_hidden = self.hides(text);
                self.told.clear();
                Ok((Headline::Sentence(self.text(text)?), Some(Pause { chance, frame: self.frame.clone() })))
            }
            _ => Ok((Headline::Outcome(self.headline()?), None)),
        }
    }

    /// Drops all that followed from the stand-in for the number to beat.
    fn leave_unjudged(&mut self) -> Headline {
        (self.frame[slots::OUTCOME], self.frame[slots::SUCCESS]) = (Value::word("unjudged"), Value::Null);
        self.rule.values.iter().for_each(|value| self.frame[value.slot] = Value::Null);
        self.effects.clear();
        self.aftermath = Aftermath::default();
        self.told.clear();
        let total = Some(&self.frame[slots::TOTAL]).filter(|total| !total.is_null() && !self.total_is_hidden());
        let made = total.map_or("Thrown".to_owned(), |total| format!("Total {total}"));
        Headline::Sentence(made + ". The game master has yet to judge it.")
    }

    fn total_is_hidden(&self) -> bool {
        self.secrecy.as_ref().is_some_and(|secrecy| secrecy.is_hidden(slots::TOTAL))
    }

    /// An outcome that is a word of a hidden input's own scale, such as an attitude, would give that input away.
    fn outcome_is_hidden(&self) -> bool {
        let Some(secrecy) = &self.secrecy else {
            return false;
        };
        let is_its_word =
            |kind: &Kind| matches!(kind, Kind::OneOf { choices } if choices.contains(&self.frame[slots::OUTCOME]));
        self.rule.inputs.iter().any(|input| secrecy.is_hidden(input.slot) && is_its_word(&input.kind))
    }

    fn marked_explanation(&mut self, headline: &Headline, is_paused: bool) -> MarkedExplanation {
        let mut steps = self.narrator.steps.take().unwrap_or_default();
        let told = |told: &Consequence| MarkedStep { step: Step::Consequence(told.text.clone()), hidden: told.hidden };
        steps.extend(self.told.iter().map(told));
        let outcome_is_hidden = self.outcome_is_hidden();
        let open_headline = match is_paused {
            true => Headline::Sentence("Paused.".to_owned()),
            false if outcome_is_hidden => Headline::Sentence("Only the game master knows what came of it.".to_owned()),
            false => Headline::Outcome(sentence_case(&self.frame[slots::OUTCOME].to_string())),
        };
        MarkedExplanation {
            steps,
            headline: headline.clone(),
            open_headline: (self.headline_is_hidden || outcome_is_hidden).then_some(open_headline),
            outcome_is_hidden,
            total_is_hidden: self.total_is_hidden(),
        }
    }

    fn into_played(self, headline: Headline, pause: Option<Pause<'a>>) -> Result<Played<'a>> {
        let Self { rule, mut frame, mut narrator, told, effects, aftermath, resumed_at, .. } = self;
        let is_unthrown = narrator.thrower.faces.is_empty();
        narrator.lines.push(match headline {
            Headline::Sentence(line) => line,
            Headline::Outcome(mut line) => {
                write_consequences(told.iter().map(|told| told.text.as_str()), &mut line);
                line
            }
        });
        let mut take = |slot: Slot| std::mem::take(&mut frame[slot]);
        let answer = Answer {
            rule: rule.id.clone(),
            outcome: take(slots::OUTCOME).as_str().unwrap_or_default().into(),
            success: take(slots::SUCCESS).as_bool(),
            total: take(slots::TOTAL),
            values: Named(rule.values.iter().map(|value| (value.name.clone(), take(value.slot))).collect()),
            dice: narrator.thrower.finish().map_err(|spare| match narrator.lines.last() {
                Some(result) if is_unthrown => spare.with_hint(why_unthrown(result)),
                _ => spare,
            })?,
            explanation: narrator.lines,
        };
        Ok(Played { answer, effects, aftermath, pause, resumed_at })
    }

    /// The first words of the result. It also puts into words the values that came to something.
    fn headline(&mut self) -> Result<String> {
        let rule = self.rule;
        let Value::Word(outcome) = self.frame[slots::OUTCOME].clone() else { return Err(rule.no_outcome()) };
        for value in &rule.values {
            if let Some(text) = value.text.as_ref().filter(|_| !self.frame[value.slot].is_nothing()) {
                let hidden =
                    self.hides(text) || self.secrecy.as_ref().is_some_and(|secrecy| secrecy.is_hidden(value.slot));
                let told = Consequence { order: value.order, text: self.text(text)?, hidden };
                self.told.push(told);
            }
        }
        self.told.retain(|told| !told.text.is_empty());
        self.told.sort_by_key(|told| told.order);
        self.headline_is_hidden = rule.headline.as_ref().is_some_and(|text| self.hides(text));
        rule.headline.as_ref().map_or_else(|| Ok(sentence_case(&outcome)), |headline| self.text(headline))
    }
}
