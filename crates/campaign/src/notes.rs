//! Lines of the story. One that is on a character or a thing is listed with them until it is forgotten.

use rollbook_engine::program::KeyKind;
use rollbook_engine::wording::{is_plain, some_of};
use rollbook_engine::{Result, Value, limits, refuse};

use crate::stored::{Entry, EntryKind, Fact, Key, Part, Telling, Tells};
use crate::{Campaign, Family, Logged, Remembered, Who};

/// The name that a note is listed and forgotten under.
pub(crate) const NOTE: &str = "note";

fn kind_of_note(secret: bool) -> &'static str {
    if secret { "Secret note" } else { "Note" }
}

impl Campaign<'_> {
    pub fn note(&mut self, text: &str, on: Option<&Who>, secret: bool) -> Result<Logged> {
        let (line, characters) = self.keep_note(text, on, secret)?;
        let told = (!secret).then(|| Telling::new(Tells::Note));
        self.record(Entry { told, ..self.draft(EntryKind::Note, vec![line], characters)? })
    }

    /// Gives its line for the next entry, and whom it is on.
    pub(crate) fn keep_note(&mut self, text: &str, on: Option<&Who>, secret: bool) -> Result<(String, Vec<u32>)> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=limits::NOTE_LETTERS).contains(&text.chars().count()) || !text.chars().all(is_plain) {
            refuse!(BadInput, "a note has 1 to {} letters, and no control characters", limits::NOTE_LETTERS);
        }
        let (mut line, mut characters) = (format!("{}: {text}", kind_of_note(secret)), vec![]);
        if let Some(about) = on.map(|on| self.part(KeyKind::Either, on)).transpose()? {
            let id = self.next_entry()?;
            let fact = Fact { value: Value::Text(text.into()), known: secret.then(Box::default), ..Fact::default() };
            line = self.note_in_words(&about, &fact)?;
            let key = Key::Note(about, id);
            characters = key.characters();
            self.put(key, fact)?;
        }
        Ok((line, characters))
    }

    fn note_in_words(&self, about: &Part, note: &Fact) -> Result<String> {
        let text = note.value.as_str().unwrap_or_default();
        Ok(format!("{} on {}: {text}", kind_of_note(note.known.is_some()), self.part_in_words(about)?))
    }

    pub(crate) fn listed_note(&self, about: &Part, entry: u64, note: Fact, as_known: bool) -> Result<Remembered> {
        // An entry's number would tell players how many they have not seen.
        let number = (!as_known).then(|| entry.to_string());
        Ok(Remembered {
            name: NOTE.into(),
            keys: [self.part_in_words(about)?].into_iter().chain(number).collect(),
            text: self.note_in_words(about, &note)?,
            value: note.value,
            fact: (!as_known).then(|| Key::Note(about.clone(), entry)),
        })
    }

    /// The note that `forget note ana 12` means. The number is needed only where there are several.
    pub(crate) fn note_on(&self, keys: &[Who]) -> Result<Key> {
        let ([on] | [on, _]) = keys else { refuse!(BadInput, "write it as `forget note NAME`") };
        let (mut notes, number) = (Vec::new(), keys.get(1).map(Who::to_string));
        for (key, _) in self.family::<Fact>(Family::Notes)? {
            if let Key::Note(about, entry) = &key
                && number.as_ref().is_none_or(|number| *number == entry.to_string())
                && self.is_meant(about, on)?
            {
                notes.push((*entry, key));
            }
        }
        notes.sort_by_key(|note| note.0);
        match &notes[..] {
            [] => refuse!(UnknownName, "there is no such note"; "`show --memories` lists them"),
            [(_, only)] => Ok(only.clone()),
            several => {
                let numbers = some_of(&Vec::from_iter(several.iter().map(|note| note.0.to_string())), 10, "or");
                refuse!(BadInput, "there are several such notes; add the entry of one: {numbers}")
            }
        }
    }
}
