use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this needs no bar.
const QUIET: Duration = Duration::from_millis(400);

/// Counts a table's cells on standard error, if that is a terminal. The bar is cleared when this is dropped.
pub struct Progress {
    start: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(is_wanted: bool) -> Self {
        Self { start: is_wanted.then(Instant::now), bar: None }
    }

    pub fn show(&mut self, done: usize, cells: usize) {
        if self.start.is_some_and(|start| start.elapsed() >= QUIET) {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:30} {pos} of {len} cells, about {eta} to go");
                let bar =
                    ProgressBar::new(cells as u64).with_position(done as u64).with_finish(ProgressFinish::AndClear);
                bar.reset_eta();
                bar.with_style(style.expect("the template is well formed"))
            });
            bar.set_length(cells as u64);
            bar.set_position(done as u64);
        }
    }
}
