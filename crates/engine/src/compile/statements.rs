use super::calls::check_count;
use super::contents::Space;
use super::expressions::listable;
use super::scope::{Binding, Compiler, Mode, check_room};
use super::types::{Type, Typed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::source::Span;
use crate::base::wording::{quoted, suggestion};
use crate::program::{Act, Expr, Look, Op, Output, Remember, Say, SayKind, Slot, Statement, slots};
use crate::syntax::tree::{self, Action, Change, Item, Name};
use crate::value::{Function, Operator, Value};

impl Compiler<'_> {
    pub fn block(&mut self, statements: &[tree::Statement]) -> Result<Vec<Statement>> {
        let (outer, mut out) = (self.scope.len(), Vec::new());
        self.statements(statements, &mut out)?;
        self.scope.truncate(outer);
        Ok(out)
    }

    pub fn statements(&mut self, statements: &[tree::Statement], out: &mut Vec<Statement>) -> Result<()> {
        for &tree::Statement { ref action, span } in statements {
            let act = self.measured(span, |this| this.statement(action, span, out))?;
            out.extend(act.map(|act| Statement { act, span }));
        }
        Ok(())
    }

    fn statement(&mut self, action: &Action, span: Span, out: &mut Vec<Statement>) -> Result<Option<Act>> {
        Ok(Some(match action {
            Action::Let { name, value, open } => {
                let Typed { expr, ty } = self.expr(value)?;
                let slot = self.declare(name, ty, true)?;
                self.variables[slot].open = *open;
                Act::Set(slot, expr)
            }
            Action::Value { name, value, text, open } => self.value(name, value, text.as_deref(), *open)?,
            Action::Assign { name, operator, value } => self.assign(name, *operator, value)?,
            Action::If { condition, then, otherwise } => {
                let condition = self.typed(condition, Type::Flag)?;
                let read = self.inputs.iter().filter(|draft| condition.reads(|slot| slot == draft.input.slot));
                let outer = std::mem::replace(&mut self.guard, read.map(|draft| draft.input.name.clone()).collect());
                let then = self.branch(&condition, true, |this| this.block(then))?;
                let otherwise = self.branch(&condition, false, |this| this.block(otherwise))?;
                self.guard = outer;
                Act::If(condition, then, otherwise)
            }
            Action::For { name, list, body } => {
                let ((list, entry), outer) = (self.entries(list)?, self.scope.len());
                let slot = self.declare(name, entry, false)?;
                Act::For(slot, list, self.loop_body(body, None, outer)?)
            }
            Action::Repeat { body, until } => Act::Repeat(self.loop_body(body, until.as_ref(), self.scope.len())?),
            Action::Break if self.loops == 0 && !self.is_trial() => {
                return Err(Error::syntax(span, "`break` leaves a loop, and there is none here")
                    .with_hint("`stop` ends the rule"));
            }
            Action::Break => Act::Break,
            Action::Stop => Act::Stop,
            Action::End { success, outcome } => {
                let word = self.expr(outcome)?;
                let success = Act::Set(slots::SUCCESS, Expr::Const(success.map_or(Value::Null, Value::Flag)));
                out.extend([self.set(slots::OUTCOME, word, outcome.span)?, success].map(|act| Statement { act, span }));
                Act::Stop
            }
            Action::Refuse { text, by_the_game } => {
                let (text, inputs) = (self.telling(text)?, self.guard.clone());
                if !by_the_game {
                    return Ok(Some(Act::Refuse { kind: ErrorKind::BadInput, text, inputs }));
                }
                let overruled = Act::Say(Say { text: text.clone(), kind: SayKind::Overruled });
                let [overruled, refused] = [overruled, Act::Refuse { kind: ErrorKind::Forbidden, text, inputs }]
                    .map(|act| vec![Statement { act, span }]);
                Act::If(Expr::Slot(slots::FORCED), overruled, refused)
            }
            Action::Need(name) => self.need(name, span)?,
            Action::Takes { minutes, restless } => {
                let minutes = self.in_mode(Mode::Telling, |this| this.typed(minutes, Type::Number))?;
                Act::Takes { minutes, restless: *restless }
            }
            Action::Offer(parts) => self.offer(parts, span)?,
            Action::Recall { name, source, otherwise } => {
                return self.recall(name, source, otherwise.as_deref()).map(|()| None);
            }
            Action::Either(names) => return self.either(names, span, out).map(|()| None),
            &Action::Targets(most) => {
                let depth = self.splicing.len();
                self.targets = self.targets.filter(|&(_, own)| own <= depth).or(Some((most, depth)));
                return Ok(None);
            }
            Action::LeftTo { event, when } => return self.leave_to(event, when.as_ref()).map(|()| None),
            Action::SuggestUses => {
                self.at_table.suggests_uses = true;
                return Ok(None);
            }
            Action::Say { text, comparing, only_adjusted } => {
                let mut number = |side| self.in_mode(Mode::Telling, |this| this.typed(side, Type::Number));
                let kind = match comparing.as_deref() {
                    Some([total, against]) => SayKind::Comparison(Box::new([number(total)?, number(against)?])),
                    None if *only_adjusted => SayKind::Adjusted,
                    None => SayKind::Plain,
                };
                Act::Say(Say { text: self.telling(text)?, kind })
            }
            Action::Tell(text) => Act::Tell(self.next_told(), self.telling(text)?),
            Action::Remember(remember) => Act::Remember(Box::new(self.remember(remember)?)),
            Action::Pause { text, chance, stopped } => {
                let chance = chance.as_ref().map(|chance| self.typed(chance, Type::Flag)).transpose()?;
                let act = (self.telling(text)?, self.block(stopped)?);
                if !matches!(act.1.last(), Some(Statement { act: Act::Stop | Act::Break, .. })) {
                    return Err(Error::syntax(span, "the `else` of a pause must end the rule or its loop")
                        .with_hint("end it with `break`, `stop` or `fail`"));
                }
                Act::Pause { text: act.0, chance, stopped: act.1 }
            }
            Action::Mark(mark) => {
                self.mark(mark, self.splicing.last().copied().unwrap_or_default());
                let Some(when) = &mark.when else { return Ok(None) };
                self.weigh(mark.text.len() / 100, span)?;
                let say = Act::Say(Say {
                    text: Expr::Const(Value::Text(mark.text.clone())),
                    kind: SayKind::Ruling(mark.kind),
                });
                Act::If(
                    self.in_mode(Mode::Telling, |this| this.typed(when, Type::Flag))?,
                    vec![Statement { act: say, span }],
                    vec![],
                )
            }
            Action::Use { part, arguments } => return self.use_part(part, arguments, out).map(|()| None),
            Action::Input(input) => return self.input(input).map(|()| None),
            Action::Example(_) | Action::Secret | Action::Retired(_) | Action::Also(_) => {
                match action {
                    Action::Example(example) => {
                        self.weigh(example.inputs.len() + example.dice.len() + example.expected.len(), span)?;
                        self.examples.push(example.clone());
                    }
                    Action::Secret => self.secret = true,
                    _ if self.splicing.len() > 1 => {
                        return Err(Error::syntax(span, "this belongs in the rule itself, not in a part"));
                    }
                    Action::Retired(successor) => self.retired = Some(successor.clone()),
                    _ => {}
                }
                return Ok(None);
            }
        }))
    }

    fn next_told(&mut self) -> usize {
        self.told += 1;
        self.told
    }

    fn loop_body(
        &mut self,
        body: &[tree::Statement],
        until: Option<&tree::Expr>,
        outer: usize,
    ) -> Result<Vec<Statement>> {
        let mut out = Vec::new();
        self.loops += 1;
        self.statements(body, &mut out)?;
        self.loops -= 1;
        if let Some(until @ &tree::Expr { span, .. }) = until {
            let act = Act::If(self.typed(until, Type::Flag)?, vec![Statement { act: Act::Break, span }], vec![]);
            out.push(Statement { act, span });
        }
        self.scope.truncate(outer);
        Ok(out)
    }

    fn set(&mut self, slot: Slot, value: Typed, span: Span) -> Result<Act> {
        if slot == slots::OUTCOME {
            Type::Word(None).expect(&value.ty, span)?;
        }
        self.variables[slot].ty = self.variables[slot].ty.or(&value.ty, span)?;
        Ok(Act::Set(slot, value.expr))
    }

    fn assign(&mut self, name: &Name, operator: Option<Operator>, value: &tree::Expr) -> Result<Act> {
        let slot = match self.local(&name.text) {
            Some(Binding::Variable(slot)) if self.variables[slot].mutable => slot,
            Some(_) => {
                let error = Error::syntax(name.span, format!("`{}` cannot be changed", name.text));
                return Err(error.with_hint("copy it with `let`, or declare a `value` of that name"));
            }
            None => return Err(self.unknown(&name.text, name.span)),
        };
        let mut typed = self.expr(value)?;
        if let (Some(Operator::Add), Type::List(_)) = (operator, &self.variables[slot].ty) {
            let longer = Expr::Node(Op::Apply(Function::Append), vec![Expr::Slot(slot), typed.expr], value.span);
            typed = Typed::new(longer, Type::List(listable(&typed.ty, value.span)?.clone().into()));
        } else if let Some(operator) = operator {
            typed = self.binary(operator, [self.read(slot), typed], [name.span, value.span])?;
        }
        self.set(slot, typed, value.span)
    }

    fn value(&mut self, name: &Name, value: &tree::Expr, text: Option<&tree::Expr>, open: bool) -> Result<Act> {
        let typed = self.expr(value)?;
        let index = match self.values.iter().position(|own| own.name == name.text) {
            Some(index) => index,
            None => {
                check_room(self.values.len(), "values", name.span)?;
                let (slot, order) = (self.declare(name, Type::Any, true)?, self.next_told());
                self.values.push(Output {
                    name: name.text.clone(),
                    slot,
                    text: None,
                    order,
                    words: vec![],
                    common: self.common,
                });
                self.values.len() - 1
            }
        };
        let slot = self.values[index].slot;
        self.scope.push((name.text.clone(), Binding::Variable(slot)));
        self.variables[slot].open |= open;
        let act = self.set(slot, typed, value.span)?;
        if let Some(text) = text {
            self.values[index].text = Some(self.telling(text)?);
        }
        Ok(act)
    }

    fn use_part(&mut self, part: &Name, arguments: &[tree::Expr], out: &mut Vec<Statement>) -> Result<()> {
        let Some(index) = self.book.find(Space::Part, &part.text) else {
            let hint = suggestion(&part.text, self.book.names(Space::Part));
            return Err(Error::syntax(part.span, format!("there is no part {}", quoted(&part.text))).with_hint(hint));
        };
        let mut values = Vec::new();
        for argument in arguments {
            let mut typed = self.expr(argument)?;
            // The part may change what the argument reads, so it gets a copy.
            if !matches!(typed.expr, Expr::Const(_))
                && !matches!(typed.expr, Expr::Slot(slot) if !self.variables[slot].mutable)
            {
                let slot = self.variable("", typed.ty.clone(), true);
                let act = Act::Set(slot, std::mem::replace(&mut typed.expr, Expr::Slot(slot)));
                out.push(Statement { act, span: argument.span });
                values.push(Binding::Variable(slot));
            } else {
                values.push(Binding::Fixed(typed));
            }
        }
        self.splice_part(index, part, values, out)
    }

    pub fn splice_part(
        &mut self,
        index: usize,
        part: &Name,
        arguments: Vec<Binding>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let Item::Part { parameters, gives, body, common } = &self.book.declaration(index).item else { return Ok(()) };
        check_count(part, parameters.len(), arguments.len())?;
        let (first, outer) = (self.scope.len(), self.common);
        self.common |= common;
        self.scope.extend(parameters.iter().map(|name| name.text.clone()).zip(arguments));
        self.splice(index, part.span, |this| this.statements(body, out))?;
        // What the part declared stays in view; its arguments do not.
        self.scope.drain(first..first + parameters.len());
        if let Some(gives) = gives {
            let mut own = self.scope.split_off(first);
            if let Some(lacking) = gives.iter().find(|name| own.iter().all(|own| own.0 != name.text)) {
                return Err(Error::syntax(lacking.span, format!("this part never declares `{}`", lacking.text)));
            }
            own.retain(|own| gives.iter().any(|name| name.text == own.0));
            self.scope.append(&mut own);
        }
        self.common = outer;
        Ok(())
    }

    fn remember(&mut self, remember: &tree::Remember) -> Result<Remember> {
        let tree::Remember { place, change, value, lasting, then } = remember;
        let then = then.as_ref().map(|rule| self.book.rule_named(rule)).transpose()?;
        let Typed { expr, ty } = self.in_mode(Mode::Source, |this| this.keys_in_view(place))?;
        let is_place = |look: &Look| match look {
            Look::Matching(..) => *change == Change::Forget,
            other => matches!(other, Look::Field | Look::Memory(_)),
        };
        let (true, Expr::Node(Op::Look(look), keys, _)) = (expr.looks(is_place), expr) else {
            return Err(Error::syntax(place.span, "only a memory or a sheet's field can be remembered")
                .with_hint("write `name(actor)` or `actor.name`"));
        };
        if keys.iter().any(|key| key.any(&mut |inner| matches!(inner, Expr::Node(Op::Look(_), ..)))) {
            return Err(Error::syntax(place.span, "a rule reads sheets and memories only through its inputs"));
        }
        self.in_mode(Mode::Telling, |this| {
            let typed = this.expr(value)?;
            match (change, &ty) {
                (Change::Lift, _) => Type::Word(None).expect(&typed.ty, value.span)?,
                (Change::Set | Change::Forget, _) => this.comparable(&ty, &typed.ty, value.span)?,
                (_, Type::List(entry)) => this.comparable(entry, &typed.ty, value.span)?,
                (_, Type::Any) => {}
                (_, Type::Number | Type::Word(Some(_))) => Type::Number.expect(&typed.ty, value.span)?,
                _ => return Err(Error::syntax(place.span, format!("{} cannot be added to; use `=`", ty.noun()))),
            }
            let lasting =
                lasting.as_ref().map(|(kind, amount)| Ok((*kind, this.typed(amount, Type::Number)?))).transpose()?;
            Ok(Remember { place: look, keys, change: *change, value: typed.expr, lasting, then })
        })
    }

    /// The place of a `remember` names a memory as a source does, but its keys are worked out as the rule runs.
    fn keys_in_view(&mut self, place: &tree::Expr) -> Result<Typed> {
        let mutable: Vec<bool> =
            self.variables.iter_mut().map(|variable| std::mem::take(&mut variable.mutable)).collect();
        let typed = self.expr(place);
        self.variables.iter_mut().zip(mutable).for_each(|(variable, mutable)| variable.mutable = mutable);
        typed
    }
}
