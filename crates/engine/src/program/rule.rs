use indexmap::IndexMap;
use smol_str::SmolStr;

use super::{Expr, Input, Look, Slot};
use crate::base::error::{Error, ErrorKind};
use crate::base::source::{Sources, Span};
use crate::syntax::tree::{Change, Example, Lasting, MarkKind};
use crate::value::Value;

/// The slots that every rule has. All but the first three are filled by a campaign.
pub mod slots {
    pub const NAMES: [&str; 11] =
        ["total", "outcome", "success", "actor", "target", "subject", "task", "actors", "targets", "named", ""];
    pub const TOTAL: usize = 0;
    pub const OUTCOME: usize = 1;
    pub const SUCCESS: usize = 2;
    pub const ACTOR: usize = 3;
    pub const TARGET: usize = 4;
    pub const SUBJECT: usize = 5;
    pub const TASK: usize = 6;
    pub const ACTORS: usize = 7;
    pub const TARGETS: usize = 8;
    pub const NAMED: usize = 9;
    /// Whether the game master overrules each `forbid`. No book can name it.
    pub const FORCED: usize = 10;
}

/// One rule of a book, compiled. [`Library::rule`](crate::Library::rule) finds it.
#[derive(Debug)]
pub struct Rule {
    pub id: SmolStr,
    #[doc(hidden)]
    pub skill: SmolStr,
    pub title: SmolStr,
    /// "Fishing (Earthdawn)"
    #[doc(hidden)]
    pub heading: String,
    pub(crate) game: SmolStr,
    pub(crate) name_span: Span,
    #[doc(hidden)]
    pub prose: Span,
    pub inputs: Vec<Input>,
    /// The inputs' places, each after those that its default or source reads.
    #[doc(hidden)]
    pub input_order: Vec<usize>,
    pub body: Vec<Statement>,
    pub(crate) slot_names: Vec<SmolStr>,
    /// Slots whose sums are told term by term.
    pub(crate) itemised: Vec<bool>,
    /// Slots that players may know even where hidden numbers made them.
    #[doc(hidden)]
    pub open: Vec<bool>,
    pub outcomes: Vec<SmolStr>,
    /// Where each outcome first stands in the book.
    pub(crate) outcomes_written: std::sync::Arc<[(SmolStr, Span)]>,
    #[doc(hidden)]
    pub values: Vec<Output>,
    pub headline: Option<Expr>,
    #[doc(hidden)]
    pub marks: Vec<Mark>,
    pub examples: Vec<Example>,
    #[doc(hidden)]
    pub secret: bool,
    pub retired: Option<SmolStr>,
    /// What this rule uses that a table's own book has replaced.
    #[doc(hidden)]
    pub house_rules: Vec<String>,
    /// The places among its book's entries of all that it is made from, itself first.
    #[doc(hidden)]
    pub uses: Vec<usize>,
    /// What each look-up or `remember` gives a memory as its keys.
    pub(crate) memory_keys: Vec<(SmolStr, Vec<KeyKind>)>,
    pub(crate) sources: std::sync::Arc<Sources>,
}

impl Rule {
    /// Such as `earthdawn/fishing`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its id within its book.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }

    /// A frame that knows who and what a check is about, and none of its inputs.
    #[doc(hidden)]
    pub fn cast(&self, actors: &[u32], targets: &[u32], subject: Option<&str>, forced: bool) -> Vec<Value> {
        let mut frame = self.empty_frame();
        for (group, first, all) in [(actors, slots::ACTOR, slots::ACTORS), (targets, slots::TARGET, slots::TARGETS)] {
            frame[all] = Value::List(group.iter().copied().map(Value::Character).collect());
            frame[first] = frame[all].entry(1);
        }
        frame[slots::SUBJECT] = subject.map_or(Value::Null, Value::word);
        frame[slots::TASK] = match (frame[slots::TARGET].clone(), frame[slots::SUBJECT].clone()) {
            (only, Value::Null) | (Value::Null, only) => only,
            (target, subject) => vec![target, subject].into(),
        };
        frame[slots::FORCED] = forced.into();
        frame
    }

    #[doc(hidden)]
    pub fn can_pause(&self) -> bool {
        let mut pauses = false;
        Statement::walk(&self.body, &mut |act| pauses |= matches!(act, Act::Pause { .. }));
        pauses
    }

    pub(crate) fn need(&self, slot: Slot, value: &Value) -> Result<(), Error> {
        self.inputs
            .iter()
            .find(|input| input.slot == slot && value.is_null())
            .map_or(Ok(()), |input| Err(input.missing()))
    }

    pub(crate) fn no_outcome(&self) -> Error {
        Error::syntax(self.name_span, "this rule can end with no outcome")
            .with_hint("set `outcome` on every way through it")
    }

    /// A refusal speaks to the user alone; any other error is the rule's fault, and says where in the book it lies.
    #[doc(hidden)]
    pub fn locate(&self, error: Error) -> Error {
        let in_book = matches!(error.kind(), ErrorKind::Arithmetic | ErrorKind::Limit | ErrorKind::Syntax);
        if in_book { error.located(|span| self.sources.place(span)) } else { error }
    }
}

/// A consequence.
#[derive(Debug)]
pub struct Output {
    pub name: SmolStr,
    pub slot: Slot,
    pub text: Option<Expr>,
    /// Its place among the rule's `tell` statements and other values.
    pub order: usize,
    /// The words that it can be, in their scale's order.
    pub words: Vec<SmolStr>,
    pub common: bool,
}

/// A figure or a reading that is not the game's own.
#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Mark {
    /// Whether it is a ruling, or a figure from elsewhere.
    pub kind: MarkKind,
    /// What holds.
    pub text: SmolStr,
    /// Why, or where it came from.
    pub reason: Option<SmolStr>,
    /// Whether it belongs to the game's core mechanics, and not to this rule alone.
    pub common: bool,
}

#[derive(Debug)]
pub struct Statement {
    pub act: Act,
    pub span: Span,
}

#[derive(Debug)]
pub enum Act {
    Set(Slot, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Slot, Expr, Vec<Statement>),
    Repeat(Vec<Statement>),
    Break,
    Stop,
    Refuse { kind: ErrorKind, text: Expr, inputs: Vec<SmolStr> },
    Need(Slot),
    Say(Say),
    Tell(usize, Expr),
    Remember(Box<Remember>),
    Pause { text: Expr, chance: Option<Expr>, stopped: Vec<Statement> },
}

/// A line of the explanation.
#[derive(Debug)]
pub struct Say {
    pub text: Expr,
    pub kind: SayKind,
}

#[derive(Debug)]
pub enum SayKind {
    Plain,
    /// The total, and the number that it is set against.
    Comparison(Box<[Expr; 2]>),
    Ruling(MarkKind),
    Overruled,
}

impl Act {
    /// The expression that the statement works out before anything else, if it may throw dice or tell of them.
    pub fn worked_out(&self) -> Option<&Expr> {
        match self {
            Self::Set(_, expr) | Self::If(expr, ..) | Self::For(_, expr, _) | Self::Say(Say { text: expr, .. }) => {
                Some(expr)
            }
            _ => None,
        }
    }
}

impl Statement {
    /// Visits these statements and all inside them.
    pub fn walk(statements: &[Statement], visit: &mut impl FnMut(&Act)) {
        for Statement { act, .. } in statements {
            visit(act);
            match act {
                Act::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|body| Self::walk(body, visit)),
                Act::For(.., body) | Act::Repeat(body) | Act::Pause { stopped: body, .. } => Self::walk(body, visit),
                _ => {}
            }
        }
    }

    pub fn each_written(statements: &[Statement], mut visit: impl FnMut(Slot)) {
        Self::walk(statements, &mut |act| {
            if let Act::Set(slot, _) | Act::For(slot, ..) = act {
                visit(*slot);
            }
        });
    }
}

#[derive(Debug)]
pub struct Remember {
    pub place: Look,
    pub keys: Vec<Expr>,
    pub change: Change,
    pub value: Expr,
    pub lasting: Option<(Lasting, Expr)>,
    /// The rule that runs when its time is up.
    pub then: Option<SmolStr>,
}

/// What a book asks a campaign to keep.
#[derive(Debug, Default)]
pub struct Sheet {
    pub fields: IndexMap<SmolStr, Field>,
    pub memories: IndexMap<SmolStr, Memory>,
    pub settings: Vec<Input>,
    /// The input, and its value, that makes a check spend its re-roll.
    pub reroll: Option<(SmolStr, crate::value::Value)>,
    /// The rule that `train` runs.
    pub train: Option<SmolStr>,
    /// The rule that rolls a skill of a character's own, where none has the name of its field.
    pub check: SmolStr,
    pub rest_minutes: i64,
    /// The size of the frame that defaults and labels are worked out in.
    pub slots: usize,
}

#[derive(Debug)]
pub struct Field {
    pub input: Input,
    pub group: SmolStr,
    pub per_subject: bool,
}

/// What one key of a memory can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyKind {
    Character,
    Word,
    /// A character, a word, or a task that has both.
    Either,
}

#[derive(Debug)]
pub struct Memory {
    pub input: Input,
    pub keys: Vec<(SmolStr, Slot)>,
    pub label: Expr,
    pub lasting: Option<(Lasting, i64)>,
}
