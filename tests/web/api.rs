//! The API takes what the command line takes, and answers as it does.

use serde_json::{Value, json};

use crate::support::{Answer, Table};

#[test]
fn a_question_gets_the_answer_that_the_command_line_gives() {
    let table = Table::sample("earthdawn");
    table.gm.say("ana conversation vs grum --dice 5,4");
    for line in [
        "show",
        "show ana",
        "luck ana",
        "odds 2d6",
        "odds bo fishing vs 6",
        "odds earthdawn/fishing rank=1..3 attribute=5 difficulty=6",
        "rules fishing",
        "rules earthdawn/fishing",
        "roll 2d6+3 --dice 4,5",
    ] {
        let printed: Value = table.terminal(&format!("{line} --json")).parse().unwrap();
        assert_eq!(table.gm.try_line(line).ok(), printed, "{line}");
    }
    // The command line prints an entry a line.
    let printed: Vec<Value> = table.terminal("log --json").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(table.gm.try_line("log").ok()["entries"], json!(printed));
}

#[test]
fn a_typed_request_does_what_its_line_does() {
    let table = Table::sample("earthdawn");
    let check = json!({ "do": "check", "who": "Ana", "skill": "conversation", "with": { "against": ["Gate Guard"] } });
    let made = table.gm.post("/api/command", json!({ "request": check, "faces": [5, 4] })).ok();
    table.gm.say("undo");
    let typed = table.gm.say("ana conversation vs gate guard --dice 5,4");
    assert!(typed["explanation"].is_array());
    assert_eq!(made["entries"][0]["explanation"], typed["explanation"]);

    let export = json!({ "request": { "do": "export", "name": "sheets.csv" } });
    let reply: serde_json::Value = serde_json::from_str(&table.gm.post("/api/command", export).page()).unwrap();
    assert_eq!(reply["text"], table.gm.get("/api/export?name=sheets.csv").page());
}

#[test]
fn a_range_in_a_request_gives_a_row_for_each_value() {
    let table = Table::empty();
    let odds = |rank: Value| {
        let inputs = json!({ "rank": rank, "attribute": 5, "difficulty": 6 });
        table
            .stranger()
            .post("/api/request", json!({ "op": "odds", "rule": "earthdawn/fishing", "inputs": inputs }))
            .ok()
    };
    let mut rows = odds(json!("1..3"))["rows"].take();
    rows.as_array_mut().unwrap().iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("inputs"));
    assert_eq!(rows, json!([1, 2, 3].map(|rank| odds(json!(rank)))));
}

#[test]
fn a_syntax_error_keeps_its_column() {
    let table = Table::sample("earthdawn");
    let request = table.stranger().post("/api/request", json!({ "op": "roll", "expression": "2d6+?" }));
    for answer in [request, table.gm.try_line("roll 2d6+?"), table.gm.try_line("odds 2d6+?")] {
        let error = answer.json()["error"].take();
        assert_eq!((answer.status, &error["kind"], &error["column"]), (400, &json!("syntax"), &json!(5)));
    }
}

#[test]
fn a_repeated_tap_on_roll_gives_the_same_answer() {
    let roll = |table: &Table, tap| table.gm.post("/api/command", json!({ "line": "roll 20d100", "tap": tap })).ok();
    let (empty, mut table) = (Table::empty(), Table::sample("earthdawn"));
    assert_eq!(roll(&empty, "one"), roll(&empty, "one"));
    let first = roll(&table, "one");
    assert_eq!(roll(&table, "one"), first);
    table.restart(&[]);
    assert_eq!(roll(&table, "one"), first);
    assert_ne!(roll(&table, "two"), first);
}

#[test]
fn every_error_is_json() {
    let table = Table::sample("earthdawn");
    let (gm, stranger) = (&table.gm, table.stranger());
    let refusals: [(u16, Answer); 15] = [
        (400, gm.send("POST", "/api/command", &[], b"{")),
        (400, gm.send("POST", "/api/command", &[], b"\xff")),
        (400, gm.get("/api/log?after=soon")),
        (400, gm.get("/api/events?after=soon")),
        (400, gm.get("/api/export")),
        (400, gm.post("/api/seats", json!({ "do": "wait", "time": "1h" }))),
        (400, stranger.get("/api/rules/earthdawn/chess")),
        (401, gm.with_path("/t/none".to_owned()).get("/api/state")),
        (403, table.invitation.get("/api/state")),
        (403, stranger.send("GET", "/api/rules", &[("Host", "other.example")], b"")),
        (404, gm.get("/api/nothing")),
        (404, stranger.get("/api")),
        (405, gm.get("/api/command")),
        (405, stranger.post("/api/rules", json!({}))),
        (413, gm.try_line(&"x".repeat(70_000))),
    ];
    for (status, answer) in refusals {
        let error = answer.json()["error"].take();
        assert!(answer.status == status && error["message"].is_string() && error["kind"].is_string(), "{error}");
        assert!(answer.head.contains("content-type: application/json"), "{}", answer.head);
    }
    assert!(gm.get("/api/command").head.contains("allow: POST"));
}

#[test]
fn a_refusal_has_its_mends_for_the_game_master_and_none_for_a_player() {
    let table = Table::sample("earthdawn");
    table.gm.say("remember hunts cyra 9");
    let mends = table.gm.try_line("cyra hunting vs 5").json()["error"]["mends"].take();
    assert_eq!(mends.as_array().map(Vec::len), Some(2), "{mends}");
    let error = table.seat("Cyra").try_line("check me hunting").json()["error"].take();
    assert_eq!((&error["kind"], &error["mends"]), (&json!("forbidden"), &Value::Null));
}

#[test]
fn dice_that_are_too_few_or_of_no_use_are_refused() {
    let table = Table::sample("earthdawn");
    let entries = table.gm.log().len();
    table.gm.try_line("bo fishing vs 6 --dice 5").refused(400, "one more face is needed");
    table.gm.try_line("ask bo fishing vs 6 --seed 1").refused(400, "throws no dice");
    table.gm.post("/api/command", json!({ "line": "undo", "faces": [3] })).refused(400, "throws no dice");
    assert_eq!(table.gm.log().len(), entries);
}
