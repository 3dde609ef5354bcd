use std::sync::Arc;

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
    /// Whether players may see a value that the game master gives, where the book says.
    pub open: Option<bool>,
    /// Whether a player may give it.
    pub choice: bool,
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
    Recall {
        name: Name,
        source: Expr,
        otherwise: Option<Box<Expr>>,
    },
    Either(Vec<Name>),
    Let {
        name: Name,
        value: Expr,
        open: bool,
    },
    Value {
        name: Name,
        value: Expr,
        text: Option<Box<Expr>>,
        open: bool,
    },
    Assign {
        name: Name,
        operator: Option<Operator>,
        value: Expr,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    For {
        name: Name,
        list: Expr,
        body: Vec<Statement>,
    },
    Repeat {
        body: Vec<Statement>,
        until: Option<Expr>,
    },
    Break,
    Stop,
    Use {
        part: Name,
        arguments: Vec<Expr>,
    },
    End {
        success: Option<bool>,
        outcome: Expr,
    },
    Refuse {
        text: Expr,
        by_the_game: bool,
    },
    Need(Name),
    Say {
        text: Expr,
        comparing: Option<Box<[Expr; 2]>>,
        only_adjusted: bool,
    },
    Tell(Expr),
    Remember(Box<Remember>),
    Takes {
        minutes: Expr,
        restless: bool,
    },
    /// The amount, who pays it and who gets it.
    Offer(Box<[Expr; 3]>),
    Pause {
        text: Expr,
        chance: Option<Box<Expr>>,
        stopped: Vec<Statement>,
    },
    Mark(Box<Mark>),
    Example(Example),
    Secret,
    Also(Vec<SmolStr>),
    Retired(SmolStr),
    /// The most that a check may name.
    Targets(usize),
    LeftTo {
        event: Name,
        when: Option<Expr>,
    },
    SuggestUses,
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
    /// Ends the timed changes of the skill that is its value.
    Lift,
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
    /// Minutes that begin when the encounter ends.
    PastEncounter,
    /// Minutes that the encounter's end cuts short.
    WithinEncounter,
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
    /// In seconds.
    Round(Expr),
    Purse,
    Npc,
    /// Everyday words for the rule of this name, with commas between the phrases.
    Find(Vec<SmolStr>),
    Figure(Expr),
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
        condition: Option<Box<Condition>>,
    },
    Part {
        parameters: Vec<Name>,
        /// The only names that stay in view after it, if it says.
        gives: Option<Vec<Name>>,
        body: Vec<Statement>,
        common: bool,
    },
    Rule {
        title: SmolStr,
        body: Vec<Statement>,
    },
    Event {
        title: SmolStr,
        trigger: Box<Trigger>,
        body: Vec<Statement>,
    },
    /// What a typed word may mean. The first that holds is taken.
    Word(Arc<[Meaning]>),
    /// The field that this is another name for.
    FieldName(Name),
    Setting(Box<Input>),
    Field {
        group: SmolStr,
        per_subject: bool,
        input: Arc<Input>,
        remarks: Arc<FieldRemarks>,
    },
    Memory(Box<Memory>),
}

#[derive(Debug)]
pub struct Memory {
    pub keys: Vec<Name>,
    pub input: Input,
    pub label: Option<Expr>,
    /// What is said when it is over.
    pub over: Option<Expr>,
    pub quiet: bool,
    pub ages: bool,
    pub lasting: Option<(Lasting, Expr)>,
    /// Its time holds only where its last key is a character alone.
    pub lasts_on_subject: bool,
    pub for_good: bool,
    /// The check or event that ends it, in words.
    pub until: Option<SmolStr>,
    /// The memory that it ends with.
    pub with: Option<Name>,
}

#[derive(Debug, Default)]
pub struct FieldRemarks {
    /// The field without which this one bears on nothing.
    pub needs: Option<Name>,
    /// The field that counts what is taken from this one.
    pub lost_to: Option<Name>,
    /// How a flag reads after a name, when it is true and when it is false.
    pub reads: Option<[SmolStr; 2]>,
}

/// What makes a function of one character a condition.
#[derive(Debug)]
pub struct Condition {
    pub label: Expr,
    pub stops_waits: bool,
}

/// When an event happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A wait of an hour or more begins, in which nobody may rest.
    March,
    Encounter,
    Round,
    Rest,
    Midnight,
    Interval,
    /// A memory's time is up.
    Ending,
    /// The game master has changed a memory or a field.
    Change,
}

#[derive(Debug)]
pub struct Trigger {
    pub occasion: Occasion,
    /// In minutes.
    pub interval: Option<Expr>,
    /// The memory or the field whose keys say who and what it is about.
    pub place: Option<Expr>,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub struct Meaning {
    pub sense: Sense,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub enum Sense {
    /// A rule or another word, with inputs.
    Means {
        name: Name,
        inputs: Vec<(Name, Expr)>,
        title: Option<SmolStr>,
    },
    Refusal(Expr),
}

impl Trigger {
    /// The name of its memory or its field.
    pub fn place_name(&self) -> Option<&str> {
        match &self.place.as_ref()?.form {
            Form::Call(name, _) | Form::Field(_, name) => Some(&name.text),
            _ => None,
        }
    }
}
