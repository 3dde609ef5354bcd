//! The web table, through the real program on loopback. None of this needs a browser.
#![cfg(feature = "cli")]

mod access;
mod api;
mod campaigns;
mod connections;
mod events;
mod files;
mod house_rules;
mod limits;
mod manual;
mod play;
mod program;
mod restarts;
mod rule_pages;
mod secrets;
#[path = "../campaign/seeded.rs"]
mod seeded;
mod support;
