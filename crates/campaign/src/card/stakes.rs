//! What each outcome of a check would do, found by playing it with loaded dice.

use rollbook_engine::play::{Options, play};
use rollbook_engine::{DiceSource, Explanation, Generator, Odds, Result, Rule, Step, Wanted};
use serde::Serialize;
use smol_str::SmolStr;

use crate::check::Resume;
use crate::stored::{BoundCheck, CheckRecord};
use crate::{Campaign, ReplayDice};

/// How many plays may be tried in looking for one of each outcome.
const PLAYS: usize = 120;

#[derive(Debug, Serialize)]
pub struct Stake {
    pub outcome: SmolStr,
    pub chance: f64,
    pub success: Option<bool>,
    /// The result of one way to it. Other dice may give other amounts. Empty if it is too rare to have been met.
    pub result: String,
    /// What the campaign would then remember.
    pub kept: Vec<String>,
}

/// Each face is the best or the worst of several, from the actor's side.
struct Loaded {
    generator: Generator,
    /// How many more draws each face has. Below 0, they are against the actor.
    favour: i64,
    is_own: bool,
    faces: Vec<i64>,
}

impl DiceSource for Loaded {
    fn next_belongs(&mut self, own: bool, _: bool) {
        self.is_own = own;
    }

    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let mut face = self.generator.face(wanted)?;
        for _ in 0..self.favour.abs() {
            let other = self.generator.face(wanted)?;
            face = if (self.favour > 0) == self.is_own { face.max(other) } else { face.min(other) };
        }
        self.faces.push(face);
        Ok(face)
    }
}

/// With nothing on what else could have been typed.
pub fn explained(check: &CheckRecord) -> Explanation {
    let mut explanation = check.in_full();
    explanation.steps.retain(|step| !matches!(step, Step::Suggestion(_)));
    explanation
}

/// What follows from its outcome, if anything does.
fn consequences(check: &CheckRecord) -> String {
    let explanation = explained(check);
    let rest = explanation.result_in_two().1;
    let rest = rest.trim_start_matches([':', '.', ' ']);
    if rest.is_empty() { explanation.result() } else { rest.to_owned() }
}

impl Campaign<'_> {
    pub(super) fn stakes(&self, rule: &Rule, bound: &BoundCheck, odds: &Odds) -> Result<Vec<Stake>> {
        let unmet = |(outcome, &chance): (&str, &f64)| {
            (Stake { outcome: outcome.into(), chance, success: None, result: String::new(), kept: vec![] }, false)
        };
        let mut stakes: Vec<_> = odds.outcomes.iter().map(unmet).collect();
        let (frame, bound) = (bound.frame(rule, &bound.inputs)?, BoundCheck { whole: true, ..bound.clone() });
        let mut dice = Loaded { generator: Generator::seeded(0), favour: 0, is_own: true, faces: vec![] };
        // Fair dice come first, so that a common outcome is shown by a usual throw.
        let favours = [0; PLAYS / 5].into_iter().chain([1, -1, 2, -2, 4, -4, 7, -7].into_iter().cycle()).take(PLAYS);
        for favour in favours {
            if stakes.iter().all(|(_, is_met)| *is_met) {
                break;
            }
            (dice.favour, dice.faces) = (favour, vec![]);
            let Ok(played) = play(rule, frame.clone(), &mut dice, &Options::default()) else { continue };
            let is_wanted = |(stake, is_met): &&mut (Stake, bool)| !is_met && stake.outcome == played.answer.outcome;
            let Some((stake, is_met)) = stakes.iter_mut().find(is_wanted) else { continue };
            let replay = &mut ReplayDice::new(Generator::seeded(0), Some(&dice.faces));
            if let Ok((check, _)) = self.scratch()?.resolve(rule, bound.clone(), &Resume::default(), replay) {
                (stake.success, stake.result, *is_met) = (check.success, consequences(&check), true);
                stake.kept = check.kept;
            }
        }
        Ok(stakes.into_iter().map(|(stake, _)| stake).collect())
    }
}
