//! From an HTTP request to the pages' route, and back.

use std::io::Write;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use rollbook_app::{Call, FileFormat, Output, Seat};
use rollbook_engine::ErrorKind;
use rollbook_pages::{self as pages, Failure, HttpRequest, Query};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::connections::{Connection, Hold, PATIENCE};
use crate::server::{Client, Server, blocking};
use crate::{guard, listener};

/// What comes before a ticket in an address.
pub const TICKETS: &str = "/enter/";
const BODY_BYTES: u64 = 64 << 10;

/// A request's token and what it asks for. Pages send theirs in a header, which proxies keep out of their logs.
fn link_and_path<'r>(path: &'r str, headers: &'r HeaderMap) -> (Option<&'r str>, &'r str) {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|own| own.to_str().ok()?.strip_prefix("Bearer "));
    match path.strip_prefix("/t/") {
        Some(rest) => (Some(rest.split('/').next().unwrap_or_default()), rest.find('/').map_or("", |at| &rest[at..])),
        None if bearer.is_some() && path == pages::SEAT_PAGE => (bearer, ""),
        None => (bearer, path),
    }
}

pub async fn answer(server: Arc<Server>, connection: Arc<Connection>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let (token, path) = link_and_path(head.uri.path(), &head.headers);
    let answered = match guard::admit(server, connection.peer, &head.headers, (token, path)) {
        Ok(client) => respond(client, &connection, path, &head, body).await,
        Err(refusal) => Err(refusal),
    };
    guard::with_headers(answered.unwrap_or_else(|failure| to_http(failure.response(path), None)))
}

/// Only an upload may take longer than [`PATIENCE`] in all, and only while it keeps coming.
async fn read(body: Body, most: u64) -> Result<Vec<u8>, Failure> {
    let too_large = || {
        Failure::new(413, ErrorKind::Limit, &format!("the request is over the {} KB that the table takes", most >> 10))
    };
    let cut_off =
        || Failure::new(408, ErrorKind::BadInput, "the request was cut off, or came too slowly; send it again");
    if body.size_hint().lower() > most {
        return Err(too_large());
    }
    let (mut pieces, mut bytes, mut deadline) = (body.into_data_stream(), Vec::new(), Instant::now() + PATIENCE);
    while let Some(piece) = timeout_at(deadline, pieces.next()).await.map_err(|_| cut_off())? {
        bytes.extend_from_slice(&piece.map_err(|_| cut_off())?);
        if bytes.len() as u64 > most {
            return Err(too_large());
        }
        if most > BODY_BYTES {
            deadline = Instant::now() + PATIENCE;
        }
    }
    Ok(bytes)
}

async fn respond(
    client: Client,
    connection: &Arc<Connection>,
    path: &str,
    head: &Parts,
    body: Body,
) -> Result<Response, Failure> {
    let query = Query::parse(head.uri.query().unwrap_or_default());
    let method = if head.method == Method::HEAD { Method::GET } else { head.method.clone() };
    let (most, _uploading) = match (&method, path, client.seat) {
        (&Method::GET, _, Seat::Visitor) if let Some(ticket) = path.strip_prefix(TICKETS) => {
            return enter(&client, ticket);
        }
        (_, _, Seat::Visitor) => (BODY_BYTES, None),
        (&Method::GET, "/api/events", _) => {
            return listener::events(client, &query, &head.headers, connection.hold()).await;
        }
        (&Method::GET, "/api/export", Seat::GameMaster) => return export(client, &query, connection.hold()).await,
        (&Method::POST, "/api/import", Seat::GameMaster) => {
            (FileFormat::of(query.text("name").unwrap_or_default())?.most_bytes(), Some(connection.hold()))
        }
        _ => (BODY_BYTES, None),
    };
    let (body, path, _answering) = (read(body, most).await?, path.to_owned(), connection.hold());
    let response = blocking(move || {
        let request = HttpRequest { method: method.as_str(), path: &path, query, body: &body };
        let response = pages::route(&client, client.seat, &request);
        if method == Method::POST && client.seat != Seat::Visitor {
            // The entries are safe whatever happens here, and the watcher of the file will try again.
            let _ = client.server.spread_news();
        }
        response
    });
    Ok(to_http(response.await?, None))
}

fn enter(client: &Client, ticket: &str) -> Result<Response, Failure> {
    let expired = || Failure::forbidden("this address has expired; start rollbook again, and it opens a new one");
    let token = client.server.app.redeem(ticket)?.ok_or_else(expired)?;
    Ok(Redirect::to(&format!("/t/{token}")).into_response())
}

/// With a stream, that is the body.
fn to_http(response: pages::Response, stream: Option<Body>) -> Response {
    let status = StatusCode::from_u16(response.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let attachment =
        response.attachment.map(|name| [(header::CONTENT_DISPOSITION, format!("attachment; filename={name}"))]);
    let allow = response.allow.map(|methods| [(header::ALLOW, methods)]);
    let body = stream.unwrap_or_else(|| response.body.into());
    (status, [(header::CONTENT_TYPE, response.media_type)], attachment, allow, body).into_response()
}

/// Passes what is written on to the connection.
struct Download(mpsc::Sender<rollbook_engine::Result<Vec<u8>>>);

impl Write for Download {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        let sent = tokio::runtime::Handle::current().block_on(self.0.send_timeout(Ok(piece.to_vec()), 6 * PATIENCE));
        sent.map(|()| piece.len()).map_err(|_| std::io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A piece at a time, so that a long journal holds up neither the table nor its memory.
async fn export(client: Client, query: &Query, hold: Hold) -> Result<Response, Failure> {
    let name = query.text("name").unwrap_or_default().to_owned();
    let (response, (out, mut pieces)) = (pages::export_response(&name, vec![])?, mpsc::channel(2));
    let call = Call { campaign: query.value("campaign")?, ..rollbook_app::Request::Export { name }.into() };
    tokio::task::spawn_blocking(move || {
        let (_hold, mut download) = (hold, Download(out));
        let mut output = Output { stream: Some(&mut download), ..Output::default() };
        if let Err(fault) = client.server.app.run_with(client.seat, &call, &mut output) {
            let _ = download.0.blocking_send(Err(fault));
        }
    });
    // A refusal comes before the first piece, while there is still time to give it its status.
    let first = pieces.recv().await.transpose()?;
    Ok(to_http(response, Some(Body::from_stream(tokio_stream::iter(first.map(Ok)).chain(ReceiverStream::new(pieces))))))
}
