//! Dated copies, as the days go by.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rollbook::Library;
use rollbook::app::reply::Campaigns;
use rollbook::app::{App, Request, Seat};

use crate::calendar::Calendar;
use crate::folder::{CAMPAIGN, Folder};

const HOUR: u64 = 3600;

#[test]
fn weekly_play_keeps_the_newest_backups_and_one_of_each_of_the_last_evenings() {
    let (folder, now) = (Folder::empty(), Arc::new(AtomicU64::new(0)));
    let program = || App::new(Library::new(), Some(folder.path(CAMPAIGN)), Calendar(now.clone()));
    let new = Request::New { book: "earthdawn".into(), settings: Default::default(), sample: true, beside: false };
    program().run(Seat::GameMaster, new).unwrap();
    for (week, half_hour) in (0..8).flat_map(|week| (0..8).map(move |half_hour| (week, half_hour))) {
        now.store(week * 7 * 24 * HOUR + half_hour * HOUR / 2, Ordering::Relaxed);
        program().run_line(Seat::GameMaster, "wait 1h").unwrap();
    }
    let kept = &program().get::<Campaigns>(Seat::GameMaster, Request::Campaigns).unwrap().backups[CAMPAIGN];
    let times: Vec<_> = kept.iter().map(|own| (own.time / HOUR / 24 / 7, own.time / HOUR % 24)).collect();
    assert_eq!(times, [(7, 3), (7, 2), (7, 1), (6, 3), (5, 3), (4, 3), (3, 3)]);

    folder.write(CAMPAIGN, &folder.read(CAMPAIGN)[..5000]);
    folder.scene(&format!("show => refused | cut off | {}", kept[0].name));
    program().run(Seat::GameMaster, Request::Restore { file: CAMPAIGN.into(), backup: kept[0].name.clone() }).unwrap();
    assert_eq!((folder.log().len() as u64, folder.read("campaign.rollbook.damaged").len()), (kept[0].entry, 5000));
}
