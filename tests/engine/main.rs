//! The engine's tests, in one binary so that they link once.

mod every_face;
mod generated_notation;
mod generated_rules;
mod large_pools;
mod notation_model;
mod support;
