use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use smol_str::SmolStr;

use super::ask::Inputs;
use super::rulebook::{Book, old_names, statements};
use crate::base::error::Result;
use crate::base::named::Named;
use crate::compile::Space;
use crate::program::{Input, Kind, Mark, Role, Rule};
use crate::syntax::tree::{Action, Item};
use crate::value::Value;

/// All that a reference page or a form needs to know of a rule.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Description {
    /// Such as `earthdawn/fishing`.
    pub id: SmolStr,
    /// Such as "Fishing".
    pub title: SmolStr,
    /// The title with the game's name.
    pub heading: String,
    /// The game's name.
    #[doc(hidden)]
    pub game: SmolStr,
    /// What it does, a paragraph an entry.
    pub about: Vec<String>,
    /// The rule's own inputs, and then the game's common ones.
    pub inputs: Vec<InputDescription>,
    /// The words that its outcome may be.
    pub outcomes: Vec<SmolStr>,
    /// Its consequences.
    pub values: Vec<ValueDescription>,
    /// Its rulings and outside figures: its own, and then the game's common ones.
    pub marks: Vec<Mark>,
    /// Inputs that make a working request, as `name=value` words.
    pub example: Vec<String>,
    /// The same, by name.
    #[serde(skip)]
    #[doc(hidden)]
    pub example_inputs: Inputs,
    /// Whether the game master rolls it unseen.
    pub secret: bool,
    /// What replaced it, if the game has retired it.
    pub retired: Option<SmolStr>,
    /// What a table's own book has changed in it.
    pub house_rules: Vec<String>,
}

/// One input of a rule.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct InputDescription {
    /// In `snake_case`.
    pub name: SmolStr,
    /// What it means.
    pub help: SmolStr,
    /// What it takes.
    pub kind: Kind,
    /// Whether a request must give it.
    pub required: bool,
    /// What it is unless given, as the book writes it.
    pub default: Option<SmolStr>,
    /// Words that stand for numbers, such as named difficulties.
    pub names: Named<Value>,
    /// Whether most rules of the game take it.
    pub common: bool,
    /// The part that it plays at the table, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
}

impl InputDescription {
    /// Whether a rule's page gives only its name, and leaves the rest to the book's page.
    #[doc(hidden)]
    pub fn is_brief(&self) -> bool {
        self.common && !self.required
    }
}

/// One consequence of a rule.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ValueDescription {
    /// In `snake_case`.
    pub name: SmolStr,
    /// Whether most rules of the game give it.
    pub common: bool,
}

/// A rule as a list shows it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RuleSummary {
    /// Such as `earthdawn/fishing`.
    pub id: String,
    /// Such as "Fishing".
    pub title: SmolStr,
    /// The first sentence about it.
    pub summary: String,
    /// Other names that find it.
    pub also: Vec<SmolStr>,
    /// What replaced it, if the game has retired it.
    pub retired: Option<SmolStr>,
}

impl RuleSummary {
    /// Its id within its book.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }
}

/// Joins `##` lines into paragraphs, which an empty one parts.
pub(super) fn paragraphs(prose: &str) -> Vec<String> {
    let lines: Vec<&str> = prose.lines().filter_map(|line| line.trim().strip_prefix("##")).map(str::trim).collect();
    lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(|lines| lines.join(" ")).collect()
}

impl Input {
    pub fn describe(&self) -> InputDescription {
        InputDescription {
            name: self.name.clone(),
            help: self.help.clone(),
            kind: self.kind.clone(),
            required: self.is_required(),
            default: self.default_text.clone(),
            names: Named(self.names.clone()),
            common: self.common,
            role: self.role,
        }
    }
}

impl Rule {
    /// What it does, takes and gives.
    pub fn describe(&self) -> Description {
        let mut inputs: Vec<_> = self.offered().map(Input::describe).collect();
        inputs.sort_by_key(|input| (input.is_brief(), !input.required));
        let mut marks = self.marks.clone();
        marks.sort_by_key(|mark| mark.common);
        let required = self.inputs.iter().filter(|input| input.is_required());
        // The rule's own examples follow those of its parts.
        let example = self.examples.iter().find(|own| own.span.start > self.name_span.start).or(self.examples.first());
        let example_inputs: Inputs = match example {
            Some(example) => example.given(),
            None => required.map(|input| (input.name.clone(), Value::Text(input.kind.example().into()))).collect(),
        };
        Description {
            id: self.id.clone(),
            title: self.title.clone(),
            heading: self.heading.clone(),
            game: self.game.clone(),
            about: paragraphs(self.sources.text(self.prose)),
            inputs,
            outcomes: self.outcomes.clone(),
            values: self
                .values
                .iter()
                .map(|value| ValueDescription { name: value.name.clone(), common: value.common })
                .collect(),
            marks,
            example: example_inputs.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            example_inputs,
            secret: self.secret,
            retired: self.retired.clone(),
            house_rules: self.house_rules.clone(),
        }
    }
}

impl Book {
    /// Its rules by id, without compiling any.
    pub fn summaries(&self) -> Vec<RuleSummary> {
        let mut summaries: Vec<_> = self.contents.each(Space::Rule).map(|(index, _)| self.summary(index)).collect();
        summaries.sort_by(|one, other| one.id.split('.').cmp(other.id.split('.')));
        summaries
    }

    /// The optional inputs that many of its rules share. A default is given where they all agree on it.
    pub fn common_inputs(&self) -> Result<Vec<InputDescription>> {
        let mut common = IndexMap::new();
        for rule in self.rules() {
            for input in rule?.offered().filter(|input| input.common && !input.is_required()) {
                let shared = common.entry((&input.name, &input.help)).or_insert_with(|| input.describe());
                shared.default.take_if(|default| Some(&*default) != input.default_text.as_ref());
            }
        }
        Ok(common.into_values().collect())
    }

    pub(super) fn summary(&self, index: usize) -> RuleSummary {
        let rule = self.contents.declaration(index);
        let about = paragraphs(self.contents.sources.text(rule.prose)).into_iter().next().unwrap_or_default();
        let retired = |statement: &crate::syntax::tree::Statement| {
            if let Action::Retired(by) = &statement.action { Some(by.clone()) } else { None }
        };
        RuleSummary {
            id: format!("{}/{}", self.id(), rule.name.text),
            title: if let Item::Rule { title, .. } = &rule.item { title.clone() } else { SmolStr::default() },
            summary: about.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned(),
            also: old_names(rule).cloned().collect(),
            retired: statements(rule).iter().find_map(retired),
        }
    }
}
