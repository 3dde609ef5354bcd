//! Campaigns as each format stored them. Every release must open these files and play on from them.

use std::path::{Path, PathBuf};

use rollbook::app::Request;
use rollbook::app::reply::File;

use crate::folder::{CAMPAIGN, Folder};
use crate::table::Table;
use crate::{earthdawn, fluid, immortal};

/// The newest is last.
const FORMATS: [u32; 2] = [1, 2];

struct Kept {
    book: &'static str,
    /// What made the file.
    made_by: [&'static str; 2],
    goes_on: &'static str,
}

const EARTHDAWN: Kept = Kept {
    book: "earthdawn",
    made_by: [
        earthdawn::OPENING,
        "check ana conversation vs grum --secret --dice 6
        train ana fishing
        check ana hunting vs 9 --dice 7
        amend vs 7
        set bo silver=2.5
        undo
        check ana trading vs grum price=200 --dice 6",
    ],
    goes_on: "log --recap => Hunting | !Conversation
        show ana => food_days=1 | silver=100 | attitude=friendly
        again --dice 6 => final_price=180
        wait 5months => Ana's fishing: 4 | back to neutral",
};

const FLUID: Kept = Kept {
    book: "fluid",
    made_by: [
        fluid::OPENING,
        "set campaign ties=succeed
        check kit bluff vs guard --on password --blind --dice 2,2,7,7
        reveal
        rename guard 'Old Guard'
        ask lou climb vs 10
        check kit power components=2 types=2 --dice 1,2",
    ],
    goes_on: "check kit bluff vs old --on password => refused
        answer lou --dice 4,5 => success=true
        wait round => !Powers
        wait rest => penalty on Power checks | can use Powers again",
};

const IMMORTAL: Kept = Kept {
    book: "immortal",
    made_by: [
        immortal::OPENING,
        "check ila animal-control.train vs hound --on fetch --dice 10,9
        remove jon
        check ila scare vs ogre --dice 9,2
        check ila seduce.befriend vs ogre --dice 2,9
        reroll --dice 9",
    ],
    goes_on: "show ogre => rattled=true | disposition=benign
        undo
        show ila => fate_points=3
        check ila command vs hound --on fetch => outcome=automatic-success",
};

impl Kept {
    fn file(&self, format: u32, extension: &str) -> PathBuf {
        let file = format!("tests/campaign/format-{format}/{}.{extension}", self.book);
        Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
    }
}

fn each_kept() -> impl Iterator<Item = (u32, Kept)> {
    FORMATS.into_iter().flat_map(|format| [EARTHDAWN, FLUID, IMMORTAL].map(|kept| (format, kept)))
}

#[test]
fn a_campaign_of_each_format_and_game_opens_and_plays_on() {
    for (format, kept) in each_kept() {
        let folder = Folder::empty();
        folder.write(CAMPAIGN, std::fs::read(kept.file(format, "rollbook")).unwrap());
        assert_eq!(folder.log()[0]["kind"], "new");
        folder.scene(kept.goes_on);
    }
}

#[test]
fn an_export_of_each_format_and_game_has_the_sheets_of_its_commands_and_plays_on() {
    for (format, kept) in each_kept() {
        let (table, played) = (Table::empty(), Table::after(&kept.made_by.join("\n")));
        table.write("old.json", std::fs::read(kept.file(format, "json")).unwrap());
        table.scene("import @old.json");
        // The books have come to remember other things since, but a sheet is as it was.
        let sheets = |table: &Table| table.get::<File>(Request::Export { name: "sheets.csv".into() }).bytes;
        assert_eq!(sheets(&table), sheets(&played));
        assert_eq!(table.log().len(), played.log().len());
        table.scene(kept.goes_on);
    }
}

#[test]
#[ignore = "it replaces the kept files, which must never change once their format is released"]
fn remake_the_kept_files() {
    let format = FORMATS[FORMATS.len() - 1];
    for kept in [EARTHDAWN, FLUID, IMMORTAL] {
        let folder = Folder::after(&kept.made_by.join("\n"));
        assert_eq!(folder.json("export")["format"], format, "add the new format to `FORMATS`");
        std::fs::write(kept.file(format, "rollbook"), folder.read(CAMPAIGN)).unwrap();
        std::fs::write(kept.file(format, "json"), folder.text("export")).unwrap();
    }
}
