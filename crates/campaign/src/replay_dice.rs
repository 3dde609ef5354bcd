use rollbook_engine::play::Throw;
use rollbook_engine::{DiceSource, Error, ErrorKind, Face, Generator, HandThrown, Inputs, Mend, Pool, Result, Wanted};

use crate::stored::Shared;

/// A campaign's dice. It gives the throws of an earlier entry again, then new ones, and keeps them all.
pub struct ReplayDice<'a> {
    generator: Generator,
    hand: Option<HandThrown<'a>>,
    /// A player throws only their own dice by hand; asking for the others' would tell what they are.
    own_only: bool,
    /// Throws anew any pool that is not the one that it replays, instead of refusing.
    pub(crate) anew: bool,
    earlier: Vec<Throw>,
    pub(crate) thrown: Vec<Throw>,
    /// What stands for every actor of the group that is being played.
    pub(crate) shared: Shared,
    /// The places among `thrown` of the throws that are shared.
    shared_places: Vec<usize>,
    next_is_own: bool,
    next_is_shared: bool,
    /// The shared throw that the one under way copies.
    copied: Option<usize>,
    /// Whether the throw under way has the same dice as the earlier one in its place.
    fits: bool,
}

impl<'a> ReplayDice<'a> {
    pub fn new(generator: Generator, faces: Option<&'a [i64]>) -> Self {
        let (own_only, anew, earlier, thrown, shared, shared_places, next_is_own, next_is_shared, copied, fits) =
            Default::default();
        let hand = faces.map(HandThrown::new);
        Self {
            generator,
            hand,
            own_only,
            anew,
            earlier,
            thrown,
            shared,
            shared_places,
            next_is_own,
            next_is_shared,
            copied,
            fits,
        }
    }

    /// The faces are for the actor's own dice only.
    pub fn for_player(generator: Generator, faces: Option<&'a [i64]>) -> Self {
        Self { own_only: true, ..Self::new(generator, faces) }
    }

    pub fn is_by_hand(&self) -> bool {
        self.hand.is_some()
    }

    /// The die that the faces given by hand ran out at.
    pub fn owed(&self) -> Option<Wanted> {
        self.hand.as_ref()?.owed()
    }

    /// How many faces the throw that is under way has so far.
    pub fn faces_in_the_air(&self) -> usize {
        self.thrown.last().map_or(0, |throw| throw.faces.len())
    }

    pub(crate) fn begin(&mut self, earlier: Vec<Throw>) {
        (self.earlier, self.thrown, self.shared_places) = (earlier, vec![], vec![]);
    }

    /// Keeps what the other side has thrown for the first time, and what it had on record, for the next actor.
    pub(crate) fn share(&mut self, inputs: Inputs) {
        let new = self.shared_places.iter().skip(self.shared.throws.len()).filter_map(|&place| self.thrown.get(place));
        self.shared.throws.extend(new.cloned().collect::<Vec<_>>());
        if self.shared.inputs.is_empty() {
            self.shared.inputs = inputs;
        }
    }

    pub(crate) fn has_faces_left(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| !hand.is_spent())
    }

    pub(crate) fn refuse_spare_faces(&mut self) -> Result<()> {
        self.hand.as_mut().map_or(Ok(()), DiceSource::finish)
    }

    /// The earlier throw that the one at this place repeats.
    fn repeated(&self, place: usize) -> Option<&Throw> {
        self.earlier
            .get(place)
            .filter(|_| self.fits || !self.anew)
            .or(self.copied.map(|turn| &self.shared.throws[turn]))
    }
}

impl DiceSource for ReplayDice<'_> {
    fn next_belongs(&mut self, own: bool, shared: bool) {
        (self.next_is_own, self.next_is_shared) = (own, shared);
    }

    fn next_throw(&mut self, pool: &Pool, _: Option<&str>) {
        let (place, own) = (self.thrown.len(), self.next_is_own);
        self.fits = self.earlier.get(place).is_some_and(|earlier| earlier.picked_up() == pool.picked_up());
        let is_given = self.hand.is_some() && (own || !self.own_only);
        let is_same =
            |&turn: &usize| self.shared.throws.get(turn).is_some_and(|own| own.picked_up() == pool.picked_up());
        self.copied = self.next_is_shared.then_some(self.shared_places.len()).filter(is_same);
        self.shared_places.extend(self.next_is_shared.then_some(place));
        let by_hand = self.repeated(place).map_or(is_given, |earlier| earlier.by_hand);
        self.thrown.push(Throw { dice: pool.to_string(), own, by_hand, ..Throw::default() });
    }

    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let place = self.thrown.len() - 1;
        let throw = &self.thrown[place];
        let face = match self.repeated(place) {
            Some(earlier) => {
                match earlier.faces.get(throw.faces.len()).filter(|_| self.fits || self.copied.is_some()) {
                    Some(face) => face.face.into(),
                    None => return Err(other_dice(earlier, throw)),
                }
            }
            None => match &mut self.hand {
                Some(hand) if throw.by_hand => hand.face(wanted)?,
                _ => self.generator.face(wanted)?,
            },
        };
        self.thrown[place].faces.push(Face { sides: wanted.die.sides(), face: face as i32 });
        Ok(face)
    }
}

fn other_dice(earlier: &Throw, now: &Throw) -> Error {
    let (earlier, now) = (earlier.picked_up(), now.picked_up());
    Error::new(
        ErrorKind::BadFace,
        format!("that changes the dice from {earlier} to {now}, so the faces cannot be kept"),
    )
    .with_mends(vec![Mend::RollAnew])
}
