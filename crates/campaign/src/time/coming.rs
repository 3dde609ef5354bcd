//! What the clock is going to do by itself.

use rollbook_engine::program::Occasion;
use rollbook_engine::wording::some_of;
use rollbook_engine::{Error, ErrorKind, Mend, Result, Rule};

use super::events::{About, Cause, trigger};
use crate::campaign::all_opened;
use crate::casting::Casting;
use crate::reader::{Reader, Version, or_null};
use crate::stored::{End, Fact};
use crate::views::LISTED;
use crate::{Campaign, Span};

/// How many of those whom an event concerns are named.
const NAMED: usize = 8;

const FORESEEN: [(Occasion, &str, Span); 4] = [
    (Occasion::Round, "each round", Span::Rounds(1)),
    (Occasion::Encounter, "when the encounter ends", Span::Encounter),
    (Occasion::Midnight, "at midnight", Span::Until(0)),
    (Occasion::Rest, "after a rest", Span::Rest),
];

impl Campaign<'_> {
    /// Those whom an event concerns now, or only this actor.
    fn concerned(&self, event: &Rule, actor: Option<u32>, version: Version) -> Result<Vec<About>> {
        let mut each = match (actor, &trigger(event).place) {
            (Some(actor), None) => vec![About::character(actor)],
            _ => self.candidates(event)?,
        };
        let concerns =
            |about: &About| self.concerns(event, about, &Cause::default(), &mut Reader::glancing(self, version));
        each.retain(|about| actor.is_none_or(|actor| actor == about.actor) && concerns(about).unwrap_or(false));
        Ok(each)
    }

    /// The minutes until the next interval ends, for each whom the event concerns.
    fn next_intervals(&self, event: &Rule, actor: Option<u32>, version: Version) -> Result<Vec<(i64, About)>> {
        let now = self.clock()?.minute;
        let next = |about: About| Some((self.end_of_interval(event, &about, now + 1).ok()?? - now, about));
        let mut each: Vec<_> = self.concerned(event, actor, version)?.into_iter().filter_map(next).collect();
        each.sort();
        Ok(each)
    }

    /// The events that concern anyone, or this character: "A night's healing, after a rest: Bo and Cy".
    pub(crate) fn coming(&self, actor: Option<u32>, version: Version) -> Result<Vec<String>> {
        let (clock, mut lines) = (self.clock()?, Vec::new());
        // The length of an interval may be a secret.
        for event in self.events(Occasion::Interval, None)?.into_iter().filter(|_| version != Version::Known) {
            for (minutes, about) in &self.next_intervals(event, actor, version)? {
                let when = clock.when(End::Minute(clock.minute + minutes));
                lines.push(format!("{}, {when}: {}", event.title, self.about_in_words(about)?));
            }
        }
        for (occasion, when, _) in FORESEEN {
            for event in self.events(occasion, None)? {
                let names = self.concerned(event, actor, version)?.into_iter().map(|about| self.about_in_words(&about));
                let names = names.collect::<Result<Vec<_>>>()?;
                lines.extend(
                    (!names.is_empty()).then(|| format!("{}, {when}: {}", event.title, some_of(&names, NAMED, "and"))),
                );
            }
        }
        Ok(lines)
    }

    /// The wait that reaches the next end of a timer or of an interval, and when that is.
    pub(crate) fn next_due(&self) -> Result<Option<(Span, String)>> {
        let (clock, mut ends) = (self.clock()?, Vec::new());
        // The queue is in the order of ends, and the few that are not of minutes come first.
        for (_, fact) in all_opened::<Fact>(self.ledger.due(i64::MAX, LISTED)?)? {
            ends.extend(fact.timed.iter().filter_map(|edit| edit.end));
        }
        for event in self.events(Occasion::Interval, None)? {
            let next = self.next_intervals(event, None, Version::Truth)?;
            ends.extend(next.first().map(|(minutes, _)| End::Minute(clock.minute + minutes)));
        }
        Ok(ends.into_iter().min_by_key(|end| end.order()).map(|end| (clock.span_until(end), clock.when(end))))
    }

    /// What the clock gives by itself cannot be had again by a check.
    pub(crate) fn refuse_work_of_clock(&self, casting: &Casting, version: Version) -> Result<()> {
        let Some((event, when)) = casting.rule.at_table.left_to.as_ref().filter(|_| !casting.how.force) else {
            return Ok(());
        };
        if let Some(when) = when {
            let (mut frame, mut reader) = (casting.frame(), Reader::new(self, version));
            if !or_null(rollbook_engine::program::eval(when, &mut frame, &mut reader))?.holds() {
                return Ok(());
            }
        }
        let event = self.book.event(event)?;
        let (when, span) = match FORESEEN.into_iter().find(|own| own.0 == trigger(event).occasion) {
            Some((_, when, span)) => (when, Some(span)),
            None => {
                let next = self.next_intervals(event, Some(casting.actors[0].id), version)?;
                let is_meant = |about: &About| casting.subject.is_none() || about.subject == casting.subject;
                (
                    "as time passes",
                    next.into_iter().find(|(_, about)| is_meant(about)).map(|next| Span::Minutes(next.0)),
                )
            }
        };
        let mends = span.map(|span| Mend::PassTime { time: span.into() }).into_iter().chain([Mend::Force]);
        let cause =
            format!("{} is no check in a campaign, since the clock does it by itself {when}", casting.rule.title);
        Err(Error::new(ErrorKind::Forbidden, cause).with_mends(mends.collect()))
    }
}
