//! Any lines are played or refused, and the campaign must then still show. The first byte picks the book.
#![no_main]

use rollbook::app::reply::Overview;
use rollbook::app::{App, Player, Request, Seat, World};
use rollbook::{Inputs, Library, Result};

/// The same dice on every run, so that a finding can be played again.
struct Unchanging;

impl World for Unchanging {
    fn now(&self) -> u64 {
        0
    }

    fn entropy(&self) -> Result<[u8; 32]> {
        Ok([0; 32])
    }
}

fn play(book: usize, lines: &str) -> Result<()> {
    let library = Library::new();
    let ids: Vec<_> = library.ids().map(str::to_owned).collect();
    let (book, app) = (ids[book % ids.len()].clone(), App::new(library, None, Unchanging));
    app.run(Seat::GameMaster, Request::New { book, settings: Inputs::default(), sample: false, beside: false })?;
    for line in lines.lines() {
        app.run(Seat::GameMaster, Request::Complete { line: line.to_owned() })?;
        let _ = app.run_line(Seat::GameMaster, line);
    }
    for one in app.get::<Overview>(Seat::GameMaster, Request::Show)?.characters {
        app.run(Seat::GameMaster, Request::Sheets { who: one.id.into() })?;
        if !one.npc {
            app.run(Seat::Player(Player { character: one.id, edits: false, overrules: false }), Request::Show)?;
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((book, Ok(lines))) = bytes.split_first().map(|(book, rest)| (book, str::from_utf8(rest))) {
        play(usize::from(*book), lines).expect("the campaign completes any line, and still shows");
    }
});
