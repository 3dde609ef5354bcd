/// Does the jobs on every core, and hands their results to `take` in order. Few results wait at any time.
#[cfg(feature = "cli")]
pub fn in_order<T: Send, E>(
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    use std::sync::mpsc::sync_channel;
    use std::thread;

    const WAITING: usize = 16;
    /// As much as the main thread has, for deeply nested rules.
    const STACK_BYTES: usize = 8 << 20;

    if jobs == 1 {
        return take(work(0));
    }
    let (workers, work) = (thread::available_parallelism().map_or(1, usize::from).min(jobs), &work);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (results, queue) = sync_channel(WAITING);
            let share = move || (first..jobs).step_by(workers).all(|job| results.send(work(job)).is_ok());
            // If the system refuses a thread, its queue is closed, and its share is done below.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share);
            queue
        };
        let queues: Vec<_> = (0..workers).map(start).collect();
        (0..jobs).try_for_each(|job| take(queues[job % workers].recv().unwrap_or_else(|_| work(job))))
    })
}

/// The engine alone has no threads.
#[cfg(not(feature = "cli"))]
pub fn in_order<T, E>(jobs: usize, work: impl Fn(usize) -> T, take: impl FnMut(T) -> Result<(), E>) -> Result<(), E> {
    (0..jobs).map(work).try_for_each(take)
}
