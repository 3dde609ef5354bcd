use super::style::{BAD, FAINT, GOOD, STRONG, columns, plain, section, wrapped};
use rollbook_app::Visibility;
use rollbook_app::reply::{
    DieLuck, FieldDescription, Fields, GroupView, Logged, LoggedCheck, Luck, MemoryDescription, Overview, Remembered,
    SheetView,
};
use rollbook_engine::report::{number, percent, takes};
use rollbook_engine::wording::{counted, listed, named_value, sentence_case};

/// A wait with more rolls than this tells each in one line.
const ROLLS_IN_FULL: usize = 2;

pub fn aside(text: &str) -> String {
    format!("{FAINT}{}{FAINT:#}", wrapped("", text).trim_end())
}

/// ", secret, thrown by hand"
fn tags(entry: &Logged) -> String {
    let check = entry.check.as_ref();
    let tags = [
        (entry.undone, "undone"),
        (check.is_some_and(|check| check.visibility == Visibility::Secret), "secret"),
        (check.is_some_and(|check| check.visibility == Visibility::Blind), "blind"),
        (check.is_some_and(|check| check.forced), "forced"),
        (check.is_some_and(|check| check.by_hand), "thrown by hand"),
    ];
    tags.iter().filter(|tag| tag.0).map(|tag| format!(", {}", tag.1)).collect()
}

pub fn entry(entry: &Logged) -> String {
    let label = format!("  {FAINT}[entry {}{}]{FAINT:#}", entry.entry, tags(entry));
    let Some(check) = &entry.check else {
        let (first, rest) = entry.lines.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
        let rest = rest.iter().map(|line| format!("\n  {}", plain(line)));
        let roll = |roll| if entry.rolls.len() > ROLLS_IN_FULL { in_brief(roll) } else { self::check(roll, "") };
        let rolls = entry.rolls.iter().map(|own| format!("\n{}", roll(own)).replace('\n', "\n  "));
        return format!("{STRONG}{}{STRONG:#}{label}{}", plain(first), rest.chain(rolls).collect::<String>());
    };
    let mut text = self::check(check, &label);
    if check.paused && !entry.undone {
        // An explosion's tail is always cut, so the chance is never exact to the last digit.
        let chance = check
            .chance
            .map_or(String::new(), |chance| format!(" ({} to succeed)", percent(chance, f64::MIN_POSITIVE)));
        text += &format!("\n  `again`{chance} or `stop`?");
    }
    text
}

fn check(check: &LoggedCheck, label: &str) -> String {
    let kept = check.kept.iter().map(|line| format!("\n  {FAINT}{}{FAINT:#}", plain(line)));
    super::explanation(&check.answer.explanation, check.answer.success, label) + &kept.collect::<String>()
}

fn in_brief(check: &LoggedCheck) -> String {
    let total = if check.answer.total.is_null() { String::new() } else { format!(" ({})", check.answer.total) };
    plain(&format!("{}{total}. {}", check.explanation.title, check.explanation.result()))
}

pub fn log_line(entry: &Logged) -> String {
    let (title, result, tone) = match entry.check.as_ref().map(|check| &check.answer) {
        Some(answer) => {
            let total = if answer.total.is_null() { String::new() } else { format!(" ({})", answer.total) };
            let [title, result] =
                [answer.explanation.first(), answer.explanation.last()].map(|line| line.cloned().unwrap_or_default());
            (title + &total, result, answer.success.map_or(STRONG, |won| if won { GOOD } else { BAD }))
        }
        None => {
            let more = if entry.lines.len() > 5 {
                vec![counted(entry.lines.len() - 1, "change")]
            } else {
                entry.lines.get(1..).unwrap_or_default().to_vec()
            };
            (entry.lines.first().cloned().unwrap_or_default(), more.join("; "), anstyle::Style::new())
        }
    };
    let (title, tone) = if entry.undone { (format!("[undone] {title}"), FAINT) } else { (title, tone) };
    let stop = if result.is_empty() { "" } else { ". " };
    format!(
        "{FAINT}{:>4}  {}{}{FAINT:#}  {}{stop}{tone}{}{tone:#}",
        entry.entry,
        entry.clock,
        tags(entry).replace(", undone", ""),
        plain(&title),
        plain(&result)
    )
}

pub fn memories(memories: &[Remembered]) -> String {
    if memories.is_empty() { "Nothing is remembered yet.".to_owned() } else { lines(memories) }
}

fn lines(memories: &[Remembered]) -> String {
    set_in(memories.iter().map(|memory| &memory.text))
}

fn set_in<'l>(lines: impl IntoIterator<Item = &'l String>) -> String {
    lines.into_iter().map(|line| wrapped("  ", &plain(line))).collect()
}

pub fn overview(overview: &Overview) -> String {
    let names = |npc: bool| {
        let names: Vec<_> =
            overview.characters.iter().filter(|one| one.npc == npc).map(|one| plain(&one.name)).collect();
        if names.is_empty() { String::new() } else { wrapped("  ", &names.join(", ")) }
    };
    let settings: Vec<_> = overview.settings.iter().map(|(name, value)| named_value(name, value)).collect();
    let more = if overview.has_more { aside("  `show --memories` lists the rest.") + "\n" } else { String::new() };
    let waiting: String = overview.paused.iter().map(|entry| log_line(entry) + "\n").collect();
    let asked =
        overview.asked.iter().map(|roll| wrapped("  ", &plain(&format!("{}: {}", roll.of.name, roll.check)))).collect();
    let group = |own: &GroupView| wrapped("  ", &plain(&format!("{}: {}", own.name, own.members.join(", "))));
    let sections = [
        ("Waiting for `again` or `stop`", waiting),
        ("Asked of players", asked),
        ("To `settle`", set_in(overview.offers.iter().map(|offer| &offer.text))),
        ("Conditions", set_in(&overview.conditions)),
        ("Next on the clock", set_in(&overview.coming) + &lines(&overview.timers)),
        ("Remembered", lines(&overview.lasting) + &more),
        ("Here", set_in(Some(&overview.here.join(", ")).filter(|here| !here.is_empty()))),
        ("Party", names(false)),
        ("NPCs", names(true)),
        ("Groups", overview.groups.iter().map(group).collect()),
    ];
    let settings =
        if settings.is_empty() { String::new() } else { format!("  {FAINT}{}{FAINT:#}", settings.join(", ")) };
    let game = if overview.name == overview.title { String::new() } else { format!(" ({})", overview.title) };
    let heading = format!("{STRONG}{}{STRONG:#}{game}, {}{settings}\n", plain(&overview.name), overview.clock);
    sections.iter().fold(heading, |text, (title, body)| text + &section(title, body))
}

/// Defaults are left out, except those that follow from other fields.
pub fn sheet(view: &SheetView, fields: &Fields) -> String {
    let mut rows: Vec<(String, String)> = Vec::new();
    for (name, value) in view.sheet.iter() {
        let Some(field) = fields.fields.iter().find(|field| name.split('.').next() == Some(&field.input.name)) else {
            continue;
        };
        if view.set.iter().any(|set| set == name) || view.follows(name, fields) {
            let shown = plain(&named_value(name, value));
            match rows.last_mut().filter(|row| row.0 == field.group) {
                Some(row) => row.1 += &format!(", {shown}"),
                None => rows.push((field.group.to_string(), shown)),
            }
        }
    }
    let heading = format!("{STRONG}{}{STRONG:#}{}\n", plain(&view.name), if view.npc { " (NPC)" } else { "" });
    let bearing = set_in(&view.conditions) + &lines(&view.remembered) + &set_in(&view.coming);
    let gap = if bearing.is_empty() || rows.is_empty() { "" } else { "\n" };
    heading + &bearing + gap + &columns(&rows)
}

pub fn fields(fields: &Fields) -> String {
    let mut text = String::new();
    for group in fields.fields.chunk_by(|one, other| one.group == other.group) {
        let alike = group.chunk_by(|one, other| {
            (takes(&one.input), &one.input.help, one.per_subject)
                == (takes(&other.input), &other.input.help, other.per_subject)
        });
        let line = |fields: &[FieldDescription]| {
            let names = fields
                .iter()
                .map(|field| format!("{}{}", field.input.name, if field.per_subject { ".SUBJECT" } else { "" }));
            let (input, names) = (&fields[0].input, listed(names, "and"));
            let help = if input.help.is_empty() { String::new() } else { format!("{}; ", input.help) };
            wrapped("  ", &format!("{names} {FAINT}({help}{}){FAINT:#}", takes(input).replace("; required", "")))
        };
        text += &section(&group[0].group, &alike.map(line).collect::<String>());
    }
    let memory = |memory: &MemoryDescription| {
        (
            format!("{} {}", memory.input.name, memory.keys.join(" ").to_uppercase()),
            takes(&memory.input).replace("; required", ""),
        )
    };
    text += &section(
        "Memories, for `remember` and `forget`",
        &columns(&fields.memories.iter().map(memory).collect::<Vec<_>>()),
    );
    let settings: Vec<_> = fields
        .settings
        .iter()
        .map(|input| (input.name.to_string(), format!("{} ({})", input.help, takes(input))))
        .collect();
    (text + &section("Settings, for `set campaign`", &columns(&settings))).trim_start().to_owned()
}

pub fn luck(luck: &Luck) -> String {
    let by = luck.deviations.map_or(String::new(), |deviations| format!(" ({deviations:+.1} deviations)"));
    let row = |die: &DieLuck| {
        let faces: Vec<_> = die.faces.iter().map(|(face, count)| format!("{face}×{count}")).collect();
        let (mean, fair, each) = (number(die.mean), number(die.expected_mean), number(die.expected_each));
        (
            format!("d{}", die.sides),
            format!(
                "{} thrown, mean {mean} against {fair}. Faces, each expected {each} times: {}",
                die.thrown,
                faces.join(" ")
            ),
        )
    };
    format!(
        "{STRONG}{}{STRONG:#}: {}{by}\n{}",
        plain(&luck.name),
        sentence_case(luck.verdict()).to_lowercase(),
        columns(&luck.dice.iter().map(row).collect::<Vec<_>>())
    )
}
