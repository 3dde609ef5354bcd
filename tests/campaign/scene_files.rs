//! Plays the files in `tests/scenes`, whose README gives their form.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value as Json;

use crate::table::Table;

fn part_of<'a>(answer: &'a Json, path: &str) -> Option<&'a Json> {
    let path = match path {
        "chance" if answer.get("error_bound").is_some() => "success",
        "mean" if answer.get("error_bound").is_some() => "total.mean",
        _ => path,
    };
    let pointer = format!("/{}", path.replace('.', "/"));
    let of_first = || answer.pointer(&format!("/entries/0{pointer}"));
    answer.pointer(&pointer).or_else(|| answer["sheet"].get(path)).or_else(of_first)
}

fn holds(found: &Json, sign: &str, wanted: &Json) -> bool {
    let numbers = found.as_f64().zip(wanted.as_f64());
    let is_equal = numbers.map_or(found == wanted, |(one, other)| (one - other).abs() <= 1e-9 * other.abs().max(1.0));
    match (sign, numbers) {
        ("=", _) => is_equal,
        ("!=", _) => !is_equal,
        ("<", Some((found, wanted))) => found < wanted && !is_equal,
        (">", Some((found, wanted))) => found > wanted && !is_equal,
        _ => false,
    }
}

/// `kept` holds what each `@word` stands for.
fn meets(answer: &Json, expectation: &str, kept: &mut HashMap<String, Json>) -> bool {
    let (path, rest) = expectation.split_at(expectation.find(['!', '~', '=', '<', '>']).expect("a sign"));
    let (sign, text) = rest.split_at(if rest.starts_with('!') { 2 } else { 1 });
    if sign.ends_with('~') {
        return answer.to_string().to_lowercase().contains(&text.to_lowercase()) == (sign == "~");
    }
    let Some(found) = part_of(answer, path) else { return false };
    let wanted = match text.starts_with('@') {
        true => kept.entry(text.to_owned()).or_insert_with(|| found.clone()).clone(),
        false => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    };
    holds(found, sign, &wanted)
}

/// The first step that goes wrong, with its answer.
fn fault_in(book: &str, scene: &str) -> Option<String> {
    let (table, mut kept) = (Table::after(&format!("new {book}")), HashMap::new());
    let mut steps = scene.lines().skip(1).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    steps.find_map(|step| {
        let (command, expected) = step.split_once("=>").unwrap_or((step, ""));
        let (refusals, expected): (Vec<_>, Vec<_>) =
            shlex::split(expected).expect("whole quotes").into_iter().partition(|own| own == "refused");
        let answered = table.outcome(command.trim());
        let (Ok(answer) | Err(answer)) = &answered;
        let is_right =
            answered.is_ok() == refusals.is_empty() && expected.iter().all(|own| meets(answer, own, &mut kept));
        (!is_right).then(|| {
            format!("{}\n  {step}\n  {answer:.600}", scene.lines().next().unwrap(), answer = answer.to_string())
        })
    })
}

fn play(book: &str) {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes")).unwrap();
    let files = files.map(Result::unwrap).filter(|file| file.file_name().to_string_lossy().starts_with(book));
    let text: String = files.map(|file| format!("\n{}", std::fs::read_to_string(file.path()).unwrap())).collect();
    let scenes: Vec<_> = text.split("\nscene ").skip(1).collect();
    assert!(scenes.len() > 50, "only {} scenes were found", scenes.len());
    let faults: Vec<_> = scenes.iter().filter_map(|scene| fault_in(book, scene)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn earthdawn() {
    play("earthdawn");
}

#[test]
fn fluid() {
    play("fluid");
}

#[test]
fn immortal() {
    play("immortal");
}

#[test]
fn a_wrong_expectation_is_noticed() {
    let roll = "add Ana perception=8\n check ana perception vs 5 --dice 5 =>";
    assert_eq!(fault_in("earthdawn", &format!("right\n {roll} total=5 total>4 says~perception")), None);
    for wrong in ["total=6", "total<5", "total!=5", "no_such=5", "says~dragon", "says!~perception", "refused"] {
        assert!(fault_in("earthdawn", &format!("wrong\n {roll} {wrong}")).is_some(), "{wrong}");
    }
}
