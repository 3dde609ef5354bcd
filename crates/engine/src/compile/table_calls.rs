//! Built-in functions that give way to a book's own of the same name. Most of them ask a campaign something.

use super::calls::check_count;
use super::scope::{Compiler, Mode};
use super::types::{Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::program::{Aspect, Expr, Look, Op, slots};
use crate::syntax::tree::{self, Form, Item, Name};
use crate::value::{Function, Operator};

pub const YIELDING: &str = "any all once name about given named only lasting showing age";

impl Compiler<'_> {
    /// `None` if there is no such function.
    pub fn yielding_call(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Option<Typed>> {
        if !YIELDING.split(' ').any(|own| own == name.text) {
            return Ok(None);
        }
        check_count(name, if name.text == "about" { 2 } else { 1 }, arguments.len())?;
        let first = &arguments[0];
        Ok(Some(match name.text.as_str() {
            "any" | "all" => self.any_or_all(name, arguments, span)?,
            "once" => {
                self.expr(first).map(|Typed { expr, ty }| Typed::new(Expr::Node(Op::Once, vec![expr], span), ty))?
            }
            "name" => self.expr(first).map(|who| self.name_of(who.expr, span))?,
            "about" => {
                let both = vec![self.typed(first, Type::Character)?, self.typed(&arguments[1], Type::Word(None))?];
                Typed::new(Expr::Node(Op::Apply(Function::Task), both, span), Type::Any)
            }
            "given" | "named" => self.about_request(name, first, span)?,
            "only" => {
                let (list, entry) = self.entries(first)?;
                self.look(Look::Only, vec![list], entry, span)?
            }
            "lasting" => self.aspect(Aspect::Lasting, name, first)?,
            "showing" => self.aspect(Aspect::Showing, name, first)?,
            _ => self.aspect(Aspect::Age, name, first)?,
        }))
    }

    fn any_or_all(&mut self, name: &Name, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        let Typed { expr: mut count, .. } = self.reduce(name, Operator::Add, Type::Flag, arguments, span)?;
        let sign = match &mut count {
            Expr::Node(Op::Fold(..), parts, _) if name.text == "all" => {
                // Each entry gives 1, 0, or null if a filter leaves it out. The failures are counted.
                let holds = std::mem::replace(&mut parts[2], Expr::NULL);
                let fails = Expr::Node(Op::Binary(Operator::Equal), vec![holds, Expr::Const(0.into())], span);
                parts[2] = Expr::Node(Op::Apply(Function::Number), vec![fails], span);
                Operator::Equal
            }
            _ => Operator::Greater,
        };
        Ok(Typed::new(Expr::Node(Op::Binary(sign), vec![count, Expr::Const(0.into())], span), Type::Flag))
    }

    /// The names of a character or a list of them, or null.
    pub fn name_of(&self, who: Expr, span: Span) -> Typed {
        let named = match self.mode {
            Mode::Source => Expr::Node(Op::Look(Look::Name), vec![who], span),
            _ => Expr::Node(Op::Apply(Function::Name), vec![who, Expr::Slot(slots::CHARACTERS)], span),
        };
        Typed::new(named, Type::Text)
    }

    fn about_request(&mut self, name: &Name, input: &tree::Expr, span: Span) -> Result<Typed> {
        let Form::Name(text) = &input.form else {
            return Err(Error::syntax(input.span, format!("`{}` takes the name of an input", name.text)));
        };
        self.asked_about.push(Name { text: text.clone(), span: input.span });
        match name.text.as_str() {
            "given" => self.look(Look::Given(text.clone()), vec![], Type::Flag, span),
            _ => self.look(Look::Named(text.clone()), vec![], Type::List(Type::Character.into()), span),
        }
    }

    fn aspect(&mut self, aspect: Aspect, name: &Name, place: &tree::Expr) -> Result<Typed> {
        let Typed { expr: Expr::Node(Op::Look(look @ (Look::Field | Look::Memory(_))), keys, span), ty } =
            self.expr(place)?
        else {
            return Err(Error::syntax(place.span, format!("`{}` takes a memory or a sheet's field", name.text)));
        };
        let ages = |memory: &str| {
            let declaration = self.book.find(super::Space::Callable, memory).map(|index| self.book.declaration(index));
            declaration.is_some_and(|declaration| matches!(&declaration.item, Item::Memory(memory) if memory.ages))
        };
        if aspect == Aspect::Age && !matches!(&look, Look::Memory(memory) if ages(memory)) {
            return Err(
                Error::syntax(place.span, "this keeps no age").with_hint("end a memory's declaration with `ages`")
            );
        }
        self.look(
            Look::Aspect(aspect, Box::new(look)),
            keys,
            if aspect == Aspect::Age { Type::Number } else { ty },
            span,
        )
    }
}
