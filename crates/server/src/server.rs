use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rollbook_app::reply::Latest;
use rollbook_app::{App, Call, Reply, Request, Seat};
use rollbook_engine::ErrorKind;
use rollbook_pages::{Backend, Failure, Host, Steering};
use tokio::sync::{Semaphore, broadcast, mpsc, oneshot};

use crate::address::Address;
use crate::door::Order;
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
    orders: mpsc::Sender<Order>,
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
    pub fn new(app: Arc<App>, address: Address, orders: mpsc::Sender<Order>, connections: usize) -> Self {
        Self {
            heard: Mutex::new(app.get(Seat::GameMaster, Request::Latest).unwrap_or_default()),
            app,
            address,
            orders,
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

    fn host(&self) -> Host {
        let address = &self.server.address;
        Host::Program { address: address.shared(), is_stoppable: !address.is_behind_proxy() }
    }

    fn steer(&self, steering: Steering) -> Result<(), Failure> {
        let Server { address, orders, .. } = &*self.server;
        if address.is_behind_proxy() {
            return Err(Failure::forbidden("a table behind a proxy is opened and stopped where it runs"));
        }
        let (done, outcome) = oneshot::channel();
        // If either fails, the table is stopping already.
        let _ = orders.blocking_send((steering, done));
        outcome.blocking_recv().unwrap_or(Ok(()))?;
        address.lan.fetch_or(steering == Steering::LetPhonesJoin, Ordering::Relaxed);
        Ok(())
    }
}

/// Runs work that waits on the disk or takes a while, away from the threads that keep connections moving.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Failure::new(500, ErrorKind::System, "the table met a fault of its own"))
}
