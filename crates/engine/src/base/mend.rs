use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wording::as_typed;

/// A way past a refusal. A terminal prints it as words, and a page draws it as a button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "mend", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Mend {
    /// Ask again with this input.
    GiveInput {
        /// The input's name.
        input: String,
        /// Values that it would take.
        examples: Vec<String>,
    },
    /// Fill in a field of a character's sheet.
    SetField {
        /// The character's number.
        character: u32,
        /// The character's name.
        name: String,
        /// The field's name.
        field: String,
        /// A value that it would take.
        example: String,
    },
    /// Ask again with a target or a number to beat.
    NameTarget,
    /// Ask again, and name the thing or topic.
    NameSubject,
    /// Let time pass, since the clock does by itself what was asked for.
    PassTime {
        /// How long, as `wait` takes it.
        time: String,
    },
    /// Let time pass.
    Wait {
        /// How long, as `wait` takes it.
        time: String,
        /// When the wait would end, such as "at midnight".
        until: String,
    },
    /// Forget the memory that stands in the way.
    Forget {
        /// The memory's name.
        memory: String,
        /// Its keys, as `forget` takes them.
        keys: Vec<String>,
    },
    /// Ask again, and overrule the game's limit.
    Force,
    /// Ask again, and throw new dice where the old ones no longer fit.
    RollAnew,
    /// Take back a later entry first.
    Undo {
        /// The entry's number.
        entry: u64,
    },
    /// Import the file again, and say how its text is encoded.
    NameEncoding {
        /// The encoding that such a file most often has.
        likeliest: String,
    },
    /// Look at the campaign that is open now, which is not the one that the request was made for.
    Reload,
    /// Use the table that is running already.
    OpenTable {
        /// The game master's link to it.
        link: String,
        /// The same without its secret. It is empty while that table is starting.
        address: String,
    },
    /// Go on with a character's paused procedure, or stop it.
    EndProcedure {
        /// The character's number.
        character: u32,
    },
}

/// Mends as a terminal offers them.
pub(super) fn in_words(mends: &[Mend]) -> String {
    let words = |(place, mend): (usize, &Mend)| match mend {
        Mend::GiveInput { input, examples } => {
            let examples: Vec<_> = examples.iter().map(|example| format!("{input}={example}")).collect();
            format!("{} {}", if place == 0 { "give it, as in" } else { "give this check" }, examples.join(" or "))
        }
        Mend::SetField { name, field, example, .. } => {
            format!("give it with `set {} {field}={example}`", as_typed(name))
        }
        Mend::NameTarget => "say who or what it is against, as `vs NAME` or `vs 6`".to_owned(),
        Mend::NameSubject if mends.contains(&Mend::Force) => "`--on` names another matter".to_owned(),
        Mend::NameSubject => "give it with `--on NAME`".to_owned(),
        Mend::PassTime { time } => format!("`wait {time}` gives it"),
        Mend::Wait { until, .. } => format!("it is free again {until}"),
        Mend::Forget { memory, keys } => {
            format!(
                "`forget {memory}{}` lifts it",
                String::from_iter(keys.iter().map(|key| format!(" {}", as_typed(key))))
            )
        }
        Mend::Force => "`--force` overrules".to_owned(),
        Mend::NameEncoding { likeliest } => format!(
            "save it as CSV UTF-8, or name its encoding, likeliest `--encoding {likeliest}` (from a Mac, `macintosh`)"
        ),
        Mend::Reload => "load the page again".to_owned(),
        Mend::OpenTable { link, .. } => format!("open that table at {link}, or stop it first"),
        Mend::RollAnew => "add `--anew` for a new roll".to_owned(),
        Mend::Undo { .. } => "undo that one first".to_owned(),
        Mend::EndProcedure { .. } => "go on with `again`, or end it with `stop`".to_owned(),
    };
    mends.iter().enumerate().map(words).collect::<Vec<_>>().join(", or ")
}
