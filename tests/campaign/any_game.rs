//! A book of one's own gets the whole table, whatever it calls its inputs, and so does a character of any name.

use rollbook::app::reply::{Card, Entries, Skills, Source, Verdicts};
use rollbook::app::{CheckRequest, Request};
use serde_json::json;

use crate::card::{actor as actor_pick, skill, target as target_pick};
use crate::table::Table;

const OWN_NAMES: &str = r#"
book "Ours"

sheet "Skills" {
  climb: 0..5 = 0
}

rule climb "Climb" {
  input rating: 0..5 from actor.climb
  input dc: number
  input edge: number = 0
  total = roll(d20) + rating + edge
  succeed 'success' if total >= dc
  fail 'failure'
}
"#;
const ROLES: &str = "role rank = rating\nrole difficulty = dc\nrole bonus = edge\n";

fn buttons(table: &Table) -> usize {
    table.get::<Skills>(Request::Skills { who: "ana".into() }).skills.iter().filter(|skill| skill.rank == 2).count()
}

fn notes(table: &Table) -> String {
    json!(table.get::<Verdicts>(Request::TestBooks { books: vec!["ours".into()] }))["books"][0]["notes"].to_string()
}

#[test]
fn a_book_that_names_its_roles_has_buttons_a_number_to_beat_and_a_bonus() {
    let table = Table::with_book(&format!("{OWN_NAMES}{ROLES}"));
    table.scene(
        "add Ana climb=2
        ana climb vs 12 +2 --dice 8 => total=12 | success=true | in.dc=12 | in.edge=2
        amend vs 13 => success=false
        odds ana climb vs 13 => /total/mean=12.5",
    );
    assert_eq!(buttons(&table), 1);
    assert!(!notes(&table).contains("role"), "{}", notes(&table));
}

#[test]
fn a_book_that_does_not_is_told_what_it_lacks() {
    let table = Table::with_book(OWN_NAMES);
    table.scene(
        "add Ana climb=2\n ana climb vs 12 => refused | no number to beat\n ana climb dc=9 +2 => refused | no bonus",
    );
    assert_eq!(buttons(&table), 0);
    for role in ["role rank", "role difficulty", "role bonus"] {
        assert!(notes(&table).contains(role), "{}", notes(&table));
    }
}

#[test]
fn the_template_of_a_new_book_lacks_nothing() {
    let Source { source } = Table::empty().get(Request::Template { book: "ours".into(), extends: None });
    let table = Table::with_book(&source);
    table.scene("add Ana climb=2\n ana climb vs 9 +2 --dice 2,3 => total=9 | success=true");
    assert_eq!(buttons(&table), 1);
}

#[test]
fn any_name_works_in_a_request_and_in_the_line_that_is_written_for_it() {
    for name in [
        "undo",
        "wait",
        "Ask",
        "-x",
        "--secret",
        "Gate Guard",
        "d6",
        "vs",
        "help",
        "T'skrang \"Tall\"",
        "Grum, the “Trader”",
        "a=b",
    ] {
        let table = Table::after("new earthdawn\n add Ana charisma=8 social_defense=5");
        let fields = [("charisma", 8), ("social_defense", 5)].into_iter().collect();
        if table.run(Request::Add { name: name.into(), fields, npc: false }).is_err() {
            assert_eq!(name, "vs", "only the grammar's own word is no name");
            continue;
        }
        for ([actor, target], [acting, aimed_at]) in [([1, 2], ["Ana", name]), ([2, 1], [name, "Ana"])] {
            let mut check = CheckRequest::new(actor, "flirting");
            check.with.against.push(target.into());
            let mut line = String::new();
            for pick in [actor_pick(acting), skill("flirting"), target_pick(aimed_at)] {
                line = table.get::<Card>(Request::Card { line, picks: vec![pick] }).line;
            }
            let pressed = json!(table.get::<Entries>(Request::Check(check)).entries[0]);
            table.scene("undo");
            let typed = table.json(&line);
            assert_eq!([&typed["actors"], &typed["targets"]], [&pressed["actors"], &pressed["targets"]], "{line}");
            assert_eq!(pressed[if actor == 2 { "actors" } else { "targets" }], json!([name]));
        }
        table.run(Request::Rename { who: 2.into(), name: "Lady Vell".into() }).unwrap();
        table.scene("show lady => name=Lady Vell");
    }
}
