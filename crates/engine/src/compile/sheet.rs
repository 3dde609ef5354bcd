use super::contents::Contents;
use super::scope::{Compiler, Mode};
use super::types::Type;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording::{quoted, suggestion};
use crate::program::{Expr, Field, Input, Memory, Role, Sheet, USUAL_CHECK, USUAL_REST_MINUTES};
use crate::syntax::tree::{self, Declaration, Item, Name};

pub fn compile_sheet(book: &Contents) -> Result<Sheet> {
    let mut sheet = Sheet { check: USUAL_CHECK.into(), rest_minutes: USUAL_REST_MINUTES, ..Sheet::default() };
    for index in 0..book.entries.len() {
        let mut compiler = Compiler::new(book, vec![]);
        let added = compiler.add_to(&mut sheet, index).and_then(|()| compiler.doubt.take().map_or(Ok(()), Err));
        added.map_err(|fault| book.locate(fault))?;
        sheet.slots = sheet.slots.max(compiler.variables.len());
    }
    Ok(sheet)
}

impl Compiler<'_> {
    fn add_to(&mut self, sheet: &mut Sheet, index: usize) -> Result<()> {
        let Declaration { name, item, .. } = self.book.declaration(index);
        match item {
            Item::Field { group, per_subject, input } => {
                self.mode = Mode::Sheet(index);
                let field =
                    Field { input: self.lone_input(&[input], name)?, group: group.clone(), per_subject: *per_subject };
                sheet.fields.insert(name.text.clone(), field);
            }
            Item::Setting(_) => sheet.settings.push(self.lone_input(&self.book.entries[index].setting(), name)?),
            Item::Memory { keys, label, input, lasting } => {
                let memory = self.declared_memory(name, keys, label.as_deref(), input, lasting.as_ref())?;
                sheet.memories.insert(name.text.clone(), memory);
            }
            Item::Reroll(value) => sheet.reroll = Some((name.text.clone(), self.fixed(value)?.0)),
            Item::Train => sheet.train = Some(self.book.rule_named(name)?),
            Item::Role(rules) if name.text == USUAL_CHECK => sheet.check = self.book.rule_named(&rules[0])?,
            Item::Role(_) if Role::ALL.iter().all(|role| role.name() != name.text) => {
                let known = Role::ALL.map(Role::name).into_iter().chain([USUAL_CHECK]);
                return Err(Error::syntax(name.span, format!("there is no role {}", quoted(&name.text)))
                    .with_hint(suggestion(&name.text, known)));
            }
            Item::Rest(length) => match self.fixed(length)?.0.as_i64() {
                Some(minutes @ 1..=limits::GAME_TIME) => sheet.rest_minutes = minutes,
                _ => return Err(Error::syntax(length.span, "a rest lasts a whole number of minutes, from 1")),
            },
            _ => {}
        }
        Ok(())
    }

    fn lone_input(&mut self, declarations: &[&tree::Input], name: &Name) -> Result<Input> {
        for input in declarations {
            if let Some(source) = input.source.as_ref().or(input.by_name.as_ref()) {
                return Err(Error::syntax(source.span, "only a rule's input can be filled from a campaign"));
            }
            self.declare_input(input, 0)?;
        }
        let draft = self.inputs.remove(0);
        let finished = self.finish_input(draft)?;
        if finished.default.as_ref().is_some_and(|default| default.reads(|slot| slot == finished.slot)) {
            return Err(Error::syntax(name.span, format!("the default of `{}` leads back to itself", name.text)));
        }
        Ok(Input { name: name.text.clone(), ..finished })
    }

    fn declared_memory(
        &mut self,
        name: &Name,
        keys: &[Name],
        label: Option<&tree::Expr>,
        input: &tree::Input,
        lasting: Option<&(tree::Lasting, tree::Expr)>,
    ) -> Result<Memory> {
        let keys = keys
            .iter()
            .map(|key| Ok((key.text.clone(), self.declare(key, Type::Text, false)?)))
            .collect::<Result<_>>()?;
        let label = match label {
            Some(label) => self.telling(label)?,
            None => Expr::Const(name.text.as_str().into()),
        };
        let input = self.lone_input(&[input], name)?;
        if input.default.as_ref().is_some_and(|default| default.constant().is_none()) {
            return Err(Error::syntax(name.span, "a memory's default must be a plain value"));
        }
        let lasting = lasting
            .map(|(kind, amount)| Ok((*kind, self.fixed(amount)?.0.whole().map_err(|fault| fault.at(amount.span))?)));
        Ok(Memory { input, keys, label, lasting: lasting.transpose()? })
    }
}
