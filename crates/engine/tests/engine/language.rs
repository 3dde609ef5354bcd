//! What the rule language means, where the built-in books do not show it.

use rollbook_engine::{HandThrown, Inputs};

use crate::support::with_book;

/// Runs the book's `example` lines.
fn assert_examples_hold(book: &str) {
    let library = with_book(book).unwrap_or_else(|fault| panic!("{fault}"));
    for rule in library.book("mine").unwrap().rules() {
        assert!(rule.unwrap().run_examples().unwrap_or_else(|fault| panic!("{fault}")) > 0);
    }
}

#[test]
fn a_condition_on_the_next_line_belongs_to_the_statement_only_if_it_is_further_in_and_has_no_block() {
    assert_examples_hold(
        r#"
rule it "It" {
  total = roll(d6)
  fail 'low'
    if total < 3
  total += 10
    if total == 6 { total = 0 }
  total += 100
    if total == 14 { total = 0 }
  finish 'done'
  example dice 2 => outcome=low total=2
  example dice 4 => outcome=done total=114
  example dice 6 => outcome=done total=116
}"#,
    );
    let unbraced = "rule it \"It\" {\n  total = 1\n  if total > 1\n    fail 'low'\n  finish 'done'\n}";
    assert!(with_book(unbraced).unwrap_err().cause().starts_with("expected `{`"));
}

#[test]
fn a_branch_that_an_argument_rules_out_may_hold_words_that_do_not_suit_it() {
    assert_examples_hold(
        r#"
table doors (door, difficulty) { 'oak', 9 }
fn sturdiness(thing) = if thing == 'wall' then 20 else doors[thing]
fn is_stout(thing) = thing in doors and doors[thing] > 5
part shove(thing) {
  if thing in doors { total += doors[thing] }
}
rule it "It" {
  total = sturdiness('wall') + sturdiness('oak')
  use shove('wall')
  success = is_stout('wall')
  outcome = 'done'
  example => total=29 success=false
}"#,
    );
}

#[test]
fn an_argument_is_thrown_once_however_often_it_is_read() {
    assert_examples_hold(
        r#"
fn doubled(number) = number + number
part add_twice(number) { total += number; total += number }
rule it "It" {
  total = doubled(roll(d6))
  use add_twice(roll(d6))
  use add_twice(total)
  finish 'done'
  example dice 3,1 => total=24
}"#,
    );
}

#[test]
fn only_the_side_that_is_needed_throws_dice() {
    assert_examples_hold(
        r#"
rule it "It" {
  input known: number?
  total = known ?? roll(d6)
  succeed 'won' if total > 3 or roll(d4) == 4
  fail 'lost'
  example known=5 => outcome=won
  example dice 2,4 => outcome=won total=2
}"#,
    );
}

#[test]
fn a_house_rule_reaches_all_that_uses_it_and_is_named_in_the_explanation() {
    let base = "table doors (door, difficulty) { 'oak', 9; 'iron', 12 }\nfn needed(door) = doors[door]\n\
        rule it \"It\" { input door: one of doors; total = needed(door); finish 'done' }";
    let mut library = with_book(base).unwrap();
    let house = "extends mine\namend doors { 'oak', 7; 'paper', 1 }";
    library.add_book("house", vec![("house/book.rules".into(), house.into())]).unwrap();
    let check = |id: &str, door: &str| {
        library.rule(id).unwrap().check(&Inputs::from_iter([("door", door)]), &mut HandThrown::new(&[])).unwrap()
    };
    let asked = [("mine/it", "oak"), ("house/it", "oak"), ("house/it", "iron"), ("house/it", "paper")];
    assert_eq!(asked.map(|(id, door)| check(id, door).total.as_i64().unwrap()), [9, 7, 12, 1]);
    assert!(check("house/it", "oak").explanation.contains(&"House rule: house changes the table `doors`".into()));
}

#[test]
fn a_default_may_come_from_a_table_through_a_parts_argument() {
    assert_examples_hold(
        r#"
table usual (skill, difficulty) { 'climb', 9 }
part against(number) { input difficulty: number = number }
part attempt { use against(usual[skill]) }
rule climb "Climb" {
  use attempt
  total = difficulty
  finish 'done'
  example => total=9
}"#,
    );
}
