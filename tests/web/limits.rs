//! Caps on size, rate and work.

use serde_json::json;

use crate::support::{Answer, Table};

#[test]
fn a_request_that_is_too_large_or_malformed_is_refused_and_records_nothing() {
    let table = Table::sample("earthdawn");
    let (ana, entries) = (table.seat("Ana"), table.gm.log().len());
    assert_eq!(ana.try_line(&"x".repeat(70_000)).status, 413);
    assert_eq!(table.gm.send("POST", "/api/import?name=a.csv", &[], &vec![b'x'; 33 << 20]).status, 413);
    ana.post("/api/command", json!({ "line": "me fishing", "tap": "x".repeat(101) })).refused(400, "at most 100 bytes");
    ana.post("/api/command", json!({ "line": "me fishing", "faces": vec![10; 201] })).refused(400, "at most 200 faces");
    ana.post("/api/command", json!({ "lines": "me fishing" })).refused(400, "unknown field");
    ana.post("/api/command", json!({})).refused(400, "either a `line` or `words`");
    assert_eq!(table.gm.log().len(), entries);
}

#[test]
fn one_link_that_asks_too_fast_is_refused_and_the_others_are_not() {
    let table = Table::sample("earthdawn");
    let (ana, bo) = (table.seat("Ana"), table.seat("Bo"));
    for (hasty, path) in [(&ana, "/part/none"), (&table.stranger(), "/table")] {
        let mut answers = (0..400).flat_map(|_| [(); 50].map(|()| hasty.open("GET", path, &[], b""))).map(Answer::read);
        answers.find(|answer| answer.status == 429).expect("a refusal").refused(429, "is being asked at once");
        bo.say("check me fishing");
    }
}

#[test]
fn heavy_odds_queue_up_to_a_point_and_a_roll_does_not_wait_for_them() {
    let table = Table::sample("earthdawn");
    let (bo, stranger) = (table.seat("Bo"), table.stranger());
    let heavy = json!({ "op": "odds", "expression": "1d1000!>=2+0" }).to_string();
    let mut waiting = Vec::from([(); 16].map(|()| stranger.open("POST", "/api/request", &[], heavy.as_bytes())));
    let mut unanswered = || {
        waiting.retain(|stream| {
            stream.set_nonblocking(true).unwrap();
            stream.peek(&mut [0]).is_err()
        });
        waiting.len()
    };
    // Those that found the queue full are answered first.
    while unanswered() > 8 {
        std::thread::yield_now();
    }
    bo.say("check me fishing");
    assert!(unanswered() > 0, "the roll came after all the odds");
}

#[test]
fn odds_beyond_the_tables_share_of_work_are_refused() {
    let refusal =
        Table::empty().stranger().post("/api/request", json!({ "op": "odds", "expression": "1000d1000kh500" }));
    assert_eq!((refusal.status, &refusal.json()["error"]["kind"]), (400, &json!("limit")));
}

#[test]
fn a_first_page_with_all_its_assets_is_under_150_kb() {
    for (book, name, check) in
        [("earthdawn", "Ana", "fishing"), ("fluid", "Mara", "athletics.climb"), ("immortal", "Sera", "craft")]
    {
        let table = Table::sample(book);
        (0..10).for_each(|_| _ = table.gm.say(&format!("party {check} vs 8")));
        let stranger = table.stranger();
        let rule = stranger.get(&format!("/rules/{book}/{check}"));
        for answer in [table.gm.get(""), table.seat(name).get(""), stranger.get(&format!("/?book={book}")), rule] {
            let (mut texts, mut assets) = (vec![answer.page()], Vec::new());
            let mut weight = 0;
            while let Some(text) = texts.pop() {
                weight += text.len();
                let named = text.split('"').filter_map(|word| {
                    word.strip_prefix("assets/").or(word.strip_prefix("./").filter(|name| name.ends_with(".js")))
                });
                for asset in named {
                    if !assets.iter().any(|known| known == asset) {
                        texts.push(stranger.get(&format!("/assets/{asset}")).page());
                        assets.push(asset.to_owned());
                    }
                }
            }
            assert!(assets.len() >= 4 && weight < 150_000, "{book}: {weight} bytes, with {assets:?}");
        }
    }
}
