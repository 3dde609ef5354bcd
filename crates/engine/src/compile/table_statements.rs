//! The statements by which a rule meets a campaign, and what a campaign must know of a rule before playing it.

use smol_str::format_smolstr;

use super::contents::Space;
use super::inputs::Draft;
use super::scope::{Compiler, Mode, check_room};
use super::types::{Type, Typed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::source::Span;
use crate::program::{Act, AtTable, Expr, Input, Kind, Look, Op, Output, Slot, Statement, slots};
use crate::syntax::tree::{self, Name};
use crate::value::{Function, Operator, Value};

fn both(one: Expr, other: Expr, span: Span) -> Expr {
    Expr::Node(Op::If, vec![one, other, Expr::Const(false.into())], span)
}

fn differs(slot: Slot, from: Value, span: Span) -> Expr {
    Expr::Node(Op::Binary(Operator::NotEqual), vec![Expr::Slot(slot), Expr::Const(from)], span)
}

impl Compiler<'_> {
    /// An input that is only ever looked up.
    pub fn recall(&mut self, name: &Name, source: &tree::Expr, otherwise: Option<&tree::Expr>) -> Result<()> {
        check_room(self.inputs.len(), "inputs", name.span)?;
        let Typed { expr, mut ty } = self.in_mode(Mode::Source, |this| this.expr(source))?;
        let default = match (otherwise, &ty) {
            (Some(otherwise), _) => {
                let (value, own) = self.fixed(otherwise)?;
                ty = ty.or(&own, otherwise.span)?;
                value
            }
            (None, Type::Flag) => false.into(),
            (None, Type::List(_)) => Value::List([].into()),
            (None, _) => Value::Null,
        };
        // A part that is used twice recalls twice, and a campaign keeps each value by its name.
        let earlier =
            self.inputs.iter().filter(|own| own.input.recalled && own.input.plain_name() == name.text).count();
        let kept_as = format_smolstr!("({}){}", name.text, "'".repeat(earlier));
        let input = Input::new(kept_as, self.declare(name, ty, false)?, Kind::Flag);
        let (source, default) = (Some(expr), Some(Expr::Const(default)));
        self.inputs.push(Draft::new(Input { recalled: true, common: true, source, default, ..input }, name.span));
        Ok(())
    }

    /// A check outside a campaign has no target or subject to ask for, and one that is not yet judged will get its own.
    pub fn need(&mut self, name: &Name, span: Span) -> Result<Act> {
        let slot = match (self.input_slot(&name.text), name.text.as_str()) {
            (Some(slot), _) => return Ok(Act::Need(slot)),
            (None, "target") => slots::TARGET,
            (None, "subject") => slots::SUBJECT,
            _ => return Err(self.unknown(&name.text, name.span)),
        };
        let is_due = both(differs(slots::ACTOR, Value::Null, span), differs(slots::UNJUDGED, true.into(), span), span);
        Ok(Act::If(is_due, vec![Statement { act: Act::Need(slot), span }], vec![]))
    }

    pub fn offer(&mut self, [amount, from, to]: &[tree::Expr; 3], span: Span) -> Result<Act> {
        if self.book.heading("purse").is_none() {
            let error = Error::syntax(span, "this book has no purse to pay from");
            return Err(error.with_hint("name its field with `purse FIELD`"));
        }
        self.in_mode(Mode::Telling, |this| {
            let amount = this.typed(amount, Type::Number)?;
            Ok(Act::Offer(Box::new([amount, this.typed(from, Type::Character)?, this.typed(to, Type::Character)?])))
        })
    }

    pub fn leave_to(&mut self, event: &Name, when: Option<&tree::Expr>) -> Result<()> {
        let when = when.map(|when| self.before_inputs(|this| this.typed(when, Type::Flag))).transpose()?;
        self.at_table.left_to = Some((self.book.declared(Space::Event, "event", event)?, when));
        Ok(())
    }

    /// Compiles a source that is worked out before any input or setting is filled.
    pub fn before_inputs<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (rule, caller) = (self.rule.take(), self.function_from.replace(self.scope.len()));
        let compiled = self.in_mode(Mode::Source, compile);
        (self.rule, self.function_from) = (rule, caller);
        compiled
    }

    /// Whether an input has a value. An empty list has none.
    fn is_present(&self, slot: Slot, span: Span) -> Expr {
        let present = differs(slot, Value::Null, span);
        match self.variables[slot].ty {
            Type::List(_) => both(present, differs(slot, Value::List([].into()), span), span),
            _ => present,
        }
    }

    /// Refuses a request that gives several of these inputs.
    pub fn either(&mut self, names: &[Name], span: Span, out: &mut Vec<Statement>) -> Result<()> {
        let slot = |name: &Name| self.input_slot(&name.text).ok_or_else(|| self.unknown(&name.text, name.span));
        let slots = names.iter().map(slot).collect::<Result<Vec<_>>>()?;
        self.weigh(slots.len() * slots.len(), span)?;
        for (second, first) in (0..slots.len()).flat_map(|second| (0..second).map(move |first| (second, first))) {
            let inputs = vec![names[first].text.clone(), names[second].text.clone()];
            let text = format!("`{}` and `{}` are both given; give one of them", inputs[0], inputs[1]);
            let refusal = Act::Refuse { kind: ErrorKind::BadInput, text: Expr::Const(text.as_str().into()), inputs };
            let clash = both(self.is_present(slots[first], span), self.is_present(slots[second], span), span);
            out.push(Statement { act: Act::If(clash, vec![Statement { act: refusal, span }], vec![]), span });
        }
        self.alternatives.push(slots);
        Ok(())
    }

    /// One of an `either` is looked up only if none before it has a value, and none after it is given.
    pub fn look_up_one_alternative(&mut self, inputs: &mut [Input], span: Span) {
        for slots in std::mem::take(&mut self.alternatives) {
            for (place, slot) in slots.iter().enumerate() {
                let given = |&later: &Slot| Look::Given(self.variables[later].name.clone());
                let later = slots[place + 1..].iter().map(|later| Expr::Node(Op::Look(given(later)), vec![], span));
                let others = slots[..place].iter().map(|&earlier| self.is_present(earlier, span)).chain(later);
                let unless = |source, other| Expr::Node(Op::If, vec![other, Expr::NULL, source], span);
                if let Some(input) = inputs.iter_mut().find(|input| input.slot == *slot) {
                    input.source = input.source.take().map(|source| others.fold(source, unless));
                }
            }
        }
    }

    pub fn finish_at_table(&mut self, inputs: &[Input], body: &[Statement], values: &[Output]) -> Result<AtTable> {
        if let Some(name) = self.asked_about.iter().find(|name| inputs.iter().all(|input| input.name != name.text)) {
            return Err(Error::syntax(name.span, format!("this rule has no input `{}`", name.text)));
        }
        let mut used = values.iter().filter_map(|value| value.text.as_ref()).map(targets_read).max().unwrap_or(0);
        let of_subject = |expr: &Expr| expr.reads(|slot| slot == slots::SUBJECT || slot == slots::TASK);
        let mut reads_subject = inputs.iter().filter_map(|input| input.source.as_ref()).any(of_subject);
        Statement::walk(body, &mut |act| {
            let others: Vec<&Expr> = match act {
                Act::Tell(_, text) => vec![text],
                Act::Remember(remember) => remember.keys.iter().chain([&remember.value]).collect(),
                Act::Offer(parts) => parts.iter().collect(),
                _ => vec![],
            };
            reads_subject |= matches!(act, Act::Need(slots::SUBJECT)) || others.iter().copied().any(of_subject);
            used = act.worked_out().into_iter().chain(others).map(targets_read).fold(used, usize::max);
        });
        let looked_up = inputs.iter().filter_map(|input| input.source.as_ref()).map(targets_read);
        let most_targets = self.targets.map_or_else(|| looked_up.fold(used, usize::max), |(most, _)| most);
        Ok(AtTable { most_targets, used_targets: used, reads_subject, ..std::mem::take(&mut self.at_table) })
    }
}

/// How many targets an expression can tell apart. Asking whether there is one, or whether someone is one, reads none.
fn targets_read(expr: &Expr) -> usize {
    use Expr::{Const, Node, Slot};
    match expr {
        Slot(slots::TARGETS) => usize::MAX,
        Slot(slots::TARGET | slots::TASK) => 1,
        Slot(_) | Const(_) => 0,
        Node(op, arguments, _) => match (op, &arguments[..]) {
            (Op::Apply(Function::Contains), [who, Slot(slots::TARGETS)]) => targets_read(who),
            (Op::Binary(Operator::Equal | Operator::NotEqual), [Slot(slots::TARGET), Const(Value::Null)]) => 0,
            (Op::Apply(Function::Entry), [Slot(slots::TARGETS), Const(Value::Whole(place @ 1..))]) => *place as usize,
            _ => arguments.iter().map(targets_read).max().unwrap_or(0),
        },
    }
}
