//! Facts in words.

use rollbook_engine::program::{Expr, Memory, Pure};
use rollbook_engine::wording::field_in_words;
use rollbook_engine::{Result, Value};

use crate::Campaign;
use crate::fact::{Declared, Stopped};
use crate::stored::{Character, End, Fact, Key, Part};

/// A label, to stand within a sentence.
pub fn in_sentence(label: String) -> String {
    label.strip_prefix("The ").map(|rest| format!("the {rest}")).unwrap_or(label)
}

impl Campaign<'_> {
    /// "Grum's attitude toward Ana", "Ana's silver".
    pub(crate) fn label(&self, key: &Key) -> Result<String> {
        match (key, self.memory_of(key)) {
            (Key::Field(id, name), _) => Ok(format!("{}'s {}", self.name_of(*id)?, field_in_words(name))),
            (Key::Memory(_, parts), Some(memory)) => self.worded(&memory.label, memory, parts),
            (Key::Memory(name, _), None) => Ok(name.to_string()),
            (Key::Note(about, _), _) => Ok(format!("a note on {}", self.part_in_words(about)?)),
            _ => Ok(String::new()),
        }
    }

    /// One of a memory's texts. A key that is a rule's id is told by the rule's title.
    fn worded(&self, text: &Expr, memory: &Memory, parts: &[Part]) -> Result<String> {
        let (mut frame, mut worded) = (vec![Value::Null; self.sheet.slots], String::new());
        for (place, ((_, slot), part)) in memory.keys.iter().zip(parts).enumerate() {
            frame[*slot] = match part {
                Part::Word(word) if word.contains('.') || place + 1 < parts.len() => {
                    self.book.title_of(word).map_or_else(|| field_in_words(word), str::to_owned)
                }
                _ => self.part_in_words(part)?,
            }
            .as_str()
            .into();
        }
        text.write(&mut frame, &mut Pure::default(), &mut worded).map(|()| worded)
    }

    /// What is said of a memory that is over.
    pub(crate) fn over(&self, key: &Key) -> Result<String> {
        match (key, self.memory_of(key)) {
            (Key::Memory(_, parts), Some(memory @ Memory { over: Some(over), .. })) => self.worded(over, memory, parts),
            _ => Ok(format!("This is over: {}", in_sentence(self.label(key)?))),
        }
    }

    /// A fact with this value, as a statement. A memory that is a flag has one for its label.
    pub(crate) fn stated(&self, key: &Key, value: &Value) -> Result<String> {
        let reads = |name| self.sheet.fields.get(name).and_then(|field| field.reads.as_ref());
        match (key, value) {
            (Key::Memory(..), Value::Flag(true)) => self.label(key),
            (Key::Memory(..), Value::Flag(false) | Value::Null) => self.over(key),
            (Key::Field(id, name), Value::Flag(holds)) if let Some([yes, no]) = reads(name) => {
                Ok(format!("{} {}", self.name_of(*id)?, if *holds { yes } else { no }))
            }
            _ => Ok(format!("{}: {}", self.label(key)?, self.with_names(value.clone())?.in_words())),
        }
    }

    /// Where a looked-up value came from, to stand within a sentence: "the result of the forgery writ, from Bo".
    pub(crate) fn origin(&self, key: &Key, fact: Option<&Fact>) -> Result<String> {
        let label = in_sentence(match (key, fact) {
            // A subject with no entry of its own has had the plain field's value.
            (Key::Field(id, name), None) => {
                self.label(&Key::Field(*id, name.split('.').next().unwrap_or(name).into()))?
            }
            _ => self.label(key)?,
        });
        match fact.and_then(|fact| fact.by).filter(|by| !key.characters().contains(by)) {
            Some(by) => Ok(format!("{label}, from {}", self.name_of(by)?)),
            None => Ok(label),
        }
    }

    /// A value to be shown, with names in place of characters' numbers.
    pub(crate) fn with_names(&self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::Character(id) => self.name_of(id)?.as_str().into(),
            Value::List(entries) => {
                entries.iter().map(|entry| self.with_names(entry.clone())).collect::<Result<Vec<_>>>()?.into()
            }
            other => other,
        })
    }

    pub(crate) fn part_in_words(&self, part: &Part) -> Result<String> {
        Ok(match part {
            Part::Character(id) => self.name_of(*id)?,
            Part::Word(word) => word.replace('-', " "),
            Part::Both(parts) => {
                parts.iter().map(|part| self.part_in_words(part)).collect::<Result<Vec<_>>>()?.join(", on ")
            }
        })
    }

    /// A fact's value with what will end it: "Ana's hunts today: 2 (ends at midnight)".
    pub(crate) fn in_words(&self, key: &Key, fact: &Fact, declared: &Declared) -> Result<String> {
        Ok(self.stated(key, &fact.current(declared, None))? + &self.ending(key, fact, declared)?)
    }

    /// In brackets after a space, or else empty.
    pub(crate) fn ending(&self, key: &Key, fact: &Fact, declared: &Declared) -> Result<String> {
        let until = self.memory_of(key).and_then(|memory| memory.until.as_ref()).filter(|_| !fact.holds_nothing());
        Ok(match (fact.timed.iter().filter_map(|edit| edit.end).min_by_key(|end| end.order()), until) {
            (Some(end), _) => format!(" ({})", self.timing(fact, end, declared)?),
            (None, Some(until)) => format!(" (until {until})"),
            (None, None) => String::new(),
        })
    }

    fn timing(&self, fact: &Fact, end: End, declared: &Declared) -> Result<String> {
        let mut later = fact.clone();
        later.run_timers(&|edit| edit.end == Some(end), declared);
        let (when, then) = (self.clock()?.when(end), self.with_names(later.current(declared, None))?);
        Ok(match when.strip_prefix("when ") {
            // A memory that comes to nothing ends, but a sheet's field goes to 0.
            _ if !then.is_nothing() || !declared.is_memory => format!("{} {when}", then.in_words()),
            Some(event) => format!("until {event}"),
            None => format!("ends {when}"),
        })
    }

    pub(crate) fn state_of(&self, key: &Key) -> Result<String> {
        if let Key::Character(_) = key
            && let Some(Character { name, npc, .. }) = self.peek(key)?
        {
            return Ok(format!("{name} is {}", if npc { "an NPC" } else { "one of the party" }));
        }
        let fact: Fact = self.peek(key)?.unwrap_or_default();
        self.declared(key)?.map_or_else(|| self.label(key), |declared| self.in_words(key, &fact, &declared))
    }

    /// What is said of an effect that did not fit its field.
    pub(crate) fn remark(&self, key: &Key, Stopped { wanted, kept }: &Stopped) -> Result<String> {
        let is_rounded = wanted.ratio()?.floor() == kept.ratio()?;
        let how = if is_rounded {
            format!("is rounded down to {kept}")
        } else {
            format!("stops at {kept}, the end of its range")
        };
        Ok(format!("{} {how}", self.label(key)?))
    }
}
