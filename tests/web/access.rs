//! Links, what each may do, and what the table refuses of anyone.

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Table, each, rollbook};

const GAME_MASTERS_OWN: [(&str, &str); 13] = [
    ("GET", "/part/in-play"),
    ("GET", "/part/others"),
    ("GET", "/part/attitudes"),
    ("GET", "/part/seated"),
    ("GET", "/part/settings"),
    ("GET", "/part/log"),
    ("GET", "/part/links"),
    ("GET", "/part/memories"),
    ("GET", "/part/remember?memory=attitude"),
    ("GET", "/api/preview?line=ana"),
    ("GET", "/api/export?name=campaign.json"),
    ("POST", "/api/import?name=sheets.csv"),
    ("POST", "/api/start"),
];

const ANY_SEATS: [(&str, &str); 9] = [
    ("GET", "/part/luck?who=Ana"),
    ("GET", "/api/state"),
    ("GET", "/api/sheet?who=Ana"),
    ("GET", "/api/skills?who=Ana"),
    ("GET", "/api/luck?who=Ana"),
    ("GET", "/api/log"),
    ("GET", "/api/recap"),
    ("GET", "/api/events"),
    ("POST", "/api/command"),
];

#[test]
fn each_link_reaches_only_what_is_its_own() {
    let table = Table::sample("earthdawn");
    let (ana, guess) = (table.seat("Ana"), table.gm.with_path(format!("/t/{:032}", 0)));
    let body = br#"{"line":"check me fishing"}"#;
    for (method, path) in GAME_MASTERS_OWN {
        assert_eq!(ana.send(method, path, &[], body).status, 403, "{path}");
    }
    for (method, path) in GAME_MASTERS_OWN.into_iter().chain(ANY_SEATS) {
        assert_eq!(table.invitation.send(method, path, &[], body).status, 403, "{path}");
        assert_eq!(guess.send(method, path, &[], body).status, 401, "{path}");
    }
    assert_eq!([guess.get("").status, guess.get("/api/seats").status], [401, 401]);
}

#[test]
fn with_no_token_there_is_no_campaign_data() {
    let table = Table::sample("earthdawn");
    let stranger = table.stranger();
    for path in ["/", "/?q=cyra+grum", "/dice", "/rules/earthdawn/trading", "/api/rules", "/t/", "/api/state"] {
        let body = stranger.get(path).body;
        assert!(!body.contains("Cyra") && !body.contains("Grum") && !body.contains("/t/"), "{path}");
    }
    let invited = table.invitation.get("").page() + &table.invitation.get("/api/seats").body;
    assert!(invited.contains("Cyra") && !invited.contains("Grum"));
}

#[test]
fn a_seat_is_taken_once_and_an_npc_has_none() {
    let table = Table::sample("earthdawn");
    let (ana, take) = (table.seat("Ana"), |name| json!({ "do": "take", "name": name }));
    assert!(ana.token().len() == 32 && ana.token() != table.seat("Bo").token());
    table.invitation.post("/api/seats", take("ana")).refused(400, "that seat is taken");
    let [npc, nobody] = ["Grum", "Zed"].map(|name| table.invitation.post("/api/seats", take(name)));
    assert_eq!((npc.status, npc.body), (400, nobody.body));
    ana.post("/api/seats", take("Cyra")).refused(403, "only the game master");
    assert_eq!(each(&table.invitation.get("/api/seats").ok()["seats"], "free"), [false, false, true]);
    assert!(!ana.get("/api/seats").body.contains("/t/"));
}

#[test]
fn revoking_a_link_ends_its_open_streams_too() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let streams = [&ana, &table.gm].map(|link| link.listen("", &[]).0);
    table.gm.post("/api/seats", json!({ "do": "revoke", "name": "Ana" })).ok();
    table.gm.post("/api/seats", json!({ "do": "renew-invitation" })).ok();
    let renewed = table.gm.post("/api/seats", json!({ "do": "renew-own" })).ok();
    table.gm.with_path(format!("/t/{}", renewed["token"].as_str().unwrap())).say("ana fishing vs 6");
    for stream in streams {
        assert_eq!(stream.map(|event| event.name).filter(|name| name != "seats").collect::<Vec<_>>(), ["reload"]);
    }
    for link in [&ana, &table.gm, &table.invitation] {
        link.get("").refused(401, "no longer");
    }
}

#[test]
fn links_outlast_a_restart_unless_new_ones_are_asked_for() {
    let mut table = Table::sample("earthdawn");
    let links = [table.seat("Ana"), table.gm.clone(), table.invitation.clone()];
    table.restart(&[]);
    assert_eq!(links.each_ref().map(|link| link.get("").status), [200; 3]);
    table.restart(&["--new-links"]);
    assert_eq!(links.map(|link| link.get("").status), [401; 3]);
}

#[test]
fn a_character_who_becomes_an_npc_takes_their_seat_with_them() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let (stream, _) = ana.listen("", &[]);
    table.gm.say("set ana npc=true");
    assert_eq!(stream.map(|event| event.name).collect::<Vec<_>>(), ["reload"]);
    for path in ["", "/api/sheet", "/api/log"] {
        ana.get(path).refused(400, "no longer in the party");
    }
}

#[test]
fn a_player_overrules_and_edits_only_once_allowed() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let overruling = ["check me fishing --seed 1", "check me fishing vs 2", "check me fishing --force", "undo"];
    overruling.iter().chain(&["set me fishing=9"]).for_each(|line| ana.try_line(line).refused(403, "has not let you"));
    table.allow("Ana", true, false);
    ana.say("set me fishing=9");
    assert_eq!(ana.get("/api/sheet").ok()["sheet"]["fishing"], 9);
    ana.try_line("undo").refused(403, "has not let you");
    table.allow("Ana", false, true);
    overruling.iter().for_each(|line| _ = ana.say(line));
    ana.try_line("set me fishing=1").refused(403, "has not let you");
}

#[test]
fn even_a_trusted_player_acts_only_as_their_own_character() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    table.allow("Ana", true, true);
    table.gm.say("ask bo fishing vs 6");
    table.gm.say("here grum --leave");
    let entries = table.gm.log().len();
    for line in ["bo fishing", "party fishing", "answer bo", "set bo fishing=1", "stop bo"] {
        ana.try_line(line).refused(400, "only as their own character");
    }
    for line in ["wait 1h", "reveal", "amend +2", "add Zed", "remove grum", "me fishing --secret"] {
        ana.try_line(line).refused(403, "only the game master");
    }
    ana.try_line("set campaign a=1").refused(403, "only the game master");
    ana.try_line("set me npc=true").refused(400, "only the fields of their sheet");
    ana.try_line("undo").refused(400, "no check that stands");
    for name in ["grum", "zzzz"] {
        ana.try_line(&format!("me flirting vs {name}")).refused(400, "only the game master may name a target");
    }
    assert_eq!(table.gm.log().len(), entries);
}

#[test]
fn no_export_or_log_holds_a_token() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    ana.post("/api/command", json!({ "line": "check me fishing", "tap": "one" })).ok();
    let paths = ["/api/export?name=campaign.json", "/api/export?name=sheets.csv", "/api/recap", "/api/log"];
    let saved = paths.map(|path| table.gm.get(path).page()).into_iter().chain([table.terminal("log --json")]);
    for text in saved {
        assert!(text.contains("Ana"));
        assert!([&ana, &table.gm, &table.invitation].iter().all(|link| !text.contains(link.token())));
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let mut table = Table::sample("earthdawn");
    let wait = |table: &Table, header: (&str, &str)| {
        table.gm.send("POST", "/api/command", &[header], br#"{"line":"wait 1h"}"#).status
    };
    let (own, local) = (format!("http://{}", table.gm.host), format!("localhost:{}", table.gm.port()));
    let public = [("Host", "table.example"), ("Origin", "https://table.example")];
    let foreign = [("Host", "127.0.0.1:1"), ("Origin", "null"), ("Origin", "http://table.example")];
    for options in [&[][..], &["--lan"]] {
        table.restart(options);
        assert_eq!([("Origin", own.as_str()), ("Host", &local)].map(|header| wait(&table, header)), [200; 2]);
        public.iter().chain(&foreign).for_each(|&header| assert_eq!(wait(&table, header), 403, "{header:?}"));
    }
    table.restart(&["--public-url", "https://Table.example:443/"]);
    assert_eq!(public.map(|header| wait(&table, header)), [200; 2]);
    assert_eq!(foreign.map(|header| wait(&table, header)), [403; 3]);
    assert!(table.gm.get("/api/seats").ok()["invitation"].as_str().unwrap().starts_with("https://table.example/t/"));
}

#[test]
fn a_public_url_with_a_path_and_a_port_in_use_are_refused() {
    let table = Table::empty();
    for (options, words) in
        [(["0", "https://table.example/rpg"], "no path"), ([table.gm.port(), "https://a.example"], "--port")]
    {
        let folder = TempDir::new().unwrap();
        let output =
            rollbook(&folder).args(["serve", "--port", options[0], "--public-url", options[1]]).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}

#[test]
fn every_answer_carries_the_security_headers() {
    let table = Table::sample("earthdawn");
    let stranger = table.stranger();
    let foreign = stranger.send("GET", "/", &[("Host", "other.example")], b"");
    for answer in [table.gm.get(""), table.gm.get("/api/log"), stranger.get("/nowhere"), stranger.get("/dice"), foreign]
    {
        for header in [
            "content-security-policy: default-src 'none'; script-src 'self'; style-src 'self';",
            "frame-ancestors 'none'",
            "referrer-policy: strict-origin",
            "cache-control: no-store",
            "x-content-type-options: nosniff",
        ] {
            assert!(answer.head.contains(header), "{header} is not in {}", answer.head);
        }
    }
}

#[test]
fn names_and_notes_stay_text() {
    const NAME: &str = r#"<img src=x onerror="a()">"#;
    let table = Table::sample("earthdawn");
    let words = |words: &[&str]| table.gm.post("/api/command", json!({ "words": words })).ok();
    words(&["rename", "ana", NAME]);
    let player = table.seat(NAME);
    words(&["check", NAME, "trading", "vs", "grum", "--on", NAME, "--dice", "9,7"]);
    words(&["ask", NAME, "fishing", "vs", "6", "--on", NAME]);
    let typed = "%3Cimg+src%3Dx%3E";
    let pages = ["", "/part/links", "/part/memories"].map(|path| table.gm.get(path)).into_iter().chain([
        player.get(""),
        table.invitation.get(""),
        table.stranger().get(&format!("/?q={typed}")),
        table.stranger().get(&format!("/dice?e={typed}")),
        table.stranger().get(&format!("/rules/earthdawn/fishing?rank={typed}")),
        table.stranger().get("/rules/earthdawn/%3Cimg%20src=x%3E"),
    ]);
    let events = [&table.gm, &player].map(|link| format!("{:?}", link.listen("?html&after=0", &[]).1));
    for text in pages.map(|answer| answer.body).chain(events) {
        assert!(text.contains("&lt;") && !text.to_lowercase().contains("<img src=x"), "{text}");
    }
}
