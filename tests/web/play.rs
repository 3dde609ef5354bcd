//! Asking, answering, judging, real dice and the command bar.

use serde_json::{Value, json};

use crate::support::{Table, each};

#[test]
fn the_party_is_asked_and_the_game_master_rolls_for_whoever_is_away() {
    let table = Table::sample("earthdawn");
    let bo = table.seat("Bo");
    table.gm.say("ask party fishing vs 6");
    assert_eq!(bo.say("answer me --dice 5,3")["success"], true);
    bo.try_line("answer me").refused(400, "no roll is being asked of you");
    assert_eq!(each(&table.gm.try_line("answer party").ok()["entries"], "actors"), [&json!(["Ana"]), &json!(["Cyra"])]);
}

#[test]
fn an_unasked_roll_keeps_its_dice_until_it_is_judged() {
    let table = Table::sample("earthdawn");
    let bo = table.seat("Bo");
    let thrown = bo.say("check me fishing --dice 5,3");
    assert_eq!((&thrown["total"], &thrown["success"]), (&json!(8), &Value::Null));
    table.gm.say("amend vs 9");
    let judged = bo.log().pop().unwrap();
    assert_eq!((&judged["total"], &judged["success"], &judged["voids"]), (&json!(8), &json!(false), &json!([1])));
}

#[test]
fn an_unasked_roll_is_not_won_against_a_default_opponent() {
    for (book, name, check, judgement, success) in [
        ("immortal", "Sera", "bluff.deceive --dice 2", "vs innkeeper --dice 9", false),
        ("fluid", "Tomas", "sneak.hide --dice 2,3", "vs inspector --dice 8,7", false),
        ("fluid", "Tomas", "survival --dice 4,4", "+0", true),
    ] {
        let table = Table::sample(book);
        assert_eq!(table.seat(name).say(&format!("check me {check}"))["outcome"], "unjudged", "{check}");
        assert_eq!(table.gm.say(&format!("amend {judgement}"))["success"], success, "{check}");
    }
}

#[test]
fn real_dice_are_asked_for_one_by_one_with_each_explosion() {
    let table = Table::sample("earthdawn");
    for (link, line) in [(&table.seat("Bo"), "check me fishing"), (&table.gm, "bo fishing vs 6")] {
        let send = |faces: &[i64]| link.post("/api/command", json!({ "line": line, "faces": faces })).ok();
        let owed = |faces| ["die", "exploded"].map(|field| send(faces)["owed"][field].take());
        assert_eq!(owed(&[]), [json!("d10"), json!(false)]);
        assert_eq!(owed(&[10]), [json!("d10"), json!(true)]);
        assert_eq!(owed(&[10, 2]), [json!("d8"), json!(false)]);
        assert_eq!(send(&[10, 2, 3])["entries"][0]["total"], 15);
    }
    assert_eq!(table.seat("Ana").log().len(), 2);
}

#[test]
fn a_player_throws_their_own_dice_through_a_procedure_and_never_the_opponents() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    table.gm.say("ask ana trading vs grum");
    assert_eq!(ana.say("answer me --dice 9,7")["outcome"], "paused");
    assert_eq!(ana.say("again --dice 8,6")["total"], 14);
    assert!(ana.say("stop")["result"].as_str().unwrap().contains("from 100 to 90"));
    assert_eq!(each(&ana.get("/api/luck").ok()["dice"], "thrown"), [2, 2]);

    let table = Table::sample("fluid");
    table.gm.say("ask mara bluff vs inspector");
    assert_eq!(table.seat("Mara").say("answer me --dice 4,5")["total"], 14);
}

#[test]
fn the_command_bar_completes_and_foresees_without_recording() {
    let table = Table::sample("earthdawn");
    let (entries, preview) = (table.gm.log().len(), |line| table.gm.get(&format!("/api/preview?line={line}")).ok());
    assert_eq!(preview("ana+tradi")["completions"], json!(["trading"]));
    let check = preview("bo+fishing+vs+6")["checks"][0].take();
    let request = json!({ "op": "odds", "rule": check["rule"], "inputs": check["inputs"] });
    assert_eq!(check["success"], table.stranger().post("/api/request", request).ok()["success"]);
    assert_eq!(check["seen_by"], "Everyone will see how it goes, but not your numbers.");
    assert_eq!(preview("bo+fishing+vs+6+--secret")["checks"][0]["seen_by"], "Only you will know that it was rolled.");
    assert!(preview("bo+fishing+vs+zed")["refusal"].as_str().unwrap().contains("nobody is called"));
    assert_eq!(table.gm.try_line("2d1+3").ok()["total"], 5);
    assert_eq!(table.gm.log().len(), entries);
}

#[test]
fn settings_and_memories_of_no_character_are_on_the_screen() {
    let table = Table::sample("fluid");
    table.gm.say("set campaign die=1d20");
    table.gm.say("remember rigged engine");
    let part = table.gm.get("/part/settings").page() + &table.gm.get("/part/memories").page();
    assert!(
        part.contains(r#"data-field="die" value="1d20""#) || part.contains(r#"data-field="die" value="d20""#),
        "{part}"
    );
    assert!(part.contains("engine"), "{part}");
}
