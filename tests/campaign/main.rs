//! Campaigns. They are played in memory, apart from the tests of the command line and of files.
#![cfg(feature = "cli")]

mod any_game;
mod at_the_table;
mod backups;
mod calendar;
mod card;
mod checks;
mod command_line;
mod durability;
mod earthdawn;
mod effects;
mod every_rule;
mod fluid;
mod folder;
mod format;
mod front_ends;
mod groups;
mod immortal;
mod in_and_out;
mod mistakes;
mod newcomers;
mod notes;
mod over_time;
mod players;
mod scene;
mod scene_files;
mod secrets;
mod seeded;
mod spreadsheets;
#[allow(dead_code, reason = "the engine's tests use the rest")]
#[path = "../engine/support.rs"]
mod support;
mod table;
mod tickets;
mod upgrade;
