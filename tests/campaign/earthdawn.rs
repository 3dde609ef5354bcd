//! All that Earthdawn remembers. Ana's attributes are step 4, so with rank 3 she throws a d12.

use crate::scene::scenes;

pub const OPENING: &str = "
    new earthdawn
    add Ana dexterity=8 toughness=8 perception=8 willpower=8 charisma=8 silver=500 legend_points=1000
    set Ana acrobatics=3 animal_handling=3 artist.song=3 bribery=3 conversation=3 etiquette=3 fishing=3 flirting=3
    set Ana forgery=3 hunting=3 physician=3 sailing=3 seduction=3 speak_language=3 streetwise=3 tactics=3 tracking=3
    set Ana trading=3 read_and_write_language=1
    add Bo dexterity=8 toughness=8 perception=8 charisma=8
    add Grum social_defense=5 physical_defense=5 perception_step=7 dexterity_step=6 --npc";

scenes! {
    after OPENING;

    acrobatics_raises_the_number_to_hit_for_one_round: "
        check ana acrobatics vs grum --dice 6 => defense_bonus=3
        check grum check vs ana attack=true attribute=7 --dice 7 => in.difficulty=8 | success=false
        wait round => Ana has no more Physical Defense
        check grum check vs ana attack=true attribute=7 --dice 7 => in.difficulty=5 | success=true";

    a_fall_lasts_until_they_stand_or_the_scene_ends: "
        check ana acrobatics vs grum --dice 2
        wait 5m
        show ana => knocked_down=true
        forget knocked_down ana
        show ana => knocked_down=null
        undo
        wait encounter => Ana is up again";

    an_endangered_animal_refuses_that_handler_until_trust_is_restored: "
        check ana animal-handling vs grum mortal_danger --dice 9
        check ana animal-handling vs grum --dice 9 => refused | no longer trusts
        check bo animal-handling vs grum attribute=7 --dice 9 => success=true
        forget trust_broken grum ana
        check ana animal-handling vs grum --dice 9 => success=true";

    a_work_of_art_keeps_its_result_and_the_rank_that_made_it: "
        check ana artist.create art=song --on ballad --dice 9 => recorded=9
        set ana artist.song=8
        check bo artist.appreciate --on ballad --dice 11 => in.artist_rank=3 | total=9 | uncapped=11";

    conversation_wears_off_and_does_not_stack: "
        check ana conversation vs grum --dice 6 => new_attitude=friendly
        check ana conversation vs grum --dice 6 => new_attitude=friendly
        wait 10m
        wait encounter
        wait 2m
        show grum => attitude=friendly
        wait 1m => back to neutral
        show grum => attitude=null";

    etiquette_wins_over_each_observer_from_their_own_attitude: "
        remember attitude bo ana hostile
        check ana etiquette vs grum,bo --dice 12,6
        wait 4w
        show grum => attitude=friendly
        show bo => attitude=unfriendly";

    being_smitten_lasts_a_week_and_comes_back_easily: "
        check ana flirting vs grum --dice 5 => smitten_days=0
        check ana flirting vs grum --dice 12,11 => smitten_days=7
        wait 7d => Grum is over Ana
        check ana flirting vs grum --dice 5 => smitten_days=7";

    seduction_gives_two_degrees_for_a_day_and_one_for_good: "
        check ana seduction vs grum --dice 5 => paused=true
        again --dice 9 => paused=true
        again --dice 9 => paused=true
        wait 10m
        again --dice 12,2 => outcome=seduced | paused=false
        wait 23h
        show grum => attitude=loyal
        wait 1h => back to friendly
        check ana conversation vs grum --dice 2 => in.attitude=friendly";

    a_stage_of_seduction_carries_its_steps_into_the_next: "
        check ana seduction.stage vs grum --dice 9 => in.stage=impression | next_bonus=3
        check ana seduction.stage vs grum --dice 2,1 => in.stage=conversation | step=10 | outcome=rebuffed
        check ana seduction.stage vs grum --dice 5 => in.stage=impression | step=7";

    a_forgery_is_examined_against_its_own_result: "
        check ana forgery --on writ --dice 11
        check ana forgery --on seal --dice 4
        check grum forgery.detect --on writ --dice 10 => in.difficulty=11 | success=false
        check grum forgery.detect --on seal --dice 10 => in.difficulty=4 | success=true";

    a_hidden_trail_replaces_the_quarrys_dexterity: "
        check bo tracking vs ana --dice 5 => in.difficulty=4
        check ana tracking.obscure --dice 11
        check bo tracking vs ana --dice 5 => in.difficulty=11";

    food_adds_up_and_two_hunts_fill_a_day: "
        check ana fishing vs 5 --dice 5
        wait 20h
        check ana hunting vs 5 --dice 9
        check ana hunting vs 5 --dice 2
        check ana hunting vs 5 --dice 2 => refused | free again at midnight
        show ana => food_days=3
        wait 4h
        check ana hunting vs 5 --dice 2 => in.hunts_today=0";

    a_diagnosis_serves_one_recovery_test: "
        check ana physician vs bo difficulty=flu --dice 7
        check bo effect recovery --dice 5 => step=7 | from Ana
        check bo effect recovery --dice 5 => step=4";

    a_language_takes_a_slot_of_its_own_skill: "
        check ana read-and-write-language vs ork --dice 2 --wait
        check ana read-and-write-language vs ork --dice 7 => success=true
        check ana read-and-write-language vs troll --dice 7 => refused | rank of its own
        check ana speak-language.learn vs troll --dice 11 => slots_left=2
        show ana => written= | spoken=
        wait 4months
        show ana => written=ork | spoken=troll";

    being_understood_lasts_a_minute_a_rank: "
        check ana speak-language --dice 7
        wait 2m
        show ana => understood=true
        wait 1m => Ana is no longer understood";

    safe_passage_holds_until_a_test_is_lost: "
        check ana sailing vs smooth-lake --dice 7
        show ana => safe_passage=true
        check ana sailing vs fierce-storm --dice 7
        show ana => safe_passage=null";

    streetwise_earns_trust: "
        check ana streetwise vs grum --dice 8
        show grum => street_trust=true";

    tactics_helps_the_troops_until_the_fight_ends: "
        check ana tactics vs grum troops=bo --dice 8
        check bo check vs grum attack using=dexterity --dice 5 => step=7
        wait encounter
        check bo check vs grum attack using=dexterity --dice 5 => step=4";

    two_characters_bargain_once_a_day_whatever_came_of_it: "
        check ana trading vs grum --dice 2 => outcome=loss
        check ana trading vs grum --dice 2 => refused | free again at midnight
        check ana trading vs bo --dice 2
        check ana trading vs grum --dice 2 --force => forced=true
        wait midnight
        check ana trading vs grum --dice 2";

    a_bribe_is_paid_only_if_it_is_taken: "
        check ana bribery vs grum --dice 2
        check ana bribery vs grum --dice 9
        show ana => silver=495";

    karma_is_spent_a_point_at_a_time: "
        set ana karma_points=1 talent.melee=3 talent_attribute.melee=dexterity
        check ana melee vs 7 karma=d6 --dice 5,3 => total=8
        check ana melee vs 7 karma=d6 --dice 5,3 => refused | no karma";

    training_is_paid_at_once_and_the_rank_arrives_after_the_practice: "
        train ana fishing => weeks=4 | silver=400 | !Looked up: 4 weeks
        show ana => fishing=3 | silver=100 | legend_points=200
        train ana fishing => refused | still being trained
        train ana hunting => refused | only 100
        wait 147d
        show ana => fishing=3
        wait 1d => Ana's fishing: 4
        show ana => fishing=4";

    a_subject_is_trained_like_any_skill: "
        train ana knowledge.horrors
        wait 37d
        check ana horrors vs 5 --dice 6 => in.rank=1";

    each_test_of_a_procedure_counts_to_luck: "
        set ana craftsman.smith=3
        check ana trading vs grum --dice 6,7,2
        check ana smith vs 6 --dice 5,8
        luck ana => /0/dice/0/thrown=5";
}
