//! All that waits on someone, will alter a roll, or falls due.

use rollbook_engine::Result;
use serde::Serialize;

use crate::campaign::all_opened;
use crate::reader::Version;
use crate::stored::{Fact, Key};
use crate::views::LISTED;
use crate::{AskedRoll, Campaign, Family, Logged, OpenOffer, Remembered, Span};

#[derive(Debug, Serialize)]
pub struct InPlay {
    /// The campaign's name.
    pub name: String,
    /// Its book's id.
    pub book: String,
    pub clock: String,
    pub paused: Vec<Logged>,
    pub asked: Vec<AskedRoll>,
    pub offers: Vec<OpenOffer>,
    /// Each with its character's number.
    pub conditions: Vec<(u32, String)>,
    /// What the clock will do by itself, and to whom.
    pub coming: Vec<String>,
    /// Those that end soonest come first. Attitudes that last are left to the roster.
    pub memories: Vec<Remembered>,
    pub notes: Vec<Remembered>,
    /// Whether more is remembered than these list.
    pub has_more: bool,
    /// The wait that gets to the next thing on the clock, and when that is.
    pub next_due: Option<(Span, String)>,
    /// The entry that a redo would bring back, and its title.
    pub redo: Option<(u64, String)>,
}

impl Campaign<'_> {
    pub fn in_play(&self) -> Result<InPlay> {
        let (mut timed, mut lasting) = (all_opened(self.ledger.due(i64::MAX, LISTED + 1)?)?, Vec::new());
        let attitude = self.attitude().map(|attitude| attitude.0);
        for name in self.sheet.memories.keys().filter(|&name| Some(name) != attitude) {
            let facts: Vec<(Key, Fact)> = all_opened(self.ledger.family(Family::Memory(name, &[]), LISTED + 1)?)?;
            lasting.extend(facts.into_iter().filter(|(_, fact)| fact.due().is_none()));
        }
        let mut notes = all_opened(self.ledger.family(Family::Notes, LISTED + 1)?)?;
        let has_more = [&timed, &lasting, &notes].iter().any(|facts| facts.len() > LISTED);
        [&mut timed, &mut lasting, &mut notes].into_iter().for_each(|facts| facts.truncate(LISTED));
        let undone = self.last_undo().ok().and_then(|undo| undo.of).map(|id| self.entry(id)).transpose()?;
        Ok(InPlay {
            name: self.title()?,
            book: self.book.id().to_owned(),
            clock: self.clock()?.to_string(),
            paused: self.paused_steps()?,
            asked: self.asked()?,
            offers: self.open_offers()?,
            conditions: self.conditions()?,
            coming: self.coming(None, Version::Truth)?,
            memories: self.remembered([timed, lasting].concat(), false)?,
            notes: self.remembered(notes, false)?,
            has_more,
            next_due: self.next_due()?,
            redo: undone.map(|entry| (entry.id, entry.title())),
        })
    }
}
