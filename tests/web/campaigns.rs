//! Starting, switching, importing and exporting, and the pages that need no campaign.

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Table, each};

#[test]
fn a_first_start_offers_every_game_and_makes_no_campaign_until_one_is_chosen() {
    let table = Table::empty();
    assert_eq!(table.gm.get("").page().matches("Sample party").count(), 3);
    table.gm.try_line("wait 1h").refused(400, "no campaign is open yet");
    table.gm.post("/api/start", json!({ "book": "chess" })).refused(400, "chess");
    assert!(!table.path("campaign.rollbook").exists());
    table.gm.post("/api/start", json!({ "book": "fluid" })).ok();
    assert!(table.gm.get("").page().contains("Who is playing?"));
    assert!(table.invitation.get("").page().contains("No seat is offered yet"));
}

#[test]
fn every_sample_character_can_roll_each_of_their_trained_skills() {
    for book in ["earthdawn", "fluid", "immortal"] {
        let table = Table::sample(book);
        let seats = table.invitation.get("/api/seats").ok();
        assert_eq!(each(&seats["seats"], "name").len(), 3);
        for name in each(&seats["seats"], "name") {
            let player = table.seat(name.as_str().unwrap());
            let skills = player.get("/api/skills").ok()["skills"].take();
            let ranks: Vec<_> = each(&skills, "rank").iter().map(|rank| rank.as_i64().unwrap()).collect();
            assert!(ranks.iter().rev().is_sorted() && ranks[2] > 0, "{name}: {ranks:?}");
            for skill in
                skills.as_array().unwrap().iter().filter(|skill| skill["rank"] != 0 && !skill["dice"].is_null())
            {
                // The list is of all that may be tried. The game may still forbid one at this moment.
                let rolled = player.try_line(&format!("check me {}", skill["skill"].as_str().unwrap())).json();
                assert!(rolled["entries"][0]["by"][0] == *name || rolled["error"]["kind"] == "forbidden", "{rolled}");
            }
        }
    }
}

#[test]
fn a_skill_list_has_each_trained_skill_once() {
    for (book, name, trained) in [
        ("earthdawn", "Ana", "Trading Conversation Seduction Etiquette Legends"),
        ("earthdawn", "Bo", "Fishing Artisan Craftsman Physician Research"),
        ("fluid", "Tomas", "Athletics Sneak Survival Acrobatics Intimidate"),
        ("immortal", "Wren", "Gymnastics Search Stealth Lore"),
    ] {
        let mut skills = Table::sample(book).seat(name).get("/api/skills").ok()["skills"].take();
        skills.as_array_mut().unwrap().retain(|skill| skill["rank"] != 0);
        let mut families = each(&skills, "family");
        families.dedup();
        assert_eq!(families, Vec::from_iter(trained.split(' ')));
    }
}

#[test]
fn another_campaign_keeps_the_game_masters_link_and_has_its_own_players() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let (stream, _) = ana.listen("", &[]);
    let started = table.gm.post("/api/start", json!({ "book": "fluid", "sample": true })).ok();
    assert_eq!(started["file"], "fluid-2.rollbook");
    assert_eq!(stream.last().unwrap().name, "reload");
    assert_eq!((ana.get("").status, &table.gm.get("/api/state").ok()["book"]), (401, &json!("fluid")));
    table.gm.post("/api/start", json!({ "file": "../campaign.rollbook" })).refused(400, "no campaign of that name");
    table.gm.post("/api/start", json!({ "file": "campaign.rollbook" })).ok();
    assert_eq!(ana.get("/api/state").ok()["name"], "Ana");
}

#[test]
fn sheets_and_whole_campaigns_come_back_from_their_exports() {
    let table = Table::sample("earthdawn");
    table.gm.say("ana conversation vs grum --dice 5,4");
    for (name, remembers) in [("sheets.csv", false), ("campaign.json", true)] {
        let exported = table.gm.get(&format!("/api/export?name={name}")).page();
        let copy = Table::empty();
        copy.gm.post("/api/start", json!({ "book": "earthdawn" })).ok();
        copy.gm.send("POST", &format!("/api/import?name={name}"), &[], exported.as_bytes()).ok();
        let [before, after] = [&table, &copy].map(|table| table.gm.get("/api/sheet?who=grum").ok());
        assert_eq!((&before["sheet"], &before["npc"]), (&after["sheet"], &after["npc"]));
        assert_eq!(before["remembered"] == after["remembered"], remembers);
    }
    table.gm.send("POST", "/api/import?name=a.csv", &[], b"name,fishing\nZed,lots\n").refused(400, "lots");
    table.gm.get("/api/sheet?who=zed").refused(400, "nobody is called");
}

#[test]
fn a_house_rule_gets_its_form_odds_and_button_from_its_book_alone() {
    let folder = TempDir::new().unwrap();
    let book = r#"
book "Our Table"
extends earthdawn

## Keep things in the air.
rule juggling "Juggling" {
  open input rank: 0..10 = 0 "Ranks in Acrobatics" from actor.acrobatics
  use skill_step('dexterity')
  input balls: 3..9 = 3 "How many balls"
  input flaming: flag "They are on fire"
  use test_against(balls + (if flaming then 4 else 0))
  example rank=2 attribute=5 dice 4 => success=true
}
"#;
    std::fs::create_dir(folder.path().join("ours")).unwrap();
    std::fs::write(folder.path().join("ours/book.rules"), book).unwrap();
    let table = Table::in_folder(folder, &["--books", "ours"]);
    let page = table.stranger().get("/rules/ours/juggling?rank=2&attribute=5&balls=7").page();
    for piece in [r#"name="balls" value="7""#, r#"name="flaming" type="checkbox""#, "to succeed"] {
        assert!(page.contains(piece), "{piece}");
    }
    table.gm.post("/api/start", json!({ "book": "ours" })).ok();
    table.gm.say("add Zed dexterity=12 acrobatics=2");
    assert!(table.seat("Zed").get("").page().contains("Juggling"));
}
