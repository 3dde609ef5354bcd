use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

const FIRST: Duration = Duration::from_millis(400);
const EVERY: Duration = Duration::from_millis(100);

/// Runs `work`. If it is slow and standard error is a terminal, a line there counts the cells until it ends.
pub fn counting<T>(wanted: bool, work: impl FnOnce(crate::study::Progress) -> T) -> T {
    let (start, is_seen) = (Instant::now(), wanted && stderr().is_terminal());
    let (mut due, mut width) = (FIRST, 0);
    let result = work(&mut |done, cells| {
        if is_seen && start.elapsed() >= due {
            due = start.elapsed() + EVERY;
            let left = start.elapsed().as_secs_f64() * (cells - done) as f64 / done as f64;
            let line = format!("{done} of {cells} cells, about {} s to go", left.ceil());
            width = line.len().max(width);
            let _ = write!(stderr(), "\r{line:width$}");
        }
    });
    if width > 0 {
        let _ = write!(stderr(), "\r{:width$}\r", "");
    }
    result
}
