//! The engine's tests, in one binary so that they link once.

mod books;
mod every_face;
mod generated_notation;
mod generated_rules;
mod generator;
mod language;
mod large_pools;
mod loops;
mod mangled;
mod notation;
mod notation_model;
mod rule_template;
mod support;
