use std::io::Write;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::style::{BAD, plain};
use rollbook_engine::Error;
use rollbook_engine::wording::is_plain;

/// Writes an error to standard error: one line or, where it has a place, the line at fault with a caret.
pub fn complain(error: &Error) {
    // Each byte stays one byte, so that the caret stays in its place.
    let safe = |text: &str| -> String {
        text.chars()
            .map(|letter| if is_plain(letter) { letter.to_string() } else { " ".repeat(letter.len_utf8()) })
            .collect()
    };
    let text = match error.place() {
        None => format!("{BAD}error:{BAD:#} {}", safe(&error.to_string())),
        Some(place) => {
            let caret = AnnotationKind::Primary.span(place.range.clone()).label(error.hint().map(safe));
            let snippet = Snippet::source(safe(&place.text))
                .line_start(place.line)
                .path(place.file.as_deref().map(safe))
                .annotation(caret);
            Renderer::styled().render(&[Level::ERROR.primary_title(safe(error.cause())).element(snippet)])
        }
    };
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Writes something that is worth knowing, but is no part of the answer, to standard error.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "note: {}", plain(text));
}
