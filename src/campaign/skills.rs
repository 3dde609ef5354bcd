use smol_str::SmolStr;

use super::characters::Character;
use super::journal::Campaign;
use super::key::Key;
use crate::base::error::{Result, refuse};
use crate::base::wording::{folded, listed, quoted, same_name};
use crate::compile::Space;
use crate::program::Rule;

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
        if let Some(index) = book.find_loosely(typed) {
            // Where a skill's old name is now one of its uses, that use is what is meant.
            let rule = book.compiled(index)?;
            let usage = book.find_loosely(&format!("{}.{typed}", rule.name()));
            return Ok((usage.map_or(Ok(rule), |index| book.compiled(index))?, None));
        }
        let (wanted, own) = (folded(typed, "-"), self.own_skills(actor.id)?);
        let rules = || book.contents.names(Space::Rule).map(|name| (name.to_owned(), name, None));
        let own = || own.iter().map(|(field, rule, subject)| (folded(field, "-"), *rule, Some(subject.clone())));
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
            found
                .dedup_by(|next, kept| next.2.is_some() && next.2 == kept.2 && (next.1 == kept.1 || next.1 == "check"));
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

    /// The numbers on a sheet that are kept by subject, each as its field, the rule that rolls it, and the subject.
    pub fn own_skills(&self, id: u32) -> Result<Vec<(SmolStr, &'a str, SmolStr)>> {
        let prefix = format!(r#"{{"field":[{id},"#);
        let own = |(key, _)| {
            let Key::Field(_, name) = key else { return None };
            let (family, subject) = name.split_once('.')?;
            self.sheet
                .fields
                .get(family)
                .filter(|field| matches!(field.input.kind, crate::program::Kind::Number { .. }))?;
            let rule = self.book.find_loosely(family).or_else(|| self.book.find_loosely("check"))?;
            let rule = self.book.compiled(rule).ok().filter(|rule| reads_field(rule, family))?;
            Some((name.clone(), rule.name(), subject.into()))
        };
        Ok(self.ledger.scan(&prefix)?.into_iter().filter_map(own).collect())
    }
}

/// Whether any of the rule's inputs comes from this field.
fn reads_field(rule: &Rule, field: &str) -> bool {
    let names_it = |expr: &crate::program::Expr| {
        expr.constant().and_then(|name| name.as_str()).is_some_and(|name| same_name(name, field))
    };
    rule.inputs.iter().filter_map(|input| input.source.as_ref()).any(|source| source.any(&mut |expr| names_it(expr)))
}
