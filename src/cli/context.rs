use std::io::{self, Write};

use serde::Serialize;

use super::args::Options;
use crate::{Error, ErrorKind, Generator, Library, Result};

/// What every command has to hand.
pub struct Context {
    pub library: Library,
    pub json: bool,
}

impl Context {
    pub fn new(options: &Options) -> Result<Self> {
        let mut library = Library::new();
        super::books::load(&options.books, &mut library)?;
        Ok(Self { library, json: options.json })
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

pub fn fresh_dice() -> Result<Generator> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)
        .map_err(|cause| Error::new(ErrorKind::System, format!("the system gave no randomness: {cause}")))?;
    Ok(Generator::from_entropy(key))
}
