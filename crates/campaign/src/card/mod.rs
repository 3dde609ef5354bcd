//! A check before it is rolled: all that goes into it, its odds, and what is at stake.

mod controls;
mod stakes;

pub use controls::{Control, Placing};
use rollbook_engine::book::Mention;
use rollbook_engine::{Book, Error, ErrorKind, Generator, Mend, Odds, Result, Role, Rule, Step, limits, odds};
use serde::Serialize;
use smol_str::SmolStr;
pub use stakes::Stake;

use crate::casting::Casting;
use crate::resolver::Asker;
use crate::skill_buttons::short_title;
use crate::stored::{BoundCheck, Character, Visibility};
use crate::volunteering::is_of_target;
use crate::{Attempt, Campaign, Phrase, ReplayDice, Who};

/// How many characters' chances a card gives.
const COMPARED: usize = 16;
/// The work for each chance besides the check's own.
const SIDE_WORK: u64 = limits::QUICK_ODDS_WORK / 10;

#[derive(Debug, Default, Serialize)]
pub struct CheckCard {
    pub rule: Option<RuleOnCard>,
    /// The names and short titles of its skill's uses.
    pub uses: Vec<(SmolStr, String)>,
    pub controls: Vec<Control>,
    /// What was looked up that no control gives, in words.
    pub recalled: Vec<String>,
    /// Null if they would take too long, or if several roll apart.
    pub odds: Option<Odds>,
    pub stakes: Vec<Stake>,
    /// The chance that each of the party would have, or each of several who roll apart.
    pub chances: Vec<(Character, Chance)>,
    /// Who of a group makes no check, and why.
    pub remarks: Vec<String>,
    /// Who would learn of it, and whether some of its numbers are hidden from players.
    pub seen: Option<(Visibility, bool)>,
    /// For an amendment, the result that it would give.
    pub result: Option<String>,
    #[serde(skip)]
    pub refusal: Option<Error>,
}

#[derive(Debug, Serialize)]
pub struct RuleOnCard {
    pub id: SmolStr,
    pub name: SmolStr,
    pub title: SmolStr,
    /// Its first paragraph.
    pub about: String,
    pub mentions: Vec<Mention>,
    pub is_house_rule: bool,
    pub most_targets: usize,
    /// Whether a target gives any of its inputs.
    pub looks_at_target: bool,
    pub reads_subject: bool,
    pub subject: Option<SmolStr>,
    pub throws_dice: bool,
    pub can_pause: bool,
    pub takes_time: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Chance {
    /// With its error bound.
    pub success: Option<(f64, f64)>,
    /// Of the total, where there is no pass or fail.
    pub mean: Option<f64>,
    pub untrained: bool,
    /// Why there is none, unless the check only lacks an input.
    pub refusal: Option<String>,
}

impl RuleOnCard {
    fn of(book: &Book, rule: &Rule, title: SmolStr, subject: Option<SmolStr>) -> Self {
        Self {
            id: rule.id.clone(),
            name: rule.name().into(),
            title,
            about: rule.describe().about.into_iter().next().unwrap_or_default(),
            mentions: book.mentions(rule),
            is_house_rule: rule.is_house_rule,
            most_targets: rule.at_table.most_targets,
            looks_at_target: rule.offered().any(is_of_target),
            reads_subject: rule.at_table.reads_subject,
            subject,
            throws_dice: rule.throws_dice(),
            can_pause: rule.can_pause(),
            takes_time: rule.takes_time(),
        }
    }
}

impl<'a> Campaign<'a> {
    /// With `compares`, it also gives the chance that each of the party would have.
    pub fn card(&self, who: &Who, attempt: &Attempt, compares: bool) -> Result<CheckCard> {
        let actor = self.group(who)?.remove(0);
        let mut card = self.bare_card(&actor, attempt)?;
        let weighed = self.castings(who, attempt).and_then(|castings| self.weigh(&castings, attempt, &mut card));
        card.refusal = weighed.err();
        // An optional input may turn out to be needed only as the rule runs.
        for mend in card.refusal.iter().flat_map(Error::mends) {
            let is_named =
                |own: &&mut Control| matches!(mend, Mend::GiveInput { input, .. } if *input == own.input.name);
            card.controls.iter_mut().filter(is_named).for_each(|control| control.is_wanted = true);
        }
        if compares && card.chances.is_empty() && card.rule.is_some() {
            for one in self.characters()?.into_iter().filter(|one| !one.npc).take(COMPARED) {
                let chance = self.chance(self.casting(std::slice::from_ref(&one), &[], attempt, false));
                card.chances.push((one, chance));
            }
        }
        Ok(card)
    }

    /// The rule and its controls, which are shown even while the check would be refused.
    fn bare_card(&self, actor: &Character, attempt: &Attempt) -> Result<CheckCard> {
        let cast = |attempt: &Attempt| self.casting(std::slice::from_ref(actor), &[], attempt, false);
        let unaimed = Attempt { with: Phrase { against: vec![], ..attempt.with.clone() }, ..attempt.clone() };
        let plain = Attempt { with: Phrase::default(), ..attempt.clone() };
        let casting = cast(attempt).or_else(|_| cast(&unaimed)).or_else(|_| cast(&plain)).ok();
        let skill =
            casting.as_ref().map_or(&*attempt.skill, |own| own.rule.name().split('.').next().unwrap_or_default());
        let names = self.book.title_of(skill).map(|_| skill).into_iter().chain(self.uses_of(skill));
        let uses = names.map(|name| (name.into(), short_title(self.book.title_of(name).unwrap_or(name)))).collect();
        let Some(casting) = casting else { return Ok(CheckCard { uses, ..CheckCard::default() }) };
        let (mut controls, recalled) = self.controls(&casting)?;
        for control in controls.iter_mut().filter(|control| control.placing == Placing::Main) {
            let with_name = |name: &str| {
                let mut named = cast(attempt)?;
                named
                    .given
                    .inputs
                    .0
                    .retain(|own| casting.rule.input(&own.0).is_none_or(|own| own.name != control.input.name));
                named.given.inputs.push(&control.input.name, name);
                Ok(named)
            };
            control.chances = control.input.names.iter().map(|(name, _)| self.chance(with_name(name))).collect();
        }
        let rule = Some(RuleOnCard::of(self.book, casting.rule, casting.title, casting.subject));
        Ok(CheckCard { rule, uses, controls, recalled, ..CheckCard::default() })
    }

    /// A check's odds, unless they would take more than this work.
    fn odds_within(&self, rule: &Rule, bound: &BoundCheck, work: u64) -> Result<Option<Odds>> {
        self.refuse_second_procedure(rule, bound)?;
        match odds::of_rule(rule, &bound.frame(rule, &bound.inputs)?, work) {
            Err(too_long) if too_long.kind() == ErrorKind::Limit => bound.rehearse(rule).map(|_| None),
            odds => odds.map(Some).map_err(|refusal| bound.with_ways_past(rule, refusal)),
        }
    }

    fn chance(&self, casting: Result<Casting>) -> Chance {
        let mut chance = Chance::default();
        let odds = casting.and_then(|casting| {
            let (rule, bound) = (casting.rule, self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster)?);
            let rank = rule.input_for(Role::Rank).map(|rank| bound.inputs.get(&rank.name));
            chance.untrained = rank.is_some_and(|rank| rank.is_none_or(|rank| rank.is_nothing()));
            self.odds_within(rule, &bound, SIDE_WORK)
        });
        match odds {
            Ok(odds) => {
                chance.success = odds.as_ref().and_then(|odds| Some((odds.success?, odds.error_bound)));
                chance.mean = odds.and_then(|odds| odds.total?.mean());
            }
            Err(refusal) if refusal.kind() == ErrorKind::MissingInput => {}
            Err(refusal) => chance.refusal = Some(refusal.cause().to_owned()),
        }
        chance
    }

    fn weigh(&self, castings: &[Casting<'a>], attempt: &Attempt, card: &mut CheckCard) -> Result<()> {
        card.remarks = castings[0].left_out.iter().map(Step::words).collect();
        let bind = |casting: &Casting| self.bind_with(casting, &casting.given.inputs, Asker::GameMaster);
        let bound = bind(&castings[0])?;
        card.seen = Some((bound.visibility, !bound.hidden.is_empty()));
        if let [only] = castings {
            card.odds = self.odds_within(only.rule, &bound, limits::QUICK_ODDS_WORK)?;
            card.stakes = card.odds.as_ref().map_or(Ok(vec![]), |odds| self.stakes(only.rule, &bound, odds))?;
            return Ok(());
        }
        let side: Vec<_> = castings.iter().flat_map(|casting| casting.actors.clone()).collect();
        for casting in castings.iter().take(COMPARED) {
            let chance = self.chance(self.casting(&casting.actors, &side, attempt, false));
            card.chances.push((casting.actors[0].clone(), chance));
        }
        castings.iter().try_for_each(|casting| self.odds_within(casting.rule, &bind(casting)?, 0).map(drop))
    }

    pub fn actor_of(&self, entry: u64) -> Result<Character> {
        Ok(self.standing_check(Some(entry), "amend")?.1.bound.actors.remove(0))
    }

    /// What an earlier check is an attempt at, with these changes.
    pub fn attempt_amended(&self, entry: u64, change: &Phrase) -> Result<Attempt> {
        let old = self.standing_check(Some(entry), "amend")?.1.bound;
        Ok(self.attempt_judged(&old, change).unwrap_or(Attempt::of(&format!("{}/{}", self.book.id(), old.rule_name()))))
    }

    /// An earlier check as it was, and with these changes. Its dice have fallen, so it has a result and no odds.
    pub fn amendment_card(&self, entry: u64, change: &Phrase, anew: bool) -> Result<(BoundCheck, CheckCard)> {
        let (entry, check) = self.standing_check(Some(entry), "amend")?;
        let old = self.with_its_origins(&entry, check.bound)?;
        let mut card = match self.attempt_judged(&old, change) {
            Some(attempt) => self.bare_card(&old.actors[0], &attempt)?,
            None => {
                let rule = self.book.rule(old.rule_name())?;
                let given = change.settle(rule, &|name| self.is_name(name)).unwrap_or_default().inputs;
                let (controls, recalled) = self.controls_of(rule, &given, Some(&old), &[])?;
                let rule = RuleOnCard {
                    most_targets: 0,
                    ..RuleOnCard::of(self.book, rule, old.title.clone(), old.subject.clone())
                };
                CheckCard { rule: Some(rule), controls, recalled, ..CheckCard::default() }
            }
        };
        card.uses.clear();
        card.controls.iter_mut().for_each(|control| control.chances.clear());
        // With no faces to give, any die that has not fallen yet ends the trial.
        let dice = &mut ReplayDice::new(Generator::seeded(0), Some(&[]));
        match self.scratch()?.amendment(Some(entry.id), change, anew, dice) {
            Ok(new) => card.result = new.check.map(|check| stakes::explained(&check).result()),
            Err(owed) if owed.kind() == ErrorKind::FaceOwed => {}
            Err(refusal) => card.refusal = Some(refusal),
        }
        Ok((old, card))
    }
}
