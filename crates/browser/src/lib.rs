//! Rollbook as WebAssembly: [`Batch`] for the npm package, and [`site`] for the pages in a browser's tab.

#![cfg(target_family = "wasm")]

mod site;

use rollbook_app::{App, World};
use rollbook_engine::{Library, Result, refuse};
use wasm_bindgen::prelude::*;

/// The clock and randomness of JavaScript's host.
struct Script;

impl World for Script {
    fn now(&self) -> u64 {
        (js_sys::Date::now() / 1000.0) as u64
    }

    fn entropy(&self) -> Result<[u8; 32]> {
        let mut bytes = [0; 32];
        if let Err(cause) = getrandom::fill(&mut bytes) {
            refuse!(System, "the browser gave no randomness: {cause}");
        }
        Ok(bytes)
    }
}

/// What `rollbook batch` does, with any campaign kept in memory.
#[wasm_bindgen]
pub struct Batch(App);

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        Self(App::new(Library::new(), None, Script))
    }

    pub fn answer(&self, line: &str) -> Result<String, JsError> {
        let mut answer = Vec::new();
        self.0.answer_json(line.as_bytes(), &mut answer)?;
        Ok(String::from_utf8(answer)?)
    }
}
