use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::{Term, kept_range};
use crate::base::error::{Result, refuse};
use crate::base::limits;

/// Dice that are thrown together and added up, with a number of their own: `d10! + d6! - 1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    /// Largest die first, which is the order in which they are thrown.
    pub(crate) terms: SmallVec<[Term; 1]>,
    pub(crate) offset: i64,
}

impl Pool {
    #[doc(hidden)]
    pub fn of(term: Term) -> Self {
        Self { terms: smallvec![term], offset: 0 }
    }

    #[doc(hidden)]
    pub fn joined(&self, other: &Pool) -> Result<Self> {
        let mut pool = self.shifted(other.offset)?;
        for term in &other.terms {
            let alike = |own: &&mut Term| own.die == term.die && own.modifiers == term.modifiers && own.is_sum();
            match pool.terms.iter_mut().find(alike) {
                Some(own) => own.count += term.count,
                None => pool.terms.push(term.clone()),
            }
        }
        pool.terms.retain(|term| term.count > 0);
        pool.terms.sort_by_key(|term| std::cmp::Reverse(term.die.sides()));
        if pool.terms.len() > limits::PIECES || pool.count() > limits::DICE_IN_TERM {
            refuse!(Limit, "a pool may have at most {} dice, of {} kinds", limits::DICE_IN_TERM, limits::PIECES);
        }
        Ok(pool)
    }

    pub(crate) fn shifted(&self, by: i64) -> Result<Self> {
        // Far inside i64, so that adding the faces cannot overflow.
        match self.offset.checked_add(by).filter(|offset| offset.unsigned_abs() < 1 << 60) {
            Some(offset) => Ok(Self { terms: self.terms.clone(), offset }),
            None => refuse!(Arithmetic, "the number added to these dice is too large"),
        }
    }

    /// The dice that a player picks up, with nothing added to them.
    #[doc(hidden)]
    pub fn picked_up(&self) -> String {
        format!("{:#}", Self { offset: 0, ..self.clone() })
    }

    #[doc(hidden)]
    pub fn count(&self) -> i64 {
        self.terms.iter().map(|term| term.count as i64).sum()
    }

    /// The total if every die shows its lowest or its highest face, and none is thrown again.
    pub(crate) fn extreme(&self, highest: bool) -> i64 {
        let of_term = |term: &Term| {
            let face = if highest { term.die.highest } else { term.die.lowest };
            match &term.modifiers {
                None => face * term.count as i64,
                Some(with) => with.score(with.clamp(face)) * kept_range(&with.keeps, term.count).len() as i64,
            }
        };
        self.offset + self.terms.iter().map(of_term).sum::<i64>()
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, term) in self.terms.iter().enumerate() {
            out.write_str(if index > 0 { " + " } else { "" })?;
            term.fmt(out)?;
        }
        match self.offset {
            offset if self.terms.is_empty() => write!(out, "{offset}"),
            0 => Ok(()),
            offset => write!(out, " {} {}", if offset < 0 { '-' } else { '+' }, offset.abs()),
        }
    }
}
