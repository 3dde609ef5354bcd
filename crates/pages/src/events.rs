//! What a live page or a bot is sent as the campaign goes on.

use maud::Markup;
use rollbook_app::Reply;
use rollbook_app::reply::PlayerReply;
use serde::Serialize;

use crate::layout::json;
use crate::{log, phone};

/// An event in both its forms, made once for all who listen.
#[derive(PartialEq)]
pub struct Event {
    /// The entry's number, as its listeners know it.
    pub id: u64,
    pub json: String,
    pub html: String,
}

fn event(id: u64, content: &impl Serialize, html: Markup) -> Event {
    Event { id, json: json(content), html: html.into_string() }
}

/// An event for each entry of a log or a story.
pub fn entry_events(reply: &Reply) -> Vec<Event> {
    match reply {
        Reply::Log(log) => log.entries.iter().map(|entry| event(entry.entry, entry, log::entry(entry))).collect(),
        Reply::Story(story) | Reply::Player(PlayerReply::Story(story)) => {
            story.entries.iter().map(|told| event(told.number, told, log::told(told, false))).collect()
        }
        _ => vec![],
    }
}

/// The event for a player's own view.
pub fn view_event(reply: &Reply) -> Option<Event> {
    if let Reply::Player(PlayerReply::View(view)) = reply { Some(event(0, view, phone::of_view(view))) } else { None }
}
