//! A whole book's reference, in Markdown.

use indexmap::{IndexMap, IndexSet};

use crate::report::takes;
use crate::wording::{listed, markdown_text};
use crate::{Book, Description, InputDescription, Kind, Mark, Result};

/// A mark or a list of words that this many rules have is given once for the book.
const MANY: usize = 10;

/// What is said once for the whole book.
struct Shared {
    inputs: Vec<InputDescription>,
    marks: IndexSet<String>,
    lists: IndexSet<String>,
}

fn frequent(texts: impl Iterator<Item = String>) -> IndexSet<String> {
    let mut counts = IndexMap::<String, usize>::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts.into_iter().filter(|text| text.1 >= MANY).map(|text| text.0).collect()
}

pub fn markdown(book: &Book) -> Result<String> {
    let describe = |id: &str| book.rule(&id[book.id().len() + 1..]).map(|rule| rule.describe());
    let rules = book.summaries().iter().map(|summary| describe(&summary.id)).collect::<Result<Vec<_>>>()?;
    let marks = || rules.iter().flat_map(|rule| &rule.marks);
    let own_inputs = rules.iter().flat_map(|rule| &rule.inputs).filter(|own| !own.is_brief());
    let shared = Shared {
        inputs: book.common_inputs()?,
        marks: marks().filter(|own| own.common).map(mark).chain(frequent(marks().map(mark))).collect(),
        lists: frequent(own_inputs.filter_map(long_list)),
    };
    let mut blocks = vec![
        format!("# {}: rules reference", prose(book.title())),
        format!("Made from the book by `rollbook book reference {}`.", book.id()),
    ];
    blocks.extend(book.about().iter().map(|paragraph| prose(paragraph)));
    let mut section = |title: &str, body: Vec<String>| {
        blocks.extend((!body.is_empty()).then(|| format!("## {title}\n\n{}", body.join("\n"))));
    };
    section("Common inputs", shared.inputs.iter().map(|own| input(own, &shared)).collect());
    section("Lists", (1..).zip(&shared.lists).map(|(number, list)| format!("{number}. {}", prose(list))).collect());
    section("Not the game's own, and shared by many rules", shared.marks.iter().cloned().collect());
    for (title, retired) in [("Rules", false), ("Retired rules", true)] {
        let listed = rules.iter().filter(|rule| rule.retired.is_some() == retired);
        section(title, listed.map(|rule| entry(rule, &shared)).collect());
    }
    Ok(blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n"))
}

fn entry(rule: &Description, shared: &Shared) -> String {
    let mut about: Vec<_> = rule.about.clone();
    about.extend(rule.retired.iter().map(|by| format!("Replaced by {by}.")));
    about.extend(rule.secret.then(|| "The game master rolls it in secret.".to_owned()));
    about.extend(rule.house_rules.iter().map(|change| format!("House rule: {change}.")));
    about.push(format!("`{}`", format!("rollbook check {} {}", rule.id, rule.example.join(" ")).trim_end()));

    let mut lines: Vec<_> = rule.inputs.iter().filter(|own| !own.is_brief()).map(|own| input(own, shared)).collect();
    let values: Vec<_> = rule.values.iter().map(|value| value.name.as_str()).collect();
    let lists = [
        ("Common inputs", common_inputs(rule, &shared.inputs)),
        ("Outcomes", rule.outcomes.join(", ")),
        ("Values", values.join(", ")),
    ];
    let lists = lists.iter().filter(|list| !list.1.is_empty());
    lines.extend(lists.map(|(title, list)| format!("- *{title}:* {}", prose(list))));
    lines.extend(rule.marks.iter().map(mark).filter(|own| !shared.marks.contains(own)));

    let about: String = about.iter().map(|paragraph| prose(paragraph) + "\n\n").collect();
    format!("### {}\n\n{about}{}\n", prose(&rule.title), lines.join("\n"))
}

/// The common inputs that a rule takes, in the fewest words, with any defaults of its own.
fn common_inputs(rule: &Description, common: &[InputDescription]) -> String {
    let own = |shared: &InputDescription| rule.inputs.iter().find(|own| own.name == shared.name);
    let taken: Vec<_> = rule.inputs.iter().filter(|own| own.is_brief()).map(|own| own.name.as_str()).collect();
    let lacked: Vec<_> = common.iter().filter(|shared| own(shared).is_none()).map(|own| own.name.as_str()).collect();
    let names = match lacked.len() {
        count if count >= taken.len() => taken.join(", "),
        0 => "all".to_owned(),
        _ => format!("all but {}", lacked.join(", ")),
    };
    let defaults = common.iter().filter(|shared| shared.default.is_none()).filter_map(own).filter(|own| own.is_brief());
    names
        + &defaults
            .filter_map(|own| Some(format!("; {} defaults to {}", own.name, own.default.as_ref()?)))
            .collect::<String>()
}

fn named_numbers(input: &InputDescription) -> Option<String> {
    let words: Vec<_> = input.names.iter().map(|(word, number)| format!("{word} {number}")).collect();
    (!words.is_empty()).then(|| words.join(", "))
}

fn long_list(input: &InputDescription) -> Option<String> {
    let list =
        if let Kind::OneOf { choices } = &input.kind { Some(listed(choices, "or")) } else { named_numbers(input) };
    list.filter(|list| list.len() > 50)
}

fn input(input: &InputDescription, shared: &Shared) -> String {
    let words = named_numbers(input).map_or(String::new(), |words| format!(". Words: {words}"));
    let line = format!("- {}", prose(&format!("`{}`: {} ({}){words}", input.name, input.help, takes(input))));
    match long_list(input).and_then(|list| shared.lists.get_full(&list)) {
        Some((place, list)) => line.replace(&prose(list), &format!("[list {}](#lists)", place + 1)),
        None => line,
    }
}

fn mark(mark: &Mark) -> String {
    let text = format!("{} {}", mark.text, mark.reason.as_deref().unwrap_or_default());
    format!("- *{}:* {}", mark.kind.title(), prose(text.trim_end()))
}

/// A book's text stays text. Only what it puts between backticks is set as code.
fn prose(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    let is_code = |place: usize| place % 2 == 1 && place + 1 < pieces.len() && !pieces[place].is_empty();
    let piece =
        |(place, piece): (usize, &&str)| if is_code(place) { format!("`{piece}`") } else { markdown_text(piece) };
    pieces.iter().enumerate().map(piece).collect()
}
