use super::scope::{Compiler, Mode};
use super::types::{Type, Typed, Words};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::wording::{listed, suggestion};
use crate::program::{Expr, Op, Reducer};
use crate::syntax::tree::{self, Each, Form, Joint};
use crate::value::{Function, Operator, Value};

impl Compiler<'_> {
    pub fn expr(&mut self, expr: &tree::Expr) -> Result<Typed> {
        let span = expr.span;
        self.measured(span, |this| match &expr.form {
            Form::Literal(value) => Ok(Typed::literal(value, span)),
            Form::Name(name) => this.name(name, span),
            Form::Text(pieces) => {
                let pieces = pieces.iter().map(|piece| this.in_text(piece)).collect::<Result<_>>()?;
                let text = Expr::node(Op::Text, pieces, span);
                this.weigh(text.constant().map_or(0, Value::new_bytes) as usize / 100, span)?;
                Ok(Typed::new(text, Type::Text))
            }
            Form::Apply(function, arguments) => this.applied(function, arguments, span),
            Form::Binary(operator, sides) => {
                let [left, right] = [this.expr(&sides[0])?, this.expr(&sides[1])?];
                this.binary(*operator, [left, right], [sides[0].span, sides[1].span])
            }
            Form::Joined(joint, sides) => this.joined(*joint, sides, span),
            Form::If(parts) => {
                let condition = this.typed(&parts[0], Type::Flag)?;
                let then = this.branch(&condition, true, |this| this.expr(&parts[1]))?;
                let otherwise = this.branch(&condition, false, |this| this.expr(&parts[2]))?;
                let ty = then.ty.or(&otherwise.ty, parts[2].span)?;
                Ok(Typed::new(Expr::node(Op::If, vec![condition, then.expr, otherwise.expr], span), ty))
            }
            Form::Call(name, arguments) => this.call(name, arguments, span),
            Form::Each(each) => this.fold(each, Reducer::Collect, None, span),
            Form::Field(owner, name) => this.field(owner, name, span),
        })
    }

    /// A piece of a text, in which characters stand by name.
    fn in_text(&mut self, piece: &tree::Expr) -> Result<Expr> {
        let Typed { expr, ty } = self.expr(piece)?;
        let entry = if let Type::List(entry) = &ty { entry } else { &ty };
        Ok(if matches!(entry, Type::Character) { self.name_of(expr, piece.span).expr } else { expr })
    }

    pub fn typed(&mut self, expr: &tree::Expr, wanted: Type) -> Result<Expr> {
        let Typed { expr: compiled, ty } = self.expr(expr)?;
        wanted.expect(&ty, expr.span)?;
        Ok(compiled)
    }

    /// Compiles what is reached when the condition is `wanted`. Where one use of a part or function rules the branch
    /// out, its words need not suit that use's arguments.
    pub fn branch<T>(&mut self, condition: &Expr, wanted: bool, compile: impl FnOnce(&mut Self) -> T) -> T {
        let is_ruled_out = condition.constant().is_some_and(|known| known.holds() != wanted);
        let earlier = is_ruled_out.then(|| self.doubt.take());
        let compiled = compile(self);
        if let Some(earlier) = earlier {
            self.doubt = earlier;
        }
        compiled
    }

    pub fn telling(&mut self, expr: &tree::Expr) -> Result<Expr> {
        let mode = if self.mode == Mode::Rolling { Mode::Telling } else { self.mode };
        self.in_mode(mode, |this| this.typed(expr, Type::Text))
    }

    /// The forms that the parser itself turns into a function.
    fn applied(&mut self, function: &Function, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        let (mut entry, mut compiled) = (Type::Any, Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let Typed { expr, ty } = self.expr(argument)?;
            match function {
                Function::List => entry = entry.or(listable(&ty, argument.span)?, argument.span)?,
                Function::Not => Type::Flag.expect(&ty, argument.span)?,
                Function::Plural if index > 0 => {}
                _ => Type::Number.expect(&ty, argument.span)?,
            }
            compiled.push(expr);
        }
        let ty = match function {
            Function::List => Type::List(entry.into()),
            Function::Not => Type::Flag,
            Function::Plural => Type::Text,
            Function::Dice(_) => Type::Dice,
            _ => Type::Number,
        };
        Ok(Typed::new(Expr::node(Op::Apply(function.clone()), compiled, span), ty))
    }

    pub fn binary(&mut self, operator: Operator, [mut left, mut right]: [Typed; 2], spans: [Span; 2]) -> Result<Typed> {
        let span = spans[0].to(spans[1]);
        let ty = match (operator, &left.ty, &right.ty) {
            // A part's argument is one word in each use of it, and may be compared with any other.
            (Operator::Equal | Operator::NotEqual, ..) if left.expr.constant().and(right.expr.constant()).is_some() => {
                left.ty.or(&right.ty, spans[1]).map(|_| Type::Flag)?
            }
            (Operator::Equal | Operator::NotEqual, ..) => {
                self.comparable(&left.ty, &right.ty, spans[1])?;
                Type::Flag
            }
            (_, Type::Word(one), Type::Word(other)) if operator.compares() => {
                if let Some(scale) = self.scale_for([one, other], span)? {
                    for side in [&mut left.expr, &mut right.expr] {
                        let word = std::mem::replace(side, Expr::NULL);
                        *side = Expr::node(Op::Apply(Function::Place), vec![Expr::Const(scale.clone()), word], span);
                    }
                }
                Type::Flag
            }
            (Operator::Add, Type::Dice, Type::Dice) | (Operator::Add, Type::Number | Type::Any, Type::Dice) => {
                Type::Dice
            }
            (Operator::Add | Operator::Subtract, Type::Dice, Type::Number | Type::Any) => Type::Dice,
            (Operator::Add | Operator::Subtract, Type::Any, Type::Any | Type::Number) => Type::Any,
            (_, Type::Word(_), Type::Any) | (_, Type::Any, Type::Word(_)) if operator.compares() => {
                self.doubt.get_or_insert(Error::syntax(span, "this compares a word with null"));
                Type::Flag
            }
            _ => {
                Type::Number.expect(&left.ty, spans[0])?;
                Type::Number.expect(&right.ty, spans[1])?;
                if operator.compares() { Type::Flag } else { Type::Number }
            }
        };
        Ok(Typed::new(Expr::node(Op::Binary(operator), vec![left.expr, right.expr], span), ty))
    }

    /// Two things that could never be equal are a slip of the pen.
    pub fn comparable(&mut self, one: &Type, other: &Type, span: Span) -> Result<()> {
        if let (Type::Word(_), Type::Text) | (Type::Text, Type::Word(_)) = (one, other) {
            return Type::Word(None).expect(&Type::Text, span);
        }
        one.or(other, span)?;
        if let (Some(one), Some(other)) = (one.words(), other.words())
            && !one.iter().any(|word| other.iter().any(|own| own.0 == word.0))
        {
            let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
            match few.first() {
                Some(word) => {
                    self.doubt_word(word, many.iter().map(|word| word.0.as_str()), "the words that this can be")
                }
                None => _ = self.doubt.get_or_insert(Error::syntax(span, "the outcome has not been set yet")),
            }
        }
        Ok(())
    }

    pub fn doubt_word<'w>(
        &mut self,
        (word, span): &(smol_str::SmolStr, Span),
        known: impl Iterator<Item = &'w str>,
        what: &str,
    ) {
        self.doubt.get_or_insert_with(|| {
            Error::syntax(*span, format!("`{word}` is not one of {what}")).with_hint(suggestion(word, known))
        });
    }

    /// The scale that gives these words their order.
    pub fn scale_for(&mut self, sides: [&Option<Words>; 2], span: Span) -> Result<Option<Value>> {
        let [Some(one), Some(other)] = sides else {
            return Err(Error::syntax(span, "only the words of a scale have an order, and this could be any word"));
        };
        let words = || one.iter().chain(other.iter());
        let mut scales = self.scales(span)?;
        let place = |scale: &Value, word: &str| scale.entries().iter().position(|rung| rung.as_str() == Some(word));
        let fitting: Vec<_> =
            scales.iter().filter(|scale| words().all(|word| place(&scale.1, &word.0).is_some())).collect();
        let ranked = |scale: &Value| {
            let mut ranked: Vec<_> = words().map(|word| &word.0).collect();
            ranked.sort_by_key(|word| place(scale, word));
            ranked
        };
        if let Some(first) = fitting.first() {
            if fitting.iter().any(|scale| ranked(&scale.1) != ranked(&first.1)) {
                let names = listed(fitting.iter().map(|scale| format!("`{}`", scale.0)), "and");
                return Err(Error::syntax(span, format!("the scales {names} order these words differently"))
                    .with_hint("compare `place(scale, word)`"));
            }
            self.book.find(super::Space::Thing, &first.0).into_iter().for_each(|scale| self.note_use(scale));
            return Ok(Some(first.1.clone()));
        }
        scales.sort_by_key(|scale| words().filter(|word| place(&scale.1, &word.0).is_none()).count());
        let Some((name, scale)) = scales.first() else {
            return Err(
                Error::syntax(span, "words have no order of their own").with_hint("declare a `scale` that holds them")
            );
        };
        if let Some(stray) = words().find(|word| place(scale, &word.0).is_none()) {
            self.doubt_word(stray, scale.entries().iter().filter_map(Value::as_str), &format!("the scale `{name}`"));
        }
        Ok(None)
    }

    fn joined(&mut self, joint: Joint, [left, right]: &[tree::Expr; 2], span: Span) -> Result<Typed> {
        let (op, arguments, ty) = match joint {
            Joint::And | Joint::Or => {
                let left = self.typed(left, Type::Flag)?;
                let right = self.branch(&left, joint == Joint::And, |this| this.typed(right, Type::Flag))?;
                let decided = Expr::Const((joint == Joint::Or).into());
                (
                    Op::If,
                    if joint == Joint::Or { vec![left, decided, right] } else { vec![left, right, decided] },
                    Type::Flag,
                )
            }
            Joint::OrElse => {
                let (first, second) = (self.expr(left)?, self.expr(right)?);
                (Op::OrElse, vec![first.expr, second.expr], first.ty.or(&second.ty, right.span)?)
            }
            Joint::Range => {
                let ends = vec![self.typed(left, Type::Number)?, self.typed(right, Type::Number)?];
                return Ok(Typed::new(
                    Expr::Node(Op::Apply(Function::Range), ends, span),
                    Type::List(Type::Number.into()),
                ));
            }
            Joint::Label => {
                let term = self.expr(left)?;
                (Op::Label, vec![term.expr, self.telling(right)?], term.ty)
            }
            Joint::In => return self.contains(left, right, span),
            Joint::Index => return self.index(left, right, span),
        };
        Ok(Typed::new(Expr::node(op, arguments, span), ty))
    }

    /// A list or a table to go through, and the type of each entry.
    pub fn entries(&mut self, list: &tree::Expr) -> Result<(Expr, Type)> {
        let Typed { expr, ty } = self.expr(list)?;
        match ty {
            Type::List(entry) => Ok((expr, (*entry).clone())),
            Type::Table(table_type) => Ok((expr, Type::Row(table_type))),
            other => Type::List(Type::Any.into()).expect(&other, list.span).map(|()| (expr, Type::Any)),
        }
    }

    /// With `wanted`, each entry must give that type; a flag is then counted.
    pub fn fold(&mut self, each: &Each, reducer: Reducer, wanted: Option<Type>, span: Span) -> Result<Typed> {
        let (list, entry) = self.entries(&each.list)?;
        let outer = self.scope.len();
        let slot = self.declare(&each.name, entry, false)?;
        let filter = each.filter.as_ref().map(|filter| self.typed(filter, Type::Flag)).transpose()?;
        let Typed { expr: mut body, ty } = self.expr(&each.body)?;
        self.scope.truncate(outer);
        wanted.as_ref().map_or(Ok(()), |wanted| wanted.expect(&ty, each.body.span))?;
        if let Some(Type::Flag) = wanted {
            body = Expr::node(Op::Apply(Function::Number), vec![body], span);
        }
        if let Some(filter) = filter {
            body = Expr::node(Op::If, vec![filter, body, Expr::NULL], span);
        }
        let (start, ty) = match reducer {
            Reducer::Collect => (Value::List([].into()), Type::List(listable(&ty, each.body.span)?.clone().into())),
            Reducer::With(Operator::Add) => (0.into(), Type::Number),
            Reducer::With(_) => (Value::Null, Type::Number),
        };
        Ok(Typed::new(Expr::Node(Op::Fold(slot, reducer), vec![list, Expr::Const(start), body], span), ty))
    }
}

/// Lists of lists could double in size with every line.
pub fn listable(ty: &Type, span: Span) -> Result<&Type> {
    match ty {
        Type::List(_) | Type::Row(_) | Type::Table(_) => {
            Err(Error::syntax(span, format!("a list cannot hold {}", ty.noun())))
        }
        _ => Ok(ty),
    }
}
