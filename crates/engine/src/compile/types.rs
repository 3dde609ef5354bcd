use std::sync::Arc;

use smol_str::SmolStr;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Span;
use crate::program::{Expr, Kind, LookupTable};
use crate::value::Value;

/// The words that something can be, each with the place where it was written.
pub type Words = Arc<[(SmolStr, Span)]>;

#[derive(Clone, Debug)]
pub enum Type {
    /// Null, or not known: it fits anywhere.
    Any,
    Number,
    Flag,
    /// With no list, any word.
    Word(Option<Words>),
    Text,
    Dice,
    Character,
    List(Arc<Type>),
    Row(Arc<TableType>),
    Table(Arc<TableType>),
}

#[derive(Debug)]
pub struct TableType {
    pub table: Arc<LookupTable>,
    pub columns: Vec<(SmolStr, Type)>,
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub expr: Expr,
    pub ty: Type,
}

impl Typed {
    pub fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty }
    }

    pub fn literal(value: &Value, span: Span) -> Self {
        Self { expr: Expr::Const(value.clone()), ty: Type::of(value, span) }
    }
}

impl Type {
    pub fn of(value: &Value, span: Span) -> Self {
        match value {
            Value::Null => Self::Any,
            Value::Flag(_) => Self::Flag,
            Value::Whole(_) | Value::Fraction(_) => Self::Number,
            Value::Word(word) => Self::Word(Some([(word.clone(), span)].into())),
            Value::Text(_) => Self::Text,
            Value::Dice(_) => Self::Dice,
            Value::List(_) => Self::List(Arc::new(Self::Any)),
            Value::Character(_) => Self::Character,
        }
    }

    pub fn of_kind(kind: &Kind, span: Span) -> Self {
        match kind {
            Kind::Number { .. } => Self::Number,
            Kind::Flag => Self::Flag,
            Kind::Dice => Self::Dice,
            Kind::Word => Self::Word(None),
            Kind::Character => Self::Character,
            Kind::OneOf { choices } if choices[0].as_str().is_none() => Self::Number,
            Kind::OneOf { choices } => {
                Self::Word(Some(choices.iter().filter_map(Value::as_str).map(|word| (word.into(), span)).collect()))
            }
            Kind::List { of } => Self::List(Arc::new(Self::of_kind(of, span))),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Any => "null",
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Word(_) => "a word",
            Self::Text => "a text",
            Self::Dice => "dice",
            Self::Character => "a character",
            Self::List(_) => "a list",
            Self::Row(_) => "a table's row",
            Self::Table(_) => "a table",
        }
    }

    pub fn words(&self) -> Option<&Words> {
        if let Self::Word(words) = self { words.as_ref() } else { None }
    }

    /// The type of something that may be either. `span` is where the second stands.
    pub fn or(&self, other: &Type, span: Span) -> Result<Type> {
        Ok(match (self, other) {
            (Self::Any, known) | (known, Self::Any) => known.clone(),
            (Self::Word(Some(own)), Self::Word(Some(more))) => {
                let new = more.iter().filter(|word| own.iter().all(|known| known.0 != word.0));
                let all: Words = own.iter().chain(new).cloned().collect();
                // So many words are data, not a list to check spellings against.
                Self::Word((all.len() <= 5 * limits::PIECES).then_some(all))
            }
            (Self::Word(_), Self::Word(_)) => Self::Word(None),
            // Either may be a memory's key.
            (Self::Word(None), Self::Character) | (Self::Character, Self::Word(None)) => Self::Any,
            (Self::Word(_) | Self::Text, Self::Word(_) | Self::Text) => Self::Text,
            (Self::List(own), Self::List(more)) => Self::List(Arc::new(own.or(more, span)?)),
            (Self::Row(own), Self::Row(more)) | (Self::Table(own), Self::Table(more)) if !Arc::ptr_eq(own, more) => {
                let [own, more] = [own, more].map(|table_type| &table_type.table.name);
                return Err(Error::syntax(
                    span,
                    format!("the tables `{own}` and `{more}` cannot stand for each other"),
                ));
            }
            _ if std::mem::discriminant(self) == std::mem::discriminant(other) => self.clone(),
            _ => return Err(self.mismatch(other, span)),
        })
    }

    pub fn expect(&self, found: &Type, span: Span) -> Result<()> {
        let fits = matches!((self, found), (_, Self::Any) | (Self::Text, Self::Word(_)))
            || std::mem::discriminant(self) == std::mem::discriminant(found);
        if fits { Ok(()) } else { Err(self.mismatch(found, span)) }
    }

    fn mismatch(&self, found: &Type, span: Span) -> Error {
        let hint = match (self, found) {
            (Self::Number, Self::Dice) => "throw them with `roll(...)`",
            (Self::Flag, Self::Number) => "compare it, as in `x > 0`",
            (Self::Number, Self::Flag) => "write `if ... then 1 else 0`",
            (Self::Word(_), Self::Text) => "a word goes in 'single quotes'",
            _ => "",
        };
        Error::syntax(span, format!("expected {}, but this is {}", self.noun(), found.noun())).with_hint(hint)
    }
}
