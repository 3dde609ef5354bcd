//! The ways past a rule's refusal.

use rollbook_engine::program::{Input, slots};
use rollbook_engine::{Error, ErrorKind, Mend, Result, Rule};

use crate::Campaign;
use crate::stored::{BoundCheck, Character, Fact, Key};

/// How a memory that an input came from could be got past.
#[derive(Clone, Debug, PartialEq)]
pub enum WayPast {
    /// How soon it ends, and the wait that gets there.
    Waiting(i64, Mend),
    /// How it ends, in words to follow a refusal, and forgetting it.
    Forgetting(String, Mend),
    AnotherSubject,
}

/// Where all that is missing is the number to beat, naming a target is the way forward.
pub fn asking_for_target(rule: &Rule, targets: &[Character], fault: Error) -> Error {
    let is_to_beat = |name: &String| rule.number_to_beat().is_some_and(|input| input.name == name);
    let is_missing = fault.kind() == ErrorKind::MissingInput && matches!(fault.inputs(), [input] if is_to_beat(input));
    let takes_target = targets.is_empty() && rule.at_table.most_targets > 0;
    if is_missing && takes_target { fault.with_mends(vec![Mend::NameTarget]) } else { fault }
}

impl Campaign<'_> {
    pub(crate) fn ways_past(&self, input: &Input, key: &Key, fact: &Fact) -> Result<Vec<WayPast>> {
        let now = self.clock()?;
        let ends = fact.timed.iter().filter_map(|edit| edit.end);
        let mut ways: Vec<_> = ends.map(|end| WayPast::Waiting(end.order(), now.wait_for(end))).collect();
        let (Key::Memory(name, parts), Some(memory)) = (key, self.memory_of(key)) else { return Ok(ways) };
        if ways.is_empty() {
            let keys = parts.iter().map(|part| self.part_in_words(part)).collect::<Result<_>>()?;
            let ending = match (&memory.until, &memory.with) {
                (Some(until), _) => format!(", until {until}"),
                (None, Some(_)) => String::new(),
                (None, None) => ", for good".to_owned(),
            };
            ways.push(WayPast::Forgetting(ending, Mend::Forget { memory: name.to_string(), keys }));
        }
        let reads_subject = |slot| slot == slots::SUBJECT || slot == slots::TASK;
        ways.extend(input.source.iter().filter(|source| source.reads(reads_subject)).map(|_| WayPast::AnotherSubject));
        Ok(ways)
    }
}

impl BoundCheck {
    /// Adds the ways past a rule's refusal. For a limit or a ban, it says when that ends.
    pub(crate) fn with_ways_past(&self, rule: &Rule, refusal: Error) -> Error {
        let behind = refusal.inputs().to_vec();
        let refusal = refusal.about(behind.iter().filter(|name| rule.input(name).is_some()));
        if refusal.kind() != ErrorKind::Forbidden {
            return asking_for_target(rule, &self.targets, refusal);
        }
        let ways =
            || self.ways_past.iter().filter(|(input, _)| behind.iter().any(|own| own == input)).map(|way| &way.1);
        let waits =
            ways().filter_map(|way| if let WayPast::Waiting(order, wait) = way { Some((order, wait)) } else { None });
        let lasting = ways()
            .find_map(|way| if let WayPast::Forgetting(ending, forget) = way { Some((ending, forget)) } else { None });
        let (ending, ends) = match (lasting, waits.min_by_key(|wait| wait.0)) {
            (Some((ending, forget)), None) => (ending.as_str(), Some(forget)),
            (_, soonest) => ("", soonest.map(|wait| wait.1)),
        };
        let subject = ways().any(|way| *way == WayPast::AnotherSubject).then_some(Mend::NameSubject);
        refusal.and(ending).with_mends(ends.cloned().into_iter().chain(subject).chain([Mend::Force]).collect())
    }
}
