//! The odds of a campaign's check, from the same look-ups and the same frame as the check itself.

use std::collections::HashMap;

use rollbook_engine::program::Input;
use rollbook_engine::study::Subject;
use rollbook_engine::{Book, Inputs, Odds, Result, Rule, Step, Value, odds};
use smol_str::SmolStr;

use crate::casting::Casting;
use crate::resolver::Asker;
use crate::stored::BoundCheck;
use crate::{Attempt, Campaign, Who};

/// All that the odds of one actor's check need of the campaign, so that they can be worked out without it.
pub struct CheckOdds {
    given: Inputs,
    searched: Option<String>,
    /// The swept inputs on which a look-up depends.
    steering: Vec<SmolStr>,
    /// The check for each combination of those.
    checks: HashMap<Vec<Value>, Result<BoundCheck>>,
    /// The first of them that is not refused.
    pub first: BoundCheck,
}

/// Whether another input's value can follow from this one's.
fn steers(rule: &Rule, input: &Input) -> bool {
    let mut pieces = rule.inputs.iter().flat_map(|other| [&other.source, &other.by_name, &other.default]).flatten();
    pieces.any(|piece| piece.reads(|slot| slot == input.slot || Some(slot) == input.word_slot))
}

fn swept<'a>(rule: &'a Rule, given: &Inputs, searched: Option<&str>) -> Result<Subject<'a>> {
    let mut subject = Subject::of_rule(rule, given)?;
    searched.map_or(Ok(()), |input| subject.search_along(input))?;
    subject.within_limit().map(|()| subject)
}

fn combination(steering: &[SmolStr], cell: &Inputs) -> Vec<Value> {
    steering.iter().map(|name| cell[name].clone()).collect()
}

impl Campaign<'_> {
    /// One for each check that the attempt comes to. `searched` is an input whose value is to be found.
    pub fn odds(&self, who: &Who, attempt: &Attempt, searched: Option<&str>) -> Result<Vec<CheckOdds>> {
        self.castings(who, attempt)?.iter().map(|casting| self.odds_of(casting, searched)).collect()
    }

    fn odds_of(&self, casting: &Casting, searched: Option<&str>) -> Result<CheckOdds> {
        let (rule, given) = (casting.rule, casting.given.inputs.clone());
        let subject = swept(rule, &given, searched)?;
        let axes = subject.axes().iter().filter_map(|axis| rule.input(&axis.name));
        let steering: Vec<_> = axes.filter(|input| steers(rule, input)).map(|input| input.name.clone()).collect();
        let (mut checks, mut first) = (HashMap::new(), None);
        for cell in (0..subject.cells()).map(|cell| subject.inputs_at(cell)) {
            let check = checks.entry(combination(&steering, &cell)).or_insert_with(|| {
                let bound = self.bind_with(casting, &cell, Asker::GameMaster)?;
                self.refuse_second_procedure(rule, &bound).map(|()| bound)
            });
            if first.as_ref().is_none_or(|first: &Result<_>| first.is_err() && check.is_ok()) {
                first = Some(check.clone());
            }
        }
        let first = first.expect("a subject has at least one cell")?;
        Ok(CheckOdds { given, searched: searched.map(str::to_owned), steering, checks, first })
    }
}

impl CheckOdds {
    /// `book` is the campaign's.
    pub fn subject<'a>(&'a self, book: &'a Book) -> Result<Subject<'a>> {
        let rule = book.rule(self.first.rule_name())?;
        let mut subject = swept(rule, &self.given, self.searched.as_deref())?;
        let axes: Vec<_> = subject.axes().iter().map(|axis| axis.name.clone()).collect();
        subject.title = self.first.heading();
        let left_out = self.first.origins.iter().filter(|step| matches!(step, Step::LeftOut(..)));
        subject.notes.extend(left_out.map(Step::words));
        subject.notes.extend(self.shared_look_ups().map(|step| step.words()));
        subject.answer_with(move |cell, work| self.odds_at(rule, &axes, cell, work));
        Ok(subject)
    }

    fn odds_at(&self, rule: &Rule, axes: &[SmolStr], cell: &Inputs, work: u64) -> Result<Odds> {
        let bound = self.checks[&combination(&self.steering, cell)].as_ref().map_err(Clone::clone)?;
        let mut inputs = bound.inputs.clone();
        axes.iter().for_each(|name| inputs.set(name, cell[name].clone()));
        odds::of_rule(rule, &bound.frame(rule, &inputs)?, work).map_err(|refusal| bound.with_ways_past(rule, refusal))
    }

    /// What was looked up alike for every cell.
    fn shared_look_ups(&self) -> Option<Step> {
        let found = |bound: &BoundCheck| {
            let last = bound.origins.last().cloned();
            if let Some(Step::LookedUp(found)) = last { found } else { vec![] }
        };
        let mut shared = found(&self.first);
        for own in self.checks.values().flatten().map(found) {
            shared.retain(|look_up| own.contains(look_up));
        }
        (!shared.is_empty()).then_some(Step::LookedUp(shared))
    }
}
