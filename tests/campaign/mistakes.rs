//! Undoing and amending.

use proptest::prelude::*;

use crate::scene::scenes;
use crate::seeded::for_any;
use crate::table::Table;
use crate::{earthdawn, fluid, immortal};

scenes! {
    after earthdawn::OPENING;

    an_undone_entry_stays_in_the_log_and_its_consequences_go: "
        check ana trading vs grum --dice 2 => entry=8
        undo => of=8
        log --last 2 => \"undone\":true
        check ana trading vs grum --dice 2
        undo 8 => refused | already been taken back";

    undo_can_be_repeated_back_to_the_first_entry: "
        undo
        undo
        undo
        undo
        undo
        undo => of=2
        undo => refused | no entry is left
        undo 1 => refused | cannot be undone";

    an_earlier_entry_can_be_undone_if_nothing_used_it: "
        check ana flirting vs grum --dice 12,11 => entry=8
        check ana fishing vs 5 --dice 5
        undo 8
        show ana => smitten=null | food_days=1";

    a_refusal_names_the_later_entry_that_used_it: "
        check ana physician vs bo difficulty=flu --dice 7 => entry=8
        check bo effect recovery --dice 5 => entry=9
        undo 8 => refused | entry 9 (Bo: Effect Test)
        amend 8 difficulty=9 => refused | entry 9
        undo 9
        undo 8";

    an_amendment_keeps_the_dice_and_redoes_the_consequences: "
        check ana fishing vs 9 --dice 7 => success=false
        amend vs 7 => total=7 | food_days=1
        amend vs 3 => total=7 | food_days=2
        show ana => food_days=2
        undo
        show ana => food_days=1
        undo
        show ana => food_days=0
        luck ana => /0/dice/0/thrown=1";

    an_amendment_is_not_a_second_daily_try: "
        check ana trading vs grum --dice 4 => outcome=loss
        amend difficulty=4 => paused=true
        again --dice 2 => outcome=even";

    an_amendment_that_changes_the_dice_asks_for_a_new_roll: "
        check ana fishing vs 9 --dice 7
        amend +2 => refused | from d12 to d8 + d6 | new roll
        amend +2 --anew --dice 5,4 => total=9 | success=true
        show ana => food_days=1";

    undoing_a_step_goes_back_to_the_pause: "
        check ana trading vs grum --dice 6
        again --dice 2 => paused=false
        undo
        again --dice 6 => percent=10";

    undoing_a_wait_brings_back_what_ended: "
        check ana conversation vs grum --dice 6
        wait 1h
        undo
        show grum => attitude=friendly";

    a_redo_brings_back_the_dice_and_the_consequences: "
        check ana fishing vs 9 --dice 7
        amend vs 3
        undo
        undo
        redo => Redone: entry 8
        log --recap => Failure | !Success
        redo => Redone: entry 9
        show ana => food_days=2
        log --recap => Success | !Failure
        redo => refused | nothing is left
        undo => of=9
        log --recap => Failure | !Success";

    an_undo_cannot_be_redone_once_something_else_is_done: "
        check ana fishing vs 5 --dice 7
        undo
        wait 1h
        redo => refused | until something else";

    a_redo_tells_players_no_more_than_they_knew: "
        check ana fishing vs 5 --secret --dice 2
        undo
        redo
        log --recap => !Fishing
        reveal 8
        undo 8
        redo
        log --recap => Fishing
        undo 8
        log --recap => !Fishing";

    a_game_without_fate_has_no_reroll: "
        check ana fishing vs 9 --dice 7
        reroll => refused | has no re-roll";
}

#[test]
fn amendments_add_up() {
    Table::after(fluid::OPENING).scene(
        "check kit diplomacy vs guard +1 --dice 4,4 => total=11
        amend +6 => total=17 | outcome=friendly
        amend -7 => total=10 | outcome=indifferent
        show guard => attitude=null
        show kit => attempts=1",
    );
}

const ANY_GAME: &str = "wait round|wait 5m|wait 1d|wait 2months|wait encounter|wait rest|again|stop|again --all|reveal|\
    amend +2|amend vs 3|amend -1 --anew|reroll|add Newcomer|rename A Other|remove B|set A npc=true|ask A check vs 5|answer A";

/// In the commands, `A` and `B` are any two of the names.
fn any_commands_can_be_undone_and_redone(opening: &str, names: &'static [&str], own: &'static str) {
    let one_of = |commands: &'static str| prop::sample::select(commands.split('|').collect::<Vec<_>>());
    let name = || prop::sample::select(names);
    let line = (prop_oneof![1 => one_of(ANY_GAME), 2 => one_of(own)], name(), name()).prop_map(|(command, a, b)| {
        let words = command.split(' ').map(|word| match word {
            "A" => a,
            "B" => b,
            other => other,
        });
        words.collect::<Vec<_>>().join(" ")
    });
    let most_made = std::cell::Cell::new(0);
    for_any(8, prop::collection::vec(line, 1..120), |lines| {
        let table = Table::after(opening);
        let (before, entries) = (table.state(), table.log().len());
        lines.iter().for_each(|line| _ = table.answer(line));
        let made = table.log().len() - entries;
        let now = || (table.state(), table.json("log --recap"));
        let played = now();
        for _ in 0..2 {
            table.scene(&"undo\n".repeat(made));
            assert_eq!(table.state(), before);
            table.scene(&"redo\n".repeat(made));
            assert_eq!(now(), played);
        }
        most_made.set(most_made.get().max(made));
    });
    assert!(most_made.get() > 25, "nearly every command was refused");
}

#[test]
fn any_earthdawn_commands_can_be_undone_and_redone() {
    let own = "check A trading vs B|check A seduction vs B|check A conversation vs B --secret|check party hunting vs 5|\
        check A acrobatics vs B|check A physician vs B difficulty=4|check A effect recovery|train A fishing|\
        set A silver+=100|remember attitude A B loyal --for 1h|forget knocked_down A|check A forgery --on writ --blind";
    any_commands_can_be_undone_and_redone(earthdawn::OPENING, &["ana", "ana", "bo", "grum"], own);
}

#[test]
fn any_fluid_commands_can_be_undone_and_redone() {
    let own = "check A diplomacy vs B|check A bluff vs B --secret|check A power components=3|check A bind vs B|\
        check A acrobatics.escape|check A hold-breath|check party survival|check A tumble damage=9|check A bribe vs B|\
        check A long-term-care vs B|check A repair-damage damage=20 --on cart|set campaign ties=succeed";
    any_commands_can_be_undone_and_redone(fluid::OPENING, &["kit", "lou", "guard"], own);
}

#[test]
fn any_immortal_commands_can_be_undone_and_redone() {
    let own = "check A seduce.befriend vs B|check A scare vs B|check A grab vs B|check A distract vs B --secret|\
        check A attack vs B|check A guard.fall height=30|check A impersonate imitating=jon|train A seduce|reroll|\
        check A resist-illness vs 12 hours=1 --on flu|check A fight-illness --on flu|check party group-locate vs 9";
    any_commands_can_be_undone_and_redone(immortal::OPENING, &["ila", "jon", "ogre"], own);
}
