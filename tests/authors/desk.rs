use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

/// A file of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap_or_else(|cause| panic!("{path}: {cause}")).replace('\r', "")
}

/// An author's folder, in which commands run.
pub struct Desk(TempDir);

impl Desk {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the book `ours`.
    pub fn with(text: impl AsRef<[u8]>) -> Self {
        let desk = Self::empty();
        desk.write("ours/book.rules", text);
        desk
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), text).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rollbook"));
        command.args(shlex::split(line).unwrap()).env_clear().current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// The exit status, and both streams as a terminal would show them.
    pub fn run(&self, line: &str) -> (i32, String) {
        let ((mut reader, writer), mut shown) = (std::io::pipe().unwrap(), String::new());
        let mut child = self.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        reader.read_to_string(&mut shown).unwrap();
        (child.wait().unwrap().code().unwrap(), shown)
    }

    fn ending_with(&self, wanted: i32, line: &str) -> String {
        let (status, shown) = self.run(line);
        assert_eq!(status, wanted, "{line}: {shown}");
        shown
    }

    pub fn text(&self, line: &str) -> String {
        self.ending_with(0, line)
    }

    pub fn refusal(&self, line: &str) -> String {
        self.ending_with(2, line)
    }

    pub fn json(&self, line: &str) -> Json {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "`{piece}` is not in:\n{text}"));
}

#[track_caller]
pub fn assert_near(found: &Json, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-9, "{found} is not {wanted}");
}
