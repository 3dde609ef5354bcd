use smol_str::{SmolStr, format_smolstr};

use super::calls::{check_count, is_built_in};
use super::contents::{Contents, Space};
use super::scope::{Binding, Compiler, Mode, skill_of};
use super::types::{Type, Typed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::source::Span;
use crate::program::{Act, Expr, Input, Op, Role, Rule, Statement, slots};
use crate::syntax::tree::{Declaration, Item};
use crate::value::Operator;

pub fn compile_rule(book: &Contents, index: usize) -> Result<Rule> {
    until_sure(book, |compiler| compiler.rule(index))
}

/// A loop may compare a variable with a word that only a later line gives it. So a doubt about a word is tried
/// again, with the types that the variables had at the end.
fn until_sure<T>(book: &Contents, compile: impl Fn(&mut Compiler) -> Result<T>) -> Result<T> {
    let (mut seed, mut tries) = (vec![], 0);
    loop {
        let mut compiler = Compiler::new(book, seed);
        let compiled = compile(&mut compiler).map_err(|fault| book.locate(fault))?;
        tries += 1;
        match compiler.doubt {
            None => return Ok(compiled),
            Some(doubt) if tries == 3 => return Err(book.locate(doubt)),
            Some(_) => seed = compiler.variables.into_iter().map(|variable| variable.ty).collect(),
        }
    }
}

/// Finds the faults of a table, a scale or a function, which may be one that no rule uses.
pub fn check_declaration(book: &Contents, index: usize) -> Result<()> {
    let Declaration { name, item, .. } = book.declaration(index);
    let mut compiler = Compiler::new(book, vec![]);
    compiler.rule = Some(SmolStr::default());
    let unknown = Typed::new(Expr::Slot(slots::TASK), Type::Any);
    let checked = match item {
        Item::Function { .. } | Item::Memory(_) if is_built_in(&name.text) => {
            Err(Error::syntax(name.span, format!("`{}` is built in; choose another name", name.text)))
        }
        Item::Function { parameters, .. } => {
            compiler.inline(index, vec![unknown; parameters.len()], name.span).map(drop)
        }
        Item::Table { .. } | Item::Scale(_) | Item::Figure(_) => compiler.constant(index, name.span).map(drop),
        Item::Part { parameters, .. } => {
            compiler.is_part_alone = true;
            let tried = compiler.splice_part(index, name, vec![Binding::Fixed(unknown); parameters.len()], &mut vec![]);
            // A part may lean on names from the rule that uses it, and is then checked there.
            tried.or_else(|fault| if fault.kind() == ErrorKind::UnknownName { Ok(()) } else { Err(fault) })
        }
        _ => Ok(()),
    };
    checked.map_err(|fault| book.locate(fault))
}

impl Compiler<'_> {
    fn rule(&mut self, index: usize) -> Result<Rule> {
        let Declaration { name, prose, item, .. } = self.book.declaration(index);
        let (Item::Rule { title, body } | Item::Event { title, body, .. }) = item else {
            unreachable!("only rules and events are compiled as rules")
        };
        if let Item::Event { trigger, .. } = item {
            self.at_table.trigger = Some(self.trigger(trigger)?);
        }
        self.rule = Some(name.text.clone());
        let body = self.splice(index, name.span, |this| this.block(body))?;
        let has_no_outcome = self.variables[slots::OUTCOME].ty.words().is_some_and(|words| words.is_empty());
        if has_no_outcome && self.at_table.trigger.is_none() {
            let error = Error::syntax(name.span, "this rule never gives an outcome");
            return Err(error.with_hint("end it with `succeed 'word'`, `fail 'word'` or `finish 'word'`"));
        }
        let headline = self.headline()?;
        let mut inputs = std::mem::take(&mut self.inputs)
            .into_iter()
            .map(|draft| self.finish_input(draft))
            .collect::<Result<Vec<_>>>()?;
        self.give_roles(&mut inputs);
        self.look_up_one_alternative(&mut inputs, name.span);
        let mut values = std::mem::take(&mut self.values);
        for value in &mut values {
            value.words = self.words_in_order(value.slot, name.span)?;
        }
        Ok(Rule {
            at_table: self.finish_at_table(&inputs, &body, &values)?,
            id: format_smolstr!("{}/{}", self.book.id, name.text),
            skill: skill_of(&name.text).into(),
            heading: format!("{title} ({})", self.book.title()),
            game: self.book.title().into(),
            title: title.clone(),
            name_span: name.span,
            prose: *prose,
            input_order: input_order(&inputs, name.span)?,
            inputs,
            itemised: self.itemised_slots(&body),
            body,
            slot_names: self.variables.iter().map(|variable| variable.name.clone()).collect(),
            open: self.variables.iter().map(|variable| variable.open).collect(),
            outcomes: self.words_in_order(slots::OUTCOME, name.span)?,
            values,
            headline,
            marks: std::mem::take(&mut self.marks),
            examples: std::mem::take(&mut self.examples),
            secret: self.secret,
            retired: self.retired.take(),
            is_house_rule: self.book.entries[index].layer > 0 || !self.house_rules().is_empty(),
            house_rules: self.house_rules(),
            uses: std::mem::take(&mut self.used),
            outcomes_written: self.variables[slots::OUTCOME].ty.words().cloned().unwrap_or_default(),
            memory_keys: std::mem::take(&mut self.memory_keys),
            sources: self.book.sources.clone(),
        })
    }

    /// The book's own choices come first, so that a usual name may be given to another role.
    fn give_roles(&self, inputs: &mut [Input]) {
        let chosen = Role::ALL
            .into_iter()
            .flat_map(|role| self.book.names_for_role(role.name()).iter().map(move |name| (role, name.text.as_str())));
        for (role, name) in chosen.chain(Role::ALL.map(|role| (role, role.name()))) {
            if inputs.iter().all(|input| input.role != Some(role))
                && let Some(input) = inputs.iter_mut().find(|input| input.name == name && input.role.is_none())
            {
                input.role = Some(role);
            }
        }
    }

    fn headline(&mut self) -> Result<Option<Expr>> {
        let Some(index) = self.book.find(Space::Callable, "headline") else { return Ok(None) };
        let Declaration { name, item: Item::Function { parameters, .. }, .. } = self.book.declaration(index) else {
            return Ok(None);
        };
        check_count(name, 2, parameters.len())?;
        // As any word, since one headline serves rules with different outcomes.
        let arguments = vec![Typed::new(Expr::Slot(slots::OUTCOME), Type::Word(None)), self.read(slots::SUCCESS)];
        let Typed { expr, ty } = self.in_mode(Mode::Telling, |this| this.inline(index, arguments, name.span))?;
        Type::Text.expect(&ty, name.span).map(|()| Some(expr))
    }

    /// The words that a variable can be: in a scale's order if one holds them all, else as written.
    fn words_in_order(&self, slot: usize, span: Span) -> Result<Vec<SmolStr>> {
        let Some(words) = self.variables[slot].ty.words() else { return Ok(vec![]) };
        let mut words: Vec<SmolStr> = words.iter().map(|word| word.0.clone()).collect();
        let place = |scale: &crate::value::Value, word: &str| {
            scale.entries().iter().position(|rung| rung.as_str() == Some(word))
        };
        if let Some((_, scale)) =
            self.scales(span)?.iter().find(|scale| words.iter().all(|word| place(&scale.1, word).is_some()))
        {
            words.sort_by_key(|word| place(scale, word));
        }
        Ok(words)
    }

    /// The slots given to `terms`, and those that are added into them.
    fn itemised_slots(&mut self, body: &[Statement]) -> Vec<bool> {
        fn added(expr: &Expr, found: &mut Vec<usize>) {
            match expr {
                Expr::Slot(slot) => found.push(*slot),
                Expr::Node(Op::Binary(Operator::Add | Operator::Subtract) | Op::If, arguments, _) => {
                    arguments.iter().for_each(|argument| added(argument, found));
                }
                _ => {}
            }
        }
        let mut sums = vec![vec![]; self.variables.len()];
        Statement::walk(body, &mut |act| {
            if let Act::Set(slot, value) = act {
                added(value, &mut sums[*slot]);
            }
        });
        let mut itemised = vec![false; self.variables.len()];
        while let Some(slot) = self.itemised.pop() {
            itemised[slot] = true;
            self.itemised.append(&mut sums[slot]);
        }
        itemised
    }

    fn house_rules(&self) -> Vec<String> {
        let changed = |&index: &usize| {
            let entry = &self.book.entries[index];
            let kind = entry.noun();
            entry.changed_by.as_ref().map(|book| format!("{book} changes the {kind} `{}`", entry.declaration.name.text))
        };
        self.used.iter().filter_map(changed).collect()
    }
}

fn input_order(inputs: &[Input], span: Span) -> Result<Vec<usize>> {
    let needs = |input: &Input, other: &Input| {
        let mut pieces = [&input.default, &input.source, &input.by_name].into_iter().flatten();
        pieces.any(|piece| piece.reads(|slot| slot == other.slot || Some(slot) == other.word_slot))
    };
    let (mut order, mut left): (Vec<usize>, Vec<usize>) = (vec![], (0..inputs.len()).collect());
    while !left.is_empty() {
        let Some(ready) = left.iter().position(|&one| left.iter().all(|&other| !needs(&inputs[one], &inputs[other])))
        else {
            let message = format!("the default or source of `{}` leads back to itself", inputs[left[0]].name);
            return Err(Error::syntax(span, message));
        };
        order.push(left.remove(ready));
    }
    Ok(order)
}
