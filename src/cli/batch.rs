use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use rollbook_app::{App, LINE_BYTES};
use rollbook_engine::{Error, ErrorKind, Result};

use super::terminal::{Stdout, output_failed};

pub fn batch(app: &App) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut output = BufWriter::with_capacity(1 << 16, Stdout);
    let mut line = Vec::new();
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
        app.answer_json(&line, &mut output).and_then(|()| output.write_all(b"\n")).map_err(output_failed)?;
    }
}
