//! An expression's value when all its dice are lowest or highest, where the chance may be too small for a float.

use super::distribution::Distribution;
use crate::base::error::{Result, refuse};
use crate::dice::Pool;
use crate::program::{Expr, Host, eval};
use crate::value::Value;

/// Gives every pool its lowest or its highest total.
struct ExtremeDice {
    highest: bool,
    steps: u64,
}

impl Host for ExtremeDice {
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
    let mut end = |highest| eval(expr, frame, &mut ExtremeDice { highest, steps: 0 });
    [end(false), end(true)].iter().flatten().any(|end| !is_met(end))
}
