//! Replies as text for a terminal.

mod authoring;
mod campaign;
mod comparison;
mod fault;
mod odds;
mod rules;
mod search;
mod style;
mod table;

use std::path::PathBuf;

pub use campaign::{aside, overview};
pub use fault::{complain, note};
use rollbook_app::reply::{BookPage, Found, Started};
use rollbook_app::{Drawing, Reply};
use rollbook_engine::report::setting;
use rollbook_engine::wording::quoted;
pub use rules::welcome;
pub use style::plain;
use style::{BAD, GOOD, STRONG};

/// None for a reply that no command of the terminal asks for. `file` is the campaign's.
pub fn reply(reply: &Reply, drawing: Drawing, file: impl Fn() -> PathBuf) -> Option<String> {
    Some(match reply {
        Reply::Explained(check) => explanation(&check.answer.explanation, check.answer.success, ""),
        Reply::Roll(roll) => explanation(&roll.explanation, roll.success, ""),
        Reply::Odds(one) => odds::odds(&one.title, &one.notes, &one.odds),
        Reply::Table(figures) => table::table(figures),
        Reply::Searched(searched) => search::search(&searched.table, &searched.search),
        Reply::Comparison(all) => {
            odds::heading(&all.names.title, &setting(&all.names.shared), &all.notes)
                + &comparison::comparison(&all.sides(), all.view.unwrap_or_default())
        }
        Reply::Catalog(catalog) => rules::books(&catalog.books),
        Reply::Book(BookPage { book, rules, common_inputs }) => {
            rules::rule_list(&book.title, &book.about, rules) + &rules::common_inputs(common_inputs)
        }
        Reply::Rule(rule) => rules::page(rule),
        Reply::Found(Found { words, within, rules }) => {
            let book = within.as_ref().map_or(String::new(), |book| format!(" of {}", book.title));
            let finding =
                if rules.is_empty() { format!("No rule{book} mentions") } else { format!("Rules{book} that mention") };
            rules::rule_list(&format!("{finding} {}", quoted(words)), &[], rules)
        }
        Reply::Entries(made) => each(&made.entries, "\n\n", campaign::entry),
        Reply::Log(log) => {
            each(&log.entries, "\n", if drawing == Drawing::InFull { campaign::entry } else { campaign::log_line })
        }
        Reply::Overview(all) => overview(all),
        Reply::Sheets(own) => {
            each(&own.sheets, "\n", |sheet| campaign::sheet(sheet, &own.fields).trim_end().to_owned())
        }
        Reply::Fields(fields) => campaign::fields(fields),
        Reply::Memories(memories) => campaign::memories(memories),
        Reply::Luck(luck) => each(luck, "\n", campaign::luck),
        Reply::Started(Started { first: Some(first), .. }) => {
            let next =
                "`rollbook add NAME FIELD=VALUE` adds a character, and `rollbook show --fields` lists the fields.";
            format!("{}\n{}", campaign::entry(first), aside(&format!("It is kept in {}. {next}", file().display())))
        }
        Reply::Markdown(text) => text.markdown.clone(),
        Reply::Source(text) => text.source.clone(),
        Reply::Verdicts(verdicts) => each(&verdicts.books, "", authoring::verdict),
        Reply::BookComparison(all) => authoring::book_comparison(all),
        _ => return None,
    })
}

fn each<T>(things: &[T], between: &str, text: impl Fn(&T) -> String) -> String {
    things.iter().map(text).collect::<Vec<_>>().join(between)
}

/// The title with a label after it, the steps set in, and the result.
fn explanation(lines: &[String], success: Option<bool>, label: &str) -> String {
    let lines: Vec<_> = lines.iter().map(|line| plain(line)).collect();
    let [title, steps @ .., result] = &lines[..] else { return lines.join("\n") };
    let tone = success.map_or(STRONG, |won| if won { GOOD } else { BAD });
    let steps: String = steps.iter().map(|step| format!("  {step}\n")).collect();
    format!("{STRONG}{title}{STRONG:#}{label}\n{steps}{tone}{result}{tone:#}")
}
