//! A generated rule before its variables have names.
//!
//! A template picks a variable by number, among those in scope when it is written out. So a rule still compiles after
//! shrinking has removed any of its declarations.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Number,
    Flag,
    Word,
    List,
}

#[derive(Clone, Debug)]
pub enum Template {
    /// Text in which each `$` stands for the next part.
    Fill(&'static str, Vec<Template>),
    /// A variable, or `otherwise` if it is null or none of that sort is in scope.
    Read { sort: Sort, choice: u8, otherwise: &'static str },
    /// The first, unless the rule already throws so many dice that its faces could not all be played.
    IfThrowsRemain(Box<[Template; 2]>),
    /// The first within a loop, and the second elsewhere.
    IfInLoop(Box<[Template; 2]>),
    /// As `Fill`, where `@` stands for `for NAME in LIST` and the parts can read that name.
    OverList { text: &'static str, list: Box<Template>, parts: Vec<Template> },
    /// A `let` or a `value`.
    Declare { keyword: &'static str, sort: Sort, may_be_null: bool, value: Box<Template> },
    /// Sets a variable to `text`, where `@` stands for the variable and `$` for the value.
    Assign { sort: Sort, choice: u8, text: &'static str, value: Box<Template> },
    /// Sets a number or a flag to null.
    SetNull(u8),
    /// Statements with a scope of their own, without braces.
    Block(Vec<Template>),
    /// A loop of up to three turns or, if it is `endless` and throws remain, one that a die ends.
    Repeat { body: Box<Template>, until: Box<Template>, endless: bool },
}

#[derive(Clone)]
struct Variable {
    name: String,
    sort: Sort,
    may_be_null: bool,
    fixed: bool,
}

struct Writer {
    scope: Vec<Variable>,
    /// Consequences, which stay in view after their block.
    values: Vec<Variable>,
    names: usize,
    throws_left: i64,
    loops: usize,
}

/// The text of the rule `it`, with these statements.
pub fn write_rule(statements: Vec<Template>) -> String {
    let given = |name: &str, sort, may_be_null, fixed| Variable { name: name.into(), sort, may_be_null, fixed };
    let scope = vec![
        given("total", Sort::Number, true, false),
        given("success", Sort::Flag, true, false),
        given("rank", Sort::Number, false, true),
    ];
    let body = Writer { scope, values: vec![], names: 0, throws_left: 7, loops: 0 }.write(&Template::Block(statements));
    let inputs = "input rank: number = 2; input several: list of number = [1, 3, 1]";
    format!("rule it \"It\" {{\n{inputs}; outcome = 'fair'\n{body}\n}}")
}

impl Writer {
    fn write(&mut self, template: &Template) -> String {
        match template {
            Template::Fill(text, parts) => self.fill(text, parts),
            &Template::Read { sort, choice, otherwise } => match self.pick(choice, |own| own.sort == sort) {
                Some(own) if own.may_be_null => format!("({} ?? {otherwise})", own.name),
                Some(own) => own.name,
                None => otherwise.into(),
            },
            Template::IfThrowsRemain(both) => {
                let throws = self.may_throw();
                self.write(&both[usize::from(!throws)])
            }
            Template::IfInLoop(both) => self.write(&both[usize::from(self.loops == 0)]),
            Template::OverList { text, list, parts } => {
                let (list, entry) = (self.write(list), Variable { fixed: true, ..self.new_variable(Sort::Number) });
                let text = text.replace('@', &format!("for {} in {list}", entry.name));
                self.scope.push(entry);
                self.loops += 1;
                let written = self.fill(&text, parts);
                self.loops -= 1;
                self.scope.pop();
                written
            }
            &Template::Declare { keyword, sort, may_be_null, ref value } => {
                let (value, own) = (self.write(value), Variable { may_be_null, ..self.new_variable(sort) });
                let line = format!("{keyword} {} = {value}", own.name);
                if keyword == "let" { &mut self.scope } else { &mut self.values }.push(own);
                line
            }
            &Template::Assign { sort, choice, text, ref value } => {
                let value = self.write(value);
                match self.pick(choice, |own| own.sort == sort && !own.fixed) {
                    Some(Variable { name, .. }) => {
                        format!("{name} = {}", text.replace('@', &name).replace('$', &value))
                    }
                    // `total` and `success` are always in scope, so only a word or a list can lack a variable.
                    None if sort == Sort::Word => format!("outcome = {value}"),
                    None => format!("total = sum({value})"),
                }
            }
            &Template::SetNull(choice) => {
                let own = self.pick(choice, |own| own.may_be_null && matches!(own.sort, Sort::Number | Sort::Flag));
                format!("{} = null", own.expect("there is always `total`").name)
            }
            Template::Block(statements) => {
                let outer = self.scope.len();
                let lines: Vec<_> = statements.iter().map(|statement| self.write(statement)).collect();
                self.scope.truncate(outer);
                lines.join("\n")
            }
            Template::Repeat { body, until, endless } => {
                self.loops += 1;
                let (turns, body, until) = (self.new_variable(Sort::Number).name, self.write(body), self.write(until));
                self.loops -= 1;
                if *endless && self.loops == 0 && self.may_throw() {
                    return format!("repeat {{\n{body}\n}} until {until} or roll(d3) > 1");
                }
                format!("let {turns} = 0\nrepeat {{ {turns} += 1\n{body}\n}} until {turns} == 3 or {until}")
            }
        }
    }

    fn fill(&mut self, text: &str, parts: &[Template]) -> String {
        assert_eq!(text.matches('$').count(), parts.len(), "the parts of {text}");
        parts.iter().fold(text.into(), |text, part| text.replacen('$', &self.write(part), 1))
    }

    fn pick(&self, choice: u8, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let known: Vec<_> = self.scope.iter().chain(&self.values).filter(|own| wanted(own)).collect();
        known.get(usize::from(choice) * known.len() / 256).copied().cloned()
    }

    fn new_variable(&mut self, sort: Sort) -> Variable {
        self.names += 1;
        Variable { name: format!("v{}", self.names), sort, may_be_null: false, fixed: false }
    }

    fn may_throw(&mut self) -> bool {
        self.throws_left -= 1 + self.loops as i64;
        self.throws_left >= 0
    }
}
