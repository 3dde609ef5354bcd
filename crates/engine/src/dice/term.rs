use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Die;
use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::base::wording::listed;

/// The values that a modifier picks, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub from: i64,
    pub to: i64,
    /// Written with `<` or `>`, which Roll20 reads differently.
    pub strict: bool,
}

impl Condition {
    pub fn only(face: i64) -> Self {
        Self { from: face, to: face, strict: false }
    }

    #[inline]
    pub fn picks(self, value: i64) -> bool {
        self.from <= value && value <= self.to
    }

    fn in_words(self) -> String {
        match (self.from, self.to) {
            (i64::MIN, to) => format!("{to} or less"),
            (from, i64::MAX) => format!("{from} or more"),
            (face, _) => face.to_string(),
        }
    }
}

/// The faces that a re-roll or an explosion acts on. `None` stands for its usual face, the lowest or the highest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faces(pub smallvec::SmallVec<[Option<Condition>; 1]>);

impl Faces {
    #[inline]
    fn picks(&self, face: i64, usual: i64) -> bool {
        self.0.iter().any(|condition| condition.map_or(face == usual, |condition| condition.picks(face)))
    }

    fn in_words(&self, die: Die, usual: i64) -> String {
        let pieces = self.0.iter().flat_map(|condition| {
            let Condition { from, to, .. } = condition.unwrap_or(Condition::only(usual));
            let (from, to) = (from.max(die.lowest), to.min(die.highest));
            if to - from > 2 { vec![format!("{from} to {to}")] } else { (from..=to).map(|n| n.to_string()).collect() }
        });
        listed(pieces, "and")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Explosion {
    NewDie,
    Once,
    Compound,
    Penetrate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keep {
    pub drop: bool,
    pub highest: bool,
    pub count: usize,
}

impl Keep {
    pub fn in_words(self) -> String {
        let (verb, end) = (if self.drop { "drops" } else { "keeps" }, if self.highest { "highest" } else { "lowest" });
        if self.count == 1 { format!("{verb} the {end}") } else { format!("{verb} the {end} {}", self.count) }
    }
}

/// The places, lowest die first, that are left of `dice` dice after the keeps and drops.
pub fn kept_range(keeps: &[Keep], dice: usize) -> Range<usize> {
    keeps.iter().fold(0..dice, |left, keep| {
        let count = keep.count.min(left.len());
        match (keep.drop, keep.highest) {
            (false, true) => left.end - count..left.end,
            (false, false) => left.start..left.start + count,
            (true, true) => left.start..left.end - count,
            (true, false) => left.start + count..left.end,
        }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Ascending,
    Descending,
}

/// What follows the die in a term, in the order in which it applies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub written: SmolStr,
    pub reroll_on: Faces,
    pub reroll_once: bool,
    pub explosion: Option<Explosion>,
    pub explode_on: Faces,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub keeps: smallvec::SmallVec<[Keep; 1]>,
    /// Counting: a kept die that meets `hit` is worth 1, and one that meets `miss` takes 1 away.
    pub hit: Option<Condition>,
    pub miss: Option<Condition>,
    pub sort: Option<Sort>,
}

impl Modifiers {
    #[inline]
    pub fn rerolls(&self, die: Die, face: i64) -> bool {
        self.reroll_on.picks(face, die.lowest)
    }

    #[inline]
    pub fn explodes(&self, die: Die, face: i64) -> bool {
        self.explode_on.picks(face, die.highest)
    }

    #[inline]
    pub fn clamp(&self, value: i64) -> i64 {
        value.max(self.min.unwrap_or(i64::MIN)).min(self.max.unwrap_or(i64::MAX))
    }

    /// What a kept die of this value adds to the total.
    #[inline]
    pub fn score(&self, value: i64) -> i64 {
        let Some(hit) = self.hit else { return value };
        i64::from(hit.picks(value)) - i64::from(self.miss.is_some_and(|miss| miss.picks(value)))
    }

    pub fn adds_dice(&self) -> bool {
        self.explosion.is_some_and(|kind| kind != Explosion::Compound)
    }

    fn check(&self, die: Die) -> Result<()> {
        let conditions = || self.reroll_on.0.iter().chain(&self.explode_on.0).chain([&self.hit, &self.miss]).flatten();
        for condition in conditions().filter(|condition| condition.strict && die.sides() > 1) {
            let (face, sign, other) = match (condition.from, condition.to) {
                (i64::MIN, to) if to == die.lowest => (to, '<', to + 1),
                (from, i64::MAX) if from == die.highest => (from, '>', from - 1),
                _ => continue,
            };
            refuse!(
                Syntax,
                "`{sign}{other}` picks only the {face} here, but in Roll20 the {other} too; write `={face}` or `{sign}={other}`"
            );
        }
        if self.min.zip(self.max).is_some_and(|(min, max)| min > max) {
            refuse!(Syntax, "the `min` of this die is above its `max`; swap them");
        }
        // Whether a face is picked changes only at the ends of a condition, so those faces stand for all.
        let edges = conditions().flat_map(|on| [on.from.saturating_sub(1), on.from, on.to, on.to.saturating_add(1)]);
        let (mut rerolled, mut stands, mut explodes, mut stops) = (false, false, false, false);
        for face in edges.chain([die.lowest, die.lowest + 1, die.highest - 1, die.highest]) {
            let face = face.clamp(die.lowest, die.highest);
            rerolled |= self.rerolls(die, face);
            if self.reroll_once || !self.rerolls(die, face) {
                stands = true;
                *(if self.explodes(die, face) { &mut explodes } else { &mut stops }) = true;
            }
        }
        match self.explosion {
            _ if !stands => refuse!(
                Syntax,
                "every face of the {die} is re-rolled, so it would never stop; name fewer faces, or use `ro`"
            ),
            _ if !rerolled && !self.reroll_on.0.is_empty() => refuse!(Syntax, "a {die} has no such face to re-roll"),
            Some(_) if !explodes => refuse!(Syntax, "this {die} could never explode; to multiply, write `*`"),
            Some(kind) if !stops && kind != Explosion::Once => {
                refuse!(Syntax, "this {die} would explode on every throw and never stop; name fewer faces, or use `xo`")
            }
            _ => Ok(()),
        }
    }
}

/// Dice of one kind with their modifiers, such as `4d6kh3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub count: usize,
    pub die: Die,
    pub modifiers: Option<Arc<Modifiers>>,
}

impl Term {
    /// `sides` is `None` for Fate dice.
    pub fn new(count: i64, sides: Option<i64>, modifiers: Option<Arc<Modifiers>>) -> Result<Self> {
        let die = match sides {
            None => Die::FATE,
            Some(sides @ 1..=limits::SIDES) => Die { lowest: 1, highest: sides },
            Some(sides @ ..=0) => refuse!(Arithmetic, "a die needs at least one side, and this one has {sides}"),
            Some(sides) => refuse!(Limit, "a die may have at most {} sides, not {sides}", limits::SIDES),
        };
        if count < 0 {
            refuse!(Arithmetic, "{count} dice cannot be thrown; the count must be 0 or more");
        }
        if count > limits::DICE_IN_TERM {
            refuse!(Limit, "a term may have at most {} dice, not {count}", limits::DICE_IN_TERM);
        }
        modifiers.as_ref().map_or(Ok(()), |modifiers| modifiers.check(die))?;
        Ok(Self { count: count as usize, die, modifiers })
    }

    /// Whether the total is the plain sum of all faces, so that two such terms may be joined.
    pub fn is_sum(&self) -> bool {
        self.modifiers.as_ref().is_none_or(|modifiers| modifiers.written == "!")
    }

    /// What the modifiers do, such as "re-rolls 1 and 2, once".
    pub fn in_words(&self) -> Vec<String> {
        let (Some(modifiers), die) = (&self.modifiers, self.die) else { return vec![] };
        let reroll = (!modifiers.reroll_on.0.is_empty()).then(|| {
            let once = if modifiers.reroll_once { ", once" } else { "" };
            format!("re-rolls {}{once}", modifiers.reroll_on.in_words(die, die.lowest))
        });
        let explosion = modifiers.explosion.map(|kind| {
            let how = match kind {
                Explosion::NewDie => "",
                Explosion::Once => ", once",
                Explosion::Compound => ", adding to the same die",
                Explosion::Penetrate => ", each new die less 1",
            };
            format!("explodes on {}{how}", modifiers.explode_on.in_words(die, die.highest))
        });
        let words = [
            reroll,
            explosion,
            modifiers.min.map(|min| format!("raises a die to at least {min}")),
            modifiers.max.map(|max| format!("lowers a die to at most {max}")),
            (!modifiers.keeps.is_empty()).then(|| listed(modifiers.keeps.iter().map(|keep| keep.in_words()), "then")),
            modifiers.hit.map(|hit| format!("counts each {}", hit.in_words())),
            modifiers.miss.map(|miss| format!("takes 1 away for each {}", miss.in_words())),
        ];
        words.into_iter().flatten().collect()
    }
}

impl std::fmt::Display for Term {
    /// With `{:#}` a plain explosion is left out, which leaves the dice that a player picks up.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.count != 1 {
            out.write_str(itoa::Buffer::new().format(self.count))?;
        }
        self.die.fmt(out)?;
        match &self.modifiers {
            Some(modifiers) if !(out.alternate() && self.is_sum()) => out.write_str(&modifiers.written),
            _ => Ok(()),
        }
    }
}
