//! Facts in words.

use rollbook_engine::program::Pure;
use rollbook_engine::{Result, Value};

use crate::Campaign;
use crate::fact::{Declared, Stopped};
use crate::stored::{End, Fact, Key, Part};

/// A flag's label is already a statement.
fn stated(label: &str, value: &Value) -> String {
    match value {
        Value::Flag(true) => label.to_owned(),
        Value::Flag(false) => format!("Not so: {label}"),
        _ => format!("{label}: {}", value.in_words()),
    }
}

impl Campaign<'_> {
    /// "Grum's attitude toward Ana", "Ana's silver".
    pub(crate) fn label(&self, key: &Key) -> Result<String> {
        match key {
            Key::Field(id, name) => {
                let words: Vec<_> = name.rsplitn(2, '.').map(|part| part.replace(['_', '-'], " ")).collect();
                Ok(format!("{}'s {}", self.name_of(*id)?, words.join(" ")))
            }
            Key::Memory(name, parts) => {
                let Some(memory) = self.sheet.memories.get(name) else { return Ok(name.to_string()) };
                let (mut frame, mut label) = (vec![Value::Null; self.sheet.slots], String::new());
                for ((_, slot), part) in memory.keys.iter().zip(parts) {
                    frame[*slot] = self.part_in_words(part)?.as_str().into();
                }
                memory.label.write(&mut frame, &mut Pure::default(), &mut label)?;
                Ok(label)
            }
            Key::Note(about, _) => Ok(format!("a note on {}", self.part_in_words(about)?)),
            _ => Ok(String::new()),
        }
    }

    /// Where a looked-up value came from, to stand within a sentence: "the result of the forgery writ, from Bo".
    pub(crate) fn origin(&self, key: &Key, fact: Option<&Fact>) -> Result<String> {
        let label = match (key, fact) {
            // A subject with no entry of its own has had the plain field's value.
            (Key::Field(id, name), None) => {
                self.label(&Key::Field(*id, name.split('.').next().unwrap_or(name).into()))?
            }
            _ => self.label(key)?,
        };
        let label = label.strip_prefix("The ").map(|rest| format!("the {rest}")).unwrap_or(label);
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

    /// A fact's value with what the clock will do to it: "Ana's hunts today: 2 (ends at midnight)".
    pub(crate) fn in_words(&self, key: &Key, fact: &Fact, declared: &Declared) -> Result<String> {
        let text = stated(&self.label(key)?, &self.with_names(fact.current(declared, None))?);
        let Some(end) = fact.timed.iter().filter_map(|edit| edit.end).min_by_key(|end| end.order()) else {
            return Ok(text);
        };
        Ok(format!("{text} ({})", self.timing(fact, end, declared)?))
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
        let fact: Fact = self.peek(key)?.unwrap_or_default();
        self.declared(key)?.map_or_else(|| self.label(key), |declared| self.in_words(key, &fact, &declared))
    }

    /// What a wait says of a fact whose timers came up.
    pub(crate) fn news_of(&self, key: &Key, was_delayed: bool) -> Result<Option<String>> {
        let Some(declared) = self.declared(key)? else { return Ok(None) };
        let value = self.with_names(self.peek::<Fact>(key)?.unwrap_or_default().current(&declared, None))?;
        let label = self.label(key)?;
        Ok(Some(match was_delayed {
            true => format!("Now due: {}", stated(&label, &value)),
            false if value.is_nothing() => format!("Ended: {label}"),
            false => format!("Ended: {label} is back to {}", value.in_words()),
        }))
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
