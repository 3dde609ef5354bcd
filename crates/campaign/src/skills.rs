//! From a typed skill to the name that it spells.

use rollbook_engine::program::Expr;
use rollbook_engine::wording::{folded, listed, quoted, same_name};
use rollbook_engine::{Kind, Result, Rule, refuse};
use smol_str::SmolStr;

use crate::stored::{Fact, Key};
use crate::{Campaign, Family};

/// A number on a sheet that is kept by subject, such as `knowledge.history`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnSkill {
    pub field: SmolStr,
    /// The name of the rule that rolls it.
    pub rule: SmolStr,
    pub subject: SmolStr,
}

impl OwnSkill {
    /// `knowledge`, of `knowledge.history`.
    pub fn family(&self) -> &str {
        self.field.split('.').next().unwrap_or_default()
    }
}

/// What a typed skill spells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelt {
    /// A rule's name, or one of the book's words.
    Name(SmolStr),
    Own(OwnSkill),
}

impl<'a> Campaign<'a> {
    /// The rule that a full id such as `earthdawn/fishing` names. `None` if it is no such id.
    pub(crate) fn rule_by_id(&self, typed: &str) -> Result<Option<&'a Rule>> {
        let (book, Some((id, name))) = (self.book, typed.split_once('/')) else { return Ok(None) };
        if !same_name(id, book.id()) && book.parent().is_none_or(|parent| !same_name(id, parent)) {
            refuse!(UnknownName, "this campaign plays by {}, so it cannot use {}", book.id(), quoted(typed));
        }
        book.find_rule(name)
    }

    /// A whole name comes before a beginning. With `words`, so does one of the book's words, unless the sheet has a
    /// skill of that very name.
    pub(crate) fn spelt(&self, actor: u32, typed: &str, words: bool) -> Result<Spelt> {
        let (book, wanted) = (self.book, folded(typed, "-"));
        let is_word = words && book.word(&wanted)?.is_some();
        let rule = book.find_rule(typed)?;
        if let Some(rule) = rule.filter(|rule| !is_word || rule.name() == wanted) {
            // Where a skill's old name is now one of its uses, that use is what is meant.
            let usage = format!("{}.{wanted}", rule.name());
            return Ok(Spelt::Name(if book.title_of(&usage).is_some() { usage.into() } else { rule.name().into() }));
        }
        let own = self.own_skills(actor)?;
        if is_word && own.iter().all(|own| own.subject != wanted) {
            return Ok(Spelt::Name(wanted.into()));
        }
        let rules = book.rule_names().filter(|_| !is_word).map(|name| (name.to_owned(), Spelt::Name(name.into())));
        let known: Vec<_> =
            rules.chain(own.into_iter().map(|own| (folded(&own.field, "-"), Spelt::Own(own)))).collect();
        if let Some(found) = self.begun(typed, &known)? {
            return Ok(found);
        }
        let words = if words { book.words()? } else { vec![] };
        let words: Vec<_> = words.into_iter().map(|word| (word.to_string(), Spelt::Name(word))).collect();
        self.begun(typed, &words)?.ok_or_else(|| book.unknown_rule(typed))
    }

    /// The one of these that the typed letters spell, by the strictest test that any passes.
    fn begun(&self, typed: &str, known: &[(String, Spelt)]) -> Result<Option<Spelt>> {
        let wanted = folded(typed, "-");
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
            let mut found: Vec<_> = known.iter().filter(|candidate| test(&candidate.0)).collect();
            found.sort();
            found.dedup_by(|next, kept| match (&next.1, &kept.1) {
                (Spelt::Own(next), Spelt::Own(kept)) => {
                    next.subject == kept.subject && (next.rule == kept.rule || next.rule == self.sheet.check)
                }
                _ => next == kept,
            });
            match &found[..] {
                [] => {}
                // A skill stands for its plain rule, and not for each of its uses.
                [(name, spelt), others @ ..] if others.iter().all(|other| other.0.starts_with(&format!("{name}."))) => {
                    return Ok(Some(spelt.clone()));
                }
                _ => {
                    let names = listed(found.iter().map(|one| &one.0), "or");
                    refuse!(UnknownName, "{} could be {names}; type more of it", quoted(typed))
                }
            }
        }
        Ok(None)
    }

    pub fn own_skills(&self, id: u32) -> Result<Vec<OwnSkill>> {
        let own = |(key, _)| {
            let Key::Field(_, field) = key else { return None };
            let (family, subject) = field.split_once('.')?;
            self.sheet.fields.get(family).filter(|field| matches!(field.input.kind, Kind::Number { .. }))?;
            let rule = match self.book.word_for_subjects(family).ok()? {
                Some(_) => family,
                None => {
                    let rule =
                        [family, &self.sheet.check].into_iter().find_map(|name| self.book.find_rule(name).ok()?);
                    rule.filter(|rule| reads_field(rule, family))?.name()
                }
            };
            Some(OwnSkill { subject: subject.into(), rule: rule.into(), field: field.clone() })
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
