use super::case::{Case, Stored};
use super::characters::Character;
use super::fact::Fact;
use super::journal::Campaign;
use super::key::Key;
use super::memory::told;
use super::reader::Reader;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::listed;
use crate::book::Inputs;
use crate::program::{Input, Kind, Rule, Supplier, eval, slots};
use crate::value::Value;

/// Fills a rule's inputs from the campaign, and notes where each came from.
pub struct Clerk<'c, 'a> {
    pub campaign: &'c Campaign<'a>,
    pub rule: &'a Rule,
    pub by_player: bool,
    pub as_known: bool,
    /// The only inputs to fill, where the case already has the others.
    pub fresh: Option<Vec<usize>>,
    pub case: Case,
    pub found: Vec<String>,
}

impl Supplier for Clerk<'_, '_> {
    fn supply(&mut self, input: &Input, given: Option<&Value>, frame: &mut [Value]) -> Result<Option<Value>> {
        if self.fresh.as_ref().is_some_and(|fresh| !fresh.contains(&input.slot)) {
            return Stored.supply(input, given, frame);
        }
        self.case.given.extend(given.map(|_| input.name.clone()));
        let mut reader = Reader::new(self.campaign);
        (reader.skill, reader.as_known) = (Some(self.rule.skill.as_str()), self.as_known);
        let value = match (given, &input.source) {
            (Some(given), _) => self.with_names(input, given, frame, &mut reader),
            (None, Some(source)) => eval(source, frame, &mut reader),
            (None, None) => Ok(Value::Null),
        };
        let mut value = match value {
            Err(unnamed) if unnamed.kind() == ErrorKind::MissingInput && unnamed.inputs().is_empty() => Value::Null,
            Err(unknown) if unknown.kind() == ErrorKind::MissingInput => {
                let mend = format!(
                    "give it with {}, or give this check {}={}",
                    unknown.hint().unwrap_or_default(),
                    input.name,
                    input.kind.example()
                );
                return Err(unknown.with_hint(mend));
            }
            Ok(Value::List(none)) if none.is_empty() && given.is_none() => Value::Null,
            other => other.map_err(|fault| self.rule.locate(fault))?,
        };
        if value.is_null() && self.campaign.sheet.settings.iter().any(|setting| setting.name == input.name) {
            value = self.campaign.get(&Key::Setting(input.name.clone()))?.unwrap_or_default();
        }
        self.note(input, given.is_some(), &value, &reader.looked)?;
        self.case.inputs.0.extend((!value.is_null()).then(|| (input.name.clone(), value.clone())));
        Ok(Some(value).filter(|value| !value.is_null()))
    }
}

impl Clerk<'_, '_> {
    pub fn fill(mut self, given: &Inputs) -> Result<Case> {
        self.rule.bind_in(self.case.cast(self.rule), given, &mut self)?;
        self.case.origins.extend((!self.found.is_empty()).then(|| format!("Looked up: {}", self.found.join("; "))));
        Ok(self.case)
    }

    /// A given value, with each character's name in it turned into what the input takes.
    fn with_names(&self, input: &Input, given: &Value, frame: &mut [Value], reader: &mut Reader) -> Result<Value> {
        let takes_names = input.by_name.is_some() || *input.kind.entry() == Kind::Character;
        let Some(text) = given.as_str().filter(|_| takes_names && input.accept(given).is_err()) else {
            return Ok(given.clone());
        };
        let mut entries = Vec::new();
        for piece in text.split(',').map(str::trim) {
            if Value::parse_number(&piece.replace('−', "-")).is_some() || input.named(&piece.into()).is_some() {
                entries.push(piece.into());
                continue;
            }
            let is_party = piece.eq_ignore_ascii_case("party");
            for one in self
                .campaign
                .group(piece)?
                .iter()
                .filter(|one| !is_party || input.by_name.is_none() || !self.case.actors.contains(one))
            {
                frame[slots::NAMED] = Value::Character(one.id);
                entries.push(
                    input.by_name.as_ref().map_or(Ok(Value::Character(one.id)), |each| eval(each, frame, reader))?,
                );
            }
        }
        Ok(if entries.len() == 1 && !matches!(input.kind, Kind::List { .. }) {
            entries.remove(0)
        } else {
            entries.into()
        })
    }

    fn note(&mut self, input: &Input, given: bool, value: &Value, looked: &[(Key, Value)]) -> Result<()> {
        let campaign = self.campaign;
        let is_players = |key: &Key| {
            key.owner().is_some_and(|id| {
                campaign.peek::<Character>(&Key::Character(id)).is_ok_and(|one| one.is_some_and(|one| !one.npc))
            })
        };
        let typed_openly = self.by_player || input.open && self.case.actors.iter().all(|one| !one.npc);
        let hidden_slots =
            |slot| self.rule.inputs.iter().any(|other| other.slot == slot && self.case.hidden.contains(&other.name));
        let from_hidden =
            !given && !value.is_null() && input.source.as_ref().is_some_and(|source| source.reads(hidden_slots));
        if given && !typed_openly || from_hidden || !looked.iter().all(|(key, _)| is_players(key)) {
            self.case.hidden.push(input.name.clone());
        }
        self.case.sources.extend(looked.iter().map(|(key, _)| (input.name.clone(), key.clone())));
        let mut origins = indexmap::IndexSet::new();
        for (key, _) in looked.iter().filter(|(_, found)| !found.is_nothing()) {
            let fact = campaign.peek::<Fact>(key)?;
            // A subject with no entry of its own has had the plain field's value.
            let key = &match (key, &fact) {
                (Key::Field(id, name), None) => Key::Field(*id, name.split('.').next().unwrap_or(name).into()),
                _ => key.clone(),
            };
            let by = fact.and_then(|fact| fact.by).filter(|by| !key.characters().contains(by));
            origins.insert(
                uncapitalised(campaign.label(key)?)
                    + &by
                        .map_or(Ok(String::new()), |by| Ok::<_, Error>(format!(", from {}", campaign.name_of(by)?)))?,
            );
        }
        let is_usual =
            value.is_nothing() || input.default.as_ref().and_then(|default| default.constant()) == Some(value);
        if !origins.is_empty() && !is_usual {
            let amount =
                if value.holds() { String::new() } else { format!(" {}", told(&campaign.with_names(value.clone())?)) };
            self.found.push(format!("{}{amount} ({})", input.name.replace('_', " "), listed(origins, "and")));
        }
        Ok(())
    }
}

/// A label within a sentence. A name keeps its capital.
fn uncapitalised(label: String) -> String {
    label.strip_prefix("The ").map(|rest| format!("the {rest}")).unwrap_or(label)
}
