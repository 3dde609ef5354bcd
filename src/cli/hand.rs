use std::io::{self, IsTerminal, Write};

use rollbook_app::{Call, Reply, grammar};
use rollbook_engine::{ErrorKind, Result, refuse};

use super::show;

/// Runs a call. Whenever a face is owed it asks for one and tries again, so that nothing is held open while someone
/// looks for a die.
pub fn with_faces(mut call: Call, run: impl Fn(&Call) -> Result<Reply>) -> Result<Reply> {
    let mut accepted = None;
    loop {
        let (reply, faces) = (run(&call), &mut call.dice.faces);
        match (reply, faces, accepted) {
            (Ok(Reply::Owed(owed)), Some(faces), _) => {
                accepted = Some(faces.len());
                let die = owed.owed.wanted.to_string();
                let Some(line) = ask(&format!("{}{}. Its face: ", die[..1].to_uppercase(), &die[1..])) else {
                    refuse!(FaceOwed, "no face was given, so nothing was rolled")
                };
                match grammar::faces(line.trim()) {
                    Ok(more) => faces.extend(more),
                    Err(typo) => show::complain(&typo),
                }
            }
            (Err(wrong), Some(faces), Some(good)) if wrong.kind() == ErrorKind::BadFace && faces.len() > good => {
                show::complain(&wrong);
                faces.truncate(good);
            }
            (done, ..) => return done,
        }
    }
}

/// At a terminal the line editor asks, so that Ctrl-C gives up this roll and does not end `rollbook play`.
fn ask(question: &str) -> Option<String> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return rustyline::DefaultEditor::new().ok()?.readline(question).ok();
    }
    let _ = write!(io::stderr(), "{question}");
    io::stdin().lines().next()?.ok()
}
