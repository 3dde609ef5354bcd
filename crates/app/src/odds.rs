//! Odds: one answer, a table, a comparison or a search.

use std::io::Write;
use std::sync::Arc;

use rollbook_campaign::{Attempt, CheckOdds, Phrase};
use rollbook_engine::authoring::telling_figure;
use rollbook_engine::report::{Comparison, Names, notes, too_many_sides};
use rollbook_engine::study::{Axis, Progress, Search, Subject, Sweep, Table};
use rollbook_engine::wording::same_name;
use rollbook_engine::{Expression, Inputs, Library, Result, Role, Rule, limits, refuse};

use crate::files::unwritten;
use crate::recording::inputs_alone;
use crate::reply::{NamedRows, Searched, Streamed, Tables, TitledOdds};
use crate::{App, CheckRequest, OddsRequest, Output, Reply, Seat, Side};

/// Anyone who can reach the table may ask for odds, so all but the game master get a tenth of the usual work.
const GUESTS_WORK: u64 = limits::ODDS_WORK / 10;

/// A side with all that it needs of the books and the campaign, so that its odds hold up nobody else.
pub(crate) enum Prepared {
    Dice(Expression),
    Rule(Arc<Library>, String, Inputs),
    Check(Arc<Library>, String, Box<CheckOdds>),
}

impl Prepared {
    pub(crate) fn subject(&self, searched: Option<&str>) -> Result<Subject<'_>> {
        let mut subject = match self {
            Self::Dice(expression) => Subject::of_expression(expression.clone()),
            Self::Rule(library, id, inputs) => Subject::of_rule(library.rule(id)?, inputs)?,
            Self::Check(library, book, check) => return check.subject(library.book(book)?),
        };
        searched.map_or(Ok(()), |input| subject.search_along(input)).map(|()| subject)
    }
}

/// The first side's phrase with another side's changes. `vs` and the inputs that it can give replace one another.
fn changed(first: &Phrase, change: Option<&Phrase>, rule: &Rule) -> Phrase {
    let Some(change) = change else { return first.clone() };
    let is_to_beat = |name: &str| {
        rule.input(name).is_some_and(|input| matches!(input.role, Some(Role::Difficulty | Role::OpponentResult)))
    };
    let has_new_opposition = !change.against.is_empty() || change.inputs.iter().any(|(name, _)| is_to_beat(name));
    let mut kept = first.clone();
    kept.against.retain(|_| !has_new_opposition);
    kept.inputs.0.retain(|(name, _)| {
        !(has_new_opposition && is_to_beat(name) || change.inputs.iter().any(|own| same_name(own.0, name)))
    });
    kept.followed_by(change)
}

impl App {
    pub(crate) fn odds(&self, seat: Seat, request: &OddsRequest, output: &mut Output) -> Result<Reply> {
        let work = if seat == Seat::GameMaster { limits::ODDS_WORK } else { GUESTS_WORK };
        if let Some(odds) = self.one_answer(request, work)? {
            return Ok(odds.into());
        }
        let searched = request.search.as_ref().map(|search| search.input.as_str());
        let prepared = self.prepare(&request.sides, searched)?;
        let mut subjects = prepared.iter().map(|side| side.subject(searched)).collect::<Result<Vec<_>>>()?;
        if seat != Seat::GameMaster {
            let share = work / subjects.len() as u64;
            subjects.iter_mut().for_each(|subject| subject.limit_work(share, 2 * share));
        }
        let telling = match &prepared[..] {
            [Prepared::Rule(one, id, inputs), Prepared::Rule(other, other_id, others)] if request.by_difference => {
                telling_figure([(one.rule(id)?, inputs), (other.rule(other_id)?, others)], work)
            }
            _ => None,
        };
        let mut unheard = |_, _| {};
        let (progress, of) =
            (output.progress.as_deref_mut().unwrap_or(&mut unheard), request.of.as_deref().or(telling.as_deref()));
        let is_swept = subjects.iter().any(|subject| !subject.axes().is_empty());
        match (&subjects[..], &request.search) {
            ([only], Some(wanted)) if request.view.is_none() => {
                let table = only.sweep()?.table(of, progress)?;
                Ok(Searched { search: Search::new(&table, wanted.goal, &wanted.target)?, table }.into())
            }
            (_, Some(_)) => {
                refuse!(BadInput, "a search is for one character, rule or expression at a time, with no view; name one")
            }
            _ if is_swept && request.view.is_none() && request.to_draw => {
                figures(&subjects, of, progress).map(Reply::Table)
            }
            _ if is_swept && request.view.is_none() => rows(&subjects, of, progress, output.stream.as_deref_mut()),
            ([only], _) if request.is_plain() => {
                let (title, notes) = (only.title.clone(), only.notes.clone());
                Ok(TitledOdds { title, notes, odds: only.sweep()?.into_first() }.into())
            }
            _ => {
                let comparison = Comparison::of(&subjects, of, request.view, progress)?;
                (!request.to_draw).then(|| comparison.in_full()).transpose()?;
                Ok(comparison.into())
            }
        }
    }

    /// The commonest question needs no table and no title, and a bot may ask it many thousands of times a second.
    fn one_answer(&self, request: &OddsRequest, work: u64) -> Result<Option<TitledOdds>> {
        let odds = match &request.sides[..] {
            _ if !request.is_plain() || request.to_draw => return Ok(None),
            [Side::Dice(text)] => Expression::parse(text)?.odds_within(work)?,
            [Side::Rule { rule, with }] if with.is_only_inputs() => match self.library_with(rule)?.rule(rule)? {
                rule if rule.sweeps(&with.inputs) => return Ok(None),
                rule => rule.odds_within(&with.inputs, work)?,
            },
            _ => return Ok(None),
        };
        Ok(Some(TitledOdds { title: String::new(), notes: vec![], odds }))
    }

    pub(crate) fn prepare(&self, sides: &[Side], searched: Option<&str>) -> Result<Vec<Prepared>> {
        let mut prepared = Vec::new();
        for side in sides {
            let (side, change) =
                if let Side::Changed(change) = side { (&sides[0], Some(change)) } else { (side, None) };
            match (side, change) {
                _ if prepared.len() > limits::SIDES_COMPARED => break,
                (Side::Dice(text), None) => prepared.push(Prepared::Dice(Expression::parse(text)?)),
                (Side::Rule { rule: id, with }, _) => {
                    let library = self.library_with(id)?;
                    let inputs = library.rule(id).and_then(|rule| inputs_alone(rule, &changed(with, change, rule)))?;
                    prepared.push(Prepared::Rule(library, id.clone(), inputs));
                }
                (Side::Check(check), _) => prepared.extend(self.prepare_check(check, change, searched)?),
                _ => refuse!(BadInput, "a side can change the inputs of the first only if that is a rule or a check"),
            }
        }
        match prepared.len() {
            0 => refuse!(MissingInput, "say what to give the odds of: a rule, dice, or a character and a skill"),
            1..=limits::SIDES_COMPARED => Ok(prepared),
            _ => Err(too_many_sides()),
        }
    }

    pub(crate) fn prepare_check(
        &self,
        check: &CheckRequest,
        change: Option<&Phrase>,
        searched: Option<&str>,
    ) -> Result<Vec<Prepared>> {
        let session = &mut *self.session.lock();
        let checks = self.read_in(session, |campaign| {
            let rule = campaign.meant(&campaign.group(&check.who)?[0], &check.attempt(), false)?.rule;
            campaign.odds(
                &check.who,
                &Attempt { with: changed(&check.with, change, rule), ..check.attempt() },
                searched,
            )
        })?;
        let (books, library) = session.store().and_then(|store| store.books()).expect("reading loads the books");
        Ok(checks.into_iter().map(|check| Prepared::Check(library.clone(), books.id.clone(), check.into())).collect())
    }
}

impl OddsRequest {
    fn is_plain(&self) -> bool {
        self.of.is_none() && self.view.is_none() && self.search.is_none() && !self.as_comparison
    }
}

/// Whatever refuses a whole table is found here, before any of it is written.
fn sweeps<'a>(subjects: &'a [Subject], of: Option<&str>) -> Result<(Vec<Sweep<'a>>, Names)> {
    let sweeps = subjects.iter().map(Subject::sweep).collect::<Result<Vec<_>>>()?;
    sweeps.iter().filter(|_| of.is_some()).try_for_each(|sweep| sweep.measure(of).map(drop))?;
    Ok((sweeps, Names::new(&subjects.iter().map(|own| (own.title.as_str(), own.fixed())).collect::<Vec<_>>())))
}

fn figures(subjects: &[Subject], of: Option<&str>, progress: Progress) -> Result<Table> {
    let (sweeps, names) = sweeps(subjects, of)?;
    let mut tables = sweeps.iter().map(|sweep| sweep.table(of, progress)).collect::<Result<Vec<_>>>()?;
    let first = tables.remove(0);
    if tables.is_empty() {
        return Ok(first);
    }
    let sides = Axis { name: "side".into(), values: names.each.iter().map(|name| name.as_str().into()).collect() };
    Ok(Table { title: names.title, fixed: names.shared, notes: notes(subjects), ..first.beside(&tables, sides)? })
}

fn rows(
    subjects: &[Subject],
    of: Option<&str>,
    progress: Progress,
    stream: Option<&mut (dyn Write + '_)>,
) -> Result<Reply> {
    let (sweeps, names) = sweeps(subjects, of)?;
    match (stream, &sweeps[..]) {
        (Some(out), _) => {
            write_rows(&sweeps, &names.each, progress, out).map(|()| Streamed {}.into()).map_err(unwritten)
        }
        (None, [only]) => only.rows(progress).map(Reply::Rows),
        (None, _) => {
            let sides =
                sweeps.iter().zip(names.each).map(|(sweep, name)| Ok(NamedRows { name, table: sweep.rows(progress)? }));
            Ok(Tables { sides: sides.collect::<Result<_>>()? }.into())
        }
    }
}

/// The JSON of `Rows` or of [`Tables`], with each row written as it comes.
fn write_rows(sweeps: &[Sweep], names: &[String], progress: Progress, out: &mut dyn Write) -> std::io::Result<()> {
    if let [only] = sweeps {
        return only.write_json(out, progress);
    }
    for (place, (sweep, name)) in sweeps.iter().zip(names).enumerate() {
        let before = if place == 0 { r#"{"sides":["# } else { "}," };
        write!(out, r#"{before}{{"name":{},"table":"#, serde_json::to_string(name)?)?;
        sweep.write_json(out, progress)?;
    }
    write!(out, "}}]}}")
}
