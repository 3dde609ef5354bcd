//! The examples of the API's manual.

use std::process::Command;

use crate::support::Table;

/// Each `sh` block is run in turn, in one shell. A `json` block after one gives fields that its answer must have.
#[cfg(unix)]
#[test]
fn the_api_manuals_examples_give_the_answers_that_it_shows() {
    let table = Table::empty();
    let blocks: Vec<_> = include_str!("../../docs/api.md").split("```").skip(1).step_by(2).collect();
    let scripts = blocks.iter().filter_map(|block| block.strip_prefix("sh\n"));
    let script: String = scripts.map(|script| format!("{script}printf '\\f'\n")).collect();
    let output = Command::new("sh")
        .args(["-ec", &script])
        .env("TABLE", format!("http://{}", table.gm.host))
        .env("GM", format!("http://{}{}", table.gm.host, table.gm.path))
        .env("no_proxy", "127.0.0.1")
        .current_dir(&table.folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let printed = String::from_utf8(output.stdout).unwrap();
    let (mut answers, mut answer, mut shown) = (printed.split('\u{c}'), "", 0);
    for block in blocks {
        match block.split_once('\n').unwrap() {
            ("sh", _) => answer = answers.next().unwrap(),
            ("json", part) => {
                assert!(holds(&answer.parse().unwrap(), &part.parse().unwrap()), "{answer} lacks {part}");
                shown += 1;
            }
            (_, lines) => {
                lines.lines().for_each(|line| assert!(answer.contains(line.trim_end_matches('…')), "{answer}"))
            }
        }
    }
    assert!(shown >= 5);
}

fn holds(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
    match part {
        serde_json::Value::Object(fields) => fields.iter().all(|(name, part)| holds(&whole[name], part)),
        serde_json::Value::Array(parts) => parts.iter().enumerate().all(|(place, part)| holds(&whole[place], part)),
        _ => whole == part,
    }
}
