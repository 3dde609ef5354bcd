//! Server-sent events. Each has the number of its entry, so a listener that comes back misses none and gets none twice.

use std::convert::Infallible;
use std::time::Duration;

use axum::http::HeaderMap;
use axum::response::sse::{self, Sse};
use axum::response::{IntoResponse, Response};
use rollbook_app::reply::Latest;
use rollbook_app::{Call, LogRange, Reply, Request, Seat};
use rollbook_pages::{Event, Failure, Query, entry_events, view_event};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::connections::{Hold, PATIENCE};
use crate::guard::busy;
use crate::news::News;
use crate::server::{Client, blocking};

/// How often a quiet stream says that it is alive, so that a page can tell when it is not.
const PAGES_PULSE: Duration = Duration::from_secs(2);
const PULSE: Duration = Duration::from_secs(15);

fn log_after(last: u64) -> Request {
    Request::Log { range: LogRange::After(last), who: None }
}

/// Sends the entries after `?after=N`, or with none only new ones. With `?html` they are pieces of page, and with
/// `?once` the stream ends as soon as it has caught up.
pub async fn events(client: Client, query: &Query, headers: &HeaderMap, hold: Hold) -> Result<Response, Failure> {
    Failure::unless_permitted(&client.server.app, client.seat, &log_after(0).into())?;
    let place = client.server.listeners.clone().try_acquire_owned().map_err(|_| busy())?;
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()).or(query.value("after")?);
    let app = client.server.app.clone();
    let latest: Latest = blocking(move || app.get(Seat::GameMaster, Request::Latest)).await??;
    let campaign = client.campaign.or(query.value("campaign")?).unwrap_or(latest.campaign);
    let newest = if client.seat == Seat::GameMaster { latest.entry } else { latest.told };
    let ((out, stream), last, once) = (mpsc::channel(16), resumed.unwrap_or(newest), query.has("once"));
    let mut listener = Listener { client, campaign, out, html: query.has("html"), last, view: String::new() };
    tokio::spawn(async move {
        // A listener that is ahead of the file has the pages of a later copy of it.
        if listener.last > newest || listener.listen(once).await.is_none() {
            listener.send("reload", None, "{}").await;
        }
        drop((place, hold));
    });
    Ok(Sse::new(ReceiverStream::new(stream)).into_response())
}

struct Listener {
    client: Client,
    campaign: u64,
    out: mpsc::Sender<Result<sse::Event, Infallible>>,
    html: bool,
    last: u64,
    view: String,
}

/// Each step gives `None` once the stream should end.
impl Listener {
    async fn send(&self, name: &str, id: Option<u64>, data: &str) -> Option<()> {
        let event = id.into_iter().fold(sse::Event::default().event(name), |event, id| event.id(id.to_string()));
        self.out.send_timeout(Ok(event.data(data)), 3 * PATIENCE).await.ok()
    }

    fn is_seated(&self) -> bool {
        self.client
            .server
            .app
            .admit(&self.client.token)
            .is_ok_and(|own| own.is_some_and(|own| own.seat == self.client.seat))
    }

    async fn listen(&mut self, once: bool) -> Option<()> {
        // Subscribing first means that nothing falls between the file and the news.
        let mut news = self.client.server.news.subscribe();
        self.out.send(Ok(sse::Event::default().retry(Duration::from_secs(1)))).await.ok()?;
        self.catch_up().await?;
        if once {
            return self.send("pulse", None, "{}").await;
        }
        let mut pulse = tokio::time::interval(if self.html { PAGES_PULSE } else { PULSE });
        loop {
            let heard = tokio::select! {
                heard = news.recv() => heard,
                _ = pulse.tick() => {
                    self.send("pulse", None, "{}").await?;
                    continue;
                }
                () = self.out.closed() => return None,
            };
            match (heard.as_deref(), self.client.seat) {
                (Ok(News::Opened(stamp)), _) if *stamp != self.campaign => return None,
                (Err(RecvError::Closed), _) => return None,
                (Ok(News::Entries(stamp, events)), Seat::GameMaster)
                | (Ok(News::Told(stamp, events)), Seat::Player(_))
                    if *stamp == self.campaign =>
                {
                    self.pass_on(events).await?
                }
                (Ok(News::View(stamp, of, view)), Seat::Player(own))
                    if (*stamp, *of) == (self.campaign, own.character) =>
                {
                    self.show(view).await?
                }
                (Ok(News::Trouble(cause)), Seat::GameMaster) => {
                    self.send("trouble", None, &serde_json::json!({ "message": cause }).to_string()).await?
                }
                (Ok(News::Withheld), Seat::GameMaster) => self.send("withheld", None, "{}").await?,
                (Ok(News::Seats), Seat::GameMaster) if self.is_seated() => self.send("seats", None, "{}").await?,
                // While the file is missing there is nothing to catch up with, and the page must not be sent away.
                (Ok(News::Seats), _) if self.client.server.app.has_lost_campaign() && self.is_seated() => {}
                (Ok(News::Seats) | Err(RecvError::Lagged(_)), _) => self.catch_up().await?,
                (Ok(_), _) => {}
            }
        }
    }

    async fn ask<T: Send + 'static>(&self, request: Request, draw: fn(&Reply) -> T) -> Option<T> {
        self.is_seated().then_some(())?;
        let (app, seat) = (self.client.server.app.clone(), self.client.seat);
        let call = Call { campaign: Some(self.campaign), ..request.into() };
        blocking(move || app.run(seat, call).map(|reply| draw(&reply))).await.ok()?.ok()
    }

    async fn catch_up(&mut self) -> Option<()> {
        loop {
            let missed = self.ask(log_after(self.last), entry_events).await?;
            self.pass_on(&missed).await?;
            if (missed.len() as u64) < LogRange::PAGE {
                break;
            }
        }
        match self.client.seat {
            Seat::Player(_) => self.show(&self.ask(Request::Show, view_event).await??).await,
            _ => Some(()),
        }
    }

    async fn pass_on(&mut self, events: &[Event]) -> Option<()> {
        let after = self.last;
        for event in events.iter().filter(|event| event.id > after) {
            self.send("entry", Some(event.id), if self.html { &event.html } else { &event.json }).await?;
            self.last = event.id;
        }
        Some(())
    }

    /// Only a view that has changed is sent, since a secret entry must leave no sign.
    async fn show(&mut self, view: &Event) -> Option<()> {
        // A page fetches its skills at each view, so it must hear of changes that this piece of it does not show.
        if self.view != view.json {
            self.view.clone_from(&view.json);
            self.send("view", None, if self.html { &view.html } else { &view.json }).await?;
        }
        Some(())
    }
}
