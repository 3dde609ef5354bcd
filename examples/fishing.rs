//! Shows what each rank of a skill is worth, and then makes one check: `cargo run --example fishing`.

use rollbook::{Generator, Inputs, Library, Result};

pub fn main() -> Result<()> {
    let library = Library::new();
    let fishing = library.rule("earthdawn/fishing")?;
    let mut inputs = Inputs::from_iter([("attribute", 6), ("difficulty", 8)]);

    for rank in 1..=5 {
        inputs.set("rank", rank);
        let odds = fishing.odds(&inputs)?;
        let (chance, food) = (odds.success.unwrap_or(0.0), odds.values["food_days"].mean().unwrap_or(0.0));
        println!("rank {rank}: {:.0}%, and food for {food:.1} days on average", 100.0 * chance);
    }

    let answer = fishing.check(&inputs, &mut Generator::seeded(7))?;
    println!("\n{}", answer.explanation.join("\n"));
    Ok(())
}
