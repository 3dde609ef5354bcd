use smol_str::SmolStr;

use super::explanation::{Addend, MarkedStep, Step, Sum, Throw, start_of_throw, write_terms};
use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::dice::{DiceThrower, Pool};
use crate::program::{Expr, Host, Op, Slot, eval, holds, is_own_throw};
use crate::value::{Operator, Value, negate};

/// Throws a rule's dice and keeps its explanation.
pub struct Narrator<'a> {
    pub thrower: DiceThrower<'a>,
    pub lines: Vec<String>,
    /// The lines after the title as typed steps, where those are wanted.
    pub steps: Option<Vec<MarkedStep>>,
    /// How many of the steps are known to be open or hidden.
    marked: usize,
    /// The terms that the line being written has listed.
    listed: std::ops::Range<usize>,
    names: &'a [SmolStr],
    /// The terms of every sum so far, end to end, and each itemised slot's share of them.
    terms: Vec<Addend>,
    sums: Vec<(Slot, std::ops::Range<usize>)>,
    /// How many `once` are being worked out.
    once: u32,
    work: u64,
    bytes: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(thrower: DiceThrower<'a>, names: &'a [SmolStr], in_steps: bool) -> Self {
        Self {
            thrower,
            lines: Vec::with_capacity(8),
            steps: in_steps.then(Vec::new),
            marked: 0,
            listed: 0..0,
            names,
            terms: Vec::with_capacity(8),
            sums: vec![],
            once: 0,
            work: 0,
            bytes: 0,
        }
    }

    pub fn add(&mut self, step: Step) -> Result<()> {
        self.add_line(step.words(), |_, _| step)
    }

    /// Adds a line that is already in words. Its step is made only if steps are wanted, since most checks need none.
    #[inline]
    fn add_line(&mut self, line: String, step: impl FnOnce(&Self, &str) -> Step) -> Result<()> {
        self.spend(line.len())?;
        if self.steps.is_some() {
            let step = step(self, &line);
            self.steps.get_or_insert_default().push(MarkedStep { step, hidden: false });
        }
        self.lines.push(line);
        Ok(())
    }

    /// Adds the text that was last written. If it lists the terms of a sum, its step keeps them apart.
    pub fn say(&mut self, line: String) -> Result<()> {
        self.add_line(line, |this, line| {
            let (terms, mut listed) = (this.terms[this.listed.clone()].to_vec(), String::new());
            write_terms(&terms, &mut listed);
            match line.rsplit_once(&listed).filter(|_| !terms.is_empty()) {
                Some((before, after)) => Step::Sum(Sum { before: before.to_owned(), terms, after: after.to_owned() }),
                None => Step::Said(line.to_owned()),
            }
        })
    }

    /// Whether the text that was last written lists a sum of several terms.
    pub fn has_listed_several(&self) -> bool {
        self.listed.len() > 1
    }

    /// Marks the steps that have been added since the last call.
    pub fn mark(&mut self, hidden: bool) {
        if let Some(steps) = &mut self.steps {
            steps[self.marked..].iter_mut().for_each(|step| step.hidden = hidden);
            self.marked = steps.len();
        }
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
        self.listed = 0..0;
        let mut line = String::with_capacity(96);
        text.write(frame, self, &mut line)?;
        Ok(line)
    }

    /// Works out a sum, and keeps its terms for `terms(slot)`.
    pub fn itemise(&mut self, slot: Slot, sum: &Expr, frame: &mut [Value]) -> Result<Value> {
        let start = self.terms.len();
        let total = self.add_terms(sum, false, frame)?;
        self.spend((self.terms.len() - start) * size_of::<Addend>())?;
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
                            self.terms.push(Addend(self.terms[index].0.clone(), signed(&self.terms[index].1)?));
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
            self.terms.push(Addend(name, signed(&value)?));
        }
        Ok(value)
    }
}

impl Host for Narrator<'_> {
    fn steps(&mut self) -> &mut u64 {
        &mut self.work
    }

    fn throw(&mut self, pool: &Pool, label: &Value, whose: &Value) -> Result<i64> {
        let mut line = String::with_capacity(48);
        if !label.is_null() {
            label.tell(&mut line);
        }
        let (label_end, first_face) = (line.len(), self.thrower.faces.len());
        let own = self.steps.is_some() && self.once == 0 && is_own_throw(label, whose);
        if self.steps.is_some() {
            self.thrower.source.next_belongs(own, self.once > 0);
        }
        let mut line = start_of_throw(line);
        let total = self.thrower.throw(pool, label.as_str(), Some(&mut line))?;
        self.add_line(line, |this, line| {
            let (label, faces) = (line[..label_end].to_owned(), this.thrower.faces[first_face..].to_vec());
            let throw = Throw { label, dice: pool.to_string(), faces, own, ..Throw::default() };
            Step::Throw(Throw { line: (throw.words() != line).then(|| line.to_owned()), ..throw })
        })?;
        Ok(total)
    }

    fn once(&mut self, begins: bool) {
        self.once = if begins { self.once + 1 } else { self.once - 1 };
    }

    fn terms(&mut self, slot: Slot, total: &Value, out: &mut String) {
        self.listed = self.terms_of(slot).unwrap_or_default();
        if self.listed.is_empty() { total.tell(out) } else { write_terms(&self.terms[self.listed.clone()], out) }
    }
}
