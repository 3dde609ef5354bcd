use std::io::{self, IsTerminal, Write};

use super::show;
use crate::base::error::refuse;
use crate::table::Dice;
use crate::{ErrorKind, Result};

/// Runs a request with the faces that its options give. With `--hand` it asks for a face each time one is missing
/// and tries again, so that nothing is held open while someone looks for a die.
pub fn with_faces<T>(dice: &Dice, mut attempt: impl FnMut(Option<&[i64]>) -> Result<T>) -> Result<T> {
    if !dice.hand {
        return attempt(dice.faces()?.as_deref());
    }
    let (mut faces, mut accepted) = (Vec::new(), 0);
    loop {
        match attempt(Some(&faces)) {
            Err(owed) if owed.kind() == ErrorKind::FaceOwed => {
                accepted = faces.len();
                let die = owed.cause().split(':').next().unwrap_or_default();
                let Some(line) = ask(&format!("{}{}. Its face: ", die[..1].to_uppercase(), &die[1..])) else {
                    refuse!(FaceOwed, "no face was given, so nothing was rolled")
                };
                match (Dice { dice: Some(line.trim().to_owned()), ..Dice::default() }).faces() {
                    Ok(more) => faces.extend(more.into_iter().flatten()),
                    Err(typo) => show::complain(&typo),
                }
            }
            Err(wrong) if wrong.kind() == ErrorKind::BadFace && faces.len() > accepted => {
                show::complain(&wrong);
                faces.truncate(accepted);
            }
            done => return done,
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
