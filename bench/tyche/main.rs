//! Times tyche's parsing and rolling of each argument, as the probe times rollbook's.

#[path = "../../benches/probe/timing.rs"]
mod timing;

use std::hint::black_box;

use tyche::dice::roller::FastRand;

fn main() -> timing::Result<()> {
    let mut dice = FastRand::with_seed(1);
    for text in std::env::args().skip(1) {
        let reply = timing::rolled(|| {
            let expression: tyche::Expr = black_box(&text).parse()?;
            Ok(black_box(expression.eval(&mut dice)?).calc()?.into())
        })?;
        println!("{reply}");
    }
    Ok(())
}
