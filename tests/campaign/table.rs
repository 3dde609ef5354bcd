use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{Ran, command, run_with_input};

pub const CAMPAIGN: &str = "campaign.rollbook";

/// A folder of its own, for one campaign.
pub struct Table(TempDir);

impl Table {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn after(scene: &str) -> Self {
        let table = Self::empty();
        table.scene(scene);
        table
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap()
    }

    /// In a line, `@` stands for the folder.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is open in `{line}`"));
        let mut command = command(&[]);
        command.args(words.iter().map(|word| word.strip_prefix('@').map_or(word.into(), |file| self.path(file))));
        if !line.contains("--campaign") {
            command.arg("--campaign").arg(self.path(CAMPAIGN));
        }
        command
    }

    pub fn run_with(&self, line: &str, input: &str) -> Ran {
        run_with_input(self.command(line), input.as_bytes())
    }

    /// What a command prints. It must succeed.
    pub fn text(&self, line: &str) -> String {
        let ran = self.run_with(line, "");
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.errors);
        ran.out
    }

    pub fn json(&self, line: &str) -> Json {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    pub fn log(&self) -> Vec<Json> {
        self.text("log --json").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every key of the state as the file holds it, but for the marks that undoing leaves.
    pub fn state(&self) -> BTreeMap<String, String> {
        let file = rusqlite::Connection::open(self.path(CAMPAIGN)).unwrap();
        let query = r#"SELECT key, json_array(value, who, other, due) FROM state
            WHERE key NOT LIKE '{"void"%' AND key NOT LIKE '{"revealed"%'"#;
        let mut rows = file.prepare(query).unwrap();
        rows.query_map([], |row| Ok((row.get(0)?, row.get(1)?))).unwrap().map(Result::unwrap).collect()
    }

    /// Runs each line as `COMMAND => EXPECTED | EXPECTED ...`. A command must succeed unless `refused` is expected.
    ///
    /// `name=value` looks in the JSON answer's values, its top level, its sheet and its memories, and `in.name=value`
    /// in its inputs; what is absent is `null`. `!TEXT` must not be in the answer, and any other text must be.
    pub fn scene(&self, scene: &str) {
        for line in scene.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (command, expected) = line.split_once(" => ").unwrap_or((line, ""));
            let ran = self.run_with(&format!("{command} --json"), "");
            let answer: Json = serde_json::from_str(&ran.out).unwrap_or_default();
            let expected: Vec<_> = expected.split(" | ").filter(|piece| !piece.is_empty()).collect();
            let status = if expected.contains(&"refused") { 2 } else { 0 };
            assert_eq!(ran.status, Some(status), "{line}\n{}{}", ran.out, ran.errors);
            for piece in expected.into_iter().filter(|piece| *piece != "refused") {
                let holds = match (
                    piece.split_once('=').filter(|pair| !pair.0.contains([' ', '!'])),
                    piece.strip_prefix('!'),
                ) {
                    (Some((name, value)), _) => shown(found(&answer, name)) == value,
                    (_, Some(text)) => !ran.out.contains(text),
                    _ => ran.out.contains(piece),
                };
                assert!(holds, "{line}\nexpected {piece} in {}", ran.out);
            }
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
