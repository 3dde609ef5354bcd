//! Someone new, from a name and a number or from a pasted stat block, and who is here.

use rollbook::app::reply::{Newcomer, Roster};
use rollbook::app::{Introduction, Presence, Request};

use crate::table::Table;

fn read(book: &str, block: &str) -> (String, String, String) {
    let new = Introduction { block: block.into(), preview: true, ..Introduction::default() };
    let Newcomer { name, fields, unread } = Table::with_sample(book).get(Request::Introduce(new));
    (name, fields.join(", "), unread)
}

#[test]
fn a_stat_block_is_read_however_it_is_laid_out() {
    for block in [
        "Ork Scorcher\nDEX: 12 STR: 15\nSocial Defense: 7\nSkills: Tracking 3",
        "**Ork Scorcher**\r\n\r\ndex=12, str=15; soc def 7. Tracking +3",
        "Name: Ork Scorcher\nDEX\tSTR\tSocial Defence\n12\t15\t7\nTracking (3)",
        "\u{feff}Ork Scorcher\rDexterity\u{a0}12 | Strength １５ | SOCIAL DEFENSE 7 | Tracking: 3",
    ] {
        let expected =
            ("Ork Scorcher".into(), "dexterity 12, strength 15, social defense 7, tracking 3".into(), "".into());
        assert_eq!(read("earthdawn", block), expected, "{block:?}");
    }
}

#[test]
fn what_the_sheet_has_no_place_for_is_kept_as_a_secret_note() {
    let block = "Wolf\nNature: bestial\nAgility 5 (7 when running), Armor 3\nAgility 9\nHowls at dusk";
    let (_, fields, unread) = read("immortal", block);
    assert_eq!(fields, "nature bestial, agility 5");
    for piece in ["(7", "when running", "Armor 3", "Agility 9", "Howls at dusk"] {
        assert!(unread.contains(piece), "{piece} in {unread}");
    }
    let table = Table::with_sample("immortal");
    let new = Introduction { name: "Fang".into(), block: block.into(), npc: true, ..Introduction::default() };
    table.run(Request::Introduce(new)).unwrap();
    table.scene("show fang => agility=5 | Secret note on Fang: Wolf; \n log --recap => !Armor\n undo\n show => !Fang");
}

#[test]
fn six_guards_stand_as_one_until_one_of_them_leaves() {
    let table = Table::with_sample("earthdawn");
    let (field, count) = (Some("social_defense".into()), Some(" 6".into()));
    let new = Introduction {
        name: "Guard".into(),
        count,
        field,
        value: "5".into(),
        npc: true,
        presence: Some(Presence::Unseen),
        ..Introduction::default()
    };
    table.run(Request::Introduce(new)).unwrap();
    let sizes = || {
        Vec::from_iter(
            table
                .get::<Roster>(Request::Npcs { letters: "guard ".into() })
                .companies
                .iter()
                .map(|own| own.members.len()),
        )
    };
    assert_eq!(sizes(), [1, 6]);
    table.scene("show guard 6 => social_defense=5\n show => here=Grum,Gate Guard,Guard\n here guard 2 --leave\n here ana => refused");
    assert_eq!(sizes(), [1; 7]);
}

#[test]
fn a_campaign_has_a_name_that_its_export_keeps() {
    let (table, copy) = (Table::after("new fluid\n rename campaign 'Night Shift'\n export @all.json"), Table::empty());
    copy.write("all.json", table.read("all.json"));
    copy.scene("import @all.json\n show => name=Night Shift | title=Fluid");
}
