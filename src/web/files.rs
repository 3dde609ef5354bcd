//! Uploads and downloads, which are the game master's alone.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_stream::wrappers::ReceiverStream;

use super::hall::Hall;
use super::reply::Reply;
use super::seating::GameMaster;
use crate::exchange::{self, Format};
use crate::{Error, ErrorKind};

#[derive(Deserialize)]
pub struct File {
    /// Its extension picks the format.
    name: String,
    #[serde(default)]
    npc: bool,
}

pub async fn import(
    _: GameMaster,
    State(hall): State<Arc<Hall>>,
    Query(file): Query<File>,
    body: Bytes,
) -> Reply<Json<Value>> {
    let read = hall.in_room(move |hall, room| {
        hall.record(room, None, |campaign| Ok(json!([exchange::import(&file.name, &body, file.npc, campaign)?])))
    });
    Ok(Json(read.await?))
}

pub async fn export(_: GameMaster, State(hall): State<Arc<Hall>>, Query(file): Query<File>) -> Reply<Response> {
    let (name, kind, body) = match Format::of(&file.name)? {
        Format::Text(separator) => {
            let sheets = hall.read(move |campaign| exchange::sheets(campaign, separator)).await?;
            (if separator == b',' { "sheets.csv" } else { "sheets.tsv" }, "text/csv; charset=utf-8", Body::from(sheets))
        }
        Format::Json => ("campaign.json", "application/json", whole_campaign(&hall).await?),
        Format::Workbook => return Err(Error::new(ErrorKind::BadInput, "sheets are exported as .csv or .tsv").into()),
    };
    Ok((
        [
            (header::CONTENT_TYPE, kind.to_owned()),
            (header::CONTENT_DISPOSITION, format!("attachment; filename={name}")),
        ],
        body,
    )
        .into_response())
}

/// On a connection of its own and a piece at a time, so that a long journal holds up neither the table nor its memory.
async fn whole_campaign(hall: &Arc<Hall>) -> crate::Result<Body> {
    let mut store = hall.in_room(|_, room| room.store.another()).await?;
    let (out, pieces) = tokio::sync::mpsc::channel(2);
    tokio::task::spawn_blocking(move || {
        let gone = |_| Error::new(ErrorKind::System, "the download was given up");
        if let Err(fault) = exchange::archive(&mut store, |piece| out.blocking_send(Ok(piece.to_vec())).map_err(gone)) {
            let _ = out.blocking_send(Err(fault));
        }
    });
    Ok(Body::from_stream(ReceiverStream::new(pieces)))
}
