use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, refuse};
use crate::base::wording::{counted, ordinal};

/// One kind of die: its faces run from `lowest` to `highest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    /// 1, or -1 on a Fate die.
    pub lowest: i64,
    /// The top face.
    pub highest: i64,
}

impl Die {
    pub(crate) const FATE: Die = Die { lowest: -1, highest: 1 };

    /// How many faces it has.
    pub fn sides(self) -> u32 {
        (self.highest - self.lowest + 1) as u32
    }
}

impl fmt::Display for Die {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if *self == Die::FATE {
            return out.write_str("dF");
        }
        out.write_str("d")?;
        out.write_str(itoa::Buffer::new().format(self.highest))
    }
}

/// A face as it was thrown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Face {
    /// How many sides the die has. A Fate die has 3.
    pub sides: u32,
    /// What it showed, before any clamp or penetration.
    pub face: i32,
}

/// The throw that a [`DiceSource`] is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The die to throw.
    pub die: Die,
    /// Which die of the request this is, from 1. A die keeps its number when it is thrown again.
    pub number: usize,
    /// The face that made this die explode or be re-rolled, if this is not its first throw.
    pub after: Option<i64>,
    /// Whether `after` exploded, as opposed to being re-rolled.
    pub exploded: bool,
}

impl fmt::Display for Wanted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (place, die) = (ordinal(self.number), self.die);
        match self.after {
            None => write!(out, "the {place} die is a {die}"),
            Some(face) if self.exploded => write!(out, "the {place} die, a {die}, showed {face} and explodes"),
            Some(face) => write!(out, "the {place} die, a {die}, showed {face} and is re-rolled"),
        }
    }
}

/// Where faces come from. Implement it to supply your own dice.
pub trait DiceSource {
    /// One face of the wanted die. A face that the die lacks is refused by the caller.
    fn face(&mut self, wanted: &Wanted) -> Result<i64>;

    /// Called before each pool is thrown, with its label if it has one.
    fn next_throw(&mut self, _pool: &super::Pool, _label: Option<&str>) {}

    /// Called before that in a campaign, with whether the pool is the actor's own, and whether all the actors meet
    /// the one throw.
    #[doc(hidden)]
    fn next_belongs(&mut self, _own: bool, _shared: bool) {}

    /// Called once the request has thrown all its dice.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Lets a heap of dice be thrown in one loop, where every face would come from a generator.
    #[doc(hidden)]
    fn generator(&mut self) -> Option<&mut Generator> {
        None
    }
}

/// Even faces from the ChaCha8 stream. A seed gives the same faces on every platform.
#[derive(Clone, Debug)]
pub struct Generator(ChaCha8Rng);

impl Generator {
    /// Repeatable dice.
    pub fn seeded(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self::from_entropy(key)
    }

    /// Dice that nobody can foresee, given bytes that nobody can.
    pub fn from_entropy(key: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Lemire's method: the high half of a 64-bit product, rejecting the few words that would favour a face.
    #[inline(always)]
    pub(super) fn throw(&mut self, die: Die) -> i64 {
        let sides = die.sides();
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(sides);
            if product as u32 >= sides || product as u32 >= sides.wrapping_neg() % sides {
                return die.lowest + (product >> 32) as i64;
            }
        }
    }
}

impl DiceSource for Generator {
    #[inline]
    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        Ok(self.throw(wanted.die))
    }

    fn generator(&mut self) -> Option<&mut Generator> {
        Some(self)
    }
}

/// Faces that someone threw, in the order in which the request needs them.
#[derive(Clone, Debug)]
pub struct HandThrown<'a> {
    faces: &'a [i64],
    used: usize,
    last: Option<Die>,
    owed: Option<Wanted>,
}

impl<'a> HandThrown<'a> {
    /// Too few faces or too many are refused when they are used.
    pub fn new(faces: &'a [i64]) -> Self {
        Self { faces, used: 0, last: None, owed: None }
    }

    /// The throw at which the faces ran out, if they did.
    #[doc(hidden)]
    pub fn owed(&self) -> Option<Wanted> {
        self.owed
    }

    /// Whether every face has been used.
    pub fn is_spent(&self) -> bool {
        self.used == self.faces.len()
    }
}

impl DiceSource for HandThrown<'_> {
    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let Some(&face) = self.faces.get(self.used) else {
            self.owed = Some(*wanted);
            refuse!(FaceOwed, "{wanted}: one more face is needed")
        };
        self.used += 1;
        self.last = Some(wanted.die);
        Ok(face)
    }

    fn finish(&mut self) -> Result<()> {
        let spare = counted(self.faces.len() - self.used, "face");
        match self.last {
            _ if self.is_spent() => Ok(()),
            None => refuse!(BadFace, "{spare} too many: no dice are thrown here"),
            Some(die) => {
                let (face, place) = (self.faces[self.used - 1], ordinal(self.used));
                refuse!(BadFace, "{spare} too many: the throw ends with the {place} face, the {face} on a {die}")
            }
        }
    }
}
