//! All that Immortal Legacy remembers. The actor's d10 comes first, and then the opponent's.

use crate::scene::scenes;

pub const OPENING: &str = "
    new immortal
    add Ila charm=2 seduce=3 leadership=2 animal_control=2 vitality=2 endurance=1 agility=1 cunning=1 expoints=9
    add Jon modifier=1
    add Ogre modifier=2 --npc
    add Hound modifier=0 nature=bestial intellect=1 --npc";

scenes! {
    after OPENING;

    befriending_moves_one_disposition_once_a_day: "
        check ila seduce.befriend vs ogre --dice 8,4 => disposition=benign
        check ila seduce.befriend vs ogre --dice 8,4 => refused | free again at midnight
        check jon seduce.befriend vs ogre --dice 2,4 => in.disposition=neutral
        wait midnight
        check ila seduce.befriend vs ogre --dice 8,4 => disposition=friendly";

    each_way_of_befriending_has_its_own_daily_try: "
        check ila perform.befriend vs ogre --dice 2,8
        check ila taunt.alienate vs ogre --dice 9,2
        check ila taunt.alienate vs ogre --dice 9,2 => refused
        check ila animal-control.befriend vs hound --dice 8,4
        show hound => disposition=benign";

    interceding_moves_a_disposition_toward_another: "
        check ila intercede vs ogre toward=jon --dice 9,2
        show jon => Ogre's Disposition toward Jon: benign
        show ila => disposition=null";

    a_disposition_that_is_not_maintained_moves: "
        check ila maintain-disposition vs ogre --dice 2,8
        show ila => Ila's Disposition toward Ogre: benign";

    an_animal_obeys_the_trainer_who_taught_it: "
        check ila command vs hound --on fetch --dice 8 => refused | not been taught
        check ila animal-control.train vs hound --on fetch --dice 10,9 => learned=true
        show hound => commands=fetch
        check ila command vs hound --on fetch => outcome=automatic-success
        check jon command vs hound --on fetch --dice 2 => success=false";

    rallying_gets_harder_through_an_encounter: "
        check ila motivate vs 10 --dice 5 => total=9
        check ila motivate vs 10 --dice 5 => total=8
        check ila calm vs hound difficulty=10 --dice 5 => total=9
        wait encounter
        check ila motivate vs 10 --dice 5 => total=9";

    a_feint_serves_the_next_attack: "
        check ila feint vs ogre --dice 9,3 => attack_bonus=4
        check ila attack vs ogre --dice 5,5 => total=10
        check ila attack vs ogre --dice 5,5 => total=6";

    a_feint_is_spent_on_a_dodge_too: "
        check ogre feint vs jon --dice 9,3
        check jon evade vs ogre --dice 5,5
        show ogre => feint=null";

    distraction_lasts_a_round_and_wide_eyes_one_attack: "
        check ila distract vs ogre --dice 9,1
        check ogre perception vs 10 --dice 9 => total=7
        check jon attack vs ogre => outcome=automatic-success
        check jon attack vs ogre --dice 2,9 => success=false
        wait round
        check ogre perception vs 10 --dice 9 => total=11";

    the_enthralled_are_open_to_all_but_the_performer: "
        check ila enthrall vs ogre --dice 9,1
        check ogre evade vs ila --dice 9,2 => success=true
        undo
        check ogre evade vs jon => outcome=automatic-failure
        undo
        wait 9m
        show ogre => Ila
        wait 1m
        show ogre => !Ila";

    a_lost_enthralling_is_not_retried_in_that_encounter: "
        check ila enthrall vs ogre --dice 2,9
        check ila enthrall vs ogre --dice 2,9 => refused | encounter ends";

    a_lost_check_without_a_retry_is_final_on_that_matter: "
        check ila deceive vs ogre --on toll --dice 2,9
        wait 1w
        check ila deceive vs ogre --on toll --dice 9,2 => refused | only Fate
        check ila deceive vs ogre --on name --dice 9,2
        check ila lore.recall vs 20 --dice 2
        check ila lore.recall vs 20 --dice 2";

    a_disguise_is_seen_through_against_its_total_and_best_by_friends: "
        check ila impersonate imitating=jon --dice 9 => recorded=9
        show ila => guise=Jon
        remember disposition ogre jon friendly
        check hound reveal vs ila --dice 5 => opponent_total=9 | total=5
        check ogre reveal vs ila --dice 5 => in.disposition=friendly";

    a_botched_disguise_fools_nobody: "
        check ila impersonate --dice 1
        check ogre reveal vs ila => outcome=automatic-success";

    a_grab_holds_both_until_it_is_lost: "
        check ila grab vs ogre --dice 9,2
        check ogre evade vs jon --dice 9,2 => total=7
        show ila => grabbed=true
        check ila hold vs ogre --dice 2,9
        show ogre => grabbed=null";

    escaping_ends_a_grab: "
        check ogre grab vs jon --dice 9,2
        check jon escape vs ogre --dice 9,2
        show ogre => grabbed=null";

    a_climber_is_grabbed_and_a_fall_is_carried_to_the_landing: "
        check ila climb vs 5 height=40 --dice 9
        show ila => grabbed=true
        check ila climb vs 15 height=40 --dice 2 => fall_feet=40
        check ila land --dice 9 => feet_left=30
        check ila guard.fall --dice 5 => stages=1 | damage=20
        show ila => grabbed=null | falling=null | damage=20 | knockout=1
        check ila seduce vs 10 --dice 5 => total=8
        wait rest
        show ila => damage=17 | knockout=0";

    a_fumbled_catch_takes_a_climber_off_the_wall: "
        check ila climb vs 5 --dice 9
        check ila catch vs 10 climbing --dice 1
        show ila => grabbed=null";

    the_tripped_are_prone_until_they_get_up: "
        check ila resist-trip vs ogre --dice 2,9
        check ila evade vs ogre --dice 9,2 => total=6
        check ila kip-up --dice 10,9
        show ila => prone=null";

    a_scare_rattles_for_the_encounter_and_is_tried_once_on_each: "
        check ila scare vs ogre --dice 9,2
        check jon scare vs ogre --dice 9,2 => refused | encounter ends
        check ogre might vs 10 --dice 5 => total=5
        wait encounter
        check ogre might vs 10 --dice 5 => total=7
        check jon torment vs ogre --dice 9,2
        show ogre => rattled=true";

    a_recruit_takes_orders: "
        check ila recruit vs ogre --dice 9,2
        check ila take-charge vs ogre => outcome=automatic-success";

    a_hiding_place_and_a_hidden_thing_are_sought_against_their_totals: "
        check ila stealth --dice 9
        check ila stealth --on gem --dice 4
        check ogre perception vs ila --dice 5 => opponent_total=10
        check ogre perception --on gem --dice 5 => opponent_total=5";

    a_found_trail_is_no_longer_covered_and_hampers_the_tracker: "
        check ogre stealth --on trail --dice 3
        check ila search.track vs ogre --dice 9 => opponent_total=5 | on_trail=true
        show ila => hampered=true
        check ila search.track vs ogre --dice 9,2";

    a_second_look_costs_action_points: "
        check ila immortal/spot vs ogre --dice 2,9 => ap=0
        check ila immortal/spot vs ogre --dice 2,9 => ap=3";

    death_marks_are_kept_by_illness_and_fought_at_its_interval: "
        check ila resist-illness vs 12 severity=2 hours=6 --on fever --dice 2 => marks=2
        check ila seduce vs 10 --dice 5 => total=6
        check ila fight-illness --on fever --dice 9 => refused | wait 6h
        wait 6h --dice 10,9 => /rolls/0/success=true
        check ila resist-illness vs 12 limited --on cold --dice 2
        show ila => death_marks=2";

    ranks_are_bought_with_expoints: "
        train ila seduce => cost=2
        train ila translate learning=elvish
        train ila perform
        train ila occupation.smith
        show ila => seduce=4 | expoints=1 | expoints_spent=8 | languages=common,elvish | arts_to_choose=1 | occupation.smith=1
        train ila seduce => refused | only 1
        set ila knacks=seduce
        train ila seduce => cost=1";

    a_reroll_spends_fate_and_is_not_a_second_daily_try: "
        check ila seduce.befriend vs ogre --dice 2,8 => success=false
        reroll --dice 10,4 => success=true | total=19
        reroll --dice 9 => refused
        show ila => fate_points=2 | tries_today=1
        show ogre => Ogre's Disposition toward Ila
        undo
        show ila => fate_points=3 | tries_today=1
        show ogre => disposition=null";

    fate_can_make_the_opponent_roll_again_and_lifts_a_ban_on_retrying: "
        check ila deceive vs ogre --dice 6,9
        reroll opponent --dice 2 => success=true
        check ila deceive vs ogre --dice 9,2
        reroll => refused | nothing to re-roll";

    a_reroll_needs_a_fate_point_now: "
        set ila fate_points=0
        check ila seduce vs 20 --dice 2 => entry=7
        reroll --dice 9 => refused | no Fate Point | !--force
        set ila fate_points=1
        reroll 7 --dice 9 => total=14
        show ila => fate_points=0";

    an_amended_reroll_keeps_both_throws_and_spends_one_point: "
        check ila seduce vs 15 --dice 2
        reroll --dice 8 => success=false
        amend +2 => total=15 | success=true
        show ila => fate_points=2
        luck ila => /0/dice/0/thrown=2";

    a_party_checks_together_where_the_rule_says_so_and_else_one_by_one: "
        check party group-locate vs 10 --dice 5,6 => actors=Ila,Jon | in.party=1,1
        check ila ensemble party=ila,jon,4 --dice 5,6,7 => in.party=0,1,4
        check party perception vs 10 --dice 5,9 => /entries/0/total=6 | /entries/1/total=10";

    each_leg_of_a_trail_counts_to_luck: "
        check ila long-trail vs ogre --dice 9,2,8,2
        luck ila => /0/dice/0/thrown=2";
}
