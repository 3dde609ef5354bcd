use crate::base::error::Result;
use crate::base::limits;
use crate::base::named::Named;
use crate::dice::DiceSource;
use crate::odds::{self, Odds};
use crate::play::{Answer, Options, play};
use crate::program::Rule;
use crate::value::Value;

/// A rule's inputs by name. Text is read as each input requires, so `"4"` and `4` are the same.
pub type Inputs = Named<Value>;

impl Rule {
    /// Resolves one check and explains it.
    pub fn check(&self, inputs: &Inputs, dice: &mut dyn DiceSource) -> Result<Answer> {
        Ok(play(self, self.bind(inputs)?, dice, &Options::default())?.answer)
    }

    /// The exact odds of the whole rule.
    pub fn odds(&self, inputs: &Inputs) -> Result<Odds> {
        self.odds_within(inputs, limits::ODDS_WORK)
    }

    pub fn odds_within(&self, inputs: &Inputs, work: u64) -> Result<Odds> {
        odds::of_rule(self, &self.bind(inputs)?, work)
    }
}
