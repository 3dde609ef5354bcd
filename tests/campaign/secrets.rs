//! What the players' recap holds, and what it does not.

use rollbook::app::reply::Card;
use rollbook::app::{Pick, Player, Request, Seat, SeenBy};
use serde_json::json;

use crate::earthdawn::OPENING;
use crate::scene::scenes;
use crate::table::Table;

scenes! {
    after OPENING;

    a_secret_check_is_not_in_the_recap_until_it_is_revealed: "
        check ana flirting vs grum --secret --dice 11
        log --recap => !Flirting | !Grum
        reveal
        log --recap => Ana: Flirting vs Grum** (11)
        undo
        log --recap => !Flirting";

    a_blind_check_is_known_but_not_how_it_went: "
        check ana fishing vs 5 --blind --dice 11
        log --recap => Ana: Fishing | !11 | !food";

    what_was_taken_back_is_not_in_the_recap: "
        check ana fishing vs 9 --dice 7
        amend vs 7
        check bo hunting vs 5 --dice 3
        undo
        log --recap => Success | !Failure | !Hunting
        undo
        log --recap => Failure | !Success";

    undoing_an_amendment_does_not_count_as_a_reveal: "
        check ana flirting vs grum --blind --dice 11
        amend difficulty=4
        undo
        reveal => !with its numbers
        log --recap => Flirting vs Grum | !Only the game master
        undo 8
        log --recap => !Flirting";

    a_procedure_is_told_by_how_it_ended: "
        check ana trading vs grum --dice 6
        stop
        log --recap => Gain | !stands at";

    a_name_stays_text_in_markdown: "
        rename ana '*Ana* <b>'
        check '*ana* <b>' fishing vs 5 --dice 3
        log --recap => \\\\*Ana\\\\* \\\\<b\\\\>";
}

#[test]
fn the_recap_is_the_same_whatever_was_done_in_secret() {
    let open = "check ana conversation vs grum --dice 11\n wait 1m\n check ana fishing vs 5 --dice 6\n wait 1d";
    let secrets = "add Spy perception_step=7 --npc
        set grum social_defense=6
        remember attitude grum ana hostile --secret
        check spy tracking vs ana --secret --dice 9
        check ana trading vs grum --secret --dice 9
        stop
        check bo forgery --on writ --secret --dice 3
        undo";
    let [plain, secretive] = ["", secrets].map(|first| Table::after(&format!("{OPENING}\n{first}\n{open}")));
    assert!(plain.json("log --recap").to_string().contains("Conversation"));
    assert_eq!(plain.json("log --recap").to_string(), secretive.json("log --recap").to_string());
}

#[test]
fn an_open_check_tells_players_no_attitude_whatever_it_is() {
    let told = ["", "remember attitude guard kit hostile --secret", "remember attitude guard kit helpful --secret"]
        .map(|secret| {
            let table =
                Table::after(&format!("{}\n{secret}\n check kit diplomacy vs guard --dice 4,4", crate::fluid::OPENING));
            let kit = Seat::Player(Player { character: 1, edits: false, overrules: false });
            ["log", "show", "log --recap"].map(|line| json!(table.app.run_line(kit, line).unwrap()).to_string())
        });
    assert!(told[0][0].contains("Diplomacy") && told[1..].iter().all(|other| *other == told[0]), "{told:#?}");
}

#[test]
fn the_choice_of_who_sees_it_holds_for_training() {
    let table = Table::after(OPENING);
    let picks = vec![Pick::Seen { value: SeenBy::Secret }];
    table.answer(&table.get::<Card>(Request::Card { line: "train ana fishing".into(), picks }).line).unwrap();
    table.scene("log => Train\n log --recap => !Train");
}
