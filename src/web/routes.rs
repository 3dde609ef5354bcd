use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use include_dir::{Dir, include_dir};
use maud::Markup;
use serde::Deserialize;
use serde_json::{Value, json};

use super::game_master::{self, Asked};
use super::hall::Hall;
use super::reply::{Failure, Reply, apart};
use super::seating::{self, Visitor};
use super::{commands, files, guard, live, pages, player, reference, start};
use crate::campaign::{Campaign, Character};
use crate::store::Seat;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/assets");

const BODY_BYTES: usize = 64 << 10;
const UPLOAD_BYTES: usize = 32 << 20;
const LOG_PAGE: u64 = 500;

pub fn router(hall: Arc<Hall>) -> Router {
    Router::new()
        .route("/", get(reference::index))
        .route("/rules/{book}/{rule}", get(reference::rule))
        .route("/rules/{book}/{rule}/{part}", get(reference::rule_part))
        .route("/dice", get(reference::dice))
        .route("/dice/{part}", get(reference::dice_part))
        .route("/assets/{file}", get(asset))
        .route("/api/rules", get(reference::list))
        .route("/api/rules/{book}/{rule}", get(reference::describe))
        .route("/api/request", post(reference::request))
        .route("/t/{token}", get(page))
        .route("/t/{token}/part/{part}", get(part))
        .route("/t/{token}/api/state", get(state))
        .route("/t/{token}/api/sheet", get(sheet))
        .route("/t/{token}/api/skills", get(skills))
        .route("/t/{token}/api/luck", get(luck))
        .route("/t/{token}/api/log", get(log))
        .route("/t/{token}/api/recap", get(recap))
        .route("/t/{token}/api/events", get(live::events))
        .route("/t/{token}/api/command", post(commands::run))
        .route("/t/{token}/api/preview", get(game_master::preview))
        .route("/t/{token}/api/seats", get(seating::list).post(seating::change))
        .route("/t/{token}/api/start", post(start::start))
        .route("/t/{token}/api/import", post(files::import).layer(DefaultBodyLimit::max(UPLOAD_BYTES)))
        .route("/t/{token}/api/export", get(files::export))
        .fallback(async || (StatusCode::NOT_FOUND, pages::refusal("there is no such page")))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(hall.clone(), guard::guard))
        .with_state(hall)
}

async fn asset(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ASSETS.get_file(&name).map_or(StatusCode::NOT_FOUND.into_response(), |file| {
        ([(header::CONTENT_TYPE, kind)], file.contents()).into_response()
    })
}

async fn page(visitor: Reply<Visitor>, State(hall): State<Arc<Hall>>, Query(asked): Query<Asked>) -> Response {
    let page = async {
        Ok::<_, Failure>(match visitor?.seat {
            Seat::GameMaster if asked.page == "campaigns" || !hall.has_campaign() => {
                apart(move || start::page(&hall)).await?
            }
            Seat::GameMaster => game_master::page(&hall).await?,
            Seat::Invitation => pages::links::invitation(&hall.party().await?),
            Seat::Player(player) => player::page(&hall, player).await?,
        })
    };
    page.await.map_or_else(
        |refusal| (refusal.status, pages::refusal(&refusal.message)).into_response(),
        IntoResponse::into_response,
    )
}

/// The pieces of a page that are fetched again when they may have changed.
async fn part(
    visitor: Visitor,
    State(hall): State<Arc<Hall>>,
    Path((_, part)): Path<(String, String)>,
    Query(asked): Query<Asked>,
) -> Reply<Markup> {
    Ok(match (visitor.seat, part.as_str()) {
        (Seat::GameMaster, "table") => hall.read(game_master::table_part).await?,
        (Seat::GameMaster, "picker") => {
            hall.read(move |campaign| game_master::picker_part(campaign, asked.who.as_deref())).await?
        }
        (Seat::GameMaster, "sheet") => {
            hall.read(move |campaign| game_master::sheet_part(campaign, asked.who.as_deref())).await?
        }
        (Seat::GameMaster, "log") => hall.read(move |campaign| game_master::log_part(campaign, asked.before)).await?,
        (Seat::GameMaster, "campaign") => hall.read(game_master::campaign_part).await?,
        (Seat::GameMaster, "help") => pages::help::commands(),
        (Seat::GameMaster, "links") => pages::links::all(
            &hall.address.shared,
            &hall.token_of(Seat::Invitation).unwrap_or_default(),
            &hall.party().await?,
        ),
        (Seat::Player(player), "own") => {
            hall.read(move |campaign| player::own_part(campaign, &player::seated(campaign, player)?, player)).await?
        }
        (seat, "luck") => {
            about(seat, asked, &hall, |campaign, one, as_known| {
                Ok(pages::sheet::luck(&campaign.luck(one.id, as_known)?))
            })
            .await?
        }
        _ => return Err(Failure::forbidden("this seat has no such part")),
    })
}

/// Answers of one character: whoever the game master names, or a player's own as they know them.
async fn about<T: Send + 'static>(
    seat: Seat,
    asked: Asked,
    hall: &Arc<Hall>,
    look: fn(&Campaign, &Character, bool) -> crate::Result<T>,
) -> Reply<T> {
    Ok(match seat {
        Seat::GameMaster => {
            hall.read(move |campaign| look(campaign, &campaign.character(&asked.who.unwrap_or_default())?, false))
                .await?
        }
        Seat::Player(player) => {
            hall.read(move |campaign| look(campaign, &player::seated(campaign, player)?, true)).await?
        }
        Seat::Invitation => return Err(Failure::forbidden("take a seat first")),
    })
}

async fn state(visitor: Visitor, State(hall): State<Arc<Hall>>) -> Reply<Json<Value>> {
    if visitor.seat == Seat::GameMaster {
        return Ok(Json(hall.read(|campaign| Ok(json!(campaign.overview()?))).await?));
    }
    about(visitor.seat, Asked::default(), &hall, |campaign, me, _| Ok(Json(json!(campaign.player_view(me)?)))).await
}

async fn sheet(visitor: Visitor, State(hall): State<Arc<Hall>>, Query(asked): Query<Asked>) -> Reply<Json<Value>> {
    about(visitor.seat, asked, &hall, |campaign, one, as_known| Ok(Json(json!(campaign.sheet_of(one, as_known)?))))
        .await
}

async fn skills(visitor: Visitor, State(hall): State<Arc<Hall>>, Query(asked): Query<Asked>) -> Reply<Json<Value>> {
    about(visitor.seat, asked, &hall, |campaign, one, _| Ok(Json(json!({ "skills": campaign.skills_of(one)? })))).await
}

async fn luck(visitor: Visitor, State(hall): State<Arc<Hall>>, Query(asked): Query<Asked>) -> Reply<Json<Value>> {
    about(visitor.seat, asked, &hall, |campaign, one, as_known| Ok(Json(json!(campaign.luck(one.id, as_known)?)))).await
}

#[derive(Deserialize)]
struct After {
    #[serde(default)]
    after: u64,
}

async fn log(
    visitor: Visitor,
    State(hall): State<Arc<Hall>>,
    Query(After { after }): Query<After>,
) -> Reply<Json<Value>> {
    let entries = match visitor.seat {
        Seat::GameMaster => {
            let page = hall.read(move |campaign| {
                let mut entries = Vec::new();
                campaign.log(after.saturating_add(1)..after.saturating_add(LOG_PAGE + 1), None, None, |entry| {
                    entries.push(entry);
                    Ok(())
                })?;
                Ok(json!(entries))
            });
            page.await?
        }
        Seat::Player(_) => {
            about_table(&visitor, &hall, move |campaign| Ok(json!(campaign.ledger.told(after, LOG_PAGE)?))).await?
        }
        Seat::Invitation => return Err(Failure::forbidden("take a seat first")),
    };
    Ok(Json(json!({ "entries": entries })))
}

async fn recap(visitor: Visitor, State(hall): State<Arc<Hall>>) -> Reply<Response> {
    let told = about_table(&visitor, &hall, |campaign| {
        Ok((campaign.book.title().to_owned(), campaign.ledger.told(0, u64::MAX)?))
    })
    .await?;
    let headers = [
        (header::CONTENT_TYPE, "text/markdown; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=recap.md"),
    ];
    Ok((headers, crate::report::recap(&told.0, &told.1, None)).into_response())
}

/// What everyone at the table may know, for anyone who still has a place at it.
async fn about_table<T: Send + 'static>(
    visitor: &Visitor,
    hall: &Arc<Hall>,
    look: impl FnOnce(&Campaign) -> crate::Result<T> + Send + 'static,
) -> Reply<T> {
    Ok(match visitor.seat {
        Seat::GameMaster => hall.read(look).await?,
        Seat::Player(player) => {
            hall.read(move |campaign| player::seated(campaign, player).and_then(|_| look(campaign))).await?
        }
        Seat::Invitation => return Err(Failure::forbidden("take a seat first")),
    })
}
