//! A check as far as it has been typed or picked, and the line that is read back as the same.

use clap::CommandFactory;
use rollbook_campaign::{Attempt, Manner, Phrase, Visibility, Who};
use rollbook_engine::Error;
use rollbook_engine::wording::{as_typed, signed_number};

use super::requests::{numbered, starts_like_dice};
use super::words::is_vs;
use super::{Command, DiceArgs, Line, command_of, phrase, split};
use crate::{App, Purpose, Seat};

#[derive(Clone, Default)]
pub struct Draft {
    pub purpose: Option<Purpose>,
    pub amends: Option<u64>,
    /// This and the skill are empty until there is one.
    pub who: String,
    pub skill: String,
    pub with: Phrase,
    pub how: Manner,
    pub anew: bool,
    dice: DiceArgs,
    /// Words that mean nothing yet, each with why. They stay in the line.
    pub unread: Vec<(String, Error)>,
    /// All its words but the command and the options.
    pub words: Vec<String>,
}

impl App {
    /// None for a line that is some other command.
    pub(crate) fn draft(&self, line: &str) -> Option<Draft> {
        // A quote that is still open is being typed.
        let words = ["", "'", "\""].iter().find_map(|quote| split(&format!("{line}{quote}")).ok())?;
        if words.is_empty() {
            return Some(Draft::default());
        }
        let grammar = Line::command();
        let (purpose, check) = match command_of(self.with_command(Seat::GameMaster, words.clone(), &grammar), grammar) {
            Ok(Some(Command::Check(check))) if !check.words[0].contains('/') => (None, check),
            Ok(Some(Command::Ask(check))) => (Some(Purpose::Ask), check),
            Ok(Some(Command::Train(check))) => (Some(Purpose::Train), check),
            Ok(Some(Command::Amend { words, anew, dice })) => {
                let (entry, words) = numbered(&words);
                let words = self.whole_names(Seat::GameMaster, words, false);
                return Some(Draft { amends: Some(entry?), anew, dice, ..Draft::default() }.with_words(&words));
            }
            _ => return None,
        };
        let words = self.whole_names(Seat::GameMaster, &check.words, true);
        let is_skill = |word: &&String| !is_vs(word) && !word.contains('=') && signed_number(word).is_none();
        let skill = words.get(1).filter(is_skill).cloned();
        let rest = &words[1 + usize::from(skill.is_some())..];
        let (who, skill, how) = (words[0].clone(), skill.unwrap_or_default(), check.manner.read());
        Some(
            Draft { purpose, who, skill, how, dice: check.dice, words: check.words, ..Draft::default() }
                .with_words(rest),
        )
    }
}

impl Draft {
    fn with_words(mut self, mut words: &[String]) -> Self {
        while let Some(first) = words.first() {
            let (piece, rest) = words.split_at(if is_vs(first) { words.len().min(2) } else { 1 });
            match phrase(piece) {
                Ok(more) => self.with = self.with.followed_by(&more),
                Err(_) if is_vs(first) => {}
                Err(fault) => self.unread.push((first.clone(), fault)),
            }
            words = rest;
        }
        self
    }

    pub fn attempt(&self) -> Attempt {
        Attempt { with: self.with.clone(), how: self.how.clone(), ..Attempt::of(&self.skill) }
    }

    fn options(&self) -> Vec<String> {
        let Manner { subject, visibility, shown, force, whole, wait } = &self.how;
        let flags = [
            (*visibility == Some(Visibility::Open), "--open"),
            (*visibility == Some(Visibility::Blind), "--blind"),
            (*visibility == Some(Visibility::Secret), "--secret"),
            (*shown, "--show"),
            (*force, "--force"),
            (*whole, "--all"),
            (*wait, "--wait"),
            (self.anew, "--anew"),
            (self.dice.hand, "--hand"),
        ];
        let seed = self.dice.seed.map(|seed| seed.to_string());
        let valued = [("--on", subject), ("--dice", &self.dice.dice), ("--seed", &seed)].into_iter().filter_map(
            |(option, value)| {
                value
                    .as_ref()
                    .map(|value| format!("{option}{}{}", if value.starts_with('-') { '=' } else { ' ' }, typed(value)))
            },
        );
        valued.chain(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned())).collect()
    }

    /// It ends where the next word would begin.
    pub fn line(&self) -> String {
        let mut words: Vec<_> = match self.amends {
            Some(entry) => vec![entry.to_string()],
            None => [&self.who, &self.skill].into_iter().filter(|own| !own.is_empty()).map(|own| typed(own)).collect(),
        };
        words.extend(self.with.against.iter().flat_map(|who: &Who| ["vs".to_owned(), typed(&who.to_string())]));
        words.extend(self.with.modifier.map(|modifier| format!("{modifier:+}")));
        for (name, value) in self.with.inputs.iter() {
            words.push(format!(
                "{}={}",
                as_typed(name),
                if value.holds() { "yes".to_owned() } else { typed(&value.to_string()) }
            ));
        }
        words.extend(self.unread.iter().map(|(word, _)| as_typed(word)));
        let is_like_option = |word: &String| {
            word.trim_start_matches(['\'', '"']).starts_with("--") || ["-h", "-V"].contains(&word.as_str())
        };
        let has_dashes = words.iter().any(is_like_option);
        let is_command =
            self.who.eq_ignore_ascii_case("help") || Line::command().find_subcommand(self.who.to_lowercase()).is_some();
        let is_plain = self.who.starts_with(char::is_alphabetic) && !starts_like_dice(&self.who) && !is_command;
        let command = match self.purpose {
            _ if self.amends.is_some() => Some("amend"),
            Some(Purpose::Ask) => Some("ask"),
            Some(Purpose::Train) => Some("train"),
            None => (has_dashes || !is_plain && !self.who.is_empty()).then_some("check"),
        };
        let parts =
            if has_dashes { [self.options(), vec!["--".to_owned()], words] } else { [words, self.options(), vec![]] };
        command.map(str::to_owned).into_iter().chain(parts.concat()).map(|word| word + " ").collect()
    }
}

/// A list with commas needs no quotes.
fn typed(text: &str) -> String {
    if !text.is_empty() && as_typed(&text.replace(',', "")) == text.replace(',', "") {
        text.to_owned()
    } else {
        as_typed(text)
    }
}
