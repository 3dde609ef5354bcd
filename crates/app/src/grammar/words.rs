//! From text to words, and from words to typed pieces.

use std::ffi::OsString;

use rollbook_campaign::Phrase;
use rollbook_engine::wording::{is_plain, quoted, signed_number};
use rollbook_engine::{Error, ErrorKind, Inputs, Result, Value, refuse};

/// It parts the sides of `odds`, so it stays in its place among their words.
pub(super) const VERSUS: &str = "--versus";

/// A typed line's words, as a shell would give them.
pub fn split(line: &str) -> Result<Vec<String>> {
    // An apostrophe within a word belongs to a name, such as T'skrang, `#` starts no comment, and a backslash is part
    // of a Windows path unless it guards a space or a quote. Each is hidden from the splitter behind a character that
    // is reserved for a program's own use.
    let in_word =
        |at: usize| line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
    let hidden = |(at, letter): (usize, char)| match letter {
        '\'' if in_word(at) => '\u{fdd0}',
        '#' => '\u{fdd1}',
        '\\' if !line[at + 1..].starts_with([' ', '"', '\'']) => '\u{fdd2}',
        '“' | '”' if !line.contains('"') && !line.contains(" '") && !line.starts_with('\'') => '"',
        other => other,
    };
    let Some(words) = shlex::split(&line.char_indices().map(hidden).collect::<String>()) else {
        refuse!(BadInput, "a quote is left open")
    };
    Ok(words
        .iter()
        .map(|word| word.replace('\u{fdd0}', "'").replace('\u{fdd1}', "#").replace('\u{fdd2}', "\\"))
        .collect())
}

/// The command and its options, then `--`, then all other words. Clap would take `-2` or `-1d6` for options, but no
/// option here has one dash except `-h` and `-V`.
pub fn arranged(words: impl IntoIterator<Item = OsString>, grammar: &clap::Command) -> Vec<OsString> {
    let (mut words, mut command) = (words.into_iter().peekable(), grammar);
    let (mut options, mut values) = (Vec::new(), Vec::new());
    while let Some(mut word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let (name, joined) = text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
        let mut known = command.get_arguments().chain(grammar.get_arguments());
        let option = known.find(|option| option.get_long().is_some() && option.get_long() == name.strip_prefix("--"));
        if text == "--" {
            values.extend(&mut words);
        } else if name == VERSUS && option.is_some() {
            values.extend([name].into_iter().chain(joined).map(OsString::from));
        } else if text.starts_with("--") || ["-h", "-V"].contains(&&*text) {
            let awaits_value = joined.is_none() && option.is_some_and(|option| option.get_action().takes_values());
            if let Some(value) = words.next_if(|next| awaits_value && !next.as_encoded_bytes().starts_with(b"--")) {
                word.extend(["=".into(), value]);
            }
            options.push(word);
        } else if command.has_subcommands() {
            command = command.find_subcommand(&word).unwrap_or(command);
            options.push(word);
        } else {
            values.push(word);
        }
    }
    options.extend((!values.is_empty()).then(|| "--".into()));
    [options, values].concat()
}

/// Clap's complaint as one line, with its tip and without its usage.
pub fn refusal(usage: &clap::Error) -> Error {
    let text = usage.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let said: Vec<_> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .filter(|line| !line.is_empty())
        .collect();
    let message: String = said.join(" ").replace(" tip:", ";").chars().filter(|&letter| is_plain(letter)).collect();
    Error::new(ErrorKind::BadInput, message).with_typed_hint("`--help` shows how")
}

pub(super) fn is_vs(word: &str) -> bool {
    word.trim_end_matches('.').eq_ignore_ascii_case("vs")
}

/// `vs grum +2 price=200`. A word by itself is a flag that is set.
pub fn phrase(words: &[String]) -> Result<Phrase> {
    let (mut phrase, mut words) = (Phrase::default(), words.iter());
    while let Some(word) = words.next() {
        match (word.split_once('='), signed_number(word)) {
            (Some((name, value)), _) => phrase.inputs.push(name.trim(), value),
            (_, Some(more)) if !word.starts_with(|first: char| first.is_ascii_digit()) => {
                phrase = phrase.followed_by(&Phrase { modifier: Some(more), ..Phrase::default() });
            }
            (_, Some(number)) => refuse!(
                BadInput,
                "what is {number} for? Write `+{number}` for a bonus, `vs {number}` for the number to beat, \
                or NAME={number}"
            ),
            _ if is_vs(word) => match words.next() {
                Some(names) => phrase.against.push(names.as_str().into()),
                None => refuse!(BadInput, "`vs` needs a name or a number after it"),
            },
            _ => phrase.inputs.push(word, true),
        }
    }
    Ok(phrase)
}

/// Words of the form `name=value`.
pub fn fields(words: &[String]) -> Result<Inputs> {
    let field = |word: &String| match word.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), Value::from(value))),
        None => {
            let word = quoted(word);
            refuse!(BadInput, "{word} has no value; write it as FIELD=VALUE, and put a name with spaces in quotes")
        }
    };
    words.iter().map(field).collect()
}
