//! What the game master can have the program do from the screen, and a campaign's own file as a download.

use std::io::Read;

use serde_json::json;

use crate::support::Table;

/// On Linux this is the computer's own too, but only a table that listens on every address answers there.
#[cfg(target_os = "linux")]
#[test]
fn only_the_game_master_lets_phones_join_and_until_then_nothing_else_is_listened_on() {
    let table = Table::sample("earthdawn");
    let port: u16 = table.gm.port().parse().unwrap();
    let is_open = || std::net::TcpStream::connect(("127.0.0.2", port)).is_ok();
    let (ana, join) = (table.seat("Ana"), json!({ "do": "let-phones-join" }));
    let (mut events, _) = ana.listen("", &[]);
    for link in [&ana, &table.invitation] {
        assert_eq!(link.post("/api/program", join.clone()).status, 403);
    }
    assert_eq!(table.stranger().post("/api/program", join.clone()).status, 404);
    assert!(!is_open() && table.gm.get("/part/links").page().contains("Let phones join"));

    table.gm.post("/api/program", join.clone()).ok();
    table.gm.post("/api/program", join).ok();
    let links = table.gm.get("/part/links").page();
    assert!(is_open() && links.contains("QR code") && !links.contains("Let phones join"));
    table.gm.say("ana fishing vs 6");
    assert!(events.entry().data.contains("Fishing"));
}

#[test]
fn a_table_behind_a_proxy_is_not_stopped_from_its_page() {
    let mut table = Table::sample("earthdawn");
    assert!(table.gm.get("?page=campaigns").page().contains("Stop rollbook"));
    table.restart(&["--public-url", "https://table.example.org"]);
    assert!(!table.gm.get("?page=campaigns").page().contains("Stop rollbook"));
    table.gm.post("/api/program", json!({ "do": "stop" })).refused(403, "behind a proxy");
}

#[test]
fn an_address_with_no_ticket_lets_nobody_in() {
    let table = Table::sample("earthdawn");
    for ticket in ["", "0123456789abcdef0123456789abcdef", table.gm.token()] {
        table.stranger().get(&format!("/enter/{ticket}")).refused(403, "expired");
    }
}

#[test]
fn a_downloaded_campaign_holds_no_link_and_comes_back_whole() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    for link in [&table.gm, &ana] {
        link.post("/api/command", json!({ "line": "check ana fishing", "tap": "one" }));
        link.post("/api/command", json!({ "line": "roll 2d6", "tap": "two" })).ok();
    }
    let (log, mut answer) = (table.gm.log(), Vec::new());
    assert_eq!(ana.get("/api/export?name=campaign.rollbook").status, 403);
    table.gm.open("GET", "/api/export?name=campaign.rollbook", &[], b"").read_to_end(&mut answer).unwrap();
    let file = &answer[answer.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4..];
    for link in [&table.gm, &ana, &table.invitation] {
        assert!(!String::from_utf8_lossy(file).contains(link.token()));
    }

    let bring = |bytes: &[u8]| table.gm.send("POST", "/api/import?name=own.rollbook&beside=true", &[], bytes);
    for length in [0, 50, 100, 5_000, file.len() - 4096, file.len() - 1] {
        assert_eq!(bring(&file[..length]).status, 400, "{length}");
    }
    bring(file).ok();
    assert_eq!(table.gm.log(), log);
    assert!(table.path("restored-2.rollbook").exists() && !table.path("restored-3.rollbook").exists());
}

#[test]
fn a_file_of_the_first_format_can_be_brought_in() {
    let (table, folder) = (Table::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/campaign/format-1"));
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|own| own == "rollbook")).collect();
    assert!(!files.is_empty());
    for file in files {
        table.gm.send("POST", "/api/import?name=old.rollbook&beside=true", &[], &std::fs::read(&file).unwrap()).ok();
        std::fs::copy(&file, table.path("opened.rollbook")).unwrap();
        assert_eq!(table.terminal("log --json"), table.terminal("log --json --campaign opened.rollbook"));
    }
}
