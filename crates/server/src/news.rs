//! What has happened in the campaign, worked out once for all who listen.

use std::sync::Arc;
use std::time::Duration;

use rollbook_app::reply::Latest;
use rollbook_app::{LogRange, Player, Reply, Request, Seat};
use rollbook_engine::Result;
use rollbook_pages::{Event, entry_events, view_event};

use crate::server::{Server, blocking};

/// How often to look for entries that another program has made.
const POLL: Duration = Duration::from_millis(40);

pub enum News {
    /// The game master's entries.
    Entries(Vec<Event>),
    /// What players are told of them.
    Told(Vec<Event>),
    /// A character's own view, which may be as it was.
    View(u32, Event),
    Seats,
    /// Another campaign has been opened.
    Moved,
}

impl Server {
    pub fn announce(&self, news: News) {
        // It fails only if nobody is listening.
        let _ = self.news.send(news.into());
    }

    /// Tells listeners of the entries that they have not heard of, whoever made them.
    pub fn spread_news(&self) {
        // The entries are safe whatever happens here, and the watcher of the file will try again.
        let _ = self.tell_from(&mut self.heard.lock());
    }

    fn tell_from(&self, heard: &mut Latest) -> Result<()> {
        let ask = |request| self.app.run(Seat::GameMaster, request);
        let latest: Latest = ask(Request::Latest)?.into_expected()?;
        if latest.campaign != heard.campaign {
            self.announce(News::Moved);
            *heard = latest;
        } else if self.news.receiver_count() == 0 {
            // Whoever starts to listen from now on catches up from the file.
            *heard = latest;
        }
        let (mut players, mut reached) = (self.app.players(), Vec::new());
        while heard.entry < latest.entry {
            let log = ask(Request::Log { range: LogRange::After(heard.entry), who: None })?;
            if let Reply::Log(log) = &log {
                let is_reached = |own: &mut Player| log.entries.iter().any(|entry| entry.reach.includes(own.character));
                reached.extend(players.extract_if(.., is_reached));
            }
            let events = entry_events(&log);
            heard.entry = events.last().map_or(latest.entry, |event| event.id);
            self.announce(News::Entries(events));
        }
        while heard.told < latest.told {
            let events = entry_events(&ask(Request::Story { range: LogRange::After(heard.told) })?);
            heard.told = events.last().map_or(latest.told, |event| event.id);
            self.announce(News::Told(events));
        }
        for player in reached {
            // A character who has left the party has no view, and their listeners must check their seat.
            let view = self.app.run(Seat::Player(player), Request::Show).ok().as_ref().and_then(view_event);
            self.announce(view.map_or(News::Seats, |view| News::View(player.character, view)));
        }
        Ok(())
    }
}

pub async fn watch_the_file(server: Arc<Server>) {
    loop {
        tokio::time::sleep(POLL).await;
        let server = server.clone();
        let _ = blocking(move || server.spread_news()).await;
    }
}
