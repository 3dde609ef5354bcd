use super::style::{FAINT, STRONG, columns, section, wrapped};
use rollbook_app::reply::BookSummary;
use rollbook_engine::report::takes;
use rollbook_engine::wording::counted;
use rollbook_engine::{Description, InputDescription, Mark, RuleSummary};

pub fn welcome() -> String {
    let start = [
        ("rollbook check earthdawn/fishing rank=4 attribute=6 difficulty=6", "resolve a check"),
        ("rollbook odds earthdawn/fishing rank=4 attribute=6 difficulty=6", "its exact odds"),
        ("rollbook roll 4d6kh3", "roll any dice"),
        ("rollbook rules", "find a rule"),
        ("rollbook new earthdawn", "start a campaign, which looks up and remembers"),
        ("rollbook serve", "or play in a browser"),
        ("rollbook --help", "every command"),
    ];
    let start: String =
        start.iter().map(|(command, does)| format!("  {FAINT}# {does}{FAINT:#}\n  {command}\n")).collect();
    format!("{STRONG}rollbook{STRONG:#}: the rulebook that rolls\n\n{start}")
}

pub fn books(books: &[BookSummary]) -> String {
    let row = |book: &BookSummary| {
        let about = book.about.first().map_or("", String::as_str);
        (book.id.clone(), format!("{}, {}. {about}", book.title, counted(book.rule_count, "rule")))
    };
    let hint =
        "`rollbook rules BOOK` lists a book's rules, `rollbook rules BOOK/RULE` shows one, and any other words search.";
    format!("{STRONG}Books{STRONG:#}\n{}\n{}", columns(&books.iter().map(row).collect::<Vec<_>>()), wrapped("", hint))
}

pub fn rule_list(title: &str, about: &[String], rules: &[RuleSummary]) -> String {
    let about: String = about.iter().map(|paragraph| wrapped("", paragraph) + "\n").collect();
    let current: Vec<_> = rules
        .iter()
        .filter(|rule| rule.retired.is_none())
        .map(|rule| (rule.id.clone(), rule.summary.clone()))
        .collect();
    let replaced = |rule: &RuleSummary| {
        Some((rule.id.clone(), format!("{} Replaced by {}.", rule.summary, rule.retired.as_ref()?)))
    };
    let retired: Vec<_> = rules.iter().filter_map(replaced).collect();
    format!("{STRONG}{title}{STRONG:#}\n{about}{}{}", columns(&current), section("Retired", &columns(&retired)))
}

pub fn common_inputs(inputs: &[InputDescription]) -> String {
    section("Common inputs", &columns(&inputs.iter().map(in_full).collect::<Vec<_>>()))
}

fn in_full(input: &InputDescription) -> (String, String) {
    (input.name.to_string(), format!("{} {FAINT}({}){FAINT:#}", input.help, takes(input)))
}

pub fn page(rule: &Description) -> String {
    let mut text = format!("{STRONG}{}{STRONG:#}  {FAINT}{}{FAINT:#}\n", rule.heading, rule.id);
    text.extend(rule.about.iter().map(|paragraph| wrapped("", paragraph)));
    text.extend(
        rule.retired.iter().map(|by| wrapped("", &format!("The game has retired this rule. It was replaced by {by}."))),
    );
    text += if rule.secret { "The game master rolls it in secret.\n" } else { "" };
    text.extend(rule.house_rules.iter().map(|change| wrapped("House rule: ", change)));

    let (own, common): (Vec<_>, Vec<_>) = rule.inputs.iter().partition(|input| !input.is_brief());
    text += &section("Inputs", &columns(&own.iter().copied().map(in_full).collect::<Vec<_>>()));
    if !common.is_empty() {
        let names: Vec<_> = common.iter().map(|input| input.name.as_str()).collect();
        let book = rule.id.split('/').next().unwrap_or_default();
        let names = format!("{}. {FAINT}`rollbook rules {book}` explains these.{FAINT:#}", names.join(", "));
        text += &wrapped(if own.is_empty() { "\nCommon inputs: " } else { "  Also: " }, &names);
    }
    for input in rule.inputs.iter().filter(|input| !input.names.is_empty()) {
        let names: Vec<_> = input.names.iter().map(|(word, number)| format!("{word}\u{a0}{number}")).collect();
        text +=
            &section(&format!("Words for {}", input.name), &wrapped("  ", &names.join(", ")).replace('\u{a0}', " "));
    }

    let values: Vec<_> = rule.values.iter().map(|value| value.name.as_str()).collect();
    let gives = [("outcome", rule.outcomes.join(", ")), ("values", values.join(", "))];
    let gives: Vec<_> =
        gives.into_iter().filter(|row| !row.1.is_empty()).map(|(name, text)| (name.to_owned(), text)).collect();
    text += &section("Answer", &columns(&gives));

    let marks = |common: bool| rule.marks.iter().filter(|mark| mark.common == common).map(mark).collect::<String>();
    text += &section("Not the game's own", &marks(false));
    text += &section("Not the game's own, and shared with other rules", &marks(true));
    text + &section("Example", &format!("  rollbook check {} {}", rule.id, rule.example.join(" ")))
}

fn mark(mark: &Mark) -> String {
    let reason = mark
        .reason
        .as_ref()
        .filter(|_| !mark.common)
        .map_or(String::new(), |reason| format!(" {FAINT}{reason}{FAINT:#}"));
    wrapped(&format!("  {:<9} ", mark.kind.title()), &format!("{}{reason}", mark.text))
}
