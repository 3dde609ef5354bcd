//! Reading from a table, a list, a sheet or a memory.

use super::contents::Space;
use super::scope::{Compiler, Mode};
use super::types::{TableType, Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::wording::{counted, folded, quoted, suggestion};
use crate::program::{Expr, KeyKind, Look, Op};
use crate::syntax::tree::{self, Form, Item, Name};
use crate::value::{Function, Operator, Value};

fn cell(row: Expr, table_type: &TableType, column: usize, span: Span) -> Typed {
    let place = Expr::Const((column as i64 + 1).into());
    Typed::new(Expr::node(Op::Apply(Function::Entry), vec![row, place], span), table_type.columns[column].1.clone())
}

fn key_kind(key: &Typed) -> KeyKind {
    match key.ty {
        Type::Character => KeyKind::Character,
        Type::Any | Type::List(_) => KeyKind::Either,
        _ => KeyKind::Word,
    }
}

impl Compiler<'_> {
    pub fn contains(&mut self, left: &tree::Expr, right: &tree::Expr, span: Span) -> Result<Typed> {
        let (value, holder) = (self.expr(left)?, self.expr(right)?);
        let expr = match (&holder.ty, holder.expr) {
            (Type::Table(table_type), _) => {
                table_type.columns[0].1.or(&value.ty, left.span)?;
                Expr::node(Op::Has(table_type.table.clone()), vec![value.expr], span)
            }
            // A range is compared with, not counted out, so that it may be of any size.
            (_, Expr::Node(Op::Apply(Function::Range), ends, _)) => {
                Type::Number.expect(&value.ty, left.span)?;
                let slot = self.variable("entry", Type::Number, false);
                let tests = [Operator::AtLeast, Operator::AtMost].into_iter().zip(ends);
                let mut arguments: Vec<_> =
                    tests.map(|(sign, end)| Expr::node(Op::Binary(sign), vec![Expr::Slot(slot), end], span)).collect();
                arguments.push(Expr::Const(false.into()));
                Expr::Node(Op::Let(slot), vec![value.expr, Expr::Node(Op::If, arguments, span)], span)
            }
            (ty, list) => {
                Type::List(Type::Any.into()).expect(ty, right.span)?;
                if let Type::List(entry) = ty {
                    entry.or(&value.ty, left.span)?;
                    if let (Form::Apply(Function::List, _), Some(words), None) =
                        (&right.form, entry.words(), value.expr.constant())
                    {
                        words.iter().try_for_each(|word| {
                            self.comparable(&value.ty, &Type::Word(Some([word.clone()].into())), word.1)
                        })?;
                    }
                }
                Expr::node(Op::Apply(Function::Contains), vec![value.expr, list], span)
            }
        };
        Ok(Typed::new(expr, Type::Flag))
    }

    /// `table[key]`, `list[place]`, `actor[field]` or `actor.field[subject]`.
    pub fn index(&mut self, left: &tree::Expr, right: &tree::Expr, span: Span) -> Result<Typed> {
        let holder = self.expr(left)?;
        match (&holder.expr, self.left_open(right)) {
            (Expr::Node(Op::Look(Look::Field), arguments, _), Some(KeyKind::Word)) => {
                return self.look(Look::Subjects, arguments.clone(), Type::List(Type::Word(None).into()), span);
            }
            (_, Some(_)) if self.is_trial() => return Ok(holder),
            _ => {}
        }
        let key = self.expr(right)?;
        match (holder.expr, holder.ty) {
            (Expr::Node(Op::Look(Look::Field), mut arguments, _), ty)
                if arguments.len() == 2 && !matches!(ty, Type::List(_)) =>
            {
                Type::Word(None).expect(&key.ty, right.span)?;
                arguments.push(key.expr);
                Ok(Typed::new(Expr::Node(Op::Look(Look::Field), arguments, span), ty))
            }
            (_, Type::Table(table_type)) => {
                self.comparable(&table_type.columns[0].1, &key.ty, right.span)?;
                let row = Expr::node(Op::Row(table_type.table.clone()), vec![key.expr], span);
                Ok(if table_type.columns.len() == 2 {
                    cell(row, &table_type, 1, span)
                } else {
                    Typed::new(row, Type::Row(table_type))
                })
            }
            (list, Type::List(entry)) => {
                Type::Number.expect(&key.ty, right.span)?;
                Ok(Typed::new(Expr::node(Op::Apply(Function::Entry), vec![list, key.expr], span), (*entry).clone()))
            }
            (who, Type::Character) => self.sheet_field(who, key, span),
            (_, Type::Any) if self.is_trial() => Ok(Typed::new(Expr::Slot(crate::program::slots::TASK), Type::Any)),
            (_, other) => Err(Error::syntax(
                left.span,
                format!("only a table, a list or a character can be looked into, and this is {}", other.noun()),
            )),
        }
    }

    /// `row.column`, `actor.field` or `given.input`.
    pub fn field(&mut self, owner: &tree::Expr, name: &Name, span: Span) -> Result<Typed> {
        if matches!(&owner.form, Form::Name(given) if given == "given") && self.function_from.is_none() {
            return self
                .input_slot(&name.text)
                .map(|slot| self.read(slot))
                .ok_or_else(|| self.unknown(&name.text, name.span));
        }
        let Typed { expr, ty } = self.expr(owner)?;
        match ty {
            Type::Row(table_type) => match table_type.columns.iter().position(|column| column.0 == name.text) {
                Some(column) => Ok(cell(expr, &table_type, column, span)),
                None => {
                    let message = format!("the table `{}` has no column {}", table_type.table.name, quoted(&name.text));
                    let columns = table_type.columns.iter().map(|column| column.0.as_str());
                    Err(Error::syntax(name.span, message).with_hint(suggestion(&name.text, columns)))
                }
            },
            Type::Character => self.sheet_field(expr, Typed::literal(&Value::Word(name.text.clone()), name.span), span),
            Type::Any if self.is_trial() => Ok(Typed::new(Expr::Slot(crate::program::slots::TASK), Type::Any)),
            other => Err(Error::syntax(
                owner.span,
                format!("only a row or a character has named parts, and this is {}", other.noun()),
            )),
        }
    }

    /// Whether a part or function is being tried by itself, with arguments of no known type.
    pub fn is_trial(&self) -> bool {
        self.rule.as_deref() == Some("")
    }

    fn sheet_field(&mut self, who: Expr, field: Typed, span: Span) -> Result<Typed> {
        self.require_campaign(span)?;
        Type::Word(None).expect(&field.ty, span)?;
        let words = match (field.expr.constant(), field.ty.words()) {
            (Some(Value::Word(word)), Some(words)) => words.iter().filter(|own| own.0 == *word).cloned().collect(),
            (_, words) => words.map_or(vec![], |words| words.to_vec()),
        };
        let mut ty = Type::Any;
        for (word, at) in &words {
            let Some(index) = self.book.find(Space::Field, &folded(word, "_")) else {
                // A branch that cannot be taken may name a skill that has no field.
                if field.expr.constant().is_some() && *at != span && !(span.start..span.end).contains(&at.start) {
                    continue;
                }
                let hint = suggestion(word, self.book.names(Space::Field));
                return Err(Error::syntax(*at, format!("the sheet has no field {}", quoted(word))).with_hint(hint));
            };
            ty = ty.or(&self.declared_type(index)?, span)?;
        }
        Ok(Typed::new(Expr::Node(Op::Look(Look::Field), vec![who, field.expr], span), ty))
    }

    pub fn memory(&mut self, index: usize, arguments: &[tree::Expr], span: Span) -> Result<Typed> {
        self.require_campaign(span)?;
        let declaration = self.book.declaration(index);
        let name = declaration.name.text.clone();
        if let Item::Memory(memory) = &declaration.item
            && memory.keys.len() != arguments.len()
        {
            return Err(Error::syntax(
                span,
                format!("`{name}` is kept by {}, not {}", counted(memory.keys.len(), "key"), arguments.len()),
            ));
        }
        let open: Vec<_> = arguments.iter().map(|key| self.left_open(key)).collect();
        let (mut kinds, mut keys) = (Vec::new(), Vec::new());
        for (key, open) in arguments.iter().zip(&open) {
            let typed = open.is_none().then(|| self.expr(key)).transpose()?;
            kinds.extend(typed.as_ref().map(key_kind).or(*open));
            keys.extend(typed.map(|key| key.expr));
        }
        self.memory_keys.push((name.clone(), kinds));
        let (look, ty) = match open.iter().flatten().next() {
            None => (Look::Memory(name), self.declared_type(index)?),
            Some(KeyKind::Character) => (Look::Matching(name, open.into()), Type::List(Type::Character.into())),
            Some(_) => (Look::Matching(name, open.into()), Type::List(Type::Word(None).into())),
        };
        self.look(look, keys, ty, span)
    }

    /// The kind of key that `anyone` or `anything` stands for.
    fn left_open(&self, key: &tree::Expr) -> Option<KeyKind> {
        let Form::Name(name) = &key.form else { return None };
        let kind = [("anyone", KeyKind::Character), ("anything", KeyKind::Word)].into_iter().find(|own| own.0 == name);
        kind.filter(|_| self.local(name).is_none() && self.book.find(Space::Thing, name).is_none()).map(|own| own.1)
    }

    pub fn look(&self, look: Look, arguments: Vec<Expr>, ty: Type, span: Span) -> Result<Typed> {
        self.require_campaign(span).map(|()| Typed::new(Expr::Node(Op::Look(look), arguments, span), ty))
    }

    fn require_campaign(&self, span: Span) -> Result<()> {
        if self.mode == Mode::Source || self.is_trial() {
            return Ok(());
        }
        let error = Error::syntax(span, "a rule reads sheets and memories only through its inputs");
        Err(error.with_hint("declare an input with `from` and this after it, or `recall` it"))
    }
}
