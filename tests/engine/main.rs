//! The engine's tests, in one binary so that they link once.
#![cfg(feature = "cli")]

mod books;
mod cases;
mod command_line;
mod every_face;
mod faults;
mod generated_notation;
mod generated_rules;
mod generator;
mod language;
mod large_pools;
mod limits;
mod mangled;
mod notation;
mod notation_model;
mod support;
