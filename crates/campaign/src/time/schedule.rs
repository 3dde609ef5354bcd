//! When things fall within one wait.

use rollbook_engine::program::{Occasion, Sheet};

use crate::Span;
use crate::clock::{DAY, ENCOUNTER_ENDS};
use crate::stored::{Clock, End};

/// A stretch that runs through this minute of the day is a night.
const DEAD_OF_NIGHT: i64 = 3 * 60;

/// Whether a wait holds the rests that fall in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Resting {
    AsUsual,
    /// Nobody may rest, as on a forced march.
    Barred,
    /// Only if it lasts a day or more, as when it is the time that a check took.
    OnlyInDays,
}

/// A wait is counted in ticks from 0. A tick is a round, or a minute in a game whose rounds have no length.
pub struct Schedule {
    pub start: Clock,
    pub last: i64,
    pub ends_encounter: bool,
    pub is_march: bool,
    /// `None` in a wait of rounds, in which no minute passes.
    ticks_a_minute: Option<i64>,
    has_rounds: bool,
    /// The ticks from one rest to the next, how many such rests there are, and whether one more ends the wait.
    rests: (i64, i64, bool),
}

impl Schedule {
    pub fn new(start: Clock, span: Span, resting: Resting, sheet: &Sheet) -> Self {
        let (minutes, ticks) = (span.minutes(start, sheet.rest_minutes), sheet.rounds_a_minute.max(1));
        let period = DAY.max(sheet.rest_minutes);
        let left = minutes % period;
        let is_night =
            left >= sheet.rest_minutes && (DEAD_OF_NIGHT - (start.minute + minutes - left)).rem_euclid(DAY) < left;
        let (days, night) = match (span, resting) {
            (Span::Rest, _) => (0, true),
            (_, Resting::Barred) => (0, false),
            (_, Resting::OnlyInDays) if minutes < DAY => (0, false),
            _ => (minutes / period, is_night),
        };
        let rounds = if let Span::Rounds(rounds) = span { Some(rounds) } else { None };
        Self {
            start,
            last: rounds.unwrap_or(minutes * ticks),
            ends_encounter: span == Span::Encounter || minutes >= ENCOUNTER_ENDS,
            is_march: resting == Resting::Barred && minutes >= ENCOUNTER_ENDS,
            ticks_a_minute: rounds.is_none().then_some(ticks),
            has_rounds: rounds.is_some() || sheet.rounds_a_minute > 0,
            rests: (period * ticks, days, night),
        }
    }

    /// The encounter ends as a wait begins, and a rest takes effect as it ends.
    pub fn clock_at(&self, tick: i64) -> Clock {
        let (minutes, rounds) = self.ticks_a_minute.map_or((0, tick), |ticks| (tick / ticks, tick % ticks));
        let (period, days, night) = self.rests;
        Clock {
            minute: self.start.minute + minutes,
            round: rounds + if self.ends_encounter { 0 } else { self.start.round },
            encounter: self.start.encounter + i64::from(self.ends_encounter),
            rest: self.start.rest + days.min(tick / period) + i64::from(night && tick == self.last),
        }
    }

    /// Whether minutes pass, which ends all that lasts rounds.
    pub fn passes_minutes(&self) -> bool {
        self.ticks_a_minute.is_some() && self.last > 0
    }

    /// The ticks that must lie between a timer's setting and its end, so that no rule can keep the clock where it is.
    pub fn least_delay(&self) -> i64 {
        self.ticks_a_minute.unwrap_or(1)
    }

    /// The first tick at or after this minute.
    pub fn tick_of_minute(&self, minute: i64) -> Option<i64> {
        let later = (minute - self.start.minute).max(0);
        if later == 0 { Some(0) } else { self.ticks_a_minute.map(|ticks| later.saturating_mul(ticks)) }
    }

    /// The first minute that is at or after this tick.
    pub fn minute_from(&self, tick: i64) -> Option<i64> {
        self.ticks_a_minute.map(|ticks| self.start.minute + (tick + ticks - 1) / ticks)
    }

    fn tick_of_rest(&self, count: i64) -> Option<i64> {
        let (period, days, night) = self.rests;
        if count <= days { Some(count.max(0) * period) } else { (night && count == days + 1).then_some(self.last) }
    }

    /// When a timer is up. That may be past the wait's end.
    pub fn tick_of(&self, end: End) -> Option<i64> {
        let first = self.clock_at(0);
        match end {
            _ if first.has_reached(end) => Some(0),
            End::Round { .. } if self.passes_minutes() => Some(0),
            End::Round { round, .. } => Some(round - first.round),
            End::Minute(minute) | End::WithinEncounter { minute, .. } => self.tick_of_minute(minute),
            End::Rest(rest) => self.tick_of_rest(rest - self.start.rest),
            End::PastEncounter { encounter, .. } => (first.encounter >= encounter).then_some(0),
            End::Encounter(_) => None,
        }
    }

    /// The first tick from this one on that is a round's, a rest's or a day's end.
    pub fn next(&self, occasion: Occasion, from: i64) -> Option<i64> {
        let from = from.max(1);
        let tick = match occasion {
            Occasion::Round => self.has_rounds.then_some(from),
            Occasion::Rest => self.tick_of_rest((from + self.rests.0 - 1) / self.rests.0),
            Occasion::Midnight => self.tick_of_minute((self.minute_from(from)? + DAY - 1) / DAY * DAY),
            _ => None,
        };
        tick.filter(|tick| (from..=self.last).contains(tick))
    }
}
