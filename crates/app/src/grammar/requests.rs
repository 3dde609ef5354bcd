//! From a command's words to a typed request.

use rollbook_campaign::{Campaign, LogRange, Manner, Presence, Who};
use rollbook_engine::wording::quoted;
use rollbook_engine::{Expression, Result, refuse};

use super::Drawing;
use super::commands::{Check, Command, DiceArgs, Log, Show};
use super::words::{fields, is_vs, phrase};
use crate::player::{is_me, seated};
use crate::{App, Call, CheckRequest, Request, Seat};

/// A name of more words than this needs its quotes.
const NAME_WORDS: usize = 4;
/// How many entries `log` gives, unless asked for more.
const LATEST: u64 = 20;

/// Whether a word names a rule. `1d6/2` and `floor(8d6/2)` have a slash too, but are dice.
fn is_rule_id(word: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && !name.contains(['(', '{', '%', '!', '+', '*'])
    };
    word.split_once('/').is_some_and(|(book, _)| is_name(book) && Expression::parse(book).is_err())
}

/// Such a word gets notation's own refusal if it is mistyped, which points at the fault.
pub(super) fn starts_like_dice(word: &str) -> bool {
    let has_digit_first =
        word.trim_start_matches(['d', 'D', '-', '−', '+']).starts_with(|first: char| first.is_ascii_digit());
    has_digit_first || word.contains(['(', '{']) || Expression::parse(word).is_ok()
}

/// An entry's number, if the words begin with one, and the rest.
pub(super) fn numbered(words: &[String]) -> (Option<u64>, &[String]) {
    let number = words.first().filter(|first| !first.starts_with('+')).and_then(|first| first.parse().ok());
    (number, &words[usize::from(number.is_some())..])
}

fn each_named(words: Vec<String>) -> Vec<Who> {
    words.into_iter().map(Who::Typed).collect()
}

impl App {
    /// The call that a command stands for, and how it asks for the reply to be drawn.
    pub fn call_for(&self, seat: Seat, command: Command) -> Result<(Call, Drawing)> {
        let (mut dice, mut drawing) = (DiceArgs::default(), Drawing::Usual);
        let mut throwing = |own: DiceArgs, request: Request| {
            dice = own;
            request
        };
        let request = match command {
            Command::Check(check) => throwing(check.dice.clone(), self.check_or_rule(seat, check)?),
            Command::Train(check) => throwing(check.dice.clone(), Request::Train(self.check_of(seat, &check)?)),
            Command::Ask(check) => throwing(check.dice.clone(), Request::Ask(self.check_of(seat, &check)?)),
            Command::Odds(odds) => {
                drawing = odds.drawing();
                Request::Odds(self.odds_request(seat, odds)?)
            }
            Command::Roll { words, log: true, dice } => {
                throwing(dice, Request::RollOpenly { expression: words.join(" ") })
            }
            Command::Roll { words, dice, .. } => throwing(dice, Request::Roll { expression: words.join(" ") }),
            Command::Rules { words } => Request::Rules { words: words.join(" ") },
            Command::Add { name, fields: words, npc, count } => match (fields(&words)?, count) {
                (fields, None) => Request::Add { name, fields, npc },
                (fields, Some(count)) => Request::AddCopies { name, count, fields, npc },
            },
            Command::Group { name, members, .. } => {
                Request::Group { name, members: each_named(self.each_whole(seat, &members)) }
            }
            Command::Set { name, fields: words } if name.eq_ignore_ascii_case("campaign") => {
                Request::Settings { fields: fields(&words)? }
            }
            Command::Set { name, fields: words } => Request::Set { who: Who::Typed(name), fields: fields(&words)? },
            Command::Again { who, all, dice } => {
                throwing(dice, Request::Again { who: who.map(Who::Typed), entry: None, whole: all })
            }
            Command::Stop { who } => Request::Stop { who: who.map(Who::Typed), entry: None },
            Command::Wait { time, no_rest, dice } => {
                throwing(dice, Request::Wait { time: time.concat().parse()?, no_rest })
            }
            Command::Settle { who, force } => {
                Request::Settle { who: (!who.is_empty()).then(|| Who::Typed(who.join(" "))), entry: None, force }
            }
            Command::Give { words, force } => match &self.each_whole(seat, &words)[..] {
                [from, to, amount, field @ ..] => {
                    let (from, to, amount) = (from.as_str().into(), to.as_str().into(), amount.as_str().into());
                    Request::Give { from, to, amount, field: (!field.is_empty()).then(|| field.join(" ")), force }
                }
                _ => refuse!(MissingInput, "say who gives, who gets and how much, as in `give bo ana 15`"),
            },
            Command::Undo { entry } => Request::Undo { entry },
            Command::Redo => Request::Redo { entry: None },
            Command::Amend { words, anew, dice } => match numbered(&words) {
                (Some(number), []) => refuse!(
                    MissingInput,
                    "say what changes, as in `amend {number} +2`, or write `amend +{number}` for a bonus"
                ),
                (entry, words) => {
                    throwing(dice, Request::Amend { entry, with: phrase(&self.whole_names(seat, words, false))?, anew })
                }
            },
            Command::Reroll { words, dice } => match numbered(&words) {
                (_, [_, _, ..]) => {
                    refuse!(BadInput, "`reroll` takes an entry's number and a kind of re-roll, and nothing else")
                }
                (entry, kind) => throwing(dice, Request::Reroll { entry, kind: kind.first().cloned() }),
            },
            Command::Remember { memory, words, time, secret } => Request::Remember {
                memory,
                about: each_named(self.each_whole(seat, &words)),
                time: time.as_deref().map(str::parse).transpose()?,
                secret,
            },
            Command::Note { text, on, secret } => {
                Request::Note { text: text.join(" "), on: on.map(Who::Typed), secret }
            }
            Command::Forget { memory, keys } => {
                Request::Forget { memory, about: each_named(self.each_whole(seat, &keys)) }
            }
            Command::Answer { who, cancel: true, dice } => throwing(dice, Request::withdraw(who.as_str(), None)),
            Command::Answer { who, dice, .. } => throwing(dice, Request::answer(who.as_str(), None)),
            Command::Here { names, unseen, leave } => {
                let presence = (!leave).then_some(if unseen { Presence::Unseen } else { Presence::Seen });
                Request::Here { who: each_named(self.each_whole(seat, &names)), presence }
            }
            Command::Reveal { entry } => Request::Reveal { entry },
            Command::Rename { old, new } if old.eq_ignore_ascii_case("campaign") => {
                Request::NameCampaign { name: new, file: None }
            }
            Command::Rename { old, new } => Request::Rename { who: Who::Typed(old), name: new },
            Command::Remove { name } => Request::Remove { who: Who::Typed(name) },
            Command::Show(Show { fields: true, .. }) => Request::Fields,
            Command::Show(Show { memories: true, .. }) => Request::Memories { most: None },
            Command::Show(Show { name, .. }) if name.is_empty() => Request::Show,
            Command::Show(Show { name, .. }) => Request::Sheets { who: Who::Typed(name.join(" ")) },
            Command::Log(Log { name, recap: true, .. }) => Request::Recap { who: name.map(Who::Typed) },
            Command::Log(Log { name, last, all, full, .. }) => {
                drawing = if full { Drawing::InFull } else { Drawing::Usual };
                let range = if all {
                    LogRange::After(0)
                } else {
                    LogRange::Last { most: last.unwrap_or(LATEST), before: None }
                };
                Request::Log { range, who: name.map(Who::Typed) }
            }
            Command::Luck { name } => Request::Luck { who: name.map_or_else(Who::party, Who::Typed) },
        };
        Ok((Call { dice: dice.read()?, ..request.into() }, drawing))
    }

    /// Asks the campaign about a name. A player knows only their own, so that a guess cannot tell who else is there.
    fn knows_name(&self, seat: Seat, name: &str, test: fn(&Campaign, &str) -> bool) -> bool {
        let known = match seat {
            Seat::GameMaster => self.read(|campaign| Ok(test(campaign, name))),
            Seat::Player(player) => self.read(|campaign| Ok(is_me(name, &seated(campaign, player)?))),
            Seat::Invitation | Seat::Visitor => Ok(false),
        };
        // A campaign that cannot be read says so when the request is run.
        known.unwrap_or(false)
    }

    /// Whether words are dice notation, as opposed to a rule or a character's check.
    pub(super) fn is_dice(&self, seat: Seat, words: &[String]) -> bool {
        let Some(first) = words.first().filter(|first| !is_rule_id(first)) else { return false };
        let is_someone = || self.knows_name(seat, first, |campaign, name| campaign.one(&name.into()).is_ok());
        Expression::parse(&words.join(" ")).is_ok() || starts_like_dice(first) && !is_someone()
    }

    /// The words, with a name that was typed without its quotes made one word: `old grum trading vs gate guard`.
    pub(super) fn whole_names(&self, seat: Seat, mut words: &[String], begins_with_name: bool) -> Vec<String> {
        let mut whole: Vec<String> = Vec::new();
        while !words.is_empty() {
            let takes_name = whole.last().map_or(begins_with_name, |last| is_vs(last));
            let length = if takes_name { self.name_length(seat, words) } else { 1 };
            whole.push(words[..length].join(" "));
            words = &words[length..];
        }
        whole
    }

    /// Words that are all names, some perhaps of several words.
    pub(crate) fn each_whole(&self, seat: Seat, mut words: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        while !words.is_empty() {
            let (name, rest) = words.split_at(self.name_length(seat, words));
            names.push(name.join(" "));
            words = rest;
        }
        names
    }

    /// How many of the words make the name that they begin with.
    fn name_length(&self, seat: Seat, words: &[String]) -> usize {
        let is_known = |own: &Campaign, name: &str| own.is_name_or_group(name).unwrap_or(false);
        let is_name = |&length: &usize| {
            let could_be = words[1..length].iter().all(|word| !is_vs(word) && !word.contains('='));
            could_be && self.knows_name(seat, &words[..length].join(" "), is_known)
        };
        (2..=words.len().min(NAME_WORDS)).rev().find(is_name).unwrap_or(1)
    }

    /// Whether words that are not dice name a rule, as opposed to a character's check.
    pub(super) fn names_rule(&self, words: &[String]) -> bool {
        // With no campaign, `fishing rank=4` more likely lacks its book's name than its campaign.
        words[0].contains('/') || words.get(1).is_none_or(|second| second.contains('=')) && !self.has_campaign()
    }

    pub(super) fn character_check(&self, seat: Seat, words: &[String], how: &Manner) -> Result<CheckRequest> {
        let words = self.whole_names(seat, words, true);
        let [who, skill, rest @ ..] = &words[..] else {
            let who = quoted(&words[0]);
            refuse!(MissingInput, "name a skill after {who}, as in `check ana trading`; a rule is written BOOK/RULE")
        };
        Ok(CheckRequest { with: phrase(rest)?, how: how.clone(), ..CheckRequest::new(who.as_str(), skill) })
    }

    fn check_of(&self, seat: Seat, check: &Check) -> Result<CheckRequest> {
        self.character_check(seat, &check.words, &check.manner.read())
    }

    fn check_or_rule(&self, seat: Seat, check: Check) -> Result<Request> {
        if !self.names_rule(&check.words) {
            return self.check_of(seat, &check).map(Request::Check);
        }
        check.manner.refuse_without_campaign()?;
        Ok(Request::Resolve { rule: check.words[0].clone(), with: phrase(&check.words[1..])?, in_steps: false })
    }
}
