//! The short cut through an endless loop, beside every face and beside the long way round.

use rollbook_engine::{Inputs, Value};

use crate::every_face::assert_rule_agrees;
use crate::support::{outputs, with_book};

/// `TURN` begins each turn of each loop that the short cut may take.
const RULES: [&str; 8] = [
    "value tries = 0\n repeat { TURN tries += 1\n total = roll(d4)\n } until total > 1\n finish 'done'",
    "value hurt = 10\n repeat { TURN let face = roll(d6)\n hurt -= face\n fail 'out' if face == 6\n break if face > 2\n }\n succeed 'in'",
    "value loot = roll(d3)\n value tries = 0\n repeat { TURN tries += 2\n break if roll(d4) > 1\n loot += roll(d2)\n }\n finish 'done'",
    "value tries = 0\n let need = roll(d3)\n repeat { TURN tries += 1\n total = roll(d4)\n } until total >= need\n value was = need\n finish 'done'",
    "value tries = 0\n let bonus = 0\n repeat { TURN tries += 1\n break if roll(d4) + bonus > 2\n bonus = 1\n }\n value got = bonus\n finish 'done'",
    "value tries = 0\n value best = 0\n repeat { TURN tries += 1\n let face = roll(d4)\n best = max(best, face)\n break if face != 2\n }\n finish 'done'",
    "value spent = 1/2\n value tries = 0\n repeat { TURN tries += 1\n spent += 1/3\n break if roll(d4) > 1\n }\n finish 'done'",
    "value tries = 0\n for stage in 1..2 {\n repeat { TURN tries += stage\n let face = roll(d6)\n fail 'lost' if face == 1\n break if face > 2\n }\n }\n succeed 'won'",
];

#[test]
fn a_loop_of_like_turns_has_the_odds_of_every_face_and_of_the_long_way() {
    for body in RULES {
        // A count of turns that is read makes each turn unlike the last.
        let [short, long] = ["", "turns += 1\n refuse \"never\" if turns < 0\n"].map(|turn| {
            with_book(&format!("rule it \"It\" {{\n let turns = 0\n{}\n}}", body.replace("TURN", turn))).unwrap()
        });
        let ([short, long], none) =
            ([&short, &long].map(|library| library.rule("mine/it").unwrap()), Inputs::default());
        assert!(assert_rule_agrees(short, &none, 3_000, body));
        let (short, long) = (short.odds(&none).unwrap(), long.odds(&none).unwrap());
        for ((name, one), (_, other)) in outputs(&short).zip(outputs(&long)) {
            let gap = |(value, _): (Value, f64)| (one.chance(&value) - other.chance(&value)).abs();
            assert!(one.iter().chain(other.iter()).map(gap).all(|gap| gap < 1e-12), "{name} of {body}");
        }
    }
}
