//! The game master's screen, and the pieces of it that are fetched when they are opened or may have changed.

use maud::{Markup, html};
use rollbook_app::reply::{Catalog, Latest, Log, Roster, Sheets, Watch};
use rollbook_app::{Request, Who};
use rollbook_campaign::{Fields, Luck, Overview, Remembered};

use super::{Routed, Visit, no_such_part};
use crate::host::{self, Host};
use crate::screen::{Opening, in_play, roster, settings};
use crate::{campaigns, help, import, links, log, memories, newcomer, screen, sheet};

impl Visit<'_> {
    pub(super) fn screen(&self) -> Routed<Markup> {
        let latest = match self.get::<Latest>(Request::Latest) {
            Ok(latest) if self.http.query.text("page") != Some("campaigns") => latest,
            latest => {
                let app = self.backend.app();
                let trouble = latest.err().filter(|_| app.has_lost_campaign() || app.has_campaign());
                let trouble = trouble.map(|own| own.error.for_page());
                return Ok(campaigns::page(&self.get(Request::Campaigns)?, trouble.as_deref(), &self.backend.host()));
            }
        };
        // The page listens from its last entry on. With the log read first, a later change cannot be missed.
        let log = self.get(Request::SearchLog { words: String::new(), who: None, before: None })?;
        let (watch, card): (Watch, _) =
            (self.get(Request::InPlay)?, self.get(Request::Card { line: String::new(), picks: vec![] })?);
        let seated = self.backend.app().players()?.len();
        Ok(screen::page(Opening { latest, watch: &watch, card: &card, log: &log, seated, host: &self.backend.host() }))
    }

    pub(super) fn screen_part(&self, part: &str) -> Routed<Markup> {
        let query = &self.http.query;
        let npcs =
            || self.get::<Roster>(Request::Npcs { letters: query.text("letters").unwrap_or_default().to_owned() });
        Ok(match part {
            "in-play" => in_play::all(&self.get(Request::InPlay)?),
            "seated" => html! { (self.backend.app().players()?.len()) },
            "others" => roster::others(&npcs()?),
            "attitudes" => roster::attitudes_page(&npcs()?),
            "attitudes-table" => roster::attitudes(&npcs()?),
            "log" => {
                let (words, who) = (query.text("words").unwrap_or_default().to_owned(), self.who()?);
                let is_search = !words.is_empty() || who.is_some();
                log::newest_first(
                    &self.get::<Log>(Request::SearchLog { words, who, before: query.value("before")? })?,
                    is_search,
                )
            }
            "sheet" => {
                let own: Sheets = self.get(Request::Sheets { who: self.who()?.unwrap_or_else(Who::party) })?;
                let Roster { party, companies, .. } = npcs()?;
                let npcs = companies.into_iter().flat_map(|company| company.members).map(|one| one.character);
                sheet::for_game_master(&own.sheets[0], &own.fields, &Vec::from_iter(party.into_iter().chain(npcs)))
            }
            "luck" => {
                let each: Vec<Luck> = self.get(Request::Luck { who: self.who()?.unwrap_or_else(Who::party) })?;
                html! { @for luck in &each { (sheet::luck(luck)) } }
            }
            // One more than a list shows, so that it can say that there are more.
            "memories" => {
                memories::all(&self.get::<Vec<Remembered>>(Request::Memories { most: Some(memories::LISTED + 1) })?)
            }
            "remember" => memories::remember(
                &self.get::<Fields>(Request::Fields)?.memories,
                query.text("memory"),
                query.text("who"),
            ),
            "note" => memories::note(query.text("who")),
            "newcomer" => newcomer::form(&self.get(Request::Fields)?, query.has("party")),
            "import" => import::form(),
            "settings" => {
                let catalog: Catalog = self.get(Request::Rules { words: String::new() })?;
                settings::settings(&self.get::<Overview>(Request::Show)?, &self.get(Request::Fields)?, &catalog.books)
            }
            "help" => help::commands(&self.get(Request::Help)?),
            "links" => match self.backend.host() {
                Host::Program { address, .. } => links::all(&address, &self.get(Request::Seats)?),
                Host::Browser { program } => host::needs_program(program),
            },
            _ => return Err(no_such_part()),
        })
    }
}
