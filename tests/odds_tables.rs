//! Tables, comparisons, searches, CSV and charts, through the real command.
#![cfg(feature = "cli")]

use std::io::Write;
use std::process::{Command, Output, Stdio};

use rollbook::{ErrorKind, Generator, Library, Reply};
use serde_json::{Value, json};

const FISHING: &str = "earthdawn/fishing attribute=6";
/// Steps over 100 are refused, so the last cell of this has no odds.
const PAST_THE_TABLE: &str = "earthdawn/check attribute=99..100 bonus=0..1 difficulty=100";

fn run(words: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollbook"));
    command.args(words).env_remove("ROLLBOOK_BOOKS").env("NO_COLOR", "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn odds(line: &str) -> Output {
    run(&format!("odds {line}").split(' ').collect::<Vec<_>>(), "")
}

fn text(line: &str) -> String {
    let output = odds(line);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn answer(line: &str) -> Value {
    serde_json::from_str(&text(&format!("{line} --json"))).unwrap()
}

fn refusal(line: &str) -> String {
    let output = odds(line);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

fn swept(line: &str, input: &str) -> Value {
    answer(line)["rows"].as_array().unwrap().iter().map(|row| row["inputs"][input].clone()).collect()
}

/// The last column of each line of CSV.
fn figures(line: &str) -> Vec<f64> {
    text(&format!("{line} --csv"))
        .lines()
        .skip(1)
        .map(|line| line.rsplit(',').next().unwrap().parse().unwrap())
        .collect()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 1e-9, "{figure} is not {expected}");
}

#[test]
fn each_row_is_the_answer_that_its_inputs_get_alone() {
    let table = answer(&format!("{FISHING} rank=1..4 difficulty=5..7"));
    let rows = table["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 12);
    for (place, row) in rows.iter().enumerate() {
        let (rank, difficulty) = (1 + place / 3, 5 + place % 3);
        let mut alone = answer(&format!("{FISHING} rank={rank} difficulty={difficulty}"));
        alone["inputs"] = json!({"rank": rank, "difficulty": difficulty, "attribute": 6});
        assert_eq!(*row, alone);
    }
}

#[test]
fn ranges_take_negative_ends_steps_words_and_vs() {
    assert_eq!(swept(&format!("{FISHING} vs 6 bonus=-3..-1"), "bonus"), json!([-3, -2, -1]));
    assert_eq!(swept(&format!("{FISHING} vs 4..11:3,20"), "difficulty"), json!([4, 7, 10, 20]));
    assert_eq!(swept(&format!("{FISHING} vs 6 rank=2..2"), "rank"), json!([2]));
    assert_eq!(swept("earthdawn/effect attribute=6 edition=1..4", "edition"), json!([1, 3, 4]));
    assert_eq!(swept("earthdawn/physician attribute=6 difficulty=Flu,wounds", "difficulty"), json!(["flu", "wounds"]));
}

#[test]
fn an_input_that_takes_a_list_is_never_swept() {
    let mut library = Library::new();
    let book = "rule sum \"Sum\" {\n  input parts: list of number\n  total = sum(parts)\n  finish 'done'\n}\n";
    library.add_book("mine", vec![("sum.rules".to_owned(), book.to_owned())]).unwrap();
    for parts in [json!("7,9"), json!([7, 9])] {
        let request = json!({"op": "odds", "rule": "mine/sum", "inputs": {"parts": parts}});
        let reply = library.answer(&serde_json::from_value(request).unwrap(), &mut Generator::seeded(1)).unwrap();
        assert!(matches!(reply, Reply::Odds(odds) if odds.total.as_ref().unwrap().mean() == Some(16.0)));
    }
}

#[test]
fn batch_and_the_library_give_the_same_rows_as_the_command() {
    let request = |rank| json!({"op": "odds", "rule": "earthdawn/fishing", "inputs": {"attribute": 6, "rank": rank, "difficulty": 6}});
    let lines = [json!("1..3"), json!([]), json!([1, 2, 3])].map(|rank| format!("{}\n", request(rank)));
    let output = String::from_utf8(run(&["batch"], &lines.concat()).stdout).unwrap();
    let replies: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = answer(&format!("{FISHING} rank=1..3 difficulty=6"));
    assert_eq!([&replies[0], &replies[2]], [&expected; 2]);
    assert_eq!(replies[1]["error"]["message"], "`rank` is given no values; give it one or more");

    let reply = Library::new().answer(&serde_json::from_str(&lines[0]).unwrap(), &mut Generator::seeded(1)).unwrap();
    assert_eq!(serde_json::to_string(&reply).unwrap(), output.lines().next().unwrap());
}

#[test]
fn a_refused_cell_keeps_its_place_and_its_reason() {
    let reason = "the step comes to 101";
    let last = &answer(PAST_THE_TABLE)["rows"][3];
    assert_eq!(last["inputs"], json!({"attribute": 100, "bonus": 1, "difficulty": 100}));
    assert!(last["error"]["message"].as_str().unwrap().contains(reason));
    for form in ["", " --csv", " --svg"] {
        assert!(text(&format!("{PAST_THE_TABLE}{form}")).contains(reason), "{form}");
    }
}

#[test]
fn a_table_with_no_answer_in_any_cell_is_refused() {
    assert!(refusal("earthdawn/check attribute=100 bonus=1..5 vs 6").contains("the step comes to 101"));
    assert!(refusal(&format!("{FISHING} rank=1..3")).contains("`difficulty` is needed"));
}

#[test]
fn a_faulty_request_is_refused_with_its_mend() {
    for (words, mend) in [
        ("rank=5..1", "write rank=1..5"),
        ("rank=1..", "both ends"),
        ("rank=1..20", "from 0 to 10"),
        ("rank=1..3:0", "above 0"),
        ("rank=1..3 rank=4", "given twice"),
        ("bonus=1,000", "write thousands without one"),
        ("bonus=1..3 +2", "add it to them"),
        ("rank=1..3 --of fod_days", "did you mean `food_days`?"),
        ("rank=1..3 --versus 3d6", "pick one figure with `--of`"),
        ("rank=1..3 --versus rank=2..4", "the same ranges"),
        ("rank=1..3 --chart heat-map", "two swept inputs"),
        ("--svg chart.svg", "put `>` before"),
        ("rank=3 --lowest rank --target 75%", "leave it out"),
        ("--lowest rank --target 1", "1% or 100%"),
        ("--lowest rank --target 120%", "from 0% to 100%"),
    ] {
        let message = refusal(&format!("{FISHING} vs 6 {words}"));
        assert!(message.contains(mend), "{words}: {message}");
    }
}

#[test]
fn oversized_tables_and_hopeless_sides_are_refused() {
    assert!(refusal(&format!("{FISHING} bonus=-100..100 vs 1..999")).contains("at most 50000 cells"));
    assert!(refusal("earthdawn/check attribute=6 vs 6 karma_points=0..9223372036854775807").contains("50000 cells"));
    assert!(refusal("3d6 --versus 100000d100000").contains("than the limit allows"));

    let mut library = Library::new();
    let book = "rule heap \"Heap\" {\n  input count: 1..100000\n  total = roll((count)d100000)\n  finish 'done'\n}\n";
    library.add_book("mine", vec![("heap.rules".to_owned(), book.to_owned())]).unwrap();
    let request = json!({"op": "odds", "rule": "mine/heap", "inputs": {"count": "1..100000:11"}});
    let reply = library.answer(&serde_json::from_value(request).unwrap(), &mut Generator::seeded(1));
    assert_eq!(reply.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_grid_of_100_by_100_is_answered() {
    assert_eq!(figures("earthdawn/success-level result=1..100 difficulty=1..100").len(), 10_000);
}

#[test]
fn of_picks_outcomes_a_mean_or_a_test() {
    let (line, alone) = (format!("{FISHING} vs 6 rank=4..4"), answer(&format!("{FISHING} vs 6 rank=4")));
    let figure = |of| figures(&format!("{line} --of {of}"))[0];
    assert_near(&alone["outcomes"]["good"], figure("good"));
    assert_near(&alone["success"], figure("average,good,excellent,extraordinary"));
    assert_near(&alone["success"], figure("total>=6"));
    assert_near(&alone["success"], 1.0 - figure("food_days=0"));
    assert_near(&alone["total"]["mean"], figure("total"));
    assert_near(&alone["values"]["food_days"]["mean"], figure("food-days"));
}

#[test]
fn a_grid_is_shaded_without_colour_and_never_rounds_to_certainty() {
    let grid = text("earthdawn/check attribute=1,40 difficulty=2,60");
    assert!(grid.contains(">99.9%█") && grid.contains("<0.1%·") && !grid.contains("100"), "{grid}");
    let exact = text("earthdawn/success-level result=1,20 difficulty=5,6");
    assert!(exact.contains("  0%·") && exact.contains("100%█"), "{exact}");
}

#[test]
fn sides_have_their_summary_and_three_views() {
    let sides = &answer("1d4 --versus 1d2+3")["sides"];
    assert_eq!([&sides[0]["name"], &sides[1]["name"]], ["1d4", "1d2+3"]);
    assert_near(&sides[0]["deviation"], 1.25_f64.sqrt());
    assert_eq!(sides[0]["percentiles"], json!({"5": 1, "25": 1, "50": 2, "75": 3, "95": 4}));
    assert_eq!(sides[0]["at_most"], json!([[1, 0.25], [2, 0.5], [3, 0.75], [4, 1.0], [5, 1.0]]));
    assert_eq!(sides[1]["at_least"], json!([[1, 1.0], [2, 1.0], [3, 1.0], [4, 1.0], [5, 0.5]]));
    assert_eq!(sides[1]["exactly"], json!([[1, 0.0], [2, 0.0], [3, 0.0], [4, 0.5], [5, 0.5]]));
}

#[test]
fn gathered_lines_keep_every_chance() {
    let shown = text("1d1000 --view at-least");
    let lines: Vec<Vec<_>> =
        shown.lines().filter(|line| line.contains('█')).map(|line| line.split_whitespace().collect()).collect();
    assert!((20..=42).contains(&lines.len()), "{shown}");
    for line in lines {
        let (total, share): (f64, f64) = (line[0].parse().unwrap(), line[1].trim_end_matches('%').parse().unwrap());
        assert!((share - (1001.0 - total) / 10.0).abs() < 0.01, "{line:?}");
    }
}

#[test]
fn a_side_of_changes_alone_is_the_first_side_changed() {
    let sides = &answer(&format!("{FISHING} rank=2 vs 6 --versus rank=5 --view at-least +1 --versus vs 9"))["sides"];
    assert_eq!(sides[1]["inputs"], json!({"attribute": 6, "rank": 5, "bonus": 1, "difficulty": 6}));
    assert_eq!(sides[2]["inputs"], json!({"attribute": 6, "rank": 2, "difficulty": 9}));
}

#[test]
fn swept_sides_share_one_table() {
    let both = format!("{FISHING} vs 6 rank=1..2 --versus 1d4>=3");
    let alone = figures(&format!("{FISHING} vs 6 rank=1..2"));
    assert_eq!(figures(&both), [alone[0], 0.5, alone[1], 0.5]);
    assert_eq!(answer(&both)["sides"][0]["table"], answer(&format!("{FISHING} vs 6 rank=1..2")));
}

#[test]
fn a_search_does_not_assume_that_odds_rise_with_each_step() {
    // Against 12, step 6 (a d10) beats step 7 (a d12).
    let chances = figures("earthdawn/check attribute=1..12 vs 12");
    assert!(chances[5] > 0.085 && chances[6] < 0.085);
    let finding = &answer("earthdawn/check attribute=1..9 vs 12 --lowest attribute --target 8.5%")["findings"][0];
    assert_eq!((&finding["found"]["value"], &finding["enough"]), (&json!(6), &json!([6, 8, 9])));
}

#[test]
fn a_search_agrees_with_reading_the_table() {
    let chances = figures(&format!("{FISHING} rank=4 vs 1..40"));
    let found = |words| answer(&format!("{FISHING} rank=4 {words}"))["findings"][0]["found"]["value"].clone();
    let nearest = (0..40).min_by(|&one, &other| (chances[one] - 0.5).abs().total_cmp(&(chances[other] - 0.5).abs()));
    assert_eq!(found("--nearest difficulty"), nearest.unwrap() + 1);
    assert_eq!(
        found("vs 1..40 --highest difficulty --target 0.3"),
        chances.iter().rposition(|&own| own >= 0.3).unwrap() + 1
    );
}

#[test]
fn a_chance_of_exactly_the_target_reaches_it() {
    let finding = &answer(&format!("{FISHING} vs 6 --lowest rank --target 50%"))["findings"][0];
    assert_eq!(finding["found"]["value"], 0);
    assert_near(&finding["found"]["figure"], 0.5);
}

#[test]
fn a_search_says_when_no_value_will_do() {
    for words in ["--lowest rank --target 75%", "--nearest rank"] {
        let line = format!("{FISHING} vs 40 {words}");
        assert!(text(&line).contains("No value will do: at best, rank=10 gives 1.7%"));
        assert_eq!(answer(&line)["findings"][0]["found"], Value::Null);
    }
    assert!(text("earthdawn/check vs 2 --lowest attribute --target 100%").contains("No value will do"));
}

#[test]
fn csv_keeps_text_from_being_run_and_leaves_numbers_alone() {
    assert_eq!(
        text("+1d2 --versus 0-1 --view exactly --csv"),
        "total,'+1d2 exactly,0-1 exactly\n-1,0.0,1.0\n1,0.5,0.0\n2,0.5,0.0\n"
    );
}

#[test]
fn charts_have_titled_axes_and_suit_a_strict_page() {
    for (line, words) in [
        ("3d6 --versus 1d20 --chart bars", ["Total", "Chance of exactly this", "1d20"]),
        ("3d6 --versus 1d20 --view at-most --svg", ["Total", "Chance of at most this", "1d20"]),
        (&format!("{FISHING} rank=1..6 vs 4,8 --svg"), ["Rank", "Chance of success", "Difficulty"]),
        (&format!("{FISHING} rank=1..6 vs 4..9 --of total --svg"), ["Rank", "Mean total", "Difficulty"]),
        ("5 --chart curves", ["Total", "Chance of exactly this", "100%"]),
    ] {
        let svg = text(line);
        assert!(words.iter().all(|word| svg.contains(&format!(">{word}</text>"))), "{line}: {svg}");
        assert!(svg.contains("<desc>") && !["style", "NaN", "inf"].iter().any(|word| svg.contains(word)), "{line}");
    }
}

#[test]
fn a_bar_is_as_tall_as_its_chance() {
    let svg = text("max(1d4,3) --svg");
    let bars = svg.split(r##"" fill="#0072b2""##).next().unwrap().rsplit('"').next().unwrap();
    let height = |bar: &str| {
        let numbers: Vec<f64> = bar.split(['M', ' ', 'V', 'h']).filter_map(|number| number.parse().ok()).collect();
        numbers[1] - numbers[2]
    };
    let heights: Vec<_> = bars.split_terminator('z').map(height).collect();
    assert!(heights.len() == 2 && (heights[0] / heights[1] - 3.0).abs() < 0.01, "{heights:?}");
}

#[test]
fn text_in_a_chart_stays_text() {
    let svg = String::from_utf8(run(&["odds", "1d6 # <b>&\u{ffff}", "--versus", "1d8", "--svg"], "").stdout).unwrap();
    assert!(svg.contains("1d6 # &lt;b&gt;&amp;<") && !svg.contains("<b>") && !svg.contains('\u{ffff}'), "{svg}");
}

#[test]
fn the_manual_shows_the_charts_that_its_commands_draw() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let manual = std::fs::read_to_string(docs.join("odds.md")).unwrap();
    let commands: Vec<_> =
        manual.lines().filter_map(|line| line.strip_prefix("rollbook odds ")?.split_once(" > ")).collect();
    assert!(!commands.is_empty());
    for (line, file) in commands {
        assert_eq!(text(line), std::fs::read_to_string(docs.join("charts").join(file)).unwrap(), "{file}");
    }
}
