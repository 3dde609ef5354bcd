//! Exports, and their way back in.

use serde_json::{Value as Json, json};

use crate::table::{CAMPAIGN, Table};
use crate::{earthdawn, immortal};

fn played() -> Table {
    let table = Table::after(earthdawn::OPENING);
    table.scene(
        "check ana conversation vs grum --secret --dice 6
        train ana fishing
        check ana hunting vs 9 --dice 7
        amend vs 7
        set bo silver=0.1
        undo
        wait 1m
        check ana trading vs grum price=33 --dice 6
        export @all.json",
    );
    table
}

#[test]
fn a_whole_campaign_comes_back_equal_with_its_undo_history() {
    let table = played();
    for opening in ["", "new fluid ties=succeed"] {
        let copy = Table::after(opening);
        copy.write("all.json", table.read("all.json"));
        copy.scene("import @all.json => Restored a campaign of Earthdawn");
        assert_eq!(copy.state(), table.state());
        for view in ["export", "log --json", "log --recap", "log ana", "luck", "show"] {
            assert_eq!(copy.text(view), table.text(view));
        }
        copy.scene("undo 9\n undo 2 => refused | entry 15\n again --dice 6 => percent=10\n undo\n undo => of=15");
    }
}

#[test]
fn a_remembered_character_and_a_reroll_come_back() {
    Table::after(immortal::OPENING).scene(
        "check ila animal-control.train vs hound --on fetch --dice 2
        reroll --dice 10,9
        export @all.json
        import @all.json --campaign @copy.rollbook
        check ila command vs hound --on fetch --campaign @copy.rollbook => outcome=automatic-success",
    );
}

#[test]
fn an_export_holds_no_link_to_the_web_table() {
    let table = played();
    let file = rusqlite::Connection::open(table.path(CAMPAIGN)).unwrap();
    file.execute("INSERT INTO seats (token, seat) VALUES ('open-sesame', 'null')", []).unwrap();
    assert_eq!(table.text("export").into_bytes(), table.read("all.json"));
}

#[test]
fn json_is_not_imported_over_a_campaign_that_has_begun() {
    let table = played();
    let before = table.read(CAMPAIGN);
    table.scene("import @all.json => refused | has begun");
    assert!(table.read(CAMPAIGN) == before);
}

#[test]
fn a_damaged_or_newer_export_is_refused_and_makes_no_campaign() {
    let whole = played().read("all.json");
    let with = |pointer: &str, value: Json| {
        let mut export: Json = serde_json::from_slice(&whole).unwrap();
        *export.pointer_mut(pointer).unwrap() = value;
        export.to_string().into_bytes()
    };
    let cases = [
        (whole[..whole.len() - 9].to_vec(), "cut off"),
        (b"[1, 2]".to_vec(), "not from `rollbook export`"),
        (with("/format", json!(99)), "install a newer rollbook"),
        (with("/count", json!(16)), "lacks"),
        (with("/entries/2/entry", json!(4)), "entry 3: it is out of its place"),
        (with("/entries/2/changes/0/1", json!({"value": 9})), "entry 3: the earlier entries do not leave"),
        (with("/entries/14/check/case/actors", json!([])), "entry 15"),
        (with("/entries/13/changes/0/2/minute", json!(i64::MAX)), "entry 14"),
        (with("/entries/0/changes/0/2/id", json!("chess")), "chess"),
    ];
    let (nothing, new) = (Table::empty(), Table::after("new fluid"));
    for (bytes, cause) in cases {
        for table in [&nothing, &new] {
            table.write("bad.json", &bytes);
            table.scene(&format!("import @bad.json => refused | {cause}"));
        }
        assert_eq!(nothing.path("").read_dir().unwrap().count(), 1);
        new.scene("show => book=fluid");
    }
}

#[test]
fn sheets_come_back_the_same_and_no_name_is_a_formula() {
    let table = Table::after(
        r#"new earthdawn
        add =1+1 silver=1.125 legend_points=-1200 spoken=ork,troll race==cmd --npc
        add "'=1+1" knowledge.old_kaers=2
        add "'Tis Zoë, \"the Bold\"; +1" karma_die=d6
        add Total
        add +@"#,
    );
    for file in ["sheets.csv", "sheets.tsv"] {
        table.scene(&format!("export @{file}"));
        let text = String::from_utf8(table.read(file)).unwrap();
        assert!(text.contains("\n'=1+1") && text.contains("'=cmd") && text.contains("\n'+@"), "{text}");
        let copy = Table::after("new earthdawn");
        copy.write(file, text);
        copy.scene(&format!("import @{file} => 5 characters"));
        assert_eq!(copy.state(), table.state());
    }
}

#[test]
fn an_export_replaces_a_file_only_when_forced_and_never_the_campaign() {
    let table = Table::after("new earthdawn --campaign @own.json");
    table.write("notes.csv", "mine");
    table.scene("export @notes.csv --campaign @own.json => refused | --force");
    assert_eq!(table.read("notes.csv"), b"mine");
    table.scene(
        "export @notes.csv --force --campaign @own.json
        export @./own.json --force --campaign @own.json => refused | the campaign itself
        export @sheets.xlsx --campaign @own.json => refused | .csv
        show --campaign @own.json => book=earthdawn",
    );
    assert_eq!(table.read("notes.csv"), "\u{feff}name,npc\n".as_bytes());
}
