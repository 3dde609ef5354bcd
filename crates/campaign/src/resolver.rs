use indexmap::IndexSet;
use rollbook_engine::play::LookUp;
use rollbook_engine::program::{Input, Slot, Supplier, eval, slots};
use rollbook_engine::value::exact::Exact;
use rollbook_engine::{ErrorKind, Inputs, Kind, Mend, Result, Rule, Step, Value, refuse};

use crate::reader::{Reader, Trace, Version, characters_in};
use crate::stored::{BoundCheck, Character, Fact, Key};
use crate::{Campaign, Who};

/// Whose check it is, which decides what is hidden and which facts are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    GameMaster,
    /// A timer's, on the game master's behalf.
    Sequel,
    /// An event's that leaves no record, so nobody needs to know where its numbers came from.
    Clock(Version),
    /// The game master's request as its player is shown it, from the facts that players know.
    ForPlayersEyes,
    /// A player knows what they gave. With `as_known` the facts are those that players know.
    Player {
        as_known: bool,
    },
}

impl Asker {
    pub fn version(self) -> Version {
        match self {
            Self::Clock(version) => version,
            _ => Version::of(matches!(self, Self::ForPlayersEyes | Self::Player { as_known: true })),
        }
    }
}

/// Fills a rule's inputs from the campaign, and notes where each came from.
pub struct InputResolver<'c, 'a> {
    campaign: &'c Campaign<'a>,
    rule: &'c Rule,
    asker: Asker,
    /// The only inputs to fill, where the check already has the others.
    only: Option<Vec<Slot>>,
    shared: Option<&'c Inputs>,
    /// What the request gives, with characters in place of their names.
    given: Inputs,
    bound: BoundCheck,
    found: Vec<LookUp>,
    /// The characters from whom an input was looked up.
    consulted: Vec<u32>,
    trace: &'c mut Trace,
}

impl Supplier for InputResolver<'_, '_> {
    fn supply(&mut self, input: &Input, given: Option<&Value>, frame: &mut [Value]) -> Result<Option<Value>> {
        if self.only.as_ref().is_some_and(|only| !only.contains(&input.slot)) {
            return Ok(given.cloned());
        }
        let (mut value, looked, trace) = self.look_up(input, given.is_some(), frame)?;
        if let Some(shared) = self.shared.and_then(|shared| shared.get(&input.name)).filter(|_| given.is_none()) {
            value = shared.clone();
        }
        if value.is_null() && self.campaign.sheet.settings.iter().any(|setting| setting.name == input.name) {
            value = self.campaign.get::<Exact>(&Key::Setting(input.name.clone()))?.unwrap_or_default().0;
        }
        let is_usual = input.recalled && input.default.as_ref().and_then(|default| default.constant()) == Some(&value);
        if !matches!(self.asker, Asker::Clock(_)) {
            self.bound.given.extend(given.map(|_| input.name.clone()));
            let is_secret = trace.secret && self.asker.version() == Version::Truth;
            if is_secret || self.is_hidden(input, given.is_some(), &value, &looked)? {
                self.bound.hidden.push(input.name.clone());
            }
            self.note_origin(input, &value, &looked)?;
        }
        self.consulted.extend(trace.keys.iter().filter(|_| !input.recalled).flat_map(Key::characters));
        self.trace.keys.extend(trace.keys);
        self.trace.secret |= trace.secret;
        self.trace.restless |= trace.restless;
        if value.is_null() || is_usual {
            return Ok(None);
        }
        let value = if input.recalled { value } else { input.spelt(&value)? };
        self.note_characters(&value)?;
        if input.recalled { &mut self.bound.recalled } else { &mut self.bound.inputs }.push(&input.name, value.clone());
        Ok(Some(value))
    }
}

impl<'c, 'a> InputResolver<'c, 'a> {
    pub fn new(
        campaign: &'c Campaign<'a>,
        rule: &'c Rule,
        asker: Asker,
        bound: BoundCheck,
        trace: &'c mut Trace,
    ) -> Self {
        let (only, shared, given, found, consulted) = Default::default();
        Self { campaign, rule, asker, only, shared, given, bound, found, consulted, trace }
    }

    pub fn only(self, inputs: Vec<Slot>) -> Self {
        Self { only: Some(inputs), ..self }
    }

    pub fn sharing(self, shared: &'c Inputs) -> Self {
        Self { shared: Some(shared), ..self }
    }

    /// With the check come the characters from whom its inputs were looked up.
    pub fn resolve(mut self, given: &Inputs) -> Result<(BoundCheck, Vec<u32>)> {
        for (name, value) in given.iter() {
            let input = self.rule.known_input(name)?;
            if self
                .only
                .as_ref()
                .is_none_or(|only| only.contains(&input.slot) || self.bound.given.contains(&input.name))
            {
                self.given.push(&input.name, self.campaign.with_characters(input, value, &self.bound.actors)?);
            }
        }
        self.rule.bind_in(self.bound.cast(self.rule), given, &mut self)?;
        self.bound.origins.extend((!self.found.is_empty()).then_some(Step::LookedUp(self.found)));
        Ok((self.bound, self.consulted))
    }

    /// An input's value, or null, with the facts that it came from.
    #[expect(clippy::type_complexity)]
    fn look_up(&self, input: &Input, is_given: bool, frame: &mut [Value]) -> Result<(Value, Vec<(Key, Value)>, Trace)> {
        let mut reader = Reader::new(self.campaign, self.asker.version());
        (reader.skill, reader.given, reader.input) =
            (Some(self.rule.skill.as_str()), Some(&self.given), input.plain_name());
        let value = match (self.given.get(&input.name).filter(|_| is_given), &input.source) {
            (Some(given), _) => self.of_given(input, given, frame, &mut reader),
            (None, Some(source)) => eval(source, frame, &mut reader),
            (None, None) => Ok(Value::Null),
        };
        let value = match value {
            Err(unnamed) if unnamed.mends() == [Mend::NameTarget] => Value::Null,
            Err(unknown) if unknown.kind() == ErrorKind::MissingInput && !input.recalled => {
                let here = Mend::GiveInput { input: input.name.to_string(), examples: vec![input.kind.example()] };
                let mends = [unknown.mends(), &[here]].concat();
                return Err(unknown.with_mends(mends));
            }
            Ok(Value::List(none)) if none.is_empty() && !is_given => Value::Null,
            other => other.map_err(|fault| self.rule.locate(fault))?,
        };
        Ok((value, reader.looked, reader.trace))
    }

    /// A given value, with each character in it turned into what the input takes.
    fn of_given(&self, input: &Input, given: &Value, frame: &mut [Value], reader: &mut Reader) -> Result<Value> {
        let mut seen = IndexSet::new();
        if let Some(twice) = characters_in(given).into_iter().find(|one| !seen.insert(one.clone())) {
            refuse!(BadInput, "{} is named twice in `{}`", self.campaign.with_names(twice)?, input.name);
        }
        let mut each = |entry: &Value| match (entry, &input.by_name) {
            (Value::Character(_), Some(by_name)) => {
                frame[slots::NAMED] = entry.clone();
                eval(by_name, frame, reader)
            }
            _ => Ok(entry.clone()),
        };
        match given {
            Value::List(entries) => entries.iter().map(each).collect::<Result<Vec<_>>>().map(Value::from),
            lone => each(lone),
        }
    }

    /// Keeps the names of the characters in a value, for the rule's texts.
    fn note_characters(&mut self, value: &Value) -> Result<()> {
        let BoundCheck { actors, targets, others, .. } = &mut self.bound;
        for one in characters_in(value) {
            if let Value::Character(id) = one
                && actors.iter().chain(&*targets).chain(&*others).all(|known| known.id != id)
            {
                others.extend(self.campaign.character_by_id(id)?);
            }
        }
        Ok(())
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
            if let Some(fact) = fact.as_ref().filter(|fact| !fact.holds_nothing()) {
                let ways = campaign.ways_past(input, key, fact)?;
                self.bound.ways_past.extend(ways.into_iter().map(|way| (input.name.clone(), way)));
            }
            if !found.is_nothing() {
                from.insert(campaign.origin(key, fact.as_ref())?);
            }
        }
        let usual = input.default.as_ref().and_then(|default| default.constant());
        // Modifiers that cancel are shown all the same.
        let cancel = *value == Value::Whole(0) && from.len() > 1 && !input.recalled;
        if cancel || !from.is_empty() && !value.is_nothing() && usual != Some(value) {
            let (input, value) = (input.plain_name().into(), campaign.with_names(value.clone())?);
            self.found.push(LookUp { input, value, from: from.into_iter().collect() });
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
            (_, Some(text)) => self.parted(text)?.into_iter().map(Value::from).collect(),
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
            let skips_actors = self.is_collective(&who)? && input.by_name.is_some();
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
