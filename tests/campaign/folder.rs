//! A campaign in a file. Each command is a process of its own, so all that is remembered is on disk.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{Ran, command, run_with_input};

pub const CAMPAIGN: &str = "campaign.rollbook";

/// A folder of its own, for one campaign.
pub struct Folder(TempDir);

impl Folder {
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

    pub fn scene(&self, scene: &str) {
        crate::scene::play(scene, |command| match self.run_with(&format!("{command} --json"), "") {
            Ran { status: Some(0), out, .. } => Ok(out),
            Ran { status: Some(2), out, .. } => Err(out),
            failed => panic!("{command}: {failed:?}"),
        });
    }
}
