//! The files that are made from the books and from the types.

use rollbook::app::reply::Tables;
use rollbook::study::{Rows, Search};
use rollbook::{Answer, Description, Generator, Library, Odds, Refusal, Reply, Request, Roll};
use rollbook_engine::report::Comparison;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value as Json, json};

use crate::desk::{Desk, project, read};

fn assert_fresh(path: &str, text: &str) {
    if std::env::var_os("ROLLBOOK_REWRITE").is_some() {
        std::fs::write(project(path), text).unwrap();
    }
    assert!(read(path) == text, "{path} is stale; run `ROLLBOOK_REWRITE=1 cargo test --test authors generated`");
}

#[test]
fn the_rules_reference_is_fresh() {
    for book in Library::new().ids() {
        assert_fresh(&format!("docs/rules/{book}.md"), &Desk::empty().text(&format!("book reference {book}")));
    }
}

fn answer_schema<T: JsonSchema>() -> Json {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>().into()
}

fn schemas() -> [(&'static str, Json); 10] {
    [
        ("request", schemars::schema_for!(Request).into()),
        ("check", answer_schema::<Answer>()),
        ("roll", answer_schema::<Roll>()),
        ("odds", answer_schema::<Odds>()),
        ("table", answer_schema::<Rows>()),
        ("comparison", answer_schema::<Comparison>()),
        ("tables", answer_schema::<Tables>()),
        ("search", answer_schema::<Search>()),
        ("refusal", answer_schema::<Refusal>()),
        ("rule", answer_schema::<Description>()),
    ]
}

#[test]
fn the_schemas_are_fresh() {
    schemas().iter().for_each(|(name, schema)| assert_fresh(&format!("schemas/{name}.json"), &format!("{schema:#}\n")));
}

/// Gives the names of the schemas that a value fits.
fn validator() -> impl Fn(&Json) -> Vec<&'static str> {
    let (mut compiler, mut compiled) = (boon::Compiler::new(), boon::Schemas::new());
    let each = schemas().map(|(name, schema)| {
        let id = format!("urn:rollbook:{name}");
        compiler.add_resource(&id, schema).unwrap();
        (name, compiler.compile(&id, &mut compiled).unwrap())
    });
    move |value| each.iter().filter(|own| compiled.validate(value, own.1).is_ok()).map(|own| own.0).collect()
}

/// The answers of `rollbook batch`.
fn answers(requests: &[Json]) -> Vec<Json> {
    let desk = Desk::empty();
    desk.write("requests", requests.iter().map(|request| format!("{request}\n")).collect::<String>());
    let output = desk.command("batch").stdin(std::fs::File::open(desk.path("requests")).unwrap()).output().unwrap();
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    answers.collect()
}

#[test]
fn real_requests_and_answers_fit_their_schemas_and_read_back() {
    let (library, fits, mut dice) = (Library::new(), validator(), Generator::seeded(1));
    let mut requests: Vec<Json> = (read("docs/batch.md").lines().filter(|line| line.starts_with("{\"op\"")))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    requests.push(json!({"op": "roll", "expression": "2d"}));
    requests.push(json!({"op": "odds", "rule": "immortal/dash", "inputs": {"knockout": "4..5"}}));
    for rule in library.books().flat_map(|book| book.unwrap().rules()).map(Result::unwrap) {
        assert_eq!(fits(&json!(rule.describe())), ["rule"], "{}", rule.id());
        let inputs = rule.draw_inputs(&mut dice);
        requests.extend(["check", "odds"].map(|op| json!({"op": op, "rule": rule.id(), "inputs": inputs, "seed": 1})));
    }
    let (answers, mut seen) = (answers(&requests), std::collections::BTreeSet::new());
    assert_eq!(answers.len(), requests.len());
    for (request, answer) in requests.iter().zip(&answers) {
        let (schema, read_back) = match serde_json::from_value::<Reply>(answer.clone()) {
            Ok(reply @ Reply::Rows(_)) => ("table", json!(reply)),
            Ok(reply) => (request["op"].as_str().unwrap(), json!(reply)),
            Err(_) => ("refusal", json!(serde_json::from_value::<Refusal>(answer.clone()).unwrap())),
        };
        assert_eq!(fits(request), ["request"], "{request}");
        assert!(fits(answer).contains(&schema), "{request}: {answer} is no {schema}");
        assert_eq!(fits(&read_back), fits(answer), "{request}");
        seen.insert(schema);
    }
    assert_eq!(Vec::from_iter(seen), ["check", "odds", "refusal", "roll", "table"]);
    assert!(fits(&json!({"op": "throw"})).is_empty() && fits(&json!({"total": 7})).is_empty());
}

#[test]
fn every_kind_of_odds_fits_a_schema() {
    let (desk, fits) = (Desk::empty(), validator());
    for (words, schema) in [
        ("2d6 --versus 1d12", "comparison"),
        ("fluid/check difficulty=9 --versus rank=2", "comparison"),
        ("fluid/check difficulty=8..9 --versus bonus=2", "tables"),
        ("fluid/check difficulty=15 --lowest rank --target 75%", "search"),
    ] {
        assert_eq!(fits(&desk.json(&format!("odds {words}"))), [schema], "{words}");
    }
}
