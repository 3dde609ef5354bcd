use super::tree::Name;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::wording::quoted;

/// A place in the text, and the small steps that every part of the grammar takes.
pub struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    offset: u32,
    /// Bare dice notation, as opposed to a rule file.
    pub notation: bool,
    /// Inside brackets a line may break anywhere.
    pub bracketed: bool,
    nesting: u32,
    pub depth: u32,
}

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, offset: u32, notation: bool) -> Self {
        Self { text, at: 0, offset, notation, bracketed: notation, nesting: 0, depth: 0 }
    }

    /// The byte `ahead` places on, or 0 at the end.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn at_end(&self) -> bool {
        self.at == self.text.len()
    }

    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        Span { start: self.offset + start as u32, end: self.offset + self.at as u32 }
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().bytes().take_while(|&byte| wanted(byte)).count();
        &self.text[start..self.at]
    }

    /// Passes spaces and comments, and line ends too inside brackets.
    #[inline]
    pub fn skip(&mut self) {
        if matches!(self.byte(0), b' ' | b'\t' | b'\r' | b'\n' | b'#' | 0xc2 | 0xe2) {
            self.skip_blanks(self.bracketed);
        }
    }

    pub fn skip_blanks(&mut self, lines: bool) {
        loop {
            match self.byte(0) {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' if lines => self.at += 1,
                b'#' => _ = self.take_while(|byte| byte != b'\n'),
                0xc2 | 0xe2 => match self.rest().chars().next().filter(|letter| letter.is_whitespace()) {
                    Some(space) => self.at += space.len_utf8(),
                    None => return,
                },
                _ => return,
            }
        }
    }

    /// Takes these very bytes, in either case, with no space before them.
    #[inline]
    pub fn touch(&mut self, letters: &str) -> bool {
        let next = self.text.as_bytes().get(self.at..self.at + letters.len());
        let found = next.is_some_and(|next| next.eq_ignore_ascii_case(letters.as_bytes()));
        self.at += if found { letters.len() } else { 0 };
        found
    }

    /// Takes the first of several spellings that fits.
    pub fn touch_any<T: Copy>(&mut self, spellings: &[(&str, T)]) -> Option<T> {
        spellings.iter().find(|(letters, _)| self.touch(letters)).map(|&(_, meaning)| meaning)
    }

    /// Whether a sign or a whole keyword comes next.
    pub fn sees(&self, token: &str) -> bool {
        let runs_on = || token.bytes().all(is_name_byte) && is_name_byte(self.byte(token.len()));
        token.as_bytes().first() == Some(&self.byte(0)) && self.rest().starts_with(token) && !runs_on()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.eat_past(token, self.bracketed)
    }

    /// As `eat`, for a token that may open a continuation line.
    pub fn eat_below(&mut self, token: &str) -> bool {
        self.eat_past(token, true)
    }

    fn eat_past(&mut self, token: &str, lines: bool) -> bool {
        let start = self.at;
        if !self.byte(0).is_ascii_alphanumeric() {
            self.skip_blanks(lines);
        }
        let found = self.sees(token);
        self.at = if found { self.at + token.len() } else { start };
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat_below(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn name(&mut self, what: &str) -> Result<Name> {
        self.name_of(what, is_name_byte)
    }

    /// The name of a book or a rule, which may hold hyphens and a dot.
    pub fn id(&mut self, what: &str) -> Result<Name> {
        self.name_of(what, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-' || byte == b'.')
    }

    fn name_of(&mut self, what: &str, wanted: impl Fn(u8) -> bool) -> Result<Name> {
        self.skip();
        let start = self.at;
        let text = self.take_while(wanted);
        if !text.starts_with(|first: char| first.is_ascii_alphabetic()) || is_name_byte(self.byte(0)) {
            self.at = start;
            return Err(self.unexpected(what));
        }
        self.check_length(text)?;
        Ok(Name { text: text.into(), span: self.span_from(start) })
    }

    /// Of a name or a word that has just been read.
    pub fn check_length(&self, name: &str) -> Result<()> {
        if name.len() <= limits::NAME_BYTES {
            return Ok(());
        }
        let message = format!("a name or a word may be at most {} letters long", limits::NAME_BYTES);
        Err(Error::new(ErrorKind::Limit, message).at(self.span_from(self.at - name.len())))
    }

    /// Parses what stands in brackets or braces, within the limit on nesting.
    pub fn nested<T>(&mut self, bracketed: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == limits::NESTING {
            let message = format!("brackets may be nested at most {} deep", limits::NESTING);
            return Err(Error::new(ErrorKind::Limit, message).at(self.span_from(self.at)));
        }
        let outside = std::mem::replace(&mut self.bracketed, bracketed || self.notation);
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        self.bracketed = outside;
        parsed
    }

    /// Items with commas between them, up to and including the closing bracket.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.nested(true, |parser| {
            let (mut items, before) = (Vec::new(), parser.depth);
            while (parser.notation && !items.is_empty()) || !parser.eat(close) {
                // A book's list is as deep as its deepest entry, however long it is.
                let deepest = parser.depth;
                parser.depth = if parser.notation { deepest } else { before };
                items.push(item(parser)?);
                parser.depth = parser.depth.max(deepest);
                if !parser.eat(",") {
                    return parser.expect(close).map(|()| items);
                }
            }
            Ok(items)
        })
    }

    /// Lines up to and including the closing brace. A semicolon ends a line too.
    pub fn lines<T>(&mut self, mut line: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("{")?;
        let opening = self.span_from(self.at - 1);
        self.nested(false, |parser| {
            let mut lines = Vec::new();
            while !parser.eat_below("}") {
                parser.skip_blanks(true);
                if parser.at_end() {
                    return Err(Error::syntax(opening, "this `{` is never closed"));
                }
                lines.push(line(parser)?);
                parser.end_line()?;
            }
            Ok(lines)
        })
    }

    pub fn end_line(&mut self) -> Result<()> {
        self.skip_blanks(false);
        let ends = self.at_end() || self.touch(";") || matches!(self.byte(0), b'\n' | b'}');
        if ends { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    #[cold]
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        self.skip_blanks(self.bracketed);
        let (start, next) = (self.at, self.rest().chars().next());
        if self.take_while(is_name_byte).is_empty() {
            self.at += next.map_or(0, char::len_utf8);
        }
        let found = match next {
            Some(quote @ ('“' | '”' | '„' | '‘' | '’')) => {
                let straight = if matches!(quote, '‘' | '’') { '\'' } else { '"' };
                let error = Error::syntax(self.span_from(start), format!("{quote} is a word processor's curly quote"));
                return error.with_hint(format!("type a straight {straight} in its place"));
            }
            None => "the end".to_owned(),
            Some('\n') => "the end of the line".to_owned(),
            Some(_) => quoted(&self.text[start..self.at]),
        };
        Error::syntax(self.span_from(start), format!("expected {wanted}, but found {found}"))
    }
}
