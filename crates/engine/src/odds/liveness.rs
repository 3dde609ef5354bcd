//! What a state must still hold at each point of a plan, found by going through it backwards.

use super::budget::{Budget, STEP};
use super::plan::{Action, Block, Term};
use crate::base::error::{Result, refuse};
use crate::program::Slot;

/// A set of a state's columns.
pub type Columns = u128;

pub fn each_column(mut columns: Columns) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (columns != 0).then(|| columns.trailing_zeros() as usize)?;
        columns &= columns - 1;
        Some(column)
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// Read by something later, so states that differ in one cannot merge.
    pub keys: Columns,
    /// Outputs that nothing will read except to update them, such as a count of tests. The answer asks only for
    /// each output's own distribution, so states that differ only in these merge, and carry a spread of each.
    pub riders: Columns,
    /// Outputs that may still be set. Any other has already been counted into the answer.
    pub pending: Columns,
}

impl Point {
    pub fn live(self) -> Columns {
        self.keys | self.riders
    }

    /// Before a fork. An output that only one way sets is counted on entering the other, so it must ride till then.
    fn either(self, other: Self) -> Self {
        let keys = self.keys | other.keys;
        let riders = (self.riders | other.riders | (self.pending ^ other.pending)) & !keys;
        Self { keys, riders, pending: self.pending | other.pending }
    }

    fn reading(self, columns: Columns) -> Self {
        Self { keys: self.keys | columns, riders: self.riders & !columns, ..self }
    }
}

/// Which column of a state holds each variable. The outputs come first, in the answer's order.
pub struct Layout {
    columns: Vec<Option<u8>>,
    pub width: usize,
    pub outputs: Columns,
}

impl Layout {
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

    fn reads(&mut self, term: &Term) -> Result<Columns> {
        term.reads.iter().try_fold(0, |columns, read| Ok(columns | self.assign(read.0)?))
    }

    /// Fills in the block's points, given the one after it and the one that a `break` leads to.
    pub fn analyse(&mut self, block: &mut Block, mut point: Point, exit: Point, budget: &mut Budget) -> Result<Point> {
        budget.spend(STEP * block.steps.len() as u64)?;
        for step in block.steps.iter_mut().rev() {
            step.after = point;
            point = match &mut step.action {
                Action::Set { slot, value, needed } => {
                    let own = self.bit(*slot);
                    *needed = own & (point.live() | self.outputs & !point.pending) != 0;
                    let reads = if *needed { self.reads(value)? } else { 0 };
                    let rides = reads & own & !point.keys;
                    let pending = point.pending | own & self.outputs;
                    Point { keys: point.keys & !own, riders: point.riders & !own | rides, pending }
                        .reading(reads & !rides)
                }
                Action::If(condition, then, otherwise) => {
                    let either =
                        self.analyse(then, point, exit, budget)?.either(self.analyse(otherwise, point, exit, budget)?);
                    if then.is_idle() && otherwise.is_idle() { either } else { either.reading(self.reads(condition)?) }
                }
                Action::Loop { over, head, body } => {
                    loop {
                        let mut next = self.analyse(body, *head, point, budget)?;
                        if let Some((slot, _)) = over {
                            next = Point { keys: next.keys & !self.bit(*slot), ..next }.either(point);
                        }
                        let keys = head.keys | next.keys;
                        let next = Point {
                            keys,
                            riders: (head.riders | next.riders) & !keys,
                            pending: head.pending | next.pending,
                        };
                        if std::mem::replace(head, next) == next {
                            break;
                        }
                    }
                    head.reading(over.as_ref().map_or(Ok(0), |(_, list)| self.reads(list))?)
                }
                Action::Break => exit,
                Action::Stop => Point::default(),
                Action::Refuse(_, text) => Point::default().reading(self.reads(text)?),
            };
        }
        block.start = point;
        Ok(point)
    }
}

impl Block<'_> {
    /// Whether nothing in it is needed.
    pub fn is_idle(&self) -> bool {
        self.steps.iter().all(|step| match &step.action {
            Action::Set { needed, .. } => !needed,
            Action::If(_, then, otherwise) => then.is_idle() && otherwise.is_idle(),
            _ => false,
        })
    }
}
