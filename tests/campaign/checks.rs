//! Sheets, names, the clock and procedures.

use crate::earthdawn::OPENING;
use crate::scene::scenes;

scenes! {
    after OPENING;

    a_number_that_nobody_gave_is_asked_for_by_name: "
        add Mule --npc
        check ana trading vs mule => refused | Mule's `social_defense` is not known
        check ana trading => refused | `vs NAME` or `vs 6`
        check bo conversation => refused | `vs NAME` or `vs 6`
        check mule fishing vs 5 => refused | `perception_step`
        check bo fishing vs 5 --dice 3 => in.rank=0";

    the_explanation_says_where_each_number_came_from: "
        check ana flirting vs grum --dice 3 => rank 3 (Ana's flirting) | difficulty 5 (Grum's social defense)
        check ana flirting vs 7 --dice 3 => vs 7 is the difficulty";

    an_explicit_input_overrules_the_sheet_and_the_memory: "
        check ana trading vs grum rank=1 difficulty=9 --dice 2 => step=5 | difficulty_number=9
        check ana trading vs grum traded_today=false --dice 2";

    a_bare_number_is_always_a_new_task: "
        check ana trading vs 7 --dice 2
        check ana trading vs 7 --dice 2";

    a_unique_beginning_will_do_in_any_letter_case: "
        check AN FISH vs 5 --dice 3 => rule=earthdawn/fishing | actors=Ana
        check ana handling vs gr --dice 3 => rule=earthdawn/animal-handling
        set bo CHA=16 knowl.old_kaers=2
        check bo kaers vs 5 --dice 3 => in.rank=2
        show bo => charisma=16";

    an_ambiguous_beginning_lists_the_choices: "
        add Anders
        check an fishing vs 5 => refused | Ana or Anders
        check ana tra vs 5 => refused | tracking | trading
        set ana tra=2 => refused | tracking or trading";

    names_may_have_spaces_accents_and_apostrophes: r#"
        add "Zoë d'Arc" charisma=8
        add "Old Tom" social_defense=6 --npc
        check "zoe d’arc" flirting vs "OLD TOM" --dice 3 => actors=Zoë d'Arc | targets=Old Tom
        check zoe "d'arc" flirting vs old tom --dice 3 => actors=Zoë d'Arc | targets=Old Tom
        odds zoe flirting vs old tom => rule=earthdawn/flirting
        add "ZOE D'ARC" => refused | already someone"#;

    a_name_that_commands_would_misread_is_refused: "
        add party => refused
        add 12 => refused
        add a/b => refused
        add 'Eve\u{1b}[2J' => refused | control character";

    memories_follow_a_new_name_and_leave_with_their_character: "
        remember attitude grum ana friendly
        rename grum 'Old Grum'
        show ana => Old Grum's attitude toward Ana
        remove old
        show ana => attitude=null
        add Grum
        show grum => attitude=null";

    a_value_out_of_range_changes_nothing: "
        set ana fishing=5 hunting=11 => refused | from 0 to 10
        set ana fishing+=8 => refused
        set ana fishing+=1 silver-=0.5 hunting=
        show ana => fishing=4 | silver=499.5 | hunting=0";

    the_game_master_can_set_a_memory_for_a_time: "
        remember attitude grum ana hostile
        remember attitude grum ana loyal --for 2h
        wait 119m
        show grum => attitude=loyal
        wait 1m => back to hostile";

    only_waiting_moves_the_clock: "
        check ana hunting vs 5 --dice 3 => It takes 4 hours
        show => clock=day 1, 00:00
        wait 1d 2h => day 2, 02:00
        wait 01:30 => day 3, 01:30
        wait tomorrow => day 4, 08:00
        wait morning => day 5, 08:00
        wait evening => day 5, 18:00
        wait 8:30 PM => day 5, 20:30
        wait 12am => day 6, 00:00
        wait 12pm => day 6, 12:00
        wait 13pm => refused | not a time
        wait soon => refused | not a time";

    a_procedure_shows_its_chance_and_ends_where_it_is_stopped: "
        check ana trading vs grum price=200 --dice 6 => paused=true | The price stands at 190
        show => /paused/0/entry=8 | \"chance\":0.666666
        check ana seduction vs grum => refused | in the middle
        again --dice 6 => paused=true
        stop => final_price=180 | paused=false
        again => refused | no procedure";

    a_procedure_can_be_run_to_its_end: "
        check ana trading vs 2 --all --seed 1 => paused=false
        check ana trading vs 2 --dice 6 => paused=true
        again --all --dice 6,6 => percent=15";

    two_waiting_procedures_are_told_apart_by_name: "
        set bo trading=3
        check party trading vs 5 --dice 6,7
        stop => refused | Ana and Bo
        stop bo => actors=Bo
        stop => actors=Ana";

    a_procedure_whose_target_has_left_remembers_nothing_of_them: "
        check ana seduction vs grum --dice 5,9,9
        remove grum
        again --dice 12,2 => refused | no procedure
        show ana => attitude=null";

    a_partys_check_is_all_or_nothing: "
        check party fishing vs 5 --dice 6 => refused
        show ana => food_days=0";

    odds_are_looked_up_like_a_check_and_leave_no_entry: "
        odds ana flirting vs grum => \"success\":0.666666
        add Cy => entry=8";

    the_log_can_be_kept_to_one_character: "
        check ana flirting vs grum --dice 3
        check bo fishing vs 5 --dice 3
        log grum => Flirting | !Fishing";
}
