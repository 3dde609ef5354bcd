use super::expressions::Level;
use super::parser::Parser;
use super::tree::{Expr, Form, Input, Name, WrittenKind};
use crate::base::error::{Error, Result};
use crate::base::wording::{quoted, suggestion};
use crate::value::Value;

const KINDS: [&str; 8] = ["number", "decimal", "flag", "dice", "word", "character", "one of", "list of"];

impl Parser<'_> {
    /// All that follows the name of an input, a setting, a sheet's field or a memory.
    pub fn input(&mut self, name: Name, open: Option<bool>) -> Result<Input> {
        let kind = self.eat(":").then(|| self.kind()).transpose()?;
        let optional = self.eat("?");
        let mut names = Vec::new();
        while self.eat("or") {
            names.push(self.name("the name of a table")?);
        }
        let default = self.eat("=").then(|| self.expression()).transpose()?;
        let help = self.optional_text()?;
        let source = self.eat_below("from").then(|| self.source()).transpose()?;
        let by_name = self.eat_below("by").then(|| self.expect("name").and_then(|()| self.expression())).transpose()?;
        Ok(Input { name, kind, optional, open, choice: false, names, default, help, source, by_name })
    }

    /// `x when c` is x where c holds, and otherwise null.
    pub fn source(&mut self) -> Result<Expr> {
        self.skip_blanks(true);
        let source = self.expression()?;
        if !self.eat_below("when") {
            return Ok(source);
        }
        let condition = self.expression()?;
        let span = source.span.to(condition.span);
        Ok(Expr {
            form: Form::If(Box::new([condition, source, Expr { form: Form::Literal(Value::Null), span }])),
            span,
        })
    }

    fn kind(&mut self) -> Result<WrittenKind> {
        self.skip();
        if !self.byte(0).is_ascii_alphabetic() {
            return self.range(true);
        }
        let name = self.name("a kind of input")?;
        Ok(match name.text.as_str() {
            "number" => WrittenKind::Number { least: None, most: None, whole: true },
            "decimal" => self.range(false)?,
            "flag" => WrittenKind::Flag,
            "dice" => WrittenKind::Dice,
            "word" => WrittenKind::Word,
            "character" => WrittenKind::Character,
            "list" => {
                self.expect("of")?;
                match self.nested(false, Self::kind)? {
                    WrittenKind::List(_) => return Err(Error::syntax(name.span, "a list cannot hold lists")),
                    entry => WrittenKind::List(Box::new(entry)),
                }
            }
            "one" => {
                self.expect("of")?;
                let mut choices = vec![self.binding(Level::Sign)?];
                while self.eat(",") {
                    self.skip_blanks(true);
                    choices.push(self.binding(Level::Sign)?);
                }
                WrittenKind::OneOf(choices)
            }
            other => {
                let error = Error::syntax(name.span, format!("{} is not a kind of input", quoted(other)));
                return Err(error.with_hint(suggestion(other, KINDS)));
            }
        })
    }

    /// `1..10`, `0..` or `..5`. After `decimal` it may be left out.
    fn range(&mut self, whole: bool) -> Result<WrittenKind> {
        self.skip();
        let start = self.at;
        let least = self.bound()?;
        if !self.touch("..") && (whole || least.is_some()) {
            return Err(self.unexpected("a kind of input, such as `number`, `flag` or `1..10`"));
        }
        let most = self.bound()?;
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(Error::syntax(self.span_from(start), "this range is empty; put the smaller number first"));
        }
        Ok(WrittenKind::Number { least, most, whole })
    }

    pub fn bound(&mut self) -> Result<Option<i64>> {
        let start = self.at;
        let sign = if self.minus() { -1 } else { 1 };
        if !self.byte(0).is_ascii_digit() {
            self.at = start;
            return Ok(None);
        }
        let number = self.number()?.whole().map_err(|error| error.at(self.span_from(start)))?;
        Ok(Some(sign * number))
    }
}
