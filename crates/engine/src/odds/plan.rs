//! Partial evaluation of a rule: all that the inputs fix is computed once, and explanations are dropped.

use smallvec::SmallVec;

use super::liveness::Liveness;
use super::shifts::Shifts;
use crate::base::source::Span;
use crate::program::{Act, Expr, Host, Op, Pure, Rule, Slot, Statement, eval, slots};
use crate::value::Value;

/// An expression, with what the walk needs to know of it.
pub struct PlannedExpr {
    pub expr: Expr,
    /// Each variable that it reads, and whether it does so more than once.
    pub reads: SmallVec<[(Slot, bool); 3]>,
    pub throws: bool,
}

#[derive(Default)]
pub struct Block<'a> {
    pub steps: Vec<PlannedStep<'a>>,
    pub start: Liveness,
}

pub struct PlannedStep<'a> {
    pub action: PlannedAction<'a>,
    pub span: Span,
    pub after: Liveness,
}

pub enum PlannedAction<'a> {
    /// It is skipped unless something needs it.
    Set {
        slot: Slot,
        value: PlannedExpr,
        needed: bool,
    },
    If(PlannedExpr, Block<'a>, Block<'a>),
    /// `head` is the liveness before each turn. With no list it repeats until a break.
    Loop {
        over: Option<(Slot, PlannedExpr)>,
        head: Liveness,
        body: Block<'a>,
    },
    Break,
    Stop,
    /// The statement, and its text or the input that it needs.
    Refuse(&'a Act, PlannedExpr),
}

/// The slots that the answer gives, in its order.
pub fn outputs(rule: &Rule) -> impl Iterator<Item = Slot> {
    (slots::TOTAL..=slots::SUCCESS).chain(rule.values.iter().map(|value| value.slot))
}

pub fn plan<'a>(rule: &'a Rule, frame: &[Value]) -> Block<'a> {
    let known = frame.iter().cloned().map(Some).collect();
    let mut planner = Planner {
        rule,
        known,
        host: Pure::default(),
        shifts: Shifts::default(),
        is_variable: vec![false; frame.len()],
    };
    Statement::each_written(&rule.body, |slot| planner.is_variable[slot] = true);
    planner.block(&rule.body)
}

struct Planner<'r> {
    rule: &'r Rule,
    known: Vec<Option<Value>>,
    shifts: Shifts,
    /// Counts the steps of constant folding. Past its limit, the rest is left for the walk, which has a budget.
    host: Pure,
    /// Set by statements, as opposed to inputs and the names within an expression.
    is_variable: Vec<bool>,
}

impl Planner<'_> {
    fn block<'a>(&mut self, statements: &'a [Statement]) -> Block<'a> {
        let mut block = Block::default();
        self.add(statements, &mut block.steps);
        block
    }

    /// Plans the statements into `steps`. False if they always break, stop or refuse, so that what follows is
    /// unreachable.
    fn add<'a>(&mut self, statements: &'a [Statement], steps: &mut Vec<PlannedStep<'a>>) -> bool {
        for Statement { act, span } in statements {
            let action = match act {
                &Act::Set(slot, ref value) => {
                    let value = self.term(value);
                    self.known[slot] = value.expr.constant().cloned();
                    let is_output = outputs(self.rule).any(|output| output == slot);
                    self.shifts.set(slot, &value.expr, is_output, *span);
                    PlannedAction::Set { slot, value, needed: false }
                }
                Act::If(_, then, otherwise) if only_words(then) && only_words(otherwise) => continue,
                Act::If(condition, then, otherwise) => match self.term(condition) {
                    PlannedExpr { expr: Expr::Const(known), .. }
                        if self.add(if known.holds() { then } else { otherwise }, steps) =>
                    {
                        continue;
                    }
                    PlannedExpr { expr: Expr::Const(_), .. } => return false,
                    condition => self.branches(condition, then, otherwise),
                },
                Act::For(_, _, body) if only_words(body) => continue,
                &Act::For(slot, ref list, ref body) => match self.term(list) {
                    PlannedExpr { expr: Expr::Const(list), .. } if list.entries().is_empty() => continue,
                    list => self.looped(Some((slot, list)), body),
                },
                Act::Repeat(body) => self.looped(None, body),
                Act::Break => PlannedAction::Break,
                Act::Stop => PlannedAction::Stop,
                Act::Refuse { text, .. } => PlannedAction::Refuse(act, self.term(text)),
                &Act::Need(slot) if self.known[slot].as_ref().is_some_and(Value::is_null) => {
                    PlannedAction::Refuse(act, self.term(&Expr::NULL))
                }
                _ => continue,
            };
            let ends = matches!(action, PlannedAction::Break | PlannedAction::Stop | PlannedAction::Refuse(..));
            steps.push(PlannedStep { action, span: *span, after: Liveness::default() });
            if ends {
                return false;
            }
        }
        true
    }

    fn branches<'a>(
        &mut self,
        condition: PlannedExpr,
        then: &'a [Statement],
        otherwise: &'a [Statement],
    ) -> PlannedAction<'a> {
        let mut written: SmallVec<[(Slot, Option<Value>); 4]> = SmallVec::new();
        [then, otherwise]
            .into_iter()
            .for_each(|body| Statement::each_written(body, |slot| written.push((slot, self.known[slot].clone()))));
        let mut ends: SmallVec<[SmallVec<[Option<Value>; 4]>; 2]> = SmallVec::new();
        let (shifts_before, mut shifts_after) = (self.shifts.clone(), SmallVec::<[Shifts; 2]>::new());
        let [then, otherwise] = [then, otherwise].map(|body| {
            let mut block = Block::default();
            self.shifts = shifts_before.clone();
            if self.add(body, &mut block.steps) {
                ends.push(written.iter().map(|(slot, _)| self.known[*slot].clone()).collect());
                shifts_after.push(std::mem::take(&mut self.shifts));
            }
            written.iter().for_each(|(slot, before)| self.known[*slot] = before.clone());
            block
        });
        self.shifts = shifts_after.into_iter().reduce(Shifts::shared_with).unwrap_or_default();
        // A variable stays known if every branch that goes on agrees on it.
        for (index, (slot, _)) in written.iter().enumerate() {
            self.known[*slot] = ends
                .first()
                .and_then(|first| first[index].clone())
                .filter(|known| ends.iter().all(|end| end[index].as_ref() == Some(known)));
        }
        PlannedAction::If(condition, then, otherwise)
    }

    fn looped<'a>(&mut self, over: Option<(Slot, PlannedExpr)>, body: &'a [Statement]) -> PlannedAction<'a> {
        over.iter().for_each(|(slot, _)| self.forget(*slot));
        Statement::each_written(body, |slot| self.forget(slot));
        let shifts = self.shifts.clone();
        let block = self.block(body);
        Statement::each_written(body, |slot| self.forget(slot));
        self.shifts = shifts;
        PlannedAction::Loop { over, head: Liveness::default(), body: block }
    }

    fn forget(&mut self, slot: Slot) {
        self.known[slot] = None;
        self.shifts.forget(slot);
    }

    fn term(&mut self, expr: &Expr) -> PlannedExpr {
        let mut term = PlannedExpr { expr: Expr::NULL, reads: SmallVec::new(), throws: false };
        let folded = self.fold(expr);
        self.collect_reads(&folded, false, &mut term);
        PlannedExpr { expr: folded, ..term }
    }

    fn collect_reads(&self, expr: &Expr, repeated: bool, term: &mut PlannedExpr) {
        match expr {
            &Expr::Slot(slot) if self.is_variable[slot] => match term.reads.iter_mut().find(|read| read.0 == slot) {
                Some(read) => read.1 = true,
                None => term.reads.push((slot, repeated)),
            },
            Expr::Node(op, arguments, _) => {
                term.throws |= matches!(op, Op::Roll);
                for (index, argument) in arguments.iter().enumerate() {
                    self.collect_reads(argument, repeated || matches!(op, Op::Fold(..)) && index == 2, term);
                }
            }
            _ => {}
        }
    }

    fn fold(&mut self, expr: &Expr) -> Expr {
        let (op, arguments, span) = match expr {
            Expr::Const(_) => return expr.clone(),
            &Expr::Slot(slot) => return self.known[slot].clone().map_or_else(|| self.shifts.read(slot), Expr::Const),
            Expr::Node(op, arguments, span) => (op, &arguments[..], *span),
        };
        let first = arguments.first().map_or(Expr::NULL, |first| self.fold(first));
        match (op, first.constant()) {
            (Op::Label | Op::Terms | Op::Once, _) => return first,
            (Op::Roll, _) => return Expr::Node(Op::Roll, vec![first], span),
            (Op::If, Some(condition)) => return self.fold(&arguments[if condition.holds() { 1 } else { 2 }]),
            (&Op::Let(slot), Some(value)) => {
                self.known[slot] = Some(value.clone());
                return self.fold(&arguments[1]);
            }
            (&Op::Let(slot) | &Op::Fold(slot, _), _) => self.known[slot] = None,
            _ => {}
        }
        let folded: Vec<Expr> = std::iter::once(first)
            .chain(arguments.iter().skip(1).map(|rest| self.fold(rest)))
            .take(arguments.len())
            .collect();
        if self.host.step(1).is_err() {
            return Expr::Node(op.clone(), folded, span);
        }
        let node = Expr::node(op.clone(), folded, span);
        self.host.0 += node.constant().map_or(0, Value::new_bytes) / 4;
        match &node {
            Expr::Node(Op::Fold(slot, _), parts, _)
                if !node.throws() && !node.reads(|read| read != *slot) && parts[0].size() == 1 =>
            {
                let known = eval(&node, &mut vec![Value::Null; self.known.len()], &mut self.host);
                known.map_or(node, Expr::Const)
            }
            _ => node,
        }
    }
}

/// Whether a body only explains or remembers, which odds have no use for.
fn only_words(body: &[Statement]) -> bool {
    body.iter().all(|statement| match &statement.act {
        Act::If(_, then, otherwise) => only_words(then) && only_words(otherwise),
        Act::For(_, _, body) => only_words(body),
        other => other.is_only_words(),
    })
}
