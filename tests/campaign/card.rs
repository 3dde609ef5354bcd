//! The check card: clicks and the line that they write, and what it says before anything is rolled.

use rollbook::app::reply::{Card, CardContent, DraftCard, Log, Placing, Watch};
use rollbook::app::{Pick, Request, SeenBy};
use rollbook::{Mend, Value};
use serde_json::json;

use crate::every_rule::{for_every_rule, odds};
use crate::table::Table;

pub fn actor(name: &str) -> Pick {
    Pick::Actor { value: name.into() }
}

pub fn target(name: &str) -> Pick {
    Pick::Target { value: name.into() }
}

pub fn skill(name: &str) -> Pick {
    Pick::Skill { value: name.into() }
}

fn input(name: &str, value: &str) -> Pick {
    Pick::Input { name: name.into(), value: value.into() }
}

impl Table {
    fn card(&self, line: &str, picks: &[Pick]) -> (String, DraftCard) {
        let card: Card = self.get(Request::Card { line: line.into(), picks: picks.to_vec() });
        let CardContent::Check(draft) = card.content else { panic!("{line}: {:?}", card.content) };
        (card.line.trim_end().to_owned(), *draft)
    }
}

#[test]
fn a_click_keeps_all_that_was_typed() {
    let table = Table::with_sample("earthdawn");
    let typed = "ana trad vs grum price=500 +2 --secret --dice 5,4";
    for (pick, line) in [
        (target("Gate Guard"), "ana trad vs 'Gate Guard' +2 price=500 --dice 5,4 --secret"),
        (target("Grum"), "ana trad +2 price=500 --dice 5,4 --secret"),
        (actor("Bo"), "Bo trad vs Grum +2 price=500 --dice 5,4 --secret"),
        (input("bonus", "−1"), "ana trad vs grum -1 price=500 --dice 5,4 --secret"),
        (input("price", ""), "ana trad vs grum +2 --dice 5,4 --secret"),
        (Pick::Seen { value: SeenBy::EveryoneWithNumbers }, "ana trad vs grum +2 price=500 --dice 5,4 --open --show"),
    ] {
        assert_eq!(table.card(typed, &[pick]).0, line);
    }
    let (line, card) = table.card("ana fishing 7", &[actor("Bo")]);
    assert!(line == "Bo fishing 7" && card.check.refusal.is_some(), "{line}");
}

#[test]
fn another_skill_says_what_it_has_no_use_for() {
    let table = Table::with_sample("earthdawn");
    let (line, card) = table.card("ana trading vs grum price=500 +2", &[skill("etiquette")]);
    assert_eq!((&*line, &card.left_out[..]), ("ana etiquette vs Grum +2", &["price 500".to_owned()][..]));
    let (line, card) = table.card("ana trading vs grum", &[Pick::Train { value: true }]);
    assert_eq!((&*line, &card.left_out[..]), ("train ana trading", &["Grum".to_owned()][..]));
}

#[test]
fn training_shows_its_cost_and_date_and_spends_nothing() {
    let table = Table::with_sample("earthdawn");
    let (before, stakes) = (table.export(), table.card("train ana etiquette", &[]).1.check.stakes);
    assert!(stakes[0].result.contains("225 silver") && stakes[0].kept.concat().contains("on day 112"), "{stakes:?}");
    assert!(table.export() == before);
}

#[test]
fn a_physician_has_a_patient_and_an_ailment_each_with_its_chance() {
    let table = Table::with_sample("earthdawn");
    let (line, card) = table.card("", &[actor("Bo"), skill("physician"), target("Ana"), input("difficulty", "flu")]);
    let ailments = card.check.controls.iter().find(|own| own.input.name == "difficulty").unwrap();
    for ((name, _), chance) in ailments.input.names.iter().zip(&ailments.chances) {
        assert_eq!(json!(chance.success.unwrap().0), table.json(&format!("odds bo physician vs {name}"))["success"]);
    }
    assert_eq!(ailments.chances.len(), 7);
    table.scene(&format!("{line} --dice 5,4 => in.difficulty=flu\n show ana => diagnosis=3"));
}

#[test]
fn the_party_is_compared_and_helpers_are_ticked() {
    let table = Table::with_sample("fluid");
    let helper = |name: &str| Pick::Entry { name: "helpers".into(), value: name.into() };
    let (line, card) = table.card("ines search vs 15", &[helper("Mara"), helper("Tomas"), helper("Mara")]);
    assert_eq!(line, "ines search vs 15 helpers=Tomas");
    let (mara, chance) = &card.check.chances[0];
    assert_eq!((&*mara.name, chance.untrained), ("Mara", true));
    assert_eq!(json!(chance.success.unwrap().0), table.json("odds mara search vs 15 helpers=tomas")["success"]);
}

#[test]
fn what_is_missing_is_marked_while_the_rest_is_still_looked_up() {
    let table = Table::with_sample("earthdawn");
    table.scene("add Mule --npc");
    let check = table.card("ana trading vs mule price=x", &[]).1.check;
    let named = |name: &str| check.controls.iter().find(|own| own.input.name == name).unwrap();
    assert!(named("difficulty").is_wanted && named("price").is_wanted);
    assert_eq!((named("rank").placing, &named("rank").value), (Placing::LookedUp, &Value::Whole(4)));
    assert_eq!(named("rank").from, ["Ana's trading"]);
    assert!(matches!(check.refusal.unwrap().mends()[0], Mend::SetField { .. }));
}

#[test]
fn an_amendment_shows_its_result_before_it_is_made() {
    let table = Table::with_sample("earthdawn");
    let entry = table.json("bo fishing vs 9 --dice 4,4")["entry"].as_u64().unwrap();
    let (line, card) = table.card("ana trading", &[Pick::Amend { value: entry }, input("difficulty", "7")]);
    let shown = card.check.result.unwrap();
    assert!(shown.starts_with("Success"));
    assert_eq!(table.json(&line)["explanation"].as_array().unwrap().last().unwrap(), &json!(shown));
}

#[test]
fn plain_words_lead_to_the_checks_that_fit() {
    let table = Table::with_sample("earthdawn");
    for (typed, meant) in [
        ("ana haggles with grum", "Ana trading vs Grum"),
        ("haggle with the gate guard price=20", "Ana trading vs 'Gate Guard' price=20"),
        ("cyra picks the lock", "Cyra lock-picking"),
    ] {
        let card: Card = table.get(Request::Card { line: typed.into(), picks: vec![] });
        let CardContent::Suggestions(found) = card.content else { panic!("{typed}") };
        assert_eq!(found[0].line.trim_end(), meant);
    }
}

/// The check is put on the card a click at a time, and the odds that were asked for are the slow twin.
#[test]
fn every_rules_card_gives_the_odds_of_its_line_and_names_no_command() {
    for_every_rule(2, |table, rule, shape| {
        let check = shape.check(rule);
        let name = |who| table.get::<rollbook::app::reply::Sheets>(Request::Sheets { who }).sheets.remove(0).name;
        let mut picks = vec![actor(&name(check.who.clone())), skill(rule.id())];
        picks.extend(check.with.against.iter().map(|who| target(&name(who.clone()))));
        picks.extend(check.how.subject.clone().map(|value| Pick::Subject { value }));
        let given = check.with.inputs.iter().filter(|(_, value)| !value.is_null());
        picks.extend(given.map(|(name, value)| input(name, &value.to_string())));
        let (line, card) = table.card("", &picks);
        match (&card.check.refusal, odds(table, &check)) {
            (Some(refusal), asked) => {
                let shown = refusal.for_page();
                assert!(asked.is_err(), "{line}: {shown}");
                assert!(["`--", "`rollbook", "`set", "`wait"].iter().all(|typed| !shown.contains(typed)), "{shown}");
            }
            (None, asked) => {
                assert!(card.check.odds.as_ref().is_none_or(|own| Ok(json!(own)) == asked), "{line}: {asked:?}");
                assert!(card.check.stakes.iter().all(|stake| stake.chance < 0.2 || !stake.result.is_empty()), "{line}");
            }
        }
        assert!(card.check.controls.len() == rule.describe().inputs.len(), "{line}");
        assert!(table.answer(&line).is_err() || card.check.refusal.is_none() || rule.throws_dice(), "{line}");
        true
    });
}

#[test]
fn in_play_lists_what_alters_a_roll_and_the_wait_to_the_next_end() {
    let table = Table::with_sample("earthdawn");
    table.scene("remember attitude grum ana hostile\n remember knocked_down bo --for 90m\n note Limps --on bo\n wait 10m\n undo");
    let Watch { in_play, .. } = table.get(Request::InPlay);
    assert_eq!(Vec::from_iter(in_play.memories.iter().map(|own| own.name.as_str())), ["knocked_down"]);
    assert_eq!((in_play.notes.len(), in_play.redo.unwrap().0), (1, 10));
    table.run(Request::wait(in_play.next_due.unwrap().0)).unwrap();
    table.scene("show => clock=day 1, 01:30 | !knocked");
}

#[test]
fn the_log_is_searched_a_page_at_a_time_with_none_dropped_or_repeated() {
    let table = Table::with_sample("earthdawn");
    (0..40).for_each(|_| table.scene("bo fishing vs 6\n ana fishing vs 6\n bo research vs 6"));
    for (words, who, count) in
        [("", None, 126), ("FISHING", Some("bo"), 41), ("research bo", None, 41), ("dragon", None, 0)]
    {
        let (mut next, mut found) =
            (Some(Request::SearchLog { words: words.into(), who: who.map(Into::into), before: None }), vec![]);
        while let Some(request) = next {
            let page: Log = table.get(request);
            found.extend(page.entries.iter().rev().map(|entry| entry.entry));
            next = page.next;
        }
        assert!(found.len() == count && found.is_sorted_by(|one, other| one > other), "{words}: {found:?}");
    }
}
