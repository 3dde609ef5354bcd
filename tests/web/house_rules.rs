//! House rules that are written on a rule's page, and carried elsewhere.

use serde_json::{Value, json};

use crate::support::{Answer, Link, Table};

const STEP: &str = "figure-haggling_step";

fn change(link: &Link, verb: &str, piece: &str, text: &str) -> Answer {
    link.post(
        "/api/command",
        json!({ "request": { "do": verb, "rule": "earthdawn/trading", "piece": piece, "text": text } }),
    )
}

/// The price after one test that succeeds.
fn price(table: &Table) -> Value {
    let price =
        table.gm.say("ana trading vs 4 price=100 stop_after=1 --dice 5,4 --force")["values"]["final_price"].clone();
    table.gm.say("undo");
    price
}

#[test]
fn a_house_rule_is_an_entry_that_is_played_by_undone_and_given_back() {
    let table = Table::sample("earthdawn");
    let start =
        table.gm.post("/api/command", json!({ "request": { "do": "try-change", "rule": "earthdawn/trading" } })).ok();
    assert_eq!(start["piece"], STEP);
    change(&table.gm, "change-rule", STEP, start["text"].as_str().unwrap()).refused(400, "nothing to save");

    change(&table.gm, "change-rule", STEP, "figure haggling_step = 20").ok();
    assert_eq!(price(&table), 80);
    change(&table.gm, "change-rule", STEP, "figure haggling_step = 30").ok();
    assert_eq!(price(&table), 70);
    table.gm.say("undo");
    assert_eq!(price(&table), 80);
    let stale = json!({ "do": "change-rule", "rule": "earthdawn/trading", "piece": STEP, "text": "figure haggling_step = 1", "replaces": "" });
    table.gm.post("/api/command", json!({ "request": stale })).refused(400, "changed elsewhere");
    change(&table.gm, "change-rule", STEP, "").ok();
    assert_eq!((price(&table), &table.gm.get("/api/state").ok()["book"]), (json!(95), &json!("earthdawn")));
}

#[test]
fn players_see_that_a_rule_is_the_tables_own_and_nothing_of_its_text() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    assert!(!ana.get("").page().contains("house rule"));
    change(&table.gm, "change-rule", STEP, "# Grum is the traitor.\nfigure haggling_step = 20").ok();
    assert!(ana.get("").page().contains("house rule"));
    table.gm.say("ana trading vs grum price=100 --all");
    assert!(ana.get("/api/log").page().contains("House rule"));
    for page in [table.stranger().get("/rules/our-earthdawn/trading"), ana.get(""), ana.get("/api/log")] {
        assert!(!page.page().contains("traitor"));
    }
    assert!(table.stranger().get("/rules/earthdawn/trading").page().contains("rules/our-earthdawn/trading/?"));
    for verb in ["try-change", "change-rule"] {
        change(&ana, verb, STEP, "figure haggling_step = 99").refused(403, "only the game master");
    }
}

#[test]
fn a_faulty_text_is_refused_with_its_cause_and_changes_nothing() {
    let table = Table::sample("earthdawn");
    let (log, deep) = (table.gm.log(), format!("figure haggling_step = {}1{}", "(".repeat(500), ")".repeat(500)));
    for (piece, text, cause) in [
        (STEP, "figure haggling_step = ten", "nothing is called `ten`"),
        (STEP, &deep, "at most 64 deep"),
        (STEP, "extends fluid\nfigure haggling_step = 1", "declared twice"),
        ("table-step_dice", "table step_dice (step, dice) { 1, d4 }", "step_dice"),
        ("function-nothing", "fn nothing() = 1", "not made from"),
    ] {
        change(&table.gm, "change-rule", piece, text).refused(400, cause);
    }
    let tried = change(&table.gm, "try-change", STEP, "figure hagling_step = 1").ok();
    assert!(tried["warnings"][0].as_str().unwrap().contains("did you mean `haggling_step`?"));
    let other_game = json!({ "do": "try-change", "rule": "fluid/check" });
    table.gm.post("/api/command", json!({ "request": other_game })).refused(400, "open one of Fluid");
    assert_eq!(table.gm.log(), log);
}

#[test]
fn the_tables_rules_go_to_another_campaign_as_a_zip_file_or_a_folder() {
    let (first, second) = (Table::sample("earthdawn"), Table::sample("earthdawn"));
    first.gm.get("/api/export?name=rules.zip").refused(400, "no house rules");
    change(&first.gm, "change-rule", STEP, "figure haggling_step = 20").ok();
    first.terminal("export rules.zip");
    let zipped = std::fs::read(first.path("rules.zip")).unwrap();
    let bring = |table: &Table, bytes: &[u8]| table.gm.send("POST", "/api/import?name=rules+(1).zip", &[], bytes);
    bring(&Table::sample("fluid"), &zipped).refused(400, "another game");
    bring(&second, &zipped[..40]).refused(400, "cannot be read as a zip file");

    change(&second.gm, "change-rule", STEP, "figure haggling_step = 30").ok();
    let brought = bring(&second, &zipped).ok();
    assert!(brought["entries"][0]["lines"][1].as_str().unwrap().contains("`haggling_step` no longer holds"));
    assert_eq!(price(&second), 80);

    zip::ZipArchive::new(std::io::Cursor::new(zipped)).unwrap().extract(first.path("")).unwrap();
    assert!(first.terminal("book test our-earthdawn").contains("1 rule and"));
    let compared = first.terminal("book compare our-earthdawn");
    assert!(compared.contains("mean percent") && compared.contains("9.4"), "{compared}");
    assert!(first.terminal("book compare our-earthdawn trading").contains("Mean percent"));
}

#[test]
fn a_procedure_that_is_paused_outlives_a_change_of_its_rule() {
    let table = Table::sample("earthdawn");
    let before = table.gm.say("ana trading vs 4 price=100 --dice 5,4");
    change(&table.gm, "change-rule", STEP, "figure haggling_step = 20").ok();
    let after = table.gm.say("stop");
    assert_eq!((&after["total"], &after["values"]["final_price"]), (&before["total"], &json!(80)));
}
