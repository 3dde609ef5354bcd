//! Requests and answers as lines of JSON, for programs.

use std::io::Write;

use rollbook_engine::{Error, ErrorKind, Named, Refusal, Result, refuse};
use serde::de::IgnoredAny;

use crate::{App, Call, Drawing, Message, Output, Reply, Request, Seat};

/// A line must be shorter than this.
pub const LINE_BYTES: u64 = 10_000_000;

impl App {
    /// Writes the game master's answer to one line of JSON, or its refusal, with no line end.
    pub fn answer_json(&self, line: &[u8], out: &mut impl Write) -> std::io::Result<()> {
        let reply = call(self, line).and_then(|call| {
            // A table may be too big to hold, so its rows go straight out.
            let stream = matches!(call.request, Request::Odds(_)).then_some(&mut *out as &mut dyn Write);
            self.run_with(Seat::GameMaster, &call, &mut Output { stream, progress: None })
        });
        let mut answer = Vec::with_capacity(1 << 12);
        match &reply {
            Ok(Reply::Streamed(_)) => Ok(()),
            Ok(reply) => serde_json::to_writer(&mut answer, reply),
            Err(refusal) => serde_json::to_writer(&mut answer, &Refusal::from(refusal)),
        }?;
        out.write_all(&answer)
    }
}

/// A line has an `op`, or else is a command as the web table's API takes one.
fn call(app: &App, line: &[u8]) -> Result<Call> {
    if line.len() as u64 >= LINE_BYTES {
        refuse!(Limit, "a request must be under {LINE_BYTES} bytes");
    }
    let Ok(line) = str::from_utf8(line) else {
        refuse!(BadInput, "this line is not UTF-8 text; send or save the requests as UTF-8")
    };
    let line = line.trim_start_matches('\u{feff}').trim_end();
    let is_command = || {
        let fields = serde_json::from_str::<Named<IgnoredAny>>(line).unwrap_or_default();
        fields.iter().any(|(name, _)| ["line", "words", "request"].contains(&name))
    };
    match serde_json::from_str::<rollbook_engine::Request>(line) {
        Ok(request) => request.try_into(),
        Err(_) if is_command() => {
            match app.understand(Seat::GameMaster, serde_json::from_str::<Message>(line).map_err(no_request)?)? {
                (_, Drawing::Csv | Drawing::Chart(_)) => {
                    refuse!(BadInput, "`batch` answers in JSON; leave out `--csv` and `--svg`")
                }
                (call, _) => Ok(call),
            }
        }
        Err(cause) => Err(no_request(cause)),
    }
}

fn no_request(cause: serde_json::Error) -> Error {
    let cause = cause.to_string().replace(" at line 1 column", " at column");
    Error::new(ErrorKind::BadInput, format!("this line is not a request: {cause}"))
        .with_hint(r#"send one JSON object a line, such as {"op": "roll", "expression": "2d6"}"#)
}
