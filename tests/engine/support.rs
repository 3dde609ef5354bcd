use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The command, with none of the user's own settings.
pub fn command(words: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollbook"));
    piped(&mut command).args(words);
    command
}

fn piped(command: &mut Command) -> &mut Command {
    command.env_clear().current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

pub fn run_with_input(mut command: Command, input: &[u8]) -> Ran {
    let mut child = piped(&mut command).spawn().unwrap();
    let mut requests = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that refuses its arguments reads nothing, which is for the caller to judge.
        scope.spawn(move || requests.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), out, errors }
}

pub fn run(words: &[&str]) -> Ran {
    run_with_input(command(words), b"")
}

/// The answers of `rollbook batch`.
pub fn batch(requests: &[u8]) -> Vec<serde_json::Value> {
    let ran = run_with_input(command(&["batch"]), requests);
    assert_eq!((ran.status, ran.errors.as_str()), (Some(0), ""));
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A folder that holds a folder for each book, with its one file.
pub fn shelf(books: &[(&str, &[u8])]) -> TempDir {
    let shelf = TempDir::new().unwrap();
    for (id, text) in books {
        std::fs::create_dir(shelf.path().join(id)).unwrap();
        std::fs::write(shelf.path().join(id).join("book.rules"), text).unwrap();
    }
    shelf
}

/// The name and text of each file with this extension in a folder of `tests`.
pub fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some(extension.as_ref()));
    let read =
        |path: PathBuf| (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap());
    let files: Vec<_> = paths.map(read).collect();
    assert!(!files.is_empty(), "tests/{folder} has no .{extension} files");
    files
}
