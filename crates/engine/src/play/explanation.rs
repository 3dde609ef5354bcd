//! An explanation as typed steps, and the one place where each is put into words.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::base::wording::{listed, some_of};
use crate::dice::{DiceThrower, Face, HandThrown, Pool};
use crate::syntax::tree::MarkKind;
use crate::value::{Value, exact, negate};

/// Why a check went as it did.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Such as "Ana: Trading vs Grum".
    pub title: String,
    /// In the order in which they happened.
    pub steps: Vec<Step>,
    /// How it ended.
    pub headline: Headline,
}

/// One step of an explanation. Campaigns store these, so a change here must keep their JSON readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Step {
    /// Something that a table's own book has changed in the rule.
    HouseRule(String),
    /// What `vs` gave: the number as it was typed, and the input that took it.
    ToBeat(String, SmolStr),
    /// What a campaign found on sheets and in memories.
    LookedUp(Vec<LookUp>),
    /// Who of a group did not make the check, and why.
    LeftOut(String, String),
    /// What an amendment changed.
    Amended(String),
    /// A sum with labelled terms.
    Sum(Sum),
    /// Dice, as they fell.
    Throw(Throw),
    /// A total, set against a number.
    Comparison(Comparison),
    /// A reading or a figure that is not the game's own.
    Ruling(MarkKind, SmolStr),
    /// A refusal that the game master passed over.
    Overruled(String),
    /// Any other line that the book says.
    Said(String),
    /// What follows from the result. It is told after the headline, and not on a line of its own.
    Consequence(String),
    /// What else could have been typed. It is told as a consequence is.
    Suggestion(String),
}

/// An input that a campaign filled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LookUp {
    /// The input's name.
    pub input: SmolStr,
    /// Its value, with names in place of characters.
    #[serde(with = "exact")]
    pub value: Value,
    /// The fields and memories that gave it, such as "Ana's trading".
    pub from: Vec<String>,
}

/// "Step 10 = rank 4 + Perception 6, so d10 + d6"
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    /// The book's words before the terms.
    pub before: String,
    /// Never empty.
    pub terms: Vec<Addend>,
    /// The book's words after them.
    pub after: String,
}

/// One term of a sum: its label, which may be empty, and its signed amount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Addend(pub SmolStr, #[serde(with = "exact")] pub Value);

/// "12 against 6 is Good"
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// What was made.
    #[serde(with = "exact")]
    pub total: Value,
    /// What it had to reach.
    #[serde(with = "exact")]
    pub against: Value,
    /// The book's words for it.
    pub text: String,
}

/// One pool as it fell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Throw {
    /// Such as "Opponent".
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The pool in dice notation.
    pub dice: String,
    /// In the order thrown.
    pub faces: Vec<Face>,
    /// Whether the dice are the actor's own.
    pub own: bool,
    /// Whether they were real dice.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// Its line, where that cannot be made again from `dice` and `faces`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

/// The first words of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Headline {
    /// Such as "Success". The consequences follow it.
    Outcome(String),
    /// All that there is to say, as at a pause.
    Sentence(String),
}

/// A step, with whether it would tell players of a hidden number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedStep {
    #[serde(flatten)]
    pub step: Step,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

/// An explanation for the game master and for the players at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedExplanation {
    pub steps: Vec<MarkedStep>,
    pub headline: Headline,
    /// What players get in its place, if it depends on a hidden number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_headline: Option<Headline>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub total_is_hidden: bool,
    /// Players are told neither the outcome nor whether it is a success.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outcome_is_hidden: bool,
}

impl MarkedExplanation {
    pub fn whole(&self, title: String) -> Explanation {
        let steps = self.steps.iter().map(|marked| marked.step.clone()).collect();
        Explanation { title, steps, headline: self.headline.clone() }
    }

    pub fn open_part(&self, title: String) -> Explanation {
        let steps = self.steps.iter().filter(|marked| !marked.hidden).map(|marked| marked.step.clone()).collect();
        Explanation { title, steps, headline: self.open_headline.as_ref().unwrap_or(&self.headline).clone() }
    }

    pub fn throws(&self) -> impl Iterator<Item = &Throw> {
        self.steps.iter().filter_map(|marked| if let Step::Throw(throw) = &marked.step { Some(throw) } else { None })
    }
}

impl Explanation {
    /// The steps that have a line of their own.
    pub fn working(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.after_headline().is_none())
    }

    /// The last line, parted where its headline ends: "Success" and ": food for 2 days. It takes 1 hour."
    pub fn result_in_two(&self) -> (&str, String) {
        let mut rest = String::new();
        let (Headline::Outcome(headline) | Headline::Sentence(headline)) = &self.headline;
        if let Headline::Outcome(_) = self.headline {
            write_consequences(self.steps.iter().filter_map(Step::after_headline), &mut rest);
        }
        (headline, rest)
    }

    /// The last line.
    pub fn result(&self) -> String {
        let (headline, rest) = self.result_in_two();
        format!("{headline}{rest}")
    }

    /// The title, a line for each step, and then the result.
    pub fn lines(&self) -> Vec<String> {
        [self.title.clone()].into_iter().chain(self.working().map(Step::words)).chain([self.result()]).collect()
    }
}

impl Step {
    fn after_headline(&self) -> Option<&str> {
        if let Self::Consequence(text) | Self::Suggestion(text) = self { Some(text) } else { None }
    }

    /// As a player would read it.
    pub fn words(&self) -> String {
        match self {
            Self::HouseRule(change) => format!("House rule: {change}"),
            Self::ToBeat(number, input) => format!("vs {number} is the {}", input.replace('_', " ")),
            Self::LookedUp(found) => {
                format!("Looked up: {}", found.iter().map(LookUp::words).collect::<Vec<_>>().join("; "))
            }
            Self::LeftOut(who, why) => format!("{who} is left out: {why}"),
            Self::Amended(change) => format!("Amended: {change}"),
            Self::Sum(Sum { before, terms, after }) => {
                let mut line = before.clone();
                write_terms(terms, &mut line);
                line + after
            }
            Self::Throw(throw) => throw.words(),
            Self::Ruling(kind, text) => format!("{}: {text}", kind.title()),
            Self::Overruled(refusal) => format!("Overruled: {refusal}"),
            Self::Comparison(Comparison { text, .. }) | Self::Said(text) => text.clone(),
            Self::Consequence(text) | Self::Suggestion(text) => text.clone(),
        }
    }
}

impl LookUp {
    fn words(&self) -> String {
        // A flag that holds is told by its name alone.
        let amount = if self.value.holds() { String::new() } else { format!(" {}", self.value.in_words()) };
        format!("{}{amount} ({})", self.input.replace('_', " "), some_of(&self.from, 6, "and"))
    }
}

impl Throw {
    /// The dice that a player picks up, with nothing added to them: "d10 + d6".
    pub fn picked_up(&self) -> String {
        Pool::read(&self.dice).map_or_else(|| self.dice.clone(), |pool| pool.picked_up())
    }

    /// Throws the same faces again, so that the line is the one that the first throw wrote.
    pub(super) fn words(&self) -> String {
        if let Some(line) = &self.line {
            return line.clone();
        }
        let faces: Vec<i64> = self.faces.iter().map(|face| face.face.into()).collect();
        let mut line = start_of_throw(self.label.clone());
        let again = Pool::read(&self.dice)
            .and_then(|pool| DiceThrower::new(&mut HandThrown::new(&faces)).throw(&pool, None, Some(&mut line)).ok());
        again.map_or_else(|| format!("{}: {}", self.dice, listed(&faces, "and")), |_| line)
    }
}

/// A throw's label, set apart from the faces that follow it.
pub(super) fn start_of_throw(mut label: String) -> String {
    if !label.is_empty() {
        label.push_str("   ");
    }
    label
}

/// "rank 4 + Perception 6 - rattled 2"
pub(super) fn write_terms(terms: &[Addend], out: &mut String) {
    for (index, Addend(name, amount)) in terms.iter().enumerate() {
        let is_taken_away = index > 0 && amount.order(&Value::Whole(0)).is_lt();
        if index > 0 {
            out.push_str(if is_taken_away { " - " } else { " + " });
        }
        if !name.is_empty() {
            name.split('_').for_each(|word| out.extend([word, " "]));
        }
        if is_taken_away { negate(amount).unwrap_or_default().tell(out) } else { amount.tell(out) }
    }
}

/// Clauses follow the headline. Sentences, which end in a stop, follow them.
pub(super) fn write_consequences<'t>(texts: impl Iterator<Item = &'t str> + Clone, line: &mut String) {
    let is_sentence = |text: &&str| text.ends_with(['.', '!', '?']);
    for (index, clause) in texts.clone().filter(|text| !is_sentence(text)).enumerate() {
        line.extend([if index == 0 { ": " } else { "; " }, clause]);
    }
    line.push('.');
    texts.filter(is_sentence).for_each(|sentence| line.extend([" ", sentence]));
}
