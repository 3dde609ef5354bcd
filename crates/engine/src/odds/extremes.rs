//! What an expression comes to at the very ends of its dice, where a chance is too small for a float to hold.

use super::distribution::Distribution;
use crate::base::error::{Result, refuse};
use crate::dice::Pool;
use crate::program::{Expr, Host, eval};
use crate::value::Value;

struct Loaded {
    highest: bool,
    steps: u64,
}

impl Host for Loaded {
    fn steps(&mut self) -> &mut u64 {
        &mut self.steps
    }

    fn throw(&mut self, pool: &Pool, _: &Value, _: &Value) -> Result<i64> {
        if !pool.terms.iter().all(|term| term.is_sum()) {
            refuse!(Arithmetic, "the ends of these dice are not known");
        }
        let endless = self.highest && pool.terms.iter().any(|term| term.modifiers.is_some());
        Ok(pool.extreme(self.highest) + if endless { 1 << 40 } else { 0 })
    }
}

/// Whether zero lies in a tail that was cut from `known`, the expression's distribution.
pub fn tail_reaches_zero(expr: &Expr, frame: &mut [Value], known: &Distribution) -> bool {
    let side = |value: &Value| value.order(&0.into());
    let is_met = |end: &Value| known.iter().any(|entry| side(&entry.0) == side(end));
    let mut end = |highest| eval(expr, frame, &mut Loaded { highest, steps: 0 });
    [end(false), end(true)].iter().flatten().any(|end| !is_met(end))
}
