//! What a state must still hold at each point of a plan, found by going through it backwards.

use super::budget::{Budget, OP_COST};
use super::plan::{Block, PlannedAction, PlannedExpr, PlannedStep};
use crate::base::error::{Result, refuse};
use crate::program::{Expr, Op, Slot};
use crate::value::Operator;

/// A set of a state's columns.
pub type Columns = u128;

pub fn each_column(mut columns: Columns) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (columns != 0).then(|| columns.trailing_zeros() as usize)?;
        columns &= columns - 1;
        Some(column)
    })
}

/// How the rest of the plan uses each column, seen from one point in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Liveness {
    /// Read by something later, so states that differ in one cannot merge.
    pub keys: Columns,
    /// Outputs that are read only to update themselves, such as a count of tests. The answer needs no joint
    /// distribution of outputs, so states that differ only in these merge, and hold a distribution for each.
    pub accumulators: Columns,
    /// Outputs that may still be set. Any other has already been added to the answer.
    pub pending: Columns,
}

impl Liveness {
    pub fn live(self) -> Columns {
        self.keys | self.accumulators
    }

    /// The liveness before a choice of two branches. An output that only one branch sets is added to the answer on
    /// entering the other, so it must stay live until then.
    fn either(self, other: Self) -> Self {
        let keys = self.keys | other.keys;
        let accumulators = (self.accumulators | other.accumulators | (self.pending ^ other.pending)) & !keys;
        Self { keys, accumulators, pending: self.pending | other.pending }
    }

    fn reading(self, columns: Columns) -> Self {
        Self { keys: self.keys | columns, accumulators: self.accumulators & !columns, ..self }
    }
}

/// Which column of a state holds each variable. The outputs come first, in the answer's order.
pub struct ColumnLayout {
    columns: Vec<Option<u8>>,
    pub width: usize,
    pub outputs: Columns,
}

impl ColumnLayout {
    pub fn new(slots: usize, outputs: impl Iterator<Item = Slot>) -> Result<Self> {
        let mut layout = Self { columns: vec![None; slots], width: 0, outputs: 0 };
        for slot in outputs {
            layout.outputs |= layout.assign(slot)?;
        }
        Ok(layout)
    }

    pub fn column(&self, slot: Slot) -> usize {
        self.columns[slot].map_or(usize::MAX, usize::from)
    }

    pub fn bit(&self, slot: Slot) -> Columns {
        self.columns[slot].map_or(0, |column| 1 << column)
    }

    fn assign(&mut self, slot: Slot) -> Result<Columns> {
        if self.columns[slot].is_none() {
            if self.width == Columns::BITS as usize {
                refuse!(Limit, "odds can follow at most {} values and variables that depend on dice", Columns::BITS);
            }
            self.columns[slot] = Some(self.width as u8);
            self.width += 1;
        }
        Ok(self.bit(slot))
    }

    fn reads(&mut self, planned: &PlannedExpr) -> Result<Columns> {
        planned.reads.iter().try_fold(0, |columns, read| Ok(columns | self.assign(read.0)?))
    }

    /// Fills in the liveness of each step, given the liveness after the block and at the target of a `break`.
    pub fn analyse(
        &mut self,
        block: &mut Block,
        mut liveness: Liveness,
        exit: Liveness,
        budget: &mut Budget,
    ) -> Result<Liveness> {
        budget.spend(OP_COST * block.steps.len() as u64)?;
        for step in block.steps.iter_mut().rev() {
            step.after = liveness;
            liveness = match &mut step.action {
                PlannedAction::Set { slot, value, needed } => {
                    let own = self.bit(*slot);
                    *needed = own & (liveness.live() | self.outputs & !liveness.pending) != 0;
                    let reads = if *needed { self.reads(value)? } else { 0 };
                    let accumulates = reads & own & !liveness.keys;
                    let pending = liveness.pending | own & self.outputs;
                    Liveness {
                        keys: liveness.keys & !own,
                        accumulators: liveness.accumulators & !own | accumulates,
                        pending,
                    }
                    .reading(reads & !accumulates)
                }
                PlannedAction::If(condition, then, otherwise) => {
                    let either = self
                        .analyse(then, liveness, exit, budget)?
                        .either(self.analyse(otherwise, liveness, exit, budget)?);
                    if then.is_dead() && otherwise.is_dead() { either } else { either.reading(self.reads(condition)?) }
                }
                PlannedAction::Loop { over, head, body } => {
                    loop {
                        let mut next = self.analyse(body, *head, liveness, budget)?;
                        if let Some((slot, _)) = over {
                            next = Liveness { keys: next.keys & !self.bit(*slot), ..next }.either(liveness);
                        }
                        let keys = head.keys | next.keys;
                        let next = Liveness {
                            keys,
                            accumulators: (head.accumulators | next.accumulators) & !keys,
                            pending: head.pending | next.pending,
                        };
                        if std::mem::replace(head, next) == next {
                            break;
                        }
                    }
                    head.reading(over.as_ref().map_or(Ok(0), |(_, list)| self.reads(list))?)
                }
                PlannedAction::Break => exit,
                PlannedAction::Stop => Liveness::default(),
                PlannedAction::Refuse(_, text) => Liveness::default().reading(self.reads(text)?),
            };
        }
        block.start = liveness;
        Ok(liveness)
    }

    /// The accumulators of each loop that goes through a whole list while it also carries a key from turn to turn.
    pub fn tallies(&self, block: &Block) -> Columns {
        let of_step = |step: &PlannedStep| match &step.action {
            PlannedAction::If(_, then, otherwise) => self.tallies(then) | self.tallies(otherwise),
            PlannedAction::Loop { over: Some(_), head, body } => {
                let written = self.written_throughout(body).filter(|written| head.keys & written != 0);
                head.accumulators & written.unwrap_or(0)
            }
            _ => 0,
        };
        block.steps.iter().map(of_step).fold(0, |all, own| all | own)
    }

    /// The columns that a block sets, and only by adding to them or taking from them.
    pub fn counters(&self, block: &Block) -> Columns {
        let [added_to, replaced] = self.written(block);
        added_to & !replaced
    }

    fn written(&self, block: &Block) -> [Columns; 2] {
        let both = |one: [Columns; 2], other: [Columns; 2]| [one[0] | other[0], one[1] | other[1]];
        let of_step = |step: &PlannedStep| match &step.action {
            PlannedAction::Set { slot, value, .. } => match &value.expr {
                Expr::Node(Op::Binary(Operator::Add | Operator::Subtract), sides, _)
                    if matches!(sides[0], Expr::Slot(own) if own == *slot) && !sides[1].reads(|read| read == *slot) =>
                {
                    [self.bit(*slot), 0]
                }
                _ => [0, self.bit(*slot)],
            },
            PlannedAction::If(_, then, otherwise) => both(self.written(then), self.written(otherwise)),
            PlannedAction::Loop { body, .. } => self.written(body),
            _ => [0, 0],
        };
        block.steps.iter().map(of_step).fold([0, 0], both)
    }

    /// The columns that a block sets, unless it may end early.
    fn written_throughout(&self, block: &Block) -> Option<Columns> {
        block.steps.iter().try_fold(0, |written, step| match &step.action {
            PlannedAction::Set { slot, .. } => Some(written | self.bit(*slot)),
            PlannedAction::If(_, then, otherwise) => {
                Some(written | self.written_throughout(then)? | self.written_throughout(otherwise)?)
            }
            PlannedAction::Loop { body, .. } => Some(written | self.written_throughout(body)?),
            PlannedAction::Refuse(..) => Some(written),
            PlannedAction::Break | PlannedAction::Stop => None,
        })
    }
}

impl Block<'_> {
    /// Whether nothing in it is needed.
    pub fn is_dead(&self) -> bool {
        self.steps.iter().all(|step| match &step.action {
            PlannedAction::Set { needed, .. } => !needed,
            PlannedAction::If(_, then, otherwise) => then.is_dead() && otherwise.is_dead(),
            _ => false,
        })
    }
}
