//! `rollbook start`, which is what a double click does: the web table, with no terminal.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rollbook_app::App;
use rollbook_engine::{Error, ErrorKind, Mend, Result, refuse};
use rollbook_server::{Links, Options, TICKETS, USUAL_PORT};

use super::show;
use super::terminal::{Terminal, USUAL_FILE};

/// How many tenths of a second to wait for a table that another double click is still starting.
const TRIES: usize = 300;

/// Explorer gives a program a console of its own, while one that is typed shares its shell's.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot ask this")]
pub fn is_double_click() -> bool {
    let mut programs = [0; 2];
    // SAFETY: It writes at most as many numbers as it is told that there is room for.
    let sharing = unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(programs.as_mut_ptr(), 2) };
    sharing == 1 && std::io::stdout().is_terminal()
}

/// A file manager gives a program a desktop, and no terminal but the text console that the desktop may have come from.
#[cfg(not(windows))]
pub fn is_double_click() -> bool {
    use std::env::var_os;
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| var_os(name).is_some_and(|own| !own.is_empty()));
    let is_watched =
        std::io::stdin().is_terminal() || std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    has_desktop && !is_watched && (std::fs::File::open("/dev/tty").is_err() || var_os("TERM") == Some("linux".into()))
}

fn failed(path: &Path, cause: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("the folder for campaigns, {}, cannot be made: {cause}", path.display()))
}

/// Where the first campaign goes, in a folder of the user's documents.
pub fn first_campaign() -> Result<PathBuf> {
    let Some(documents) = dirs::document_dir().or_else(|| Some(dirs::home_dir()?.join("Documents"))) else {
        refuse!(System, "this account has no folder for documents"; "name a campaign's file with `--campaign FILE`")
    };
    let folder = documents.join("rollbook");
    std::fs::create_dir_all(&folder).map_err(|cause| failed(&folder, cause)).map(|()| folder.join(USUAL_FILE))
}

fn open_screen(app: &App, address: &str) -> Result<()> {
    opener::open_browser(format!("{address}{TICKETS}{}", app.issue_ticket()?))
        .map_err(|cause| Error::new(ErrorKind::System, format!("no browser could be opened: {cause}")))
}

fn announce(links: Links, terminal: &Terminal) -> Result<()> {
    terminal.print_notices();
    // With nobody to read the link, a table that no browser shows could not even be stopped.
    match open_screen(&terminal.app, &links.address) {
        Err(fault) if !std::io::stdout().is_terminal() => return Err(fault),
        opened => opened.unwrap_or_else(|fault| show::note(fault.cause())),
    }
    // A desktop keeps what its programs print in a log.
    let link = if std::io::stdout().is_terminal() { &links.game_master } else { &links.address };
    // Whatever started it may have stopped reading, and that must not stop the table.
    let _ = writeln!(
        std::io::stdout(),
        "Rollbook is running, and your browser opens the game master's screen:\n  {link}\n\
        Everything is saved as it happens. Stop it on the Campaigns page, or close this window."
    );
    Ok(())
}

pub fn start(terminal: &Terminal) -> Result<()> {
    // The same port each time keeps the players' links working.
    let ports = (USUAL_PORT..USUAL_PORT + 10).chain([0]).collect();
    let options = Options { ports, lan: false, public_url: None, new_links: false, despite_damage: true };
    for turn in 1.. {
        let served =
            rollbook_server::serve(terminal.app.clone(), &options, |links| announce(links, terminal), show::note);
        match served.as_ref().map_err(Error::mends) {
            Err([Mend::OpenTable { address, .. }]) if !address.is_empty() => {
                return open_screen(&terminal.app, address);
            }
            Err([Mend::OpenTable { .. }]) if turn < TRIES => std::thread::sleep(Duration::from_millis(100)),
            _ => return served,
        }
    }
    Ok(())
}

/// After a double click nobody sees what is printed, so the cause is opened as a note.
pub fn show_failure(error: &Error) {
    let note =
        tempfile::Builder::new().prefix("rollbook-could-not-start-").suffix(".txt").disable_cleanup(true).tempfile();
    if let Ok(note) = note.map(tempfile::NamedTempFile::into_temp_path)
        && std::fs::write(&note, format!("Rollbook could not start: {error}\n")).is_ok()
    {
        let _ = opener::open(&*note);
    }
}
