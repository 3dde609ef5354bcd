use rollbook_engine::wording::{folded, listed, quoted};
use rollbook_engine::{Result, refuse};
use smol_str::SmolStr;

use crate::reader::field_name;
use crate::stored::{Character, Fact, Key};
use crate::words::Meant;
use crate::{Attempt, Campaign, Manner, Who};

impl Campaign<'_> {
    /// The check that raises a skill by the book's rule for advancement.
    pub fn training(&self, who: &Who, attempt: &Attempt) -> Result<Attempt> {
        let Some(rule) = &self.sheet.train else {
            refuse!(BadInput, "{} has no rule for training", self.book.title(); "change a rank with `set`")
        };
        let actor = self.group(who)?.remove(0);
        let field = self.with_its_subject(&actor, self.field_of_skill(&actor, &attempt.skill)?, attempt)?;
        let how = Manner { subject: Some(field.to_string()), ..attempt.how.clone() };
        Ok(Attempt { with: attempt.with.clone(), how, ..Attempt::of(&format!("{}/{rule}", self.book.id())) })
    }

    /// A word leads to the field that a check would roll, and any other name is a field's before it is a rule's.
    fn field_of_skill(&self, actor: &Character, typed: &str) -> Result<SmolStr> {
        let (place, meant) = (self.place(actor.id, typed), self.meant(actor, &Attempt::of(typed), false));
        let is_word = self.book.word(&folded(typed, "-"))?.is_some();
        let field_of = |name: &str| self.sheet.fields.get_key_value(&field_name(name));
        Ok(match (place, meant) {
            (Ok((Key::Field(_, field), _)), _) if !is_word => field,
            (_, Ok(Meant { own: Some(own), .. })) => own.field,
            (place, Ok(Meant { rule, inputs, .. })) if let Some((name, field)) = field_of(&rule.skill) => {
                match (place, inputs.0.first()) {
                    (Err(_), Some((_, subject))) if field.per_subject => field_name(&format!("{name}.{subject}")),
                    _ => name.clone(),
                }
            }
            (Ok((Key::Field(_, field), _)), _) => field,
            (Err(unknown), _) => return Err(unknown),
            _ => refuse!(BadInput, "{} is not a skill", quoted(typed)),
        })
    }

    /// Of a skill that is kept by subject: the one that is named, or else the only one on the sheet.
    fn with_its_subject(&self, actor: &Character, field: SmolStr, attempt: &Attempt) -> Result<SmolStr> {
        let is_by_subject = self.sheet.fields.get(&field).is_some_and(|field| field.per_subject);
        match &attempt.how.subject {
            Some(subject) if is_by_subject => return Ok(field_name(&format!("{field}.{subject}"))),
            Some(subject) => {
                refuse!(BadInput, "{} is not kept by subject, so it cannot be on {}", quoted(&field), quoted(subject))
            }
            None if !is_by_subject || self.get::<Fact>(&Key::Field(actor.id, field.clone()))?.is_some() => {
                return Ok(field);
            }
            None => {}
        }
        let held = self.written_in(actor.id)?.into_keys().filter(|name| name.starts_with(&format!("{field}.")));
        match &held.collect::<Vec<_>>()[..] {
            several @ [_, _, ..] => refuse!(BadInput, "this could be {}; type the one to train", listed(several, "or")),
            one_or_none => Ok(one_or_none.first().cloned().unwrap_or(field)),
        }
    }
}
