//! The web table's pages and its JSON API, with no server: [`route`] takes a request and gives a response.
//!
//! Pages only build typed requests and draw typed replies. Maud escapes all that is spliced in, so names and notes
//! stay text.

mod campaigns;
mod card;
mod chart;
mod choices;
mod dice;
mod dice_page;
mod events;
mod help;
mod host;
mod http;
mod icons;
mod import;
mod layout;
mod links;
mod log;
mod memories;
mod newcomer;
mod odds;
mod phone;
mod refusal;
mod routes;
mod rule_page;
mod rules;
mod screen;
mod sheet;
mod skills;

pub use events::{Event, entry_events, view_event};
pub use host::{Host, Steering};
pub use http::{Failure, HttpRequest, Query, Response};
pub use layout::entrance;
pub use links::{Reach, SharedAddress};
pub use odds::odds_file;
pub use routes::{Backend, SEAT_PAGE, export_response, route};
