use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::{Error, ErrorKind};

pub type Reply<T = Response> = Result<T, Failure>;

/// A refusal, in the shape that `batch` gives one.
pub struct Failure {
    pub status: StatusCode,
    pub message: String,
    kind: ErrorKind,
}

impl Failure {
    pub fn new(status: StatusCode, message: &str) -> Self {
        let kind = if status == StatusCode::TOO_MANY_REQUESTS { ErrorKind::Limit } else { ErrorKind::Forbidden };
        Self { status, message: message.to_owned(), kind }
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// The same for a link that never was and for one that is revoked.
    pub fn no_seat() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            "this link is not, or is no longer, a seat at the table; ask the game master for a new one",
        )
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "too much is being asked at once; try again in a moment")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status =
            if error.kind() == ErrorKind::System { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::BAD_REQUEST };
        Self { status, message: error.to_string(), kind: error.kind() }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": { "message": self.message, "kind": self.kind } }))).into_response()
    }
}

/// Runs work that waits on the disk or takes a while, away from the threads that keep connections moving.
pub async fn apart<T: Send + 'static>(work: impl FnOnce() -> crate::Result<T> + Send + 'static) -> crate::Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| {
        Err(Error::new(ErrorKind::System, "the table met a fault of its own; nothing was recorded"))
    })
}

pub fn parsed<T: serde::de::DeserializeOwned>(body: &[u8]) -> crate::Result<T> {
    serde_json::from_slice(body)
        .map_err(|cause| Error::new(ErrorKind::BadInput, format!("the request's JSON is wrong: {cause}")))
}
