use smol_str::SmolStr;

use super::contents::{Contents, Space};
use super::scope::{Compiler, Mode};
use super::types::Type;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording::{folded, quoted, suggestion};
use crate::program::{
    EventHeading, Expr, Field, Input, Memory, Occasion, Role, Sheet, USUAL_CHECK, USUAL_REST_MINUTES,
};
use crate::syntax::tree::{self, Declaration, Item, Name};

pub fn compile_sheet(book: &Contents) -> Result<Sheet> {
    let mut sheet = Sheet { check: USUAL_CHECK.into(), rest_minutes: USUAL_REST_MINUTES, ..Sheet::default() };
    let is_kept = |space| !matches!(space, Space::Rule | Space::Part | Space::Word);
    for index in book.entries.keys().enumerate().filter(|(_, key)| is_kept(key.0)).map(|(index, _)| index) {
        let mut compiler = Compiler::new(book, vec![]);
        let added = compiler.add_to(&mut sheet, index).and_then(|()| compiler.doubt.take().map_or(Ok(()), Err));
        added.map_err(|fault| book.locate(fault))?;
        sheet.slots = sheet.slots.max(compiler.variables.len());
    }
    // An interval is counted from when its memory was set.
    for event in sheet.events.iter().filter(|event| event.occasion == Occasion::Interval) {
        event.place.iter().for_each(|name| sheet.memories.get_mut(name).into_iter().for_each(|own| own.ages = true));
    }
    Ok(sheet)
}

fn field_named(book: &Contents, name: &Name) -> Result<SmolStr> {
    book.declared(Space::Field, "field", name)
}

impl Compiler<'_> {
    fn add_to(&mut self, sheet: &mut Sheet, index: usize) -> Result<()> {
        let Declaration { name, item, .. } = self.book.declaration(index);
        match item {
            Item::Field { group, per_subject, input, remarks } => {
                self.mode = Mode::Sheet(index);
                let other = |name: &Option<Name>| name.as_ref().map(|name| field_named(self.book, name)).transpose();
                let (needs, lost_to, reads) = (other(&remarks.needs)?, other(&remarks.lost_to)?, remarks.reads.clone());
                let input = self.lone_input(&[input], name)?;
                let field = Field { input, group: group.clone(), per_subject: *per_subject, needs, lost_to, reads };
                sheet.fields.insert(name.text.clone(), field);
            }
            Item::Setting(_) => sheet.settings.push(self.lone_input(&self.book.entries[index].setting(), name)?),
            Item::Memory(memory) => _ = sheet.memories.insert(name.text.clone(), self.declared_memory(name, memory)?),
            Item::FieldName(field) => {
                sheet.field_names.insert(folded(&name.text, "_").into(), field_named(self.book, field)?);
            }
            Item::Event { trigger, .. } => {
                let place = trigger.place_name().map(SmolStr::from);
                sheet.events.push(EventHeading { name: name.text.clone(), occasion: trigger.occasion, place });
            }
            Item::Npc => sheet.npc = Some(field_named(self.book, name)?),
            Item::Purse => sheet.purse = Some(field_named(self.book, name)?),
            Item::Round(length) => match self.fixed(length)?.0.as_i64() {
                Some(seconds @ 1..=60) if 60 % seconds == 0 => sheet.rounds_a_minute = 60 / seconds,
                _ => return Err(Error::syntax(length.span, "a whole number of rounds must make a minute")),
            },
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

    fn declared_memory(&mut self, name: &Name, written: &tree::Memory) -> Result<Memory> {
        let &tree::Memory { quiet, ages, lasts_on_subject, for_good, .. } = written;
        let key = |key: &Name| Ok((key.text.clone(), self.declare(key, Type::Text, false)?));
        let keys = written.keys.iter().map(key).collect::<Result<_>>()?;
        let label = match &written.label {
            Some(label) => self.telling(label)?,
            None => Expr::Const(name.text.as_str().into()),
        };
        let over = written.over.as_ref().map(|over| self.telling(over)).transpose()?;
        let input = self.lone_input(&[&written.input], name)?;
        if input.default.as_ref().is_some_and(|default| default.constant().is_none()) {
            return Err(Error::syntax(name.span, "a memory's default must be a plain value"));
        }
        let lasting = written
            .lasting
            .as_ref()
            .map(|(kind, amount)| Ok((*kind, self.fixed(amount)?.0.whole().map_err(|fault| fault.at(amount.span))?)));
        let (lasting, until) = (lasting.transpose()?, written.until.clone());
        let with = written.with.as_ref().map(|main| self.main_memory(main, written)).transpose()?;
        Ok(Memory { input, keys, label, over, quiet, ages, lasting, lasts_on_subject, for_good, until, with })
    }

    /// The memory that another ends with.
    fn main_memory(&self, name: &Name, companion: &tree::Memory) -> Result<SmolStr> {
        match self.book.find(Space::Callable, &name.text).map(|index| &self.book.declaration(index).item) {
            Some(Item::Memory(main)) if main.with.is_none() && main.keys.len() <= companion.keys.len() => {
                Ok(name.text.clone())
            }
            _ => Err(Error::syntax(name.span, format!("this cannot end with {}", quoted(&name.text)))
                .with_hint("name a memory that has no `with` of its own, and whose keys are the first of this one's")),
        }
    }
}
