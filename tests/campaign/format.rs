//! Campaigns as format 1 stored them. Every release must open these files and play on from them.

use std::path::{Path, PathBuf};

use crate::table::{CAMPAIGN, Table};
use crate::{earthdawn, fluid, immortal};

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
        wait round => !Ended
        wait rest => penalty on Power checks | lockout",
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
    fn file(&self, extension: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/campaign/format-1/{}.{extension}", self.book))
    }
}

#[test]
fn a_format_1_campaign_of_each_game_opens_and_plays_on() {
    for kept in [EARTHDAWN, FLUID, IMMORTAL] {
        let table = Table::empty();
        table.write(CAMPAIGN, std::fs::read(kept.file("rollbook")).unwrap());
        assert_eq!(table.log()[0]["kind"], "new");
        table.scene(kept.goes_on);
    }
}

#[test]
fn a_format_1_export_of_each_game_imports_and_plays_on() {
    for kept in [EARTHDAWN, FLUID, IMMORTAL] {
        let table = Table::empty();
        table.write("old.json", std::fs::read(kept.file("json")).unwrap());
        table.scene("import @old.json");
        table.scene(kept.goes_on);
    }
}

#[test]
#[ignore = "it replaces the kept files, which must never change once their format is released"]
fn remake_the_kept_files() {
    for kept in [EARTHDAWN, FLUID, IMMORTAL] {
        let table = Table::after(&kept.made_by.join("\n"));
        assert_eq!(table.json("export")["format"], 1, "keep the files of a new format in a folder of their own");
        std::fs::write(kept.file("rollbook"), table.read(CAMPAIGN)).unwrap();
        std::fs::write(kept.file("json"), table.text("export")).unwrap();
    }
}
