use super::narrator::Narrator;
use super::secrecy::Secrecy;
use super::{Answer, Effect, OpenPart, Pause, Played};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::named::Named;
use crate::base::wording::sentence_case;
use crate::dice::{DiceSource, Tray};
use crate::program::{Act, Expr, Host, Remember, Rule, Slot, Statement, eval, holds, slots};
use crate::value::Value;

#[derive(Clone, Default)]
pub struct Options<'a> {
    /// Passes over every `forbid`.
    pub force: bool,
    /// How many pauses to pass before waiting at one. With none, the rule runs to its end.
    pub pauses: Option<usize>,
    /// Stops the procedure at that pause, instead of waiting there.
    pub stop: bool,
    /// The inputs that players may not learn.
    pub hidden: Option<&'a [Slot]>,
    /// The actor is an NPC.
    pub by_npc: bool,
    /// The hidden inputs are stand-ins, so the rule goes only as far as the actor's total.
    pub unjudged: bool,
}

pub fn play<'a>(rule: &'a Rule, frame: Vec<Value>, dice: &mut dyn DiceSource, options: &Options) -> Result<Played<'a>> {
    let mut run = Run {
        rule,
        frame,
        options,
        narrator: Narrator::new(Tray::new(dice), &rule.slot_names),
        secrecy: options.hidden.map(|hidden| Secrecy::new(rule, hidden, options.by_npc)),
        told: vec![],
        effects: vec![],
        pauses_met: 0,
        resumed_at: (0, 0),
    };
    run.narrator.lines.push(rule.heading.clone());
    run.narrator.lines.extend(rule.house_rules.iter().map(|change| format!("House rule: {change}")));
    run.mark_lines(false);
    run.block(&rule.body).and_then(|flow| run.finish(flow)).map_err(|fault| rule.locate(fault))
}

enum Flow<'a> {
    Next,
    Break,
    Stop,
    Wait(&'a Expr, Option<&'a Expr>),
}

/// A consequence in words, with its place in the rule.
struct Told {
    order: usize,
    text: String,
    hidden: bool,
}

struct Run<'a: 'r, 'r> {
    rule: &'a Rule,
    frame: Vec<Value>,
    options: &'r Options<'r>,
    narrator: Narrator<'r>,
    secrecy: Option<Secrecy<'a>>,
    told: Vec<Told>,
    effects: Vec<Effect>,
    pauses_met: usize,
    resumed_at: (usize, usize),
}

impl<'a> Run<'a, '_> {
    fn hides(&self, expr: &Expr) -> bool {
        self.secrecy.as_ref().is_some_and(|secrecy| secrecy.hides(expr))
    }

    fn mark_lines(&mut self, hidden: bool) {
        if let Some(secrecy) = &mut self.secrecy {
            secrecy.mark_lines(&self.narrator, hidden);
        }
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
            if self.options.unjudged
                && self.secrecy.as_ref().is_some_and(|secrecy| secrecy.would_judge(act, &self.frame))
            {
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
        self.mark_lines(hidden);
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
                    secrecy.mark_lines(&self.narrator, hidden);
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
            Act::Say(text) => {
                let line = self.text(text)?;
                self.narrator.say(line)?;
                self.mark_lines(self.hides(text));
            }
            _ => return self.rare_statement(act),
        }
        Ok(Flow::Next)
    }

    fn rare_statement(&mut self, act: &'a Act) -> Result<Flow<'a>> {
        match act {
            Act::Refuse { kind: ErrorKind::Forbidden, text, .. } if self.options.force => {
                let line = format!("Overruled: {}", self.text(text)?);
                self.narrator.say(line)?;
                self.mark_lines(true);
            }
            Act::Refuse { kind, text, inputs } => {
                return Err(Error::new(*kind, self.text(text)?).about(inputs.iter().cloned()));
            }
            &Act::Need(slot) => self.rule.need(slot, &self.frame[slot])?,
            Act::Tell(order, text) => {
                let told = Told { order: *order, text: self.text(text)?, hidden: self.hides(text) };
                self.narrator.spend(told.text.len())?;
                self.told.push(told);
            }
            Act::Remember(remember) => self.remember(remember)?,
            Act::Pause { text, chance, stopped } => {
                let Some(to_pass) = self.options.pauses else { return Ok(Flow::Next) };
                self.pauses_met += 1;
                if self.pauses_met > to_pass && !self.options.stop {
                    return Ok(Flow::Wait(text, chance.as_ref()));
                }
                if self.pauses_met <= to_pass + 1 {
                    self.resumed_at = (self.narrator.lines.len(), self.effects.len());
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
    fn remember(&mut self, Remember { place, keys, change, value, lasting }: &Remember) -> Result<()> {
        if self.frame[slots::ACTOR].is_null() {
            return Ok(());
        }
        let hidden =
            keys.iter().chain([value]).chain(lasting.iter().map(|lasting| &lasting.1)).any(|part| self.hides(part));
        let keys = keys.iter().map(|key| self.eval(key)).collect::<Result<Vec<_>>>()?;
        if !keys.iter().any(Value::is_null) {
            let lasting =
                lasting.as_ref().map(|(kind, amount)| Ok((*kind, self.eval(amount)?.whole()?))).transpose()?;
            let effect =
                Effect { place: place.clone(), keys, change: *change, value: self.eval(value)?, lasting, hidden };
            self.narrator.spend(1000)?;
            self.effects.push(effect);
        }
        Ok(())
    }

    fn finish(mut self, flow: Flow<'a>) -> Result<Played<'a>> {
        let rule = self.rule;
        let (result, open_result, pause) = match flow {
            _ if self.options.unjudged => {
                let total = Some(&self.frame[slots::TOTAL])
                    .filter(|total| !total.is_null() && !self.hides(&Expr::Slot(slots::TOTAL)));
                let line = total.map_or("Thrown".to_owned(), |total| format!("Total {total}"))
                    + ". The game master has yet to judge it.";
                (self.frame[slots::OUTCOME], self.frame[slots::SUCCESS]) = (Value::word("unjudged"), Value::Null);
                rule.values.iter().for_each(|value| self.frame[value.slot] = Value::Null);
                self.effects.clear();
                (line.clone(), Some(line), None)
            }
            Flow::Wait(text, chance) => {
                (self.frame[slots::OUTCOME], self.frame[slots::SUCCESS]) = (Value::word("paused"), Value::Null);
                let line = self.text(text)?;
                let open = if self.hides(text) { "Paused.".to_owned() } else { line.clone() };
                (line, Some(open), Some(Pause { chance, frame: self.frame.clone() }))
            }
            _ => {
                let headline = self.headline()?;
                let open = self.secrecy.is_some().then(|| {
                    let headline = match &rule.headline {
                        Some(text) if self.hides(text) => sentence_case(&self.frame[slots::OUTCOME].to_string()),
                        _ => headline.clone(),
                    };
                    result_line(headline, self.told.iter().filter(|told| !told.hidden))
                });
                (result_line(headline, self.told.iter()), open, None)
            }
        };
        let Self { mut frame, mut narrator, effects, resumed_at, secrecy, .. } = self;
        narrator.lines.push(result);
        let mut take = |slot: Slot| std::mem::take(&mut frame[slot]);
        let answer = Answer {
            rule: rule.id.clone(),
            outcome: take(slots::OUTCOME).as_str().unwrap_or_default().into(),
            success: take(slots::SUCCESS).as_bool(),
            total: take(slots::TOTAL),
            values: Named(rule.values.iter().map(|value| (value.name.clone(), take(value.slot))).collect()),
            dice: narrator.tray.finish()?,
            explanation: narrator.lines,
        };
        let open = secrecy.zip(open_result).map(|(secrecy, result)| OpenPart {
            total: !secrecy.is_hidden(slots::TOTAL),
            lines: secrecy.lines,
            throws: secrecy.throws,
            result,
        });
        Ok(Played { answer, effects, pause, resumed_at, open })
    }

    /// The first words of the result. It also puts into words the values that came to something.
    fn headline(&mut self) -> Result<String> {
        let rule = self.rule;
        let Value::Word(outcome) = self.frame[slots::OUTCOME].clone() else { return Err(rule.no_outcome()) };
        for value in &rule.values {
            if let Some(text) = value.text.as_ref().filter(|_| !self.frame[value.slot].is_nothing()) {
                let hidden =
                    self.hides(text) || self.secrecy.as_ref().is_some_and(|secrecy| secrecy.is_hidden(value.slot));
                let told = Told { order: value.order, text: self.text(text)?, hidden };
                self.told.push(told);
            }
        }
        self.told.sort_by_key(|told| told.order);
        rule.headline.as_ref().map_or_else(|| Ok(sentence_case(&outcome)), |headline| self.text(headline))
    }
}

/// "Success: food for 2 days. It takes 1 hour." Clauses follow the headline; sentences, which end in a stop, follow them.
fn result_line<'t>(mut line: String, told: impl Iterator<Item = &'t Told> + Clone) -> String {
    let texts = told.map(|told| told.text.as_str()).filter(|text| !text.is_empty());
    let is_sentence = |text: &&str| text.ends_with(['.', '!', '?']);
    for (index, clause) in texts.clone().filter(|text| !is_sentence(text)).enumerate() {
        line.extend([if index == 0 { ": " } else { "; " }, clause]);
    }
    line.push('.');
    texts.filter(is_sentence).for_each(|sentence| line.extend([" ", sentence]));
    line
}
