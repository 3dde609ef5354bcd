//! A player's buttons do what they showed, or nothing.

use rollbook::Refusal;
use rollbook::app::reply::Watch;
use rollbook::app::{Call, Player, Request, Seat};
use serde_json::{Value as Json, json};

use crate::table::Table;

/// The first of a sample party.
struct Phone(Table, Seat);

impl Phone {
    fn at(book: &str, overrules: bool) -> Self {
        Self(Table::with_sample(book), Seat::Player(Player { character: 1, edits: false, overrules }))
    }

    fn send(&self, request: Json) -> Result<Json, String> {
        let reply = self.0.app.run(self.1, serde_json::from_value::<Request>(request).unwrap());
        reply.map(|reply| json!(reply)).map_err(|refusal| json!(Refusal::from(&refusal)).to_string())
    }

    fn get(&self, what: &str) -> Json {
        self.send(json!({ "do": what })).unwrap()
    }

    #[track_caller]
    fn is_refused(&self, request: Json, words: &str) {
        let (before, refusal) = (self.0.export(), self.send(request).unwrap_err());
        assert!(refusal.contains(words) && self.0.export() == before, "{refusal}");
    }

    fn button(&self, skill: &str) -> Json {
        let skills = self.send(json!({ "do": "skills", "who": "me" })).unwrap();
        skills["skills"].as_array().unwrap().iter().find(|own| own["skill"] == skill).unwrap().clone()
    }
}

fn check(skill: &str, with: Json) -> Json {
    json!({ "do": "check", "who": "me", "skill": skill, "with": with })
}

#[test]
fn a_tap_answers_only_the_request_that_it_showed() {
    let ana = Phone::at("earthdawn", false);
    for gone in ["answer ana", "answer ana --cancel", "undo"] {
        ana.0.scene("ask ana etiquette vs grum");
        let shown = ana.get("show")["asked"]["number"].clone();
        ana.0.scene(&format!("{gone}\n ask ana bribery vs grum"));
        ana.is_refused(json!({ "do": "answer", "who": "me", "number": shown }), "nothing was rolled");
        ana.0.scene("answer ana --cancel");
    }
}

#[test]
fn requests_queue_and_each_is_undone_by_itself() {
    let ana = Phone::at("earthdawn", false);
    ana.0.scene("ask party fishing vs 6\n ask ana etiquette vs grum\n ask ana tracking vs 5\n undo 8");
    let view = ana.get("show");
    assert_eq!([&view["asked"]["title"], &view["queued"][0]["title"]], ["Fishing", "Tracking"]);
    let told = ana.send(json!({ "do": "answer", "who": "me", "number": view["queued"][0]["number"] })).unwrap();
    assert_eq!(told["entries"][0]["title"], "Ana: Tracking");
    ana.0.scene("answer party => Ana: Fishing | Cyra: Fishing\n answer ana => refused | no roll");
    (0..20).for_each(|_| ana.0.scene("ask ana fishing vs 6"));
    ana.0.scene("ask ana fishing vs 6 => refused | 20 requests waiting");
}

#[test]
fn a_re_roll_is_offered_with_its_cost_on_the_last_check_alone() {
    let sera = Phone::at("immortal", false);
    sera.0.scene("set sera fate_points=2\n sera craft vs 20 --dice 3");
    let last = sera.get("last-check");
    assert_eq!(last["rerolls"], json!([{ "kind": null, "cost": "1 of your 2 fate points" }]));
    for (since, refusal) in [
        ("sera lore vs 20 --blind --dice 3", "no longer your last check"),
        ("wait 3d", "time has passed"),
        ("set sera fate_points=0", "no Fate Point is left"),
    ] {
        sera.0.scene("sera craft vs 20 --dice 3");
        let reroll = json!({ "do": "reroll", "entry": sera.get("last-check")["number"] });
        sera.0.scene(since);
        assert_eq!(sera.get("last-check")["rerolls"], json!([]), "{since}");
        sera.is_refused(reroll, refusal);
        sera.is_refused(json!({ "do": "reroll" }), "");
    }
    sera.0.scene("set sera fate_points=2\n sera craft vs 20 --dice 3");
    let reroll = json!({ "do": "reroll", "entry": sera.get("last-check")["number"] });
    sera.send(reroll.clone()).unwrap();
    sera.is_refused(reroll, "no longer your last check");
    sera.send(check("craft", json!({}))).unwrap();
    sera.is_refused(json!({ "do": "reroll" }), "until the game master has judged it");
    sera.0.scene("show sera => fate_points=1");
}

#[test]
fn a_second_undo_takes_back_nothing_more() {
    let ana = Phone::at("earthdawn", true);
    ana.0.scene("ana fishing vs 6\n ana tracking vs 6");
    let undo = json!({ "do": "undo", "entry": ana.get("last-check")["number"] });
    ana.send(undo.clone()).unwrap();
    ana.is_refused(undo, "no longer your last check");
    ana.is_refused(json!({ "do": "undo" }), "taken back already");
}

#[test]
fn again_goes_on_only_from_the_step_that_it_showed() {
    let ana = Phone::at("earthdawn", false);
    ana.0.scene("ana trading vs grum --dice 9,7");
    let shown = ana.get("show")["paused"]["number"].clone();
    ana.0.scene("again --dice 9,7");
    ana.is_refused(json!({ "do": "again", "entry": shown }), "gone on meanwhile");
    assert!(ana.0.run(Request::Stop { who: None, entry: Some(7) }).is_err());
}

#[test]
fn a_player_aims_only_at_those_in_sight() {
    let ana = Phone::at("earthdawn", false);
    ana.0.scene("add Spy --npc social_defense=5\n add Thug --npc social_defense=5\n here spy --unseen");
    assert_eq!(ana.get("show")["here"], json!(["Gate Guard", "Grum"]));
    let refusals = ["Spy", "Thug", "Nobody"].map(|name| ana.send(check("conversation", json!({ "against": [name] }))));
    assert!(refusals[0].is_err() && refusals.iter().all(|other| *other == refusals[0]));
    ana.is_refused(check("conversation", json!({ "against": [{ "character": 4 }] })), "whom you see here");
    let told = ana.send(check("conversation", json!({ "against": ["grum"] }))).unwrap();
    assert!(told["entries"][0]["title"] == "Ana: Conversation vs Grum" && told["entries"][0]["success"].is_boolean());
    ana.0.run(Request::EndScene).unwrap();
    ana.is_refused(check("conversation", json!({ "against": ["grum"] })), "whom you see here");
}

#[test]
fn one_stage_of_a_seduction_is_the_stage_that_has_been_reached() {
    let ana = Phone::at("earthdawn", false);
    assert_eq!(ana.button("seduction.stage")["needs_target"], true);
    ana.is_refused(check("seduction.stage", json!({})), "needs a target");
    ana.0.scene("ana seduction.stage vs grum --dice 5,4 => outcome=advanced");
    ana.send(check("seduction.stage", json!({ "against": ["Grum"] }))).unwrap();
    ana.0.scene("log --last 1 => Intriguing Conversation");
}

#[test]
fn a_player_makes_the_choices_that_the_book_gives_and_no_others() {
    let ana = Phone::at("earthdawn", false);
    let choices = || ana.send(json!({ "do": "choices", "skill": "talent.taunt" })).unwrap()["inputs"].clone();
    ana.0.scene("set ana talent.taunt=3 talent_attribute.taunt=charisma");
    assert_eq!(choices(), json!([]));
    ana.0.scene("set ana karma_die=d6 karma_points=1");
    assert_eq!(choices()[0]["name"], "spend_karma");
    ana.is_refused(check("talent.taunt", json!({ "inputs": { "karma": "d20" } })), "has not let you");
    ana.0.scene("ask ana taunt vs 9");
    ana.send(json!({ "do": "answer", "who": "me", "inputs": { "spend_karma": true } })).unwrap();
    ana.0.scene("show ana => karma_points=0");
    assert_eq!(choices(), json!([]));
}

#[test]
fn a_reason_that_is_no_secret_is_told_and_any_other_is_shown_to_the_game_master() {
    let ana = Phone::at("earthdawn", false);
    ana.0.scene("ana trading vs grum --all\n remember hunts ana 9 --secret");
    ana.is_refused(check("trading", json!({ "against": ["Grum"] })), "have had theirs; it is free again at midnight");
    assert!(ana.0.get::<Watch>(Request::InPlay).withheld.is_empty() && ana.button("hunting")["barred"].is_null());
    ana.is_refused(check("hunting", json!({})), "the game master has been shown why");
    assert!(ana.0.get::<Watch>(Request::InPlay).withheld[0].cause.contains("two hunts"));
    ana.0.scene("remember hunts ana 9");
    assert!(ana.0.get::<Watch>(Request::InPlay).withheld.is_empty());
    assert!(ana.button("hunting")["barred"].as_str().unwrap().contains("two hunts"));
}

#[test]
fn undoing_a_reveal_leaves_the_check_as_players_knew_it() {
    let ana = Phone::at("earthdawn", false);
    let standing = || {
        let story = ana.send(json!({ "do": "story", "range": { "after": 0 } })).unwrap()["entries"].take();
        let story = story.as_array().unwrap();
        let is_void =
            |told: &&Json| story.iter().any(|other| other["voids"].as_array().unwrap().contains(&told["number"]));
        Vec::from_iter(story.iter().filter(|told| !is_void(told)).map(|told| told["steps"].clone()))
    };
    ana.0.scene("ana fishing vs 6 --dice 3");
    let open = standing();
    ana.0.scene("reveal");
    let revealed = standing();
    for (line, expected) in [("undo", &open), ("redo", &revealed), ("undo", &open), ("reveal 7", &revealed)] {
        ana.0.scene(line);
        assert_eq!(&standing(), expected, "{line}");
    }
    assert_ne!(open, revealed);
}

#[test]
fn a_tap_that_comes_too_late_rolls_nothing() {
    struct Noon;
    impl rollbook::app::World for Noon {
        fn now(&self) -> u64 {
            43_200
        }

        fn entropy(&self) -> rollbook::Result<[u8; 32]> {
            Ok([0; 32])
        }
    }
    let app = rollbook::app::App::new(rollbook::Library::new(), None, Noon);
    let new = Request::New { book: "fluid".into(), settings: Default::default(), sample: true, beside: false };
    app.run(Seat::GameMaster, new).unwrap();
    let tap = |expires| {
        app.run(Seat::GameMaster, Call { expires: Some(expires), tap: Some("a".into()), ..Request::EndScene.into() })
    };
    assert!(tap(43_199).unwrap_err().to_string().contains("held up"));
    // Once it has been done, its answer is given however late it is asked for again.
    assert_eq!(json!(tap(43_200).unwrap()), json!(tap(0).unwrap()));
}
