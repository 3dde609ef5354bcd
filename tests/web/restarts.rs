//! Links and campaigns across restarts, and beside other tables.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded::for_any;
use crate::support::{Link, Table, each, rollbook};

fn change(table: &Table, request: Value) -> Value {
    table.gm.post("/api/seats", request).ok()
}

fn link(table: &Table, token: &Value) -> Link {
    table.gm.with_path(format!("/t/{}", token.as_str().unwrap()))
}

fn take_up_invitation(table: &mut Table) {
    let address = table.gm.get("/api/seats").ok()["invitation"].take();
    table.invitation = link(table, &json!(address.as_str().unwrap().split_once("/t/").unwrap().1));
}

fn start(table: &mut Table, body: Value) {
    table.gm.post("/api/start", body).ok();
    take_up_invitation(table);
}

fn with_second_campaign() -> Table {
    let mut table = Table::sample("earthdawn");
    start(&mut table, json!({ "book": "fluid", "sample": true }));
    table
}

#[test]
fn a_restart_comes_back_to_the_campaign_that_was_played_and_so_does_the_terminal() {
    let mut table = with_second_campaign();
    let mara = table.seat("Mara");
    table.restart(&[]);
    assert_eq!(table.announced["campaign"], "fluid-2.rollbook");
    assert_eq!(mara.get("/api/state").ok()["name"], "Mara");
    assert!(
        table.terminal("show").contains("Mara") && table.terminal("show --campaign campaign.rollbook").contains("Ana")
    );
}

#[test]
fn a_page_that_was_made_for_one_campaign_never_acts_on_another() {
    let mut table = Table::sample("earthdawn");
    let stamp = table.gm.post("/api/command", json!({ "request": { "do": "latest" } })).ok()["campaign"].take();
    assert!(table.gm.get("").page().contains(&format!(r#"data-campaign="{stamp}""#)));
    let undo = |table: &Table| table.gm.post(&format!("/api/command?campaign={stamp}"), json!({ "line": "undo" }));
    start(&mut table, json!({ "book": "earthdawn", "sample": true }));
    table.restart(&[]);
    let entries = table.gm.log();
    undo(&table).refused(400, "another campaign");
    table.gm.get(&format!("/part/log?campaign={stamp}")).refused(400, "another campaign");
    assert_eq!(table.gm.listen(&format!("?after=0&campaign={stamp}"), &[]).1[0].name, "reload");
    assert_eq!(table.gm.log(), entries);
    start(&mut table, json!({ "file": "campaign.rollbook" }));
    undo(&table).ok();
}

#[test]
fn new_links_revokes_those_of_every_campaign() {
    let mut table = Table::sample("earthdawn");
    let old = [table.seat("Ana"), table.invitation.clone(), table.gm.clone()];
    start(&mut table, json!({ "book": "fluid" }));
    table.restart(&["--new-links"]);
    start(&mut table, json!({ "file": "campaign.rollbook" }));
    assert_eq!(old.map(|link| link.get("").status), [401; 3]);
}

#[test]
fn a_second_table_on_one_campaign_is_refused_and_points_to_the_first() {
    let table = with_second_campaign();
    let mara = table.seat("Mara");
    for options in [&["--new-links"][..], &["--campaign", "./fluid-2.rollbook"]] {
        let second = rollbook(&table.folder).args(["serve", "--port", "0"]).args(options).output().unwrap();
        let said = String::from_utf8(second.stderr).unwrap().replace('\n', "");
        assert!(!second.status.success() && said.contains(&format!("{}{}", table.gm.host, table.gm.path)), "{said}");
    }
    assert_eq!(mara.get("").status, 200);
}

#[test]
fn a_revoked_player_cannot_come_back_by_the_invitation() {
    let table = Table::sample("earthdawn");
    table.seat("Ana");
    let invitation = link(&table, &change(&table, json!({ "do": "revoke", "name": "Ana" }))["invitation"]);
    let take = json!({ "do": "take", "name": "Bo" });
    assert_eq!([&table.invitation, &invitation].map(|link| link.post("/api/seats", take.clone()).status), [401, 200]);
}

#[test]
fn an_imported_character_has_no_seat_until_it_is_offered() {
    let table = Table::sample("earthdawn");
    table.gm.send("POST", "/api/import?name=a.csv", &[], b"name,fishing\nLich,9\n").ok();
    table.gm.say("set grum npc=false");
    for (link, path) in [(&table.invitation, ""), (&table.invitation, "/api/seats"), (&table.seat("Ana"), "/api/seats")]
    {
        let page = link.get(path).page();
        assert!(page.contains("Cyra") && !page.contains("Lich") && !page.contains("Grum"), "{page}");
    }
    table.invitation.post("/api/seats", json!({ "do": "take", "name": "Lich" })).refused(400, "nobody in the party");
    table.invitation.post("/api/seats", json!({ "do": "offer", "name": "Lich", "offered": true })).refused(403, "only");
    change(&table, json!({ "do": "offer", "name": "Lich", "offered": true }));
    assert_eq!(table.seat("Lich").get("/api/state").ok()["name"], "Lich");
}

#[test]
fn a_copy_under_another_name_has_links_of_its_own() {
    let mut table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    std::fs::copy(table.path("campaign.rollbook"), table.path("sunday.rollbook")).unwrap();
    start(&mut table, json!({ "file": "sunday.rollbook" }));
    assert_eq!(ana.get("").status, 401);
    std::fs::rename(table.path("campaign.rollbook"), table.path("tuesday.rollbook")).unwrap();
    start(&mut table, json!({ "file": "tuesday.rollbook" }));
    assert_eq!(ana.get("").status, 200);
}

#[test]
fn a_link_works_from_a_header_and_its_page_has_an_address_with_no_secret() {
    let table = Table::sample("earthdawn");
    let (stranger, bearer) = (table.stranger(), format!("Bearer {}", table.gm.token()));
    assert_eq!(stranger.send("GET", "/table", &[("Authorization", &bearer)], b"").page(), table.gm.get("").page());
    assert_eq!(stranger.send("GET", "/api/state", &[("Authorization", "Bearer 0")], b"").status, 401);
    assert!(!stranger.get("/table").page().contains("Ana"));
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Play,
    Seat,
    Revoke,
    RenewOwn,
    RenewInvitation,
    Switch,
    Kill,
    NewLinks,
    /// The file is copied aside, or else that copy is put back.
    Copy,
}

/// What has been handed out and shown.
#[derive(Default)]
struct Model {
    revoked: Vec<Link>,
    /// By file: Ana's link, the entries that were shown, and the copy with those that it holds.
    seats: BTreeMap<usize, Link>,
    shown: [Vec<Value>; 2],
    copies: BTreeMap<usize, (Vec<u8>, usize)>,
    open: usize,
}

const FILES: [&str; 2] = ["campaign.rollbook", "earthdawn-2.rollbook"];

impl Model {
    fn take(&mut self, step: Step, table: &mut Table) {
        match step {
            Step::Play => self.shown[self.open].push(table.gm.say("ana fishing vs 6")),
            Step::Seat => _ = self.seats.entry(self.open).or_insert_with(|| table.seat("Ana")),
            Step::Revoke => {
                change(table, json!({ "do": "revoke", "name": "Ana" }));
                self.revoked
                    .extend(self.seats.remove(&self.open).into_iter().flat_map(|ana| [ana, table.invitation.clone()]));
            }
            Step::RenewOwn => {
                let renewed = link(table, &change(table, json!({ "do": "renew-own" }))["token"]);
                self.revoked.push(std::mem::replace(&mut table.gm, renewed));
            }
            Step::RenewInvitation => {
                change(table, json!({ "do": "renew-invitation" }));
                self.revoked.push(table.invitation.clone());
            }
            Step::Switch => {
                self.open = 1 - self.open;
                start(table, json!({ "file": FILES[self.open] }));
            }
            Step::Kill => {
                let _unanswered = table.gm.open("POST", "/api/command", &[], br#"{"line": "bo fishing vs 6"}"#);
                table.restart(&[]);
            }
            Step::NewLinks => {
                self.revoked.extend(
                    std::mem::take(&mut self.seats).into_values().chain([table.gm.clone(), table.invitation.clone()]),
                );
                table.restart(&["--new-links"]);
            }
            Step::Copy => match (table.path(FILES[self.open]), self.copies.remove(&self.open)) {
                (path, None) => {
                    _ = self.copies.insert(self.open, (std::fs::read(path).unwrap(), self.shown[self.open].len()))
                }
                (path, Some((bytes, shown))) => {
                    std::fs::write(path, bytes).unwrap();
                    self.shown[self.open].truncate(shown);
                }
            },
        }
        take_up_invitation(table);
    }
}

#[test]
fn no_revoked_link_ever_works_again_and_no_shown_entry_is_lost() {
    use Step::*;
    let steps = [Play, Play, Seat, Seat, Revoke, RenewOwn, RenewInvitation, Switch, Switch, Kill, NewLinks, Copy];
    for_any(6, prop::collection::vec(prop::sample::select(steps.to_vec()), 25), |steps| {
        let (mut table, mut model) = (Table::sample("earthdawn"), Model { open: 1, ..Model::default() });
        start(&mut table, json!({ "book": "earthdawn", "sample": true }));
        for step in steps {
            model.take(step, &mut table);
            assert!(model.revoked.iter().all(|link| link.get("/api/seats").status == 401), "{step:?}");
            assert!(model.seats.get(&model.open).is_none_or(|ana| ana.get("/api/state").status == 200), "{step:?}");
            let log = table.gm.log();
            assert!(model.shown[model.open].iter().all(|entry| log.contains(entry)), "{step:?}");
            assert_eq!(
                each(&table.gm.get("/api/seats").ok()["seats"], "free")[0],
                !model.seats.contains_key(&model.open)
            );
        }
    });
}
