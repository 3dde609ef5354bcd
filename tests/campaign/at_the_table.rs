//! Money, plain dice, asked groups, and what a table's own book can make the clock do.

use rollbook::app::{Player, Seat};
use serde_json::{Value as Json, json};

use crate::scene::scenes;
use crate::table::Table;
use crate::{earthdawn, fluid, immortal};

scenes! {
    after earthdawn::OPENING;

    a_price_is_paid_once_and_only_when_it_is_settled: "
        check ana trading vs grum price=200 --dice 6
        stop => Ana pays Grum 190 silver
        show ana => silver=500
        settle => Settled
        show ana => silver=310
        settle => refused | nothing is left
        undo
        wait encounter
        settle => refused | nothing is left";

    no_purse_goes_under_nothing_unless_it_is_forced: "
        give ana bo 501 => refused | only 500
        give ana bo 0 => refused | above 0
        give ana ana 5 => refused | themselves
        give ana party 0.5
        show bo => silver=0.5
        give bo ana 2 --force
        show bo => silver=-1.5";

    a_later_step_of_a_procedure_is_amended_with_its_dice: "
        check ana trading vs grum price=200 --dice 6
        again --dice 4 => outcome=even
        amend vs 4 => percent=10 | paused=true
        undo
        show => /paused/0=null";

    a_checks_own_time_passes_with_it: "
        check ana hunting vs 5 --dice 9 --wait => it is day 1, 04:00
        check ana hunting vs 5 --dice 9
        show => clock=day 1, 04:00";

    a_number_that_bears_on_nothing_is_remarked_on: "
        set ana talent.melee=3 => bears on nothing until `talent_attribute.melee`";
}

#[test]
fn an_import_remarks_on_a_number_that_bears_on_nothing() {
    let table = Table::after("new earthdawn");
    table.write("party.csv", "Name,Talent (Melee)\nAna,3");
    table.scene("import @party.csv => bears on nothing until `talent_attribute.melee`");
}

fn as_player(table: &Table, character: u32, line: &str) -> Json {
    json!(table.app.run_line(Seat::Player(Player { character, edits: false, overrules: false }), line).unwrap())
}

#[test]
fn plain_dice_from_any_seat_go_into_the_story() {
    let table = Table::after(earthdawn::OPENING);
    table.scene("roll 2d6+3 --log --dice 4,5 => total=12\n roll 2d6 --dice 1,1");
    as_player(&table, 2, "roll d20 --log");
    table.scene("log --recap => The game master rolls | Bo rolls");
    assert_eq!(as_player(&table, 1, "log")["entries"].as_array().unwrap().len(), 2);
}

#[test]
fn a_check_that_is_asked_of_the_party_stays_one_check() {
    Table::after(immortal::OPENING).scene(
        "ask party perform.ensemble
        answer ila --seed 1 => actors=Ila,Jon
        show => /asked/0=null",
    );
}

#[test]
fn watchers_throw_once_for_all_who_were_asked_to_hide() {
    Table::after(fluid::OPENING).scene(
        "ask kit,lou hide vs guard
        answer kit --dice 4,4,8,7 => success=false
        answer lou --dice 4,4 => success=false",
    );
}

#[test]
fn a_roll_that_waits_to_be_judged_decides_nothing() {
    let table = Table::after(fluid::OPENING);
    let before = table.state();
    let told = as_player(&table, 1, "check me diplomacy --dice 8,8").to_string();
    assert!(!told.contains("attitude") && !told.contains("helpful"), "{told}");
    assert_eq!(table.state(), before);
    table.scene("amend vs guard => attitude toward Kit");
}

const WEARY: &str = r#"
book "Ours"

sheet "Self" {
  exhaustion: 0..6 = 0
}

memory cursed(who): flag "{who} is cursed"

rule march "March" {
  remember actor.exhaustion += 1
  remember cursed(actor) = true
  succeed 'done'
}
"#;
const RECOVERY: &str = r#"
event recovery "Recovery" after rest while actor.exhaustion > 0 {
  remember actor.exhaustion -= 1
}
"#;

#[test]
fn a_book_of_ones_own_lowers_exhaustion_at_each_rest() {
    Table::with_book(&format!("{WEARY}{RECOVERY}")).scene(
        "add Ana exhaustion=4
        wait 3d --no-rest
        show ana => exhaustion=4
        wait 3d => 3 rests
        show ana => exhaustion=1
        wait 12months
        show ana => exhaustion=0",
    );
}

#[test]
fn a_memory_that_a_newer_book_ends_is_over_at_its_next_occasion() {
    let table = Table::with_book(WEARY);
    table.scene("add Ana\n ana march\n wait 30d\n wait 1h\n show ana => cursed=true");
    table.use_book(&WEARY.replace("is cursed\"", "is cursed\" until midnight"));
    table.scene("wait 22h\n show ana => cursed=true\n wait 1h\n show ana => cursed=null");
}
