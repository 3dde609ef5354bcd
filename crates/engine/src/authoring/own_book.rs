//! The book that holds the changes which a table makes on its rules' pages, with a file for each.

use super::Piece;
use crate::{Book, Library, Result};

const PREFIX: &str = "our-";

#[derive(Clone, Debug)]
pub struct OwnBook {
    id: String,
    extends: String,
    files: Vec<(String, String)>,
}

impl OwnBook {
    pub fn is_id(id: &str) -> bool {
        id.starts_with(PREFIX)
    }

    /// What a file of such a book stands for, such as "the table `steps`".
    pub fn piece_of(file: &str) -> Option<String> {
        let stem = file.rsplit('/').next()?.strip_suffix(".rules").filter(|&stem| stem != "book")?;
        Some(stem.split_once('-').map_or(format!("`{stem}`"), |(noun, name)| format!("the {noun} `{name}`")))
    }

    /// The book that is played by if it is such a one, and otherwise a new one that extends it. A book that is `loaded`
    /// from a folder is its author's to change, so it is extended too.
    pub fn on(playing: &Book, library: &Library, loaded: &Library) -> Result<Self> {
        let is_own = Self::is_id(playing.id()) && !loaded.has_book(playing.id());
        if let (true, Some(files), Some(parent)) = (is_own, library.files_of(playing.id()), playing.parent()) {
            return Ok(Self { id: playing.id().to_owned(), extends: parent.to_owned(), files: files.to_vec() });
        }
        let game = playing.game(library)?;
        let numbered = (2..).map(|number| format!("{PREFIX}{}-{number}", game.id()));
        let mut ids = std::iter::once(format!("{PREFIX}{}", game.id())).chain(numbered);
        let id = ids.find(|id| !library.has_book(id) && !loaded.has_book(id)).unwrap_or_default();
        let title = game.title().replace(['"', '\\', '{', '}'], "");
        let heading = format!("## {title}, as our table plays it.\nbook \"Our {title}\"\nextends {}\n", playing.id());
        Ok(Self { files: vec![(format!("{id}/book.rules"), heading)], extends: playing.id().to_owned(), id })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// The file that holds the table's text for a piece, or would.
    pub fn file_for(&self, piece: &Piece) -> String {
        match self.text_of(&piece.file) {
            Some(_) => piece.file.clone(),
            None => format!("{}/{}.rules", self.id, piece.id),
        }
    }

    pub fn text_of(&self, file: &str) -> Option<&str> {
        self.files.iter().find(|own| own.0 == file).map(|own| own.1.as_str())
    }

    /// With no text, the file goes.
    pub fn put(&mut self, file: &str, text: &str) {
        self.files.retain(|own| own.0 != file);
        self.files.extend((!text.trim().is_empty()).then(|| (file.to_owned(), format!("{}\n", text.trim_end()))));
    }

    /// The library with this book compiled in it, and the id to play by: the extended book's, if nothing is changed.
    pub fn added_to(self, library: &Library) -> Result<(Library, String)> {
        let mut library = library.clone();
        if self.files.is_empty() {
            return Ok((library, self.extends));
        }
        let book = library.add_book(&self.id, self.files)?;
        if book.parent() != Some(&self.extends) {
            crate::refuse!(Syntax, "the table's own book must go on extending `{}`; keep that line", self.extends);
        }
        let id = if book.changes_anything() { self.id } else { self.extends };
        Ok((library, id))
    }
}
