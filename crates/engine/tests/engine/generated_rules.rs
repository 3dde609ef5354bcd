//! Generated rules: the odds, which merge states and drop what is dead, agree with playing every face.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use rollbook_engine::Inputs;

use crate::every_face::assert_rule_agrees;
use crate::rule_template::{Sort, Template, write_rule};
use crate::support::{Text, count_cases, with_book};

const PRELUDE: &str = "
scale grades { 'low', 'fair', 'high' }
table bands (total, grade, worth) { ..1, 'low', 0; 2..3, 'fair', 2; 4.., 'high', 5 }
fn twice(n) = n + n % 2
fn ignored(n) = 1
fn gap(one, other) = if one > other then one - other else other
fn tries(n) {
  let die = roll(d2)
  if die > n then die else n - die
}
part raise(by) { total = (total ?? 0) + by }
";

/// A choice shrinks towards its earlier alternatives, so each list below starts with the simplest.
type Templates = BoxedStrategy<Template>;

fn any_of(texts: &'static [&str]) -> Templates {
    select(texts).prop_map(|text| Template::Fill(text, vec![])).boxed()
}

fn fill<const N: usize>(text: &'static str, parts: [&Templates; N]) -> Templates {
    parts.map(Templates::clone).prop_map(move |parts| Template::Fill(text, parts.into())).boxed()
}

fn read(sort: Sort, otherwise: &'static str) -> Templates {
    any::<u8>().prop_map(move |choice| Template::Read { sort, choice, otherwise }).boxed()
}

fn if_throws_remain(then: Templates, otherwise: &Templates) -> Templates {
    [then, otherwise.clone()].prop_map(|both| Template::IfThrowsRemain(both.into())).boxed()
}

fn if_in_loop(then: Templates, otherwise: &Templates) -> Templates {
    [then, otherwise.clone()].prop_map(|both| Template::IfInLoop(both.into())).boxed()
}

fn over_list(text: &'static str, list: &Templates, parts: &[&Templates]) -> Templates {
    let parts: Vec<_> = parts.iter().copied().cloned().collect();
    (list.clone(), parts).prop_map(move |(list, parts)| Template::OverList { text, list: list.into(), parts }).boxed()
}

/// Expressions of each sort, to one depth.
struct Expressions {
    number: Templates,
    flag: Templates,
    word: Templates,
    list: Templates,
}

impl Expressions {
    fn simplest() -> Self {
        let number = prop_oneof![
            1 => any_of(&["0", "1", "2", "3", "4"]),
            5 => read(Sort::Number, "2"),
            3 => Self::throw(),
        ]
        .boxed();
        let flag = Self::comparison(&number, &number);
        let list = prop_oneof![
            any_of(&["several"]),
            any_of(&["(1..0)", "(1..1)", "(1..2)", "(1..3)"]),
            read(Sort::List, "[2, 2]"),
            fill("(1..floor($) % 3)", [&number]),
            fill("[$, $]", [&number, &number]),
        ]
        .boxed();
        Self { word: Self::word(&number, &number, &flag), number, flag, list }
    }

    fn throw() -> Templates {
        let dice = any_of(&["d2", "d2", "d3", "d3", "d3", "d4", "dF", "2d2", "d2 + d3", "2d3kh1", "d3xo", "d20"]);
        if_throws_remain(fill("roll($)", [&dice]), &read(Sort::Number, "2"))
    }

    fn comparison(simple_number: &Templates, number: &Templates) -> Templates {
        prop_oneof![
            1 => read(Sort::Flag, "true"),
            3 => fill("($ $ $)", [simple_number, &any_of(&[">=", "<", "=="]), &any_of(&["1", "2", "3"])]),
            2 => fill("($ $ $)", [number, &any_of(&[">", "<=", "!="]), number]),
        ]
        .boxed()
    }

    fn word(simple_number: &Templates, number: &Templates, flag: &Templates) -> Templates {
        prop_oneof![
            any_of(&["'low'", "'fair'", "'high'"]),
            read(Sort::Word, "'fair'"),
            fill("bands[$].grade", [number]),
            fill("(if $ then 'high' else 'low')", [flag]),
            fill("shift(grades, $, floor($))", [&read(Sort::Word, "'low'"), simple_number]),
        ]
        .boxed()
    }

    /// Expressions that have these as their operands.
    fn deeper(&self, simplest: &Self) -> Self {
        let Self { number, flag, word, list } = self;
        let worth = fill("bands[$].worth", [number]);
        let reducer = any_of(&["sum", "sum", "min", "max"]);
        let number_above = prop_oneof![
            5 => read(Sort::Number, "2"),
            3 => Self::throw(),
            5 => fill("($ $ $)", [number, &any_of(&["+", "+", "-", "*"]), number]),
            1 => fill("($ $ $)", [number, &any_of(&["//", "%", "/"]), &any_of(&["2", "3"])]),
            2 => fill("$($, $)", [&any_of(&["min", "max", "gap"]), number, number]),
            2 => fill("(if $ then $ else $)", [flag, number, number]),
            1 => fill("$($)", [&any_of(&["twice", "ignored", "abs", "round", "-"]), number]),
            1 => if_throws_remain(fill("tries($)", [number]), &worth),
            1 => if_throws_remain(fill("roll((floor($) % 3)d2)", [number]), &worth),
            1 => over_list("count($ @)", &simplest.list, &[flag]),
            1 => over_list("($($ @) ?? 0)", &simplest.list, &[&reducer, number]),
            1 => fill("($[floor($)] ?? 0)", [list, number]),
            1 => fill("$($)", [&any_of(&["sum", "length"]), list]),
        ]
        .boxed();
        let flag_above = prop_oneof![
            6 => Self::comparison(&simplest.number, number),
            2 => fill("($ $ $)", [flag, &any_of(&["and", "or"]), flag]),
            1 => fill("(not $)", [flag]),
            1 => fill("($ in $)", [number, list]),
            1 => fill("($ >= $)", [word, word]),
        ]
        .boxed();
        let list = prop_oneof![
            5 => simplest.list.clone(),
            2 => over_list("[$ @ if $]", &simplest.list, &[&simplest.number, &simplest.flag]),
        ]
        .boxed();
        let word = Self::word(&simplest.number, &number_above, &flag_above);
        Self { number: number_above, flag: flag_above, word, list }
    }
}

/// What statements are made of.
struct Grammar {
    simplest: Expressions,
    nested: Expressions,
    /// What a variable of each sort may be set to.
    values: Expressions,
}

impl Grammar {
    fn new() -> Self {
        let simplest = Expressions::simplest();
        let nested = simplest.deeper(&simplest);
        // Within a loop numbers are kept small, so that the states stay few.
        let small_in_loop = |number: Template| {
            Template::IfInLoop([Template::Fill("floor($) % 5", vec![number.clone()]), number].into())
        };
        let values = Expressions {
            number: nested.deeper(&simplest).number.prop_map(small_in_loop).boxed(),
            flag: nested.flag.clone(),
            word: nested.word.clone(),
            list: fill("[floor(each) % 3 for each in $]", [&nested.list]),
        };
        Self { simplest, nested, values }
    }

    fn declaration(&self, keyword: &'static str, may_be_null: bool) -> Templates {
        prop_oneof![
            5 => (Just(Sort::Number), self.values.number.clone()),
            2 => (Just(Sort::Flag), self.values.flag.clone()),
            1 => (Just(Sort::Word), self.values.word.clone()),
            1 => (Just(Sort::List), self.values.list.clone()),
        ]
        .prop_map(move |(sort, value)| Template::Declare { keyword, sort, may_be_null, value: value.into() })
        .boxed()
    }

    fn assignment(&self) -> Templates {
        let assign = |sort: Sort, text: &'static str, value: &Templates| {
            (any::<u8>(), value.clone()).prop_map(move |(choice, value)| Template::Assign {
                sort,
                choice,
                text,
                value: value.into(),
            })
        };
        prop_oneof![
            3 => assign(Sort::Number, "(@ ?? 0) + $", &any_of(&["1"])),
            3 => assign(Sort::Number, "(@ ?? 0) + floor($) % 3", &self.nested.number),
            3 => assign(Sort::Number, "max((@ ?? 0), $)", &self.simplest.number),
            8 => assign(Sort::Number, "$", &self.values.number),
            2 => any::<u8>().prop_map(Template::SetNull),
            6 => assign(Sort::Flag, "$", &self.values.flag),
            1 => assign(Sort::Word, "$", &self.values.word),
            1 => assign(Sort::List, "$", &self.values.list),
        ]
        .boxed()
    }

    fn ending(&self) -> Templates {
        let verb = any_of(&["succeed", "fail", "finish"]);
        prop_oneof![2 => any_of(&["stop"]), 3 => fill("$ $", [&verb, &self.simplest.word])].boxed()
    }

    fn simple_statement(&self) -> Templates {
        let Expressions { number, flag, word, .. } = &self.nested;
        let outside_loops = prop_oneof![
            19 => fill("outcome = $", [word]),
            1 => fill("refuse \"no\" if $ == 3", [number]),
        ];
        prop_oneof![
            5 => self.assignment(),
            2 => self.declaration("let", false),
            1 => self.declaration("value", true),
            2 => fill("$ if $", [&self.assignment(), flag]),
            1 => fill("$ if $", [&self.ending(), flag]),
            2 => if_in_loop(fill("break if $", [flag]), &outside_loops.boxed()),
            1 => fill("use raise(floor($) % 3)", [&self.simplest.number]),
            1 => fill("success = $", [flag]),
        ]
        .boxed()
    }

    fn statement(&self, depth: u32) -> Templates {
        if depth == 0 {
            return self.simple_statement();
        }
        let (block, flag) = (self.block(depth - 1), &self.nested.flag);
        let repeat = (block.clone(), self.simplest.flag.clone(), any::<bool>())
            .prop_map(|(body, until, endless)| Template::Repeat { body: body.into(), until: until.into(), endless });
        prop_oneof![
            15 => self.simple_statement(),
            1 => fill("if $ {\n$\n}", [flag, &block]),
            2 => fill("if $ {\n$\n} else {\n$\n}", [flag, &block, &block]),
            2 => over_list("@ {\n$\n}", &self.simplest.list, &[&block]),
            2 => repeat,
        ]
        .boxed()
    }

    fn block(&self, depth: u32) -> Templates {
        let last = prop_oneof![self.ending(), if_in_loop(any_of(&["break"]), &self.ending())];
        (vec(self.statement(depth), 1..=3), option::weighted(0.1, last))
            .prop_map(|(statements, last)| Template::Block(statements.into_iter().chain(last).collect()))
            .boxed()
    }

    fn rule(&self) -> impl Strategy<Value = Text> {
        let opening =
            (select(&["let", "value"]), any_of(&["0", "roll(d3)", "roll(d4)"])).prop_map(|(keyword, value)| {
                Template::Declare { keyword, sort: Sort::Number, may_be_null: false, value: value.into() }
            });
        // A rule starts with two statements or more, but can shrink to one.
        let statement = self.statement(2);
        let statements = (option::weighted(0.999, statement.clone()), vec(statement, 1..=5));
        (vec(opening, 1..=2), statements, vec(self.declaration("value", false), 0..=2)).prop_map(
            |(opening, (first, rest), values)| {
                Text(write_rule(opening.into_iter().chain(first).chain(rest).chain(values).collect()))
            },
        )
    }
}

#[test]
fn the_odds_of_a_generated_rule_agree_with_playing_every_face() {
    let (compared, tried) = count_cases(1500, Grammar::new().rule(), |Text(text)| {
        let library = with_book(&format!("{text}{PRELUDE}")).unwrap_or_else(|fault| panic!("{text}\n{fault}"));
        assert_rule_agrees(library.rule("mine/it").unwrap(), &Inputs::default(), 2500, "the generated rule")
    });
    assert!(2 * compared > tried, "only {compared} of {tried} were compared in full");
}
