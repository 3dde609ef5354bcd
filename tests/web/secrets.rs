//! What a player can learn. Most of these play two campaigns that differ only in what is hidden, and compare.

use serde_json::{Value, json};

use crate::support::{Answer, Link, Table};

const READINGS: [&str; 18] = [
    "",
    "/part/last",
    "/part/choices?number=1",
    "/part/choices?number=2",
    "/part/choices?skill=seduction.stage",
    "/part/choices?skill=sneak.hide",
    "/part/choices?skill=craft",
    "/part/own",
    "/part/luck",
    "/part/sheet?who=Foe",
    "/api/state",
    "/api/sheet?who=Foe",
    "/api/skills?who=Foe",
    "/api/luck?who=Foe",
    "/api/log",
    "/api/recap",
    "/api/seats",
    "/api/preview?line=",
];

/// Questions that a player may try as commands, whether or not they are answered.
const QUESTIONS: [&str; 8] =
    ["show", "show foe", "show assassin", "show --memories", "log", "log foe", "luck foe", "odds me search vs foe"];

/// In a scene, `[a|b]` is `a` in the first campaign and `b` in the second. A line that begins with `>` is the player's.
const EARTHDAWN: &str = "
    add Foe --npc [social_defense=6 perception=12 charisma=10|social_defense=7 perception=13 charisma=13] daily_wage=5 dexterity=[9|16]
    [|add Assassin --npc dexterity=17]
    [|here assassin --unseen]
    here foe
    > check me etiquette vs foe --dice 5,4
    > check me etiquette vs assassin
    ana conversation vs foe --dice 5,4
    [ana flirting vs foe --secret --dice 11|]
    [|ana hunting vs 6 --secret --dice 9]
    [ana fishing vs 5 --secret --dice 8|bo fishing vs 9 --secret --dice 1,2]
    [amend +0 vs 4|undo]
    > check me conversation --dice 4,4
    amend vs [6|7]
    ask ana fishing vs [6|7]
    > answer me --dice 11
    > answer me --hand
    > answer me --dice 8
    ask ana tracking vs [foe|assassin] --blind
    > answer me --dice 3
    > answer me
    ana trading vs foe --blind --dice [9,7|1,2]
    [again ana --dice 9,7|]
    > check me trading --dice 4,3
    > again
    [stop ana|]
    foe conversation vs ana [--dice 1|--dice 1]
    ana research vs [4|18] --secret --dice [9|2]
    [remember knocked_down ana --secret|remember attitude foe ana hostile]
    > check me fishing vs 6
    > check assassin fishing
    > check me conversation vs assassin
    wait 1h
    ana lock-picking vs [6|7] --secret --dice 8
    reveal
    undo";

const FLUID: &str = "
    add Foe --npc [skills=2 level=2 wealth=3|skills=3 level=4 wealth=6]
    mara bluff vs foe --dice 8,8,[1,2|2,2]
    [mara intimidate vs foe --secret --dice 8,8,1|]
    [|mara awareness.spot vs foe --secret --dice 1,2,5,5]
    [|amend +1]
    > check me athletics.climb --dice 6,6
    amend vs [10|11]
    ask mara athletics.use-rope vs [9|10]
    > answer me --dice 6
    > answer me --dice 6,6
    ask mara awareness.listen vs [4|25] --blind
    > answer me
    foe athletics.jump --dice 3,4
    [mara acrobatics.squeeze --secret --seed 1|]
    mara survival vs [8|11] --dice 7,7
    wait 10m
    mara search vs [10|11] --secret --dice 7,6
    reveal";

const IMMORTAL: &str = "
    add Foe --npc [modifier=3|modifier=5]
    sera bluff.feint vs foe --dice 9,[2|4]
    sera negotiate.haggle vs foe price=100 --dice 9,[3|2]
    [sera seduce.allure vs foe --secret --dice 9,2|]
    [|foe taunt vs sera --secret --dice 9,2]
    [|undo]
    > check me craft --dice 6
    amend vs [7|9]
    ask sera bluff.deceive vs foe
    > answer me --hand
    answer sera --dice 9,[2|5]
    ask sera discern.reveal vs foe --blind
    > answer me
    > reroll 2
    set sera fate_points=2
    [|set foe fate_points=1]
    sera bluff.deceive vs foe --dice 2,[9|8]
    [|sera craft vs 30 --secret --dice 2]
    [|reroll --dice 2]
    foe bluff.feint vs sera --dice 9,2
    wait round
    sera craft vs [6|8] --secret --dice 7
    reveal";

fn in_campaign(line: &str, second: bool) -> String {
    let chosen = |piece: &str| match piece.split_once(']') {
        Some((choices, rest)) => format!("{}{rest}", choices.split('|').nth(second.into()).unwrap()),
        None => piece.to_owned(),
    };
    line.trim().split('[').map(chosen).collect()
}

/// Every byte of an answer, but for the time of day.
fn bytes(Answer { head, body, .. }: Answer) -> String {
    head.lines().filter(|line| !line.starts_with("date:")).chain([body.as_str()]).collect::<Vec<_>>().join("\n")
}

/// All that reaches one player in the course of a scene, each piece under the line that it followed.
fn sent_to_player(book: &str, name: &str, scene: &str, second: bool) -> Vec<(String, String)> {
    let table = Table::sample(book);
    let (player, mut sent) = (table.seat(name), Vec::new());
    let streams = ["?after=0", "?after=0&html"].map(|query| player.listen(query, &[]));
    for written in scene.lines().skip(1) {
        let line = in_campaign(written, second);
        match line.strip_prefix("> ") {
            Some(own) => sent.push((written.to_owned(), bytes(player.try_line(own)))),
            None if line.is_empty() => {}
            None => _ = table.gm.say(&line),
        }
        sent.extend(READINGS.map(|path| (format!("{written}: {path}"), bytes(player.get(path)))));
    }
    for (path, line) in ["/api/command", "/api/command?html"].iter().flat_map(|path| QUESTIONS.map(|line| (path, line)))
    {
        sent.push((line.to_owned(), bytes(player.post(path, json!({ "line": line })))));
    }
    // Revoking the seat ends its streams, after all that came before.
    table.gm.post("/api/seats", json!({ "do": "revoke", "name": name })).ok();
    for (stream, first) in streams {
        sent.extend(first.into_iter().chain(stream).map(|event| ("an event".to_owned(), format!("{event:?}"))));
    }
    sent
}

fn first_difference(book: &str, name: &str, scene: &str) -> Option<String> {
    let [one, other] = [false, true].map(|second| sent_to_player(book, name, scene, second));
    assert!(one.iter().any(|piece| piece.0 == "an event" && piece.1.contains("entry")));
    let differing = one.iter().zip(&other).find(|(one, other)| one != other);
    let told = differing.map(|(one, other)| {
        let pieces = one.1.split(['<', ',']).zip(other.1.split(['<', ',']));
        format!("after {}: {:?}", one.0, pieces.filter(|(one, other)| one != other).take(5).collect::<Vec<_>>())
    });
    told.or((one.len() != other.len()).then(|| "one player is sent more".to_owned()))
}

#[track_caller]
fn assert_no_difference(book: &str, name: &str, scene: &str) {
    if let Some(difference) = first_difference(book, name, scene) {
        panic!("{difference}");
    }
}

#[test]
fn an_earthdawn_player_is_sent_the_same_bytes_whatever_is_hidden() {
    assert_no_difference("earthdawn", "Ana", EARTHDAWN);
}

#[test]
fn a_target_roll_player_is_sent_the_same_bytes_whatever_is_hidden() {
    assert_no_difference("fluid", "Mara", FLUID);
}

#[test]
fn an_immortal_legacy_player_is_sent_the_same_bytes_whatever_is_hidden() {
    assert_no_difference("immortal", "Sera", IMMORTAL);
}

#[test]
fn the_comparison_notices_a_shown_number_a_blind_roll_and_an_open_memory() {
    for scene in [
        "\n ana fishing vs [6|7] --dice 8 --show",
        "\n ana fishing vs 6 --dice 8 \n [|ana fishing vs 6 --blind]",
        "\n ana fishing vs 6 --dice 8 \n [|remember knocked_down ana]",
    ] {
        assert!(first_difference("earthdawn", "Ana", scene).is_some(), "{scene}");
    }
}

/// What a player is told of a check, which is then taken back. `None` if it is refused.
fn told_of(table: &Table, player: &Link, line: &str, after: &mut u64) -> Option<Value> {
    let made = table.gm.try_line(line);
    (made.status == 200).then(|| {
        let mut told = player.get(&format!("/api/log?after={after}")).ok()["entries"][0].take();
        table.gm.try_line("undo").ok();
        *after = told["number"].take().as_u64().unwrap() + 1;
        told
    })
}

/// Plays every rule by and against two NPCs of one name, and two difficulties. Where the outcome is the same, all must
/// be. It gives the rules that show more.
fn rules_that_tell(book: &str, name: &str, sheets: [&str; 2]) -> Vec<String> {
    let mut tables = sheets.map(|sheet| {
        let table = Table::sample(book);
        table.gm.say(&format!("add Foe --npc {sheet}"));
        (table.seat(name), table, 0)
    });
    let (rules, mut telling, mut compared) = (tables[0].1.stranger().get("/api/rules").ok(), Vec::new(), 0);
    let ids = rules["rules"].as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap());
    for rule in ids.filter_map(|id| id.strip_prefix(book)?.strip_prefix('/')) {
        let seed = rule.len();
        for form in
            [format!("{name} {rule} vs foe"), format!("{name} {rule} vs [7|8]"), format!("foe {rule} vs {name}")]
        {
            let mut told = tables.iter_mut().zip([false, true]).map(|((player, table, after), second)| {
                told_of(table, player, &format!("{} --open --force --seed {seed}", in_campaign(&form, second)), after)
            });
            let (Some(one), Some(other)) = (told.next().flatten(), told.next().flatten()) else { continue };
            if (&one["outcome"], &one["success"]) == (&other["outcome"], &other["success"]) {
                compared += 1;
                telling.extend((one != other).then(|| format!("{form}\n  {one}\n  {other}")));
            }
        }
    }
    assert!(compared > 40, "only {compared} checks were compared");
    telling
}

#[test]
fn no_earthdawn_rule_shows_a_hidden_number() {
    let sheet = |value| {
        let attributes = ["dexterity", "strength", "toughness", "perception", "willpower", "charisma"];
        attributes.map(|name| format!("{name}={value}")).join(" ") + " daily_wage=5"
    };
    let mut telling = rules_that_tell("earthdawn", "Ana", [&sheet(11), &sheet(14)]);
    // A language's difficulty is the language's own, and the book declares it open.
    telling.retain(|told| !(told.starts_with("Ana") && told.lines().next().unwrap().contains("language")));
    assert!(telling.is_empty(), "{}", telling.join("\n"));
}

#[test]
fn no_target_roll_rule_shows_a_hidden_number() {
    let sheet = |value| {
        ["skills", "level", "wealth", "physical_defense", "reflex_defense"].map(|name| format!("{name}={value}"))
    };
    let telling = rules_that_tell("fluid", "Mara", [&sheet(3).join(" "), &sheet(4).join(" ")]);
    assert!(telling.is_empty(), "{}", telling.join("\n"));
}

#[test]
fn no_immortal_legacy_rule_shows_a_hidden_number() {
    let mut telling = rules_that_tell("immortal", "Sera", ["modifier=5", "modifier=6"]);
    // How far a trail was followed, and whether a device looks untouched, are outcomes in all but name.
    telling.retain(|told| !told.contains(" search.long-trail vs") && !told.contains(" disable vs"));
    assert!(telling.is_empty(), "{}", telling.join("\n"));
}

#[test]
fn an_open_check_shows_a_player_their_own_dice_total_and_consequences() {
    for (book, name, line, total, dice, result) in [
        ("earthdawn", "Bo", "bo fishing vs 6 --dice 5,3", 8, "d10: 5", "food for"),
        ("fluid", "Mara", "mara bluff.feint vs inspector --dice 8,7,1,2", 20, "2d8: 8, 7", "+2 on your next attack"),
        ("fluid", "Mara", "mara history vs 9 --dice 4,1", 10, "2d8: 4, 1", "you know the answer"),
        ("immortal", "Sera", "sera bluff.deceive vs innkeeper --dice 7,2", 16, "d10: 7", "they believe you"),
    ] {
        let table = Table::sample(book);
        table.gm.say(line);
        let told = &table.seat(name).log()[0];
        assert_eq!(told["total"], total, "{told}");
        assert!(told["steps"].to_string().contains(dice) && told["result"].to_string().contains(result), "{told}");
    }
}

#[test]
fn revealing_shows_first_the_check_and_then_its_numbers() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    let entry = table.gm.say("ana conversation vs grum --secret --dice 5,4")["entry"].take();
    assert!(ana.log().is_empty());
    let reveal = || {
        table.gm.say(&format!("reveal {entry}"));
        ana.log().pop().unwrap()
    };
    let (check, numbers) = (reveal(), reveal());
    assert_eq!((&check["number"], &check["total"], &numbers["voids"]), (&json!(1), &json!(9), &json!([1])));
    assert!(!check.to_string().contains("against 7") && numbers.to_string().contains("9 against 7"));
}

#[test]
fn a_request_has_a_percentage_only_when_its_numbers_are_shown() {
    let table = Table::sample("earthdawn");
    let bo = table.seat("Bo");
    table.gm.say("ask bo fishing vs 6");
    let asked = bo.get("/api/state").ok()["asked"].take();
    assert_eq!(
        asked,
        json!({ "number": 1, "title": "Fishing", "dice": "d10 + d8", "chance": null, "blind": false, "has_choices": false })
    );
    table.gm.say("answer bo --cancel");
    table.gm.say("ask bo fishing vs 6 --show");
    assert!(bo.get("/api/state").ok()["asked"]["chance"][0].as_f64().unwrap() > 0.5);
}

#[test]
fn a_player_cannot_try_faces_against_a_hidden_number_and_take_them_back() {
    let table = Table::sample("earthdawn");
    let ana = table.seat("Ana");
    table.gm.say("ask ana trading vs grum --all");
    let answer = |faces: Value| ana.post("/api/command", json!({ "line": "answer me", "faces": faces })).ok();
    // Half a throw may be put down again. A whole one has shown that it won, as another is called for.
    assert_eq!(answer(json!([2]))["owed"]["faces"], json!([2]));
    assert_eq!(answer(json!([5, 4]))["owed"]["faces"], json!([5, 4]));
    for retried in [json!([3, 3]), json!([]), Value::Null] {
        assert_eq!(answer(retried)["owed"]["faces"], json!([5, 4]));
    }
    // A throw that ends the check is recorded, even if a face is sent after it to have it refused.
    assert_eq!(answer(json!([5, 4, 1, 2, 99]))["entries"][0]["outcome"], "even");
}

#[test]
fn a_refusal_that_comes_of_a_secret_does_not_name_it() {
    let table = Table::sample("earthdawn");
    let cyra = table.seat("Cyra");
    table.gm.say("remember hunts cyra 9 --secret");
    cyra.try_line("check me hunting").refused(400, "that cannot be done just now");
    table.gm.say("remember hunts cyra 9");
    cyra.try_line("check me hunting").refused(400, "only two hunts a day");
}
