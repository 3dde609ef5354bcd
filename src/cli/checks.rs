use super::args::{Check, Dice, Roll};
use super::context::{Context, fresh_dice};
use super::show;
use crate::base::error::refuse;
use crate::base::wording::quoted;
use crate::book::Phrase;
use crate::{DiceSource, Expression, Generator, HandThrown, Result};

impl Dice {
    pub fn faces(&self) -> Result<Option<Vec<i64>>> {
        let face = |word: &str| match word.replace('−', "-").parse() {
            Ok(face) => Ok(face),
            Err(_) => refuse!(BadFace, "{} is not a face; give whole numbers, as in --dice 10,4,7", quoted(word)),
        };
        self.dice
            .as_ref()
            .map(|text| text.split([',', ' ']).filter(|word| !word.is_empty()).map(face).collect())
            .transpose()
    }

    pub fn throw<T>(&self, with: impl FnOnce(&mut dyn DiceSource) -> Result<T>) -> Result<T> {
        match (self.faces()?, self.seed) {
            (Some(faces), _) => with(&mut HandThrown::new(&faces)),
            (None, Some(seed)) => with(&mut Generator::seeded(seed)),
            (None, None) => with(&mut fresh_dice()?),
        }
    }
}

pub fn check(check: Check, context: &mut Context) -> Result<()> {
    let rule = context.library.rule(&check.words[0])?;
    let inputs = Phrase::parse(&check.words[1..])?.inputs_for(rule)?;
    let answer = check.dice.throw(|dice| rule.check(&inputs, dice))?;
    context.reply(&answer, |answer| show::explanation(&answer.explanation, answer.success))
}

pub fn roll(roll: Roll, context: &mut Context) -> Result<()> {
    let expression = Expression::parse(&roll.words.join(" "))?;
    let rolled = roll.dice.throw(|dice| expression.explain(dice))?;
    context.reply(&rolled, |rolled| show::explanation(&rolled.explanation, rolled.success))
}
