use std::sync::Arc;

use smol_str::SmolStr;

use super::expressions::listable;
use super::scope::{Compiler, Mode};
use super::types::{TableType, Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::wording::counted;
use crate::program::{Expr, LookupTable, Pure, eval};
use crate::syntax::tree::{self, Form, Item, Joint, Name};
use crate::value::Value;

/// A table, a scale or a figure, compiled once for its book.
#[derive(Debug)]
pub struct Constant {
    typed: Typed,
    /// The declarations that its cells use.
    used: Vec<usize>,
}

impl Compiler<'_> {
    pub fn constant(&mut self, index: usize, span: Span) -> Result<Typed> {
        let constant = self.compiled_constant(index, span)?;
        constant.used.iter().for_each(|&used| self.note_use(used));
        Ok(constant.typed.clone())
    }

    fn compiled_constant(&self, index: usize, span: Span) -> Result<Arc<Constant>> {
        let entry = &self.book.entries[index];
        if let Some(constant) = entry.constant.get() {
            return Ok(constant.clone());
        }
        let mut inner = Compiler::new(self.book, vec![]);
        (inner.splicing, inner.depth, inner.mode) = (self.splicing.clone(), self.depth + 4, Mode::Default);
        let typed = inner.splice(index, span, |inner| match &entry.declaration.item {
            Item::Scale(words) => inner.scale(words, entry.declaration.name.span),
            Item::Table { columns, rows } => inner.table(index, columns, rows),
            Item::Figure(value) => inner.fixed(value).map(|(value, ty)| Typed::new(Expr::Const(value), ty)),
            _ => Err(Error::syntax(span, "a setting can be read only within a rule")),
        })?;
        inner.doubt.map_or(Ok(()), Err)?;
        Ok(entry.constant.get_or_init(|| Arc::new(Constant { typed, used: inner.used })).clone())
    }

    /// Every scale of the book, by name.
    pub fn scales(&self, span: Span) -> Result<Vec<(SmolStr, Value)>> {
        let scale = |&index: &usize| {
            let words = self.compiled_constant(index, span)?.typed.expr.constant().cloned().unwrap_or_default();
            Ok((self.book.declaration(index).name.text.clone(), words))
        };
        self.book.weigh(self.book.scales.len() / 4, span)?;
        self.book.scales.iter().map(scale).collect()
    }

    /// The value of something that may not depend on inputs or dice.
    pub fn fixed(&mut self, expr: &tree::Expr) -> Result<(Value, Type)> {
        let first_own = self.variables.len();
        let Typed { expr: compiled, ty } = self.in_mode(Mode::Default, |this| this.expr(expr))?;
        if let Expr::Const(value) = compiled {
            return Ok((value, ty));
        }
        if compiled.reads(|slot| slot < first_own) && self.is_trial() {
            return Ok(("?".into(), Type::Any));
        } else if compiled.reads(|slot| slot < first_own) {
            return Err(Error::syntax(expr.span, "this must be known when the book loads, so it cannot use an input"));
        }
        let mut host = Pure::default();
        let value = eval(&compiled, &mut vec![Value::Null; self.variables.len()], &mut host)?;
        self.book.weigh(host.0 as usize / 10, expr.span)?;
        Ok((value, ty))
    }

    fn scale(&mut self, words: &[tree::Expr], span: Span) -> Result<Typed> {
        let (mut ty, mut rungs) = (Type::Word(Some([].into())), Vec::new());
        if words.is_empty() || words.len() > limits::PIECES {
            return Err(Error::syntax(span, format!("a scale has 1 to {} words", limits::PIECES)));
        }
        for word in words {
            match &word.form {
                Form::Literal(rung @ Value::Word(_)) if !rungs.contains(rung) => {
                    ty = ty.or(&Type::of(rung, word.span), word.span)?;
                    rungs.push(rung.clone());
                }
                _ => return Err(Error::syntax(word.span, "a scale holds 'words', each one once")),
            }
        }
        Ok(Typed::new(Expr::Const(rungs.into()), Type::List(ty.into())))
    }

    fn table(&mut self, index: usize, columns: &[Name], rows: &[Vec<tree::Expr>]) -> Result<Typed> {
        let entry = &self.book.entries[index];
        let amended = entry.amendments.iter().flat_map(|amendment| match &amendment.item {
            Item::Amend(rows) => &rows[..],
            _ => &[],
        });
        let mut table = LookupTable::new(entry.declaration.name.text.clone());
        let mut columns: Vec<_> = columns.iter().map(|name| (name.text.clone(), Type::Any)).collect();
        for (row, replace) in rows.iter().map(|row| (row, false)).chain(amended.map(|row| (row, true))) {
            let span = row[0].span.to(row[row.len() - 1].span);
            if row.len() != columns.len() {
                let message = format!(
                    "this row has {}, but `{}` has {}",
                    counted(row.len(), "cell"),
                    table.name,
                    counted(columns.len(), "column")
                );
                return Err(Error::syntax(span, message));
            }
            if table.rows.len() == limits::LIST_ENTRIES {
                return Err(Error::syntax(span, format!("a table may have at most {} rows", limits::LIST_ENTRIES)));
            }
            let (mut range, mut cells) = (None, Vec::new());
            for (cell, column) in row.iter().zip(&mut columns) {
                let (value, ty) = match &cell.form {
                    Form::Joined(Joint::Range, ends) if cells.is_empty() => {
                        let (from, to) = (self.fixed(&ends[0])?.0, self.fixed(&ends[1])?.0);
                        if from.order(&to).is_gt() {
                            return Err(Error::syntax(cell.span, "this range is empty; put the smaller number first"));
                        }
                        range = Some((
                            from.whole().map_err(|fault| fault.at(span))?,
                            to.whole().map_err(|fault| fault.at(span))?,
                        ));
                        (from, Type::Number)
                    }
                    _ => self.fixed(cell)?,
                };
                column.1 = column.1.or(listable(&ty, cell.span)?, cell.span)?;
                cells.push(value);
            }
            if !table.add(range, cells, replace) {
                return Err(Error::syntax(row[0].span, "an earlier row already covers this"));
            }
        }
        let rows = Expr::Const(table.rows.clone().into());
        Ok(Typed::new(rows, Type::Table(Arc::new(TableType { table: Arc::new(table), columns }))))
    }
}
