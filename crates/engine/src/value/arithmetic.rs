use std::cmp::Ordering;
use std::sync::Arc;

use num_rational::Ratio;

use super::Value;
use crate::base::error::{Error, ErrorKind, Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    pub fn compares(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    /// Whether a comparison holds between two values in this order.
    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    /// The quick path: `None` unless the result is a whole number that fits.
    #[inline(always)]
    pub fn on_wholes(self, left: i64, right: i64) -> Option<i64> {
        let floored = |rest: i64| rest != 0 && (rest < 0) != (right < 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::FloorDivide => Some(left.checked_div(right)? - i64::from(floored(left % right))),
            Self::Remainder => left.checked_rem(right).map(|rest| if floored(rest) { rest + right } else { rest }),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            _ => None,
        }
    }

    /// The quick path for comparisons: `None` unless it orders whole numbers or tests for equality.
    #[inline(always)]
    pub fn verdict(self, left: &Value, right: &Value) -> Option<bool> {
        match (left, right) {
            (Value::Whole(left), Value::Whole(right)) => self.compares().then(|| self.accepts(left.cmp(right))),
            _ => matches!(self, Self::Equal | Self::NotEqual).then(|| (left == right) == (self == Self::Equal)),
        }
    }

    #[inline(always)]
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        if let (&Value::Whole(left), &Value::Whole(right)) = (left, right)
            && let Some(number) = self.on_wholes(left, right)
        {
            return Ok(Value::Whole(number));
        }
        self.verdict(left, right).map_or_else(|| self.apply_slowly(left, right), |verdict| Ok(Value::Flag(verdict)))
    }

    fn apply_slowly(self, left: &Value, right: &Value) -> Result<Value> {
        let dice = |pool: Result<_>| pool.map(Arc::new).map(Value::Dice);
        match (self, left, right) {
            (Self::Add, Value::Dice(left), Value::Dice(right)) => return dice(left.joined(right)),
            (Self::Add, Value::Dice(pool), by) | (Self::Add, by, Value::Dice(pool)) => {
                return dice(pool.shifted(by.whole()?));
            }
            (Self::Subtract, Value::Dice(pool), by) => return dice(pool.shifted(negate(by)?.whole()?)),
            _ => {}
        }
        let (one, other) = (left.ratio()?, right.ratio()?);
        // Products of two 64-bit numbers fit in 128 bits, so only a result that is itself too large is refused.
        let [a, b, c, d] = [*one.numer(), *one.denom(), *other.numer(), *other.denom()].map(i128::from);
        let floor = || if c < 0 { (-a * d).div_euclid(-b * c) } else { (a * d).div_euclid(b * c) };
        match self {
            Self::Add => fraction(a * d + c * b, b * d),
            Self::Subtract => fraction(a * d - c * b, b * d),
            Self::Multiply => fraction(a * c, b * d),
            Self::Divide | Self::FloorDivide | Self::Remainder if c == 0 => Err(division_by_zero()),
            Self::Divide => fraction(a * d, b * c),
            Self::FloorDivide => fraction(floor(), 1),
            Self::Remainder => fraction(a * d - floor() * c * b, b * d),
            Self::Power => power(one, right),
            Self::Min => Ok(one.min(other).into()),
            Self::Max => Ok(one.max(other).into()),
            _ => Ok(Value::Flag(self.accepts(left.order(right)))),
        }
    }
}

pub fn negate(value: &Value) -> Result<Value> {
    Operator::Subtract.apply(&Value::Whole(0), value)
}

pub fn division_by_zero() -> Error {
    Error::new(ErrorKind::Arithmetic, "this divides by zero")
}

fn overflow() -> Error {
    Error::new(ErrorKind::Arithmetic, format!("this number is too large: the limit is {}", i64::MAX))
}

fn fraction(above: i128, below: i128) -> Result<Value> {
    if let (Ok(above), Ok(below)) = (i32::try_from(above), i32::try_from(below)) {
        return Ok(Ratio::new(i64::from(above), i64::from(below)).into());
    }
    let (above, below) = Ratio::new(above, below).into_raw();
    match (i64::try_from(above), i64::try_from(below)) {
        (Ok(above), Ok(below)) => Ok(Ratio::new_raw(above, below).into()),
        _ => Err(overflow()),
    }
}

fn power(base: Ratio<i64>, exponent: &Value) -> Result<Value> {
    let &Value::Whole(times @ 0..) = exponent else {
        refuse!(Arithmetic, "a power must be a whole number, 0 or more, and this one is {exponent}")
    };
    // Past 64 only 0, 1 and -1 fit, and those depend on parity alone.
    let times = if times > 64 { 64 + times % 2 } else { times } as u32;
    let raised = base.numer().checked_pow(times).zip(base.denom().checked_pow(times));
    raised.map(|(above, below)| Ratio::new_raw(above, below).into()).ok_or_else(overflow)
}
