//! Entries as format 1 stored them, in files and in exports, and their conversion.
//!
//! Format 1 kept fractions as floats, characters as `"#12"`, checks to come as words, and explanations as lines of
//! English. This is the only code that reads any of those.

use num_rational::Ratio;
use rollbook_campaign::stored::{
    BoundCheck, CampaignBooks, Changed, Character, CheckRecord, Clock, Edit, Effect, Entry, EntryKind, Fact, Held, Key,
    Telling, Tells, Visibility,
};
use rollbook_campaign::{Attempt, Ledger, Manner, Phrase, Who, matched};
use rollbook_engine::play::{Explanation, Headline, MarkedExplanation, MarkedStep, Step, Throw};
use rollbook_engine::program::Input;
use rollbook_engine::value::exact::{self, Exact};
use rollbook_engine::wording::signed_number;
use rollbook_engine::{Answer, Book, Error, ErrorKind, Inputs, Kind, Library, Result, SmolStr, Value, refuse};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

#[derive(Deserialize)]
struct OldEntry {
    entry: u64,
    kind: EntryKind,
    time: u64,
    clock: Clock,
    lines: Vec<String>,
    characters: Vec<u32>,
    of: Option<u64>,
    check: Option<OldCheck>,
    told: Option<OldTold>,
    reads: Vec<OldKey>,
    changes: Vec<(OldKey, Json, Json)>,
}

/// A character had one request at most, so it had no number.
#[derive(Deserialize)]
#[serde(untagged)]
enum OldKey {
    Asked { asked: u32 },
    Same(Key),
}

impl OldKey {
    fn into_key(self) -> Key {
        match self {
            Self::Asked { asked } => Key::Asked(asked, 0),
            Self::Same(key) => key,
        }
    }
}

#[derive(Deserialize)]
struct OldCheck {
    case: OldCase,
    answer: Answer,
    throws: Vec<Throw>,
    replayed: usize,
    stage: usize,
    paused: bool,
    chance: Option<f64>,
    operations: Vec<Effect>,
    open: OldTold,
}

#[derive(Deserialize)]
struct OldCase {
    rule: String,
    actors: Vec<Character>,
    targets: Vec<Character>,
    subject: Option<SmolStr>,
    #[serde(with = "exact::named")]
    inputs: Inputs,
    given: Vec<SmolStr>,
    hidden: Vec<SmolStr>,
    origins: Vec<String>,
    visibility: Visibility,
    force: bool,
    whole: bool,
    unjudged: bool,
    #[serde(default)]
    typed: Vec<String>,
}

#[derive(Deserialize)]
struct OldTold {
    number: u64,
    title: String,
    steps: Vec<String>,
    result: String,
    total: Value,
    by: Vec<String>,
    voids: Vec<u64>,
}

#[derive(Deserialize)]
struct OldAttempt {
    skill: String,
    words: Vec<String>,
    subject: Option<String>,
    visibility: Option<Visibility>,
    shown: bool,
    force: bool,
    whole: bool,
}

/// Converts a campaign's entries, oldest first. Only the book that was in use tells a character from a word.
#[derive(Default)]
pub struct Converter {
    library: Library,
    book: String,
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::new(ErrorKind::BadInput, cause.to_string())
}

fn read<T: DeserializeOwned>(json: Json) -> Result<T> {
    serde_json::from_value(json).map_err(unreadable)
}

/// Format 1 took the marks off every alphabet's letters, so the keys of names are made anew.
fn changes_of_name(before: &Option<Held>, after: &Option<Held>) -> Vec<Changed> {
    let [old, new] = [before, after].map(|held| match held {
        Some(Held::Character(one)) => Some((Key::Name(matched(&one.name)), Some(Held::CharacterId(one.id)))),
        _ => None,
    });
    if old == new {
        return vec![];
    }
    let freed = old.map(|(key, id)| Changed(key, id, None));
    freed.into_iter().chain(new.map(|(key, id)| Changed(key, None, id))).collect()
}

impl Converter {
    /// `earlier` holds the entries before this one, already converted.
    pub fn entry(&mut self, text: &str, earlier: &dyn Ledger) -> Result<Entry> {
        let old: OldEntry = serde_json::from_str(text).map_err(unreadable)?;
        let OldEntry { entry: id, kind, time, clock, mut lines, characters, of, reads, .. } = old;
        let (reads, mut changes) = (reads.into_iter().map(OldKey::into_key).collect(), Vec::new());
        let old_changes = old.changes.into_iter().map(|(key, before, after)| (key.into_key(), before, after));
        for (key, before, after) in old_changes.filter(|change| !matches!(change.0, Key::Name(_))) {
            let (before, after) = (self.held(&key, before)?, self.held(&key, after)?);
            changes.extend(changes_of_name(&before, &after));
            if let Some(Held::Books(books)) = &after {
                self.take_up(books)?;
            }
            changes.push(Changed(key, before, after));
        }
        let check =
            old.check.map(|check| self.check(check, kind, std::mem::take(&mut lines))).transpose()?.map(Box::new);
        let mut entry =
            Entry { id, kind, time, clock, lines, characters, of, check, reads, changes, ..Entry::default() };
        entry.told = old.told.map(|told| telling(told, &entry, earlier)).transpose()?;
        Ok(entry)
    }

    fn take_up(&mut self, books: &CampaignBooks) -> Result<()> {
        (self.library, self.book) = (books.library()?, books.id.clone());
        Ok(())
    }

    fn book(&self) -> Option<&Book> {
        self.library.book(&self.book).ok()
    }

    fn input_of(&self, key: &Key) -> Option<&Input> {
        let sheet = self.book()?.sheet().ok()?;
        match key {
            Key::Field(_, name) => sheet.fields.get(name.split('.').next()?).map(|field| &field.input),
            Key::Memory(name, _) => sheet.memories.get(name).map(|memory| &memory.input),
            _ => None,
        }
    }

    fn held(&self, key: &Key, json: Json) -> Result<Option<Held>> {
        if json.is_null() {
            return Ok(None);
        }
        Ok(Some(match key {
            Key::Book => Held::Books(read(json)?),
            Key::Clock => Held::Clock(read(json)?),
            Key::Setting(_) => Held::Setting(Exact(exactly(read::<Exact>(json)?.0, None))),
            Key::Character(_) => Held::Character(read(json)?),
            Key::Field(..) | Key::Memory(..) => Held::Fact(fact(read(json)?, self.input_of(key))),
            Key::Paused(_) | Key::Void(_) => Held::Entry(read(json)?),
            Key::Asked(..) => Held::Asked(attempt(read(json)?)),
            Key::Revealed(_) => Held::Revealed(read(json)?),
            _ => refuse!(BadInput, "format 1 had no such key"),
        }))
    }

    fn check(&self, old: OldCheck, kind: EntryKind, kept: Vec<String>) -> Result<CheckRecord> {
        let OldCheck { case, answer, mut throws, mut replayed, stage, paused, chance, mut operations, open } = old;
        let mut bound = self.bound(case, answer.rule);
        // A later step of a procedure repeated all that came before it.
        if kind.continues() {
            bound.origins.clear();
            throws.drain(..std::mem::take(&mut replayed).min(throws.len()));
        }
        let (Some(heading), [_, .., result]) = (answer.explanation.first(), &answer.explanation[..]) else {
            refuse!(BadInput, "a check has no explanation")
        };
        let untitled = bound.heading();
        let (names, rest) = untitled.split_at(untitled.len() - bound.task().len());
        bound.title = heading.strip_prefix(names).and_then(|title| title.strip_suffix(rest)).unwrap_or(heading).into();
        let lines = answer.explanation.get(1 + bound.origins.len()..answer.explanation.len() - 1).unwrap_or_default();
        let (headline, consequence) = if paused { (Headline::Sentence(result.clone()), None) } else { in_two(result) };
        let (mut steps, hidden) = (steps(lines, &open.steps, throws), open.result != *result);
        steps.extend(consequence.map(|step| MarkedStep { step, hidden }));
        let explanation = MarkedExplanation {
            steps,
            headline,
            open_headline: hidden.then_some(Headline::Sentence(open.result)),
            total_is_hidden: open.total != answer.total,
            outcome_is_hidden: false,
        };
        operations.retain(|effect| effect.hidden || bound.visibility != Visibility::Open);
        let unseen = operations.into_iter().map(|own| Effect { edit: edit(own.edit, self.input_of(&own.key)), ..own });
        Ok(CheckRecord {
            at: None,
            stopped: false,
            offers: false,
            bound,
            outcome: answer.outcome,
            success: answer.success,
            total: answer.total,
            values: answer.values,
            explanation,
            replayed,
            stage,
            paused,
            chance,
            kept,
            unseen: unseen.collect(),
        })
    }

    /// All but its title.
    fn bound(&self, case: OldCase, id: SmolStr) -> BoundCheck {
        let OldCase { actors, targets, subject, given, hidden, visibility, force, whole, .. } = case;
        let rule = self.book().and_then(|book| book.rule(&case.rule).ok());
        let input =
            |(name, value): (SmolStr, Value)| (name.clone(), exactly(value, rule.and_then(|rule| rule.input(&name))));
        let origin = |line: String| match line.strip_prefix("vs ").and_then(|rest| rest.split_once(" is the ")) {
            Some((number, input)) => Step::ToBeat(number.to_owned(), input.replace(' ', "_").into()),
            None => Step::Said(line),
        };
        BoundCheck {
            rule: id,
            actors,
            targets,
            subject,
            inputs: case.inputs.0.into_iter().map(input).collect(),
            given,
            hidden,
            origins: case.origins.into_iter().map(origin).collect(),
            visibility,
            force,
            whole,
            unjudged: case.unjudged.then(|| phrase(&case.typed)),
            ..BoundCheck::default()
        }
    }
}

/// Gives a character or a fraction back its type.
fn exactly(value: Value, input: Option<&Input>) -> Value {
    if let Value::List(entries) = &value {
        return Value::List(entries.iter().map(|entry| exactly(entry.clone(), input)).collect());
    }
    if input.is_some_and(|input| *input.kind.entry() == Kind::Character) {
        return value.as_str().and_then(|text| text.strip_prefix('#')?.parse().ok()).map_or(value, Value::Character);
    }
    // A float with too many places for a fraction has been read as text.
    let is_number = input.is_some_and(|input| matches!(input.kind, Kind::Number { .. }));
    let float = value.as_str().filter(|text| is_number && text.len() > 18).and_then(|text| text.parse::<f64>().ok());
    float.and_then(Ratio::approximate_float).map_or_else(|| exact::from_printed(value), Value::from)
}

fn fact(old: Fact, input: Option<&Input>) -> Fact {
    Fact {
        value: exactly(old.value, input),
        by: old.by,
        since: None,
        timed: old.timed.into_iter().map(|own| edit(own, input)).collect(),
        known: old.known.map(|known| Box::new(fact(*known, input))),
    }
}

fn edit(old: Edit, input: Option<&Input>) -> Edit {
    Edit { value: exactly(old.value, input), ..old }
}

fn attempt(OldAttempt { skill, words, subject, visibility, shown, force, whole }: OldAttempt) -> Attempt {
    Attempt {
        skill,
        with: phrase(&words),
        how: Manner { subject, visibility, shown, force, whole, wait: false },
        asked_with: None,
    }
}

/// Words that format 1 had already accepted, by the grammar that it had.
fn phrase(words: &[String]) -> Phrase {
    let (mut phrase, mut words) = (Phrase::default(), words.iter());
    while let Some(word) = words.next() {
        if let Some((name, value)) = word.split_once('=') {
            phrase.inputs.push(name.trim(), value);
        } else if let Some(modifier) = signed_number(word) {
            phrase.modifier = Some(modifier.saturating_add(phrase.modifier.unwrap_or(0)));
        } else if word.trim_end_matches('.').eq_ignore_ascii_case("vs") {
            phrase.against.extend(words.next().cloned().map(Who::Typed));
        } else {
            phrase.inputs.push(word, true);
        }
    }
    phrase
}

/// A result's line as its outcome and what follows it, if those make the same line again.
fn in_two(result: &str) -> (Headline, Option<Step>) {
    let (outcome, rest) = result.split_at(result.find([':', '.']).unwrap_or(result.len()));
    let rest = rest.strip_prefix(": ").and_then(|clauses| clauses.strip_suffix('.')).or(rest.strip_prefix(". "));
    let steps = rest.map(|rest| Step::Consequence(rest.to_owned())).into_iter().collect();
    let mut parted = Explanation { title: String::new(), steps, headline: Headline::Outcome(outcome.to_owned()) };
    if parted.result() == result {
        (parted.headline, parted.steps.pop())
    } else {
        (Headline::Sentence(result.into()), None)
    }
}

/// Each line as a step, with each throw at the line that told of it. `open` has the lines that players saw.
fn steps(lines: &[String], open: &[String], throws: Vec<Throw>) -> Vec<MarkedStep> {
    let (mut open, mut throws) = (open.iter().peekable(), throws.into_iter().peekable());
    let mut steps = Vec::new();
    for line in lines {
        let is_told_here = |throw: &Throw| {
            let opening = format!("{}: ", throw.dice.split(" + ").next().unwrap_or_default());
            line.starts_with(&opening) || line.contains(&format!("   {opening}"))
        };
        let step = match throws.next_if(is_told_here) {
            Some(throw) => Step::Throw(Throw { line: Some(line.clone()), ..throw }),
            None => Step::Said(line.clone()),
        };
        steps.push(MarkedStep { step, hidden: open.next_if_eq(&line).is_none() });
    }
    // An unjudged check has no line for a hidden throw.
    steps.extend(throws.map(|throw| MarkedStep { step: Step::Throw(throw), hidden: true }));
    steps
}

fn telling(told: OldTold, entry: &Entry, earlier: &dyn Ledger) -> Result<Telling> {
    let of = entry.of.unwrap_or_default();
    let shows_numbers = |change: &Changed| matches!(&change.2, Some(Held::Revealed(shown)) if shown.with_numbers);
    let tells = match (entry.kind, &entry.check) {
        (EntryKind::Wait, _) => Tells::Wait,
        _ if told.by.is_empty() => Tells::TakenBack(told.title.replacen("Taken back: ", "", 1)),
        (_, Some(check)) if check.bound.visibility == Visibility::Open => Tells::Open(entry.id),
        (_, Some(_)) => Tells::Blind(entry.id),
        (EntryKind::Reveal, _) if entry.changes.iter().any(shows_numbers) => Tells::Everything(of),
        (EntryKind::Reveal, _) => Tells::Open(of),
        // An amendment was undone, and the check that it had replaced was told again.
        _ => {
            let replaced = earlier.entry(of)?.and_then(|amendment| amendment.replaces()).unwrap_or_default();
            let Some(first) = earlier.entry(replaced)?.and_then(|replaced| replaced.told) else {
                refuse!(BadInput, "players are told again of a check that they were never told of")
            };
            first.tells
        }
    };
    Ok(Telling { number: told.number, tells, voids: told.voids })
}
