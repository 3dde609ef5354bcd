use super::contents::Space;
use super::scope::{Binding, Compiler, Mode};
use super::table_calls::YIELDING;
use super::types::{Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::wording::{counted, nearest, quoted};
use crate::program::{Expr, Op, Reducer, Slot};
use crate::syntax::tree::{self, Form, Item, Name};
use crate::value::{Function, Operator};

const BUILT_IN: &str = "roll min max sum count floor ceil round abs lowest highest length distinct pieces place shift \
    title signed duration terms named_as";

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.split(' ').any(|own| own == name)
}

pub fn check_count(name: &Name, wanted: usize, given: usize) -> Result<()> {
    if wanted == given {
        return Ok(());
    }
    Err(Error::syntax(name.span, format!("`{}` takes {}, not {given}", name.text, counted(wanted, "argument"))))
}

impl Compiler<'_> {
    pub fn call(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        let list = || Type::List(Type::Any.into());
        let (function, wanted, ty) = match name.text.as_str() {
            "roll" => return self.roll(name, arguments, span),
            "min" => return self.reduce(name, Operator::Min, Type::Number, arguments, span),
            "max" => return self.reduce(name, Operator::Max, Type::Number, arguments, span),
            "sum" => return self.reduce(name, Operator::Add, Type::Number, arguments, span),
            "count" => return self.reduce(name, Operator::Add, Type::Flag, arguments, span),
            "terms" | "named_as" => return self.about_variable(name, arguments, span),
            "floor" => (Function::Floor, vec![Type::Number], Type::Number),
            "ceil" => (Function::Ceil, vec![Type::Number], Type::Number),
            "round" => (Function::Round, vec![Type::Number], Type::Number),
            "abs" => (Function::Abs, vec![Type::Number], Type::Number),
            "lowest" => (Function::Lowest, vec![Type::Dice], Type::Number),
            "highest" => (Function::Highest, vec![Type::Dice], Type::Number),
            "length" => (Function::Length, vec![list()], Type::Number),
            "distinct" => (Function::Distinct, vec![list()], Type::Any),
            "pieces" => (Function::Pieces, vec![Type::Word(None)], Type::List(Type::Word(None).into())),
            "place" => (Function::Place, vec![list(), Type::Word(None)], Type::Number),
            "shift" => (Function::Shift, vec![list(), Type::Word(None), Type::Number], Type::Any),
            "title" => (Function::Title, vec![Type::Text], Type::Text),
            "signed" => (Function::Signed, vec![Type::Number], Type::Text),
            "duration" => (Function::Duration, vec![Type::Number], Type::Text),
            _ => return self.declared_call(name, arguments, span),
        };
        check_count(name, wanted.len(), arguments.len())?;
        let compiled = arguments.iter().map(|argument| self.expr(argument)).collect::<Result<Vec<_>>>()?;
        for ((typed, wanted), argument) in compiled.iter().zip(wanted).zip(arguments) {
            if !matches!((&function, &typed.ty), (Function::Length, Type::Dice | Type::Table(_))) {
                wanted.expect(&typed.ty, argument.span)?;
            }
        }
        let ty = match (&function, &compiled[0].ty) {
            (Function::Place | Function::Shift, Type::List(rung)) => {
                self.comparable(rung, &compiled[1].ty, arguments[1].span)?;
                if matches!(function, Function::Shift) { (**rung).clone() } else { ty }
            }
            (Function::Distinct, list) => list.clone(),
            _ => ty,
        };
        Ok(Typed::new(
            Expr::node(Op::Apply(function), compiled.into_iter().map(|typed| typed.expr).collect(), span),
            ty,
        ))
    }

    fn roll(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        check_count(name, arguments.len().clamp(1, 3), arguments.len())?;
        if self.mode != Mode::Rolling {
            return Err(Error::syntax(span, "dice cannot be thrown here")
                .with_hint("throw them in a `let` of the rule, and use its name"));
        }
        let mut compiled = vec![self.typed(&arguments[0], Type::Dice)?];
        compiled.extend(arguments.get(1).map(|label| self.telling(label)).transpose()?);
        if let Some(whose) = arguments.get(2) {
            let Typed { expr, ty } = self.in_mode(Mode::Telling, |this| this.expr(whose))?;
            let is_known =
                ty.words().is_some_and(|words| words.iter().all(|word| ["own", "other"].contains(&&*word.0)));
            if !is_known && !self.is_trial() {
                return Err(Error::syntax(whose.span, "a throw is the actor's 'own', or some 'other'"));
            }
            compiled.push(expr);
        }
        Ok(Typed::new(Expr::Node(Op::Roll, compiled, span), Type::Number))
    }

    /// `max(a, b)`, `max(list)` or `max(... for each in list)`.
    pub(super) fn reduce(
        &mut self,
        name: &Name,
        operator: Operator,
        entry: Type,
        arguments: &[tree::Expr],
        span: Span,
    ) -> Result<Typed> {
        match arguments {
            [tree::Expr { form: Form::Each(each), .. }] => self.fold(each, Reducer::With(operator), Some(entry), span),
            [list] if matches!(entry, Type::Number) => {
                let (list_expr, found) = self.entries(list)?;
                entry.expect(&found, list.span)?;
                let slot = self.variable("entry", Type::Number, false);
                let start = if operator == Operator::Add { Expr::Const(0.into()) } else { Expr::NULL };
                Ok(Typed::new(
                    Expr::Node(Op::Fold(slot, Reducer::With(operator)), vec![list_expr, start, Expr::Slot(slot)], span),
                    entry,
                ))
            }
            [first, rest @ ..] if matches!(entry, Type::Number) => {
                let so_far = self.deeper(rest.len(), |this| {
                    rest.iter().try_fold(this.typed(first, Type::Number)?, |so_far, next| {
                        Ok(Expr::node(Op::Binary(operator), vec![so_far, this.typed(next, Type::Number)?], span))
                    })
                })?;
                Ok(Typed::new(so_far, entry))
            }
            _ => Err(Error::syntax(
                span,
                format!("`{0}` goes through a list, as in `{0}(... for each in list)`", name.text),
            )),
        }
    }

    fn about_variable(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        check_count(name, 1, arguments.len())?;
        let slot = match self.expr(&arguments[0])?.expr {
            Expr::Slot(slot) => slot,
            _ => {
                return Err(Error::syntax(
                    arguments[0].span,
                    format!("`{}` takes the name of an input or a `let`", name.text),
                ));
            }
        };
        if name.text == "terms" {
            self.itemised.push(slot);
            return Ok(Typed::new(Expr::Node(Op::Terms, vec![Expr::Slot(slot)], span), Type::Text));
        }
        let Some(index) = self.inputs.iter().position(|draft| draft.input.slot == slot) else {
            return Err(Error::syntax(arguments[0].span, "`named_as` takes the name of an input")
                .with_hint("`given.name` is always the input"));
        };
        let word_slot =
            self.inputs[index].input.word_slot.unwrap_or_else(|| self.variable("word", Type::Word(None), false));
        self.inputs[index].input.word_slot = Some(word_slot);
        Ok(self.read(word_slot))
    }

    fn declared_call(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        let Some(index) = self.book.find(Space::Callable, &name.text) else {
            if let Some(typed) = self.yielding_call(name, arguments, span)? {
                return Ok(typed);
            }
            let built_in = BUILT_IN.split(' ').chain(YIELDING.split(' '));
            let hint = match nearest(&name.text, self.book.names(Space::Callable).chain(built_in)) {
                _ if self.book.find(Space::Part, &name.text).is_some() => {
                    format!("it is a part: write `use {}`", name.text)
                }
                _ if self.book.find(Space::Thing, &name.text).is_some() => {
                    format!("to look in a table, write `{}[...]`", name.text)
                }
                near => near.map_or(String::new(), |near| format!("did you mean `{near}`?")),
            };
            return Err(
                Error::syntax(name.span, format!("there is no function {}", quoted(&name.text))).with_hint(hint)
            );
        };
        let Item::Function { parameters, .. } = &self.book.declaration(index).item else {
            return self.memory(index, arguments, span);
        };
        check_count(name, parameters.len(), arguments.len())?;
        let compiled =
            arguments.iter().enumerate().map(|(place, argument)| self.deeper(place, |this| this.expr(argument)));
        let arguments = compiled.collect::<Result<_>>()?;
        self.inline(index, arguments, span)
    }

    /// Splices a function's body in. Each call is checked with its own arguments' types.
    pub fn inline(&mut self, index: usize, arguments: Vec<Typed>, span: Span) -> Result<Typed> {
        let Item::Function { parameters, lets, body, .. } = &self.book.declaration(index).item else {
            return Err(Error::syntax(span, "this must be a function"));
        };
        let (outer, caller) = (self.scope.len(), self.function_from.replace(self.scope.len()));
        let inlined = self.splice(index, span, |this| {
            let mut bound = Vec::new();
            for (name, argument) in parameters.iter().zip(arguments) {
                this.bind_once(name, argument, &mut bound);
            }
            for (name, value) in lets {
                let value = this.deeper(bound.len(), |this| this.expr(value))?;
                this.bind_once(name, value, &mut bound);
            }
            let Typed { expr, ty } = this.deeper(bound.len(), |this| this.expr(body))?;
            let wrap = |body, (slot, value)| Expr::Node(Op::Let(slot), vec![value, body], span);
            Ok(Typed::new(bound.into_iter().rev().fold(expr, wrap), ty))
        });
        self.scope.truncate(outer);
        self.function_from = caller;
        inlined
    }

    /// Anything but a constant or a variable is worked out once, however often its name is used.
    fn bind_once(&mut self, name: &Name, mut value: Typed, bound: &mut Vec<(Slot, Expr)>) {
        if matches!(value.expr, Expr::Node(..)) {
            let slot = self.variable(&name.text, value.ty.clone(), false);
            bound.push((slot, std::mem::replace(&mut value.expr, Expr::Slot(slot))));
        }
        self.scope.push((name.text.clone(), Binding::Fixed(value)));
    }
}
