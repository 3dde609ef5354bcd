use serde::{Deserialize, Serialize};

use crate::base::error::{Result, refuse};
use crate::dice::{DiceSource, Face, Generator, HandThrown, Pool, Wanted};

/// One pool as it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    /// The dice, without any number added to them.
    pub dice: String,
    pub faces: Vec<Face>,
    /// The actor's own, as a throw is whose label, if it has one, only counts it: "Round 2".
    pub own: bool,
    pub by_hand: bool,
}

/// A campaign's dice. It gives the throws of an earlier entry again, then new ones, and keeps them all.
pub struct Cup<'a> {
    generator: Generator,
    hand: Option<HandThrown<'a>>,
    /// A player throws only their own dice by hand; asking for the others' would tell what they are.
    own_only: bool,
    replay: Vec<Throw>,
    /// Throws anew any pool that is not the one that it replays, instead of refusing.
    pub anew: bool,
    pub(super) thrown: Vec<Throw>,
    /// The die that the faces given by hand ran out at.
    pub owed: Option<Wanted>,
}

impl<'a> Cup<'a> {
    pub fn new(generator: Generator, faces: Option<&'a [i64]>, own_only: bool) -> Self {
        Self {
            generator,
            hand: faces.map(HandThrown::new),
            own_only,
            replay: vec![],
            anew: false,
            thrown: vec![],
            owed: None,
        }
    }

    pub(super) fn begin(&mut self, replay: Vec<Throw>) {
        (self.replay, self.thrown) = (replay, vec![]);
    }

    pub(super) fn has_faces_left(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| !hand.is_spent())
    }

    /// How many faces the throw that is under way has so far.
    pub fn faces_in_the_air(&self) -> usize {
        self.thrown.last().map_or(0, |throw| throw.faces.len())
    }

    /// Refuses any faces that are left over.
    pub(super) fn empty(&mut self) -> Result<()> {
        self.hand.as_mut().map_or(Ok(()), DiceSource::finish)
    }
}

impl DiceSource for Cup<'_> {
    fn next_throw(&mut self, pool: &Pool, label: Option<&str>) {
        let counts =
            |label: &&str| label.rsplit(' ').next().is_some_and(|last| last.bytes().all(|b| b.is_ascii_digit()));
        let label = label.filter(|label| !counts(label));
        let dice = format!("{:#}", Pool { offset: 0, ..pool.clone() });
        let by_hand = match self.replay.get(self.thrown.len()).filter(|earlier| !self.anew || earlier.dice == dice) {
            Some(earlier) => earlier.by_hand,
            None => self.hand.is_some() && (label.is_none() || !self.own_only),
        };
        self.thrown.push(Throw { dice, faces: vec![], own: label.is_none(), by_hand });
    }

    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let place = self.thrown.len() - 1;
        let throw = &mut self.thrown[place];
        let face =
            match (self.replay.get(place).filter(|earlier| !self.anew || earlier.dice == throw.dice), &mut self.hand) {
                (Some(earlier), _) => match earlier.faces.get(throw.faces.len()).filter(|_| earlier.dice == throw.dice)
                {
                    Some(face) => face.face.into(),
                    None => refuse!(
                        BadFace,
                        "that changes the dice from {} to {}, so the faces cannot be kept; add `--anew` for a new roll",
                        earlier.dice,
                        throw.dice
                    ),
                },
                (None, Some(hand)) if throw.by_hand => hand.face(wanted).inspect_err(|_| self.owed = Some(*wanted))?,
                (None, _) => self.generator.face(wanted)?,
            };
        throw.faces.push(Face { sides: wanted.die.sides(), face: face as i32 });
        Ok(face)
    }
}
