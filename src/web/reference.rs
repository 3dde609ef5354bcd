//! Rules and odds, which need no campaign and no token. Their addresses hold their inputs, and can be shared.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::Markup;
use serde_json::{Value, json};

use super::hall::Hall;
use super::pages::{self, odds, rules};
use super::reply::{Failure, Reply, apart, parsed};
use crate::base::error::refuse;
use crate::base::limits;
use crate::report::View;
use crate::study::Subject;
use crate::table::fresh_dice;
use crate::{Expression, Inputs, Library, Operation, Request, Result, Rule};

/// Anyone who can reach the table may ask for odds, so each answer gets a tenth of the usual work.
const WORK: u64 = limits::ODDS_WORK / 10;
const SIDES: usize = 6;

type Pairs = Query<Vec<(String, String)>>;

/// Waits for its turn at the odds, which leaves a core free for the table's rolls.
async fn in_turn<T: Send + 'static>(
    hall: &Hall,
    work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
) -> Reply<T> {
    let _queued = hall.odds_queue.try_acquire().map_err(|_| Failure::busy())?;
    let turn = hall.odds_turn.clone().acquire_owned().await.map_err(|_| Failure::busy())?;
    let library = hall.library.read().clone();
    // The turn goes with the work, which carries on even if the asker hangs up.
    Ok(apart(move || (work(&library), drop(turn)).0).await?)
}

fn as_page(page: Reply<Markup>) -> Response {
    let status = |refusal: &Failure| {
        if refusal.status == StatusCode::BAD_REQUEST { StatusCode::NOT_FOUND } else { refusal.status }
    };
    page.map_or_else(
        |refusal| (status(&refusal), pages::refusal(&refusal.message)).into_response(),
        IntoResponse::into_response,
    )
}

fn value_of<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.trim()).filter(|value| !value.is_empty())
}

pub async fn index(State(hall): State<Arc<Hall>>, Query(asked): Pairs) -> Response {
    let page = in_turn(&hall, move |library| {
        let books = library.books().collect::<Result<Vec<_>>>()?;
        let shown = value_of(&asked, "book").map(|id| library.book(id)).transpose()?;
        let found = match (value_of(&asked, "q"), shown) {
            (Some(words), _) => library.search(words)?,
            (None, shown) => shown.map_or(vec![], |book| book.summaries()),
        };
        Ok(rules::index(&books, shown, value_of(&asked, "q"), &found))
    });
    as_page(page.await)
}

/// A form's empty fields are not given. With nothing given at all, the page opens on the rule's example.
fn inputs_of(rule: &Rule, pairs: &[(String, String)]) -> Inputs {
    let example = rule.describe().example;
    let example = example.iter().filter_map(|word| word.split_once('=')).filter(|_| pairs.is_empty());
    example
        .chain(pairs.iter().map(|(name, value)| (name.as_str(), value.trim())))
        .filter(|pair| !pair.1.is_empty())
        .collect()
}

pub async fn rule(
    State(hall): State<Arc<Hall>>,
    Path((book, name)): Path<(String, String)>,
    Query(asked): Pairs,
) -> Response {
    let page = in_turn(&hall, move |library| {
        let rule = library.book(&book)?.rule(&name)?;
        let inputs = inputs_of(rule, &asked);
        Ok(rules::page(&rule.describe(), &inputs, &rule_odds(rule, &inputs)))
    });
    as_page(page.await)
}

fn rule_odds(rule: &Rule, inputs: &Inputs) -> Markup {
    rule.odds_within(inputs, WORK)
        .and_then(|answer| odds::of_rule(&answer))
        .unwrap_or_else(|refusal| pages::complaint(&refusal))
}

/// The pieces of a rule's page that follow its form.
pub async fn rule_part(
    State(hall): State<Arc<Hall>>,
    Path((book, name, part)): Path<(String, String, String)>,
    Query(asked): Pairs,
) -> Reply<Markup> {
    in_turn(&hall, move |library| {
        let rule = library.book(&book)?.rule(&name)?;
        let inputs = inputs_of(rule, &asked);
        Ok(match part.as_str() {
            "odds" => rule_odds(rule, &inputs),
            "heat-map" => heat_map(rule, &inputs).unwrap_or_default(),
            "roll" => match rule.check(&inputs, &mut fresh_dice(None)?) {
                Ok(answer) => pages::log::explanation(&answer.explanation, answer.success),
                Err(refusal) => pages::complaint(&refusal),
            },
            _ => refuse!(UnknownName, "a rule's page has no such part"),
        })
    })
    .await
}

/// Rank against whatever opposes it, around the number in the form. A rule with neither has no map.
fn heat_map(rule: &Rule, given: &Inputs) -> Result<Markup> {
    let (rank, mut inputs) = (rule.known_input("rank")?, given.clone());
    let opposing = ["difficulty", "opponent_result", "opponent"].into_iter().filter_map(|name| rule.input(name));
    let is_given = |input: &&crate::program::Input| {
        given.iter().any(|own| rule.input(own.0).is_some_and(|own| own.slot == input.slot))
    };
    let usual = || ["difficulty", "opponent"].into_iter().find_map(|name| rule.input(name));
    let Some(against) = opposing.clone().find(is_given).or_else(usual) else { return Ok(Markup::default()) };
    let default = against.default.as_ref().and_then(|default| default.constant());
    let centre =
        given.get(&against.name).or(default).and_then(|value| against.accept(value).ok()?.as_i64()).unwrap_or(10);
    let allowed = |input: &crate::program::Input, from: i64, count| -> Vec<i64> {
        (from..from.saturating_add(40)).filter(|&number| input.accept(&number.into()).is_ok()).take(count).collect()
    };
    inputs.set("rank", allowed(rank, 0, 11));
    inputs.set(&against.name, allowed(against, centre.saturating_sub(6), 13));
    let subject = Subject::new(rule.heading.clone(), rule, &inputs, |inputs, _| rule.odds_within(inputs, WORK / 100))?;
    odds::heat_map(&subject.sweep()?.table(None, &mut |_, _| {})?)
}

fn expressions(asked: &[(String, String)]) -> impl Iterator<Item = &str> {
    asked.iter().filter(|pair| pair.0 == "e").map(|pair| pair.1.trim()).filter(|text| !text.is_empty())
}

fn compared(asked: &[(String, String)]) -> (Vec<&str>, View, Markup) {
    let mut texts: Vec<&str> = expressions(asked).collect();
    if asked.is_empty() {
        texts = vec!["3d6", "4d6kh3"];
    }
    let view = value_of(asked, "view").and_then(View::named).unwrap_or_default();
    let side =
        |text: &&str| Expression::parse(text).and_then(|dice| Ok((dice.odds_within(WORK / texts.len() as u64)?, dice)));
    let result = match texts.len() {
        0 => Ok(Markup::default()),
        1..=SIDES => texts.iter().map(side).collect::<Result<Vec<_>>>().and_then(|sides| odds::of_dice(&sides, view)),
        _ => Err(crate::Error::new(crate::ErrorKind::Limit, format!("this page compares at most {SIDES} expressions"))),
    };
    (texts, view, result.unwrap_or_else(|refusal| pages::complaint(&refusal)))
}

pub async fn dice(State(hall): State<Arc<Hall>>, Query(asked): Pairs) -> Response {
    let page = in_turn(&hall, move |_| {
        let (texts, view, result) = compared(&asked);
        Ok(rules::dice(&texts, SIDES, view, &result))
    });
    as_page(page.await)
}

pub async fn dice_part(State(hall): State<Arc<Hall>>, Path(part): Path<String>, Query(asked): Pairs) -> Reply<Markup> {
    in_turn(&hall, move |_| match part.as_str() {
        "odds" => Ok(compared(&asked).2),
        "roll" => {
            let mut dice = fresh_dice(None)?;
            let mut roll = |text| match Expression::parse(text).and_then(|parsed| parsed.explain(&mut dice)) {
                Ok(roll) => pages::log::explanation(&roll.explanation, roll.success),
                Err(refusal) => pages::complaint(&refusal),
            };
            Ok(maud::html! { @for text in expressions(&asked).take(SIDES) { (roll(text)) } })
        }
        _ => refuse!(UnknownName, "this page has no such part"),
    })
    .await
}

pub async fn list(State(hall): State<Arc<Hall>>, Query(asked): Pairs) -> Reply<Json<Value>> {
    in_turn(&hall, move |library| {
        Ok(Json(json!({ "rules": library.search(value_of(&asked, "q").unwrap_or_default())? })))
    })
    .await
}

pub async fn describe(
    State(hall): State<Arc<Hall>>,
    Path((book, name)): Path<(String, String)>,
) -> Reply<Json<crate::Description>> {
    in_turn(&hall, move |library| Ok(Json(library.book(&book)?.rule(&name)?.describe()))).await
}

/// One request of `rollbook batch`, but for tables.
pub async fn request(State(hall): State<Arc<Hall>>, body: Bytes) -> Reply<Response> {
    let request: Request = parsed(&body)?;
    in_turn(&hall, move |library| {
        let reply = match (request.op, &request.rule, &request.expression) {
            (Operation::Odds, Some(rule), None) => {
                crate::Reply::Odds(library.rule(rule)?.odds_within(&request.inputs, WORK)?)
            }
            (Operation::Odds, None, Some(text)) if request.inputs.is_empty() => {
                crate::Reply::Odds(Expression::parse(text)?.odds_within(WORK)?)
            }
            _ => library.answer(&request, &mut fresh_dice(None)?)?,
        };
        Ok(Json(reply).into_response())
    })
    .await
}
