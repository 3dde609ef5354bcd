use smol_str::SmolStr;

use super::contents::{Contents, Space};
use super::inputs::Draft;
use super::types::{Type, Typed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::wording::{nearest, quoted};
use crate::program::{AtTable, Expr, KeyKind, Look, Mark, Op, Output, Slot, slots};
use crate::syntax::tree::{self, Example, Item};
use crate::value::Value;

/// Where an expression stands, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// In a statement that may throw dice.
    Rolling,
    /// In a text, a refusal or a consequence: odds skip these, so they throw nothing.
    Telling,
    /// In a default: it is worked out before the rule runs.
    Default,
    /// After `from` or `by name`: the same, but it may read the campaign.
    Source,
    /// In a field's default, which reads the fields above the one at this place.
    Sheet(usize),
}

#[derive(Clone)]
pub enum Binding {
    Variable(Slot),
    Fixed(Typed),
}

pub struct Variable {
    pub name: SmolStr,
    pub ty: Type,
    pub mutable: bool,
    pub open: bool,
}

/// The state of compiling one rule, table or sheet.
pub struct Compiler<'a> {
    pub book: &'a Contents,
    pub mode: Mode,
    pub variables: Vec<Variable>,
    pub scope: Vec<(SmolStr, Binding)>,
    /// Inside a function, the place in `scope` where its own names begin.
    pub function_from: Option<usize>,
    /// Parts, functions and tables that are being spliced, to catch one that leads back to itself.
    pub splicing: Vec<usize>,
    pub used: Vec<usize>,
    pub common: bool,
    pub loops: usize,
    pub size: usize,
    pub depth: u32,
    /// The inputs that the nearest `if` reads.
    pub guard: Vec<SmolStr>,
    /// A word that does not seem to fit. It is a fault only if it still does not once all assignments are known.
    pub doubt: Option<Error>,
    /// The variables' types at the end of an earlier try.
    pub seed: Vec<Type>,
    /// The rule's name within its book.
    pub rule: Option<SmolStr>,
    pub inputs: Vec<Draft>,
    pub values: Vec<Output>,
    pub told: usize,
    pub itemised: Vec<Slot>,
    pub marks: Vec<Mark>,
    pub examples: Vec<Example>,
    pub secret: bool,
    /// A part is being tried with no rule round it, so an unknown name is no fault and needs no near miss.
    pub is_part_alone: bool,
    pub retired: Option<SmolStr>,
    pub memory_keys: Vec<(SmolStr, Vec<KeyKind>)>,
    pub at_table: AtTable,
    /// What the nearest `targets` says, and how many parts deep it stands.
    pub targets: Option<(usize, usize)>,
    /// The slots of each `either`.
    pub alternatives: Vec<Vec<Slot>>,
    /// The inputs that `given` and `named` ask about, which may be declared later.
    pub asked_about: Vec<tree::Name>,
}

impl<'a> Compiler<'a> {
    pub fn new(book: &'a Contents, seed: Vec<Type>) -> Self {
        let mut compiler = Self {
            book,
            mode: Mode::Rolling,
            variables: Vec::with_capacity(64),
            scope: vec![],
            function_from: None,
            splicing: vec![],
            used: vec![],
            common: false,
            loops: 0,
            size: 0,
            depth: 0,
            guard: vec![],
            doubt: None,
            seed,
            rule: None,
            inputs: vec![],
            values: vec![],
            told: 0,
            itemised: vec![],
            marks: vec![],
            examples: vec![],
            secret: false,
            is_part_alone: false,
            retired: None,
            memory_keys: vec![],
            at_table: AtTable::default(),
            targets: None,
            alternatives: vec![],
            asked_about: vec![],
        };
        for (slot, name) in slots::NAMES.into_iter().enumerate() {
            let ty = match slot {
                slots::TOTAL => Type::Number,
                slots::OUTCOME => Type::Word(Some([].into())),
                slots::SUCCESS | slots::FORCED | slots::UNJUDGED => Type::Flag,
                slots::SUBJECT => Type::Word(None),
                slots::TASK | slots::CHARACTERS => Type::Any,
                slots::ACTORS | slots::TARGETS => Type::List(Type::Character.into()),
                _ => Type::Character,
            };
            compiler.variable(name, ty, slot <= slots::SUCCESS);
            compiler.variables[slot].open = slot != slots::TOTAL;
        }
        compiler
    }

    pub fn variable(&mut self, name: &str, ty: Type, mutable: bool) -> Slot {
        let seeded = self.seed.get(self.variables.len()).filter(|_| mutable).cloned();
        self.variables.push(Variable { name: name.into(), ty: seeded.unwrap_or(ty), mutable, open: false });
        self.variables.len() - 1
    }

    /// A new variable that its name stands for from here on.
    pub fn declare(&mut self, name: &tree::Name, ty: Type, mutable: bool) -> Result<Slot> {
        self.check_name(name)?;
        let slot = self.variable(&name.text, ty, mutable);
        self.scope.push((name.text.clone(), Binding::Variable(slot)));
        Ok(slot)
    }

    pub fn check_name(&self, name: &tree::Name) -> Result<()> {
        if slots::NAMES[..=slots::SUCCESS].contains(&name.text.as_str()) && self.function_from.is_none() {
            let error = Error::syntax(name.span, format!("every rule already has `{}`", name.text));
            return Err(error.with_hint(format!("set it with `{} = ...`", name.text)));
        }
        Ok(())
    }

    pub fn read(&self, slot: Slot) -> Typed {
        Typed::new(Expr::Slot(slot), self.variables[slot].ty.clone())
    }

    pub fn in_mode<T>(&mut self, mode: Mode, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let compiled = compile(self);
        self.mode = outer;
        compiled
    }

    /// Counts pieces against the limits. What is large or slow to work out counts as many.
    pub fn weigh(&mut self, pieces: usize, span: Span) -> Result<()> {
        self.size += pieces;
        if self.size > limits::RULE_SIZE {
            let message =
                format!("with its parts and functions spliced in, this has more than {} pieces", limits::RULE_SIZE);
            return Err(Error::new(ErrorKind::Limit, message).at(span));
        }
        self.book.weigh(pieces, span)
    }

    /// Counts one expression or statement against the limits, and compiles it.
    pub fn measured<T>(&mut self, span: Span, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.weigh(1, span)?;
        if self.depth >= limits::RULE_DEPTH {
            let message = format!(
                "with its parts and functions spliced in, this is nested more than {} deep",
                limits::RULE_DEPTH
            );
            return Err(Error::new(ErrorKind::Limit, message).at(span));
        }
        self.deeper(1, compile)
    }

    /// Compiles what will lie this many levels further down the tree, which later stages walk by recursion.
    pub fn deeper<T>(&mut self, levels: usize, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += levels as u32;
        let compiled = compile(self);
        self.depth -= levels as u32;
        compiled
    }

    /// Compiles the inside of a part, a function or a table.
    pub fn splice<T>(&mut self, index: usize, span: Span, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.splicing.contains(&index) {
            let name = &self.book.declaration(index).name.text;
            return Err(Error::syntax(span, format!("`{name}` leads back to itself"))
                .with_hint("to repeat something, use a loop"));
        }
        self.note_use(index);
        self.splicing.push(index);
        let compiled = compile(self);
        self.splicing.pop();
        compiled
    }

    pub fn note_use(&mut self, index: usize) {
        if !self.used.contains(&index) {
            self.used.push(index);
        }
        let entry = &self.book.entries[index];
        let amendments = entry.amendments.iter().flat_map(|amendment| &amendment.marks);
        entry.declaration.marks.iter().chain(amendments).for_each(|mark| self.mark(mark, index));
    }

    pub fn mark(&mut self, mark: &tree::Mark, holder: usize) {
        match self.marks.iter_mut().find(|known| known.text == mark.text) {
            // What any common part uses is the game's core, even if this rule also uses it by itself.
            Some(known) => known.common |= self.common,
            None => self.marks.push(Mark {
                kind: mark.kind,
                text: mark.text.clone(),
                reason: mark.reason.clone(),
                common: self.common,
                holder,
            }),
        }
    }

    /// What a name stands for within the rule or function.
    pub fn local(&self, name: &str) -> Option<Binding> {
        let scope = &self.scope[self.function_from.unwrap_or(0)..];
        let found = scope.iter().rev().find(|(own, _)| own == name).map(|(_, binding)| binding.clone());
        let builtin = || slots::NAMES.iter().position(|own| *own == name);
        if self.function_from.is_some() {
            return found.or_else(|| builtin().filter(|&slot| slot > slots::SUCCESS).map(Binding::Variable));
        }
        let value = || self.values.iter().find(|value| value.name == name).map(|value| value.slot);
        found.or_else(|| value().or_else(|| self.input_slot(name)).or_else(builtin).map(Binding::Variable))
    }

    pub fn name(&mut self, name: &str, span: Span) -> Result<Typed> {
        // By itself a part cannot tell which of its arguments will be known when the book loads.
        let early =
            self.function_from.is_none() && !self.is_trial() && matches!(self.mode, Mode::Default | Mode::Source);
        match self.local(name) {
            Some(Binding::Variable(slot)) if early && self.variables[slot].mutable => {
                return self.input_slot(name).map(|slot| self.read(slot)).ok_or_else(|| {
                    Error::syntax(span, format!("`{name}` has no value yet when the inputs are filled"))
                        .with_hint("use inputs here")
                });
            }
            Some(Binding::Variable(slot)) => return Ok(self.read(slot)),
            Some(Binding::Fixed(typed)) => return Ok(typed),
            None => {}
        }
        if let (Mode::Sheet(below), Some(field)) = (self.mode, self.book.find(Space::Field, name)) {
            if field >= below {
                return Err(Error::syntax(span, format!("a field may use only those above it, and `{name}` is not")));
            }
            let arguments = vec![Expr::Slot(slots::ACTOR), Expr::Const(Value::word(name))];
            return Ok(Typed::new(Expr::Node(Op::Look(Look::Field), arguments, span), self.declared_type(field)?));
        }
        match (self.book.find(Space::Thing, name), name, &self.rule) {
            (Some(index), ..)
                if matches!(self.book.declaration(index).item, Item::Setting(_)) && self.rule.is_some() =>
            {
                self.setting(index).map(|slot| self.read(slot))
            }
            (Some(index), ..) => self.constant(index, span),
            (None, "rule" | "skill", Some(rule)) if rule.is_empty() => {
                Ok(Typed::new(Expr::Slot(slots::SUBJECT), Type::Word(None)))
            }
            (None, "rule", Some(rule)) => Ok(Typed::literal(&Value::word(rule), span)),
            (None, "skill", Some(rule)) => Ok(Typed::literal(&Value::word(skill_of(rule)), span)),
            (None, "party", _) => self.look(Look::Party, vec![], Type::List(Type::Character.into()), span),
            _ => Err(self.unknown(name, span)),
        }
    }

    pub fn unknown(&self, name: &str, span: Span) -> Error {
        let message = format!("nothing is called {} here", quoted(name));
        if self.is_part_alone {
            return Error::new(ErrorKind::UnknownName, message);
        }
        let locals = self.scope[self.function_from.unwrap_or(0)..].iter().map(|(name, _)| name.as_str());
        let inputs = self.inputs.iter().map(|draft| draft.input.name.as_str()).filter(|_| self.function_from.is_none());
        let known = locals.chain(inputs).chain(slots::NAMES).chain(self.book.names(Space::Thing));
        let hint = match nearest(name, known.filter(|known| *known != name)) {
            _ if self.function_from.is_some() && self.scope.iter().any(|own| own.0 == name) => {
                "a function sees only its own arguments and the book's tables; pass it in".to_owned()
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("declare it with `input` or `let`, or write '{name}' for a word"),
        };
        Error::syntax(span, message).with_hint(hint)
    }
}

/// Whether a rule that has this many inputs, or this many values, has room for another.
pub fn check_room(taken: usize, what: &str, span: Span) -> Result<()> {
    if taken < limits::NAMES_IN_RULE {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("a rule may have at most {} {what}", limits::NAMES_IN_RULE)).at(span))
}

/// `negotiate` of `negotiate.haggle`.
pub fn skill_of(rule: &str) -> &str {
    rule.split_once('.').map_or(rule, |(skill, _)| skill)
}
