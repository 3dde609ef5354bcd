//! What only the command line does: the prompt, asking for faces, and files.

use crate::earthdawn::OPENING;
use crate::folder::Folder;

#[test]
fn the_prompt_takes_a_check_without_its_command_and_goes_on_after_a_refusal() {
    let folder = Folder::after(OPENING);
    let lines = "add T'skrang social_defense=4 --npc\nnobody fishing\n\nana flirting vs t'skrang -1 --dice 7\n2d6\nquit\nundo\n";
    let ran = folder.run_with("play", lines);
    assert_eq!((ran.status, ran.errors.lines().count()), (Some(0), 1), "{ran:?}");
    assert!(ran.errors.contains("nobody is called `nobody`") && ran.out.contains("2d6: "), "{ran:?}");
    let last = folder.log().pop().unwrap();
    assert_eq!((&last["targets"][0], &last["inputs"]["bonus"]), (&"T'skrang".into(), &(-1).into()));
}

#[test]
fn the_prompt_asks_for_real_dice() {
    let folder = Folder::after(OPENING);
    folder.run_with("play", "ana fishing vs 5 --hand\n12\n3\nwait 1h\n");
    let log = folder.log();
    assert_eq!((&log[log.len() - 2]["total"], &log[log.len() - 1]["kind"]), (&15.into(), &"wait".into()));
}

#[test]
fn real_dice_are_asked_for_one_by_one_and_marked_in_the_log() {
    let folder = Folder::after(OPENING);
    let ran = folder.run_with("check ana fishing vs 5 --hand", "13\ntwelve\n12\n4\n");
    assert_eq!(ran.errors.matches("Its face:").count(), 4, "{}", ran.errors);
    let entry = folder.log().pop().unwrap();
    assert_eq!((&entry["total"], &entry["by_hand"]), (&16.into(), &true.into()));

    assert_eq!(folder.run_with("check ana fishing vs 5 --hand", "12\n").status, Some(2));
    assert_eq!(folder.log().pop().unwrap(), entry);
}

#[test]
fn a_house_rule_book_plays_on_without_its_folder() {
    let folder = Folder::empty();
    folder.write("lean/book.rules", "book \"Lean Years\"\nextends earthdawn\namend food_found { 'average', 7 }\n");
    folder.scene("new lean --books @lean\n add Ana perception=8");
    std::fs::remove_dir_all(folder.path("lean")).unwrap();
    folder.scene(
        "check ana fishing vs 5 --dice 5 => food_days=7
        export @all.json
        import @all.json --campaign @copy.rollbook
        check ana fishing vs 5 --dice 5 --campaign @copy.rollbook => food_days=7
        book use earthdawn
        check ana fishing vs 5 --dice 5 => food_days=1
        book use fluid => refused | another game",
    );
}

#[test]
fn an_export_replaces_a_file_only_when_forced_and_never_the_campaign() {
    let folder = Folder::after("new earthdawn --campaign @own.json");
    folder.write("notes.csv", "mine");
    folder.scene("export @notes.csv --campaign @own.json => refused | --force");
    assert_eq!(folder.read("notes.csv"), b"mine");
    folder.scene(
        "export @notes.csv --force --campaign @own.json
        export @./own.json --force --campaign @own.json => refused | the campaign itself
        export @sheets.xlsx --campaign @own.json => refused | .csv
        show --campaign @own.json => book=earthdawn",
    );
    assert_eq!(folder.read("notes.csv"), "\u{feff}name,npc\n".as_bytes());
}

#[test]
fn a_file_that_is_absent_or_too_large_is_refused_and_a_bad_export_makes_no_campaign() {
    let folder = Folder::empty();
    folder.write("huge.csv", " ".repeat(20_000_001));
    folder.write("bad.json", r#"{"rollbook":"campaign","format":2,"count":1,"entries":[]}"#);
    folder.scene("import @bad.json => refused | lacks");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    folder.scene("new fluid\n import @absent.csv => refused | absent.csv\n import @huge.csv => refused | over 20 MB");
}

#[test]
fn the_prompt_keeps_the_backslashes_of_a_path() {
    let words =
        rollbook_app::grammar::split(r#"export backups\tonight.json "C:\My Games\a.json" \\host\share Old\ Grum"#);
    assert_eq!(words.unwrap(), ["export", r"backups\tonight.json", r"C:\My Games\a.json", r"\\host\share", "Old Grum"]);
}
