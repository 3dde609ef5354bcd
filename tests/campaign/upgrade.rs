//! What becomes of a file of format 1 when it is opened.

use rusqlite::Connection;

use crate::folder::{CAMPAIGN, Folder};

const OLD: &[u8] = include_bytes!("format-1/earthdawn.rollbook");
const COPY: &str = "campaign.rollbook.format-1";

fn with(old: &[u8]) -> Folder {
    let folder = Folder::empty();
    folder.write(CAMPAIGN, old);
    folder
}

fn change(folder: &Folder, sql: &str) {
    Connection::open(folder.path(CAMPAIGN)).unwrap().execute_batch(sql).unwrap();
}

fn file_count(folder: &Folder) -> usize {
    folder.path("").read_dir().unwrap().count()
}

#[test]
fn the_old_file_is_kept_as_it_was_and_the_user_is_told_once() {
    let folder = with(OLD);
    assert!(folder.run_with("show", "").errors.contains(COPY));
    assert!(folder.read(COPY) == OLD && folder.read(CAMPAIGN) != OLD);
    assert_eq!((folder.run_with("show", "").errors.as_str(), file_count(&folder)), ("", 2));
}

#[test]
fn an_earlier_copy_is_not_replaced() {
    let folder = with(OLD);
    folder.write(COPY, "an earlier one");
    folder.scene("show");
    assert!(folder.read(COPY) == b"an earlier one" && folder.read(&format!("{COPY}-2")) == OLD);
}

#[test]
fn of_programs_that_open_it_at_once_one_upgrades_it_and_all_play_on() {
    for _ in 0..5 {
        let folder = with(OLD);
        let racers: Vec<_> = (0..6).map(|_| folder.command("set ana silver+=1").spawn().unwrap()).collect();
        let ended: Vec<_> = racers.into_iter().map(|one| one.wait_with_output().unwrap()).collect();
        assert!(ended.iter().all(|one| one.status.success()), "{ended:?}");
        assert_eq!((ended.iter().filter(|one| !one.stderr.is_empty()).count(), file_count(&folder)), (1, 3));
        assert!(folder.read(COPY) == OLD);
        folder.scene("show ana => silver=106");
    }
}

#[test]
fn a_file_that_cannot_be_converted_is_left_as_it_is() {
    let folder = with(OLD);
    change(&folder, "INSERT INTO entries (id, undoable, body) VALUES (15, 1, '{}')");
    let before = folder.read(CAMPAIGN);
    folder.scene("show => refused | damaged");
    assert!(folder.read(CAMPAIGN) == before && file_count(&folder) == 1);
}

/// Format 1 kept a third as 0.3333333333333333.
#[test]
fn a_tables_own_book_its_fractions_its_timers_and_its_links_come_through() {
    let folder = with(include_bytes!("format-1/own-book.rollbook"));
    folder.scene(
        "check ana third
        check ana third
        check ana hoard
        show ana => gold=1001 | hp=5
        wait 2h => stops at 0",
    );
    let links = |file: &str, table: &str| {
        let file = Connection::open(folder.path(file)).unwrap();
        let query = format!("SELECT group_concat(token || seat ORDER BY token) FROM {table}");
        file.query_row(&query, [], |row| row.get::<_, String>(0)).unwrap()
    };
    assert_eq!(links(CAMPAIGN, "old_links"), links(COPY, "seats"));
}
