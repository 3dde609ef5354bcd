//! The engine's tests that start the `rollbook` command, in one binary so that they link once.
#![cfg(feature = "cli")]

mod cases;
mod command_line;
mod faults;
mod limits;
#[allow(dead_code, reason = "the tests of campaigns use the rest")]
mod support;
