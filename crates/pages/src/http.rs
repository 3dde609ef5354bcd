//! Requests and responses, as far as the pages need them.

use std::fmt::Display;
use std::str::FromStr;

use maud::Markup;
use rollbook_app::{App, Call, Drawing, Reply, Seat};
use rollbook_engine::wording::quoted;
use rollbook_engine::{Error, ErrorKind, Refusal, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{odds_file, refusal};

pub struct HttpRequest<'a> {
    pub method: &'a str,
    /// After the link's token, if there is one.
    pub path: &'a str,
    pub query: Query,
    pub body: &'a [u8],
}

/// The names and values after an address's `?`.
pub struct Query(Vec<(String, String)>);

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    /// The name to save it under, if it is a download.
    pub attachment: Option<String>,
    /// The methods that the address takes, if it was asked with another.
    pub allow: Option<&'static str>,
    pub body: Vec<u8>,
}

/// A refusal, with its HTTP status.
pub struct Failure {
    pub status: u16,
    pub error: Error,
}

impl HttpRequest<'_> {
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let wrong =
            |cause: &dyn Display| Error::new(ErrorKind::BadInput, format!("the request's JSON is wrong: {cause}"));
        serde_json::from_str(str::from_utf8(self.body).map_err(|cause| wrong(&cause))?).map_err(|cause| wrong(&cause))
    }
}

impl Query {
    pub fn parse(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.trim()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.untrimmed(name).is_some()
    }

    /// A field that was left empty is not given.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.untrimmed(name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// As it was sent, spaces and all.
    pub(crate) fn untrimmed(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    /// A number or a flag.
    pub fn value<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let refusal = |text| Error::new(ErrorKind::BadInput, format!("`{name}` cannot be {}", quoted(text)));
        self.text(name).map(|text| text.parse().map_err(|_| refusal(text))).transpose()
    }
}

impl Response {
    pub(crate) fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media_type, attachment: None, allow: None, body: body.into() }
    }

    /// Odds as CSV or as a chart, if that is how they are to be drawn.
    pub(crate) fn of_odds(reply: &Reply, drawing: Drawing) -> Result<Option<Self>> {
        let media_type = if drawing == Drawing::Csv { "text/csv; charset=utf-8" } else { "image/svg+xml" };
        Ok(odds_file(reply, drawing)?.map(|text| Self::new(media_type, text)))
    }

    pub fn json(answer: &impl Serialize) -> Self {
        match serde_json::to_vec(answer) {
            Ok(json) => Self::new("application/json", json),
            Err(cause) => {
                Failure::from(Error::new(ErrorKind::System, format!("the answer has no JSON: {cause}"))).json()
            }
        }
    }
}

impl From<Markup> for Response {
    fn from(page: Markup) -> Self {
        Self::new("text/html; charset=utf-8", page.into_string())
    }
}

impl Failure {
    pub fn new(status: u16, kind: ErrorKind, message: &str) -> Self {
        Self { status, error: Error::new(kind, message) }
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(403, ErrorKind::Forbidden, message)
    }

    /// A seat that may never make the call gets the status 403.
    pub fn unless_permitted(app: &App, seat: Seat, call: &Call) -> std::result::Result<(), Self> {
        let status =
            |error: &Error| if error.kind() == ErrorKind::Forbidden && error.mends().is_empty() { 403 } else { 400 };
        app.permit(seat, call).map_err(|error| Self { status: status(&error), error })
    }

    /// In the shape that `batch` gives a refusal.
    pub fn json(&self) -> Response {
        Response { status: self.status, ..Response::json(&Refusal::from(&self.error)) }
    }

    /// The same, with the refusal drawn for a page.
    pub(crate) fn drawn(&self, notice: Markup) -> Response {
        let refusal = serde_json::json!({ "error": Refusal::from(&self.error).error, "notice": notice.into_string() });
        Response { status: self.status, ..Response::json(&refusal) }
    }

    /// JSON for a script, and a page for a person who has followed an address.
    pub fn response(&self, path: &str) -> Response {
        if matches!(path.split('/').nth(1), Some("api" | "part")) {
            return self.json();
        }
        let status = if self.error.kind() == ErrorKind::UnknownName { 404 } else { self.status };
        Response { status, ..refusal::page(&self.error).into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: if error.kind() == ErrorKind::System { 500 } else { 400 }, error }
    }
}
