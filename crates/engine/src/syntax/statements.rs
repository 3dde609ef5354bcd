use smol_str::SmolStr;

use super::parser::Parser;
use super::tree::{Action, Change, Example, Expr, Form, Lasting, Mark, MarkKind, Name, Remember, Statement};
use crate::base::error::{Error, Result};
use crate::base::wording::{nearest, quoted, suggestion};
use crate::value::{Operator, Value};

const KEYWORDS: &str = "input let value open if for repeat break stop use succeed fail finish refuse forbid need say \
    tell remember forget pause ruling borrowed adapted example secret also retired";

const UNITS: [(&str, i64); 6] =
    [("round", 1), ("minute", 1), ("hour", 60), ("day", 1440), ("week", 7 * 1440), ("month", 30 * 1440)];

fn unknown_time(name: Name, known: &[&str]) -> Error {
    let error = Error::syntax(name.span, format!("{} is not a time that the clock knows", quoted(&name.text)));
    error.with_hint(suggestion(&name.text, known.iter().copied()))
}

impl Parser<'_> {
    pub fn block(&mut self) -> Result<Vec<Statement>> {
        self.lines(Self::statement)
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.at;
        let open = self.eat("open");
        let keyword = self.name("a statement")?;
        let action = match keyword.text.as_str() {
            "input" => {
                let name = self.new_name()?;
                Action::Input(Box::new(self.input(name, open)?))
            }
            "let" => {
                let (name, value) = self.definition()?;
                Action::Let { name, value, open }
            }
            "value" => {
                let (name, value) = self.definition()?;
                Action::Value { name, value, text: self.optional_text()?.map(Box::new), open }
            }
            _ if open => {
                return Err(Error::syntax(keyword.span, "only an `input`, a `let` or a `value` can be `open`"));
            }
            "if" => self.conditional()?,
            "for" => {
                let name = self.new_name()?;
                self.expect("in")?;
                Action::For { name, list: self.expression()?, body: self.block()? }
            }
            "repeat" => {
                Action::Repeat { body: self.block()?, until: self.eat("until").then(|| self.expression()).transpose()? }
            }
            "pause" => {
                let text = self.text()?;
                let chance = self.eat_below("chance").then(|| self.expression()).transpose()?.map(Box::new);
                self.expect("else")?;
                Action::Pause { text, chance, stopped: self.block()? }
            }
            "example" => Action::Example(self.example(start)?),
            "secret" => Action::Secret,
            "retired" => Action::Retired(self.plain_text()?),
            "also" => {
                let mut names = vec![self.word()?];
                while self.eat(",") {
                    names.push(self.word()?);
                }
                Action::Also(names)
            }
            _ => match self.mark(&keyword)? {
                Some(mark) => Action::Mark(Box::new(Mark { when: self.postfix_condition(start)?, ..mark })),
                None => {
                    let simple = Statement { action: self.simple(keyword)?, span: self.span_from(start) };
                    let Some(condition) = self.postfix_condition(start)? else { return Ok(simple) };
                    Action::If { condition, then: vec![simple], otherwise: vec![] }
                }
            },
        };
        Ok(Statement { action, span: self.span_from(start) })
    }

    pub fn definition(&mut self) -> Result<(Name, Expr)> {
        Ok((self.new_name()?, self.assigned()?))
    }

    pub fn assigned(&mut self) -> Result<Expr> {
        self.expect("=")?;
        self.skip_blanks(true);
        self.expression()
    }

    /// On a line of its own, it stands further in than its statement and has no block.
    fn postfix_condition(&mut self, statement: usize) -> Result<Option<Expr>> {
        if self.eat("if") {
            return self.expression().map(Some);
        }
        let end = self.at;
        if self.eat_below("if") && self.indent(self.at) > self.indent(statement) {
            let condition = self.expression()?;
            if !self.eat_below("{") {
                return Ok(Some(condition));
            }
        }
        self.at = end;
        Ok(None)
    }

    fn indent(&self, at: usize) -> usize {
        let line = &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        line.len() - line.trim_start().len()
    }

    fn conditional(&mut self) -> Result<Action> {
        let (condition, then) = (self.expression()?, self.block()?);
        let otherwise = if !self.eat_below("else") {
            vec![]
        } else if self.eat("if") {
            let start = self.at;
            vec![Statement { action: self.nested(false, Self::conditional)?, span: self.span_from(start) }]
        } else {
            self.block()?
        };
        Ok(Action::If { condition, then, otherwise })
    }

    /// A statement that may take an `if` after it.
    fn simple(&mut self, first: Name) -> Result<Action> {
        if let Some(change) = self.change() {
            let operator = [(Change::Add, Operator::Add), (Change::Subtract, Operator::Subtract)];
            let operator = operator.into_iter().find(|pair| pair.0 == change).map(|pair| pair.1);
            self.skip_blanks(true);
            return Ok(Action::Assign { name: first, operator, value: self.expression()? });
        }
        Ok(match first.text.as_str() {
            "break" => Action::Break,
            "stop" => Action::Stop,
            "use" => {
                let part = self.name("the name of a part")?;
                Action::Use {
                    part,
                    arguments: if self.touch("(") { self.list(")", Self::expression)? } else { vec![] },
                }
            }
            "succeed" => Action::End { success: Some(true), outcome: self.expression()? },
            "fail" => Action::End { success: Some(false), outcome: self.expression()? },
            "finish" => Action::End { success: None, outcome: self.expression()? },
            "refuse" | "forbid" => Action::Refuse { text: self.expression()?, by_the_game: first.text == "forbid" },
            "need" => Action::Need(self.name("the name of an input")?),
            "say" => Action::Say { text: self.expression()?, comparing: self.comparing()? },
            "tell" => Action::Tell(self.expression()?),
            "forget" => {
                let (place, value) = (self.expression()?, Expr { form: Form::Literal(Value::Null), span: first.span });
                Action::Remember(Box::new(Remember { place, change: Change::Forget, value, lasting: None, then: None }))
            }
            "remember" => {
                let place = self.expression()?;
                let change = self.change().ok_or_else(|| self.unexpected("`=`, `+=` or `-=`"))?;
                self.skip_blanks(true);
                let (value, lasting) = (self.expression()?, self.lasting()?);
                let has_sequel = lasting.is_some() && self.eat_below("then");
                let then = has_sequel.then(|| self.id("the id of a rule")).transpose()?;
                Action::Remember(Box::new(Remember { place, change, value, lasting, then }))
            }
            other => {
                let near = nearest(other, KEYWORDS.split(' ')).map(|near| format!("did you mean `{near}`?"));
                let error = Error::syntax(first.span, format!("{} does not begin a statement", quoted(other)));
                return Err(error.with_hint(near.unwrap_or_else(|| format!("to change it, write `{other} = ...`"))));
            }
        })
    }

    /// `comparing total with difficulty`
    fn comparing(&mut self) -> Result<Option<Box<[Expr; 2]>>> {
        if !self.eat_below("comparing") {
            return Ok(None);
        }
        let total = self.expression()?;
        self.expect("with")?;
        Ok(Some(Box::new([total, self.expression()?])))
    }

    fn change(&mut self) -> Option<Change> {
        let signs = [("=", Change::Set), ("+=", Change::Add), ("-=", Change::Subtract)];
        signs.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, change)| change)
    }

    /// `for 2 hours`, `after 4 weeks` or `until midnight`.
    pub fn lasting(&mut self) -> Result<Option<(Lasting, Expr)>> {
        if self.eat("until") {
            let end = self.name("`encounter`, `midnight` or `rest`")?;
            let lasting = match end.text.as_str() {
                "encounter" => Lasting::Encounter,
                "midnight" => Lasting::Midnight,
                "rest" => Lasting::Rest,
                _ => return Err(unknown_time(end, &["encounter", "midnight", "rest"])),
            };
            return Ok(Some((lasting, Expr { form: Form::Literal(1.into()), span: end.span })));
        }
        let delayed = self.eat("after");
        if !delayed && !self.eat("for") {
            return Ok(None);
        }
        let (lasting, amount) = self.duration(!delayed)?;
        Ok(Some((if delayed { Lasting::After } else { lasting }, amount)))
    }

    /// `2 hours` as minutes or, if they are allowed, `3 rounds`.
    pub fn duration(&mut self, allows_rounds: bool) -> Result<(Lasting, Expr)> {
        let (amount, unit) = (self.expression()?, self.name("a unit of time, such as `minutes`")?);
        let units = &UNITS[usize::from(!allows_rounds)..];
        let Some(&(name, factor)) = units.iter().find(|(name, _)| unit.text.trim_end_matches('s') == *name) else {
            return Err(unknown_time(unit, &units.iter().map(|unit| unit.0).collect::<Vec<_>>()));
        };
        let lasting = if name == "round" { Lasting::Rounds } else { Lasting::Minutes };
        let (span, factor) = (amount.span, Expr { form: Form::Literal(factor.into()), span: unit.span });
        Ok((lasting, Expr { form: Form::Binary(Operator::Multiply, Box::new([amount, factor])), span }))
    }

    pub fn mark(&mut self, keyword: &Name) -> Result<Option<Mark>> {
        let kind = match keyword.text.as_str() {
            "ruling" => MarkKind::Ruling,
            "borrowed" => MarkKind::Borrowed,
            "adapted" => MarkKind::Adapted,
            _ => return Ok(None),
        };
        let text = self.plain_text()?;
        let reason = self.eat_below("because").then(|| self.plain_text()).transpose()?;
        Ok(Some(Mark { kind, text, reason, when: None }))
    }

    /// `example rank=2 difficulty=6 dice 9,3 => outcome=good total=12`
    fn example(&mut self, start: usize) -> Result<Example> {
        let mut example = Example { inputs: self.pairs()?, ..Example::default() };
        let mut more_faces = self.eat("dice");
        while more_faces {
            self.skip();
            example.dice.push(self.bound()?.ok_or_else(|| self.unexpected("a face"))?);
            more_faces = self.eat(",");
        }
        if self.eat_below("=>") {
            example.expected = self.pairs()?;
        }
        Ok(Example { span: self.span_from(start), ..example })
    }

    fn pairs(&mut self) -> Result<Vec<(SmolStr, SmolStr)>> {
        let mut pairs = Vec::new();
        loop {
            self.skip();
            if !self.byte(0).is_ascii_alphabetic() || self.rest().starts_with("dice ") {
                return Ok(pairs);
            }
            let name = self.name("a name")?;
            self.expect("=")?;
            pairs.push((name.text, self.prose(|byte| !matches!(byte, b' ' | b'\t' | b';' | b'}'))?.into()));
        }
    }
}
