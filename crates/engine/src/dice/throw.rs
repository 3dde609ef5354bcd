use std::fmt::Write;

use smallvec::SmallVec;

use super::{DiceSource, Explosion, Face, Keep, Modifiers, Pool, Sort, Term, Wanted, kept_range};
use crate::base::error::{Result, refuse};
use crate::base::limits;

/// Throws pools, and keeps every face of one request.
pub struct DiceThrower<'a> {
    pub source: &'a mut dyn DiceSource,
    pub faces: Vec<Face>,
    dice: usize,
}

/// A die of a term, once it has come to rest.
struct Rested {
    value: i64,
    /// Its throws, as places in the thrower's faces.
    throws: std::ops::Range<usize>,
    from_explosion: bool,
}

/// Which of the values the keeps and drops leave.
pub fn keep<T: Ord>(keeps: &[Keep], count: usize, value: impl Fn(usize) -> T) -> SmallVec<[bool; 16]> {
    let mut order: SmallVec<[usize; 16]> = (0..count).collect();
    order.sort_by_key(|&index| value(index));
    let mut kept = smallvec::smallvec![false; count];
    order[kept_range(keeps, count)].iter().for_each(|&index| kept[index] = true);
    kept
}

impl<'a> DiceThrower<'a> {
    pub fn new(source: &'a mut dyn DiceSource) -> Self {
        Self { source, faces: Vec::new(), dice: 0 }
    }

    pub fn finish(self) -> Result<Vec<Face>> {
        self.source.finish()?;
        Ok(self.faces)
    }

    /// The pool's total. With `line`, the faces are also written out: `d10: 10+3   d6: 5   total 18`.
    pub fn throw(&mut self, pool: &Pool, label: Option<&str>, mut line: Option<&mut String>) -> Result<i64> {
        self.source.next_throw(pool, label);
        let first = self.faces.len();
        let mut total = pool.offset;
        for (index, term) in pool.terms.iter().enumerate() {
            if let Some(line) = &mut line {
                let _ = write!(line, "{}{term:#}: ", if index > 0 { "   " } else { "" });
            }
            self.faces.reserve(term.count + 3);
            total += match &term.modifiers {
                None => self.throw_plain(term, line.as_deref_mut())?,
                Some(modifiers) => self.throw_modified(term, modifiers, line.as_deref_mut())?,
            };
        }
        if let Some(line) = line {
            if pool.offset != 0 {
                let _ = write!(line, "   {:+}", pool.offset);
            }
            if !matches!(self.faces[first..], [only] if i64::from(only.face) == total) {
                line.push_str("   total ");
                line.push_str(itoa::Buffer::new().format(total));
            }
        }
        Ok(total)
    }

    #[inline]
    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let face = self.source.face(wanted)?;
        if face < wanted.die.lowest || face > wanted.die.highest || self.faces.len() == limits::FACES {
            return self.refuse_face(wanted, face);
        }
        self.faces.push(Face { sides: wanted.die.sides(), face: face as i32 });
        Ok(face)
    }

    #[cold]
    fn refuse_face(&self, wanted: &Wanted, face: i64) -> Result<i64> {
        match wanted.after {
            _ if self.faces.len() == limits::FACES => {
                refuse!(Limit, "one request may throw at most {} dice", limits::FACES)
            }
            None => refuse!(BadFace, "{wanted}, which has no face {face}"),
            Some(_) => refuse!(BadFace, "{wanted}, but it has no face {face}"),
        }
    }

    fn next_die(&mut self, term: &Term) -> Wanted {
        self.dice += 1;
        Wanted { die: term.die, number: self.dice, after: None, exploded: false }
    }

    fn throw_plain(&mut self, term: &Term, line: Option<&mut String>) -> Result<i64> {
        let (first, die) = (self.faces.len(), term.die);
        if let Some(generator) = self.source.generator().filter(|_| first + term.count <= limits::FACES) {
            self.faces.resize(first + term.count, Face { sides: die.sides(), face: 0 });
            self.faces[first..].iter_mut().for_each(|thrown| thrown.face = generator.throw(die) as i32);
            self.dice += term.count;
        } else {
            for _ in 0..term.count {
                let wanted = self.next_die(term);
                self.face(&wanted)?;
            }
        }
        let total = self.faces[first..].iter().map(|thrown| i64::from(thrown.face)).sum();
        if let Some(line) = line {
            for (index, face) in self.faces[first..].iter().enumerate() {
                line.push_str(if index > 0 { ", " } else { "" });
                line.push_str(itoa::Buffer::new().format(face.face));
            }
            line.push_str(if term.count == 0 { "no dice" } else { "" });
        }
        Ok(total)
    }

    /// The face that stands after re-rolls.
    fn standing_face(&mut self, wanted: Wanted, modifiers: &Modifiers) -> Result<i64> {
        let mut face = self.face(&wanted)?;
        while modifiers.rerolls(wanted.die, face) {
            face = self.face(&Wanted { after: Some(face), exploded: false, ..wanted })?;
            if modifiers.reroll_once {
                break;
            }
        }
        Ok(face)
    }

    fn throw_modified(&mut self, term: &Term, modifiers: &Modifiers, line: Option<&mut String>) -> Result<i64> {
        let mut dice: SmallVec<[Rested; 8]> = SmallVec::new();
        for _ in 0..term.count {
            let mut wanted = self.next_die(term);
            loop {
                let start = self.faces.len();
                let face = self.standing_face(wanted, modifiers)?;
                let (throws, from_explosion) = (start..self.faces.len(), wanted.exploded);
                match (modifiers.explosion, dice.last_mut()) {
                    (Some(Explosion::Compound), Some(die)) if from_explosion => {
                        die.value += face;
                        die.throws.end = throws.end;
                    }
                    (kind, _) => {
                        let value = face - i64::from(from_explosion && kind == Some(Explosion::Penetrate));
                        dice.push(Rested { value, throws, from_explosion });
                    }
                }
                if !modifiers.explodes(term.die, face) || from_explosion && modifiers.explosion == Some(Explosion::Once)
                {
                    break;
                }
                wanted = Wanted { after: Some(face), exploded: true, ..wanted };
            }
        }
        dice.iter_mut().for_each(|die| die.value = modifiers.clamp(die.value));
        let kept = (!modifiers.keeps.is_empty()).then(|| keep(&modifiers.keeps, dice.len(), |index| dice[index].value));
        let is_kept = |index: usize| kept.as_ref().is_none_or(|kept| kept[index]);
        if let Some(line) = line {
            self.show(term, modifiers, &dice, is_kept, line);
        }
        Ok((0..dice.len()).filter(|&index| is_kept(index)).map(|index| modifiers.score(dice[index].value)).sum())
    }

    /// `1→4` is a re-roll or a clamp, `6+2` an explosion, and `(1)` a dropped die.
    fn show(&self, term: &Term, with: &Modifiers, dice: &[Rested], is_kept: impl Fn(usize) -> bool, line: &mut String) {
        let mut order: SmallVec<[usize; 16]> = (0..dice.len()).collect();
        if let Some(sort) = with.sort {
            order.sort_by_key(|&index| if sort == Sort::Ascending { dice[index].value } else { -dice[index].value });
        }
        let chained = with.keeps.is_empty() && with.hit.is_none() && with.sort.is_none();
        for (place, &index) in order.iter().enumerate() {
            let die = &dice[index];
            line.push_str(if place == 0 {
                ""
            } else if die.from_explosion && chained {
                "+"
            } else {
                ", "
            });
            line.push_str(if is_kept(index) { "" } else { "(" });
            let (mut sum, mut second_throw) = (0, false);
            for at in die.throws.clone() {
                let face = i64::from(self.faces[at].face);
                line.push_str(itoa::Buffer::new().format(face));
                second_throw = with.rerolls(term.die, face) && !(with.reroll_once && second_throw);
                sum += if second_throw { 0 } else { face };
                line.push_str(if second_throw {
                    "→"
                } else if at + 1 < die.throws.end {
                    "+"
                } else {
                    ""
                });
            }
            if sum != die.value {
                let _ = write!(line, "→{}", die.value);
            }
            line.push_str(if is_kept(index) { "" } else { ")" });
        }
        line.push_str(if dice.is_empty() { "no dice" } else { "" });
    }
}
