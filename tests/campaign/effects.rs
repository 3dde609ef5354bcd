//! What a rule remembers: exact numbers, the ends of ranges, and the order in which timers fall due.

use proptest::prelude::*;

use crate::seeded::for_any;
use crate::table::Table;

const BOOK: &str = r#"
book "Ours"
rest 6 hours

sheet "Body" {
  hp: 0..10 = 5
  gold: decimal = 0
  stage: 0..9 = 0
}

rule third "Third" { remember actor.gold += 1/3; succeed 'paid' }
rule hoard "Hoard" { remember actor.gold += 1000; succeed 'paid' }
rule poison "Poison" { remember actor.hp -= 3 after 1 hour; succeed 'poisoned' }
rule slow-ruin "Slow Ruin" { remember actor.hp = 1 after 2 days; succeed 'cursed' }
rule quick-mend "Quick Mend" { remember actor.hp = 9 after 1 day; succeed 'blessed' }
rule vigor "Vigor" { remember actor.hp += 4 for 30 hours; succeed 'blessed' }

rule brawl "Brawl" {
  total = roll(d10)
  remember actor.hp -= total
  succeed 'hurt'
}

rule fever "Fever" {
  input stage: 0..9 from actor.stage
  remember actor.stage += 1 after 1 day then fever if stage < 3
  succeed 'ill'
}
"#;

fn table() -> Table {
    let table = Table::with_book(&BOOK.replace("; ", "\n"));
    table.scene("add Ana");
    table
}

#[test]
fn a_third_stays_a_third_however_much_is_added() {
    table().scene(
        "ana third
        ana hoard
        ana third
        ana third
        show ana => gold=1001
        undo
        undo
        undo
        export @sheets.csv
        import @sheets.csv
        ana hoard => !Not kept
        ana third
        ana third
        show ana => gold=1001
        set ana gold-=1/3 => refused | such as 2 or 0.5",
    );
}

#[test]
fn a_delayed_effect_stops_at_the_end_of_the_range_and_says_so() {
    table().scene(
        "ana poison
        ana poison
        wait 2h => stops at 0
        show ana => hp=0
        wait 1h => !stops",
    );
}

#[test]
fn a_check_counts_whatever_its_dice_show() {
    table().scene(
        "ana brawl --dice 9 => total=9 | stops at 0
        show ana => hp=0
        undo
        ana brawl --dice 2 => !stops
        show ana => hp=3",
    );
}

#[test]
fn effects_fall_due_in_the_order_of_the_clock() {
    table().scene("ana slow-ruin\n ana quick-mend\n wait 3d\n show ana => hp=1");
}

#[test]
fn a_timer_runs_the_rule_that_follows_it_and_one_undo_takes_it_all_back() {
    table().scene("ana fever\n wait 9d\n show ana => stage=3\n undo\n show ana => stage=0");
}

#[test]
fn a_rest_is_as_long_as_the_book_says() {
    table().scene("wait rest => day 1, 06:00");
}

#[test]
fn a_long_wait_equals_its_pieces() {
    let rule = prop::sample::select(&["poison", "slow-ruin", "quick-mend", "vigor", "fever", "third"]);
    let steps = prop::collection::vec((rule, 0..20), 1..7);
    for_any(40, (steps, prop::collection::vec(1..40, 2..6)), |(steps, pieces)| {
        let [whole, in_pieces] = [vec![pieces.iter().sum()], pieces].map(|waits: Vec<i32>| {
            let table = table();
            steps.iter().for_each(|(rule, hours)| table.scene(&format!("ana {rule}\n wait {}m", 60 * hours + 1)));
            waits.iter().for_each(|hours| table.scene(&format!("wait {hours}h")));
            table.json("show ana")
        });
        assert_eq!(whole, in_pieces);
    });
}
