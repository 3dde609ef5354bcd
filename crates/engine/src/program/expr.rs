use std::sync::Arc;

use smol_str::SmolStr;

use super::{KeyKind, LookupTable};
use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::base::source::Span;
use crate::value::{Function, Operator, Value};

/// A variable, as a place in a rule's frame of values.
pub type Slot = usize;

#[derive(Clone, Debug)]
pub enum Expr {
    Const(Value),
    Slot(Slot),
    Node(Op, Vec<Expr>, Span),
}

/// Each variant's comment gives its arguments.
#[derive(Clone, Debug)]
pub enum Op {
    Binary(Operator),
    Apply(Function),
    /// A key: its row.
    Row(Arc<LookupTable>),
    /// A key: whether it has a row.
    Has(Arc<LookupTable>),
    /// The pieces.
    Text,
    /// Condition, then, else.
    If,
    /// A value, and what stands in for it if it is null.
    OrElse,
    /// The slot's value, and the body that reads it.
    Let(Slot),
    /// A list, the starting value, and the body for each entry. A null from the body is left out.
    Fold(Slot, Reducer),
    /// Dice, and perhaps a label for their line and whose they are.
    Roll,
    /// A term of a sum, and its name in the explanation.
    Label,
    /// A slot: the named terms that made it.
    Terms,
    /// What is thrown or looked up once, however many actors meet it.
    Once,
    Look(Look),
}

#[derive(Clone, Copy, Debug)]
pub enum Reducer {
    With(Operator),
    Collect,
}

/// Something that a campaign knows.
#[derive(Clone, Debug)]
pub enum Look {
    /// A character, a field's name, and perhaps its subject.
    Field,
    /// The memory's keys.
    Memory(SmolStr),
    /// The keys that are not left open. It gives what the first open key is, wherever the memory holds something.
    Matching(SmolStr, Arc<[Option<KeyKind>]>),
    /// A character and a field's name: the subjects that it is kept by on their sheet.
    Subjects,
    /// The arguments of the look-up within.
    Aspect(Aspect, Box<Look>),
    /// The player characters.
    Party,
    /// A character or a list of them.
    Name,
    /// Whether the request gives this input.
    Given(SmolStr),
    /// The characters whose names the request gives for this input.
    Named(SmolStr),
    /// A list, of which no more than one entry may be meant.
    Only,
}

/// A side of a fact other than the value that the rule's own skill sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    /// Without its timed changes.
    Lasting,
    /// With all of them, the skill's own too.
    Showing,
    /// The minutes since it was set.
    Age,
}

impl Reducer {
    pub fn apply(self, so_far: &Value, next: &Value) -> Result<Value> {
        match self {
            _ if next.is_null() => Ok(so_far.clone()),
            Self::With(_) if so_far.is_null() => Ok(next.clone()),
            Self::With(operator) => operator.apply(so_far, next),
            Self::Collect => Function::Append.apply(&[so_far.clone(), next.clone()]),
        }
    }
}

impl Op {
    /// Whether the result follows from the values of all the arguments, and from nothing else.
    pub fn is_pure(&self) -> bool {
        matches!(self, Self::Binary(_) | Self::Apply(_) | Self::Row(_) | Self::Has(_) | Self::Text)
    }

    pub fn apply(&self, arguments: &[Value]) -> Result<Value> {
        match self {
            Self::Binary(operator) => operator.apply(&arguments[0], &arguments[1]),
            Self::Apply(function) => function.apply(arguments),
            Self::Row(table) => table.row(&arguments[0]).cloned(),
            Self::Has(table) => Ok(table.find(&arguments[0]).is_some().into()),
            _ => {
                let mut text = String::new();
                for piece in arguments {
                    piece.tell(&mut text);
                    if text.len() > limits::TEXT_BYTES {
                        break;
                    }
                }
                text_value(&text)
            }
        }
    }
}

pub fn text_value(text: &str) -> Result<Value> {
    if text.len() > limits::TEXT_BYTES {
        refuse!(Limit, "a text may be at most {} bytes long", limits::TEXT_BYTES);
    }
    Ok(text.into())
}

impl Expr {
    pub const NULL: Expr = Expr::Const(Value::Null);

    /// A node, or its value if that is already known. A fault is left for the time when the node is reached.
    pub fn node(op: Op, mut arguments: Vec<Expr>, span: Span) -> Expr {
        match (&op, &mut arguments[..]) {
            (Op::If, [Expr::Const(condition), ..]) => {
                let taken = if condition.holds() { 1 } else { 2 };
                return arguments.swap_remove(taken);
            }
            (Op::OrElse, [Expr::Const(first), _]) => {
                let taken = usize::from(first.is_null());
                return arguments.swap_remove(taken);
            }
            // `a and false`, once inputs are known: keeping it would keep `a` alive in the odds.
            (Op::If, [condition, Expr::Const(then), Expr::Const(otherwise)])
                if then == otherwise && !condition.throws() =>
            {
                return arguments.swap_remove(1);
            }
            // Whole numbers all the way, with no fraction in between.
            (Op::Apply(Function::Floor), [Expr::Node(Op::Binary(divide @ Operator::Divide), ..)]) => {
                *divide = Operator::FloorDivide;
                return arguments.swap_remove(0);
            }
            (op, [Expr::Const(_), ..] | []) if op.is_pure() => {
                let values: Option<smallvec::SmallVec<[Value; 4]>> =
                    arguments.iter().map(|each| each.constant().cloned()).collect();
                if let Some(Ok(value)) = values.map(|values| op.apply(&values)) {
                    return Expr::Const(value);
                }
            }
            _ => {}
        }
        Expr::Node(op, arguments, span)
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }

    /// Whether this, or anything inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || matches!(self, Self::Node(_, arguments, _) if arguments.iter().any(|each| each.any(test)))
    }

    pub fn throws(&self) -> bool {
        self.any(&mut |expr| matches!(expr, Self::Node(Op::Roll, ..)))
    }

    pub fn looks(&self, mut test: impl FnMut(&Look) -> bool) -> bool {
        self.any(&mut |expr| matches!(expr, Self::Node(Op::Look(look), ..) if test(look)))
    }

    pub fn reads(&self, mut test: impl FnMut(Slot) -> bool) -> bool {
        self.any(&mut |expr| matches!(*expr, Self::Slot(slot) if test(slot)))
    }

    pub fn size(&self) -> u64 {
        1 + if let Self::Node(_, arguments, _) = self { arguments.iter().map(Self::size).sum() } else { 0 }
    }
}
