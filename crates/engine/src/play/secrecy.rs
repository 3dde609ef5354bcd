use super::narrator::Narrator;
use crate::program::{Act, Expr, Rule, Slot, Statement, slots};
use crate::value::Value;

/// Follows hidden numbers through a rule, so that no line that depends on one reaches a player.
///
/// Whatever is made from something hidden is hidden, unless the book declares it `open`. So is whatever a hidden
/// condition could have changed, whichever way it went: otherwise a line's absence would tell.
pub struct Secrecy<'a> {
    rule: &'a Rule,
    hidden: Vec<bool>,
    /// An NPC's own check, in which even an `open` number would give their sheet away.
    by_npc: bool,
    /// Within a branch or a loop that something hidden steers.
    pub steered: bool,
    /// For each line so far, whether it is open.
    pub lines: Vec<bool>,
    pub throws: Vec<bool>,
}

impl<'a> Secrecy<'a> {
    pub fn new(rule: &'a Rule, hidden_inputs: &[Slot], by_npc: bool) -> Self {
        let mut hidden = vec![false; rule.slot_names.len()];
        for input in rule.input_order.iter().map(|&index| &rule.inputs[index]) {
            let from_hidden = input.default.as_ref().is_some_and(|default| default.reads(|slot| hidden[slot]));
            for slot in [Some(input.slot), input.word_slot].into_iter().flatten() {
                hidden[slot] = from_hidden || hidden_inputs.contains(&input.slot);
            }
        }
        Self { rule, hidden, by_npc, steered: false, lines: vec![], throws: vec![] }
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

    /// Marks the lines and throws that have been added since the last call.
    pub fn mark_lines(&mut self, narrator: &Narrator, hidden: bool) {
        self.lines.resize(narrator.lines.len(), !hidden);
        self.throws.resize(narrator.throws, !hidden);
    }

    /// Whether a statement is the first that would need the number to beat: the total is known, and it reads what is hidden.
    pub fn would_judge(&self, act: &Act, frame: &[Value]) -> bool {
        !frame[slots::TOTAL].is_null()
            && matches!(act, Act::Set(_, expr) | Act::If(expr, ..) | Act::For(_, expr, _) | Act::Say(expr) if self.hides(expr))
    }
}
