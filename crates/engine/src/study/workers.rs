use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many jobs each thread gets at a time, which bounds the results that wait in memory.
const JOBS_A_THREAD: usize = 16;

/// There is none where the system has no threads, as in WebAssembly.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(crate::limits::STACK_BYTES).build().ok());

/// Does the jobs on every core, and hands their results to `take` in order.
pub fn in_order<T: Send, E>(
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let Some(pool) = (jobs > 1).then(|| POOL.as_ref()).flatten() else {
        return (0..jobs).map(work).try_for_each(take);
    };
    let (batch, mut ready) = (JOBS_A_THREAD * pool.current_num_threads(), Vec::new());
    for first in (0..jobs).step_by(batch) {
        let done = std::mem::take(&mut ready);
        // One batch is handed over while the next is worked out.
        pool.in_place_scope(|scope| {
            scope.spawn(|_| ready = (first..jobs.min(first + batch)).into_par_iter().map(&work).collect());
            done.into_iter().try_for_each(&mut take)
        })?;
    }
    ready.into_iter().try_for_each(take)
}
