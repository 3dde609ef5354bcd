//! Dice terms and groups, with the rules for a comparison that touches them.

use std::sync::Arc;

use super::parser::{Parser, is_name_byte};
use super::tree::{Expr, Form};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::wording::quoted;
use crate::dice::{Condition, Explosion, Keep, Modifiers, Pool, Sort, Term, kept_range};
use crate::value::{Function, Operator, Value};

/// What the rules for a touching comparison need to know of its left side.
struct Touched {
    /// A number above this can only be meant for the total.
    highest_face: Option<i64>,
    ends_as_one_die: bool,
    is_group: bool,
}

#[derive(Clone, Copy)]
enum Modifier {
    Reroll { once: bool },
    Explode(Explosion),
    Min,
    Max,
    Hits,
    CountedMisses,
    Misses,
    Sort(Sort),
}

/// Longer spellings come before those that they begin with.
const MODIFIERS: [(&str, Modifier); 19] = [
    ("ro", Modifier::Reroll { once: true }),
    ("rr", Modifier::Reroll { once: false }),
    ("r", Modifier::Reroll { once: false }),
    ("!!", Modifier::Explode(Explosion::Compound)),
    ("!p", Modifier::Explode(Explosion::Penetrate)),
    ("!", Modifier::Explode(Explosion::NewDie)),
    ("xo", Modifier::Explode(Explosion::Once)),
    ("x", Modifier::Explode(Explosion::NewDie)),
    ("e", Modifier::Explode(Explosion::NewDie)),
    ("min", Modifier::Min),
    ("mi", Modifier::Min),
    ("max", Modifier::Max),
    ("ma", Modifier::Max),
    ("cs", Modifier::Hits),
    ("cf", Modifier::CountedMisses),
    ("df", Modifier::Misses),
    ("f", Modifier::Misses),
    ("sd", Modifier::Sort(Sort::Descending)),
    ("s", Modifier::Sort(Sort::Ascending)),
];

const KNOWN: &str = "the modifiers are r, ro, !, !!, !p, xo, min, max, kh, kl, dh, dl, cs, cf, f and s";

impl Parser<'_> {
    /// Whether the `d` of a die comes next. In a rule, `defense` and `dfoo` are names.
    #[inline]
    pub fn sees_die(&self) -> bool {
        match (self.byte(0), self.byte(1)) {
            (b'd' | b'D', b'0'..=b'9' | b'%' | b'(') => true,
            (b'd' | b'D', b'f') => self.notation || !is_name_byte(self.byte(2)),
            (b'd' | b'D', b'F') => true,
            _ => false,
        }
    }

    /// The rest of a term, from its `d`.
    pub fn dice(&mut self, start: usize, count: Expr) -> Result<Form> {
        self.at += 1;
        let literal = |parser: &Self, sides| Some(Expr { form: Form::Literal(sides), span: parser.span_from(start) });
        let sides = if self.byte(0).is_ascii_digit() {
            let sides = self.number()?;
            literal(self, sides)
        } else if self.touch("%") {
            literal(self, 100.into())
        } else if self.touch("(") {
            let sides = self.nested(true, Self::expression)?;
            self.expect(")")?;
            Some(sides)
        } else {
            self.at += 1;
            None
        };
        let known = |expr: &Expr| if let Form::Literal(Value::Whole(number)) = expr.form { Some(number) } else { None };
        let (known_count, highest) = (known(&count), sides.as_ref().map_or(Some(1), known));
        let modifiers = self.modifiers(start, known_count, highest)?;
        if (known_count, highest) == (Some(1), Some(20)) && modifiers.as_ref().is_some_and(|with| with.hit.is_some()) {
            let error = Error::syntax(self.span_from(start), "`cs` and `cf` count dice here and do not mark criticals");
            return Err(error.with_hint("leave it out, or compare: `1d20 >= 19`"));
        }
        if self.notation && matches!(self.byte(0), b'<' | b'>' | b'=' | b'!' | 0xe2) {
            let plain = Modifiers::default();
            self.check_touching(start, touched(modifiers.as_deref().unwrap_or(&plain), known_count, highest))?;
        }
        Ok(match (known_count, highest) {
            (Some(count), Some(highest)) => {
                let term = Term::new(count, sides.map(|_| highest), modifiers)
                    .map_err(|error| error.at(self.span_from(start)))?;
                Form::Literal(Value::Dice(Arc::new(Pool::of(term))))
            }
            _ => Form::Apply(Function::Dice(modifiers), [Some(count), sides].into_iter().flatten().collect()),
        })
    }

    pub fn finish_group(&mut self, start: usize, members: Vec<Expr>) -> Result<Form> {
        let mut keeps = Vec::new();
        while let Some(keep) = self.keep()? {
            keeps.push(keep);
        }
        let fault = match members.len() {
            0 => Some("these brackets are empty"),
            1 if !keeps.is_empty() => {
                Some("a keep or drop picks among a group's members, and this has one; part them with commas")
            }
            many if many > limits::PIECES || keeps.len() > limits::PIECES => {
                Some("a group may have at most 100 members")
            }
            _ if self.byte(0).is_ascii_alphabetic() => Some("a group takes only keeps and drops, such as `kh1`"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(Error::syntax(self.span_from(start), fault));
        }
        if self.notation {
            let ends_as_one_die = kept_range(&keeps, members.len()).len() == 1;
            self.check_touching(start, Touched { highest_face: None, ends_as_one_die, is_group: true })?;
        }
        Ok(Form::Apply(Function::Keep(keeps.into()), members))
    }

    fn modifiers(&mut self, term: usize, count: Option<i64>, highest: Option<i64>) -> Result<Option<Arc<Modifiers>>> {
        let sees_more =
            |parser: &Self| parser.byte(0).is_ascii_alphabetic() || parser.byte(0) == b'!' && parser.byte(1) != b'=';
        if !sees_more(self) {
            return Ok(None);
        }
        let (first, mut with, mut pieces) = (self.at, Modifiers::default(), 0);
        while sees_more(self) {
            pieces += 1;
            if pieces > limits::PIECES {
                let message = format!("a term may have at most {} modifiers", limits::PIECES);
                return Err(Error::new(ErrorKind::Limit, message).at(self.span_from(term)));
            }
            match self.keep()? {
                Some(keep) => with.keeps.push(keep),
                None => self.modifier(&mut with, term, (count, highest))?,
            }
        }
        if with.miss.is_some() && with.hit.is_none() {
            let error = Error::syntax(self.span_from(first), "`f` takes failures away from a count of successes");
            return Err(error.with_hint("write both, as in `5d10cs>=8f1`, or count failures with `cf`"));
        }
        with.written = smol_str::StrExt::to_ascii_lowercase_smolstr(&self.text[first..self.at]);
        Ok(Some(Arc::new(with)))
    }

    fn modifier(
        &mut self,
        with: &mut Modifiers,
        term: usize,
        (count, highest): (Option<i64>, Option<i64>),
    ) -> Result<()> {
        let start = self.at;
        let Some(mut modifier) = self.touch_any(&MODIFIERS) else {
            let letters = self.take_while(is_name_byte);
            return Err(
                Error::syntax(self.span_from(start), format!("{} is not a modifier", quoted(letters))).with_hint(KNOWN)
            );
        };
        // `!pl1` explodes and then drops, and `sd1` sorts and then drops.
        match (modifier, self.byte(0).to_ascii_lowercase()) {
            (Modifier::Explode(Explosion::Penetrate), b'l' | b'h') => {
                (modifier, self.at) = (Modifier::Explode(Explosion::NewDie), self.at - 1)
            }
            (Modifier::Sort(Sort::Descending), b'l' | b'h' | b'0'..=b'9') => {
                (modifier, self.at) = (Modifier::Sort(Sort::Ascending), self.at - 1)
            }
            (Modifier::Sort(Sort::Ascending), b'a') => self.at += 1,
            _ => {}
        }
        let fault = |parser: &Self, message: &str| Err(Error::syntax(parser.span_from(start), message));
        if !with.keeps.is_empty()
            && matches!(modifier, Modifier::Reroll { .. } | Modifier::Explode(_) | Modifier::Min | Modifier::Max)
        {
            return fault(
                self,
                "tools disagree on a keep or drop written before this; write the keep last, as in `4d6!kh3`",
            );
        }
        match modifier {
            Modifier::Reroll { once } if !with.reroll_on.0.is_empty() && with.reroll_once != once => {
                return fault(self, "a term takes one kind of re-roll: `r` or `ro`");
            }
            Modifier::Reroll { once } => {
                with.reroll_once = once;
                with.reroll_on.0.push(self.condition()?);
            }
            Modifier::Explode(kind) if with.explosion.replace(kind).is_some_and(|other| other != kind) => {
                return fault(self, "a term takes one kind of explosion: `!`, `!!`, `!p` or `xo`");
            }
            Modifier::Explode(_) => {
                let condition = match self.text.as_bytes()[start].to_ascii_lowercase() {
                    b'!' => self.condition_after_bang(term, touched(with, count, highest))?,
                    b'e' => Some(self.required_condition(start)?),
                    _ => self.condition()?,
                };
                with.explode_on.0.push(condition);
            }
            Modifier::Min if with.min.is_none() => with.min = Some(self.amount(start)?),
            Modifier::Max if with.max.is_none() => with.max = Some(self.amount(start)?),
            Modifier::Hits | Modifier::CountedMisses if with.hit.is_none() && with.miss.is_none() => {
                with.hit = Some(self.required_condition(start)?);
                if matches!(modifier, Modifier::CountedMisses) && (self.touch("f") || self.touch("df")) {
                    return fault(self, "`cf` already counts failures; to take them from successes, write `cs>=8f1`");
                }
            }
            Modifier::Hits | Modifier::CountedMisses => {
                return fault(self, "a term has one count; to take failures from successes, write `cs>=8f1`");
            }
            Modifier::Misses if with.miss.is_none() => with.miss = Some(self.required_condition(start)?),
            Modifier::Min | Modifier::Max | Modifier::Misses => return fault(self, "this modifier is given twice"),
            Modifier::Sort(sort) => with.sort = Some(sort),
        }
        Ok(())
    }

    fn keep(&mut self) -> Result<Option<Keep>> {
        let start = self.at;
        let (drop, highest, length) = match (self.byte(0).to_ascii_lowercase(), self.byte(1).to_ascii_lowercase()) {
            (b'k', end @ (b'h' | b'l')) => (false, end == b'h', 2),
            (b'd' | b'p', end @ (b'h' | b'l')) => (true, end == b'h', 2),
            (b'k', _) => (false, true, 1),
            (b'd', b'0'..=b'9') => (true, false, 1),
            _ => return Ok(None),
        };
        let has_default = !self.byte(0).eq_ignore_ascii_case(&b'p');
        self.at += length;
        let count = if has_default && !self.byte(0).is_ascii_digit() { 1 } else { self.amount(start)? };
        Ok(Some(Keep { drop, highest, count: count as usize }))
    }

    fn amount(&mut self, modifier: usize) -> Result<i64> {
        if !self.byte(0).is_ascii_digit() {
            let letters = &self.text[modifier..self.at];
            return Err(Error::syntax(
                self.span_from(modifier),
                format!("`{letters}` needs a number straight after it"),
            ));
        }
        match self.number()? {
            Value::Whole(number @ ..=limits::SIDES) => Ok(number),
            _ => Err(Error::syntax(
                self.span_from(modifier),
                format!("a modifier takes a whole number up to {}", limits::SIDES),
            )),
        }
    }

    fn required_condition(&mut self, modifier: usize) -> Result<Condition> {
        let letters = &self.text[modifier..self.at];
        let missing = Error::syntax;
        self.condition()?.ok_or_else(|| {
            missing(self.span_from(modifier), format!("`{letters}` needs a condition, such as `{letters}>=5`"))
        })
    }

    fn condition(&mut self) -> Result<Option<Condition>> {
        let start = self.at;
        let sign = if self.byte(0) == b'!' { None } else { self.comparison_sign() };
        if sign.is_none() && !self.byte(0).is_ascii_digit() {
            return Ok(None);
        }
        let number = if sign.is_some() && self.minus() { -self.amount(start)? } else { self.amount(start)? };
        Ok(Some(match sign {
            Some(Operator::AtLeast) => Condition { from: number, to: i64::MAX, strict: false },
            Some(Operator::Greater) => Condition { from: number + 1, to: i64::MAX, strict: true },
            Some(Operator::AtMost) => Condition { from: i64::MIN, to: number, strict: false },
            Some(Operator::Less) => Condition { from: i64::MIN, to: number - 1, strict: true },
            _ => Condition::only(number),
        }))
    }

    /// After `!` a comparison may belong to the explosion or to the total.
    fn condition_after_bang(&mut self, term: usize, left: Touched) -> Result<Option<Condition>> {
        let start = self.at;
        if self.byte(0).is_ascii_digit() || !self.notation {
            return self.condition();
        }
        if self.byte(0) == b'=' && self.text[..start].ends_with('!') {
            self.at -= 1;
            return self.check_touching(term, left).map(|()| None);
        }
        if self.contested_comparison(&left).is_none() {
            return Ok(None);
        }
        let condition = self.condition()?;
        let end = self.at;
        self.skip();
        while let (b'[', Some(close)) = (self.byte(0), self.rest().find(']')) {
            self.at += close + 1;
            self.skip();
        }
        let more_follows = !self.at_end();
        self.at = end;
        if more_follows {
            return Ok(condition);
        }
        let (dice, test) = (&self.text[term..start], &self.text[start..end]);
        let error =
            Error::syntax(self.span_from(start), "this could be the explosion's condition or a test of the total");
        Err(error.with_hint(format!(
            "write `({dice}{test})` to explode on those faces, or `{dice} {test}` to test the total"
        )))
    }

    /// The comparison that comes next, if its right side is a number that one die could pass. Nothing is taken.
    fn contested_comparison(&mut self, left: &Touched) -> Option<(Operator, Value)> {
        let start = self.at;
        let found = self.comparison_sign().and_then(|sign| {
            self.skip();
            let number = self.byte(0).is_ascii_digit().then(|| self.number().ok()).flatten()?;
            let out_of_reach = left.highest_face.is_some_and(|highest| number.order(&highest.into()).is_gt());
            (!self.sees_die() && !out_of_reach).then_some((sign, number))
        });
        self.at = start;
        found
    }

    fn check_touching(&mut self, term: usize, left: Touched) -> Result<()> {
        let (start, dice) = (self.at, &self.text[term..self.at]);
        if self.touch("!=") {
            let error = Error::syntax(self.span_from(start), "`!=` here could mean \"not equal\" or \"explode on\"");
            return Err(error.with_hint(format!("write `{dice} != 6` to compare, or `{dice}!6` to explode")));
        }
        let Some((sign, number)) = self.contested_comparison(&left) else { return Ok(()) };
        if left.ends_as_one_die && !matches!(sign, Operator::Greater | Operator::Less) {
            return Ok(());
        }
        self.comparison_sign();
        let sign = &self.text[start..self.at];
        let hint = match sign {
            _ if left.is_group || dice.contains("cs") || dice.contains("cf") => {
                format!("write `{dice} {sign} {number}` to test the total")
            }
            _ if left.ends_as_one_die => format!(
                "write `{dice}{sign}={number}` to take in {number}, or `{dice} {sign} {number}` to leave it out"
            ),
            "<" | ">" => format!(
                "write `{dice}cs{sign}={number}` or `{dice}cs{sign}{number}` to count dice, or `{dice} {sign} {number}` to test the total"
            ),
            _ => format!("write `{dice}cs{sign}{number}` to count dice, or `{dice} {sign} {number}` to test the total"),
        };
        Err(Error::syntax(self.span_from(start), "dice tools disagree on what this comparison means").with_hint(hint))
    }
}

fn touched(with: &Modifiers, count: Option<i64>, highest: Option<i64>) -> Touched {
    let several_compound = with.explosion == Some(Explosion::Compound) && count != Some(1);
    let left_of = |dice: i64| kept_range(&with.keeps, dice as usize).len();
    let fewest = count.unwrap_or(0).clamp(0, limits::DICE_IN_TERM);
    let most = if with.adds_dice() || count.is_none() { i64::from(i32::MAX) } else { fewest };
    Touched {
        highest_face: highest.filter(|_| !several_compound),
        ends_as_one_die: with.hit.is_none() && left_of(fewest) == 1 && left_of(most) == 1,
        is_group: false,
    }
}
