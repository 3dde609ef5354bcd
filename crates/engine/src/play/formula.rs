use super::Roll;
use crate::base::error::Result;
use crate::base::wording::listed;
use crate::compile::Formula;
use crate::dice::{DiceSource, DiceThrower, Pool};
use crate::program::{Host, Op, eval};
use crate::value::{Function, Operator, Value};

/// With `heading`, the roll is also explained.
pub fn roll(formula: &Formula, dice: &mut dyn DiceSource, heading: Option<&str>) -> Result<Roll> {
    let mut host = FormulaHost {
        thrower: DiceThrower::new(dice),
        lines: heading.map(|heading| vec![heading.to_owned()]),
        steps: 0,
    };
    let frame = &mut [Value::Null; Formula::SLOTS];
    let exact = eval(&formula.total, frame, &mut host)?;
    let total = match exact {
        Value::Whole(total) => total,
        _ => Function::Floor.apply(std::slice::from_ref(&exact))?.whole()?,
    };
    let compared = formula
        .comparison
        .as_ref()
        .map(|(operator, right)| Ok((*operator, eval(right, frame, &mut host)?)))
        .transpose()?;
    let success = compared.as_ref().map(|(operator, right)| operator.accepts(exact.order(right)));
    if let Some(lines) = &mut host.lines {
        lines.push(match &compared {
            Some((operator, right)) => verdict(&exact, *operator, right),
            None if exact.as_i64().is_some() => format!("Total: {total}"),
            None => format!("Total: {total} ({exact:#}, rounded down)"),
        });
    }
    Ok(Roll { total, success, dice: host.thrower.finish()?, explanation: host.lines.unwrap_or_default() })
}

fn verdict(left: &Value, operator: Operator, right: &Value) -> String {
    let holds = operator.accepts(left.order(right));
    let relation = match operator {
        Operator::Less => "below ",
        Operator::AtMost => "at most ",
        Operator::Greater => "above ",
        Operator::AtLeast => "at least ",
        _ => "",
    };
    let not = if holds == (operator == Operator::NotEqual) { "not " } else { "" };
    format!("{}: {left:#} is {not}{relation}{right:#}.", if holds { "Success" } else { "Failure" })
}

struct FormulaHost<'a> {
    thrower: DiceThrower<'a>,
    lines: Option<Vec<String>>,
    steps: u64,
}

impl Host for FormulaHost<'_> {
    fn steps(&mut self) -> &mut u64 {
        &mut self.steps
    }

    fn throw(&mut self, pool: &Pool, label: &Value, _whose: &Value) -> Result<i64> {
        let Some(lines) = &mut self.lines else { return self.thrower.throw(pool, label.as_str(), None) };
        let mut line = label.as_str().map_or(String::new(), |label| format!("{label}   "));
        let total = self.thrower.throw(pool, label.as_str(), Some(&mut line))?;
        let notes: Vec<String> = pool.terms.iter().flat_map(|term| term.in_words()).collect();
        lines.push(if notes.is_empty() { line } else { format!("{line}   ({})", notes.join("; ")) });
        // A repeated roll of no dice would otherwise fill the explanation without meeting the limit on faces.
        self.step(20)?;
        Ok(total)
    }

    fn note(&mut self, op: &Op, values: &[Value]) {
        let Some(lines) = &mut self.lines else { return };
        lines.push(match op {
            Op::Apply(Function::Keep(keeps)) => {
                let members = listed(values.iter().map(|member| format!("{member:#}")), "and");
                let keeps = listed(keeps.iter().map(|keep| keep.in_words()), "then");
                format!("Of {members}, the group {keeps}: {:#}", op.apply(values).unwrap_or_default())
            }
            _ => format!("Roll {}: {}", values[0], values[1]),
        });
    }
}
