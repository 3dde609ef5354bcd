use rollbook_engine::{DiceSource, Expression, Result, limits, refuse};

use crate::stored::{Character, Entry, EntryKind, Telling, Tells};
use crate::{Campaign, Logged, ReplayDice};

impl Campaign<'_> {
    /// Throws dice notation into the log, for all to see. With no character, the throw is the game master's.
    pub fn roll(&mut self, by: Option<&Character>, notation: &str, dice: &mut ReplayDice) -> Result<Logged> {
        dice.next_belongs(true, false);
        let roll = Expression::parse(notation)?.explain(dice)?;
        dice.refuse_spare_faces()?;
        if roll.explanation.iter().map(String::len).sum::<usize>() > limits::LOGGED_ROLL_BYTES {
            refuse!(
                Limit,
                "a roll in the log is told in at most {} bytes; throw fewer dice",
                limits::LOGGED_ROLL_BYTES
            );
        }
        let (who, how) =
            (by.map_or("The game master", |one| &one.name), if dice.is_by_hand() { " with real dice" } else { "" });
        let title = format!("{who} rolls {}{how}", roll.explanation[0]);
        let lines = [title].into_iter().chain(roll.explanation[1..].iter().cloned()).collect();
        let draft = self.draft(EntryKind::Roll, lines, by.iter().map(|one| one.id).collect())?;
        self.record(Entry { roll: Some(roll.into()), told: Some(Telling::new(Tells::Roll)), ..draft })
    }
}
