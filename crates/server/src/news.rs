//! What has happened in the campaign, worked out once for all who listen.

use std::sync::Arc;
use std::time::Duration;

use rollbook_app::reply::Latest;
use rollbook_app::{Call, LogRange, Player, Reply, Request, Seat};
use rollbook_engine::{ErrorKind, Result};
use rollbook_pages::{Event, entry_events, view_event};

use crate::server::{Server, blocking};

/// How often to look for entries that another program has made.
const POLL: Duration = Duration::from_millis(40);

/// Each number is the stamp of the campaign that it is about.
pub enum News {
    /// The game master's entries.
    Entries(u64, Vec<Event>),
    /// What players are told of them.
    Told(u64, Vec<Event>),
    /// A character's own view, which may be as it was.
    View(u64, u32, Event),
    Seats,
    /// A player has been refused for a reason that only the game master may hear.
    Withheld,
    /// This campaign has been opened.
    Opened(u64),
    /// Why the campaign cannot be read, or nothing once it can be again.
    Trouble(String),
}

impl Server {
    pub fn announce(&self, news: News) {
        // It fails only if nobody is listening.
        let _ = self.news.send(news.into());
    }

    /// Tells listeners of the entries that they have not heard of, whoever made them.
    pub fn spread_news(&self) -> Result<()> {
        self.tell_from(&mut self.heard.lock())
    }

    fn tell_from(&self, heard: &mut Latest) -> Result<()> {
        let latest: Latest = self.app.get(Seat::GameMaster, Request::Latest)?;
        let stamp = latest.campaign;
        let run = |seat, request: Request| self.app.run(seat, Call { campaign: Some(stamp), ..request.into() });
        let ask = |request| run(Seat::GameMaster, request);
        if latest.campaign != heard.campaign {
            self.announce(News::Opened(stamp));
            *heard = latest.clone();
        } else if self.news.receiver_count() == 0 {
            // Whoever starts to listen from now on catches up from the file.
            *heard = latest.clone();
        }
        if std::mem::replace(&mut heard.withheld, latest.withheld) != latest.withheld {
            self.announce(News::Withheld);
        }
        let mut players = if heard.entry < latest.entry { self.app.players()? } else { vec![] };
        let mut reached = Vec::new();
        while heard.entry < latest.entry {
            let log = ask(Request::Log { range: LogRange::After(heard.entry), who: None })?;
            if let Reply::Log(log) = &log {
                let is_reached = |own: &mut Player| log.entries.iter().any(|entry| entry.reach.includes(own.character));
                reached.extend(players.extract_if(.., is_reached));
            }
            let events = entry_events(&log);
            heard.entry = events.last().map_or(latest.entry, |event| event.id);
            self.announce(News::Entries(stamp, events));
        }
        while heard.told < latest.told {
            let events = entry_events(&ask(Request::Story { range: LogRange::After(heard.told) })?);
            heard.told = events.last().map_or(latest.told, |event| event.id);
            self.announce(News::Told(stamp, events));
        }
        for player in reached {
            // A character who has left the party has no view, and their listeners must check their seat.
            let view = run(Seat::Player(player), Request::Show).ok().as_ref().and_then(view_event);
            self.announce(view.map_or(News::Seats, |view| News::View(stamp, player.character, view)));
        }
        Ok(())
    }
}

/// Notices what other programs do to the campaign and to the links.
pub async fn watch_the_file(server: Arc<Server>, note: fn(&str)) {
    let (mut trouble, mut links) = (String::new(), server.app.links_changed_elsewhere().ok());
    loop {
        tokio::time::sleep(POLL).await;
        let own = server.clone();
        let look = move || (own.spread_news(), own.app.links_changed_elsewhere().ok(), own.app.take_notices());
        let Ok((spread, now, notices)) = blocking(look).await else { continue };
        notices.iter().for_each(|notice| note(notice));
        if std::mem::replace(&mut links, now) != now {
            server.announce(News::Seats);
        }
        let fault = spread.err().filter(|fault| fault.kind() != ErrorKind::Forbidden);
        let fault = fault.map_or(String::new(), |fault| fault.to_string());
        if fault != trouble {
            server.announce(News::Trouble(fault.clone()));
            trouble = fault;
        }
    }
}
