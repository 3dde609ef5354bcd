//! All that the Target Roll game remembers. Everyone throws 2d8.

use crate::scene::scenes;

pub const OPENING: &str = "
    new fluid
    add Kit skills=2 physical=1 physical_defense=4 hit_points=20 max_hit_points=20 wealth=4
    add Lou skills=1 hit_points=5 max_hit_points=20
    add Guard skills=1 wealth=8 --npc";

scenes! {
    after OPENING;

    a_fall_leaves_one_prone_for_the_encounter: "
        check kit keep-footing damage=8 --dice 3,3
        check lou jump feet=10 --dice 5,5
        show kit => prone=true
        show lou => prone=true
        wait encounter
        show kit => prone=null";

    a_tumble_costs_hit_points_and_is_tried_once_a_fall: "
        check kit tumble damage=10 --on pit --dice 3,3 => damage_taken=6
        show kit => hit_points=14
        check kit tumble damage=10 --on pit --dice 3,3 => refused | round ends";

    a_knot_holds_until_it_is_escaped: "
        check kit bind vs lou --dice 3,3 => total=14
        check lou acrobatics.escape --dice 5,5 => in.recorded=14 | success=false
        check lou acrobatics.escape --dice 7,7 => success=true
        show lou => bound=null";

    a_grapple_and_a_catch_allow_one_try_a_round: "
        check kit escape-grapple vs guard --dice 2,2,7,7
        check kit escape-grapple vs guard --dice 2,2,7,7 => refused
        check kit catch vs 10 --on cliff --dice 2,2
        check kit catch vs 10 --on cliff --dice 2,2 => refused
        wait round
        check kit escape-grapple vs guard --dice 2,2,7,7";

    a_swimmer_is_underwater_until_a_success: "
        check kit athletics.swim vs 15 --dice 1,2
        show kit => underwater=true
        check kit athletics.swim vs 10 --dice 7,7
        show kit => underwater=null";

    breath_runs_out_a_check_at_a_time: "
        check kit hold-breath --dice 7,7 => paused=true
        again --dice 2,2 => outcome=drowning
        show kit => drowning=true";

    fatigue_grows_from_swim_to_swim_until_a_rest: "
        check kit swim-hours hours=1 --dice 2,2 => outcome=fatigued
        check kit swim-hours hours=1 --dice 2,2 => outcome=exhausted
        wait 1d --no-rest
        show kit => fatigue=exhausted
        wait rest
        show kit => fatigue=null";

    a_bad_hook_slips_after_its_rounds: "
        check kit grappling-hook vs 15 --dice 1,2,2 => slips_after=2 | secret=true
        wait round => !hook
        wait round => Kit's grappling hook comes loose";

    a_failed_bluff_makes_the_target_suspicious_and_cannot_be_retried: "
        check kit bluff vs guard --on password --dice 2,2,7,7
        show guard => suspicious=true
        check kit bluff vs guard --on password --dice 7,7,2,2 => refused
        wait encounter
        check kit bluff vs guard --on orders --dice 7,7,2,2 => success=true";

    a_feint_serves_the_next_attack_on_that_target: "
        check kit feint vs guard --dice 7,7,2,2
        check kit check vs lou attack difficulty=10 --dice 4,4 => total=8
        check kit check vs guard attack difficulty=10 --dice 4,4 => total=10
        check kit check vs guard attack difficulty=10 --dice 4,4 => total=8";

    a_hand_of_cards_is_played_once: "
        check kit gamble vs guard,lou --on hand --dice 7,7,2,2,3,3 => outcome=won
        check kit gamble vs guard,lou --on hand --dice 7,7,2,2,3,3 => refused";

    a_rigged_device_fails_on_time: "
        check kit disable vs 10 device=sabotage delayed delay_in=minutes --on winch --dice 7,7,3
        wait 2m => !winch
        wait 1m => The rigged winch fails";

    a_repair_takes_up_the_damage_that_was_left: "
        check kit repair-damage damage=12 --on cart --dice 8,8,2,3 => paused=true
        stop => remaining=7
        check kit repair-damage --on cart --dice 8,8,4,4 => in.damage=7 | outcome=repaired
        show --memories => !cart";

    a_jury_rig_holds_until_a_repair_or_the_end_of_the_scene: "
        check kit jury-rig vs 10 --on cart --dice 7,7
        check kit jury-rig vs 10 --on pump --dice 7,7
        check kit devices.repair vs 10 --on pump --dice 7,7
        wait encounter => cart | !pump";

    diplomacy_moves_an_attitude_for_good_and_is_tried_once: "
        check kit diplomacy vs guard --dice 7,7 => outcome=friendly
        check kit diplomacy vs guard --dice 7,7 => refused
        wait 4w
        check kit diplomacy vs guard --dice 7,7 => in.attitude=friendly";

    a_negotiation_is_final_unless_it_ties: "
        check kit negotiate vs guard --dice 3,3,3,4
        check kit negotiate vs guard --dice 3,3,7,7
        check kit negotiate vs guard --dice 3,3,7,7 => refused";

    first_aid_stops_the_bleeding: "
        set lou continuous_damage=3
        check kit first-aid vs lou --dice 7,7 => tr=9
        show lou => continuous_damage=0";

    long_term_care_heals_once_a_day_and_never_past_whole: "
        wait 6h
        check kit long-term-care vs lou --dice 2,2 => healed=12
        check kit long-term-care vs lou --dice 2,2 => refused | in 1 day
        wait 1d
        check kit long-term-care vs lou --dice 2,2
        wait 1d
        show lou => hit_points=20";

    an_eavesdropper_rolls_once_against_the_message: "
        check kit innuendo vs lou difficulty=10 --dice 6,6,7,7 => total=14
        check guard intercept vs kit --dice 3,3 => in.difficulty=14
        check guard intercept vs kit --dice 3,3 => refused";

    questions_and_study_are_counted_by_topic: "
        check kit inquiry --on smugglers --dice 3,3,1 --wait
        check kit inquiry --on smugglers --dice 3,3,1 => may_draw_notice=true
        check kit study vs general --on runes --dice 3,3,1,1 => total=8
        check kit study vs general --on runes --dice 3,3,1,1 => total=10
        check kit study vs general --on ships --dice 3,3,1,1 => total=8";

    a_bribe_serves_one_check_and_an_insult_lasts: "
        check kit bribe vs guard --dice 4,4 => bribe=4
        check kit inquiry vs guard --dice 3,3,1 => in.bribe=4
        wait 2h
        check kit inquiry vs guard --dice 3,3,1 => in.bribe=null
        check kit bribe vs guard reaction=insulted
        show guard => attitude=unfriendly";

    insight_is_tried_once_an_encounter: "
        check kit insight vs guard --dice 2,2,7,7
        check kit hunch vs guard --dice 2,2
        check kit insight vs guard --dice 2,2,7,7 => refused | encounter ends
        check kit hunch vs guard --dice 2,2 => refused
        wait encounter
        check kit insight vs guard --dice 2,2,7,7";

    a_new_lie_that_fails_allows_a_new_insight: "
        check guard insight vs kit --dice 2,2,7,7
        check kit bluff vs guard --dice 2,2,7,7
        check guard insight vs kit --dice 2,2,7,7";

    intimidation_cows_for_ten_minutes_and_leaves_the_attitude: "
        check kit intimidate vs guard --dice 7,7,3
        show guard => intimidated=true | attitude=null
        wait 10m => Guard is no longer cowed
        check kit intimidate vs guard --dice 7,7,3 => refused";

    the_power_penalty_grows_until_a_rest_and_a_fumble_locks_powers_out: "
        set kit components.fireball=2 types.fireball=2
        check kit power --on fireball --dice 7,7 => penalty=2
        check kit power --on fireball --dice 1,2 => penalty=4 | lockout=2
        check kit power --on fireball --dice 7,7 => refused | in 2 rounds
        wait 2rounds
        check kit power --on fireball --dice 7,7 => in.penalty=4
        wait rest
        check kit power --on fireball --dice 7,7 => in.penalty=0";

    evidence_reaches_the_lab_as_it_was_collected: "
        check kit collect-evidence --on ash --dice 5,5 => outcome=degraded
        check kit collect-evidence --on ash --dice 5,5 => refused
        check kit analyse-clue --on ash --dice 7,7 => total=11
        check kit analyse-clue --on ash --dice 7,7 => refused
        check kit collect-evidence --on hair --dice 2,2 => outcome=ruined
        check kit analyse-clue --on hair --dice 7,7 => refused | ruined";

    a_lost_trail_takes_an_hour_to_find: "
        check kit track vs guard --dice 2,2,7,7
        check kit track vs guard --dice 7,7,2,2 => refused | in 1 hour
        wait 1h
        check kit track vs guard --dice 7,7,2,2 => success=true";

    spot_is_rolled_against_what_was_hidden: "
        check kit hide vs guard --dice 7,7,2,2
        check kit conceal --on dagger --dice 5,5
        check guard spot vs kit --dice 4,4 => in.recorded=17
        check guard spot --on dagger --dice 4,4 => in.recorded=13";

    a_diversion_hides_too: "
        check kit diversion vs guard --dice 7,7,2,2,8,7,2,2 => total=8
        show kit => hidden=8";

    a_noticed_hand_makes_the_next_try_harder: "
        check kit steal vs guard --dice 2,2,7,7
        check kit palm vs guard --dice 7,7,2,2 => in.retries=1";

    survival_is_checked_once_a_day_and_each_hazard_apart: "
        check kit survival --dice 5,5
        check kit survival --dice 5,5 => refused | at midnight
        check kit survival vs hazard --on bog --dice 5,5
        check kit survival vs hazard --on bog --dice 5,5 => refused
        wait midnight
        check kit survival --dice 5,5";

    a_lost_party_is_lost_until_it_finds_the_way: "
        check kit navigate vs 15 hours=4 --dice 1,2 => paused=true
        stop => outcome=lost
        show kit => lost=true
        check kit navigate --dice 7,7
        show kit => lost=null";

    a_wrong_path_is_noticed_at_the_next_success: "
        check kit choose-path --dice 3,3
        check kit choose-path --dice 7,7 => mistake_noticed=true
        check kit choose-path --dice 7,7 => mistake_noticed=false";

    helpers_and_opponents_are_named: "
        check kit climb vs 10 helpers=lou --dice 7,7,4,4 => in.helpers=1 | help=2 | total=13
        check kit climb vs 10 helpers=party --dice 7,7,4,4 => in.helpers=1
        check kit move-silently opponents=guard,lou --dice 7,7,2,2,3,3 => in.opponents=1,1";

    a_setting_holds_for_the_whole_campaign: "
        set campaign die=1d20 ties=succeed
        check kit climb vs 12 --dice 10 => success=true";

    each_round_of_a_procedure_counts_to_luck_and_no_opponents_die_does: "
        check kit contest vs guard using=athletics --dice 3,3,4,4,7,7,2,2
        luck kit => /0/dice/0/thrown=4 | /0/dice/0/mean=5.0";
}
