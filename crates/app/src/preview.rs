//! What a message would do, before it is sent: its odds, who would see it, and how its line could go on.

use rollbook_campaign::Visibility;
use rollbook_campaign::stored::BoundCheck;
use rollbook_engine::report::{number, percent};
use rollbook_engine::{ErrorKind, Expression, Result, Value, limits};

use crate::odds::Prepared;
use crate::reply::{Foreseen, Preview};
use crate::{App, Message, Request, Seat, Side, grammar};

pub(crate) const COMPLETIONS: usize = 40;

impl App {
    pub(crate) fn preview(&self, message: &Message) -> Result<Preview> {
        let mut preview = Preview::default();
        if let Some(line) = &message.line {
            preview.completions = self.read(|campaign| grammar::complete(campaign, line))?;
            preview.completions.completions.truncate(COMPLETIONS);
        }
        // A line that is not yet a command is still being typed, which is no fault.
        let Ok((call, _)) = self.understand(Seat::GameMaster, message.clone()) else { return Ok(preview) };
        preview.check = matches!(call.request, Request::Check(_) | Request::Ask(_));
        preview.rolls = matches!(call.request, Request::Check(_) | Request::Roll { .. } | Request::Resolve { .. });
        let sides = match &call.request {
            Request::Check(check) | Request::Ask(check) if check.skill.is_empty() => return Ok(preview),
            Request::Check(check) | Request::Ask(check) => self.prepare_check(check, None, None),
            Request::Roll { expression } => Expression::parse(expression).map(|dice| vec![Prepared::Dice(dice)]),
            Request::Odds(odds) => self.prepare(&odds.sides, None),
            Request::Resolve { rule, with, .. } => {
                self.prepare(&[Side::Rule { rule: rule.clone(), with: with.clone() }], None)
            }
            _ => return Ok(preview),
        };
        let each = |sides: Vec<Prepared>| {
            sides.iter().take(limits::SIDES_COMPARED).map(|side| foreseen(side, &call.request)).collect()
        };
        match sides.and_then(each) {
            Ok(checks) => preview.checks = checks,
            Err(refusal) => preview.refusal = Some(refusal.for_page()),
        }
        Ok(preview)
    }
}

fn foreseen(side: &Prepared, request: &Request) -> Result<Foreseen> {
    let mut subject = side.subject(None)?;
    subject.limit_work(limits::QUICK_ODDS_WORK, limits::QUICK_ODDS_WORK);
    let odds = match subject.sweep() {
        Ok(sweep) => Some(sweep.into_first()).filter(|_| subject.axes().is_empty()),
        Err(too_long) if too_long.kind() == ErrorKind::Limit => None,
        Err(refusal) => return Err(refusal),
    };
    let (success, mean) =
        odds.as_ref().map_or((None, None), |odds| (odds.success, odds.total.as_ref().and_then(|own| own.mean())));
    let chance = success.zip(odds).map(|(chance, odds)| format!("{} to succeed", percent(chance, odds.error_bound)));
    let check = if let Prepared::Check(.., check) = side { Some(&check.first) } else { None };
    let is_on_form =
        |(_, value): &(&str, &Value)| !matches!(value.entries().first().unwrap_or(value), Value::Character(_));
    let inputs = |check: &BoundCheck| {
        check.inputs.iter().filter(is_on_form).map(|(name, value)| (name, Value::from(&*value.to_string()))).collect()
    };
    Ok(Foreseen {
        title: subject.title.clone(),
        success,
        mean,
        odds: chance.or(mean.map(|mean| format!("{} on average", number(mean)))).unwrap_or_default(),
        seen_by: seen_by(check, request),
        rule: check.map(|check| check.rule.to_string()),
        inputs: check.map(inputs),
    })
}

fn seen_by(check: Option<&BoundCheck>, request: &Request) -> &'static str {
    let Some(check) = check.filter(|_| !matches!(request, Request::Odds(_))) else { return "Only you will see it." };
    match if let Request::Ask(_) = request { check.visibility.when_asked() } else { check.visibility } {
        Visibility::Open if check.hidden.is_empty() => "Everyone will see it, with all its numbers.",
        Visibility::Open => "Everyone will see how it goes, but not your numbers.",
        Visibility::Blind => "Players will know that it was rolled. Only you will see how it goes.",
        Visibility::Secret => "Only you will know that it was rolled.",
    }
}
