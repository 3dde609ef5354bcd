use std::io::{self, Write};

use serde::Serialize;

use super::args::Options;
use crate::store::Store;
use crate::{Error, ErrorKind, Library, Result};

/// What every command has to hand.
pub struct Context {
    pub library: Library,
    pub json: bool,
    pub campaign: std::path::PathBuf,
    store: Option<Store>,
}

impl Context {
    pub fn new(options: &Options) -> Result<Self> {
        let mut library = Library::new();
        super::books::load(&options.books, &mut library)?;
        Ok(Self { library, json: options.json, campaign: options.campaign.clone(), store: None })
    }

    /// With no campaign, `fishing rank=4` more likely lacks its book's name than its campaign.
    pub fn expect_character(&self, words: &[String]) -> Result<()> {
        if !self.campaign.exists() && words.get(1).is_none_or(|second| second.contains('=')) {
            self.library.rule(&words[0])?;
        }
        Ok(())
    }

    /// The campaign, opened when it is first needed.
    pub fn store(&mut self) -> Result<&mut Store> {
        let store = match self.store.take() {
            Some(open) => open,
            None => self.open()?,
        };
        Ok(self.store.insert(store))
    }

    fn open(&self) -> Result<Store> {
        let mut store = Store::open(&self.campaign)?;
        for (id, files) in &store.books()?.0.books {
            if self.library.files_of(id).is_some_and(|loaded| loaded != files) {
                let _ = writeln!(
                    io::stderr(),
                    "note: the campaign plays by its own, older copy of `{id}`; `rollbook book use {id}` takes the new text"
                );
            }
        }
        Ok(store)
    }

    /// Where `BOOK` or `BOOK/RULE` names no book that is loaded, the campaign's own copies are loaded too.
    pub fn look_for_book(&mut self, name: &str) -> Result<()> {
        if self.library.book(name.split('/').next().unwrap_or_default()).is_ok() || !self.campaign.exists() {
            return Ok(());
        }
        // A campaign that cannot be read is no reason to refuse a question that may not need it.
        let kept = Store::open(&self.campaign).and_then(|mut store| Ok(store.books()?.0.books.clone()));
        for (id, files) in kept.unwrap_or_default() {
            if self.library.files_of(&id).is_none() {
                self.library.shelve(&id, files)?;
            }
        }
        Ok(())
    }

    /// Colours are dropped unless the output is a terminal that wants them.
    pub fn print(&self, text: &str) -> Result<()> {
        writeln!(anstream::stdout(), "{}", text.trim_end()).map_err(output_failed)
    }

    /// Prints the answer as JSON or as text, whichever was asked for.
    pub fn reply<T: Serialize>(&self, answer: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        if !self.json {
            return self.print(&text(answer));
        }
        let mut out = io::BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, answer)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
            .and_then(|()| out.flush())
            .map_err(output_failed)
    }
}

/// A reader that has gone away, as `head` does, is no fault: the program just ends.
pub fn output_failed(cause: io::Error) -> Error {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
    Error::new(ErrorKind::System, format!("the answer could not be written: {cause}"))
}
