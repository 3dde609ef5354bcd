//! Adding characters, from a command or from a form.

use rollbook_campaign::{Campaign, Newcomers};
use rollbook_engine::wording::{named_value, quoted};
use rollbook_engine::{Inputs, Result, refuse};
use rollbook_sheets::StatBlock;

use crate::reply::Newcomer;
use crate::{App, Call, Introduction, Reply};

impl Introduction {
    fn newcomers(&self, campaign: &Campaign) -> Result<Newcomers> {
        let StatBlock { name, mut fields, unread } = StatBlock::read(&self.block, campaign)?;
        let (name, title) = if self.name.trim().is_empty() { (name, None) } else { (Some(self.name.clone()), name) };
        match (&self.field, self.value.is_null()) {
            (Some(field), false) => fields.set(field, self.value.clone()),
            (None, false) => refuse!(MissingInput, "say which field the number is for"),
            _ => {}
        }
        let copies = match self.count.as_deref().map(|count| (count, count.trim().parse())) {
            None | Some((_, Ok(1))) => None,
            Some((_, Ok(count))) => Some(count),
            Some((typed, Err(_))) => refuse!(BadInput, "{} is no count; give a whole number", quoted(typed)),
        };
        let title = title.filter(|title| Some(title) != name.as_ref());
        let note = Some(Vec::from_iter(title.into_iter().chain(unread)).join("; ")).filter(|note| !note.is_empty());
        Ok(Newcomers { name: name.unwrap_or_default(), copies, npc: self.npc, fields, presence: self.presence, note })
    }
}

impl App {
    pub(crate) fn add(
        &self,
        name: &str,
        copies: Option<u32>,
        npc: bool,
        fields: &Inputs,
        call: &Call,
    ) -> Result<Reply> {
        let new = Newcomers { name: name.to_owned(), copies, npc, fields: fields.clone(), ..Newcomers::default() };
        self.record(call, |campaign, _| campaign.add(&new))
    }

    pub(crate) fn introduce(&self, new: &Introduction, call: &Call) -> Result<Reply> {
        if !new.preview {
            return self.record(call, |campaign, _| campaign.add(&new.newcomers(campaign)?));
        }
        let Newcomers { name, fields, note, .. } =
            self.read_in(&mut *self.session_for(call)?, |own| new.newcomers(own))?;
        let fields = fields.iter().map(|(name, value)| named_value(name, value)).collect();
        Ok(Newcomer { name, fields, unread: note.unwrap_or_default() }.into())
    }
}
