//! The game master's screen, and the pieces of it that are fetched again when they may have changed.

use maud::{Markup, html};
use rollbook_app::reply::{BookPage, Latest, Log, Sheets, Skills};
use rollbook_app::{LogRange, Request, Who};
use rollbook_campaign::{Fields, Luck, Overview, Remembered};

use super::{Routed, Visit, no_such_part};
use crate::screen::Opening;
use crate::{help, links, log, memories, screen, sheet, start};

/// How many entries the screen starts with, and adds for each "Earlier".
const LATEST: u64 = 25;

impl Visit<'_> {
    pub(super) fn screen(&self) -> Routed<Markup> {
        let latest = match self.get::<Latest>(Request::Latest) {
            Ok(latest) if self.http.query.text("page") != Some("campaigns") => latest,
            latest => {
                let trouble = latest.err().filter(|_| self.backend.app().has_lost_campaign());
                return Ok(start::page(
                    &self.get(Request::Campaigns)?,
                    trouble.map(|own| own.error.to_string()).as_deref(),
                ));
            }
        };
        // The page listens from its last entry on. With the log read first, a later change cannot be missed.
        let entries = self.log(None)?.entries;
        let (overview, fields): (Overview, Fields) = (self.get(Request::Show)?, self.get(Request::Fields)?);
        let chosen = overview.characters.iter().min_by_key(|one| one.npc).map(|one| one.id);
        let (picker, sheet) = (self.picker(&overview, chosen.map(Who::from))?, self.sheet(chosen.map(Who::from)));
        Ok(screen::page(Opening {
            latest,
            overview: &overview,
            fields: &fields,
            entries: &entries,
            chosen,
            picker,
            sheet,
        }))
    }

    pub(super) fn screen_part(&self, part: &str) -> Routed<Markup> {
        Ok(match part {
            "table" => screen::table(&self.get(Request::Show)?),
            "picker" => self.picker(&self.get(Request::Show)?, self.who()?)?,
            "sheet" => self.sheet(self.who()?),
            "log" => log::newest_first(&self.log(self.http.query.value("before")?)?.entries),
            "campaign" => {
                // One more than a list shows, so that it can say that there are more.
                let listed: Vec<Remembered> = self.get(Request::Memories { most: Some(memories::LISTED + 1) })?;
                sheet::campaign(&self.get::<Overview>(Request::Show)?.settings, &listed, &self.get(Request::Fields)?)
            }
            "remember" => {
                let (fields, name): (Fields, _) = (self.get(Request::Fields)?, self.http.query.text("memory"));
                let chosen = fields.memories.iter().find(|memory| Some(memory.input.name.as_str()) == name);
                chosen.map(memories::form).unwrap_or_default()
            }
            "luck" => {
                let each: Vec<Luck> = self.get(Request::Luck { who: self.who()?.unwrap_or_else(Who::party) })?;
                html! { @for luck in &each { (sheet::luck(luck)) } }
            }
            "help" => help::commands(&self.get(Request::Help)?),
            "links" => links::all(&self.backend.address(), &self.get(Request::Seats)?),
            _ => return Err(no_such_part()),
        })
    }

    /// A character who has left since they were chosen has no skills to offer.
    fn picker(&self, overview: &Overview, who: Option<Who>) -> Routed<Markup> {
        let skills = who.and_then(|who| self.get::<Skills>(Request::Skills { who }).ok());
        let mut trained = skills.map_or(vec![], |own| own.skills);
        trained.retain(|skill| skill.rank > 0);
        let book: BookPage = self.get(Request::Book { book: overview.book.clone() })?;
        Ok(screen::picker(&overview.characters, &trained, &book.rules))
    }

    fn sheet(&self, who: Option<Who>) -> Markup {
        let sheets = who.and_then(|who| self.get::<Sheets>(Request::Sheets { who }).ok());
        sheets.map_or_else(sheet::nobody, |own| sheet::for_game_master(&own.sheets[0], &own.fields))
    }

    fn log(&self, before: Option<u64>) -> Routed<Log> {
        self.get(Request::Log { range: LogRange::Last { most: LATEST, before }, who: None })
    }
}
