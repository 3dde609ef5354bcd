use std::fmt;
use std::str::FromStr;

use rollbook_engine::limits::GAME_TIME;
use rollbook_engine::program::Lasting;
use rollbook_engine::wording::{counted, duration, quoted};
use rollbook_engine::{Error, ErrorKind, Mend, Result, refuse};
use serde::{Deserialize, Serialize};

use crate::stored::{Clock, End};

pub(crate) const DAY: i64 = 24 * 60;
const MORNING: i64 = 8 * 60;
/// A wait this long ends the encounter too.
pub(crate) const ENCOUNTER_ENDS: i64 = 60;

impl Clock {
    /// Whether waiting could have led here.
    pub fn is_possible(self) -> bool {
        [self.minute, self.round, self.encounter, self.rest]
            .iter()
            .all(|part| (0..GAME_TIME * GAME_TIME).contains(part))
    }

    pub(crate) fn end_of(self, lasting: Lasting, amount: i64) -> End {
        let amount = amount.clamp(0, GAME_TIME);
        match lasting {
            Lasting::Rounds => End::Round {
                round: (self.round + amount).min(GAME_TIME),
                encounter: self.encounter,
                minute: self.minute,
            },
            Lasting::Minutes | Lasting::After => End::Minute(self.minute + amount),
            Lasting::Midnight => End::Minute((self.minute / DAY + 1) * DAY),
            Lasting::Encounter => End::Encounter(self.encounter + 1),
            Lasting::Rest => End::Rest(self.rest + 1),
            Lasting::PastEncounter => End::PastEncounter { encounter: self.encounter + 1, minutes: amount },
            Lasting::WithinEncounter => {
                End::WithinEncounter { encounter: self.encounter + 1, minute: self.minute + amount }
            }
        }
    }

    pub fn has_reached(self, end: End) -> bool {
        match end {
            End::Round { round, encounter, minute } => {
                self.round >= round || self.encounter > encounter || self.minute > minute
            }
            End::Encounter(encounter) => self.encounter >= encounter,
            End::Minute(minute) => self.minute >= minute,
            End::Rest(rest) => self.rest >= rest,
            End::PastEncounter { .. } => false,
            End::WithinEncounter { encounter, minute } => self.encounter >= encounter || self.minute >= minute,
        }
    }

    /// Starts the minutes that were to follow an encounter, once it has ended.
    pub(crate) fn start_counting(self, end: &mut End) {
        if let End::PastEncounter { encounter, minutes } = *end
            && self.encounter >= encounter
        {
            *end = End::Minute(self.minute + minutes);
        }
    }

    /// "in 2 rounds", "at midnight", "on day 9, 08:00".
    pub fn when(self, end: End) -> String {
        match end {
            End::Round { round: GAME_TIME, .. } => "when minutes pass".to_owned(),
            End::Round { round, .. } if round - self.round <= 1 => "when this round ends".to_owned(),
            End::Round { round, .. } => format!("in {}", counted((round - self.round) as usize, "round")),
            End::Encounter(_) => "when the encounter ends".to_owned(),
            End::Rest(_) => "after a rest".to_owned(),
            End::PastEncounter { minutes: 0, .. } => "when the encounter ends".to_owned(),
            End::PastEncounter { minutes, .. } => format!("{} after the encounter", duration(minutes as u64)),
            End::WithinEncounter { minute, .. } => format!("{} at the latest", self.when(End::Minute(minute))),
            End::Minute(minute) if minute <= self.minute => "at the next wait".to_owned(),
            End::Minute(minute) if minute == (self.minute / DAY + 1) * DAY => "at midnight".to_owned(),
            End::Minute(minute) if minute <= self.minute + DAY => {
                format!("in {}", duration((minute - self.minute) as u64))
            }
            End::Minute(minute) => format!("on {}", Clock { minute, ..Clock::default() }),
        }
    }

    pub(crate) fn wait_for(self, end: End) -> Mend {
        Mend::Wait { time: self.span_until(end).into(), until: self.when(end) }
    }

    /// The wait that gets to an end.
    pub(crate) fn span_until(self, end: End) -> Span {
        match end {
            End::Round { round: GAME_TIME, .. } => Span::Minutes(1),
            End::Round { round, .. } => Span::Rounds((round - self.round).max(1)),
            End::Encounter(_) => Span::Encounter,
            End::PastEncounter { minutes, .. } => Span::Minutes(minutes.max(ENCOUNTER_ENDS)),
            End::Minute(minute) | End::WithinEncounter { minute, .. } => Span::Minutes((minute - self.minute).max(1)),
            End::Rest(_) => Span::Rest,
        }
    }
}

impl End {
    /// Sorts ends by how soon they tend to come.
    pub fn order(self) -> i64 {
        match self {
            Self::Round { .. } => -2,
            Self::Encounter(_) | Self::PastEncounter { .. } | Self::WithinEncounter { .. } => -1,
            Self::Minute(minute) => minute,
            Self::Rest(_) => i64::MAX,
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "day {}, {:02}:{:02}", self.minute / DAY + 1, self.minute / 60 % 24, self.minute % 60)?;
        if self.round > 0 { write!(out, ", round {}", self.round + 1) } else { Ok(()) }
    }
}

/// A stretch of game time. In JSON it is written as it is typed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Span {
    Rounds(i64),
    Encounter,
    Minutes(i64),
    /// The next time that it is this minute of the day.
    Until(i64),
    /// The morning of the next day.
    Tomorrow,
    Rest,
}

const NAMED: [(&str, Span); 7] = [
    ("encounter", Span::Encounter),
    ("rest", Span::Rest),
    ("morning", Span::MORNING),
    ("noon", Span::Until(12 * 60)),
    ("evening", Span::Until(18 * 60)),
    ("midnight", Span::Until(0)),
    ("tomorrow", Span::Tomorrow),
];

/// Of `20:30`, `8pm` or `8:30pm`.
fn minute_of_day(typed: &str) -> Option<i64> {
    let halves = [("am", 0), ("pm", 12)];
    let half = halves.into_iter().find_map(|(ending, first)| Some((typed.strip_suffix(ending)?, first)));
    let time = half.map_or(typed, |(time, _)| time);
    let (hour, minute) = time.split_once(':').unwrap_or((time, "0"));
    let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok()?);
    let hour = match half {
        Some((_, first)) => (1..=12).contains(&hour).then(|| hour % 12 + first)?,
        None => hour,
    };
    (hour < 24 && minute < 60).then(|| i64::from(hour) * 60 + i64::from(minute))
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fault = || {
            Error::new(ErrorKind::BadInput, format!("{} is not a time", quoted(text))).with_hint(
                "write 10m, 4h, 3d, 2w, 4months, 3rounds, a time of day such as 08:00 or 8pm, \
                or round, encounter, rest, morning, evening, midnight or tomorrow",
            )
        };
        let typed = text.to_lowercase().replace(' ', "");
        if let Some(&(_, span)) = NAMED.iter().find(|named| named.0 == typed) {
            return Ok(span);
        }
        if typed.contains(':') || typed.ends_with("am") || typed.ends_with("pm") {
            return minute_of_day(&typed).map(Self::Until).ok_or_else(fault);
        }
        let (mut rest, mut minutes) = (typed.as_str(), 0i64);
        while !rest.is_empty() {
            let (count, tail) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
            let (unit, tail) = tail.split_at(tail.find(|letter: char| letter.is_ascii_digit()).unwrap_or(tail.len()));
            let (amount, alone) = (
                if count.is_empty() { 1 } else { count.parse().unwrap_or(i64::MAX) },
                rest == typed && tail.is_empty(),
            );
            let each = match unit {
                "r" | "round" | "rounds" if alone && (1..=GAME_TIME).contains(&amount) => {
                    return Ok(Self::Rounds(amount));
                }
                "m" | "min" | "mins" | "minute" | "minutes" => 1,
                "h" | "hour" | "hours" => 60,
                "d" | "day" | "days" => DAY,
                "w" | "week" | "weeks" => 7 * DAY,
                "mo" | "month" | "months" => 30 * DAY,
                _ => return Err(fault()),
            };
            (rest, minutes) = (tail, minutes.saturating_add(amount.saturating_mul(each)));
        }
        match minutes {
            0 => Err(fault()),
            1..=GAME_TIME => Ok(Self::Minutes(minutes)),
            _ => refuse!(Limit, "a time may be at most {GAME_TIME} minutes"),
        }
    }
}

impl TryFrom<String> for Span {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        match span {
            Span::Rounds(1) => "round".to_owned(),
            Span::Rounds(rounds) => format!("{rounds}rounds"),
            Span::Encounter => "encounter".to_owned(),
            Span::Minutes(minutes) if minutes % DAY == 0 => format!("{}d", minutes / DAY),
            Span::Minutes(minutes) if minutes % 60 == 0 => format!("{}h", minutes / 60),
            Span::Minutes(minutes) => format!("{minutes}m"),
            Span::Until(minute) => format!("{:02}:{:02}", minute / 60, minute % 60),
            Span::Tomorrow => "tomorrow".to_owned(),
            Span::Rest => "rest".to_owned(),
        }
    }
}

impl Span {
    /// The next 08:00.
    pub const MORNING: Self = Self::Until(MORNING);

    /// Refuses a span that could not have been typed, such as one that runs backwards.
    pub(crate) fn checked(self) -> Result<Self> {
        String::from(self).parse()
    }

    /// How many minutes it passes from now.
    pub(crate) fn minutes(self, now: Clock, rest_minutes: i64) -> i64 {
        match self {
            Self::Rounds(_) | Self::Encounter => 0,
            Self::Minutes(minutes) => minutes,
            Self::Until(time) => (time - now.minute - 1).rem_euclid(DAY) + 1,
            Self::Tomorrow => DAY - now.minute % DAY + MORNING,
            Self::Rest => rest_minutes,
        }
    }

    /// When something that lasts this long from now will end.
    pub(crate) fn end(self, now: Clock) -> End {
        match self {
            Self::Rounds(rounds) => now.end_of(Lasting::Rounds, rounds),
            Self::Encounter => now.end_of(Lasting::Encounter, 1),
            Self::Rest => now.end_of(Lasting::Rest, 1),
            Self::Minutes(_) | Self::Until(_) | Self::Tomorrow => End::Minute(now.minute + self.minutes(now, 0)),
        }
    }
}
