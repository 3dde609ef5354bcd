use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rusqlite::TransactionBehavior;
use serde_json::{Value as Json, json};
use tokio::sync::{Semaphore, broadcast};

use super::address::Address;
use super::guard::Rates;
use super::hands::Hands;
use super::live::{Heard, News};
use super::reply::apart;
use crate::base::error::refuse;
use crate::campaign::Campaign;
use crate::store::{Seat, Store};
use crate::{Library, Result};

/// How many news items a slow listener may fall behind by before it must catch up from the file.
const BACKLOG: usize = 512;
const LISTENERS: usize = 1_000;
const ODDS_QUEUE: usize = 8;

/// All that requests share.
pub struct Hall {
    pub address: Address,
    pub rates: Rates,
    /// The books that the program was started with.
    pub shelf: Library,
    /// Those, and the campaign's own.
    pub library: RwLock<Arc<Library>>,
    /// Where a first campaign goes, and the folder of any others.
    pub first_path: PathBuf,
    /// One connection for all, so that the server never waits on its own locks.
    pub room: Mutex<Option<Room>>,
    pub seats: RwLock<Vec<(String, Seat)>>,
    pub news: broadcast::Sender<Arc<News>>,
    pub listeners: Arc<Semaphore>,
    /// Anyone may ask for odds, so they wait in a short queue and are worked out one at a time.
    pub odds_queue: Semaphore,
    pub odds_turn: Arc<Semaphore>,
}

/// The campaign that is being played.
pub struct Room {
    pub store: Store,
    pub path: PathBuf,
    pub heard: Heard,
    pub hands: Hands,
}

impl Hall {
    pub fn new(shelf: Library, first_path: PathBuf, address: Address, new_links: bool) -> Result<Self> {
        let hall = Self {
            address,
            rates: Rates::default(),
            library: Arc::new(shelf.clone()).into(),
            shelf,
            first_path,
            room: Mutex::default(),
            seats: RwLock::default(),
            news: broadcast::Sender::new(BACKLOG),
            listeners: Semaphore::new(LISTENERS).into(),
            odds_queue: Semaphore::new(ODDS_QUEUE),
            odds_turn: Semaphore::new(1).into(),
        };
        if hall.first_path.exists() {
            hall.enter(hall.first_path.clone())?;
        }
        hall.reseat(|seats| {
            seats.retain(|_| !new_links);
            Ok(())
        })?;
        Ok(hall)
    }

    /// Plays this campaign from now on. Its players' links come with it, and the game master keeps theirs.
    pub fn enter(&self, path: PathBuf) -> Result<()> {
        let mut room = self.room.lock();
        if room.as_ref().is_none_or(|room| room.path != path) {
            let mut store = Store::open(&path)?;
            let (mut seats, heard) = store.transact(TransactionBehavior::Deferred, |campaign, file| {
                Ok((file.seats()?, Heard::all_of(campaign)?))
            })?;
            let first = room.is_none();
            for kept in
                self.seats.read().iter().filter(|own| own.1 == Seat::GameMaster || first && own.1 == Seat::Invitation)
            {
                seats.retain(|theirs| theirs.1 != kept.1);
                seats.push(kept.clone());
            }
            self.take_books(&mut store)?;
            *self.seats.write() = seats;
            *room = Some(Room { store, path, heard, hands: Hands::default() });
            let _ = self.news.send(News::Moved.into());
        }
        drop(room);
        self.reseat(|_| Ok(()))
    }

    pub fn take_books(&self, store: &mut Store) -> Result<()> {
        let mut library = self.shelf.clone();
        store.books()?.0.books.into_iter().try_for_each(|(id, files)| library.shelve(&id, files))?;
        *self.library.write() = library.into();
        Ok(())
    }

    pub fn has_campaign(&self) -> bool {
        self.room.lock().is_some()
    }

    pub async fn in_room<T: Send + 'static>(
        self: &Arc<Self>,
        act: impl FnOnce(&Self, &mut Room) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let hall = self.clone();
        apart(move || match &mut *hall.room.lock() {
            Some(room) => act(&hall, room),
            None => refuse!(BadInput, "no campaign is open yet; the game master starts one from their page"),
        })
        .await
    }

    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        look: impl FnOnce(&Campaign) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.in_room(|_, room| room.store.read(look)).await
    }

    /// Records, once for each tap, and then tells every listener.
    pub fn record(
        &self,
        room: &mut Room,
        tap: Option<&str>,
        act: impl FnOnce(&mut Campaign) -> Result<Json>,
    ) -> Result<Json> {
        let answer = room.store.transact(TransactionBehavior::Immediate, |campaign, file| {
            file.once(tap, || Ok(json!({ "entries": act(campaign)? })))
        })?;
        // The entry is safe whatever happens here, and the watcher of the file will try again.
        let _ = self.spread_news(room);
        Ok(answer)
    }
}
