use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;
use serde::Serialize;
use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLES: usize = 7;
const SAMPLE_LENGTH: Duration = Duration::from_millis(2);
const TIME_ALLOWED: Duration = Duration::from_secs(1);
const ROLLS_FOR_A_MEAN: u32 = 100_000;

/// The answer is the mean of many totals, so that two rollers can be compared.
pub fn rolled(mut roll: impl FnMut() -> Result<f64>) -> Result<Value> {
    let mut reply = timed(&mut roll)?;
    let sum = (0..ROLLS_FOR_A_MEAN).map(|_| roll()).sum::<Result<f64>>()?;
    reply["answer"] = (sum / f64::from(ROLLS_FOR_A_MEAN)).into();
    Ok(reply)
}

/// The median CPU time of one call. Quick work is repeated within a sample, since the clock is slower than it.
pub fn timed<T: Serialize>(mut work: impl FnMut() -> Result<T>) -> Result<Value> {
    let (answer, began) = (work()?, ProcessTime::now());
    let (mut calls, mut samples) = (1, vec![]);
    while samples.len() < SAMPLES && (samples.is_empty() || began.elapsed() < TIME_ALLOWED) {
        let start = ProcessTime::now();
        for _ in 0..calls {
            black_box(work()?);
        }
        match start.elapsed() {
            short if short < SAMPLE_LENGTH && samples.is_empty() => calls *= 2,
            time => samples.push(time.as_secs_f64() / f64::from(calls)),
        }
    }
    samples.sort_by(f64::total_cmp);
    Ok(json!({ "seconds": samples[samples.len() / 2], "peak_bytes": peak_bytes()?, "answer": answer }))
}

/// The most memory that this process has held. `getrusage` would count its parent's too.
fn peak_bytes() -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("Linux gave no peak memory")?;
    Ok(1024 * line.trim_end_matches("kB").trim().parse::<u64>()?)
}
