//! What a wait says.

use indexmap::IndexSet;
use rollbook_engine::Result;
use rollbook_engine::wording::{counted, duration};

use super::schedule::Schedule;
use crate::stored::{Character, CheckRecord, Entry, EntryKind, Key, Telling, Tells};
use crate::{Campaign, Logged, Span};

/// How many changes to NPCs and things are told one by one, and how many remarks.
const TOLD: usize = 12;

/// What came up during a wait.
#[derive(Default)]
pub struct Passed {
    pub rolls: Vec<CheckRecord>,
    pub remarks: IndexSet<String>,
    /// The conditions that ended it.
    pub stops: Vec<String>,
}

fn first_few(mut lines: Vec<String>, noun: &str) -> Vec<String> {
    if lines.len() > TOLD + 1 {
        let more = lines.split_off(TOLD).len();
        lines.push(format!("And {} of the kind", counted(more, noun)));
    }
    lines
}

/// Players are told this line, so it gives no reason for an early end.
fn title(span: Span, schedule: &Schedule, tick: i64) -> String {
    let (first, last) = (schedule.clock_at(0), schedule.clock_at(tick));
    let (minutes, rounds) = (last.minute - first.minute, last.round - first.round);
    let parts =
        [(minutes > 0).then(|| duration(minutes as u64)), (rounds > 0).then(|| counted(rounds as usize, "round"))];
    let (time, rests) =
        (parts.into_iter().flatten().collect::<Vec<_>>().join(" and "), last.rest - schedule.start.rest);
    let passed = match (span, rests) {
        _ if time.is_empty() && schedule.ends_encounter => "The encounter ends".to_owned(),
        _ if time.is_empty() => "No time passes".to_owned(),
        (Span::Rest, 1) => format!("After a rest of {time}"),
        (_, 0) if schedule.is_march => format!("{time} later, with no rest"),
        (_, 0) => format!("{time} later"),
        _ => format!("{time} later, with {}", counted(rests as usize, "rest")),
    };
    format!("{passed}: it is {last}")
}

impl Campaign<'_> {
    /// Records a wait that ended at this tick. Each fact is told once, by how it differs from before.
    pub(super) fn report(&mut self, span: Span, schedule: &Schedule, tick: i64, passed: Passed) -> Result<Logged> {
        let Passed { rolls, remarks, stops } = passed;
        let mut lines = vec![title(span, schedule, tick)];
        let why = |stop: &String| {
            if tick < schedule.last { format!("The wait stops here, since {stop}") } else { stop.clone() }
        };
        lines.extend(stops.iter().map(why));
        let (mut others, mut characters) = (Vec::new(), IndexSet::new());
        // A single roll says by itself what it did.
        let is_said = |line: &String| rolls.len() == 1 && rolls[0].kept.iter().any(|own| own.ends_with(line));
        for (key, line) in self.changed_facts(&[])?.into_iter().filter(|(_, line)| !is_said(line)) {
            let mut about = key.characters().into_iter().map(|id| self.peek::<Character>(&Key::Character(id)));
            let is_of_party = about.any(|one| one.is_ok_and(|one| one.is_some_and(|one| !one.npc)));
            if is_of_party { &mut lines } else { &mut others }.push(line);
            characters.extend(key.characters());
        }
        lines.extend(first_few(others, "more change"));
        lines.extend(first_few(remarks.into_iter().collect(), "more remark"));
        characters.extend(rolls.iter().flat_map(|roll| roll.bound.characters()));
        let entry = self.draft(EntryKind::Wait, lines, characters.into_iter().collect())?;
        self.record(Entry { rolls, stopped: !stops.is_empty(), told: Some(Telling::new(Tells::Wait)), ..entry })
    }
}
