use smol_str::SmolStr;

use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::dice::{Pool, Tray};
use crate::program::{Expr, Host, Op, Slot, eval, holds};
use crate::value::{Operator, Value, negate};

/// A named term of a sum. With no name it is told as a bare number.
type Term = (SmolStr, Value);

/// Throws a rule's dice and keeps its explanation.
pub struct Narrator<'a> {
    pub tray: Tray<'a>,
    pub lines: Vec<String>,
    pub throws: usize,
    names: &'a [SmolStr],
    /// The terms of every sum so far, end to end, and each itemised slot's share of them.
    terms: Vec<Term>,
    sums: Vec<(Slot, std::ops::Range<usize>)>,
    steps: u64,
    bytes: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(tray: Tray<'a>, names: &'a [SmolStr]) -> Self {
        Self {
            tray,
            lines: Vec::with_capacity(8),
            throws: 0,
            names,
            terms: Vec::with_capacity(8),
            sums: vec![],
            steps: 0,
            bytes: 0,
        }
    }

    pub fn say(&mut self, line: String) -> Result<()> {
        self.spend(line.len())?;
        self.lines.push(line);
        Ok(())
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes + 48;
        if self.bytes > limits::EXPLANATION_BYTES {
            refuse!(
                Limit,
                "an explanation may be at most {} bytes long; a loop may have no way out",
                limits::EXPLANATION_BYTES
            );
        }
        Ok(())
    }

    pub fn text(&mut self, text: &Expr, frame: &mut [Value]) -> Result<String> {
        let mut line = String::with_capacity(96);
        text.write(frame, self, &mut line)?;
        Ok(line)
    }

    /// Works out a sum, and keeps its terms for `terms(slot)`.
    pub fn itemise(&mut self, slot: Slot, sum: &Expr, frame: &mut [Value]) -> Result<Value> {
        let start = self.terms.len();
        let total = self.add_terms(sum, false, frame)?;
        self.spend((self.terms.len() - start) * size_of::<Term>())?;
        self.sums.retain(|sum| sum.0 != slot);
        self.sums.push((slot, start..self.terms.len()));
        Ok(total)
    }

    fn terms_of(&self, slot: Slot) -> Option<std::ops::Range<usize>> {
        self.sums.iter().find(|sum| sum.0 == slot).map(|sum| sum.1.clone())
    }

    fn add_terms(&mut self, sum: &Expr, negative: bool, frame: &mut [Value]) -> Result<Value> {
        let signed = |value: &Value| if negative { negate(value) } else { Ok(value.clone()) };
        let value = match sum {
            Expr::Node(Op::Binary(operator @ (Operator::Add | Operator::Subtract)), sides, span) => {
                let left = self.add_terms(&sides[0], negative, frame)?;
                let right = self.add_terms(&sides[1], negative != (*operator == Operator::Subtract), frame)?;
                return operator.apply(&left, &right).map_err(|fault| fault.at(*span));
            }
            Expr::Node(Op::If, parts, _) => {
                let taken = if holds(&parts[0], frame, self)? { 1 } else { 2 };
                return self.add_terms(&parts[taken], negative, frame);
            }
            _ => eval(sum, frame, self)?,
        };
        let name = match sum {
            Expr::Slot(slot) => {
                match self.terms_of(*slot).filter(|own| self.terms[own.clone()].iter().any(|term| !term.0.is_empty())) {
                    Some(own) => {
                        for index in own {
                            self.terms.push((self.terms[index].0.clone(), signed(&self.terms[index].1)?));
                        }
                        return Ok(value);
                    }
                    None => self.names[*slot].clone(),
                }
            }
            Expr::Node(Op::Label, parts, _) if !value.is_nothing() => match eval(&parts[1], frame, self)? {
                Value::Text(name) | Value::Word(name) => name,
                _ => SmolStr::default(),
            },
            _ => SmolStr::default(),
        };
        if matches!(value, Value::Whole(..=-1 | 1..) | Value::Fraction(_)) {
            self.terms.push((name, signed(&value)?));
        }
        Ok(value)
    }
}

impl Host for Narrator<'_> {
    fn steps(&mut self) -> &mut u64 {
        &mut self.steps
    }

    fn throw(&mut self, pool: &Pool, label: &Value) -> Result<i64> {
        let mut line = String::with_capacity(48);
        if !label.is_null() {
            label.tell(&mut line);
            line.push_str("   ");
        }
        let total = self.tray.throw(pool, label.as_str(), Some(&mut line))?;
        self.throws += 1;
        self.say(line)?;
        Ok(total)
    }

    /// "rank 4 + Perception 6 - rattled 2"
    fn terms(&self, slot: Slot, total: &Value, out: &mut String) {
        let terms = &self.terms[self.terms_of(slot).unwrap_or_default()];
        if terms.is_empty() {
            total.tell(out);
        }
        for (index, (name, amount)) in terms.iter().enumerate() {
            let below_zero = amount.order(&Value::Whole(0)).is_lt();
            let shown = if index > 0 && below_zero { negate(amount).unwrap_or_default() } else { amount.clone() };
            out.push_str(if index == 0 {
                ""
            } else if below_zero {
                " - "
            } else {
                " + "
            });
            if !name.is_empty() {
                name.split('_').for_each(|word| out.extend([word, " "]));
            }
            shown.tell(out);
        }
    }
}
