//! Events, conditions and words: what a campaign asks of a book outside any check.

use super::contents::{Contents, Space};
use super::scope::{Binding, Compiler, Mode};
use super::types::{Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::wording::{quoted, suggestion};
use crate::program::{Condition, Expr, Look, Occasion, Op, Sense, Trigger, Word, slots};
use crate::syntax::tree::{self, Declaration, Item, Name};
use crate::value::Value;

/// Compiles a declaration that is worked out in a campaign, with no rule round it.
fn alone<T>(book: &Contents, compile: impl FnOnce(&mut Compiler) -> Result<T>) -> Result<T> {
    let mut compiler = Compiler::new(book, vec![]);
    compiler.mode = Mode::Source;
    let compiled = compile(&mut compiler).and_then(|compiled| compiler.doubt.take().map_or(Ok(compiled), Err));
    compiled.map_err(|fault| book.locate(fault))
}

pub fn compile_conditions(book: &Contents) -> Result<Vec<Condition>> {
    let condition = |(index, declaration): (usize, &Declaration)| {
        let Item::Function { parameters, condition: Some(condition), .. } = &declaration.item else { return None };
        Some(alone(book, |compiler| {
            let (who, span) = (compiler.read(slots::ACTOR), declaration.name.span);
            let Typed { expr: holds, ty } = compiler.inline(index, vec![who.clone()], span)?;
            Type::Flag.expect(&ty, span)?;
            compiler.scope.push((parameters[0].text.clone(), Binding::Fixed(who)));
            let label = compiler.telling(&condition.label)?;
            Ok(Condition { holds, label, stops_waits: condition.stops_waits, slots: compiler.variables.len() })
        }))
    };
    book.each(Space::Callable).filter_map(condition).collect()
}

pub fn compile_word(book: &Contents, index: usize) -> Result<Word> {
    let Declaration { name, item: Item::Word(written), .. } = book.declaration(index) else {
        unreachable!("only words are filed as words")
    };
    alone(book, |compiler| {
        if let Some(field) = name.text.strip_prefix("actor.") {
            book.declared(Space::Field, "field", &Name { text: field.into(), span: name.span })?;
        }
        let slot = compiler.declare(&Name { text: "word".into(), span: name.span }, Type::Word(None), false)?;
        let meanings = written.iter().map(|meaning| compiler.meaning(meaning)).collect::<Result<_>>()?;
        Ok(Word { meanings, slot, slots: compiler.variables.len() })
    })
}

/// The words of the scale or the table that a `word` declaration names in place of a spelling.
pub fn listed_words(book: &Contents, name: &Name) -> Result<Vec<Value>> {
    let Some(list) = name.text.strip_prefix("in ") else { return Ok(vec![]) };
    alone(book, |compiler| {
        let Typed { expr, ty } = compiler.name(list, name.span)?;
        let entries = expr.constant().map_or(&[][..], Value::entries);
        match ty {
            Type::Table(_) => Ok(entries.iter().map(|row| row.entry(1)).collect()),
            Type::List(_) => Ok(entries.to_vec()),
            _ => Err(Error::syntax(name.span, "words stand in 'single quotes', or in a scale or a table")),
        }
    })
}

impl Compiler<'_> {
    fn meaning(&mut self, tree::Meaning { sense, when }: &tree::Meaning) -> Result<(Option<Expr>, Sense)> {
        let when = when.as_ref().map(|when| self.typed(when, Type::Flag)).transpose()?;
        let (name, inputs, title) = match sense {
            tree::Sense::Refusal(text) => return Ok((when, Sense::Refusal(self.telling(text)?))),
            tree::Sense::Means { name, inputs, title } => (name, inputs, title.clone()),
        };
        let lists = self.book.each(Space::Word).map(|(_, word)| listed_words(self.book, &word.name));
        let mut is_listed = lists.flatten().flatten().map(|word| word.as_str() == Some(&name.text));
        if [Space::Rule, Space::Word].iter().all(|&space| self.book.find(space, &name.text).is_none())
            && !is_listed.any(|listed| listed)
        {
            let error = Error::syntax(name.span, format!("there is no rule or word {}", quoted(&name.text)));
            return Err(error.with_hint(suggestion(&name.text, self.book.names(Space::Rule))));
        }
        let inputs = inputs.iter().map(|(input, value)| Ok((input.text.clone(), self.expr(value)?.expr)));
        Ok((when, Sense::Means { name: name.text.clone(), inputs: inputs.collect::<Result<_>>()?, title }))
    }

    pub fn trigger(&mut self, written: &tree::Trigger) -> Result<Trigger> {
        let tree::Trigger { occasion, interval, place, condition } = written;
        let mut before = None;
        let trigger = self.before_inputs(|this| {
            let place = place.as_ref().map(|place| this.place_of_event(place, *occasion)).transpose()?;
            if let (Occasion::Change, Some((_, _, ty))) = (occasion, &place) {
                before = Some(this.variable("before", ty.clone(), false));
                this.scope.extend(before.map(|slot| ("before".into(), Binding::Variable(slot))));
            }
            Ok(Trigger {
                occasion: *occasion,
                interval: interval.as_ref().map(|minutes| this.typed(minutes, Type::Number)).transpose()?,
                place: place.map(|(look, keys, _)| (look, keys)),
                condition: condition.as_ref().map(|condition| this.typed(condition, Type::Flag)).transpose()?,
                before: None,
            })
        });
        trigger.map(|trigger| Trigger { before, ..trigger })
    }

    fn place_of_event(&mut self, place: &tree::Expr, occasion: Occasion) -> Result<(Look, Vec<Expr>, Type)> {
        let is_key = |key: &Expr| matches!(key, Expr::Const(_) | Expr::Slot(slots::ACTOR..=slots::TASK));
        match self.expr(place)? {
            Typed { expr: Expr::Node(Op::Look(look), keys, _), ty }
                if keys.iter().all(is_key)
                    && (matches!(look, Look::Memory(_))
                        || matches!((&look, occasion, keys.len()), (Look::Field, Occasion::Change, 2))) =>
            {
                Ok((look, keys, ty))
            }
            _ => Err(Error::syntax(place.span, "an event is about a memory, or about a field that is changed")
                .with_hint("each key is `actor`, `target`, `subject`, `task` or a 'word'")),
        }
    }
}
