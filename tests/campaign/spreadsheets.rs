//! Importing characters from files as people save them.

use std::io::Write;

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
    assert_as_clean("party.csv", &CLEAN.chars().map(|letter| letter as u8).collect::<Vec<_>>());
}

/// It has a tab of notes, the party under a title and away from the corner, a tab `NPCs`, and a hidden tab.
#[test]
fn a_workbook_gives_the_same() {
    assert_as_clean("party.xlsx", include_bytes!("files/party.xlsx"));
}

#[test]
fn an_import_reports_what_it_read_and_is_undone_at_once() {
    with_file("foes.csv", "Name,Social Defence,Charisma,Notes\nGrum,7,9,rude\nMule,,4,\n").scene(
        "import @foes.csv --npc => New NPCs: Grum and Mule | name and charisma | `Social Defence` (did you mean `social_defense`?) and `Notes`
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
        ("name,race\nAna,#REF!\n", "row 2, column B | #REF!"),
        ("name,notes\nAna,\"tall\nBo,short\n", "row 2 opens a quote"),
        ("name,Trading,trading\nAna,4,5\n", "columns B and C"),
        ("Ana,4\n", "no column headed `name`"),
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
    with_file("party.ods", CLEAN).scene("import @party.ods => refused | .csv, .tsv, .xlsx or .json");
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
