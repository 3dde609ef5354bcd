//! Killed writers, races, full disks, and files that are not whole campaigns.

use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use rusqlite::Connection;
use serde_json::Value as Json;

use crate::earthdawn::OPENING;
use crate::folder::{CAMPAIGN, Folder};
use crate::support::run_with_input;

const FISHING: &str = "ana fishing vs 5\n";

/// Every entry that was shown is in the log as it was shown, and the sheet holds just the food that the log has.
fn assert_kept(folder: &Folder, shown: &[Json]) {
    let log = folder.log();
    for entry in shown {
        assert_eq!(log.get(entry["entry"].as_u64().unwrap() as usize - 1), Some(entry));
    }
    let caught: i64 = log.iter().filter_map(|entry| entry["values"]["food_days"].as_i64()).sum();
    assert_eq!(folder.json("show ana")["sheet"]["food_days"], caught);
    let file = Connection::open(folder.path(CAMPAIGN)).unwrap();
    assert_eq!(file.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

fn entries(output: &str) -> impl Iterator<Item = Json> {
    output.lines().filter_map(|line| serde_json::from_str::<Json>(line).ok()).filter(|line| line["entry"].is_u64())
}

#[test]
fn writers_killed_at_any_moment_lose_no_check_that_was_shown() {
    let folder = Folder::after(OPENING);
    let write_until_killed = |turn: u64| {
        let mut writer = folder.command("play --json").spawn().unwrap();
        writer.stdin.as_mut().unwrap().write_all(FISHING.repeat(40).as_bytes()).unwrap();
        let mut lines = BufReader::new(writer.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut shown: Vec<_> = lines.by_ref().take(1 + turn as usize % 3).collect();
        std::thread::sleep(Duration::from_micros(turn * 270));
        writer.kill().unwrap();
        shown.extend(lines);
        writer.wait().unwrap();
        entries(&shown.join("\n")).collect::<Vec<_>>()
    };
    let shown: Vec<Json> = std::thread::scope(|scope| {
        let half = |first: u64| (0..15u64).flat_map(|turn| write_until_killed(2 * turn + first)).collect::<Vec<_>>();
        [0, 1].map(|first| scope.spawn(move || half(first))).into_iter().flat_map(|one| one.join().unwrap()).collect()
    });
    assert!(shown.len() >= 30);
    assert_kept(&folder, &shown);
}

#[test]
fn a_daily_limit_holds_when_processes_race_for_it() {
    let folder = Folder::after(OPENING);
    for _ in 0..5 {
        let racers: Vec<_> = (0..6).map(|_| folder.command("check ana hunting vs 5").spawn().unwrap()).collect();
        let mut statuses: Vec<_> =
            racers.into_iter().map(|one| one.wait_with_output().unwrap().status.code()).collect();
        statuses.sort();
        assert_eq!(statuses, [0, 0, 2, 2, 2, 2].map(Some));
        folder.scene("show ana => hunts=2\n wait 1d");
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_loses_nothing_that_was_shown() {
    let folder = Folder::after(OPENING);
    let play = folder.command("play --json");
    // The shell limits the size of files, in blocks of 512 bytes, and makes that an error in place of a signal.
    let mut limited = std::process::Command::new("/bin/sh");
    let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$@\"", folder.read(CAMPAIGN).len() / 512 + 40);
    limited.args(["-c", &script, "sh"]).arg(play.get_program()).args(play.get_args());
    let ran = run_with_input(limited, FISHING.repeat(60).as_bytes());
    let shown: Vec<_> = entries(&ran.out).collect();
    assert!((1..60).contains(&shown.len()) && ran.errors.contains("nothing was recorded"), "{ran:?}");
    assert_kept(&folder, &shown);
    assert_eq!(folder.log().last(), shown.last());
    folder.scene("check ana fishing vs 5");
}

/// It makes the sync of this number fail.
#[cfg(target_os = "linux")]
const FAILING_SYNC: &str = r#"
#include <errno.h>
#include <stdlib.h>
int fsync(int file) { static int count; errno = EIO; return ++count == atoi(getenv("FAILING")) ? -1 : 0; }
int fdatasync(int file) { return fsync(file); }
"#;

#[cfg(target_os = "linux")]
#[test]
fn whichever_sync_fails_the_message_says_truly_whether_the_entry_stands() {
    let (folder, mut said) = (Folder::after(OPENING), std::collections::BTreeSet::new());
    folder.write("sync.c", FAILING_SYNC);
    let mut compiler = std::process::Command::new("cc");
    assert!(
        compiler
            .args(["-shared", "-fPIC", "sync.c", "-o", "sync.so"])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    for failing in 1..=7 {
        let (before, mut wait) = (folder.log().len(), folder.command("wait 1h"));
        let ran = wait.env("LD_PRELOAD", folder.path("sync.so")).env("FAILING", failing.to_string()).output().unwrap();
        let errors = String::from_utf8(ran.stderr).unwrap().replace('\n', " ");
        let stands = ran.status.success() || errors.contains("is recorded");
        assert!(stands != errors.contains("nothing was recorded"), "{errors}");
        assert_eq!(folder.log().len(), before + usize::from(stands), "{errors}");
        said.insert((ran.status.success(), stands));
    }
    assert_eq!(said.len(), 3);
}

#[test]
fn a_copy_of_the_one_file_is_a_whole_backup() {
    let (folder, elsewhere) = (Folder::after(OPENING), Folder::empty());
    folder.run_with("play", "ana trading vs grum --dice 6\n");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    elsewhere.write(CAMPAIGN, folder.read(CAMPAIGN));
    assert_eq!(elsewhere.log(), folder.log());
    elsewhere.scene("stop => percent=5");
}

/// No command takes the file, changes it, or leaves another beside it.
fn assert_refused_and_untouched(folder: &Folder, cause: &str) {
    let files = || {
        let paths = folder.path("").read_dir().unwrap().map(|file| file.unwrap().path());
        paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect::<std::collections::BTreeMap<_, _>>()
    };
    let before = files();
    folder.scene(&format!(
        "show => refused | {cause}\n add Cy => refused | {cause}\n export => refused\n new fluid => refused | already there"
    ));
    assert!(files() == before, "the folder changed");
}

#[test]
fn a_cut_off_file_is_refused_and_left_as_it_is() {
    let whole = Folder::after(OPENING).read(CAMPAIGN);
    for length in [0, 10, 99, 100, 4096, whole.len() / 2, whole.len() - 4096, whole.len() - 1] {
        let folder = Folder::empty();
        folder.write(CAMPAIGN, &whole[..length]);
        assert_refused_and_untouched(&folder, "cut off");
    }
}

#[test]
fn a_foreign_file_is_refused_and_left_as_it_is() {
    let folder = Folder::empty();
    folder.write(CAMPAIGN, "Notes for Sunday\n".repeat(20));
    assert_refused_and_untouched(&folder, "not a rollbook campaign");

    // The copies are made while it is open, so its write-ahead log has not been folded in.
    let source = Folder::empty();
    let open = Connection::open(source.path(CAMPAIGN)).unwrap();
    open.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE entries (id); INSERT INTO entries VALUES (1)").unwrap();
    [CAMPAIGN, "campaign.rollbook-wal"].into_iter().for_each(|file| folder.write(file, source.read(file)));
    assert_refused_and_untouched(&folder, "not a rollbook campaign");
}

#[test]
fn a_newer_file_is_refused_and_left_as_it_is() {
    let folder = Folder::after(OPENING);
    Connection::open(folder.path(CAMPAIGN)).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert_refused_and_untouched(&folder, "install a newer rollbook");
}

#[test]
fn the_journal_cannot_be_rewritten() {
    let folder = Folder::after(OPENING);
    let file = Connection::open(folder.path(CAMPAIGN)).unwrap();
    for change in ["DELETE FROM journal WHERE id = 7", "UPDATE journal SET body = x'00'"] {
        assert!(file.execute(change, []).unwrap_err().to_string().contains("append-only"));
    }
}
