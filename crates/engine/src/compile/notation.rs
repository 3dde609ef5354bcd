//! Bare dice notation has no names and one type, so it needs none of the rule compiler's state.

use crate::base::error::{Error, Result};
use crate::program::{Expr, Op, Reducer};
use crate::syntax::parse_notation;
use crate::syntax::tree::{self, Form};
use crate::value::{Function, Operator, Value};

/// A compiled line of notation.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Exact: it is rounded down only after any comparison.
    pub total: Expr,
    pub comparison: Option<(Operator, Expr)>,
}

impl Formula {
    /// A repeated roll counts its turns in the only slot.
    pub const SLOTS: usize = 1;
}

pub fn compile_notation(text: &str) -> Result<Formula> {
    let parsed = parse_notation(text)?;
    let span = parsed.expr.span;
    let floor = |expr| Expr::node(Op::Apply(Function::Floor), vec![expr], span);
    Ok(match (parsed.repeats, parsed.expr.form) {
        (Some(times), form) => {
            let turns = Expr::Const(Function::Range.apply(&[1.into(), times.into()])?);
            let arguments = vec![turns, Expr::Const(0.into()), floor(lower(tree::Expr { form, span })?)];
            Formula { total: Expr::Node(Op::Fold(0, Reducer::With(Operator::Add)), arguments, span), comparison: None }
        }
        (None, Form::Binary(operator, sides)) if operator.compares() => {
            let [left, right] = *sides;
            Formula { total: lower(left)?, comparison: Some((operator, lower(right)?)) }
        }
        (None, form @ Form::Binary(Operator::Divide, _)) => {
            Formula { total: floor(lower(tree::Expr { form, span })?), comparison: None }
        }
        (None, form) => Formula { total: lower(tree::Expr { form, span })?, comparison: None },
    })
}

fn lower(tree::Expr { form, span }: tree::Expr) -> Result<Expr> {
    let each = |arguments: Vec<tree::Expr>| arguments.into_iter().map(lower).collect::<Result<Vec<_>>>();
    Ok(match form {
        Form::Literal(dice @ Value::Dice(_)) => Expr::Node(Op::Roll, vec![Expr::Const(dice)], span),
        Form::Literal(number) => Expr::Const(number),
        Form::Apply(Function::Number, mut comparison) => lower(comparison.remove(0))?,
        Form::Apply(dice @ Function::Dice(_), arguments) => {
            Expr::Node(Op::Roll, vec![Expr::node(Op::Apply(dice), each(arguments)?, span)], span)
        }
        Form::Apply(Function::Keep(keeps), members) if keeps.is_empty() => chain(Operator::Add, each(members)?, span),
        Form::Apply(function, arguments) => Expr::node(Op::Apply(function), each(arguments)?, span),
        Form::Binary(operator, sides) => {
            let [left, right] = *sides;
            let node = Expr::node(Op::Binary(operator), vec![lower(left)?, lower(right)?], span);
            if operator.compares() { Expr::node(Op::Apply(Function::Number), vec![node], span) } else { node }
        }
        Form::Joined(_, sides) => {
            let [term, label] = *sides;
            match (lower(term)?, label.form) {
                (Expr::Node(Op::Roll, mut arguments, span), Form::Literal(label)) if arguments.len() == 1 => {
                    arguments.push(Expr::Const(label));
                    Expr::Node(Op::Roll, arguments, span)
                }
                (term, _) => term,
            }
        }
        Form::Call(name, arguments) => {
            let function = match (name.text.as_str(), arguments.len()) {
                ("min", 1..) => return Ok(chain(Operator::Min, each(arguments)?, span)),
                ("max", 1..) => return Ok(chain(Operator::Max, each(arguments)?, span)),
                ("floor", 1) => Function::Floor,
                ("ceil", 1) => Function::Ceil,
                ("round", 1) => Function::Round,
                ("abs", 1) => Function::Abs,
                (name @ ("min" | "max"), _) => {
                    return Err(Error::syntax(span, format!("`{name}` needs numbers, as in `{name}(1d8, 1d6)`")));
                }
                (name, _) => {
                    return Err(Error::syntax(span, format!("`{name}` takes one number, as in `{name}(1d6/2)`")));
                }
            };
            Expr::node(Op::Apply(function), each(arguments)?, span)
        }
        _ => unreachable!("notation has no names, texts or loops"),
    })
}

fn chain(operator: Operator, members: Vec<Expr>, span: crate::base::source::Span) -> Expr {
    members
        .into_iter()
        .reduce(|left, right| Expr::node(Op::Binary(operator), vec![left, right], span))
        .unwrap_or(Expr::NULL)
}
