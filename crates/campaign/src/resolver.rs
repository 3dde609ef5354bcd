use indexmap::IndexSet;
use rollbook_engine::play::LookUp;
use rollbook_engine::program::{Input, Slot, Supplier, eval, slots};
use rollbook_engine::value::exact::Exact;
use rollbook_engine::{ErrorKind, Inputs, Kind, Mend, Result, Rule, Step, Value};

use crate::reader::Reader;
use crate::stored::{BoundCheck, Character, Fact, Key};
use crate::{Campaign, Who};

/// Whose check it is, which decides what is hidden and which facts are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    GameMaster,
    /// The game master's request as its player is shown it, from the facts that players know.
    ForPlayersEyes,
    /// A player knows what they gave. With `as_known` the facts are those that players know.
    Player {
        as_known: bool,
    },
}

/// Fills a rule's inputs from the campaign, and notes where each came from.
pub struct InputResolver<'c, 'a> {
    campaign: &'c Campaign<'a>,
    rule: &'c Rule,
    asker: Asker,
    /// The only inputs to fill, where the check already has the others.
    only: Option<Vec<Slot>>,
    bound: BoundCheck,
    found: Vec<LookUp>,
}

impl Supplier for InputResolver<'_, '_> {
    fn supply(&mut self, input: &Input, given: Option<&Value>, frame: &mut [Value]) -> Result<Option<Value>> {
        if self.only.as_ref().is_some_and(|only| !only.contains(&input.slot)) {
            return Ok(given.cloned());
        }
        let mut reader = Reader::new(self.campaign);
        reader.skill = Some(&self.rule.skill);
        reader.as_known = matches!(self.asker, Asker::ForPlayersEyes | Asker::Player { as_known: true });
        let value = match (given, &input.source) {
            (Some(given), _) => self.of_given(input, given, frame, &mut reader),
            (None, Some(source)) => eval(source, frame, &mut reader),
            (None, None) => Ok(Value::Null),
        };
        let mut value = match value {
            Err(unnamed) if unnamed.mends() == [Mend::NameTarget] => Value::Null,
            Err(unknown) if unknown.kind() == ErrorKind::MissingInput => {
                let here = Mend::GiveInput { input: input.name.to_string(), examples: vec![input.kind.example()] };
                let mends = [unknown.mends(), &[here]].concat();
                return Err(unknown.with_mends(mends));
            }
            Ok(Value::List(none)) if none.is_empty() && given.is_none() => Value::Null,
            other => other.map_err(|fault| self.rule.locate(fault))?,
        };
        if value.is_null() && self.campaign.sheet.settings.iter().any(|setting| setting.name == input.name) {
            value = self.campaign.get::<Exact>(&Key::Setting(input.name.clone()))?.unwrap_or_default().0;
        }
        self.bound.given.extend(given.map(|_| input.name.clone()));
        if self.is_hidden(input, given.is_some(), &value, &reader.looked)? {
            self.bound.hidden.push(input.name.clone());
        }
        self.note_origin(input, &value, &reader.looked)?;
        if value.is_null() {
            return Ok(None);
        }
        let value = input.spelt(&value)?;
        self.bound.inputs.push(&input.name, value.clone());
        Ok(Some(value))
    }
}

impl<'c, 'a> InputResolver<'c, 'a> {
    pub fn new(campaign: &'c Campaign<'a>, rule: &'c Rule, asker: Asker, bound: BoundCheck) -> Self {
        Self { campaign, rule, asker, only: None, bound, found: vec![] }
    }

    pub fn only(self, inputs: Vec<Slot>) -> Self {
        Self { only: Some(inputs), ..self }
    }

    pub fn resolve(mut self, given: &Inputs) -> Result<BoundCheck> {
        self.rule.bind_in(self.bound.cast(self.rule), given, &mut self)?;
        self.bound.origins.extend((!self.found.is_empty()).then_some(Step::LookedUp(self.found)));
        Ok(self.bound)
    }

    /// A given value, with each character in it turned into what the input takes.
    fn of_given(&self, input: &Input, given: &Value, frame: &mut [Value], reader: &mut Reader) -> Result<Value> {
        let given = self.campaign.with_characters(input, given, &self.bound.actors)?;
        let mut each = |entry: &Value| match (entry, &input.by_name) {
            (Value::Character(_), Some(by_name)) => {
                frame[slots::NAMED] = entry.clone();
                eval(by_name, frame, reader)
            }
            _ => Ok(entry.clone()),
        };
        match &given {
            Value::List(entries) => entries.iter().map(each).collect::<Result<Vec<_>>>().map(Value::from),
            lone => each(lone),
        }
    }

    fn is_hidden(&self, input: &Input, given: bool, value: &Value, looked: &[(Key, Value)]) -> Result<bool> {
        for (key, _) in looked {
            let owner = key.owner().map(|id| self.campaign.peek::<Character>(&Key::Character(id))).transpose()?;
            if owner.flatten().is_none_or(|owner| owner.npc) {
                return Ok(true);
            }
        }
        if given {
            let is_open = input.open && self.bound.actors.iter().all(|one| !one.npc);
            return Ok(!is_open && !matches!(self.asker, Asker::Player { .. }));
        }
        let mut hidden = self.rule.inputs.iter().filter(|other| self.bound.hidden.contains(&other.name));
        let reads = |other: &Input| input.source.as_ref().is_some_and(|source| source.reads(|slot| slot == other.slot));
        Ok(!value.is_null() && hidden.any(reads))
    }

    fn note_origin(&mut self, input: &Input, value: &Value, looked: &[(Key, Value)]) -> Result<()> {
        let (campaign, mut from) = (self.campaign, IndexSet::new());
        for (key, found) in looked {
            let fact = campaign.peek::<Fact>(key)?;
            for end in fact.iter().flat_map(|fact| &fact.timed).filter_map(|edit| edit.end) {
                self.bound.waits.push((input.name.clone(), end.order(), campaign.clock()?.wait_for(end)));
            }
            if !found.is_nothing() {
                from.insert(campaign.origin(key, fact.as_ref())?);
            }
        }
        let usual = input.default.as_ref().and_then(|default| default.constant());
        if !from.is_empty() && !value.is_nothing() && usual != Some(value) {
            let value = campaign.with_names(value.clone())?;
            self.found.push(LookUp { input: input.name.clone(), value, from: from.into_iter().collect() });
        }
        Ok(())
    }
}

impl Campaign<'_> {
    /// A given value with characters in place of their names, if its input takes them. Actors do not help themselves,
    /// so they are left out of a group that stands for numbers.
    pub(crate) fn with_characters(&self, input: &Input, given: &Value, actors: &[Character]) -> Result<Value> {
        if !input.takes_characters() {
            return Ok(given.clone());
        }
        let pieces: Vec<Value> = match (given, given.as_str()) {
            (_, Some(text)) if text.trim().is_empty() => return Ok(given.clone()),
            (_, Some(name)) if self.is_name(name)? => vec![given.clone()],
            (_, Some(text)) => text.split(',').map(|piece| piece.trim().into()).collect(),
            (Value::List(entries), _) => entries.to_vec(),
            _ => vec![given.clone()],
        };
        let mut entries = Vec::new();
        for piece in pieces {
            let who = match (&piece, piece.as_str()) {
                (Value::Character(id), _) => Who::from(*id),
                (_, Some(name)) if !is_number(name) && input.accept(&piece).is_err() => Who::from(name),
                _ => {
                    entries.push(piece);
                    continue;
                }
            };
            let is_group = who.is_party() || matches!(&who, Who::Typed(name) if self.is_group(name)?);
            let skips_actors = is_group && input.by_name.is_some();
            let group = self.group(&who)?.into_iter().filter(|one| !skips_actors || !actors.contains(one));
            entries.extend(group.map(|one| Value::Character(one.id)));
        }
        let is_lone = entries.len() == 1 && !matches!(input.kind, Kind::List { .. });
        Ok(if is_lone { entries.remove(0) } else { entries.into() })
    }
}

fn is_number(text: &str) -> bool {
    Value::parse_number(&text.replace('−', "-")).is_some()
}
