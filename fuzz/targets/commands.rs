//! Any lines are played or refused. The first byte picks the book.
#![no_main]

use std::cell::RefCell;

use rollbook::cli::fuzzing::Tables;

thread_local! {
    static TABLES: RefCell<Tables> = Tables::open().expect("the campaigns open").into();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((book, Ok(lines))) = bytes.split_first().map(|(book, rest)| (book, str::from_utf8(rest))) {
        TABLES.with_borrow_mut(|tables| tables.play(usize::from(*book), lines));
    }
});
