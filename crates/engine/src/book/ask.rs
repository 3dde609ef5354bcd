use crate::base::error::Result;
use crate::base::limits;
use crate::base::named::Named;
use crate::dice::DiceSource;
use crate::odds::{self, Odds};
use crate::play::{Answer, Explanation, Hidden, Options, play, play_in_steps};
use crate::program::Rule;
use crate::value::Value;

/// A rule's inputs by name. Text is read as each input requires, so `"4"` and `4` are the same.
pub type Inputs = Named<Value>;

impl Rule {
    /// Resolves one check and explains it.
    pub fn check(&self, inputs: &Inputs, dice: &mut dyn DiceSource) -> Result<Answer> {
        Ok(play(self, self.bind(inputs)?, dice, &Options::default())?.answer)
    }

    /// As [`Rule::check`], with the explanation as typed steps too.
    pub fn explain(&self, inputs: &Inputs, dice: &mut dyn DiceSource) -> Result<(Answer, Explanation)> {
        let (played, marked) = play_in_steps(self, self.bind(inputs)?, dice, &Options::default(), &Hidden::default())?;
        Ok((played.answer, marked.whole(self.heading.clone())))
    }

    /// The exact odds of the whole rule.
    pub fn odds(&self, inputs: &Inputs) -> Result<Odds> {
        self.odds_within(inputs, limits::ODDS_WORK)
    }

    #[doc(hidden)]
    pub fn odds_within(&self, inputs: &Inputs, work: u64) -> Result<Odds> {
        odds::of_rule(self, &self.bind(inputs)?, work)
    }
}
