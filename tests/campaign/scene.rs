//! A short way to write what commands must answer.

use serde_json::Value as Json;

/// Runs each line as `COMMAND => EXPECTED | EXPECTED ...`. A command must succeed unless `refused` is expected.
/// `answer` gives a command's JSON, or that of its refusal.
///
/// `name=value` looks in the JSON answer's values, its top level, its sheet and its memories, and `in.name=value`
/// in its inputs; what is absent is `null`. `!TEXT` must not be in the answer, and any other text must be.
pub fn play(scene: &str, answer: impl Fn(&str) -> Result<String, String>) {
    for line in scene.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (command, expected) = line.split_once(" => ").unwrap_or((line, ""));
        let expected: Vec<_> = expected.split(" | ").filter(|piece| !piece.is_empty()).collect();
        let answered = answer(command);
        assert_eq!(answered.is_err(), expected.contains(&"refused"), "{line}\n{answered:?}");
        let (Ok(text) | Err(text)) = answered;
        let json: Json = serde_json::from_str(&text).unwrap_or_default();
        for piece in expected.into_iter().filter(|piece| *piece != "refused") {
            let named = piece.split_once('=').filter(|pair| !pair.0.contains([' ', '!']));
            let holds = match (named, piece.strip_prefix('!')) {
                (Some((name, value)), _) => shown(found(&json, name)) == value,
                (_, Some(absent)) => !text.contains(absent),
                _ => text.contains(piece),
            };
            assert!(holds, "{line}\nexpected {piece} in {text}");
        }
    }
}

fn found<'a>(answer: &'a Json, name: &str) -> &'a Json {
    if let Some(input) = name.strip_prefix("in.") {
        return &answer["inputs"][input];
    }
    let memory = answer["remembered"].as_array().and_then(|all| all.iter().find(|memory| memory["name"] == name));
    let places = [answer["values"].get(name), answer.get(name), answer["sheet"].get(name), answer.pointer(name)];
    places.into_iter().flatten().chain(memory.map(|memory| &memory["value"])).next().unwrap_or(&Json::Null)
}

fn shown(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(entries) => entries.iter().map(shown).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// A test for each scene, played after the same opening.
macro_rules! scenes {
    (after $opening:expr; $($name:ident: $scene:expr;)+) => {
        $(#[test]
        fn $name() {
            $crate::table::Table::after($opening).scene($scene);
        })+
    };
}
pub(crate) use scenes;
