use smol_str::SmolStr;

use super::parser::{Parser, is_name_byte};
use super::tree::{Each, Expr, Form, Joint, Name};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::wording::{is_plain, quoted};
use crate::value::{Function, Value};

const NOTATION_FUNCTIONS: [&str; 6] = ["floor", "ceil", "round", "abs", "min", "max"];

impl<'a> Parser<'a> {
    /// A primary with what follows it: labels in notation, look-ups and fields in a rule.
    pub fn postfixed(&mut self) -> Result<Expr> {
        let start = self.at;
        let form = self.primary()?;
        let mut expr = Expr { form, span: self.span_from(start) };
        loop {
            let before = self.at;
            if self.notation {
                self.skip();
            }
            let form = match (self.byte(0), self.byte(1)) {
                (b'[', _) if self.notation => Form::Joined(Joint::Label, Box::new([expr, self.notation_label()?])),
                (b'[', _) => {
                    self.at += 1;
                    let key = self.nested(true, Self::expression)?;
                    self.expect("]")?;
                    Form::Joined(Joint::Index, Box::new([expr, key]))
                }
                (b'.', b'a'..=b'z') if !self.notation => {
                    self.at += 1;
                    Form::Field(Box::new(expr), Box::new(self.name("a name")?))
                }
                _ => {
                    self.at = before;
                    return Ok(expr);
                }
            };
            self.deepen()?;
            expr = Expr { form, span: self.span_from(start) };
        }
    }

    fn notation_label(&mut self) -> Result<Expr> {
        let start = self.at;
        self.at += 1;
        let label = self.prose(|byte| byte != b']')?.trim();
        self.expect("]")?;
        Ok(Expr { form: Form::Literal(label.into()), span: self.span_from(start) })
    }

    fn primary(&mut self) -> Result<Form> {
        let start = self.at;
        match self.byte(0) {
            b'0'..=b'9' => {
                let number = Form::Literal(self.number()?);
                if self.sees_die() {
                    self.dice(start, Expr { form: number, span: self.span_from(start) })
                } else {
                    Ok(number)
                }
            }
            _ if self.sees_die() => {
                self.dice(start, Expr { form: Form::Literal(1.into()), span: self.span_from(start) })
            }
            b'(' => self.group(")"),
            b'{' if self.notation => self.group("}"),
            b'a'..=b'z' | b'A'..=b'Z' => self.named(),
            _ if self.notation => Err(self.unexpected("a number or dice, such as `2d6`")),
            b'\'' => Ok(Form::Literal(Value::Word(self.word()?))),
            b'"' => Ok(self.text()?.form),
            b'[' => {
                self.at += 1;
                let mut entries = self.list("]", Self::argument)?;
                if entries.len() > limits::LIST_ENTRIES {
                    let message = format!("a list may have at most {} entries", limits::LIST_ENTRIES);
                    return Err(Error::new(ErrorKind::Limit, message).at(entries[limits::LIST_ENTRIES].span));
                }
                let one_each = matches!(entries[..], [Expr { form: Form::Each(_), .. }]);
                Ok(if one_each { entries.remove(0).form } else { Form::Apply(Function::List, entries) })
            }
            _ => Err(self.unexpected("a number, a name, a 'word' or dice")),
        }
    }

    pub fn number(&mut self) -> Result<Value> {
        let start = self.at;
        let mut whole = Some(0i64);
        while let digit @ b'0'..=b'9' = self.byte(0) {
            whole = whole.and_then(|number| number.checked_mul(10)?.checked_add(i64::from(digit - b'0')));
            self.at += 1;
        }
        let mut number = whole.map(Value::Whole);
        if self.byte(0) == b'.' && self.byte(1).is_ascii_digit() {
            self.at += 1;
            self.take_while(|byte| byte.is_ascii_digit());
            number = Value::parse_number(&self.text[start..self.at]);
        }
        number.ok_or_else(|| {
            let message = format!("this number has too many digits: the limit is {}", i64::MAX);
            Error::new(ErrorKind::Limit, message).at(self.span_from(start))
        })
    }

    /// `(a)`, `(a)d6`, or a group of members with its keeps and drops.
    fn group(&mut self, close: &str) -> Result<Form> {
        let start = self.at;
        self.at += 1;
        let mut members = self.list(close, if self.notation { Self::expression } else { Self::measured })?;
        if members.len() != 1 || close == "}" {
            return self.finish_group(start, members);
        }
        let only = members.remove(0);
        if self.sees_die() {
            return self.dice(start, only);
        }
        // Kept as a group, so that a comparison in brackets is told from one that is the whole expression.
        let compares = matches!(only.form, Form::Binary(operator, _) if operator.compares());
        Ok(if self.notation && compares { Form::Apply(Function::Number, vec![only]) } else { only.form })
    }

    fn named(&mut self) -> Result<Form> {
        let mut name = self.name("a name")?;
        if self.notation {
            name.text = name.text.to_ascii_lowercase().into();
            if !NOTATION_FUNCTIONS.contains(&name.text.as_str()) {
                let near = crate::base::wording::nearest(&name.text, NOTATION_FUNCTIONS);
                let hint =
                    near.map_or("write dice such as `2d6+3`".to_owned(), |near| format!("did you mean `{near}`?"));
                return Err(
                    Error::syntax(name.span, format!("{} is not dice notation", quoted(&name.text))).with_hint(hint)
                );
            }
            self.expect("(")?;
        } else if !self.touch("(") {
            return Ok(match name.text.as_str() {
                "true" | "false" => Form::Literal((name.text == "true").into()),
                "null" => Form::Literal(Value::Null),
                _ => Form::Name(name.text),
            });
        }
        Ok(Form::Call(Box::new(name), self.list(")", Self::argument)?))
    }

    fn argument(&mut self) -> Result<Expr> {
        let body = self.measured()?;
        if self.notation || !self.eat("for") {
            return Ok(body);
        }
        let name = self.new_name()?;
        self.expect("in")?;
        let list = self.expression()?;
        let filter = self.eat("if").then(|| self.expression()).transpose()?;
        let span = body.span.to(self.span_from(self.at));
        Ok(Expr { form: Form::Each(Box::new(Each { body, name, list, filter })), span })
    }

    pub fn word(&mut self) -> Result<SmolStr> {
        self.expect("'")?;
        let word = self.take_while(|byte| (is_name_byte(byte) && !byte.is_ascii_uppercase()) || byte == b'-');
        if word.is_empty() || !self.touch("'") {
            let hint = "a word has small letters, digits and hyphens; prose goes in \"double quotes\"";
            let error = self.unexpected("the closing `'` of a word");
            return Err(if error.hint().is_some() { error } else { error.with_hint(hint) });
        }
        self.check_length(word)?;
        Ok(word.into())
    }

    /// Characters on one line, none of which can steer a terminal.
    pub fn prose(&mut self, wanted: impl Fn(u8) -> bool) -> Result<&'a str> {
        let start = self.at;
        let prose = self.take_while(|byte| wanted(byte) && byte != b'\n' && byte != b'\r');
        if prose.len() > limits::TEXT_BYTES {
            let message = format!("a text may be at most {} bytes long", limits::TEXT_BYTES);
            return Err(Error::new(ErrorKind::Limit, message).at(self.span_from(start)));
        }
        if !prose.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !prose.chars().all(is_plain) {
            return Err(Error::syntax(self.span_from(start), "this text holds a control character; take it out"));
        }
        Ok(prose)
    }

    /// A text with nothing in braces.
    pub fn plain_text(&mut self) -> Result<SmolStr> {
        self.expect("\"")?;
        let start = self.at;
        let text = self.prose(|byte| byte != b'"')?;
        self.close_text(start)?;
        Ok(text.into())
    }

    fn close_text(&mut self, start: usize) -> Result<()> {
        if self.touch("\"") {
            return Ok(());
        }
        let curly = self.text[start..self.at].contains('”');
        let hint = if curly {
            "” is a word processor's curly quote: type a straight \""
        } else {
            "end it with \" on the same line"
        };
        Err(Error::syntax(self.span_from(start - 1), "this text is never closed").with_hint(hint))
    }

    pub fn optional_text(&mut self) -> Result<Option<Expr>> {
        let found = self.eat_below("\"");
        self.at -= usize::from(found);
        found.then(|| self.text()).transpose()
    }

    /// `"food for {food_days|day}"`
    pub fn text(&mut self) -> Result<Expr> {
        self.expect("\"")?;
        let (start, mut pieces) = (self.at, Vec::new());
        loop {
            let from = self.at;
            let prose = self.prose(|byte| byte != b'"' && byte != b'{')?;
            let literal = Expr { form: Form::Literal(prose.into()), span: self.span_from(from) };
            if !self.touch("{") {
                self.close_text(start)?;
                let form = if pieces.is_empty() {
                    literal.form
                } else {
                    pieces.extend((!prose.is_empty()).then_some(literal));
                    Form::Text(pieces)
                };
                return Ok(Expr { form, span: self.span_from(start - 1) });
            }
            pieces.extend((!prose.is_empty()).then_some(literal));
            pieces.push(self.nested(false, Self::interpolation)?);
            self.expect("}")?;
        }
    }

    fn interpolation(&mut self) -> Result<Expr> {
        let value = self.expression()?;
        if !self.eat("|") {
            return Ok(value);
        }
        let noun = |parser: &mut Self| parser.prose(|byte| !matches!(byte, b'|' | b'}' | b'"'));
        let one = noun(self)?;
        let many = if self.touch("|") { noun(self)?.to_owned() } else { format!("{one}s") };
        let span = value.span;
        let literal = |text: &str| Expr { form: Form::Literal(text.into()), span };
        Ok(Expr { form: Form::Apply(Function::Plural, vec![value, literal(one), literal(&many)]), span })
    }

    pub fn names(&mut self) -> Result<Vec<Name>> {
        self.expect("(")?;
        let start = self.at - 1;
        let names = self.list(")", Self::new_name)?;
        if names.len() > limits::PIECES {
            let message = format!("there may be at most {} names here", limits::PIECES);
            return Err(Error::new(ErrorKind::Limit, message).at(self.span_from(start)));
        }
        match names.iter().enumerate().find(|(place, name)| names[..*place].iter().any(|own| own.text == name.text)) {
            Some((_, name)) => Err(Error::syntax(name.span, format!("`{}` is named twice", name.text))),
            None => Ok(names),
        }
    }

    /// A name that is being declared, which must not read as anything else where it is used.
    pub fn new_name(&mut self) -> Result<Name> {
        self.skip();
        let is_dice = self.sees_die() && self.byte(1) != b'(';
        let name = self.name("a name")?;
        if is_dice || ["true", "false", "null", "if", "not"].contains(&name.text.as_str()) {
            let error = Error::syntax(name.span, format!("{} has a meaning of its own", quoted(&name.text)));
            return Err(error.with_hint("choose another name"));
        }
        Ok(name)
    }
}
