//! The pages for one person, who is the game master. One tab at a time has the files.

use std::cell::Cell;

use rollbook_app::reply::Latest;
use rollbook_app::{App, Call, LogRange, Reply, Request, Seat};
use rollbook_engine::{ErrorKind, Library};
use rollbook_pages::{Backend, Failure, Host, HttpRequest, Query, Response, SEAT_PAGE, Steering, entry_events, route};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Script;

#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    pub status: u16,
    #[wasm_bindgen(js_name = mediaType)]
    pub media_type: String,
    pub attachment: Option<String>,
    pub body: Vec<u8>,
}

impl From<Response> for Answer {
    fn from(Response { status, media_type, attachment, body, .. }: Response) -> Self {
        Self { status, media_type: media_type.to_owned(), attachment, body }
    }
}

/// The path within the game master's seat, or none for rules and odds, which need no files.
fn seated(path: &str) -> Option<&str> {
    match path.split('/').nth(1) {
        Some("api" | "part") => Some(path),
        _ => (path.trim_end_matches('/') == SEAT_PAGE).then_some(""),
    }
}

#[wasm_bindgen(js_name = needsFiles)]
pub fn needs_files(path: &str) -> bool {
    seated(path).is_some()
}

/// Call it before each request that needs the files, while no other tab has them.
#[wasm_bindgen(js_name = takeFiles)]
pub async fn take_files() -> Result<(), JsError> {
    Ok(rollbook_app::take_files().await?)
}

/// The page that stands in for any other until that has been drawn.
#[wasm_bindgen]
pub fn shell() -> String {
    rollbook_pages::entrance().into_string()
}

/// A refusal of the script's own, drawn as any other.
#[wasm_bindgen]
pub fn refusal(path: &str, message: &str) -> Answer {
    Failure::new(500, ErrorKind::System, message).response(path).into()
}

#[wasm_bindgen]
pub struct Site {
    app: App,
    /// Whether the table's own file is open. A tab that only reads rules has no use for it.
    is_hosting: Cell<bool>,
    /// The campaign's stamp and last entry, when they were last looked at.
    seen: Cell<Option<(u64, u64)>>,
}

impl Backend for Site {
    fn app(&self) -> &App {
        &self.app
    }

    /// Nobody else waits for this computer, so rules and odds get the game master's share of work too.
    fn run(&self, _: Seat, call: Call) -> Result<Reply, Failure> {
        Ok(self.app.run(Seat::GameMaster, call)?)
    }

    fn host(&self) -> Host {
        Host::Browser { program: option_env!("ROLLBOOK_PROGRAM_URL") }
    }

    fn steer(&self, _: Steering) -> Result<(), Failure> {
        Err(Failure::forbidden("that needs the rollbook program"))
    }
}

#[wasm_bindgen]
impl Site {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        let app = App::new(Library::new(), Some("/campaigns/campaign.rollbook".into()), Script);
        app.follow_table();
        Self { app, is_hosting: false.into(), seen: None.into() }
    }

    #[wasm_bindgen(js_name = returnToFiles)]
    pub fn return_to_files(&self) {
        self.app.return_to_files();
    }

    #[wasm_bindgen(js_name = leaveFiles)]
    pub fn leave_files(&self) -> Result<(), JsError> {
        self.app.leave_files();
        self.is_hosting.set(false);
        Ok(rollbook_app::leave_files()?)
    }

    /// Whether the last request made an entry, or opened another campaign.
    #[wasm_bindgen(js_name = hasChanged)]
    pub fn has_changed(&self) -> bool {
        let now = self.app.get(Seat::GameMaster, Request::Latest).ok().map(|own: Latest| (own.campaign, own.entry));
        self.seen.replace(now) != now
    }

    pub fn answer(&self, method: &str, path: &str, query: &str, body: &[u8]) -> Answer {
        let request = |path| HttpRequest { method, path, query: Query::parse(query), body };
        let Some(within) = seated(path) else { return route(self, Seat::Visitor, &request(path)).into() };
        // The Campaigns page says what is wrong with one that cannot be opened, and offers its backups.
        if !self.is_hosting.get() {
            self.is_hosting.set(self.app.open_table().is_ok());
            self.has_changed();
        }
        match within {
            "/api/events" => self.events(&Query::parse(query)).unwrap_or_else(|failure| failure.json()).into(),
            _ => route(self, Seat::GameMaster, &request(within)).into(),
        }
    }
}

impl Site {
    /// The next entries for a page's log, or `null` if the page is of another campaign or of a later copy.
    fn events(&self, query: &Query) -> Result<Response, Failure> {
        let (after, latest) =
            (query.value("after")?.unwrap_or(0), self.app.get::<Latest>(Seat::GameMaster, Request::Latest)?);
        if query.value("campaign")? != Some(latest.campaign) || after > latest.entry {
            return Ok(Response::json(&()));
        }
        let log = self.app.run(Seat::GameMaster, Request::Log { range: LogRange::After(after), who: None })?;
        let entries: Vec<_> = entry_events(&log).into_iter().map(|event| (event.id, event.html)).collect();
        Ok(Response::json(&json!({ "entries": entries, "latest": latest.entry })))
    }
}
