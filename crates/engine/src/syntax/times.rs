//! Lengths of time, and how long a change lasts.

use super::parser::Parser;
use super::tree::{Expr, Form, Lasting, Name};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording::{quoted, suggestion};
use crate::value::Operator;

const UNITS: [(&str, i64); 6] =
    [("round", 1), ("minute", 1), ("hour", 60), ("day", 1440), ("week", 7 * 1440), ("month", 30 * 1440)];

/// What may follow a length of time that has no unit.
const AFTER_A_TIME: [&str; 7] = ["if", "then", "after", "within", "without", "for", "while"];

pub(super) fn unknown_time(name: Name, known: &[&str]) -> Error {
    let error = Error::syntax(name.span, format!("{} is not a time that the clock knows", quoted(&name.text)));
    error.with_hint(suggestion(&name.text, known.iter().copied()))
}

fn times(amount: Expr, factor: i64, unit: &Name) -> Expr {
    let (span, factor) = (amount.span, Expr { form: Form::Literal(factor.into()), span: unit.span });
    Expr { form: Form::Binary(Operator::Multiply, Box::new([amount, factor])), span }
}

impl Parser<'_> {
    /// `for 2 hours`, `after 4 weeks` or `until midnight`.
    pub fn lasting(&mut self) -> Result<Option<(Lasting, Expr)>> {
        if self.eat("until") {
            return self.occasion_of_end().map(Some);
        }
        if self.eat("after") {
            return Ok(Some((Lasting::After, self.duration(false)?.1)));
        }
        self.eat("for").then(|| self.length_of_stay()).transpose()
    }

    /// What follows `until`.
    pub(super) fn occasion_of_end(&mut self) -> Result<(Lasting, Expr)> {
        let end = self.name("`encounter`, `midnight`, `rest` or `minutes pass`")?;
        let (lasting, amount) = match end.text.as_str() {
            "encounter" => (Lasting::Encounter, 1),
            "midnight" => (Lasting::Midnight, 1),
            "rest" => (Lasting::Rest, 1),
            "minutes" => self.expect("pass").map(|()| (Lasting::Rounds, limits::GAME_TIME))?,
            _ => return Err(unknown_time(end, &["encounter", "midnight", "rest"])),
        };
        Ok((lasting, Expr { form: Form::Literal(amount.into()), span: end.span }))
    }

    /// What follows `for`.
    pub(super) fn length_of_stay(&mut self) -> Result<(Lasting, Expr)> {
        let (lasting, amount) = self.duration(true)?;
        for (word, bounded) in [("after", Lasting::PastEncounter), ("within", Lasting::WithinEncounter)] {
            if lasting == Lasting::Minutes && self.eat(word) {
                return self.expect("encounter").map(|()| (bounded, amount));
            }
        }
        Ok((lasting, amount))
    }

    /// `2 hours` as minutes or, if they are allowed, `3 rounds`. A value that is a length of time needs no unit.
    pub fn duration(&mut self, allows_rounds: bool) -> Result<(Lasting, Expr)> {
        let amount = self.expression()?;
        let end = self.at;
        self.skip();
        let has_unit = self.byte(0).is_ascii_alphabetic() && !AFTER_A_TIME.iter().any(|word| self.sees(word));
        self.at = end;
        if !has_unit && !matches!(amount.form, Form::Literal(_)) {
            return Ok((Lasting::Minutes, amount));
        }
        let (unit, units) = (self.name("a unit of time, such as `minutes`")?, &UNITS[usize::from(!allows_rounds)..]);
        let Some(&(name, factor)) = units.iter().find(|(name, _)| unit.text.trim_end_matches('s') == *name) else {
            return Err(unknown_time(unit, &units.iter().map(|unit| unit.0).collect::<Vec<_>>()));
        };
        Ok((if name == "round" { Lasting::Rounds } else { Lasting::Minutes }, times(amount, factor, &unit)))
    }

    /// An expression that may be a length of time, such as `2 hours`, which is its number of minutes.
    pub fn measured(&mut self) -> Result<Expr> {
        let (amount, end) = (self.expression()?, self.at);
        self.skip();
        if !self.notation && matches!(self.byte(0), b'm' | b'h' | b'd' | b'w') {
            let unit = self.name("a unit of time")?;
            if let Some(&(_, factor)) = UNITS[1..].iter().find(|(name, _)| unit.text.trim_end_matches('s') == *name) {
                return Ok(times(amount, factor, &unit));
            }
        }
        self.at = end;
        Ok(amount)
    }
}
