use super::contents::{Contents, Space};
use super::scope::{Compiler, Mode};
use super::types::Type;
use crate::base::error::{Error, Result};
use crate::base::wording::{quoted, suggestion};
use crate::program::{Expr, Field, Input, Memory, Sheet};
use crate::syntax::tree::{self, Declaration, Item, Name};

pub fn compile_sheet(book: &Contents) -> Result<Sheet> {
    let mut sheet = Sheet::default();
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
            Item::Train if self.book.find(Space::Rule, &name.text).is_none() => {
                let hint = suggestion(&name.text, self.book.names(Space::Rule));
                return Err(
                    Error::syntax(name.span, format!("there is no rule {}", quoted(&name.text))).with_hint(hint)
                );
            }
            Item::Train => sheet.train = Some(name.text.clone()),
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
