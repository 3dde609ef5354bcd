//! Each limit of `docs/limits.md`, from both sides. On Linux the program runs in 512 MB, with a stack of 2 MB.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{command, run_with_input, shelf};

/// The refusal, if there is one. A crash fails the test.
fn refusal(book: &str, request: &Value) -> Option<String> {
    let shelf = shelf(&[("mine", book.as_bytes())]);
    let mut program = command(&["batch", "--json", "--books", shelf.path().to_str().unwrap()]);
    if cfg!(target_os = "linux") {
        let mut capped = Command::new("/bin/sh");
        capped.args(["-c", "ulimit -v 524288; ulimit -s 2048; exec \"$@\"", "sh"]);
        capped.arg(program.get_program()).args(program.get_args());
        program = capped;
    }
    let ran = run_with_input(program, request.to_string().as_bytes());
    assert!(matches!(ran.status, Some(0 | 2)), "{:.200} {book:.200}: {}", request.to_string(), ran.errors);
    let is_refused = ran.out.starts_with("{\"error\"");
    is_refused.then(|| serde_json::from_str::<Value>(&ran.out).unwrap()["error"]["message"].to_string())
}

fn of_expression(op: &str, text: &str) -> Option<String> {
    refusal("", &json!({"op": op, "expression": text}))
}

fn of_rule(op: &str, declarations: &str, body: &str) -> Option<String> {
    let book = format!("rule it \"It\" {{\n{body}\nfinish 'done'\n}}\n{declarations}");
    refusal(&book, &json!({"op": op, "rule": "mine/it"}))
}

fn assert_refused(refusal: Option<String>, cause: &str, what: &str) {
    assert!(refusal.as_ref().is_some_and(|message| message.contains(cause)), "{what:.200} gives {refusal:?}");
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

type OfSize = fn(usize) -> String;

#[test]
fn an_expression_is_answered_up_to_each_limit_and_refused_past_it() {
    let limits: [(usize, OfSize); 11] = [
        (100_000, |count| format!("{count}d6")),
        (10_000, |times| format!("{times}x d6")),
        (1000, |terms| vec!["d2"; terms].join("+")),
        (1000, |terms| vec!["d1"; terms].join("^")),
        (1000, |terms| "-".repeat(terms - 1) + "d6"),
        (1000, |terms| "d6".to_owned() + &"[label]".repeat(terms - 1)),
        (64, |depth| "(d6+".repeat(depth) + "1" + &")".repeat(depth)),
        (64, |depth| "abs(--------------".repeat(depth) + "d6" + &")".repeat(depth)),
        (100, |members| format!("{{{}}}kh3", vec!["d6"; members].join(","))),
        (100, |modifiers| "200d2".to_owned() + &"dl1".repeat(modifiers)),
        (100_000, |bytes| "d6".to_owned() + &" ".repeat(bytes - 2)),
    ];
    for (limit, text) in limits {
        for op in ["roll", "odds"] {
            assert_eq!(of_expression(op, &text(limit)), None, "{:.60}", text(limit));
            assert_refused(of_expression(op, &text(limit + 1)), &limit.to_string(), &text(limit + 1));
        }
    }
    for (within, past, limit) in
        [("d1000000000", "d1000000001", "1000000000"), ("10x 100000d2", "11x 90910d2", "1000000")]
    {
        assert_eq!(of_expression("roll", within), None);
        assert_refused(of_expression("roll", past), limit, past);
    }
}

#[test]
fn absurd_expressions_are_refused() {
    let nested = "(".repeat(10_000) + "1" + &")".repeat(10_000);
    for text in ["999999999d6", &nested, "(10**18)d6", "d(10**18)", "d1000000000r<=999999999", "(d1000000000!>=2)"] {
        assert_refused(of_expression("roll", text), "at most", text);
    }
}

#[test]
fn odds_past_the_budget_are_refused() {
    let product = ["1d1000"; 6].join("*");
    for text in ["100000d100000", &product, "1d1000000000", "100000d1000kh50000", "100000d6!pkh5000", "10000x d100000"]
    {
        assert_refused(of_expression("odds", text), "than the limit allows", text);
    }
}

#[test]
fn odds_far_beyond_real_play_are_answered() {
    for text in ["10000d6", "10000d6!", "1000d100", "1000d6kh500", "(d100)d100", "d1000*d1000", "d1000000cs>=5"] {
        assert_eq!(of_expression("odds", text), None, "{text}");
    }
}

#[test]
fn a_rule_is_answered_up_to_each_limit_and_refused_past_it() {
    let limits: [(usize, OfSize); 7] = [
        (64, |depth| "if roll(d2) == 1 {\n".repeat(depth - 2) + "total = roll(d2)" + &"}".repeat(depth - 2)),
        (250, |depth| format!("total = roll(d6){}", " + 1".repeat(depth - 3))),
        (200, |inputs| lines(inputs, |n| format!("input i{n}: flag"))),
        (100, |letters| format!("outcome = '{}'", "a".repeat(letters))),
        (4000, |bytes| {
            format!("let half = \"{}\"\nvalue all = \"{{half}}{}\"", "a".repeat(2000), "a".repeat(bytes - 2000))
        }),
        (10_000, |entries| format!("total = sum(1..{entries})")),
        (100_000, |dice| format!("total = roll(50000d2 + {}d2)", dice - 50_000)),
    ];
    for (limit, body) in limits {
        for op in ["check", "odds"] {
            assert_eq!(of_rule(op, "", &body(limit)), None, "{:.60}", body(limit));
            assert_refused(of_rule(op, "", &body(limit + 1)), &limit.to_string(), &body(limit + 1));
        }
    }
}

#[test]
fn a_rule_that_never_ends_or_grows_without_end_is_refused() {
    let long = format!("let long = \"{}\"\n", "a".repeat(3900));
    let bodies = [
        ("repeat { }".into(), "limit"),
        ("total = 0; for a in 1..10000 { for b in 1..10000 { for c in 1..10000 { total += 1 } } }".into(), "limit"),
        ("total = sum(sum(sum(a + b + c for a in 1..10000) for b in 1..10000) for c in 1..10000)".into(), "limit"),
        ("value text = \"ab\"; repeat { text = \"{text}{text}\" }".into(), "4000 bytes"),
        ("total = 2; repeat { total = total * total }".into(), "too large"),
        ("value pool = d6; repeat { pool = pool + pool }".into(), "100000 dice"),
        ("value list = null; repeat { list = [list, list] }".into(), "cannot hold a list"),
        (long.clone() + "value list = [long for each in 1..5000]", "100000 bytes"),
        (long + "let list = [long for each in 1..25]\nvalue text = \"" + &"{list}".repeat(900) + "\"", "at most"),
    ];
    for (body, cause) in bodies {
        ["check", "odds"].iter().for_each(|op| assert_refused(of_rule(op, "", &body), cause, &body));
    }
    let busy = format!("repeat {{ if total == null {{ {} }} }}", "success = true;".repeat(20_000));
    for body in ["repeat { say \"again\" }", "repeat { total = roll(100000d6) }", &busy] {
        assert!(of_rule("check", "", body).is_some(), "{body:.60}");
    }
}

#[test]
fn many_long_lists_do_not_exhaust_memory() {
    let body = lines(5000, |n| format!("let list{n} = 1..10000"));
    assert_refused(of_rule("check", "", &body), "limit", &body);
    assert_eq!(of_rule("odds", "", &body), None);
    let body = "let list = 1..roll(d10000); total = roll(d2) + length(list); value last = list[total]";
    assert_refused(of_rule("odds", "", body), "limit", body);
}

#[test]
fn a_book_that_is_vast_once_spliced_is_refused() {
    let functions =
        |count, body: OfSize| lines(count, |n| format!("fn f{n}(x) {}", body(n + 1))) + &format!("fn f{count}(x) = x");
    let slow_cell = "sum(sum(a for a in 1..1000) for b in 1..1000)";
    let books = [
        (functions(60, |next| format!("= f{next}(x) + f{next}(x)")), "50000 pieces"),
        (functions(50, |next| format!("= max(f{next}(x){})", ", x".repeat(900))), "250 deep"),
        (functions(100, |next| format!("{{ {} let x = f{next}(x); x }}", "let x = x + 1;".repeat(200))), "250 deep"),
        (lines(2000, |n| format!("table t{n} (a, b) {{ 1, t{}[1] }}", n + 1)) + "fn f0(x) = x", "250 deep"),
        (lines(1000, |n| format!("table t{n} (a) {{ {slow_cell} }}")) + "fn f0(x) = x", "2000000 pieces"),
        (lines(7000, |n| format!("fn f{n}(x) = x{}", "+x".repeat(200))), "2000000 pieces"),
    ];
    for (book, cause) in books {
        assert_refused(of_rule("check", &book, "total = f0(roll(d2))"), cause, &book);
    }
}

#[cfg(unix)]
#[test]
fn the_deepest_expressions_are_answered_on_a_stack_as_small_as_windows_gives() {
    for text in ["-".repeat(990) + "d6", vec!["d1"; 1000].join("^"), "d6".to_owned() + &"[label]".repeat(999)] {
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", "ulimit -s 1024; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_rollbook"), "odds", "--", &text]);
        assert_eq!(crate::support::run_with_input(shell, b"").status, Some(0), "{text:.20}");
    }
}

#[test]
fn a_list_in_a_book_may_have_ten_thousand_entries() {
    let total = |entries: usize| {
        let text =
            format!("book \"B\"\nrule a \"A\" {{ total = sum([{}]); succeed 'done' }}", vec!["1"; entries].join(", "));
        let mut library = rollbook::Library::new();
        library.add_book("b", vec![("b/book.rules".into(), text)])?;
        library
            .rule("b/a")?
            .check(&rollbook::Inputs::default(), &mut rollbook::Generator::seeded(0))
            .map(|own| own.total)
    };
    assert_eq!(total(10_000).unwrap(), 10_000.into());
    assert!(total(10_001).unwrap_err().to_string().contains("10000"));
}
