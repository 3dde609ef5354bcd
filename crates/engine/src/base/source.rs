use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// A run of bytes. A book's files are numbered end to end, so a span also tells its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A place in a rule file or an expression, with enough of the text to draw a caret.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The file's name; none for an expression.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// The whole line.
    pub text: String,
    /// The bytes of `text` at fault.
    pub range: Range<usize>,
}

impl Place {
    #[doc(hidden)]
    pub fn new(file: Option<&str>, text: &str, range: Range<usize>) -> Self {
        let start = text[..text.floor_char_boundary(range.start)].trim_end_matches('\r').len();
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let end = text.ceil_char_boundary(range.end).clamp(start, line_end);
        Self {
            file: file.map(str::to_owned),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            text: text[line_start..line_end].to_owned(),
            range: start - line_start..end - line_start,
        }
    }
}

#[derive(Debug)]
pub struct File {
    pub name: String,
    pub text: Cow<'static, str>,
    pub offset: u32,
}

/// The files of a book, after those of the books that it extends.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<File>>,
}

impl Sources {
    /// The offset of the next file. A gap of one keeps the end of a file apart from the start of the next.
    pub fn end(&self) -> usize {
        self.files.last().map_or(0, |file| file.offset as usize + file.text.len() + 1)
    }

    pub fn add(&mut self, name: String, text: Cow<'static, str>) -> Arc<File> {
        let file = Arc::new(File { name, text, offset: self.end() as u32 });
        self.files.push(file.clone());
        file
    }

    pub fn file(&self, span: Span) -> &File {
        &self.files[self.files.partition_point(|file| file.offset <= span.start) - 1]
    }

    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span);
        &file.text[(span.start - file.offset) as usize..(span.end - file.offset) as usize]
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let file = self.file(span);
        let range = (span.start - file.offset) as usize..span.end.saturating_sub(file.offset) as usize;
        Some(Place::new(Some(&file.name), &file.text, range))
    }
}
