use smol_str::SmolStr;

use super::ask::Inputs;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::source::Place;
use crate::dice::{DiceSource, Die, Generator, Wanted};
use crate::play::{Options, play};
use crate::program::{Cast, Input, Kind, NothingKnown, Rule};
use crate::value::Value;

/// How many pauses each play of a procedure passes before it stops.
const PAUSES_PASSED: [usize; 10] = [0, 0, 0, 1, 1, 2, 2, 3, 5, 8];

const GLANCES: usize = 20;

/// What came of trying a rule on inputs drawn from its declarations.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// How many draws the rule answered. It refused the rest.
    pub answered: usize,
    /// Outcomes that the rule names and that had no chance on any draw, each with its place in the book.
    pub unseen: Vec<(SmolStr, Place)>,
}

fn pick(dice: &mut Generator, lowest: i64, highest: i64) -> i64 {
    dice.face(&Wanted { die: Die { lowest, highest }, number: 1, after: None, exploded: false }).unwrap_or(lowest)
}

fn pick_from<'a, T>(dice: &mut Generator, choices: &'a [T]) -> &'a T {
    &choices[pick(dice, 0, choices.len() as i64 - 1) as usize]
}

/// Mostly the numbers of real play, and now and then an end of the range, or anywhere in a short one.
fn draw(input: &Input, kind: &Kind, dice: &mut Generator) -> Value {
    match kind {
        Kind::Number { .. } if !input.names.is_empty() && pick(dice, 0, 1) == 0 => {
            Value::Word(pick_from(dice, &input.names).0.clone())
        }
        &Kind::Number { least, most, .. } => {
            let (low, high) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
            let from = (-3).clamp(low, high);
            match (pick(dice, 0, 19), least, most) {
                (0, Some(end), _) | (1, _, Some(end @ ..=100)) => end.into(),
                (2..6, Some(low @ -100..), Some(high @ ..=100)) => pick(dice, low, high).into(),
                (kind, ..) => from.saturating_add(pick(dice, 0, if kind < 12 { 7 } else { 24 })).min(high).into(),
            }
        }
        Kind::Flag => (pick(dice, 0, 1) == 1).into(),
        Kind::Dice => (*pick_from(dice, &["2d8", "1d20", "3d6", "2d4"])).into(),
        Kind::Word => "word".into(),
        Kind::Character => Value::Null,
        Kind::OneOf { choices } => pick_from(dice, choices).clone(),
        Kind::List { of } if **of == Kind::Character => Value::Null,
        Kind::List { of } => (0..pick(dice, 1, 4)).map(|_| draw(input, of, dice)).collect::<Vec<_>>().into(),
    }
}

impl Rule {
    /// Inputs drawn from the rule's declarations, half the time on top of one of its examples.
    /// The rule may still refuse them as a whole.
    pub fn draw_inputs(&self, dice: &mut Generator) -> Inputs {
        let from_example = !self.examples.is_empty() && pick(dice, 0, 1) == 0;
        let mut inputs = if from_example { pick_from(dice, &self.examples).given() } else { Inputs::default() };
        for input in self.offered() {
            let odds_against = if input.common { 7 } else { 2 };
            if input.is_required() && inputs.get(&input.name).is_none() || pick(dice, 0, odds_against) == 0 {
                inputs.set(&input.name, draw(input, &input.kind, dice));
            }
        }
        inputs
    }

    /// Rolls the rule and works out its odds on drawn inputs, to find a missing table row, a sum with null in it or
    /// a loop with no way out. A fault's hint gives the inputs that show it.
    pub fn try_out(&self, draws: usize) -> Result<Trial> {
        let (mut dice, mut answered) = (Generator::seeded(0), 0);
        let mut unseen = self.outcomes_written.to_vec();
        // Where an outcome is rare, look longer before calling it impossible.
        for draw in 0..10 * draws {
            if draw >= draws && unseen.is_empty() {
                break;
            }
            let inputs = self.draw_inputs(&mut dice);
            match self.outcomes_with(&inputs, &mut dice) {
                Ok(seen) => {
                    answered += 1;
                    unseen.retain(|outcome| !seen.contains(&outcome.0));
                }
                Err(fault) if fault.place().is_some() => return Err(shown_by(fault, &inputs)),
                Err(_refused) => {}
            }
        }
        let placed = unseen.into_iter().filter_map(|(outcome, span)| Some((outcome, self.sources.place(span)?)));
        Ok(Trial { answered, unseen: placed.collect() })
    }

    /// As [`Rule::try_out`], with fewer draws and little work for each. It passes over those that need more.
    pub(crate) fn glance(&self) -> Result<()> {
        let mut dice = Generator::seeded(0);
        let drawn: Vec<_> = (0..GLANCES).map(|_| self.draw_inputs(&mut dice)).collect();
        for inputs in self.examples.iter().take(GLANCES).map(|example| example.given()).chain(drawn) {
            match self.odds_within(&inputs, limits::QUICK_ODDS_WORK / GLANCES as u64) {
                Err(fault) if fault.place().is_some() && fault.kind() != ErrorKind::Limit => {
                    return Err(shown_by(fault, &inputs));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn outcomes_with(&self, inputs: &Inputs, dice: &mut Generator) -> Result<Vec<SmolStr>> {
        self.check(inputs, dice)?;
        let mut seen: Vec<_> = self.odds(inputs)?.outcomes.iter().map(|outcome| outcome.0.into()).collect();
        // Odds never stop at a pause, so those endings have to be played.
        for pauses in PAUSES_PASSED.into_iter().filter(|_| self.can_pause()) {
            let stopping = Options { pauses: Some(pauses), stop: true };
            seen.push(play(self, self.bind(inputs)?, dice, &stopping)?.answer.outcome);
        }
        // Some endings need a campaign's characters, or what it recalls of them. These have no sheets, so a fault here
        // would prove nothing.
        for targets in [&[2][..], &[]] {
            let cast = self.cast(Cast { actors: &[1], targets, subject: Some(self.name()) });
            let Ok(mut frame) = self.bind_in(cast, inputs, &mut NothingKnown) else { continue };
            for flag in self.inputs.iter().filter(|input| input.recalled && input.kind == Kind::Flag) {
                frame[flag.slot] = (pick(dice, 0, 3) == 0).into();
            }
            seen.extend(play(self, frame, dice, &Options::default()).map(|played| played.answer.outcome));
        }
        Ok(seen)
    }
}

fn shown_by(fault: Error, inputs: &Inputs) -> Error {
    let given: Vec<_> =
        inputs.iter().filter(|input| !input.1.is_null()).map(|(name, value)| format!("{name}={value}")).collect();
    let mend = fault.hint().map_or(String::new(), |mend| format!("{mend}; "));
    let given = if given.is_empty() { "no inputs".to_owned() } else { given.join(" ") };
    fault.with_hint(format!("{mend}this happens with {given}"))
}
