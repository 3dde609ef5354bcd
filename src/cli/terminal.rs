//! Handing a request to the application, and printing its reply.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use rollbook_app::reply::{Log, Sheets};
use rollbook_app::{App, Call, Drawing, Output, Reply, Request, Seat, System, unwritten};
use rollbook_engine::{Error, Library, Refusal, Result, refuse};
use serde::Serialize;

use super::args::Options;
use super::progress::Progress;
use super::{folders, hand, show};

pub const USUAL_FILE: &str = "campaign.rollbook";

/// What every command has to hand. Whoever can run the program on the campaign's file is its game master.
#[derive(Clone)]
pub struct Terminal {
    pub app: Arc<App>,
    pub json: bool,
}

impl Terminal {
    /// `usual` is the campaign's file unless the options name one.
    pub fn new(options: &Options, usual: PathBuf) -> Result<Self> {
        let app = App::new(Library::new(), Some(options.campaign.clone().unwrap_or(usual)), System);
        if options.campaign.is_none() {
            app.follow_table();
        }
        let terminal = Self { app: app.into(), json: options.json };
        terminal.run(Request::AddBooks { books: folders::read(&options.books)? }).map(|_| terminal)
    }

    pub fn campaign(&self) -> PathBuf {
        self.app.file().unwrap_or_default()
    }

    pub fn run(&self, request: Request) -> Result<Reply> {
        self.run_with(&request.into(), &mut Output::default())
    }

    pub fn run_with(&self, call: &Call, output: &mut Output) -> Result<Reply> {
        let reply = self.app.run_with(Seat::GameMaster, call, output);
        self.print_notices();
        reply
    }

    pub fn print_notices(&self) {
        self.app.take_notices().iter().for_each(|notice| show::note(notice));
    }

    pub fn ask(&self, request: Request) -> Result<()> {
        self.answer(request.into(), Drawing::Usual)
    }

    /// Runs a call and prints its reply. Entries are on disk before they are shown.
    pub fn answer(&self, mut call: Call, drawing: Drawing) -> Result<()> {
        match (self.json, drawing) {
            (true, Drawing::Csv | Drawing::Chart(_)) => {
                refuse!(BadInput, "an answer has one form; choose `--json`, `--csv` or `--svg`")
            }
            (true, _) => {}
            (false, _) => call.request.will_be_drawn(),
        }
        loop {
            let reply = hand::with_faces(call, |call| self.run_streaming(call))?;
            self.print_reply(&reply, drawing)?;
            let Reply::Log(Log { next: Some(next), .. }) = reply else { return Ok(()) };
            call = next.into();
        }
    }

    fn run_streaming(&self, call: &Call) -> Result<Reply> {
        // Rows of JSON that scroll by are progress enough, and a bar would get in their way.
        let mut progress = Progress::new(!self.json || !io::stdout().is_terminal());
        let mut out = BufWriter::with_capacity(1 << 16, Stdout);
        let mut output =
            Output { progress: Some(&mut |done, cells| progress.show(done, cells)), stream: Some(&mut out) };
        let reply = self.run_with(call, &mut output)?;
        out.flush().map(|()| reply).map_err(output_failed)
    }

    pub fn print_reply(&self, reply: &Reply, drawing: Drawing) -> Result<()> {
        if let Some(file) = rollbook_pages::odds_file(reply, drawing)? {
            return print(&file);
        }
        match reply {
            Reply::Streamed(_) => print(""),
            Reply::Log(log) if log.entries.is_empty() => Ok(()),
            _ if !self.json => {
                show::reply(reply, drawing, || self.campaign()).map_or_else(|| print_json(reply), |text| print(&text))
            }
            // The JSON of several entries or sheets is a line for each, and one entry stands alone.
            Reply::Log(log) => print_each_json(&log.entries),
            Reply::Sheets(Sheets { sheets, .. }) => print_each_json(sheets),
            Reply::Entries(made) if made.entries.len() == 1 => print_each_json(&made.entries),
            _ => print_json(reply),
        }
    }

    /// Prints something of the command line's own, as JSON or as text.
    pub fn say(&self, json: &impl Serialize, text: &str) -> Result<()> {
        if self.json { print_json(json) } else { print(text) }
    }
}

/// Standard output. A reader that has gone away, as `head` does, is no fault: the program just ends.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(end_if_unread)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(end_if_unread)
    }
}

fn end_if_unread(cause: &io::Error) {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
}

pub fn output_failed(cause: io::Error) -> Error {
    end_if_unread(&cause);
    unwritten(cause)
}

/// Colours are dropped unless the output is a terminal that wants them.
pub fn print(text: &str) -> Result<()> {
    writeln!(anstream::stdout(), "{}", text.trim_end()).map_err(output_failed)
}

fn print_json(answer: &impl Serialize) -> Result<()> {
    print_each_json(std::slice::from_ref(answer))
}

fn print_each_json(answers: &[impl Serialize]) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = answers.iter().try_for_each(|answer| {
        serde_json::to_writer(&mut out, answer).map_err(io::Error::from).and_then(|()| writeln!(out))
    });
    written.and_then(|()| out.flush()).map_err(output_failed)
}

pub fn report_error(error: &Error, json: bool) {
    if json {
        let _ = print_json(&Refusal::from(error));
    }
    show::complain(error);
}
