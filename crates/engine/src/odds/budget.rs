use std::cell::Cell;
use std::rc::Rc;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;

/// The cost of one operation on values. The unit of work is one multiplication of chances.
pub const OP_COST: u64 = 100;

/// The work, memory and error that one answer may use.
pub struct Budget {
    work_left: u64,
    /// The bytes of all the distributions that are alive.
    pub bytes_held: Rc<Cell<usize>>,
    /// The most probability that one endless tail may leave out.
    pub cut: f64,
}

impl Budget {
    /// Runs `work`, which returns its result and the probability that it left out. If that exceeds the error bound, as
    /// it can in a very long procedure, the work is repeated with a smaller cut.
    pub fn within_bound<T>(allowed: u64, mut work: impl FnMut(&mut Budget) -> Result<(T, f64)>) -> Result<T> {
        let mut budget = Budget { work_left: allowed, bytes_held: Rc::default(), cut: 1e-15 };
        loop {
            let (result, lost) = work(&mut budget)?;
            if lost <= limits::ERROR_BOUND {
                return Ok(result);
            }
            budget.cut *= limits::ERROR_BOUND / lost / 100.0;
        }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| too_much("work"))?;
        Ok(())
    }

    /// Fails early if this much work would exceed the budget. It spends nothing.
    pub fn check_work(&self, work: f64) -> Result<()> {
        if work > self.work_left as f64 { Err(too_much("work")) } else { Ok(()) }
    }

    /// Checks that this many more bytes may be taken.
    #[inline]
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        if self.bytes_held.get().saturating_add(bytes) > limits::ODDS_BYTES { Err(too_much("memory")) } else { Ok(()) }
    }

    /// Pays for an array of chances, before it is made.
    #[inline]
    pub fn pay_for_array(&mut self, length: usize) -> Result<()> {
        self.check_memory(length.saturating_mul(2 * size_of::<f64>()))?;
        self.spend(OP_COST + 4 * length as u64)
    }
}

#[cold]
fn too_much(what: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("the exact odds of this would take more {what} than the limit allows"))
        .with_hint("use fewer or smaller dice, or fewer turns of a loop")
}
