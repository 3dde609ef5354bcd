//! Finding a rule, and what its page and its files hold.

use serde_json::json;

use crate::support::{Table, each};

/// Model-labelled: what someone at the table might say, and the rule that it means.
const PHRASES: [(&str, &[(&str, &str)]); 3] = [
    ("earthdawn", &[("haggling", "trading"), ("fake a letter", "forgery"), ("pay off the guard", "bribery")]),
    (
        "fluid",
        &[
            ("sneak past guard", "sneak.move-silently"),
            ("scale the wall", "athletics.climb"),
            ("clmb", "athletics.climb"),
        ],
    ),
    (
        "immortal",
        &[("pick a lock", "machinery"), ("poison?", "vitality.resist-contaminant"), ("tell a lie", "bluff.deceive")],
    ),
];

#[test]
fn in_a_campaign_every_front_end_searches_its_game_and_finds_the_rule_among_the_first_three() {
    for (book, phrases) in PHRASES {
        let table = Table::sample(book);
        for (phrase, rule) in phrases {
            let (query, id) = (phrase.replace(' ', "+"), json!(format!("{book}/{rule}")));
            let found = table.stranger().get(&format!("/api/rules?q={query}")).ok();
            let ids = each(&found["rules"], "id");
            assert!(ids.iter().take(3).any(|own| **own == id), "{phrase}: {ids:?}");
            assert!(ids.iter().all(|own| own.as_str().unwrap().starts_with(book)));
            assert_eq!(table.terminal(&format!("rules {phrase} --json")).parse::<serde_json::Value>().unwrap(), found);
            assert_eq!(table.gm.try_line(&format!("rules {phrase}")).ok(), found);
            assert!(table.stranger().get(&format!("/?q={query}")).page().contains(&format!("rules/{book}/{rule}/\"")));
        }
    }
}

#[test]
fn a_search_can_name_its_book_or_take_in_all_and_a_mistyped_skill_offers_what_it_finds() {
    let table = Table::sample("earthdawn");
    assert!(table.terminal("rules fluid scale the wall").contains("fluid/athletics.climb"));
    assert!(table.stranger().get("/?q=climb&everywhere=true").page().contains("rules/fluid/athletics.climb/"));
    assert_eq!(table.stranger().get("/api/rules").ok()["rules"].as_array().unwrap().len(), 242);
    table.gm.try_line("check ana counterfeiting").refused(400, "earthdawn/forgery");
}

#[test]
fn every_rule_opens_on_a_table_whose_inputs_change_something() {
    let table = Table::empty();
    for id in each(&table.stranger().get("/api/rules").ok()["rules"], "id") {
        let page = table.stranger().get(&format!("/rules/{}", id.as_str().unwrap())).page();
        assert!(!page.contains(r#"<div class="complaint">"#), "{id}");
        let found = page.split("id=\"found\"").nth(1).unwrap().split("</section>").next().unwrap();
        assert!(found.contains("figures shaded") && !found.contains("changes nothing"), "{id}: {found}");
        let placeholders = page.split("placeholder=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        assert_eq!(placeholders.filter(|text| text.contains(['(', '_'])).collect::<Vec<_>>(), [""; 0], "{id}");
    }
}

#[test]
fn each_question_downloads_what_the_terminal_gives() {
    let table = Table::empty();
    let (rule, inputs) = ("earthdawn/fishing", "attribute=6 difficulty=6");
    for (file, asked, typed) in [
        ("table", "table.columns=-&to.rank=4", "rank=0..4"),
        ("need", "need.target=80%25", "--lowest rank --target 80%"),
        ("totals", "rank=3", "rank=3"),
        ("compare", "rank=3&other.rank=5", "rank=3 --versus rank=5"),
    ] {
        let get = |ending| {
            table.stranger().get(&format!("/rules/{rule}/{file}.{ending}?{}&{asked}", inputs.replace(' ', "&")))
        };
        assert_eq!(get("csv").page(), table.terminal(&format!("odds {rule} {inputs} {typed} --csv")), "{file}");
        assert!(get("svg").page().starts_with("<svg xmlns"));
    }
}

#[test]
fn a_curve_never_slopes_across_a_total_that_cannot_occur() {
    let table = Table::empty();
    for view in ["exactly", "at-least", "at-most"] {
        let chart = table.stranger().get(&format!("/dice/odds.svg?e=2*5d6&e=3*4d6&view={view}")).page();
        let curves = chart.split("<path d=\"").filter(|path| path.contains("fill=\"none\""));
        let curves: Vec<_> = curves.map(|path| path.split('"').next().unwrap()).collect();
        assert!(curves.len() > 2 && curves.iter().all(|curve| !curve.contains('L')), "{view}: {curves:?}");
    }
}
