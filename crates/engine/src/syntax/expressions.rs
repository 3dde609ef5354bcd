use super::parser::Parser;
use super::tree::{Expr, Form, Joint};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::limits;
use crate::value::{Function, Operator, Value};

/// A whole line of dice notation.
pub struct Notation {
    /// The 6 of `6x 4d6kh3`.
    pub repeats: Option<i64>,
    pub expr: Expr,
}

pub fn parse_notation(text: &str) -> Result<Notation> {
    if text.len() > limits::EXPRESSION_BYTES {
        refuse!(Limit, "an expression may be at most {} bytes long", limits::EXPRESSION_BYTES);
    }
    let mut parser = Parser::new(text, 0, true);
    let repeats = parser.repeats()?;
    let expr = parser.expression()?;
    parser.skip();
    if !parser.at_end() {
        let hint = match parser.byte(0) {
            b'x' | b'X' => "to multiply, write `*`",
            b')' | b'}' => "no bracket is open here",
            b'0'..=b'9' | b'(' => "put an operator such as `+` between them",
            _ => "modifiers touch their dice (`4d6kh3`), a label goes in [brackets], and a comment follows `#`",
        };
        return Err(parser.unexpected("an operator or the end").with_hint(hint));
    }
    Ok(Notation { repeats, expr })
}

/// How tightly an infix form binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Or,
    And,
    Not,
    Comparison,
    OrElse,
    Range,
    Sum,
    Label,
    Product,
    Sign,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Operator(Operator),
    Joint(Joint),
}

const COMPARISONS: [(&str, Operator); 9] = [
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("=", Operator::Equal),
    ("≥", Operator::AtLeast),
    ("≤", Operator::AtMost),
];

impl Parser<'_> {
    fn repeats(&mut self) -> Result<Option<i64>> {
        self.skip();
        let start = self.at;
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        self.skip();
        if digits.is_empty() || !self.touch("x") {
            self.at = start;
            return Ok(None);
        }
        match digits.parse() {
            Ok(times @ 1..) if times <= limits::LIST_ENTRIES as i64 => Ok(Some(times)),
            _ => {
                let message = format!("a roll may be repeated 1 to {} times", limits::LIST_ENTRIES);
                Err(Error::new(ErrorKind::Limit, message).at(self.span_from(start)))
            }
        }
    }

    pub fn expression(&mut self) -> Result<Expr> {
        self.binding(Level::Or)
    }

    pub fn comparison_sign(&mut self) -> Option<Operator> {
        if matches!(self.byte(0), b'<' | b'>' | b'=' | b'!' | 0xe2) { self.touch_any(&COMPARISONS) } else { None }
    }

    /// Precedence climbing: everything that binds at least as tightly as `least`.
    pub fn binding(&mut self, least: Level) -> Result<Expr> {
        let outermost = self.depth == 0;
        self.deepen()?;
        let mut left = self.prefixed()?;
        let mut compared = false;
        loop {
            let before = self.at;
            let Some((infix, level, right_level)) = self.infix().filter(|found| found.1 >= least) else {
                self.at = before;
                self.depth = if outermost { 0 } else { self.depth };
                return Ok(left);
            };
            if level == Level::Comparison && std::mem::replace(&mut compared, true) {
                let error = Error::syntax(self.span_from(before), "comparisons cannot be chained");
                return Err(error.with_hint("compare two things at a time"));
            }
            self.skip_blanks(true);
            let right = self.binding(right_level)?;
            let (span, sides) = (left.span.to(right.span), Box::new([left, right]));
            let form = match infix {
                Infix::Operator(operator) => Form::Binary(operator, sides),
                Infix::Joint(joint) => Form::Joined(joint, sides),
            };
            left = Expr { form, span };
        }
    }

    /// Every later stage walks the tree by recursion, so its size is bounded here.
    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::TERMS {
            let message = format!("an expression may have at most {} terms", limits::TERMS);
            return Err(Error::new(ErrorKind::Limit, message).at(self.span_from(self.at)));
        }
        Ok(())
    }

    /// The next infix form, its level, and the level of its right side.
    fn infix(&mut self) -> Option<(Infix, Level, Level)> {
        use Operator::*;
        self.skip();
        let (operator, length) = match (self.byte(0), self.byte(1)) {
            (0 | b')' | b',', _) => return None,
            (b'+' | b'-', b'=') if !self.notation => return None,
            (b'=', next) if !self.notation && next != b'=' => return None,
            (b'+', _) => (Add, 1),
            (b'-', _) => (Subtract, 1),
            (b'*', b'*') => (Power, 2),
            (b'^', _) => (Power, 1),
            (b'*', _) => (Multiply, 1),
            (b'/', b'/') => (FloorDivide, 2),
            (b'/', _) => (Divide, 1),
            (b'%', _) => (Remainder, 1),
            _ if self.printed_minus() => (Subtract, 0),
            _ if self.touch("×") => (Multiply, 0),
            _ => match self.comparison_sign() {
                Some(comparison) => (comparison, 0),
                None => return if self.notation { None } else { self.joint() },
            },
        };
        self.at += length;
        let (level, right) = match operator {
            Add | Subtract => (Level::Sum, Level::Label),
            Multiply | Divide | FloorDivide | Remainder => (Level::Product, Level::Sign),
            Power => (Level::Power, Level::Sign),
            _ => (Level::Comparison, Level::OrElse),
        };
        Some((Infix::Operator(operator), level, right))
    }

    fn joint(&mut self) -> Option<(Infix, Level, Level)> {
        let on_this_line = self.byte(0) != b'\n';
        self.skip_blanks(true);
        let (token, joint, level, right) = match (self.byte(0), self.byte(1)) {
            (b'o', _) => ("or", Joint::Or, Level::Or, Level::And),
            (b'a', b'n') => ("and", Joint::And, Level::And, Level::Not),
            (b'?', _) => ("??", Joint::OrElse, Level::OrElse, Level::OrElse),
            (b'a', _) if on_this_line => ("as", Joint::Label, Level::Label, Level::Power),
            (b'i', _) if on_this_line => ("in", Joint::In, Level::Comparison, Level::OrElse),
            (b'.', _) if on_this_line => ("..", Joint::Range, Level::Range, Level::Sum),
            _ => return None,
        };
        self.eat(token).then_some((Infix::Joint(joint), level, right))
    }

    fn printed_minus(&mut self) -> bool {
        self.byte(0) == 0xe2 && (self.touch("−") || self.touch("–"))
    }

    pub fn minus(&mut self) -> bool {
        self.touch("-") || self.printed_minus()
    }

    /// Whether a run of signs comes to a minus. It is read in a loop, since a call for each could use up the stack.
    fn signs(&mut self) -> Result<Option<bool>> {
        let mut is_negative = None;
        loop {
            let is_minus = self.minus();
            if !is_minus && !self.touch("+") {
                return Ok(is_negative);
            }
            is_negative.map_or(Ok(()), |_| self.deepen())?;
            is_negative = Some(is_negative.unwrap_or(false) != is_minus);
            self.skip();
        }
    }

    fn prefixed(&mut self) -> Result<Expr> {
        self.skip();
        let start = self.at;
        let form = if self.byte(0).is_ascii_digit() {
            return self.postfixed();
        } else if let Some(is_negative) = self.signs()? {
            match self.binding(Level::Sign)? {
                operand if !is_negative => return Ok(operand),
                Expr { form: Form::Literal(Value::Whole(number @ 0..)), .. } => Form::Literal((-number).into()),
                operand => Form::Apply(Function::Negate, vec![operand]),
            }
        } else if self.notation {
            return self.postfixed();
        } else if self.eat("not") {
            Form::Apply(Function::Not, vec![self.binding(Level::Not)?])
        } else if self.eat("if") {
            let condition = self.expression()?;
            let [then, otherwise] = [self.branch("then")?, self.branch("else")?];
            Form::If(Box::new([condition, then, otherwise]))
        } else {
            return self.postfixed();
        };
        Ok(Expr { form, span: self.span_from(start) })
    }

    fn branch(&mut self, keyword: &str) -> Result<Expr> {
        self.expect(keyword)?;
        self.skip_blanks(true);
        self.expression()
    }
}
