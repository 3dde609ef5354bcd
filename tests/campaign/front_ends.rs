//! The same request gives the same reply, whichever way it comes in.

use proptest::prelude::*;
use rollbook::app::reply::Overview;
use rollbook::app::{App, Call, CheckRequest, Dice, Reply, Request, Seat, Side, Who};
use rollbook::{Library, Refusal};
use rollbook_pages::{Backend, Failure, Host, HttpRequest, Query, Steering};
use serde_json::{Value as Json, json};

use crate::every_rule::shapes;
use crate::folder::Folder;
use crate::seeded::for_any;
use crate::table::Table;

impl Backend for Table {
    fn app(&self) -> &App {
        &self.app
    }

    fn run(&self, seat: Seat, call: Call) -> Result<Reply, Failure> {
        Ok(self.app.run(seat, call)?)
    }

    fn host(&self) -> Host {
        Host::Browser { program: None }
    }

    fn steer(&self, _: Steering) -> Result<(), Failure> {
        Err(Failure::forbidden("there is no program"))
    }
}

/// A call, and the words that a user would type for it.
type Asked = (Call, Vec<String>);

fn words_of(check: &CheckRequest, names: &[String]) -> Vec<String> {
    let name = |who: &Who| match who {
        Who::Id { character } => names[*character as usize - 1].clone(),
        Who::Typed(typed) => typed.clone(),
    };
    let mut words = vec![name(&check.who), check.skill.clone()];
    words.extend(check.with.against.iter().flat_map(|target| ["vs".to_owned(), name(target)]));
    words.extend(check.with.inputs.iter().map(|(input, value)| format!("{input}={value}")));
    words.extend(check.how.subject.iter().flat_map(|subject| ["--on".to_owned(), subject.clone()]));
    words
}

fn odds_and_roll(mut check: CheckRequest, names: &[String]) -> [Asked; 2] {
    // A refusal quotes a value as it was given, and a typed one is text.
    let as_text = check.with.inputs.iter().filter(|own| !own.1.is_null()).map(|own| (own.0, own.1.to_string()));
    check.with.inputs = as_text.map(|(name, text)| (name, rollbook::Value::from(text.as_str()))).collect();
    let with = |command: &str, end: &[&str]| {
        [command.to_owned()]
            .into_iter()
            .chain(words_of(&check, names))
            .chain(end.iter().map(|&own| own.into()))
            .collect()
    };
    let roll = Call { dice: Dice { seed: Some(7), ..Dice::default() }, ..Request::Check(check.clone()).into() };
    [
        (Request::Odds(Side::Check(check.clone()).into()).into(), with("odds", &[])),
        (roll, with("check", &["--seed", "7"])),
    ]
}

fn others() -> Vec<Asked> {
    let requests = [
        ("wait 1d", json!({"do": "wait", "time": "1d"})),
        ("undo", json!({"do": "undo"})),
        ("show", json!({"do": "show"})),
        ("luck party", json!({"do": "luck", "who": "party"})),
        ("rules swim", json!({"do": "rules", "words": "swim"})),
        ("odds 4d6kh3", json!({"do": "odds", "sides": [{"dice": "4d6kh3"}]})),
        ("roll 2d6+", json!({"do": "roll", "expression": "2d6+"})),
        ("remove nobody", json!({"do": "remove", "who": "nobody"})),
    ];
    let asked = |(line, request): (&str, Json)| {
        (serde_json::from_value::<Request>(request).unwrap().into(), line.split(' ').map(str::to_owned).collect())
    };
    requests.map(asked).into()
}

/// The command prints one entry alone, and goes by the computer's clock.
fn comparable(reply: &[u8]) -> Json {
    fn without_time(json: &mut Json) {
        match json {
            Json::Object(own) if own.contains_key("entry") => _ = own.remove("time"),
            Json::Object(own) => own.values_mut().for_each(without_time),
            Json::Array(own) => own.iter_mut().for_each(without_time),
            _ => {}
        }
    }
    let mut reply: Json = serde_json::from_slice(reply).unwrap();
    without_time(&mut reply);
    reply.pointer("/entries/0").unwrap_or(&reply).clone()
}

fn by_library(table: &Table, call: &Call) -> Json {
    // Through JSON, as a page sends it.
    let request = serde_json::from_value(json!(call.request)).unwrap();
    let reply = table.app.run(Seat::GameMaster, Call { request, ..call.clone() });
    comparable(reply.map_or_else(|refusal| json!(Refusal::from(&refusal)), |reply| json!(reply)).to_string().as_bytes())
}

fn by_api(table: &Table, message: &Json) -> Json {
    let body = message.to_string();
    let http = HttpRequest { method: "POST", path: "/api/command", query: Query::parse(""), body: body.as_bytes() };
    comparable(&rollbook_pages::route(table, Seat::GameMaster, &http).body)
}

fn folder_with(book: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("sample.json", Table::with_sample(book).export());
    folder.scene("import @sample.json");
    folder
}

fn by_lines(book: &str, command: &str, lines: impl Iterator<Item = String>) -> Vec<Json> {
    let ran = folder_with(book).run_with(command, &lines.map(|line| line + "\n").collect::<String>());
    ran.out.lines().map(|reply| comparable(reply.as_bytes())).collect()
}

#[test]
fn every_front_end_gives_the_same_reply_for_every_rule() {
    for book in Library::new().books().map(Result::unwrap) {
        let (id, rules) = (book.id(), book.rules().map(Result::unwrap).collect::<Vec<_>>());
        for_any(1, prop::collection::vec(shapes(), rules.len()).no_shrink(), |shapes| {
            let [library, api] = [id, id].map(Table::with_sample);
            let mut characters = library.get::<Overview>(Request::Show).characters;
            characters.sort_by_key(|one| one.id);
            let names: Vec<_> = characters.into_iter().map(|one| one.name).collect();
            let checks = rules.iter().zip(&shapes).flat_map(|(rule, shape)| odds_and_roll(shape.check(rule), &names));
            let asked: Vec<Asked> = checks.chain(others()).collect();

            let lines = || asked.iter().map(|own| shlex::try_join(own.1.iter().map(String::as_str)).unwrap());
            let batch = by_lines(id, "batch", asked.iter().map(|own| json!({ "words": own.1 }).to_string()));
            let (prompt, folder) = (by_lines(id, "play --json", lines()), folder_with(id));
            for (place, line) in lines().enumerate() {
                let expected = by_library(&library, &asked[place].0);
                let command = comparable(folder.run_with(&format!("{line} --json"), "").out.as_bytes());
                assert_eq!(by_api(&api, &json!({ "line": line })), expected, "the API: {line}");
                assert_eq!(batch[place], expected, "batch: {line}");
                assert_eq!(prompt[place], expected, "the prompt: {line}");
                assert_eq!(command, expected, "the command: {line}");
            }
            assert!(library.log().len() > rules.len() / 4, "nearly every check was refused");
        });
    }
}

#[test]
fn an_export_comes_as_text_where_the_reply_must_be_json() {
    let (table, message) = (Table::with_sample("fluid"), json!({"request": {"do": "export", "name": "sheets.csv"}}));
    assert!(by_api(&table, &message)["text"].as_str().unwrap().contains("\nMara,"));
    assert_eq!(by_lines("fluid", "batch", [message.to_string()].into_iter()), [by_api(&table, &message)]);
}
