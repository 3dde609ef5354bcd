use super::grammar::Command;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::quoted;
use crate::campaign::{Campaign, Cup, Logged};
use crate::{Generator, Inputs};

/// Dice from the seed, or else from the system's entropy.
pub fn fresh_dice(seed: Option<u64>) -> Result<Generator> {
    let mut key = [0; 32];
    match seed {
        Some(seed) => Ok(Generator::seeded(seed)),
        None => match getrandom::fill(&mut key) {
            Ok(()) => Ok(Generator::from_entropy(key)),
            Err(cause) => Err(Error::new(ErrorKind::System, format!("the system gave no randomness: {cause}"))),
        },
    }
}

/// Words of the form `name=value`.
pub fn fields(words: &[String]) -> Result<Inputs> {
    let field = |word: &String| match word.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), crate::Value::from(value))),
        None => refuse!(
            BadInput,
            "{} has no value; write it as FIELD=VALUE, and put a name with spaces in quotes",
            quoted(word)
        ),
    };
    words.iter().map(field).collect()
}

/// An entry's number, if the words begin with one, and the rest.
fn numbered(words: &[String]) -> (Option<u64>, &[String]) {
    let number = words.first().filter(|first| !first.starts_with('+')).and_then(|first| first.parse().ok());
    (number, &words[usize::from(number.is_some())..])
}

pub fn perform(command: &Command, campaign: &mut Campaign, cup: &mut Cup) -> Result<Vec<Logged>> {
    let mut command = command.clone();
    if let Command::Check(check) | Command::Train(check) | Command::Ask(check) = &mut command {
        check.words = campaign.with_whole_names(&check.words)?;
    }
    let entry = match &command {
        Command::Check(check) => return check.attempt().and_then(|(who, attempt)| campaign.check(who, &attempt, cup)),
        Command::Train(check) => return check.attempt().and_then(|(who, attempt)| campaign.train(who, &attempt, cup)),
        Command::Answer { who, cancel, .. } => return campaign.answer(&campaign.group(who)?, *cancel, cup),
        Command::Ask(check) => check.attempt().and_then(|(who, attempt)| campaign.ask(who, &attempt)),
        Command::Add { name, fields: words, npc } => campaign.add(name, *npc, &fields(words)?),
        Command::Set { name, fields: words } => campaign.set(name, &fields(words)?),
        Command::Again { who, all, .. } => campaign.go_on(who.as_deref(), false, *all, cup),
        Command::Stop { who } => campaign.go_on(who.as_deref(), true, false, cup),
        Command::Wait { time } => campaign.wait(time.concat().parse()?),
        Command::Undo { entry } => campaign.undo(*entry),
        Command::Amend { words, anew, .. } => match numbered(words) {
            (Some(number), []) => refuse!(
                MissingInput,
                "say what changes, as in `amend {number} +2`, or write `amend +{number}` for a bonus"
            ),
            (entry, words) => {
                cup.anew = *anew;
                campaign.amend(entry, words, cup)
            }
        },
        Command::Reroll { words, .. } => campaign.reroll(numbered(words).0, numbered(words).1, cup),
        Command::Remember { memory, words, time, secret } => {
            campaign.remember(memory, words, time.as_deref().map(str::parse).transpose()?, *secret)
        }
        Command::Forget { memory, keys } => campaign.forget(memory, keys),
        Command::Reveal { entry } => campaign.reveal(*entry),
        Command::Rename { old, new } => campaign.rename(old, new),
        Command::Remove { name } => campaign.remove(name),
    };
    entry.map(|entry| vec![entry])
}
