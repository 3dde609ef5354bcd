//! Small pieces of English that messages and explanations share.

use std::fmt::Display;

use crate::value::Value;

/// Users' text as a message quotes it: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    let shown: String =
        text.chars().take(60).map(|letter| if is_plain(letter) { letter } else { '\u{fffd}' }).collect();
    format!("`{shown}{}`", if text.chars().nth(60).is_some() { "…" } else { "" })
}

/// False for what could steer a terminal or turn the direction of a line.
pub fn is_plain(letter: char) -> bool {
    !letter.is_control() && !matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether two names are the same but for letter case and the choice of `-`, `_` or a space.
pub fn same_name(one: &str, other: &str) -> bool {
    let fold = |byte: u8| if matches!(byte, b'-' | b' ') { b'_' } else { byte.to_ascii_lowercase() };
    one.len() == other.len() && (one == other || one.bytes().map(fold).eq(other.bytes().map(fold)))
}

/// A name in lower case, with `joint` between its words.
pub fn folded(name: &str, joint: &str) -> String {
    name.trim().to_lowercase().replace(['-', '_', ' '], joint)
}

pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = folded(&wrong[..wrong.floor_char_boundary(100)], "_");
    let likeness = |name: &str| {
        let name = folded(name, "_");
        let likeness = strsim::normalized_damerau_levenshtein(&wrong, &name);
        let is_part = wrong.len() >= 3 && format!("_{name}").contains(&format!("_{wrong}"));
        // Words that only end alike, such as "edition" and "seduction", are no slip of the fingers.
        let is_rhyme = likeness < 0.75 && name.chars().next() != wrong.chars().next() && wrong.len() > 3;
        if is_part {
            likeness.max(0.6 + likeness / 10.0)
        } else if is_rhyme {
            0.0
        } else {
            likeness
        }
    };
    let scored = known.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.6);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

/// The near miss, or else the choices if they are few enough to read.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if (1..=30).contains(&known.len()) => format!("choose from {}", listed(known, "or")),
        None => String::new(),
    }
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl Display>, last_joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {last_joint} {last}", items.join(", ")) }
}

/// As [`listed`], with those after the first `most` only counted.
pub fn some_of(items: &[String], most: usize, last_joint: &str) -> String {
    let more = (items.len() > most).then(|| counted(items.len() - most, "other"));
    listed(items.iter().take(most).chain(&more), last_joint)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn ordinal(place: usize) -> String {
    const WORDS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    match (WORDS.get(place.wrapping_sub(1)), place % 10, place % 100) {
        (Some(word), ..) => (*word).to_owned(),
        (_, 4.. | 0, _) | (_, _, 11..=13) => format!("{place}th"),
        (_, last, _) => format!("{place}{}", ["st", "nd", "rd"][last - 1]),
    }
}

/// "Guard 12" as "Guard" and 12.
pub fn numbered(name: &str) -> (&str, Option<u32>) {
    name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, Some(number.parse().ok()?)))).unwrap_or((name, None))
}

/// `self-control` as "Self Control".
pub fn titled(name: &str) -> impl Iterator<Item = char> {
    let mut at_start = true;
    name.chars().map(move |letter| {
        let joint = matches!(letter, '-' | '_' | ' ');
        let shown = if at_start { letter.to_ascii_uppercase() } else { letter };
        at_start = joint;
        if joint { ' ' } else { shown }
    })
}

/// `critical-failure` as "Critical failure".
pub fn sentence_case(name: &str) -> String {
    let mut text = name.replace(['-', '_'], " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// `knowledge.old-kaers` as "old kaers knowledge".
pub fn field_in_words(name: &str) -> String {
    name.rsplitn(2, '.').map(|part| part.replace(['_', '-'], " ")).collect::<Vec<_>>().join(" ")
}

/// "social defense 7". A flag that holds is told by its name alone.
pub fn named_value(name: &str, value: &Value) -> String {
    let name = field_in_words(name);
    match value {
        Value::Flag(true) => name,
        Value::Flag(false) => format!("{name}: no"),
        _ => format!("{name} {}", value.in_words()),
    }
}

/// 90 minutes as "1 hour 30 minutes".
pub fn duration(minutes: u64) -> String {
    let parts = [(minutes / 1440, "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
    let shown: Vec<_> = parts.iter().filter(|part| part.0 > 0).map(|&(n, unit)| counted(n as usize, unit)).collect();
    if shown.is_empty() { "no time".to_owned() } else { shown.join(" ") }
}

/// A name as it would be typed in a command.
pub fn as_typed(name: &str) -> String {
    match name {
        _ if name.chars().all(char::is_alphanumeric) => name.to_owned(),
        _ if !name.contains(['\'', '\\']) => shlex::try_quote(name).map_or_else(|_| name.to_owned(), String::from),
        _ if !name.contains(['"', '\\', '$', '`', '!']) => format!("\"{name}\""),
        // The prompt reads no doubled backslash, and within single quotes none is needed.
        _ => format!("'{}'", name.replace('\'', r#"'"'"'"#)),
    }
}

/// Reads `+2`, `-2` or `7`. A printed minus or a dash is a minus too.
pub fn signed_number(word: &str) -> Option<i64> {
    word.replace(['−', '–'], "-").parse().ok()
}

/// Text that stays text, whatever Markdown would make of it.
pub fn markdown_text(text: &str) -> String {
    let escape = |letter: char| "\\`*_[]<>&~|#!".contains(letter).then_some('\\');
    text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
}
