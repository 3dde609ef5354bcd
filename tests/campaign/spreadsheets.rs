//! Importing characters from files as people save them.

use std::io::Write;

use rollbook::app::reply::Overview;
use rollbook::app::{ImportRequest, Request};
use serde_json::json;

use crate::table::Table;

const CLEAN: &str = "name,social_defense,knowledge.history,silver,npc\nZoë,9,2,1200.5,false\nRené Grüm,7,,3,true\n";

fn with_file(file: &str, bytes: impl AsRef<[u8]>) -> Table {
    let table = Table::after("new earthdawn");
    table.write(file, bytes);
    table
}

fn assert_as_clean(file: &str, bytes: &[u8]) {
    let (table, clean) = (with_file(file, bytes), with_file("clean.csv", CLEAN));
    table.scene(&format!("import @{file}"));
    clean.scene("import @clean.csv\n show zoe => silver=1200.5 | knowledge.history=2\n show rene => npc=true");
    assert_eq!(table.state(), clean.state(), "{}", String::from_utf8_lossy(bytes));
}

#[test]
fn any_separator_title_heading_and_spelling_of_numbers_gives_the_same() {
    for text in [
        "sep=;\r\nName;Social Defense;Knowledge (History);Silver;NPC\r\nZoë;9;2;1.200,5;nein\r\nRené Grüm;7,0;;3;WAHR\r\n",
        "Our party, spring\n\n,,,\n,Character,SOCIAL-DEFENSE,,Knowledge: History,Silver,NPC?\n,,,\n\
         , Zoë ,9.0,,2,\"1,200.50\",\n\n,René Grüm,+7,,-,3,x\n,Total,16,,2,1203.5,\n",
        "name|notes|social defense|knowledge.history|silver|npc\rZoë|5'4\" tall|9|2|1 200,5|0\rRené Grüm||7|n/a|3E+00|1",
    ] {
        assert_as_clean("party.CSV", text.as_bytes());
    }
}

#[test]
fn excels_encodings_give_the_same() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    assert_as_clean("party.txt", &utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_as_clean("party.csv", format!("\u{feff}{CLEAN}").as_bytes());
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    for (bytes, encoding, name) in [(b"name\nLo\xefc", "windows-1252", "Loïc"), (b"name\nRen\x8e", "macintosh", "René")]
    {
        let table = with_file("old.csv", bytes);
        table.scene("import @old.csv => refused | line 2 is not text in UTF-8 | --encoding windows-1252");
        table
            .run(Request::Import(ImportRequest { encoding: Some(encoding.into()), ..table.import_of("old.csv") }))
            .unwrap();
        table.scene(&format!("show => /characters/0/name={name}"));
    }
}

/// Each character's name, with a star for an NPC.
fn sides_after(file: &str, bytes: impl AsRef<[u8]>) -> String {
    let table = with_file(file, bytes);
    table.scene(&format!("import @{file}"));
    let characters = table.get::<Overview>(Request::Show).characters;
    Vec::from_iter(characters.iter().map(|one| format!("{}{}", one.name, if one.npc { "*" } else { "" }))).join(" ")
}

#[test]
fn npcs_are_told_from_the_party_however_a_sheet_says_it() {
    for (text, sides) in [
        ("NPC Name,Cha\nGrum,9", "Grum*"),
        ("NPC,Cha\nGrum,9", "Grum*"),
        ("Monster,Cha\nOgre,4", "Ogre*"),
        ("Monsters of the moor\n\nName,Cha\nOgre,4", "Ogre*"),
        ("Name,Type,Cha\nAna,PC,9\nGrum,NPC,9\nMule,,4\nYsa,Merchant,5\nBo,Player,8", "Ana Grum* Mule* Ysa* Bo"),
        ("Name,Player,Cha\nAna,Sam,9\nGrum,GM,9", "Ana Grum*"),
        ("Name,PC?,Cha\nAna,yes,9\nGrum,,9", "Ana Grum*"),
        ("Name,Cha\nAna,9\nNPCs,\nGrum,9\n--- The party ---\nBo,8\nEnemies:\nMonster,", "Ana Grum* Bo Monster*"),
        ("Name,Cha\nAna,9\n\nNPC name,Dex,Cha\nGrum,5,9", "Ana Grum*"),
    ] {
        assert_eq!(sides_after("people.csv", text), sides, "{text}");
    }
    assert_eq!(sides_after("villains.csv", "Name,Cha\nOgre,4"), "Ogre*");
}

#[test]
fn headings_and_cells_as_people_write_them_give_the_same() {
    let clean = with_file(
        "clean.csv",
        "name,dexterity,dexterity_step,charisma,social_defense,lock_picking,trading,silver\nAna,16,8,12,7,2,4,120",
    );
    clean.scene("import @clean.csv\n show ana => dexterity_step=8 | silver=120");
    for text in [
        "Name,DEX,Dexterity (Step),Cha,Soc Def,Lockpicking,Trading Rank,Silver\nAna,16 (7),8,12,7,2,4,120 sp",
        "Name,Dexterity,,Charisma,Defences,Skills,,Silver\n,Value,Step,Value,Social Defence,Lock-picking,Trading,\nAna,16,8,12,7,2,4,120",
        ",Dexterity,,Charisma,Social,Skills,,\nName,Value,Step,Value,Def.,Lock Picking,Trading,Silver\nAna,16,8,12,7,2,4,120\nPrinted 2027-01-02",
        "Our party\n,Ana\nAttributes\nDexterity,16\nDex step,8\nCharisma,12\nSocial Defense,7\nLockpicking,2\nTrading,4\nSilver,120",
        "Name,Ana\nDexterity,16\nDex step,8\nCharisma,12\nSocial Defense,7\nLockpicking,2\nTrading,4\nSilver,120",
    ] {
        let table = with_file("party.csv", text);
        table.scene("import @party.csv");
        assert_eq!(table.state(), clean.state(), "{text}");
    }
}

#[test]
fn a_preview_makes_nothing_and_a_column_can_be_pointed_at_a_field() {
    let table = with_file("party.csv", "Who's who,Wits\nAna,13");
    let pointed = |columns: &[(&str, &str)], preview| {
        let columns = columns.iter().map(|&(heading, field)| (heading.into(), field.into())).collect();
        table
            .run(Request::Import(ImportRequest { columns, preview, ..table.import_of("party.csv") }))
            .map(|reply| json!(reply))
    };
    let (before, both) = (table.export(), [("who's who", "name"), ("Wits", "per")]);
    assert_eq!(pointed(&[], true).unwrap()["columns"][1], json!({"heading": "Wits", "field": null}));
    assert!(pointed(&both[..1], false).unwrap_err().to_string().contains("everyone would arrive empty"));
    assert!(
        pointed(&[both[0], both[1], ("Luck", "")], false).unwrap_err().to_string().contains("no column headed `Luck`")
    );
    assert_eq!(pointed(&both, true).unwrap()["characters"][0]["sheet"], "perception 13");
    assert!(table.export() == before);
    pointed(&both, false).unwrap();
    table.scene("show ana => perception=13");
}

/// Each has a party with a hidden row, a comment and an `NPC` cell merged over three rows, and a tab `Monsters`.
#[test]
fn a_workbooks_merged_cells_hidden_rows_and_tabs_are_heeded() {
    let files: [(_, &[u8]); 2] =
        [("a.xlsx", include_bytes!("files/merged.xlsx")), ("a.ods", include_bytes!("files/merged.ods"))];
    for (file, bytes) in files {
        assert_eq!(sides_after(file, bytes), "Ana & Co Grum* Mule* Ysa* Bo Ogre*", "{file}");
        with_file(file, bytes).scene(&format!("import @{file} => Hidden rows, left out: 3\n show bo => charisma=12"));
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_refused() {
    with_file("a.xlsx", include_bytes!("files/unworked.xlsx"))
        .scene("import @a.xlsx => refused | row 2, column B | no result yet");
}

/// It has a tab of notes, the party under a title and away from the corner, a tab `NPCs`, and a hidden tab.
#[test]
fn a_workbook_gives_the_same() {
    assert_as_clean("party.xlsx", include_bytes!("files/party.xlsx"));
}

#[test]
fn an_import_reports_what_it_read_and_is_undone_at_once() {
    with_file("foes.csv", "Name,Social Defence,Charsma,Edition\nGrum,7,9,rude\nMule,,4,\n").scene(
        "import @foes.csv --npc => New NPCs: Grum and Mule | social_defense (from `Social Defence`) | `Charsma` (did you mean `charisma`?) and `Edition` | !seduction
        undo
        show => characters=",
    );
}

#[test]
fn a_name_that_is_already_here_is_updated_from_the_filled_cells() {
    with_file("party.csv", "name,fishing,hunting\nANA,,4\n").scene(
        "add Ana fishing=2 hunting=1
        import @party.csv --npc => refused | one of the party
        import @party.csv => updated from the cells that are filled: Ana
        show ana => fishing=2 | hunting=4",
    );
}

#[test]
fn a_fault_is_named_by_row_and_column_and_nothing_is_imported() {
    for (text, cause) in [
        ("Party\r\n\r\nname,Trading\r\nAna,4\r\n\r\nBo,four\r\n", "row 6, column B (`Trading`) | `four`"),
        ("name,trading\nAna,4\nBo,2.5\n", "row 3, column B | whole number"),
        ("name,trading\nAna,4\nana,2\n", "row 3, column A | in row 2 too"),
        ("name,trading\nAna,4\n,2\n", "row 3, column B | no name"),
        ("name,silver\nAna,4\nBo,2,5\n", "row 3, column C | longer than the headings"),
        ("name;silver\nAna;1.200\n", "row 2, column B | write 1200 or 1.2"),
        ("name,race\n#SPILL!,elf\n", "row 2, column A | #SPILL!"),
        ("name,silver\nAna,12 gp\n", "row 2, column B | `12 gp`"),
        ("name,Ana,Bo\ncharisma,4,x\n", "column C, row 2 | `x`"),
        ("name,race\nAna,#REF!\n", "row 2, column B | #REF!"),
        ("name,notes\nAna,\"tall\nBo,short\n", "row 2 opens a quote"),
        ("name,Trading,trading\nAna,4,5\n", "column B and column C"),
        ("Ana,4\n", "no column headed `name`"),
        ("Type,Cha\nPC,4\nNPC,5\n", "no column headed `name`"),
        ("name,trading\n", "no character"),
        ("n\0a\0m\0e\0", "encoding"),
    ] {
        let table = with_file("party.csv", text);
        let before = table.export();
        table.scene(&format!("import @party.csv => refused | {cause}"));
        assert!(table.export() == before, "{text}");
    }
}

#[test]
fn a_file_of_another_kind_is_refused_with_the_mend() {
    with_file("party.xlsx", CLEAN).scene("import @party.xlsx => refused | save it again");
    with_file("party.pdf", CLEAN).scene("import @party.pdf => refused | .csv, .tsv, .xlsx, .ods, .json");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    with_file("many.csv", format!("name\n{}", "a\n".repeat(50_000))).scene("import @many.csv => refused | 50000 rows");
    with_file("huge.csv", " ".repeat(20_000_001)).scene("import @huge.csv => refused | over 20 MB");

    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    bomb.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    (0..101).for_each(|_| bomb.write_all(&vec![b' '; 1_000_000]).unwrap());
    with_file("bomb.xlsx", bomb.finish().unwrap().into_inner()).scene("import @bomb.xlsx => refused | over 100 MB");
}
