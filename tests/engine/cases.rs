//! The acceptance cases of `tests/cases`, through `rollbook batch`.

use serde_json::Value;

use crate::support::{batch, files};

/// Where the answer first fails to hold what is expected.
fn difference(expected: &Value, found: &Value, path: &str) -> Option<String> {
    match (expected, found) {
        (Value::Object(expected), Value::Object(found)) => {
            expected.iter().find_map(|(key, part)| match found.get(key) {
                Some(own) => difference(part, own, &format!("{path}.{key}")),
                // An outcome that cannot occur need not be listed.
                None if path == ".outcomes" && part.as_f64() == Some(0.0) => None,
                None => Some(format!("{path}.{key} is missing")),
            })
        }
        (Value::Array(expected), Value::Array(found)) if expected.len() == found.len() => {
            (0..found.len()).find_map(|place| difference(&expected[place], &found[place], &format!("{path}[{place}]")))
        }
        _ => {
            let is_close = |(one, other): (f64, f64)| (one - other).abs() <= 1e-9 * one.abs().max(other.abs()).max(1.0);
            let matches = expected.as_f64().zip(found.as_f64()).map_or(expected == found, is_close);
            (!matches).then(|| format!("{path} is {found}, not {expected}"))
        }
    }
}

fn fault(case: &Value, answer: &Value) -> Option<String> {
    match (case["refused"] == true, answer.get("error")) {
        (true, None) => Some("it is answered, not refused".into()),
        (true, Some(error)) => {
            let cause = error["message"].as_str().unwrap();
            let is_beside_the_point = cause.contains("there is no book") || cause.contains("has no rule");
            (is_beside_the_point && !case["id"].as_str().unwrap().contains("unknown")).then(|| cause.into())
        }
        (false, Some(error)) => Some(format!("it is refused: {error}")),
        (false, None) => difference(&case["expect"], answer, ""),
    }
}

#[test]
fn every_acceptance_case_passes() {
    let lines = files("cases", "jsonl").into_iter().map(|file| file.1).collect::<String>();
    let cases: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let request = |case: &Value| {
        let mut fields = case.as_object().unwrap().clone();
        fields.retain(|key, _| !["id", "why", "expect", "refused"].contains(&key.as_str()));
        format!("{}\n", Value::Object(fields))
    };
    let answers = batch(cases.iter().map(request).collect::<String>().as_bytes());
    assert_eq!(answers.len(), cases.len());
    let failed = |(case, answer): (&Value, &Value)| Some(format!("{}: {}", case["id"], fault(case, answer)?));
    let failures: Vec<_> = cases.iter().zip(&answers).filter_map(failed).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
