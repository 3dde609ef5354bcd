//! From an address to the requests that it stands for, and from their replies to a response.

mod api;
mod game_master;
mod player;
mod reference;
mod rule_page;

pub use api::export_response;
use percent_encoding::percent_decode_str;
use rollbook_app::reply::PlayerReply;
use rollbook_app::{App, Call, Reply, Request, Seat, Who};
use rollbook_engine::ErrorKind;

use crate::host::{Host, Steering};
use crate::http::{Failure, HttpRequest, Response};
use crate::{layout, links, refusal};

/// Where a seat's page stands once its link has been opened, with the token after a `#`.
pub const SEAT_PAGE: &str = "/table";

type Routed<T = Response> = Result<T, Failure>;

/// What the pages stand on.
pub trait Backend {
    fn app(&self) -> &App;
    /// Runs a call on the application. A server may first make it wait its turn, or find that it is too busy.
    fn run(&self, seat: Seat, call: Call) -> Result<Reply, Failure>;
    fn host(&self) -> Host;
    fn steer(&self, steering: Steering) -> Result<(), Failure>;
}

/// One request to the pages, from one seat.
struct Visit<'a> {
    backend: &'a dyn Backend,
    seat: Seat,
    http: &'a HttpRequest<'a>,
}

/// Answers a request that came by a seat's link or, for a visitor, by none.
pub fn route(backend: &dyn Backend, seat: Seat, http: &HttpRequest) -> Response {
    let decoded: Vec<_> =
        http.path.split('/').skip(1).map(|piece| percent_decode_str(piece).decode_utf8_lossy()).collect();
    let mut path: Vec<&str> = decoded.iter().map(|piece| &**piece).collect();
    if let [_, .., ""] = path[..] {
        path.pop();
    }
    let methods = methods_of(&path);
    if let Some(allowed) = methods.filter(|allowed| !allowed.split(", ").any(|method| method == http.method)) {
        let failure = Failure::new(405, ErrorKind::BadInput, &format!("this address takes only {allowed}"));
        return Response { allow: methods, ..failure.response(http.path) };
    }
    let visit = Visit { backend, seat, http };
    let routed = if seat == Seat::Visitor { visit.without_link(&path) } else { visit.with_link(&path) };
    routed.unwrap_or_else(|failure| match http.query.has("html") {
        true => failure.drawn(refusal::with_mends(&failure.error, &Request::Latest.into())),
        false => failure.response(http.path),
    })
}

/// The methods that an address of the API takes. Any other address is found with `GET` or not at all.
fn methods_of(path: &[&str]) -> Option<&'static str> {
    match path {
        ["api", "request" | "command" | "start" | "import" | "program"] => Some("POST"),
        ["api", "seats" | "preview"] => Some("GET, POST"),
        ["api", "rules", ..]
        | ["api", "state" | "sheet" | "skills" | "luck" | "log" | "recap" | "events" | "export"] => Some("GET"),
        _ => None,
    }
}

fn no_such_part() -> Failure {
    Failure::forbidden("this seat has no such part")
}

fn no_such_page() -> Failure {
    Failure::new(404, ErrorKind::UnknownName, "there is no such page")
}

/// The static site has them as files.
#[cfg(not(target_family = "wasm"))]
fn asset(name: &str) -> Routed {
    static ASSETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(Response::new(media_type, ASSETS.get_file(name).ok_or_else(no_such_page)?.contents()))
}

impl Visit<'_> {
    fn without_link(&self, path: &[&str]) -> Routed {
        match (self.http.method, path) {
            ("GET", [""]) => self.index().map(Into::into),
            ("GET", ["rules", book, rule]) => self.rule_page(&format!("{book}/{rule}")).map(Into::into),
            ("GET", ["rules", book, rule, part]) => self.rule_part(&format!("{book}/{rule}"), part),
            ("GET", ["table"]) => Ok(layout::entrance().into()),
            ("GET", ["dice"]) => self.dice_page().map(Into::into),
            ("GET", ["dice", part]) => self.dice_part(part),
            #[cfg(not(target_family = "wasm"))]
            ("GET", ["assets", name]) => asset(name),
            ("GET", ["api", "rules"]) => {
                Ok(Response::json(&self.search(self.http.query.text("q").unwrap_or_default())?))
            }
            ("GET", ["api", "rules", book, rule]) => self.json(Request::Describe { rule: format!("{book}/{rule}") }),
            ("POST", ["api", "request"]) => self.json(Call::try_from(self.http.json::<rollbook_engine::Request>()?)?),
            _ => Err(no_such_page()),
        }
    }

    fn with_link(&self, path: &[&str]) -> Routed {
        let page = match (self.http.method, path, self.seat) {
            (method, ["api", name], _) => return self.api(method, name),
            ("GET", [], Seat::GameMaster) => self.screen(),
            ("GET", [], Seat::Player(player)) => self.phone(player),
            ("GET", [], _) => Ok(links::invitation(&self.get(Request::Seats)?)),
            ("GET", ["part", part], Seat::GameMaster) => self.screen_part(part),
            ("GET", ["part", part], Seat::Player(player)) => self.phone_part(part, player),
            ("GET", ["part", _], _) => Err(no_such_part()),
            _ => Err(no_such_page()),
        };
        page.map(Into::into)
    }

    fn run(&self, call: impl Into<Call>) -> Routed<Reply> {
        let campaign = if self.seat == Seat::GameMaster { self.http.query.value("campaign")? } else { None };
        let call = Call { campaign, ..call.into() };
        Failure::unless_permitted(self.backend.app(), self.seat, &call)?;
        self.backend.run(self.seat, call)
    }

    fn get<T: TryFrom<Reply>>(&self, request: Request) -> Routed<T> {
        Ok(self.run(request)?.into_expected()?)
    }

    fn get_as_player<T: TryFrom<PlayerReply>>(&self, request: Request) -> Routed<T> {
        Ok(self.get::<PlayerReply>(request)?.into_expected()?)
    }

    fn json(&self, call: impl Into<Call>) -> Routed {
        Ok(Response::json(&self.run(call)?))
    }

    /// The character that the address names, as `character=NUMBER` or `who=NAME`.
    fn who(&self) -> Routed<Option<Who>> {
        let query = &self.http.query;
        Ok(query.value::<u32>("character")?.map(Who::from).or(query.text("who").map(Who::from)))
    }
}
