use super::odds::heading;
use super::style::{BAD, GOOD, aligned, section, wrapped};
use super::table::footnotes;
use rollbook_engine::Value;
use rollbook_engine::report::{figure_text, number, setting};
use rollbook_engine::study::{Finding, Goal, Point, Search, Table};
use rollbook_engine::wording::listed;

pub fn search(table: &Table, search: &Search) -> String {
    let input = &search.input;
    let target = if table.is_chance { format!("{}%", number(100.0 * search.target)) } else { number(search.target) };
    let question = match search.goal {
        Goal::Lowest => format!("the lowest {input} that gives at least {target}"),
        Goal::Highest => format!("the highest {input} that gives at least {target}"),
        Goal::Nearest => format!("the {input} that comes nearest to {target}"),
    };
    let body = match &search.findings[..] {
        [only] if only.inputs.is_empty() => answer(search, only, &target),
        several => answers(search, several),
    };
    heading(&table.title, &setting(&table.fixed), &table.notes)
        + &section(&format!("{}: {question}", table.label), &body)
        + &wrapped("  ", &format!("Tried {input} {}.", runs(&search.tried, &search.tried)))
        + &footnotes(table)
}

fn gives(search: &Search, point: &Point) -> String {
    format!("{}={} gives {}", search.input, point.value, figure_text(point.figure))
}

fn closest(search: &Search, finding: &Finding) -> String {
    finding.closest.as_ref().map_or("none has a figure".to_owned(), |own| format!("at best, {}", gives(search, own)))
}

fn answer(search: &Search, finding: &Finding, target: &str) -> String {
    let Some(found) = &finding.found else {
        return format!("  {BAD}No value will do{BAD:#}: {}.\n", closest(search, finding));
    };
    let mut text = format!("  {GOOD}{}{GOOD:#}\n", gives(search, found));
    if search.goal != Goal::Nearest {
        text += &wrapped("  ", &format!("{target} is reached at {}.", runs(&finding.enough, &search.tried)));
    }
    text
}

fn answers(search: &Search, findings: &[Finding]) -> String {
    let header: Vec<_> =
        findings[0].inputs.iter().map(|input| input.0).chain([search.input.as_str()]).map(str::to_owned).collect();
    let row = |finding: &Finding| {
        let answer = match &finding.found {
            Some(found) if search.goal == Goal::Nearest => vec![found.value.to_string(), figure_text(found.figure)],
            Some(found) => {
                let enough = format!("reached at {}", runs(&finding.enough, &search.tried));
                vec![found.value.to_string(), figure_text(found.figure), enough]
            }
            None => vec!["none".to_owned(), String::new(), closest(search, finding)],
        };
        finding.inputs.iter().map(|input| input.1.to_string()).chain(answer).collect()
    };
    let last = header.len() + 1;
    aligned(&std::iter::once(header).chain(findings.iter().map(row)).collect::<Vec<_>>(), |column| column == last)
        + "\n"
}

/// "1 to 4, 6 and 8 to 10". `values` are some of `tried`, in the same order.
fn runs(values: &[Value], tried: &[Value]) -> String {
    let mut rest = tried.iter().enumerate();
    let placed: Vec<_> = values.iter().filter_map(|value| rest.find(|own| own.1 == value)).collect();
    let follows = |one: &(usize, &Value), next: &(usize, &Value)| {
        one.0 + 1 == next.0 && one.1.as_i64().zip(next.1.as_i64()).is_some_and(|(one, next)| one.abs_diff(next) == 1)
    };
    let each = placed.chunk_by(follows).map(|run| match run {
        [first, .., last] => format!("{} to {}", first.1, last.1),
        _ => run[0].1.to_string(),
    });
    listed(each, "and")
}
