//! The web table, through the real program on loopback. None of this needs a browser.
#![cfg(feature = "cli")]

mod access;
mod api;
mod campaigns;
mod events;
mod limits;
mod manual;
mod play;
mod secrets;
mod support;
