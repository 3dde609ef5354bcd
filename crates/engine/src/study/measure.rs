use smol_str::SmolStr;

use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{folded, listed, quoted, same_name, suggestion};
use crate::odds::{Distribution, Odds};
use crate::program::{Output, Rule};
use crate::value::Value;

/// One number drawn from an answer of odds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// A chance from 0 to 1, or a mean.
    pub value: f64,
    /// Which of the two it is.
    pub is_chance: bool,
    /// The probability that its answer left out.
    pub error_bound: f64,
}

/// Which figure to draw from an answer of odds.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// The chance of success.
    Success,
    /// The chance of any of these outcomes.
    Outcomes(Vec<SmolStr>),
    /// The mean of `total` or of a consequence.
    Mean(SmolStr),
    /// The chance that `total` or a consequence is `=`, `>=` or `<=` a value.
    Chance(SmolStr, &'static str, Value),
}

const TOTAL: &str = "total";

fn one_of<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone, what: &str) -> Result<SmolStr> {
    known.clone().find(|known| same_name(known, word.trim())).map(SmolStr::new).ok_or_else(|| {
        Error::new(ErrorKind::UnknownName, format!("there is no {what} {}", quoted(word)))
            .with_hint(suggestion(word, known))
    })
}

impl Figure {
    /// The chance of some of an answer's entries, each given with whether it counts. Rounding never makes it certain.
    pub fn chance_among(entries: impl Iterator<Item = (bool, f64)>, error_bound: f64) -> Self {
        let add = |(sum, all), (counts, chance)| if counts { (sum + chance, all) } else { (sum, false) };
        let (sum, all): (f64, bool) = entries.fold((0.0, true), add);
        Self { value: if all { 1.0 } else { sum.min(1.0_f64.next_down()) }, is_chance: true, error_bound }
    }
}

impl Measure {
    /// Reads `success`, `total`, a consequence, outcomes with commas, or a test such as `total>=15`.
    pub(super) fn named(text: &str, rule: Option<&Rule>) -> Result<Self> {
        let outcomes = rule.iter().flat_map(|rule| &rule.outcomes).map(SmolStr::as_str);
        let values = rule.iter().flat_map(|rule| &rule.values);
        let amounts = std::iter::once(TOTAL).chain(values.clone().map(|value| value.name.as_str()));
        let words_of = |name: &str| values.clone().find(|value| value.name == name).map_or(&[][..], |own| &own.words);
        let any_of = |words: &str| {
            words
                .split(',')
                .map(|word| one_of(word, outcomes.clone(), "outcome"))
                .collect::<Result<_>>()
                .map(Self::Outcomes)
        };

        let test = [">=", "<=", "="].into_iter().find_map(|sign| Some((sign, text.split_once(sign)?)));
        match test {
            Some(("=", (name, words))) if same_name(name.trim(), "outcome") => any_of(words),
            Some((sign, (name, wanted))) => {
                let name = one_of(name, amounts, "consequence")?;
                let number = Value::parse_number(&wanted.trim().replace('−', "-"));
                let wanted = match (words_of(&name), number.or(wanted.trim().parse().ok().map(Value::Flag))) {
                    ([], Some(wanted)) => wanted,
                    ([], None) => refuse!(BadInput, "{} is not a number, true or false", quoted(wanted)),
                    (words, _) if sign == "=" => Value::Word(one_of(wanted, words.iter().map(SmolStr::as_str), &name)?),
                    (words, _) => refuse!(BadInput, "`{name}` is a word, so ask for one, as in {name}={}", words[0]),
                };
                Ok(Self::Chance(name, sign, wanted))
            }
            None if text.contains(['<', '>']) => refuse!(BadInput, "test with `>=`, `<=` or `=`, as in total>=15"),
            None if text.contains(',') => any_of(text),
            None => {
                let every = std::iter::once("success").chain(amounts.clone()).chain(outcomes.clone());
                Ok(match one_of(text, every, "outcome or consequence")? {
                    name if name == "success" => Self::Success,
                    name if amounts.clone().any(|amount| amount == name) => Self::Mean(name),
                    name => Self::Outcomes(vec![name]),
                })
            }
        }
    }

    /// Every figure that a rule's answers may have, the most telling first.
    pub(crate) fn all_of(rule: &Rule) -> Vec<Self> {
        let mut values: Vec<_> = rule.values.iter().collect();
        values.sort_by_key(|value| value.common);
        let of_value = |value: &Output| match &value.words[..] {
            [] => vec![Self::Mean(value.name.clone())],
            words => words.iter().map(|word| Self::Chance(value.name.clone(), "=", Value::word(word))).collect(),
        };
        let rolled = [Self::Success].into_iter().chain(rule.throws_dice().then(|| Self::Mean(TOTAL.into())));
        let outcomes = rule.outcomes.iter().filter(|word| *word != "success" && rule.outcomes.len() > 1);
        rolled
            .chain(values.into_iter().flat_map(of_value))
            .chain(outcomes.map(|word| Self::Outcomes(vec![word.clone()])))
            .collect()
    }

    /// The first figure of a rule that reads differently in these two answers.
    pub(crate) fn telling(rule: &Rule, answers: [&Odds; 2]) -> Option<Self> {
        Self::all_of(rule).into_iter().find(|measure| {
            let [one, other] = answers.map(|odds| measure.read(odds).map(crate::report::figure_text));
            one != other
        })
    }

    /// The text that [`Measure::named`] reads as this.
    pub(crate) fn as_typed(&self) -> String {
        match self {
            Self::Success => "success".to_owned(),
            Self::Outcomes(words) => format!("outcome={}", words.join(",")),
            Self::Mean(name) => name.to_string(),
            Self::Chance(name, sign, wanted) => format!("{name}{sign}{wanted}"),
        }
    }

    pub(crate) fn usual(odds: &Odds) -> Result<Self> {
        let means = std::iter::once(TOTAL).chain(odds.values.iter().map(|value| value.0));
        let mut each = std::iter::once(Self::Success).chain(means.map(|name| Self::Mean(name.into())));
        each.find(|measure| measure.read(odds).is_some()).ok_or_else(|| {
            Error::new(ErrorKind::MissingInput, "this has no success and no mean to show")
                .with_typed_hint("name an outcome with `--of`")
        })
    }

    /// The name of the total or the consequence that it is drawn from.
    pub fn amount(&self) -> Option<&str> {
        if let Self::Mean(name) | Self::Chance(name, ..) = self { Some(name) } else { None }
    }

    /// The distribution that it is drawn from, if it is drawn from one.
    pub fn distribution<'a>(&self, odds: &'a Odds) -> Option<&'a Distribution> {
        self.amount().and_then(|name| if name == TOTAL { odds.total.as_ref() } else { odds.values.get(name) })
    }

    /// The figure, unless it does not apply to this answer.
    pub fn read(&self, odds: &Odds) -> Option<Figure> {
        let error_bound = odds.error_bound;
        match self {
            Self::Success => Some(Figure { value: odds.success?, is_chance: true, error_bound }),
            Self::Outcomes(words) => {
                let each = odds.outcomes.iter().map(|(own, &chance)| (words.iter().any(|word| word == own), chance));
                Some(Figure::chance_among(each, error_bound))
            }
            Self::Mean(_) => match self.distribution(odds)? {
                flags if matches!(flags.iter().next(), Some((Value::Flag(_), _))) => {
                    Some(Figure::chance_among(flags.iter().map(|(own, chance)| (own.holds(), chance)), error_bound))
                }
                numbers => Some(Figure { value: numbers.mean()?, is_chance: false, error_bound }),
            },
            Self::Chance(_, sign, wanted) => {
                let meets = |own: &Value| match *sign {
                    ">=" => own.as_f64().is_some() && own.as_f64() >= wanted.as_f64(),
                    "<=" => own.as_f64().is_some() && own.as_f64() <= wanted.as_f64(),
                    _ => own == wanted,
                };
                let each = self.distribution(odds)?.iter().map(|(own, chance)| (meets(&own), chance));
                Some(Figure::chance_among(each, error_bound))
            }
        }
    }

    /// Such as "Chance of success" or "Mean food days".
    pub fn label(&self, is_chance: bool) -> String {
        match self {
            Self::Success => "Chance of success".to_owned(),
            Self::Outcomes(words) => format!("Chance of {}", listed(words.iter().map(|word| folded(word, " ")), "or")),
            Self::Mean(name) => format!("{} {}", if is_chance { "Chance of" } else { "Mean" }, folded(name, " ")),
            Self::Chance(name, sign, wanted) => format!("Chance of {} {sign} {wanted}", folded(name, " ")),
        }
    }

    #[doc(hidden)]
    pub fn lacking(&self, title: &str) -> Error {
        Error::new(ErrorKind::BadInput, format!("{title} has no {} here", self.label(false).to_lowercase()))
            .with_typed_hint("pick another figure with `--of`; for a consequence that is a word, write NAME=WORD")
    }
}
