//! The pages that tell a reader to write files, followed word for word.
//!
//! Their files change as they go, which trycmd cannot follow, so their blocks are `shell-session` and not `console`.

use std::collections::BTreeMap;

use crate::desk::{Desk, read};

/// A line of `...` stands for any lines.
fn is_shown(expected: &str, found: &str) -> bool {
    match expected.split_once("\n...\n") {
        Some((head, tail)) => found.starts_with(head) && found.ends_with(tail),
        None => expected == found,
    }
}

/// Each `rules` block goes into the file that the text last named. In the end the files must be those in `examples`.
fn follow(page: &str, examples: &str) -> BTreeMap<String, String> {
    let (desk, page, mut files) = (Desk::empty(), read(page), BTreeMap::new());
    let pieces: Vec<_> = page.split("```").collect();
    for [text, block] in pieces.as_chunks().0 {
        let (language, block) = block.split_once('\n').unwrap();
        if language == "rules" {
            let file = text.split('`').rfind(|code| code.ends_with(".rules")).unwrap();
            desk.write(file, block);
            files.insert(file.to_owned(), block.to_owned());
            continue;
        }
        for step in format!("\n{block}").split("\n$ rollbook ").skip(1) {
            let (line, expected) = step.split_once('\n').unwrap();
            let (status, shown) = desk.run(line);
            let found = if status == 0 { shown } else { format!("? {status}\n{shown}") };
            assert!(is_shown(&format!("{}\n", expected.trim_end()), &found), "rollbook {line} now gives:\n{found}");
        }
    }
    files.iter().for_each(|(file, listing)| assert_eq!(*listing, read(&format!("{examples}/{file}")), "{file}"));
    files
}

#[test]
fn the_tutorial_leads_to_the_example_game() {
    assert_eq!(follow("docs/tutorial.md", "examples/games").len(), 2);
}

#[test]
fn the_manuals_three_house_rules_do_as_shown_in_ten_lines_each() {
    let files = follow("docs/house-rules.md", "examples/house-rules");
    assert_eq!(files.values().filter(|listing| listing.lines().count() <= 10).count(), 3);
}
