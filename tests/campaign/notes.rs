//! Lines of the story, and the recap's evenings.

use rollbook::app::{Player, Seat};
use serde_json::{Value as Json, json};

use crate::earthdawn::OPENING;
use crate::scene::scenes;
use crate::table::Table;

scenes! {
    after OPENING;

    a_note_is_shown_with_what_it_is_on_and_in_the_recap: "
        note We reach *Throal*
        note Owes Grum a favor --on ana
        note 'Barred at night' --on 'North Gate'
        show ana => Note on Ana: Owes Grum a favor
        show north gate => Barred at night | !favor
        log --recap => Note: We reach \\\\*Throal | Owes Grum | Barred
        undo
        show north gate => refused
        log --recap => !Barred";

    a_note_can_be_forgotten: "
        note Limps --on ana => entry=8
        note Hums --on ana
        forget note ana => refused | 8 or 9
        forget note ana 8
        show ana => Hums | !Limps
        forget note ana
        forget note ana => refused | no such note";

    a_note_is_plain_text_on_someone_who_is_meant: "
        note ' ' => refused | 1 to 5000
        note 'a\u{1b}[2J' => refused | control
        note Spies --on gru => refused | could be Grum or a thing";
}

#[test]
fn a_secret_note_changes_nothing_that_a_player_gets() {
    let ana = Seat::Player(Player { character: 1, edits: true, overrules: true });
    let [plain, secretive] = ["", "note Is cursed --on ana --secret\n note A trap --secret"].map(|secrets| {
        let table = Table::after(&format!("{OPENING}\n{secrets}\n note Limps --on ana"));
        assert!(table.app.run_line(ana, "note I win").is_err());
        ["show", "show me", "log", "log --recap"].map(|line| json!(table.app.run_line(ana, line).unwrap()).to_string())
    });
    assert!(plain.iter().all(|view| view.contains("Limps")), "{plain:?}");
    assert_eq!(plain, secretive);
}

#[test]
fn a_long_break_parts_the_recap_into_evenings() {
    let table = Table::after("new fluid\n note One\n note Two\n note Aside --secret\n note Three");
    assert!(!table.json("log --recap").to_string().contains("Evening"));
    let mut export: Json = serde_json::from_slice(&table.export()).unwrap();
    // A secret entry in the middle of the break must not bridge it.
    for (entry, hour) in [(2, 3), (3, 9), (4, 15)] {
        export["entries"][entry]["time"] = json!(hour * 3600);
    }
    let later = Table::empty();
    later.write("all.json", export.to_string());
    later.scene("import @all.json");
    let story = "\n\n## Evening 1\n\n- Note: One\n- Note: Two\n\n## Evening 2\n\n- Note: Three\n";
    assert!(later.json("log --recap")["markdown"].as_str().unwrap().ends_with(story));
}
