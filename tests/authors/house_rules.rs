//! All that uses a replaced thing follows it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::desk::{Desk, assert_has, assert_near, read};

/// With a d4 that shows 2, the total is 2 + 1 + 1 + 1 + 1.
const GAME: &str = r#"
setting edge: number = 1 "An edge"
table gear (name, worth) { 'rope', 1 }
scale moods { 'calm', 'wild' }
fn luck() = 1
part effort { let effort = 1 }
sheet "Skills" { climb: number = 0 }
rule climb "Climb" {
  input tool: one of gear = 'rope'
  input mood: one of 'calm', 'wild' = 'calm'
  use effort
  total = roll(d4) + edge + gear[tool] + luck() + effort + (if mood > 'wild' then 10 else 0)
  finish 'done'
}
rule rest "Rest" { finish 'done' }
"#;

fn house(text: &str) -> Desk {
    let desk = Desk::empty();
    desk.write("books/game/book.rules", GAME);
    desk.write("books/ours/book.rules", format!("extends game\n{text}"));
    desk
}

#[test]
fn each_kind_of_replacement_is_followed_in_checks_odds_pages_and_campaigns() {
    for (changed, text) in [
        ("table `gear`", "table gear (name, worth) { 'rope', 11 }"),
        ("table `gear`", "amend gear { 'rope', 11 }"),
        ("scale `moods`", "scale moods { 'wild', 'calm' }"),
        ("function `luck`", "fn luck() = 11"),
        ("part `effort`", "part effort { let effort = 11 }"),
        ("setting `edge`", "setting edge: number = 11"),
        ("setting `edge`", "setting edge = 11"),
        ("rule `climb`", "rule climb \"Climb\" { total = roll(d4) + 14; finish 'done' }"),
    ] {
        let (desk, note) = (house(text), format!("House rule: ours changes the {changed}"));
        assert_eq!(desk.json("--books books check ours/climb --dice 2")["total"], 16, "{text}");
        assert_eq!(desk.json("--books books check game/climb --dice 2")["total"], 6, "{text}");
        assert_near(&desk.json("--books books odds ours/climb")["total"]["mean"], 16.5);
        for line in ["check ours/climb", "odds ours/climb", "rules ours/climb", "book reference ours"] {
            assert_has(&desk.text(&format!("--books books {line}")), &[&note]);
        }
        assert!(!desk.text("--books books check ours/rest").contains("House rule"), "{text}");

        desk.text("--books books new ours");
        desk.text("add ana");
        assert_has(&desk.text("check ana climb"), &[&note]);
        assert_eq!(desk.json("check ana climb --dice 2")["total"], 16, "{text}");
        assert_near(&desk.json("odds ana climb")["total"]["mean"], 16.5);
    }
}

#[test]
fn a_chain_of_books_keeps_each_ones_changes_and_the_last_word_wins() {
    let desk = house("fn luck() = 11\namend gear { 'rope', 2 }");
    desk.write("books/friday/book.rules", "extends ours\namend gear { 'rope', 101 }");
    assert_has(&desk.refusal("book test books/friday"), &["no book `ours`", "--books"]);
    let answer = desk.json("--books books check friday/climb --dice 2");
    assert_eq!((&answer["rule"], &answer["total"]), (&"friday/climb".into(), &116.into()));
    assert_has(&answer.to_string(), &["friday changes the table `gear`", "ours changes the function `luck`"]);
}

#[test]
fn a_setting_with_a_new_default_keeps_its_kind_and_its_help() {
    let desk = house("setting edge = 11");
    desk.write("books/friday/book.rules", "extends ours\nsetting edge = 21");
    assert_has(&desk.text("--books books rules friday"), &["An edge (a number; default 21)"]);
    assert_has(
        &house("setting edge = 'sharp'").refusal("book test books"),
        &["ours/book.rules:2:", "expected a number"],
    );
    assert_has(&house("setting edge = 2\nsetting edge = 3").refusal("book test books"), &["declared twice"]);
}

#[test]
fn a_campaign_switches_books_and_plays_on_without_the_folders() {
    let desk = house("fn luck() = 11");
    let skill = "sheet \"Skills\" { swim: number = 0 }
        rule swim \"Swim\" { input rank: number = 0 from actor.swim; total = rank + luck(); finish 'done' }";
    desk.write("books/friday/book.rules", format!("extends ours\n{skill}"));
    for line in ["--books books new game", "add ana", "check ana climb --dice 2"] {
        desk.text(line);
    }
    let past = desk.text("log --json");
    desk.text("--books books book use friday");

    let elsewhere = Desk::empty();
    std::fs::copy(desk.path("campaign.rollbook"), elsewhere.path("campaign.rollbook")).unwrap();
    drop(desk);
    elsewhere.text("set ana swim=3");
    assert_eq!(elsewhere.json("check ana swim")["total"], 14);
    assert_eq!(elsewhere.json("check ana climb --dice 2")["total"], 16);
    assert!(elsewhere.text("log --json").starts_with(&past));
    assert_has(&elsewhere.text("rules friday/swim"), &["Swim (friday)"]);
    assert_eq!(elsewhere.json("check friday/swim")["total"], 11);
    assert_near(&elsewhere.json("odds ours/climb")["total"]["mean"], 16.5);
    assert_has(&elsewhere.text("book show friday/luck"), &["fn luck() = 11"]);
}

#[test]
fn the_web_form_offers_a_campaigns_added_row() {
    let desk = house("amend gear { 'grapnel', 5 }");
    desk.text("--books books new ours");
    let mut server = desk.command("serve --port 0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let host = lines.find_map(|line| Some(line.split_once("http://")?.1.split('/').next()?.to_owned()));
    let page = host.map(|host| {
        let (mut stream, mut page) = (std::net::TcpStream::connect(&host)?, String::new());
        write!(stream, "GET /rules/ours/climb HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
        stream.read_to_string(&mut page).map(|_| page)
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_has(&page.unwrap().unwrap(), &[">Grapnel</option>", "ours changes the table"]);
}

#[test]
fn the_manuals_house_rules_have_the_odds_worked_out_by_hand() {
    let odds = |book: &str, words: &str| {
        let desk = Desk::with(read(&format!("examples/house-rules/{book}/book.rules")));
        assert!(!desk.text("book test ours").contains("warning"), "{book}");
        desk.json(&format!("--books ours odds ours/{words}"))
    };
    assert_near(&odds("big-die", "check rank=3 difficulty=15")["success"], 9.0 / 20.0);
    assert_near(&odds("calm-tens", "dash difficulty=20")["success"], 0.01);
    assert_near(&odds("calm-tens", "dash difficulty=21")["success"], 0.0);
    let plain = Desk::empty().json("odds earthdawn/check attribute=13 difficulty=29");
    let totals = plain["total"]["distribution"].as_array().unwrap().iter();
    let up_to_19 = totals.filter(|pair| pair[0].as_i64() <= Some(19)).map(|pair| pair[1].as_f64().unwrap()).sum();
    assert_near(&odds("true-table", "check attribute=13 difficulty=29")["outcomes"]["poor"], up_to_19);
}
