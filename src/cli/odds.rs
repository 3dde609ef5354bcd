//! `rollbook odds`: one answer, a table, a comparison or a search.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::campaign_odds::{LookedUp, look_up};
use super::context::{Context, output_failed};
use super::odds_args::OddsArgs;
use super::progress::counting;
use super::show;
use crate::base::error::refuse;
use crate::base::limits;
use crate::base::wording::{folded, quoted, same_name};
use crate::book::{Phrase, TO_BEAT, is_rule_id, signed_number};
use crate::report::{self, Chart, Compared, Names, Side, View};
use crate::study::{Axis, Goal, Measure, Search, Subject, Sweep, entries, room_for};
use crate::{Expression, Inputs, Named, Odds, Result, Value};

/// What one side's words ask about.
fn subject<'a>(words: &[String], context: &'a Context) -> Result<Subject<'a>> {
    if is_rule_id(&words[0]) {
        let rule = context.library.rule(&words[0])?;
        return Subject::of_rule(rule, &Phrase::parse(&words[1..])?.inputs_for(rule)?);
    }
    Expression::parse(&words.join(" ")).map(Subject::of_expression)
}

pub fn odds(args: &OddsArgs, context: &mut Context) -> Result<()> {
    let sides = &args.sides.0;
    if context.json && (args.csv || args.wants_chart()) {
        refuse!(BadInput, "an answer has one form; choose `--json`, `--csv` or `--svg`");
    }
    if let Some(file) = sides.iter().flatten().find(|word| word.ends_with(".svg") || word.ends_with(".csv")) {
        refuse!(BadInput, "the answer goes to standard output; to save it, put `>` before {}", quoted(file));
    }
    if sides.len() > limits::SIDES_COMPARED {
        return Err(too_many_sides());
    }
    let sides: Vec<_> = sides.iter().map(|words| spelt_out(words, &sides[0])).collect();
    sides.iter().filter(|words| is_rule_id(&words[0])).try_for_each(|words| context.look_for_book(&words[0]))?;
    let searched = args.search().map(|(_, input)| input);
    let looked_up =
        sides.iter().map(|words| look_up(words, args.on.as_deref(), searched, context)).collect::<Result<Vec<_>>>()?;
    let mut subjects = Vec::new();
    for (words, looked_up) in sides.iter().zip(&looked_up) {
        subjects.extend(looked_up.is_empty().then(|| subject(words, context)).transpose()?);
        subjects.extend(looked_up.iter().map(LookedUp::subject).collect::<Result<Vec<_>>>()?);
    }
    if let Some((goal, input)) = args.search() {
        if subjects.len() > 1 {
            refuse!(BadInput, "a search is for one character at a time; name one");
        }
        subjects[0].search_along(input)?;
        return search(&subjects[0], goal, args, context);
    }
    let is_swept = subjects.iter().any(|subject| !subject.axes().is_empty());
    let is_plain = args.of.is_none() && args.view.is_none() && !args.csv && !args.wants_chart();
    match &subjects[..] {
        _ if is_swept && args.view.is_none() => table(&subjects, args, context),
        [only] if is_plain => {
            context.reply(&only.sweep()?.into_first(), |odds| show::odds(&only.title, &only.notes, odds))
        }
        _ => compare(&subjects, args, context),
    }
}

fn too_many_sides() -> crate::Error {
    let message = format!("at most {} distributions can stand side by side", limits::SIDES_COMPARED);
    crate::Error::new(crate::ErrorKind::Limit, message).with_hint("ask for fewer, or for a table, with no `--view`")
}

/// A side that opens with NAME=VALUE, `vs` or a modifier is the first side with those changes.
fn spelt_out(words: &[String], first: &[String]) -> Vec<String> {
    let is_vs = |word: &str| word.trim_end_matches('.').eq_ignore_ascii_case("vs");
    let sets = |word: &str| match word.split_once('=') {
        Some((name, _)) if TO_BEAT.iter().any(|own| same_name(own, name)) => Some("vs".to_owned()),
        Some((name, _)) => Some(folded(name, "_")),
        None => is_vs(word).then(|| "vs".to_owned()),
    };
    let is_dice = |words: &[String]| Expression::parse(&words.join(" ")).is_ok();
    let is_modifier = words[0].starts_with(['+', '−']) && signed_number(&words[0]).is_some();
    let is_setting = sets(&words[0]).is_some_and(|name| name.chars().all(|own| own.is_alphabetic() || own == '_'));
    if words == first || is_dice(first) || !(is_modifier || is_setting && !is_dice(words)) {
        return words.to_vec();
    }
    let is_changed = |item: &[String]| words.iter().any(|word| sets(word).is_some() && sets(word) == sets(&item[0]));
    let kept = first.chunk_by(|word, _| is_vs(word)).filter(|item| !is_changed(item));
    kept.flatten().chain(words).cloned().collect()
}

fn notes(subjects: &[Subject]) -> Vec<String> {
    let unique: indexmap::IndexSet<_> = subjects.iter().flat_map(|subject| subject.notes.clone()).collect();
    unique.into_iter().collect()
}

fn search(subject: &Subject, goal: Goal, args: &OddsArgs, context: &Context) -> Result<()> {
    let sweep = subject.sweep()?;
    let table = counting(true, |progress| sweep.table(args.of.as_deref(), progress))?;
    let search = Search::new(&table, goal, args.target.as_deref().unwrap_or("50%"))?;
    if args.csv {
        return context.print(&report::search_csv(&search)?);
    }
    context.reply(&search, |search| show::search(&table, search))
}

fn table(subjects: &[Subject], args: &OddsArgs, context: &Context) -> Result<()> {
    let sweeps = subjects.iter().map(Subject::sweep).collect::<Result<Vec<_>>>()?;
    let names = Names::new(&subjects.iter().map(|own| (own.title.as_str(), own.fixed())).collect::<Vec<_>>());
    let of = args.of.as_deref();
    if of.is_some() {
        sweeps.iter().try_for_each(|sweep| sweep.measure(of).map(drop))?;
    }
    if context.json {
        return write_rows(&sweeps, &names.each).map_err(output_failed);
    }
    let tables = sweeps.iter().map(|sweep| counting(true, |progress| sweep.table(of, progress)));
    let mut tables = tables.collect::<Result<Vec<_>>>()?;
    let mut table = tables.remove(0);
    if !tables.is_empty() {
        let sides = Axis { name: "side".into(), values: names.each.iter().map(|name| name.as_str().into()).collect() };
        table = table.beside(&tables, sides)?;
        (table.title, table.fixed, table.notes) = (names.title, names.shared, notes(subjects));
    }
    context.print(&match () {
        () if args.csv => report::table_csv(&table)?,
        () if args.wants_chart() => Chart::of_table(&table, args.chart)?.svg(true).into_string(),
        () => show::table(&table),
    })
}

/// Rows are written as they come, so that no table is ever held whole.
fn write_rows(sweeps: &[Sweep], names: &[String]) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let is_aside = !io::stdout().is_terminal();
    if let [only] = sweeps {
        counting(is_aside, |progress| only.write_json(&mut out, progress))?;
    } else {
        for (place, (sweep, name)) in sweeps.iter().zip(names).enumerate() {
            let before = if place == 0 { r#"{"sides":["# } else { "}," };
            write!(out, r#"{before}{{"name":{},"table":"#, serde_json::to_string(name)?)?;
            counting(is_aside, |progress| sweep.write_json(&mut out, progress))?;
        }
        write!(out, "}}]}}")?;
    }
    writeln!(out).and_then(|()| out.flush())
}

/// One side of a comparison, or one cell of a side that is swept.
struct Answered<'a> {
    title: &'a str,
    inputs: Inputs,
    odds: Odds,
    measure: Option<Measure>,
}

fn answers<'a>(subjects: &'a [Subject], of: Option<&str>) -> Result<Vec<Answered<'a>>> {
    if subjects.iter().map(Subject::cells).fold(0, usize::saturating_add) > limits::SIDES_COMPARED {
        return Err(too_many_sides());
    }
    let mut answers = Vec::<Answered>::new();
    for subject in subjects {
        room_for(answers.iter().map(|answer| entries(&answer.odds)).sum())?;
        let (title, sweep) = (subject.title.as_str(), subject.sweep()?);
        let measure = of.map(|name| sweep.measure(Some(name))).transpose()?;
        if subject.axes().is_empty() {
            answers.push(Answered { title, inputs: subject.fixed().clone(), odds: sweep.into_first(), measure });
            continue;
        }
        for row in counting(true, |progress| sweep.rows(progress))?.rows {
            if let Some(refused) = row.error {
                refuse!(BadInput, "with {}, {}", report::setting(&row.inputs), refused.message);
            }
            answers.extend(row.odds.map(|odds| Answered { title, inputs: row.inputs, odds, measure: measure.clone() }));
        }
    }
    Ok(answers)
}

fn compare(subjects: &[Subject], args: &OddsArgs, context: &Context) -> Result<()> {
    let answers = answers(subjects, args.of.as_deref())?;
    let names = Names::new(&answers.iter().map(|answer| (answer.title, &answer.inputs)).collect::<Vec<_>>());
    let is_rolled = answers.iter().any(|answer| answer.odds.total.is_some());
    let usual = if is_rolled { Measure::Mean("total".into()) } else { Measure::Success };
    let sides: Vec<_> = (answers.iter().zip(&names.each))
        .map(|(answer, name)| Side { name, odds: &answer.odds, measure: answer.measure.as_ref().unwrap_or(&usual) })
        .collect();
    if sides.iter().all(|side| side.distribution().is_none() && side.measure.read(side.odds).is_none())
        && args.of.is_some()
    {
        return Err(sides[0].measure.lacking(&names.title));
    }
    let view = args.view.unwrap_or_default();
    let is_number = |side: &Side| {
        side.distribution()
            .and_then(|own| own.iter().next())
            .is_some_and(|first| matches!(first.0, Value::Whole(_) | Value::Fraction(_)))
    };
    if view != View::Exactly && !sides.iter().any(is_number) {
        refuse!(
            BadInput,
            "the {} is not a number here, so it has no \"{}\"",
            sides[0].compared().to_lowercase(),
            view.in_words()
        );
    }
    let setting = report::setting(&names.shared);
    if context.json {
        let spread = report::in_full(&sides)?;
        let each = (0..sides.len()).map(|place| Compared::new(&sides[place], &answers[place].inputs, &spread, place));
        return context.reply(&Named::<Vec<_>>::from_iter([("sides", each.collect::<Vec<_>>())]), |_| String::new());
    }
    context.print(&match () {
        () if args.csv => report::sides_csv(&sides, &args.view.map_or(View::ALL.to_vec(), |view| vec![view]))?,
        () if args.wants_chart() => {
            Chart::of_sides(&names.title, &setting, &sides, view, args.chart)?.svg(true).into_string()
        }
        () => show::heading(&names.title, &setting, &notes(subjects)) + &show::comparison(&sides, view),
    })
}
