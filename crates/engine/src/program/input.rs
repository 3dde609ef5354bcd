use smol_str::SmolStr;

use super::{Expr, Op, Role, Slot};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::mend::Mend;
use crate::base::wording::{folded, is_plain, listed, nearest, quoted, same_name};
use crate::dice::Pool;
use crate::syntax::parse_notation;
use crate::syntax::tree::{self, Form};
use crate::value::{Operator, Value};

/// What an input takes.
#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A number.
    Number {
        /// The least allowed.
        least: Option<i64>,
        /// The most allowed.
        most: Option<i64>,
        /// Whether it must be whole.
        whole: bool,
    },
    /// True or false.
    Flag,
    /// Dice such as `2d8`.
    Dice,
    /// Any word.
    Word,
    /// A campaign's character.
    Character,
    /// One of a list.
    OneOf {
        /// The choices.
        choices: Vec<Value>,
    },
    /// Several of one kind.
    List {
        /// The kind of each.
        of: Box<Kind>,
    },
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: SmolStr,
    pub slot: Slot,
    /// Where the word goes that its number was given as, if the rule asks.
    pub word_slot: Option<Slot>,
    pub kind: Kind,
    pub optional: bool,
    pub open: bool,
    /// A player may give it.
    pub choice: bool,
    pub common: bool,
    /// Words that stand for numbers.
    pub names: Vec<(SmolStr, Value)>,
    pub default: Option<Expr>,
    /// The default as the book writes it.
    pub default_text: Option<SmolStr>,
    pub help: SmolStr,
    pub source: Option<Expr>,
    pub by_name: Option<Expr>,
    pub role: Option<Role>,
    /// It is only ever looked up, so no request can give it and no page lists it. Its name is in brackets.
    pub recalled: bool,
}

impl Kind {
    /// Such as "a whole number from 1 to 10".
    pub fn in_words(&self) -> String {
        match self {
            Self::Number { least, most, whole } => {
                let noun = if *whole { "a whole number" } else { "a number" };
                match (least, most) {
                    (Some(least), Some(most)) => format!("{noun} from {least} to {most}"),
                    (Some(least), None) => format!("{noun}, {least} or more"),
                    (None, Some(most)) => format!("{noun}, {most} or less"),
                    (None, None) => noun.to_owned(),
                }
            }
            Self::Flag => "true or false".to_owned(),
            Self::Dice => "dice, such as 2d8".to_owned(),
            Self::Word => "a word".to_owned(),
            Self::Character => "a character's name, in a campaign".to_owned(),
            Self::OneOf { choices } => listed(choices, "or"),
            Self::List { of } => format!("a list with commas, each {}", of.in_words()),
        }
    }

    #[doc(hidden)]
    pub fn entry(&self) -> &Kind {
        if let Self::List { of } = self { of } else { self }
    }

    #[doc(hidden)]
    pub fn example(&self) -> String {
        match self {
            Self::Number { least, most, .. } => 6.max(least.unwrap_or(0)).min(most.unwrap_or(i64::MAX)).to_string(),
            Self::Flag => "true".to_owned(),
            Self::Dice => "2d8".to_owned(),
            Self::Word | Self::Character => "name".to_owned(),
            Self::OneOf { choices } => choices[0].to_string(),
            Self::List { of } => of.example(),
        }
    }
}

impl Input {
    pub fn new(name: SmolStr, slot: Slot, kind: Kind) -> Self {
        Self {
            name,
            slot,
            word_slot: None,
            kind,
            optional: false,
            open: false,
            choice: false,
            common: false,
            names: vec![],
            default: None,
            default_text: None,
            help: SmolStr::default(),
            source: None,
            by_name: None,
            role: None,
            recalled: false,
        }
    }

    /// Whether a campaign's characters may be given to it.
    pub fn takes_characters(&self) -> bool {
        self.by_name.is_some() || *self.kind.entry() == Kind::Character
    }

    /// A value in its proper type and spelling. A word that stands for a number stays a word.
    pub fn spelt(&self, given: &Value) -> Result<Value> {
        self.named(given).map_or_else(|| self.accept(given), |(word, _)| Ok(Value::Word(word.clone())))
    }

    /// Its name as the book writes it.
    pub fn plain_name(&self) -> &str {
        self.name.trim_start_matches('(').split(')').next().unwrap_or_default()
    }

    /// Whether it is looked up once for all the actors.
    pub fn is_shared(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.any(&mut |expr| matches!(expr, Expr::Node(Op::Once, ..))))
    }

    pub fn is_required(&self) -> bool {
        !self.optional && self.default.is_none()
    }

    pub fn missing(&self) -> Error {
        let help = if self.help.is_empty() { String::new() } else { format!(" ({})", self.help.trim_end_matches('.')) };
        let examples = [self.kind.example()].into_iter().chain(self.names.first().map(|name| name.0.to_string()));
        Error::new(ErrorKind::MissingInput, format!("`{}` is needed{help}", self.name))
            .with_mends(vec![Mend::GiveInput { input: self.name.to_string(), examples: examples.collect() }])
            .about([self.name.as_str()])
    }

    pub fn given_twice(&self) -> Error {
        Error::new(ErrorKind::BadInput, format!("`{}` is given twice; give it once", self.name))
    }

    pub fn named(&self, given: &Value) -> Option<&(SmolStr, Value)> {
        let text = given.as_str()?.trim();
        self.names.iter().find(|(name, _)| same_name(name, text))
    }

    /// The value as the rule will see it. Text is read as this input's kind requires.
    pub fn accept(&self, given: &Value) -> Result<Value> {
        let Kind::List { of } = &self.kind else { return self.accept_one(&self.kind, given) };
        let entries: Vec<Value> = match given {
            Value::List(entries) => entries.iter().map(|entry| self.accept_one(of, entry)).collect::<Result<_>>()?,
            Value::Text(text) if text.trim().is_empty() => vec![],
            Value::Text(text) => {
                text.split(',').map(|entry| self.accept_one(of, &entry.into())).collect::<Result<_>>()?
            }
            lone => vec![self.accept_one(of, lone)?],
        };
        if entries.len() > limits::LIST_ENTRIES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("`{}` may have at most {} entries", self.name, limits::LIST_ENTRIES),
            ));
        }
        Ok(entries.into())
    }

    fn accept_one(&self, kind: &Kind, given: &Value) -> Result<Value> {
        let text = given.as_str().map(str::trim);
        let number = || match text {
            Some(text) => self
                .named(given)
                .map(|name| name.1.clone())
                .or_else(|| Value::parse_number(&text.replace(['−', '–'], "-"))),
            None => matches!(given, Value::Whole(_) | Value::Fraction(_)).then(|| given.clone()),
        };
        let accepted = match (kind, text) {
            (Kind::Number { least, most, whole }, _) => number().filter(|number| {
                (!whole || number.as_i64().is_some())
                    && least.is_none_or(|least| number.order(&least.into()).is_ge())
                    && most.is_none_or(|most| number.order(&most.into()).is_le())
            }),
            (Kind::Flag, None) => given.as_bool().map(Value::Flag),
            (Kind::Flag, Some(text)) => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" => Some(true.into()),
                "false" | "no" => Some(false.into()),
                _ => None,
            },
            (Kind::Dice, Some(text)) => {
                let parsed =
                    parse_notation(text).map_err(|fault| self.refusal(kind, given).with_hint(fault.to_string()))?;
                sum_of_dice(&parsed.expr).filter(|sum| parsed.repeats.is_none() && sum.pool().is_ok())
            }
            (Kind::Dice, None) => given.pool().is_ok().then(|| given.clone()),
            (Kind::Word, Some(text))
                if (1..=limits::NAME_BYTES).contains(&text.len()) && text.chars().all(is_plain) =>
            {
                Some(Value::word(&folded(text, "-")))
            }
            (Kind::Character, None) => matches!(given, Value::Character(_)).then(|| given.clone()),
            (Kind::OneOf { choices }, _) => {
                let spelt =
                    |choice: &&Value| choice.as_str().zip(text).is_some_and(|(word, text)| same_name(word, text));
                choices.iter().find(spelt).cloned().or_else(|| number().filter(|number| choices.contains(number)))
            }
            _ => None,
        };
        accepted.ok_or_else(|| self.refusal(kind, given))
    }

    #[cold]
    fn refusal(&self, kind: &Kind, given: &Value) -> Error {
        // An input's name that is typed by itself stands for true.
        if given.holds() {
            return self.missing();
        }
        let mut words: Vec<&str> = self.names.iter().map(|name| name.0.as_str()).collect();
        let also = if words.is_empty() { String::new() } else { format!(", or {}", listed(&words, "or")) };
        if let Kind::OneOf { choices } = kind {
            words.extend(choices.iter().filter_map(Value::as_str));
        }
        let shown = quoted(&given.to_string());
        let (error, message) = match given.as_str().and_then(|text| nearest(text, words)) {
            Some(near) => {
                (ErrorKind::UnknownName, format!("`{}` has no word {shown}; did you mean `{near}`?", self.name))
            }
            None => (
                ErrorKind::BadInput,
                format!("`{}` cannot be {shown}: it takes {}{also}", self.name, self.kind.in_words()),
            ),
        };
        Error::new(error, message).about([self.name.as_str()])
    }
}

impl Pool {
    /// Reads what `Display` writes.
    pub(crate) fn read(text: &str) -> Option<std::sync::Arc<Self>> {
        sum_of_dice(&parse_notation(text).ok()?.expr)?.pool().ok().cloned()
    }
}

fn sum_of_dice(expr: &tree::Expr) -> Option<Value> {
    match &expr.form {
        Form::Literal(value) => Some(value.clone()),
        Form::Binary(operator @ (Operator::Add | Operator::Subtract), sides) => {
            operator.apply(&sum_of_dice(&sides[0])?, &sum_of_dice(&sides[1])?).ok()
        }
        _ => None,
    }
}
