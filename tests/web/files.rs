//! A campaign's file that changes under the table, and its backups.

use serde_json::{Value, json};

use crate::support::Table;

const FILE: &str = "campaign.rollbook";

fn request(table: &Table, request: Value) -> Value {
    table.gm.post("/api/command", json!({ "request": request })).ok()
}

fn backups(table: &Table) -> Vec<Value> {
    request(table, json!({ "do": "campaigns" }))["backups"][FILE].as_array().unwrap().clone()
}

#[test]
fn a_file_that_is_copied_over_is_played_on_from_and_its_pages_are_told() {
    let table = Table::sample("earthdawn");
    let before = std::fs::read(table.path(FILE)).unwrap();
    table.gm.say("add Lost");
    // The other copy has had as many writes, so SQLite's own count of them shows nothing.
    std::fs::write(table.path("other.rollbook"), before).unwrap();
    table.terminal("add Kept --campaign other.rollbook");
    let (stream, _) = table.gm.listen("", &[]);
    std::fs::copy(table.path("other.rollbook"), table.path(FILE)).unwrap();
    assert_eq!(stream.last().unwrap().name, "reload");
    assert!(table.gm.get("").page().contains("has been replaced"));
    let (mut stream, _) = table.gm.listen("", &[]);
    table.gm.say("kept fishing vs 6 attribute=5");
    assert_eq!(stream.entry().json()["actors"][0], "Kept");
    assert!(!table.terminal("log").contains("Lost"));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_moved_is_missed_until_it_is_back() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let (mut stream, _) = ana.listen("", &[]);
    std::fs::rename(table.path(FILE), table.path("elsewhere")).unwrap();
    table.gm.try_line("wait 1h").refused(400, "has been moved or deleted");
    assert!(table.gm.get("").page().contains("has been moved or deleted"));
    std::fs::rename(table.path("elsewhere"), table.path(FILE)).unwrap();
    table.gm.say("wait 1h");
    assert!(stream.entry().data.contains("1 hour later"));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_deleted_comes_back_whole_from_its_backups() {
    let table = Table::sample("earthdawn");
    table.gm.say("ana fishing vs 6");
    let log = table.gm.log();
    std::fs::remove_file(table.path(FILE)).unwrap();
    request(&table, json!({ "do": "restore", "file": FILE, "backup": backups(&table)[0]["name"] }));
    assert_eq!(table.gm.log(), log);
}

#[test]
fn restoring_a_backup_loses_nothing_and_gives_nobody_a_later_characters_seat() {
    let table = Table::sample("earthdawn");
    let (ana, early) = (table.seat("Ana"), table.gm.log());
    table.gm.say("add Dora");
    let (dora, late) = (table.seat("Dora"), table.gm.log());
    request(&table, json!({ "do": "restore", "file": FILE, "backup": backups(&table)[0]["name"] }));
    assert_eq!(table.gm.log(), early);
    table.gm.say("add Edda");
    assert_eq!([ana, dora].map(|link| link.get("").status), [200, 401]);
    request(&table, json!({ "do": "restore", "file": FILE, "backup": backups(&table)[0]["name"] }));
    assert_eq!(table.gm.log(), late);
    table
        .gm
        .post("/api/command", json!({ "request": { "do": "restore", "file": "..", "backup": FILE } }))
        .refused(400, "no campaign");
}

#[test]
fn a_long_export_is_restored_beside_the_open_campaign() {
    let table = Table::sample("earthdawn");
    let (log, mut export) = (table.gm.log(), table.gm.get("/api/export?name=campaign.json").page().into_bytes());
    export.resize(40 << 20, b' ');
    table.gm.say("wait 1h");
    table.gm.send("POST", "/api/import?name=campaign.json&beside=true", &[], &export).ok();
    assert_eq!(table.gm.log(), log);
    assert!(table.terminal("log --campaign campaign.rollbook").contains("1 hour later"));
}
