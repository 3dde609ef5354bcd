//! Who makes a check and who it is against, before any input is looked up.

use rollbook_engine::program::{Cast, slots};
use rollbook_engine::wording::listed;
use rollbook_engine::{Error, ErrorKind, Inputs, Result, Rule, Step, Value, refuse};
use smol_str::SmolStr;

use crate::Campaign;
use crate::attempt::{Attempt, Manner, Settled, Who};
use crate::binding::ids;
use crate::resolver::Asker;
use crate::stored::Character;

/// An attempt with its rule and its characters found, and none of its inputs.
pub struct Casting<'a> {
    pub rule: &'a Rule,
    pub title: SmolStr,
    pub actors: Vec<Character>,
    pub targets: Vec<Character>,
    pub subject: Option<SmolStr>,
    pub given: Settled,
    pub how: Manner,
    /// The uses of its skill that would do more.
    pub uses: Vec<SmolStr>,
    /// What was looked up once, for an earlier actor of the same group.
    pub shared: Inputs,
    /// Who of the group makes no check, and why.
    pub left_out: Vec<Step>,
    /// For an event that follows a change, the value before it.
    pub before: Value,
}

impl<'a> Casting<'a> {
    pub fn of(rule: &'a Rule, actors: Vec<Character>) -> Self {
        let (targets, subject, given, how, uses, shared, left_out, before) = Default::default();
        Self { rule, title: rule.title.clone(), actors, targets, subject, given, how, uses, shared, left_out, before }
    }

    pub fn frame(&self) -> Vec<Value> {
        let (actors, targets) = (&ids(&self.actors), &ids(&self.targets));
        self.rule.cast(Cast { actors, targets, subject: self.subject.as_deref() })
    }

    /// A name that the rule would not read is refused.
    fn refuse_spare_targets(&self) -> Result<()> {
        let (title, most) = (&self.title, self.rule.at_table.most_targets);
        let names = || listed(self.targets.iter().map(|one| &one.name), "and");
        match (most, self.rule.number_to_beat()) {
            _ if self.targets.len() <= most => Ok(()),
            (0, Some(_)) => refuse!(
                BadInput,
                "{title} is against a number and not against {}", names();
                "write it as `vs 6`, and any label with `--on`"
            ),
            (0, None) => {
                refuse!(BadInput, "{title} is against nobody"; "leave out {}, or give a label with `--on`", names())
            }
            (1, _) => refuse!(BadInput, "{title} is against one at a time; make one check each for {}", names()),
            _ => refuse!(BadInput, "{title} takes at most {most} names, and {} are too many", names()),
        }
    }
}

/// Whether several make one check of this rule together.
pub fn is_made_together(rule: &Rule) -> bool {
    rule.inputs
        .iter()
        .filter_map(|input| input.source.as_ref())
        .any(|source| source.reads(|slot| slot == slots::ACTORS))
}

impl<'a> Campaign<'a> {
    /// The checks that an attempt comes to: one for each actor, or one for them all if the rule is made together.
    pub(crate) fn castings(&self, who: &Who, attempt: &Attempt) -> Result<Vec<Casting<'a>>> {
        let (mut actors, mut left_out) = (self.group(who)?, Vec::new());
        if actors.len() > 1 && self.is_collective(who)? {
            (actors, left_out) = self.those_who_can(actors, attempt)?;
        }
        let together = is_made_together(self.meant(&actors[0], attempt, false)?.rule);
        let each = actors.chunks(if together { actors.len() } else { 1 });
        let mut castings = each.map(|own| self.casting(own, &actors, attempt, false)).collect::<Result<Vec<_>>>()?;
        castings[0].left_out = left_out;
        Ok(castings)
    }

    /// A group leaves out whoever the check is against, and whoever the game would refuse.
    fn those_who_can(&self, mut group: Vec<Character>, attempt: &Attempt) -> Result<(Vec<Character>, Vec<Step>)> {
        let rule = self.meant(&group[0], attempt, false)?.rule;
        let targets = attempt.with.settle(rule, &|name| self.is_name_or_group(name))?.targets;
        let named: Vec<_> = targets.into_iter().filter(|who| self.is_collective(who) == Ok(false)).collect();
        let named = self.groups(&named)?;
        group.retain(|one| !named.contains(one));
        let (mut able, mut left_out, mut first_refusal) = (Vec::new(), Vec::new(), None);
        for one in &group {
            let casting = self.casting(std::slice::from_ref(one), &group, attempt, false)?;
            let tried = self.bind_with(&casting, &casting.given.inputs, Asker::GameMaster).and_then(|bound| {
                self.refuse_second_procedure(casting.rule, &bound)?;
                bound.rehearse(casting.rule)
            });
            match tried {
                Err(refusal) if refusal.kind() == ErrorKind::Forbidden => {
                    left_out.push(Step::LeftOut(one.name.clone(), refusal.cause().to_owned()));
                    first_refusal.get_or_insert(refusal);
                }
                _ => able.push(one.clone()),
            }
        }
        if able.is_empty() {
            return Err(
                first_refusal.unwrap_or_else(|| Error::new(ErrorKind::BadInput, "all of that group are its targets"))
            );
        }
        Ok((able, left_out))
    }

    /// `side` is everyone who makes the check, whom a group among its targets leaves out.
    pub(crate) fn casting(
        &self,
        actors: &[Character],
        side: &[Character],
        attempt: &Attempt,
        as_known: bool,
    ) -> Result<Casting<'a>> {
        let meant = self.meant(&actors[0], attempt, as_known)?;
        let mut given = attempt.with.settle(meant.rule, &|name| self.is_name_or_group(name))?;
        given.inputs.0.extend(meant.inputs.0);
        let mut targets = self.groups(&given.targets)?;
        for group in given.targets.iter().filter(|who| self.is_collective(who) == Ok(true)) {
            let members = self.group(group)?;
            targets.retain(|one| !members.contains(one) || !side.contains(one));
            if targets.is_empty() {
                refuse!(BadInput, "all of {group} are making the check, so it is against nobody");
            }
        }
        let uses = match meant.skill.filter(|_| meant.rule.at_table.suggests_uses) {
            Some(skill) => self.uses_that_fit(&skill, targets.len(), given.to_beat.is_some())?,
            None => vec![],
        };
        let (title, subject, how) = (meant.title, meant.subject, attempt.how.clone());
        let casting = Casting { title, targets, subject, given, how, uses, ..Casting::of(meant.rule, actors.to_vec()) };
        casting.refuse_spare_targets().map(|()| casting)
    }
}
