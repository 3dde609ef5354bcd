//! What scripts and people rely on at the command line.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{batch, command, run};

const FISHING: &str = "check earthdawn/fishing rank=4 attribute=6 difficulty=6";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn answer(line: &str) -> Value {
    let ran = run(&words(&format!("{line} --json")));
    assert_eq!((ran.status, ran.errors.as_str()), (Some(0), ""), "{line}");
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn a_check_exits_with_0_whether_won_or_lost() {
    assert_eq!(answer(&format!("{FISHING} --dice 7,5"))["success"], true);
    assert_eq!(answer(&format!("{FISHING} --dice 1,2"))["success"], false);
}

#[test]
fn a_check_is_explained_without_colour_off_a_terminal() {
    insta::assert_snapshot!(run(&words(&format!("{FISHING} --dice 7,5"))).out);
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause_in_text_and_in_json() {
    let with_fishing = [
        "rank=5",
        "dificulty=7",
        "colour=red",
        "bonus=two",
        "bonus=1.5",
        "bonus=",
        "bonus=99999999999999999999",
        "bonus=9223372036854775807",
        "--dice 10",
        "--dice 7",
        "--dice 7,5,3",
        "--dice 7,7",
        "--dice 10,11",
        "--dice seven",
        "--dice 7,5 --seed 1",
        "--sed 1",
    ];
    let others = [
        "check earthdawn/fising",
        "check earthdwan/fishing",
        "check earthdawn/fishing rank=4 attribute=6",
        "check earthdawn/fishing rank=-1 attribute=6 difficulty=6",
        "check earthdawn/physician rank=3 attribute=6 difficulty=black-deth",
        "roll 2d6r1 --dice 1",
        "roll 5 --dice 1",
        "roll 2d6+",
        "roll 1d20+5>=15>=3",
        "odds 1/(1d6-1)",
    ];
    let refusal = |line: String| {
        let (plain, in_json) = (run(&words(&line)), run(&words(&format!("{line} --json"))));
        assert_eq!((plain.status, in_json.status, plain.out.as_str()), (Some(2), Some(2), ""), "{line}");
        let refusal: Value = serde_json::from_str(&in_json.out).unwrap();
        let message = refusal["error"]["message"].as_str().unwrap();
        assert!(
            message.split("; ").all(|clause| in_json.errors.contains(clause.rsplit(": ").next().unwrap())),
            "{line}"
        );
        format!("$ {line}\n{}\n", plain.errors)
    };
    let lines = with_fishing.map(|more| format!("{FISHING} {more}")).into_iter().chain(others.map(String::from));
    insta::assert_snapshot!(lines.map(refusal).collect::<String>());
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_exits_with_1() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = command(&["roll", "d6"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("could not be written"));
}

#[test]
fn letter_case_and_the_choice_of_hyphen_do_not_matter() {
    assert_eq!(
        answer("check EarthDawn/Physician RANK=3 Attribute=6 difficulty=Black_Death --seed 1"),
        answer("check earthdawn/physician rank=3 attribute=6 difficulty=black-death --seed 1")
    );
    assert_eq!(
        answer("check earthdawn/LOCK_PICKING rank=3 attribute=6 difficulty=5 --seed 1")["rule"],
        "earthdawn/lock-picking"
    );
    assert_eq!(answer("odds 4D6KH3"), answer("odds 4d6kh3"));
}

#[test]
fn a_leading_minus_is_a_value_and_not_an_option() {
    assert_eq!(answer("roll 3dF --dice -1,0,1")["dice"][0]["face"], -1);
    assert_eq!(answer("roll -1d6 --dice 4")["total"], -4);
    assert_eq!(answer("roll 1d6 - 2 --dice 4")["total"], 2);
    assert_eq!(answer(&format!("{FISHING} -2 --seed 1")), answer(&format!("{FISHING} bonus=-2 --seed 1")));
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    let long = format!(r#"{{"op": "roll", "expression": "{}"}}"#, " ".repeat(10_000_000));
    let deep = format!(r#"{{"op": "check", "inputs": {{"rank": {}}}}}"#, "[".repeat(10_000));
    let bad: [&[u8]; 12] = [
        b"roll 2d6",
        br#"{"op": "roll", "expression": "2d6""#,
        br#"{"op": "throw", "expression": "2d6"}"#,
        br#"{"op": "roll", "expresion": "2d6"}"#,
        br#"{"op": "roll"}"#,
        br#"{"op": "roll", "expression": "d6", "dice": [1], "seed": 1}"#,
        br#"{"op": "roll", "expression": "d6", "dice": [1.5]}"#,
        br#"{"op": "odds", "expression": "d6", "dice": [1]}"#,
        br#"{"op": "check", "rule": "earthdawn/check", "inputs": {"attribute": 5, "attribute": 6}}"#,
        b"{\"op\": \"roll\", \"expression\": \"d6 # caf\xe9\"}",
        long.as_bytes(),
        deep.as_bytes(),
    ];
    let good = br#"{"op": "roll", "expression": "d6", "dice": [4]}"#;
    let answers = batch(&bad.map(|line| [line, b"\n", good, b"\n"].concat()).concat());
    assert_eq!(answers.len(), 2 * bad.len());
    assert!(answers.chunks(2).all(|pair| pair[1]["total"] == 4));
    let messages: Vec<_> = answers.chunks(2).map(|pair| pair[0]["error"]["message"].as_str().unwrap()).collect();
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_batch_saved_by_notepad_reads_the_same() {
    let request = json!({"op": "roll", "expression": "3d6", "seed": 7});
    let clean = batch(format!("{request}\n{request}\n").as_bytes());
    assert_eq!(clean.len(), 2);
    assert_eq!(batch(format!("\u{feff}{request}\r\n\r\n{request}").as_bytes()), clean);
}

#[test]
fn a_batch_answers_before_it_waits_for_more() {
    let mut child = command(&["batch"]).spawn().unwrap();
    let (mut requests, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    // The second request arrives in two pieces, the first of them along with the request before it.
    let pieces = ["{\"op\": \"roll\", \"expression\": \"1\"}\n{\"op\": \"roll\",", " \"expression\": \"2\"}\n"];
    for (total, piece) in (1..).zip(pieces) {
        requests.write_all(piece.as_bytes()).unwrap();
        let mut line = String::new();
        answers.read_line(&mut line).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["total"], total);
    }
    drop(requests);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in ["roll 10d6", "odds 100d6 --json", "rules earthdawn", "--help", "batch"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = command(&words(line)).stdout(writer).spawn().unwrap();
        if line == "batch" {
            writeln!(child.stdin.as_ref().unwrap(), "{}", json!({"op": "roll", "expression": "d6"})).unwrap();
        }
        drop(child.stdin.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn with_no_seed_each_run_has_its_own_faces() {
    assert_ne!(run(&["roll", "40d20"]).out, run(&["roll", "40d20"]).out);
}
