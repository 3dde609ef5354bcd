//! What a book's author is told of each fault. In `tests/refused` a `###` line begins each faulty book.

use crate::support::{Ran, files, run, shelf};

fn book_test(books: &[(&str, &[u8])]) -> Ran {
    let shelf = shelf(books);
    let folder = shelf.path().to_str().unwrap();
    let ran = run(&["book", "test", folder]);
    Ran { errors: ran.errors.replace(folder, "books").replace('\\', "/"), ..ran }
}

fn message(title: &str, books: &[(&str, &[u8])]) -> String {
    let ran = book_test(books);
    assert_eq!((ran.status, ran.out.as_str()), (Some(2), ""), "{title}: {}", ran.errors);
    format!("### {title}\n{}\n", ran.errors)
}

fn messages(books: &[(&str, String)]) -> String {
    books.iter().map(|(title, text)| message(title, &[("mine", text.as_bytes())])).collect()
}

#[test]
fn each_fault_is_drawn_with_its_place_and_its_mend() {
    for (topic, text) in files("refused", "rules") {
        let books = text.split("### ").skip(1).map(|case| case.split_once('\n').unwrap());
        insta::assert_snapshot!(topic, messages(&books.map(|(title, text)| (title, text.into())).collect::<Vec<_>>()));
    }
}

#[test]
fn what_could_steer_a_terminal_is_refused_and_not_echoed() {
    let drawn = messages(&[
        ("an escape in a text", "rule it \"It\" { say \"\x1b[2Jgone\" }".into()),
        ("an escape in a title", "book \"\x1b]0;title\x07\"".into()),
        ("an escape in prose", "## A \x1b[31mred book.\nbook \"Red\"".into()),
        ("an escape in a comment on the line at fault", "tabel # \x1b[2J".into()),
        ("an escape between statements", "rule it \"It\" { \x1b[2J }".into()),
        ("a change of direction", "rule it \"It\" { say \"\u{202e}won\" }".into()),
        ("a null byte", "rule it \"It\" { total = 1 \0 }".into()),
    ]);
    assert!(drawn.chars().all(|letter| letter == '\n' || !letter.is_control() && letter != '\u{202e}'));
    insta::assert_snapshot!(drawn);
}

#[test]
fn a_book_past_a_limit_is_told_the_limit() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(|n| line(n) + "\n").collect::<String>();
    let rule = |body: String| format!("rule it \"It\" {{\n{body}\n}}");
    let doubling =
        |parts| lines(parts, &|n| format!("part p{} {{ use p{n}; use p{n} }}", n + 1)) + "part p0 { stop }\n";
    let uses = lines(500, &|n| format!("rule r{n} \"R\" {{ use p12; finish 'done' }}"));
    insta::assert_snapshot!(messages(&[
        ("blocks", rule("if true {\n".repeat(64))),
        ("terms", rule(format!("total = {}1", "1 +\n".repeat(1000)))),
        ("a long text", rule(format!("say \"{}\"", "a".repeat(4001)))),
        ("a long name", rule(format!("let {} = 1", "a".repeat(101)))),
        ("inputs", rule(lines(201, &|n| format!("input i{n}: flag")))),
        ("values", rule(lines(201, &|n| format!("value v{n} = 1")))),
        ("arguments", format!("fn many(\n{}) = 1", lines(101, &|n| format!("a{n},")))),
        ("rows", format!("table long (key) {{\n{}}}", lines(10_001, &|n| n.to_string()))),
        ("a chain of functions", lines(300, &|n| format!("fn f{n}() = f{}()", n + 1)) + "fn f300() = 1"),
        ("parts that double", doubling(60)),
        ("many large rules", doubling(12) + &uses),
        ("bytes", "#".repeat(3_000_001)),
    ]));
}

#[test]
fn a_folder_that_is_no_book_is_told_why() {
    let drawn = [
        message("books that extend each other", &[("one", b"extends other"), ("other", b"extends one")]),
        message("a file saved as ANSI", &[("mine", b"book \"Caf\xe9\"")]),
        message("a name that cannot be an id", &[("3rd edition!", b"")]),
        message("an empty folder", &[]),
    ];
    insta::assert_snapshot!(drawn.concat());
}

#[test]
fn a_book_saved_by_notepad_reads_the_same() {
    let book = "## A game.\n##\n## It is small.\nbook \"Small\"\n\ntable doors (door, difficulty) {\n  'oak', 4 # stout\n}\n\
        ## Force a door.\n## Shove it.\nrule it \"It\" {\n  input difficulty: 1.. or doors\n    \"How stout\"\n  total = roll(d6) +\n    1\n  \
        say \"{total} in all\"\n  succeed 'opened' if total >= difficulty\n  fail 'stuck'\n  example difficulty=oak dice 3 => total=4\n}\n";
    let notepad = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let answers = |text: &str| {
        let shelf = shelf(&[("mine", text.as_bytes())]);
        let ask = |words: &[&str]| run(&[words, &["--json", "--books", shelf.path().to_str().unwrap()]].concat());
        let check = ask(&["check", "mine/it", "difficulty=oak", "--dice", "3"]);
        [check, ask(&["rules", "mine/it"]), ask(&["rules"]), book_test(&[("mine", text.as_bytes())])]
    };
    let clean = answers(book);
    assert!(clean.iter().all(|ran| ran.status == Some(0)), "{clean:?}");
    assert_eq!(answers(&notepad(book)), clean);
    for faulty in [book.replace("in all\"", "in all"), book.replace("fail 'stuck'", "fail"), "tabel".into()] {
        assert_eq!(answers(&notepad(&faulty)), answers(&faulty));
    }
}
