//! Exports, and their way back in.

use rollbook::app::Request;
use rollbook::app::reply::Token;
use serde_json::{Value as Json, json};

use crate::table::Table;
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
        assert_eq!(copy.export(), table.export());
        for view in ["log", "log --recap", "log ana", "luck", "show"] {
            assert_eq!(copy.json(view), table.json(view));
        }
        copy.scene("undo 9\n undo 2 => refused | entry 15\n again --dice 6 => percent=10\n undo\n undo => of=15");
    }
}

#[test]
fn a_remembered_character_and_a_reroll_come_back() {
    let (table, copy) = (Table::after(immortal::OPENING), Table::empty());
    table.scene("check ila animal-control.train vs hound --on fetch --dice 2\n reroll --dice 10,9");
    copy.write("all.json", table.export());
    copy.scene("import @all.json\n check ila command vs hound --on fetch => outcome=automatic-success");
}

#[test]
fn an_export_holds_no_link_to_the_web_table() {
    let table = played();
    assert!(table.get::<Token>(Request::Take { name: "ana".into() }).token.is_some());
    assert_eq!(table.export(), table.read("all.json"));
}

#[test]
fn json_is_not_imported_over_a_campaign_that_has_begun() {
    let table = played();
    let before = table.export();
    table.scene("import @all.json => refused | has begun");
    assert!(table.export() == before);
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
        (b"[1, 2]".to_vec(), "no export of a campaign"),
        (with("/format", json!(99)), "install a newer rollbook"),
        (with("/count", json!(16)), "lacks"),
        (with("/entries/2/entry", json!(4)), "entry 3: it is out of its place"),
        (with("/entries/2/changes/0/1", json!({"fact": {"value": 9}})), "entry 3: the earlier entries do not leave"),
        (with("/entries/14/check/bound/actors", json!([])), "entry 15"),
        (with("/entries/13/changes/1/2/clock/minute", json!(i64::MAX)), "entry 14"),
        (with("/entries/0/changes/0/2/books/id", json!("chess")), "chess"),
    ];
    let (nothing, new) = (Table::empty(), Table::after("new fluid"));
    for (bytes, cause) in cases {
        for table in [&nothing, &new] {
            table.write("bad.json", &bytes);
            table.scene(&format!("import @bad.json => refused | {cause}"));
        }
        assert!(!nothing.app.has_campaign());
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
