use smol_str::SmolStr;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Place;
use crate::base::wording::is_plain;
use crate::compile::{Formula, compile_notation};
use crate::dice::DiceSource;
use crate::odds::{self, Odds};
use crate::play::{self, Roll};
use crate::program::Expr;
use crate::value::Value;

/// Dice notation, parsed once to be rolled often.
///
/// ```
/// use rollbook_engine::{Expression, Generator};
///
/// let ability = Expression::parse("4d6kh3")?;
/// let mut dice = Generator::seeded(7);
/// for _ in 0..6 {
///     assert!((3..=18).contains(&ability.roll(&mut dice)?.total));
/// }
/// let mean = ability.odds()?.total.and_then(|total| total.mean());
/// assert!(mean.is_some_and(|mean| (mean - 12.2446).abs() < 1e-4));
/// # Ok::<(), rollbook_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expression {
    text: SmolStr,
    formula: Formula,
}

fn locate(text: &str, fault: Error) -> Error {
    fault.located(|span| Some(Place::new(None, text, span.start as usize..span.end as usize)))
}

impl Expression {
    /// A fault gives its place in the text.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { formula: compile_notation(text).map_err(|fault| locate(text, fault))?, text: text.into() })
    }

    /// The text on one line, safe to print.
    pub fn title(&self) -> String {
        self.text.trim().chars().map(|letter| if is_plain(letter) { letter } else { ' ' }).collect()
    }

    /// The total and the faces, with an empty explanation.
    pub fn roll(&self, dice: &mut dyn DiceSource) -> Result<Roll> {
        play::roll(&self.formula, dice, None).map_err(|fault| locate(&self.text, fault))
    }

    /// The total, the faces and the explanation.
    pub fn explain(&self, dice: &mut dyn DiceSource) -> Result<Roll> {
        play::roll(&self.formula, dice, Some(&self.title())).map_err(|fault| locate(&self.text, fault))
    }

    /// The exact distribution.
    pub fn odds(&self) -> Result<Odds> {
        self.odds_within(limits::ODDS_WORK)
    }

    #[doc(hidden)]
    pub fn odds_within(&self, work: u64) -> Result<Odds> {
        odds::of_formula(&self.formula, work).map_err(|fault| locate(&self.text, fault))
    }

    /// What each term's modifiers do, such as "8d6ro<3 re-rolls 1 and 2, once".
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for side in std::iter::once(&self.formula.total).chain(self.formula.comparison.iter().map(|(_, right)| right)) {
            side.any(&mut |expr| {
                if let Expr::Const(Value::Dice(pool)) = expr {
                    let modified = pool.terms.iter().filter(|term| !term.in_words().is_empty());
                    notes.extend(modified.map(|term| format!("{term} {}", term.in_words().join("; "))));
                }
                false
            });
        }
        notes.dedup();
        notes
    }
}
