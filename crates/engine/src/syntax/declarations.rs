use super::parser::Parser;
use super::tree::{Declaration, Expr, Form, Item, Joint, Name};
use crate::base::error::{Error, Result};
use crate::base::source::{File, Span};
use crate::base::wording::{quoted, suggestion};
use crate::value::Value;

const KEYWORDS: &str = "rule part common fn table amend scale figure setting sheet memory condition event word field \
    book extends train reroll role rest round purse npc find";

pub fn parse_file(file: &File) -> Result<Vec<Declaration>> {
    let mut parser = Parser::new(&file.text, file.offset, false);
    let mut declarations = Vec::new();
    loop {
        let prose = parser.heading_prose()?;
        if parser.at_end() {
            return Ok(declarations);
        }
        let (start, mut marks) = (parser.at, Vec::new());
        let mut keyword = parser.name("a declaration, such as `rule` or `table`")?;
        while let Some(mark) = parser.mark(&keyword)? {
            marks.push(mark);
            parser.skip_blanks(true);
            keyword = parser.name("the declaration that this mark is about")?;
        }
        let items = match keyword.text.as_str() {
            "sheet" => parser.sheet()?,
            "word" => parser.words()?,
            "field" => parser.field_names()?,
            _ => vec![parser.item(&keyword)?],
        };
        let span = parser.span_from(start);
        for (name, item) in items {
            declarations.push(Declaration { name, prose, marks: std::mem::take(&mut marks), item, span });
        }
        parser.end_line()?;
    }
}

impl Parser<'_> {
    /// Passes blank lines and comments, and gives the last run of `##` lines among them.
    fn heading_prose(&mut self) -> Result<Span> {
        let mut prose = None;
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            let start = self.at;
            if self.touch("##") {
                self.prose(|_| true)?;
                prose = Some(prose.unwrap_or(self.span_from(start)).to(self.span_from(start)));
            } else if self.touch("#") {
                self.take_while(|byte| byte != b'\n');
            } else {
                return Ok(prose.unwrap_or(self.span_from(start)));
            }
        }
    }

    fn item(&mut self, keyword: &Name) -> Result<(Name, Item)> {
        Ok(match keyword.text.as_str() {
            "book" => (Name { text: self.plain_text()?, span: keyword.span }, Item::Book),
            "extends" => (self.id("the name of a book")?, Item::Extends),
            "train" => (self.id("the id of a rule")?, Item::Train),
            "reroll" => (self.name("the name of an input")?, Item::Reroll(self.assigned()?)),
            "role" => (self.name("a role, such as `rank`")?, self.role()?),
            "rest" => (keyword.clone(), Item::Rest(self.duration(false)?.1)),
            "round" => (keyword.clone(), Item::Round(self.seconds()?)),
            "purse" => (self.name("the name of a field")?, Item::Purse),
            "npc" => (self.name("the name of a field")?, Item::Npc),
            "find" => {
                let (rule, _, mut texts) = (self.id("the id of a rule")?, self.expect("by")?, vec![self.plain_text()?]);
                while self.eat(",") {
                    self.skip_blanks(true);
                    texts.push(self.plain_text()?);
                }
                (rule, Item::Find(texts))
            }
            "figure" => (self.new_name()?, Item::Figure(self.assigned()?)),
            "condition" => (self.name("the condition's name")?, self.state_of_character()?),
            "event" => (self.id("the event's id, in small letters with hyphens")?, self.event()?),
            "rule" => {
                let id = self.id("the rule's id, in small letters with hyphens")?;
                (id, Item::Rule { title: self.plain_text()?, body: self.block()? })
            }
            "common" => self.expect("part").and_then(|()| self.part(true))?,
            "part" => self.part(false)?,
            "fn" => (self.name("the function's name")?, self.function()?),
            "scale" => {
                let name = self.name("the scale's name")?;
                self.expect("{")?;
                (name, Item::Scale(self.list("}", Self::expression)?))
            }
            "table" => {
                let (name, columns) = (self.name("the table's name")?, self.names()?);
                if columns.is_empty() {
                    return Err(Error::syntax(name.span, "a table needs at least one column"));
                }
                (name, Item::Table { columns, rows: self.lines(Self::row)? })
            }
            "amend" => (self.name("the table's name")?, Item::Amend(self.lines(Self::row)?)),
            "setting" => {
                let name = self.name("the setting's name")?;
                (name.clone(), Item::Setting(Box::new(self.input(name, Some(true))?)))
            }
            "memory" => self.memory()?,
            other => {
                let error = Error::syntax(keyword.span, format!("{} does not begin a declaration", quoted(other)));
                return Err(error.with_hint(suggestion(other, KEYWORDS.split(' '))));
            }
        })
    }

    fn part(&mut self, common: bool) -> Result<(Name, Item)> {
        let name = self.name("the part's name")?;
        let parameters = if self.byte(0) == b'(' { self.names()? } else { vec![] };
        let gives = self.eat_below("gives").then(|| self.with_commas(Self::new_name)).transpose()?;
        Ok((name, Item::Part { parameters, gives, body: self.block()?, common }))
    }

    /// `= dc, target_number`. An input's name has `_` where a rule's id has `-` and `.`.
    fn role(&mut self) -> Result<Item> {
        self.expect("=")?;
        let mut names = Vec::new();
        while names.is_empty() || self.eat(",") {
            self.skip_blanks(true);
            let start = self.at;
            let text = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)).into();
            if self.at == start {
                return Err(self.unexpected("the name of an input"));
            }
            names.push(Name { text, span: self.span_from(start) });
        }
        Ok(Item::Role(names))
    }

    fn function(&mut self) -> Result<Item> {
        let (parameters, mut lets) = (self.names()?, Vec::new());
        if !self.eat("{") {
            return Ok(Item::Function { parameters, lets, body: self.assigned()?, condition: None });
        }
        while self.eat_below("let") {
            lets.push(self.definition()?);
            self.end_line()?;
        }
        self.skip_blanks(true);
        let body = self.expression()?;
        self.expect("}")?;
        Ok(Item::Function { parameters, lets, body, condition: None })
    }

    fn row(&mut self) -> Result<Vec<Expr>> {
        let mut cells = vec![self.key()?];
        while self.eat(",") {
            cells.push(self.expression()?);
        }
        Ok(cells)
    }

    /// A row's first cell, which may be a range with an open end.
    fn key(&mut self) -> Result<Expr> {
        let start = self.at;
        let least = self.bound().unwrap_or(None);
        if !self.touch("..") {
            self.at = start;
            return self.expression();
        }
        let ends = [least.unwrap_or(i64::MIN), self.bound()?.unwrap_or(i64::MAX)];
        let span = self.span_from(start);
        let ends = ends.map(|end| Expr { form: Form::Literal(Value::Whole(end)), span });
        Ok(Expr { form: Form::Joined(Joint::Range, Box::new(ends)), span })
    }
}
