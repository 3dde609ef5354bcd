use crate::program::{Act, Expr, Rule, Slot, Statement, slots};
use crate::value::Value;

/// What players may not learn of a check.
#[derive(Default)]
pub struct Hidden {
    pub inputs: Vec<Slot>,
    /// The actor is an NPC, so even an `open` number would give their sheet away.
    pub by_npc: bool,
    /// The hidden inputs are stand-ins, so the rule goes only as far as the actor's total.
    pub unjudged: bool,
}

/// Follows hidden numbers through a rule, so that no line that depends on one reaches a player.
///
/// Whatever is made from something hidden is hidden, unless the book declares it `open`. So is whatever a hidden
/// condition could have changed, whichever way it went: otherwise a line's absence would tell.
pub struct Secrecy<'a> {
    rule: &'a Rule,
    hidden: Vec<bool>,
    by_npc: bool,
    pub unjudged: bool,
    /// Within a branch or a loop that something hidden steers.
    pub steered: bool,
}

impl<'a> Secrecy<'a> {
    pub fn new(rule: &'a Rule, &Hidden { ref inputs, by_npc, unjudged }: &Hidden) -> Self {
        let mut hidden = vec![false; rule.slot_names.len()];
        for input in rule.input_order.iter().map(|&index| &rule.inputs[index]) {
            let from_hidden = input.default.as_ref().is_some_and(|default| default.reads(|slot| hidden[slot]));
            for slot in [Some(input.slot), input.word_slot].into_iter().flatten() {
                hidden[slot] = from_hidden || inputs.contains(&input.slot);
            }
        }
        Self { rule, hidden, by_npc, unjudged, steered: false }
    }

    pub fn is_hidden(&self, slot: Slot) -> bool {
        self.hidden[slot]
    }

    pub fn hides(&self, expr: &Expr) -> bool {
        self.steered || expr.reads(|slot| self.hidden[slot])
    }

    pub fn set(&mut self, slot: Slot, hidden: bool, value: &Value) {
        let may_be_open = !self.by_npc || matches!(value, Value::Flag(_) | Value::Word(_)) || slot == slots::SUCCESS;
        self.hidden[slot] = hidden && !(self.rule.open[slot] && may_be_open);
    }

    pub fn steer(&mut self, bodies: &[&[Statement]], frame: &[Value]) {
        self.steered = true;
        bodies.iter().for_each(|body| Statement::each_written(body, |slot| self.set(slot, true, &frame[slot])));
    }

    /// Whether an unjudged check must end here: the total is known, and this statement reads what is hidden.
    pub fn would_judge(&self, act: &Act, frame: &[Value]) -> bool {
        self.unjudged && !frame[slots::TOTAL].is_null() && act.worked_out().is_some_and(|expr| self.hides(expr))
    }
}
