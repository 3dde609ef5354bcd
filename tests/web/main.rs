//! The web table, through the real program on loopback. None of this needs a browser.
#![cfg(feature = "cli")]

mod access;
mod api;
mod campaigns;
mod connections;
mod events;
mod files;
mod limits;
mod manual;
mod play;
mod restarts;
mod secrets;
#[path = "../campaign/seeded.rs"]
mod seeded;
mod support;
