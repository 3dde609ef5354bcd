//! Where campaigns' files are kept: in the system's folders, or in a browser's private storage. Each of the two gives
//! the same names.

use std::path::{Path, PathBuf};

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use system::*;

/// What another program has done to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    /// It may have played on, or have copied another file over it, which SQLite's cache would hide.
    Written,
    /// The name no longer leads to the file that is open.
    Moved,
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    [path.as_os_str(), ending.as_ref()].join("".as_ref()).into()
}

/// `NAME.ENDING`, or the first of `NAME.ENDING-2` and so on that is free.
pub(crate) fn free_name(path: &Path, ending: &str) -> PathBuf {
    let endings = [format!(".{ending}")].into_iter().chain((2..).map(|number| format!(".{ending}-{number}")));
    endings.map(|ending| with_ending(path, &ending)).find(|name| !is_taken(name)).unwrap_or_default()
}
