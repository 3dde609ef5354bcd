use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use rollbook_app::{App, Call, Drawing, Message, Output, Reply, Request, Seat};
use rollbook_engine::{Error, ErrorKind, Named, Refusal, Result, refuse};
use serde::de::IgnoredAny;

use super::terminal::{Stdout, output_failed};

const LINE_BYTES: u64 = 10_000_000;

pub fn batch(app: &App) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut output = BufWriter::with_capacity(1 << 16, Stdout);
    let (mut line, mut answer) = (Vec::new(), Vec::new());
    let input_failed = |cause| Error::new(ErrorKind::System, format!("the requests could not be read: {cause}"));
    loop {
        // A bot waits for its answer before it sends more, so nothing may be held back while we wait.
        if !input.buffer().contains(&b'\n') {
            output.flush().map_err(output_failed)?;
        }
        line.clear();
        let length = input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).map_err(input_failed)?;
        if length == 0 {
            return Ok(());
        }
        if length as u64 == LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(input_failed)?;
        } else if line.trim_ascii().is_empty() {
            continue;
        }
        answer.clear();
        let reply = call(app, &line).and_then(|call| {
            // A table may be too big to hold, so its rows go straight out.
            let stream = matches!(call.request, Request::Odds(_)).then_some(&mut output as &mut dyn Write);
            app.run_with(Seat::GameMaster, &call, &mut Output { stream, progress: None })
        });
        match &reply {
            Ok(Reply::Streamed(_)) => Ok(()),
            Ok(reply) => serde_json::to_writer(&mut answer, reply),
            Err(refusal) => serde_json::to_writer(&mut answer, &Refusal::from(refusal)),
        }
        .map_err(|cause| output_failed(cause.into()))?;
        answer.push(b'\n');
        output.write_all(&answer).map_err(output_failed)?;
    }
}

/// A line has an `op`, or else is a command as the web table's API takes one.
fn call(app: &App, line: &[u8]) -> Result<Call> {
    if line.len() as u64 == LINE_BYTES {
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
