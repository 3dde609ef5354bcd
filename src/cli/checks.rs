use super::args::Roll;
use super::context::Context;
use super::{hand, show};
use crate::base::error::refuse;
use crate::book::Phrase;
use crate::table::{Check, Dice, fresh_dice};
use crate::{DiceSource, Expression, HandThrown, Result};

fn throw<T>(dice: &Dice, with: impl Fn(&mut dyn DiceSource) -> Result<T>) -> Result<T> {
    hand::with_faces(dice, |faces| match faces {
        Some(faces) => with(&mut HandThrown::new(faces)),
        None => with(&mut fresh_dice(dice.seed)?),
    })
}

pub fn check(check: &Check, context: &mut Context) -> Result<()> {
    if check.on.is_some() || check.secret || check.blind || check.open || check.show || check.force {
        refuse!(BadInput, "that option needs a campaign's check, as in `rollbook check ana trading vs grum`");
    }
    let rule = context.library.rule(&check.words[0])?;
    let inputs = Phrase::parse(&check.words[1..])?.inputs_for(rule)?;
    let answer = throw(&check.dice, |dice| rule.check(&inputs, dice))?;
    context.reply(&answer, |answer| show::explanation(&answer.explanation, answer.success))
}

pub fn roll(roll: Roll, context: &mut Context) -> Result<()> {
    let expression = Expression::parse(&roll.words.join(" "))?;
    let rolled = throw(&roll.dice, |dice| expression.explain(dice))?;
    context.reply(&rolled, |rolled| show::explanation(&rolled.explanation, rolled.success))
}
