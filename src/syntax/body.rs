use std::sync::{Arc, OnceLock};

use super::parser::Parser;
use super::tree::Statement;
use crate::base::error::{Error, Result};
use crate::base::source::File;

/// The statements of a rule or a part. A command needs few of a built-in book's, so those are parsed on first use.
#[derive(Debug)]
pub enum Body {
    Parsed(Vec<Statement>),
    Waiting { file: Arc<File>, start: usize, end: usize, parsed: OnceLock<Result<Vec<Statement>>> },
}

impl Body {
    pub fn statements(&self) -> Result<&[Statement]> {
        match self {
            Self::Parsed(statements) => Ok(statements),
            Self::Waiting { file, start, end, parsed } => {
                parsed.get_or_init(|| parse_between(file, *start, *end)).as_deref().map_err(Error::clone)
            }
        }
    }
}

fn parse_between(file: &File, start: usize, end: usize) -> Result<Vec<Statement>> {
    let mut parser = Parser::new(&file.text[..end], file.offset, false);
    parser.at = start;
    let statements = parser.block()?;
    if !parser.at_end() {
        return Err(Error::syntax(parser.span_from(parser.at - 1), "in a built-in book, this `}` must begin its line"));
    }
    Ok(statements)
}

impl Parser<'_> {
    /// In a built-in book, a body of several lines ends with the first `}` that begins a line.
    pub fn body(&mut self, file: &Arc<File>) -> Result<Body> {
        let can_wait = file.is_built_in() && self.rest().starts_with(" {\n");
        let Some(length) = can_wait.then(|| self.rest().find("\n}")).flatten() else {
            return self.block().map(Body::Parsed);
        };
        let start = self.at;
        self.at += length + "\n}".len();
        Ok(Body::Waiting { file: file.clone(), start, end: self.at, parsed: OnceLock::new() })
    }
}
