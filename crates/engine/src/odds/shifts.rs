//! Variables that are another one plus a fixed number, such as a total and its die.
//!
//! Two of these that are both read later would need a state for each face. If every read is of one of them, the
//! others die, and that one stays a spread.

use smallvec::SmallVec;

use crate::base::source::Span;
use crate::program::{Expr, Op, Slot};
use crate::value::{Operator, Value};

/// `slot` equals `root + by`.
#[derive(Clone, Copy, PartialEq)]
struct Shift {
    slot: Slot,
    root: Slot,
    by: i64,
    span: Span,
}

/// What is known at one point of a rule. Forgetting is always safe, since the statements themselves stay in the plan.
#[derive(Clone, Default)]
pub struct Shifts(SmallVec<[Shift; 4]>);

impl Shifts {
    pub fn read(&self, slot: Slot) -> Expr {
        match self.0.iter().find(|shift| shift.slot == slot) {
            None => Expr::Slot(slot),
            Some(&Shift { root, by: 0, .. }) => Expr::Slot(root),
            Some(&Shift { root, by, span, .. }) => {
                Expr::Node(Op::Binary(Operator::Add), vec![Expr::Slot(root), Expr::Const(by.into())], span)
            }
        }
    }

    /// An output has to be worked out whether or not it is read, so it becomes the one that the others are read from.
    pub fn set(&mut self, slot: Slot, value: &Expr, is_output: bool, span: Span) {
        let Some((root, by)) = shifted(value) else { return self.forget(slot) };
        if root != slot {
            self.forget(slot);
            if !is_output {
                return self.0.push(Shift { slot, root, by, span });
            }
            self.0.push(Shift { slot: root, root, by: 0, span });
        }
        for shift in self.0.iter_mut().filter(|shift| shift.root == root) {
            (shift.root, shift.by) = (slot, shift.by - by);
        }
    }

    pub fn forget(&mut self, slot: Slot) {
        self.0.retain(|shift| shift.slot != slot && shift.root != slot);
    }

    /// What holds whichever of two ways was taken.
    pub fn shared_with(mut self, other: Self) -> Self {
        self.0.retain(|shift| other.0.contains(shift));
        self
    }
}

/// The numbers are kept small, so that no sum of them can overflow.
fn shifted(expr: &Expr) -> Option<(Slot, i64)> {
    let (inner, by) = match expr {
        &Expr::Slot(slot) => return Some((slot, 0)),
        Expr::Node(Op::Binary(operator), sides, _) => match (operator, &sides[..]) {
            (Operator::Add, [inner, Expr::Const(Value::Whole(by))] | [Expr::Const(Value::Whole(by)), inner]) => {
                (inner, *by)
            }
            (Operator::Subtract, [inner, Expr::Const(Value::Whole(by))]) => (inner, by.checked_neg()?),
            _ => return None,
        },
        _ => return None,
    };
    let (root, so_far) = shifted(inner)?;
    Some((root, i32::try_from(so_far.checked_add(by)?).ok()?.into()))
}
