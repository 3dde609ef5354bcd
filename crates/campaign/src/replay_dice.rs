use rollbook_engine::play::Throw;
use rollbook_engine::{DiceSource, Error, ErrorKind, Face, Generator, HandThrown, Mend, Pool, Result, Wanted};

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
    next_is_own: bool,
    /// Whether the throw under way has the same dice as the earlier one in its place.
    fits: bool,
}

impl<'a> ReplayDice<'a> {
    pub fn new(generator: Generator, faces: Option<&'a [i64]>) -> Self {
        let (hand, earlier, thrown) = (faces.map(HandThrown::new), vec![], vec![]);
        Self { generator, hand, own_only: false, anew: false, earlier, thrown, next_is_own: false, fits: false }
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
        (self.earlier, self.thrown) = (earlier, vec![]);
    }

    pub(crate) fn has_faces_left(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| !hand.is_spent())
    }

    pub(crate) fn refuse_spare_faces(&mut self) -> Result<()> {
        self.hand.as_mut().map_or(Ok(()), DiceSource::finish)
    }

    /// The earlier throw that the one at this place repeats.
    fn repeated(&self, place: usize) -> Option<&Throw> {
        self.earlier.get(place).filter(|_| self.fits || !self.anew)
    }
}

impl DiceSource for ReplayDice<'_> {
    fn next_is_own(&mut self, own: bool) {
        self.next_is_own = own;
    }

    fn next_throw(&mut self, pool: &Pool, _: Option<&str>) {
        let (place, own) = (self.thrown.len(), self.next_is_own);
        self.fits = self.earlier.get(place).is_some_and(|earlier| earlier.picked_up() == pool.picked_up());
        let is_given = self.hand.is_some() && (own || !self.own_only);
        let by_hand = self.repeated(place).map_or(is_given, |earlier| earlier.by_hand);
        self.thrown.push(Throw { dice: pool.to_string(), own, by_hand, ..Throw::default() });
    }

    fn face(&mut self, wanted: &Wanted) -> Result<i64> {
        let place = self.thrown.len() - 1;
        let throw = &self.thrown[place];
        let face = match self.repeated(place) {
            Some(earlier) => match earlier.faces.get(throw.faces.len()).filter(|_| self.fits) {
                Some(face) => face.face.into(),
                None => return Err(other_dice(earlier, throw)),
            },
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
