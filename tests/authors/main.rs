//! Building on rollbook: house rules, new games, the author's tools, the library and the schemas.
#![cfg(feature = "cli")]

#[path = "../../examples/campaign.rs"]
mod campaign;
mod desk;
#[path = "../../examples/fishing.rs"]
mod fishing;
mod generated;
mod house_rules;
mod library;
mod pages;
mod tools;
