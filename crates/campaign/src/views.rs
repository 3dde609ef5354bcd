//! The state as `show` and the web pages give it.

use rollbook_engine::program::{Field, Input, Memory};
use rollbook_engine::value::exact::Exact;
use rollbook_engine::wording::folded;
use rollbook_engine::{ErrorKind, InputDescription, Named, Result, Value};
use serde::Serialize;
use smol_str::SmolStr;

use crate::campaign::all_opened;
use crate::reader::{Reader, Version};
use crate::stored::{Character, Fact, Key};
use crate::{AskedRoll, Campaign, Family, GroupView, Logged, OpenOffer};

/// How many timers an overview lists, and how many other memories.
pub(crate) const LISTED: usize = 40;

#[derive(Debug, Serialize)]
pub struct Overview {
    pub book: String,
    pub title: String,
    /// The campaign's own, or else the book's title.
    pub name: String,
    pub clock: String,
    pub settings: Named<Value>,
    pub characters: Vec<Character>,
    pub groups: Vec<GroupView>,
    /// The NPCs in the scene.
    pub here: Vec<String>,
    pub paused: Vec<Logged>,
    /// The rolls that players have yet to make.
    pub asked: Vec<AskedRoll>,
    /// What `settle` would pay.
    pub offers: Vec<OpenOffer>,
    /// Such as "Bo is unconscious".
    pub conditions: Vec<String>,
    /// What the clock will do by itself, and to whom.
    pub coming: Vec<String>,
    /// What ends or falls due next.
    pub timers: Vec<Remembered>,
    /// What is remembered and has no timer.
    pub lasting: Vec<Remembered>,
    /// Whether more is remembered than these list.
    pub has_more: bool,
}

#[derive(Debug, Serialize)]
pub struct SheetView {
    /// The character's number. A gap in the numbers would tell players that an NPC was added.
    #[serde(skip)]
    pub id: u32,
    pub name: String,
    pub npc: bool,
    /// Every field that has a value, its default included.
    pub sheet: Named<Value>,
    /// The fields that have been given a value of their own.
    pub set: Vec<SmolStr>,
    pub remembered: Vec<Remembered>,
    /// Such as "Bo is unconscious".
    pub conditions: Vec<String>,
    /// What the clock will do to them by itself.
    pub coming: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Remembered {
    /// The memory or the field.
    pub name: SmolStr,
    pub keys: Vec<String>,
    pub value: Value,
    pub text: String,
    /// What to forget in order to end it. Players are not given this.
    #[serde(skip)]
    pub fact: Option<Key>,
}

/// All that the campaign's book lets it keep.
#[derive(Debug, Serialize)]
pub struct Fields {
    pub fields: Vec<FieldDescription>,
    pub memories: Vec<MemoryDescription>,
    pub settings: Vec<InputDescription>,
    /// The field that holds money.
    pub purse: Option<SmolStr>,
    /// The one number that is enough for an NPC.
    pub npc: Option<SmolStr>,
    /// Whether the game has a rule for training.
    pub trains: bool,
    /// Whether it has a re-roll to spend.
    pub rerolls: bool,
}

#[derive(Debug, Serialize)]
pub struct FieldDescription {
    pub group: SmolStr,
    pub per_subject: bool,
    #[serde(flatten)]
    pub input: InputDescription,
}

#[derive(Debug, Serialize)]
pub struct MemoryDescription {
    pub keys: Vec<SmolStr>,
    #[serde(flatten)]
    pub input: InputDescription,
}

impl SheetView {
    /// Whether a field's value follows from other fields, as opposed to being a plain default.
    pub fn follows(&self, name: &str, fields: &Fields) -> bool {
        let default = fields
            .fields
            .iter()
            .find(|field| field.input.name == name)
            .and_then(|field| field.input.default.as_deref());
        self.sheet.get(name).is_some_and(|value| !value.is_nothing() && default != Some(&value.to_string()))
    }
}

impl Campaign<'_> {
    /// Whether a typed name is one of a sheet's fields, and neither a memory nor a field that names other characters.
    pub fn is_plain_field(&self, typed: &str) -> bool {
        let place = self.place(0, typed.trim_end_matches(['+', '-']));
        matches!(place, Ok((Key::Field(..), input)) if !input.takes_characters())
    }

    pub fn fields(&self) -> Fields {
        let field = |field: &Field| FieldDescription {
            group: field.group.clone(),
            per_subject: field.per_subject,
            input: field.input.describe(),
        };
        let memory = |memory: &Memory| MemoryDescription {
            keys: memory.keys.iter().map(|key| key.0.clone()).collect(),
            input: memory.input.describe(),
        };
        Fields {
            fields: self.sheet.fields.values().map(field).collect(),
            memories: self.sheet.memories.values().map(memory).collect(),
            settings: self.sheet.settings.iter().map(Input::describe).collect(),
            purse: self.sheet.purse.clone(),
            npc: self.sheet.npc.clone(),
            trains: self.sheet.train.is_some(),
            rerolls: self.sheet.reroll.is_some(),
        }
    }

    pub fn overview(&self) -> Result<Overview> {
        let setting = |input: &Input| {
            let usual = input.default_text.as_deref().map_or(Value::Null, Value::from);
            Ok((input.name.clone(), self.peek::<Exact>(&Key::Setting(input.name.clone()))?.map_or(usual, |own| own.0)))
        };
        let (mut timers, mut lasting) = (self.ledger.due(i64::MAX, LISTED + 1)?, self.ledger.lasting(LISTED + 1)?);
        let has_more = timers.len().max(lasting.len()) > LISTED;
        [&mut timers, &mut lasting].into_iter().for_each(|facts| facts.truncate(LISTED));
        Ok(Overview {
            book: self.book.id().to_owned(),
            title: self.book.title().to_owned(),
            name: self.title()?,
            clock: self.clock()?.to_string(),
            settings: Named(self.sheet.settings.iter().map(setting).collect::<Result<_>>()?),
            characters: self.characters()?,
            groups: self.named_groups()?,
            here: self.scene()?.companies.into_iter().map(|company| company.name).collect(),
            paused: self.paused_steps()?,
            asked: self.asked()?,
            offers: self.open_offers()?,
            conditions: self.conditions()?.into_iter().map(|(_, line)| line).collect(),
            coming: self.coming(None, Version::Truth)?,
            timers: self.remembered(all_opened(timers)?, false)?,
            lasting: self.remembered(all_opened(lasting)?, false)?,
            has_more,
        })
    }

    /// At most `most` of the memories and notes, of whoever or whatever.
    pub fn memories(&self, most: usize) -> Result<Vec<Remembered>> {
        self.remembered(self.memories_and_notes(most)?, false)
    }

    /// The memories and notes that name a thing.
    pub fn about_thing(&self, typed: &str) -> Result<Vec<Remembered>> {
        let (thing, mut facts) = (folded(typed, "-"), self.memories_and_notes(usize::MAX)?);
        facts.retain(|(key, _)| match key {
            Key::Memory(_, parts) => parts.iter().any(|part| part.names_thing(&thing)),
            Key::Note(about, _) => about.names_thing(&thing),
            _ => false,
        });
        self.remembered(facts, false)
    }

    fn memories_and_notes(&self, most: usize) -> Result<Vec<(Key, Fact)>> {
        let mut rows = self.ledger.family(Family::Notes, most)?;
        rows.extend(self.ledger.family(Family::Memories, most - rows.len())?);
        all_opened(rows)
    }

    /// With `as_known`, only what the character's player knows.
    pub fn sheet_of(&self, character: &Character, as_known: bool) -> Result<SheetView> {
        let mut facts = self.ledger.about(character.id)?;
        facts.retain(|(key, _)| key.is_fact() && (!as_known || key.owner() == Some(character.id)));
        let (facts, version) = (all_opened::<Fact>(facts)?, Version::of(as_known));
        let (mut set, mut reader, mut sheet) = (Vec::new(), Reader::glancing(self, version), Named::default());
        for (key, fact) in &facts {
            if let Key::Field(_, name) = key {
                let fact = fact.clone();
                set.extend((!if as_known { fact.into_known() } else { fact }.value.is_null()).then(|| name.clone()));
            }
        }
        for family in self.sheet.fields.keys() {
            let by_subject = set.iter().filter(|name| name.split_once('.').is_some_and(|(own, _)| own == family));
            for name in std::iter::once(family).chain(by_subject) {
                match reader.field(character.id, name) {
                    Err(unknown) if unknown.kind() == ErrorKind::MissingInput => {}
                    value => sheet.0.extend(Some((name.clone(), value?)).filter(|field| !field.1.is_null())),
                }
            }
        }
        Ok(SheetView {
            id: character.id,
            name: character.name.clone(),
            npc: character.npc,
            sheet,
            set,
            remembered: self.remembered(facts, as_known)?,
            conditions: self.conditions_of(character.id, version)?,
            coming: self.coming(Some(character.id), version)?,
        })
    }

    /// The memories among these facts and the fields that the clock will change, and then the notes, oldest first.
    pub(crate) fn remembered(&self, mut facts: Vec<(Key, Fact)>, as_known: bool) -> Result<Vec<Remembered>> {
        facts.sort_by_key(|(key, _)| if let Key::Note(_, entry) = key { *entry } else { 0 });
        let mut remembered = Vec::new();
        for (key, fact) in facts {
            let fact = if as_known { fact.into_known() } else { fact };
            let (name, keys) = match &key {
                Key::Field(id, name) if !fact.timed.is_empty() => (name.clone(), vec![self.name_of(*id)?]),
                Key::Memory(name, parts) if !fact.holds_nothing() => {
                    (name.clone(), parts.iter().map(|part| self.part_in_words(part)).collect::<Result<_>>()?)
                }
                Key::Note(about, entry) if !fact.holds_nothing() => {
                    remembered.push(self.listed_note(about, *entry, fact, as_known)?);
                    continue;
                }
                _ => continue,
            };
            if let Some(declared) = self.declared(&key)? {
                remembered.push(Remembered {
                    name,
                    keys,
                    value: self.with_names(fact.current(&declared, None))?,
                    text: self.in_words(&key, &fact, &declared)?,
                    fact: (!as_known).then_some(key),
                });
            }
        }
        Ok(remembered)
    }
}
