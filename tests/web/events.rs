//! Results reaching every screen, once each and in order.

use serde_json::json;

use crate::support::{Event, Table};

fn ids(events: &[Event]) -> Vec<u64> {
    events.iter().filter_map(|event| event.id).collect()
}

#[test]
fn a_check_made_in_the_terminal_reaches_every_screen() {
    let table = Table::sample("earthdawn");
    let mut streams = [&table.gm, &table.seat("Ana"), &table.seat("Bo")].map(|link| link.listen("", &[]).0);
    table.terminal("check bo fishing vs 6 --dice 5,3");
    assert_eq!(streams.each_mut().map(|stream| stream.entry().json()["total"].take()), [8, 8, 8]);
}

#[test]
fn a_stream_resumes_across_a_restart_with_nothing_missed_or_doubled() {
    let mut table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let (mut before, _) = ana.listen("", &[]);
    table.gm.say("party fishing vs 6");
    assert_eq!(before.entry().id, Some(1));
    table.restart(&[]);
    table.gm.say("bo fishing vs 6 --secret");
    table.terminal("check bo fishing vs 6");

    // A browser that reconnects by itself sends the header, and the address that it first had.
    let (mut after, missed) = ana.listen("?after=0", &[("Last-Event-ID", "1")]);
    assert_eq!(ids(&missed), [2, 3, 4]);
    table.gm.say("ana fishing vs 6");
    assert_eq!(after.entry().id, Some(5));
    let entries = table.gm.log().len() as u64;
    assert_eq!(ids(&table.gm.listen("?after=3", &[]).1), Vec::from_iter(4..=entries));
}

#[test]
fn listeners_who_join_in_a_rush_of_checks_get_each_once_and_in_order() {
    const CHECKS: u64 = 450;
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    std::thread::scope(|scope| {
        for round in 0..CHECKS / 3 {
            table.gm.say("party fishing vs 6");
            if round % 35 == 0 {
                scope.spawn(|| {
                    let (stream, first) = ana.listen("?after=0", &[]);
                    let heard = first.into_iter().chain(stream).filter_map(|event| event.id).take(CHECKS as usize);
                    assert!(heard.eq(1..=CHECKS));
                });
            }
        }
    });
}

#[test]
fn a_listener_who_is_ahead_of_the_campaign_is_told_to_reload() {
    let (_, events) = Table::sample("earthdawn").gm.listen("?after=999", &[]);
    assert_eq!(events, [Event { name: "reload".to_owned(), id: None, data: "{}".to_owned() }]);
}

#[test]
fn a_request_reaches_only_its_player_and_a_view_has_no_id() {
    let table = Table::sample("earthdawn");
    let streams = ["Ana", "Bo"].map(|name| table.seat(name).listen("", &[]).0);
    table.gm.say("ask ana fishing vs 6");
    table.gm.say("cyra fishing vs 6");
    let [ana, bo] = streams.map(|mut stream| stream.until_entry());
    assert_eq!((ana[0].name.as_str(), ana[0].id, &ana[0].json()["asked"]["title"]), ("view", None, &json!("Fishing")));
    assert_eq!(bo.len(), 1);
}

#[test]
fn a_tap_that_is_sent_again_rolls_once_even_across_a_restart() {
    let mut table = Table::sample("earthdawn");
    let (ana, bo) = (table.seat("Ana"), table.seat("Bo"));
    let tap = |id: &str| json!({ "words": ["check", "me", "fishing"], "tap": id });
    let answers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| ana.post("/api/command", tap("one")).ok())).map(|sent| sent.join().unwrap())
    });
    table.restart(&[]);
    let again = ana.post("/api/command", tap("one")).ok();
    assert!(answers.iter().all(|answer| *answer == again));
    assert_eq!(ana.log().len(), 1);
    // Another tap, and the same one from another seat, are rolls of their own.
    ana.post("/api/command", tap("two")).ok();
    bo.post("/api/command", tap("one")).ok();
    assert_eq!(ana.log().len(), 3);
}
