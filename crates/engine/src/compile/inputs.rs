use super::contents::Space;
use super::scope::{Binding, Compiler, Mode, check_room};
use super::types::{Type, Typed};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::program::{Expr, Input, Kind, Look, Op, Slot, slots};
use crate::syntax::tree::{self, Item};
use crate::value::Value;

/// An input that may be declared more than once: by a part, and by the rule that refines it.
/// For each piece, the declaration nearest to the rule wins.
pub struct Draft {
    pub input: Input,
    pub span: Span,
    pub kind_depth: Option<usize>,
    /// How many parts deep the default, the help, the source and the `by name` were given.
    depths: [usize; 4],
    nearest: usize,
    /// Whether players may see a value that the game master gives, where a declaration says.
    open: Option<bool>,
    default_type: Option<(Type, Span)>,
    source_types: [Option<(Type, Span)>; 2],
}

impl Draft {
    pub fn new(input: Input, span: Span) -> Self {
        let (depths, nearest, source_types) = ([usize::MAX; 4], usize::MAX, [None, None]);
        Self { input, span, kind_depth: None, depths, nearest, open: None, default_type: None, source_types }
    }

    fn claims(&mut self, piece: usize, depth: usize) -> bool {
        let wins = depth < self.depths[piece];
        self.depths[piece] = self.depths[piece].min(depth);
        wins
    }
}

impl Compiler<'_> {
    pub fn input_slot(&self, name: &str) -> Option<Slot> {
        self.inputs
            .iter()
            .find(|draft| draft.input.name == name && draft.kind_depth.is_some())
            .map(|draft| draft.input.slot)
    }

    /// A setting becomes an input of each rule that mentions it.
    pub fn setting(&mut self, index: usize) -> Result<Slot> {
        let declaration = self.book.declaration(index);
        let Item::Setting(input) = &declaration.item else {
            return Err(Error::syntax(declaration.span, "expected a setting"));
        };
        if let Some(slot) = self.input_slot(&input.name.text) {
            return Ok(slot);
        }
        let (common, outer) = (std::mem::replace(&mut self.common, true), self.scope.len());
        let caller = self.function_from.replace(outer);
        let slot = self.splice(index, input.name.span, |this| {
            this.book.entries[index]
                .setting()
                .into_iter()
                .try_fold(0, |_, text| this.declare_input(text, usize::MAX - 1))
        });
        self.scope.truncate(outer);
        (self.common, self.function_from) = (common, caller);
        slot
    }

    pub fn input(&mut self, input: &tree::Input) -> Result<()> {
        let setting = self.book.find(Space::Thing, &input.name.text);
        if let Some(index) = setting
            .filter(|&index| input.kind.is_none() && matches!(self.book.declaration(index).item, Item::Setting(_)))
        {
            self.setting(index)?;
        }
        self.declare_input(input, self.splicing.len()).map(drop)
    }

    pub fn declare_input(&mut self, input: &tree::Input, depth: usize) -> Result<Slot> {
        self.check_name(&input.name)?;
        let (name, span) = (&input.name.text, input.name.span);
        let known = self.inputs.iter().position(|draft| draft.input.name == *name);
        check_room(known.unwrap_or(self.inputs.len()), "inputs", span)?;
        let index = known.unwrap_or_else(|| {
            let input =
                Input { common: true, ..Input::new(name.clone(), self.variable(name, Type::Any, false), Kind::Flag) };
            self.inputs.push(Draft::new(input, span));
            self.inputs.len() - 1
        });
        let slot = self.inputs[index].input.slot;
        if let Some(kind) = &input.kind {
            let (kind, draft) = (self.kind(kind, span)?, &mut self.inputs[index]);
            match draft.kind_depth {
                None => {
                    self.variables[slot].ty = Type::of_kind(&kind, span);
                    (draft.input.kind, draft.input.optional, draft.kind_depth) = (kind, input.optional, Some(depth));
                    self.scope.push((name.clone(), Binding::Variable(slot)));
                }
                Some(first)
                    if depth <= first
                        && (kind != draft.input.kind || depth < first && input.optional != draft.input.optional) =>
                {
                    let error = Error::syntax(
                        span,
                        format!("`{name}` has already been declared as {}", draft.input.kind.in_words()),
                    );
                    return Err(error.with_hint("to change its kind, declare it before the `use` that brings it"));
                }
                Some(_) => {}
            }
        } else if input.optional {
            return Err(Error::syntax(span, "`?` goes after the input's kind"));
        }
        let names = input.names.iter().map(|table| self.named_numbers(table)).collect::<Result<Vec<_>>>()?.concat();
        self.weigh(names.len() * (1 + self.inputs[index].input.names.len() / 100), span)?;
        let draft = &mut self.inputs[index];
        let new: Vec<_> = names
            .into_iter()
            .filter(|name| depth < draft.nearest || draft.input.names.iter().all(|own| own.0 != name.0))
            .collect();
        draft.input.names.retain(|own| new.iter().all(|name| name.0 != own.0));
        let at = if depth < draft.nearest { 0 } else { draft.input.names.len() };
        draft.input.names.splice(at..at, new);
        draft.nearest = draft.nearest.min(depth);
        draft.open = if input.open == Some(false) { input.open } else { draft.open.or(input.open) };
        draft.input.choice |= input.choice;
        // Telling a campaign where to look does not make a common input the rule's own.
        let only_wires = input.source.is_some()
            && input.kind.is_none()
            && input.help.is_none()
            && input.default.is_none()
            && input.names.is_empty();
        draft.input.common &= self.common || only_wires;
        self.input_pieces(input, index, depth)?;
        Ok(slot)
    }

    fn input_pieces(&mut self, input: &tree::Input, index: usize, depth: usize) -> Result<()> {
        if let Some(default) = input.default.as_ref().filter(|_| self.inputs[index].claims(0, depth)) {
            let mode = if let Mode::Sheet(_) = self.mode { self.mode } else { Mode::Default };
            let Typed { expr, ty } = self.in_mode(mode, |this| this.expr(default))?;
            let text = expr.constant().map_or_else(|| self.book.sources.text(default.span).into(), Value::to_string);
            let draft = &mut self.inputs[index];
            let is_some = !expr.constant().is_some_and(Value::is_null);
            (draft.input.default, draft.input.default_text) = (is_some.then_some(expr), is_some.then(|| text.into()));
            draft.default_type = Some((ty, default.span));
        }
        if let Some(help) = input.help.as_ref().filter(|_| self.inputs[index].claims(1, depth)) {
            self.inputs[index].input.help = self.fixed(help)?.0.to_string().into();
        }
        for (piece, source) in [&input.source, &input.by_name].into_iter().enumerate() {
            if let Some(source) = source.as_ref().filter(|_| self.inputs[index].claims(2 + piece, depth)) {
                let Typed { expr, ty } = self.in_mode(Mode::Source, |this| this.expr(source))?;
                let draft = &mut self.inputs[index];
                *(if piece == 0 { &mut draft.input.source } else { &mut draft.input.by_name }) = Some(expr);
                draft.source_types[piece] = Some((ty, source.span));
            }
        }
        Ok(())
    }

    fn named_numbers(&mut self, table: &tree::Name) -> Result<Vec<(smol_str::SmolStr, Value)>> {
        match self.name(&table.text, table.span)?.ty {
            Type::Table(table_type)
                if matches!(table_type.columns[..], [(_, Type::Word(_)), (_, Type::Number), ..]) =>
            {
                let rows = table_type.table.rows.iter().map(Value::entries);
                Ok(rows.map(|row| (row[0].to_string().into(), row[1].clone())).collect())
            }
            Type::Any if self.is_trial() => Ok(vec![]),
            _ => Err(Error::syntax(table.span, "`or` takes a table of 'words' and the numbers that they stand for")),
        }
    }

    fn kind(&mut self, kind: &tree::WrittenKind, span: Span) -> Result<Kind> {
        Ok(match kind {
            &tree::WrittenKind::Number { least, most, whole } => Kind::Number { least, most, whole },
            tree::WrittenKind::Flag => Kind::Flag,
            tree::WrittenKind::Dice => Kind::Dice,
            tree::WrittenKind::Word => Kind::Word,
            tree::WrittenKind::Character => Kind::Character,
            tree::WrittenKind::List(entry) => Kind::List { of: Box::new(self.kind(entry, span)?) },
            tree::WrittenKind::OneOf(written) => {
                let mut choices = Vec::new();
                for choice in written {
                    match self.fixed(choice)? {
                        (rows, Type::Table(_)) => {
                            choices.extend(rows.entries().iter().map(|row| row.entries()[0].clone()))
                        }
                        (list, Type::List(_)) => choices.extend_from_slice(list.entries()),
                        (_, Type::Any) if self.is_trial() => return Ok(Kind::Word),
                        (one, _) => choices.push(one),
                    }
                    self.weigh(choices.len() / 10, choice.span)?;
                }
                let all = |test: fn(&Value) -> bool| !choices.is_empty() && choices.iter().all(test);
                if !all(|choice| matches!(choice, Value::Word(_))) && !all(|choice| choice.as_i64().is_some()) {
                    return Err(Error::syntax(span, "the choices must be all 'words' or all whole numbers"));
                }
                Kind::OneOf { choices }
            }
        })
    }

    /// The type of a sheet's field or a memory.
    pub fn declared_type(&mut self, index: usize) -> Result<Type> {
        let input = match &self.book.declaration(index).item {
            Item::Field { input, .. } => &**input,
            Item::Memory(memory) => &memory.input,
            _ => return Ok(Type::Any),
        };
        let (caller, span) = (self.function_from.replace(self.scope.len()), input.name.span);
        let kind = input.kind.as_ref().map(|kind| self.kind(kind, span)).transpose();
        self.function_from = caller;
        Ok(kind?.map_or(Type::Any, |kind| Type::of_kind(&kind, span)))
    }

    /// Checks an input once all its declarations are in.
    pub fn finish_input(&mut self, draft: Draft) -> Result<Input> {
        let Draft { mut input, span, kind_depth, default_type, source_types, open, .. } = draft;
        if input.recalled {
            return Ok(input);
        }
        input.open = open.unwrap_or_else(|| input.source.as_ref().is_some_and(reads_only_own_sheet));
        input.choice &= input.open;
        if kind_depth.is_none() {
            let error = Error::syntax(span, format!("`{}` is never given a kind", input.name));
            return Err(error.with_hint(format!(
                "write `{}: number`, or check its spelling against the part that declares it",
                input.name
            )));
        }
        let [source, by_name] = source_types;
        for (found, kind) in [(default_type.clone(), &input.kind), (source, &input.kind), (by_name, input.kind.entry())]
        {
            match found {
                Some((Type::Word(_), _)) if !input.names.is_empty() => {}
                Some((ty, at)) => {
                    let wanted = Type::of_kind(kind, span);
                    wanted
                        .or(&ty, at)
                        .or_else(|fault| Type::of_kind(kind.entry(), span).or(&ty, at).map_err(|_| fault))?;
                }
                None => {}
            }
        }
        match (&input.default, default_type) {
            (Some(Expr::Const(value)), Some((_, at))) => {
                let accepted = input.accept(value).map_err(|fault| Error::syntax(at, fault.to_string()))?;
                if input.names.is_empty() {
                    input.default = Some(Expr::Const(accepted));
                }
            }
            (None, _) if input.kind == Kind::Flag && !input.optional => input.default = Some(Expr::Const(false.into())),
            _ => {}
        }
        Ok(input)
    }
}

/// A player knows their own sheet, so a number that stands in for one of its fields is no secret either.
fn reads_only_own_sheet(source: &Expr) -> bool {
    let is_elsewhere = &mut |expr: &Expr| match expr {
        Expr::Node(Op::Look(Look::Field | Look::Subjects), keys, _) => !matches!(keys[0], Expr::Slot(slots::ACTOR)),
        Expr::Node(Op::Look(look), ..) => !matches!(look, Look::Only | Look::Given(_)),
        _ => false,
    };
    source.looks(|look| matches!(look, Look::Field | Look::Subjects)) && !source.any(is_elsewhere)
}
