use smol_str::SmolStr;

use crate::base::source::Span;
use crate::value::{Function, Operator, Value};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Literal(Value),
    Text(Vec<Expr>),
    Name(SmolStr),
    Apply(Function, Vec<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Joined(Joint, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Call(Box<Name>, Vec<Expr>),
    Each(Box<Each>),
    Field(Box<Expr>, Box<Name>),
}

/// Infix forms that are more than an operator on two values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    And,
    Or,
    OrElse,
    In,
    Range,
    Index,
    Label,
}

/// `body for name in list if filter`
#[derive(Debug)]
pub struct Each {
    pub body: Expr,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub struct Input {
    pub name: Name,
    pub kind: Option<WrittenKind>,
    pub optional: bool,
    pub open: bool,
    /// Tables of words that stand for numbers.
    pub names: Vec<Name>,
    pub default: Option<Expr>,
    pub help: Option<Expr>,
    pub source: Option<Expr>,
    pub by_name: Option<Expr>,
}

#[derive(Debug)]
pub enum WrittenKind {
    Number { least: Option<i64>, most: Option<i64>, whole: bool },
    Flag,
    Dice,
    Word,
    Character,
    OneOf(Vec<Expr>),
    List(Box<WrittenKind>),
}

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
}

#[derive(Debug)]
pub enum Action {
    Input(Box<Input>),
    Let { name: Name, value: Expr, open: bool },
    Value { name: Name, value: Expr, text: Option<Box<Expr>>, open: bool },
    Assign { name: Name, operator: Option<Operator>, value: Expr },
    If { condition: Expr, then: Vec<Statement>, otherwise: Vec<Statement> },
    For { name: Name, list: Expr, body: Vec<Statement> },
    Repeat { body: Vec<Statement>, until: Option<Expr> },
    Break,
    Stop,
    Use { part: Name, arguments: Vec<Expr> },
    End { success: Option<bool>, outcome: Expr },
    Refuse { text: Expr, by_the_game: bool },
    Need(Name),
    Say { text: Expr, comparing: Option<Box<[Expr; 2]>> },
    Tell(Expr),
    Remember(Box<Remember>),
    Pause { text: Expr, chance: Option<Box<Expr>>, stopped: Vec<Statement> },
    Mark(Box<Mark>),
    Example(Example),
    Secret,
    Also(Vec<SmolStr>),
    Retired(SmolStr),
}

#[derive(Debug)]
pub struct Remember {
    pub place: Expr,
    pub change: Change,
    pub value: Expr,
    pub lasting: Option<(Lasting, Expr)>,
    pub then: Option<Name>,
}

/// What a consequence does to a remembered fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Set,
    Add,
    Subtract,
    Forget,
}

/// When a change ends or, for `After`, begins. The amount that goes with it counts rounds or minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasting {
    Rounds,
    Minutes,
    Encounter,
    Midnight,
    Rest,
    After,
}

/// Where a figure or a reading comes from, when it is not the game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MarkKind {
    /// Our reading of a gap or an unclear passage.
    Ruling,
    /// Taken unchanged from elsewhere.
    Borrowed,
    /// Taken from elsewhere and changed.
    Adapted,
}

impl MarkKind {
    /// "Ruling", "Borrowed" or "Adapted".
    pub fn title(self) -> &'static str {
        match self {
            Self::Ruling => "Ruling",
            Self::Borrowed => "Borrowed",
            Self::Adapted => "Adapted",
        }
    }
}

#[derive(Debug)]
pub struct Mark {
    pub kind: MarkKind,
    pub text: SmolStr,
    pub reason: Option<SmolStr>,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Example {
    pub inputs: Vec<(SmolStr, SmolStr)>,
    pub dice: Vec<i64>,
    pub expected: Vec<(SmolStr, SmolStr)>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    /// The `##` lines above it.
    pub prose: Span,
    pub marks: Vec<Mark>,
    pub item: Item,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    Book,
    Extends,
    Train,
    Reroll(Expr),
    /// The inputs, or the rule, that play the role.
    Role(Vec<Name>),
    /// In minutes.
    Rest(Expr),
    Scale(Vec<Expr>),
    Table {
        columns: Vec<Name>,
        rows: Vec<Vec<Expr>>,
    },
    Amend(Vec<Vec<Expr>>),
    Function {
        parameters: Vec<Name>,
        lets: Vec<(Name, Expr)>,
        body: Expr,
    },
    Part {
        parameters: Vec<Name>,
        body: Vec<Statement>,
        common: bool,
    },
    Rule {
        title: SmolStr,
        body: Vec<Statement>,
    },
    Setting(Box<Input>),
    Field {
        group: SmolStr,
        per_subject: bool,
        input: std::sync::Arc<Input>,
    },
    Memory {
        keys: Vec<Name>,
        label: Option<Box<Expr>>,
        input: Box<Input>,
        lasting: Option<(Lasting, Expr)>,
    },
}
