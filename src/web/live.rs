//! Server-sent events. Each has the number of its entry, so a listener that comes back misses none and gets none twice.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::hall::{Hall, Room};
use super::pages;
use super::player::seated;
use super::reply::{Failure, Reply};
use super::seating::Visitor;
use crate::Result;
use crate::campaign::{Campaign, Changed, Key, Told};
use crate::store::{Player, Seat};

/// How often to look for entries that another program has made.
const POLL: Duration = Duration::from_millis(40);
/// How often a quiet stream says that it is alive, so that a page can tell when it is not.
const PULSE: Duration = Duration::from_secs(15);
const PAGE: u64 = 200;

/// An event in both its forms, made once for all who listen.
#[derive(PartialEq)]
pub struct Item {
    id: u64,
    json: String,
    html: String,
}

pub enum News {
    /// The game master's entries, and what players are told of them.
    Entries {
        all: Vec<Item>,
        told: Vec<Item>,
    },
    /// A character's own view, which may be as it was.
    View(u32, Item),
    Seats,
    /// Another campaign has been opened.
    Moved,
}

/// How far listeners have been told.
pub struct Heard {
    entry: u64,
    told: u64,
}

impl Heard {
    pub fn all_of(campaign: &Campaign) -> Result<Self> {
        Ok(Self { entry: campaign.ledger.last_entry()?, told: campaign.ledger.last_told()? })
    }
}

/// The entries after this one, and what they bear on: characters, or with `None` everyone.
fn entries_after(campaign: &Campaign, after: u64, touched: &mut Vec<Option<u32>>) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    campaign.ledger.each_entry(after.saturating_add(1)..after.saturating_add(PAGE + 1), None, None, &mut |entry| {
        let is_general =
            |change: &Changed| matches!(change.0, Key::Clock | Key::Book | Key::Setting(_) | Key::Character(_));
        touched.extend(entry.changes.iter().flat_map(|change| change.0.characters()).map(Some));
        touched.extend(entry.changes.iter().any(is_general).then_some(None));
        let void = |change: &Changed| if let Key::Void(id) = change.0 { Some((id, !change.2.is_null())) } else { None };
        let (voids, undone): (Vec<_>, _) =
            (entry.changes.iter().filter_map(void).collect(), campaign.is_void(entry.id)?);
        let logged = entry.logged(undone);
        let html = pages::log::entry(&logged, &voids, campaign.sheet.reroll.is_some()).into_string();
        items.push(Item { id: logged.entry, json: json!(logged).to_string(), html });
        Ok(())
    })?;
    Ok(items)
}

fn told_after(campaign: &Campaign, after: u64) -> Result<Vec<Item>> {
    let item = |told: &Told| Item {
        id: told.number,
        json: json!(told).to_string(),
        html: pages::log::told(told, false).into_string(),
    };
    Ok(campaign.ledger.told(after, PAGE)?.iter().map(item).collect())
}

fn view_of(campaign: &Campaign, player: Player) -> Result<Item> {
    let view = campaign.player_view(&seated(campaign, player)?)?;
    Ok(Item { id: 0, json: json!(view).to_string(), html: pages::phone::standing(&view).into_string() })
}

impl Hall {
    /// Tells listeners of the entries that they have not heard of, whoever made them.
    pub fn spread_news(&self, room: &mut Room) -> Result<()> {
        let (heard, mut touched, book) = (&mut room.heard, Vec::new(), room.store.loaded_books());
        room.store.read(|campaign| {
            while heard.entry < campaign.ledger.last_entry()? {
                let (all, told) =
                    (entries_after(campaign, heard.entry, &mut touched)?, told_after(campaign, heard.told)?);
                *heard = Heard {
                    entry: all.last().map_or(u64::MAX, |item| item.id),
                    told: told.last().map_or(heard.told, |item| item.id),
                };
                let _ = self.news.send(News::Entries { all, told }.into());
            }
            for (_, seat) in self.seats.read().iter() {
                match *seat {
                    Seat::Player(player) if touched.iter().any(|who| who.is_none_or(|who| who == player.character)) => {
                        // A character who has left the party has no view, and their listeners must check their seat.
                        let _ = self.news.send(
                            view_of(campaign, player)
                                .map_or(News::Seats, |view| News::View(player.character, view))
                                .into(),
                        );
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        if book.zip(room.store.loaded_books()).is_some_and(|(before, now)| Arc::ptr_eq(&before, &now)) {
            Ok(())
        } else {
            self.take_books(&mut room.store)
        }
    }
}

pub async fn watch_the_file(hall: Arc<Hall>) {
    loop {
        tokio::time::sleep(POLL).await;
        let _ = hall.in_room(|hall, room| hall.spread_news(room)).await;
    }
}

#[derive(Deserialize)]
pub struct Listening {
    /// The last entry that the listener has; without it, only new ones are sent.
    after: Option<u64>,
    /// Pieces of page, in place of JSON.
    html: Option<String>,
}

pub async fn events(
    visitor: Visitor,
    State(hall): State<Arc<Hall>>,
    Query(asked): Query<Listening>,
    headers: HeaderMap,
) -> Reply<Response> {
    if visitor.seat == Seat::Invitation {
        return Err(Failure::forbidden("take a seat first"));
    }
    let place = hall.listeners.clone().try_acquire_owned().map_err(|_| Failure::busy())?;
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()).or(asked.after);
    let heard = hall.read(Heard::all_of).await?;
    let latest = if visitor.seat == Seat::GameMaster { heard.entry } else { heard.told };
    let (out, stream) = mpsc::channel(16);
    let mut listener = Listener {
        hall,
        visitor,
        out,
        html: asked.html.is_some(),
        last: resumed.unwrap_or(latest),
        view: String::new(),
    };
    tokio::spawn(async move {
        // A listener that is ahead of the file has the pages of another campaign, or of a later copy of this one.
        if listener.last <= latest {
            listener.listen().await;
        }
        listener.send("reload", None, "{}").await;
        drop(place);
    });
    Ok(Sse::new(ReceiverStream::new(stream)).into_response())
}

struct Listener {
    hall: Arc<Hall>,
    visitor: Visitor,
    out: mpsc::Sender<Result<Event, Infallible>>,
    html: bool,
    last: u64,
    view: String,
}

/// Each step gives `None` once the stream should end.
impl Listener {
    async fn send(&self, name: &str, id: Option<u64>, data: &str) -> Option<()> {
        let event = id.into_iter().fold(Event::default().event(name), |event, id| event.id(id.to_string()));
        self.out.send(Ok(event.data(data))).await.ok()
    }

    fn is_seated(&self) -> bool {
        self.hall.seat_of(&self.visitor.token) == Some(self.visitor.seat)
    }

    async fn listen(&mut self) -> Option<()> {
        // Subscribing first means that nothing falls between the file and the news.
        let mut news = self.hall.news.subscribe();
        self.out.send(Ok(Event::default().retry(Duration::from_secs(1)))).await.ok()?;
        self.catch_up().await?;
        let mut pulse = tokio::time::interval(PULSE);
        loop {
            let heard = tokio::select! {
                heard = news.recv() => heard,
                _ = pulse.tick() => {
                    self.send("pulse", None, "{}").await?;
                    continue;
                }
                () = self.out.closed() => return None,
            };
            match (heard.as_deref(), self.visitor.seat) {
                (Ok(News::Moved) | Err(RecvError::Closed), _) => return None,
                (Ok(News::Entries { all, .. }), Seat::GameMaster) => self.pass_on(all).await?,
                (Ok(News::Entries { told, .. }), _) => self.pass_on(told).await?,
                (Ok(News::View(of, view)), Seat::Player(player)) if *of == player.character => self.show(view).await?,
                (Ok(News::View(..)), _) => {}
                (Ok(News::Seats), Seat::GameMaster) if self.is_seated() => self.send("seats", None, "{}").await?,
                (Ok(News::Seats) | Err(RecvError::Lagged(_)), _) => self.catch_up().await?,
            }
        }
    }

    async fn catch_up(&mut self) -> Option<()> {
        loop {
            self.is_seated().then_some(())?;
            let (seat, after) = (self.visitor.seat, self.last);
            let missed = self.hall.read(move |campaign| match seat {
                Seat::Player(player) => Ok((told_after(campaign, after)?, Some(view_of(campaign, player)?))),
                _ => Ok((entries_after(campaign, after, &mut vec![])?, None)),
            });
            let (items, view) = missed.await.ok()?;
            self.pass_on(&items).await?;
            if (items.len() as u64) < PAGE {
                return if let Some(view) = view { self.show(&view).await } else { Some(()) };
            }
        }
    }

    async fn pass_on(&mut self, items: &[Item]) -> Option<()> {
        let after = self.last;
        for item in items.iter().filter(|item| item.id > after) {
            self.send("entry", Some(item.id), if self.html { &item.html } else { &item.json }).await?;
            self.last = item.id;
        }
        Some(())
    }

    /// Only a view that has changed is sent, since a secret entry must leave no sign.
    async fn show(&mut self, view: &Item) -> Option<()> {
        let text = if self.html { &view.html } else { &view.json };
        if self.view != *text {
            self.view.clone_from(text);
            self.send("view", None, text).await?;
        }
        Some(())
    }
}
