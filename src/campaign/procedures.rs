use super::check::Resume;
use super::cup::Cup;
use super::entry::{Entry, Kind, Logged};
use super::journal::{Campaign, decoded};
use super::key::Key;
use crate::base::error::{Result, refuse};
use crate::base::wording::listed;

impl Campaign<'_> {
    /// The entries at which procedures wait.
    pub fn paused(&self) -> Result<Vec<Entry>> {
        self.ledger.scan(r#"{"paused":"#)?.into_iter().map(|(_, entry)| self.entry(decoded(entry)?)).collect()
    }

    pub(super) fn entry(&self, id: u64) -> Result<Entry> {
        let Some(entry) = self.ledger.entry(id)? else {
            refuse!(UnknownName, "there is no entry {id}; `log` lists them")
        };
        Ok(entry)
    }

    /// Takes a paused procedure one step on, or to its end, or stops it.
    pub fn go_on(&mut self, who: Option<&str>, stop: bool, whole: bool, cup: &mut Cup) -> Result<Logged> {
        let actor = who.map(|who| self.character(who)).transpose()?;
        let mut waiting: Vec<_> =
            self.paused()?.into_iter().filter_map(|entry| Some((entry.id, *entry.check?))).collect();
        waiting.retain(|(_, check)| actor.as_ref().is_none_or(|actor| check.case.actors[0].id == actor.id));
        let (earlier, check) = match (waiting.len(), actor) {
            (1, _) => waiting.remove(0),
            (0, Some(actor)) => refuse!(BadInput, "{} has no procedure waiting", actor.name),
            (0, None) => refuse!(BadInput, "no procedure is waiting"),
            _ => {
                let names = waiting
                    .iter()
                    .map(|(_, check)| self.name_of(check.case.actors[0].id))
                    .collect::<Result<Vec<_>>>()?;
                refuse!(BadInput, "{} each have a procedure waiting; say whose", listed(names, "and"))
            }
        };
        self.depend_on(&Key::Paused(check.case.actors[0].id));
        let (rule, stage) = (self.book.rule(&check.case.rule)?, check.stage + usize::from(!stop));
        let resume = Resume { throws: check.throws, stage, stop, continues: true, eager: true, clock: None };
        let case = super::case::Case { whole, ..check.case };
        let entry = self.resolve(if stop { Kind::Stop } else { Kind::Again }, rule, case, resume, cup)?;
        cup.empty()?;
        self.record(Entry { of: Some(earlier), ..entry })
    }
}
