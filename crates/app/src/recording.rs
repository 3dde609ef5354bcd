//! Throwing dice and recording entries, once for each tap.

use rollbook_campaign::{Campaign, Logged, Phrase, ReplayDice};
use rollbook_engine::wording::quoted;
use rollbook_engine::{DiceSource, Expression, Generator, HandThrown, Inputs, Result, Rule, Wanted, refuse};
use rollbook_store::{Access, Receipt, Sqlite};

use crate::reply::{Entries, Explained, Owed};
use crate::{App, Call, Reply};

const TAP_REUSED: &str = "this `tap` was used for another command; give each its own";

/// A tap that has been seen gets its first entries again.
pub(crate) fn once(
    campaign: &mut Campaign,
    file: &Sqlite,
    call: &Call,
    act: impl FnOnce(&mut Campaign) -> Result<Vec<Logged>>,
) -> Result<Vec<Logged>> {
    let act = |campaign: &mut Campaign| match call.expires.is_some_and(|expires| expires < campaign.now) {
        true => refuse!(BadInput, "that was held up on its way, so nothing was done; try again"),
        false => act(campaign),
    };
    let Some(tap) = &call.tap else { return act(campaign) };
    match file.receipt(tap)? {
        Some(Receipt::Entries(made)) => made.into_iter().map(|id| campaign.logged_again(id)).collect(),
        Some(Receipt::Dice(_)) => refuse!(BadInput, "{TAP_REUSED}"),
        None => {
            let made = act(campaign)?;
            file.keep_receipt(tap, &Receipt::Entries(made.iter().map(|entry| entry.entry).collect())).map(|()| made)
        }
    }
}

/// Asks for the next face in place of refusing, if that is what the caller wants.
fn unless_owed(reply: Result<Reply>, owed: Option<Wanted>, call: &Call) -> Result<Reply> {
    match owed.filter(|_| call.dice.one_by_one) {
        Some(wanted) => Ok(Owed::new(wanted, call.dice.faces.as_deref().unwrap_or_default()).into()),
        None => reply,
    }
}

/// The inputs of a check outside a campaign, where `vs` can only be a number or a named difficulty.
pub(crate) fn inputs_alone(rule: &Rule, with: &Phrase) -> Result<Inputs> {
    let given = with.settle(rule, &|_| Ok(false))?;
    if let Some(target) = given.targets.first() {
        let name = quoted(&target.to_string());
        refuse!(
            BadInput,
            "{name} is not a number"; "a character's name needs a campaign, as in `rollbook check ana trading vs grum`"
        );
    }
    Ok(given.inputs)
}

impl App {
    pub(crate) fn generator(&self, seed: Option<u64>) -> Result<Generator> {
        seed.map_or_else(|| self.world.entropy().map(Generator::from_entropy), |seed| Ok(Generator::seeded(seed)))
    }

    pub(crate) fn record(
        &self,
        call: &Call,
        act: impl FnOnce(&mut Campaign, &mut ReplayDice) -> Result<Logged>,
    ) -> Result<Reply> {
        self.record_all(call, |campaign, dice| act(campaign, dice).map(|entry| vec![entry]))
    }

    pub(crate) fn record_all(
        &self,
        call: &Call,
        act: impl FnOnce(&mut Campaign, &mut ReplayDice) -> Result<Vec<Logged>>,
    ) -> Result<Reply> {
        let mut dice = ReplayDice::new(self.generator(call.dice.seed)?, call.dice.faces.as_deref());
        let session = &mut *self.session_for(call)?;
        let made = self.transact(session, Access::Write, |campaign, file| {
            once(campaign, file, call, |campaign| act(campaign, &mut dice))
        });
        session.withheld.retain(|_| made.is_err());
        unless_owed(made.map(|entries| Entries { entries }.into()), dice.owed(), call)
    }

    pub(crate) fn resolve(&self, id: &str, with: &Phrase, in_steps: bool, call: &Call) -> Result<Reply> {
        let library = self.library_with(id)?;
        let rule = library.rule(id)?;
        let settled = (!with.is_only_inputs()).then(|| inputs_alone(rule, with)).transpose()?;
        let inputs = settled.as_ref().unwrap_or(&with.inputs);
        self.throw(call, |dice| match in_steps {
            true => rule.explain(inputs, dice).map(|(answer, explanation)| Explained { answer, explanation }.into()),
            false => rule.check(inputs, dice).map(Reply::Answer),
        })
    }

    pub(crate) fn roll(&self, expression: &str, call: &Call) -> Result<Reply> {
        let expression = Expression::parse(expression)?;
        self.throw(call, |dice| expression.explain(dice).map(Reply::Roll))
    }

    /// Throws dice that make no entry.
    fn throw(&self, call: &Call, throw: impl FnOnce(&mut dyn DiceSource) -> Result<Reply>) -> Result<Reply> {
        match (&call.dice.faces, call.dice.seed, &call.tap) {
            (Some(faces), ..) => {
                let mut hand = HandThrown::new(faces);
                unless_owed(throw(&mut hand), hand.owed(), call)
            }
            (_, Some(seed), _) => throw(&mut Generator::seeded(seed)),
            (_, _, Some(tap)) => throw(&mut Generator::from_entropy(self.dice_of_tap(tap)?)),
            _ => {
                let mut shared = self.dice.lock();
                let dice = match &mut *shared {
                    Some(dice) => dice,
                    none => none.insert(self.generator(None)?),
                };
                throw(dice)
            }
        }
    }

    /// The key to a tap's dice, which is the same however often the tap comes.
    fn dice_of_tap(&self, tap: &str) -> Result<[u8; 32]> {
        let (fresh, session) = (self.world.entropy()?, &mut *self.session.lock());
        if !session.has_campaign() {
            return Ok(session.dice_before_a_campaign(tap, fresh));
        }
        self.transact(session, Access::Write, |_, file| match file.receipt(tap)? {
            Some(Receipt::Dice(key)) => Ok(key),
            Some(Receipt::Entries(_)) => refuse!(BadInput, "{TAP_REUSED}"),
            None => file.keep_receipt(tap, &Receipt::Dice(fresh)).map(|()| fresh),
        })
    }
}
