use std::sync::Arc;

use parking_lot::Mutex;
use rollbook_app::reply::Latest;
use rollbook_app::{App, Call, Reply, Request, Seat};
use rollbook_engine::ErrorKind;
use rollbook_pages::{Backend, Failure, SharedAddress};
use tokio::sync::{Semaphore, broadcast};

use crate::address::Address;
use crate::guard::{Rates, busy};
use crate::news::News;

/// How many news items a slow listener may fall behind by before it must catch up from the file.
const BACKLOG: usize = 512;
const LISTENERS: usize = 1_000;
const GUESTS_WAITING: usize = 8;

/// All that requests share.
pub struct Server {
    pub app: Arc<App>,
    pub address: Address,
    pub rates: Rates,
    pub news: broadcast::Sender<Arc<News>>,
    /// How far listeners have been told.
    pub heard: Mutex<Latest>,
    pub listeners: Arc<Semaphore>,
    /// Anyone may ask for rules and odds, so guests wait in a short queue and are answered one at a time. That leaves a
    /// core free for the table's rolls.
    guest_queue: Semaphore,
    guest_turn: Mutex<()>,
}

impl Server {
    pub fn new(app: Arc<App>, address: Address, connections: usize) -> Self {
        Self {
            heard: Mutex::new(app.get(Seat::GameMaster, Request::Latest).unwrap_or_default()),
            app,
            address,
            rates: Rates::default(),
            news: broadcast::Sender::new(BACKLOG),
            // Streams must leave room for requests.
            listeners: Semaphore::new(LISTENERS.min(connections * 3 / 4)).into(),
            guest_queue: Semaphore::new(GUESTS_WAITING),
            guest_turn: Mutex::default(),
        }
    }
}

/// Whoever holds the link that a request came by.
pub struct Client {
    pub server: Arc<Server>,
    /// Empty for someone who has no link.
    pub token: String,
    pub seat: Seat,
    /// The campaign that the link belongs to, unless it belongs to all.
    pub campaign: Option<u64>,
}

impl Backend for Client {
    fn app(&self) -> &App {
        &self.server.app
    }

    fn run(&self, seat: Seat, mut call: Call) -> Result<Reply, Failure> {
        let server = &self.server;
        // One seat's taps must not be taken for another's.
        call.tap = call.tap.map(|tap| format!("{} {tap}", self.token));
        call.campaign = self.campaign.or(call.campaign);
        let is_guest = seat != Seat::GameMaster && call.request.is_public();
        let _place = is_guest.then(|| server.guest_queue.try_acquire()).transpose().map_err(|_| busy())?;
        let _turn = is_guest.then(|| server.guest_turn.lock());
        let reply = server.app.run(seat, call)?;
        if let Reply::Token(_) = reply {
            server.announce(News::Seats);
        }
        Ok(reply)
    }

    fn address(&self) -> SharedAddress {
        self.server.address.shared()
    }
}

/// Runs work that waits on the disk or takes a while, away from the threads that keep connections moving.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Failure::new(500, ErrorKind::System, "the table met a fault of its own"))
}
