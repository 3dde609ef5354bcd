use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use super::context::{Context, output_failed};
use crate::base::error::refuse;
use crate::{Error, ErrorKind, Refusal, Request, Result};

const LINE_BYTES: u64 = 10_000_000;

pub fn batch(context: &mut Context) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let (mut dice, mut line, mut answer) = (crate::table::fresh_dice(None)?, Vec::new(), Vec::new());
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
        let reply = request(&line).and_then(|request| {
            // A table may be too big to hold, so its rows go straight out.
            if let (None, Some(subject)) = (&request.dice, context.library.swept(&request)?) {
                return subject.sweep()?.write_json(&mut output, &mut |_, _| {}).map(|()| None).map_err(output_failed);
            }
            context.library.answer(&request, &mut dice).map(Some)
        });
        match reply {
            Ok(None) => Ok(()),
            Ok(Some(reply)) => serde_json::to_writer(&mut answer, &reply),
            Err(refusal) => serde_json::to_writer(&mut answer, &Refusal::from(&refusal)),
        }
        .map_err(|cause| output_failed(cause.into()))?;
        answer.push(b'\n');
        output.write_all(&answer).map_err(output_failed)?;
    }
}

fn request(line: &[u8]) -> Result<Request> {
    if line.len() as u64 == LINE_BYTES {
        refuse!(Limit, "a request must be under {LINE_BYTES} bytes");
    }
    let Ok(line) = str::from_utf8(line) else {
        refuse!(BadInput, "this line is not UTF-8 text; send or save the requests as UTF-8")
    };
    serde_json::from_str(line.trim_start_matches('\u{feff}').trim_end()).map_err(|cause| {
        let cause = cause.to_string().replace(" at line 1 column", " at column");
        Error::new(ErrorKind::BadInput, format!("this line is not a request: {cause}"))
            .with_hint(r#"send one JSON object a line, such as {"op": "roll", "expression": "2d6"}"#)
    })
}
