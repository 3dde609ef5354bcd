//! The library, and the example programs.

use std::process::Command;

use rollbook::study::Rows;
use rollbook::{
    Answer, Book, Description, Error, Expression, Generator, Inputs, Library, Odds, Reply, Request, Roll, Rule,
};

use crate::desk::{Desk, assert_has, assert_near, project};

#[test]
fn threads_share_a_library_and_get_the_same_answers() {
    fn shared<T: Send + Sync + 'static>() {}
    shared::<(Library, Book, Rule, Expression, Generator, Error, Request, Reply)>();
    shared::<(Answer, Roll, Odds, Rows, Description)>();

    let inputs = Inputs::from_iter([("rank", 4), ("difficulty", 15)]);
    let ask = |library: &Library| {
        let rule = library.rule("immortal/dash").unwrap();
        (rule.check(&inputs, &mut Generator::seeded(3)).unwrap(), rule.odds(&inputs).unwrap())
    };
    let (library, alone) = (Library::new(), ask(&Library::new()));
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(ask(&library), alone))));
}

#[test]
fn the_rust_examples_run() {
    assert_eq!(crate::campaign::main(), Ok(()));
    assert_eq!(crate::fishing::main(), Ok(()));
}

#[test]
fn the_bot_answers_each_message_in_turn_and_outlives_a_refusal() {
    let desk = Desk::empty();
    let messages = "hello\n!roll 2d\n!roll 3d1 + 2\n!odds 4d6kh3\n!odds 2d6/2\n!odds fluid/check difficulty=9\n\
        !check fluid/check rank=30 difficulty=9\n";
    desk.write("chat", messages);
    let mut bot = Command::new("python3");
    bot.arg(project("examples/bot.py")).arg(env!("CARGO_BIN_EXE_rollbook"));
    let output = bot.stdin(std::fs::File::open(desk.path("chat")).unwrap()).output().expect("python3 is installed");
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && said.starts_with("Sorry: "), "{said}");
    assert_has(&said, &["3d1 + 2\n", "\n12.24 on average\n3.25 on average\n43.8% to succeed\nCheck (Fluid)\n"]);
}

#[test]
fn the_example_games_pass_their_tests_and_have_the_odds_worked_out_by_hand() {
    let (desk, games) = (Desk::empty(), format!("'{}'", project("examples/games").display()));
    let passed = "heist: 2 rules and 3 examples pass\npercentile: 1 rule and 3 examples pass\n";
    assert!(desk.text(&format!("book test {games}")).ends_with(passed));
    let odds = |words: &str| desk.json(&format!("--books {games} odds {words}"));
    assert_near(&odds("heist/sneak rank=1")["success"], 1.0 - 0.6f64.powi(3));
    assert_near(&odds("percentile/check rank=45 difficulty=hard")["success"], 0.23);
    assert_near(&odds("percentile/check rank=60")["outcomes"]["special"], 0.12);

    desk.text(&format!("--books {games} new percentile"));
    desk.text("add ana skills.listen=40");
    assert_eq!(desk.json("check ana listen --dice 41")["outcome"], "failure");
    assert_eq!(desk.json("check ana listen --dice 40")["outcome"], "success");
}
