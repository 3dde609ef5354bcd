use rollbook_engine::program::Expr;
use rollbook_engine::wording::{folded, listed, quoted, same_name};
use rollbook_engine::{Kind, Result, Rule, refuse};
use smol_str::SmolStr;

use crate::stored::{Character, Fact, Key};
use crate::{Campaign, Family};

/// A number on a sheet that is kept by subject, such as `knowledge.history`.
pub struct OwnSkill<'a> {
    pub field: SmolStr,
    /// The name of the rule that rolls it.
    pub rule: &'a str,
    pub subject: SmolStr,
}

impl<'a> Campaign<'a> {
    /// The rule that a typed skill means and, for a skill of the character's own, its subject.
    pub fn skill(&self, actor: &Character, typed: &str) -> Result<(&'a Rule, Option<SmolStr>)> {
        let book = self.book;
        let typed = match typed.split_once('/') {
            Some((id, name))
                if same_name(id, book.id()) || book.parent().is_some_and(|parent| same_name(id, parent)) =>
            {
                name
            }
            Some(_) => refuse!(UnknownName, "this campaign plays by {}, so it cannot use {}", book.id(), quoted(typed)),
            None => typed,
        };
        if let Some(rule) = book.find_rule(typed)? {
            // Where a skill's old name is now one of its uses, that use is what is meant.
            let usage = format!("{}.{}", rule.name(), folded(typed, "-"));
            return Ok((if book.rule_names().any(|name| name == usage) { book.rule(&usage)? } else { rule }, None));
        }
        let (wanted, own) = (folded(typed, "-"), self.own_skills(actor.id)?);
        let rules = || book.rule_names().map(|name| (name.to_owned(), name, None));
        let own = || own.iter().map(|own| (folded(&own.field, "-"), own.rule, Some(own.subject.clone())));
        let begins = |name: &str| {
            name.split('.').count() >= wanted.split('.').count()
                && name.split('.').zip(wanted.split('.')).all(|(part, typed)| part.starts_with(typed))
        };
        let usage = |name: &str| name.split_once('.').map_or(String::new(), |(_, usage)| usage.to_owned());
        let tests: [&dyn Fn(&str) -> bool; 5] = [
            &|name| name == wanted,
            &|name| usage(name) == wanted,
            &begins,
            &|name| usage(name).starts_with(&wanted),
            &|name| name.split(['.', '-']).any(|word| word.starts_with(&wanted)),
        ];
        for test in tests.iter().filter(|_| !wanted.is_empty()) {
            let mut found: Vec<_> = rules().chain(own()).filter(|candidate| test(&candidate.0)).collect();
            found.sort();
            found.dedup_by(|next, kept| {
                next.2.is_some() && next.2 == kept.2 && (next.1 == kept.1 || next.1 == self.sheet.check)
            });
            match &found[..] {
                [] => {}
                // A skill stands for its plain rule, and not for each of its uses.
                [(name, rule, subject), others @ ..]
                    if others.iter().all(|other| other.0.starts_with(&format!("{name}."))) =>
                {
                    return Ok((book.rule(rule)?, subject.clone()));
                }
                _ => refuse!(
                    UnknownName,
                    "{} could be {}; type more of it",
                    quoted(typed),
                    listed(found.iter().map(|one| &one.0), "or")
                ),
            }
        }
        Err(book.unknown_rule(typed))
    }

    pub fn own_skills(&self, id: u32) -> Result<Vec<OwnSkill<'a>>> {
        let own = |(key, _)| {
            let Key::Field(_, name) = key else { return None };
            let (family, subject) = name.split_once('.')?;
            self.sheet.fields.get(family).filter(|field| matches!(field.input.kind, Kind::Number { .. }))?;
            let rule = [family, &self.sheet.check].into_iter().find_map(|name| self.book.find_rule(name).ok()?)?;
            reads_field(rule, family).then(|| OwnSkill {
                subject: subject.into(),
                rule: rule.name(),
                field: name.clone(),
            })
        };
        Ok(self.family::<Fact>(Family::Fields(id))?.into_iter().filter_map(own).collect())
    }
}

/// Whether any of the rule's inputs comes from this field.
fn reads_field(rule: &Rule, field: &str) -> bool {
    let names_it =
        |expr: &Expr| expr.constant().and_then(|name| name.as_str()).is_some_and(|name| same_name(name, field));
    rule.inputs.iter().filter_map(|input| input.source.as_ref()).any(|source| source.any(&mut |expr| names_it(expr)))
}
