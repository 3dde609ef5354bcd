//! Times work inside one process, for `bench/run`. Each argument is a job in JSON, and each gets a line in reply.

mod timing;

use std::hint::black_box;

use rollbook::{Expression, Generator, Library, Request};
use serde::Deserialize;
use serde_json::Value;
use timing::{Result, rolled, timed};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Job {
    /// From notation to the whole distribution and its mean.
    Odds(String),
    /// A request of `batch`, without its JSON.
    Answer(Request),
    /// Parses and rolls, keeping the faces.
    Roll(String),
    /// Parses and compiles all the files of a folder, as one book.
    Load(String),
}

fn main() -> Result<()> {
    let jobs: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if jobs.is_empty() {
        eprintln!("The benchmarks are run by `bench/run`.");
    }
    let library = Library::new();
    for job in jobs {
        println!("{}", run(serde_json::from_str(&job)?, &library).map_err(|fault| format!("{job}: {fault}"))?);
    }
    Ok(())
}

fn run(job: Job, library: &Library) -> Result<Value> {
    let mut dice = Generator::seeded(1);
    match job {
        Job::Odds(text) => timed(|| {
            let odds = Expression::parse(black_box(&text))?.odds()?;
            Ok(black_box(&odds).success.or_else(|| odds.total.as_ref()?.mean()))
        }),
        Job::Answer(request) => timed(|| Ok(library.answer(black_box(&request), &mut dice)?)),
        Job::Roll(text) => rolled(|| Ok(black_box(Expression::parse(black_box(&text))?.roll(&mut dice)?).total as f64)),
        Job::Load(folder) => {
            let mut files = vec![];
            for entry in std::fs::read_dir(folder)? {
                let path = entry?.path();
                files.push((path.display().to_string(), std::fs::read_to_string(path)?));
            }
            timed(|| Ok(Library::new().add_book("loaded", files.clone())?.rules().count()))
        }
    }
}
