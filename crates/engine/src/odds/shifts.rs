//! Variables that equal another one plus a constant, such as a total and its die.
//!
//! If both are read later, they need a state for each face, since they are not independent. Rewriting all reads in
//! terms of one variable makes the others dead, so one state with one distribution is enough.

use smallvec::SmallVec;

use crate::base::source::Span;
use crate::program::{Expr, Op, Slot};
use crate::value::{Operator, Value};

/// `slot` equals `root + by`.
#[derive(Clone, Copy, PartialEq)]
struct SlotShift {
    slot: Slot,
    root: Slot,
    by: i64,
    span: Span,
}

/// What is known at one point of a rule. Forgetting is always safe, since the statements themselves stay in the plan.
#[derive(Clone, Default)]
pub struct Shifts(SmallVec<[SlotShift; 4]>);

impl Shifts {
    pub fn read(&self, slot: Slot) -> Expr {
        match self.0.iter().find(|shift| shift.slot == slot) {
            None => Expr::Slot(slot),
            Some(&SlotShift { root, by: 0, .. }) => Expr::Slot(root),
            Some(&SlotShift { root, by, span, .. }) => {
                Expr::Node(Op::Binary(Operator::Add), vec![Expr::Slot(root), Expr::Const(by.into())], span)
            }
        }
    }

    /// Records `slot = value`. An output is computed even if nothing reads it, so it becomes the root of its group.
    pub fn set(&mut self, slot: Slot, value: &Expr, is_output: bool, span: Span) {
        let Some((root, by)) = shifted(value) else { return self.forget(slot) };
        if root != slot {
            self.forget(slot);
            if !is_output {
                return self.0.push(SlotShift { slot, root, by, span });
            }
            self.0.push(SlotShift { slot: root, root, by: 0, span });
        }
        for shift in self.0.iter_mut().filter(|shift| shift.root == root) {
            (shift.root, shift.by) = (slot, shift.by - by);
        }
    }

    pub fn forget(&mut self, slot: Slot) {
        self.0.retain(|shift| shift.slot != slot && shift.root != slot);
    }

    /// The shifts that hold after both of two branches.
    pub fn shared_with(mut self, other: Self) -> Self {
        self.0.retain(|shift| other.0.contains(shift));
        self
    }
}

/// Matches a slot plus a constant. The constant must fit in 32 bits, so that sums of constants cannot overflow.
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
