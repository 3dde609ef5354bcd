//! Generated rules: the odds, which merge states and drop what is dead, agree with playing every face.

use rollbook_engine::Inputs;

use crate::every_face::assert_rule_agrees;
use crate::support::{Draw, seeds, with_book};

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

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Flag,
    Word,
    List,
}

#[derive(Clone)]
struct Variable {
    name: String,
    sort: Sort,
    may_be_null: bool,
    fixed: bool,
}

struct Author {
    draw: Draw,
    scope: Vec<Variable>,
    /// Consequences, which stay in view after their block.
    values: Vec<Variable>,
    names: usize,
    throws_left: i64,
    loops: usize,
}

impl Author {
    fn known(&mut self, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let known: Vec<_> = self.scope.iter().chain(&self.values).filter(|own| wanted(own)).cloned().collect();
        (!known.is_empty()).then(|| self.draw.pick(&known))
    }

    fn read(&mut self, sort: Sort, otherwise: &str) -> String {
        match self.known(|own| own.sort == sort) {
            Some(own) if own.may_be_null => format!("({} ?? {otherwise})", own.name),
            Some(own) => own.name,
            None => otherwise.into(),
        }
    }

    fn new_variable(&mut self, sort: Sort) -> Variable {
        self.names += 1;
        Variable { name: format!("v{}", self.names), sort, may_be_null: false, fixed: false }
    }

    fn may_throw(&mut self) -> bool {
        self.throws_left -= 1 + self.loops as i64;
        self.throws_left >= 0
    }

    /// What `write` gives, with a new name for each entry of a list in view.
    fn over_list(&mut self, write: impl FnOnce(&mut Self) -> String) -> (String, String) {
        let (list, entry) = (self.list(0), Variable { fixed: true, ..self.new_variable(Sort::Number) });
        let heading = format!("for {} in {list}", entry.name);
        self.scope.push(entry);
        self.loops += 1;
        let written = write(self);
        self.loops -= 1;
        self.scope.pop();
        (heading, written)
    }

    fn number(&mut self, depth: u32) -> String {
        let inner = |this: &mut Self| this.number(depth - 1);
        match self.draw.within(if depth == 0 { 1..=9 } else { 2..=26 }) {
            1 => self.draw.within(0..=4).to_string(),
            2..=4 if self.may_throw() => {
                let dice = ["d2", "d2", "d3", "d3", "d3", "d4", "dF", "2d2", "d2 + d3", "2d3kh1", "d3xo", "d20"];
                format!("roll({})", self.draw.pick(&dice))
            }
            2..=9 => self.read(Sort::Number, "2"),
            10..=14 => format!("({} {} {})", inner(self), self.draw.pick(&["+", "+", "-", "*"]), inner(self)),
            15 => format!("({} {} {})", inner(self), self.draw.pick(&["//", "%", "/"]), self.draw.within(2..=3)),
            16 | 17 => format!("{}({}, {})", self.draw.pick(&["min", "max", "gap"]), inner(self), inner(self)),
            18 | 19 => format!("(if {} then {} else {})", self.flag(depth - 1), inner(self), inner(self)),
            20 => format!("{}({})", self.draw.pick(&["twice", "ignored", "abs", "round", "-"]), inner(self)),
            21 if self.may_throw() => format!("tries({})", inner(self)),
            22 if self.may_throw() => format!("roll((floor({}) % 3)d2)", inner(self)),
            21 | 22 => format!("bands[{}].worth", inner(self)),
            23 => {
                let (heading, body) = self.over_list(|this| this.flag(depth - 1));
                format!("count({body} {heading})")
            }
            24 => {
                let (heading, body) = self.over_list(inner);
                format!("({}({body} {heading}) ?? 0)", self.draw.pick(&["sum", "sum", "min", "max"]))
            }
            25 => format!("({}[floor({})] ?? 0)", self.list(depth - 1), inner(self)),
            _ => format!("{}({})", self.draw.pick(&["sum", "length"]), self.list(depth - 1)),
        }
    }

    fn flag(&mut self, depth: u32) -> String {
        let lower = depth.saturating_sub(1);
        match self.draw.within(if depth == 0 { 1..=6 } else { 1..=11 }) {
            1 => self.read(Sort::Flag, "true"),
            2..=4 => format!("({} {} {})", self.number(0), self.draw.pick(&[">=", "<", "=="]), self.draw.within(1..=3)),
            5 | 6 => format!("({} {} {})", self.number(lower), self.draw.pick(&[">", "<=", "!="]), self.number(lower)),
            7 | 8 => format!("({} {} {})", self.flag(lower), self.draw.pick(&["and", "or"]), self.flag(lower)),
            9 => format!("(not {})", self.flag(lower)),
            10 => format!("({} in {})", self.number(lower), self.list(lower)),
            _ => format!("({} >= {})", self.word(lower), self.word(lower)),
        }
    }

    fn word(&mut self, depth: u32) -> String {
        match self.draw.within(1..=5) {
            1 => self.draw.pick(&["'low'", "'fair'", "'high'"]).into(),
            2 => self.read(Sort::Word, "'fair'"),
            3 => format!("(if {} then 'high' else 'low')", self.flag(depth)),
            4 => format!("shift(grades, {}, floor({}))", self.read(Sort::Word, "'low'"), self.number(0)),
            _ => format!("bands[{}].grade", self.number(depth)),
        }
    }

    fn list(&mut self, depth: u32) -> String {
        match self.draw.within(if depth == 0 { 1..=5 } else { 1..=7 }) {
            1 => self.read(Sort::List, "[2, 2]"),
            2 => format!("(1..{})", self.draw.within(0..=3)),
            3 => format!("(1..floor({}) % 3)", self.number(0)),
            4 => "several".into(),
            5 => format!("[{}, {}]", self.number(0), self.number(0)),
            _ => {
                let (heading, parts) = self.over_list(|this| format!("{}|{}", this.number(0), this.flag(0)));
                format!("[{}]", parts.replacen('|', &format!(" {heading} if "), 1))
            }
        }
    }

    /// Within a loop numbers are kept small, so that the states stay few.
    fn of_sort(&mut self, sort: Sort) -> String {
        match sort {
            Sort::Number if self.loops > 0 => format!("floor({}) % 5", self.number(2)),
            Sort::Number => self.number(2),
            Sort::Flag => self.flag(1),
            Sort::Word => self.word(1),
            Sort::List => format!("[floor(each) % 3 for each in {}]", self.list(1)),
        }
    }

    fn declaration(&mut self, keyword: &str, may_be_null: bool) -> String {
        let sort = [Sort::Number, Sort::Flag, Sort::Word, Sort::List][self.draw.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 3])];
        let (value, own) = (self.of_sort(sort), Variable { may_be_null, ..self.new_variable(sort) });
        let line = format!("{keyword} {} = {value}", own.name);
        if keyword == "let" { &mut self.scope } else { &mut self.values }.push(own);
        line
    }

    fn assignment(&mut self) -> String {
        let own = self.known(|own| !own.fixed).expect("there is always `total`");
        let (name, before) = (&own.name, format!("({} ?? 0)", own.name));
        match (own.sort, self.draw.within(1..=6)) {
            (Sort::Number, 1) => format!("{name} = {before} + 1"),
            (Sort::Number, 2) => format!("{name} = {before} + floor({}) % 3", self.number(1)),
            (Sort::Number, 3) => format!("{name} = max({before}, {})", self.number(0)),
            (Sort::Number | Sort::Flag, 4) if own.may_be_null => format!("{name} = null"),
            (sort, _) => format!("{name} = {}", self.of_sort(sort)),
        }
    }

    fn ending(&mut self) -> String {
        match self.draw.within(1..=5) {
            1 | 2 => "stop".into(),
            _ => format!("{} {}", self.draw.pick(&["succeed", "fail", "finish"]), self.word(0)),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.draw.within(if depth == 0 { 1..=15 } else { 1..=22 }) {
            1 | 2 => self.declaration("let", false),
            3 => self.declaration("value", true),
            4..=8 => self.assignment(),
            9 | 10 => format!("{} if {}", self.assignment(), self.flag(1)),
            11 => format!("{} if {}", self.ending(), self.flag(1)),
            12 | 13 if self.loops > 0 => format!("break if {}", self.flag(1)),
            12 if self.draw.one_in(10) => format!("refuse \"no\" if {} == 3", self.number(1)),
            12 | 13 => format!("outcome = {}", self.word(1)),
            14 => format!("use raise(floor({}) % 3)", self.number(0)),
            15 => format!("success = {}", self.flag(1)),
            16 => format!("if {} {}", self.flag(1), self.block(depth - 1)),
            17 | 18 => format!("if {} {} else {}", self.flag(1), self.block(depth - 1), self.block(depth - 1)),
            19 | 20 => {
                let (heading, body) = self.over_list(|this| this.block(depth - 1));
                format!("{heading} {body}")
            }
            kind => {
                self.loops += 1;
                let (turns, body, until) = (self.new_variable(Sort::Number).name, self.block(depth - 1), self.flag(0));
                self.loops -= 1;
                if kind == 21 && self.loops == 0 && self.may_throw() {
                    return format!("repeat {body} until {until} or roll(d3) > 1");
                }
                format!("let {turns} = 0\nrepeat {{ {turns} += 1\n{} until {turns} == 3 or {until}", &body[2..])
            }
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let outer = self.scope.len();
        let mut lines: Vec<_> = (0..self.draw.within(1..=3)).map(|_| self.statement(depth)).collect();
        if self.draw.one_in(10) {
            lines.push(if self.loops > 0 && self.draw.one_in(2) { "break".into() } else { self.ending() });
        }
        self.scope.truncate(outer);
        format!("{{\n{}\n}}", lines.join("\n"))
    }
}

fn generated_rule(seed: u64) -> String {
    let given = |name: &str, sort, may_be_null, fixed| Variable { name: name.into(), sort, may_be_null, fixed };
    let scope = vec![
        given("total", Sort::Number, true, false),
        given("success", Sort::Flag, true, false),
        given("rank", Sort::Number, false, true),
    ];
    let mut author = Author { draw: Draw::new(seed), scope, values: vec![], names: 0, throws_left: 7, loops: 0 };
    let mut lines = vec!["input rank: number = 2; input several: list of number = [1, 3, 1]; outcome = 'fair'".into()];
    for _ in 0..author.draw.within(1..=2) {
        let (keyword, own) = (author.draw.pick(&["let", "value"]), author.new_variable(Sort::Number));
        lines.push(format!("{keyword} {} = {}", own.name, author.draw.pick(&["roll(d3)", "roll(d4)", "0"])));
        author.scope.push(own);
    }
    lines.extend((0..author.draw.within(2..=6)).map(|_| author.statement(2)));
    lines.extend((0..author.draw.within(0..=2)).map(|_| author.declaration("value", false)));
    format!("rule it \"It\" {{\n{}\n}}", lines.join("\n"))
}

#[test]
fn the_odds_of_a_generated_rule_agree_with_playing_every_face() {
    let agrees = |&seed: &u64| {
        let text = generated_rule(seed);
        let what = format!("seed {seed}:\n{text}");
        let library = with_book(&format!("{text}{PRELUDE}")).unwrap_or_else(|fault| panic!("{what}\n{fault}"));
        assert_rule_agrees(library.rule("mine/it").unwrap(), &Inputs::default(), 2500, &what)
    };
    let compared = seeds(1500).filter(agrees).count();
    assert!(2 * compared > seeds(1500).count(), "only {compared} were compared in full");
}
