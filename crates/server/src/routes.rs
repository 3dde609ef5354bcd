//! From an HTTP request to the pages' route, and back.

use std::io::Write;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use rollbook_app::{Output, Seat};
use rollbook_engine::ErrorKind;
use rollbook_pages::{self as pages, Failure, HttpRequest, Query};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::server::{Client, Server, blocking};
use crate::{guard, listener};

const BODY_BYTES: usize = 64 << 10;
const UPLOAD_BYTES: usize = 32 << 20;

pub async fn answer(
    State(server): State<Arc<Server>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let whole_path = request.uri().path().to_owned();
    let (token, path) = match whole_path.strip_prefix("/t/") {
        Some(rest) => (Some(rest.split('/').next().unwrap_or_default()), rest.find('/').map_or("", |at| &rest[at..])),
        None => (None, whole_path.as_str()),
    };
    let answered = match guard::admit(server, peer, request.headers(), token) {
        Ok(client) => respond(client, path, request).await,
        Err(refusal) => Err(refusal),
    };
    guard::with_headers(answered.unwrap_or_else(|failure| to_http(failure.response(path), None)))
}

async fn respond(client: Client, path: &str, request: Request) -> Result<Response, Failure> {
    let (head, body) = request.into_parts();
    let query = Query::parse(head.uri.query().unwrap_or_default());
    let method = if head.method == Method::HEAD { Method::GET } else { head.method };
    match (&method, path, client.seat) {
        (_, _, Seat::Visitor) => {}
        (&Method::GET, "/api/events", _) => return listener::events(client, &query, &head.headers).await,
        (&Method::GET, "/api/export", Seat::GameMaster) => return export(client, &query).await,
        _ => {}
    }
    let most = if path == "/api/import" && client.seat == Seat::GameMaster { UPLOAD_BYTES } else { BODY_BYTES };
    let body = to_bytes(body, most).await.map_err(|_| {
        Failure::new(
            413,
            ErrorKind::Limit,
            &format!("the request is cut off, or is over the {} KB that the table takes", most >> 10),
        )
    })?;
    let path = path.to_owned();
    let response = blocking(move || {
        let response = pages::route(
            &client,
            client.seat,
            &HttpRequest { method: method.as_str(), path: &path, query, body: &body },
        );
        if method == Method::POST && client.seat != Seat::Visitor {
            client.server.spread_news();
        }
        response
    });
    Ok(to_http(response.await?, None))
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
        self.0
            .blocking_send(Ok(piece.to_vec()))
            .map(|()| piece.len())
            .map_err(|_| std::io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A piece at a time, so that a long journal holds up neither the table nor its memory.
async fn export(client: Client, query: &Query) -> Result<Response, Failure> {
    let name = query.text("name").unwrap_or_default().to_owned();
    let (response, (out, mut pieces)) = (pages::export_response(&name, vec![])?, mpsc::channel(2));
    tokio::task::spawn_blocking(move || {
        let (call, mut download) = (rollbook_app::Request::Export { name }.into(), Download(out));
        let mut output = Output { stream: Some(&mut download), ..Output::default() };
        if let Err(fault) = client.server.app.run_with(client.seat, &call, &mut output) {
            let _ = download.0.blocking_send(Err(fault));
        }
    });
    // A refusal comes before the first piece, while there is still time to give it its status.
    let first = pieces.recv().await.transpose()?;
    Ok(to_http(response, Some(Body::from_stream(tokio_stream::iter(first.map(Ok)).chain(ReceiverStream::new(pieces))))))
}
