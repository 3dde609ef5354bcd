use super::grammar::words_of;
use crate::base::error::Result;
use crate::base::wording::folded;
use crate::campaign::{Campaign, matched, typed};
use crate::compile::Space;
use crate::program::{Input, Kind};

/// Where the line's last word begins, and what it could be: commands, names, skills, inputs and their words.
pub fn complete(campaign: &Campaign, line: &str, grammar: &clap::Command) -> Result<(usize, Vec<String>)> {
    // A quote that is still open holds the last word, spaces and all.
    let after = |at: usize| at + 1;
    let mut spaces = line.rmatch_indices(' ').map(|(at, _)| after(at));
    let whole_word = spaces.find(|&at| words_of(&line[..at], grammar).is_ok()).unwrap_or(0);
    let start = whole_word + line[whole_word..].rfind(['=', ',']).map_or(0, after);
    let words = words_of(&line[..whole_word], grammar).unwrap_or_default();
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !word.starts_with("--")).collect();
    let names = || {
        Ok::<_, crate::Error>(
            campaign.characters()?.iter().map(|one| typed(&one.name)).chain(["party".to_owned()]).collect::<Vec<_>>(),
        )
    };
    let (sheet, field) = (campaign.sheet, line[whole_word..].split_once('=').map(|(name, _)| folded(name, "_")));
    let choices = match (&words[..], field) {
        ([command, ..], _) if line[whole_word..].starts_with("--") => {
            let options = grammar.find_subcommand(command).into_iter().flat_map(clap::Command::get_arguments);
            options.filter_map(|option| Some(format!("--{}", option.get_long()?))).collect()
        }
        ([], _) => {
            names()?.into_iter().chain(grammar.get_subcommands().map(|command| command.get_name().to_owned())).collect()
        }
        (["wait"], _) => ["round", "encounter", "rest", "midnight", "10m", "1h", "1d"].map(str::to_owned).into(),
        (["remember" | "forget"], _) => sheet.memories.keys().map(ToString::to_string).collect(),
        (["remember", memory, keys @ ..], _)
            if sheet.memories.get(*memory).is_some_and(|memory| memory.keys.len() == keys.len()) =>
        {
            words_for(&sheet.memories[*memory].input)
        }
        (["add"], _) => vec![],
        (["add" | "set", _, ..], Some(field)) => {
            sheet.fields.get(field.as_str()).map_or(vec![], |field| words_for(&field.input))
        }
        (["add" | "set", _, ..], None) => sheet.fields.keys().map(|name| format!("{name}=")).collect(),
        ([_] | [.., "vs"] | ["remember" | "forget", ..], _) => names()?,
        (["check" | "odds" | "ask" | "train", who], _) => {
            let actor = campaign.group(who).ok().map(|group| group[0].id);
            let own = actor
                .map(|id| campaign.own_skills(id))
                .transpose()?
                .into_iter()
                .flatten()
                .map(|(.., subject)| subject.to_string());
            campaign.book.contents.names(Space::Rule).map(str::to_owned).chain(own).collect()
        }
        (["check" | "odds" | "ask", who, skill, ..], field) => {
            let rule =
                campaign.group(who).and_then(|group| campaign.skill(&group[0], skill)).ok().map(|(rule, _)| rule);
            match (rule, field.and_then(|field| rule?.input(&field))) {
                (_, Some(input)) if input.by_name.is_some() || *input.kind.entry() == Kind::Character => names()?,
                (_, Some(input)) => words_for(input),
                (Some(rule), None) => ["vs".to_owned()]
                    .into_iter()
                    .chain(rule.describe().inputs.iter().map(|input| format!("{}=", input.name)))
                    .collect(),
                (None, None) => vec![],
            }
        }
        _ => vec![],
    };
    let bare = |word: &str| folded(&matched(word.trim_start_matches(['\'', '"'])), "-");
    let begun = bare(&line[start..]);
    Ok((start, choices.into_iter().filter(|choice| bare(choice).starts_with(&begun)).collect()))
}

fn words_for(input: &Input) -> Vec<String> {
    match input.kind.entry() {
        Kind::Flag => vec!["true".to_owned(), "false".to_owned()],
        Kind::OneOf { choices } => choices.iter().map(ToString::to_string).collect(),
        _ => input.names.iter().map(|name| name.0.to_string()).collect(),
    }
}
