//! Runs the `console` blocks of the README and the manual, each page in an empty folder of its own.
//!
//! A block that opens as "```csv file=party.csv" is saved there first. `TRYCMD=overwrite` rewrites the pages' output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Their readers edit files between commands, so `tests/authors/pages.rs` follows them.
const FOLLOWED_ELSEWHERE: [&str; 2] = ["tutorial.md", "house-rules.md"];

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    let pages = found.filter(|path| path.extension() == Some("md".as_ref()));
    pages.filter(|page| !FOLLOWED_ELSEWHERE.iter().any(|name| page.ends_with(name))).collect()
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let (root, sandbox) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let cases = trycmd::TestCases::new();
    cases.env("ROLLBOOK_CAMPAIGN", "campaign.rollbook");
    let mut copies = Vec::new();
    for page in pages(&root.join("docs")).into_iter().chain([root.join("README.md")]) {
        let (text, copy) = (fs::read_to_string(&page).unwrap(), sandbox.path().join(page.strip_prefix(root).unwrap()));
        // trycmd runs a page's commands in the folder of this name.
        let folder = copy.with_extension("in");
        fs::create_dir_all(&folder).unwrap();
        for (opening, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            if let Some(file) = opening.split_once(" file=").map(|(_, name)| folder.join(name)) {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, body).unwrap();
            }
        }
        fs::write(&copy, &text).unwrap();
        cases.case(&copy);
        copies.push((page, text, copy));
    }
    cases.run();
    for (page, text, copy) in copies {
        if fs::read_to_string(&copy).unwrap() != text {
            fs::copy(copy, page).unwrap();
        }
    }
}

/// trycmd cannot redirect, so these commands are run here.
#[test]
fn the_manuals_charts_are_what_its_commands_draw() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let page = fs::read_to_string(docs.join("odds.md")).unwrap();
    let commands = page.lines().filter_map(|line| line.strip_prefix("rollbook ")?.split_once(" --svg > "));
    let mut drawn = 0;
    for (words, file) in commands {
        let output = Command::new(env!("CARGO_BIN_EXE_rollbook")).args(words.split(' ')).arg("--svg").output().unwrap();
        assert!(output.stdout == fs::read(docs.join("charts").join(file)).unwrap(), "draw {file} again");
        drawn += 1;
    }
    assert_eq!(drawn, docs.join("charts").read_dir().unwrap().count());
}
