use smallvec::SmallVec;

use super::expr::text_value;
use super::{Expr, Look, Op, Slot};
use crate::base::error::{ErrorKind, Result, refuse};
use crate::base::limits;
use crate::dice::Pool;
use crate::value::{Function, Value};

/// What an expression needs beyond its own values. The compiler lets each through only where its host has it.
pub trait Host {
    /// The steps taken so far, which bound every loop.
    fn steps(&mut self) -> &mut u64;

    fn throw(&mut self, _pool: &Pool, _label: &Value, _whose: &Value) -> Result<i64> {
        refuse!(Syntax, "dice cannot be thrown here")
    }

    /// A sheet's missing number is an error of the kind `MissingInput`, which `??` catches.
    fn look(&mut self, _look: &Look, _arguments: &[Value]) -> Result<Value> {
        refuse!(Syntax, "a campaign cannot be read here")
    }

    fn terms(&mut self, _slot: Slot, total: &Value, out: &mut String) {
        total.tell(out);
    }

    /// Told as what is thrown once for all the actors begins, and as it ends.
    fn once(&mut self, _begins: bool) {}

    /// Told of the members of a group, and of each turn of a repeated roll.
    fn note(&mut self, _op: &Op, _values: &[Value]) {}

    #[inline]
    fn step(&mut self, steps: u64) -> Result<()> {
        *self.steps() += steps;
        if *self.steps() > limits::PLAY_STEPS {
            refuse!(
                Limit,
                "this has not ended after {} steps, the limit; a loop may have no way out",
                limits::PLAY_STEPS
            );
        }
        Ok(())
    }
}

/// The host for expressions that throw no dice.
#[derive(Default)]
pub struct Pure(pub u64);

impl Host for Pure {
    fn steps(&mut self) -> &mut u64 {
        &mut self.0
    }
}

#[inline(always)]
pub fn eval<H: Host>(expr: &Expr, frame: &mut [Value], host: &mut H) -> Result<Value> {
    match expr {
        Expr::Const(value) => Ok(value.clone()),
        Expr::Slot(slot) => Ok(frame[*slot].clone()),
        Expr::Node(op, arguments, span) => node(op, arguments, frame, host).map_err(|error| error.at(*span)),
    }
}

/// A value that needs no working out, and so no copy.
#[inline(always)]
fn at_hand<'a>(expr: &'a Expr, frame: &'a [Value]) -> Option<&'a Value> {
    match expr {
        Expr::Const(value) => Some(value),
        Expr::Slot(slot) => Some(&frame[*slot]),
        Expr::Node(..) => None,
    }
}

/// Whether a condition holds. Most of a rule is conditions, so the usual ones are settled without making a value.
pub fn holds<H: Host>(condition: &Expr, frame: &mut [Value], host: &mut H) -> Result<bool> {
    match condition {
        Expr::Const(value) => return Ok(value.holds()),
        Expr::Slot(slot) => return Ok(frame[*slot].holds()),
        Expr::Node(op, arguments, _) => match (op, &arguments[..]) {
            (Op::If, [first, then, otherwise]) => {
                *host.steps() += 1;
                return holds(if holds(first, frame, host)? { then } else { otherwise }, frame, host);
            }
            (Op::Binary(operator), [left, right]) => {
                let sides = at_hand(left, frame).zip(at_hand(right, frame));
                if let Some(verdict) = sides.and_then(|(left, right)| operator.verdict(left, right)) {
                    *host.steps() += 1;
                    return Ok(verdict);
                }
            }
            _ => {}
        },
    }
    Ok(eval(condition, frame, host)?.holds())
}

fn node<H: Host>(op: &Op, arguments: &[Expr], frame: &mut [Value], host: &mut H) -> Result<Value> {
    *host.steps() += 1;
    match (op, arguments) {
        (Op::Binary(operator), [left, right]) => match (at_hand(left, frame), at_hand(right, frame)) {
            (Some(left), Some(right)) => operator.apply(left, right),
            _ => operator.apply(&eval(left, frame, host)?, &eval(right, frame, host)?),
        },
        (Op::Apply(Function::Entry), [Expr::Slot(row), Expr::Const(Value::Whole(place))]) => {
            Ok(frame[*row].entry(*place))
        }
        (Op::Row(table), [Expr::Slot(key)]) => table.row(&frame[*key]).cloned(),
        (Op::Has(table), [Expr::Slot(key)]) => Ok(table.find(&frame[*key]).is_some().into()),
        (Op::If, [condition, then, otherwise]) => {
            let taken = if holds(condition, frame, host)? { then } else { otherwise };
            eval(taken, frame, host)
        }
        (Op::Let(slot), [value, body]) => {
            frame[*slot] = eval(value, frame, host)?;
            eval(body, frame, host)
        }
        (Op::Label, [value, _]) => eval(value, frame, host),
        (Op::Roll, [Expr::Const(dice)]) => host.throw(dice.pool()?, &Value::Null, &Value::Null).map(Value::Whole),
        _ => other_node(op, arguments, frame, host),
    }
}

/// Apart from `node`, so that the common cases keep a small stack frame.
#[inline(never)]
fn other_node<H: Host>(op: &Op, arguments: &[Expr], frame: &mut [Value], host: &mut H) -> Result<Value> {
    match (op, arguments) {
        (Op::OrElse, [first, second]) => match eval(first, frame, host) {
            Ok(Value::Null) => eval(second, frame, host),
            Err(error) if error.kind() == ErrorKind::MissingInput => eval(second, frame, host),
            other => other,
        },
        (Op::Once, [inner]) => {
            host.once(true);
            let value = eval(inner, frame, host);
            host.once(false);
            value
        }
        (Op::Fold(slot, reducer), [list, start, body]) => {
            let (list, mut so_far) = (eval(list, frame, host)?, eval(start, frame, host)?);
            for entry in list.entries() {
                host.step(1 + so_far.entries().len() as u64 / 4)?;
                frame[*slot] = entry.clone();
                let next = eval(body, frame, host)?;
                so_far = reducer.apply(&so_far, &next)?;
                host.note(op, &[entry.clone(), next]);
            }
            Ok(so_far)
        }
        (Op::Text | Op::Terms, _) => {
            let mut text = String::with_capacity(64);
            write_node(op, arguments, frame, host, &mut text)?;
            text_value(&text)
        }
        _ => {
            let mut values: SmallVec<[Value; 3]> = SmallVec::new();
            for argument in arguments {
                values.push(eval(argument, frame, host)?);
            }
            match op {
                Op::Roll => {
                    let [label, whose] = [1, 2].map(|place| values.get(place).unwrap_or(&Value::Null));
                    host.throw(values[0].pool()?, label, whose).map(Value::Whole)
                }
                Op::Look(look) => host.look(look, &values),
                _ => {
                    let result = op.apply(&values)?;
                    match op {
                        Op::Apply(Function::Keep(_)) => host.note(op, &values),
                        // Steps bound memory too: each stands for at most eight bytes.
                        Op::Apply(Function::Range | Function::Distinct | Function::List | Function::Pieces) => {
                            host.step(result.new_bytes() / 8)?
                        }
                        Op::Apply(Function::Contains) => host.step(values[1].entries().len() as u64 / 4)?,
                        Op::Apply(Function::Place | Function::Shift) => {
                            host.step(values[0].entries().len() as u64 / 8)?
                        }
                        Op::Row(table) | Op::Has(table) => host.step(table.search_steps())?,
                        _ => {}
                    }
                    Ok(result)
                }
            }
        }
    }
}

impl Expr {
    /// Writes the value as a player would read it. Texts go straight into `out`, with no copies between.
    pub fn write<H: Host>(&self, frame: &mut [Value], host: &mut H, out: &mut String) -> Result<()> {
        match self {
            Expr::Const(value) => value.tell(out),
            Expr::Slot(slot) => frame[*slot].tell(out),
            Expr::Node(op @ (Op::Text | Op::Terms | Op::If), arguments, _) => {
                write_node(op, arguments, frame, host, out)?
            }
            other => eval(other, frame, host)?.tell(out),
        }
        Ok(())
    }
}

fn write_node<H: Host>(op: &Op, arguments: &[Expr], frame: &mut [Value], host: &mut H, out: &mut String) -> Result<()> {
    let start = out.len();
    match (op, arguments) {
        (Op::Terms, [Expr::Slot(slot)]) => host.terms(*slot, &frame[*slot], out),
        (Op::If, [condition, then, otherwise]) => {
            let taken = if holds(condition, frame, host)? { then } else { otherwise };
            return taken.write(frame, host, out);
        }
        _ => {
            for piece in arguments {
                piece.write(frame, host, out)?;
                if out.len() > limits::EXPLANATION_BYTES {
                    refuse!(Limit, "an explanation may be at most {} bytes long", limits::EXPLANATION_BYTES);
                }
            }
        }
    }
    host.step((out.len() - start) as u64 / 4)
}
