//! What comes with a request, and the forms in which programs send one.

use rollbook_campaign::Phrase;
use rollbook_engine::request::{Topic, one_source_of_dice};
use rollbook_engine::{Error, Operation, Result, refuse};
use serde::{Deserialize, Serialize};

use crate::grammar::Drawing;
use crate::{App, Request, Seat, Side};

const TAP_BYTES: usize = 100;

/// Where a request's faces come from. With none of these given, they are fresh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dice {
    /// Faces thrown by hand, in the order in which they are needed.
    pub faces: Option<Vec<i64>>,
    /// If the faces run out, the reply names the next die instead of refusing.
    pub one_by_one: bool,
    /// The same seed gives the same faces.
    pub seed: Option<u64>,
}

/// A request, with its dice.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub request: Request,
    pub dice: Dice,
    /// Any text of the sender's own. A call that comes again with the same one gets its first answer.
    pub tap: Option<String>,
    /// The campaign that it was made for, as [`Latest`](crate::reply::Latest) gives it. Any other refuses it.
    pub campaign: Option<u64>,
    /// Seconds since 1970. After that it makes no entry.
    pub expires: Option<u64>,
}

impl From<Request> for Call {
    fn from(request: Request) -> Self {
        Self { request, dice: Dice::default(), tap: None, campaign: None, expires: None }
    }
}

/// A line of `rollbook batch`.
impl TryFrom<rollbook_engine::Request> for Call {
    type Error = Error;

    fn try_from(mut line: rollbook_engine::Request) -> Result<Self> {
        let (is_rule, text) = match line.topic()? {
            Topic::Rule(id) => (true, id.to_owned()),
            Topic::Expression(text) => (false, text.to_owned()),
        };
        let with = Phrase { inputs: std::mem::take(&mut line.inputs), ..Phrase::default() };
        let request = match (line.op, is_rule) {
            (Operation::Odds, true) => return Ok(Request::Odds(Side::Rule { rule: text, with }.into()).into()),
            (Operation::Odds, false) => return Ok(Request::Odds(Side::Dice(text).into()).into()),
            (_, true) => Request::Resolve { rule: text, with, in_steps: false },
            (_, false) => Request::Roll { expression: text },
        };
        Ok(Self { dice: Dice { faces: line.dice, one_by_one: false, seed: line.seed }, ..request.into() })
    }
}

impl Call {
    /// Refuses dice that would not be used.
    pub(crate) fn check_dice(&self) -> Result<()> {
        let Dice { faces, seed, .. } = &self.dice;
        let given = faces.as_deref().filter(|faces| !faces.is_empty());
        if !self.request.throws_dice() && (given.is_some() || seed.is_some()) {
            refuse!(BadInput, "this throws no dice, so it takes no faces and no seed; leave them out");
        }
        one_source_of_dice(faces.as_deref(), *seed)
    }
}

/// A call as a page or a bot sends it. It has one of `line`, `words` and `request`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Message {
    /// A command as it would be typed at the prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// The same, a word at a time, with no need for quotes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
    /// Real dice, as far as they have been thrown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faces: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tap: Option<String>,
    /// What to do with a check, in place of what its command says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<Purpose>,
    /// Seconds since 1970. A change that arrives later is refused, so that a lost connection rolls nothing late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<u64>,
}

/// What a check can be for, besides being rolled now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Ask,
    Train,
}

impl From<Request> for Message {
    fn from(request: Request) -> Self {
        Self { request: Some(request), ..Self::default() }
    }
}

impl Message {
    /// A command as it would be typed at the prompt.
    pub fn line(line: &str) -> Self {
        Self { line: Some(line.to_owned()), ..Self::default() }
    }
}

impl App {
    /// The call that a message stands for, and how it asks for the reply to be drawn.
    pub fn understand(&self, seat: Seat, message: Message) -> Result<(Call, Drawing)> {
        let Message { line, words, request, faces, tap, purpose, expires } = message;
        if tap.as_ref().is_some_and(|tap| tap.len() > TAP_BYTES) {
            refuse!(Limit, "a `tap` may be at most {TAP_BYTES} bytes");
        }
        let (mut call, drawing) = match (line, words, request) {
            (Some(line), None, None) => self.read_line(seat, &line)?,
            (None, Some(words), None) => self.read_words(seat, words)?,
            (None, None, Some(request)) => (request.into(), Drawing::default()),
            _ => refuse!(BadInput, "a command has either a `line` or `words`, or else a `request`"),
        };
        match (&call.dice.faces, faces) {
            // A page with "Real dice" ticked sends an empty list, which faces or a seed in the line come before.
            (_, Some(faces)) if faces.is_empty() && call.dice != Dice::default() => {}
            (Some(typed), Some(_)) if !typed.is_empty() => {
                refuse!(BadInput, "the faces are given twice; give them once")
            }
            (_, Some(faces)) => call.dice = Dice { faces: Some(faces), one_by_one: true, ..call.dice },
            (_, None) => {}
        }
        let request = match (purpose, call.request) {
            (None, request) => request,
            (Some(purpose), Request::Check(check) | Request::Ask(check) | Request::Train(check)) => match purpose {
                Purpose::Ask => Request::Ask(check),
                Purpose::Train => Request::Train(check),
            },
            _ => refuse!(BadInput, "name a character and a skill first, as in `ana trading`"),
        };
        Ok((Call { request, dice: call.dice, tap, campaign: None, expires }, drawing))
    }
}
