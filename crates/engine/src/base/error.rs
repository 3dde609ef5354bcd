use std::fmt;

use super::mend::{self, Mend};
use super::source::{Place, Span};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was not answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// No such book, rule, input, word or character.
    UnknownName,
    /// Something that the request needs was not given.
    MissingInput,
    /// An input has the wrong form, is out of range, or clashes with another.
    BadInput,
    /// The game does not allow this attempt.
    Forbidden,
    /// The faces given by hand ran out.
    FaceOwed,
    /// Too many faces were given by hand, or one that its die lacks.
    BadFace,
    /// A fault in dice notation or in a rule file.
    Syntax,
    /// Division by zero, overflow, or a value that is not there.
    Arithmetic,
    /// The request is past one of the stated limits.
    Limit,
    /// A file or the system failed. Every other kind is a refusal of the input.
    System,
}

/// A refusal or a failure. It displays as one line that names the cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Detail>);

#[derive(Clone, Debug, PartialEq)]
struct Detail {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    /// The hint says what to type.
    hint_is_typed: bool,
    /// Players may hear the cause.
    is_open: bool,
    span: Option<Span>,
    place: Option<Place>,
    inputs: Vec<String>,
    mends: Vec<Mend>,
}

impl Error {
    /// An error of the given kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (message, (hint, hint_is_typed, is_open, span, place, inputs, mends)) =
            (message.into(), Default::default());
        Self(Box::new(Detail { kind, message, hint, hint_is_typed, is_open, span, place, inputs, mends }))
    }

    #[cold]
    pub(crate) fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, message).at(span)
    }

    /// Advice in words, such as a near miss.
    #[doc(hidden)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into()).filter(|hint| !hint.is_empty());
        self.0.hint_is_typed = false;
        self.0.mends.clear();
        self
    }

    /// Advice on what to type, which a page leaves out.
    #[doc(hidden)]
    pub fn with_typed_hint(self, hint: impl Into<String>) -> Self {
        let mut hinted = self.with_hint(hint);
        hinted.0.hint_is_typed = true;
        hinted
    }

    /// Says whether the cause tells of nothing hidden. Unless this is said, it may.
    #[doc(hidden)]
    pub fn open_if(mut self, is_open: bool) -> Self {
        self.0.is_open = is_open;
        self
    }

    #[doc(hidden)]
    pub fn is_open(&self) -> bool {
        self.0.is_open
    }

    /// As it displays, less any advice on what to type.
    #[doc(hidden)]
    pub fn for_page(&self) -> String {
        if self.0.hint_is_typed { self.clone().with_hint("") } else { self.clone() }.to_string()
    }

    /// The mends take the hint's place, which then gives them in words.
    #[doc(hidden)]
    pub fn with_mends(self, mends: Vec<Mend>) -> Self {
        let mut mended = self.with_typed_hint(mend::in_words(&mends));
        mended.0.mends = mends;
        mended
    }

    /// Puts where it happened before the cause.
    #[doc(hidden)]
    pub fn within(mut self, place: &str) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Adds words to the end of the cause.
    #[doc(hidden)]
    pub fn and(mut self, more: &str) -> Self {
        self.0.message.push_str(more);
        self
    }

    #[doc(hidden)]
    pub fn about(mut self, inputs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.inputs = inputs.into_iter().map(Into::into).collect();
        self
    }

    /// The innermost span is the most exact, so the first one set stays.
    #[doc(hidden)]
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn located(mut self, locate: impl FnOnce(Span) -> Option<Place>) -> Self {
        if self.0.place.is_none() {
            self.0.place = self.0.span.and_then(locate);
        }
        self
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without its place or hint.
    pub fn cause(&self) -> &str {
        &self.0.message
    }

    /// What would mend it, where that is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The hint as data, where a program can act on it.
    pub fn mends(&self) -> &[Mend] {
        &self.0.mends
    }

    /// Where in a rule file or an expression the fault lies.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The names of the inputs that led to a refusal.
    pub fn inputs(&self) -> &[String] {
        &self.0.inputs
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Place { file: Some(file), line, column, .. }) = self.place() {
            write!(out, "{file}:{line}:{column}: ")?;
        }
        out.write_str(self.cause())?;
        self.hint().map_or(Ok(()), |hint| write!(out, "; {hint}"))
    }
}

impl std::error::Error for Error {}

/// Returns early with an error: `refuse!(BadInput, "no die has {sides} sides")`. After a `;` comes advice on what to
/// type.
#[macro_export]
macro_rules! refuse {
    ($kind:ident, $message:literal $(, $argument:expr)*; $($hint:tt)+) => {
        return Err($crate::base::error::Error::new($crate::base::error::ErrorKind::$kind, format!($message $(, $argument)*))
            .with_typed_hint(format!($($hint)+)))
    };
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::base::error::Error::new($crate::base::error::ErrorKind::$kind, format!($($message)+)))
    };
}
pub use refuse;
