use smol_str::SmolStr;

use super::parser::Parser;
use super::tree::{Action, Change, Example, Expr, Form, Input, Mark, MarkKind, Name, Remember, Statement};
use crate::base::error::{Error, Result};
use crate::base::wording::{nearest, quoted};
use crate::value::{Operator, Value};

const KEYWORDS: &str = "input let value open if for repeat break stop use succeed fail finish refuse forbid need say \
    tell remember forget pause ruling borrowed adapted example secret also retired recall either hidden choice targets takes \
    offer";

impl Parser<'_> {
    pub fn block(&mut self) -> Result<Vec<Statement>> {
        self.lines(Self::statement)
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.at;
        let open = self.eat("open");
        let mut keyword = self.name("a statement")?;
        let hidden = !open && keyword.text == "hidden" && self.eat("input");
        let choice = !open && keyword.text == "choice" && self.eat("input");
        if hidden || choice {
            keyword.text = "input".into();
        }
        let action = match keyword.text.as_str() {
            "input" => {
                let name = self.new_name()?;
                let input = self.input(name, (open || hidden || choice).then_some(!hidden))?;
                Action::Input(Box::new(Input { choice, ..input }))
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
            // These are not reserved, so a variable may have such a name.
            "recall" | "either" | "targets" | "left" | "suggest" if !self.sees_change() => self.about_rule(&keyword)?,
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
            "also" => Action::Also(self.with_commas(Self::word)?),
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
        self.measured()
    }

    /// A statement that says what the rule needs of a campaign, and does nothing when it is reached.
    fn about_rule(&mut self, keyword: &Name) -> Result<Action> {
        Ok(match keyword.text.as_str() {
            "recall" => {
                let name = self.new_name()?;
                self.expect("=")?;
                let source = self.source()?;
                let otherwise = self.eat_below("else").then(|| self.expression()).transpose()?.map(Box::new);
                Action::Recall { name, source, otherwise }
            }
            "either" => Action::Either(self.with_commas(|parser| parser.name("the name of an input"))?),
            "targets" => {
                let counts = [("none", 0), ("one", 1), ("two", 2), ("several", usize::MAX)];
                let count = counts.into_iter().find(|(word, _)| self.eat(word));
                Action::Targets(count.ok_or_else(|| self.unexpected("`none`, `one`, `two` or `several`"))?.1)
            }
            "left" => {
                self.expect("to")?;
                let event = self.id("the id of an event")?;
                Action::LeftTo { event, when: self.eat("if").then(|| self.expression()).transpose()? }
            }
            _ => self.expect("uses").map(|()| Action::SuggestUses)?,
        })
    }

    /// One item or more. The line may break after a comma.
    pub fn with_commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.skip_blanks(true);
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// On a line of its own, it stands further in than its statement and has no block.
    pub(super) fn postfix_condition(&mut self, statement: usize) -> Result<Option<Expr>> {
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
            return Ok(Action::Assign { name: first, operator, value: self.measured()? });
        }
        Ok(match first.text.as_str() {
            "break" => Action::Break,
            "stop" => Action::Stop,
            "use" => {
                let part = self.name("the name of a part")?;
                Action::Use { part, arguments: if self.touch("(") { self.list(")", Self::measured)? } else { vec![] } }
            }
            "succeed" => Action::End { success: Some(true), outcome: self.expression()? },
            "fail" => Action::End { success: Some(false), outcome: self.expression()? },
            "finish" => Action::End { success: None, outcome: self.expression()? },
            "refuse" | "forbid" => Action::Refuse { text: self.expression()?, by_the_game: first.text == "forbid" },
            "need" => Action::Need(self.name("the name of an input")?),
            "say" => Action::Say {
                text: self.expression()?,
                comparing: self.comparing()?,
                only_adjusted: self.eat("when").then(|| self.expect("adjusted")).transpose()?.is_some(),
            },
            "takes" => Action::Takes {
                minutes: self.duration(false)?.1,
                restless: self.eat("without").then(|| self.expect("rest")).transpose()?.is_some(),
            },
            "offer" => {
                let amount = self.expression()?;
                let from = self.expect("from").and_then(|()| self.expression())?;
                Action::Offer(Box::new([amount, from, self.expect("to").and_then(|()| self.expression())?]))
            }
            "tell" => Action::Tell(self.expression()?),
            "forget" => {
                let place = self.expression()?;
                let (change, value) = match self.eat("from") {
                    true => (Change::Lift, self.expression()?),
                    false => (Change::Forget, Expr { form: Form::Literal(Value::Null), span: first.span }),
                };
                Action::Remember(Box::new(Remember { place, change, value, lasting: None, then: None }))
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

    fn sees_change(&mut self) -> bool {
        let start = self.at;
        let seen = self.change().is_some();
        self.at = start;
        seen
    }

    fn change(&mut self) -> Option<Change> {
        let signs = [("=", Change::Set), ("+=", Change::Add), ("-=", Change::Subtract)];
        signs.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, change)| change)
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
