//! Letting time pass. All that happens comes up in the order of the clock, so a long wait equals its pieces.
//!
//! A [`Schedule`](schedule::Schedule) says at which tick of a wait each thing falls. The wait keeps a queue of timers
//! and of the book's events, and an event is in it only for those whom it may concern.

mod coming;
mod events;
mod report;
mod schedule;
mod timers;
mod waiting;

pub use schedule::Resting;
