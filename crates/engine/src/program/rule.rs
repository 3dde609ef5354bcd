use smol_str::SmolStr;

use super::{Expr, Input, KeyKind, Look, Slot, Trigger};
use crate::base::error::{Error, ErrorKind};
use crate::base::mend::Mend;
use crate::base::source::{Sources, Span};
use crate::syntax::tree::{Change, Example, Lasting, MarkKind};
use crate::value::{Function, Value};

/// The slots that every rule has. All but the first three are filled by a campaign.
pub mod slots {
    pub const NAMES: [&str; 13] =
        ["total", "outcome", "success", "actor", "target", "subject", "task", "actors", "targets", "named", "", "", ""];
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
    /// Whether the game master overrules each `forbid`. No book can name it, or those below.
    pub const FORCED: usize = 10;
    /// Whether a player has thrown it, and the game master has yet to say what it is against.
    pub const UNJUDGED: usize = 11;
    /// Each character that the check knows of, followed by their name.
    pub const CHARACTERS: usize = 12;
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
    /// Whether a book that extends the game's has changed it or added it.
    #[doc(hidden)]
    pub is_house_rule: bool,
    /// The places among its book's entries of all that it is made from, itself first.
    #[doc(hidden)]
    pub uses: Vec<usize>,
    /// What each look-up or `remember` gives a memory as its keys.
    pub(crate) memory_keys: Vec<(SmolStr, Vec<KeyKind>)>,
    pub(crate) sources: std::sync::Arc<Sources>,
    #[doc(hidden)]
    pub at_table: AtTable,
}

/// What a campaign needs to know of a rule before it is played.
#[derive(Debug, Default)]
pub struct AtTable {
    /// How many targets a check may name.
    pub most_targets: usize,
    /// How many of them its statements use. Any other counts only if an input is looked up from them.
    pub used_targets: usize,
    /// Whether a subject is more than a label to it.
    pub reads_subject: bool,
    /// The event that does its work, and when that is so.
    pub left_to: Option<(SmolStr, Option<Expr>)>,
    /// Whether its result names the uses of its skill that fit the check.
    pub suggests_uses: bool,
    /// Set if it is an event.
    pub trigger: Option<Trigger>,
}

/// Who and what a check is about.
#[derive(Clone, Copy, Default)]
pub struct Cast<'a> {
    pub actors: &'a [u32],
    pub targets: &'a [u32],
    pub subject: Option<&'a str>,
}

impl Cast<'_> {
    /// A frame of this many slots that knows nothing else.
    pub fn frame(self, slots: usize) -> Vec<Value> {
        let mut frame = vec![Value::Null; slots];
        for (group, first, all) in
            [(self.actors, slots::ACTOR, slots::ACTORS), (self.targets, slots::TARGET, slots::TARGETS)]
        {
            frame[all] = Value::List(group.iter().copied().map(Value::Character).collect());
            frame[first] = frame[all].entry(1);
        }
        frame[slots::SUBJECT] = self.subject.map_or(Value::Null, Value::word);
        frame[slots::TASK] = Function::Task.apply(&frame[slots::TARGET..=slots::SUBJECT]).unwrap_or_default();
        frame
    }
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
    pub fn cast(&self, cast: Cast) -> Vec<Value> {
        let mut frame = cast.frame(self.slot_names.len());
        if self.at_table.trigger.is_some() {
            frame[slots::OUTCOME] = Value::word("done");
        }
        frame
    }

    #[doc(hidden)]
    pub fn throws_dice(&self) -> bool {
        let mut throws = false;
        Statement::walk(&self.body, &mut |act| throws |= act.worked_out().is_some_and(Expr::throws));
        throws
    }

    #[doc(hidden)]
    pub fn can_pause(&self) -> bool {
        let mut pauses = false;
        Statement::walk(&self.body, &mut |act| pauses |= matches!(act, Act::Pause { .. }));
        pauses
    }

    #[doc(hidden)]
    pub fn takes_time(&self) -> bool {
        let mut takes = false;
        Statement::walk(&self.body, &mut |act| takes |= matches!(act, Act::Takes { .. }));
        takes
    }

    pub(crate) fn need(&self, slot: Slot, value: &Value) -> Result<(), Error> {
        let unnamed = |what: &str, mend| {
            Err(Error::new(ErrorKind::MissingInput, format!("{} needs {what}", self.title)).with_mends(vec![mend]))
        };
        match slot {
            _ if !value.is_null() => Ok(()),
            slots::TARGET => unnamed("a target", Mend::NameTarget),
            slots::SUBJECT => unnamed("the name of what it is about", Mend::NameSubject),
            _ => self.inputs.iter().find(|input| input.slot == slot).map_or(Ok(()), |input| Err(input.missing())),
        }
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
    /// The place among its book's entries of the declaration that holds it.
    #[serde(skip)]
    pub(crate) holder: usize,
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
    Refuse {
        kind: ErrorKind,
        text: Expr,
        inputs: Vec<SmolStr>,
    },
    Need(Slot),
    Say(Say),
    Tell(usize, Expr),
    Remember(Box<Remember>),
    Takes {
        minutes: Expr,
        restless: bool,
    },
    /// The amount, who pays it and who gets it.
    Offer(Box<[Expr; 3]>),
    Pause {
        text: Expr,
        chance: Option<Expr>,
        stopped: Vec<Statement>,
    },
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
    /// Said only if the sum whose terms it lists has several.
    Adjusted,
    /// The total, and the number that it is set against.
    Comparison(Box<[Expr; 2]>),
    Ruling(MarkKind),
    Overruled,
}

impl Act {
    /// Whether it only explains, or tells a campaign something, which odds have no use for.
    pub fn is_only_words(&self) -> bool {
        use Act::*;
        matches!(self, Say(_) | Tell(..) | Remember(_) | Takes { .. } | Offer(_) | Pause { .. })
    }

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
