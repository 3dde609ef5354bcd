//! `rollbook book ...`

use rollbook::Library;

use crate::desk::{Desk, assert_has, assert_near, project, read};

#[test]
fn a_new_book_passes_its_test_and_answers_under_its_folders_name() {
    let desk = Desk::empty();
    desk.text("book new 'games/My Game'");
    assert_eq!(desk.text("book test 'games/My Game'"), "my-game: 1 rule and 2 examples pass\n");
    assert_has(&desk.text("--books games check my-game/climb"), &["Climb (My Game)"]);
    for parent in Library::new().ids() {
        desk.text(&format!("book new our-{parent} --extends {parent}"));
        assert_has(&desk.text(&format!("book test our-{parent}")), &["inherited rules unchanged"]);
        assert_has(&desk.text(&format!("--books our-{parent} rules our-{parent}/check")), &["Inputs"]);
    }
}

#[test]
fn a_new_book_that_is_refused_writes_nothing() {
    let desk = Desk::with("# a night's work");
    assert_has(&desk.refusal("book new ours"), &["already holds a book"]);
    assert_eq!(std::fs::read(desk.path("ours/book.rules")).unwrap(), b"# a night's work");
    assert_has(&desk.refusal("book new fluid --extends fluid"), &["built-in"]);
    assert_has(&desk.refusal("book new 3rd"), &["cannot be a book's name"]);
    assert_has(&desk.refusal("book new next --extends fliud"), &["did you mean `fluid`"]);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_shown_source_is_a_house_rule_that_moves_nothing() {
    let desk = Desk::empty();
    let names = ["fishing", "success_levels", "level_of", "levels", "edition"];
    let sources = names.map(|name| desk.text(&format!("book show earthdawn/{name}")));
    assert_has(&sources[0], &["## ", "rule fishing", "#   part ", " success_levels", " level_of"]);
    assert_has(&sources[1], &["# Each row gives", "borrowed \""]);
    desk.write("ours/book.rules", format!("extends earthdawn\n{}", sources.concat()));
    assert!(!desk.text("book test ours").contains("moved"));
    let compared = desk.json("book compare ours");
    assert!(compared["moved"] == serde_json::json!([]) && compared["unmoved"].as_array().unwrap().len() > 30);
    assert_has(&desk.text("book show earthdawn"), &names);
    assert_has(&desk.refusal("book show earthdawn/succes-levels"), &["did you mean `earthdawn/success_levels`"]);
}

#[test]
fn the_built_in_books_pass_with_no_remark() {
    let tested = Desk::empty().text(&format!("book test '{}'", project("books").display()));
    assert!(tested.lines().count() == 3 && tested.lines().all(|line| line.ends_with("examples pass")), "{tested}");
}

#[test]
fn an_outcome_that_cannot_happen_is_named_with_its_line() {
    let desk = Desk::with("rule it \"It\" {\n  total = roll(d6)\n  succeed 'seven' if total == 7\n  fail 'less'\n}");
    assert_has(&desk.text("book test ours"), &["warning: ours/book.rules:3: `it` can never come out as 'seven'"]);
}

#[test]
fn an_outcome_that_comes_of_stopping_at_a_pause_is_seen() {
    let desk = Desk::with(
        r#"rule it "It" {
          let turns = 0
          repeat { turns += 1; succeed 'through' if turns == 4; pause "On?" else { break } }
          fail if turns > 1 then 'halfway' else 'at-the-door'
        }"#,
    );
    assert_eq!(desk.text("book test ours"), "ours: 1 rule and 0 examples pass\n");
}

#[test]
fn a_fault_that_needs_particular_inputs_is_found_with_them() {
    let gap = "table costs (skill, cost) { 0..49, 1; 60..100, 2 }
        rule it \"It\" { input skill: 0..100; total = costs[skill]; finish 'done' }";
    assert_has(&Desk::with(gap).refusal("book test ours"), &["ours/book.rules:2:", "no row for 5", "with skill=5"]);
    let endless =
        "rule it \"It\" {\n input goal: 1..7\n repeat { total = roll(d6) } until total >= goal\n finish 'done' }";
    assert_has(&Desk::with(endless).refusal("book test ours"), &["ours/book.rules:3:", "with goal=7"]);
}

#[test]
fn an_inherited_example_may_move_but_the_books_own_may_not() {
    let house = read("examples/house-rules/big-die/book.rules");
    let verdict = &Desk::with(&house).json("book test ours")["books"][0];
    assert!(verdict["moved"][0]["file"].as_str().unwrap().starts_with("fluid/") && verdict["unchanged"] != 0);
    let own = house + "rule it \"It\" { total = roll(die); finish 'done'; example dice 4 => total=5 }";
    assert_has(&Desk::with(own).refusal("book test ours"), &["expects total=5"]);
}

#[test]
fn a_house_rule_that_breaks_an_inherited_rule_is_a_fault() {
    let desk = Desk::with(
        "extends earthdawn\ntable success_levels (dn, poor, good, excellent, extraordinary) { 7, 2, 12, 15, 19 }",
    );
    assert_has(&desk.refusal("book test ours"), &["the table `success_levels` has no row"]);
}

#[test]
fn a_replacement_under_a_wrong_name_is_pointed_out() {
    let tested = Desk::with("extends fluid\nfn beat(margin) = margin >= 0").text("book test ours");
    assert_has(&tested, &["warning: ours/book.rules:2: the function `beat` replaces nothing", "did you mean `beats`?"]);
}

#[test]
fn a_comparison_gives_both_books_odds_and_how_much_moved() {
    let desk = Desk::with("extends game\nfn needed() = 3\nrule extra \"Extra\" { finish 'done' }");
    let game = "fn needed() = 5\nrule rest \"Rest\" { finish 'done' }
        rule it \"It\" { input bonus: number = 0; succeed 'won' if roll(d6) + bonus >= needed(); fail 'lost'
          example bonus=9 dice 1; example bonus=1 dice 1 }";
    desk.write("game/book.rules", game);
    let all = desk.json("--books game book compare ours");
    assert_eq!((&all["added"], &all["moved"][0]["inputs"]["bonus"]), (&["extra"].into(), &"1".into()));
    assert_near(&all["moved"][0]["moved"], 2.0 / 6.0);
    let one = desk.json("--books game book compare ours it bonus=-1");
    assert_near(&one["sides"][0]["success"], 1.0 / 6.0);
    assert_near(&one["sides"][1]["success"], 3.0 / 6.0);
    assert_has(&desk.refusal("book compare game"), &["extends no book"]);
}

#[test]
fn files_as_notepad_saves_them_load_the_same() {
    let text = read("examples/games/heist/book.rules").replace("guard", "garde éveillé");
    let shown = |desk: Desk| {
        ["book test ours", "book reference ours", "--books ours book show ours/sneak"].map(|line| desk.text(line))
    };
    let (clean, windows) = (shown(Desk::with(&text)), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let wide = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [windows.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(shown(Desk::with(bytes)), clean);
    }
    let desk = Desk::with(text);
    desk.write("ours/more.rules.txt", "");
    assert_has(&desk.refusal("book test ours"), &["more.rules.txt", "take `.txt` off"]);
}

#[test]
fn a_books_text_stays_text_in_its_reference_and_its_source() {
    let desk = Desk::with("# \u{1b}[2J\n## A <b>bold</b> [link](x), `code` and `<i>\nrule it \"It\" { finish 'done' }");
    assert_has(&desk.text("book reference ours"), &[r"A \<b\>bold\</b\> \[link\](x), `code` and \<i\>"]);
    assert!(desk.json("--books ours book show ours/it")["source"].as_str().unwrap().starts_with("# [2J\n"));
}

#[test]
fn a_books_page_explains_the_inputs_that_a_rules_page_only_names() {
    let desk = Desk::empty();
    assert_has(&desk.text("rules immortal/dash"), &["minor_obstacles", "immortal` explains"]);
    assert_has(&desk.text("rules immortal"), &["Common inputs", "Points that minor obstacles add"]);
}
