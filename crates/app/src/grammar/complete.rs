use clap::CommandFactory;
use rollbook_campaign::{Attempt, Campaign, Who, matched};
use rollbook_engine::program::Input;
use rollbook_engine::wording::{as_typed, folded};
use rollbook_engine::{Kind, Result};

use super::{Line, split};
use crate::reply::Completions;

/// What the line's last word could be: commands, names, skills, inputs and their words.
pub(crate) fn complete(campaign: &Campaign, line: &str) -> Result<Completions> {
    let grammar = Line::command();
    // A quote that is still open holds the last word, spaces and all.
    let after = |at: usize| at + 1;
    let mut spaces = line.rmatch_indices(' ').map(|(at, _)| after(at));
    let whole_word = spaces.find(|&at| split(&line[..at]).is_ok()).unwrap_or(0);
    let start = whole_word + line[whole_word..].rfind(['=', ',']).map_or(0, after);
    let mut words = split(&line[..whole_word]).unwrap_or_default();
    match words.first().map(|first| first.to_lowercase()) {
        Some(first) if grammar.find_subcommand(&first).is_some() => words[0] = first,
        Some(_) => words.insert(0, "check".to_owned()),
        None => {}
    }
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !word.starts_with("--")).collect();
    let names = || -> Result<Vec<String>> {
        let groups = campaign.named_groups()?.into_iter().map(|group| group.name).chain([Who::party().to_string()]);
        Ok(campaign.characters()?.into_iter().map(|one| one.name).chain(groups).map(|name| as_typed(&name)).collect())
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
        (["wait"], _) => {
            ["round", "encounter", "rest", "morning", "evening", "midnight", "tomorrow", "10m", "1h", "1d"]
                .map(str::to_owned)
                .into()
        }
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
        ([_] | [.., "vs"] | ["give", _] | ["remember" | "forget" | "group" | "here", ..], _) => names()?,
        (["check" | "odds" | "ask" | "train", who], _) => {
            let actor = campaign.group(&(*who).into()).ok().map(|group| group[0].id);
            let own = actor
                .map(|id| campaign.own_skills(id))
                .transpose()?
                .into_iter()
                .flatten()
                .map(|own| own.subject.to_string());
            let words = campaign.book.words()?.into_iter().filter(|word| campaign.book.title_of(word).is_none());
            campaign.book.rule_names().map(str::to_owned).chain(own).chain(words.map(String::from)).collect()
        }
        (["check" | "odds" | "ask", who, skill, ..], field) => {
            let rule = campaign
                .group(&(*who).into())
                .and_then(|group| campaign.meant(&group[0], &Attempt::of(skill), false))
                .ok()
                .map(|meant| meant.rule);
            match (rule, field.and_then(|field| rule?.input(&field))) {
                (_, Some(input)) if input.takes_characters() => names()?,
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
    let completions = choices.into_iter().filter(|choice| bare(choice).starts_with(&begun)).collect();
    Ok(Completions { kept: line[..start].to_owned(), completions })
}

fn words_for(input: &Input) -> Vec<String> {
    match input.kind.entry() {
        Kind::Flag => vec!["true".to_owned(), "false".to_owned()],
        Kind::OneOf { choices } => choices.iter().map(ToString::to_string).collect(),
        _ => input.names.iter().map(|name| name.0.to_string()).collect(),
    }
}
