//! Tools for a book's author: a text to start from, a test, a comparison with the game that it extends, a reference.

mod comparison;
mod own_book;
mod pieces;
mod reference;
mod table_notes;
mod verdict;

pub use comparison::{BookComparison, Figures, MovedFigure, Shift, pair, telling_figure};
pub use own_book::OwnBook;
pub use pieces::{Piece, pieces};
pub use reference::markdown;
pub use verdict::{Remark, Verdict};

use crate::Book;
use crate::wording::titled;

/// The text of a small working book: house rules for `parent`, or else a new game.
pub fn template(id: &str, parent: Option<&Book>) -> String {
    let text = match parent {
        Some(parent) => include_str!("house.rules").replace("PARENT", parent.id()).replace("GAME", parent.title()),
        None => include_str!("game.rules").to_owned(),
    };
    text.replace("TITLE", &titled(id).collect::<String>())
}
